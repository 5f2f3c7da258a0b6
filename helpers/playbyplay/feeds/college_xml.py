"""A college game's XML file, as StatCrew, NCAA LiveStats and StatBroadcast write it.

One file has the venue and rules, a box score, and the plays. A play names its player by shirt.
"""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from lxml import etree

from ...names import SUFFIXES, name_key
from ...tables import decode, each
from ..cells import clock_seconds, flags, numbers
from ..events import AWAY, HOME, details
from .college import TECHNICAL_SHOTS, with_college_rules
from .feed import DocumentFeed, Feed, Parts, text_rows
from .moves import pair_substitutions

_PLAY = ["period", "time", "vh", "uni", "checkname", "action", "type", "hscore", "vscore"]
_PLAYER = ["vh", "team", "team_name", "uni", "name", "checkname", "pos", "gs", "min", "tp"]
_RULES = {
    "prds": "periods",
    "minutes": "period_minutes",
    "minutesot": "overtime_minutes",
    "fouls": "foul_limit",
}
_SIDES = {"H": HOME, "V": AWAY}
_KINDS = {
    **dict.fromkeys(["GOOD", "MISS"], "shot"),
    **dict.fromkeys(["REBOUND", "STEAL", "BLOCK"], "play"),
    "ASSIST": "note",
    "FOUL": "foul",
    "TURNOVER": "turnover",
    "SUB": "substitution",
    "END": "end",
}
"""By `action`. Any other is a stoppage."""
_TECHNICAL = "TECH|BENCH|COACH|ADMIN"
_TEAM_SHIRT = "TM"
"""A team's own rebounds and turnovers are listed under this shirt."""
_IS_OVER = "status[@complete='Y' or @clock='00:00'] | plays/period[last()]/clock[@time='00:00']"
_COLLEGE_SIGNS = (
    "team/player[@class='FR' or @class='SO' or @class='JR' or @class='SR']"
    " | plays/period/play[@action='TIMEOUT' and (@type='MEDIA' or contains(@type, 'SEC'))]"
)
_OTHER_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf|iso-8859-1\b)([\w-]+)""", re.I)
"""StatCrew declares none and writes that of Windows, which files that declare Latin-1 mean too."""
_DATE_FORMATS = ["%m/%d/%Y", "%m/%d/%y", "%Y-%m-%d"]


def parse(name: PurePath, content: bytes) -> Parts:
    """The raw rows of a file's plays, box score and game."""
    root = _root(name, content)
    venue = _attributes(root.find("venue"))
    rules = _attributes(root.find("venue/rules"))
    teams = {team.get("vh", "").upper(): team for team in root.iterfind("team")}
    if set(teams) != set(_SIDES):
        raise ValueError('it needs one <team vh="H"> and one <team vh="V">')
    plays = _plays(root, teams, rules)

    # `gameid` will not do as an id: StatBroadcast gives a whole season's games the same one.
    date = _date(venue.get("date", "").strip())
    codes = [teams[side].get("id", "").strip().upper() for side in "VH"]
    game_id = f"{date} {codes[0]} at {codes[1]}" if date else name.stem
    game = [venue | rules | {"date": date}]
    same = {"game_id": game_id, "is_college": _is_college(root, rules)}
    return {
        FEED: text_rows(plays, _PLAY, **same),
        _LINES: pa.concat_tables(_players(team, plays, game_id) for team in teams.values()),
        _GAMES: text_rows(game, ["date", "neutralgame", "gender", *_RULES], **same),
    }


def _root(name: PurePath, content: bytes) -> etree._Element:
    declared = _OTHER_ENCODING.match(content)
    text = decode(name.name, content, declared[1].decode() if declared else "cp1252").strip()
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, collect_ids=False)
    try:
        root = etree.fromstring(text.encode() or b" ", parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(f"it is not whole XML: {error.msg}") from error
    if root.tag != "bbgame":
        raise ValueError(f"a basketball game's XML begins with <bbgame>, and not <{root.tag}>")
    return root


def _is_college(root: etree._Element, rules: dict[str, str]) -> bool:
    """LiveStats also writes this file for FIBA's games, with no school years or short timeouts."""
    is_livestats = "livestats" in root.get("source", "").lower()
    return not is_livestats or rules.get("prds") == "2" or bool(root.xpath(_COLLEGE_SIGNS))


def _attributes(element: etree._Element | None) -> dict[str, Any]:
    return {} if element is None else dict(element.items())


def _date(typed: str) -> str | None:
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(typed, form).date().isoformat()
    if typed:
        raise ValueError(f"the date {typed!r} in <venue> is not month/day/year")
    return None


def _plays(
    root: etree._Element, teams: dict[str, etree._Element], rules: dict[str, str]
) -> list[dict[str, Any]]:
    """Every play, between a row for the tip-off and, if the game is over, one for its end."""
    periods = root.findall("plays/period[play]")
    if not periods:
        raise ValueError("it has no plays; export it again with the play-by-play")
    plays = [{"period": "1", "time": periods[0].get("time"), "action": "START"}]
    for period in periods:
        number = _period_number(period, rules)
        plays += [dict(play.items(), period=number) for play in period.iterfind("play")]

    if root.xpath(_IS_OVER):
        end = {"period": plays[-1]["period"], "time": "00:00", "action": "END"}
        for side, team in teams.items():
            end[f"{side.lower()}score"] = _attributes(team.find("linescore")).get("score")
        plays.append(end)
    return plays


def _period_number(period: etree._Element, rules: dict[str, str]) -> str:
    """Counted on through the overtimes, even if the file starts them again from 1."""
    regulation = rules.get("prds", "")
    if period.get("periodtype") != "OVERTIME" or not regulation.isdecimal():
        return period.get("number", "")
    earlier_overtimes = period.xpath("preceding-sibling::period[@periodtype='OVERTIME']")
    return str(int(regulation) + len(earlier_overtimes) + 1)


def _players(team: etree._Element, plays: list[dict[str, Any]], game_id: str) -> pa.Table:
    """A team's box score, and anyone whom only the plays name."""
    listed = [
        _attributes(player) | _attributes(player.find("stats"))
        for player in team.iterfind("player")
    ]
    # The first line with a shirt counts, and one who did not play may have a teammate's.
    listed.sort(key=lambda player: player.get("gp") == "0")
    unlisted = {play.get("uni"): play for play in plays if play.get("vh") == team.get("vh")}
    for player in listed:
        unlisted.pop(player.get("uni"), None)
    players = [player for player in [*listed, *unlisted.values()] if player.get("uni")]
    same = {"vh": team.get("vh"), "team": team.get("id"), "team_name": team.get("name")}
    return text_rows(players, _PLAYER, game_id=game_id, **same)


def translate(rows: pd.DataFrame) -> pd.DataFrame:
    """The event table, with shirts for ids and H and V for teams."""
    action = rows["action"].fillna("").str.upper()
    manner = rows["type"].fillna("").str.upper()
    kind = action.map(_KINDS).fillna("stoppage")
    kind = kind.mask((kind == "shot") & (manner == "FT"), "free throw")
    kind = kind.mask((kind == "foul") & manner.str.contains(_TECHNICAL), "technical")
    kind = kind.mask((action == "SUB") & ~manner.isin(["IN", "OUT"]), "stoppage")
    worth = np.select([kind == "free throw", kind != "shot", manner == "3PTR"], [1, 0, 3], 2)
    is_rebound = action == "REBOUND"
    marked = {
        "offensive rebound": is_rebound & (manner == "OFF"),
        "defensive rebound": is_rebound & (manner == "DEF"),
        **{detail: action == detail.upper() for detail in ("assist", "steal", "block")},
    }
    side = rows["vh"].str.upper().map(_SIDES)
    shirts = _shirts(rows["uni"])
    words = (action + " " + manner).str.strip() + (" by " + rows["checkname"]).fillna("")
    events = pd.DataFrame(
        {
            "file": rows["file"],
            "game_id": rows["game_id"],
            "period": numbers(rows["period"]),
            "clock": clock_seconds(rows["time"]),
            "side": side,
            "team": rows["vh"],
            "kind": kind,
            "detail": details(marked),
            "worth": worth,
            "points": np.where(action == "GOOD", worth, 0),
            "text": words,
            "home_score": numbers(rows["hscore"]),
            "away_score": numbers(rows["vscore"]),
            "id_1": shirts,
            "name_1": rows["checkname"].where(shirts.notna()),
            "side_1": side,
        }
    )
    is_college = flags(rows["is_college"]).astype(bool)
    events = with_college_rules(events, shots=np.where(is_college, TECHNICAL_SHOTS, 1))
    return pair_substitutions(events, manner.str.lower())


def _shirts(uni: pd.Series) -> pd.Series:
    """One scorer's 04 is another's 4, but 00 and 0 are two shirts."""
    shirts = each(uni, lambda text: text.str.replace(r"^0([1-9])$", r"\1", regex=True))
    return shirts.mask(shirts == _TEAM_SHIRT)


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    shirts = _shirts(rows["uni"])
    names = rows["name"].fillna(rows["checkname"])
    return rows[["file", "game_id", "team_name"]].assign(
        side=rows["vh"].str.upper().map(_SIDES),
        team=rows["team"].str.upper(),
        local_id=shirts,
        player=each(names, lambda text: text.map(_first_name_first, na_action="ignore")),
        number=shirts,
        position=rows["pos"].str.upper(),
        starter=flags(rows["gs"]),
        seconds=60 * numbers(rows["min"]),
        rounding=60,
        points=numbers(rows["tp"]),
    )


def _first_name_first(name: str) -> str:
    """Ed Elm Jr., from "Elm Jr.,Ed", "ELM JR., ED" or "Ed Elm, Jr."."""
    parts = re.split(r"\s*,\s*", name.title() if name.isupper() else name)
    suffixes = [part for part in parts[1:] if name_key(part) in SUFFIXES and not part.isupper()]
    given = [part for part in parts[1:] if part not in suffixes]
    return " ".join([*given, parts[0], *suffixes]).strip()


def _games(rows: pd.DataFrame) -> pd.DataFrame:
    """In college only women play quarters. Any other game's league follows from its periods."""
    games = pd.DataFrame({fact: numbers(rows[rule]) for rule, fact in _RULES.items()})
    games = games.fillna({"foul_limit": 5})
    has_quarters = (games["periods"] == 4) & (games["period_minutes"] == 10)
    is_womens = has_quarters & flags(rows["is_college"]) & (rows["gender"] != "M")
    return games.assign(
        game_id=rows["game_id"],
        date=pd.to_datetime(rows["date"]),
        neutral=flags(rows["neutralgame"]),
        league=is_womens.map({True: "ncaa_women"}),
    )


FEED = DocumentFeed(translate, "game_id", suffixes=(".xml",), parse=parse, accompanied=True)
_LINES = Feed(_lines, "game_id", gives="lines")
_GAMES = Feed(_games, "game_id", gives="games")
