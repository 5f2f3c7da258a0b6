"""Recognise a CSV, xlsx, JSON or parquet file, or a DataFrame, and load its columns as text."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import PurePath
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv
from pyarrow import parquet

from ..spreadsheet import DELIMITERS, HEADER_WITHIN_ROWS, XLSX, bare_key, split, worksheets

BLANKS = frozenset(["", "NA", "NULL", "null", "NaN", "nan", "None", "<NA>", "#N/A"])
"""How R, databases, Python and spreadsheets write an empty cell."""

MAX_PARQUET_CELLS = 250_000_000


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    blanks: Collection[str] = BLANKS

    @cached_property
    def spellings(self) -> dict[str, str]:
        names = {name: name for name in [*self.required, *self.optional]} | dict(self.aliases)
        return {bare_key(spelling): name for spelling, name in names.items()}

    def find(self, header: Iterable[Any]) -> dict[str, int]:
        """This layout's columns, each with the place of the first heading that stands for it."""
        keys = [*enumerate(map(bare_key, header))][::-1]
        return {self.spellings[key]: place for place, key in keys if key in self.spellings}

    def missing(self, header: Iterable[Any]) -> list[str]:
        found = self.find(header)
        return [name for name in self.required if name not in found]

    def table(self, header: Iterable[Any], size: int, column: Callable[[int], Any]) -> pa.Table:
        """All of the layout's columns. `column` gives the text under a place in the header."""
        found, blank = self.find(header), pa.nulls(size, pa.string())
        names = [*self.required, *self.optional]
        return pa.table({n: column(found[n]) if n in found else blank for n in names})

    def text(self, values: Iterable[Any]) -> pa.Array:
        blanks, cells = self.blanks, ("" if v is None else str(v).strip() for v in values)
        return pa.array([None if cell in blanks else cell for cell in cells], pa.string())


Loaded = tuple[Layout, pa.Table, list[str]]


def load(name: PurePath, content: bytes | pd.DataFrame, layouts: Sequence[Layout]) -> Loaded:
    """The first layout that fits, its columns as text, and the lines that could not be split."""
    if isinstance(content, pd.DataFrame):
        return _load_frame(content, layouts)
    if name.suffix.lower() == ".parquet":
        size = parquet.read_metadata(io.BytesIO(content))
        if size.num_rows * size.num_columns > MAX_PARQUET_CELLS:
            raise ValueError(f"it has over {MAX_PARQUET_CELLS:,} cells; split it by season")
        return _load_frame(pd.read_parquet(io.BytesIO(content)), layouts)
    if name.suffix.lower() == ".json":
        return _load_json(json.loads(content), layouts)
    if name.suffix.lower() in XLSX:
        tops = (
            (row, (rows, top))
            for rows in worksheets(name.name, content)
            for top, row in enumerate(rows[:HEADER_WITHIN_ROWS])
        )
        layout, (rows, top) = _recognise(tops, layouts)
        return layout, _from_rows(layout, rows[top], rows[top + 1 :], top), []
    return _load_csv(content, layouts)


def top_rows(content: bytes) -> Iterator[tuple[list[str], tuple[int, str]]]:
    """Each of a text's first lines, split at each delimiter; with its number and the delimiter."""
    for number, line in enumerate(content[:50_000].splitlines()[:HEADER_WITHIN_ROWS]):
        for mark in DELIMITERS:
            yield split([line.decode("utf-8-sig")], mark)[0], (number, mark)


def _recognise(
    headers: Iterable[tuple[Collection[Any], Any]], layouts: Sequence[Layout]
) -> tuple[Layout, Any]:
    """Of pairs of a possible header and its place: the first layout that fits, and where."""
    nearest, share = "its columns are not those of any format read here", 0.5
    for header, place in headers:
        for layout in layouts:
            if not (missing := layout.missing(header)):
                return layout, place
            if len(missing) / len(layout.required) < share:
                share = len(missing) / len(layout.required)
                nearest = f"it is like a {layout.name} table, but lacks {', '.join(missing)}"
    raise ValueError(nearest)


def _from_rows(layout: Layout, header: list[str], rows: list[list[Any]], top: int = 0) -> pa.Table:
    columns = list(zip_longest(header, *rows))
    return _below(top, layout.table(header, len(rows), lambda n: layout.text(columns[n][1:])))


def _below(top: int, table: pa.Table) -> pa.Table:
    """Note the first row's number in its file, for error messages."""
    return table.replace_schema_metadata({"row": str(top + 2)})


def _load_frame(frame: pd.DataFrame, layouts: Sequence[Layout]) -> Loaded:
    layout, _ = _recognise([(frame.columns, None)], layouts)

    def column(place: int) -> pa.Array:
        text = frame.iloc[:, place].astype("str").str.strip()
        return pa.array(text.mask(text.isin(list(layout.blanks))), pa.string())

    return layout, layout.table(frame.columns, len(frame), column), []


def _load_csv(content: bytes, layouts: Sequence[Layout]) -> Loaded:
    if half := re.search(rb"([\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?)\Z", content[-2:]):
        content = content[: -len(half[0])]  # A download that stopped inside a letter.
    try:
        tops = ((cells, (cells, *place)) for cells, place in top_rows(content))
        layout, (header, top, mark) = _recognise(tops, layouts)
        lines = b"\n".join(content[:50_000].splitlines()[top : top + 2])
        # Arrow cannot skip the space after a delimiter, and would take a quote there for text.
        if lines.count(f"{mark} ".encode()) >= len(header) - 1:
            rows = split(io.StringIO(content.decode("utf-8-sig"), newline=""), mark)[top + 1 :]
            broken = [mark.join(row) for row in rows if len(row) != len(header)]
            whole = [row if len(row) == len(header) else [] for row in rows]
            table = _from_rows(layout, header, whole, top)
        else:
            table, broken = _read_csv(content, layout, header, top, mark)
    except (UnicodeDecodeError, csv.Error):
        raise ValueError('it is not UTF-8 text; save a table as "CSV UTF-8"') from None
    return layout, table, [line for line in broken if line.strip(f" {mark}")]


def _read_csv(
    content: bytes, layout: Layout, header: list[str], top: int, mark: str
) -> tuple[pa.Table, list[str]]:
    wanted, broken = [str(place) for place in layout.find(header).values()], []

    def skip(line: Any) -> str:
        broken.append(line.text)
        return "skip"

    places = [str(place) for place in range(len(header))]
    table = arrow_csv.read_csv(
        pa.BufferReader(content),
        arrow_csv.ReadOptions(skip_rows=top + 1, column_names=places, use_threads=False),
        arrow_csv.ParseOptions(delimiter=mark, ignore_empty_lines=False, invalid_row_handler=skip),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(wanted, pa.string()),
            include_columns=wanted,
            null_values=list(layout.blanks),
            strings_can_be_null=True,
        ),
    )
    return _below(top, layout.table(header, len(table), lambda n: table[str(n)])), broken


def _load_json(data: Any, layouts: Sequence[Layout]) -> Loaded:
    """The actions, or the players' lines, in any of the league's responses."""
    try:
        if "resultSets" in data:
            header, rows = (data["resultSets"][0][part] for part in ("headers", "rowSet"))
            layout, _ = _recognise([(header, None)], layouts)
            return layout, _from_rows(layout, header, rows), []
        records, shared = data, {}
        if "PlayByPlay" in data:
            records = data["PlayByPlay"]
        elif not isinstance(data, list):
            game = data.get("game") or data["boxScoreTraditional"]
            shared = {"gameId": game["gameId"]}
            records = game["actions"] if "actions" in game else _players(game)
        header = [*{**shared, **dict.fromkeys(chain.from_iterable(records))}]
        layout, _ = _recognise([(header, None)], layouts)

        def column(place: int) -> pa.Array:
            key, usual = header[place], shared.get(header[place])
            return layout.text([record.get(key, usual) for record in records])

        return layout, layout.table(header, len(records), column), []
    except (KeyError, IndexError, TypeError, AttributeError):
        raise ValueError("its keys are not those of any format read here") from None


def _players(game: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {**player, **player["statistics"], "teamTricode": game[team]["teamTricode"]}
        for team in ("homeTeam", "awayTeam")
        for player in game[team]["players"]
    ]
