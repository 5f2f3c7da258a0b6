"""What reading a season gives: the stint table, the box and the quality table, declared once.

A stint is a stretch of one period in which the same ten players are on court. Rows are in playing
order within a game. A stint of zero seconds is kept only if a shot or foul is credited to it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date as Date
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..names import find_team

SIDES = ("home", "away")
PLAYERS = {side: [f"{side}_{slot}" for slot in range(1, 6)] for side in SIDES}
"""Columns of player ids. Each side's five are sorted, so equal lineups have equal rows."""
NAMES = {side: [f"{column}_name" for column in PLAYERS[side]] for side in SIDES}
FOULS = {side: [f"{column}_fouls" for column in PLAYERS[side]] for side in SIDES}
"""Personal fouls that the player in each slot committed during the stint."""
ID_COLUMNS = PLAYERS["home"] + PLAYERS["away"]
NAME_COLUMNS = NAMES["home"] + NAMES["away"]
FOUL_COLUMNS = FOULS["home"] + FOULS["away"]
"""All ten slots, the home five first."""
POINTS = ["home_points", "away_points"]
TALLIES = ("points", "events", "threes_made", "threes_tried", "frees_made", "frees_tried")
"""What is counted for each side during a stint."""
POSSESSIONS = ["home_possessions", "away_possessions"]
"""The possessions that ended during a stint, or NaN if the source does not say."""
FACTOR_TALLIES = (
    "twos_made",
    "twos_tried",
    "offensive_rebounds",
    "defensive_rebounds",
    "turnovers",
)
"""What else the four factors need of each side. These too may be NaN."""
TEAM_NAMES = ["home_name", "away_name"]
"""The columns home and away have the teams' codes. These are missing where no file names them."""
OPTIONAL_COLUMNS = {
    **dict.fromkeys(POSSESSIONS, "float64"),
    **{f"{side}_{tally}": "float64" for tally in FACTOR_TALLIES for side in SIDES},
    **dict.fromkeys(TEAM_NAMES, "str"),
}
"""The columns that a source may lack, as do the tables that earlier releases saved."""

COLUMNS = {
    "game_id": "str",
    "date": "datetime64[s]",
    "home": "str",
    "away": "str",
    "period": "int64",
    "start": "float64",  # seconds of play since tip-off
    "seconds": "float64",
    **{column: "str" for side in SIDES for column in PLAYERS[side] + NAMES[side]},
    **{f"{side}_{tally}": "int64" for tally in TALLIES for side in SIDES},
    **dict.fromkeys(FOUL_COLUMNS, "int64"),
    **OPTIONAL_COLUMNS,
}
ROUNDING_SECONDS = 0.05
"""How far a stint's start may be from the sum of the rounded lengths before it."""

SITUATIONS = ["ordinary", "clutch", "garbage_time"]
SIDE_TOTALS = [
    f"{side}_{tally}" for tally in (*TALLIES, "possessions", *FACTOR_TALLIES) for side in SIDES
]
SITUATION_COLUMNS = {
    "game_id": "str",
    "stint": "int16",  # its place in its game, from 0
    "situation": "str",
    "seconds": "float64",
    **dict.fromkeys(SIDE_TOTALS, "int16"),
}

PLAYER_GAME = ["game_id", "player_id"]
"""The columns that tell the rows of the box apart."""
COUNTS = [
    "points",
    "twos_made",
    "twos_tried",
    "threes_made",
    "threes_tried",
    "frees_made",
    "frees_tried",
    "offensive_rebounds",
    "defensive_rebounds",
    "assists",
    "steals",
    "blocks",
    "turnovers",
    "fouls",
]
"""What the box counts for each player and game."""
SHIRT = ["number", "position"]
"""Text that the box has for each player and game, if any file gives it."""

GAMES = {
    "game_id": "str",
    "neutral": "bool",
    "league": "str",
    "periods": "int64",  # in regulation
    "period_minutes": "float64",
    "foul_limit": "int64",
    "stage": "str",  # as `league_ids.stages` writes it
    "competition": "str",
}

EVENT_COLUMNS = [
    "game_id",
    "date",
    "period",
    "clock",
    "team",
    "kind",
    "text",
    "away_points",
    "home_points",
    "id_1",
    "id_2",
    "id_3",
]
"""The columns of the event table that `Season.events` keeps."""

QUALITY = {
    "game_id": "str",
    "period": "Int64",
    "team": "str",
    "status": "str",
    "issue": "str",
    "detail": "str",
}
Text: TypeAlias = str | list[str] | pd.Series
"""One string for all the rows of a report, or one for each."""


def typed(table: pd.DataFrame, types: Mapping[str, Any]) -> pd.DataFrame:
    """The columns that `types` lists, each in its type. Those that the table lacks are empty."""
    present = table.reindex(columns=list(types))
    return pd.DataFrame({name: present[name].astype(types[name]) for name in types}, copy=False)


def joined(tables: Iterable[pd.DataFrame], types: Mapping[str, Any]) -> pd.DataFrame:
    """Any number of tables as one that is `typed`."""
    parts = [table.filter(list(types)) for table in tables]
    return typed(pd.concat(parts or [pd.DataFrame()], ignore_index=True), types)


@dataclass(frozen=True)
class Season:
    """The games of one source, as `read_season` returns them."""

    stints: pd.DataFrame
    """One row a stint, with the `COLUMNS`."""
    quality: pd.DataFrame
    """One row for everything that was not simply read from the log. Its `status` is one of:

    inferred   it follows from the evidence
    repaired   a fault in the log was corrected
    guessed    there was too little evidence
    doubtful   the game is kept, though something is amiss
    left out   the game, file or row is not in the stint table
    """
    events: pd.DataFrame
    """The plays in playing order, with their players as `id_1`, `id_2` and `id_3`. In a
    substitution the first goes off and the second comes on. A stint table has no events."""
    box: pd.DataFrame
    """One row a player and game: the columns of `box_score`, and then the `COUNTS`, which are NaN
    where the source does not give them. Then the `SHIRT` columns, if it gives those."""
    games: pd.DataFrame = field(default_factory=lambda: joined([], GAMES))
    """One row a game, with the `GAMES` columns. A site is neutral if a file says so, or in
    the NBA's summer of 2020."""
    situations: pd.DataFrame = field(default_factory=lambda: joined([], SITUATION_COLUMNS))
    """Each stint's seconds and `SIDE_TOTALS`, with a row for each of the `SITUATIONS` that it had.
    Only a log shows them, so the games of a stint table have no rows."""

    @property
    def league(self) -> str:
        """The rules of most of the games, as a key of `Game.league`, such as "fiba"."""
        if self.games.empty:
            raise ValueError("The season has no games, and so no league.")
        return str(self.games["league"].mode()[0])

    @property
    def competition(self) -> str:
        """What most of the games were played in, such as "Euroleague", or "" if no file says."""
        return "".join(self.games["competition"].fillna("").mode()[:1])

    @property
    def teams(self) -> pd.Series:
        """By code, each team's latest name. One that no file names goes by its code."""
        latest = {team: (*names, team)[0] for team, names in team_spellings(self.stints).items()}
        return pd.Series(latest, name="team_name", dtype="str").rename_axis("team")

    def team(self, typed: object) -> str:
        """The code of a team, from its code, its name or some words of that."""
        return find_team(typed, team_spellings(self.stints))

    def take(self, game_ids: Iterable[str]) -> "Season":
        """The part of the season that is about these games. Ids that it lacks are passed over."""
        wanted = [game_ids] if isinstance(game_ids, str) else set(game_ids)

        def part(table: pd.DataFrame) -> pd.DataFrame:
            return table[table["game_id"].isin(wanted)].reset_index(drop=True)

        return Season(*map(part, vars(self).values()))

    def before(self, date: str | Date | np.datetime64) -> "Season":
        """The games of the days before `date`. A game without a date is not among them."""
        is_earlier = self.stints["date"] < pd.Timestamp(date).normalize()
        return self.take(self.stints.loc[is_earlier, "game_id"].unique())


class CannotApply(ValueError):
    """An argument of `read_season` does not fit the games.

    A fault in a game costs only that game. This stops the reading, since the user asked for
    something that would not be done.
    """

    def __init__(self, message: str, argument: str = "") -> None:
        super().__init__(message)
        self.argument = argument


class Report:
    """Collects the rows of the quality table."""

    def __init__(self) -> None:
        self.findings: list[pd.DataFrame] = []

    def add(self, where: pd.DataFrame, status: Text, issue: Text, detail: Text) -> None:
        """Add a row for each row of `where`, with its game_id, period and team if it has them.

        A Series is aligned with `where`. Rows that come out alike are added once.
        """
        if len(where):
            rows = where.reindex(columns=["game_id", "period", "team"])
            rows = rows.assign(status=status, issue=issue, detail=detail)
            self.findings.append(rows.drop_duplicates())

    def note(self, status: str, issue: str, detail: str, **place: object) -> None:
        """Add one row. Its `place` is any of game_id, period and team."""
        self.add(pd.DataFrame([place]), status, issue, detail)

    def table(self) -> pd.DataFrame:
        """The rows so far, by game, period and team."""
        rows = joined(self.findings, QUALITY)
        # A saved season brings its doubts with it, and reading it may raise the same ones again.
        rows = rows[~(rows.duplicated() & (rows["status"] == "doubtful"))]
        return rows.sort_values(["game_id", "period", "team"], kind="stable", ignore_index=True)


def number_players(stints: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    """(stints, 10) each slot's player as a number, and the sorted ids that the numbers index."""
    slot_by_slot = pd.concat([stints[column] for column in ID_COLUMNS])
    numbers, ids = pd.factorize(slot_by_slot, sort=True, use_na_sentinel=False)
    return numbers.reshape(len(ID_COLUMNS), -1).T, ids


def team_spellings(stints: pd.DataFrame) -> dict[str, list[str]]:
    """By code, every name that the stints have for each team, with the latest first."""
    games = with_optional_columns(stints.drop_duplicates("game_id", ignore_index=True))
    sides = pd.concat(games.assign(team=games[side], name=games[f"{side}_name"]) for side in SIDES)
    latest_first = sides.sort_index(ascending=False).groupby("team")["name"]
    return {str(team): list(names.dropna().unique()) for team, names in latest_first}


def with_optional_columns(stints: pd.DataFrame) -> pd.DataFrame:
    """A stint table with its dates and `OPTIONAL_COLUMNS`, which are empty if it had none."""
    lacking = {name: dtype for name, dtype in OPTIONAL_COLUMNS.items() if name not in stints}
    return stints.assign(date=stints.get("date", pd.NaT), **typed(stints, lacking))


def with_declared_types(stints: pd.DataFrame) -> pd.DataFrame:
    """The `COLUMNS` of a stint table, each in its type."""
    return typed(stints, COLUMNS)


def sort_slots(stints: pd.DataFrame) -> pd.DataFrame:
    """Put each side's five in the order of their ids, along with their names and fouls."""
    for side in SIDES:
        order = np.argsort(stints[PLAYERS[side]].to_numpy(str), axis=1)
        for columns in (PLAYERS[side], NAMES[side], FOULS[side]):
            stints[columns] = np.take_along_axis(stints[columns].to_numpy(), order, axis=1)
    return with_declared_types(stints)


def validate(stints: pd.DataFrame) -> pd.DataFrame:
    """The table in its declared types. The error quotes the index label of the first bad row."""
    stints = with_declared_types(stints)

    def refuse(is_bad: np.ndarray | pd.Series, problem: str, column: str = "") -> None:
        if is_bad.any():
            where = f", column {column}" if column else ""
            raise ValueError(f"row {stints.index[is_bad.argmax()]}{where}: {problem}.")

    for column, cells in stints.items():
        if column not in ["date", *OPTIONAL_COLUMNS]:
            refuse(cells.isna(), "the cell is empty", column)
        if COLUMNS[column] in ("int64", "float64"):
            refuse(cells < 0, "the number cannot be negative", column)

    players, _ = number_players(stints)
    is_there_twice = np.diff(np.sort(players)) == 0
    refuse(is_there_twice.any(axis=1), "a stint needs ten different players")
    games = stints.groupby("game_id")
    elapsed = games["seconds"].cumsum() - stints["seconds"]
    is_on_time = (elapsed - stints["start"]).abs() < ROUNDING_SECONDS
    refuse(~is_on_time, "a stint must start when the one before it ends")
    is_new_heading = ~stints.duplicated(["game_id", "date", *SIDES])
    problem = "a game has one date, one home team and one away team"
    refuse(is_new_heading & stints.duplicated("game_id"), problem)
    refuse(stints["home"] == stints["away"], "a team cannot play itself")
    return stints
