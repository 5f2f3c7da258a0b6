"""Read a source's files side by side, and gather their logs into batches of about a season.

Every later step works on a whole batch at once, which is far faster than a game at a time. The
size of a batch bounds the memory.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path, PurePath
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from .. import kernel
from . import files
from .cleaning import whole_and_scored
from .companions import Companions
from .events import joined, standardize
from .feeds import registry
from .feeds.feed import Feed, File, Log
from .memory import CleanLog, Memory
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
Part: TypeAlias = Log | CleanLog | pd.DataFrame
"""Something that a file holds."""


class _Reading(NamedTuple):
    """A file that a thread is reading. Its report counts only if the whole file can be read."""

    name: PurePath
    found: Future[Sequence[Part]]
    report: Report


class _Batch:
    """Raw rows that are translated together, in another thread."""

    def __init__(self, translator: Executor) -> None:
        self.rows = 0
        self.recalled: list[CleanLog] = []
        self._translator = translator
        self._waiting: dict[Feed, list[tuple[int, Log]]] = defaultdict(list)
        self._pieces: dict[Feed, list[Future[pd.DataFrame]]] = defaultdict(list)

    def add(self, log: Log, number: int) -> None:
        """Add a log's rows, under the number of its file."""
        if log.feed.piecemeal and self.rows % ROWS_A_PIECE + len(log.rows) >= ROWS_A_PIECE:
            self._start(log.feed)
        self._waiting[log.feed].append((number, log))
        self.rows += len(log.rows)

    def recall(self, log: CleanLog) -> None:
        """Give a log that needs no translating the place that its rows would have had."""
        self._waiting.setdefault(log.feed, [])
        self.recalled.append(log)
        self.rows += log.length

    def has_room(self, rows: int) -> bool:
        """Whether so many rows may join the batch. An empty batch takes any."""
        return not self.rows or self.rows + rows <= ROWS_AT_ONCE

    def take(self) -> Iterator[tuple[Feed, pd.DataFrame]]:
        """All the rows translated, in pieces that each come with their feed."""
        for feed in list(self._waiting):
            self._start(feed)
            del self._waiting[feed]
            for piece in self._pieces.pop(feed, []):
                yield feed, piece.result()

    def _start(self, feed: Feed) -> None:
        if logs := self._waiting[feed]:
            self._pieces[feed].append(self._translator.submit(_translate, feed, logs))
            self._waiting[feed] = []


def _translate(feed: Feed, logs: list[tuple[int, Log]]) -> pd.DataFrame:
    """Numbered logs as one table. The list is emptied, so that the memory holds them only once."""
    log_of_row = np.repeat(np.arange(len(logs)), [len(log.rows) for _, log in logs])
    file = np.take([number for number, _ in logs], log_of_row)
    file_id = pd.array([log.file_id for _, log in logs], "str").take(log_of_row)
    rows = pa.concat_tables(log.rows for _, log in logs).combine_chunks().to_pandas()
    logs.clear()
    translated = feed.translate(rows.assign(file=file, file_id=file_id))
    return standardize(translated) if feed.gives == "events" else translated


def gather(
    source: files.Source,
    only: Sequence[str],
    player_names: dict[str, str],
    companions: Companions,
    memory: Memory,
    report: Report,
) -> Iterator[pd.DataFrame]:
    """Clean events, and any ready-made stints, counts and games. A bad file is reported.

    The box scores and facts that feeds give are added to `companions`.
    """
    unread = _files(source, only, memory, report)
    with ThreadPoolExecutor(TRANSLATORS) as translator:
        batch = _Batch(translator)
        beside = _Batch(translator)
        held_back = [_Batch(translator)]  # A log's box score may be in the very last file.
        for number, found in _read_files(unread, player_names, memory, report):
            if isinstance(found, CleanLog):
                if not batch.has_room(found.length):
                    yield _clean_events(batch, memory, report)
                    batch = _Batch(translator)
                batch.recall(found)
                continue
            if not isinstance(found, Log):
                yield found
                continue
            if found.feed.gives != "events":
                beside.add(found, number)
                continue
            for log in _split_between_games(found):
                if log.feed.accompanied:
                    if not held_back[-1].has_room(len(log.rows)):
                        held_back.append(_Batch(translator))
                    held_back[-1].add(log, number)
                    continue
                if not batch.has_room(len(log.rows)):
                    yield _clean_events(batch, memory, report)
                    batch = _Batch(translator)
                batch.add(log, number)
        if batch.rows:
            yield _clean_events(batch, memory, report)
        companions.add((feed.gives, table) for feed, table in beside.take())
        for batch in held_back:
            if batch.rows:
                yield whole_and_scored(companions.join(_events(batch), report), report)


def _events(batch: _Batch) -> pd.DataFrame:
    pieces = [events for _, events in batch.take()]
    return joined(pieces) if pieces else pd.DataFrame()


def _clean_events(batch: _Batch, memory: Memory, report: Report) -> pd.DataFrame:
    return memory.clean(_events(batch), batch.recalled, report)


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
    unread: Iterable[File], player_names: dict[str, str], memory: Memory, report: Report
) -> Iterator[tuple[int, Part]]:
    """All that the files hold. Each log has a number, which the other parts of its file share."""
    number = 0
    for reading in _read_ahead(unread, player_names, memory):
        try:
            parts = reading.found.result()
        except (ValueError, OSError) as error:
            name = reading.name.name
            detail = str(error) if name in str(error) else f"{name}: {error}"
            report.add(None, "left out", "unreadable file", detail)
            continue
        report.extend(reading.report)
        number += 1
        are_whole_logs = all(_is_whole_log(part) for part in parts)
        if are_whole_logs and reading.report.is_empty():
            memory.note(reading.name, number, parts)
        logs = 0
        for part in parts:
            if isinstance(part, Log) and part.feed.gives == "events":
                number += logs > 0  # Each worksheet counts as a file.
                logs += 1
            yield number, part


def _is_whole_log(part: Part) -> bool:
    """Whether a part is a log that fits into one batch."""
    return isinstance(part, CleanLog) or (isinstance(part, Log) and len(part.rows) <= ROWS_AT_ONCE)


def _read_ahead(
    unread: Iterable[File], player_names: dict[str, str], memory: Memory
) -> Iterator[_Reading]:
    """The files in their order, each handed over once the next few have been started."""
    started: deque[_Reading] = deque()
    with ThreadPoolExecutor(FILES_AHEAD) as pool:
        for file in unread:
            report = Report()
            found: Future[Sequence[Part]] = Future()
            known = memory.holds(file.name)
            if known is None:
                found = pool.submit(registry.read_file, file, player_names, report)
            else:
                found.set_result(known)
            started.append(_Reading(file.name, found, report))
            most_ahead = FILES_AHEAD if len(file.content) < LARGE_FILE_BYTES else 0
            while len(started) > most_ahead:
                yield started.popleft()
        yield from started


def _files(
    source: files.Source, only: Sequence[str], memory: Memory, report: Report
) -> Iterator[File]:
    if isinstance(source, pd.DataFrame):
        yield File(PurePath("DataFrame"), source)
        return
    names_read: set[str] = set()
    contents = files.contents(Path(source).expanduser(), report, only, memory.known)
    for name, content in _with_progress(contents, " files"):
        if not registry.is_passed_over(name, names_read):
            names_read.add(name.name)
            yield File(name, content)


def _with_progress(items: Iterable[Item], unit: str) -> Iterable[Item]:
    """The items, with a counter that shows in a terminal or JupyterLab, and not in a batch run."""
    in_notebook = "ipykernel" in sys.modules
    watched = kernel.is_live() if in_notebook else sys.stderr.isatty()
    return tqdm(items, "Reading", unit=unit, disable=not watched, leave=False, delay=0.5)
