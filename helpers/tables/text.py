"""Delimited text: its encoding, its header row, and the rows below."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, zip_longest

import charset_normalizer
import pyarrow as pa
from pyarrow import csv as arrow_csv

from .layout import HEADER_WITHIN_ROWS, Layout, Place, Table, tabulate
from .ragged import refuse_stray_delimiters

DELIMITERS = ",;\t|"
UNICODE = ["utf_8", "utf_16"]
"""Excel saves these or cp1252. Left to choose among all, the detector takes cp1252 for cp775."""
TOP_CHARACTERS = 50_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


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


def split(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    """Each line's cells."""
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


def top_rows(text: str) -> Iterator[tuple[list[str], int, str]]:
    """Each of the first rows, split at each delimiter; with its number from 1 and the delimiter."""
    readers = [
        csv.reader(_lines(text, TOP_CHARACTERS), delimiter=mark, skipinitialspace=True)
        for mark in DELIMITERS
    ]
    for number in range(1, HEADER_WITHIN_ROWS + 1):
        for reader, delimiter in zip(readers, DELIMITERS, strict=True):
            yield next(reader, []), number, delimiter


def _lines(text: str, characters: int) -> Iterator[str]:
    """The lines within the first `characters`, each found only when it is asked for."""
    return (line[0] for line in _LINE.finditer(text, endpos=characters))


def table_below(
    layout: Layout, place: Place, header: list[str], text: str, delimiter: str
) -> Table:
    """The rows of `text` under its `header`."""
    opening = "".join(islice(_lines(text, TOP_CHARACTERS), place.row - 1, place.row + 1))
    # Arrow cannot skip the space after a delimiter, and would take a quote there for text.
    spaced = opening.count(f"{delimiter} ") >= len(header) - 1
    if not (layout.by_hand or spaced):
        return _by_arrow(layout, place, header, text, delimiter)
    rows = split(_lines(text, len(text)), delimiter)[place.row :]
    if layout.by_hand:
        refuse_stray_delimiters(layout, place, header, rows, delimiter)
        return from_rows(layout, place, header, rows)
    broken = [delimiter.join(row) for row in rows if len(row) != len(header) and any(row)]
    whole = [row if len(row) == len(header) else [] for row in rows]
    return from_rows(layout, place, header, whole, broken)


def from_rows(
    layout: Layout, place: Place, header: list[str], rows: list[list], broken: Sequence[str] = ()
) -> Table:
    """The table of rows that have already been split into cells."""
    columns = list(zip_longest(header, *rows))
    return tabulate(
        layout, place, header, len(rows), lambda at: layout.text(columns[at][1:]), broken
    )


def _by_arrow(layout: Layout, place: Place, header: list[str], text: str, delimiter: str) -> Table:
    names, conversion = _as_text(layout, tuple(header))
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
        conversion,
    )
    columns = dict(zip(table.column_names, table.columns, strict=True))
    return tabulate(layout, place, header, len(table), lambda at: columns[names[at]], broken)


@lru_cache(maxsize=16)
def _as_text(layout: Layout, header: tuple[str, ...]) -> tuple[list[str], arrow_csv.ConvertOptions]:
    """A name for each place in a header, and the options that read the layout's places as text."""
    names = [str(at) for at in range(len(header))]
    wanted = [names[at] for places in layout.places(header).values() for at in places]
    return names, arrow_csv.ConvertOptions(
        column_types=dict.fromkeys(wanted, pa.string()),
        include_columns=wanted,
        null_values=list(layout.blanks),
        strings_can_be_null=True,
        check_utf8=False,  # The text has just been encoded.
    )
