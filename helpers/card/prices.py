"""Dual prices for the Lagrangian relaxation.

Write the rules that couple the players as A·x ≤ b, where x is a schedule. For any prices y ≥ 0,
no legal schedule is worth more than

    bound(y) = y·b + Σ over players of max (worth of the player's plan − yᵀA·plan).

The first term is the prices' income, and each maximum is a player's profit. Any prices give a
valid upper bound, so the method may stop early; better prices only make the bound lower.

The bound is convex in y, but has corners wherever two plans tie. With those rounded off (Nesterov,
2005), its gradient is b − A·x for the players' plans x, and L-BFGS can minimize it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize

from .constraints import Constraint, budget_constraints, coupling_constraints
from .players import Charges, PlayerProblems, smooth_gain

DECIMALS = 8
"""What passes to and from L-BFGS is rounded, so that it takes the same path on every machine."""
MAX_PRICE = 100
"""If no schedule is legal, prices grow without end. This keeps them far from `players.NEVER`."""
CURVATURE_PAIRS = 30
"""The steps that L-BFGS remembers."""


class Prices(NamedTuple):
    """Dual prices, and what they come to for each player and minute."""

    duals: np.ndarray
    """y: one price for each row of the coupling constraints, and then of the budgets."""
    charges: Charges
    """yᵀA."""
    income: np.ndarray
    """(minutes,): each minute's part of y·b, with the profit of its other variables."""
    budgets: np.ndarray
    """(2,): the price of a substitution, and of a stoppage."""


class UpperLimits(NamedTuple):
    """Constraints as A·x ≤ b. A row that must hold with equality may have a negative price."""

    matrix: sparse.csr_array
    limits: np.ndarray
    is_equality: np.ndarray


def find_prices(
    problems: PlayerProblems, smoothings: Iterable[float], steps: int, start: Prices | None = None
) -> Prices:
    """Prices at which players who each plan alone come close to making up a legal schedule.

    The corners are rounded less and less, as `smoothings` says, with about `steps` solves of the
    players' programs for each.
    """
    bound = SmoothBound(problems)
    duals = bound.first_guess(start)
    for smoothing in smoothings:
        lowest = minimize(
            bound.with_gradient,
            duals / smoothing,
            args=(smoothing,),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(bound.lowest_duals / smoothing, MAX_PRICE / smoothing),
            options={"maxfun": steps, "maxcor": CURVATURE_PAIRS, "ftol": 0},
        )
        duals = lowest.x.round(DECIMALS) * smoothing
    return bound.prices(duals)


class SmoothBound:
    """The upper bound as a function of the prices.

    If the players' programs do not count minutes, each player's total has a price too, which comes
    after the others. He pays it for every minute that he plays, and is paid it for every minute
    that he chooses to take on, with that minute's `Worth.by_load`, between his fewest and his most.
    """

    def __init__(self, problems: PlayerProblems) -> None:
        self.problems = problems
        rules = problems.rules
        budgets = list(budget_constraints(rules))
        rows = _as_upper_limits([*coupling_constraints(rules), *budgets])
        self._matrix = rows.matrix
        self._transposed = rows.matrix.T.tocsr()
        self._limits = rows.limits
        self._budgets = len(budgets)
        self._priced_totals = 0 if problems.counts_minutes else rules.players
        may_be_negative = np.pad(rows.is_equality, (0, self._priced_totals), constant_values=True)
        self.lowest_duals = np.where(may_be_negative, -MAX_PRICE, 0)

        count = np.arange(rules.minutes_left)
        self._is_required = count < problems.states.fewest[:, None]
        self._is_optional = ~self._is_required & (count < problems.states.most[:, None])

    def first_guess(self, start: Prices | None) -> np.ndarray:
        """The prices of `start`, or a charge for a place on court alone, whose rows come first."""
        rules = self.problems.rules
        marginal = np.sort(self.problems.worth.by_level.mean(axis=1))[-rules.game.on_court]
        guess = start.duals if start else np.full(rules.minutes_left, marginal)
        return np.pad(guess, (0, len(self.lowest_duals) - len(guess)))

    def with_gradient(self, scaled: np.ndarray, smoothing: float) -> tuple[float, np.ndarray]:
        """The bound and its gradient. The prices and the bound are in units of `smoothing`."""
        duals, on_totals = np.split(scaled.round(DECIMALS) * smoothing, [len(self._limits)])
        charges, other_charges = self._charges(duals)
        if self._priced_totals:
            charges = charges._replace(playing=charges.playing + on_totals[:, None])
        plans = self.problems.plans(charges, smoothing)
        other_profits, others = smooth_gain(-other_charges, smoothing)

        bound = duals @ self._limits + plans.profit + other_profits.sum()
        variables = np.vstack([plans.plays, plans.enters, others]).ravel()
        gradient = self._limits - self._matrix @ variables
        if self._priced_totals:
            pay = self.problems.worth.by_load + on_totals[:, None]
            profits, taken = smooth_gain(pay, smoothing)
            bound += pay[self._is_required].sum() + profits[self._is_optional].sum()
            totals = (self._is_required + self._is_optional * taken).sum(axis=1)
            gradient = np.append(gradient, totals - plans.plays.sum(axis=1))
        return round(bound / smoothing, DECIMALS - 2), gradient.round(DECIMALS)

    def _charges(self, duals: np.ndarray) -> tuple[Charges, np.ndarray]:
        """yᵀA for the players, and as (variables, minutes) for the variables that are nobody's."""
        rules = self.problems.rules
        by_minute = (self._transposed @ duals).reshape(-1, rules.minutes_left)
        playing, entering, others = np.split(by_minute, [rules.players, 2 * rules.players])
        return Charges(playing, entering), others

    def prices(self, all_duals: np.ndarray) -> Prices:
        """What the search needs. It counts each player's minutes, so it takes no price for them."""
        duals = all_duals[: len(self._limits)]
        charges, other_charges = self._charges(duals)
        coupling_rows = len(duals) - self._budgets
        by_row = (duals * self._limits)[:coupling_rows]
        income = by_row.reshape(-1, self.problems.rules.minutes_left).sum(axis=0)
        income += np.maximum(-other_charges, 0).sum(axis=0)
        return Prices(duals, charges, income, budgets=duals[coupling_rows:])


def _as_upper_limits(constraints: list[Constraint]) -> UpperLimits:
    """Stack the constraints in order, negating the rows of each lower limit."""
    parts = []
    for _, matrix, low, high in constraints:
        ones = np.ones(matrix.shape[0])
        is_equality = np.full(len(ones), np.array_equal(low, high))
        if np.isfinite(high).all():
            parts.append(UpperLimits(matrix, ones * high, is_equality))
        if np.isfinite(low).all() and not is_equality.any():
            parts.append(UpperLimits(-matrix, -ones * low, is_equality))
    return UpperLimits(
        sparse.vstack([part.matrix for part in parts], "csr"),
        np.concatenate([part.limits for part in parts]),
        np.concatenate([part.is_equality for part in parts]),
    )


def bound_with_whole_totals(problems: PlayerProblems, prices: Prices) -> float:
    """A tighter upper bound, from the fact that the players' minutes must add up to the game's.

    The prices hold that only on average. They let the last player of the rotation play half of a
    whole stint, and so pay for half of his warming up. Here each player's total is a whole number,
    and the totals are chosen together, as in a knapsack problem. The problems must count minutes,
    on a grid of one point.
    """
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
