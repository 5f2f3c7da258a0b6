"""The list of formats, and the reading of a source's files into their named parts.

A file is only cut into rows of text. The rows of many files are then translated at once, which is
far faster than a game at a time.
"""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from ... import kernel
from ...tables import Content, NearlyATable, NoSuchTable, Table, parse_json, read_tables
from .. import files
from ..league_ids import WITHOUT_ZEROS, game_ids
from ..schema import Report
from ..whole_games import sparing_sound_games
from . import authors, college_xml, espn, euroleague, fiba, given, nba, saved
from .feed import Feed, Parts, Rows

DOCUMENTS = {".html": authors.parse_page, ".htm": authors.parse_page, ".xml": college_xml.parse}
"""The formats that are known by the ending of a file's name."""
JSON_FORMATS = [fiba.parse, euroleague.parse, espn.parse]
"""Each knows a JSON object of its own by the keys, and gives None for any other."""
TABLES = [
    *[nba.V2, nba.V3, nba.LIVE],
    *[espn.LOG, espn.BOX_SCORE, espn.SCHEDULE],
    *[euroleague.LOG, euroleague.BOX_SCORE, euroleague.HEADER],
]
"""A table, in a file of any kind, belongs to the first of these whose required headings it has."""

FILES_AHEAD = 3
"""How many files are read in threads at once. lxml and Arrow parse outside Python's lock."""
LARGE_FILE_BYTES = 20_000_000
"""A file of this size is read alone, so that the memory holds only one."""
# An NBA season has about 1,300 games and 650,000 events.
GAMES_AT_ONCE = 1_400
ROWS_AT_ONCE = 750_000
_HALF_A_LETTER = rb"([\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?)\Z"
"""The start of a letter of two or three bytes in UTF-8, with nothing after it."""
_QUOTED_CHARACTERS = 80


def read_parts(
    source: files.Source, only: Sequence[str], player_names: dict[str, str], report: Report
) -> Parts:
    """All that a source holds. A file that cannot be read is reported, and holds nothing."""

    def read(name: PurePath, content: Any) -> tuple[list[Parts], Report]:
        findings = Report()  # Each thread has its own, so that the findings keep the files' order.
        try:
            return _parts_of_file(name, content, player_names, findings), findings
        except MemoryError:
            raise
        except Exception as error:
            detail = str(error) if name.name in str(error) else f"{name.name}: {error}"
            findings = Report()
            findings.add(None, "left out", "unreadable file", detail)
            return [], findings

    found = Parts()
    numbers = count()
    for reading in _read_ahead(read, _files(source, only, report)):
        worksheets, findings = reading.result()
        report.findings += findings.findings
        for parts in worksheets:
            found.add(parts, next(numbers))
    return found


def _files(
    source: files.Source, only: Sequence[str], report: Report
) -> Iterator[tuple[PurePath, Any]]:
    """The name and content of each file that may hold a game, with a counter if anyone watches."""
    if isinstance(source, pd.DataFrame):
        yield PurePath("DataFrame"), source
        return
    is_watched = kernel.is_live() if "ipykernel" in sys.modules else sys.stderr.isatty()
    contents = files.contents(Path(source), report, only)
    counted = tqdm(
        contents, "Reading", unit=" files", disable=not is_watched, leave=False, delay=0.5
    )
    names_read = set()
    for name, content in counted:
        # The talk's archive has every page twice: as corrected, and then as first downloaded.
        is_superseded = name.parent.name == "pbpfiles" and name.name in names_read
        is_game_info = name.match("game_info/*.json")  # These are for `dates`.
        if not (is_superseded or is_game_info or name.suffix == ".md"):
            names_read.add(name.name)
            yield name, content


def _read_ahead(read: Callable, unread: Iterable[tuple[PurePath, Any]]) -> Iterator[Future]:
    """The files in their order, each handed over once the next few have been started."""
    started: deque[Future] = deque()
    with ThreadPoolExecutor(FILES_AHEAD) as pool:
        for name, content in unread:
            started.append(pool.submit(read, name, content))
            most_ahead = FILES_AHEAD if len(content) < LARGE_FILE_BYTES else 0
            while len(started) > most_ahead:
                yield started.popleft()
        yield from started


def _parts_of_file(
    name: PurePath, content: Any, player_names: dict[str, str], report: Report
) -> list[Parts]:
    """The parts of a document, or of each table in a file."""
    suffix = name.suffix.lower()
    if suffix in DOCUMENTS:
        return [DOCUMENTS[suffix](name, content)]
    if suffix == ".json":
        content = parse_json(name.name, content)
        if parts := _parts_of_json(name, content):
            return [parts]
    # A download that stopped inside a letter would make a whole CSV look like another encoding.
    if suffix == ".csv" and (half := re.search(_HALF_A_LETTER, content[-2:])):
        content = content.removesuffix(half[0])

    feed_of = {feed.layout: feed for feed in TABLES}
    try:
        tables = read_tables(name.name, content, [*feed_of, *saved.LAYOUTS, given.BOX_SCORE_LAYOUT])
    except NoSuchTable as error:
        stints = authors.read_stint_table(name, content, player_names, report)  # It has no header.
        if stints is not None:
            return [Parts(stints=[stints])]
        # Many a table has a game and a date. One that is nearly a log must get its own error.
        games = [] if isinstance(error, NearlyATable) else given.listed_games(name, content)
        if not games:
            raise
        return [Parts(dates=games)]

    # Such box scores count only as `box_scores`, and a season may be saved with no findings.
    tables = [table for table in tables if table.layout is not given.BOX_SCORE_LAYOUT]
    filled = [table for table in tables if len(table.columns)]
    if not filled and any(table.layout is not saved.QUALITY_LAYOUT for table in tables):
        raise ValueError("it has no rows")
    return [_parts_of_table(name, table, feed_of.get(table.layout), report) for table in filled]


def _parts_of_json(name: PurePath, document: Content) -> Parts | None:
    if not isinstance(document, dict):
        return None
    try:
        return next(filter(None, (parse(name, document) for parse in JSON_FORMATS)), None)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"a part of it is missing or misshapen ({error!r})") from error


def _parts_of_table(name: PurePath, table: Table, feed: Feed | None, report: Report) -> Parts:
    """A log can do without a few broken rows. A saved table, which has no feed, needs them all."""
    broken = [line[:_QUOTED_CHARACTERS] for line in table.broken]
    if feed is None:
        if broken:
            raise ValueError(f"a row has too few or too many cells: {broken[0]}")
        return saved.read_table(table, report)
    if broken:
        lines = f"{name.name}: " + pd.Series(broken)
        report.add(lines.to_frame(), "left out", "broken row", lines)
    if table.place.worksheet:
        name = PurePath(f"{table.place.worksheet.replace('/', '-')} of {name.name}")
    return Parts.of(Rows(feed, table.columns, _game_id_of_file(name)))


def _game_id_of_file(file: PurePath) -> str:
    """The league's game id in the name of the file or of its folder, or else the file's name."""
    in_name = re.search(rf"(?<!\d)(\d{{10}}|{WITHOUT_ZEROS})(?!\d)", file.stem)
    found = in_name or re.fullmatch(rf"\d0{WITHOUT_ZEROS}", file.parent.name)
    return found[0] if found else file.stem


# From the rows of many files to one table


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
