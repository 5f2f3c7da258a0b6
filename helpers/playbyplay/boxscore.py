"""Each player's minutes and plus-minus, from the stint table."""

import pandas as pd

from .schema import NAMES, PLAYERS, SIDES, Report

CLOCK_SLACK = 30
"""Seconds by which a log and its box score may differ before a lineup must be wrong."""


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


def check(stints: pd.DataFrame, official: pd.DataFrame, report: Report) -> None:
    """Report the players whose seconds are far from the official ones, and unchecked games."""
    ours = box_score(stints)
    covered = ours.merge(official[["game_id", "team"]].drop_duplicates(), "left", indicator=True)
    bare = covered.loc[covered["_merge"] == "left_only", ["game_id", "team"]].drop_duplicates()
    report.add(bare, "doubtful", "no box score", "`box_scores` does not list the team's game")
    both = official[official["game_id"].isin(ours["game_id"])].merge(
        ours[["game_id", "player_id", "seconds"]], "left", ["game_id", "player_id"]
    )
    gap = both["seconds_y"].fillna(0) - both["seconds_x"]
    detail = both["player"].fillna(both["player_id"]) + gap.map(": {:+.0f} s".format).astype("str")
    report.add(both[gap.abs() > CLOCK_SLACK], "doubtful", "minutes differ from box score", detail)
