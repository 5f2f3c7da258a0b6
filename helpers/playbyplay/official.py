"""Official box scores beside a log: match their lines to its games, and check its minutes."""

from functools import cache

import pandas as pd

from ..names import Fit, Person, candidates
from .boxscore import box_score
from .cells import team_codes
from .schema import SIDES, Report
from .spellings import squads

CLOCK_SLACK = 30
"""Seconds by which a log and its box score may differ before a lineup must be wrong."""
_LINE_TYPES = {
    "game": "int64",
    "side": "float64",
    "seconds": "float64",
    "slack": "float64",
    **dict.fromkeys(["game_id", "team", "player_id", "player"], "str"),
}


def match_lines(box_scores: pd.DataFrame | None, events: pd.DataFrame) -> pd.DataFrame:
    """The box scores' lines for these games, with the log's own `game`, `side` and ids.

    A line finds its game by its id, or else by its date and team.
    """
    if box_scores is None:
        return pd.DataFrame(columns=list(_LINE_TYPES)).astype(_LINE_TYPES)
    games = events.drop_duplicates("game")
    both_sides = [games.assign(side=side, team=games[name]) for side, name in enumerate(SIDES)]
    teams = pd.concat(both_sides, ignore_index=True)[["game", "game_id", "date", "side", "team"]]
    teams["code"] = team_codes(teams["team"])

    by_id = box_scores.drop(columns="date").merge(teams, on=["game_id", "code"])
    others = box_scores[~box_scores["game_id"].isin(teams["game_id"])].dropna(subset="date")
    by_date = others.drop(columns="game_id").merge(teams, on=["date", "code"])
    lines = pd.concat([by_id, by_date], ignore_index=True).assign(slack=CLOCK_SLACK)
    lines = lines[list(_LINE_TYPES)].astype(_LINE_TYPES)
    lines["player_id"] = _logged_ids(lines, squads(events))
    lines["player"] = lines["player"].mask(lines["player"] == "")
    return lines.dropna(subset="player_id").drop_duplicates(["game", "player_id"])


def with_own_lines(given: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """The lines that a user has `given`, and for other teams those that came with the logs."""
    own = own[own["seconds"] > 0]
    if own.empty:
        return given
    own = own.assign(slack=CLOCK_SLACK + own["rounding"].fillna(0))
    team_game = ["game", "side"]
    is_given = pd.MultiIndex.from_frame(own[team_game]).isin(
        pd.MultiIndex.from_frame(given[team_game])
    )
    return pd.concat([given, own.loc[~is_given, list(_LINE_TYPES)]], ignore_index=True)


def _logged_ids(lines: pd.DataFrame, players: dict[str, list[Person]]) -> pd.Series:
    """The log's id for each line, or the line's own if the log's `players` do not include him.

    If the two number their players alike, a line's own id stands, whoever else has that name.
    """
    own_ids = lines["player_id"]
    logged_ids = [person.id for squad in players.values() for person in squad]
    numbered_alike = own_ids.isin(logged_ids).sum() > own_ids.count() / 2
    unsettled = lines[own_ids.isna()] if numbered_alike else lines

    @cache
    def logged_id(name: str, team: str) -> str | None:
        found = candidates(name, players.get(team, []), loosest=Fit.SPELT_OUT)
        return found[0].id if len(found) == 1 else None

    by_name = list(map(logged_id, unsettled["player"], unsettled["team"]))
    return pd.Series(by_name, unsettled.index, "str").reindex(lines.index).fillna(own_ids)


def check_minutes(
    stints: pd.DataFrame, lines: pd.DataFrame, expected: bool, report: Report
) -> None:
    """Report the players who are far from their line, and any `expected` box score that lacks."""
    if lines.empty and not expected:
        return
    ours = box_score(stints)
    team_game = ["game_id", "team"]
    covered = ours.merge(lines[team_game].drop_duplicates(), "left", indicator=True)
    unchecked = covered.loc[covered["_merge"] == "left_only", team_game].drop_duplicates()
    if expected:
        detail = "`box_scores` does not list the team's game"
        report.add(unchecked, "doubtful", "no box score", detail)

    player_game = ["game_id", "player_id"]
    lines = lines[lines["game_id"].isin(ours["game_id"])]
    both = lines.merge(ours[[*player_game, "seconds"]], "left", player_game, suffixes=("", "_ours"))
    gap = both["seconds_ours"].fillna(0) - both["seconds"]
    is_far = gap.abs() > both["slack"]
    detail = both["player"].fillna(both["player_id"]) + gap.map(": {:+.0f} s".format).astype("str")
    report.add(both[is_far], "doubtful", "minutes differ from box score", detail)
