"""The optional tables that go with a log: dates, box scores and overrides."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from ..names import Fit, Person, candidates, find_player, people_from, team_key
from ..tables import Layout, NoSuchTable, Place, Sheet, Table, read_sheets, read_tables, xlsx
from . import files
from .schema import SIDES, Report
from .text import clock_seconds, game_ids, ids, team_codes

Source: TypeAlias = str | Path | pd.DataFrame
DATES = Layout(
    "game log",
    ["game_id", "date"],
    aliases={"GAME_DATE": "date", "GAME_DATE_EST": "date", "idGame": "game_id", "dateGame": "date"},
    by_hand=True,
)
BOX = Layout(
    "box score",
    ["team", "minutes"],
    ["game_id", "date", "player_id", "player", "first_name", "family_name"],
    {"teamTricode": "team", "TEAM_ABBREVIATION": "team", "MIN": "minutes", "MP": "minutes"}
    | {"personId": "player_id", "PLAYER_NAME": "player", "name": "player", "GAME_DATE": "date"},
    subject="player",
)
_BOX_BY_HAND = replace(BOX, by_hand=True)
_FIVE = [f"player_{slot}" for slot in range(1, 6)]
OVERRIDES = Layout("overrides", ["game_id", "period", "team", *_FIVE], ["clock"], by_hand=True)


def read_dates(source: Source) -> pd.Series:
    """Each game's date. A game may be listed once a team or once a player, or with no date."""
    days = pd.Series(index=pd.Index([], "str"), dtype="datetime64[s]")
    for sheet in read_sheets(source, DATES):
        dated = sheet.filled("date")
        game, date = game_ids(dated.text("game_id")), dated.dates("date")
        days = days.combine_first(date.groupby(game).first())
        dated.require(date == days.reindex(game).array, "date", "is the game's second date")
    return days


def read_box_scores(source: Source, report: Report) -> pd.DataFrame:
    """game_id, date, team `code`, player_id, player and seconds, for everyone who played."""
    if isinstance(source, pd.DataFrame) and "seconds" in source:
        source = source.assign(minutes=source["seconds"] / 60)
    if isinstance(source, pd.DataFrame) or Path(source).suffix.lower() in (".csv", *xlsx.SUFFIXES):
        sheets = read_sheets(source, _BOX_BY_HAND)
    else:
        sheets = [_box_folder(Path(source).expanduser(), report)]
    return pd.concat(_box_lines(sheet, report) for sheet in sheets).drop_duplicates()


def _box_folder(path: Path, report: Report) -> Sheet:
    """The box scores of a folder or archive as one sheet, which converts far faster than many."""

    def tables() -> Iterator[Table]:
        for name, content in files.contents(path, report):
            try:
                yield from read_tables(name.name, content, [BOX])
            except NoSuchTable:
                continue  # Logs often share the folder. A game with no box score is reported.
            except ValueError as error:
                report.add(None, "left out", "unreadable file", str(error))

    if not (found := list(tables())):
        raise ValueError(f"{path.name} holds no box scores with a team and minutes.")
    columns = pa.concat_tables(table.columns for table in found)
    return Sheet.of(Table(BOX, Place(path.name), columns, {}))


def _box_lines(sheet: Sheet, report: Report) -> pd.DataFrame:
    cells = sheet.cells
    dated = (cells["date"] != "").any()
    if not (dated or (cells["game_id"] != "").any()):
        raise ValueError(f"{sheet.name} needs a column game_id or date.")
    # The league's feeds also write PT20M46.00S, 35.000000:12, 26:60 and "Did Not Play".
    minutes = cells["minutes"].str.replace(r"\.0+:", ":", regex=True)
    odd = minutes.str.contains(r"^PT|:60$")
    minutes = minutes.mask(odd, (clock_seconds(minutes) / 60).map("{:.4f}".format))
    cells["minutes"] = minutes.where(minutes.str.contains(r"\d"), "")
    in_two_parts = cells["first_name"] + " " + cells["family_name"]
    lines = pd.DataFrame(
        {
            "game_id": game_ids(cells["game_id"]),
            "date": sheet.filled("date").dates("date"),
            "code": team_codes(cells["team"]),
            "player_id": ids(cells["player_id"]),
            "player": cells["player"].mask(cells["player"] == "", in_two_parts).str.strip(),
            "seconds": 60 * sheet.minutes("minutes", 0, bad=np.nan),
        }
    )
    unreadable = ~(lines["seconds"] >= 0)
    if unreadable.sum() > (lines["seconds"] > 0).sum():
        sheet.minutes("minutes", 0)  # The fault is the column's, so its own error is raised.
    where = lines[unreadable].rename(columns={"code": "team"})
    detail = lines["player"] + ": " + cells["minutes"]
    report.add(where, "doubtful", "box score minutes unreadable", detail)
    is_player = lines["player_id"].notna() | (lines["player"] != "")  # and not a team's total
    return lines[is_player & (lines["seconds"] > 0)]


def box_rows(box: pd.DataFrame | None, events: pd.DataFrame) -> pd.DataFrame:
    """The lines of these games, with `game`, `side` and the log's own ids."""
    types = {"game": "int64", "side": "float64", "seconds": "float64"}
    types |= dict.fromkeys(["game_id", "team", "player_id", "player"], "str")
    if box is None:
        return pd.DataFrame(columns=list(types)).astype(types)
    games = events.drop_duplicates("game")
    teams = pd.concat(games.assign(side=code, team=games[side]) for code, side in enumerate(SIDES))
    teams = teams.reset_index(drop=True)
    teams = teams[["game", "game_id", "date", "side", "team"]].assign(
        code=team_codes(teams["team"])
    )
    by_id = box.drop(columns="date").merge(teams, on=["game_id", "code"])
    unnumbered = box[~box["game_id"].isin(teams["game_id"])].dropna(subset="date")
    by_date = unnumbered.drop(columns="game_id").merge(teams, on=["date", "code"])
    rows = pd.concat([by_id, by_date], ignore_index=True)[list(types)].astype(types)
    rows["player_id"] = _as_logged(rows, _squads(events))
    rows["player"] = rows["player"].mask(rows["player"] == "")
    return rows.dropna(subset="player_id").drop_duplicates(["game", "player_id"])


def override_events(sheet: Sheet, events: pd.DataFrame) -> pd.DataFrame:
    """Five "override" events for each of the sheet's rows that is about one of these games."""
    rows = pd.DataFrame(
        {"game_id": game_ids(sheet.text("game_id")), "period": sheet.numbers("period")}
    )
    here = rows["game_id"].isin(events["game_id"].unique())
    periods = events.drop_duplicates(["game", "period"]).set_index(["game_id", "period"])
    rows = rows.join(periods, on=["game_id", "period"])
    sheet.require(~here | rows["game"].notna(), "period", "is not a period of that game")
    typed = sheet.text("team").map(team_key)
    at_home, away = (typed == rows[side].map(team_key, na_action="ignore") for side in SIDES)
    side = np.select([at_home, away], [0, 1], np.nan)
    team = rows["home"].where(at_home, rows["away"])
    sheet.require(~here | pd.Series(side, rows.index).notna(), "team", "is not in that game")
    clock = (60 * sheet.minutes("clock", np.nan)).round(2).fillna(rows["length"])
    sheet.require(~here | clock.between(0, rows["length"]), "clock", "is outside the period")
    rows = rows[["game", "game_id", "date", "home", "away", "period", "length"]].assign(
        clock=clock, time=rows["time"] + rows["clock"] - clock, side_1=side, team=team
    )
    squads, named = _squads(events), {column: sheet.text(column) for column in _FIVE}
    five = pd.DataFrame(index=rows.index[here], columns=_FIVE, dtype="str")
    for row in five.index:
        for column in _FIVE:
            try:
                player = find_player(named[column][row], squads[team[row]]).id
            except ValueError as error:
                raise sheet.error(row, column, str(error)) from None
            if player in five.loc[row].array:
                raise sheet.error(row, column, f"{named[column][row]!r} is named twice")
            five.at[row, column] = player
    pins = pd.concat(rows[here].assign(id_1=five[column]) for column in _FIVE)
    return pins.assign(
        kind="override", text="override", worth=0, points=0, home_points=0, away_points=0
    )


def _squads(events: pd.DataFrame) -> dict[str, list[Person]]:
    """Each team's players, under every name that its logs give them."""
    swaps = events[events["kind"] == "substitution"]
    parts = [
        events[["id_1", "name_1", "team"]],
        swaps[["id_1", "called", "team"]],
        swaps[["id_2", "name_2", "team"]],
    ]
    named = pd.concat(part.set_axis(["id", "name", "team"], axis=1) for part in parts)
    by_team = named.dropna().drop_duplicates().groupby("team")
    return {str(team): people_from(rows.itertuples(index=False)) for team, rows in by_team}


def _as_logged(lines: pd.DataFrame, squads: dict[str, list[Person]]) -> pd.Series:
    """The log's id for each box score line; its own if the log does not know the player.

    If the two number their players alike, a line's own id stands, whoever else has that name.
    """
    own = lines["player_id"]
    is_logged = own.isin([person.id for squad in squads.values() for person in squad])
    numbered_alike = 2 * is_logged.sum() > own.count()
    unsettled = lines[own.isna()] if numbered_alike else lines

    @cache
    def logged(name: str, team: str) -> str | None:
        found = candidates(name, squads.get(team, []), loosest=Fit.SPELT_OUT)
        return found[0].id if len(found) == 1 else None

    by_name = [*map(logged, unsettled["player"], unsettled["team"])]
    return pd.Series(by_name, unsettled.index, "str").reindex(own.index).fillna(own)
