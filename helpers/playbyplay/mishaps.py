"""What can go wrong in a reading, and how much it may cost.

A fault in a game costs that game. A fault in an argument stops the reading, since the user asked
for something that would not be done.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import pandas as pd

from .schema import Report

Result = TypeVar("Result")


class CannotApply(ValueError):
    """An argument of `read_season` does not fit the games."""

    def __init__(self, message: str, argument: str = "") -> None:
        super().__init__(message)
        self.argument = argument


def sparing_sound_games(
    step: Callable[[pd.DataFrame], Result], rows: pd.DataFrame, report: Report
) -> list[Result]:
    """`[step(rows)]`, without the games on which it fails. It is empty if no game is left."""
    findings_before = len(report.findings)
    try:
        return [step(rows.reset_index(drop=True))] if len(rows) else []
    except (CannotApply, MemoryError):
        raise
    except Exception:
        faults = pd.DataFrame(_faults(step, rows), columns=["game_id", "error"])
        if faults.empty:
            raise
    del report.findings[findings_before:]  # What the failed attempts found does not count.
    report.add(faults, "left out", "unreadable game", faults["error"])
    return sparing_sound_games(step, rows[~rows["game_id"].isin(faults["game_id"])], report)


def _faults(step: Callable[[pd.DataFrame], object], rows: pd.DataFrame) -> Iterator[tuple]:
    """Each game on which a step fails, with the error. They are found by halving."""
    try:
        step(rows.reset_index(drop=True))
    except CannotApply:
        raise
    except Exception as error:
        games = rows["game_id"].unique()
        if len(games) == 1:
            yield games[0], f"{type(error).__name__}: {error}"
            return
        in_first_half = rows["game_id"].isin(games[: len(games) // 2])
        yield from _faults(step, rows[in_first_half])
        yield from _faults(step, rows[~in_first_half])
