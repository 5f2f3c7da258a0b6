"""A table of many rows, converted a whole column at a time.

A column of plain numbers or dates never becomes Python's text. Any other goes to a `Sheet`, which
knows how people write and words the errors. So the two give the same answers.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from .layout import BLANKS, Table
from .sheet import Sheet, tidy

_PLAIN_NUMBER = r"^-?\d+(\.(\d\d?|\d{4,}))?$"
"""Not one with three decimals, since the point in 1.500 may mark thousands."""
_PLAIN_DAY = r"^\d{4}-\d\d-\d\d$"
_LARGEST_PLAIN = 1e15
_CODES = pa.dictionary(pa.int32(), pa.large_string())
_FIRST_DAY = np.datetime64("1900-01-01")


class LargeSheet:
    """The converters return arrays that go with `rows`. Blanks are treated as by a `Sheet`."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._columns = table.columns
        first_row = table.place.row + 1
        self.rows: pd.Index = pd.RangeIndex(first_row, first_row + len(table.columns))
        """The file's numbers for the rows that are not empty."""
        _, first_cells = self.coded(table.layout.required[:1], may_be_blank=True)
        if (first_cells == "").any():
            self.rows = self.sheet.cells.index
            self._columns = table.columns.take(self.rows.to_numpy() - first_row)

    @cached_property
    def sheet(self) -> Sheet:
        """The whole table as text, which is slow to make."""
        return Sheet.of(self._table)

    def require(self, sound: np.ndarray | pd.Series, column: str, problem: str) -> None:
        """As `Sheet.require`. An array goes with `rows`, and a Series has its own row numbers."""
        if not sound.all():
            by_row = sound if isinstance(sound, pd.Series) else pd.Series(sound, self.rows)
            self.sheet.require(by_row, column, problem)

    def coded(
        self, columns: Sequence[str], may_be_blank: bool = False
    ) -> tuple[np.ndarray, pd.Series]:
        """(rows, columns) a number for each cell, and the text that the numbers stand for."""
        chunks = [chunk for name in columns for chunk in _as_codes(self._columns[name]).chunks]
        coded = pa.chunked_array(chunks, _CODES).combine_chunks()
        texts = [tidy(cell) for cell in coded.dictionary.to_pylist()]
        codes = coded.indices.fill_null(len(texts)).to_numpy()
        if coded.null_count:
            texts.append("")
        if "" in texts and not may_be_blank:
            for name in columns:
                self.sheet.text(name)  # It refuses the first blank.
        return codes.reshape(len(columns), len(self.rows)).T, pd.Series(texts, dtype="str")

    def is_blank(self, column: str) -> bool:
        """Whether a column has nothing in any row."""
        cells = self._cells(column)
        if _is_text(cells):
            return not any(tidy(cell or "") for cell in cells.unique().to_pylist())
        return cells.null_count == len(cells)

    def numbers(self, column: str, blank: float | None = None) -> np.ndarray:
        """As `Sheet.numbers`."""
        numbers = self._plain_numbers(column)
        has_blanks = self._columns[column].null_count > 0
        if numbers is None or (has_blanks and blank is None):
            return self.sheet.numbers(column, blank).to_numpy()
        return np.nan_to_num(numbers, nan=blank or 0) if has_blanks else numbers

    def numbers_if_known(self, column: str) -> np.ndarray:
        """Numbers, with NaN where a cell is empty or has a word for that, such as R's NA."""
        numbers = self._plain_numbers(column)
        if numbers is not None:
            return numbers
        known = self.sheet.only(~self.sheet.cells[column].isin(BLANKS))
        return known.numbers(column).reindex(self.rows).to_numpy()

    def dates(self, column: str) -> np.ndarray:
        """As `Sheet.dates`, with NaT where a cell is empty."""
        days = self._plain_days(column)
        if days is None or (days < _FIRST_DAY).any():
            days = self.sheet.filled(column).dates(column).reindex(self.rows).to_numpy()
        return days.astype("datetime64[s]")

    def _cells(self, column: str) -> pa.ChunkedArray:
        cells = self._columns[column]
        return cells.cast(pa.large_string()) if pa.types.is_dictionary(cells.type) else cells

    def _plain_numbers(self, column: str) -> np.ndarray | None:
        cells = self._cells(column)
        if pa.types.is_timestamp(cells.type) or not _is_plain(cells, _PLAIN_NUMBER):
            return None
        numbers = cells.cast(pa.float64(), safe=False).to_numpy()
        return None if (np.abs(numbers) > _LARGEST_PLAIN).any() else numbers

    def _plain_days(self, column: str) -> np.ndarray | None:
        cells = self._cells(column)
        if pa.types.is_timestamp(cells.type):
            return cells.to_numpy().astype("datetime64[D]")
        if not _is_text(cells) or not _is_plain(cells, _PLAIN_DAY):
            return None
        try:
            return cells.cast(pa.date32()).to_numpy()
        except pa.ArrowInvalid:  # such as the 30th of February
            return None


def _is_text(cells: pa.ChunkedArray) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def _is_plain(cells: pa.ChunkedArray, pattern: str) -> bool:
    """Whether a column has a type of its own, or else each of its filled cells fits a pattern."""
    if not _is_text(cells):
        return True
    fits = compute.match_substring_regex(cells.unique(), pattern)
    return compute.all(fits, min_count=0).as_py()


def _as_codes(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_dictionary(cells.type) and not _is_text(cells):
        cells = pa.chunked_array(pa.array(cells.to_pandas().astype("str")))
    return cells.dictionary_encode().cast(_CODES)
