"""A season on a grid of equal ticks of regulation time: who was on court, the fouls and the lead.

The rotation simulator's arrays share three axes:

- A *tick* is a step of the game clock, 30 seconds by default.
- A *side* is one team in one game. Side 2g is the home team of game g, and 2g + 1 its visitor.
- A *slot* is a place on a side's list of available players.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..checks import require_number, require_whole
from ..playbyplay.schema import FOUL_COLUMNS, SIDES, number_players
from .order import dated_games
from .spells import Spells, competitive_games, find_spells

HOME_SIDES = slice(0, None, 2)
AWAY_SIDES = slice(1, None, 2)

NOBODY = -1
"""Fills the slots at the end of a list that is shorter than the longest."""

MOST_RECORDED = 5000
"""The most games on one grid, about four NBA seasons. A fit takes memory in proportion."""

FEWEST_PERIOD_TICKS = 2
"""A period needs a tick to open it, and another before which players can be substituted."""


@dataclass(frozen=True)
class Timelines:
    """The course of many games, real or simulated, tick by tick."""

    on_court: np.ndarray  # (ticks, sides, slots) True or False
    fouls: np.ndarray  # (ticks, sides, slots) committed during the tick
    lead: np.ndarray  # (ticks + 1, sides) the side's own, before each tick and then at the buzzer

    @property
    def home_lead(self) -> np.ndarray:
        """(ticks + 1, games) the lead of the home team."""
        return self.lead[:, HOME_SIDES]

    def take(self, sides: np.ndarray) -> "Timelines":
        """Keep only these sides."""
        return Timelines(self.on_court[:, sides], self.fouls[:, sides], self.lead[:, sides])


@dataclass(frozen=True)
class SeasonGrid:
    """A season's games in order of date, cut into ticks.

    A stint table does not say when in a stint a foul or a basket came, so there are two versions
    of each game. `actual` spreads them through their stint. `known` withholds them until the stint
    is over, so that a forecast of the next tick learns nothing from the future.
    """

    stints: pd.DataFrame  # of every game that has a date, overtime included
    spells: Spells  # regulation time only
    periods: int
    tick: float  # its length in seconds
    player: np.ndarray  # (sides, slots) positions in `spells.units.names`, or `NOBODY`
    unit: np.ndarray  # (ticks, sides) the five-man unit on court
    actual: Timelines
    known: Timelines

    @property
    def ticks(self) -> int:
        """The number of ticks in a game."""
        return len(self.unit)

    @property
    def game_day(self) -> np.ndarray:
        """(games,) the date of each game."""
        return self.spells.games["date"].to_numpy()

    @property
    def day(self) -> np.ndarray:
        """(sides,) the date of each side's game."""
        return self.game_day.repeat(2)

    @property
    def team(self) -> np.ndarray:
        """(sides,) positions in `spells.units.teams`."""
        return self.spells.units.team_numbers(self.spells.games[list(SIDES)].to_numpy().ravel())

    @property
    def in_play(self) -> np.ndarray:
        """(ticks,) True for every tick but those that open a period."""
        period_ticks = self.ticks // self.periods
        return np.arange(self.ticks) % period_ticks > 0

    @property
    def changed(self) -> np.ndarray:
        """(ticks in play, sides) True where the five are not those of the tick before."""
        unit_before = np.roll(self.unit, 1, axis=0)
        return (self.unit != unit_before)[self.in_play]

    def sides(self, games: np.ndarray) -> np.ndarray:
        """The numbers of both sides of each game that is marked in a (games,) mask."""
        if not np.any(games):
            raise ValueError("No games were chosen: check the dates against the season's.")
        return np.flatnonzero(np.repeat(games, 2))

    def minutes(self, ticks: np.ndarray) -> np.ndarray:
        """Convert numbers of ticks to minutes."""
        return ticks * self.tick / 60

    def with_lists(self, player: np.ndarray) -> "SeasonGrid":
        """The same games with other (sides, slots) lists, which must hold all who played."""
        is_same = self.player[:, :, None] == player[:, None, :]
        side, old_slot, new_slot = np.nonzero(is_same & (self.player != NOBODY)[:, :, None])

        def moved(by_slot: np.ndarray) -> np.ndarray:
            result = np.zeros((self.ticks, *player.shape), by_slot.dtype)
            result[:, side, new_slot] = by_slot[:, side, old_slot]
            return result

        on_court = moved(self.actual.on_court)
        actual = Timelines(on_court, moved(self.actual.fouls), self.actual.lead)
        known = Timelines(on_court, moved(self.known.fouls), self.known.lead)
        return replace(self, player=player, actual=actual, known=known)


class _StintTimes(NamedTuple):
    """Where each stint lies on the grid, to the nearest boundary between ticks."""

    game: np.ndarray
    start: np.ndarray
    end: np.ndarray


def record_season(stints: pd.DataFrame, tick: float = 30, seed: int = 0) -> SeasonGrid:
    """Put a table of dated stints on a grid whose ticks last about `tick` seconds.

    The number and length of the periods are read from the games, and `tick` is adjusted to divide
    a period evenly. Overtime is left out, as are games that stop early. The `seed` places each
    foul within its stint. Each side lists those who played; `fit_simulator` adds unused reserves.
    """
    require_number("tick", tick, 5, 120)
    require_whole("seed", seed, 0)
    stints = competitive_games(stints)
    _require_few_enough_games(stints)
    dated = dated_games(stints, "Learning rotations")
    stints, periods, game_seconds = _regulation_time(dated)
    period_ticks = max(round(game_seconds / periods / tick), FEWEST_PERIOD_TICKS)
    ticks = periods * period_ticks
    tick = game_seconds / ticks

    spells = find_spells(stints)
    player = _list_who_played(spells)
    unit = units_by_tick(spells.path, spells.start, spells.unit, ticks, tick)
    on_court = mark_on_court(spells.units.players[unit], player)

    times = _StintTimes(
        game=pd.factorize(stints["game_id"])[0],
        start=np.round(stints["start"].to_numpy() / tick),
        end=np.round((stints["start"] + stints["seconds"]).to_numpy() / tick),
    )
    actual_fouls, known_fouls = _fouls_by_tick(stints, times, player, ticks, seed)
    actual_lead, known_lead = _home_lead_by_tick(stints, times, ticks)
    actual = Timelines(on_court, actual_fouls, lead_of_both_sides(actual_lead))
    known = Timelines(on_court, known_fouls, lead_of_both_sides(known_lead))
    return SeasonGrid(dated, spells, periods, tick, player, unit, actual, known)


def units_by_tick(
    side: np.ndarray, start: np.ndarray, unit: np.ndarray, ticks: int, tick: float
) -> np.ndarray:
    """(ticks, sides) the unit on court in the middle of each tick.

    `side`, `start` and `unit` have an entry for each spell, in order of side and then of time.
    """
    # With the sides laid end to end on one clock, a single search serves them all.
    side_length = ticks + 1
    spell_starts = side * side_length + np.minimum(np.round(start / tick), ticks)
    tip_offs = np.arange(side[-1] + 1) * side_length
    tick_middles = tip_offs + np.arange(ticks)[:, None] + 0.5
    return unit[spell_starts.searchsorted(tick_middles) - 1]


def mark_on_court(fives: np.ndarray, player: np.ndarray) -> np.ndarray:
    """(..., sides, slots) True where a listed `player` is among the (..., sides, 5) `fives`."""
    return np.logical_or.reduce([fives[..., [place]] == player for place in range(5)])


def pack_into_slots(is_listed: np.ndarray) -> np.ndarray:
    """Turn a (sides, players) mask into (sides, slots) player numbers, padded with `NOBODY`."""
    slots = is_listed.sum(axis=1).max()
    listed_first = np.argsort(~is_listed, axis=1, kind="stable")[:, :slots]
    is_filled = np.take_along_axis(is_listed, listed_first, axis=1)
    return np.where(is_filled, listed_first, NOBODY)


def lead_of_both_sides(home_lead: np.ndarray) -> np.ndarray:
    """Turn (..., games) home leads into (..., sides) leads, each from the side's own view."""
    pairs = np.stack([home_lead, -home_lead], axis=-1)
    return pairs.reshape(*home_lead.shape[:-1], -1)


def _require_few_enough_games(stints: pd.DataFrame) -> None:
    games = stints["game_id"].nunique()
    if games > MOST_RECORDED:
        raise ValueError(
            f"Rotations are learnt from at most {MOST_RECORDED:,} games; got {games:,}. "
            "Keep the latest season or two: a player's habits fade within weeks."
        )


def _regulation_time(stints: pd.DataFrame) -> tuple[pd.DataFrame, int, float]:
    """The regulation stints of whole games in playing order, and a game's periods and seconds."""
    periods = int(stints.groupby("game_id")["period"].max().mode().min())
    stints = stints[stints["period"] <= periods]
    seconds_played = stints.groupby("game_id")["seconds"].transform("sum").round()
    game_seconds = seconds_played.mode().max()
    whole_games = stints[seconds_played == game_seconds]
    in_order = whole_games.sort_values(["date", "game_id", "start"], kind="stable")
    return in_order, periods, game_seconds


def _list_who_played(spells: Spells) -> np.ndarray:
    played = np.zeros((2 * len(spells.games), len(spells.units.names)), bool)
    played[spells.path[:, None], spells.units.players[spells.unit]] = True
    return pack_into_slots(played)


def _fouls_by_tick(
    stints: pd.DataFrame, times: _StintTimes, player: np.ndarray, ticks: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """(ticks, sides, slots) fouls: first at random ticks of their stints, then just after them."""
    stint, side, slot = _list_fouls(stints, times.game, player)

    def tally(tick: np.ndarray) -> np.ndarray:
        fouls = np.zeros((ticks, *player.shape), np.int8)
        in_game = tick < ticks
        np.add.at(fouls, (tick[in_game].astype(int), side[in_game], slot[in_game]), 1)
        return fouls

    start = times.start[stint]
    end = times.end[stint]
    within_stint = start + np.random.default_rng(seed).random(len(stint)) * (end - start)
    return tally(np.minimum(within_stint, ticks - 1)), tally(end)


def _list_fouls(
    stints: pd.DataFrame, game: np.ndarray, player: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stint, side and slot of every foul by a player who is on the (sides, slots) lists."""
    counts = stints[FOUL_COLUMNS].to_numpy()
    stint, column = counts.nonzero()
    repeats = counts[stint, column]
    stint = stint.repeat(repeats)
    column = column.repeat(repeats)

    is_away = column >= 5
    side = 2 * game[stint] + is_away
    numbers, _ = number_players(stints)  # in order of id, as on the lists
    offender = numbers[stint, column]
    foul, slot = np.nonzero(player[side] == offender[:, None])
    return stint[foul], side[foul], slot


def _home_lead_by_tick(
    stints: pd.DataFrame, times: _StintTimes, ticks: int
) -> tuple[np.ndarray, np.ndarray]:
    """(ticks + 1, games) home leads: first interpolated through stints, then as of the last to end.

    The games are laid end to end on one clock, with one running total of home less away points.
    """
    games = np.arange(times.game[-1] + 1)
    clock = games * ticks + np.arange(ticks + 1)[:, None]
    stint_ends = np.r_[0, times.game * ticks + times.end]
    total = np.r_[0, (stints["home_points"] - stints["away_points"]).cumsum()]
    at_tip_off = total[times.game.searchsorted(games)]
    at_buzzer = np.r_[at_tip_off[1:], total[-1]]

    # One game's buzzer is the next one's tip-off on this clock, so those rows are set directly.
    interpolated = np.interp(clock, stint_ends, total)
    interpolated[0] = at_tip_off
    interpolated[-1] = at_buzzer
    after_last_stint = total[stint_ends.searchsorted(clock) - 1]
    after_last_stint[0] = at_tip_off
    return interpolated - at_tip_off, after_last_stint - at_tip_off
