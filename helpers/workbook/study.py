"""Run notebooks through papermill, side by side, and store the executed copies."""

import atexit
import json
import logging
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import joblib
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import run_sync
from tqdm import tqdm
from traitlets.config import Config

from .. import paths
from . import downloads, saving
from .parameters import PUBLISHED, assigned, input_files, refuse_unknown

FORM = "coach_form"
ON_REQUEST = ("history", "measure_fatigue", "compare_cards", FORM)
"""Notebooks that run only when they are named: they are long, or need someone to answer."""
RUN_LAST = ("time_the_solver", "scorecard")
"""One measures time, so it needs the machine to itself; the other gathers what the rest found."""
MOST_AT_ONCE = 4
GC_THRESHOLD = 100_000
"""New objects between two searches for garbage. Python's 700 make imports a sixth slower."""
KERNEL_OPTIONS = [
    "--log-level=ERROR",  # After Ctrl-C, each would announce that it stops too.
    "--HistoryManager.hist_file=:memory:",
    # The working folder is searched last, so that a helpers.py there cannot hide this package.
    "--InteractiveShellApp.ignore_cwd=True",
    "--InteractiveShellApp.exec_lines=__import__('sys').path.append('')",
    f"--InteractiveShellApp.exec_lines=__import__('gc').set_threshold({GC_THRESHOLD})",
    # Every notebook needs these, and the kernel would otherwise wait idle for its first cell.
    "--InteractiveShellApp.exec_lines=__import__('pandas'), __import__('matplotlib.pyplot')",
]


def find_notebooks(names: Iterable[str] = ()) -> list[Path]:
    """Notebooks by number ("04"), name ("scorecard"), both, or path. No names means all."""
    numbered = sorted(paths.NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
    found = []
    for name in names:
        stem = name.removesuffix(".ipynb")
        known = [path for path in numbered if stem in (path.stem, *path.stem.split("_", 1))]
        if name.endswith(".ipynb") and Path(name).is_file():
            known = [Path(name).resolve()]
        if not known:
            choices = ", ".join(path.stem for path in numbered)
            raise ValueError(f"No notebook is called {name!r}. There are: {choices}.")
        found += known
    return list(dict.fromkeys(found)) or numbered


def parameter_names(notebook: Path) -> list[str]:
    """The names that a notebook's parameters cell sets."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if "parameters" in _tags(cell)]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{notebook} is damaged, or is not a Jupyter notebook.") from None
    return [name for source in sources for name in assigned(source)]


def _tags(cell: Mapping[str, Any]) -> list[str]:
    return cell["metadata"].get("tags", [])


def run(
    names: Collection[str] = (),
    parameters: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    in_place: bool = False,
    progress: bool = True,
) -> list[Path]:
    """Run notebooks, giving each the parameters that it declares.

    Returns the executed copies, each followed by any pages that its run made to hand on.
    """
    notebooks = [
        path for path in find_notebooks(names) if names or not path.stem.endswith(ON_REQUEST)
    ]
    takes = {notebook: parameter_names(notebook) for notebook in notebooks}
    given = dict(parameters or {})
    refuse_unknown(given, sorted(set().union(*takes.values())))
    input_files(given)  # A file that is not there is named once, and not by every notebook.
    if out := out or given.get("out"):
        given["out"] = str(saving.top(out))
    readers = [notebook for notebook in notebooks if downloads.needs_a_season(takes[notebook])]
    # The download is tried once, for all of them.
    is_offline = readers and not given.get("season") and downloads.is_simulated({"season": None})
    if in_place and (given or is_offline):
        raise ValueError("--in-place stores the default run: real data, no parameters, no --out.")

    saved: dict[Path, list[Path]] = {}
    failures: list[str] = []

    def run_one(notebook: Path) -> None:
        own = {name: value for name, value in given.items() if name in takes[notebook]}
        if is_offline and notebook in readers:
            own["season"] = downloads.SIMULATED
        if not failures:
            try:
                saved[notebook] = _run_and_store(notebook, own, saving.top(out), in_place)
            except ValueError as error:
                failures.append(str(error))
        bar.update()

    last = sorted(notebook for notebook in notebooks if notebook.stem.endswith(RUN_LAST))
    # The later notebooks are the longer ones, so they start first. But while one reads the season
    # the other readers could only wait for it, so they give way to those that need none.
    together = sorted(set(notebooks) - set(last), reverse=True)
    together.sort(key=lambda notebook: (notebook not in readers[:1], notebook in readers))
    # Even a lone notebook gets a thread, so that Ctrl-C does not break into its event loop.
    at_once = min(max(joblib.cpu_count(), 2), MOST_AT_ONCE)
    with tqdm(total=len(notebooks), unit="notebook", disable=not progress) as bar:
        for batch in [together, *([notebook] for notebook in last)]:
            joblib.Parallel(at_once, backend="threading")(map(joblib.delayed(run_one), batch))
    if failures:
        raise ValueError("\n".join(failures))
    return [file for notebook in notebooks for file in saved[notebook]]


def _run_and_store(
    notebook: Path, parameters: dict[str, Any], top: Path, in_place: bool
) -> list[Path]:
    """Run one notebook, and put the executed copy beside its results, or in its own place."""
    executed = _execute(notebook, parameters, top / saving.RUNS / f"{notebook.stem}.failed.ipynb")
    report: dict[str, Any] = {"folder": top, "to_hand_on": [], "notes": []}
    for cell in executed.cells:
        for output in cell.get("outputs", []):
            # The report holds a path, so it is not left in the copy.
            report |= output.get("metadata", {}).pop(saving.REPORT, {})
    for note in report["notes"]:
        tqdm.write(f"{notebook.stem}: {note}", file=sys.stderr)

    if in_place and executed.metadata.get(PUBLISHED) == {}:
        executed.metadata[PUBLISHED] = report["parameters"]
    content = _tidy(executed, with_findings=in_place or report.get("is_study", False))
    if in_place:
        saving.write_whole(notebook, content)
    else:
        notebook = saving.save_executed_copy(Path(report["folder"]), notebook.stem, content)
    return [notebook, *map(Path, report["to_hand_on"])]


class _Kernel(AsyncKernelManager):
    """A kernel that starts at once. papermill only borrows it, and leaves it to us to stop."""

    def __init__(self) -> None:
        super().__init__(
            # With no folders to search, "python3" is ipykernel's own kernel, on `sys.executable`.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        )
        run_sync(self.start_kernel)(extra_arguments=KERNEL_OPTIONS)
        atexit.register(self._kill)
        self._client = super().client()

    def client(self, **_: Any) -> Any:
        return self._client

    def close(self) -> None:
        self._client.stop_channels()
        run_sync(self.shutdown_kernel)(now=True)
        atexit.unregister(self._kill)

    def _kill(self) -> None:
        """After Ctrl-C no thread closes its kernel, which could go on to save its results."""
        if process := getattr(self.provisioner, "process", None):
            process.kill()
            process.wait()


def _execute(notebook: Path, parameters: dict[str, Any], failed_copy: Path) -> Any:
    """The executed notebook. If a cell fails, the run so far is left in `failed_copy`."""
    with closing(_Kernel()) as kernel, TemporaryDirectory() as scratch:
        # These take a second to import, which the kernel spends in starting.
        import papermill
        from nbclient.exceptions import DeadKernelError

        logging.getLogger("papermill").setLevel(logging.ERROR)
        partial = Path(scratch, "run.ipynb")
        try:
            executed = papermill.execute_notebook(
                _without_fields(notebook),
                _without_fields(partial),
                parameters,
                kernel_name="python3",
                km=kernel,
                progress_bar=False,
                request_save_on_cell_execute=False,
            )
        except DeadKernelError:
            raise ValueError(f"{notebook.name} lost its kernel; memory may have run out.") from None
        except papermill.PapermillExecutionError as error:
            cause = f"{error.ename}: {error.evalue}"
            message = f"{notebook.name} failed in cell [{error.exec_count}]: {cause}"
            # If the disk is full, that is the failure to report, and there is no room for a copy.
            with suppress(OSError):
                saving.write_whole(failed_copy, partial.read_bytes())
                message += f"\nThe run up to that cell is in {failed_copy}"
            raise ValueError(message) from None
    failed_copy.unlink(missing_ok=True)
    return executed


def _without_fields(path: Path) -> str:
    """papermill would fill in any braces in a path."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _tidy(notebook: Any, with_findings: bool) -> bytes:
    """A notebook without clock times, paths and random ids, so that equal runs make equal files.

    A cell that is tagged `finding` describes the published run, and would be untrue of any other.
    """
    import nbformat  # as in `_execute`

    published = {key: value for key, value in notebook.metadata.items() if key == PUBLISHED}
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = {"kernelspec": kernelspec, "language_info": {"name": "python"}, **published}
    if not with_findings:
        notebook.cells = [cell for cell in notebook.cells if "finding" not in _tags(cell)]
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
        cell.metadata = {"tags": _tags(cell)} if _tags(cell) else {}
        if "hide-input" in _tags(cell):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return (nbformat.writes(notebook) + "\n").encode()
