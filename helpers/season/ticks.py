"""A season on a grid of equal ticks of regulation time: who was on court, the fouls and the lead.

A *tick* is a step of the game clock, 30 seconds by default. A *slot* is a place on a team's list of
available players. The rotation simulator's arrays of players end in the axes (games, 2, slots),
with the home team first.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..checks import require_number, require_whole
from ..playbyplay.schema import FOUL_COLUMNS, ID_COLUMNS, SIDES, number_players
from .order import dated_games
from .spells import competitive_games

NOBODY = 0
"""Fills the spare slots of a list that is shorter than the longest. Players count from 1."""

REGULAR_SHARE = 15 / 48
"""A *reserve* has averaged less than this share of the games that he played in."""

RESERVE_GAMES = 40
"""A reserve counts as available until he plays for another team, or misses this many games."""

MOST_RECORDED = 5000
"""The most games on one grid, about four NBA seasons. A fit takes memory in proportion."""


class Timelines(NamedTuple):
    """The course of many games, tick by tick. Simulated ones have an axis of runs before games."""

    on_court: np.ndarray  # (ticks, games, 2, slots) True or False
    fouls: np.ndarray  # (ticks + 1, games, 2, slots) so far: before each tick, then at the buzzer
    lead: np.ndarray  # (ticks + 1, games) the home team's, at the same moments

    def take(self, games: np.ndarray) -> "Timelines":
        """Keep only the real games that are marked in a (games,) mask."""
        return Timelines(*(array[:, games] for array in self))


@dataclass(frozen=True)
class SeasonGrid:
    """A season's games in order of date, cut into ticks.

    A stint table does not say when in a stint a foul or a basket came, so there are two versions
    of each game. `actual` puts them at a random moment of their stint. `known` withholds them until
    the stint is over, so that a forecast of the next tick learns nothing from the future.
    """

    stints: pd.DataFrame  # of every game that has a date, overtime included
    day: np.ndarray  # (games,) the date of each game
    team: np.ndarray  # (games, 2) the names of its teams
    ids: pd.Index  # of the players, by their numbers
    tick: float  # its length in seconds
    period: np.ndarray  # (ticks,) the period of each tick, counted from 0
    player: np.ndarray  # (games, 2, slots) the numbers of those who were available
    actual: Timelines
    known: Timelines

    @property
    def opens_period(self) -> np.ndarray:
        """(ticks,) True for the first tick of each period."""
        return np.diff(self.period, prepend=-1) > 0


def record_season(stints: pd.DataFrame, tick: float = 30, seed: int = 0) -> SeasonGrid:
    """Put a table of dated stints on a grid whose ticks last about `tick` seconds.

    The number and length of the periods are read from the games, and `tick` is adjusted to divide
    a period evenly. Overtime is left out, as are games that stop early. The `seed` places each
    stint's fouls and points within it.
    """
    require_number("tick", tick, 5, 120)
    require_whole("seed", seed, 0)
    dated = dated_games(competitive_games(stints), "Learning rotations")
    stints, periods, game_seconds = _regulation_time(dated)
    games = stints.drop_duplicates("game_id")
    if len(games) > MOST_RECORDED:
        raise ValueError(
            f"Rotations are learnt from at most {MOST_RECORDED:,} games; got {len(games):,}. "
            "Keep the latest season or two: a player's habits fade within weeks."
        )
    period = np.arange(periods).repeat(round(game_seconds / periods / tick))
    ticks = len(period)
    tick = game_seconds / ticks

    game, _ = pd.factorize(stints["game_id"])
    start = np.round(stints["start"].to_numpy() / tick)
    end = np.round((stints["start"] + stints["seconds"]).to_numpy() / tick)
    ids = number_players(dated)[1].insert(NOBODY, "")
    fives = ids.get_indexer(stints[ID_COLUMNS].stack()).reshape(-1, 2, 5)
    # With the games laid end to end on one clock, one search finds the stint that holds each tick.
    clock = np.arange(len(games) * ticks).reshape(-1, ticks).T
    stint_at = np.searchsorted(game * ticks + start, clock, "right") - 1
    team = games[list(SIDES)].to_numpy()
    player = _list_available(fives[stint_at], team)

    is_in_slot = fives[..., None] == player[game, :, None]  # (stints, 2, 5, slots)
    fouls = stints[FOUL_COLUMNS].to_numpy(np.int8).reshape(-1, 2, 5, 1)
    fouls = (fouls * is_in_slot).max(axis=2)
    points = (stints["home_points"] - stints["away_points"]).to_numpy(np.float32)
    on_court = is_in_slot.any(axis=2)[stint_at]

    def so_far(amounts: np.ndarray, counted_from: np.ndarray) -> np.ndarray:
        """Running totals of the stints' amounts, before each tick and then at the buzzer."""
        by_tick = np.zeros((ticks + 1, len(games), *amounts.shape[1:]), amounts.dtype)
        np.add.at(by_tick, (counted_from.clip(1, ticks).astype(int), game), amounts)
        return by_tick.cumsum(axis=0, dtype=amounts.dtype)

    within_stint = np.ceil(np.random.default_rng(seed).uniform(start, end))
    actual, known = (
        Timelines(on_court, so_far(fouls, moment), so_far(points, moment))
        for moment in (within_stint, end + 1)
    )
    day = games["date"].to_numpy()
    return SeasonGrid(dated, day, team, ids, tick, period, player, actual, known)


def pack_into_slots(is_listed: np.ndarray) -> np.ndarray:
    """(games, 2, slots) player numbers, from a mask with a row for each team in each game."""
    slots = is_listed.sum(axis=1).max()
    numbers = np.sort(np.arange(is_listed.shape[1]) * is_listed)
    return numbers[:, -slots:].reshape(-1, 2, slots)


def _regulation_time(stints: pd.DataFrame) -> tuple[pd.DataFrame, int, float]:
    """The regulation stints of whole games in playing order, and a game's periods and seconds."""
    periods = stints.groupby("game_id")["period"].max().mode().min()
    stints = stints[stints["period"] <= periods]
    seconds_played = stints.groupby("game_id")["seconds"].transform("sum").round()
    game_seconds = seconds_played.mode().max()
    whole_games = stints[seconds_played == game_seconds]
    return whole_games.sort_values(["date", "game_id", "start", "seconds"]), periods, game_seconds


def _list_available(fives: np.ndarray, teams: np.ndarray) -> np.ndarray:
    """(games, 2, slots) all who are in the (ticks, games, 2, 5) `fives`, and the unused reserves.

    So a list tells which regulars were out, but not whether the reserves were needed.
    """
    team, _ = pd.factorize(teams.ravel())
    share = np.zeros((len(team), fives.max() + 1))  # a row for each team in each game
    np.add.at(share, (np.arange(len(team)).reshape(-1, 2, 1), fives), 1 / len(fives))
    played = share > 0
    if_playing = pd.DataFrame(share).where(played)
    is_reserve = if_playing.expanding().mean() < REGULAR_SHARE
    played_lately = if_playing.groupby(team).ffill(limit=RESERVE_GAMES).notna()
    latest_team = pd.DataFrame(np.where(played, team[:, None], np.nan)).ffill()
    is_waiting = is_reserve & played_lately & latest_team.eq(team, axis=0)
    return pack_into_slots(played | is_waiting.to_numpy())
