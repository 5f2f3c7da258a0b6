"""Each player's minutes and plus-minus, from the stint table, and his counts beside them."""

import numpy as np
import pandas as pd

from .schema import (
    COUNTS,
    ID_COLUMNS,
    NAME_COLUMNS,
    NAMES,
    PLAYER_GAME,
    PLAYERS,
    SHIRT,
    SIDES,
    Season,
    number_players,
)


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
    players, ids = number_players(stints)
    teams = [stints[["game_id", "date", side]].rename(columns={side: "team"}) for side in SIDES]
    sides = pd.concat(teams, ignore_index=True)  # every stint's home side, and then its away side
    team_game = sides.groupby(list(sides), dropna=False).ngroup().to_numpy().reshape(2, -1)

    # Each of these is (10 * stints,), slot by slot. An integer stands for a row of the box.
    pairs = (np.repeat(team_game, 5, axis=0) * len(ids) + players.T).ravel()
    line, distinct = pd.factorize(pairs, sort=True)
    seconds = np.tile(stints["seconds"], len(ID_COLUMNS))
    margin = (stints["home_points"] - stints["away_points"]).to_numpy()
    plus_minus = np.repeat([margin, -margin], 5, axis=0).ravel()

    first = np.full(len(distinct), len(line))
    np.minimum.at(first, line, np.arange(len(line)))
    slot, stint = np.divmod(first, max(len(stints), 1))
    names = pd.concat([stints[column] for column in NAME_COLUMNS])
    box = sides.take(slot // 5 * len(stints) + stint).reset_index(drop=True)
    return box.assign(
        player_id=ids[players[stint, slot]],
        player=names.array.take(first),
        seconds=np.bincount(line, seconds).round(2),
        plus_minus=np.bincount(line, plus_minus).astype(margin.dtype),
    )


def box_with_counts(stints: pd.DataFrame, count_tables: list[pd.DataFrame]) -> pd.DataFrame:
    """`Season.box`. A row's counts come from the first table that has them, or else are NaN."""
    box = box_score(stints)
    if not count_tables:
        return box.assign(**dict.fromkeys(COUNTS, np.nan))
    counts = pd.concat(table.filter([*PLAYER_GAME, *COUNTS, *SHIRT]) for table in count_tables)
    box = box.merge(counts.drop_duplicates(PLAYER_GAME), "left", PLAYER_GAME)
    has_shirts = box.filter(SHIRT).notna().any(axis=None)
    return box if has_shirts else box.drop(columns=SHIRT, errors="ignore")
