"""ESPN's college and professional games: three tables, or a game's summary that holds all three.

The tables are those of hoopR, wehoop and sportsdataverse. Ids last across games, but most tables
have names only in the text. A college log gives each steal, block, coming on and going off a row.
A professional one adds a second player to the play instead.
"""

from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from ...tables import Layout
from ..cells import clock_seconds, extract, flags, ids, local_dates, numbers, team_codes
from ..events import AWAY, HOME, PLAYER_NUMBERS, REBOUNDS
from ..league_ids import PLAY_IN, PLAYOFFS
from .feed import (
    Feed,
    Rows,
    event_table,
    first_fit,
    in_counted_order,
    pair_substitutions,
    with_fiba_or_college_rules,
)

_LOG_LAYOUT = Layout(
    "play-by-play of ESPN",
    [
        *["game_id", "type_text", "text", "period_number", "clock_display_value"],
        *["team_id", "home_team_id", "away_team_id", "athlete_id_1"],
    ],
    [
        *["game_play_number", "athlete_id_2", "athlete_id_3", "home_score", "away_score"],
        *["scoring_play", "shooting_play", "score_value", "points_attempted"],
        *["home_team_abbrev", "away_team_abbrev", "home_team_name", "away_team_name"],
        *["home_team_mascot", "away_team_mascot"],
        *["game_date", "game_date_time", "wallclock", "league", "season_type"],
    ],
    {f"participants.{place}.athlete.id": f"athlete_id_{place + 1}" for place in range(3)},
)
_BOX_SCORE_LAYOUT = Layout(
    "player box score of ESPN",
    ["game_id", "athlete_id", "athlete_display_name", "home_away", "minutes", "starter"],
    ["athlete_jersey", "athlete_position_abbreviation", "points"],
    {"MIN": "minutes", "PTS": "points"},
)
_SCHEDULE_LAYOUT = Layout(
    "schedule of ESPN",
    ["game_id", "neutral_site", "home_id", "away_id"],
    ["game_date", "game_date_time", "wallclock"],
    {"id": "game_id", "date": "game_date_time"},
)

_TEAM_FIELDS = {"id": "id", "abbrev": "abbreviation", "name": "location", "mascot": "name"}
"""The ending of each of a team's columns, and its field in a summary."""

_PLAYS = {
    "stoppage": "^no foul|time ?out$|challenge|review|replay",
    "substitution": "substitution",
    "end": "^end (of )?(period|game)",
    "technical free throw": "free throw.*technical",
    "free throw": "free ?throw",
    "turnover": "turnover|traveling",
    "technical": "technical",
    "ejection": "ejection",
    "double foul": "^double personal foul$",
    "foul": "foul|charge|(personal|shooting) block",
    "violation": "violation|goaltending|kicked ball|lane",
    **{play: f"^{play}$" for play in ("offensive rebound", "defensive rebound", "steal")},
    "block": "^block shot$",
    "jump ball": "^jump ?ball$",
    "play": "rebound|steal|^block|jump ?ball",
}
"""By `type_text`. Shots have dozens of types, so a flag or the text tells them."""
_COLLEGE_TYPES = ["JumpShot", "LayUpShot", "MadeFreeThrow", "PersonalFoul"]
_LEAGUES = {
    "nba": "nba",
    "nba-development": "nba",
    "wnba": "wnba",
    "mens-college-basketball": "ncaa_men",
    "womens-college-basketball": "ncaa_women",
    **dict.fromkeys(["fiba", "nbl"], "fiba"),
}
_STAGES = {3: PLAYOFFS, 5: PLAY_IN}
"""By `season_type`."""
_NBA_CODES = {"UTAH": "UTA", "WSH": "WAS"}
_SHORT_QUARTER = 600
"""The seconds in a quarter of the WNBA and of women's college games."""
_SHORTEST_THREE_FEET = 23
"""Stands in for the worth of a miss where a professional log gives nothing but its distance."""

_MADE = r"\b(?:made|makes)\b"
_BY_TEXT = {
    "free throw": "free throw",
    "two": r"^(true|t|1|1\.0) |\b(made|makes|missed|misses|blocks)\b",
    "turnover": "turnover",
}
"""By `shooting_play` and `text`, where the type says nothing."""
_SUB = r"(?:[Ss]ub(?:s|bing|bed|stitution)?|checks)"
_COMES_ON = rf"\b(?:{_SUB} [Ii]n|enters)\b"
_GOES_OFF = rf"\b(?:{_SUB} [Oo]ut|exits|leaves)\b|^enters the game for"
"""In the last wording ESPN has lost the player who comes on, and lists only the other."""
_NO_SHOOTER = r"(?:^|\s\s)(?:made|makes)\b"
_FIRST_NAMED = (
    rf"^(\S.*?\S),? (?:made|makes|missed|misses|enters|exits|leaves|{_SUB} |\w+ensive [Rr]ebound)"
)
_SECOND_NAMED = r"the game for (.+)"


def parse(name: PurePath, document: dict[str, Any]) -> list[Rows] | None:
    """A summary's plays, box score and facts, or None if the document is of another kind.

    It may be as ESPN sends it, or as sportsdataverse's Python or JavaScript package passes it on.
    """
    summary = document.get("gamepackageJSON", document)
    header = summary.get("header", summary)
    if not (isinstance(header, dict) and "competitions" in header):
        return None
    if not summary.get("plays"):
        raise ValueError("it has no plays; ESPN has none for a game that it did not cover")
    contest = header["competitions"][0]
    game_id = str(contest.get("id", name.stem))
    about = _flat(header)
    shared = {"league": about.get("league.slug"), "season_type": about.get("season.type")}
    side_of = {}
    for competitor in contest["competitors"]:
        side_of[competitor["team"]["id"]] = side = competitor["homeAway"]
        for column, field in _TEAM_FIELDS.items():
            shared[f"{side}_team_{column}"] = competitor["team"].get(field)

    lines = []
    for team in (summary.get("boxscore") or summary.get("boxScore") or {}).get("players", []):
        for table in team["statistics"]:
            headings = table.get("labels") or table.get("names", [])
            for line in table["athletes"]:
                figures = dict(zip(headings, line.get("stats", []), strict=False))
                lines.append(_flat(line) | figures | {"home_away": side_of[team["team"]["id"]]})
    plays = [_flat(play) | {"game_play_number": n} for n, play in enumerate(summary["plays"], 1)]
    return [
        LOG.rows(plays, game_id, **shared),
        BOX_SCORE.rows(lines, game_id),
        SCHEDULE.rows([contest], game_id),
    ]


def _flat(node: Any, path: str = "") -> dict[str, Any]:
    """The values of nested JSON by their paths, such as type.text, as the tables have them."""
    if not isinstance(node, dict | list):
        return {path.rstrip("."): node}
    flat: dict[str, Any] = {}
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        flat |= _flat(value, f"{path}{key}.")
    return flat


def _events(rows: pd.DataFrame) -> pd.DataFrame:
    rows = in_counted_order(rows, "game_play_number").fillna({"text": ""})
    play = _plays(rows)
    clock = _clocks(rows["clock_display_value"]).mask(play == "end", 0)
    is_college = rows["type_text"].isin(_COLLEGE_TYPES).groupby(rows["game_id"]).transform("any")
    league = _leagues(rows, clock, is_college)
    side, team, team_name = _teams(rows, league == "nba", is_college)
    # A professional log gives a team a rebound for every dead ball, and its box score counts none.
    play[play.isin(REBOUNDS) & ids(rows["athlete_id_1"]).isna() & ~is_college] = "rebound"
    is_made = flags(rows["scoring_play"]).fillna(rows["text"].str.contains(_MADE)).astype(bool)
    events = event_table(
        rows,
        play,
        is_made,
        number=numbers(rows["game_play_number"]),
        period=numbers(rows["period_number"]),
        clock=clock,
        side=side,
        team=team,
        team_name=team_name,
        text=rows["text"],
        home_score=numbers(rows["home_score"]),
        away_score=numbers(rows["away_score"]),
        date=_dates(rows),
        league=league,
        stage=numbers(rows["season_type"]).map(_STAGES).astype("str"),
        foul_limit=np.where(league.isin(["nba", "wnba"]), 6, 5),
        **_players(rows, play, is_made, side, is_college),
    )
    events = with_fiba_or_college_rules(events, is_college, applies=is_college)
    # A substitution with both players is made a row for each, since it may pair with a lone one.
    swaps = events[(play == "comes on") & events["id_2"].notna()]
    leavers = swaps.assign(play="goes off", id_1=swaps["id_2"], name_1=swaps["name_2"])
    events = pd.concat([leavers, events]).sort_index(kind="stable", ignore_index=True)
    return pair_substitutions(events)


def _dates(rows: pd.DataFrame) -> pd.Series:
    """Each row's `game_date`, or failing that the day of the first time of day that it has."""
    day = pd.to_datetime(rows["game_date"].str[:10], errors="coerce", format="%Y-%m-%d")
    time = rows["game_date_time"].fillna(rows["wallclock"])
    return day.fillna(local_dates(time.groupby(rows["game_id"]).transform("first")))


def _plays(rows: pd.DataFrame) -> pd.Series:
    """By the play's type, or else by its text, which also says whether a lone player came on."""
    text = rows["text"]
    play = first_fit(_PLAYS, rows["type_text"], otherwise=None)
    untyped = rows[play.isna()]
    play[play.isna()] = first_fit(_BY_TEXT, untyped["shooting_play"], untyped["text"])
    play[(play == "two") & _is_three(rows)] = "three"

    is_lone_move = (play == "substitution") & ids(rows["athlete_id_2"]).isna()
    play[is_lone_move] = first_fit(
        {"goes off": _GOES_OFF, "comes on": _COMES_ON}, text[is_lone_move]
    )
    return play.mask(play == "substitution", "comes on")


def _is_three(rows: pd.DataFrame) -> pd.Series:
    """Whether each row would be a three if it were a shot, from the best evidence that it has."""
    value = numbers(rows["score_value"])
    stated = value.where(value >= 2, numbers(rows["points_attempted"]))
    words = rows["text"].str.lower()
    feet = numbers(extract(words, r"(?P<feet>\d+)-foot")["feet"])
    is_far = (feet >= _SHORTEST_THREE_FEET) & ~words.str.contains("two point")
    return (stated >= 3).where(stated >= 2, words.str.contains("three point") | is_far)


def _clocks(display: pd.Series) -> pd.Series:
    """Seconds left. In its last minute a professional clock shows the seconds alone, as 52.1."""
    return clock_seconds(display).fillna(numbers(display.str.replace(",", ".")))


def _leagues(rows: pd.DataFrame, clock: pd.Series, is_college: pd.Series) -> pd.Series:
    """The league that a summary names. A table names none, so its wording and clocks tell."""
    period_seconds = clock.groupby(rows["game_id"]).transform("max")
    is_long = period_seconds > _SHORT_QUARTER
    fits = {"ncaa_men": is_college & is_long, "ncaa_women": is_college, "nba": is_long}
    likeliest = pd.Series(np.select(list(fits.values()), list(fits), "wnba"), dtype="str")
    return rows["league"].map(_LEAGUES).astype("str").fillna(likeliest)


def _teams(rows: pd.DataFrame, is_nba: pd.Series, is_college: pd.Series) -> tuple[pd.Series, ...]:
    """Each play's side, team and team name.

    Of two schools with one code, the one seen less goes by its name.
    """
    team_id = ids(rows["team_id"])
    at_home = team_id == ids(rows["home_team_id"])
    is_away = team_id == ids(rows["away_team_id"])
    side = pd.Series(np.select([at_home, is_away], [HOME, AWAY], np.nan))
    code, place, mascot = (
        rows[f"home_team_{part}"].where(at_home, rows[f"away_team_{part}"])
        for part in ("abbrev", "name", "mascot")
    )
    name = place.fillna(team_id)
    code = code.fillna(name).str.strip()
    code = code.mask(is_nba, team_codes(code).replace(_NBA_CODES))

    plays = pd.DataFrame({"id": team_id, "code": code, "name": name})[side.notna()]
    teams = plays.value_counts().reset_index().drop_duplicates("id").set_index("id")
    labels = teams["code"].mask(teams["code"].duplicated(), teams["name"])
    team = team_id.map(labels).astype("str").where(side.notna())
    return side, team, (place + " " + mascot.mask(is_college)).fillna(place)


def _players(
    rows: pd.DataFrame, play: pd.Series, is_made: pd.Series, side: pd.Series, is_college: pd.Series
) -> dict[str, pd.Series]:
    """The columns of ids, names and sides."""
    first, second, third = (ids(rows[f"athlete_id_{number}"]) for number in PLAYER_NUMBERS)
    is_shot = play.isin(["two", "three"])
    is_basket = is_shot & is_made
    # Where ESPN does not know the scorer, the passer is the only player listed.
    only_passer = is_basket & second.isna() & rows["text"].str.contains(_NO_SHOOTER)
    second = second.mask(only_passer, first)
    first = first.mask(only_passer)

    is_teammate = is_basket | (play == "comes on")
    is_blocked = is_shot & ~is_made & ~is_college
    is_stolen = (play == "turnover") & ~is_college
    # A jump ball and a double foul belong to both teams, so they say nothing of anyone's side.
    is_jump = (play == "jump ball") & ~is_college
    is_shared = is_jump | (play == "double foul")
    third = second.where(is_blocked, third.where(is_jump))
    second = second.where(is_teammate | is_stolen | is_shared)
    names = _names(first, rows, _FIRST_NAMED).combine_first(_names(second, rows, _SECOND_NAMED))

    own_side = side.mask(is_shared)
    players = {
        "id_1": first,
        "id_2": second,
        "id_3": third,
        "side_1": own_side,
        "side_2": own_side.where(is_teammate, 1 - own_side),
        "side_3": 1 - own_side,
    }
    for number in PLAYER_NUMBERS:
        players[f"name_{number}"] = players[f"id_{number}"].map(names)
    return players


def _names(players: pd.Series, rows: pd.DataFrame, pattern: str) -> pd.Series:
    """By id, the name that a pattern finds in the text of a player's plays: one of each type."""
    plays = rows[["type_text", "text"]].assign(id=players).dropna(subset="id")
    plays = plays.drop_duplicates(["id", "type_text"])
    plays["name"] = plays["text"].str.extract(pattern)[0]
    return plays[["id", "name"]].value_counts().reset_index().groupby("id")["name"].first()


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(
        side=rows["home_away"].map({"home": HOME, "away": AWAY}),
        player_id=ids(rows["athlete_id"]),
        player=rows["athlete_display_name"],
        number=rows["athlete_jersey"].str.removesuffix(".0"),
        position=rows["athlete_position_abbreviation"],
        starter=flags(rows["starter"]),
        seconds=60 * numbers(rows["minutes"]),
        rounding=60,
        points=numbers(rows["points"]),
    )


def _facts(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(neutral=flags(rows["neutral_site"]), date=_dates(rows))


LOG = Feed("plays", _LOG_LAYOUT, _events)
BOX_SCORE = Feed("lines", _BOX_SCORE_LAYOUT, _lines)
SCHEDULE = Feed("facts", _SCHEDULE_LAYOUT, _facts)
