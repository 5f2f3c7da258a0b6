"""A table's text, turned into numbers, minutes and dates. Errors name the file, row and column.

A column of dates has one order of day, month and year, or it is refused. A spreadsheet takes a
typed 2:30 for half past two, and may save it as 2:30:00 or 2:30:00 AM. We call such a cell
*shifted*: its hours are really minutes, and its minutes seconds.
"""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import sqrt
from typing import Any

import pandas as pd

from .layout import Place, Table

NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?"
THOUSANDS = r"[+-]?[1-9]\d{0,2}([.,]\d{3})+"
MINUTES_IN = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1 / 60),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 1),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 60),
}
_SHIFTED = r"0*([1-9]\d*):([0-5]\d):00"
_UNDER_AN_HOUR = r"0+:([0-5]\d):00"
"""Either shifted, and so under a minute; or an honest count of whole minutes."""
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_ALL_NUMBERS = r"(?<![\d:./-])(\d\d?)[/. -] ?(\d\d?)[/. -] ?(\d{4}|\d\d)(?![\d:])"
"""A date whose parts do not say which is which, such as 03/04/2024 or 24-03-04."""
_YEAR_FIRST = r"\d{4}-(\d\d)-(\d\d)\b.*"
_WRITE_ISO = "write YYYY-MM-DD"


def each(column: pd.Series, convert: Callable[[pd.Series], Any]) -> Any:
    """`convert(column)`, worked out once for each distinct value: a table repeats itself.

    A column that is already as it is wanted is not built again.
    """
    codes, values = pd.factorize(column, use_na_sentinel=False)
    distinct = pd.Series(values, dtype=column.dtype)
    converted = convert(distinct.copy())
    if distinct.equals(converted):
        return column.rename(None)
    return converted.take(codes).set_axis(column.index)


def tidy(cell: str) -> str:
    """A cell with single spaces, and with its accents written in one way."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


@dataclass(frozen=True, eq=False)
class Sheet:
    """The converters return a Series by row. A blank cell is an error unless `blank` fills it."""

    place: Place
    cells: pd.DataFrame
    """Text ("" where blank), indexed by the file's row numbers."""
    headings: dict[str, str]
    """The columns that the file has, in its order, each with its heading as typed."""
    subject: str | None = None
    """The column that says who or what a row is about."""
    used: set[str] = field(default_factory=set)
    """The columns that have been converted, here or in a part of this sheet. One that was only
    tried, with `bad` for its other text, does not count."""

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        """The table's rows that are not empty. It may have no broken ones."""
        if table.broken:
            problem = f"a row has too few or too many cells: {table.broken[0]:.80}"
            raise ValueError(f"{table.place.name}: {problem}")

        def tidied(text: pd.Series) -> pd.Series:
            return text.fillna("").map(tidy).astype("str")

        columns = table.columns.to_pandas().astype("str")
        cells = pd.DataFrame({name: each(column, tidied) for name, column in columns.items()})
        cells.index += table.place.row + 1
        filled = (cells != "").any(axis=1)
        return cls(table.place, cells[filled], table.headings, table.layout.subject)

    @property
    def name(self) -> str:
        """The file and worksheet, as an error names them."""
        return self.place.name

    @property
    def filled_columns(self) -> list[str]:
        """The file's columns that have something in some row."""
        return [column for column in self.headings if (self.cells[column] != "").any()]

    def only(self, rows: pd.Series) -> "Sheet":
        """The rows marked in a mask."""
        return replace(self, cells=self.cells[rows])

    def filled(self, column: str) -> "Sheet":
        """The rows that have something in a column."""
        return self.only(self.cells[column] != "")

    def error(self, row: int, column: str, problem: str) -> ValueError:
        """An error that says where in the file the `problem` is."""
        about = self.cells.at[row, self.subject] if self.subject not in (None, column) else ""
        where = f"row {row} ({about})" if about else f"row {row}"
        heading = self.headings.get(column, column)
        stop = "" if problem.endswith((".", "?")) else "."
        return ValueError(f"{self.name}, {where}, column {heading}: {problem}{stop}")

    def require(self, sound: pd.Series, column: str, problem: str) -> None:
        """Refuse the first row where `sound` is False, quoting its cell before `problem`."""
        if not sound.all():
            row = sound.idxmin()
            cell = self.cells.at[row, column]
            raise self.error(row, column, f"{repr(cell) if cell else 'the cell'} {problem}")

    def text(self, column: str, blank: str | None = None) -> pd.Series:
        """A column's cells as they were typed."""
        return self.convert(column, str, blank).astype("str")

    def numbers(self, column: str, blank: float | None = None, bad: Any = None) -> pd.Series:
        """Numbers with a decimal point or comma; 45% is 0.45. `bad` stands in for other text."""
        return self.convert(column, self._number, blank, bad).astype(float)

    def minutes(self, column: str, blank: float | None = None, bad: Any = None) -> pd.Series:
        """Minutes, from 2.5, 2:30, 0:02:30 or 150 s; or from 150, under a heading in seconds."""
        heading = self.headings.get(column, column)
        in_percent = "%" in heading or "percent" in heading.casefold()
        unit = _unit_of(heading)
        shifted = _shifted(self.cells[column].unique())
        any_shifted = bool(_shifted(self._distinct))

        def parse(cell: str) -> float:
            if in_percent or cell.endswith("%"):
                raise ValueError("is a percentage; give it in minutes")
            if ":" not in cell:
                measured = re.fullmatch(r"(.*\d) ?([a-z]+)\.?", cell.casefold())
                if measured and measured[2] in MINUTES_IN:
                    return self._number(measured[1]) * MINUTES_IN[measured[2]]
                return self._number(cell) * unit
            clock = _on_24_hours(cell)
            if either := re.fullmatch(_UNDER_AN_HOUR, clock):
                return _among_shifted(int(either[1]), shifted) if any_shifted else int(either[1])
            return _clock_minutes(clock)

        return self.convert(column, parse, blank, bad).astype(float)

    def dates(self, column: str, blank: Any = None) -> pd.Series:
        """Days. Whether 01/02/2015 is in January must follow from the column's other dates."""
        parse = _date_parser(self.cells[column].unique())
        return pd.to_datetime(self.convert(column, parse, blank))

    def convert(
        self, column: str, parse: Callable[[str], Any], blank: Any, bad: Any = None
    ) -> pd.Series:
        """Each cell as `parse` reads it. Its ValueError says what is wrong with the cell."""
        if bad is None:
            self.used.add(column)
        cells = self.cells[column]

        def read(cell: str) -> Any:
            if not cell and blank is None:
                raise self.error(cells.index[cells == cell][0], column, "the cell is empty")
            try:
                return parse(cell) if cell else blank
            except ValueError as problem:
                if bad is not None:
                    return bad
                row = cells.index[cells == cell][0]
                raise self.error(row, column, f"{cell!r} {problem}") from None

        return each(cells, lambda distinct: distinct.map(read))

    @cached_property
    def _distinct(self) -> set[str]:
        return {cell for _, column in self.cells.items() for cell in column.unique()}

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks used by those numbers in the table that can be read in one way only."""
        plain = (cell for cell in self._distinct if not re.fullmatch(THOUSANDS, cell))
        decimals = (re.fullmatch(r"[+-]?\d*([.,])\d+", cell) for cell in plain)
        return {decimal[1] for decimal in decimals if decimal}

    def _number(self, cell: str) -> float:
        digits = cell.replace("−", "-").removesuffix("%").strip()
        if grouped := re.fullmatch(THOUSANDS, digits):
            mark = grouped[1][0]
            if mark not in (self._decimal_marks or {"."}):
                raise ValueError(f"is ambiguous: {mark!r} may mark thousands or decimals")
        digits = digits.replace(",", ".")
        if not re.fullmatch(NUMBER, digits):
            raise ValueError("is not a number")
        return float(digits) / (100 if cell.endswith("%") else 1)


# Lengths of time


def _unit_of(heading: str) -> float:
    """The minutes in a heading's unit: its last word, as in "recovery (sec)"."""
    words = re.findall(r"[a-z]+|:", heading.casefold().replace("'s", ""))
    is_clock = ":" in words[:-1]  # as in "(m:s)"
    return 1 if is_clock or not words else MINUTES_IN.get(words[-1], 1)


def _on_24_hours(cell: str) -> str:
    if twelve := re.fullmatch(r"(\d\d?)(:[\d:]+) ?([ap])\.?m\.?", cell.casefold()):
        hour, rest, half = twelve.groups()
        hours_before = 12 if half == "p" else 0
        return f"{hours_before + int(hour) % 12}{rest}"
    return cell


def _clock_minutes(clock: str) -> float:
    match = re.fullmatch(_SHIFTED, clock)
    match = match or re.fullmatch(r"(?:0+:)?(\d*):([0-5]\d(?:[.,]\d+)?)", clock)
    if not match:
        raise ValueError("is not a time in minutes, such as 2.5 or 2:30")
    return int(match[1] or 0) + float(match[2].replace(",", ".")) / 60


def _shifted(cells: Collection[str]) -> list[float]:
    clocks = (_on_24_hours(cell) for cell in cells if ":" in cell)
    return [_clock_minutes(clock) for clock in clocks if re.fullmatch(_SHIFTED, clock)]


def _among_shifted(count: int, shifted: list[float]) -> float:
    """0:45:00 is 45 seconds, if that is nearer than 45 minutes to its column's shortest time."""
    halfway = count / sqrt(60)  # between the two readings, as a ratio
    if count and not (shifted and min(shifted) < halfway):
        raise ValueError(
            f"may be {count} minutes or {count} seconds, since other times are written in another "
            "way; write it as a number of minutes"
        )
    return count / 60


# Dates


def _date_parser(column: Collection[str]) -> Callable[[str], pd.Timestamp]:
    """Reads a cell of `column` as a day."""
    unordered = {
        cell: match.groups() for cell in column if (match := re.search(_ALL_NUMBERS, cell))
    }
    readings = {
        cell: {order: day for order in ("dmy", "mdy", "ymd") if (day := _day(cell, parts, order))}
        for cell, parts in unordered.items()
    }
    # Games fall on more days than years, so a first part that varies more than the last is no year.
    first, last = ({parts[at] for parts in unordered.values()} for at in (0, 2))
    possible = {"dmy", "mdy"} if len(first) > len(last) else {"dmy", "mdy", "ymd"}
    orders = possible.intersection(*(days for days in readings.values() if possible & set(days)))
    half_converted = _half_converted(column, unordered)

    def parse(cell: str) -> pd.Timestamp:
        if cell not in readings:
            return _self_evident(cell)
        if not readings[cell]:
            raise ValueError(f"is not a date; {_WRITE_ISO}")
        if half_converted:
            raise ValueError(
                "is text among dates whose day and month a spreadsheet may have swapped; "
                f"check them all, and {_WRITE_ISO}"
            )
        days = {day for order, day in readings[cell].items() if order in orders}
        if len(days) != 1:
            raise ValueError(f"leaves the order of day, month and year open; {_WRITE_ISO}")
        return pd.Timestamp(days.pop())

    return parse


def _day(cell: str, parts: tuple[str, ...], order: str) -> dt.date | None:
    """The day under an order such as "dmy", unless there is none or its weekday is another."""
    named = dict(zip(order, parts, strict=True))
    year = "%Y" if len(named["y"]) == 4 else "%y"
    try:
        day = dt.datetime.strptime("{y}-{m}-{d}".format(**named), f"{year}-%m-%d").date()
    except ValueError:
        return None
    stated = re.findall(rf"\b({'|'.join(WEEKDAYS)})", cell.casefold())
    return day if stated in ([], [WEEKDAYS[day.weekday()]]) else None


def _half_converted(column: Collection[str], unordered: dict[str, tuple[str, ...]]) -> bool:
    """A spreadsheet set for the other order swaps every date that it can, and leaves the rest."""
    stored = [match.groups() for cell in column if (match := re.fullmatch(_YEAR_FIRST, cell))]
    all_swappable = all(int(day) <= 12 for _, day in stored)
    some_would_change = any(month != day for month, day in stored)
    rest_impossible = all(max(map(int, parts[:2])) > 12 for parts in unordered.values())
    return all_swappable and some_would_change and rest_impossible


def _self_evident(cell: str) -> pd.Timestamp:
    """A date that begins with its four-digit year, or names its month."""
    cell = re.sub(r"^(\d{8})[.,]0$", r"\1", cell)  # a trip through floating point
    whole = len(re.findall(r"\d+|[^\W\d]+", cell)) >= 3 or re.fullmatch(r"(19|20)\d{6}", cell)
    day = pd.to_datetime(cell, errors="coerce", format="mixed")
    if not whole or pd.isna(day) or day.year < 1900:
        raise ValueError(f"is not a date; {_WRITE_ISO}")
    return day.tz_localize(None).normalize()
