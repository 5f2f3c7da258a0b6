"""A table as people keep it, in CSV or xlsx. Errors name the file, the row and the column."""

import csv
import datetime as dt
import io
import re
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import pandas as pd

MAX_BYTES = 20_000_000
MAX_XLSX_BYTES, MAX_XLSX_CELLS = 100_000_000, 5_000_000
XLSX = (".xlsx", ".xlsm")
DELIMITERS = ",;\t|"
HEADER_WITHIN_ROWS = 30
NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?"
THOUSANDS = r"[+-]?[1-9]\d{0,2}([.,]\d{3})+"
DAY_AND_MONTH = r"(\d\d?)[/.-] ?(\d\d?)[/.-] ?(\d{4}|\d\d)\b.*"


@dataclass(frozen=True, eq=False)
class Sheet:
    """The converters return a Series by row. A blank cell is an error unless `blank` fills it."""

    name: str
    cells: pd.DataFrame
    """Text ("" where blank), indexed by the file's row numbers, under headers made by `key`."""

    def error(self, row: int, column: str, problem: str) -> ValueError:
        return ValueError(f"{self.name}, row {row}, column {column}: {problem}.")

    def require(self, sound: pd.Series, column: str, problem: str) -> None:
        """Refuse the first row where `sound` is False, quoting its cell before `problem`."""
        if not sound.all():
            row = sound.idxmin()
            raise self.error(row, column, f"{self.cells.at[row, column]!r} {problem}")

    def text(self, column: str, blank: str | None = None) -> pd.Series:
        return self._convert(column, str, blank)

    def numbers(self, column: str, blank: float | None = None) -> pd.Series:
        """Numbers with a decimal point or comma; 45% is 0.45."""
        return self._convert(column, self._number, blank).astype(float)

    def minutes(self, column: str, blank: float | None = None) -> pd.Series:
        """Minutes, from 2.5, 2:30 or 0:02:30."""
        # A spreadsheet takes a typed 2:30 for hours and minutes, and may save it as 2:30:00.
        cells = self.cells.get(column, [])
        hours = any(re.fullmatch(r"0*[1-9]\d*:\d\d:00", cell) for cell in cells)

        def parse(cell: str) -> float:
            if ":" not in cell:
                return self._number(cell)
            typed = cell
            if cell.count(":") == 2:
                typed = cell.removesuffix(":00") if hours else re.sub(r"^0+:", "", cell)
            if not (clock := re.fullmatch(r"(\d*):([0-5]\d([.,]\d+)?)", typed)):
                raise ValueError("is not a time in minutes, such as 2.5 or 2:30")
            return int(clock[1] or 0) + float(clock[2].replace(",", ".")) / 60

        return self._convert(column, parse, blank).astype(float)

    def dates(self, column: str) -> pd.Series:
        """Days. Whether 01/02/2015 is in January must follow from the column's other dates."""
        found = [m for cell in self.cells[column] if (m := re.fullmatch(DAY_AND_MONTH, cell))]
        day_first, month_first = (any(int(m[part]) > 12 for m in found) for part in (1, 2))

        def parse(cell: str) -> pd.Timestamp:
            if parts := re.fullmatch(DAY_AND_MONTH, cell):
                first, second, year = parts.groups()
                if day_first == month_first and int(first) != int(second):
                    raise ValueError("leaves the order of day and month open; write YYYY-MM-DD")
                cell = f"{second}/{first}/{year}" if day_first else f"{first}/{second}/{year}"
            whole = len(re.findall(r"\d+|[^\W\d]+", cell)) >= 3 or re.fullmatch(r"\d{8}", cell)
            day = pd.to_datetime(cell, errors="coerce", format="mixed")
            if not whole or pd.isna(day) or day.year < 1900:
                raise ValueError("is not a date; write YYYY-MM-DD")
            return day.tz_localize(None).normalize()

        return pd.to_datetime(self._convert(column, parse, None))

    def _convert(self, column: str, parse: Callable[[str], Any], blank: Any) -> pd.Series:
        cells = self.cells.get(column, pd.Series("", self.cells.index, name=column))
        parsed = {}
        for row, cell in cells.drop_duplicates().items():
            if not cell and blank is None:
                raise self.error(row, column, "the cell is empty")
            try:
                parsed[cell] = parse(cell) if cell else blank
            except ValueError as problem:
                raise self.error(row, column, f"{cell!r} {problem}") from None
        return cells.map(parsed)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks used by those numbers in the table that can be read in one way only."""
        cells = (c for c in set(self.cells.to_numpy().flat) if not re.fullmatch(THOUSANDS, c))
        return {m[1] for cell in cells if (m := re.fullmatch(r"[+-]?\d*([.,])\d+", cell))}

    def _number(self, cell: str) -> float:
        digits = cell.replace("−", "-").removesuffix("%").strip()
        if grouped := re.fullmatch(THOUSANDS, digits):
            mark = grouped[1][0]
            if mark not in (self._decimal_marks or {"."}):
                raise ValueError(f"is ambiguous: {mark!r} may mark thousands or decimals")
        if not re.fullmatch(NUMBER, digits := digits.replace(",", ".")):
            raise ValueError("is not a number")
        return float(digits) / (100 if cell.endswith("%") else 1)


def key(header: str) -> str:
    """A header without its case, spacing and unit: "Full-Court (min)" is full_court."""
    words = re.sub(r"(?<=.)[(\[].*[)\]]$", "", header.strip()).casefold()
    return "_".join(re.findall(r"[^\W_]+|%", words))


@cache
def bare_key(header: object) -> str:
    """`key` without its word breaks, so that gameId and GAME_ID are one header."""
    return key(str(header)).replace("_", "")


def tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def split(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


def read_sheet(
    path: str | Path, required: Collection[str], aliases: Mapping[str, str] | None = None
) -> Sheet:
    """The table under the first row that has every `required` header, in any worksheet.

    `aliases` maps other spellings of a header to the one wanted, such as {"name": "player"}.
    """
    path = Path(path).expanduser()
    spellings = {name: name for name in required} | dict(aliases or {})
    known = {bare_key(spelling): name for spelling, name in spellings.items()}
    missing, place = list(required), ""
    for rows in readings(path):
        for number, row in enumerate(rows[:HEADER_WITHIN_ROWS], 1):
            headers = [known.get(bare_key(cell), key(cell)) for cell in row]
            absent = [name for name in required if name not in headers]
            if not absent:
                return _table(path.name, headers, dict(enumerate(rows[number:], number + 1)))
            if len(absent) < len(missing):
                missing, place = absent, f", row {number}"
    raise ValueError(f"{path.name}{place}: found no column headed {', '.join(missing)}.")


def _table(name: str, headers: list[str], rows: dict[int, list[str]]) -> Sheet:
    if twice := [header for header in headers if header and headers.count(header) > 1]:
        raise ValueError(f"{name}: two columns are headed {twice[0]}.")
    filled = {}
    for number, row in rows.items():
        cells = [tidy(cell) for cell in row]
        if any(cells[len(headers) :]):
            raise ValueError(f"{name}, row {number} has more cells than the header has columns.")
        if any(cells):
            filled[number] = (cells + [""] * len(headers))[: len(headers)]
    if not filled:
        raise ValueError(f"{name} has no rows below its header.")
    table = pd.DataFrame(list(filled.values()), list(filled), headers)
    return Sheet(name, table[[header for header in headers if header]])


def readings(path: Path) -> Iterator[list[list[str]]]:
    """The rows of each worksheet, or of the text split at each delimiter in turn."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB for a table.")
    content = path.read_bytes()
    if path.suffix.lower() in XLSX:
        yield from worksheets(path.name, content)
        return
    try:
        for delimiter in DELIMITERS:
            yield split(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter)
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f'Cannot read {path.name}: save it as "CSV UTF-8" or xlsx.') from error


def worksheets(name: str, content: bytes) -> Iterator[list[list[str]]]:
    """The rows of each worksheet. A small xlsx file can unzip to, or address, a vast table."""
    from openpyxl import load_workbook

    too_large = ValueError(
        f"{name} expands past the limit of {MAX_XLSX_BYTES // 10**6} MB or "
        f"{MAX_XLSX_CELLS:,} cells for an xlsx file. Save the table alone, as CSV."
    )
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).filelist) > MAX_XLSX_BYTES:
            raise too_large
        spent = 0
        for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs write a wrong size.
            rows, width = [], 1
            for row in sheet.iter_rows():
                rows.append([_as_typed(cell) for cell in row])
                width = max(width, len(row))
                if spent + width * len(rows) > MAX_XLSX_CELLS:
                    raise too_large
            spent += width * len(rows)
            yield [row + [""] * (width - len(row)) for row in rows]
    except (BadZipFile, KeyError, SyntaxError, OSError, zlib.error) as error:
        raise ValueError(f'Cannot read {name}: save it again as xlsx or "CSV UTF-8".') from error


def _as_typed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, dt.time):
        value = dt.datetime.combine(dt.date.min, value) - dt.datetime.min
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        shows_seconds = seconds or "s" in cell.number_format.lower()
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if shows_seconds else "")
    return "" if value is None else str(value)
