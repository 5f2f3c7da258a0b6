"""Notebooks and the whole study, each timed as a whole `sixthman run` command."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import pandas as pd

from helpers.workbook import downloads, study

from .functions import CARD_PLAYERS
from .markdown import Figures, as_text
from .workspace import GAMES, Failed, Run, Workspace, run_python

COLUMNS = ("Small", "Usual", "Large")
MOST_PLAYERS = (8, 10, 11)
LEAST_FIXED_WORK = {"invented_seasons": 1}
"""Notebook 18's simulated leagues take the same time whatever its input."""
USUAL_SIZE_ONLY = ("compare_cards",)
"""It plans a card for each team, however many games there are."""
COMMANDS = {
    "`make study`": [],
    "`make history`": ["history", "measure_fatigue"],
    "A roster to a PDF": ["your_team", "-p", "roster", "data/templates/team.csv"],
}
"""What follows `sixthman run`."""
AT_ONCE = 2
"""Notebooks run side by side, as in the study. One at a time they would take twice as long."""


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
        sizes = CARD_PLAYERS
        inputs: list[dict] = [{"roster": workspace.rosters(n) / "rated.csv"} for n in sizes]
    elif "most_players" in takes:
        sizes = MOST_PLAYERS
        inputs = [{"most_players": n} for n in sizes]
    elif "season" in takes and not notebook.stem.endswith("scorecard"):  # It only runs others.
        sizes = GAMES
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
    """Every notebook that takes an input, at three sizes."""
    cases = {notebook.stem: _cases(notebook, workspace) for notebook in study.find_notebooks()}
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


def whole_commands(workspace: Workspace) -> Figures:
    """The commands of the README, each by itself."""
    for name in downloads.DOWNLOADS:
        downloads.fetch(name)  # so that no download is timed
    project = workspace.new_project(compiled=False)
    runs = [run_python(project, "-m", "helpers", "run", *words) for words in COMMANDS.values()]
    rows = [(run.seconds, run.gigabytes) for run in runs]
    return {"table": pd.DataFrame(rows, list(COMMANDS), ["Seconds", "GB"])}
