"""A file as rows of text: the lines of a delimited file, or what the cells of a workbook show."""

import csv
import datetime as dt
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from statistics import mode
from typing import Any
from zipfile import BadZipFile, ZipFile

import charset_normalizer
import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from .layout import HEADER_WITHIN_ROWS, Layout, Place, Table, tabulate

DELIMITERS = ",;\t|"
UNICODE = ["utf_8", "utf_16"]
"""Excel saves these or cp1252. Left to choose among all, the detector takes cp1252 for cp775."""
TOP_CHARACTERS = 50_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

XLSX_SUFFIXES = (".xlsx", ".xlsm")
MAX_XLSX_BYTES = 100_000_000
MAX_XLSX_CELLS = 5_000_000
UNCALCULATED = "#FORMULA WITH NO STORED VALUE"
"""Stands for a formula that a program wrote, and no spreadsheet has worked out since."""


def decode(name: str, content: bytes, otherwise: str = "cp1252") -> str:
    """A file's bytes as text, in Unicode or `otherwise`. `name` is for the error."""
    # The detector scores a sample for looking like prose, which a table does not, and would then
    # prefer cp1252 to valid UTF-8. With an empty sample, the first that decodes is taken.
    match = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=0,
        cp_isolation=[*UNICODE, otherwise],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise ValueError(f'{name} is not text. Save a table as "CSV UTF-8" or xlsx.')
    return str(match)


def split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Each line's cells."""
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def top_rows(text: str) -> Iterator[tuple[list[str], int, str]]:
    """Each of the first rows, split at each delimiter; with its number from 1 and the delimiter."""
    readers = {mark: split(_lines(text[:TOP_CHARACTERS]), mark) for mark in DELIMITERS}
    for number in range(1, HEADER_WITHIN_ROWS + 1):
        for delimiter, reader in readers.items():
            yield next(reader, []), number, delimiter


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def table_below(
    layout: Layout, place: Place, header: list[str], text: str, delimiter: str
) -> Table:
    """The rows of `text` under its `header`."""
    if layout.by_hand:
        rows = list(split(_lines(text), delimiter))[place.row :]
        _refuse_moved_cells(layout, place, header, rows, delimiter)
        return from_rows(layout, place, header, rows)
    # Arrow cannot skip the space after a delimiter, and would take a quote there for text.
    opening = "".join(islice(_lines(text), place.row + 1))
    if opening.count(f"{delimiter} ") >= len(header) - 1:
        text = re.sub(rf'("[^"\n]*")|(?<=[{delimiter}]) +', r"\1", text)

    names = [str(at) for at in range(len(header))]
    wanted = [names[at] for places in layout.places(header).values() for at in places]
    broken = []

    def skip(line: arrow_csv.InvalidRow) -> str:
        if line.text.strip(f" {delimiter}"):
            broken.append(line.text)
        return "skip"

    table = arrow_csv.read_csv(
        pa.BufferReader(text.encode()),
        arrow_csv.ReadOptions(skip_rows=place.row, column_names=names, use_threads=False),
        arrow_csv.ParseOptions(
            delimiter=delimiter, ignore_empty_lines=False, invalid_row_handler=skip
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(wanted, pa.large_string()),
            include_columns=wanted,
            null_values=list(layout.blanks),
            strings_can_be_null=True,
        ),
    )
    return tabulate(layout, place, header, len(table), lambda at: table[names[at]], broken)


def from_rows(layout: Layout, place: Place, header: list[str], rows: list[list]) -> Table:
    """The table of rows that have already been split into cells."""
    columns = list(zip_longest(header, *rows))
    return tabulate(layout, place, header, len(rows), lambda at: layout.text(columns[at][1:]))


def _refuse_moved_cells(
    layout: Layout, place: Place, header: list[str], rows: list[list[str]], delimiter: str
) -> None:
    """Refuse a row that a stray delimiter, such as the comma in 6,5, has made longer than the rest.

    The cells after it stand under the wrong headings. But a long row that fits the header may just
    fill a column that the others leave off, so it passes unless it looks far more like them once
    two of its cells are joined.
    """
    places = layout.places(header)
    required = 1 + max(places[name][0] for name in layout.required)
    filled = list(filter(any, rows)) or [header]
    usual = min(len(header), mode(map(len, filled)))

    def sizes(row: list[str]) -> np.ndarray:
        """Roughly how large the required cells are: enough to see that they have moved."""
        starts = (re.match(r"\d{1,9}", cell) for cell in (row + [""] * required)[:required])
        return np.log1p([int(start[0]) if start else 0 for start in starts])

    regular = [row for row in filled if len(row) <= usual]
    if len(regular) == len(filled):
        return
    typical = np.median([sizes(row) for row in regular or [header]], axis=0)
    for number, row in enumerate(rows, place.row + 1):
        if len(row) <= usual:
            continue
        overflows = len(row) > len(header)
        oddness = {}  # of the row, by the decimal number that joining two of its cells would make
        for at in range(len(header) if overflows else required):
            if re.fullmatch(r"-?\d+,\d+", decimal := delimiter.join(row[at : at + 2])):
                oddness[decimal] = abs(sizes([*row[:at], decimal, *row[at + 2 :]]) - typical).sum()
        likeliest = min(oddness, key=oddness.__getitem__, default="")
        if likeliest and (overflows or oddness[likeliest] < abs(sizes(row) - typical).sum() / 2):
            advice = (
                f"the other rows or the header. If {likeliest} is one number, write it with a "
                "point; if not, give every row the same number of commas."
            )
        elif "".join(row[len(header) :]).strip():
            advice = (
                "the header has columns. Give each column a heading; or, if this row is part of a "
                "second table, delete that table."
            )
        else:
            continue
        about = [row[at] for at in places.get(str(layout.subject), []) if at < len(row)]
        subject = f" ({about[0]})" if about else ""
        raise ValueError(f"{place.name}, row {number}{subject} has more cells than {advice}")


# Workbooks


def worksheets(name: str, content: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible worksheet, by its title."""
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).filelist) > MAX_XLSX_BYTES:
            raise _too_large(name)
        sheets: dict[str, list[list[str]]] = {}
        for title, cells in _xlsx_rows(name, content, stored_values=False):
            sheets.setdefault(title, []).append([_as_shown(cell) for cell in cells])
        rows = [row for sheet in sheets.values() for row in sheet]
        # openpyxl gives a formula or its value, never both, so formulas cost a second pass.
        if any(UNCALCULATED in row for row in rows):
            for row, (_, cells) in zip(
                rows, _xlsx_rows(name, content, stored_values=True), strict=True
            ):
                for at, cell in enumerate(cells):
                    # A formula that gave "" is stored as text; one never worked out, as a number.
                    if cell.value is not None or cell.data_type != "n":
                        row[at] = _as_shown(cell)
        return sheets
    except (BadZipFile, KeyError, SyntaxError, OSError, zlib.error) as error:
        raise ValueError(f'Cannot read {name}: save it again as xlsx or "CSV UTF-8".') from error


def _xlsx_rows(name: str, content: bytes, stored_values: bool) -> Iterator[tuple[str, Any]]:
    """Each row's worksheet and cells. A small file can address a vast table."""
    from openpyxl import load_workbook  # slow to import, and most tables are CSV

    cells_before = 0
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=stored_values)
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Some programs write a wrong size.
        width = 1
        area = 0
        for row, cells in enumerate(sheet.iter_rows(), 1):
            width = max(width, len(cells))
            area = width * row
            if cells_before + area > MAX_XLSX_CELLS:
                raise _too_large(name)
            yield sheet.title, cells
        cells_before += area


def _as_shown(cell: Any) -> str:
    if cell.data_type == "f":
        return UNCALCULATED
    value = cell.value
    if isinstance(value, dt.time):
        value = dt.datetime.combine(dt.date.min, value) - dt.datetime.min
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        shows_seconds = seconds or "s" in cell.number_format.lower()
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if shows_seconds else "")
    if isinstance(value, int | float) and cell.number_format.endswith("%"):
        return f"{100 * value:.12g}%"
    return "" if value is None else str(value)


def _too_large(name: str) -> ValueError:
    return ValueError(
        f"{name} expands past the limit of {MAX_XLSX_BYTES // 10**6} MB or {MAX_XLSX_CELLS:,} "
        "cells for an xlsx file. Save the table alone, as CSV."
    )
