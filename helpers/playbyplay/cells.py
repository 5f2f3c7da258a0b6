"""Columns of text as numbers, ids, team codes, clocks and names. A cell may be missing."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from ..names import LEAGUE_CODES, name_key
from ..tables import Sheet, each

_CLOCK = r"^(?:PT)?(?P<minutes>\d+)[M:](?P<seconds>\d+\.?\d*)(?:S|:00)?(?: AM)?$"
_TWELVE_HOUR_CLOCK = r"^12(:.* AM)$|^(12:.*) PM$"
"""A spreadsheet takes a clock for a time of day: 0:40 becomes 12:40 AM, and 12:00 is 12:00 PM."""
_BEHIND_UTC = pd.Timedelta(hours=8)
"""Moves every tip-off, from noon in Europe to late evening on the Pacific, onto its own date."""
_FLAGS = {
    **dict.fromkeys(["1", "1.0", "y", "yes", "t", "true"], True),
    **dict.fromkeys(["0", "0.0", "n", "no", "f", "false"], False),
}


def extract(column: pd.Series, pattern: str) -> pd.DataFrame:
    """The pattern's named groups, as from `str.extract` but several times faster.

    The pattern is in Arrow's dialect, RE2. A group that takes no part in a match is "".
    """
    groups = compute.extract_regex(pa.array(column, pa.large_string()), pattern)
    parts = {group.name: compute.struct_field(groups, group.name) for group in groups.type}
    return pa.table(parts).to_pandas().set_axis(column.index)


def numbers(column: pd.Series) -> pd.Series:
    """Floats, with NaN for text that is not a number. A whole number may end in ",0"."""

    def parse(text: pd.Series) -> pd.Series:
        return pd.to_numeric(text.str.removesuffix(",0"), errors="coerce").astype(float)

    return each(column, parse)


def ids(column: pd.Series) -> pd.Series:
    """Ids as text, without the ".0" that a trip through floating point adds. 0 means nobody."""

    def parse(text: pd.Series) -> pd.Series:
        digits = text.str.removesuffix(".0").str.removesuffix(",0")
        return digits.mask(digits.isin(["", "0"]))

    return each(column, parse)


def flags(column: pd.Series) -> pd.Series:
    """True or False from 1, Y, yes, true and their opposites, and missing from other text."""
    return each(column, lambda text: text.str.lower().map(_FLAGS).astype("boolean"))


def yes_or_no(sheet: Sheet, column: str) -> pd.Series:
    """The `flags` in a column of a user's table, where any other text is refused."""
    cells = sheet.cells[column]
    sheet.require(flags(cells).notna() | (cells == ""), column, "is neither yes nor no")
    return flags(cells)


def team_codes(column: pd.Series) -> pd.Series:
    """The league's three-letter codes, from those of the talk's source or Basketball Reference."""
    return each(column, lambda text: text.str.upper().replace(LEAGUE_CODES))


def clock_seconds(column: pd.Series) -> pd.Series:
    """Seconds from 11:40 or PT11M40.00S. A spreadsheet's 11:40:00 AM is the same time."""

    def parse(text: pd.Series) -> pd.Series:
        as_typed = text.str.replace(_TWELVE_HOUR_CLOCK, r"0\1\2", regex=True)
        clock = extract(as_typed, _CLOCK).astype(float)
        return 60 * clock["minutes"] + clock["seconds"]

    return each(column, parse)


def clock_text(seconds: pd.Series) -> pd.Series:
    """Seconds as a game clock shows them, rounded up: 699.5 is 11:40."""
    whole = np.ceil(seconds).astype(int)
    return whole.map(lambda left: f"{left // 60}:{left % 60:02}").astype("str")


def local_dates(tip_offs: pd.Series) -> pd.Series:
    """The day of each game, from the time of its tip-off written as 2024-03-17T22:10Z."""

    def parse(text: pd.Series) -> pd.Series:
        time = pd.to_datetime(text, errors="coerce", format="ISO8601", utc=True)
        return (time.dt.tz_localize(None) - _BEHIND_UTC).dt.normalize()

    return each(tip_offs, parse)


def name_keys(column: pd.Series) -> pd.Series:
    """Names without accents, case or punctuation, so that two sources can be joined on them."""
    return each(column, lambda names: names.map(name_key, na_action="ignore").astype("str"))
