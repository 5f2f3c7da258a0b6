"""Games that are missing, or that have stints missing in a stint table that was read ready-made.

Part of a game would give a false result. A log shows its own gaps, but such a table does not say
how long its games should be, so each is judged by its own other periods and by the games like it.
"""

import numpy as np
import pandas as pd

from .events import run_starts
from .schema import Report, Text, number_games

IF_PARTIAL = "if_partial"
"""The column in which a feed asks for this check. It holds the status to give a partial game:
"left out", or "doubtful" to keep it."""
QUARTERS = 4
FULL_PERIOD = 0.8
"""A period that falls short of this share of the game's others has lost stints, or is overtime."""
TIMING_SLACK = 5
"""Seconds by which a period timed by hand may be off."""
NEARBY = pd.Timedelta(days=60)
"""A listed game that is further than this from those that were read is of another season."""
FEW_MISSING = 100
"""So many games without plays are always named one by one."""


def report_games_without_plays(
    games: pd.DataFrame, facts: pd.DataFrame, lists: list[pd.DataFrame], report: Report
) -> None:
    """Report the games that only the `facts` or the `lists`, such as box scores, know of.

    A list may reach beyond the `games` that were read: to games to come, to other seasons, or to
    every team of a division. Where most of it has no plays, only the followed teams' are named.
    """
    if len(facts) == len(games) and not any(map(len, lists)):
        return
    entries = pd.concat([facts.reset_index(names="game_id"), *lists])
    entries = entries.reindex(columns=["game_id", "player_id"]).dropna(subset="game_id")
    day = entries["game_id"].map(facts["date"])
    is_beyond = (day < games["date"].min() - NEARBY) | (day > games["date"].max() + NEARBY)
    entries = entries[~is_beyond & ~(day >= pd.Timestamp.today().normalize())]
    has_log = entries["game_id"].isin(report.table()["game_id"].unique())
    has_log |= entries["game_id"].isin(games["game_id"])
    missing = entries.loc[~has_log, ["game_id"]].drop_duplicates()
    if len(missing) > max(len(games), FEW_MISSING):
        is_followed = has_log.groupby(entries["player_id"].array).transform("mean") > 0.5
        followed = missing["game_id"].isin(entries.loc[is_followed, "game_id"])
        others = f"{(~followed).sum():,} other games are in the box scores or lists of games"
        report.add(None, "left out", "no plays", others)
        missing = missing[followed]
    report.add(missing, "left out", "no plays", "it is only in a box score or a list of games")


def drop_partial_games(stints: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The stints without the games that lack a period, or part of one, and are to be left out."""
    if IF_PARTIAL not in stints or stints[IF_PARTIAL].isna().all():
        return stints
    periods = _periods(stints[stints[IF_PARTIAL].notna()])
    game = periods["game"].to_numpy()
    period = periods["period"].to_numpy()
    seconds = periods["seconds"].to_numpy()
    usual = _usual_seconds(game, period, seconds)
    is_full = (seconds >= FULL_PERIOD * usual) & (FULL_PERIOD * seconds <= usual) & (usual > 0)
    count = np.bincount(game)[game]
    is_last = np.append(np.diff(game) > 0, True)
    regulation = _periods_in_regulation(game, np.where(is_full, period, np.nan), usual)
    is_regular = period <= regulation

    def note(faulty: np.ndarray, status: Text, issue: str, words: str, number: np.ndarray) -> None:
        if faulty.any():
            report.add(periods[faulty], status, issue, list(map(words.format, number[faulty])))

    how_many = ("it has {} periods", count)
    how_long = ("the period lasts {:g} s", seconds)
    faults = [
        ("period missing", is_last & (count < period), how_many),
        ("log stops early", is_last & (period < regulation), how_many),
        ("period too short or too long", is_regular & ~is_full, how_long),
    ]
    in_partial_game = np.zeros(len(periods), bool)
    for issue, faulty, detail in faults:
        # A game is reported for its first fault only.
        note(faulty & ~in_partial_game, periods[IF_PARTIAL], issue, *detail)
        in_partial_game |= np.isin(game, game[faulty])
    uneven = is_regular & (np.abs(seconds - usual) > TIMING_SLACK)
    note(uneven & ~in_partial_game, "doubtful", "periods differ in length", *how_long)

    left_out = periods["game_id"][in_partial_game & (periods[IF_PARTIAL] == "left out")]
    return stints[~stints["game_id"].isin(left_out)] if len(left_out) else stints


def _periods(stints: pd.DataFrame) -> pd.DataFrame:
    """Each period's seconds, under its `game` (0, 1, ...). The stints are in playing order."""
    game, _ = number_games(stints)
    first_rows = np.flatnonzero(run_starts(game, stints["period"]))
    periods = stints[["game_id", "period", IF_PARTIAL]].take(first_rows).reset_index(drop=True)
    seconds = np.add.reduceat(stints["seconds"].to_numpy(), first_rows)
    return periods.assign(game=game[first_rows], seconds=seconds)


def _usual_seconds(game: np.ndarray, period: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """(periods,) the median length of the game's first four periods, or the higher of two."""
    first_four = pd.Series(np.where(period <= QUARTERS, seconds, np.nan))
    return first_four.groupby(game).quantile(0.5, "higher").to_numpy()[game]


def _periods_in_regulation(game: np.ndarray, if_full: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """(periods,) the commonest number of full periods among the games with periods that long.

    `if_full` has the numbers of the full periods, and NaN for the others.
    """
    first_rows = np.flatnonzero(run_starts(game))
    full_periods = np.fmax.reduceat(if_full, first_rows)
    full_periods[full_periods == 3] = QUARTERS  # No league plays thirds.
    minutes = np.where(np.isnan(full_periods), np.nan, np.round(usual[first_rows] / 60))
    regulation = np.full(len(first_rows), np.nan)
    for length in np.unique(minutes[~np.isnan(minutes)]):
        choices, games = np.unique(full_periods[minutes == length], return_counts=True)
        regulation[minutes == length] = choices[games == games.max()].max()
    return regulation[game]
