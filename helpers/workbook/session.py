"""What has run, and what has failed, in a notebook's kernel.

A kernel keeps its variables. When the parameters cell fails or misspells a name, the cells below it
would carry on with the values of the run before, so the session is asked before anything is shown
or saved. It also shows a user's mistake as its one sentence, in place of a traceback.
"""

import re
import sys
import traceback
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from IPython import get_ipython

from .. import paths
from .parameters import as_recorded, assigned, refuse_unknown

INJECTED = "# Parameters\n"
"""How papermill begins the cell that it adds below a notebook's own parameters."""
NOT_SAVED = "Nothing was saved."
RUN_ALL = "choose Run All Cells"


class Stale(ValueError):
    """What a cell would show or save does not follow from the parameters as they now stand."""


@dataclass(frozen=True)
class CellRun:
    """One run of a cell, and the error that it ended with."""

    cell: str
    """The cell's id in JupyterLab, which outlasts an edit; elsewhere, its source."""
    source: str
    error: BaseException | None


def current_session() -> "Session | None":
    """None outside a notebook."""
    shell = get_ipython()
    return _session_of(shell) if shell else None


@cache
def _session_of(shell: Any) -> "Session":
    return Session(shell)


class Session:
    """Watches the cells of one kernel as they run."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.runs = [CellRun(source, source, None) for source in shell.user_ns["In"][:-1]]
        self.running = self._source = ""
        self.names: Collection[str] = ["out"]
        """The parameters by which their cell is known."""
        shell.events.register("pre_run_cell", self._starting)
        shell.events.register("post_run_cell", self._finished)
        shell.set_custom_exc((Exception,), lambda _, *raised, **__: self._show(*raised))
        self._answer_a_skipped_save(getattr(shell, "kernel", None))

    def parameters(self, released: Collection[str] | None) -> dict[str, Any]:
        """The values that the parameters cell has just given, if it ran whole.

        `released` are the names that it must set. In a user's own notebook it may set any.
        """
        self.names = released or ["out"]
        latest = self._since_parameters()
        namespace = self.shell.user_ns
        if not latest:  # Under nbval the kernel keeps no history, so there are only the variables.
            if not set(released or ()) <= set(namespace):
                raise Stale(f"The parameters cell has not been run: {RUN_ALL}.")
            return {name: namespace[name] for name in released or ()}
        cell = latest[0]
        try:
            names = assigned(self.shell.transform_cell(cell.source))
        except SyntaxError as error:
            raise Stale(_not_run(error)) from None
        # A failure from before this session began to watch has left its names unset.
        if cell.error or not set(names) <= set(namespace):
            raise Stale(_not_run(cell.error or sys.last_value))
        known = list(released or names)
        self.names = known
        # A name that the cell goes on to use is a step towards a parameter, and no misspelt one.
        typed = [name for name in names if _mentions(name, cell.source) <= 1]
        injected = [run.source for run in latest if run.source.startswith(INJECTED)]
        given = [name for source in injected for name in assigned(source)]
        refuse_unknown([*typed, *given], known)
        if missing := [name for name in known if name not in names]:
            raise Stale(f"The parameters cell no longer sets {missing[0]}. Put its line back.")
        return {name: namespace[name] for name in known}

    def require_current(self, since: int, recorded: Mapping[str, Any]) -> None:
        """Refuse if the parameters are not those that were `recorded` after `since` cells."""
        if any(self._is_parameters(run.source) for run in self.runs[since:]):
            cause = self._first_failure(self._since_parameters())
            raise Stale(cause or f"The parameters cell has been run again since: {RUN_ALL}.")
        # A cell that refused its input has left last time's results in its variables.
        if recorded and (cause := self._first_failure(self.runs[since:], mistakes_only=True)):
            raise Stale(cause)
        for name, value in recorded.items():
            if repr(as_recorded(self.shell.user_ns.get(name))) != repr(value):
                raise Stale(
                    f"{name} was changed outside the parameters cell. Set it there, and {RUN_ALL}."
                )

    def require_no_failure(self, since: int) -> None:
        """Refuse if a cell after the first `since` has failed, and not been mended."""
        if cause := self._first_failure(self.runs[since:]):
            raise Stale(cause)

    def _first_failure(self, runs: list[CellRun], mistakes_only: bool = False) -> str:
        """What went wrong in the first cell that has not been run successfully since."""
        outcomes = {run.cell: run for run in runs if run.cell != self.running}
        for run in outcomes.values():
            if run.error and self._is_parameters(run.source):
                return _not_run(run.error)
            if run.error and _is_mistake(run.error):
                return str(run.error)
            if run.error and not mistakes_only:
                return f"A cell failed with {run.error!r}. Mend it, and {RUN_ALL}."
        return ""

    def _is_parameters(self, source: str) -> bool:
        # By its text, since the cell may be one that Python cannot parse.
        named = set(re.findall(r"^\s*(\w+)\s*[=:]", source, re.MULTILINE)) & set(self.names)
        return 2 * len(named) > len(self.names) and not source.startswith(INJECTED)

    def _since_parameters(self) -> list[CellRun]:
        """The latest run of the parameters cell, and all runs after it."""
        places = [at for at, run in enumerate(self.runs) if self._is_parameters(run.source)]
        return self.runs[places[-1] :] if places else []

    def _answer_a_skipped_save(self, kernel: Any) -> None:
        """Run All skips the cells after an error, and leaves the user looking at the last of them.

        So that cell is sent the cause. ipykernel has no public hook for a skipped cell.
        """
        if not hasattr(kernel, "_send_abort_reply"):
            return
        skip = kernel._send_abort_reply

        def explain_and_skip(stream: Any, request: dict[str, Any], *rest: Any) -> Any:
            self.running = ""
            cause = self._first_failure(self._since_parameters())
            if cause and request["content"].get("code", "").strip().endswith(".save()"):
                sentence = f"{NOT_SAVED} {cause}"
                error = {"ename": "Stale", "evalue": sentence, "traceback": [sentence]}
                kernel.session.send(kernel.iopub_socket, "error", error, parent=request)
            return skip(stream, request, *rest)

        kernel._send_abort_reply = explain_and_skip

    def _starting(self, info: Any) -> None:
        self.running = info.cell_id or info.raw_cell
        self._source = info.raw_cell

    def _finished(self, result: Any) -> None:
        info = result.info
        error = result.error_before_exec or result.error_in_exec
        self.runs.append(CellRun(info.cell_id or info.raw_cell, info.raw_cell, error))

    def _show(self, kind: type, error: Any, trace: Any) -> None:
        sentence = str(error) if _is_mistake(error) else ""
        if self._is_parameters(self._source):
            sentence = _not_run(error)
        elif not sentence and (cause := self._first_failure(self._since_parameters())):
            sentence = f"This cell could not run, because of an earlier problem. {cause}"
        if sentence:
            error._render_traceback_ = lambda: [sentence]  # IPython's hook for a shorter display
        self.shell.showtraceback((kind, error, trace))


def _mentions(name: str, source: str) -> int:
    """How often a cell has a name, outside its comments and quoted text."""
    code = re.sub(r"\"[^\"\n]*\"|'[^'\n]*'|#.*", "", source)
    return len(re.findall(rf"\b{name}\b", code))


def _is_mistake(error: BaseException) -> bool:
    """Whether this project raised the error on purpose, and so wrote its message for the user."""
    frames = traceback.extract_tb(error.__traceback__)
    if not (frames and isinstance(error, ValueError | OSError)):
        return False
    file = Path(frames[-1].filename)
    is_ours = file.is_relative_to(paths.PACKAGE) or not file.exists()  # A cell has no file.
    return is_ours and (frames[-1].line or "").startswith("raise ")


def _not_run(error: BaseException | None) -> str:
    cause = str(error)
    if isinstance(error, SyntaxError):
        cause = f"Python cannot read the line {(error.text or '').partition('  #')[0].strip()}"
    return (
        f"The parameters cell did not run: {cause}. Names and paths need quotes, as in "
        f'["Ana Li", "Bea"] or "data/team.csv". Mend it, and {RUN_ALL}.'
    )
