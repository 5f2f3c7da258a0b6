"""Run notebooks through papermill, side by side where they are independent."""

import json
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from tqdm import tqdm

from .. import paths
from . import downloads, execution, folders
from .execution import StudyError
from .parameters import assigned, input_files, needs_a_season, refuse_unknown

# One measures time, so it needs the machine to itself; the other gathers what the rest found.
RUN_LAST = ("time_the_solver", "scorecard")
SHORT = ("value_players", "model_endurance")
"""These are kept for the end, to fill a core that would wait for the last long notebook."""
MOST_AT_ONCE = 4
FORM = "coach_form"
ON_REQUEST = ("history", "measure_fatigue", "compare_cards", FORM)
"""Notebooks that run only when they are named: they are long, or need someone to answer."""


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
            raise StudyError(f"No notebook is called {name!r}. There are: {choices}.")
        found += known
    return list(dict.fromkeys(found)) or numbered


def parameter_names(notebook: Path) -> list[str]:
    """The names that a notebook's parameters cell sets."""
    try:  # As plain JSON, because nbformat is not imported until a kernel is on its way.
        cells = json.loads(notebook.read_bytes())["cells"]
        tagged = [cell for cell in cells if "parameters" in cell["metadata"].get("tags", [])]
        sources = ["".join(cell["source"]) for cell in tagged]
    except (ValueError, KeyError, TypeError):
        raise StudyError(f"{notebook} is damaged, or is not a Jupyter notebook.") from None
    return [name for source in sources for name in assigned(source)]


def run(
    names: Collection[str] = (),
    parameters: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    in_place: bool = False,
    progress: bool = True,
) -> list[Path]:
    """Run notebooks, giving each the parameters it declares. Returns the executed copies."""
    notebooks = find_notebooks(names)
    if not names:
        notebooks = [path for path in notebooks if not path.stem.endswith(ON_REQUEST)]
    takes = {notebook: parameter_names(notebook) for notebook in notebooks}
    given = _completed(parameters or {}, out, takes)
    lacks_season = given.get("season") is None and any(map(needs_a_season, takes.values()))
    fallback = _fetch_default_season() if lacks_season else {}
    if in_place and (given or fallback):
        raise StudyError("--in-place stores the default run: real data, no parameters, no --out.")

    failures: list[str] = []
    bar = tqdm(total=len(takes), unit="notebook", disable=not progress)

    def execute(notebook: Path) -> Path:
        if failures:
            return notebook
        own = {name: value for name, value in given.items() if name in takes[notebook]}
        if needs_a_season(takes[notebook]):
            own |= fallback
        bar.set_description(notebook.stem)
        try:
            return execution.execute(notebook, own, folders.top(given.get("out")), in_place)
        except StudyError as error:
            failures.append(str(error))
            return notebook
        finally:
            bar.update()

    together, last = _running_order(takes)
    with bar:
        copies = _side_by_side(execute, together)
        copies += [execute(notebook) for notebook in last]
    if failures:
        raise StudyError("\n".join(failures))
    return sorted(copies)


def _completed(
    parameters: Mapping[str, Any], out: str | Path | None, takes: Mapping[Path, list[str]]
) -> dict[str, Any]:
    """The parameters, checked before anything runs, with the results folder."""
    given = dict(parameters)
    known = sorted({name for declared in takes.values() for name in declared})
    refuse_unknown(given, known)
    input_files(given)  # A file that is not there is named once, and not by every notebook.
    out = out or given.get("out")
    if out:
        given["out"] = str(folders.top(out))
    return given


def _running_order(takes: Mapping[Path, list[str]]) -> tuple[list[Path], list[Path]]:
    """The notebooks that may run side by side, and then those that run one at a time."""
    last = sorted(notebook for notebook in takes if notebook.stem.endswith(RUN_LAST))
    together = [notebook for notebook in takes if notebook not in last]
    # While the first notebook on a season parses it for the rest, those that need none go ahead.
    on_a_season = [notebook for notebook in takes if needs_a_season(takes[notebook])]
    together.sort(key=lambda notebook: notebook in on_a_season[1:])
    together.sort(key=lambda notebook: notebook.stem.endswith(SHORT))
    return together, last


def _side_by_side(execute: Callable[[Path], Path], notebooks: list[Path]) -> list[Path]:
    """Give each core the next notebook as it falls free."""
    if len(notebooks) < 2:
        return [execute(notebook) for notebook in notebooks]
    import joblib  # slow to import, and one notebook does without it

    at_once = min(joblib.cpu_count(), MOST_AT_ONCE)
    return joblib.Parallel(at_once, backend="threading")(map(joblib.delayed(execute), notebooks))


def _fetch_default_season() -> dict[str, str]:
    """Once for all notebooks. Returns the parameter that they need if it cannot be had."""
    try:
        downloads.fetch(downloads.PAGES)
    except downloads.Unavailable as error:
        fallback = "The NBA notebooks will run on a simulated league, saved under simulated/."
        print(error, fallback, sep="\n", file=sys.stderr)
        return {"season": downloads.SIMULATED}
    return {}
