"""The rows of totals and averages that a table may have, which must not become players."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...tables import Sheet

_LABEL = (
    r"((grand|team|tm|squad|overall|school|season|league|opponents?|opp\.?) )*"
    r"(totals?|sum|averages?|avg|mean|team|opponents?)[.:]*"
)
_ROUNDING = 0.01
"""The share by which a rounded total or average may differ from the exact one."""
_COLUMNS_TO_PROVE_A_SUM = 2
_COLUMNS_TO_PROVE_A_MEAN = 3
"""In fewer columns than these, a real player can equal the others' sum or mean by chance."""


def find_summary_rows(sheet: Sheet, columns: Sequence[str]) -> pd.Series:
    """True for each row that is labelled as a summary, or whose `columns` are the others' total.

    Only the first and last rows are judged by their numbers. A row that equals the others' mean
    could be a real player's, so it raises an error that asks the user to settle the matter.
    """
    is_summary = sheet.cells["player"].str.fullmatch(_LABEL, case=False)
    # A label that spans two cells of a web page is pasted into the first.
    is_summary |= sheet.cells["number"].str.fullmatch(_LABEL, case=False)
    rest = sheet.only(~is_summary)
    numbers = pd.DataFrame({name: rest.minutes(name, blank=np.nan, bad=np.nan) for name in columns})
    numbers = numbers.dropna(axis=1)
    # With so few different rows, a real player can easily equal the others' mean or total.
    if numbers.empty or len(numbers.drop_duplicates()) <= 2:
        return is_summary

    for row in (numbers.index[0], numbers.index[-1]):
        own = numbers.loc[row]
        others = numbers.drop(row)
        is_sum = np.allclose(own, others.sum(), rtol=_ROUNDING)
        is_mean = np.allclose(own, others.mean(), rtol=_ROUNDING)
        is_like_another = (others == own).all(axis=1).any()
        if is_sum and len(own) >= _COLUMNS_TO_PROVE_A_SUM:
            is_summary[row] = True
        elif is_mean and len(own) >= _COLUMNS_TO_PROVE_A_MEAN:
            _require_own_value(rest, row)
        elif (is_sum or is_mean) and own.any() and not is_like_another:
            what = "sum" if is_sum else "mean"
            doubt = f"this is the {what} of the other rows. If it is no player, delete it"
            warnings.warn(str(sheet.error(row, own.index[0], doubt)), stacklevel=2)
    return is_summary


def _require_own_value(sheet: Sheet, row: int) -> None:
    """Refuse a row with average times, unless a value of its own shows it to be a player's.

    A coach may well give the team's average times to a player who has not been tested.
    """
    values = sheet.numbers("value", blank=np.nan, bad=np.nan)
    gap = abs(values[row] - values.drop(row).mean())
    has_own_value = gap > _ROUNDING * values.abs().max()  # False if there are no values
    if not has_own_value:
        label = sheet.cells.at[row, "player"]
        raise sheet.error(
            row,
            "player",
            f"{label!r} is the mean of the other rows. "
            "Delete it, or move a real player's row in among them",
        )
