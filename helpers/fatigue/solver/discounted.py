"""The dissertation's problem: the best stationary policy under a discount, by value iteration.

Value iteration converges from any start, so a large problem starts from the answer to a cheaper
one. Other ways to shorten it do not pay here: over-relaxation and momentum save no sweeps, Anderson
acceleration saves a few for ten more copies of the values, and modified policy iteration takes more
expectations in all.
"""

from math import inf, prod
from typing import NamedTuple

import numpy as np

from ...checks import require_number
from ..endurance import DefenseMix
from ..roster import Roster
from .bellman import Expectation, FatigueModel, Lineups, Maximum
from .limits import is_large, progress
from .policy import Policy, Ties

TOLERANCE = 1e-6
MAX_DISCOUNT = 0.9999
"""The values grow as 1/(1 − γ), and the bound on their rounding as its square."""
ROUNDING_MARGIN = 3
"""A tolerance must be this many times the rounding error, or the sweeps might never meet it."""
WARM_UP_SWEEPS = 9
"""The most sweeps of a cheaper model that a large problem starts with."""


class _Precision(NamedTuple):
    """The arithmetic chosen for a solve."""

    expect: Expectation
    dtype: type[np.floating]
    rounding: float
    """The most that rounding can move a value, over all sweeps."""
    tolerance: float


def solve_discounted(
    roster: Roster,
    on_court: int = 5,
    discount: float = 0.9,
    tolerance: float | None = None,
    shared_defense: bool = True,
    defense_mix: DefenseMix = None,
    lineups: Lineups = None,
    max_swaps: int | None = 1,
    ties: Ties = "stay",
    stop: str = "bound",
) -> Policy:
    """Find the policy with the highest discounted sum of value over an endless game.

    The method is value iteration. A sweep sets V ← max over reachable lineups of (r + γ·E[V]) in
    every state. If it changes every value by between a and b, the exact values exceed the new ones
    by between a·γ/(1 − γ) and b·γ/(1 − γ). These are MacQueen's bounds.

    Parameters
    ----------
    roster
        The players.
    on_court, defense_mix, lineups, max_swaps
        The rules, as in `Game`.
    discount
        γ, what value a minute from now is worth today: from 0, which is greedy, to 0.9999.
    tolerance
        The limit that `stop` applies. The default is 1e-6, or the least that rounding allows at a
        discount very near 1.
    shared_defense
        Whether all on court face the same defense. False lets players tire independently, as the
        dissertation does.
    ties
        How to choose among equally good lineups. See `Policy`.
    stop
        "bound" returns the middle of MacQueen's bounds once it is within `tolerance` of both,
        rounding included. "change" is the dissertation's rule: stop when no value moves by more
        than `tolerance`.

    Returns
    -------
    Policy
        It gives the `value` of a state and the `next_lineup`. Its `error_bound` is a proven limit
        on the error of every value.

    Examples
    --------
    >>> from helpers.fatigue.hughes import division_one_roster
    >>> policy = solve_discounted(division_one_roster())
    >>> best_five = ["2", "3", "6", "7", "8"]
    >>> round(policy.value(best_five, "HHHHHHHH"), 2)
    21.76
    >>> policy.next_lineup(best_five, "HHHHHHLH")  # player 7 is at Low
    ['1', '2', '3', '6', '8']
    """
    require_number("discount", discount, 0, MAX_DISCOUNT)
    if tolerance is not None:
        require_number("tolerance", tolerance, 0)
    if stop not in ("bound", "change"):
        raise ValueError(f'stop must be "bound" or "change"; got {stop!r}.')
    model = FatigueModel(roster, on_court, lineups, max_swaps, defense_mix, shared_defense)
    expect, dtype, rounding, tolerance = _choose_precision(model, discount, tolerance, stop)
    maximize = Maximum(model, max_swaps, dtype, track=True)

    q = np.zeros(model.shape, dtype)  # holds Q and V by turns
    spare = _spare_player(model)
    if spare is None:
        warm_up = _warm_up(model, discount, defense_mix, dtype)
    else:
        _solve_without(spare, model, discount, tolerance, stop, out=q)
        maximize(q)  # The first sweep's change is measured from these values.
        warm_up = []

    history = []
    with progress(None, model.states, "sweep") as bar:
        for rough_expect in warm_up:
            maximize(rough_expect(q))
            history.append(inf)
            bar.update()

        expect(q)
        distance = inf
        while distance > tolerance:
            least_change, greatest_change = maximize(q)
            expect(q)
            low, middle, high = _macqueen_bounds(least_change, greatest_change, discount)
            correction = middle if stop == "bound" else 0
            error_bound = max(abs(low - correction), abs(high - correction)) + rounding
            distance = error_bound if stop == "bound" else max(greatest_change, -least_change)
            history.append(distance)
            bar.set_postfix_str(f"error ≤ {error_bound:.2g}", refresh=False)
            bar.update()
    q += correction
    return Policy(model, q, ties, float(error_bound), history)


def _macqueen_bounds(least: float, greatest: float, discount: float) -> tuple[float, float, float]:
    """The low end, middle and high end of (exact Q − Q), given the range of V's last change."""
    horizon = discount / (1 - discount)
    # Q is one expectation ahead of the values that changed, hence the further factor of γ.
    factor = discount * horizon
    return factor * least, factor * (least + greatest) / 2, factor * greatest


def _choose_precision(
    model: FatigueModel, discount: float, tolerance: float | None, stop: str
) -> _Precision:
    """float32 for a large problem whose tolerance allows for its rounding, and float64 otherwise.

    If even float64 rounds too much, the default tolerance is loosened and a given one is refused.
    """
    wanted = TOLERANCE if tolerance is None else tolerance
    largest_reward = (model.lineups @ np.abs(model.roster.values).max(axis=1)).max()
    largest_value = largest_reward / (1 - discount)
    dtypes = (np.float32, np.float64) if is_large(model.states) else (np.float64,)
    for dtype in dtypes:
        expect = Expectation(model, discount, dtype=dtype)
        # Every sweep rounds anew, and the discount sums those errors to 1/(1 − γ) times one.
        rounding = expect.relative_error * largest_value / (1 - discount)
        finest = ROUNDING_MARGIN * rounding
        if stop == "change":  # a change from one sweep to the next has only that sweep's rounding
            finest *= 1 - discount
        if wanted > finest:
            return _Precision(expect, dtype, rounding, wanted)
    if tolerance is not None:
        raise ValueError(f"At this discount, tolerance must exceed {finest:.2g}.")
    return _Precision(expect, dtype, rounding, finest)


def _spare_player(model: FatigueModel) -> int | None:
    """The weakest player, if he is seldom needed and the problem is still large without him."""
    if model.max_swaps == 0:  # whoever is on court must stay
        return None
    values = model.roster.values
    best_first = np.argsort(-values[:, 0])
    weakest = int(best_first[-1])
    last_starter = best_first[model.on_court - 1]
    # He is seldom needed if, even fresh, he is worth less than a half-tired starter.
    is_seldom_needed = values[weakest, 0] < values[last_starter].mean()
    lineups_without = int(np.sum(~model.lineups[:, weakest]))
    states_without = lineups_without * prod(model.axes[1:])
    return weakest if is_seldom_needed and is_large(states_without) else None


def _solve_without(
    spare: int, model: FatigueModel, discount: float, tolerance: float, stop: str, out: np.ndarray
) -> None:
    """Fill `out` with Q for a team that never plays `spare`, which has a fifth of the states."""
    roster = model.roster
    is_benched = ~model.lineups[:, spare]
    smaller = solve_discounted(
        roster.select(name for name in roster.names if name != roster.names[spare]),
        model.on_court,
        discount,
        tolerance,
        model.shared_defense,
        defense_mix=model.weights,
        lineups=[roster.named(lineup) for lineup in model.lineups[is_benched]],
        max_swaps=model.max_swaps,
        stop=stop,
    )
    # His level makes no difference to that team, so its Q is repeated along his axis.
    by_player = out.reshape(-1, *model.axes)
    without_him = smaller.q.reshape(-1, *smaller.model.axes)
    by_player[is_benched] = np.expand_dims(without_him, axis=1 + spare)
    by_player[~is_benched] = smaller.q.min()  # A lineup that has him takes him off at once.


def _warm_up(
    model: FatigueModel, discount: float, defense_mix: DefenseMix, dtype: type[np.floating]
) -> list[Expectation]:
    """The expectations for a large problem's first few sweeps; a small problem has none.

    Independent tiring gives a good start for a shared defense, at half the cost a sweep.
    """
    if not (model.shared_defense and is_large(model.states)):
        return []
    independent = FatigueModel(
        model.roster, model.on_court, model.named, defense_mix=defense_mix, shared_defense=False
    )
    horizon = round(discount / (1 - discount))  # later minutes count for little
    return [Expectation(independent, discount, dtype=dtype)] * min(WARM_UP_SWEEPS, horizon)
