"""Large rosters, against the speed of memory."""

from collections.abc import Sequence
from dataclasses import replace
from math import comb
from time import perf_counter

import numpy as np
import pandas as pd

import helpers
from helpers.fatigue.endurance import LEVEL_SHARES, Roster, random_roster
from helpers.fatigue.solver import Policy

from . import explicit
from .timing import best_seconds

ON_COURT = 5
DISCOUNT = 0.9
TOLERANCE = 0.01
SAMPLES = 300
EVEN_VALUES = (0.5, 0.6)
"""The least and the most that a fresh player of the evenly matched team is worth."""


def add_seconds(states: int) -> float:
    """The yardstick: one in-place add reads and writes every number once."""
    array = np.ones(states, np.float32)
    return best_seconds(lambda: np.add(array, 1, out=array), repeats=5)


def evenly_matched(roster: Roster) -> Roster:
    """The same team with nearly equal values. It needs every player, and is the slowest kind."""
    fresh_values = np.linspace(*EVEN_VALUES, len(roster))
    return replace(roster, values=np.outer(fresh_values, LEVEL_SHARES))


def check_residuals(policy: Policy) -> None:
    """Hold the proven error to Bellman residuals at random states, summed from the definition."""
    roster = policy.model.roster
    shared = policy.model.shared_defense
    rng = np.random.default_rng(0)
    for _ in range(SAMPLES):
        lineup = int(rng.integers(len(policy.q)))
        levels = rng.integers(roster.levels, size=len(roster)).tolist()
        residual = explicit.bellman_residual(roster, policy.q, DISCOUNT, shared, lineup, levels)
        if abs(residual) > (1 - DISCOUNT) * policy.error_bound:
            raise AssertionError(f"A residual of {residual} is more than the bound implies.")


def solve(name: str, roster: Roster, shared: bool) -> dict[str, object]:
    """One row of the table."""
    yardstick = add_seconds(comb(len(roster), ON_COURT) * roster.levels ** len(roster))
    start = perf_counter()
    policy = helpers.solve_discounted(roster, ON_COURT, DISCOUNT, TOLERANCE, shared)
    seconds = perf_counter() - start
    check_residuals(policy)
    return {
        "Roster": name,
        "Defense": "Shared" if shared else "Independent",
        "States": policy.model.states,
        "Seconds": seconds,
        "Seconds an add": yardstick,
        "Adds": round(seconds / yardstick),
        "Full sweeps": policy.sweeps,
        "V": f"{policy.value(roster.best(ON_COURT), 'H' * len(roster)):.2f}",
    }


def measure(players: int = 12, seeds: Sequence[int] = (0, 1)) -> pd.DataFrame:
    """Each seed's simulated team with a shared defense, and two variations on the first."""
    helpers.solve_discounted(random_roster(10), tolerance=1)  # loads the compiled float32 sweep
    rows = [solve(f"Seed {seed}", random_roster(players, seed), shared=True) for seed in seeds]
    name = f"Seed {seeds[0]}"
    roster = random_roster(players, seeds[0])
    rows.append(solve(name, roster, shared=False))
    rows.append(solve(f"{name}, evenly matched", evenly_matched(roster), shared=True))
    return pd.DataFrame(rows)
