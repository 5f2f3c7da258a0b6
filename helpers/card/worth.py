"""What the minutes still to be played are worth: in points, or by the dissertation's endurance.

A schedule never reacts to the game, so under either model its worth is a sum over players, and
each player's term depends on his own minutes alone.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.special import gammaincc

from ..fatigue.endurance import Roster, rest_matrix
from ..game import Game, Squad
from ..season.workload.curve import PER_MINUTES, Estimate, Workload
from .program import Spells, running_sums
from .situation import Situation

TYPICAL_FOUL_RATE = 1 / 12
"""Fouls a minute, for a player whose own are not known: an NBA team makes about 20 in a game."""
STAND_INS = 3
"""A player who fouls out is replaced by the mean of this many, the best after the first five."""
USUAL_SPREAD = 0.2
"""The points a minute between an NBA team's best player and its worst."""
USUAL_SHARE = 0.6
"""The share of the game that a player is taken to play, for a first estimate of his endurance."""
DECIMALS = 6
"""Ratings are centred and rounded, so that adding a constant to all of them changes no decision."""


@dataclass(frozen=True, eq=False)
class RatedRoster(Squad):
    """The roster of a card in points. Every array has an entry for each player."""

    ratings: np.ndarray
    """Points of margin in a whole game on court, against an average player."""
    _: KW_ONLY
    sd: np.ndarray | None = None
    """The standard deviation of each rating's error."""
    fitness: np.ndarray | None = None
    """Multiplies the fade over a game: 1 is the league's, and less is fitter."""
    scale_note: str = ""
    """A sentence on where the ratings came from."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("ratings", "sd", "fitness"):
            if getattr(self, name) is None:
                continue
            column = np.array(getattr(self, name), dtype=float)
            if column.shape != (len(self),) or not np.isfinite(column).all():
                raise ValueError(f"{name} needs a finite number for each player.")
            self._set(name, column)


class Points:
    """Points of margin against an average team: ratings, the workload curve and fouls."""

    def __init__(
        self,
        roster: RatedRoster,
        game: Game,
        situation: Situation,
        curve: Workload,
        absent: np.ndarray,
    ) -> None:
        minutes_left = game.length - situation.minutes_played
        middles = np.arange(game.length) + 0.5  # A minute is valued at its middle.
        centre = roster.ratings.mean()
        ratings = (roster.ratings - centre).round(DECIMALS) / game.rated_minutes

        loads = situation.minutes[:, None] + middles[:minutes_left]
        fade = curve.effect(in_game=loads) / PER_MINUTES
        if roster.fitness is not None:
            # Fitness scales only the fall from the curve's peak, and not any rise before it.
            peaks = np.maximum.accumulate(curve.effect(in_game=middles)) / PER_MINUTES
            peak = np.interp(loads, middles, peaks)
            fade = peak + (fade - peak) * roster.fitness[:, None]

        stand_ins = np.sort(ratings[~absent])[::-1][game.on_court :][:STAND_INS]
        stand_in = stand_ins.mean() if len(stand_ins) else ratings.min()
        loss_if_out = np.minimum(stand_in - ratings, 0)[:, None]
        is_out = foul_out_chances(roster, game, situation, middles[None, :minutes_left])

        self.by_load = running_sums(ratings[:, None] + fade + is_out * loss_if_out)
        """(players, minutes left + 1): what so many more minutes bring, whenever they come."""
        self.over_stand_in = running_sums((1 - is_out) * -loss_if_out)
        """The same for his edge over a stand-in, for as long as he has not fouled out."""
        self.by_clock = situation.in_foul_trouble(game) * curve.foul_trouble / PER_MINUTES
        """(players, minutes left)."""
        self.cold = running_sums(curve.effect(in_stint=middles)) / PER_MINUTES
        self.warm = running_sums(curve.effect(in_stint=middles, rest=0)) / PER_MINUTES
        """What the first so many minutes of a shift bring, after a long rest and after none."""
        self.warmth_kept = curve.warmth_kept.values[0]
        # Ratings were earned under real rotations, so they already hold the curve's typical effect.
        typical = centre / game.rated_minutes - curve.typical / PER_MINUTES
        self.constant = typical * game.on_court
        """What each minute adds, whoever plays it."""
        self.unit = max(np.ptp(ratings[~absent]) / USUAL_SPREAD, 1)
        """The points that count as one when they are weighed against habits."""
        self.stints = situation.stints
        self.halftime = situation.until_halftime(game) or np.inf

    def by_player(self, schedules: np.ndarray) -> np.ndarray:
        """(..., players): the worth of (..., players, minutes) bool, besides the `constant`.

        This is the definition, with which `by_variable` must agree.
        """
        stints = self.stints
        warmth = np.zeros(len(stints))
        worth = self.by_load[np.arange(len(stints)), schedules.sum(axis=-1)]
        for minute, playing in enumerate(np.moveaxis(schedules, -1, 0)):
            if minute == self.halftime:
                stints, warmth = 0 * stints, 0 * warmth
            cold, warm = np.diff(self.cold)[stints], np.diff(self.warm)[stints]
            worth += playing * (cold + warmth * (warm - cold) + self.by_clock[:, minute])
            warmth = np.where(playing, warmth, np.where(stints, 1, warmth) * self.warmth_kept)
            stints = playing * (stints + 1)
        return worth

    def by_variable(self, spells: Spells) -> np.ndarray:
        """(players, variables): the same worth, as a linear function."""
        already = spells.goes_on * self.stints[:, None]
        before, after = spells.split_at(self.halftime)
        return np.select(
            [spells.is_cold, spells.is_warm, spells.is_minute, spells.is_total],
            [
                self.cold[already + before] - self.cold[already] + self.cold[after],
                self.warm[before] + self.cold[after],
                self.by_clock[:, spells.start],
                self.by_load[:, spells.length],
            ],
        )

    def warmth(self, spells: Spells) -> np.ndarray:
        """(players, variables): the share of his warmth that is left after each rest."""
        had_played = (spells.start > 0) | (self.stints[:, None] > 0)
        meets_halftime = (spells.start <= self.halftime) & (self.halftime <= spells.stop)
        return had_played * ~meets_halftime * self.warmth_kept**spells.length


def with_errors(price: Callable[[Workload], float], curve: Workload) -> Estimate:
    """A price under a curve, with its response to each of the curve's sources of error."""
    points = price(curve)
    errors = [price(curve.drawn(source)) - points for source in np.eye(curve.sources)]
    return Estimate(np.array([points]), np.array([errors]))


class Endurance:
    """The dissertation's model: a player's value falls with his level, which playing lowers."""

    constant = 0

    def __init__(self, roster: Roster, game: Game, situation: Situation) -> None:
        recovery = roster.recovery_matrices
        decay = roster.average_decay(game.defense_mix)
        transitions = np.tile(np.stack([recovery, decay]), (game.length, 1, 1, 1, 1))
        for played, rest in game.rests.items():
            transitions[played - 1] = transitions[played - 1] @ rest_matrix(recovery, rest)

        self.values = roster.values
        self.unit = roster.values.max() / USUAL_SPREAD
        self.transitions = transitions
        """(minutes, 2, players, levels, levels): sitting or playing, and any break after it."""
        fresh = np.eye(roster.values.shape[1])[0]
        _, self.levels = self.play(situation.past, fresh)
        """(players, levels): the probability of each level now."""
        self.transitions = transitions[situation.minutes_played :]

    def play(
        self, schedules: np.ndarray, levels: np.ndarray, first: int = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        """The value of (..., players, minutes) from the minute `first`, and the levels after them.

        A fraction in a schedule is a chance of playing.
        """
        value = np.zeros(len(self.values))
        levels = levels + np.zeros(self.values.shape)
        for minute, playing in enumerate(np.moveaxis(schedules, -1, 0), first):
            value = value + playing * np.vecdot(levels, self.values)
            rested, tired = (
                np.einsum("...pl,plm->...pm", levels, move) for move in self.transitions[minute]
            )
            levels = rested + playing[..., None] * (tired - rested)
        return value, levels

    def by_player(self, schedules: np.ndarray) -> np.ndarray:
        """(..., players): the expected value of (..., players, minutes)."""
        return self.play(schedules, self.levels)[0]

    def by_variable(self, spells: Spells) -> np.ndarray:
        """(players, variables): roughly what each spell adds, in a game that he plays by chance."""
        own = np.flatnonzero(spells.is_cold | spells.is_rest)
        minute = np.arange(spells.minutes)
        covers = (spells.start[own, None] <= minute) & (minute < spells.stop[own, None])
        schedules = np.where(covers, spells.is_cold[own, None], USUAL_SHARE)[:, None]
        otherwise = self.by_player(np.full((1, spells.minutes), USUAL_SHARE))
        gains = np.zeros(spells.shape)
        gains[:, own] = (self.by_player(schedules) - otherwise).T
        return gains

    def warmth(self, spells: Spells) -> np.ndarray:
        """Warming up has no part in this model."""
        return np.zeros(spells.shape)


def foul_out_chances(
    roster: Roster | RatedRoster, game: Game, situation: Situation, minutes: np.ndarray
) -> np.ndarray:
    """The chance that each player fouls out within (players or 1, any) more minutes on court.

    Fouls come at the player's own rate, as a Poisson process.
    """
    if game.foul_limit is None:
        return np.zeros((len(roster), minutes.shape[1]))
    given = np.full(len(roster), np.nan) if roster.foul_rates is None else roster.foul_rates
    rates = np.nan_to_num(given, nan=TYPICAL_FOUL_RATE)[:, None]
    to_give = (game.foul_limit - situation.fouls)[:, None]
    # This incomplete gamma function is the probability of fewer than `to_give` Poisson events.
    stays_in = gammaincc(to_give.clip(min=1), rates * minutes)
    return np.where(to_give > 0, 1 - stays_in, 1)
