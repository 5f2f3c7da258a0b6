"""A finished card, and what can be read from it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..fatigue.game import Game
from ..fatigue.roster import Roster
from ..season.workload import Workload
from .optimize import Solution
from .phrases import rules_in_words
from .rated import RatedRoster
from .rules import Rules
from .situation import Situation, from_grid
from .worth import Worth, foul_out_chances, worth_of

MARGIN_SD_PER_MINUTE = 1.8
"""The standard deviation of one minute's margin, in points. It is 12.5 for an NBA game."""
IN_GAME_SD_PER_MINUTE = 2.3
"""What stands in for it once there is a score. It is larger because real leads tend to shrink, and
was fitted to who won the NBA's games of 2014-15 from the lead after each quarter."""


@dataclass(frozen=True, eq=False)
class Card:
    """A schedule for a whole game, what it is worth, and a limit on what any other is worth."""

    roster: RatedRoster | Roster
    game: Game
    schedule: np.ndarray
    """(players, minutes) bool: who is on court. A past that `now` only sums up is all False."""
    absent: np.ndarray
    """(players,) bool, including whoever has fouled out."""
    situation: Situation
    curve: Workload | None
    opponent_margin: float
    rules: Rules
    """Those that the card keeps: the coach's, and the advice for which there was room."""
    notes: list[str]
    """A sentence on any advice that had to give way."""
    worth: Worth
    solution: Solution
    """These two, like `rules`, leave out the absent who have no part in the game."""

    @property
    def in_points(self) -> bool:
        """Whether the card is valued in points, and not by the dissertation's endurance model."""
        return isinstance(self.roster, RatedRoster)

    @property
    def start(self) -> int:
        """The minutes that had been played when the card was made."""
        return self.situation.minutes_played

    @property
    def table(self) -> pd.DataFrame:
        """Players by minutes, with 1 on court: the layout in which `played` is read."""
        return pd.DataFrame(
            self.schedule.astype(int),
            index=pd.Index(self.roster.names, name="player"),
            columns=range(1, self.game.length + 1),
        )

    @property
    def rules_used(self) -> list[str]:
        """A short phrase for each rule that the card keeps."""
        return rules_in_words(self.rules)

    # What it is worth

    def value_of(
        self,
        schedule: ArrayLike,
        roster: RatedRoster | Roster | None = None,
        curve: Workload | None = None,
    ) -> float:
        """What a (players, minutes) grid of the whole game is worth, as `expected_total` is.

        On a re-plan the past is the card's own, and only the minutes to come are taken from the
        grid. Another `roster` of the same players, or another `curve`, replaces the card's.
        """
        roster = roster or self.roster
        curve = curve or self.curve
        to_come = np.asarray(schedule, bool)[:, self.start :]
        total = worth_of(roster, self.game, self.situation, curve, self.absent).total(to_come)
        minutes_valued = to_come.shape[1]
        if self.in_points and self.situation.lead is not None:
            total += self.situation.lead
        elif self.start and self.situation.is_exact:
            at_the_start = from_grid(roster, self.game, None)
            worth = worth_of(roster, self.game, at_the_start, curve, self.absent)
            total += worth.total(self.situation.grid)
            minutes_valued = self.game.length
        if self.in_points:
            total -= self.opponent_margin * minutes_valued / self.game.length
        return total

    @cached_property
    def expected_total(self) -> float:
        """The expected margin in points or, for a treadmill roster, the expected value."""
        return self.value_of(self.schedule)

    @property
    def expected_margin(self) -> float | None:
        """The expected final margin in points. A treadmill roster has none."""
        return self.expected_total if self.in_points else None

    @property
    def upper_bound(self) -> float:
        """No schedule that keeps the same rules is worth more."""
        return self.expected_total + self._shortfall

    @property
    def gap_points(self) -> float | None:
        """The most points that a better card could add. A treadmill roster has none."""
        return self._shortfall if self.in_points else None

    @property
    def gap(self) -> float:
        """The most that a better card could add, as a share of the upper bound."""
        return self._shortfall / (abs(self.upper_bound) or 1)

    @property
    def gap_percent(self) -> int:
        """The gap in whole percent, rounded up so that "within this" is true, and at least 1."""
        return max(math.ceil(100 * self.gap), 1)

    @property
    def win_probability(self) -> float | None:
        """The chance of winning, if the margin still to come is normal.

        For a treadmill roster it needs a score, and takes the two teams to be even.
        """
        margin = self.expected_margin if self.in_points else self.situation.lead
        if margin is None:
            return None
        if self.situation.lead is None:
            return float(ndtr(margin / (MARGIN_SD_PER_MINUTE * math.sqrt(self.game.length))))
        minutes_left = self.game.length - self.start
        return float(ndtr(margin / (IN_GAME_SD_PER_MINUTE * math.sqrt(minutes_left))))

    @property
    def foul_out_chances(self) -> np.ndarray:
        """(players,): the chance that each fouls out, if he plays the card's minutes."""
        to_play = self._to_come.sum(axis=1, keepdims=True)
        return foul_out_chances(self.roster, self.game, self.situation, to_play)[:, 0]

    # How much it asks of the bench

    @property
    def substitutions(self) -> int:
        """The players still to come on. Those who start the game are not counted."""
        return int(self._entries.sum())

    @property
    def stoppages(self) -> int:
        """The times still to come at which anyone comes on."""
        return int(self._entries.any(axis=0).sum())

    @property
    def mean_stint(self) -> float:
        """The mean minutes of the stints to come. Of the breaks, only halftime ends one."""
        begins = self._entries
        begins[:, 0] = self._to_come[:, 0]
        begins[:, self.rules.halftime] = self._to_come[:, self.rules.halftime]
        return float(self._to_come.sum() / begins.sum())

    @property
    def _shortfall(self) -> float:
        return self.solution.upper_bound - self.solution.total

    @property
    def _to_come(self) -> np.ndarray:
        return self.schedule[:, self.start :]

    @property
    def _entries(self) -> np.ndarray:
        """(players, minutes to come) bool: who is substituted in for each minute."""
        before = np.column_stack([self.situation.on_court, self._to_come[:, :-1]])
        return self._to_come & ~before & self.rules.is_substitution
