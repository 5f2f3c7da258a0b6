"""The visible worksheets of an xlsx file, as the text that their cells show."""

import datetime as dt
import io
import zlib
from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile, ZipFile

SUFFIXES = (".xlsx", ".xlsm")
MAX_BYTES = 100_000_000
MAX_CELLS = 5_000_000
UNCALCULATED = "#FORMULA WITH NO STORED VALUE"
"""Stands for a formula that a program wrote, and no spreadsheet has worked out since."""

Rows = list[list[str]]


def worksheets(name: str, content: bytes) -> dict[str, Rows]:
    """The rows of each visible worksheet, by its title."""
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).filelist) > MAX_BYTES:
            raise _too_large(name)
        sheets: dict[str, Rows] = {}
        for title, cells in _rows(name, content, stored_values=False):
            sheets.setdefault(title, []).append([_as_shown(cell) for cell in cells])
        rows = [row for sheet in sheets.values() for row in sheet]
        # openpyxl gives a formula or its value, never both, so formulas cost a second pass.
        if any(UNCALCULATED in row for row in rows):
            for row, (_, cells) in zip(rows, _rows(name, content, stored_values=True), strict=True):
                for at, cell in enumerate(cells):
                    # A formula that gave "" is stored as text; one never worked out, as a number.
                    if cell.value is not None or cell.data_type != "n":
                        row[at] = _as_shown(cell)
        return sheets
    except (BadZipFile, KeyError, SyntaxError, OSError, zlib.error) as error:
        raise ValueError(f'Cannot read {name}: save it again as xlsx or "CSV UTF-8".') from error


def _rows(name: str, content: bytes, stored_values: bool) -> Iterator[tuple[str, Any]]:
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
            if cells_before + area > MAX_CELLS:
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
        f"{name} expands past the limit of {MAX_BYTES // 10**6} MB or {MAX_CELLS:,} cells for an "
        "xlsx file. Save the table alone, as CSV."
    )
