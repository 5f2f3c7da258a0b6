"""Sources that are stint tables already: the project's saved table, and the talk's authors'."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from .. import paths
from ..spreadsheet import Sheet
from .layouts import Layout, top_rows
from .schema import COLUMNS, FOULS, NAMES, PLAYERS, SIDES, TEN, TEN_NAMES, Report, validate
from .text import game_ids, team_codes

_REQUIRED = ["game_id", "home", "away", "period", "seconds", *TEN, "home_points", "away_points"]
SAVED = Layout("stint", _REQUIRED, [c for c in COLUMNS if c not in _REQUIRED], blanks=[""])
_AUTHORS_ROW = re.compile(r"\d{8}(\.0)?,\w+,\w+(,-?\d+(\.0)?){35},*")
_AUTHORS = [
    *["date", "home", "away", *TEN, "seconds", "off", "on", "off_fouls", "on_fouls"],
    *["home_events", "away_events", "events", "home_score", "away_score", "margin"],
    *FOULS["home"],
    *FOULS["away"],
]
QUARTER, OVERTIME = 720, 300


def save_stints(stints: pd.DataFrame, path: str | Path) -> None:
    """Write a .csv or .parquet file that `read_stints` reads back unchanged."""
    from ..workbook import csv_bytes

    path, table = Path(path).expanduser(), validate(stints)
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"Cannot save {path.name}: the name must end in .csv or .parquet.")
    with paths.replacing(path) as scratch:
        is_csv = path.suffix.lower() == ".csv"
        scratch.write_bytes(csv_bytes(table) if is_csv else table.to_parquet(index=False))


def read_saved(sheet: Sheet) -> pd.DataFrame:
    """Names default to the ids, tallies to 0, and `start` to the sum of the seconds before."""
    timed = (sheet.cells["start"] != "").any()
    table = pd.DataFrame(index=sheet.cells.index, columns=list(COLUMNS))
    for column, kind in COLUMNS.items():
        if kind == "str":
            text = sheet.text(column, None if column in _REQUIRED else "")
            table[column] = text.str.replace(r"^'([=@+-])", r"\1", regex=True)
        elif kind != "datetime64[s]":
            needed = column in _REQUIRED or (column == "start" and timed)
            table[column] = sheet.numbers(column, None if needed else 0)
            if kind == "int64":
                sheet.require(table[column] % 1 == 0, column, "is not a whole number")
    for columns in (list(SIDES), TEN):
        # "Ann", "ANN", and 7 and 7.0, are each one team or player.
        typed = pd.Series(table[columns].to_numpy().ravel(), dtype="str")
        typed = typed.str.replace(r"^(\d+)\.0+$", r"\1", regex=True)
        spellings = typed.value_counts().index.to_series()
        usual = typed.str.lower().map(spellings.groupby(spellings.str.lower()).first())
        table[columns] = usual.to_numpy().reshape(-1, len(columns))
    table["game_id"] = game_ids(table["game_id"]).fillna(table["game_id"])
    table["date"] = Sheet(sheet.name, sheet.cells[sheet.cells["date"] != ""]).dates("date")
    for slot, name in zip(TEN, TEN_NAMES, strict=True):
        table[name] = table[name].where(table[name] != "", table[slot])
    if not timed:
        table = table.sort_values(["game_id", "period"], kind="stable")
        table["start"] = table.groupby("game_id")["seconds"].cumsum() - table["seconds"]
    table = table.sort_values(["game_id", "period", "start", "seconds"], kind="stable")
    try:
        return _sort_slots(validate(table))
    except ValueError as error:
        raise ValueError(f"{sheet.name}, {error}") from None


def authors_start(content: bytes) -> tuple[int, str] | None:
    """The first line and the delimiter of the authors' table, which has no header to know it by."""
    try:
        for cells, place in top_rows(content):
            if _AUTHORS_ROW.fullmatch(",".join(map(str.strip, cells))):
                return place
    except (UnicodeDecodeError, csv.Error):
        pass
    return None


def read_authors(
    content: bytes, top: int, mark: str, names: dict[str, str], report: Report
) -> pd.DataFrame:
    """Their table has running totals where ours has each stint's own, and no shot counts."""
    options = {"sep": mark, "skiprows": top, "skipinitialspace": True, "skip_blank_lines": False}
    raw = pd.read_csv(io.BytesIO(content), header=None, low_memory=False, **options)
    raw = raw.iloc[:, : len(_AUTHORS)].set_axis(_AUTHORS, axis=1).dropna(how="all")
    counts = [column for column in _AUTHORS if column not in SIDES]
    raw[counts] = raw[counts].apply(pd.to_numeric, errors="coerce").replace([np.inf], np.nan)
    for row in raw.index[raw.isna().any(axis=1)]:
        report.add(None, "left out", "broken row", f"row {top + row + 1} lacks a number")
    raw = raw.dropna().astype(dict.fromkeys(counts, int))
    raw = raw.astype(dict.fromkeys(["date", *SIDES, *TEN], "str"))
    table = raw.reindex(columns=list(COLUMNS), fill_value=0)
    table["home"], table["away"] = (team_codes(raw[side].str.strip()) for side in SIDES)
    game = table["game_id"] = raw["date"] + table["home"]
    table["date"] = pd.to_datetime(raw["date"], format="%Y%m%d")
    recorded = raw["seconds"].groupby(game).cumsum()
    # A row of no length at a period's end has the lineup of the period that it closes.
    table["period"] = np.ceil(recorded / QUARTER).clip(lower=1)
    overtimes = (table["period"] - 4).clip(lower=0)
    end = recorded - overtimes * (QUARTER - OVERTIME)
    table["start"] = end.groupby(game).shift(fill_value=0)
    table["seconds"] = end - table["start"]
    extra = table.loc[overtimes > 0, ["game_id", "period"]].drop_duplicates()
    report.add(extra, "repaired", "overtime recorded as 12 minutes", "shortened to 5")
    for side in SIDES:
        score, count = raw[f"{side}_score"], raw[f"{side}_events"]
        table[f"{side}_points"] = score - score.groupby(game).shift(fill_value=0)
        # A side's count of events runs on until that side substitutes or the period ends.
        lineup = table[["game_id", "period", *PLAYERS[side]]]
        stayed = (lineup == lineup.shift()).all(axis=1)
        table[f"{side}_events"] = (count - stayed * count.shift(fill_value=0)).clip(lower=0)
        for slot, name in zip(PLAYERS[side], NAMES[side], strict=True):
            own = table[slot] + "-" + table[side]
            table[slot] = own.where(own.isin(names), table[slot])
            table[name] = table[slot].map(names).fillna(table[slot])
    foul_columns = FOULS["home"] + FOULS["away"]
    who = [np.repeat(pd.factorize(game)[0], 10), pd.factorize(raw[TEN].to_numpy().ravel())[0]]
    so_far = pd.Series(raw[foul_columns].to_numpy().ravel()).groupby(who).cummax()
    fouls = so_far - so_far.groupby(who).shift(fill_value=0)
    table[foul_columns] = fouls.to_numpy().reshape(-1, 10)
    final = recorded.groupby(game).transform("max")
    partial = (final < 4 * QUARTER) | (final % QUARTER > 0)
    stops = table.loc[partial, ["game_id", "period"]].drop_duplicates("game_id", keep="last")
    report.add(stops, "left out", "log stops early", "its seconds are not whole periods")
    busy = table[["seconds", "home_points", "away_points", *foul_columns]].any(axis=1)
    return _sort_slots(table[busy & ~partial])


def _sort_slots(table: pd.DataFrame) -> pd.DataFrame:
    for side in SIDES:
        order = np.argsort(table[PLAYERS[side]].to_numpy(str), axis=1)
        for group in (PLAYERS, NAMES, FOULS):
            table[group[side]] = np.take_along_axis(table[group[side]].to_numpy(), order, axis=1)
    return table.astype(COLUMNS)
