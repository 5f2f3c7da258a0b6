"""Our own files: the stint table, as `save_stints` or a user wrote it, and a whole season.

A season is one zip file of CSV tables: its stints, box, games, quality table and any situations.
Each is known by its headings, so the unpacked folder opens too, and so do a user's counts beside a
stint table. A format only ever gains columns and tables, which are unknown in the older files.
"""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...tables import Layout, Sheet, Table, csv_bytes, each, replacing, unguarded
from ...tables.layout import BLANKS
from ..cells import yes_or_no
from ..league_ids import STAGES, game_ids
from ..schema import (
    COLUMNS,
    COUNTS,
    GAMES,
    ID_COLUMNS,
    OPTIONAL_COLUMNS,
    PLAYER_GAME,
    POINTS,
    QUALITY,
    SHIRT,
    SIDES,
    SITUATION_COLUMNS,
    SITUATIONS,
    Report,
    Season,
    sort_slots,
    validate,
)
from ..seasons import LEAGUES, SeasonLike, as_season
from ..whole_games import IF_PARTIAL, pasted_again

_REQUIRED = ["game_id", "home", "away", "period", "seconds", *ID_COLUMNS, *POINTS]
_LATER_FACTS = ["stage", "competition"]
_COUNTS = dict.fromkeys([*PLAYER_GAME, *SHIRT], "str") | dict.fromkeys(COUNTS, "Int64")
_TABLES = [
    ("stints", COLUMNS, _REQUIRED),
    ("counts", _COUNTS, [*PLAYER_GAME, *COUNTS]),
    ("quality", QUALITY, list(QUALITY)),
    ("games", GAMES, [column for column in GAMES if column not in _LATER_FACTS]),
    ("situations", SITUATION_COLUMNS, list(SITUATION_COLUMNS)),
]
LAYOUTS = {Layout(part, needed, list(types), blanks=[""]): types for part, types, needed in _TABLES}
"""The types of each table's columns. A layout has the name of the part of a season that it is."""
_CHOICES = {"league": LEAGUES, "stage": list(STAGES), "situation": SITUATIONS}
_ALWAYS_SAVED = COLUMNS.keys() - OPTIONAL_COLUMNS.keys()

LONGEST_STINT = 3600
MOST_POINTS_A_MINUTE = 5
SPARE_POINTS = 20
"""No team scores more than these two allow in a game. The NBA's record is under 4 a minute."""
_GROUPED_DIGITS = r"[1-9]\d{0,2}([,. ]\d{3})+"
"""A spreadsheet may show the id 1627747 as 1,627,747."""


def save_stints(stints: pd.DataFrame | Season, path: str | Path) -> None:
    """Write a stint table to a file that `read_stints` reads back unchanged.

    Parameters
    ----------
    stints
        A stint table, as `read_stints` returns it, or a `Season`, whose box only `save_season`
        keeps. A ValueError names the first bad row.
    path
        The file to write or replace. Its name must end in .csv or .parquet.

    Examples
    --------
    >>> import tempfile
    >>> from helpers import read_stints
    >>> from helpers.season.league import simulate_league
    >>> stints = simulate_league(teams=4, rounds=2).stints
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_stints(stints, f"{folder}/season.csv")
    ...     len(read_stints(f"{folder}/season.csv")) == len(stints)
    True
    """
    path = Path(path).expanduser()
    stints = validate(stints.stints if isinstance(stints, Season) else stints)
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise ValueError(f"Cannot save {path.name}: the name must end in .csv or .parquet.")
    content = csv_bytes(stints) if suffix == ".csv" else stints.to_parquet(index=False)
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def save_season(season: SeasonLike, path: str | Path) -> None:
    """Write a season to one file, from which `read_season` gives back all but its events.

    Parameters
    ----------
    season
        A `Season`, a stint table, or a list of either.
    path
        The file to write or replace. Its name must end in .zip. It holds stints.csv, box.csv,
        games.csv and quality.csv, and situations.csv if any game was read from a log.

    Examples
    --------
    >>> import tempfile
    >>> from helpers import read_season
    >>> from helpers.season.league import simulate_league
    >>> season = simulate_league(teams=4, rounds=2).season
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_season(season, f"{folder}/season.zip")
    ...     read_season(f"{folder}/season.zip").box.equals(season.box)
    True
    """
    path = Path(path).expanduser()
    if path.suffix.lower() != ".zip":
        raise ValueError(
            f"Cannot save {path.name}: a season is several tables, so the name must end in .zip. "
            "save_stints writes the stints alone as .csv or .parquet."
        )
    season = as_season(season)
    tables = vars(season) | {"stints": validate(season.stints)}
    del tables["events"]
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in tables.items():
            if len(table) or name != "situations":
                archive.writestr(f"{name}.csv", csv_bytes(table))


def read_table(table: Table, report: Report) -> pd.DataFrame:
    """The part of a season that a table in one of the `LAYOUTS` is."""
    sheet = Sheet.of(table)
    part = table.layout.name
    types = LAYOUTS[table.layout]
    rows = pd.DataFrame({name: _column(sheet, name, dtype) for name, dtype in types.items()})
    rows["game_id"] = game_ids(rows["game_id"]).fillna(rows["game_id"])
    for column in table.layout.required:
        if part != "quality" and column not in COUNTS:  # An empty count is one that is not known.
            sheet.require(rows[column].notna(), column, "must be filled in")
    if part == "stints":
        return _stints(rows, sheet, report)
    if part == "counts":
        rows = rows.assign(**_spellings(rows[["player_id"]], False)).drop_duplicates()
        problem = "has other counts for this game in an earlier row"
        sheet.require(~rows.duplicated(PLAYER_GAME), "player_id", problem)
    return rows


def _column(sheet: Sheet, name: str, dtype: str) -> pd.Series:
    """A column's values, which are missing where a cell is empty, or for a number says R's NA."""
    if name == "date":
        return sheet.dates(name, pd.NaT)
    if dtype == "bool":
        return yes_or_no(sheet, name)
    cells = sheet.cells[name]
    if dtype == "str":
        if choices := _CHOICES.get(name):
            sheet.require(cells.isin(["", *choices]), name, f"is none of {', '.join(choices)}")
        return each(cells, lambda text: unguarded(text).mask(text == ""))
    sheet.cells[name] = cells.mask(cells.isin(BLANKS), "")
    values = sheet.numbers(name, np.nan)
    sheet.require(~(values < 0), name, "cannot be negative")
    if dtype != "float64":
        sheet.require(~(values % 1 > 0), name, "is not a whole number")
    return values


def _stints(stints: pd.DataFrame, sheet: Sheet, report: Report) -> pd.DataFrame:
    """Names default to the ids, tallies to 0, and `start` to the sum of the seconds before.

    The `OPTIONAL_COLUMNS` default to NaN. A table that lacks any other was made by hand, and is
    checked for slips. One that has them all came from `save_stints` and always opens whole, since
    its owner may have meant to keep only part of a game.
    """
    by_hand = not _ALWAYS_SAVED.issubset(sheet.headings)
    for columns in (list(SIDES), ID_COLUMNS):
        stints[columns] = _spellings(stints[columns], by_hand)
    defaults: dict[str, Any] = {name: 0 for name in COLUMNS if COLUMNS[name] == "int64"}
    defaults |= {f"{slot}_name": stints[slot] for slot in ID_COLUMNS}
    # A date is often typed on a game's first row alone.
    defaults["date"] = stints.groupby("game_id")["date"].transform("first")
    stints = stints.fillna(defaults)

    content = [*_REQUIRED[1:], "start"]
    repeats = pasted_again(stints[["game_id", *content]], content)
    pasted = stints.loc[repeats, ["game_id"]]
    report.add(pasted, "repaired", "game present twice", "kept the first copy")
    stints = stints.drop(repeats).sort_values(["game_id", "period"])
    if stints["start"].isna().all():
        stints["start"] = stints.groupby("game_id")["seconds"].cumsum() - stints["seconds"]
    stints = stints.sort_values(["game_id", "period", "start", "seconds"])
    stints = _undo_running_scores(stints, report)
    if by_hand:
        _require_believable(stints, sheet)
    try:
        stints = sort_slots(validate(stints))
    except ValueError as error:
        raise ValueError(f"{sheet.name}, {error}") from None
    stints[IF_PARTIAL] = "left out" if by_hand else "doubtful"
    return stints


def _undo_running_scores(stints: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Where a game's points are a running score, give each stint what was added during it."""
    game = stints["game_id"]
    added = stints[POINTS] - stints[POINTS].groupby(game).shift(fill_value=0)
    never_falls = (added >= 0).all(axis=1).groupby(game).transform("all")
    mostly_rises = (added > 0).any(axis=1).groupby(game).transform("mean") > 0.5
    is_running = never_falls & mostly_rises & _scores_too_many(stints).any(axis=1)
    games = stints.loc[is_running, ["game_id"]]
    report.add(games, "repaired", "points are a running score", "took each stint's own")
    return stints.assign(**stints[POINTS].mask(is_running, added, axis=0))


def _require_believable(stints: pd.DataFrame, sheet: Sheet) -> None:
    """Refuse a stint longer than any period, and the highest cell of an impossible score."""
    too_long = f"is over {LONGEST_STINT:,} seconds, and so longer than any period"
    sheet.require(stints["seconds"] <= LONGEST_STINT, "seconds", too_long)
    too_many = "helps to make more points than a team can score in the game's seconds"
    for column, is_impossible in _scores_too_many(stints).items():
        is_highest = stints[column] == stints.groupby("game_id")[column].transform("max")
        sheet.require(~(is_highest & is_impossible), str(column), too_many)


def _scores_too_many(stints: pd.DataFrame) -> pd.DataFrame:
    """By stint and side, whether the points in the stint's game are more than it had time for."""
    totals = stints.groupby("game_id")[["seconds", *POINTS]].transform("sum")
    return totals[POINTS].gt(MOST_POINTS_A_MINUTE * totals["seconds"] / 60 + SPARE_POINTS, axis=0)


def _spellings(typed: pd.DataFrame, by_hand: bool) -> pd.DataFrame:
    """Each team or player in his commonest spelling: "Ann" and "ANN" are one, as are 7 and 7.0."""
    commonest_first = typed.stack().value_counts().index.to_series()
    spellings = commonest_first.str.replace(r"^(\d+)\.0+$", r"\1", regex=True)
    if by_hand:
        digits_only = spellings.str.replace(r"\D", "", regex=True)
        spellings = spellings.mask(spellings.str.fullmatch(_GROUPED_DIGITS), digits_only)
    spelling_of = spellings.groupby(spellings.str.lower()).transform("first")
    return typed.apply(each, args=[lambda text: text.map(spelling_of)])
