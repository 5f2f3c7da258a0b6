"""Run one notebook through papermill, and store the executed copy."""

from __future__ import annotations

import logging
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from ..tables import replacing
from . import saving
from .batch_kernel import BatchKernel, new_kernel

if TYPE_CHECKING:
    from nbformat import NotebookNode


class StudyError(Exception):
    """The run could not start, or a notebook failed."""


def execute(notebook: Path, parameters: dict[str, Any], top: Path, in_place: bool) -> Path:
    """Run a notebook, and put the executed copy beside its results. Returns that copy."""
    failed_copy = top / saving.RUNS / f"{notebook.stem}.failed.ipynb"
    with new_kernel() as kernel:
        # Importing nbformat and papermill takes as long as the kernel's start, so the two overlap.
        _skip_iri_grammar()
        import nbformat

        executed = _run_cells(notebook, parameters, kernel, failed_copy)
    failed_copy.unlink(missing_ok=True)
    saved = _take_report(executed)
    for note in saved.get("notes", []):
        tqdm.write(f"{notebook.stem}: {note}", file=sys.stderr)
    content = (nbformat.writes(_without_run_details(executed)) + "\n").encode()
    if not in_place:
        return saving.save_executed_copy(Path(saved.get("folder", top)), notebook.stem, content)
    with replacing(notebook) as copy:
        copy.write_bytes(content)
    return notebook


def _skip_iri_grammar() -> None:
    """Have jsonschema, which nbformat imports, do without an optional package.

    rfc3987_syntax comes with JupyterLab, and builds its parsers on import, which takes longer than
    all the runner's other imports together. It checks web addresses, and a notebook's schema has
    none. None in `sys.modules` is Python's way to say that a module is not to be found.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def _run_cells(
    notebook: Path, parameters: dict[str, Any], kernel: BatchKernel, failed_copy: Path
) -> NotebookNode:
    """The executed notebook. If a cell fails, the run so far is left in `failed_copy`."""
    import papermill
    from nbclient.exceptions import DeadKernelError

    logging.getLogger("papermill").setLevel(logging.ERROR)
    with TemporaryDirectory() as scratch:
        partial = Path(scratch, "run.ipynb")
        try:
            return papermill.execute_notebook(
                _unformatted(notebook),
                _unformatted(partial),
                parameters,
                kernel_name="python3",
                km=kernel,
                progress_bar=False,
                request_save_on_cell_execute=False,
            )
        except DeadKernelError:
            raise StudyError(f"{notebook.name} lost its kernel; memory may have run out.") from None
        except papermill.PapermillExecutionError as error:
            message = f"{notebook.name} failed in cell [{error.exec_count}]: {error.ename}: "
            message += error.evalue
            # If the disk is full, that is the failure to report, and there is no room for a copy.
            with suppress(OSError):
                with replacing(failed_copy) as copy:
                    copy.write_bytes(partial.read_bytes())
                message += f"\nThe run up to that cell is in {failed_copy}"
            raise StudyError(message) from None


def _unformatted(path: Path) -> str:
    """papermill would fill in any braces in a path."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _take_report(notebook: NotebookNode) -> dict[str, Any]:
    """What `Workbook.save` told the runner. It holds a path, so it is not left in the copy."""
    report: dict[str, Any] = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            report |= output.get("metadata", {}).pop(saving.REPORT, {})
    return report


def _without_run_details(notebook: NotebookNode) -> NotebookNode:
    """Drop clock times, paths and random ids, so that equal results make equal files."""
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = {"kernelspec": kernelspec, "language_info": {"name": "python"}}
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        is_finding = cell.source.startswith("%%finding")  # Its output says the same.
        if is_finding or "hide-input" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return notebook
