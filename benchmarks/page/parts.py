"""For each section of the template, the function that measures its figures."""

from collections.abc import Callable

from .. import card, scale, solver
from ..timing import peak_gigabytes
from . import commands, functions, reading
from .markdown import Figures
from .workspace import Workspace


def solver_beside_peers(workspace: Workspace) -> Figures:
    """The solver beside QuantEcon and mdpsolver."""
    return {
        "table": solver.measure(),
        "discount": f"{solver.DISCOUNT:g}",
        "tolerance": f"{solver.TOLERANCE:f}",
        "steps": ", ".join(map(str, solver.EVALUATION_STEPS)),
    }


def twelve_players(workspace: Workspace) -> Figures:
    """The largest rosters that are solved in seconds."""
    table = scale.measure()
    return {
        "table": table.drop(columns="States"),
        "states": table["States"].max(),
        "gigabytes": peak_gigabytes(),
        "discount": f"{scale.DISCOUNT:g}",
        "tolerance": f"{scale.TOLERANCE:g}",
        "samples": scale.SAMPLES,
    }


def cards(workspace: Workspace) -> Figures:
    """The time and proven gap of cards for simulated teams."""
    return {"table": card.measure()}


PARTS: dict[str, Callable[[Workspace], Figures]] = {
    "solver": solver_beside_peers,
    "twelve": twelve_players,
    "logs": reading.nba_logs,
    "feeds": reading.other_feeds,
    "functions": functions.measure,  # It leaves the saved seasons that later parts use.
    "notebooks": commands.notebooks,
    "study": commands.whole_commands,
    "card": cards,
}
