"""The Euroleague and EuroCup: the API's PlaybyPlay, Boxscore and Header responses, or the tables
that the euroleague-api package makes of them.

A response does not say which game it is, so its file's name must. A table's games get ids such as
2022_100, from the season and the game's code.
"""

import re
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from ...tables import Layout, each
from ..cells import clock_seconds, flags, ids, numbers
from ..events import ON_COURT, details
from ..league_ids import game_id_of_document
from .feed import Parts, TableFeed, text_rows
from .moves import pair_substitutions
from .unstated import clocks_in_listed_order, sides_by_score, with_technical_free_throws

_GAME = ["Season", "Gamecode"]
_PLAYS = Layout(
    "Euroleague play-by-play",
    ["CODETEAM", "PLAYER_ID", "PLAYTYPE", "MINUTE", "MARKERTIME", "POINTS_A", "POINTS_B"],
    ["PERIOD", "PLAYER", "PLAYINFO", "NUMBEROFPLAY", "TRUE_NUMBEROFPLAY", *_GAME],
)
_BOX = Layout(
    "Euroleague box score",
    ["Player_ID", "IsStarter", "Team", "Minutes"],
    ["Player", "Dorsal", "Points", *_GAME],
)
_HEADER = Layout(
    "Euroleague header",
    ["Gamecode", "Date"],
    ["Season", "Phase", "homescore", "ScoreA", "ScoreB", "GameTime"],
)
_QUARTERS = ["FirstQuarter", "SecondQuarter", "ThirdQuarter", "ForthQuarter", "ExtraTime"]
_OVERTIME = 5
_RULES = {"periods": 4, "period_minutes": 10, "overtime_minutes": 5, "foul_limit": 5}

# Layups, dunks and blocked shots had codes of their own in the earlier seasons.
_MADE = {"FTM": 1, "2FGM": 2, "LAYUPMD": 2, "DUNK": 2, "3FGM": 3}
_MISSED = {"FTA": 1, "2FGA": 2, "2FGAB": 2, "LAYUPATT": 2, "3FGA": 3, "3FGAB": 3}
_KINDS = {
    **{code: "shot" if worth > 1 else "free throw" for code, worth in (_MADE | _MISSED).items()},
    **dict.fromkeys(["O", "D", "ST", "FV", "AG", "RV"], "play"),
    **dict.fromkeys(["CM", "OF", "CMU", "CMTI"], "foul"),
    **dict.fromkeys(["CMT", "CMD", "C", "B"], "technical"),
    **dict.fromkeys(["IN", "OUT"], "substitution"),
    **dict.fromkeys(["EP", "EG"], "end"),
    "TO": "turnover",
    "AS": "note",
    "F": "ejection",
}
"""Any other code is a stoppage."""
_FOUL_VARIANT = r"^(CM[A-Z]*)[_\d].*"
"""Later seasons add to a foul's code, as in CMT1 and CMU_FL."""
_DETAILS = {
    "offensive rebound": "O",
    "defensive rebound": "D",
    "assist": "AS",
    "steal": "ST",
    "block": "FV",
}
_NOT_A_PLAYER = r"(CO|AC)_[AB]|Team|Total"
_FIRST_MONTH = 8
"""A season is named for the year in which it begins, in this month or later."""


def split(name: PurePath, document: dict[str, Any]) -> Parts:
    """The rows of one of the three responses, or nothing if the document is another kind."""
    if "FirstQuarter" in document:
        feed = FEED
        records = [
            play | {"PERIOD": period}
            for period, quarter in enumerate(_QUARTERS, 1)
            for play in document.get(quarter) or []
        ]
    elif {"Stats", "ByQuarter"} <= document.keys():
        feed = LINES
        records = [player for team in document["Stats"] or [] for player in team["PlayersStats"]]
    elif {"CodeTeamA", "Date"} <= document.keys():
        feed = GAMES
        records = [document]
    else:
        return {}
    if not records:
        raise ValueError("it has no rows")
    game = _game_of_file(name)
    return {feed: text_rows(records, feed.layout.columns, Gamecode=game, Season=None)}


def _game_of_file(name: PurePath) -> str:
    """Codes begin again each season, so a bare one takes the year of a folder such as E2022."""
    game = game_id_of_document(name)
    years = [part[-4:] for part in name.parent.parts if re.fullmatch(r"[EU]?20\d\d", part)]
    return f"{years[-1]}_{game}" if years and game.isdecimal() else game


def translate(rows: pd.DataFrame) -> pd.DataFrame:
    """The event table. The rows are in playing order, which NUMBEROFPLAY is not."""
    rows = _unpadded(rows, ["CODETEAM", "PLAYER_ID", "PLAYTYPE", "MARKERTIME", "PLAYER"])
    rows = rows.assign(game_id=_game_ids(rows), order=numbers(rows["TRUE_NUMBEROFPLAY"]))
    if rows["order"].notna().any():
        rows = rows.sort_values(["file", "game_id", "order"], ignore_index=True)
    code = each(rows["PLAYTYPE"], lambda codes: codes.str.replace(_FOUL_VARIANT, r"\1", regex=True))
    kind = each(code, lambda codes: codes.map(_KINDS).fillna("stoppage"))
    player = _player_ids(rows["PLAYER_ID"])
    name = each(rows["PLAYER"], _plain_names).where(player.notna())
    marked = {detail: code == its_code for detail, its_code in _DETAILS.items()}
    marked["personal"] = (kind == "technical") & player.notna()
    events = rows[["file", "game_id"]].assign(
        **_times(rows, kind),
        number=numbers(rows["NUMBEROFPLAY"]),
        team=rows["CODETEAM"],
        kind=kind,
        detail=details(marked),
        worth=each(code, lambda codes: codes.map(_MADE | _MISSED).fillna(0)),
        points=each(code, lambda codes: codes.map(_MADE).fillna(0)),
        text=(name + ": ").fillna("") + rows["PLAYINFO"].fillna(code).fillna(""),
        home_score=numbers(rows["POINTS_A"]),
        away_score=numbers(rows["POINTS_B"]),
        id_1=player,
        name_1=name,
        credit_at_shot=True,
        **_RULES,
    )
    events["clock"] = clocks_in_listed_order(events)
    events["side"] = sides_by_score(events)
    events["side_1"] = events["side"]
    events = with_technical_free_throws(events)
    return pair_substitutions(events, code.str.lower())


def _times(rows: pd.DataFrame, kind: pd.Series) -> dict[str, pd.Series]:
    """Each row's period and clock. MINUTE counts from tip-off, and the clock counts down."""
    game = [rows["file"], rows["game_id"]]
    code = rows["PLAYTYPE"]
    # A period's end is logged in the first minute of the next.
    minute = numbers(rows["MINUTE"]) - code.isin(["EP", "EG"])
    listed = numbers(rows["PERIOD"]).fillna(np.ceil(minute / 10).clip(1, _OVERTIME))
    # All overtimes are listed as one period.
    overtime = np.ceil((minute - 40) / 5).clip(lower=1).where(listed == _OVERTIME)
    overtime = overtime.groupby(game).ffill().fillna(0)
    period = listed.clip(upper=4) + overtime
    within_period = rows.groupby([*game, period], dropna=False).ngroup()
    length = 300 + 300 * (overtime == 0)

    # The clock can run a second past zero, and is then written as 00:-1.
    clock = clock_seconds(rows["MARKERTIME"].replace("00:-1", "00:00"))
    # In some older logs the clock's minutes stand still through a period, and only its seconds run.
    minutes_left = 10 * listed.clip(upper=4) + 5 * overtime - minute
    by_minute = 60 * minutes_left + clock % 60
    is_stuck = ((clock - by_minute).abs() > 60).groupby(within_period).transform("mean") > 0.5
    clock = clock.mask(is_stuck, by_minute)

    # Up to 2016, a change between periods is logged with the clock a minute short of full.
    has_begun = kind.isin(ON_COURT).groupby(within_period).cummax()
    is_at_break = (code == "BP") | (~has_begun & (clock == length - 60))
    clock = clock.mask(is_at_break, length).mask(code == "EP", 0)
    # A row whose clock is blank or unreadable, such as ND, shares the time of the one before it.
    is_timed = clock.notna().groupby(within_period).transform("mean") > 0.5
    return {"period": period, "clock": clock.mask(is_timed, clock.groupby(within_period).ffill())}


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    """The box score. A player who did not play has DNP for his minutes."""
    rows = _unpadded(rows, _BOX.columns)
    return rows[["file"]].assign(
        game_id=_game_ids(rows),
        team=rows["Team"],
        player_id=_player_ids(rows["Player_ID"]),
        player=each(rows["Player"], _plain_names),
        number=rows["Dorsal"].str.removesuffix(".0"),
        starter=flags(rows["IsStarter"]),
        seconds=clock_seconds(rows["Minutes"]),
        points=numbers(rows["Points"]),
    )


def _games(rows: pd.DataFrame) -> pd.DataFrame:
    """Dates, sites and scores, from the headers or from the package's list of a season's games."""
    date = pd.Series(pd.NaT, rows.index, "datetime64[s]")
    for form in ("%d/%m/%Y", "%b %d, %Y", "%Y-%m-%d"):
        date = date.fillna(pd.to_datetime(rows["Date"], format=form, errors="coerce", exact=False))
    # The list of games has no column for the season, and its codes may be as long as E2022_100.
    is_listed = rows["homescore"].notna()
    year = (date.dt.year - (date.dt.month < _FIRST_MONTH)).astype("Int64").astype("str")
    rows = rows.assign(
        Season=rows["Season"].mask(is_listed, year),
        Gamecode=rows["Gamecode"].mask(is_listed, rows["Gamecode"].str.split("_").str[-1]),
    )
    neutral = rows["Phase"].str.strip().str.upper().isin(["FINAL FOUR", "FF"])
    neutral = neutral.astype("boolean").where(neutral)  # A table of dates may know of others.
    return pd.DataFrame({"game_id": _game_ids(rows), "date": date, "neutral": neutral}).assign(
        final_points=numbers(rows["ScoreA"]) + numbers(rows["ScoreB"]),
        final_time=clock_seconds(rows["GameTime"]),
    )


def _unpadded(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """The API pads its codes with spaces, and the package's tables keep some of them."""
    return rows.assign(**{name: rows[name].str.strip().replace("", None) for name in columns})


def _game_ids(rows: pd.DataFrame) -> pd.Series:
    # A spreadsheet may show the year as 2,022.
    year = each(rows["Season"], lambda text: ids(text).str.replace(r"\W", "", regex=True))
    season = (year + "_").fillna("")
    return (season + ids(rows["Gamecode"])).fillna(rows["file_id"])


def _player_ids(column: pd.Series) -> pd.Series:
    return each(column, lambda text: text.mask(text.str.fullmatch(_NOT_A_PLAYER)))


def _plain_names(names: pd.Series) -> pd.Series:
    """Wade Baldwin IV from "BALDWIN IV, WADE"."""
    turned = names.str.replace(r"^(.*?)\s*,\s*(.*)$", r"\2 \1", regex=True).str.title()
    capitals = r"\b(Ii|Iii|Iv)$|(?<=\bMc)[a-z]"
    return turned.str.replace(capitals, lambda found: found[0].upper(), regex=True)


FEED = TableFeed(translate, game_column="Gamecode", layout=_PLAYS, accompanied=True)
LINES = TableFeed(_lines, game_column="Gamecode", layout=_BOX, gives="lines")
GAMES = TableFeed(_games, game_column="Gamecode", layout=_HEADER, gives="games")
