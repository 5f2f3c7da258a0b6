"""A treadmill roster: five test times, and values that are typed or come from weighted measures."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...checks import require_number
from ...fatigue import metrics
from ...fatigue.endurance import DEFENSES
from ...fatigue.roster import Roster
from ...fatigue.value import player_values
from ...tables import Sheet, key
from .players import read_squad
from .season_stats import SeasonStats

TIMES = (*DEFENSES, "recovery")
"""The columns that hold a player's five test times."""
MAX_TEST_MINUTES = 120
"""A longer test time is more likely a number of seconds than of minutes."""
SHRINKAGE_MINUTES = 400
"""Ten games: the weight of what a player's minutes suggest, beside his own measures."""
RATINGS = {
    "efficiency": metrics.efficiency,
    "game_score": metrics.game_score,
    "win_score": metrics.win_score,
}
"""Measures that need no column of their own, because they are computed from BOX_SCORE."""
BOX_SCORE = ("pts", "fgm", "fga", "ftm", "fta", "oreb", "dreb", "ast", "stl", "blk", "tov", "pf")


def from_test_times(sheet: Sheet, weights: Mapping[str, float] | None) -> Roster:
    """The roster in a sheet with the columns TIMES, and with either values or `weights`."""
    if missing := [column for column in TIMES if column not in sheet.headings]:
        raise ValueError(f"{sheet.name}: found no column headed {', '.join(missing)}.")
    if weights is None:
        squad = read_squad(sheet)
        fresh_values = sheet.numbers("value")
        sheet.require(fresh_values >= 0, "value", "is negative; values start from 0")
    else:
        stats = SeasonStats(sheet)
        squad = read_squad(sheet, stats.usual_minutes)
        fresh_values = _weighted_values(sheet, weights, stats.minutes)
    times = {column: sheet.minutes(column) for column in TIMES}
    for column, minutes in times.items():
        in_range = (minutes > 0) & (minutes <= MAX_TEST_MINUTES)
        sheet.require(in_range, column, f"must be above 0 and at most {MAX_TEST_MINUTES} minutes")
    return Roster(
        **squad,
        values=_read_values(sheet, fresh_values),
        exhaustion=np.column_stack([times[defense] for defense in DEFENSES]),
        recovery=times["recovery"].to_numpy(),
    )


def _read_values(sheet: Sheet, high: pd.Series) -> np.ndarray:
    """(players, 3): each player's value at High, Medium and Low."""
    # Blanks take the dissertation's two thirds and one third, with Low held at or below Medium.
    medium = sheet.numbers("value_medium", blank=np.nan).fillna(high * 2 / 3)
    low = sheet.numbers("value_low", blank=np.nan).fillna(np.minimum(high / 3, medium))
    sheet.require(medium <= high, "value_medium", "is above the player's value when fresh")
    sheet.require(low <= medium, "value_low", "is above the player's value at Medium")
    return np.column_stack([high, medium, low])


def read_weights(row: Sheet, players: Sheet) -> dict[str, float]:
    """The weight of each column, by its heading, from the row named "weights"."""
    row.require(~row.cells["player"].duplicated(), "player", "is the second row of weights")
    # Text over a column of text is a remark. Over numbers it is a mistyped weight, and refused.
    return {
        row.headings[column]: row.numbers(column).item()
        for column in row.filled_columns
        if column != "player" and (_holds_a_number(row, column) or _holds_a_number(players, column))
    }


def _holds_a_number(sheet: Sheet, column: str) -> bool:
    return sheet.numbers(column, blank=np.nan, bad=np.nan).notna().any()


def _weighted_values(sheet: Sheet, weights: Mapping[str, float], minutes: pd.Series) -> pd.Series:
    """Values by the additive model, where a negative weight means that less is better."""
    for name, weight in weights.items():
        require_number(f"The weight of {name}", weight, -np.inf)
    measures = pd.DataFrame({name: _measure(sheet, name) for name in weights})
    if minutes.any():
        measures = _shrunk(measures, minutes)
    signed = pd.Series(weights)
    return player_values(measures * np.sign(signed), signed.abs())


def _shrunk(measures: pd.DataFrame, minutes: pd.Series) -> pd.DataFrame:
    """Each measure moved towards what is usual for the player's minutes in the season.

    What is usual is a straight line in minutes. The team's mean would not do, since it would make
    an average player of everyone who has hardly played.
    """
    line = np.column_stack([np.ones(len(minutes)), minutes - minutes.mean()])
    root_weights = np.sqrt(minutes.to_numpy())[:, None]
    coefficients, *_ = np.linalg.lstsq(line * root_weights, measures * root_weights)
    usual = line @ coefficients
    own_share = minutes / (minutes + SHRINKAGE_MINUTES)
    return usual + (measures - usual).mul(own_share, axis=0)


def _measure(sheet: Sheet, name: str) -> pd.Series:
    """The column of that name, or else the rating of that name."""
    by_heading = {heading: column for column, heading in reversed(sheet.headings.items())}
    column = by_heading.get(name, key(str(name)))
    if f"{column}.2" in sheet.headings:  # how the table reader names a repeated heading
        raise ValueError(f"{sheet.name}: two columns are headed {name}, which has a weight.")
    if column in sheet.headings:
        return sheet.numbers(column)
    if column in RATINGS:
        present = [count for count in BOX_SCORE if count in sheet.headings]
        box = pd.DataFrame({count.upper(): sheet.numbers(count) for count in present})
        try:
            return RATINGS[column](box)
        except ValueError as problem:
            raise ValueError(f"{sheet.name}, for {name}: {problem}") from None
    raise ValueError(f"{sheet.name}: found no column headed {name}, which has a weight.")
