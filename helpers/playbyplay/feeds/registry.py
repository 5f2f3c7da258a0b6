"""The list of formats, and the reading of a source's files into their named parts.

A file is only cut into rows of text. The rows of many files are then translated at once, which is
far faster than a game at a time.
"""

import json
import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from ... import kernel
from ...tables import NearlyATable, NoSuchTable, Table, decode, read_tables
from .. import files
from ..league_ids import WITHOUT_ZEROS, game_ids
from ..schema import CannotApply, Report
from ..whole_games import sparing_sound_games
from . import authors, college_xml, espn, euroleague, fiba, given, nba, saved
from .feed import Rows

Parts: TypeAlias = defaultdict[str, list[Any]]
"""All that some files hold, by name. The first three are `Rows`, and still to be `translated`.

plays   logs, which become the table that `playbyplay.events` declares
lines   box scores, which become the table that `playbyplay.companions` declares
facts   headers and schedules, which become tables of `game_id` and any of `seasons.FACTS`
dates   plain lists of games, with their dates and sites

The tables of a saved season are its stints, which may also come alone, counts, situations, games
and quality.
"""
_Found: TypeAlias = Rows | tuple[str, pd.DataFrame]
"""A feed's rows, or any other part with its name."""

DOCUMENTS = {".html": authors.parse_page, ".htm": authors.parse_page, ".xml": college_xml.parse}
"""The formats that are known by the ending of a file's name."""
JSON_FORMATS = [fiba.parse, euroleague.parse, espn.parse]
"""Each knows a JSON object of its own by the keys, and gives None for any other."""
_TABLE_FEEDS = [
    *[nba.V2, nba.V3, nba.LIVE],
    *[espn.LOG, espn.BOX_SCORE, espn.SCHEDULE],
    *[euroleague.LOG, euroleague.BOX_SCORE, euroleague.HEADER],
]
TABLES = {feed.layout: feed for feed in _TABLE_FEEDS}
"""A table, in a file of any kind, belongs to the first of these whose required headings it has."""

FILES_AHEAD = 3
"""How many files are read in threads at once. lxml and Arrow parse outside Python's lock."""
LARGE_FILE_BYTES = 20_000_000
"""A file of this size is read alone, so that the memory holds only one."""
# An NBA season has about 1,300 games and 650,000 events.
GAMES_AT_ONCE = 1_400
ROWS_AT_ONCE = 750_000


def read_parts(
    source: files.Source, only: Sequence[str], player_names: dict[str, str], report: Report
) -> Parts:
    """All that a source holds. A file that cannot be read is reported, and holds nothing."""

    def read(name: PurePath, content: Any) -> tuple[Sequence[_Found], Report]:
        findings = Report()  # Each thread has its own, so that the findings keep the files' order.
        try:
            return _parts_of_file(name, content, player_names, findings), findings
        except ValueError as error:
            problem = str(error)
        except MemoryError:
            raise
        except Exception as error:
            problem = f"a part of it is missing or misshapen ({error!r})"
        findings = Report()
        detail = problem if name.name in problem else f"{name.name}: {problem}"
        findings.note("left out", "unreadable file", detail)
        return [], findings

    parts: Parts = defaultdict(list)
    for file, reading in enumerate(_read_ahead(read, _files(source, only, report))):
        found, findings = reading.result()
        report.findings += findings.findings
        for part in found:
            if isinstance(part, Rows):
                parts[part.feed.gives].append(replace(part, file=file))
            else:
                parts[part[0]].append(part[1])
    return parts


def _files(
    source: files.Source, only: Sequence[str], report: Report
) -> Iterator[tuple[PurePath, Any]]:
    """The name and content of each file that may hold a game, with a counter if anyone watches."""
    if isinstance(source, pd.DataFrame):
        if only:
            raise CannotApply("only chooses among files, and a DataFrame has none.")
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
) -> Sequence[_Found]:
    """The parts of a document, or of each table in a file."""
    suffix = name.suffix.lower()
    if suffix in DOCUMENTS:
        return DOCUMENTS[suffix](name, content)
    if suffix == ".json":
        content = json.loads(decode(name.name, content))
        for parse in JSON_FORMATS:
            if isinstance(content, dict) and (found := parse(name, content)):
                return found

    try:
        tables = read_tables(name.name, content, [*TABLES, *saved.LAYOUTS, given.BOX_SCORE_LAYOUT])
    except NoSuchTable as error:
        stints = authors.read_stint_table(name, content, player_names, report)  # It has no header.
        if stints is not None:
            return [("stints", stints)]
        # Many a table has a game and a date. One that is nearly a log must get its own error.
        if isinstance(error, NearlyATable) or not (lists := given.listed_games(name, content)):
            raise
        return [("dates", games) for games in lists]

    # Such box scores count only as `box_scores`, and a season may be saved with no findings.
    tables = [table for table in tables if table.layout is not given.BOX_SCORE_LAYOUT]
    filled = [table for table in tables if len(table.columns)]
    if not filled and any(table.layout.name != "quality" for table in tables):
        raise ValueError("it has no rows")
    return [_part_of_table(name, table, report) for table in filled]


def _part_of_table(name: PurePath, table: Table, report: Report) -> _Found:
    """A log can do without a few broken rows. A saved table, which has no feed, needs them all."""
    if table.layout not in TABLES:
        return table.layout.name, saved.read_table(table, report)
    for line in table.broken:
        report.note("left out", "broken row", f"{name.name}: {line:.80}")
    if table.place.worksheet:
        name = PurePath(f"{table.place.worksheet.replace('/', '-')} of {name.name}")
    return Rows(TABLES[table.layout], table.columns, _game_id_of_file(name))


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
    by_default = pd.Series(pd.array([rows.game_id for rows in files], "str").take(file_of_row))
    typed = table.get(files[0].feed.game_column, default=by_default).fillna(by_default)
    file = np.take([rows.file for rows in files], file_of_row)
    is_filled = table.notna().any(axis=1)
    return table.assign(file=file, game_id=game_ids(typed).fillna(typed))[is_filled]
