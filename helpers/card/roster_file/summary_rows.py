"""The rows of totals and averages that a spreadsheet adds, which must not become players."""

import numpy as np
import pandas as pd

from ...tables import Sheet
from .headings import TIMES

_LABEL = r"((grand|team|squad|overall) )*(totals?|sum|averages?|avg|mean|team)[.:]?"
_ROUNDING = 0.01
"""The share by which a rounded total or average may differ from the exact one."""


def find_summary_rows(sheet: Sheet) -> pd.Series:
    """True for each row that is labelled as a summary, or whose times are the others' total.

    Only the first and last rows are judged by their numbers. A row that equals the others' mean
    could be a real player's, so it raises an error that asks the user to settle the matter.
    """
    is_summary = sheet.text("player").str.fullmatch(_LABEL, case=False)
    rest = sheet.only(~is_summary)
    times = pd.DataFrame({test: rest.minutes(test, blank=np.nan, bad=np.nan) for test in TIMES})
    times = times.dropna(axis=1, how="all")
    # With so few different rows, a real player can easily equal the others' mean or total.
    if times.empty or len(times.drop_duplicates()) <= 2:
        return is_summary

    for row in (times.index[0], times.index[-1]):
        others = times.drop(row)
        if np.allclose(times.loc[row], others.sum(), rtol=_ROUNDING):
            is_summary[row] = True
        elif np.allclose(times.loc[row], others.mean(), rtol=_ROUNDING):
            _require_own_value(rest, row)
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
