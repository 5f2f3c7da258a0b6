"""A run's parameters: their names, their values, and the files that they name."""

import difflib
import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from .. import paths
from . import downloads

FILES = (
    *("roster", "season", "current_rotation", "played"),
    *("previous", "dates", "box_scores", "overrides", "schedule"),
)
"""Parameters that name a user's file. The first that is set names the folder for the results."""
PUBLISHED = "published_parameters"
"""The key in a notebook's metadata under which `sixthman run --in-place` keeps their values."""


def published_parameters(notebook: str) -> dict[str, Any]:
    """The parameters of a notebook's published run. A notebook of the user's own has none.

    They come from its metadata, since the parameters cell is where users change them.
    """
    file = paths.SHIPPED / "notebooks" / f"{notebook}.ipynb"
    return json.loads(file.read_bytes())["metadata"].get(PUBLISHED, {}) if file.is_file() else {}


def assigned(source: str) -> list[str]:
    """The names that a cell's lines set. It goes by the text, which need not be sound Python."""
    targets = re.findall(r"(?m)^(\w[\w, ]*)(?::.+)?=", source)
    return re.findall(r"\w+", " ".join(targets))


def refuse_unknown(given: Collection[str], known: Collection[str]) -> None:
    """Refuse a parameter that is not `known`, and suggest the nearest that is."""
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}."
            raise ValueError(f"Unknown parameter {name!r}. {hint}")


def as_recorded(value: Any) -> Any:
    """A value in the types that JSON has, so that it can be stored and compared."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(name): as_recorded(each) for name, each in value.items()}
    return [as_recorded(each) for each in value] if isinstance(value, Collection) else str(value)


def input_files(parameters: Mapping[str, Any]) -> dict[str, Path]:
    """The files that the parameters name, in the order of `FILES`."""
    return {
        name: find_file(name, parameters[name])
        for name in FILES
        if parameters.get(name) not in (None, "", downloads.SIMULATED)
    }


def find_file(parameter: str, typed: object) -> Path:
    """A path from the current folder, which in JupyterLab is the notebook's, or the project's."""
    if not isinstance(typed, str | Path | int):
        raise ValueError(f"{parameter} must be the path of one file or folder.")
    path = Path(str(typed)).expanduser()
    places = dict.fromkeys([path.absolute(), paths.PROJECT / path])
    for place in places:
        if place.exists():
            return place.resolve()
    looked = " and ".join(map(str, places))
    raise ValueError(f"The {parameter} {typed} does not exist. Looked for {looked}.")
