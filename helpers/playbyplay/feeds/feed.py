"""What a format provides: the named parts of a file, and a translation of their raw rows.

A file is only cut into rows of text. The rows of many files are then translated at once, which is
far faster than a game at a time.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from ...tables import Layout
from ..league_ids import game_ids
from ..mishaps import sparing_sound_games
from ..schema import Report

# An NBA season has about 1,300 games and 650,000 events.
GAMES_AT_ONCE = 1_400
ROWS_AT_ONCE = 750_000
_CONTENT_WORDS = (
    r"(?i)[-_. ]?(?<![a-z])"
    r"(data|fiba|livestats|game|match|raw|pbp|play.?by.?play|box.?scores?|box|headers?)(?![a-z])"
)
_BLANK = pa.scalar("")
_NULL = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Feed:
    """One kind of raw rows, and how to translate them."""

    gives: Literal["plays", "lines", "facts"]
    """The field of `Parts` to which the rows belong."""
    layout: Layout
    translate: Callable[[pd.DataFrame], pd.DataFrame]
    """Takes the layout's columns as text, with `game_id` and the number of each row's `file`."""
    game_column: str = "game_id"
    """The column that says which game a row is of, in a table of many."""

    def rows(self, records: Sequence[Mapping[str, Any]], game_id: str, **same: Any) -> "Rows":
        """One game's rows, from JSON records or XML attributes, and the values that all share."""
        cells = {name: [record.get(name) for record in records] for name in self.layout.columns}
        same[self.game_column] = None  # A record's own is passed over for the `game_id`.
        for name, value in same.items():
            cells[name] = [value] * len(records)
        return Rows(self, pa.table({name: _text(cells[name]) for name in cells}), game_id)


@dataclass
class Rows:
    """The raw rows that one file or worksheet has for a feed."""

    feed: Feed
    cells: pa.Table
    """Stripped text, which is null where a cell is blank or absent."""
    game_id: str
    """The id for the rows that give none, which is often from the file's name."""
    file: int = 0
    """Shared by the parts of one file, since some feeds number their players only within it."""


@dataclass
class Parts:
    """All that some files hold. The first three parts are still to be `translated`."""

    plays: list[Rows] = field(default_factory=list)
    """Logs, which become the table that `playbyplay.events` declares."""
    lines: list[Rows] = field(default_factory=list)
    """Box scores, which become the table that `playbyplay.companions` declares."""
    facts: list[Rows] = field(default_factory=list)
    """Headers and schedules, which become tables of `game_id` and any of `seasons.FACTS`."""
    dates: list[pd.DataFrame] = field(default_factory=list)
    """Plain lists of games, with their dates and sites."""
    stints: list[pd.DataFrame] = field(default_factory=list)
    counts: list[pd.DataFrame] = field(default_factory=list)
    games: list[pd.DataFrame] = field(default_factory=list)
    quality: list[pd.DataFrame] = field(default_factory=list)
    """These four are the tables of a saved season. Its stints may also come alone."""

    @classmethod
    def of(cls, *found: Rows) -> "Parts":
        """The parts of a file that has these rows."""
        parts = cls()
        for rows in found:
            if len(rows.cells):
                getattr(parts, rows.feed.gives).append(rows)
        return parts

    def add(self, other: "Parts", file: int) -> None:
        """Add the parts of one more file, under its number."""
        for rows in other.plays + other.lines + other.facts:
            rows.file = file
        for name, tables in vars(other).items():
            getattr(self, name).extend(tables)


def game_id_of_document(file: PurePath) -> str:
    """A file's name without the words that say what it holds, or else the nearest such folder's.

    So data-1976446.json and 1976446/data.json are one game, as are 7_Header.json and 7_pbp.json.
    """
    for name in (file.stem, *reversed(file.parent.parts)):
        if rest := re.sub(_CONTENT_WORDS, "", name).strip("-_. "):
            return rest
    return file.stem


def in_batches(logs: list[Rows]) -> Iterator[list[Rows]]:
    """The logs, about a season at a time. The list is emptied, so that the memory is given back."""
    batch: list[Rows] = []
    size = 0
    while logs:
        for log in _split_between_games(logs.pop(0)):
            if size + len(log.cells) > ROWS_AT_ONCE:
                yield batch
                batch = []
                size = 0
            batch.append(log)
            size += len(log.cells)
    yield batch


def _split_between_games(log: Rows) -> Iterator[Rows]:
    """A log of many seasons, in pieces that each hold whole games."""
    if len(log.cells) <= ROWS_AT_ONCE:
        yield log
        return
    game, _ = pd.factorize(log.cells[log.feed.game_column].to_pandas(), use_na_sentinel=False)
    piece_of_row = game // GAMES_AT_ONCE
    for piece in np.unique(piece_of_row):
        yield replace(log, cells=log.cells.filter(piece_of_row == piece))


def translated(found: list[Rows], report: Report) -> list[pd.DataFrame]:
    """A table for each feed among the rows. The list is emptied, as by `in_batches`."""
    feeds = dict.fromkeys(rows.feed for rows in found)
    raw = {feed: _as_one_table([rows for rows in found if rows.feed is feed]) for feed in feeds}
    found.clear()
    tables = []
    for feed, rows in raw.items():
        tables += sparing_sound_games(feed.translate, rows, report)
    return tables


def _as_one_table(files: list[Rows]) -> pd.DataFrame:
    """The rows of one feed that are not empty, each with its `file` and `game_id`."""
    table = pa.concat_tables(rows.cells for rows in files).combine_chunks().to_pandas()
    file_of_row = np.repeat(np.arange(len(files)), [len(rows.cells) for rows in files])
    by_default = pd.array([rows.game_id for rows in files], "str").take(file_of_row)
    typed = table[files[0].feed.game_column].fillna(pd.Series(by_default))
    file = np.take([rows.file for rows in files], file_of_row)
    is_filled = table.notna().any(axis=1)
    return table.assign(file=file, game_id=game_ids(typed).fillna(typed))[is_filled]


def _text(values: list[Any]) -> pa.Array:
    try:
        text = pa.array(values, from_pandas=True).cast(pa.string())
    except (pa.ArrowException, OverflowError):  # The values are of several types.
        text = pa.array([None if value is None else str(value) for value in values], pa.string())
    text = compute.utf8_trim_whitespace(text)
    return compute.if_else(compute.equal(text, _BLANK), _NULL, text)
