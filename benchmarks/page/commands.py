"""Notebooks and the whole study, each timed as a whole `sixthman run` command."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import nbformat
import pandas as pd

from helpers.workbook import downloads, study

from .functions import CARD_PLAYERS
from .markdown import Figures, as_text
from .workspace import Failed, Run, Workspace, run_python

COLUMNS = ("Small", "Usual", "Large")
MOST_PLAYERS = (8, 10, 11)
LEAST_FIXED_WORK = {"invented_seasons": 1}
"""Notebook 18's simulated leagues take the same time whatever its input."""
USUAL_SIZE_ONLY = ("compare_cards",)
"""It plans a card for each team, however many games there are."""
AT_ONCE = 2
"""Notebooks run side by side, as in the study. One at a time they would take twice as long."""
REPEATS = 3
"""A command of a few seconds is run this often, and its shortest time is kept."""

LEAST_NOTEBOOK = 'import helpers\nbook = helpers.Workbook("least")\nbook.save()'
BARE_PAPERMILL = """
import sys, papermill
papermill.execute_notebook(sys.argv[1], None, kernel_name="python3", progress_bar=False)
"""


class Case(NamedTuple):
    """A notebook's run at one size."""

    column: str
    size: str
    parameters: dict[str, object]


def _run(project: Path, notebook: object, **parameters: object) -> Run:
    """Run a notebook, with a new folder for its results."""
    options = [word for name, value in parameters.items() for word in ("-p", name, value)]
    out = mkdtemp(dir=project)
    return run_python(project, "-m", "helpers", "run", notebook, "--out", out, *options)


def _cases(notebook: Path, workspace: Workspace) -> list[Case]:
    """The sizes at which to run a notebook. One that takes no input has none."""
    takes = study.parameter_names(notebook)
    if "roster" in takes:
        sizes = workspace.players(*CARD_PLAYERS)
        inputs: list[dict] = [{"roster": workspace.rosters(n) / "rated.csv"} for n in sizes]
    elif "most_players" in takes:
        sizes = workspace.players(*MOST_PLAYERS)
        inputs = [{"most_players": n} for n in sizes]
    elif "season" in takes and not notebook.stem.endswith("scorecard"):  # It only runs others.
        sizes = workspace.games
        fixed = {name: value for name, value in LEAST_FIXED_WORK.items() if name in takes}
        inputs = [{"season": workspace.saved_season(n), **fixed} for n in sizes]
    else:
        return []
    unit = "games" if "season" in inputs[0] else "players"
    cases = [
        Case(column, f"{size:,} {unit}", parameters)
        for column, size, parameters in zip(COLUMNS, sizes, inputs, strict=False)
    ]
    if notebook.stem.endswith(USUAL_SIZE_ONLY):
        return [case for case in cases if case.column == "Usual"]
    return cases


def _cell(project: Path, notebook: str, parameters: dict[str, object]) -> str:
    try:
        run = _run(project, notebook, **parameters)
    except Failed as error:
        print(error, file=sys.stderr)
        return "refused" if "ValueError" in str(error) else "failed"
    return f"{as_text(run.seconds)} s, {run.gigabytes:.1f} GB"


def notebooks(workspace: Workspace) -> Figures:
    """Every notebook that takes an input, at three sizes. A quick run takes two notebooks."""
    chosen = study.find_notebooks(["03", "18"] if workspace.quick else [])
    cases = {notebook.stem: _cases(notebook, workspace) for notebook in chosen}
    project = workspace.new_project()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        cells = {
            (notebook, case.column): pool.submit(_cell, project, notebook, case.parameters)
            for notebook, its_cases in cases.items()
            for case in its_cases
        }
    rows = [
        {"Notebook": f"`{notebook}`", "Sizes": " / ".join(case.size for case in its_cases)}
        | {case.column: cells[notebook, case.column].result() for case in its_cases}
        for notebook, its_cases in cases.items()
        if its_cases
    ]
    return {"table": pd.DataFrame(rows), "at_once": AT_ONCE}


def start_up(workspace: Workspace) -> Figures:
    """Notebooks that do next to nothing, beside papermill alone on an empty cell."""
    project = workspace.new_project()
    repeats = range(1 if workspace.quick else REPEATS)
    empty = _write_notebook(project / "empty.ipynb", "pass")
    least = _write_notebook(project / "least.ipynb", LEAST_NOTEBOOK)
    bare = min(run_python(project, "-c", BARE_PAPERMILL, empty).seconds for _ in repeats)
    ours = {"One that only opens and saves a `Workbook`": least, "`00_start_here`": "00"}
    rows = []
    for label, notebook in ours.items():
        seconds = min(_run(project, notebook).seconds for _ in repeats)
        rows.append([label, seconds, bare, seconds / bare])
    columns = ["Notebook", "Seconds", "papermill's seconds", "Ours ÷ its"]
    return {"table": pd.DataFrame(rows, columns=columns)}


def _write_notebook(path: Path, code: str) -> Path:
    parameters = nbformat.v4.new_code_cell("out = None", metadata={"tags": ["parameters"]})
    notebook = nbformat.v4.new_notebook(cells=[parameters, nbformat.v4.new_code_cell(code)])
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
    return path


def whole_study(workspace: Workspace) -> Figures:
    """What `make study` runs, with nothing parsed or compiled yet. A quick run takes only 00."""
    downloads.fetch(downloads.PAGES)  # so that no download is timed
    chosen = ["00"] if workspace.quick else []
    run = run_python(workspace.new_project(compiled=False), "-m", "helpers", "run", *chosen)
    return {"seconds": run.seconds, "gigabytes": run.gigabytes}
