"""Large rosters, against the speed of memory: `python -m benchmarks.scale PLAYERS [SEED]`."""

import sys
from math import comb
from time import perf_counter

import numpy as np

import helpers
from helpers.fatigue.roster import random_roster

from . import explicit
from .timing import best_seconds, peak_gigabytes

DISCOUNT, TOLERANCE, SAMPLES = 0.9, 0.01, 300


def add_seconds(states: int) -> float:
    """The yardstick: one in-place add reads and writes every number once."""
    array = np.ones(states, np.float32)
    return best_seconds(lambda: np.add(array, 1, out=array), repeats=5)


def solve(players: int, seed: int, shared: bool, yardstick: float) -> None:
    roster = random_roster(players, seed)
    start = perf_counter()
    policy = helpers.solve_discounted(roster, 5, DISCOUNT, TOLERANCE, shared)
    seconds, states = perf_counter() - start, policy.q.size
    # A sweep reads and writes Q twice and the cores once.
    least = yardstick * policy.sweeps * (2 + comb(players, 4) / comb(players, 5))
    rng = np.random.default_rng(seed)
    samples = [(rng.integers(len(policy.q)), rng.integers(3, size=players)) for _ in range(SAMPLES)]
    residual = max(
        abs(explicit.bellman_residual(roster, policy.q, DISCOUNT, shared, int(row), list(levels)))
        for row, levels in samples
    )
    if residual > (1 - DISCOUNT) * policy.error_bound:
        raise AssertionError(f"A residual of {residual} is more than the bound implies.")
    print(
        f"{players}c5, roster {seed}, {'shared defense' if shared else 'independent tiring'}: "
        f"{seconds:.1f} s = {seconds / yardstick:.0f} adds, {policy.sweeps} sweeps, "
        f"{1e9 * seconds / states / policy.sweeps:.2f} ns a state and sweep, "
        f"{seconds / least:.1f}x the memory limit, {peak_gigabytes():.2f} GB\n"
        f"    V = {policy.value(roster.best(5), 'H' * players):.3f} ± {policy.error_bound:.4f}; "
        f"largest of {SAMPLES} residuals / (1 - γ) = {residual / (1 - DISCOUNT):.4f}"
    )


def main(players: int = 12, seed: int = 0) -> None:
    helpers.solve_discounted(random_roster(10), tolerance=1)  # loads the compiled float32 sweep
    states = comb(players, 5) * 3**players
    yardstick = add_seconds(states)
    print(f"{states:,} states; one in-place add takes {yardstick:.3f} s")
    for shared in (False, True):
        solve(players, seed, shared, yardstick)
    start = perf_counter()
    total = helpers.solve_game(random_roster(players, seed)).expected_total
    print(f"{players}c5, a 40-minute game: {total:.3f} in {perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
