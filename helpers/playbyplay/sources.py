"""Read a source's files side by side, and gather their logs into batches of about a season.

Every later step works on a whole batch at once, which is far faster than a game at a time. The
size of a batch bounds the memory.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path, PurePath
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from .. import kernel
from . import files
from .companions import Companions
from .events import joined, standardize
from .feeds import registry
from .feeds.feed import Feed, File, Log, Ready
from .mishaps import sparing_sound_games
from .schema import Report

# An NBA season has about 1,300 games and 650,000 events.
GAMES_AT_ONCE = 1_400
ROWS_AT_ONCE = 750_000
ROWS_A_PIECE = 100_000
"""Where a feed allows it, this many rows are translated while the next files are being read."""
TRANSLATORS = 2
"""How many such pieces are translated at once."""
FILES_AHEAD = 3
"""How many files are read in threads at once. lxml and Arrow parse outside Python's lock."""
LARGE_FILE_BYTES = 20_000_000
"""A file of this size is read alone, so that the memory holds only one."""
Item = TypeVar("Item")


class _Batch:
    """Raw rows that are translated together, in another thread."""

    def __init__(self, translator: Executor, report: Report) -> None:
        self.rows = 0
        self._translator = translator
        self._report = report
        self._waiting: dict[Feed, list[tuple[int, Log]]] = defaultdict(list)
        self._pieces: dict[Feed, list[Future[pd.DataFrame | None]]] = defaultdict(list)

    def add(self, log: Log, number: int) -> None:
        """Add a log's rows, under the number of its file."""
        if log.feed.piecemeal and self.rows % ROWS_A_PIECE + len(log.rows) >= ROWS_A_PIECE:
            self._start(log.feed)
        self._waiting[log.feed].append((number, log))
        self.rows += len(log.rows)

    def has_room(self, log: Log) -> bool:
        """Whether a log may join the batch. An empty batch takes any."""
        return not self.rows or self.rows + len(log.rows) <= ROWS_AT_ONCE

    def take(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """All the rows translated, in pieces that each come with the word for what they hold."""
        self.rows = 0
        for feed in list(self._waiting):
            self._start(feed)
            del self._waiting[feed]
            for piece in self._pieces.pop(feed, []):
                if (table := piece.result()) is not None:
                    yield feed.gives, table

    def events(self) -> pd.DataFrame:
        """All the rows as one table of events, which leaves the batch empty."""
        pieces = [events for _, events in self.take()]
        return joined(pieces) if pieces else pd.DataFrame()

    def _start(self, feed: Feed) -> None:
        if logs := self._waiting[feed]:
            self._pieces[feed].append(self._translator.submit(_translate, feed, logs, self._report))
            self._waiting[feed] = []


def _translate(feed: Feed, logs: list[tuple[int, Log]], report: Report) -> pd.DataFrame | None:
    """Numbered logs as one table. The list is emptied, so that the memory holds them only once."""
    log_of_row = np.repeat(np.arange(len(logs)), [len(log.rows) for _, log in logs])
    file = np.take([number for number, _ in logs], log_of_row)
    file_id = pd.array([log.file_id for _, log in logs], "str").take(log_of_row)
    rows = pa.concat_tables(log.rows for _, log in logs).combine_chunks().to_pandas()
    logs.clear()
    rows = rows.assign(file=file, file_id=file_id)
    rows["raw_game"] = rows[feed.game_column].fillna(rows["file_id"])

    def translate(part: pd.DataFrame, _: Report) -> pd.DataFrame:
        table = feed.translate(part)
        return standardize(table) if feed.gives == "events" else table

    return sparing_sound_games(translate, rows, report, "raw_game")


def gather(
    source: files.Source,
    only: Sequence[str],
    player_names: dict[str, str],
    companions: Companions,
    report: Report,
) -> Iterator[pd.DataFrame]:
    """The logs' events, a batch at a time. All else that the files hold goes to `companions`."""
    with ThreadPoolExecutor(TRANSLATORS) as translator:
        new_batch = partial(_Batch, translator, report)
        batch = new_batch()
        beside = new_batch()
        held_back = [new_batch()]  # A log's box score may be in the very last file.
        parts = _read_files(_files(source, only, report), player_names, report)
        for number, found in parts:
            if isinstance(found, Ready):
                companions.ready[found.gives].append(found.table)
            elif found.feed.gives != "events":
                beside.add(found, number)
            elif found.feed.accompanied:
                for log in _split_between_games(found):
                    if not held_back[-1].has_room(log):
                        held_back.append(new_batch())
                    held_back[-1].add(log, number)
            else:
                for log in _split_between_games(found):
                    if not batch.has_room(log):
                        yield batch.events()
                    batch.add(log, number)
        yield batch.events()
        companions.add(beside.take(), report)
        for batch in held_back:
            events = sparing_sound_games(companions.join, batch.events(), report)
            if events is not None:
                yield events


def _split_between_games(log: Log) -> Iterator[Log]:
    """A log of many seasons, in parts that each hold whole games."""
    if len(log.rows) <= ROWS_AT_ONCE:
        yield log
        return
    game, _ = pd.factorize(log.rows[log.feed.game_column].to_pandas(), use_na_sentinel=False)
    part_of_row = game // GAMES_AT_ONCE
    for part in _with_progress(range(part_of_row.max() + 1), " seasons"):
        yield log._replace(rows=log.rows.filter(part_of_row == part))


def _read_files(
    unread: Iterable[File], player_names: dict[str, str], report: Report
) -> Iterator[tuple[int, Log | Ready]]:
    """All that the files hold. Each log has a number, which the other parts of its file share."""
    number = 0
    for reading in _read_ahead(unread, player_names):
        parts, findings = reading.result()
        report.extend(findings)
        number += 1
        logs = 0
        for part in parts:
            if isinstance(part, Log) and part.feed.gives == "events":
                number += logs > 0  # Each worksheet counts as a file.
                logs += 1
            yield number, part


def _read_ahead(
    unread: Iterable[File], player_names: dict[str, str]
) -> Iterator[Future[tuple[list[Log | Ready], Report]]]:
    """The files in their order, each handed over once the next few have been started."""
    started: deque[Future] = deque()
    with ThreadPoolExecutor(FILES_AHEAD) as pool:
        for file in unread:
            started.append(pool.submit(_read_file, file, player_names))
            most_ahead = FILES_AHEAD if len(file.content) < LARGE_FILE_BYTES else 0
            while len(started) > most_ahead:
                yield started.popleft()
        yield from started


def _read_file(file: File, player_names: dict[str, str]) -> tuple[list[Log | Ready], Report]:
    """What a file holds, and the findings on it. One that cannot be read holds nothing."""
    findings = Report()
    try:
        return registry.read_file(file, player_names, findings), findings
    except MemoryError:
        raise
    except Exception as error:
        name = file.name.name
        detail = str(error) if name in str(error) else f"{name}: {error}"
        failure = Report()
        failure.add(None, "left out", "unreadable file", detail)
        return [], failure


def _files(source: files.Source, only: Sequence[str], report: Report) -> Iterator[File]:
    if isinstance(source, pd.DataFrame):
        yield File(PurePath("DataFrame"), source)
        return
    names_read: set[str] = set()
    contents = files.contents(Path(source).expanduser(), report, only)
    for name, content in _with_progress(contents, " files"):
        if not registry.is_passed_over(name, names_read):
            names_read.add(name.name)
            yield File(name, content)


def _with_progress(items: Iterable[Item], unit: str) -> Iterable[Item]:
    """The items, with a counter that shows in a terminal or JupyterLab, and not in a batch run."""
    in_notebook = "ipykernel" in sys.modules
    watched = kernel.is_live() if in_notebook else sys.stderr.isatty()
    return tqdm(items, "Reading", unit=unit, disable=not watched, leave=False, delay=0.5)
