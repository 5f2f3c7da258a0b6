"""A table's text, turned into numbers, minutes and dates. Errors name the file, row and column."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from . import days, durations
from .layout import Place, Table

NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?"
THOUSANDS = r"[+-]?[1-9]\d{0,2}([.,]\d{3})+"


def each(column: pd.Series, convert: Callable[[pd.Series], Any]) -> Any:
    """`convert(column)`, worked out once for each distinct value: a table repeats itself."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    return convert(pd.Series(distinct, dtype=column.dtype)).take(codes).set_axis(column.index)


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
        """The table's rows that are not empty."""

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
        parse = durations.parser(heading, self.cells[column].unique(), self._distinct, self._number)
        return self.convert(column, parse, blank, bad).astype(float)

    def dates(self, column: str) -> pd.Series:
        """Days. Whether 01/02/2015 is in January must follow from the column's other dates."""
        parse = days.parser(self.cells[column].unique())
        return pd.to_datetime(self.convert(column, parse, None))

    def convert(
        self, column: str, parse: Callable[[str], Any], blank: Any, bad: Any = None
    ) -> pd.Series:
        """Each cell as `parse` reads it. Its ValueError says what is wrong with the cell."""
        if bad is None:
            self.used.add(column)
        parsed = {}
        for row, cell in self.cells[column].drop_duplicates().items():
            if not cell and blank is None:
                raise self.error(row, column, "the cell is empty")
            try:
                parsed[cell] = parse(cell) if cell else blank
            except ValueError as problem:
                if bad is None:
                    raise self.error(row, column, f"{cell!r} {problem}") from None
                parsed[cell] = bad
        return self.cells[column].map(parsed)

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
