"""A college game's XML file, as StatCrew, NCAA LiveStats and StatBroadcast write it.

One file has the venue and rules, a box score, and the plays. A play names its player by shirt.
"""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import PurePath
from typing import Any

import pandas as pd
from lxml import etree

from ...names import SUFFIXES, name_key
from ...tables import Layout, decode, each
from ..cells import clock_seconds, flags, numbers
from ..events import AWAY, HOME
from ..league_ids import PLAYOFFS
from .feed import (
    Feed,
    Rows,
    counted_on,
    event_table,
    first_fit,
    pair_substitutions,
    with_fiba_or_college_rules,
)

_PLAY = ["period", "time", "vh", "uni", "checkname", "action", "type", "desc", "hscore", "vscore"]
_PLAYER = ["vh", "team", "team_name", "uni", "name", "checkname", "pos", "gs", "min", "tp"]
_ABOUT_THE_GAME = ["neutralgame", "postseason", "competitionname", "gender", "day", "is_college"]
_RULES = {
    "prds": "periods",
    "minutes": "period_minutes",
    "minutesot": "overtime_minutes",
    "fouls": "foul_limit",
}
_SIDES = {"H": HOME, "V": AWAY}
_PLAYS = {
    "free throw": "^(GOOD|MISS) FT$",
    "three": "^(GOOD|MISS) 3PTR$",
    "two": "^(GOOD|MISS) ",
    "offensive rebound": "^REBOUND OFF$",
    "defensive rebound": "^REBOUND DEF$",
    "play": "^REBOUND ",
    "technical": "^FOUL .*(TECH|BENCH|COACH|ADMIN)",
    **{play: f"^{play} " for play in ("foul", "turnover", "assist", "steal", "block", "end")},
    "goes off": "^SUB OUT$",
    "comes on": "^SUB IN$",
}
"""By `action` and `type`."""
_TEAM_SHIRT = "TM"
"""A team's own rebounds and turnovers are listed under this shirt."""
_IS_OVER = "status[@complete='Y' or @clock='00:00'] | plays/period[last()]/clock[@time='00:00']"
_COLLEGE_SIGNS = (
    "venue/rules[@prds='2'] | team/player[@class='FR' or @class='SO' or @class='JR' or @class='SR']"
    " | plays/period/play[@action='TIMEOUT' and (@type='MEDIA' or contains(@type, 'SEC'))]"
)
_OTHER_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf|iso-8859-1\b)([\w-]+)""", re.I)
"""StatCrew declares none and writes that of Windows, which files that declare Latin-1 mean too."""
_DATE_FORMATS = ["%m/%d/%Y", "%m/%d/%y", "%Y-%m-%d"]


def parse(name: PurePath, content: bytes) -> list[Rows]:
    """A file's plays, box score and facts."""
    root = _root(name, content)
    venue = _attributes(root, "venue | venue/rules")
    teams = {team.get("vh", "").upper(): team for team in root.iterfind("team")}
    if set(teams) != set(_SIDES):
        raise ValueError('it needs one <team vh="H"> and one <team vh="V">')
    plays = _plays(root, teams)

    # `gameid` will not do as an id: StatBroadcast gives a whole season's games the same one.
    date = _date(venue.get("date", "").strip())
    codes = [teams[side].get("id", "").strip().upper() for side in "VH"]
    game_id = f"{date} {codes[0]} at {codes[1]}" if date else name.stem
    players = [player for team in teams.values() for player in _players(team, plays)]
    # LiveStats also writes this file for FIBA's games, with no school years or short timeouts.
    is_college = "livestats" not in root.get("source", "").lower() or bool(
        root.xpath(_COLLEGE_SIGNS)
    )
    return [
        _LOG.rows(plays, game_id, is_college=is_college, prds=venue.get("prds")),
        _BOX_SCORE.rows(players, game_id),
        _VENUE.rows([venue], game_id, day=date, is_college=is_college),
    ]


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


def _attributes(element: etree._Element, path: str) -> dict[str, Any]:
    """The attributes of whatever lies at a path from an element."""
    return {name: value for found in element.xpath(path) for name, value in found.items()}


def _date(typed: str) -> str | None:
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(typed, form).date().isoformat()
    if typed:
        raise ValueError(f"the date {typed!r} in <venue> is not month/day/year")
    return None


def _plays(root: etree._Element, teams: dict[str, etree._Element]) -> list[dict[str, Any]]:
    """Every play, between a row for the tip-off and, if the game is over, one for its end."""
    periods = root.findall("plays/period[play]")
    if not periods:
        raise ValueError("it has no plays; export it again with the play-by-play")
    plays = [{"period": "1", "time": periods[0].get("time"), "action": "START"}]
    for period in periods:
        when = {"period": period.get("number"), "periodType": period.get("periodtype")}
        plays += [dict(play.items(), **when) for play in period.iterfind("play")]

    if root.xpath(_IS_OVER):
        end = when | {"time": "00:00", "action": "END"}
        for side, team in teams.items():
            end[f"{side.lower()}score"] = _attributes(team, "linescore").get("score")
        plays.append(end)
    return plays


def _players(team: etree._Element, plays: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A team's box score, and anyone whom only the plays name."""
    listed = [_attributes(player, ". | stats") for player in team.iterfind("player")]
    # The first line with a shirt counts, and one who did not play may have a teammate's.
    listed.sort(key=lambda player: player.get("gp") == "0")
    unlisted = {play.get("uni"): play for play in plays if play.get("vh") == team.get("vh")}
    for player in listed:
        unlisted.pop(player.get("uni"), None)
    same = {"vh": team.get("vh"), "team": team.get("id"), "team_name": team.get("name")}
    return [player | same for player in [*listed, *unlisted.values()] if player.get("uni")]


def _events(rows: pd.DataFrame) -> pd.DataFrame:
    """Shirts serve as ids, and H and V as teams."""
    words = (rows["action"].fillna("") + " " + rows["type"].fillna("")).str.upper()
    # StatBroadcast types a dead ball as any other rebound of the team's.
    words = words.mask(
        words.str.startswith("REBOUND") & (rows["desc"] == "DEADBALL"), "REBOUND DEADB"
    )
    shirts = _shirts(rows["uni"])
    events = event_table(
        rows,
        first_fit(_PLAYS, words),
        words.str.startswith("GOOD"),
        period=counted_on(rows, numbers(rows["prds"])),
        clock=clock_seconds(rows["time"]),
        side=rows["vh"].str.upper().map(_SIDES),
        team=rows["vh"],
        text=words.str.strip() + (" by " + rows["checkname"]).fillna(""),
        home_score=numbers(rows["hscore"]),
        away_score=numbers(rows["vscore"]),
        id_1=shirts,
        name_1=rows["checkname"].where(shirts.notna()),
    )
    return pair_substitutions(with_fiba_or_college_rules(events, flags(rows["is_college"])))


def _shirts(uni: pd.Series) -> pd.Series:
    """One scorer's 04 is another's 4, but 00 and 0 are two shirts."""
    shirts = each(uni, lambda text: text.str.replace(r"^0([1-9])$", r"\1", regex=True))
    return shirts.mask(shirts == _TEAM_SHIRT)


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    shirts = _shirts(rows["uni"])
    names = rows["name"].fillna(rows["checkname"])
    return rows.assign(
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


def _facts(rows: pd.DataFrame) -> pd.DataFrame:
    """In college only women play quarters. Any other game's league follows from its periods."""
    games = pd.DataFrame({fact: numbers(rows[rule]) for rule, fact in _RULES.items()})
    games = games.fillna({"foul_limit": 5})
    has_quarters = (games["periods"] == 4) & (games["period_minutes"] == 10)
    is_womens = has_quarters & flags(rows["is_college"]) & (rows["gender"] != "M")
    return games.assign(
        game_id=rows["game_id"],
        date=pd.to_datetime(rows["day"]),
        neutral=flags(rows["neutralgame"]),
        stage=flags(rows["postseason"]).map({True: PLAYOFFS}),
        competition=rows["competitionname"].str.replace(r"^[\d-]+ ", "", regex=True),
        league=is_womens.map({True: "ncaa_women"}),
    )


_LOG = Feed("plays", Layout("XML play", _PLAY, ["periodType", "prds", "is_college"]), _events)
_BOX_SCORE = Feed("lines", Layout("XML player", _PLAYER), _lines)
_VENUE = Feed("facts", Layout("XML venue", [*_ABOUT_THE_GAME, *_RULES]), _facts)
