"""Recognise a CSV, JSON or parquet file, or a DataFrame, by its columns, and load it as text."""

import csv
import io
import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from ..spreadsheet import HEADER_WITHIN_ROWS, key


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def spellings(self) -> dict[str, str]:
        names = {name: name for name in [*self.required, *self.optional]} | dict(self.aliases)
        return {_plain(spelling): name for spelling, name in names.items()}

    def find(self, header: Collection[Any]) -> dict[str, Any]:
        """This layout's columns, each with the first heading that stands for it."""
        return {
            self.spellings[_plain(h)]: h for h in [*header][::-1] if _plain(h) in self.spellings
        }

    def missing(self, header: Collection[Any]) -> list[str]:
        found = self.find(header)
        return [name for name in self.required if name not in found]

    def as_text(self, table: pa.Table) -> pa.Table:
        found = self.find(table.column_names)
        blank = pa.nulls(len(table), pa.string())
        names = [*self.required, *self.optional]
        return pa.table({n: table[found[n]] if n in found else blank for n in names})


@cache
def _plain(heading: object) -> str:
    return key(str(heading)).replace("_", "") or str(heading)


def load(
    name: PurePath, content: bytes | pd.DataFrame, layouts: Sequence[Layout]
) -> tuple[Layout, pa.Table, list[str]]:
    """The first layout that fits, its columns as text, and the lines that could not be split."""
    if isinstance(content, bytes):
        if name.suffix.lower() == ".parquet":
            content = pd.read_parquet(io.BytesIO(content))
        elif name.suffix.lower() == ".json":
            content = _records(json.loads(content))
        else:
            return _load_csv(content, layouts)
    layout, _ = _recognise([list(content.columns)], layouts)
    text = content[list(layout.find(content.columns).values())].astype("str")
    table = pa.table({h: pa.array(c.mask(c == ""), pa.string()) for h, c in text.items()})
    return layout, layout.as_text(table), []


def _recognise(headers: Any, layouts: Sequence[Layout]) -> tuple[Layout, int]:
    nearest, share = "its columns are not those of any format read here", 0.5
    for number, header in enumerate(headers):
        for layout in layouts:
            if not (missing := layout.missing(header)):
                return layout, number
            if len(missing) / len(layout.required) < share:
                share = len(missing) / len(layout.required)
                nearest = f"it is like a {layout.name} table, but lacks {', '.join(missing)}"
    raise ValueError(nearest)


def _load_csv(content: bytes, layouts: Sequence[Layout]) -> tuple[Layout, pa.Table, list[str]]:
    if half := re.search(rb"([\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?)\Z", content[-2:]):
        content = content[: -len(half[0])]  # A download that stopped inside a letter.
    try:
        lines = [
            line.decode("utf-8-sig") for line in content[:50_000].splitlines()[:HEADER_WITHIN_ROWS]
        ]
    except UnicodeDecodeError:
        raise ValueError('it is not UTF-8 text; save a table as "CSV UTF-8"') from None
    splits = [(row, mark) for row in range(len(lines)) for mark in ",;\t|"]
    headers = (next(csv.reader([lines[row]], delimiter=mark)) for row, mark in splits)
    layout, number = _recognise(headers, layouts)
    row, mark = splits[number]
    wanted = list(layout.find(next(csv.reader([lines[row]], delimiter=mark))).values())
    broken = []

    def skip(line: Any) -> str:
        broken.append(line.text)
        return "skip"

    table = arrow_csv.read_csv(
        pa.BufferReader(content),
        arrow_csv.ReadOptions(skip_rows=row, use_threads=False),
        arrow_csv.ParseOptions(delimiter=mark, ignore_empty_lines=False, invalid_row_handler=skip),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(wanted, pa.string()),
            include_columns=wanted,
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    broken = [line for line in broken if line.strip(f" {mark}")]
    return layout, layout.as_text(table).replace_schema_metadata({"row": str(row + 2)}), broken


def _records(data: Any) -> pd.DataFrame:
    """The actions, or the players' lines, in any of the league's JSON responses."""
    try:
        if isinstance(data, list):
            return pd.DataFrame(data, dtype=object)
        if "resultSets" in data:
            return pd.DataFrame(
                data["resultSets"][0]["rowSet"], None, data["resultSets"][0]["headers"]
            )
        game = data.get("game") or data["boxScoreTraditional"]
        rows = game.get("actions") or [
            {**player, **player["statistics"], "teamTricode": game[team]["teamTricode"]}
            for team in ("homeTeam", "awayTeam")
            for player in game[team]["players"]
        ]
        return pd.DataFrame(rows, dtype=object).assign(gameId=game["gameId"])
    except (KeyError, IndexError, TypeError, AttributeError):
        raise ValueError("its keys are not those of any format read here") from None
