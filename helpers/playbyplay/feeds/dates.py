"""Dates for logs that carry none: a table such as the league's game log, or game_info files.

The legacy_pbp collection keeps a small JSON file for each game in a folder named game_info.
"""

import json
from collections.abc import Sequence
from pathlib import Path, PurePath

import pandas as pd

from ...tables import Content, Layout, NoSuchTable, Sheet, read_sheets, read_tables
from .. import files
from ..cells import flags
from ..league_ids import game_ids
from ..schema import Report

LAYOUT = Layout(
    "game log",
    ["game_id", "date"],
    ["neutral"],
    aliases={
        **dict.fromkeys(["GAME_DATE", "GAME_DATE_EST", "dateGame"], "date"),
        **dict.fromkeys(["idGame", "match_id"], "game_id"),
        "neutral_site": "neutral",
    },
    by_hand=True,
)


def read_dates(source: files.Source, report: Report, only: Sequence[str] = ()) -> pd.DataFrame:
    """game_id, date and neutral. A game may be listed once a team or player, or with no date."""
    if not isinstance(source, pd.DataFrame) and files.holds_files(Path(source)):
        source = _game_info_table(Path(source), only, report)
    return _games(read_sheets(source, LAYOUT))


def listed_games(name: PurePath, content: Content) -> list[pd.DataFrame]:
    """The same table for a file among the logs, or none if it has no game_id and date."""
    try:
        tables = read_tables(name.name, content, [LAYOUT])
    except NoSuchTable:
        return []
    return [_games([Sheet.of(table) for table in tables])]


def _games(sheets: list[Sheet]) -> pd.DataFrame:
    days = pd.Series(index=pd.Index([], "str"), dtype="datetime64[s]")
    sites = pd.Series(index=pd.Index([], "str"), dtype="boolean")
    for sheet in sheets:
        dated = sheet.filled("date")
        game = game_ids(dated.text("game_id"))
        date = dated.dates("date")
        days = days.combine_first(date.groupby(game).first())
        dated.require(date == days.reindex(game).array, "date", "is the game's second date")
        sited = sheet.filled("neutral")
        neutral = flags(sited.text("neutral"))
        sited.require(neutral.notna(), "neutral", "is neither yes nor no")
        sites = sites.combine_first(neutral.groupby(game_ids(sited.text("game_id"))).first())
    return pd.DataFrame({"date": days, "neutral": sites}).reset_index(names="game_id")


def _game_info_table(path: Path, only: Sequence[str], report: Report) -> pd.DataFrame:
    """The game_id and date of each JSON file in a folder or archive that has both."""
    games = []
    for name, content in files.contents(path, report, only):
        if name.suffix.lower() != ".json":
            continue
        try:
            info = json.loads(content)
        except (ValueError, RecursionError) as error:
            report.add(None, "left out", "unreadable file", f"{name.name}: {error}")
            continue
        if isinstance(info, dict) and {"game_id", "date"} <= info.keys():
            games.append(info)
    if not games:
        raise ValueError(f"{path.name} holds no JSON files with a game_id and a date.")
    return pd.DataFrame(games, columns=["game_id", "date"])
