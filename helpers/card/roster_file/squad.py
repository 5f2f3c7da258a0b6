"""What every kind of roster file may say of its players: names, numbers, positions and limits."""

from typing import Any

import numpy as np
import pandas as pd

from ...tables import Sheet, unguarded

MAX_NAME_LENGTH = 40
"""A longer name would not fit on the printed card."""
_SHIRT_NUMBER = r"\d{1,3}(/\d{1,3})?"
"""One number, or those of the home and away shirts. Anything else stands for none."""
LONGEST_GAME = 60
"""In minutes. More than this is a season's total, and not a game's."""


def read_squad(sheet: Sheet, usual_minutes: pd.Series | None = None) -> dict[str, Any]:
    """The fields of a `Squad` that the sheet gives. `usual_minutes` fill in where it has none."""
    names = _read_names(sheet)
    fewest = _read_minutes(sheet, "min_minutes", blank=0)
    most = _read_minutes(sheet, "max_minutes", blank=np.inf)
    sheet.require(most >= fewest, "max_minutes", "is below the player's fewest minutes")
    usual = sheet.minutes("usual_minutes", blank=np.nan)
    is_one_game = usual.isna() | usual.between(0, LONGEST_GAME)
    sheet.require(is_one_game, "usual_minutes", f"must be a game's, from 0 to {LONGEST_GAME}")
    # pandas stores whole numbers as 7.0 if their column has a blank.
    numbers = sheet.text("number", blank="").str.removeprefix("#").str.removesuffix(".0")
    numbers = numbers.where(numbers.str.fullmatch(_SHIRT_NUMBER), "")

    fields = {"names": tuple(names)}
    optional = {
        "number": ("numbers", numbers),
        "position": ("positions", sheet.text("position", blank="")),
        "min_minutes": ("min_minutes", fewest),
        "max_minutes": ("max_minutes", most),
    }
    for column, (field, cells) in optional.items():
        if column in sheet.headings:
            fields[field] = tuple(cells)
    if usual_minutes is not None:
        usual = usual.fillna(usual_minutes)
    if usual.notna().any():
        fields["usual_minutes"] = tuple(usual)
    return fields


def _read_names(sheet: Sheet) -> pd.Series:
    names = unguarded(sheet.text("player"))
    names = names.str.replace("’", "'")  # the apostrophe that a keyboard types
    sheet.require(~names.str.contains(r"[\x00-\x1f]"), "player", "holds a control character")
    sheet.require(~names.str.casefold().duplicated(), "player", "is named twice")
    fits = names.str.len() <= MAX_NAME_LENGTH
    sheet.require(fits, "player", f"is longer than {MAX_NAME_LENGTH} characters")
    return names


def _read_minutes(sheet: Sheet, column: str, blank: float) -> pd.Series:
    """A limit on each player's minutes. `blank` is the limit that an empty cell stands for."""
    minutes = sheet.minutes(column, blank)
    sheet.require(minutes >= 0, column, "is negative")
    is_share = minutes.between(0, 1, inclusive="neither")
    sheet.require(~is_share, column, "is under a minute; give minutes, not a share of the game")
    return minutes
