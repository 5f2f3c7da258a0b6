"""A coach's roster, from a spreadsheet or a table.

This file finds the table by its headings, and decides which kind of roster it is.

players       which rows are players, and their names, numbers, positions and limits
season_stats  a season's statistics, as the common sites lay them out
kinds         a roster in points, from ratings, grades or those statistics, or of treadmill times
"""

import re
import warnings
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from ...fatigue.roster import Roster
from ...tables import Layout, NoSuchTable, Sheet, as_pandas, key, read_sheets
from ..worth import RatedRoster
from .kinds import TIMES, from_grades, from_ratings, from_test_times, from_totals, read_weights
from .players import NAME_PARTS, find_summary_rows, with_whole_names
from .season_stats import find_columns, join_grouped_header

USUAL_ON_COURT = 5
FEWEST_ON_COURT = 3
"""As in 3x3."""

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
    "position_inferred",
    "player_id",
)
"""The last two come with `Forecaster.roster`."""
_RATED_BY = ("rating", "grade", "value", "pts", "points", "ppg", "pts_g", "points_per_game")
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
_WHAT_IS_NEEDED = (
    "A roster needs a column headed player, and one of these: rating, in points a game; grade, "
    "from 1 to 10; a season's statistics, with PTS and MIN; or value with the treadmill times "
    f"{', '.join(TIMES)}. If the names stand above their figures, put the two side by side in a "
    "spreadsheet, so that each player has one row."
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
    _refuse_near_misses(table)
    table = with_whole_names(table)
    is_weights_row = table.cells["player"].str.fullmatch("weights?", case=False)
    rows = table.only(~is_weights_row)
    if weights is None and is_weights_row.any():
        weights = read_weights(table.only(is_weights_row), rows)

    is_summary = find_summary_rows(rows, _columns_that_add_up(rows))
    players = rows.only(~is_summary)
    summaries = rows.only(is_summary)
    count = len(players.cells)
    fewest = on_court or FEWEST_ON_COURT
    if count < fewest:
        raise ValueError(f"{table.name} has {count} players, and a game needs {fewest}.")

    roster = _rate(players, summaries, weights, on_court or USUAL_ON_COURT)
    notes = _passed_over(players, summaries)
    if weights is not None and isinstance(roster, RatedRoster):
        notes.append(f"The weights were not used, as {table.name} has no treadmill times.")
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
        raise ValueError(f"{problem} {_WHAT_IS_NEEDED}") from None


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


def _columns_that_add_up(sheet: Sheet) -> list[str]:
    """The columns in which a row of totals or averages would show."""
    statistics = map(find_columns(sheet.headings).get, ["minutes", "points", "fouls"])
    figures = {*TIMES, "value", "rating", "grade", "usual_minutes", *statistics}
    return [column for column in sheet.headings if column in figures]


def _rate(
    players: Sheet, summaries: Sheet, weights: Mapping[str, float] | None, on_court: int
) -> Roster | RatedRoster:
    """The roster of the first kind for which the sheet has the columns."""
    columns = players.headings.keys()
    has_values = weights is not None or "value" in columns
    if has_values and not columns.isdisjoint(TIMES):
        return from_test_times(players, weights)
    if "rating" in columns:
        return from_ratings(players)
    # Statistics come before grades because a school's table has a grade too: the player's year.
    if "points" in find_columns(columns):
        return from_totals(players, summaries, on_court)
    if "grade" in columns:
        return from_grades(players)
    if "value" not in columns:
        raise ValueError(f"{players.name} needs a column headed value, or a row named weights.")
    raise ValueError(
        f"{players.name} has the column {players.headings['value']}, which needs the treadmill "
        f"times {', '.join(TIMES)}. For a card without them, head it grade if it runs from 1 to "
        "10, or rating if it is in points a game."
    )


def _passed_over(players: Sheet, summaries: Sheet) -> list[str]:
    """A sentence on each row, and one on the columns, that had no part in the roster."""
    notes = [
        f"{summaries.name}, row {row}: {label or 'this'} is not a player."
        for row, label in summaries.cells["player"].items()
    ]
    unused = [players.headings[name] for name in players.filled_columns if name not in players.used]
    if unused:
        notes.append(f"Columns of {players.name} not used: {', '.join(dict.fromkeys(unused))}.")
    return notes
