"""Our box score: minutes and plus-minus from the stints, and counts from the events."""

import pandas as pd

from .events import game_openings, is_personal_foul, tallies, totals
from .oncourt import Court
from .schema import (
    COUNTS,
    NAMES,
    PLAYER_GAME,
    PLAYERS,
    SHIRT,
    Report,
    Season,
    joined,
    with_optional_columns,
)


def appearances(stints: pd.DataFrame) -> pd.DataFrame:
    """Ten rows a stint, one for each player on court, each under its stint's index label.

    The columns are game_id, date, period, start, seconds, team, player_id, player and plus_minus.
    """
    lead = stints["home_points"] - stints["away_points"]
    shared = stints.filter(["game_id", "date", "period", "start", "seconds"])
    return pd.concat(
        shared.assign(
            team=stints[side], player_id=stints[slot], player=stints[name], plus_minus=margin
        )
        for side, margin in {"home": lead, "away": -lead}.items()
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
    played = appearances(with_optional_columns(stints))
    lines = played.groupby(["game_id", "date", "team", "player_id"], dropna=False)
    box = lines.agg({"player": "first", "seconds": "sum", "plus_minus": "sum"})
    return box.round({"seconds": 2}).reset_index()


def box_with_counts(stints: pd.DataFrame, count_tables: list[pd.DataFrame]) -> pd.DataFrame:
    """`Season.box`. A row's counts come from the first table that has them, or else are NaN."""
    types = dict.fromkeys([*PLAYER_GAME, *COUNTS, *SHIRT], "str") | dict.fromkeys(COUNTS, float)
    counts = joined(count_tables, types).drop_duplicates(PLAYER_GAME)
    box = box_score(stints).merge(counts, "left")
    return box if box[SHIRT].notna().any(axis=None) else box.drop(columns=SHIRT)


def count_plays(court: Court) -> pd.DataFrame:
    """game_id, player_id and `schema.COUNTS`, for each player of the court's games."""
    counts = court.roster[["game", "player_id"]].assign(**dict.fromkeys(COUNTS, 0.0))
    for count, number, amounts in _credits(court.events):
        counts[count] += totals(court.players[number - 1], amounts, len(counts))
    return game_openings(court.events, ["game", "game_id"]).merge(counts).drop(columns="game")


def _credits(events: pd.DataFrame) -> list[tuple[str, int, pd.Series]]:
    """A count, which of an event's three players it goes to, and how much each event adds to it."""
    detail = events["detail"]
    counts = tallies(events)
    is_basket = counts["twos_made"] | counts["threes_made"]
    return [
        *((count, 1, amounts) for count, amounts in counts.items()),
        ("points", 1, events["points"]),
        ("assists", 1, detail == "assist"),
        ("assists", 2, is_basket),
        ("steals", 1, detail == "steal"),
        ("steals", 2, counts["turnovers"]),
        ("steals", 3, counts["turnovers"]),
        ("blocks", 1, detail == "block"),
        ("blocks", 3, (events["kind"] == "shot") & ~is_basket),
        ("fouls", 1, is_personal_foul(events)),
        ("fouls", 2, detail == "double foul"),
    ]


def check_minutes(box: pd.DataFrame, lines: pd.DataFrame, expected: bool, report: Report) -> None:
    """Report the players who are far from their official line, and any `expected` that lack one."""
    if expected:
        unchecked = box[["game_id", "team"]].merge(lines[["game_id", "team"]], "left_anti")
        report.add(
            unchecked, "doubtful", "no box score", "`box_scores` does not list the team's game"
        )
    lines = lines[lines["game_id"].isin(box["game_id"].unique())]
    both = lines.merge(box[[*PLAYER_GAME, "seconds"]], "left", PLAYER_GAME, suffixes=("", "_ours"))
    gap = both["seconds_ours"].fillna(0) - both["seconds"]
    detail = both["player"].fillna(both["player_id"]) + gap.map(": {:+.0f} s".format).astype("str")
    report.add(both[gap.abs() > both["slack"]], "doubtful", "minutes differ from box score", detail)
