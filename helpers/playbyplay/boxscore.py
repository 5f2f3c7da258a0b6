"""Each player's minutes and plus-minus, from the stint table, and his counts beside them."""

import numpy as np
import pandas as pd

from .schema import COUNTS, NAMES, PLAYER_GAME, PLAYERS, SHIRT, SIDES, Season


def appearances(stints: pd.DataFrame) -> pd.DataFrame:
    """Ten rows a stint, one for each player on court, each under its stint's index label.

    The columns are game_id, date, period, start, seconds, team, player_id, player and plus_minus.
    """
    home_margin = stints["home_points"] - stints["away_points"]
    margin = {"home": home_margin, "away": -home_margin}
    shared = stints[["game_id", "date", "period", "start", "seconds"]]
    return pd.concat(
        shared.assign(
            team=stints[side], player_id=stints[slot], player=stints[name], plus_minus=margin[side]
        )
        for side in SIDES
        for slot, name in zip(PLAYERS[side], NAMES[side], strict=True)
    )


def box_score(stints: pd.DataFrame | Season) -> pd.DataFrame:
    """Each player's time on court and plus-minus in each game.

    Parameters
    ----------
    stints
        A stint table, as `read_stints` returns it, or a `Season`. A season's own `box` has
        these columns and the players' counts.

    Returns
    -------
    One row a player and game: game_id, date, team, player_id, player, seconds and plus_minus,
    which is the points that his team scored less those that it allowed while he was on court.

    Examples
    --------
    >>> from helpers.season.league import simulate_league
    >>> box = box_score(simulate_league(teams=4, rounds=2).stints)
    >>> int(box.groupby("game_id")["plus_minus"].sum().abs().max())  # The two teams cancel.
    0
    """
    if isinstance(stints, Season):
        stints = stints.stints
    players = appearances(stints).groupby(["game_id", "date", "team", "player_id"], dropna=False)
    totals = players.agg({"player": "first", "seconds": "sum", "plus_minus": "sum"})
    return totals.round({"seconds": 2}).reset_index()


def box_with_counts(stints: pd.DataFrame, count_tables: list[pd.DataFrame]) -> pd.DataFrame:
    """`Season.box`. A row's counts come from the first table that has them, or else are NaN."""
    box = box_score(stints)
    if not count_tables:
        return box.assign(**dict.fromkeys(COUNTS, np.nan))
    counts = pd.concat(table.filter([*PLAYER_GAME, *COUNTS, *SHIRT]) for table in count_tables)
    box = box.merge(counts.drop_duplicates(PLAYER_GAME), "left", PLAYER_GAME)
    has_shirts = box.filter(SHIRT).notna().any(axis=None)
    return box if has_shirts else box.drop(columns=SHIRT, errors="ignore")
