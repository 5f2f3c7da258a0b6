"""One team's real games as grids of players by minutes, and the habits that they show."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..playbyplay import SeasonLike, as_season
from ..playbyplay.schema import SIDES
from .order import is_garbage_time, regulation_seconds
from .spells import UNIT_SIZE, competitive_games, find_spells, with_ids_if_shared

MEMORY_GAMES = 5
"""A player's game that is this many of his games old counts a quarter, and one twice as old a
ninth. It was fitted on the NBA's 2013-14 to 2018-19, as was starts' half-life of one game."""
CUT_SHORT = 0.25
"""A player's game counts half if it fell short of his usual by this share of a game, and hardly at
all beyond that: he was most likely hurt, ejected or in foul trouble. It was fitted on the same
seasons as `MEMORY_GAMES`."""
APART_SHARE = 0.05
"""Two players are apart if they have shared under this part of the time that chance would give."""
SUREST = 9
"""A habit is written with a digit a minute, from 0 for never on court to this for always."""
NAME_SEPARATOR = " / "


class RealGame(NamedTuple):
    """One of a team's games."""

    schedule: np.ndarray
    """(players, minutes) True on court."""
    about: pd.Series
    """Its row of `RealRotations.games`."""


@dataclass(frozen=True)
class RealRotations:
    """A team's games without their overtime, from the first to the latest."""

    names: tuple[str, ...]
    """Everyone who played for the team, spelled as `Forecaster.roster` spells them."""
    ids: pd.Index
    schedules: np.ndarray
    """(games, players, minutes) True for the five on court in the middle of each minute."""
    games: pd.DataFrame
    """A row a game: game_id, date, opponent, players, substitutions, stoppages and mean_stint.

    The last four are counted to the second, and not from the grid. A substitution is a player
    coming on after the tip-off, between periods too. A stoppage is a moment with at least one.
    `mean_stint` is the mean minutes from a player's coming on to his going off.
    """
    is_garbage: np.ndarray | bool = False
    """(games, 1, minutes) True in garbage time."""

    def on_court(self) -> np.ndarray:
        """(players, minutes): the share of the games that he played in which each was on court."""
        return self._mean_when_playing(self.schedules)

    def _mean_when_playing(self, grids: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
        """Each player's mean of some grids, with `weights` by game and player."""
        weights = weights * self.schedules.any(axis=2)
        totals = np.einsum("gp,gpm->pm", weights, grids, dtype=float)
        return totals / weights.sum(axis=0).clip(min=np.finfo(float).tiny)[:, None]

    def habits(self) -> pd.DataFrame:
        """By id, each player's games, and the columns of a roster that say how he has been used.

        Late games count for more than early ones, and so do games at full strength. One that was
        cut short for him counts for less.
        """
        length = self.schedules.shape[2]
        shares = self.schedules.mean(axis=2)  # (games, players)
        played = shares > 0
        games_ago = played[::-1].cumsum(axis=0)[::-1] - played
        lately = pd.DataFrame(shares).ewm(halflife=MEMORY_GAMES).mean().to_numpy()[-1]
        players_missing = (~played @ lately)[:, None]
        weights = np.exp(-players_missing) / (1 + games_ago / MEMORY_GAMES) ** 2

        # A card is a plan for a close game, so garbage time is shared out as the rest was.
        is_contested = np.logical_not(self.is_garbage)
        contested = self.schedules.mean(axis=2, where=is_contested)
        grids = np.where(is_contested, self.schedules, contested[..., None])
        usual = self._mean_when_playing(grids, weights).mean(axis=1)
        weights /= 1 + ((usual - contested).clip(min=0) / CUT_SHORT) ** 4
        on_court = self._mean_when_playing(grids, weights)

        # Chance must have given a pair a whole game together before their parting means anything.
        by_chance = length * shares.T @ shares
        together = np.einsum("gpm,gqm->pq", self.schedules, self.schedules, dtype=float)
        apart = (together < APART_SHARE * by_chance) & (by_chance > length)

        # The brackets keep a spreadsheet from taking the digits for a number.
        digits = (SUREST * on_court).round().astype(int).astype(str)
        columns = {
            "games": played.sum(axis=0),
            "usual_minutes": on_court.sum(axis=1),
            "start_share": self._mean_when_playing(grids, 0.5**games_ago)[:, 0].round(2),
            "habit": [f"[{''.join(row)}]" for row in digits],
            "never_with": [NAME_SEPARATOR.join(compress(self.names, row)) for row in apart],
        }
        return pd.DataFrame(columns, self.ids)

    def typical(self, available: Iterable[str]) -> RealGame | None:
        """The game that best stands for the coach's rotation of these players, in their order.

        Of the games in which nobody else played, it is the one nearest to giving each player his
        usual minutes. It is None if somebody else played in every game.
        """
        rows = pd.Index(self.names).get_indexer(list(available))
        # A player who is new to the team has row −1, which is this added row off the court.
        with_newcomer = np.pad(self.schedules, [(0, 0), (0, 1), (0, 0)])
        schedules = with_newcomer[:, rows]
        is_possible = (schedules.sum(axis=1) == UNIT_SIZE).all(axis=1)
        if not is_possible.any():
            return None
        minutes = schedules.sum(axis=2)  # (games, available players)
        games_played = (minutes > 0).sum(axis=0)
        usual = minutes.sum(axis=0) / (games_played + 1)  # one more discounts a single long night
        target = at_full_strength(usual, UNIT_SIZE * schedules.shape[2])
        distance = np.where(is_possible, ((minutes - target) ** 2).sum(axis=1), np.inf)
        game = distance.argmin()
        return RealGame(schedules[game], self.games.iloc[game])


def real_rotations(season: SeasonLike, team: str) -> RealRotations:
    """Who was on court for a team in each minute of each game, and how often that changed.

    A game whose regulation time is not of the usual length, as when a log stops early, is left out.
    """
    season = as_season(season)
    team = season.team(team)
    stints = competitive_games(season.stints)
    stints = stints[(stints[list(SIDES)] == team).any(axis=1)].sort_values("date", kind="stable")
    regulation = regulation_seconds(stints, pd.factorize(stints["game_id"])[0])
    length = round(pd.Series(regulation).round().mode().max() / 60)

    spells = find_spells(stints)
    spells = spells.during(regulation.round() == 60 * length)
    own = spells.table(team)
    own = own[own["start"] < 60 * length]
    numbers = np.unique(spells.units.players[spells.units.of(team)])
    names = with_ids_if_shared(spells.units.names.iloc[numbers])
    fives = spells.units.players[own["unit"]]
    on_court = (fives[:, :, None] == numbers).any(axis=1)  # (spells, players)

    # With the games laid end to end on one clock, one search finds the spell at each minute.
    starts = own["game"] * length + own["start"] / 60
    middles = np.arange(len(spells.games) * length).reshape(-1, length) + 0.5
    spell = starts.searchsorted(middles, side="right") - 1
    schedules = on_court[spell].mT.copy()
    lead = own.groupby("game")["delta"].cumsum() - own["delta"]
    is_garbage = is_garbage_time(lead, 60 * length - own["start"]).to_numpy()

    by_game = pd.DataFrame(on_court, dtype=int).groupby(own["game"].to_numpy())
    substitutions = (by_game.diff() > 0).sum(axis=1).groupby(by_game.ngroup()).sum()
    games = spells.games
    about = games[["game_id", "date"]].assign(
        opponent=games["away"].where(games["home"] == team, games["home"]),
        players=by_game.max().sum(axis=1),
        substitutions=substitutions,
        stoppages=by_game.size() - 1,
        mean_stint=UNIT_SIZE * length / (UNIT_SIZE + substitutions),
    )
    return RealRotations(tuple(names), names.index, schedules, about, is_garbage[spell[:, None]])


def at_full_strength(usual: np.ndarray, total: int) -> np.ndarray:
    """(players,) `usual` minutes, cut from the end of the bench until they fit in the `total`.

    They are means over the games in which each played, so a deep reserve's overstate his part.
    """
    most_used_first = np.argsort(-usual, kind="stable")
    handed_out = np.minimum(usual[most_used_first].cumsum(), total)
    target = np.empty(len(usual))
    target[most_used_first] = np.diff(handed_out, prepend=0)
    return target
