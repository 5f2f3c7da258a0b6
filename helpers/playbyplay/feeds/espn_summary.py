"""ESPN's summary of a game in JSON, cut into the rows of its three tables.

It may be as ESPN sends it, or as sportsdataverse's Python or JavaScript package passes it on.
"""

from pathlib import PurePath
from typing import Any

import pyarrow as pa

from . import espn
from .espn_tables import BOX_SCORES, SCHEDULE
from .feed import Parts, TableFeed, text_rows

_PLAY_FIELDS = {
    "type_text": "type.text",
    "text": "text",
    "period_number": "period.number",
    "clock_display_value": "clock.displayValue",
    "team_id": "team.id",
    "athlete_id_1": "participants.0.athlete.id",
    "athlete_id_2": "participants.1.athlete.id",
    "athlete_id_3": "participants.2.athlete.id",
    "home_score": "homeScore",
    "away_score": "awayScore",
    "scoring_play": "scoringPlay",
    "shooting_play": "shootingPlay",
    "score_value": "scoreValue",
    "points_attempted": "pointsAttempted",
}
"""Where each column lies in a play. The Python package flattens a play, with these as its keys."""


def split(name: PurePath, document: dict[str, Any]) -> Parts:
    """The raw rows of a summary's plays, box score and game. Other JSON gives none."""
    summary = document.get("gamepackageJSON", document)
    header = summary.get("header", summary)
    if not (isinstance(header, dict) and "competitions" in header):
        return {}
    if not summary.get("plays"):
        raise ValueError("it has no plays; ESPN has none for a game that it did not cover")
    contest = header["competitions"][0]
    teams = {team["homeAway"]: team["team"] for team in contest["competitors"]}
    game = {"game_id": contest.get("id", name.stem), "game_date_time": contest.get("date")}

    shared = game | {"league": header.get("league", {}).get("slug")}
    for side, team in teams.items():
        shared[f"{side}_team_id"] = team["id"]
        shared[f"{side}_team_abbrev"] = team.get("abbreviation")
        shared[f"{side}_team_name"] = team.get("location")
    plays = [_play(play, number) for number, play in enumerate(summary["plays"], 1)]
    box_score = summary.get("boxscore") or summary.get("boxScore") or {}
    lines = _lines(box_score, teams["home"]["id"])
    return {
        espn.FEED: _rows(espn.FEED, plays, shared),
        BOX_SCORES: _rows(BOX_SCORES, lines, {"game_id": game["game_id"]}),
        SCHEDULE: _rows(SCHEDULE, [{"neutral_site": contest.get("neutralSite")}], game),
    }


def _rows(feed: TableFeed, records: list[dict[str, Any]], shared: dict[str, Any]) -> pa.Table:
    return text_rows(records, feed.layout.columns, **shared)


def _play(play: dict[str, Any], number: int) -> dict[str, Any]:
    flat = dict(play)
    for group in ("type", "period", "clock", "team"):
        if isinstance(play.get(group), dict):
            flat |= {f"{group}.{field}": value for field, value in play[group].items()}
    for place, participant in enumerate(play.get("participants") or []):
        flat[f"participants.{place}.athlete.id"] = participant.get("athlete", {}).get("id")
    row = {column: flat.get(field) for column, field in _PLAY_FIELDS.items()}
    return row | {"game_play_number": number}


def _lines(box_score: dict[str, Any], home_id: str) -> list[dict[str, Any]]:
    lines = []
    for team in box_score.get("players", []):
        for table in team["statistics"]:
            headings = table.get("labels") or table.get("names", [])
            for line in table["athletes"]:
                athlete = line.get("athlete", {})
                position = athlete.get("position", {})
                figures = dict(zip(headings, line.get("stats", []), strict=False))
                row = {
                    "athlete_id": athlete.get("id"),
                    "athlete_display_name": athlete.get("displayName"),
                    "athlete_jersey": athlete.get("jersey"),
                    "athlete_position_abbreviation": position.get("abbreviation"),
                    "home_away": "home" if team["team"]["id"] == home_id else "away",
                    "minutes": figures.get("MIN"),
                    "points": figures.get("PTS"),
                    "starter": line.get("starter"),
                }
                lines.append(row)
    return lines
