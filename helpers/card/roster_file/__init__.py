"""A coach's roster, from a spreadsheet or a table.

headings        the columns, and the other names that they go by
grouped_header  a header of two rows
summary_rows    rows of totals and averages, which are not players
squad           names, numbers, positions and limits, which any kind of roster may have
treadmill       a roster of test times and values
ratings         a roster in points, from ratings or grades
totals          the same from a season's statistics, which `season_stats` and `pairs` read
"""

import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ...fatigue.roster import Roster
from ...tables import NoSuchTable, Sheet, as_pandas, read_sheets
from ..rated import RatedRoster
from .grouped_header import read_grouped_sheets
from .headings import LAYOUTS, RATED, SQUAD, TIMES, VALUES, refuse_near_misses
from .ratings import from_grades, from_ratings
from .season_stats import SeasonStats
from .summary_rows import find_summary_rows
from .totals import from_totals
from .treadmill import from_test_times, read_weights, weighted_columns

USUAL_ON_COURT = 5
FEWEST_ON_COURT = 3
"""As in 3x3."""
_WHAT_IS_NEEDED = (
    "A roster needs a column headed player, and one of these: rating, in points a game; grade, "
    "from 1 to 10; a season's statistics, with PTS and MIN; or value with the five treadmill times."
)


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
        statistics; grade, from 1 to 10. It may add number, position, min_minutes, max_minutes and
        usual_minutes.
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
    refuse_near_misses(table)
    is_weights_row = table.cells["player"].str.casefold().isin(["weight", "weights"])
    rows = table.only(~is_weights_row)
    if weights is None and is_weights_row.any():
        weights = read_weights(table.only(is_weights_row), rows)

    kind = _kind(rows, weights)
    is_summary = find_summary_rows(rows, _columns_that_add_up(rows, kind))
    players = rows.only(~is_summary)
    fewest = on_court or FEWEST_ON_COURT
    if len(players.cells) < fewest:
        count = len(players.cells)
        raise ValueError(f"{table.name} has {count} players, and a game needs {fewest}.")

    stats = SeasonStats(players)
    roster: Roster | RatedRoster
    if kind == "treadmill":
        roster = from_test_times(players, stats, weights)
    elif kind == "rating":
        roster = from_ratings(players, stats)
    elif kind == "totals":
        roster = from_totals(players, stats, rows.only(is_summary), on_court or USUAL_ON_COURT)
    else:
        roster = from_grades(players, stats)

    for note in _passed_over(rows, is_summary, kind, weights, stats):
        warnings.warn(note, stacklevel=2)
    return roster


def as_roster(roster: Roster | RatedRoster | pd.DataFrame | str | Path) -> Roster | RatedRoster:
    """A roster as it is, or the one in a table or file."""
    return roster if isinstance(roster, Roster | RatedRoster) else read_roster(roster)


def _find_sheets(source: str | Path | pd.DataFrame) -> list[Sheet]:
    """The tables that could be a roster."""
    if not isinstance(source, str | Path | pd.DataFrame):
        raise ValueError(f"A roster must be a file's name or a table, not {source!r:.60}.")
    try:
        return read_sheets(source, *LAYOUTS)
    except NoSuchTable as problem:
        if not isinstance(source, pd.DataFrame) and (sheets := read_grouped_sheets(source)):
            return sheets
        raise ValueError(f"{problem} {_WHAT_IS_NEEDED}") from None


def _choose_sheet(sheets: list[Sheet], title: str | None) -> Sheet:
    """The worksheet with that title, or the only one if no title is given."""
    by_title = {sheet.place.worksheet.casefold(): sheet for sheet in sheets}
    if title is not None and str(title).casefold() in by_title:
        return by_title[str(title).casefold()]
    is_untitled = "" in by_title  # as a CSV file's table is, so that any title will do
    # Beside a treadmill roster, a sheet of statistics is most likely what its values came from.
    candidates = [sheet for sheet in sheets if not _missing_times(sheet)] or sheets
    if len(candidates) == 1 and (title is None or is_untitled):
        return candidates[0]
    titles = " and ".join(sheet.place.worksheet for sheet in sheets)
    raise ValueError(
        f"{sheets[0].place.file} has a roster on the sheets {titles}. Give the title of one as "
        "the parameter sheet, or hide the others."
    )


def _missing_times(sheet: Sheet) -> list[str]:
    return [column for column in TIMES if column not in sheet.headings]


def _kind(sheet: Sheet, weights: Mapping[str, float] | None) -> str:
    """What the players are rated by: "treadmill", "rating", "totals" or "grade"."""
    missing = _missing_times(sheet)
    has_values = weights is not None or "value" in sheet.headings
    if has_values and not missing:
        return "treadmill"
    if has_values and len(missing) < len(TIMES):
        raise ValueError(f"{sheet.name}: found no column headed {', '.join(missing)}.")
    if "rating" in sheet.headings:
        return "rating"
    # Statistics come before grades because a school's table has a grade too: the player's year.
    if SeasonStats(sheet).column("points"):
        return "totals"
    if "grade" in sheet.headings:
        return "grade"
    if not missing:
        raise ValueError(f"{sheet.name} needs a column headed value, or a row named weights.")
    raise ValueError(
        f"{sheet.name} has the column value, which needs the treadmill times {', '.join(TIMES)}. "
        "For a card without them, head it grade if it runs from 1 to 10, or rating if it is in "
        "points a game."
    )


def _columns_that_add_up(sheet: Sheet, kind: str) -> list[str]:
    """The columns in which a row of totals or averages would show."""
    if kind == "treadmill":
        return list(TIMES)
    stats = SeasonStats(sheet)
    statistics = filter(None, map(stats.column, ["minutes", "points", "fouls"]))
    return [name for name in (kind, "usual_minutes", *statistics) if name in sheet.headings]


def _passed_over(
    rows: Sheet,
    is_summary: pd.Series,
    kind: str,
    weights: Mapping[str, float] | None,
    stats: SeasonStats,
) -> list[str]:
    """A sentence on each row, on the weights and on the columns that had no part in the roster."""
    notes = [
        f"{rows.name}, row {row}: {label} is not a player."
        for row, label in rows.cells.loc[is_summary, "player"].items()
    ]
    used = {*SQUAD, *stats.used}
    if kind != "treadmill":
        used |= {kind, *RATED}
        if weights is not None:
            notes.append(f"The weights were not used, as {rows.name} has no treadmill times.")
    elif weights is None:
        used |= {*TIMES, *VALUES}
    else:
        used |= {*TIMES, *VALUES} - {"value"} | weighted_columns(rows, weights)
    is_filled = (rows.cells[~is_summary] != "").any()
    unused = [
        typed for name, typed in rows.headings.items() if name not in used and is_filled[name]
    ]
    if unused:
        notes.append(f"Columns of {rows.name} not used: {', '.join(dict.fromkeys(unused))}.")
    return notes
