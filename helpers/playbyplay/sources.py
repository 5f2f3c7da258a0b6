"""Hand each file of a source to the reader for its format."""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path, PurePath
from typing import Any

import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from . import extras, files, layouts, pages, tables, v2, v3
from .events import standard
from .schema import Report
from .text import SHORT_GAME_ID

Reader = Callable[[pd.DataFrame], pd.DataFrame]
READERS: dict[layouts.Layout, Reader] = {
    v2.LAYOUT: v2.translate,
    v3.LAYOUT: v3.translate,
    v3.LIVE: v3.translate_live,
}
GAMES_AT_ONCE, ROWS_AT_ONCE = 1_400, 750_000
"""About a season. More than this is taken in turns, which bounds the memory."""
FILES_AHEAD, LARGE_FILE_BYTES = 3, 20_000_000


def gather(source: extras.Source, names: dict[str, str], report: Report) -> Iterator[pd.DataFrame]:
    """Tables of events, and any ready-made stint tables. A bad file is reported and skipped."""
    waiting: dict[Reader, list[pa.Table]] = defaultdict(list)
    rows = 0

    def translate() -> pd.DataFrame:
        raw = {reader: pa.concat_tables(waiting.pop(reader)) for reader in list(waiting)}
        logs = (standard(reader(table.to_pandas())) for reader, table in raw.items())
        return pd.concat(logs, ignore_index=True)

    for number, (name, loading, notes) in enumerate(_load_ahead(_files(source, report), names)):
        try:
            reader, table = loading.result()
        except (ValueError, OSError, RecursionError) as error:
            detail = str(error) if name.name in str(error) else f"{name.name}: {error}"
            report.add(None, "left out", "unreadable file", detail)
            continue
        report.extend(notes)
        if reader is None:
            yield from [] if table is None else [table]
            continue
        labels = {"file": number, "file_id": _game_named(name)}
        for part in _by_games(table):
            if waiting and rows + len(part) > ROWS_AT_ONCE:
                yield translate()
                rows = 0
            for label, value in labels.items():
                part = part.append_column(label, pa.repeat(value, len(part)))
            waiting[reader].append(part)
            rows += len(part)
    if waiting:
        yield translate()


def _game_named(file: PurePath) -> str:
    """The league's game id in the name of the file or of its folder, or else the file's name."""
    digits = re.search(rf"(?<!\d)(\d{{10}}|{SHORT_GAME_ID})(?!\d)", file.stem)
    digits = digits or re.fullmatch(rf"\d0{SHORT_GAME_ID}", file.parent.name)
    return digits[0] if digits else file.stem


def _by_games(table: pa.Table) -> Iterator[pa.Table]:
    """A file of many seasons, in parts that each hold whole games."""
    if len(table) <= ROWS_AT_ONCE:
        yield table
        return
    games = table["GAME_ID" if "GAME_ID" in table.column_names else "gameId"].to_pandas()
    turn = pd.factorize(games, use_na_sentinel=False)[0] // GAMES_AT_ONCE
    for number in _progress(range(turn.max() + 1), " seasons"):
        yield table.filter(turn == number)


def _load_ahead(
    contents: Iterable[tuple[PurePath, Any]], names: dict[str, str]
) -> Iterator[tuple[PurePath, Future, Report]]:
    """The files in order, each with its own report. lxml and Arrow parse outside Python's lock."""
    ahead: deque[tuple[PurePath, Future, Report]] = deque()
    with ThreadPoolExecutor(FILES_AHEAD) as pool:
        for name, content in contents:
            notes = Report()
            ahead.append((name, pool.submit(_load, name, content, names, notes), notes))
            # A large file goes alone, so that memory holds only one.
            while len(ahead) > (FILES_AHEAD if len(content) < LARGE_FILE_BYTES else 0):
                yield ahead.popleft()
        yield from ahead


def _load(
    name: PurePath, content: Any, names: dict[str, str], report: Report
) -> tuple[Reader | None, Any]:
    """A log's reader and raw rows; or no reader, with a stint table or (for a box score) None."""
    if name.suffix.lower() in (".html", ".htm"):
        return pages.translate, pages.parse(name.stem, content)
    try:
        layout, table, broken = layouts.load(name, content, [*READERS, tables.SAVED, extras.BOX])
    except ValueError:
        if isinstance(content, bytes) and (start := tables.authors_start(content)):
            return None, tables.read_authors(content, *start, names, report)
        raise
    if layout is extras.BOX:
        return None, None
    if not len(table):
        raise ValueError("it has no rows")
    if layout is tables.SAVED:
        if broken:
            raise ValueError(f"a row has too few or too many cells: {broken[0][:60]}")
        return None, tables.read_saved(extras.as_sheet(name.name, table))
    if broken:
        where = pd.DataFrame(index=range(len(broken)))
        report.add(where, "left out", "broken row", [f"{name.name}: {t[:80]}" for t in broken])
    return READERS[layout], table


def _files(source: extras.Source, report: Report) -> Iterable[tuple[PurePath, Any]]:
    if isinstance(source, pd.DataFrame):
        yield PurePath("DataFrame"), source
        return
    seen = set()
    for name, content in _progress(files.contents(Path(source).expanduser(), report), " files"):
        # The talk's archive has every page twice: as corrected, and then as first downloaded.
        if name.suffix != ".md" and not (name.parent.name == "pbpfiles" and name.name in seen):
            seen.add(name.name)
            yield name, content


def _progress(items: Iterable[Any], unit: str) -> Iterable[Any]:
    """A counter that shows in a terminal or in JupyterLab, and is silent in a batch run."""
    watched = sys.stderr.isatty()
    if "ipykernel" in sys.modules:
        from .. import kernel

        watched = kernel.is_live()
    return tqdm(items, "Reading", unit=unit, disable=not watched, leave=False, delay=0.5)
