"""The NBA's three logs.

PlayByPlayV2, which is retired, gives ids for up to three players a play. PlayByPlayV3 gives one,
and names the others in its text. The live feed has every player's id and the time of day, but does
not say who is at home. The last two call their rows "actions".
"""

from typing import Any

import pandas as pd

from ...tables import Layout, each
from ..cells import clock_seconds, extract, ids, local_dates, numbers
from ..events import AWAY, HOME, PLAYER_NUMBERS
from ..league_ids import season_years
from .feed import PLAYS, Feed, event_table, first_fit, in_counted_order, pair_substitutions

_V2_LAYOUT = Layout(
    "PlayByPlayV2",
    [
        *["GAME_ID", "EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PERIOD", "PCTIMESTRING"],
        *["HOMEDESCRIPTION", "VISITORDESCRIPTION", "PLAYER1_TEAM_ABBREVIATION"],
        *[f"PERSON{number}TYPE" for number in PLAYER_NUMBERS],
        *[f"PLAYER{number}_{part}" for number in PLAYER_NUMBERS for part in ("ID", "NAME")],
    ],
    ["EVENTNUM", "SCORE", "PLAYER1_TEAM_CITY", "PLAYER1_TEAM_NICKNAME"],
    aliases={
        # hoopR
        "event_type": "EVENTMSGTYPE",
        "event_action_type": "EVENTMSGACTIONTYPE",
        "time_quarter": "PCTIMESTRING",
        # nbastatR
        "idGame": "GAME_ID",
        "numberEvent": "EVENTNUM",
        "numberEventMessageType": "EVENTMSGTYPE",
        "numberEventActionType": "EVENTMSGACTIONTYPE",
        "numberPeriod": "PERIOD",
        "descriptionPlayHome": "HOMEDESCRIPTION",
        "descriptionPlayVisitor": "VISITORDESCRIPTION",
        "slugScore": "SCORE",
        "slugTeamPlayer1": "PLAYER1_TEAM_ABBREVIATION",
        **{f"idPersonType{number}": f"PERSON{number}TYPE" for number in PLAYER_NUMBERS},
        **{f"idPlayerNBA{number}": f"PLAYER{number}_ID" for number in PLAYER_NUMBERS},
        **{f"namePlayer{number}": f"PLAYER{number}_NAME" for number in PLAYER_NUMBERS},
    },
)
_MADE_SHOT = 1
_V2_PLAYS = {
    _MADE_SHOT: "two",
    2: "two",
    3: "free throw",
    4: "rebound",
    5: "turnover",
    6: "foul",
    7: "violation",
    8: "substitution",
    10: "jump ball",
    11: "ejection",
    13: "end",
}
"""By EVENTMSGTYPE. Any other is a stoppage."""
_DOUBLE_FOUL = 10
_TECHNICAL_FOULS = [11, 12, 13, 16, 17, 18, 19, 25, 30, 32, 33]
"""Values of EVENTMSGACTIONTYPE."""
_SIDE_OF_PLAYER = {4: HOME, 5: AWAY}
_SIDE_OF_TEAM = {2: HOME, 3: AWAY}
"""By PERSON1TYPE, and so on. A team itself can take a rebound or call a timeout."""
_SCORE = r"^(?P<away>\d+) ?- ?(?P<home>\d+)$"

_ACTION = ["period", "clock", "personId", "teamTricode", "actionType", "subType", "description"]
_ACTION_OPTIONAL = [
    *["game_id", "actionNumber", "descriptor"],
    *["playerName", "playerNameI", "scoreHome", "scoreAway"],
]
_OTHER_IDS = ["assistPersonId", "foulDrawnPersonId", "jumpBallWonPersonId", "jumpBallLostPersonId"]
_V3_LAYOUT = Layout("PlayByPlayV3", [*_ACTION, "location"], [*_ACTION_OPTIONAL, "actionId"])
_LIVE_LAYOUT = Layout(
    "live feed",
    [*_ACTION, "orderNumber"],
    [*_ACTION_OPTIONAL, *_OTHER_IDS, "timeActual"],
    aliases={
        # hoopR
        "event_num": "actionNumber",
        "player1_id": "personId",
        "home_score": "scoreHome",
        "away_score": "scoreAway",
        "order": "orderNumber",
    },
)
_TECHNICAL = r"\b.*(technical|3.second|flopping|taunting|unsports|delay|too many|bench)"
_ACTION_PLAYS = {
    "two": r"^(made ?shot|missed ?shot|2pt|3pt)\b",
    "technical free throw": "^free ?throw" + _TECHNICAL,
    "free throw": r"^free ?throw\b",
    "technical": "^foul" + _TECHNICAL,
    "rebound": r"^rebound\b",
    "jump ball": r"^jump ?ball\b",
    "play": "^(steal|block)? ",  # V3 leaves the type of these two empty.
    "goes off": "^substitution out",
    "comes on": "^substitution in",
    **{
        play: rf"^{play}\b"
        for play in ("substitution", "foul", "turnover", "violation", "ejection")
    },
    "end": "^period end",
}
"""By `actionType`, `subType` and `descriptor`."""
_SUBSTITUTION = r"SUB: (?P<on>.*) FOR ?(?P<off>.*)"
_ASSIST = r"\((?P<passer>[^()]+) \d+ AST\)"
_JUMP_BALL = r" vs\. (?P<opponent>.+): Tip to ?(?P<receiver>.*)"
_SHORT_FIRST_NAME = r"^(?:MISS )?(?P<letters>[\pL\pN_]{2,4}\. )"
"""Teammates who share a surname get the start of their first names, as in "MISS Ja. Green"."""


def _v2_events(rows: pd.DataFrame) -> pd.DataFrame:
    code = numbers(rows["EVENTMSGTYPE"])
    side = _sides(rows["PERSON1TYPE"], _SIDE_OF_PLAYER | _SIDE_OF_TEAM)
    home_text = rows["HOMEDESCRIPTION"]
    text = home_text.mask((side == AWAY) | home_text.isna(), rows["VISITORDESCRIPTION"]).fillna("")

    play = each(code, lambda codes: codes.map(_V2_PLAYS).fillna("stoppage").astype(PLAYS))
    foul_type = numbers(rows["EVENTMSGACTIONTYPE"]).where(play == "foul")
    play[foul_type == _DOUBLE_FOUL] = "double foul"
    play[foul_type.isin(_TECHNICAL_FOULS)] = "technical"
    free_throws = text[play == "free throw"]
    play[free_throws.index[free_throws.str.contains("Technical")]] = "technical free throw"
    is_made = code == _MADE_SHOT
    is_made[free_throws.index] = ~free_throws.str.contains("MISS")

    players = {}
    for number in PLAYER_NUMBERS:
        player_side = _sides(rows[f"PERSON{number}TYPE"], _SIDE_OF_PLAYER)
        player_id = ids(rows[f"PLAYER{number}_ID"]).where(player_side.notna())
        players[f"side_{number}"] = player_side
        players[f"id_{number}"] = player_id
        players[f"name_{number}"] = rows[f"PLAYER{number}_NAME"].where(player_id.notna())
    score = each(rows["SCORE"], lambda scores: extract(scores, _SCORE).astype(float))
    return _events(
        rows,
        play,
        is_made,
        text,
        number=numbers(rows["EVENTNUM"]),
        period=numbers(rows["PERIOD"]),
        clock=clock_seconds(rows["PCTIMESTRING"]),
        side=side,
        team=rows["PLAYER1_TEAM_ABBREVIATION"],
        team_name=rows["PLAYER1_TEAM_CITY"] + " " + rows["PLAYER1_TEAM_NICKNAME"],
        home_score=score["home"],
        away_score=score["away"],
        **players,
    )


def _sides(person_types: pd.Series, side_of: dict[int, int]) -> pd.Series:
    return each(person_types, lambda types: numbers(types).map(side_of))


def _v3_events(rows: pd.DataFrame) -> pd.DataFrame:
    """Second and third players have only names, and a later step finds their ids."""
    rows = in_counted_order(rows, "actionId")
    side = each(rows["location"], lambda places: places.map({"h": HOME, "v": AWAY}))
    events = _action_events(rows, side=side)
    text = events["text"]
    is_jump = events["play"] == "jump ball"

    # Patterns are slow, so each is tried only on the rows that it could fit.
    swaps = extract(text[events["kind"] == "substitution"], _SUBSTITUTION)
    assists = extract(text[events["points"] > 0], _ASSIST)
    jumps = extract(text[is_jump], _JUMP_BALL)
    first_names = extract(text[text.str.contains(". ", regex=False)], _SHORT_FIRST_NAME).dropna()
    short_names = first_names["letters"] + rows["playerName"][first_names.index]
    return events.assign(
        side_2=events["side_1"].mask(is_jump, 1 - events["side_1"]),
        name_2=pd.concat([swaps["on"], assists["passer"], jumps["opponent"]]).str.strip(),
        name_3=jumps["receiver"].str.strip(),
        called=swaps["off"].combine_first(short_names),
    )


def _live_events(rows: pd.DataFrame) -> pd.DataFrame:
    rows = in_counted_order(rows, "orderNumber")
    passer, fouled, jump_winner, jump_loser = (ids(rows[column]) for column in _OTHER_IDS)
    tip_off = rows.groupby(["file", "game_id"])["timeActual"].transform("first")
    events = _action_events(
        rows,
        date=local_dates(tip_off),
        id_2=passer.fillna(jump_winner),
        id_3=fouled.fillna(jump_loser),
    )
    events["side_2"] = events["side_1"].where(jump_winner.isna())
    events["side_3"] = 1 - events["side_1"].where(fouled.notna())
    return pair_substitutions(events)


def _action_events(rows: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    """The events of V3 or the live feed, given the `columns` in which the two differ."""
    text = rows["description"].fillna("")
    play = first_fit(_ACTION_PLAYS, rows["actionType"], rows["subType"], rows["descriptor"])
    play[text.str.endswith(" STL)")] = "steal"
    play[text.str.endswith(" BLK)")] = "block"
    # Teams, coaches and replay officials have a personId too, but no team or no name.
    name = rows["playerNameI"].fillna(rows["playerName"])
    is_player = rows["teamTricode"].notna() & name.notna()
    return _events(
        rows,
        play,
        ~text.str.startswith("MISS") & (rows["actionType"] != "Missed Shot"),
        text,
        number=numbers(rows["actionNumber"]),
        period=numbers(rows["period"]),
        clock=clock_seconds(rows["clock"]),
        team=rows["teamTricode"],
        home_score=numbers(rows["scoreHome"]),
        away_score=numbers(rows["scoreAway"]),
        id_1=ids(rows["personId"]).where(is_player),
        name_1=name,
        **columns,
    )


def _events(
    rows: pd.DataFrame, play: pd.Series, is_made: pd.Series, text: pd.Series, **columns: Any
) -> pd.DataFrame:
    """The event table. Only the text tells a three, or a G League free throw that scores 2 or 3."""
    play[(play == "two") & text.str.contains("3PT")] = "three"
    season = season_years(rows["game_id"])
    events = event_table(rows, play, is_made, text=text, season=season, **columns)
    points = extract(text[events["points"] == 1], "(?P<points>[23])PT")["points"].dropna()
    events.loc[points.index, "points"] = points.astype("int8")
    return events


V2 = Feed("plays", _V2_LAYOUT, _v2_events, "GAME_ID")
V3 = Feed("plays", _V3_LAYOUT, _v3_events)
LIVE = Feed("plays", _LIVE_LAYOUT, _live_events)
