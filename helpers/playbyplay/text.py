"""Conversions of the text that every feed shares: names, ids and clocks."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..names import LEAGUE_CODES, name_key
from ..tables import each

SHORT_GAME_ID = r"[1-6]\d\d0\d{4}"
"""An NBA id without its leading zeros: kind of game, year, and a number below 10,000."""
LEAGUE_GAME_ID = r"(?P<league>[012]0)(?P<stage>[1-6])(?P<year>\d\d)(?P<number>0\d{4})"
FIRST_SEASON = 1946
_STAGES = "163254"
"""In playing order: preseason, cup final, All-Star game, regular season, play-in, playoffs."""


def numbers(column: pd.Series) -> pd.Series:
    def parse(text: pd.Series) -> pd.Series:
        return pd.to_numeric(text.str.removesuffix(",0"), errors="coerce").astype(float)

    return each(column, parse)


def ids(column: pd.Series) -> pd.Series:
    """Ids as text, without the ".0" that a trip through floating point adds. 0 means nobody."""
    digits = column.str.removesuffix(".0").str.removesuffix(",0")
    return digits.where(~digits.isin(["", "0"]))


def game_ids(column: pd.Series) -> pd.Series:
    """The NBA's ten-digit ids, with the two leading zeros put back if they were lost."""
    short = f"^({SHORT_GAME_ID})$"
    return each(column, lambda text: ids(text).str.replace(short, r"00\1", regex=True))


def seasons(game_id: pd.Series) -> pd.Series:
    """The first year of the season, which is the fourth and fifth digits of a league id."""
    year = each(game_id, lambda text: text.str.extract(r"^\d{3}(\d\d)\d{5}$")[0].astype(float))
    return FIRST_SEASON + (year - FIRST_SEASON) % 100


def id_order(game_id: pd.Series) -> pd.Series:
    """Each id's rank: by its numbers, so that 2 is before 10, and league ids by season first."""

    def sort_key(game: str) -> list[Any]:
        if league := re.fullmatch(LEAGUE_GAME_ID, game):
            year = (int(league["year"]) - FIRST_SEASON) % 100
            return ["", year, "", _STAGES.find(league["stage"]), "", int(league["number"]), game]
        parts = re.split(r"(\d+)", game)
        return [int(part) if place % 2 else part.casefold() for place, part in enumerate(parts)]

    ranked = sorted(game_id.unique(), key=sort_key)
    return game_id.map({game: rank for rank, game in enumerate(ranked)})


def team_codes(column: pd.Series) -> pd.Series:
    """The league's three-letter codes, from those of the talk's source or Basketball Reference."""
    return each(column, lambda text: text.str.upper().replace(LEAGUE_CODES))


def clock_seconds(column: pd.Series) -> pd.Series:
    """Seconds from 11:40 or PT11M40.00S. A spreadsheet's 11:40:00 AM is the same time."""

    def parse(text: pd.Series) -> pd.Series:
        text = text.str.replace(r"^12(:.* AM)$|^(12:.*) PM$", r"0\1\2", regex=True)
        parts = text.str.extract(r"^(?:PT)?(\d+)[M:](\d+\.?\d*)(?:S|:00)?(?: AM)?$").astype(float)
        return 60 * parts[0] + parts[1]

    return each(column, parse)


def clock_text(seconds: pd.Series) -> pd.Series:
    whole = np.ceil(seconds).astype(int)
    return (whole // 60).astype("str") + ":" + (whole % 60).astype("str").str.zfill(2)


def fullest(names: pd.Series, players: Any) -> pd.Series:
    """For each player, the spelling of his name that has the most characters other than dots."""
    size = (names.str.len() - names.str.contains(".", regex=False)).fillna(0).to_numpy()
    best = pd.Series(size).groupby(np.asarray(players)).idxmax()
    return names.take(best).set_axis(best.index)


def name_keys(column: pd.Series) -> pd.Series:
    return each(column, lambda names: names.map(name_key, na_action="ignore").astype("str"))


def shot_values(is_shot: pd.Series, is_free_throw: pd.Series, text: pd.Series) -> np.ndarray:
    """What each play scores if it is made. In the G League one free throw can be worth 2 or 3."""
    three, two = (text.str.contains(label, regex=False) for label in ("3PT", "2PT"))
    return np.select([is_shot, is_free_throw], [2 + three, 1 + two + 2 * three], 0)
