"""ESPN's plays, college and professional, in the tables of hoopR, wehoop and sportsdataverse.

Ids last across games, but most tables have names only in the text. A college log gives each steal,
block, coming on and going off a row. A professional one adds a second player to the play instead.
"""

import numpy as np
import pandas as pd

from ...tables import Layout, each
from ..cells import clock_seconds, flags, ids, local_dates, numbers, team_codes
from ..events import AWAY, HOME, details
from .college import with_college_rules
from .feed import TableFeed
from .moves import pair_substitutions

LAYOUT = Layout(
    "play-by-play of ESPN",
    [
        *["game_id", "type_text", "text", "period_number", "clock_display_value"],
        *["team_id", "home_team_id", "away_team_id", "athlete_id_1"],
    ],
    [
        *["game_play_number", "athlete_id_2", "athlete_id_3", "home_score", "away_score"],
        *["scoring_play", "shooting_play", "score_value", "points_attempted"],
        *["home_team_abbrev", "away_team_abbrev", "home_team_name", "away_team_name"],
        *["game_date", "game_date_time", "wallclock", "league"],
    ],
    {f"participants.{place}.athlete.id": f"athlete_id_{place + 1}" for place in range(3)},
)
_KINDS = {
    "stoppage": r"^no foul|time ?out$|challenge|review|replay",
    "substitution": r"substitution",
    "end": r"^end (?:of )?(?:period|game)",
    "technical free throw": r"free throw.*technical",
    "free throw": r"free ?throw",
    "turnover": r"turnover|traveling",
    "technical": r"technical",
    "ejection": r"ejection",
    "foul": r"foul|charge|(?:personal|shooting) block",
    "violation": r"violation|goaltending|kicked ball|lane",
    "play": r"rebound|steal|^block|jump ?ball",
}
"""The first of these patterns that fits a play's type, in lower case, gives its kind."""
_COLLEGE_TYPES = ["JumpShot", "LayUpShot", "MadeFreeThrow", "PersonalFoul"]
_LEAGUES = {
    "nba": "nba",
    "nba-development": "nba",
    "wnba": "wnba",
    "mens-college-basketball": "ncaa_men",
    "womens-college-basketball": "ncaa_women",
    **dict.fromkeys(["fiba", "nbl"], "fiba"),
}
_NBA_CODES = {"UTAH": "UTA", "WSH": "WAS"}
_SHORT_QUARTER = 600
"""The seconds in a quarter of the WNBA and of women's college games."""
_SHORTEST_THREE_FEET = 23
"""Stands in for the worth of a miss where a professional log gives nothing but its distance."""

_MADE = r"\b(?:made|makes)\b"
_SHOT = r"\b(?:made|makes|missed|misses|blocks)\b"
_SUB = r"(?:[Ss]ub(?:s|bing|bed|stitution)?|checks)"
_COMES_ON = rf"\b(?:{_SUB} [Ii]n|enters)\b"
_GOES_OFF = rf"\b(?:{_SUB} [Oo]ut|exits|leaves)\b|^enters the game for"
"""In the last wording ESPN has lost the player who comes on, and lists only the other."""
_NO_SHOOTER = r"(?:^|\s\s)(?:made|makes)\b"
_FIRST_NAMED = (
    rf"^(\S.*?\S),? (?:made|makes|missed|misses|enters|exits|leaves|{_SUB} |\w+ensive [Rr]ebound)"
)
_SECOND_NAMED = r"the game for (.+)"


def translate(rows: pd.DataFrame) -> pd.DataFrame:
    """The event table, with each game's date and league."""
    game, _ = pd.factorize(rows["game_id"])
    order = np.lexsort((numbers(rows["game_play_number"]), game, rows["file"]))
    rows = rows.take(order).reset_index(drop=True)
    rows["game_id"] = ids(rows["game_id"]).fillna(rows["file_id"])
    rows["text"] = rows["text"].fillna("")

    kind = _kinds(rows)
    worth = _worth(rows, kind)
    is_made = flags(rows["scoring_play"]).fillna(rows["text"].str.contains(_MADE)).astype(bool)
    clock = _clocks(rows["clock_display_value"]).mask(kind == "end", 0)
    is_college = rows["type_text"].isin(_COLLEGE_TYPES).groupby(rows["game_id"]).transform("any")
    league = _leagues(rows, clock, is_college)
    side, team = _teams(rows, league == "nba")
    events = pd.DataFrame(
        {
            "file": rows["file"],
            "game_id": rows["game_id"],
            "date": game_dates(rows),
            "league": league,
            "foul_limit": np.where(league.isin(["nba", "wnba"]), 6, 5),
            "number": numbers(rows["game_play_number"]),
            "period": numbers(rows["period_number"]),
            "clock": clock,
            "side": side,
            "team": team,
            "kind": kind,
            "detail": _details(rows["type_text"]),
            "worth": worth,
            "points": np.where(is_made, worth, 0),
            "text": rows["text"],
            "home_score": numbers(rows["home_score"]),
            "away_score": numbers(rows["away_score"]),
        }
    )
    events = events.assign(**_players(rows, events, is_college))
    return _with_substitutions(with_college_rules(events, is_college))


def game_dates(rows: pd.DataFrame) -> pd.Series:
    """Each row's `game_date`, or failing that the day of the first time of day that it has."""
    day = each(rows["game_date"], lambda text: text.str.extract(r"^(\d{4}-\d\d-\d\d)")[0])
    dates = pd.to_datetime(day, errors="coerce", format="ISO8601")
    for column in ("game_date_time", "wallclock"):
        if column in rows and dates.isna().any():
            first_time = rows[column].groupby(rows["game_id"]).transform("first")
            dates = dates.fillna(local_dates(first_time))
    return dates


def _kinds(rows: pd.DataFrame) -> pd.Series:
    """By the play's type. Shots have dozens of types, so a flag or the text tells them."""

    def first_fit(types: pd.Series) -> pd.Series:
        words = types.fillna("").str.lower()
        fits = [words.str.contains(pattern) for pattern in _KINDS.values()]
        return pd.Series(np.select(fits, list(_KINDS), ""), dtype="str")

    kind = each(rows["type_text"], first_fit)
    others = rows.loc[kind == "", ["shooting_play", "text"]]
    is_shot = flags(others["shooting_play"]).fillna(False) | others["text"].str.contains(_SHOT)
    fits = {
        "free throw": others["text"].str.contains("(?i)free throw"),
        "shot": is_shot.astype(bool),
        "turnover": others["text"].str.contains("(?i)turnover"),
    }
    kind[others.index] = np.select(list(fits.values()), list(fits), "stoppage")
    return kind


def _worth(rows: pd.DataFrame, kind: pd.Series) -> np.ndarray:
    """(plays,) 2 or 3 for a shot and 1 for a free throw, from the best evidence in each row."""
    shots = rows[kind == "shot"]
    value = numbers(shots["score_value"])
    attempted = numbers(shots["points_attempted"])
    stated = value.where(value >= 2, attempted.where(attempted >= 2))
    words = shots["text"][stated.isna()].str.lower()
    feet = words.str.extract(r"(\d+)-foot")[0].astype(float)
    is_far = (feet >= _SHORTEST_THREE_FEET) & ~words.str.contains("two point")
    by_words = 2 + (words.str.contains("three point") | is_far)
    is_free_throw = kind.isin(["free throw", "technical free throw"])
    return stated.fillna(by_words).reindex(rows.index).fillna(is_free_throw * 1).to_numpy(int)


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


def _teams(rows: pd.DataFrame, is_nba: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each play's side and team. Of two schools with one code, the one seen less goes by name."""
    team_id = ids(rows["team_id"])
    at_home = team_id == ids(rows["home_team_id"])
    is_away = team_id == ids(rows["away_team_id"])
    side = pd.Series(np.select([at_home, is_away], [HOME, AWAY], np.nan))
    code = rows["home_team_abbrev"].where(at_home, rows["away_team_abbrev"])
    name = rows["home_team_name"].where(at_home, rows["away_team_name"]).fillna(team_id)
    code = code.fillna(name).str.strip()
    code = code.mask(is_nba, team_codes(code).replace(_NBA_CODES))

    plays = pd.DataFrame({"id": team_id, "code": code, "name": name})[side.notna()]
    teams = plays.value_counts().reset_index().drop_duplicates("id").set_index("id")
    labels = teams["code"].mask(teams["code"].duplicated(), teams["name"])
    return side, team_id.map(labels).astype("str").where(side.notna())


def _details(types: pd.Series) -> pd.Categorical:
    return details(
        {
            "offensive rebound": types == "Offensive Rebound",
            "defensive rebound": types == "Defensive Rebound",
            "steal": types == "Steal",
            "block": types == "Block Shot",
            "double foul": types == "Double Personal Foul",
        }
    )


def _players(
    rows: pd.DataFrame, events: pd.DataFrame, is_college: pd.Series
) -> dict[str, pd.Series]:
    """The columns of ids, names and sides. In a substitution, player 1 is still who comes on."""
    first, second, third = (ids(rows[f"athlete_id_{number}"]) for number in (1, 2, 3))
    kind = events["kind"]
    side = events["side"]
    is_basket = (kind == "shot") & (events["points"] > 0)
    # Where ESPN does not know the scorer, the passer is the only player listed.
    only_passer = is_basket & second.isna() & rows["text"].str.contains(_NO_SHOOTER)
    second = second.mask(only_passer, first)
    first = first.mask(only_passer)

    is_teammate = is_basket | (kind == "substitution")
    is_blocked = (kind == "shot") & ~is_basket & ~is_college
    is_stolen = (kind == "turnover") & ~is_college
    # A jump ball and a double foul belong to both teams, so they say nothing of anyone's side.
    is_jump = rows["type_text"].isin(["Jumpball", "Jump Ball"]) & ~is_college
    is_shared = is_jump | (events["detail"] == "double foul")
    id_2 = second.where(is_teammate | is_stolen | is_shared)
    id_3 = second.where(is_blocked, third.where(is_jump))

    names = pd.concat([_names(first, rows, _FIRST_NAMED), _names(id_2, rows, _SECOND_NAMED)])
    names = names[~names.index.duplicated()]
    players = {"id_1": first, "id_2": id_2, "id_3": id_3}
    for number in (1, 2, 3):
        players[f"name_{number}"] = players[f"id_{number}"].map(names).astype("str")
    return players | {
        "side_1": side.mask(is_shared),
        "side_2": side.where(is_teammate, 1 - side).mask(is_shared),
        "side_3": (1 - side).mask(is_shared),
    }


def _names(players: pd.Series, rows: pd.DataFrame, pattern: str) -> pd.Series:
    """By id, the name that a pattern finds in the text of a player's plays: one of each type."""
    plays = rows[["type_text", "text"]].assign(id=players).dropna(subset="id")
    plays = plays.drop_duplicates(["id", "type_text"])
    plays["name"] = plays["text"].str.extract(pattern)[0]
    return plays[["id", "name"]].value_counts().reset_index().groupby("id")["name"].first()


def _with_substitutions(events: pd.DataFrame) -> pd.DataFrame:
    """One row a substitution. A row that has both players is first made a row for each."""
    moves = events[events["kind"] == "substitution"]
    has_both = moves["id_2"].notna()
    goes_off = moves["text"].str.contains(_GOES_OFF) & ~has_both
    comes_on = moves["text"].str.contains(_COMES_ON) | has_both
    way = pd.Series(np.select([goes_off, comes_on], ["out", "in"], ""), moves.index, "str")
    events.loc[moves.index[way == ""], "kind"] = "stoppage"

    swaps = moves[has_both]
    leavers = swaps.assign(id_1=swaps["id_2"], name_1=swaps["name_2"], way="out")
    events = pd.concat([leavers, events.assign(way=way)]).sort_index(kind="stable")
    events = events.reset_index(drop=True)
    return pair_substitutions(events.drop(columns="way"), events["way"])


FEED = TableFeed(translate, "game_id", layout=LAYOUT, accompanied=True)
