"""A run's parameters: their names, which are files, and whether they are the study's own."""

import ast
import difflib
import os
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .. import fatigue, paths
from . import downloads

FILES = (
    *("roster", "season", "current_rotation", "played"),
    *("previous", "dates", "box_scores", "overrides", "schedule"),
)
"""Parameters that name a user's file. The first that is set names the folder for the results."""

MODEL_SETTINGS = ("penalty", "pairings", "absent", "opponent", "weights", "discount")
"""With one of these changed, or `defense_mix`, a run answers another question than the study."""


def study_parameters(notebook: str) -> dict[str, Any] | None:
    """A notebook's parameters as released, or None for a notebook of the user's own."""
    return _released().get(notebook)


@cache
def _released() -> dict[str, dict[str, Any]]:
    # Not read from the notebooks themselves, because that is where users change them.
    return yaml.safe_load(Path(__file__).with_name("study_parameters.yaml").read_bytes())


def assigned(source: str) -> list[str]:
    """The names that a cell's own statements assign to."""
    statements = [node for node in ast.parse(source).body if isinstance(node, ast.Assign)]
    nodes = (node for each in statements for target in each.targets for node in ast.walk(target))
    return [
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]


def refuse_unknown(given: Collection[str], known: Collection[str]) -> None:
    """Refuse a parameter that is not `known`, and suggest the nearest that is."""
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}."
            raise ValueError(f"Unknown parameter {name!r}. {hint}")


def needs_a_season(names: Collection[str]) -> bool:
    """Whether a notebook with these parameters runs on 2014-15 if it is given no season.

    One that takes a roster can do without.
    """
    return "season" in names and "roster" not in names


def as_recorded(value: Any) -> Any:
    """A value in the types that JSON has, so that it can be stored and compared."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(name): as_recorded(each) for name, each in value.items()}
    return [as_recorded(each) for each in value] if isinstance(value, Collection) else str(value)


def are_the_studys(notebook: str, parameters: Mapping[str, Any]) -> bool:
    """`out` does not count: it says where results go, and changes none."""
    released = study_parameters(notebook)
    given = {**as_recorded(parameters), "out": None}
    return released is not None and given == released


def are_comparable(notebook: str, parameters: Mapping[str, Any]) -> bool:
    """Whether the model is the study's, so that results can be set beside the published ones."""
    released = study_parameters(notebook)
    if released is None:
        return True
    if any(parameters.get(name) != released.get(name) for name in MODEL_SETTINGS):
        return False
    if parameters.get("defense_mix") is None:
        return True
    import numpy as np  # slow to import, and the runner, which needs this file, does without it

    mix = fatigue.defense_weights(parameters["defense_mix"])
    return np.allclose(mix, fatigue.defense_weights())


def input_files(parameters: Mapping[str, Any]) -> dict[str, Path]:
    """The files that the parameters name, in the order of `FILES`."""
    files = {}
    for name in FILES:
        typed = parameters.get(name)
        is_empty = typed is None or str(typed) == ""
        is_simulated = name == "season" and str(typed) == downloads.SIMULATED
        if not (is_empty or is_simulated):
            files[name] = find_file(name, typed)
    return files


def find_file(parameter: str, typed: object) -> Path:
    """A path from the current folder, which in JupyterLab is the notebook's, or the project's."""
    if not isinstance(typed, str | os.PathLike | int):
        raise ValueError(f"{parameter} must be the path of one file or folder.")
    path = Path(str(typed)).expanduser()
    places = list(dict.fromkeys(folder / path for folder in (Path.cwd(), paths.PROJECT)))
    for place in places:
        if place.exists():
            return place.resolve()
    looked = " and ".join(map(str, places))
    raise ValueError(f"The {parameter} {typed} does not exist. Looked for {looked}.")
