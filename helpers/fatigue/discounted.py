"""The dissertation's problem: the best stationary policy under a discount, by value iteration."""

import numpy as np

from .bellman import FatigueModel, Lineups
from .endurance import DefenseMix
from .policy import Policy, Ties
from .roster import Roster


def solve_discounted(
    roster: Roster,
    on_court: int = 5,
    discount: float = 0.9,
    tolerance: float = 1e-6,
    shared_defense: bool = True,
    defense_mix: DefenseMix = None,
    lineups: Lineups = None,
    max_swaps: int | None = 1,
    ties: Ties = "stay",
    stop: str = "bound",
) -> Policy:
    """Iterate V ← max over reachable lineups of (reward + γ·E[V])."""
    model = FatigueModel(roster, on_court, lineups, max_swaps, defense_mix, shared_defense)
    values, history = np.zeros(model.shape), []
    horizon = discount / (1 - discount)
    while True:
        q = model.backup(values, discount)
        values, old = model.best(q), values
        low, high = (values - old).min(), (values - old).max()
        bound = horizon * (high - low) / 2
        history.append(bound if stop == "bound" else max(high, -low))
        if history[-1] <= tolerance:
            break
    shift = (high + low) / 2 if stop == "bound" else 0
    q = model.backup(values + horizon * shift, discount) if stop == "bound" else q
    return Policy(model, q, ties, bound if stop == "bound" else horizon * history[-1], history)
