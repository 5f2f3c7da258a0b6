"""The NBA's three logs, and the official minutes that a user may give with any log.

PlayByPlayV2, which is retired, gives ids for up to three players a play. PlayByPlayV3 gives one,
and names the others in its text. The live feed has every player's id and the time of day, but does
not say who is at home. The last two call their rows "actions".
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...tables import Layout, NoSuchTable, Place, Sheet, Table, each, read_sheets, read_tables, xlsx
from .. import files
from ..cells import clock_seconds, extract, ids, local_dates, numbers, team_codes
from ..events import AWAY, HOME, PLAYER_NUMBERS
from ..league_ids import game_ids, season_years
from ..schema import Report
from .feed import Feed
from .plays import PLAYS, event_table, first_fit, in_counted_order, pair_substitutions

_V2_LAYOUT = Layout(
    "PlayByPlayV2",
    [
        *["GAME_ID", "EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PERIOD", "PCTIMESTRING"],
        *["HOMEDESCRIPTION", "VISITORDESCRIPTION", "PLAYER1_TEAM_ABBREVIATION"],
        *[f"PERSON{number}TYPE" for number in PLAYER_NUMBERS],
        *[f"PLAYER{number}_{part}" for number in PLAYER_NUMBERS for part in ("ID", "NAME")],
    ],
    ["EVENTNUM", "SCORE"],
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

BOX_SCORE_LAYOUT = Layout(
    "box score",
    ["team", "minutes"],
    ["game_id", "date", "player_id", "player", "first_name", "family_name", "points"],
    aliases={
        "teamTricode": "team",
        "TEAM_ABBREVIATION": "team",
        "MIN": "minutes",
        "MP": "minutes",
        "PTS": "points",
        "personId": "player_id",
        "PLAYER_NAME": "player",
        "name": "player",
        "athlete_id": "player_id",
        "athlete_display_name": "player",
        "GAME_DATE": "date",
    },
    subject="player",
)
"""BoxScoreTraditionalV3 and V2, the live feed's box score, or a user's own table."""


def _v2_events(rows: pd.DataFrame) -> pd.DataFrame:
    code = numbers(rows["EVENTMSGTYPE"])
    side = _sides(rows["PERSON1TYPE"], _SIDE_OF_PLAYER | _SIDE_OF_TEAM)
    home_text = rows["HOMEDESCRIPTION"]
    text = home_text.mask((side == AWAY) | home_text.isna(), rows["VISITORDESCRIPTION"]).fillna("")

    play = each(code, lambda codes: codes.map(_V2_PLAYS).fillna("stoppage").astype(PLAYS))
    is_free_throw = play == "free throw"
    foul_type = numbers(rows["EVENTMSGACTIONTYPE"]).where(play == "foul")
    play[foul_type == _DOUBLE_FOUL] = "double foul"
    play[foul_type.isin(_TECHNICAL_FOULS)] = "technical"
    play[is_free_throw & text.str.contains("Technical")] = "technical free throw"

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
        (code == _MADE_SHOT) | (is_free_throw & ~text.str.contains("MISS")),
        text,
        number=numbers(rows["EVENTNUM"]),
        period=numbers(rows["PERIOD"]),
        clock=clock_seconds(rows["PCTIMESTRING"]),
        side=side,
        team=rows["PLAYER1_TEAM_ABBREVIATION"],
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
    events = _action_events(rows, side=side, surname=rows["playerName"])
    text = events["text"]
    is_jump = text.str.startswith("Jump Ball")

    # Patterns are slow, so each is tried only on the rows that it could fit.
    swaps = extract(text[events["kind"] == "substitution"], _SUBSTITUTION)
    assists = extract(text[events["points"] > 0], _ASSIST)
    jumps = extract(text[is_jump], _JUMP_BALL)
    first_names = extract(text[text.str.contains(". ", regex=False)], _SHORT_FIRST_NAME)
    second_names = swaps["on"].combine_first(assists["passer"]).combine_first(jumps["opponent"])
    short_names = first_names["letters"] + events["surname"][first_names.index]
    return events.assign(
        side_2=events["side_1"].mask(is_jump, 1 - events["side_1"]),
        name_2=second_names.str.strip(),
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
    says_three = text.str.contains("3PT")
    play[(play == "two") & says_three] = "three"
    season = season_years(rows["game_id"])
    events = event_table(rows, play, is_made, text=text, season=season, **columns)
    is_made_free_throw = events["points"] == 1
    events.loc[is_made_free_throw & text.str.contains("2PT"), "points"] = 2
    events.loc[is_made_free_throw & says_three, "points"] = 3
    return events


V2 = Feed("plays", _V2_LAYOUT, _v2_events, "GAME_ID")
V3 = Feed("plays", _V3_LAYOUT, _v3_events)
LIVE = Feed("plays", _LIVE_LAYOUT, _live_events)


def read_box_scores(source: files.Source, report: Report) -> pd.DataFrame:
    """game_id, date, team `code`, player_id, player, seconds and points of all who played."""
    if isinstance(source, pd.DataFrame) and "seconds" in source:  # as `box_score` gives it
        source = source.assign(minutes=source["seconds"] / 60)
    if isinstance(source, pd.DataFrame) or Path(source).suffix.lower() in (".csv", *xlsx.SUFFIXES):
        sheets = read_sheets(source, replace(BOX_SCORE_LAYOUT, by_hand=True))
    else:
        sheets = [_as_one_sheet(Path(source), report)]
    return pd.concat(_official_lines(sheet, report) for sheet in sheets).drop_duplicates()


def _as_one_sheet(path: Path, report: Report) -> Sheet:
    """The box scores of a folder or archive. One sheet converts far faster than many."""
    tables = []
    for name, content in files.contents(path, report):
        try:
            tables += read_tables(name.name, content, [BOX_SCORE_LAYOUT])
        except NoSuchTable:
            continue  # Logs often share the folder. A game with no box score is reported later.
        except ValueError as error:
            report.add(None, "left out", "unreadable file", str(error))
    if not tables:
        raise ValueError(f"{path.name} holds no box scores with a team and minutes.")
    columns = pa.concat_tables(table.columns for table in tables)
    return Sheet.of(Table(BOX_SCORE_LAYOUT, Place(path.name), columns, {}))


def _official_lines(sheet: Sheet, report: Report) -> pd.DataFrame:
    cells = sheet.cells
    if (cells[["date", "game_id"]] == "").all(axis=None):
        raise ValueError(f"{sheet.name} needs a column game_id or date.")
    cells["minutes"] = _plain_minutes(cells["minutes"])
    joined_name = cells["first_name"] + " " + cells["family_name"]
    lines = pd.DataFrame(
        {
            "game_id": game_ids(cells["game_id"]),
            "date": sheet.dates("date", pd.NaT),
            "code": team_codes(cells["team"]),
            "player_id": ids(cells["player_id"]),
            "player": cells["player"].mask(cells["player"] == "", joined_name).str.strip(),
            "seconds": 60 * sheet.minutes("minutes", 0, bad=np.nan),
            "points": numbers(cells["points"]),
        }
    )
    played = lines["seconds"] > 0
    unreadable = ~(lines["seconds"] >= 0)
    if unreadable.sum() > played.sum():
        sheet.minutes("minutes", 0)  # The whole column is at fault, so let it raise its own error.
    where = lines[unreadable].rename(columns={"code": "team"})
    detail = lines["player"] + ": " + cells["minutes"]
    report.add(where, "doubtful", "box score minutes unreadable", detail)
    is_team_total = lines["player_id"].isna() & (lines["player"] == "")
    return lines[played & ~is_team_total]


def _plain_minutes(minutes: pd.Series) -> pd.Series:
    """The league's 35.000000:12, PT20M46.00S, 26:60 and "Did Not Play", as a `Sheet` reads them."""
    minutes = minutes.str.replace(r"\.0+:", ":", regex=True)
    as_decimal = (clock_seconds(minutes) / 60).map("{:.4f}".format)
    minutes = minutes.mask(minutes.str.contains(r"^PT|:60$"), as_decimal)
    return minutes.where(minutes.str.contains(r"\d"), "")
