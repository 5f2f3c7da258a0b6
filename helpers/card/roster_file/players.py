"""Which rows of a roster are players, and what any kind of roster may say of them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...tables import Sheet, key, unguarded
from .season_stats import LONGEST_GAME

NAME_PARTS = ("first_name", "player", "last_name")
"""Beside one of the others, a column headed Name may hold either half of the name."""
MAX_NAME_LENGTH = 40
"""A longer name would not fit on the printed card."""
_SCHOOL_YEAR = r"(?i) ?\((fr|so|jr|sr|\d\d?th)\.?\)$"
"""As MaxPreps writes it after a name."""
_SHIRT_NUMBER = r"\d{1,3}( ?/ ?\d{1,3})?"
"""One number, or those of the home and away shirts."""
_MEANT_AS_A_NUMBER = r"\d|^[OoIl]+$"
"""A digit, or only letters that look like one. Other text, such as n/a, stands for no number."""

_SUMMARY_LABEL = (
    r"((grand|team|tm|squad|overall|school|season|league|opponents?|opp\.?) )*"
    r"(totals?|sum|averages?|avg|mean|team|opponents?)[.:]*"
)
_ROUNDING = 0.01
"""The share by which a rounded total or average may differ from the exact one."""
_LAST_DIGIT = 0.005
"""What rounding to two decimals can do, which is more than that share of a small mean value."""
_COLUMNS_TO_PROVE_A_SUM = 2
_COLUMNS_TO_PROVE_A_MEAN = 3
"""In fewer columns than these, a real player can equal the others' sum or mean by chance."""


def with_whole_names(sheet: Sheet) -> Sheet:
    """The sheet with each name in the column player, although the file may have it in halves."""
    parts = [part for part in NAME_PARTS if part in sheet.headings]
    are_most_whole = sheet.cells["player"].str.contains(" ").mean() > 0.5
    if are_most_whole or len(parts) == len(NAME_PARTS):
        parts = ["player"]
    sheet.used.update(parts)
    names = sheet.cells[parts].agg(" ".join, axis=1).str.strip()
    heading = " ".join(sheet.headings[part] for part in parts)
    headings = sheet.headings | {"player": heading}
    sheet = replace(sheet, cells=sheet.cells.assign(player=names), headings=headings)
    problem = "heads a second table. Keep only one of the tables, or put them side by side"
    sheet.require(names != heading, "player", problem)
    return sheet


def find_summary_rows(sheet: Sheet, figures: Sequence[str]) -> pd.Series:
    """True for each row that is labelled as a summary, or whose `figures` are the others' total.

    Only the first and last rows are judged by their numbers. A row that equals the others' mean
    could be a real player's, so it raises an error that asks the user to settle the matter.
    """
    is_summary = sheet.cells["player"].str.fullmatch(_SUMMARY_LABEL, case=False)
    # A label that spans two cells of a web page is pasted into the first.
    is_summary |= sheet.cells["number"].str.fullmatch(_SUMMARY_LABEL, case=False)
    rest = sheet.only(~is_summary)
    numbers = pd.DataFrame({name: rest.minutes(name, blank=np.nan, bad=np.nan) for name in figures})
    numbers = numbers.dropna(axis=1)
    # With so few different rows, a real player can easily equal the others' mean or total.
    if len(numbers.drop_duplicates()) <= 2 or numbers.empty:
        return is_summary

    for row in numbers.index[[0, -1]]:
        own = numbers.loc[row]
        others = numbers.drop(row)
        is_sum = np.allclose(own, others.sum(), rtol=_ROUNDING)
        is_mean = np.allclose(own, others.mean(), rtol=_ROUNDING, atol=_LAST_DIGIT)
        is_like_another = (others == own).all(axis=1).any()
        doubt = sheet.error(
            row,
            "player",
            f"{sheet.cells.at[row, 'player']!r} is the {'sum' if is_sum else 'mean'} of the other "
            "rows. Delete it, or move a real player's row in among them",
        )
        if is_sum and len(own) >= _COLUMNS_TO_PROVE_A_SUM:
            is_summary[row] = True
        elif is_mean and len(own) >= _COLUMNS_TO_PROVE_A_MEAN:
            raise doubt
        elif (is_sum or is_mean) and own.any() and not is_like_another:
            warnings.warn(str(doubt), stacklevel=2)
    return is_summary


def read_squad(sheet: Sheet, usual_minutes: pd.Series | float = np.nan) -> dict[str, Any]:
    """The fields of a `Squad` that the sheet gives. `usual_minutes` fill in where it has none."""
    fields = {"names": tuple(_read_names(sheet))}
    fewest = _read_limit(sheet, "min_minutes", blank=0)
    most = _read_limit(sheet, "max_minutes", blank=np.inf)
    sheet.require(most >= fewest, "max_minutes", "is below the player's fewest minutes")
    optional = {
        "number": ("numbers", _read_shirt_numbers(sheet)),
        "position": ("positions", sheet.text("position", blank="")),
        "min_minutes": ("min_minutes", fewest),
        "max_minutes": ("max_minutes", most),
    }
    for column, (field, cells) in optional.items():
        if column in sheet.headings:
            fields[field] = tuple(cells)

    usual = sheet.minutes("usual_minutes", blank=np.nan)
    is_one_game = usual.isna() | usual.between(0, LONGEST_GAME)
    sheet.require(is_one_game, "usual_minutes", f"must be a game's, from 0 to {LONGEST_GAME}")
    usual = usual.fillna(usual_minutes)
    if usual.notna().any():
        fields["usual_minutes"] = tuple(usual)
    return fields


def _read_names(sheet: Sheet) -> pd.Series:
    typed = unguarded(sheet.text("player"))
    typed = typed.str.replace("’", "'")  # the apostrophe that a keyboard types
    names = typed.str.replace(_SCHOOL_YEAR, "", regex=True)
    names = names.mask(names.duplicated(keep=False), typed)  # The year tells two J. Smiths apart.
    sheet.require(~names.str.contains(r"[\x00-\x1f]"), "player", "holds a control character")
    sheet.require(names.map(key) != "", "player", "is not a name; delete its row")
    sheet.require(~names.str.casefold().duplicated(), "player", "is named twice")
    fits = names.str.len() <= MAX_NAME_LENGTH
    sheet.require(fits, "player", f"is longer than {MAX_NAME_LENGTH} characters")
    return names


def _read_shirt_numbers(sheet: Sheet) -> pd.Series:
    # pandas stores whole numbers as 7.0 if their column has a blank.
    numbers = sheet.cells["number"].str.lstrip("# ").str.removesuffix(".0")
    is_number = numbers.str.fullmatch(_SHIRT_NUMBER)
    if is_number.any():  # Otherwise the column is of something else, such as telephone numbers.
        sheet.used.add("number")
        is_sound = is_number | ~numbers.str.contains(_MEANT_AS_A_NUMBER)
        problem = "is not a shirt's number. Type digits alone, as 10, or as 10/11 for home and away"
        sheet.require(is_sound, "number", problem)
    return numbers.where(is_number, "")


def _read_limit(sheet: Sheet, column: str, blank: float) -> pd.Series:
    """A limit on each player's minutes. `blank` is the limit that an empty cell stands for."""
    minutes = sheet.minutes(column, blank)
    sheet.require(minutes >= 0, column, "is negative")
    is_share = minutes.between(0, 1, inclusive="neither")
    sheet.require(~is_share, column, "is under a minute; give minutes, not a share of the game")
    return minutes
