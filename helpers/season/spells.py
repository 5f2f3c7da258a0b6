"""Stints seen from one bench: which five-man unit was on court, for how long, and for what Δ."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import listed
from ..names import Person, find_player, find_team
from ..playbyplay.schema import NAMES, PLAYERS, SIDES
from ..playbyplay.text import name_keys


@dataclass(frozen=True)
class Units:
    """Every five-man unit of every team, numbered team by team."""

    teams: pd.Index
    names: pd.Series  # by player id
    team: np.ndarray  # (units,) positions in `teams`
    players: np.ndarray  # (units, 5) positions in `names`
    other_names: pd.Series | None = None  # by player id, which may repeat

    def __len__(self) -> int:
        return len(self.team)

    @cached_property
    def unique_names(self) -> pd.Series:
        """`names`, with the id added where two players would be taken for one another."""
        shared = name_keys(self.names).str.replace(" ", "").duplicated(keep=False)
        return self.names.mask(shared, self.names + " (" + self.names.index + ")")

    def team_named(self, team: object) -> str:
        return find_team(team, self.teams)

    def team_numbers(self, teams: ArrayLike) -> np.ndarray:
        wanted = np.atleast_1d(np.asarray(teams, object))
        numbers = self.teams.get_indexer(wanted)
        for place in np.flatnonzero(numbers < 0):
            numbers[place] = self.teams.get_loc(self.team_named(wanted[place]))
        return numbers

    def of(self, team: str) -> np.ndarray:
        return np.flatnonzero(self.team == self.team_numbers(team))

    def labels(self, units: ArrayLike) -> list[str]:
        return [", ".join(five) for five in self.names.to_numpy()[self.players[np.asarray(units)]]]

    def by_player(self, amounts: np.ndarray) -> pd.Series:
        """Add up an amount for each unit, such as seconds, over each player's units."""
        totals = np.bincount(self.players.ravel(), amounts.repeat(5), len(self.names))
        return pd.Series(totals, self.unique_names.rename("player"))

    def holding(self, players: Iterable[str], teams: Collection[str] = ()) -> np.ndarray:
        """(units,) True where any of these players is on court. See `find`."""
        return np.isin(self.players, self.find(players, teams)).sum(axis=1) > 0

    def find(self, players: Iterable[str], teams: Collection[str] = ()) -> np.ndarray:
        """Positions in `names` of one player or of several, by name or id.

        The `teams` in question settle a name that fits more than one player.
        """
        several = [players] if np.isscalar(players) else players
        teams = [self.team_named(team) for team in listed(teams)] or list(self.teams)
        found = [find_player(player, self.people, teams).id for player in several]
        return self.names.index.get_indexer(found)

    @cached_property
    def people(self) -> list[Person]:
        spellings = pd.concat([self.names, self.other_names]).groupby(level=0).unique()
        clubs = pd.Series(self.team.repeat(self.players.shape[1]), self.players.ravel())
        clubs = clubs[clubs >= 0].groupby(level=0).unique()
        return [
            Person(player, list(spellings[player]), list(self.teams[clubs.get(number, [])]))
            for number, player in enumerate(self.names.index)
        ]


@dataclass(frozen=True)
class Spells:
    """A spell is one unit's unbroken time on court. Spells run game by game, home side first."""

    units: Units
    games: pd.DataFrame  # game_id, date, home, away, seconds, margin (home minus away)
    path: np.ndarray  # (spells,) 2 × row of `games`, plus 1 for the away side
    unit: np.ndarray
    start: np.ndarray
    seconds: np.ndarray
    delta: np.ndarray  # the change in the unit's own lead

    def during(self, chosen: ArrayLike) -> "Spells":
        """Only the games marked in a (games,) mask. Units keep their numbers."""
        chosen = np.asarray(chosen, bool)
        kept = chosen[self.path // 2]
        path = 2 * (chosen.cumsum() - 1)[self.path // 2] + self.path % 2
        columns = (c[kept] for c in (path, self.unit, self.start, self.seconds, self.delta))
        return Spells(self.units, self.games[chosen].reset_index(drop=True), *columns)

    def records(self) -> pd.DataFrame:
        """By team: games, wins and mean margin."""
        team = pd.concat([self.games[side] for side in SIDES]).to_numpy()
        margin = pd.Series(np.r_[self.games["margin"], -self.games["margin"]]).groupby(team)
        table = margin.agg(games="size", wins=lambda m: (m > 0).sum(), margin="mean")
        return table.reindex(self.units.teams.rename("team"), fill_value=0)

    def total(self, amounts: np.ndarray) -> np.ndarray:
        """(units,) sums of an amount for each spell; `total(seconds)` is the talk's α."""
        return np.bincount(self.unit, amounts, len(self.units))


def require_games(stints: pd.DataFrame) -> None:
    """Refuse an empty table, and one in which an id stands for two games."""
    if stints.empty:
        raise ValueError("There are no stints to learn from.")
    tip_offs = stints.loc[(stints["start"] == 0) & (stints["seconds"] > 0), "game_id"]
    if len(repeated := tip_offs[tip_offs.duplicated()]):
        raise ValueError(
            f"Game {repeated.iloc[0]} starts twice. Drop the copy or, if two seasons number their "
            "games alike, put the year in front of each game_id."
        )


def find_spells(stints: pd.DataFrame) -> Spells:
    """Join the stints that a team played with the same five, across periods too.

    A unit that held the floor for no time is not a state of the chain: its points, if any, go to
    the unit before it (or, at tip-off, after it).
    """
    require_games(stints)
    game = pd.factorize(stints["game_id"])[0]
    stints, game = stints.iloc[np.lexsort((stints["start"], game))], np.sort(game)
    lead = (stints["home_points"] - stints["away_points"]).to_numpy()
    games = stints.drop_duplicates("game_id")[["game_id", "date", *SIDES]].reset_index(drop=True)
    games["seconds"] = np.bincount(game, stints["seconds"])
    games["margin"] = np.bincount(game, lead).astype(int)

    def stacked(columns: dict[str, list[str]]) -> pd.Series:
        slots = zip(*(columns[side] for side in SIDES), strict=True)
        return pd.concat([stints[column] for slot in slots for column in slot], ignore_index=True)

    player, ids = pd.factorize(stacked(PLAYERS), sort=True)
    names = stacked(NAMES).groupby(player).first().set_axis(ids)
    team, teams = pd.factorize(pd.concat([stints[side] for side in SIDES]), sort=True)
    rows = pd.DataFrame(np.c_[team, np.sort(player.reshape(5, -1).T, axis=1)])
    path, seconds = np.r_[2 * game, 2 * game + 1], np.tile(stints["seconds"], 2)
    timed = rows[seconds > 0].groupby(list(rows))
    unit = timed.ngroup().reindex(rows.index).groupby(path).ffill().groupby(path).bfill()
    keys = timed.size().index.to_frame().to_numpy()

    order = np.argsort(path, kind="stable")
    path, unit = path[order], unit.to_numpy(int)[order]
    first = np.flatnonzero(np.diff(path, prepend=-1) | np.diff(unit, prepend=-1))
    return Spells(
        Units(teams, names, keys[:, 0], keys[:, 1:]),
        games,
        path[first],
        unit[first],
        np.tile(stints["start"], 2)[order][first],
        np.add.reduceat(seconds[order], first),
        np.add.reduceat(np.r_[lead, -lead][order], first),
    )
