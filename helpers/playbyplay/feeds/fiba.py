"""FIBA LiveStats' data.json, which has one game's plays, newest first, and its box score.

It has no date and no game id, and `pno` numbers a player only within his team in that game.
"""

from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from ..cells import clock_seconds, flags, ids, numbers
from ..events import AWAY, HOME, details
from ..league_ids import game_id_of_document, game_ids
from .feed import Feed, Parts, text_rows
from .moves import pair_substitutions
from .unstated import with_technical_free_throws

_PLAY = ["period", "periodType", "gt", "clock", "s1", "s2", "tno", "pno", "player"]
_PLAY += ["actionNumber", "actionType", "subType", "success"]
_PLAYER = ["pno", "tno", "code", "teamName", "name", "firstName", "familyName"]
_PLAYER += ["internationalFirstName", "internationalFamilyName"]
_PLAYER += ["shirtNumber", "playingPosition", "starter", "sMinutes", "sPoints"]
_GAME = ["periodsMax", "periodLengthREGULAR", "periodLengthOVERTIME"]
_SIDES = {"1": HOME, "2": AWAY}
_KINDS = {
    **dict.fromkeys(["2pt", "3pt"], "shot"),
    **dict.fromkeys(["rebound", "jumpball", "steal", "block", "foulon"], "play"),
    **{kind: kind for kind in ("substitution", "foul", "turnover")},
    "freethrow": "free throw",
    "assist": "note",
}
_WORTH = {"freethrow": 1, "2pt": 2, "3pt": 3}
_LONG_GAME_MINUTES = 48
"""The file has no foul limit. Leagues that play this long allow six, as the NBA does."""


def split(name: PurePath, document: dict[str, Any]) -> Parts:
    """The plays, box score and rules in a data.json, or nothing if the document is another kind."""
    if not {"tm", "pbp"} <= document.keys():
        return {}
    if not document["pbp"]:
        raise ValueError("it has no plays")
    game = game_id_of_document(name)
    players = [
        player | {"pno": pno, "tno": tno, "code": team.get("code"), "teamName": team.get("name")}
        for tno, team in document["tm"].items()
        for pno, player in team["pl"].items()
    ]
    rules = {field: document.get(field) for field in _GAME}
    return {
        FEED: text_rows(document["pbp"][::-1], _PLAY, game=game, **rules),
        _LINES: text_rows(players, _PLAYER, game=game),
    }


def translate(rows: pd.DataFrame) -> pd.DataFrame:
    """The event table, with each game's rules."""
    action = rows["actionType"]
    sub_type = rows["subType"].fillna("")
    side = rows["tno"].map(_SIDES)
    player = ids(rows["pno"])
    worth = action.map(_WORTH).fillna(0)
    periods = numbers(rows["periodsMax"]).fillna(4)
    period_minutes = numbers(rows["periodLengthREGULAR"])

    kind = action.map(_KINDS).fillna("stoppage")
    is_technical = (action == "foul") & sub_type.str.contains("(?i)technical|disqualifying")
    kind = kind.mask(is_technical, "technical")
    kind = kind.mask((action == "game") & (sub_type == "end"), "end")
    is_rebound = action == "rebound"
    marked = {
        "offensive rebound": is_rebound & (sub_type == "offensive"),
        "defensive rebound": is_rebound & (sub_type == "defensive"),
        "personal": is_technical & player.notna(),
        **{detail: action == detail for detail in ("assist", "steal", "block")},
    }
    points = worth.where(rows["success"] == "1", 0)
    missed = np.where(points < worth, " missed", "")
    events = pd.DataFrame(
        {
            "file": rows["file"],
            "game_id": game_ids(rows["game"]).fillna(rows["game"]),
            "number": numbers(rows["actionNumber"]),
            "period": _periods(rows, periods),
            "clock": clock_seconds(rows["gt"]),
            "side": side,
            "team": rows["tno"].where(side.notna()),
            "kind": kind,
            "detail": details(marked),
            "worth": worth,
            "points": points,
            "text": (
                rows["player"].fillna("") + " " + action + " " + sub_type + missed
            ).str.strip(),
            "home_score": numbers(rows["s1"]),
            "away_score": numbers(rows["s2"]),
            "id_1": player,
            "name_1": rows["player"],
            "side_1": side,
            "periods": periods,
            "period_minutes": period_minutes,
            "overtime_minutes": numbers(rows["periodLengthOVERTIME"]),
            "foul_limit": np.where(periods * period_minutes >= _LONG_GAME_MINUTES, 6, 5),
            "credit_at_shot": True,
        }
    )
    return pair_substitutions(with_technical_free_throws(events), sub_type)


def _periods(rows: pd.DataFrame, in_regulation: pd.Series) -> pd.Series:
    """Overtimes are numbered on from regulation, wherever the file begins their count."""
    period = numbers(rows["period"])
    overtime = period.where(rows["periodType"] == "OVERTIME")
    since_first = overtime - overtime.groupby(rows["file"]).transform("min")
    return (in_regulation + 1 + since_first).fillna(period)


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    """The box score. The international names keep their capitals, and are in Latin letters."""
    first = rows["internationalFirstName"].fillna(rows["firstName"]).fillna("")
    family = rows["internationalFamilyName"].fillna(rows["familyName"])
    return pd.DataFrame(
        {
            "file": rows["file"],
            "game_id": game_ids(rows["game"]).fillna(rows["game"]),
            "side": rows["tno"].map(_SIDES),
            "team": rows["code"],
            "team_name": rows["teamName"],
            "local_id": rows["pno"],
            "player": (first + " " + family).str.strip().fillna(rows["name"]),
            "number": rows["shirtNumber"],
            "position": rows["playingPosition"],
            "starter": flags(rows["starter"]),
            "seconds": clock_seconds(rows["sMinutes"]),
            "points": numbers(rows["sPoints"]),
        }
    )


FEED = Feed(translate, game_column="game", accompanied=True)
_LINES = Feed(_lines, game_column="game", gives="lines")
