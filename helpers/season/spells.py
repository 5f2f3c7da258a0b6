"""The stint table as each team sees it: which unit was on court, how long, and with what result.

    α(j) = Σ seconds        β₀(j) = Σ Δ / α(j)        each summed over the spells of unit j

A *unit* is five players of one team, and a *spell* is one unit's unbroken time on court. A stint
ends when either team substitutes, but a spell only when its own team does. Δ is the change in the
team's lead over a spell. A *path* is one team's spells in one game.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import listed
from ..names import Person, find_player, find_team
from ..playbyplay.cells import name_keys
from ..playbyplay.league_ids import EXHIBITIONS, REGULAR_SEASON, stages
from ..playbyplay.schema import NAMES, SIDES, number_players, team_spellings, with_optional_columns

UNIT_SIZE = 5


@dataclass(frozen=True)
class Units:
    """Every five-man unit of every team. A team's units have consecutive numbers."""

    teams: pd.Index
    names: pd.Series
    """Each player's name, indexed by id."""
    team: np.ndarray
    """(units,) each unit's team, as a position in `teams`."""
    players: np.ndarray
    """(units, 5) each unit's players, as positions in `names`."""
    other_names: pd.Series | None = None
    """Further spellings that `find` accepts, indexed by id. An id may repeat."""
    team_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By code, the names that `team_named` accepts too."""

    def __len__(self) -> int:
        return len(self.team)

    def team_named(self, team: object) -> str:
        """A team as the season spells it, from what a user typed."""
        return find_team(team, self.team_spellings)

    @property
    def team_spellings(self) -> dict[str, Sequence[str]]:
        """Each of the `teams` with any names, as `find_team` takes them."""
        return {team: self.team_names.get(team, ()) for team in self.teams}

    def team_numbers(self, teams: ArrayLike) -> np.ndarray:
        """Positions in `teams` of one team or of several."""
        wanted = np.atleast_1d(np.asarray(teams, object))
        numbers = self.teams.get_indexer(wanted)
        # Only the names that are not spelled exactly need the slower, forgiving search.
        for place in np.flatnonzero(numbers < 0):
            numbers[place] = self.teams.get_loc(self.team_named(wanted[place]))
        return numbers

    def of(self, team: str) -> np.ndarray:
        """The numbers of one team's units."""
        return np.flatnonzero(self.team == self.team_numbers(team))

    def labels(self, units: ArrayLike) -> list[str]:
        """For each of these units, its players' names joined by commas."""
        return [", ".join(five) for five in self.names.to_numpy()[self.players[np.asarray(units)]]]

    def by_player(self, amounts: np.ndarray) -> pd.Series:
        """Add up a (units,) amount, such as seconds, over the units that each player is in."""
        totals = np.bincount(self.players.ravel(), amounts.repeat(UNIT_SIZE), len(self.names))
        return pd.Series(totals, self.unique_names.rename("player"))

    def find(self, players: Iterable[str], teams: Collection[str] = ()) -> np.ndarray:
        """Positions in `names` of one player or of several, by name or id.

        If a name fits more than one player, the one who played for `teams` is taken.
        """
        wanted = [players] if np.isscalar(players) else players
        teams = [self.team_named(team) for team in listed(teams)] or list(self.teams)
        ids = [find_player(player, self.people, teams).id for player in wanted]
        return self.names.index.get_indexer(ids)

    @cached_property
    def unique_names(self) -> pd.Series:
        """`names`, with ids to tell namesakes apart."""
        return with_ids_if_shared(self.names)

    @cached_property
    def people(self) -> list[Person]:
        """Each player's id, spellings and teams, in the order of `names`."""
        spellings = pd.concat([self.names, self.other_names]).groupby(level=0).unique()
        played_for = np.zeros((len(self.names), len(self.teams)), bool)
        has_team = self.team >= 0  # A negative number stands for none, as for a retired player.
        played_for[self.players[has_team], self.team[has_team, None]] = True
        return [
            Person(player_id, list(spellings[player_id]), list(self.teams[is_his]))
            for player_id, is_his in zip(self.names.index, played_for, strict=True)
        ]


@dataclass(frozen=True)
class Spells:
    """Every spell of a season, ordered by path and then by time. Each array is (spells,)."""

    units: Units
    games: pd.DataFrame
    """A row a game: game_id, date, home, away, seconds, and margin (home minus away)."""
    path: np.ndarray
    """2g for the home team of row g of `games`, and 2g + 1 for the away team."""
    unit: np.ndarray
    start: np.ndarray
    """Seconds of play since tip-off."""
    seconds: np.ndarray
    delta: np.ndarray
    """Δ: the points that the unit scored, less those it allowed."""

    @cached_property
    def games_played(self) -> np.ndarray:
        """(teams,) each team's number of games."""
        teams = self.units.team_numbers(self.games[list(SIDES)].stack())
        return np.bincount(teams, minlength=len(self.units.teams))

    def total(self, amounts: np.ndarray) -> np.ndarray:
        """(units,) sums of a (spells,) amount. `total(seconds)` is α."""
        return np.bincount(self.unit, amounts, len(self.units))

    def table(self, team: str) -> pd.DataFrame:
        """One team's spells, a row each: game (a row of `games`), unit, start, seconds, delta."""
        own = np.isin(self.unit, self.units.of(team))
        return pd.DataFrame({"game": self.path[own] // 2, **self._columns(own)})

    def during(self, chosen: ArrayLike) -> "Spells":
        """Only the games marked in a (games,) mask. Units keep their numbers."""
        chosen = np.asarray(chosen, bool)
        kept = chosen[self.path // 2]
        path, _ = pd.factorize(self.path[kept])
        games = self.games[chosen].reset_index(drop=True)
        return Spells(self.units, games, path, **self._columns(kept))

    def _columns(self, kept: np.ndarray) -> dict[str, np.ndarray]:
        return {name: getattr(self, name)[kept] for name in ("unit", "start", "seconds", "delta")}

    def records(self) -> pd.DataFrame:
        """A row a team: its games, wins and mean margin in the regular season, if there is one."""
        is_regular = stages(self.games["game_id"]) == REGULAR_SEASON
        games = self.games[is_regular] if is_regular.any() else self.games
        margin = pd.concat([games["margin"], -games["margin"]])
        table = margin.groupby(np.append(games["home"], games["away"])).agg(
            games="size", wins=lambda margins: (margins > 0).sum(), margin="mean"
        )
        return table.reindex(self.units.teams.rename("team"), fill_value=0)


def find_spells(stints: pd.DataFrame) -> Spells:
    """Join the consecutive stints that a team played with the same five, across periods too.

    A five that was on court for no time is not a state of the chain. Its points, if any, go to
    the unit before it or, at tip-off, to the unit after it.
    """
    stints = competitive_games(stints)
    stints = stints.assign(margin=stints["home_points"] - stints["away_points"])
    game, _ = pd.factorize(stints["game_id"])
    games = stints.groupby(game).agg(
        dict.fromkeys(["game_id", "date", *SIDES], "first") | {"seconds": "sum", "margin": "sum"}
    )

    # Every stint appears twice: for its home team, and then again for its away team.
    times = stints[["start", "seconds"]]
    home = times.assign(path=2 * game, delta=stints["margin"])
    away = times.assign(path=2 * game + 1, delta=-stints["margin"])
    sides = pd.concat([home, away], ignore_index=True)
    units, sides["unit"] = _number_units(stints, is_timed=sides["seconds"] > 0)

    sides = sides.sort_values(["path", "start"])
    path = sides["path"]
    sides["unit"] = sides["unit"].groupby(path).ffill().groupby(path).bfill().astype(int)
    opens_spell = sides[["path", "unit"]].diff().ne(0).any(axis=1)
    spells = sides.groupby(opens_spell.cumsum()).agg(
        {"path": "first", "unit": "first", "start": "first", "seconds": "sum", "delta": "sum"}
    )
    return Spells(units, games, **{name: column.to_numpy() for name, column in spells.items()})


def _number_units(stints: pd.DataFrame, is_timed: pd.Series) -> tuple[Units, pd.Series]:
    """The units, and the number of each home five and then each away five that `is_timed`."""
    players, ids = number_players(stints)
    fives = np.vstack(np.hsplit(players, 2))
    team, teams = pd.factorize(pd.concat([stints["home"], stints["away"]]), sort=True)
    slot_by_slot = [stints[NAMES[side][slot]] for slot in range(UNIT_SIZE) for side in SIDES]
    names = pd.concat(slot_by_slot).groupby(fives.T.ravel()).first().set_axis(ids)

    # Groups come out sorted, and the team is the first key, so a team's units are consecutive.
    lineups = pd.DataFrame(np.column_stack([team, np.sort(fives)]))[is_timed]
    groups = lineups.groupby(list(lineups))
    distinct = groups.size().index.to_frame().to_numpy()
    units = Units(teams, names, distinct[:, 0], distinct[:, 1:], team_names=team_spellings(stints))
    return units, groups.ngroup()


def with_ids_if_shared(names: pd.Series) -> pd.Series:
    """Names by id, with the id added wherever two players could be taken for one another."""
    is_shared = name_keys(names).str.replace(" ", "").duplicated(keep=False)
    return names.mask(is_shared, names + " (" + names.index + ")")


def competitive_games(stints: pd.DataFrame) -> pd.DataFrame:
    """The stints to learn from: all but those of exhibitions, unless there are no others.

    Preseason and All-Star games have teams from outside the league, and rotations of their own.
    An empty table is refused, as is one in which an id stands for two games.
    """
    stints = with_optional_columns(stints)
    if stints.empty:
        raise ValueError("There are no stints to learn from.")
    tip_offs = stints.loc[(stints["start"] == 0) & (stints["seconds"] > 0), "game_id"]
    if not tip_offs.is_unique:
        raise ValueError(
            f"Game {tip_offs.mode()[0]} starts twice. Drop the copy or, if two seasons number "
            "their games alike, put the year in front of each game_id."
        )
    is_exhibition = stages(stints["game_id"]).isin(EXHIBITIONS)
    return stints if is_exhibition.all() else stints[~is_exhibition]
