"""The tables that a user may give with any log: `dates`, `box_scores` and `overrides`.

Dates come from a table such as the league's game log, or from the legacy_pbp collection, which
keeps a small JSON file for each game in a folder named game_info.

An override says which five were on court for a team from a clock time on. It becomes five events
of the kind "override", which `oncourt` then has to obey.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...names import Person, find_player, find_team
from ...tables import (
    XLSX_SUFFIXES,
    Content,
    Layout,
    NoSuchTable,
    Place,
    Sheet,
    Table,
    read_sheets,
    read_tables,
)
from .. import files
from ..cells import clock_seconds, ids, numbers, team_codes, yes_or_no
from ..events import in_time_order, naming_events, period_starts
from ..league_ids import PLAYOFFS, game_ids
from ..players import sightings, squads
from ..schema import SHIRT, SIDES, CannotApply, Report

DATES_LAYOUT = Layout(
    "game log",
    ["game_id", "date"],
    ["neutral", "playoffs"],
    aliases={
        **dict.fromkeys(["GAME_DATE", "GAME_DATE_EST", "dateGame"], "date"),
        **dict.fromkeys(["idGame", "match_id"], "game_id"),
        "neutral_site": "neutral",
    },
    by_hand=True,
)
BOX_SCORE_LAYOUT = Layout(
    "box score",
    ["team", "minutes"],
    [
        *["game_id", "date", "player_id", "player", "first_name", "family_name", "points"],
        *["team_city", "team_name", *SHIRT],
    ],
    aliases={
        "teamTricode": "team",
        "TEAM_ABBREVIATION": "team",
        "MIN": "minutes",
        "MP": "minutes",
        "PTS": "points",
        "jerseyNum": "number",
        "START_POSITION": "position",
        "personId": "player_id",
        "PLAYER_NAME": "player",
        "name": "player",
        "athlete_id": "player_id",
        "athlete_display_name": "player",
        "GAME_DATE": "date",
    },
    subject="player",
)
"""BoxScoreTraditionalV3 and V2, the live feed's box score, or a user's own table."""
_FIVE = [f"player_{slot}" for slot in range(1, 6)]
OVERRIDES_LAYOUT = Layout(
    "overrides", ["game_id", "period", "team", *_FIVE], ["clock"], by_hand=True
)


# Dates


def read_dates(source: files.Source, report: Report, only: Sequence[str] = ()) -> pd.DataFrame:
    """game_id, date, neutral and stage. A game may be listed several times, or with no date."""
    if not isinstance(source, pd.DataFrame) and files.holds_files(Path(source)):
        source = _game_info_table(Path(source), only, report)
    return _games(read_sheets(source, DATES_LAYOUT))


def listed_games(name: PurePath, content: Content) -> list[pd.DataFrame]:
    """The same table for a file among the logs, or none if it has no game_id and date."""
    try:
        tables = read_tables(name.name, content, [DATES_LAYOUT])
    except NoSuchTable:
        return []
    return [_games([Sheet.of(table) for table in tables])]


def _games(sheets: list[Sheet]) -> pd.DataFrame:
    """The games of every worksheet, in all of which a game may have only one date."""
    tables = []
    for sheet in sheets:
        listed = sheet.only((sheet.cells[["date", "neutral", "playoffs"]] != "").any(axis=1))
        games = {
            "game_id": game_ids(listed.text("game_id")),
            "date": listed.dates("date", pd.NaT),
            "neutral": yes_or_no(listed, "neutral"),
            "stage": yes_or_no(listed, "playoffs").map({True: PLAYOFFS}),
        }
        tables.append(pd.DataFrame(games))
        first_dates = pd.concat(tables).groupby("game_id")["date"].first()
        is_first_date = games["date"] == first_dates.reindex(games["game_id"]).array
        listed.require(is_first_date | games["date"].isna(), "date", "is the game's second date")
    return pd.concat(tables)


def _game_info_table(path: Path, only: Sequence[str], report: Report) -> pd.DataFrame:
    """The game_id and date of each JSON file in a folder or archive that has both."""
    games = []
    for name, content in files.contents(path, report, only):
        if name.suffix.lower() != ".json":
            continue
        try:
            info = json.loads(content)
        except (ValueError, RecursionError) as error:
            report.note("left out", "unreadable file", f"{name.name}: {error}")
            continue
        if isinstance(info, dict) and {"game_id", "date"} <= info.keys():
            games.append(info)
    if not games:
        raise ValueError(f"{path.name} holds no JSON files with a game_id and a date.")
    return pd.DataFrame(games, columns=["game_id", "date"])


# Box scores


def read_box_scores(source: files.Source, report: Report) -> pd.DataFrame:
    """game_id, date, team `code`, player_id, player, seconds and points of all who played."""
    if isinstance(source, pd.DataFrame) and "seconds" in source:  # as `box_score` gives it
        source = source.assign(minutes=source["seconds"] / 60)
    if isinstance(source, pd.DataFrame) or Path(source).suffix.lower() in (".csv", *XLSX_SUFFIXES):
        sheets = read_sheets(source, replace(BOX_SCORE_LAYOUT, by_hand=True))
    else:
        sheets = [_as_one_sheet(Path(source), report)]
    return pd.concat(_official_lines(sheet, report) for sheet in sheets).drop_duplicates()


def _as_one_sheet(path: Path, report: Report) -> Sheet:
    """The box scores of a folder or archive. One sheet converts far faster than many."""
    tables = []
    for name, content in files.contents(path, report):
        try:
            tables += read_tables(name.name, content, [BOX_SCORE_LAYOUT])
        except NoSuchTable:
            continue  # Logs often share the folder. A game with no box score is reported later.
        except ValueError as error:
            report.note("left out", "unreadable file", str(error))
    if not tables:
        raise ValueError(f"{path.name} holds no box scores with a team and minutes.")
    columns = pa.concat_tables(table.columns for table in tables)
    return Sheet.of(Table(BOX_SCORE_LAYOUT, Place(path.name), columns, {}))


def _official_lines(sheet: Sheet, report: Report) -> pd.DataFrame:
    sheet.cells["minutes"] = _plain_minutes(sheet.cells["minutes"])
    cells = sheet.cells.replace("", None)
    if cells[["date", "game_id"]].isna().all(axis=None):
        raise ValueError(f"{sheet.name} needs a column game_id or date.")
    whole_name = (sheet.cells["first_name"] + " " + sheet.cells["family_name"]).str.strip()
    lines = cells[["position"]].assign(
        game_id=game_ids(cells["game_id"]),
        date=sheet.dates("date", pd.NaT),
        code=team_codes(cells["team"]),
        team_name=(cells["team_city"] + " " + cells["team_name"]).fillna(cells["team_name"]),
        player_id=ids(cells["player_id"]),
        player=cells["player"].fillna(whole_name).replace("", None),
        seconds=60 * sheet.minutes("minutes", 0, bad=np.nan),
        points=numbers(cells["points"]),
        number=cells["number"].str.removesuffix(".0"),
    )
    played = lines["seconds"] > 0
    unreadable = ~(lines["seconds"] >= 0)
    if unreadable.sum() > played.sum():
        sheet.minutes("minutes", 0)  # The whole column is at fault, so let it raise its own error.
    where = lines[unreadable].rename(columns={"code": "team"})
    detail = lines["player"].fillna(lines["player_id"]) + ": " + cells["minutes"]
    report.add(where, "doubtful", "box score minutes unreadable", detail)
    # A team's total names no player.
    return lines[played].dropna(subset=["player_id", "player"], how="all")


def _plain_minutes(minutes: pd.Series) -> pd.Series:
    """The league's 35.000000:12, PT20M46.00S, 26:60 and "Did Not Play", as a `Sheet` reads them."""
    minutes = minutes.str.replace(r"\.0+:", ":", regex=True)
    as_decimal = (clock_seconds(minutes) / 60).map("{:.4f}".format)
    minutes = minutes.mask(minutes.str.contains(r"^PT|:60$"), as_decimal)
    return minutes.where(minutes.str.contains(r"\d"), "")


# Overrides


def with_overrides(events: pd.DataFrame, sheets: list[Sheet], lines: pd.DataFrame) -> pd.DataFrame:
    """The events with the overrides of their games, each after the logged events of its moment.

    They may name anyone in the log or in the box scores' `lines`.
    """
    if not sheets:
        return events
    players = squads(sightings(events, lines))
    team_names = pd.concat(table[["team", "team_name"]] for table in (events, lines))
    names_of = team_names.dropna().groupby("team")["team_name"].unique().map(list).to_dict()
    try:
        named = [one for sheet in sheets for one in _named(sheet, events, players, names_of)]
    except ValueError as error:
        raise CannotApply(str(error)) from None
    if not named:
        return events
    return in_time_order(events, naming_events(pd.DataFrame(named), events, "override"))


def require_known_games(sheets: list[Sheet], known: pd.Index) -> None:
    """Refuse an override whose game is not among the `known` ids."""
    for sheet in sheets:
        is_known = game_ids(sheet.text("game_id")).isin(known)
        sheet.require(is_known, "game_id", "is in no log, and only a log can be corrected")


def _named(
    sheet: Sheet,
    events: pd.DataFrame,
    players: dict[str, list[Person]],
    team_names: dict[str, list[str]],
) -> Iterator[dict[str, Any]]:
    """Who is on court, for whom and when, five times for each row about one of these games."""
    game_id = game_ids(sheet.text("game_id"))
    # Games are read in batches, so a row may be about a game of another batch.
    sheet = sheet.only(game_id.isin(events["game_id"].unique()))
    rows = sheet.numbers("period").to_frame("period").join(game_id.rename("game_id"))
    periods = events[period_starts(events)].set_index(["game_id", "period"])
    rows = rows.join(periods[["game", *SIDES, "length"]], on=["game_id", "period"])
    sheet.require(rows["game"].notna(), "period", "is not a period of that game")
    rows["clock"] = (60 * sheet.minutes("clock", np.nan)).round(2).fillna(rows["length"])
    sheet.require(rows["clock"].between(0, rows["length"]), "clock", "is outside the period")

    for row, game in rows.iterrows():
        teams = {team: team_names.get(team, []) for team in game[list(SIDES)]}
        team = _found(sheet, row, "team", find_team, teams)
        when = {
            **game[["game", "period", "clock"]],
            "team": team,
            "side_1": list(teams).index(team),
        }
        five = []
        for column in _FIVE:
            player = _found(sheet, row, column, find_player, players[team])
            if player in five:
                raise sheet.error(row, column, f"{player.spellings[0]} is named twice")
            five.append(player)
            yield when | {"id_1": player.id, "name_1": player.spellings[0]}


def _found(sheet: Sheet, row: Any, column: str, find: Callable, among: Any) -> Any:
    """The team or player that a cell names."""
    typed = sheet.text(column)[row]
    try:
        return find(typed, among)
    except ValueError as error:
        raise sheet.error(row, column, str(error)) from None
