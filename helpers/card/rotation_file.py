"""A rotation from a spreadsheet: a grid of players by minutes."""

from pathlib import Path

import numpy as np

from ..game import Game, Squad
from ..tables import Layout, Sheet, read_sheets, unguarded

LAYOUT = Layout(
    "rotation",
    ["player"],
    aliases={"name": "player", "player name": "player"},
    blanks=[""],
    by_hand=True,
    subject="player",
)
ON_COURT = r"1(\.0)?|x|yes|true"
ON_THE_BENCH = r"(0(\.0)?|-|no|false)?"


def read_rotation(path: str | Path, roster: Squad, game: Game, whole: bool = True) -> np.ndarray:
    """(players, minutes) bool, from a column for each minute with x or 1 for those on court.

    A player with no row never plays. Unless the grid must cover the `whole` game, empty minutes at
    the end have not been played yet, and are left off.
    """
    sheet, *others = read_sheets(path, LAYOUT)
    if others:
        titles = " and ".join(each.place.worksheet for each in [sheet, *others])
        raise ValueError(
            f"{sheet.place.file} lists players on the sheets {titles}. Hide all but one."
        )
    players = _players(sheet, roster)
    columns = _minute_columns(sheet, game)
    grid = np.zeros((len(roster), len(columns)), bool)
    for minute, column in enumerate(columns):
        marks = sheet.text(column, "").str.casefold()
        is_on = marks.str.fullmatch(ON_COURT)
        sheet.require(is_on | marks.str.fullmatch(ON_THE_BENCH), column, "is not x, 1, 0 or empty")
        grid[players, minute] = is_on

    minutes = len(np.trim_zeros(grid.sum(axis=0), "b"))
    for minute in range(minutes):
        on_court = roster.named(grid[:, minute])
        if len(on_court) != game.on_court:
            raise ValueError(
                f"{sheet.name}, column {sheet.headings[columns[minute]]}: {len(on_court)} on court "
                f"({', '.join(on_court) or 'nobody'}), not {game.on_court}."
            )
    if whole and minutes != game.length:
        raise ValueError(f"{sheet.name} covers {minutes} minutes, and the game has {game.length}.")
    return grid[:, :minutes]


def _players(sheet: Sheet, roster: Squad) -> list[int]:
    """The place on the roster of each row's player."""
    players: list[int] = []
    for row, name in unguarded(sheet.text("player")).items():
        try:
            [player] = roster.indices([name])
        except ValueError as error:
            raise sheet.error(row, "player", str(error)) from None
        if player in players:
            raise sheet.error(row, "player", f"{name!r} is named twice")
        players.append(player)
    return players


def _minute_columns(sheet: Sheet, game: Game) -> list[str]:
    """The columns with a number for a heading, which must be in playing order."""
    columns = [column for column, heading in sheet.headings.items() if heading.isdecimal()]
    numbers = [int(sheet.headings[column]) for column in columns]
    played_in_game = np.arange(len(columns))
    played_in_period = played_in_game % game.minutes
    ways_to_count = (
        played_in_game + 1,
        played_in_period + 1,
        game.length - played_in_game,
        game.minutes - played_in_period,
    )
    if columns and any(np.array_equal(numbers, way) for way in ways_to_count):
        return columns
    raise ValueError(
        f"{sheet.name} needs a column for each minute, from left to right, headed 1, 2, 3 and so "
        f"on, or by the minutes left from {game.length} or from {game.minutes} in each period."
    )
