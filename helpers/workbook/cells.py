"""Which of a notebook's cells have failed since its parameters were set.

A kernel keeps its variables. When a cell fails, the cells below it would carry on with the values
of the run before, so a `Workbook` asks here before it shows or saves anything.
"""

import sys
import traceback
from collections.abc import Collection
from functools import cache
from pathlib import Path
from symtable import symtable
from typing import Any, NamedTuple

from .. import paths
from .parameters import assigned, refuse_unknown

INJECTED = "# Parameters\n"
"""How papermill begins the cell that it adds below a notebook's own parameters."""
RUN_ALL = "choose Run All Cells"


class Failure(NamedTuple):
    """Why a cell failed, and whether that was the user's input and no fault in some code."""

    sentence: str
    is_mistake: bool


class Cells:
    """Watches the cells of one kernel. A run begins whenever the parameters cell does."""

    def __init__(self, shell: Any) -> None:
        self.variables = shell.user_ns
        self.names: Collection[str] = []
        """The parameters, by which their cell is known."""
        self.runs = 0
        self._in_parameters = False
        self.failures: dict[str, Failure] = {}
        """Each cell that has failed in this run, and has not been run since."""
        shell.events.register("pre_run_cell", self._starting)
        shell.events.register("post_run_cell", self._finished)
        shell.set_custom_exc((Exception,), lambda _, *raised, **__: self._show(shell, *raised))

    def parameters(self, published: Collection[str]) -> dict[str, Any]:
        """The values that the parameters cell has given, if it ran whole.

        It must set the `published` names and no others. A user's own notebook may set any.
        """
        self.names = published or ["out"]
        history = self.variables["In"]
        places = [place for place, source in enumerate(history) if self._sets_parameters(source)]
        if places:  # Under nbval the kernel keeps no history.
            own, *later = history[places[-1] :]
            self.names = published or assigned(own)
            self._check_names(
                "\n".join([own, *(cell for cell in later if cell.startswith(INJECTED))])
            )
        elif not published:
            return {}
        if not set(self.names) <= set(self.variables):
            raise _not_run(getattr(sys, "last_value", "it was skipped"))
        return {name: self.variables[name] for name in self.names}

    def _check_names(self, source: str) -> None:
        try:
            symbols = symtable(source, "parameters", "exec")
        except SyntaxError as error:
            raise _not_run(error) from None
        given = assigned(source)
        # A name that the cell goes on to read is a step towards a parameter, and no misspelt one.
        unread = [each.get_name() for each in symbols.get_symbols() if not each.is_referenced()]
        refuse_unknown([name for name in given if name in unread], self.names)
        for name in self.names:
            if name not in given:
                raise ValueError(f"The parameters cell no longer sets {name}. Put its line back.")

    def _sets_parameters(self, source: str) -> bool:
        named = set(assigned(source)).intersection(self.names)
        return 2 * len(named) > len(self.names) and not source.startswith(INJECTED)

    def _starting(self, cell: Any) -> None:
        # JupyterLab gives a cell an id that outlasts an edit.
        self.failures.pop(cell.cell_id or cell.raw_cell, None)
        self._in_parameters = self._sets_parameters(cell.raw_cell)
        if self._in_parameters:
            self.runs += 1
            self.failures.clear()

    def _finished(self, result: Any) -> None:
        if error := result.error_before_exec or result.error_in_exec:
            self.failures[result.info.cell_id or result.info.raw_cell] = self._failure(error)

    def _failure(self, error: BaseException) -> Failure:
        if self._in_parameters:
            return Failure(str(_not_run(error)), is_mistake=True)
        if _is_raised_for_the_user(error):
            return Failure(str(error), is_mistake=True)
        return Failure(f"A cell failed with {error!r}. Mend it, and {RUN_ALL}.", is_mistake=False)

    def _show(self, shell: Any, kind: type, error: Any, trace: Any) -> None:
        """Show a user's mistake as its one sentence, and any other error with its traceback."""
        failure = self._failure(error)
        if failure.is_mistake:
            # This is IPython's documented way for an error to choose how it is shown.
            error._render_traceback_ = lambda: [failure.sentence]
        shell.showtraceback((kind, error, trace))


watched = cache(Cells)
"""The one watcher of a kernel's shell."""


def _is_raised_for_the_user(error: BaseException) -> bool:
    """Whether this project raised the error on purpose, and so wrote its message to be read."""
    if not isinstance(error, ValueError | OSError):
        return False
    last = traceback.extract_tb(error.__traceback__)[-1]
    file = Path(last.filename)
    is_ours = file.is_relative_to(paths.PACKAGE) or not file.exists()  # A cell has no file.
    return is_ours and (last.line or "").startswith("raise ")


def _not_run(cause: object) -> ValueError:
    if isinstance(cause, SyntaxError):
        cause = f"Python cannot read the line {(cause.text or '').partition('  #')[0].strip()}"
    return ValueError(
        f"The parameters cell did not run: {cause}. Names and paths need quotes, as in "
        f'["Ana Li", "Bea"] or "data/team.csv". Mend it, and {RUN_ALL}.'
    )
