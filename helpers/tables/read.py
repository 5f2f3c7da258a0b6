"""Find the tables of known layouts in a CSV, xlsx, JSON or parquet file, or in a DataFrame."""

import csv
import io
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain, pairwise
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from .. import paths
from .layout import HEADER_WITHIN_ROWS, Layout, Place, Table, key, tabulate
from .rows import UNCALCULATED, XLSX_SUFFIXES, decode, from_rows, table_below, top_rows, worksheets
from .sheet import Sheet, each

MAX_SHEET_BYTES = 20_000_000
MAX_PARQUET_CELLS = 250_000_000
Content: TypeAlias = bytes | pd.DataFrame | dict[str, Any] | list[Any]
"""A file's bytes, a table, or JSON that has been parsed."""
JoinHeader: TypeAlias = Callable[[list[str], list[str]], list[str]]
"""From an upper and a lower row, the one header that they make together; or else the lower row."""
_SLIP_SIMILARITY = 0.7
"""On difflib's scale from 0 to 1, this allows for two swapped letters in a word of four."""


class NoSuchTable(ValueError):
    """The source could be read, and has no header of any layout that was asked for."""


class NearlyATable(NoSuchTable):
    """A header has most of the columns of one of several layouts."""


def _lower_row(upper: list[str], lower: list[str]) -> list[str]:
    return lower


class _Search:
    """Tries headers against layouts, and remembers the nearest miss for the error."""

    def __init__(self, file: str, layouts: Sequence[Layout], join_header: JoinHeader) -> None:
        self.file = file
        self.layouts = layouts
        self.join_header = join_header
        self.misses: list[tuple[Collection[Any], Place]] = []

    def layout_of(self, header: Collection[Any], place: Place) -> Layout | None:
        """The first layout whose required columns are all in a header, if there is one."""
        for layout in self.layouts:
            if not layout.missing(header):
                return layout
        self.misses.append((header, place))
        return None

    def error(self) -> NoSuchTable:
        """Says what the header that came nearest to a layout lacks."""
        attempts = [
            (layout, layout.missing(header), place)
            for header, place in [((), Place(self.file)), *self.misses]
            for layout in self.layouts
        ]
        shares_missing = [len(missing) / len(layout.required) for layout, missing, _ in attempts]
        layout, missing, place = attempts[shares_missing.index(min(shares_missing))]
        lacks = ", ".join(missing)
        if len(self.layouts) == 1:
            return NoSuchTable(f"{place.where}: found no column headed {lacks}.")
        if layout.by_hand and self.misses:
            return NoSuchTable(self._headings_found())
        if min(shares_missing) < 0.5:
            return NearlyATable(
                f"{place.where}: it is like a {layout.name} table, but lacks {lacks}."
            )
        return NoSuchTable(f"{self.file}: its columns are not those of any format read here.")

    def _headings_found(self) -> str:
        """Shows the row that is most like a header, and what a slip in it may stand for."""
        known = [name for layout in self.layouts for name in (*layout.required, *layout.aliases)]

        def nearest_known(header: Collection[Any]) -> dict[Any, str]:
            return {
                heading: near
                for heading in header
                for near in get_close_matches(key(str(heading)), known, 1, _SLIP_SIMILARITY)
            }

        header, place = max(
            self.misses, key=lambda miss: (len(nearest_known(miss[0])), len(miss[0]))
        )
        found = ", ".join(filter(None, map(str, header))) or "none"
        slips = [
            f" The nearest known one to {heading} is {near}."
            for heading, near in nearest_known(header).items()
            if not self.layouts[0].column_headed(heading) and key(heading) != near
        ]
        return f"{place.where}: the headings found are {found:.300}.{''.join(slips)}"


def as_pandas(source: Any) -> Any:
    """Another library's table, such as polars' or Arrow's, as pandas'. All else is unchanged."""
    is_pandas = isinstance(source, pd.DataFrame | pd.Series)
    if is_pandas or not hasattr(source, "__arrow_c_stream__"):
        return source
    return pa.table(source).to_pandas()


def read_tables(
    name: str, content: Content, layouts: Sequence[Layout], join_header: JoinHeader = _lower_row
) -> list[Table]:
    """Every table in a file, each under the first of `layouts` that fits. There is at least one."""
    search = _Search(name, layouts, join_header)
    suffix = PurePath(name).suffix.lower()
    try:
        if isinstance(content, bytes) and suffix == ".json":
            content = json.loads(decode(name, content))
        if isinstance(content, bytes) and suffix == ".parquet":
            content = _parse_parquet(name, content)
        if isinstance(content, pd.DataFrame):
            found = _from_frame(content, search)
        elif not isinstance(content, bytes):
            found = _from_json(content, search, {})
        elif suffix in XLSX_SUFFIXES:
            found = _from_xlsx(content, search)
        else:
            found = _from_text(decode(name, content), search)
        tables = list(found)
    except (csv.Error, json.JSONDecodeError, pa.ArrowException, RecursionError) as error:
        raise ValueError(f"{name}: {error}") from error
    if not tables:
        raise search.error()
    return tables


def read_sheets(
    source: str | Path | pd.DataFrame, *layouts: Layout, join_header: JoinHeader = _lower_row
) -> list[Sheet]:
    """The tables in a small file, such as a roster, that fit a layout: one for each worksheet."""
    source = as_pandas(source)
    if isinstance(source, pd.DataFrame):
        name = f"The {layouts[0].name} table"
        content = source
    else:
        name = Path(source).name
        content = file_bytes(source)
    sheets = [Sheet.of(table) for table in read_tables(name, content, layouts, join_header)]
    filled = [sheet for sheet in sheets if len(sheet.cells)]
    if not filled:
        raise ValueError(f"{name} has no rows below its header.")
    return filled


def file_bytes(path: str | Path) -> bytes:
    """A small file's contents. One that is missing or too large is refused."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise ValueError(f"There is no file {path.absolute()}.")
    if path.stat().st_size > MAX_SHEET_BYTES:
        limit = MAX_SHEET_BYTES // 10**6
        raise ValueError(f"{path.name} is over the limit of {limit} MB for a table.")
    return path.read_bytes()


def printed_table(name: str, **options: Any) -> pd.DataFrame:
    """A table that one of the two studies prints, such as "hughes_table07", from `data/raw`.

    The `options` are those of `pandas.read_csv`.
    """
    return pd.read_csv(paths.PRINTED / f"{name}.csv", **options)


def _from_text(content: str, search: _Search) -> Iterator[Table]:
    row_above: dict[str, list[str]] = {}
    for row, number, delimiter in top_rows(content):
        header = search.join_header(row_above.get(delimiter, []), row)
        row_above[delimiter] = row
        place = Place(search.file, row=number)
        if layout := search.layout_of(header, place):
            yield table_below(layout, place, header, content, delimiter)
            return


def _from_xlsx(content: bytes, search: _Search) -> Iterator[Table]:
    pages = worksheets(search.file, content)
    for title, rows in pages.items():
        for number, (above, row) in enumerate(pairwise([[], *rows[:HEADER_WITHIN_ROWS]]), 1):
            header = search.join_header(above, row)
            place = Place(search.file, title if len(pages) > 1 else "", number)
            if layout := search.layout_of(header, place):
                table = from_rows(layout, place, header, rows[number:])
                _refuse_uncalculated(table)
                yield table
                break


def _refuse_uncalculated(table: Table) -> None:
    for column in table.layout.columns:
        row = table.columns[column].index(UNCALCULATED).as_py()
        if row >= 0:
            problem = "the formula has no stored value; open the file in a spreadsheet and save it"
            raise Sheet.of(table).error(table.place.row + 1 + row, column, problem)


def _from_json(node: Any, search: _Search, context: dict[str, Any]) -> Iterator[Table]:
    """Every list of records, and every list of rows under `headers`, however deep they lie.

    A record inherits the plain fields of the objects around it, such as its game's id.
    """
    place = Place(search.file)
    if (rows := _rows_under_headers(node)) is not None:
        header = list(map(str, node["headers"]))
        if layout := search.layout_of(header, place):
            yield from_rows(layout, place, header, rows)
    elif isinstance(node, dict):
        plain = {name: value for name, value in node.items() if not isinstance(value, dict | list)}
        for value in node.values():
            yield from _from_json(value, search, context | plain)
    elif isinstance(node, list) and node and all(isinstance(item, dict) for item in node):
        if _rows_under_headers(node[0]) is not None:
            yield from _from_json(dict(enumerate(node)), search, context)
            return
        # A group of fields, such as a player's statistics, counts as the record's own.
        for group in [name for name, value in node[0].items() if isinstance(value, dict)]:
            node = [row | row[group] if isinstance(row.get(group), dict) else row for row in node]
        if layout := search.layout_of(dict.fromkeys(chain(*node, context)), place):
            yield from_records(layout, place, node, context)


def from_records(
    layout: Layout, place: Place, records: Sequence[Mapping[str, Any]], shared: Mapping[str, Any]
) -> Table:
    """The table of JSON records or XML attributes, which inherit the `shared` fields."""
    header = list(dict.fromkeys(chain(*records, shared)))

    def column_at(at: int) -> pa.Array:
        field = header[at]
        inherited = shared.get(field)
        return layout.text([record.get(field, inherited) for record in records])

    return tabulate(layout, place, header, len(records), column_at)


def _rows_under_headers(node: Any) -> list[list[Any]] | None:
    """The rows of a table as stats.nba.com sends it, if the node is one."""
    if not (isinstance(node, dict) and isinstance(node.get("headers"), list)):
        return None
    rows = node.get("rowSet", node.get("data"))
    width = len(node["headers"])
    if isinstance(rows, list) and all(isinstance(row, list) and len(row) == width for row in rows):
        return rows
    return None


def _parse_parquet(name: str, content: bytes) -> pd.DataFrame:
    size = parquet.read_metadata(pa.BufferReader(content))
    if size.num_rows * size.num_columns > MAX_PARQUET_CELLS:
        raise ValueError(f"{name} has over {MAX_PARQUET_CELLS:,} cells; split it by season.")
    return pd.read_parquet(io.BytesIO(content))


def _from_frame(frame: pd.DataFrame, search: _Search) -> Iterator[Table]:
    place = Place(search.file)
    header = list(frame.columns)
    if layout := search.layout_of(header, place):

        def as_text(column: pd.Series) -> pd.Series:
            cells = column.astype("str").str.strip()
            return cells.mask(cells.isin(list(layout.blanks)))

        def column_at(at: int) -> pa.Array:
            column = frame.iloc[:, at]
            # Numbers are slow to write out, and repeat. Objects may be lists, which have no hash.
            cells = as_text(column) if column.dtype == object else each(column, as_text)
            return pa.array(cells, pa.large_string())

        yield tabulate(layout, place, header, len(frame), column_at)
