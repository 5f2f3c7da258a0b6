"""The list of formats, and how a file is recognised as one of them."""

import re
from collections.abc import Callable, Collection
from pathlib import PurePath
from typing import Any

import pandas as pd

from ...tables import (
    Content,
    LargeSheet,
    NearlyATable,
    NoSuchTable,
    Sheet,
    Table,
    parse_json,
    read_tables,
)
from ..league_ids import game_id_of_file
from ..schema import Report
from . import (
    authors,
    box_scores,
    college_xml,
    dates,
    espn,
    espn_summary,
    espn_tables,
    euroleague,
    fiba,
    live,
    pages,
    saved,
    saved_season,
    v2,
    v3,
)
from .feed import DocumentFeed, Feed, File, Log, Parts, Ready, TableFeed

FEEDS: list[Feed] = [v2.FEED, v3.FEED, live.FEED, pages.FEED, college_xml.FEED]
FEEDS += [espn.FEED, espn_tables.BOX_SCORES, espn_tables.SCHEDULE]
FEEDS += [euroleague.FEED, euroleague.LINES, euroleague.GAMES]
"""Every log format. A table belongs to the first whose required headings it has."""
JSON_FORMATS: list[Callable[[PurePath, dict[str, Any]], Parts]] = [
    fiba.split,
    euroleague.split,
    espn_summary.split,
]
"""Each splits a JSON object of its own format into raw rows, and gives none for any other."""

_SAVED_LAYOUTS = [
    saved.LAYOUT,
    saved_season.COUNTS_LAYOUT,
    saved_season.QUALITY_LAYOUT,
    saved_season.GAMES_LAYOUT,
]
_HALF_A_LETTER = rb"([\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?)\Z"
"""The start of a letter of two or three bytes in UTF-8, with nothing after it."""
_QUOTED_CHARACTERS = 80


def is_passed_over(name: PurePath, names_read: Collection[str]) -> bool:
    """Whether a file is skipped without a report, as a README or a superseded copy is."""
    return name.suffix == ".md" or dates.is_game_info(name) or pages.is_superseded(name, names_read)


def read_file(file: File, player_names: dict[str, str], report: Report) -> list[Log | Ready]:
    """The logs and ready tables in a file. A box score is passed over, unless a feed claims it."""
    for feed in FEEDS:
        if isinstance(feed, DocumentFeed) and file.name.suffix.lower() in feed.suffixes:
            parsed = feed.parse(file.name, file.content)
            return _logs(parsed if isinstance(parsed, dict) else {feed: parsed}, file.name)

    file = _without_half_a_letter(file)
    content: Content = file.content
    if file.name.suffix.lower() == ".json":
        content = parse_json(file.name.name, file.content)
        if parts := _split_json(file.name, content):
            return _logs(parts, file.name)

    feed_of = {feed.layout: feed for feed in FEEDS if isinstance(feed, TableFeed)}
    layouts = [*feed_of, *_SAVED_LAYOUTS, box_scores.LAYOUT]
    try:
        tables = read_tables(file.name.name, content, layouts)
    except NoSuchTable as error:
        stints = authors.read_stint_table(file, player_names, report)  # It has no header.
        if stints is not None:
            return [Ready("stints", stints)]
        # Many a table has a game and a date. One that is nearly a log must get its own error.
        games = [] if isinstance(error, NearlyATable) else dates.listed_games(file.name, content)
        if not games:
            raise
        return [Ready("dates", table) for table in games]

    tables = [table for table in tables if table.layout is not box_scores.LAYOUT]
    # A season in which nothing was amiss is saved with an empty quality table.
    tables = [t for t in tables if len(t.columns) or t.layout is not saved_season.QUALITY_LAYOUT]
    filled = [table for table in tables if len(table.columns)]
    if tables and not filled:
        raise ValueError("it has no rows")
    return [
        _as_log(table, feed_of[table.layout], file.name, report)
        if table.layout in feed_of
        else _as_saved(table, report)
        for table in filled
    ]


def _split_json(name: PurePath, document: Content) -> Parts:
    """The raw rows of a document in one of the `JSON_FORMATS`, or else none."""
    if not isinstance(document, dict):
        return {}
    try:
        return next(filter(None, (split(name, document) for split in JSON_FORMATS)), {})
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"a part of it is missing or misshapen ({error!r})") from error


def _logs(parts: Parts, name: PurePath) -> list[Log | Ready]:
    return [Log(feed, rows, name.stem) for feed, rows in parts.items() if len(rows)]


def _without_half_a_letter(file: File) -> File:
    """A download that stopped inside a letter would make a whole CSV look like another encoding."""
    if file.name.suffix.lower() != ".csv":
        return file
    half = re.search(_HALF_A_LETTER, file.content[-2:])
    return File(file.name, file.content.removesuffix(half[0])) if half else file


def _as_log(table: Table, feed: Feed, name: PurePath, report: Report) -> Log:
    """A log can do without a few rows, so those with the wrong number of cells are reported."""
    if table.broken:
        lines = [f"{name.name}: {line[:_QUOTED_CHARACTERS]}" for line in table.broken]
        report.add(pd.DataFrame(index=range(len(lines))), "left out", "broken row", lines)
    if table.place.worksheet:
        name = PurePath(f"{table.place.worksheet.replace('/', '-')} of {name.name}")
    return Log(feed, table.columns, game_id_of_file(name))


def _as_saved(table: Table, report: Report) -> Ready:
    """A saved table needs every row, so one with the wrong number of cells is an error."""
    if table.broken:
        line = table.broken[0][:_QUOTED_CHARACTERS]
        raise ValueError(f"a row has too few or too many cells: {line}")
    if table.layout is saved_season.COUNTS_LAYOUT:
        return Ready("counts", saved_season.read_counts(LargeSheet(table)))
    if table.layout is saved_season.GAMES_LAYOUT:
        return Ready("games", saved_season.read_games(Sheet.of(table)))
    if table.layout is saved_season.QUALITY_LAYOUT:
        return Ready("quality", saved_season.read_quality(LargeSheet(table)))
    return Ready("stints", saved.read_stint_table(table, report))
