"""The search among *plans*, each of which is one player's minutes in the whole game.

The integer program is given a choice of plans in place of spells. That mends a schedule that breaks
rules. It also serves treadmill times, where a shift's value depends on all that came before it: the
program has only an estimate of that, but a plan can be valued exactly.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import OptimizeResult, milp

from .advice import AdvisedRules
from .program import INTERIOR_POINT, Program
from .worth import Endurance, Points

BLOCK = 6
"""A *block* is this many chances to substitute: few enough to value all its patterns of play."""
STRIDE = 3
"""The chances from the start of one block that is planned again to the start of the next."""
SHORT_GAME = 240
"""A game with up to this many minutes of players is quick enough for a more thorough search."""
SHORT_SWEEPS = 3
PRICING_ROUNDS = 12
BEAM = 64
"""The partial plans that each player keeps as they grow."""


@dataclass
class Plans:
    """A choice of one plan for each player. A set of them is (plans, players, minutes) bool."""

    program: Program
    worth: Points | Endurance
    tonight: AdvisedRules
    times: np.ndarray
    """The chances to substitute, in order."""

    def sweep(self, schedule: np.ndarray) -> np.ndarray:
        """Plan one block after another exactly, forwards and then back, with the rest fixed."""
        last = max(len(self.times) - BLOCK, 0)
        for first in [*range(0, last, STRIDE), *range(last, 0, -STRIDE), 0]:
            patterns, start, stop = self._patterns(first)
            plans = np.repeat(schedule[None], len(patterns), axis=0)
            plans[..., start:stop] = patterns[:, None]
            schedule = self._best_of(schedule, plans)
        return schedule

    def _patterns(self, first: int) -> tuple[np.ndarray, int, int]:
        """(patterns, minutes) bool for the block from the `first` chance, its start and stop."""
        times = np.append(self.times, self.tonight.minutes_left)[first : first + BLOCK + 1]
        choices = list(product([False, True], repeat=len(times) - 1))
        return np.repeat(choices, np.diff(times), axis=1), times[0], times[-1]

    def _best_of(self, schedule: np.ndarray, plans: np.ndarray) -> np.ndarray:
        """The best legal choice among the plans, which hold the schedule's own, if it is proven."""
        found = self._choose(plans, gap=0)
        return found.schedule if found.success else schedule

    def _choose(self, plans: np.ndarray, **options: Any) -> OptimizeResult:
        program = self.program
        variables = program.spells.variables(plans.swapaxes(0, 1))
        is_legal = ~(variables & ~program.allowed[:, None]).any(axis=2)
        by_player = [
            sparse.coo_array(own[legal]) for own, legal in zip(variables, is_legal, strict=True)
        ]
        choices = sparse.block_diag(by_player, "csr").T
        values = self.worth.by_player(plans).T[is_legal] / self.worth.unit
        return program.choose(
            choices, values + self.tonight.preferences.ravel() @ choices, **options
        )


class TreadmillPlans(Plans):
    """What only the dissertation's model needs."""

    worth: Endurance

    def improve(self, schedule: np.ndarray) -> np.ndarray:
        """A schedule that is at least as good, by exact values."""
        is_short = schedule.size <= SHORT_GAME
        if is_short and not self.tonight.has_rules:
            schedule = self._best_of(schedule, self._priced_plans(schedule))
        for _ in range(SHORT_SWEEPS if is_short else 1):
            schedule = self.sweep(schedule)
        return schedule

    def _priced_plans(self, schedule: np.ndarray) -> np.ndarray:
        """Good plans for a game with no rules, where a place on court is all that is scarce.

        This is column generation: the plans so far give each minute a price, and the prices give
        better plans.
        """
        plans = schedule[None]
        for _ in range(PRICING_ROUNDS):
            relaxed = self._choose(plans, method=INTERIOR_POINT)
            of_lineups = relaxed.eqlin.marginals[-self.tonight.minutes_left :]
            plans = np.vstack([plans, self._best_at(-of_lineups * self.worth.unit)])
        return plans

    def _best_at(self, prices: np.ndarray) -> np.ndarray:
        """Each player's best plans if he pays the `prices` for his minutes, by beam search.

        Plans grow backwards from the end, each with its profit from every level of endurance. They
        are kept if they are near the best at the levels to which some pattern would bring him.
        """
        worth = self.worth
        _, likely = worth.play(self._patterns(0)[0][:, None], worth.levels)
        everyone = np.arange(len(worth.values))
        plans = np.zeros((1, len(everyone), len(prices)), bool)
        profits = np.zeros((1, *worth.values.shape))
        for minute in reversed(range(len(prices))):
            # Each plan becomes two: he sits this minute, or he plays it.
            plans = np.vstack([plans, plans])
            plans[len(profits) :, :, minute] = True
            sits, plays = np.vecdot(worth.transitions[minute, :, None], profits[:, :, None])
            profits = np.vstack([sits, plays + worth.values - prices[minute]])

            at_levels = np.vecdot(profits, likely[:, None] if minute else worth.levels[None, None])
            regrets = (at_levels.max(axis=1, keepdims=True) - at_levels).min(axis=0)
            best = regrets.round(9).argsort(axis=0, kind="stable")[:BEAM]
            plans, profits = plans[best, everyone], profits[best, everyone]
        return plans[: BEAM // 2]

    def upper_bound(self) -> float:
        """The value to a coach who sees each player's level before every block. No card beats it.

        He keeps the bans on spells that lie inside a block, and the size of a lineup on average.
        That is a linear program in the chance of each pattern and level, by block and player.
        """
        worth, spells = self.worth, self.program.spells
        players, levels = worth.values.shape
        firsts = range(0, len(self.times), BLOCK)
        values, columns = [], []
        for block, first in enumerate(firsts):
            patterns, start, stop = self._patterns(first)
            plays = np.pad(patterns, [(0, 0), (start, spells.minutes - stop)])
            is_inside = (start < spells.start) & (spells.stop < stop) & spells.is_spell
            is_banned = (spells.variables(plays) & is_inside) @ ~self.program.allowed.T
            is_banned |= np.outer(plays.any(axis=1), self.tonight.absent)
            value, after = worth.play(patterns[:, None, None], np.eye(levels)[:, None], start)
            for (pattern, player), level in product(np.argwhere(~is_banned), range(levels)):
                # The chance flows from his level before this block to his levels before the next.
                flow = np.zeros((len(firsts) + 1, players, levels))
                flow[block, player, level] = 1
                flow[block + 1, player] = -after[pattern, level, player]
                columns.append(np.append(plays[pattern], flow[:-1]))
                values.append(value[pattern, level, player])

        sums = np.append([self.tonight.game.on_court] * spells.minutes, worth.levels)
        sums = np.pad(sums, (0, len(columns[0]) - len(sums)))
        return -milp(-np.array(values), constraints=(np.transpose(columns), sums, sums)).fun
