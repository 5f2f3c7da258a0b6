"""A coach's spreadsheets: the roster, and a rotation as a grid of players by minutes."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from ..checks import listed, require_number
from ..spreadsheet import Sheet, key, read_sheet
from . import metrics
from .roster import DEFENSES, Roster
from .value import player_values

MAX_TEST_MINUTES, MAX_NAME_LENGTH = 120, 40
TIMES = (*DEFENSES, "recovery")
OPTIONAL = ("value", "value_medium", "value_low", "position", "min_minutes", "max_minutes")
SPELLINGS = {
    "player": ("name", "player name"),
    "full_court": ("full court press", "press"),
    "man_to_man": ("man",),
    "recovery": ("recovery time",),
    "value": ("value high", "values"),
    "position": ("pos", "positions"),
    "min_minutes": ("minimum minutes", "min mins", "minutes min"),
    "max_minutes": ("maximum minutes", "max mins", "minutes max"),
}
ALIASES = {name: name for name in OPTIONAL} | {
    spelling: name for name, spellings in SPELLINGS.items() for spelling in spellings
}
RATINGS = {
    "efficiency": metrics.efficiency,
    "game_score": metrics.game_score,
    "win_score": metrics.win_score,
}
BOX_SCORE = ("pts", "fgm", "fga", "ftm", "fta", "oreb", "dreb", "ast", "stl", "blk", "tov", "pf")
ON, OFF = ("1", "1.0", "x", "yes", "true"), ("", "0", "0.0", "-", "no", "false")


def read_roster(
    path: str | Path, weights: Mapping[str, float] | None = None, on_court: int = 5
) -> Roster:
    """Read player, value, full_court, half_court, man_to_man, zone, recovery from CSV or xlsx.

    Values can come from measures instead: weigh their columns in a row named "weights", or in
    `weights`, which may also name one of RATINGS. A negative weight means that less is better.
    """
    sheet = read_sheet(path, ["player", *TIMES], ALIASES)
    for header in set(sheet.cells) - set(OPTIONAL):
        meant = get_close_matches(header, set(OPTIONAL) - set(sheet.cells), 1, 0.85)
        if meant:
            raise ValueError(f"{sheet.name}, column {header}: is this {meant[0]}? Rename it.")
    weighs = _names(sheet).str.casefold().isin(["weight", "weights"])
    if weights is None and weighs.any():
        row = Sheet(sheet.name, sheet.cells[weighs].drop(columns="player"))
        weights = {name: row.numbers(name).item() for name in row.cells if row.cells[name].item()}
    sheet = Sheet(sheet.name, sheet.cells[~weighs])
    names = _names(sheet)
    sums = names.str.fullmatch(r"(team )?(totals?|averages?|mean):?", case=False)
    sheet.require(~sums, "player", "is not a player; delete the row")
    if len(names) < on_court:
        problem = f"the roster ends at {len(names)} players, and a game needs {on_court}"
        raise sheet.error(weighs.index[-1], "player", problem)
    times = {column: sheet.minutes(column) for column in TIMES}
    for column, minutes in times.items():
        possible = (minutes > 0) & (minutes <= MAX_TEST_MINUTES)
        sheet.require(possible, column, f"must be above 0 and at most {MAX_TEST_MINUTES} minutes")
    least, most = sheet.minutes("min_minutes", 0), sheet.minutes("max_minutes", np.inf)
    sheet.require(least >= 0, "min_minutes", "is negative")
    sheet.require(most >= least, "max_minutes", "is below the player's fewest minutes")
    positions = sheet.text("position", "").str.upper().str.replace(r"\s*[-/,;]\s*", "/", regex=True)
    return Roster(
        tuple(names),
        _values(sheet, weights),
        np.column_stack([times[defense] for defense in DEFENSES]),
        times["recovery"].to_numpy(),
        tuple(positions) if "position" in sheet.cells else None,
        least.to_numpy() if "min_minutes" in sheet.cells else None,
        most.to_numpy() if "max_minutes" in sheet.cells else None,
    )


def read_rotation(
    path: str | Path, roster: Roster, on_court: int = 5, minutes: int | None = None
) -> np.ndarray:
    """(players, minutes) bool, from columns player, 1, 2, … with x or 1 for a minute on court.

    A player with no row never plays. Empty minutes at the end have not been played yet;
    `minutes` is how many there must be.
    """
    sheet = read_sheet(path, ["player", "1"], ALIASES)
    known = {name.casefold(): name for name in roster.names}
    names = _names(sheet).str.casefold()
    sheet.require(names.isin(known), "player", "is not on the roster")
    columns = [str(minute + 1) for minute in range(sum(map(str.isdigit, sheet.cells)))]
    grid = np.zeros((len(roster), len(columns)), bool)
    for minute, column in enumerate(columns):
        marks = sheet.text(column, "").str.casefold()
        sheet.require(marks.isin(ON + OFF), column, "is not x, 1, 0 or empty")
        grid[roster.indices(names.map(known)), minute] = marks.isin(ON)
    if missing := [column for column in columns if column not in sheet.cells]:
        raise ValueError(f"{sheet.name}: found no column for minute {missing[0]}.")
    counts = np.trim_zeros(grid.sum(0), "b")
    for column, count in zip(columns, counts, strict=False):
        if count != on_court:
            raise ValueError(f"{sheet.name}, column {column}: {count} on court, not {on_court}.")
    if minutes not in (None, len(counts)):
        raise ValueError(f"{sheet.name} covers {len(counts)} minutes, and the game has {minutes}.")
    return grid[:, : len(counts)]


def as_on_roster(names: object, roster: Roster) -> list[str]:
    """`listed`, in the roster's spelling whatever the letter case or the kind of apostrophe."""

    def typed(name: object) -> str:
        return unicodedata.normalize("NFC", str(name)).replace("’", "'").casefold()

    known = {typed(name): name for name in roster.names}
    is_one_name = isinstance(names, str) and typed(names) in known  # such as "Smith, Jo"
    return [known.get(typed(name), name) for name in listed([names] if is_one_name else names)]


def _names(sheet: Sheet) -> pd.Series:
    # The apostrophe is what kept a name such as =A1 from being a formula in a saved card.
    names = sheet.text("player").map(lambda name: re.sub(r"^'(?=[=@+-])", "", name))
    names = names.str.replace("’", "'")  # as a keyboard types it in a rule
    sheet.require(~names.str.contains(r"[\x00-\x1f]"), "player", "holds a control character")
    sheet.require(~names.str.casefold().duplicated(), "player", "is named twice")
    short = names.str.len() <= MAX_NAME_LENGTH
    sheet.require(short, "player", f"is longer than {MAX_NAME_LENGTH} characters")
    return names


def _values(sheet: Sheet, weights: Mapping[str, float] | None) -> np.ndarray:
    """(players, 3): the values at High, Medium and Low."""
    if weights is not None:
        high = _weighed(sheet, weights)
    elif "value" in sheet.cells:
        high = sheet.numbers("value")
        sheet.require(high >= 0, "value", "is negative; values start from 0")
    else:
        raise ValueError(f"{sheet.name} needs a column headed value, or a row named weights.")
    medium = sheet.numbers("value_medium", np.nan).fillna(high * 2 / 3)
    low = sheet.numbers("value_low", np.nan).fillna(np.minimum(high / 3, medium))
    sheet.require(medium <= high, "value_medium", "is above the player's value when fresh")
    sheet.require(low <= medium, "value_low", "is above the player's value at Medium")
    return np.column_stack([high, medium, low])


def _weighed(sheet: Sheet, weights: Mapping[str, float]) -> pd.Series:
    measures = pd.DataFrame(index=sheet.cells.index)
    for name, weight in weights.items():
        require_number(f"The weight of {name}", weight, -np.inf)
        if (column := key(str(name))) in sheet.cells:
            measures[name] = sheet.numbers(column)
        elif column in RATINGS:
            box = {
                count.upper(): sheet.numbers(count) for count in BOX_SCORE if count in sheet.cells
            }
            measures[name] = RATINGS[column](pd.DataFrame(box))
        else:
            raise ValueError(f"{sheet.name}: found no column headed {name}, which has a weight.")
    sizes = {name: abs(weight) for name, weight in weights.items()}
    return player_values(measures, sizes, [name for name in weights if weights[name] < 0])
