"""Every public function at three sizes. Each size has a process of its own."""

import warnings
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import pandas as pd

import helpers
from helpers.fatigue import random_roster

from ..timing import in_new_process, peak_gigabytes
from .markdown import Figures
from .workspace import GAMES, Workspace

CARD_PLAYERS = (6, 12, 18)
SOLVER_PLAYERS = (6, 8, 10)

Seconds = dict[str, float]


class Stopwatch:
    """Calls public functions by name, and keeps the seconds of each call."""

    def __init__(self) -> None:
        self.seconds: Seconds = {}

    def __call__(self, name: str, *arguments: object, case: str = "", **options: object) -> Any:
        function = getattr(helpers, name)  # This imports its libraries, which is not timed.
        label = f"`{name}`, {case}" if case else f"`{name}`"
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            start = perf_counter()
            result = function(*arguments, **options)
            self.seconds[label] = perf_counter() - start
        return result


def on_a_season(folder: Path) -> Seconds:
    """The functions that read, save or analyse the games in a folder."""
    timed = Stopwatch()
    season = timed("read_season", folder / "logs", dates=folder / "games.csv", case="logs")
    reading_gigabytes = peak_gigabytes()
    timed("save_season", season, folder / "season.zip")
    timed("read_season", folder / "season.zip", case="saved season")
    timed("save_stints", season.stints, folder / "stints.parquet")
    timed("read_stints", folder / "stints.parquet", case="saved table")
    timed("box_score", season.stints)
    for name in ("lineup_table", "on_off", "team_table"):
        timed(name, season)
    for name in ("fit_workload", "fit_forecaster", "backtest"):
        timed(name, season)
    memory = {"Peak GB, reading the logs": reading_gigabytes, "Peak GB, in all": peak_gigabytes()}
    return timed.seconds | memory


def on_a_card(folder: Path) -> Seconds:
    """The functions that read the rosters in a folder, and plan their games."""
    timed = Stopwatch()
    rated = timed("read_roster", folder / "rated.csv")
    game = helpers.Game.league("nba")
    card = timed("rotation_card", rated, game, case="in points")

    first_half = card.table.iloc[:, : game.length // 2].astype(bool)
    at_halftime = {
        "period": game.periods // 2 + 1,
        "clock": f"{game.minutes}:00",
        "on_court": list(first_half.index[first_half.iloc[:, -1]]),
        "minutes": first_half.sum(axis=1).to_dict(),
    }
    timed("rotation_card", rated, game, now=at_halftime, case="a re-plan at halftime")

    treadmill = helpers.read_roster(folder / "treadmill.csv")
    game = helpers.Game(max_swaps=2)
    timed("rotation_card", treadmill, game, min_stint=3, case="from treadmill times")
    return timed.seconds


def on_a_solver(folder: Path) -> Seconds:
    """The exact solvers, on the treadmill roster in a folder."""
    roster = helpers.read_roster(folder / "treadmill.csv")
    assert isinstance(roster, helpers.Roster)
    # These load the compiled sweeps, in the precisions that the timed calls use.
    helpers.solve_discounted(random_roster(6))
    helpers.solve_game(roster, helpers.Game(periods=1, minutes=2))
    timed = Stopwatch()
    timed("solve_discounted", roster)
    timed("solve_game", roster, helpers.Game(max_swaps=2))
    return timed.seconds


def _table(calls: Callable[[Path], Seconds], folders: dict[str, Path]) -> pd.DataFrame:
    return pd.DataFrame({size: in_new_process(calls, folder) for size, folder in folders.items()})


def measure(workspace: Workspace) -> Figures:
    """A table for each kind of input, with a column for each size."""

    def rosters(sizes: tuple[int, ...]) -> dict[str, Path]:
        return {f"{size} players": workspace.rosters(size) for size in sizes}

    seasons = {f"{games:,} games": workspace.season(games) for games in GAMES}
    return {
        "seasons": _table(on_a_season, seasons),
        "cards": _table(on_a_card, rosters(CARD_PLAYERS)),
        "solvers": _table(on_a_solver, rosters(SOLVER_PLAYERS)),
    }
