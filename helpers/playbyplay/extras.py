"""The optional tables that go with a log: dates, box scores, overrides and players' names."""

import re
from pathlib import Path, PurePath
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from ..spreadsheet import XLSX, Sheet, read_sheet, readings, tidy
from . import files, layouts
from .layouts import Layout
from .schema import SIDES, Report
from .text import clock_seconds, each, game_ids, ids, name_keys, team_codes

Source: TypeAlias = str | Path | pd.DataFrame
DATES = Layout("game log", ["game_id", "date"], [], {"GAME_DATE": "date", "GAME_DATE_EST": "date"})
BOX = Layout(
    "box score",
    ["team", "minutes"],
    ["game_id", "date", "player_id", "player", "first_name", "family_name"],
    {"teamTricode": "team", "TEAM_ABBREVIATION": "team", "MIN": "minutes", "MP": "minutes"}
    | {"personId": "player_id", "PLAYER_NAME": "player", "name": "player", "GAME_DATE": "date"},
)
_FIVE = [f"player_{slot}" for slot in range(1, 6)]
OVERRIDES = Layout("overrides", ["game_id", "period", "team", *_FIVE], ["clock"])


def as_sheet(name: str, table: pa.Table) -> Sheet:
    def tidied(text: pd.Series) -> pd.Series:
        return text.fillna("").map(tidy).astype("str")

    cells = table.to_pandas().astype("str").apply(each, convert=tidied)
    cells.index += int((table.schema.metadata or {}).get(b"row", 1))
    return Sheet(name, cells[(cells != "").any(axis=1)])


def sheet_of(source: Source, layout: Layout) -> Sheet:
    if isinstance(source, pd.DataFrame):
        if missing := layout.missing(source.columns):
            raise ValueError(f"The {layout.name} table has no column {', '.join(missing)}.")
        return as_sheet(f"The {layout.name} table", layouts.load(PurePath(), source, [layout])[1])
    spellings = {name: name for name in layout.optional} | dict(layout.aliases)
    sheet = read_sheet(source, layout.required, spellings)
    names = [*layout.required, *layout.optional]
    return Sheet(sheet.name, sheet.cells.reindex(columns=names, fill_value="").astype("str"))


def read_dates(source: Source) -> pd.Series:
    """Each game's date. A game may be listed once a team, or once a player."""
    sheet = sheet_of(source, DATES)
    game, date = game_ids(sheet.text("game_id")), sheet.dates("date")
    sheet.require(
        date == date.groupby(game).transform("first"), "date", "is the game's second date"
    )
    return date.groupby(game).first()


def read_players(path: str | Path) -> dict[str, str]:
    """Names by id, from the authors' list: name, id, teams, with no header.

    Their list gives one id to two players. A later holder of an id becomes "ID-TEAM".
    """
    names: dict[str, str] = {}
    for rows in readings(Path(path).expanduser()):
        for name, typed, *teams in (map(tidy, [*row, "", ""]) for row in rows):
            number = re.sub(r"\.0+$", "", typed)
            if name and number.isdigit() and names.setdefault(number, name) != name:
                codes = pd.Series(" ".join(teams).replace(",", " ").split(), dtype="str")
                names |= dict.fromkeys(number + "-" + team_codes(codes), name)
        if names:
            return names
    raise ValueError(f"{Path(path).name} has no rows of a name followed by a numeric id.")


def read_box_scores(source: Source, report: Report) -> pd.DataFrame:
    """game_id, date, team `code`, player_id, player and seconds, for everyone who played."""
    if isinstance(source, pd.DataFrame) and "seconds" in source:
        source = source.assign(minutes=source["seconds"] / 60)
    if isinstance(source, pd.DataFrame) or Path(source).suffix.lower() in (".csv", *XLSX):
        sheet = sheet_of(source, BOX)
    else:
        tables = []
        for name, content in files.contents(Path(source).expanduser(), report):
            try:
                tables.append(layouts.load(name, content, [BOX])[1])
            except ValueError:
                continue  # Logs often share the folder. A game with no box score is reported.
        if not tables:
            raise ValueError(f"{Path(source).name} holds no box scores with a team and minutes.")
        sheet = as_sheet(Path(source).name, pa.concat_tables(tables))
    cells = sheet.cells
    dated = (cells["date"] != "").any()
    if not (dated or (cells["game_id"] != "").any()):
        raise ValueError(f"{sheet.name} needs a column game_id or date.")
    # The league's feeds also write PT20M46.00S, 35.000000:12, 26:60 and "Did Not Play".
    minutes = cells["minutes"].str.replace(r"\.0+:", ":", regex=True)
    odd = minutes.str.contains(r"^PT|:60$")
    minutes = minutes.mask(odd, (clock_seconds(minutes) / 60).map("{:.4f}".format))
    cells["minutes"] = minutes.where(minutes.str.contains(r"\d"), "")
    name = cells["player"].mask(
        cells["player"] == "", cells["first_name"] + " " + cells["family_name"]
    )
    box = {
        "game_id": game_ids(cells["game_id"]),
        "date": sheet.dates("date") if dated else pd.NaT,
        "code": team_codes(cells["team"]),
        "player_id": ids(cells["player_id"]),
        "player": name.str.strip(),
        "seconds": 60 * sheet.minutes("minutes", 0),
    }
    return pd.DataFrame(box).query("seconds > 0").drop_duplicates()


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
    logged = _identify(rows["player_id"], rows["player"], rows["team"], _known_players(events))
    rows["player_id"] = logged.fillna(rows["player_id"])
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
    team = sheet.text("team").str.upper()
    team = team.where((team == rows["home"]) | (team == rows["away"]), team_codes(team))
    side = np.select([team == rows["home"], team == rows["away"]], [0, 1], np.nan)
    sheet.require(~here | pd.Series(side, rows.index).notna(), "team", "is not in that game")
    clock = (60 * sheet.minutes("clock", np.nan)).round(2).fillna(rows["length"])
    sheet.require(~here | clock.between(0, rows["length"]), "clock", "is outside the period")
    rows = rows[["game", "game_id", "date", "home", "away", "period", "length"]].assign(
        clock=clock, time=rows["time"] + rows["clock"] - clock, side_1=side, team=team
    )
    five, known = {}, _known_players(events)
    for column in _FIVE:
        typed = sheet.text(column)
        five[column] = _identify(typed, typed, team, known)
        sheet.require(~here | five[column].notna(), column, "is not one player of that team")
        sheet.require(~here | (pd.DataFrame(five).nunique(axis=1) == len(five)), column, "is twice")
    pins = pd.concat(rows.assign(id_1=player)[here] for player in five.values())
    return pins.assign(
        kind="override", text="override", worth=0, points=0, home_points=0, away_points=0
    )


def _known_players(events: pd.DataFrame) -> pd.DataFrame:
    swaps = events.loc[events["kind"] == "substitution", ["team", "id_2", "name_2"]]
    both = [events[["team", "id_1", "name_1"]], swaps]
    named = pd.concat(part.set_axis(["team", "id", "name"], axis=1) for part in both)
    return named.dropna().drop_duplicates()


def _identify(given: pd.Series, name: pd.Series, team: pd.Series, known: pd.DataFrame) -> pd.Series:
    """The id given, if the team's logs use it, or else that of its one player whose name fits.

    Names are compared in full, and then with the first name cut to its initial.
    """
    found = given.where((team + given).isin(known["team"] + known["id"]))
    for first_name in (r"\1\2 ", r"\1 "):
        theirs, ours = (
            teams + name_keys(names).str.replace(r"^(\S)(\S*) ", first_name, regex=True)
            for teams, names in ((team, name), (known["team"], known["name"]))
        )
        lookup = known.assign(key=ours).drop_duplicates(["key", "id"])
        lookup = lookup.drop_duplicates("key", keep=False).set_index("key")["id"]
        found = found.fillna(theirs.map(lookup).astype("str"))
    return found
