"""Our readers beside parsers that only load the same files, and beside pbpstats."""

import io
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

import helpers
from helpers.playbyplay import files
from helpers.playbyplay.schema import Report
from helpers.workbook import downloads

from .. import leagues, logs
from ..official import V2, V3
from ..timing import best_seconds
from .markdown import Figures
from .workspace import Workspace

SLOW_PEER_GAMES = {"pandas.read_html": 300, "pbpstats": 100}
"""These peers take up to minutes for a season, so both sides read its first games only."""


def _row(
    source: str, games: int, ours: Callable[[], object], peer: str, theirs: Callable[[], object]
) -> dict[str, object]:
    our_seconds = best_seconds(ours, repeats=2)  # The first call may still have imports to do.
    their_seconds = best_seconds(theirs, repeats=1 if peer in SLOW_PEER_GAMES else 2)
    return {
        "Source": source,
        "Games": games,
        "Seconds": our_seconds,
        "Beside": peer,
        "Its seconds": their_seconds,
        "Ours ÷ its": our_seconds / their_seconds,
    }


def _scratch(workspace: Workspace) -> Path:
    return Path(mkdtemp(dir=workspace.folder))


def _pages(workspace: Workspace) -> dict[str, object]:
    peer = "pandas.read_html"
    archive = files.contents(downloads.fetch(downloads.PAGES), Report())
    pages = [(name.name, page) for name, page in archive if name.parent.name == "fixedpbpfiles"]
    pages = pages[: SLOW_PEER_GAMES[peer]]
    folder = _scratch(workspace)
    for name, page in pages:
        (folder / name).write_bytes(page)

    def parse() -> object:
        return [pd.read_html(io.StringIO(page.decode())) for _, page in pages]

    return _row("Web pages", len(pages), lambda: helpers.read_season(folder), peer, parse)


def _csv_logs(workspace: Workspace, source: str, archive: str) -> dict[str, object]:
    folder = _scratch(workspace)
    paths = logs.unpack(archive, folder, None)
    return _row(
        source,
        len(paths),
        lambda: helpers.read_season(folder),
        "pandas.read_csv",
        lambda: logs.read_each(paths),
    )


def _responses(workspace: Workspace) -> dict[str, object]:
    peer = "pbpstats"
    folder = _scratch(workspace)
    games = SLOW_PEER_GAMES[peer]
    responses = [logs.as_response(path) for path in logs.unpack(V2, folder, games)]
    return _row(
        "V2 responses in JSON",
        len(responses),
        lambda: helpers.read_season(folder),
        peer,
        lambda: logs.peer_box_scores(responses),
    )


def nba_logs(workspace: Workspace) -> Figures:
    """The NBA's formats."""
    rows = [
        _pages(workspace),
        _csv_logs(workspace, "V2 logs in CSV", V2),
        _csv_logs(workspace, "V3 logs in CSV", V3),
        _responses(workspace),
    ]
    return {"table": pd.DataFrame(rows)}


def _feed(workspace: Workspace, league: leagues.League) -> dict[str, object]:
    path = leagues.unpack(league, _scratch(workspace))
    games = len(helpers.read_season(path).games)
    return _row(
        league.name, games, lambda: helpers.read_season(path), "", lambda: league.parse(path)
    )


def other_feeds(workspace: Workspace) -> Figures:
    """The formats of other leagues."""
    table = pd.DataFrame([_feed(workspace, league) for league in leagues.LEAGUES])
    table = table.drop(columns="Beside").rename(columns={"Its seconds": "The parser's seconds"})
    return {"table": table}
