"""What a log format must provide."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import PurePath
from typing import Any, Literal, NamedTuple, TypeAlias

import pandas as pd
import pyarrow as pa
from pyarrow import compute

from ...tables import Layout

_BLANK = pa.scalar("")
_NULL = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Feed:
    """One kind of raw rows, and how to translate them."""

    translate: Callable[[pd.DataFrame], pd.DataFrame]
    """Turns the raw rows of many files at once into the table that `playbyplay.events` declares.

    The rows are text, and have gained the columns `file`, a number, and `file_id`, the game id
    that the file's name suggests.
    """
    game_column: str
    """The raw column of game ids, by which a very long log is cut into batches."""
    _: KW_ONLY
    gives: Literal["events", "lines", "games"] = "events"
    """Lines of box scores and facts about games are declared in `playbyplay.companions`."""
    accompanied: bool = False
    """Whether these events may come with lines and games, and so must wait for all the files."""
    piecemeal: bool = False
    """Whether `translate` learns nothing from one file about another, and so can take a few."""


Parts: TypeAlias = dict[Feed, pa.Table]
"""The raw rows of a file that holds several kinds, such as plays and a box score."""


@dataclass(frozen=True, eq=False)
class TableFeed(Feed):
    """A format that is known by its headings, in CSV, xlsx, JSON, parquet or a DataFrame."""

    layout: Layout


@dataclass(frozen=True, eq=False)
class DocumentFeed(Feed):
    """A format that is known by the ending of its file's name, and is not laid out as a table."""

    suffixes: tuple[str, ...]
    parse: Callable[[PurePath, bytes], pa.Table | Parts]
    """Turns a file's name and bytes into raw rows, or raises a ValueError that says why not."""


class File(NamedTuple):
    """A file that has not been parsed yet, or a user's DataFrame."""

    name: PurePath
    content: bytes | pd.DataFrame


class Log(NamedTuple):
    """The raw rows of one file or worksheet."""

    feed: Feed
    rows: pa.Table
    file_id: str
    """The game id that the file's name suggests, for rows that give none."""


class Ready(NamedTuple):
    """A table that needs no translating: part of a saved season, or a list of games' dates."""

    gives: Literal["stints", "counts", "games", "quality", "dates"]
    table: pd.DataFrame


def text_rows(
    records: Sequence[Mapping[str, Any]], columns: Sequence[str], **same: Any
) -> pa.Table:
    """Raw rows from some fields of JSON records or XML attributes, and values that all share.

    Cells are stripped text, and null where they are blank or absent.
    """
    cells = {column: [record.get(column) for record in records] for column in columns}
    cells |= {column: [value] * len(records) for column, value in same.items()}
    return pa.table({column: _text(values) for column, values in cells.items()})


def _text(values: list[Any]) -> pa.Array:
    try:
        text = pa.array(values, from_pandas=True).cast(pa.string())
    except (pa.ArrowException, OverflowError):  # The values are of several types.
        text = pa.array([None if value is None else str(value) for value in values], pa.string())
    text = compute.utf8_trim_whitespace(text)
    return compute.if_else(compute.equal(text, _BLANK), _NULL, text)
