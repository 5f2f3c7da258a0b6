"""A coach's roster, from a spreadsheet or a table.

This file finds the table by its headings, decides which of its rows are players, and which kind of
roster it is.

kinds         the players' names and limits, with ratings, grades, totals or treadmill times
season_stats  a season's statistics, as the common sites lay them out
"""

import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from ...fatigue.endurance import Roster
from ...tables import Layout, NoSuchTable, Sheet, as_pandas, key, read_sheets
from ..worth import RatedRoster
from .kinds import TIMES, from_test_times, in_points, read_weights
from .season_stats import find_columns, join_grouped_header

USUAL_ON_COURT = 5
FEWEST_ON_COURT = 3
"""As in 3x3."""

NAME_PARTS = ("first_name", "player", "last_name")
"""Beside one of the others, a column headed Name may hold either half of the name."""

_MINUTES = "min(ute)?s?"
_CAP = "(max|maximum|cap|limit)"
_MOST = f"({_CAP}|most|restriction)"
_FEWEST = "(minimum|fewest|least)"
_UNIT = "(min|minutes|sec|seconds)?"
_OTHER_HEADINGS = {
    "player": "(player|athlete|full)name|athlete",
    "first_name": "first|forename|givenname",
    "last_name": "last|surname|familyname",
    "number": "##?|(shirt|jersey|uniform|squad|player)?(numbers?|num|no|nr)|shirt|jersey|uniform",
    "position": "pos|positions",
    # "Min" alone is not here: on a page of statistics it means the minutes played.
    "min_minutes": f"minimum|minmins|minutesmin|{_FEWEST}{_MINUTES}|{_MINUTES}{_FEWEST}",
    "max_minutes": f"{_CAP}|{_MOST}{_MINUTES}|{_MINUTES}{_MOST}",
    "usual_minutes": "usual(mins?)?",
    "value": "valuehigh|values",
    "full_court": f"fullcourtpress|press|fullcourt{_UNIT}",
    "half_court": f"halfcourt{_UNIT}",
    "man_to_man": f"man|mantoman{_UNIT}",
    "zone": f"zone{_UNIT}",
    "recovery": f"recoverytime|recovery{_UNIT}",
}
_COLUMNS = (
    *_OTHER_HEADINGS,
    "value_medium",
    "value_low",
    "rating",
    "grade",
    "sd",
    "fitness",
    "foul_rate",
    "start_share",
    "habit",
    "never_with",
    "position_inferred",
    "player_id",
)
"""The last five come with `Forecaster.roster`."""
_RATED_DIRECTLY = ("rating", "grade", "value")
_RATED_BY = (*_RATED_DIRECTLY, "pts", "points", "ppg", "pts_g", "points_per_game")
_LAYOUTS = [
    Layout(
        "roster",
        required=[name, *rated_by],
        optional=_COLUMNS,
        aliases={"name": "player"},
        patterns=_OTHER_HEADINGS,
        blanks=[""],  # "NA" or "None" could be a player's name
        by_hand=True,
        subject="player",
    )
    for name in NAME_PARTS
    for rated_by in (TIMES, *([column] for column in _RATED_BY))
]
"""A header has a column of names, and something by which to rate the players."""
_NAMES_ALONE = [replace(_LAYOUTS[0], required=[name]) for name in NAME_PARTS]
_ROW_OF_FIGURES = r"(?:\d[\d.:%]* ){3}"
_SLIP_SIMILARITY = 0.75
"""On difflib's scale from 0 to 1, this allows two swapped letters in a word of four."""
_WHAT_IS_NEEDED = (
    "A roster needs a column headed player. To rate its players, add one of these: rating, in "
    "points a game; grade, from 1 to 10; a season's statistics, with PTS and MIN; or value with "
    f"the treadmill times {', '.join(TIMES)}. If the names stand above their figures, put the two "
    "side by side in a spreadsheet, so that each player has one row."
)

_MISSED_QUIETLY = (
    *TIMES,
    "value",
    "value_medium",
    "value_low",
    "position",
    "min_minutes",
    "max_minutes",
    "usual_minutes",
    "fitness",
)
"""The columns without which a sheet may still be read, so that a slip in one could pass."""
_LIKE_A_CAP = rf"(?=.*\b{_CAP}\b).*\b({_MINUTES}|time|mpg)\b"
"""A word for a cap and a word for time, in either order."""
_NEAR_MISS_SIMILARITY = 0.85
"""On difflib's scale from 0 to 1, this allows a slip of a letter or two in a heading."""

_SUMMARY_LABEL = (
    r"((grand|team|tm|squad|overall|school|season|league|opponents?|opp\.?) )*"
    r"(totals?|sum|averages?|avg|mean|team|opponents?)[.:]*"
)
_ROUNDING = 0.01
"""By how much, and by what share, a rounded total or average may differ from the exact one."""


def read_roster(
    path: str | Path | pd.DataFrame,
    weights: Mapping[str, float] | None = None,
    on_court: int | None = None,
    sheet: str | None = None,
) -> Roster | RatedRoster:
    """Read a team from a CSV or xlsx file, or a table, that has a row for each player.

    Parameters
    ----------
    path
        It has the column player, and the first of these that it has decides how they are rated:
        the five treadmill times with value or weights; rating, in points a game; a season's
        statistics; grade, from 1 to 10. With none, they are equals. It may add number,
        position, min_minutes, max_minutes, usual_minutes, and GS for the games started.
    weights
        For a treadmill roster, a weight for each column from which to compute the values, in place
        of the column value. A negative weight means that less is better. The names efficiency,
        game_score and win_score are ratings computed from box-score columns. By default the
        weights come from the file's row named "weights", if it has one.
    on_court
        The players on court in the game, and so the fewest that the file must have. By default
        three are enough, and a season's statistics are taken to be those of five on court.
    sheet
        The title of the worksheet to read, if several hold a roster.

    Returns
    -------
    Roster or RatedRoster
        A `Roster` from treadmill times, and otherwise a `RatedRoster` in points, whose `scale_note`
        says what was assumed. The players are in the file's order. A warning names any row or
        column that was passed over, and a ValueError the row and column of a cell that is wrong.

    Examples
    --------
    >>> from helpers import TEMPLATES
    >>> roster = read_roster(TEMPLATES / "team_from_grades.csv")
    >>> roster.names[:2], roster.ratings[:2].tolist()
    (('Okafor', 'Núñez'), [3.5, 2.5])
    >>> read_roster(TEMPLATES / "roster.csv").exhaustion[0].tolist()
    [2.5, 5.0, 9.0, 14.0]
    """
    table = _choose_sheet(_find_sheets(as_pandas(path)), sheet)
    _refuse_near_misses(table)
    table = _with_whole_names(table)
    is_weights_row = table.cells["player"].str.fullmatch("weights?", case=False)
    rows = table.only(~is_weights_row)
    if weights is None and is_weights_row.any():
        weights = read_weights(table.only(is_weights_row), rows)

    is_summary = _find_summary_rows(rows)
    players = rows.only(~is_summary)
    summaries = rows.only(is_summary)
    count = len(players.cells)
    fewest = on_court or FEWEST_ON_COURT
    if count < fewest:
        raise ValueError(f"{table.name} has {count} players, and a game needs {fewest}.")

    notes = [
        f"{table.name}, row {row}: {label or 'this'} is not a player."
        for row, label in summaries.cells["player"].items()
    ]
    roster: Roster | RatedRoster
    if (weights is not None or "value" in table.headings) and table.headings.keys() & TIMES:
        roster = from_test_times(players, weights)
    else:
        roster = in_points(players, summaries, on_court or USUAL_ON_COURT)
        if weights is not None:
            notes.append(f"The weights were not used, as {table.name} has no treadmill times.")
    if unused := [
        table.headings[name] for name in players.filled_columns if name not in table.used
    ]:
        notes.append(f"Columns of {table.name} not used: {', '.join(dict.fromkeys(unused))}.")
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return roster


def _find_sheets(source: str | Path | pd.DataFrame) -> list[Sheet]:
    """The tables that could be a roster."""
    if not isinstance(source, str | Path | pd.DataFrame):
        raise ValueError(f"A roster must be a file's name or a table, not {source!r:.60}.")
    try:
        return read_sheets(source, *_LAYOUTS, join_header=join_grouped_header)
    except NoSuchTable as problem:
        refusal = ValueError(f"{problem} {_WHAT_IS_NEEDED}")
    # Names alone will do, unless it looks as if the file meant to rate its players.
    try:
        sheets = read_sheets(source, *_NAMES_ALONE)
    except NoSuchTable:
        raise refusal from None
    for sheet in sheets:
        slips = (get_close_matches(name, _RATED_BY, 1, _SLIP_SIMILARITY) for name in sheet.headings)
        if any(slips) or sheet.cells["player"].str.contains(_ROW_OF_FIGURES).any():
            raise refusal
    return sheets


def _choose_sheet(sheets: list[Sheet], title: str | None) -> Sheet:
    """The worksheet with that title, or the only one if no title is given."""
    if title is None:
        # Beside a treadmill roster, a sheet of statistics is most likely what its values came from.
        chosen = [sheet for sheet in sheets if set(TIMES).issubset(sheet.headings)] or sheets
    else:
        fitting = (str(title).casefold(), "")  # Any title will do for a file's only table.
        chosen = [sheet for sheet in sheets if sheet.place.worksheet.casefold() in fitting]
    if len(chosen) == 1:
        return chosen[0]
    titles = " and ".join(sheet.place.worksheet for sheet in sheets)
    raise ValueError(
        f"{sheets[0].place.file} has a roster on the sheets {titles}. Give the title of one as "
        "the parameter sheet, or hide the others."
    )


def _refuse_near_misses(sheet: Sheet) -> None:
    """Ask about an unknown heading that resembles a column which the sheet lacks.

    Passing over a misspelt "max_minutes" would silently drop a player's limit.
    """
    absent = set(_MISSED_QUIETLY).difference(sheet.headings)
    for column, heading in sheet.headings.items():
        if column in _COLUMNS:
            continue
        guess = column
        if re.match(_LIKE_A_CAP, column.replace("_", " ")):
            guess = "max_minutes"
        elif column == "min" and key(sheet.headings.get("max_minutes", "")) == "max":
            guess = "min_minutes"
        if meant := get_close_matches(guess, absent, 1, _NEAR_MISS_SIMILARITY):
            raise ValueError(
                f"{sheet.name}, column {heading}: is this {meant[0]}? If so, give it that "
                "heading; if not, give it a clearer one."
            )


def _with_whole_names(sheet: Sheet) -> Sheet:
    """The sheet with each name in the column player, although the file may have it in halves."""
    parts = [part for part in NAME_PARTS if part in sheet.headings]
    are_most_whole = sheet.cells["player"].str.contains(" ").mean() > 0.5
    if are_most_whole or len(parts) == len(NAME_PARTS):
        parts = ["player"]
    sheet.used.update(parts)
    names = sheet.cells[parts].agg(" ".join, axis=1).str.strip()
    heading = " ".join(sheet.headings[part] for part in parts)
    headings = sheet.headings | {"player": heading}
    sheet = replace(sheet, cells=sheet.cells.assign(player=names), headings=headings)
    problem = "heads a second table. Keep only one of the tables, or put them side by side"
    sheet.require(names != heading, "player", problem)
    return sheet


def _find_summary_rows(sheet: Sheet) -> pd.Series:
    """True for each row that is labelled as a summary, or whose figures are the others' total.

    Only the first and last rows are judged by their numbers. A row that equals the others' mean
    could be a real player's, so it raises an error that asks the user to settle the matter.
    """
    is_summary = sheet.cells["player"].str.fullmatch(_SUMMARY_LABEL, case=False)
    # A label that spans two cells of a web page is pasted into the first.
    is_summary |= sheet.cells["number"].str.fullmatch(_SUMMARY_LABEL, case=False)
    rest = sheet.only(~is_summary)
    statistics = map(find_columns(sheet.headings).get, ["minutes", "points", "fouls"])
    figures = sheet.headings.keys() & {*_RATED_DIRECTLY, *TIMES, "usual_minutes", *statistics}
    numbers = pd.DataFrame({name: rest.minutes(name, blank=np.nan, bad=np.nan) for name in figures})
    numbers = numbers.dropna(axis=1)
    # With one column, or few different rows, a real player can equal the others' mean or total.
    if len(numbers.drop_duplicates()) <= 2 or len(numbers.columns) < 2:
        return is_summary

    for row in numbers.index[[0, -1]]:
        others = numbers.drop(row)
        is_summary[row] = np.allclose(numbers.loc[row], others.sum(), _ROUNDING)
        is_mean = np.allclose(numbers.loc[row], others.mean(), _ROUNDING, _ROUNDING)
        is_by_chance = len(numbers.columns) == 2 and numbers.duplicated(keep=False)[row]
        problem = "is the mean of the other rows. Delete it, or move a real player's row among them"
        if is_mean and not is_by_chance:
            raise sheet.error(row, "player", f"{sheet.cells.at[row, 'player']!r} {problem}")
    return is_summary
