"""The stint table as a file: one that `save_stints` wrote, or one that a user made."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ...tables import LargeSheet, Layout, Table, csv_bytes, replacing, unguarded
from ..copies import pasted_again
from ..league_ids import game_ids
from ..partial_games import IF_PARTIAL
from ..schema import (
    COLUMNS,
    ID_COLUMNS,
    NAME_COLUMNS,
    POINTS,
    POSSESSIONS,
    SIDES,
    Report,
    Season,
    number_games,
    sort_slots,
    validate,
)

_REQUIRED = ["game_id", "home", "away", "period", "seconds", *ID_COLUMNS, *POINTS]
_OPTIONAL = [column for column in COLUMNS if column not in _REQUIRED]
LAYOUT = Layout("stint", _REQUIRED, _OPTIONAL, blanks=[""], keeps_types=True)
_VERSION_1 = {column for column in COLUMNS if column not in POSSESSIONS}
"""The columns that every saved table has. Version 2 adds the possessions."""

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


def read_stint_table(table: Table, report: Report) -> pd.DataFrame:
    """Names default to the ids, tallies to 0, and `start` to the sum of the seconds before.

    Possessions default to NaN. A table that lacks any other column was made by hand, and is checked
    for slips. One that has them all came from `save_stints` and always opens whole, since its owner
    may have meant to keep only part of a game.
    """
    sheet = LargeSheet(table)
    by_hand = not _VERSION_1.issubset(table.headings)
    has_starts = not sheet.is_blank("start")
    stints = _drop_pasted_games(_typed(sheet, has_starts, by_hand), report)
    if not has_starts:
        stints = _in_order_within_games(stints, ["period"])
        stints["start"] = stints.groupby("game_id")["seconds"].cumsum() - stints["seconds"]
    stints = _in_order_within_games(stints, ["period", "start", "seconds"])
    stints = _undo_running_scores(stints, report)
    if by_hand:
        _require_believable(stints, sheet)
    try:
        stints = sort_slots(validate(stints))
    except ValueError as error:
        raise ValueError(f"{table.place.name}, {error}") from None
    stints[IF_PARTIAL] = "left out" if by_hand else "doubtful"
    return stints


def _typed(sheet: LargeSheet, has_starts: bool, by_hand: bool) -> pd.DataFrame:
    """Every column of the stint table, from the sheet or else from its default."""
    required = [*_REQUIRED, "start"] if has_starts else _REQUIRED
    columns: dict[str, Any] = {"game_id": read_game_ids(sheet)}
    columns |= read_spellings(sheet, SIDES, by_hand)
    columns |= read_spellings(sheet, ID_COLUMNS, by_hand)
    for column, dtype in COLUMNS.items():
        if column in POSSESSIONS:
            columns[column] = sheet.numbers_if_known(column)
        elif dtype in ("int64", "float64"):
            numbers = sheet.numbers(column, None if column in required else 0)
            if dtype == "int64":
                sheet.require(numbers == numbers.round(), column, "is not a whole number")
            columns[column] = numbers.astype(dtype)

    columns["date"] = sheet.dates("date")
    if np.isnat(columns["date"]).any():  # A date is often typed on a game's first row alone.
        dates = pd.Series(columns["date"])
        columns["date"] = dates.fillna(dates.groupby(columns["game_id"]).transform("first")).array

    codes, names = sheet.coded(NAME_COLUMNS, may_be_blank=True)
    names = unguarded(names)
    is_blank = (names == "").to_numpy()
    for slot, column, slot_codes in zip(ID_COLUMNS, NAME_COLUMNS, codes.T, strict=True):
        columns[column] = names.array.take(slot_codes)
        if is_blank.any():
            columns[column][is_blank[slot_codes]] = columns[slot][is_blank[slot_codes]]
    return pd.DataFrame({column: columns[column] for column in COLUMNS}, sheet.rows, copy=False)


def read_game_ids(sheet: LargeSheet) -> ExtensionArray:
    """The column game_id, with any leading zeros that the NBA's ids have lost."""
    codes, typed = sheet.coded(["game_id"])
    typed = unguarded(typed)
    return game_ids(typed).fillna(typed).array.take(codes[:, 0])


def read_spellings(
    sheet: LargeSheet, columns: Sequence[str], by_hand: bool
) -> dict[str, ExtensionArray]:
    """Each team or player in his commonest spelling: "Ann" and "ANN" are one, as are 7 and 7.0."""
    codes, typed = sheet.coded(columns)
    spellings = unguarded(typed).str.replace(r"^(\d+)\.0+$", r"\1", regex=True)
    if by_hand:
        digits_only = spellings.str.replace(r"\D", "", regex=True)
        spellings = spellings.mask(spellings.str.fullmatch(_GROUPED_DIGITS), digits_only)
    keys = spellings.str.lower()
    if not keys.is_unique:
        commonest_first = spellings.take(codes.ravel()).value_counts().index.to_series()
        spellings = keys.map(commonest_first.groupby(commonest_first.str.lower()).first())
    return {column: spellings.array.take(codes[:, at]) for at, column in enumerate(columns)}


def _drop_pasted_games(stints: pd.DataFrame, report: Report) -> pd.DataFrame:
    # Only a game whose first stint seems to come again needs the slow comparison of all its rows.
    game, first_rows = number_games(stints)
    times = stints[["period", "start", "seconds"]].to_numpy()
    is_like_first = (times == times[first_rows[game]]).all(axis=1)
    is_suspect = np.bincount(game, is_like_first)[game] > 1
    if not is_suspect.any():
        return stints
    content = [column for column in [*_REQUIRED, "start"] if column != "game_id"]
    repeats = pasted_again(stints[is_suspect], "game_id", counted_by=content, alike_in=content)
    games = stints.loc[repeats, ["game_id"]].drop_duplicates()
    report.add(games, "repaired", "game present twice", "kept the first copy")
    return stints.drop(repeats)


def _in_order_within_games(stints: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Each game's rows together, and sorted by some columns."""
    game, _ = number_games(stints)
    keys = [game, *(stints[column].to_numpy() for column in columns)]
    is_in_order = np.ones_like(game[1:], bool)
    for steps in map(np.diff, reversed(keys)):
        is_in_order = (steps > 0) | ((steps == 0) & is_in_order)
    return stints if is_in_order.all() else stints.take(np.lexsort(keys[::-1]))


def _undo_running_scores(stints: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Where a game's points are a running score, give each stint what was added during it."""
    too_many = _scores_too_many(stints).any(axis=1)
    if not too_many.any():
        return stints
    game = stints["game_id"]
    added = stints[POINTS] - stints[POINTS].groupby(game).shift(fill_value=0)
    never_falls = (added >= 0).all(axis=1).groupby(game).transform("all")
    mostly_rises = (added > 0).any(axis=1).groupby(game).transform("mean") > 0.5
    is_running = never_falls & mostly_rises & too_many
    games = stints.loc[is_running, ["game_id"]].drop_duplicates()
    report.add(games, "repaired", "points are a running score", "took each stint's own")
    return stints.assign(**stints[POINTS].mask(is_running, added, axis=0))


def _require_believable(stints: pd.DataFrame, sheet: LargeSheet) -> None:
    """Refuse a stint longer than any period, and the highest cell of an impossible score."""
    too_long = f"is over {LONGEST_STINT:,} seconds, and so longer than any period"
    sheet.require(stints["seconds"] <= LONGEST_STINT, "seconds", too_long)
    too_many = "helps to make more points than a team can score in the game's seconds"
    for column, is_impossible in zip(POINTS, _scores_too_many(stints).T, strict=True):
        is_highest = stints[column] == stints.groupby("game_id")[column].transform("max")
        sheet.require(~(is_highest & is_impossible), column, too_many)


def _scores_too_many(stints: pd.DataFrame) -> np.ndarray:
    """(stints, sides) whether a side's points in the stint's game are more than it had time for."""
    game, _ = number_games(stints)
    most = MOST_POINTS_A_MINUTE * np.bincount(game, stints["seconds"]) / 60 + SPARE_POINTS
    return np.column_stack([np.bincount(game, stints[column]) > most for column in POINTS])[game]
