"""A finished card, and what can be read from it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..fatigue.endurance import Roster
from ..game import Game
from ..season.workload import Workload
from .rules_in_force import RulesInForce
from .search import Solution
from .situation import Situation, count_changes, from_grid
from .worth import RatedRoster, Worth, foul_out_chances, worth_of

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
    notes: list[str]
    """A sentence on any advice that had to give way."""
    rules: RulesInForce
    """Those that the card keeps: the coach's, and the advice for which there was room."""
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
        return [*_on_changes(self.rules), *_on_minutes(self.rules), *_on_players(self.rules)]

    # What it is worth

    def value_of(self, schedule: ArrayLike, curve: Workload | None = None) -> float:
        """What a (players, minutes) grid of the whole game is worth, as `expected_total` is.

        On a re-plan the past is the card's own, and only the minutes to come are taken from the
        grid. Another `curve` replaces the card's.
        """

        def worth_from(situation: Situation) -> Worth:
            return worth_of(self.roster, self.game, situation, curve or self.curve, self.absent)

        to_come = np.asarray(schedule, bool)[:, self.start :]
        total = worth_from(self.situation).total(to_come)
        minutes_valued = to_come.shape[1]
        if self.in_points and self.situation.lead is not None:
            total += self.situation.lead
        elif self.start and self.situation.is_exact:
            total += worth_from(from_grid(self.roster, self.game, None)).total(self.situation.grid)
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
        return int(self._changes[0])

    @property
    def stoppages(self) -> int:
        """The times still to come at which anyone comes on."""
        return int(self._changes[1])

    @cached_property
    def stints(self) -> list[list[range]]:
        """For each player, the minutes of each stint to come. Of the breaks, halftime ends one."""
        found: list[list[range]] = [[] for _ in self.schedule]
        for player, minute in np.argwhere(self._to_come) + np.array([0, self.start]):
            own = found[player]
            goes_on = own and own[-1].stop == minute != self.game.halftime
            first = own.pop().start if goes_on else minute
            own.append(range(first, minute + 1))
        return found

    @property
    def mean_stint(self) -> float:
        """The mean minutes of the stints to come."""
        return int(self._to_come.sum()) / sum(map(len, self.stints))

    @property
    def minutes(self) -> np.ndarray:
        """(players,): the minutes of each in the whole game, played and to come."""
        return self.situation.minutes + self._to_come.sum(axis=1)

    @property
    def _shortfall(self) -> float:
        return self.solution.upper_bound - self.solution.total

    @property
    def _to_come(self) -> np.ndarray:
        return self.schedule[:, self.start :]

    @property
    def _changes(self) -> np.ndarray:
        before = self.situation.on_court if self.start else self.schedule[:, 0]
        return count_changes(np.column_stack([before, self._to_come]))


# The rules in a coach's words


def _on_changes(rules: RulesInForce) -> Iterator[str]:
    if rules.min_stint > 1 and rules.max_stint:
        yield f"stints of {rules.min_stint} to {rules.max_stint} minutes"
    elif rules.min_stint > 1:
        yield f"stints of at least {rules.min_stint} minutes"
    elif rules.max_stint:
        yield f"stints of at most {rules.max_stint} minutes"
    if rules.min_rest > 1:
        yield f"rests of at least {rules.min_rest} minutes"

    substitutions, stoppages = rules.budgets
    more = " more" if rules.is_replanning else ""
    if rules.max_substitutions is not None:
        yield f"at most {substitutions}{more} substitutions"
    if rules.max_stoppages is not None:
        yield f"at most {stoppages}{more} stoppages"
    if rules.game.max_swaps is not None:
        yield f"at most {rules.game.max_swaps} changed at a time, except in breaks"
    elif rules.max_at_once is not None:
        yield f"at most {rules.max_at_once} changed at a time"
    if not rules.is_window.all():
        yield "changes only at set times"


def _on_minutes(rules: RulesInForce) -> Iterator[str]:
    is_available = ~rules.is_absent
    limits = np.unique(rules.most[is_available].clip(max=rules.game.length))
    fewest = rules.fewest[is_available]
    if rules.equal_time:
        yield "equal time"
    elif len(limits) > 1:
        yield "each player's limit on minutes"
    elif limits[0] < rules.game.length:
        yield f"at most {limits[0]:g} minutes each"
    if fewest.any():
        least = fewest[fewest > 0].min()
        yield f"at least {least:g} minutes for {np.count_nonzero(fewest)} players"
    if rules.each_half:
        yield "everyone in each half"
    elif rules.in_each_half:
        yield "the regulars in each half"


def _on_players(rules: RulesInForce) -> Iterator[str]:
    for position, (fewest, most) in (rules.game.positions or {}).items():
        yield f"{fewest} to {most} at {position}"
    yield from (call.name for call in rules.calls)
    yield from (rule.name for rule in rules.advised_lineups)
    yield from (f"{' and '.join(names)} together" for names in rules.together)
    yield from (f"{' and '.join(names)} apart" for names in rules.apart)
    yield from (f"always {' or '.join(names)} on" for names in rules.always_one_of)
    if rules.out_until_halftime and rules.halftime:
        yield f"{' and '.join(rules.out_until_halftime)} out until halftime"
    if rules.game.lineups is not None:
        yield "listed lineups only"
    if rules.closers:
        yield f"{' and '.join(rules.closers)} on for the last {rules.closing_minutes} minutes"
