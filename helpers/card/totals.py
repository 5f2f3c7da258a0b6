"""A tighter upper bound, from the fact that the players' minutes must add up to the game's.

The prices hold that only on average. They let the last player of the rotation play half of a whole
stint, and so pay for half of his warming up. Here each player's total is a whole number, and the
totals are chosen together, as in a knapsack problem.
"""

import numpy as np

from .players import PlayerProblems
from .prices import Prices


def bound_with_whole_totals(problems: PlayerProblems, prices: Prices) -> float:
    """No legal schedule is worth more. The problems must count minutes, on a grid of one point."""
    rules = problems.rules
    all_minutes = rules.game.on_court * rules.minutes_left
    # The best joint profit of the players so far, by the minutes that they play between them.
    joint = np.full(all_minutes + 1, -np.inf)
    joint[0] = 0
    for profits in problems.profits_by_total(prices.charges):
        before = joint
        joint = np.full_like(before, -np.inf)
        for minutes, profit in enumerate(profits):
            with_these = before[: len(before) - minutes] + profit
            np.maximum(joint[minutes:], with_these, out=joint[minutes:])
    return joint[all_minutes] + prices.income.sum() + prices.budgets @ rules.budgets
