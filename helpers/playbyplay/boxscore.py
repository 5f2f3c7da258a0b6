"""Each player's minutes and plus-minus, from the stint table."""

import pandas as pd

from .schema import NAMES, PLAYERS, SIDES


def appearances(stints: pd.DataFrame) -> pd.DataFrame:
    """Ten rows a stint, one for each player on court, with the margin from his side."""
    margin = stints["home_points"] - stints["away_points"]
    shared = stints[["game_id", "date", "period", "start", "seconds"]]
    return pd.concat(
        shared.assign(
            team=stints[side], player_id=stints[slot], player=stints[name], plus_minus=sign * margin
        )
        for side, sign in zip(SIDES, (1, -1), strict=True)
        for slot, name in zip(PLAYERS[side], NAMES[side], strict=True)
    )


def box_score(stints: pd.DataFrame) -> pd.DataFrame:
    """One row a player and game: game_id, date, team, player_id, player, seconds, plus_minus."""
    players = appearances(stints).groupby(["game_id", "date", "team", "player_id"], dropna=False)
    totals = players.agg({"player": "first", "seconds": "sum", "plus_minus": "sum"})
    return totals.round({"seconds": 2}).reset_index()
