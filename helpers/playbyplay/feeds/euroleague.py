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
from ..events import ON_COURT
from ..league_ids import PLAY_IN, PLAYOFFS
from .feed import (
    Feed,
    Rows,
    event_table,
    first_fit,
    game_id_of_document,
    in_counted_order,
    kinds,
    pair_substitutions,
    with_fiba_or_college_rules,
)

_GAME = ["Season", "Gamecode"]
_LOG_LAYOUT = Layout(
    "Euroleague play-by-play",
    ["CODETEAM", "PLAYER_ID", "PLAYTYPE", "MINUTE", "MARKERTIME", "POINTS_A", "POINTS_B"],
    ["PERIOD", "PLAYER", "TEAM", "PLAYINFO", "NUMBEROFPLAY", "TRUE_NUMBEROFPLAY", *_GAME],
)
_BOX_SCORE_LAYOUT = Layout(
    "Euroleague box score",
    ["Player_ID", "IsStarter", "Team", "Minutes"],
    ["Player", "Dorsal", "Points", *_GAME],
)
_HEADER_LAYOUT = Layout(
    "Euroleague header",
    ["Gamecode", "Date"],
    ["Season", "Phase", "Competition", "homescore", "ScoreA", "ScoreB", "GameTime"],
)
_QUARTERS = ["FirstQuarter", "SecondQuarter", "ThirdQuarter", "ForthQuarter", "ExtraTime"]
_OVERTIME = 5
_PLAYS = {
    # Layups, dunks and blocked shots had codes of their own in the earlier seasons.
    "two": "^(2FG(M|A|AB)|LAYUP(MD|ATT)|DUNK)$",
    "three": "^3FG(M|A|AB)$",
    "free throw": "^FT(M|A)$",
    "offensive rebound": "^O$",
    "defensive rebound": "^D$",
    "assist": "^AS$",
    "steal": "^ST$",
    "block": "^FV$",
    "play": "^(AG|RV)$",
    "turnover": "^TO$",
    "foul": "^(CM|OF|CMU|CMTI)$",
    "technical": "^(CMT|CMD|C|B)$",
    "ejection": "^F$",
    "goes off": "^OUT$",
    "comes on": "^IN$",
    "end": "^(EP|EG)$",
}
"""By PLAYTYPE."""
_MADE = ["FTM", "2FGM", "LAYUPMD", "DUNK", "3FGM"]
_FOUL_VARIANT = r"^(CM[A-Z]*)[_\d].*"
"""Later seasons add to a foul's code, as in CMT1 and CMU_FL."""
_NOT_A_PLAYER = r"(CO|AC)_[AB]|Team|Total"
_STAGES = {r"^(PI|PLAY.?IN.*)$": PLAY_IN, r"^(PO|FF|\dF|PLAY.?OFF.*|.*FINAL.*)$": PLAYOFFS}
"""By a header's Phase, or its short form in the list of games."""
_FIRST_MONTH = 8
"""A season is named for the year in which it begins, in this month or later."""
JITTER_SECONDS = 2
"""A substitution whose clock is further out of order than this was entered late."""
MOST_BACKWARD_STEPS = 0.05
"""The share of a game's rows at which the clock may run backwards through a scorer's slips."""


def parse(name: PurePath, document: dict[str, Any]) -> list[Rows] | None:
    """The rows of one of the three responses, or None if the document is of another kind."""
    if "FirstQuarter" in document:
        feed = LOG
        records = [
            play | {"PERIOD": period}
            for period, quarter in enumerate(_QUARTERS, 1)
            for play in document.get(quarter) or []
        ]
    elif {"Stats", "ByQuarter"} <= document.keys():
        feed = BOX_SCORE
        records = [player for team in document["Stats"] or [] for player in team["PlayersStats"]]
    elif {"CodeTeamA", "Date"} <= document.keys():
        feed = HEADER
        records = [document]
    else:
        return None
    if not records:
        raise ValueError("it has no rows")
    return [feed.rows(records, _game_of_file(name))]


def _game_of_file(name: PurePath) -> str:
    """Codes begin again each season, so a bare one takes the year of a folder such as E2022."""
    game = game_id_of_document(name)
    years = [part[-4:] for part in name.parent.parts if re.fullmatch(r"[EU]?20\d\d", part)]
    return f"{years[-1]}_{game}" if years and game.isdecimal() else game


def _events(rows: pd.DataFrame) -> pd.DataFrame:
    """Unless a table counts them, the rows are in playing order, which NUMBEROFPLAY is not."""
    rows = _tidied(rows, ["CODETEAM", "PLAYER_ID", "PLAYTYPE", "MARKERTIME", "PLAYER"])
    rows = in_counted_order(rows, "TRUE_NUMBEROFPLAY")
    code = each(rows["PLAYTYPE"], lambda codes: codes.str.replace(_FOUL_VARIANT, r"\1", regex=True))
    play = first_fit(_PLAYS, code)
    player = _player_ids(rows["PLAYER_ID"])
    name = each(rows["PLAYER"], _plain_names).where(player.notna())
    events = event_table(
        rows,
        play,
        code.isin(_MADE),
        **_times(rows, play),
        number=numbers(rows["NUMBEROFPLAY"]),
        team=rows["CODETEAM"],
        team_name=rows["TEAM"].str.strip(),
        competition="Euroleague",  # Only a header tells the EuroCup.
        text=(name + ": ").fillna("") + rows["PLAYINFO"].fillna(code).fillna(""),
        home_score=numbers(rows["POINTS_A"]),
        away_score=numbers(rows["POINTS_B"]),
        id_1=player,
        name_1=name,
        periods=4,
        period_minutes=10,
        overtime_minutes=5,
        foul_limit=5,
    )
    return pair_substitutions(with_fiba_or_college_rules(events))


def _times(rows: pd.DataFrame, play: pd.Series) -> dict[str, pd.Series]:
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
    has_begun = kinds(play).isin(ON_COURT).groupby(within_period).cummax()
    is_at_break = (code == "BP") | (~has_begun & (clock == length - 60))
    clock = clock.mask(is_at_break, length).mask(code == "EP", 0)
    # A row whose clock is blank or unreadable, such as ND, shares the time of the one before it.
    is_timed = clock.notna().groupby(within_period).transform("mean") > 0.5
    clock = clock.mask(is_timed, clock.groupby(within_period).ffill())
    is_substitution = kinds(play) == "substitution"
    return {
        "period": period,
        "clock": _never_backwards(clock, is_substitution, within_period, game),
    }


def _never_backwards(
    clock: pd.Series, is_substitution: pd.Series, period: pd.Series, game: list[pd.Series]
) -> pd.Series:
    """Clocks in the order of the rows, which is surer than their times.

    Substitutions keep their times, which make the minutes, and other plays move to fit between
    them. A game that is far out of order has been sorted again, and is left for `cleaning`.
    """
    next_substitution = clock.where(is_substitution).groupby(period).bfill()
    fitted = clock.clip(lower=next_substitution).groupby(period).cummin()
    is_misplaced = is_substitution & (clock - fitted > JITTER_SECONDS)
    runs_backwards = clock.groupby(period).diff() > 0
    is_shuffled = runs_backwards.groupby(game).transform("mean") > MOST_BACKWARD_STEPS
    return fitted.mask(is_misplaced | is_shuffled, clock)


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    """A player who did not play has DNP for his minutes."""
    rows = _tidied(rows, _BOX_SCORE_LAYOUT.columns)
    return rows.assign(
        team=rows["Team"],
        player_id=_player_ids(rows["Player_ID"]),
        player=each(rows["Player"], _plain_names),
        number=rows["Dorsal"].str.removesuffix(".0"),
        starter=flags(rows["IsStarter"]),
        seconds=clock_seconds(rows["Minutes"]),
        points=numbers(rows["Points"]),
    )


def _facts(rows: pd.DataFrame) -> pd.DataFrame:
    """Dates, sites and scores, from the headers or from the package's list of a season's games."""
    date = pd.Series(pd.NaT, rows.index, "datetime64[s]")
    for form in ("%d/%m/%Y", "%b %d, %Y", "%Y-%m-%d"):
        date = date.fillna(pd.to_datetime(rows["Date"], format=form, errors="coerce", exact=False))
    # The list of games has no column for the season, and its codes may be as long as E2022_100.
    is_listed = rows["homescore"].notna()
    year = (date.dt.year - (date.dt.month < _FIRST_MONTH)).astype("Int64").astype("str")
    rows.loc[is_listed, "Season"] = year
    rows.loc[is_listed, "game_id"] = rows["game_id"].str.replace(".*_", "", regex=True)
    rows = _tidied(rows, ["Phase"])
    phase = rows["Phase"].str.upper()
    neutral = phase.isin(["FINAL FOUR", "FF"])
    stage = phase.replace(_STAGES, regex=True)
    is_eurocup = rows["Competition"].str.contains("EUROCUP", case=False)
    return rows.assign(
        date=date,
        neutral=neutral.where(neutral),  # A table of dates may know of others.
        stage=stage.where(stage.isin(_STAGES.values())),
        competition=is_eurocup.map({True: "EuroCup"}),
        final_points=numbers(rows["ScoreA"]) + numbers(rows["ScoreB"]),
        final_time=clock_seconds(rows["GameTime"]),
    )


def _tidied(rows: pd.DataFrame, padded: list[str]) -> pd.DataFrame:
    """The rows with the season in their game ids, and without the spaces that pad the codes."""
    rows = rows.assign(**{name: rows[name].str.strip().replace("", None) for name in padded})
    # A spreadsheet may show the year as 2,022.
    year = each(rows["Season"], lambda text: ids(text).str.replace(r"\W", "", regex=True))
    return rows.assign(game_id=(year + "_").fillna("") + rows["game_id"].str.strip())


def _player_ids(column: pd.Series) -> pd.Series:
    return each(column, lambda text: text.mask(text.str.fullmatch(_NOT_A_PLAYER)))


def _plain_names(names: pd.Series) -> pd.Series:
    """Wade Baldwin IV from "BALDWIN IV, WADE"."""
    turned = names.str.replace(r"^(.*?)\s*,\s*(.*)$", r"\2 \1", regex=True).str.title()
    capitals = r"\b(Ii|Iii|Iv)$|(?<=\bMc)[a-z]"
    return turned.str.replace(capitals, lambda found: found[0].upper(), regex=True)


LOG = Feed("plays", _LOG_LAYOUT, _events, "Gamecode")
BOX_SCORE = Feed("lines", _BOX_SCORE_LAYOUT, _lines, "Gamecode")
HEADER = Feed("facts", _HEADER_LAYOUT, _facts, "Gamecode")
