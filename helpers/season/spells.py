"""The stint table as each team sees it: which unit was on court, how long, and with what result.

A stint ends when either team substitutes. A *spell* is one unit's unbroken time on court, so it
ends only when the unit's own team does. A *path* is one team's spells in one game.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..playbyplay.league_ids import EXHIBITIONS, REGULAR_SEASON, stages
from ..playbyplay.schema import NAMES, SIDES, number_players
from .units import UNIT_SIZE, Units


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
    """The talk's Δ: the points that the unit scored, less those it allowed."""

    def total(self, amounts: np.ndarray) -> np.ndarray:
        """(units,) sums of a (spells,) amount. `total(seconds)` is the talk's α."""
        return np.bincount(self.unit, weights=amounts, minlength=len(self.units))

    def most_used(self, team: str | None = None) -> np.ndarray:
        """The units of one team, or of the league, from the most time on court to the least."""
        units = np.arange(len(self.units)) if team is None else self.units.of(team)
        seconds = self.total(self.seconds)[units]
        return units[np.argsort(-seconds, kind="stable")]

    def table(self, team: str) -> pd.DataFrame:
        """One team's spells, a row each: game (a row of `games`), unit, start, seconds, delta."""
        own = np.isin(self.unit, self.units.of(team))
        columns = {
            "game": self.path[own] // 2,
            "unit": self.unit[own],
            "start": self.start[own],
            "seconds": self.seconds[own],
            "delta": self.delta[own],
        }
        return pd.DataFrame(columns)

    def during(self, chosen: ArrayLike) -> "Spells":
        """Only the games marked in a (games,) mask. Units keep their numbers."""
        chosen = np.asarray(chosen, bool)
        game, side = np.divmod(self.path, 2)
        kept = chosen[game]
        new_row = chosen.cumsum() - 1
        return Spells(
            units=self.units,
            games=self.games[chosen].reset_index(drop=True),
            path=2 * new_row[game[kept]] + side[kept],
            unit=self.unit[kept],
            start=self.start[kept],
            seconds=self.seconds[kept],
            delta=self.delta[kept],
        )

    def records(self, every_game: bool = False) -> pd.DataFrame:
        """A row a team: its games, wins and mean margin in the regular season.

        The other games count too with `every_game`, or if there are no games but those.
        """
        is_counted = every_game | (stages(self.games["game_id"]) == REGULAR_SEASON)
        games = self.games[is_counted] if is_counted.any() else self.games
        team = np.concatenate([games["home"], games["away"]])
        margin = pd.Series(np.concatenate([games["margin"], -games["margin"]]))
        table = margin.groupby(team).agg(
            games="size", wins=lambda margins: (margins > 0).sum(), margin="mean"
        )
        return table.reindex(self.units.teams.rename("team"), fill_value=0)

    def standings(self) -> pd.Index:
        """The teams from the most wins to the fewest. The mean margin breaks ties."""
        return self.records().sort_values(["wins", "margin"], ascending=False).index


def competitive_games(stints: pd.DataFrame) -> pd.DataFrame:
    """The stints to learn from: all but those of exhibitions, unless there are no others.

    Preseason and All-Star games have teams from outside the league, and rotations of their own.
    An empty table is refused, as is one in which an id stands for two games.
    """
    if stints.empty:
        raise ValueError("There are no stints to learn from.")
    is_tip_off = (stints["start"] == 0) & (stints["seconds"] > 0)
    tip_offs = stints.loc[is_tip_off, "game_id"]
    repeated = tip_offs[tip_offs.duplicated()]
    if len(repeated):
        raise ValueError(
            f"Game {repeated.iloc[0]} starts twice. Drop the copy or, if two seasons number their "
            "games alike, put the year in front of each game_id."
        )
    is_exhibition = stages(stints["game_id"]).isin(EXHIBITIONS)
    return stints if is_exhibition.all() else stints[~is_exhibition]


def find_spells(stints: pd.DataFrame) -> Spells:
    """Join the consecutive stints that a team played with the same five, across periods too.

    A five that was on court for no time is not a state of the chain. Its points, if any, go to
    the unit before it or, at tip-off, to the unit after it.
    """
    stints = competitive_games(stints)
    game, _ = pd.factorize(stints["game_id"])
    playing_order = np.lexsort((stints["start"], game))
    stints = stints.iloc[playing_order]
    game = game[playing_order]
    home_delta = (stints["home_points"] - stints["away_points"]).to_numpy()

    # These arrays are (2 × stints,): every stint for its home team, then again for its away team.
    path = np.concatenate([2 * game, 2 * game + 1])
    delta = np.concatenate([home_delta, -home_delta])
    start = np.tile(stints["start"], 2)
    seconds = np.tile(stints["seconds"], 2)
    units, unit_if_timed = _number_units(stints, is_timed=seconds > 0)
    unit = unit_if_timed.groupby(path).ffill().groupby(path).bfill().to_numpy(int)

    by_path = np.argsort(path, kind="stable")
    path = path[by_path]
    unit = unit[by_path]
    is_new_path = np.diff(path, prepend=-1) != 0
    is_new_unit = np.diff(unit, prepend=-1) != 0
    first_stint = np.flatnonzero(is_new_path | is_new_unit)  # of each spell
    return Spells(
        units=units,
        games=_games(stints, game, home_delta),
        path=path[first_stint],
        unit=unit[first_stint],
        start=start[by_path[first_stint]],
        seconds=np.add.reduceat(seconds[by_path], first_stint),
        delta=np.add.reduceat(delta[by_path], first_stint),
    )


def _games(stints: pd.DataFrame, game: np.ndarray, home_delta: np.ndarray) -> pd.DataFrame:
    """The table `Spells.games`, from each stint's game number and change in the home lead."""
    games = stints.drop_duplicates("game_id")[["game_id", "date", *SIDES]].reset_index(drop=True)
    games["seconds"] = np.bincount(game, weights=stints["seconds"])
    games["margin"] = np.bincount(game, weights=home_delta).astype(int)
    return games


def _number_units(stints: pd.DataFrame, is_timed: np.ndarray) -> tuple[Units, pd.Series]:
    """The units, and the (2 × stints,) number of each home five and then of each away five.

    Only the rows marked in `is_timed` count. The others get NaN for a number.
    """
    players, ids = number_players(stints)
    fives = np.vstack([players[:, :UNIT_SIZE], players[:, UNIT_SIZE:]])
    team, teams = pd.factorize(pd.concat([stints["home"], stints["away"]]), sort=True)

    name_columns = [NAMES[side][slot] for slot in range(UNIT_SIZE) for side in SIDES]
    names_slot_by_slot = pd.concat([stints[column] for column in name_columns], ignore_index=True)
    names = names_slot_by_slot.groupby(fives.T.ravel()).first().set_axis(ids)

    # Groups come out sorted, and the team is the first key, so a team's units are consecutive.
    lineups = pd.DataFrame(np.column_stack([team, np.sort(fives, axis=1)]))
    groups = lineups[is_timed].groupby(list(lineups.columns))
    distinct = groups.size().index.to_frame().to_numpy()
    units = Units(teams, names, team=distinct[:, 0], players=distinct[:, 1:])
    return units, groups.ngroup().reindex(lineups.index)
