"""A coach's roster, from a spreadsheet.

headings      the columns, and the other names that they go by
summary_rows  rows of totals and averages, which are not players
values        each player's value, typed or computed from weighted measures
"""

import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ...fatigue.roster import Roster
from ...tables import Sheet, read_sheets
from ..rated import RatedRoster
from .headings import LAYOUTS, TIMES, VALUES, refuse_near_misses
from .ratings import RATED_COLUMNS, from_grades, from_ratings
from .squad import SQUAD_COLUMNS
from .summary_rows import find_summary_rows
from .treadmill import from_test_times, read_weights, weighted_columns


def read_roster(
    path: str | Path | pd.DataFrame,
    weights: Mapping[str, float] | None = None,
    on_court: int = 5,
    sheet: str | None = None,
) -> Roster | RatedRoster:
    """Read a team from a CSV or xlsx file that has a row for each player.

    Parameters
    ----------
    path
        A file with the columns player, value, full_court, half_court, man_to_man, zone and
        recovery. It may add position, min_minutes, max_minutes, value_medium and value_low.
    weights
        A weight for each column from which to compute the values, in place of the column value.
        A negative weight means that less is better. The names efficiency, game_score and
        win_score are ratings computed from box-score columns. By default the weights come from
        the file's row named "weights", if it has one.
    on_court
        The fewest players that the file must have.
    sheet
        The title of the worksheet to read, if several hold a roster.

    Returns
    -------
    Roster
        The players in the file's order. A warning names any row or column that was passed over,
        and a ValueError names the row and column of a cell that cannot be used.

    Examples
    --------
    >>> from helpers.paths import TEMPLATES
    >>> roster = read_roster(TEMPLATES / "roster.csv")
    >>> roster.names[0], roster.exhaustion[0].tolist()
    ('Okafor', [2.5, 5.0, 9.0, 14.0])
    """
    table = _choose_sheet(read_sheets(path, *LAYOUTS), sheet)
    refuse_near_misses(table)

    is_weights_row = table.text("player").str.casefold().isin(["weight", "weights"])
    players = table.only(~is_weights_row)
    if weights is None and is_weights_row.any():
        weights = read_weights(table.only(is_weights_row), players)

    is_summary = find_summary_rows(players)
    for row, label in players.cells.loc[is_summary, "player"].items():
        warnings.warn(f"{table.name}, row {row}: {label} is not a player.", stacklevel=2)
    players = players.only(~is_summary)

    if len(players.cells) < on_court:
        count = len(players.cells)
        raise ValueError(f"{table.name} has {count} players, and a game needs {on_court}.")
    used = set(SQUAD_COLUMNS)
    roster: Roster | RatedRoster
    has_times = all(column in table.headings for column in TIMES)
    if has_times and (weights is not None or "value" in table.headings):
        roster = from_test_times(players, weights)
        used |= {*TIMES, *VALUES}
        if weights is not None:
            used = used - {"value"} | weighted_columns(players, weights)
    elif "rating" in table.headings:
        roster = from_ratings(players)
        used |= {"rating", *RATED_COLUMNS}
    elif "grade" in table.headings:
        roster = from_grades(players)
        used |= {"grade", *RATED_COLUMNS}
    else:
        raise ValueError(f"{table.name} needs a column headed value, or a row named weights.")
    unused = [
        heading
        for column, heading in players.headings.items()
        if column not in used and (players.cells[column] != "").any()
    ]
    if unused:
        warnings.warn(f"Columns of {table.name} not used: {', '.join(unused)}.", stacklevel=2)
    return roster


def _choose_sheet(sheets: list[Sheet], title: str | None) -> Sheet:
    """The worksheet with that title, or the only one if no title is given."""
    by_title = {sheet.place.worksheet.casefold(): sheet for sheet in sheets}
    is_untitled = "" in by_title  # as a CSV file's table is, so that any title will do
    if len(sheets) == 1 and (title is None or is_untitled):
        return sheets[0]
    if title is not None and str(title).casefold() in by_title:
        return by_title[str(title).casefold()]
    titles = " and ".join(sheet.place.worksheet for sheet in sheets)
    raise ValueError(
        f"{sheets[0].place.file} has a roster on the sheets {titles}. Give the title of one as "
        "the parameter sheet, or hide the others."
    )


def as_roster(roster: Roster | RatedRoster | pd.DataFrame | str | Path) -> Roster | RatedRoster:
    """A roster as it is, or the one in a table or file."""
    return roster if isinstance(roster, Roster | RatedRoster) else read_roster(roster)
