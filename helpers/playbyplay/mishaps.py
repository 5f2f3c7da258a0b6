"""What can go wrong in a reading, and how much it may cost.

A fault in a game costs that game. A fault in an argument stops the reading, since the user asked
for something that would not be done.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import pandas as pd

from .schema import Report

UNREADABLE = "unreadable game"
Result = TypeVar("Result")


class CannotApply(ValueError):
    """An argument of `read_season` does not fit the games."""

    def __init__(self, message: str, argument: str = "") -> None:
        super().__init__(message)
        self.argument = argument


def sparing_sound_games(
    step: Callable[[pd.DataFrame, Report], Result],
    rows: pd.DataFrame,
    report: Report,
    game_column: str = "game_id",
) -> Result | None:
    """`step(rows, report)`, without the games on which it fails. None if no game is left."""
    findings = Report()  # What a failed attempt found does not count.
    try:
        result = step(rows.reset_index(drop=True), findings) if len(rows) else None
    except (CannotApply, MemoryError):
        raise
    except Exception:
        faults = pd.DataFrame(_faults(step, rows, game_column), columns=["game_id", "error"])
        if faults.empty:
            raise
        report.add(faults, "left out", UNREADABLE, faults["error"])
        sound = rows[~rows[game_column].isin(faults["game_id"])]
        return sparing_sound_games(step, sound, report, game_column)
    report.extend(findings)
    return result


def _faults(
    step: Callable[[pd.DataFrame, Report], object], rows: pd.DataFrame, game_column: str
) -> Iterator[tuple[str, str]]:
    """Each game on which a step fails, with the error. They are found by halving."""
    try:
        step(rows.reset_index(drop=True), Report())
    except CannotApply:
        raise
    except Exception as error:
        games = rows[game_column].unique()
        if len(games) == 1:
            yield games[0], f"{type(error).__name__}: {error}"
            return
        in_first_half = rows[game_column].isin(games[: len(games) // 2])
        yield from _faults(step, rows[in_first_half], game_column)
        yield from _faults(step, rows[~in_first_half], game_column)
