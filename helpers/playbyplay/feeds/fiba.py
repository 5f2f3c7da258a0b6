"""FIBA LiveStats' data.json, which has one game's plays, newest first, and its box score.

It has no date and no game id, and `pno` numbers a player only within his team in that game.
"""

from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from ...tables import Layout
from ..cells import clock_seconds, flags, ids, numbers
from ..events import AWAY, HOME
from .feed import (
    Feed,
    Rows,
    counted_on,
    event_table,
    first_fit,
    game_id_of_document,
    pair_substitutions,
    with_fiba_or_college_rules,
)

_PLAY = [
    *["period", "periodType", "gt", "s1", "s2", "tno", "pno", "player"],
    *["actionNumber", "actionType", "subType", "success"],
]
_PLAYER = [
    *["pno", "tno", "code", "teamName", "name", "firstName", "familyName"],
    *["internationalFirstName", "internationalFamilyName"],
    *["shirtNumber", "playingPosition", "starter", "sMinutes", "sPoints"],
]
_RULES = ["periodsMax", "periodLengthREGULAR", "periodLengthOVERTIME"]
_SIDES = {"1": HOME, "2": AWAY}
_PLAYS = {
    "two": "^2pt ",
    "three": "^3pt ",
    "free throw": "^freethrow ",
    "offensive rebound": "^rebound offensive$",
    "defensive rebound": "^rebound defensive$",
    "play": "^(rebound|jumpball|foulon) ",
    "technical": "^foul .*(technical|disqualifying)",
    **{play: f"^{play} " for play in ("foul", "turnover", "assist", "steal", "block")},
    "goes off": "^substitution out",
    "comes on": "^substitution in",
    "end": "^game end",
}
"""By `actionType` and `subType`."""
_LONG_GAME_MINUTES = 48
"""The file has no foul limit. Leagues that play this long allow six, as the NBA does."""


def parse(name: PurePath, document: dict[str, Any]) -> list[Rows] | None:
    """The plays and box score in a data.json, or None if the document is of another kind."""
    if not {"tm", "pbp"} <= document.keys():
        return None
    if not document["pbp"]:
        raise ValueError("it has no plays")
    game_id = game_id_of_document(name)
    players = [
        player | {"pno": pno, "tno": tno, "code": team.get("code"), "teamName": team.get("name")}
        for tno, team in document["tm"].items()
        for pno, player in team["pl"].items()
    ]
    plays = _LOG.rows(
        document["pbp"][::-1], game_id, **{rule: document.get(rule) for rule in _RULES}
    )
    return [plays, _BOX_SCORE.rows(players, game_id)]


def _events(rows: pd.DataFrame) -> pd.DataFrame:
    side = rows["tno"].map(_SIDES)
    periods = numbers(rows["periodsMax"]).fillna(4)
    period_minutes = numbers(rows["periodLengthREGULAR"])
    events = event_table(
        rows,
        first_fit(_PLAYS, rows["actionType"], rows["subType"]),
        rows["success"] == "1",
        number=numbers(rows["actionNumber"]),
        period=counted_on(rows, periods),
        clock=clock_seconds(rows["gt"]),
        side=side,
        team=rows["tno"].where(side.notna()),
        home_score=numbers(rows["s1"]),
        away_score=numbers(rows["s2"]),
        id_1=ids(rows["pno"]),
        name_1=rows["player"],
        periods=periods,
        period_minutes=period_minutes,
        overtime_minutes=numbers(rows["periodLengthOVERTIME"]),
        foul_limit=np.where(periods * period_minutes >= _LONG_GAME_MINUTES, 6, 5),
    )
    words = rows["player"].fillna("") + " " + rows["actionType"] + " " + rows["subType"].fillna("")
    missed = np.where(events["points"] < events["worth"], " missed", "")
    events["text"] = (words + missed).str.strip()
    return pair_substitutions(with_fiba_or_college_rules(events))


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    """The international names keep their capitals, and are in Latin letters."""
    first = rows["internationalFirstName"].fillna(rows["firstName"]).fillna("")
    family = rows["internationalFamilyName"].fillna(rows["familyName"])
    return rows.assign(
        side=rows["tno"].map(_SIDES),
        team=rows["code"],
        team_name=rows["teamName"],
        local_id=rows["pno"],
        player=(first + " " + family).str.strip().fillna(rows["name"]),
        number=rows["shirtNumber"],
        position=rows["playingPosition"],
        starter=flags(rows["starter"]),
        seconds=clock_seconds(rows["sMinutes"]),
        points=numbers(rows["sPoints"]),
    )


_LOG = Feed("plays", Layout("FIBA play", _PLAY, _RULES), _events)
_BOX_SCORE = Feed("lines", Layout("FIBA player", _PLAYER), _lines)
