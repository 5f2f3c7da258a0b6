"""Games played by the substitution chain. A *run* is one simulated game of one team.

    unit j stays for a time ~ Exponential(−M[j, j]), and k follows with chance M[j, k] / −M[j, j]

The talk sets an alarm clock for every possible successor, and takes the first to ring. That is the
same draw, as notebook 02 shows, but this form needs only two random numbers for a spell.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import require_whole
from .chain import Chain

MOST_RUNS = 20_000_000
"""In one call, of all teams together. Every run is held in memory at once."""
SLOWEST_RATE = 1e-100
"""Stands in for a rate of zero, so that a unit with no exit outlasts the game without a 1 / 0."""


def _play(
    chain: Chain, unit: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, ...]]:
    """Play a run from each of these starting units, all together and one spell at a time.

    Each step gives the run, unit, start and seconds of the next spell of every unfinished run.
    """
    # Each unit has an urn, with as many tickets for a successor as that move's weight. The urns
    # lie end to end in one array, so that drawing a successor is a single look-up.
    weights = chain.move_weights
    tickets = weights.indices.astype(int).repeat(weights.data)
    urn_size = weights.sum(axis=1)
    first_ticket = urn_size.cumsum() - urn_size

    def successor(unit: np.ndarray) -> np.ndarray:
        place_in_urn = (rng.random(len(unit)) * urn_size[unit]).astype(int)
        return tickets[first_ticket[unit] + place_in_urn]

    mean_stay = 1 / chain.exit_rates.clip(min=SLOWEST_RATE)
    latest_end = np.where(chain.overruns, np.inf, chain.game_seconds)
    run = np.arange(len(unit))
    start = np.zeros(len(unit))
    while len(run):
        # One step back is enough, since a predecessor has at least this exit.
        stuck = np.flatnonzero(chain.steps_back[unit])
        unit[stuck] = successor(unit[stuck])
        end = start + rng.standard_exponential(len(run)) * mean_stay[unit]
        yield run, unit, start, np.minimum(end, latest_end[unit]) - start
        unfinished = np.flatnonzero(end < chain.game_seconds)
        run = run[unfinished]
        start = end[unfinished]
        unit = successor(unit[unfinished])


def _draw_starters(
    chain: Chain, teams: ArrayLike, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """(teams × runs,) starting units: for all the runs of the first team, then for the next."""
    if not np.size(teams):
        raise ValueError("Name at least one team to simulate.")
    require_whole("runs", runs, 1, MOST_RUNS // np.size(teams))
    team = chain.units.team_numbers(teams)
    tickets = np.arange(len(chain.units)).repeat(chain.openings)
    first, end = chain.units.team[tickets].searchsorted([team, team + 1]).repeat(runs, axis=1)
    return tickets[rng.integers(first, end)]


def simulate_scores(
    chain: Chain, beta: np.ndarray, teams: ArrayLike, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """(teams, runs) each run's plus-minus: the sum over its spells of seconds × the unit's β."""
    starters = _draw_starters(chain, teams, runs, rng)
    total = np.zeros(len(starters))
    for run, unit, _, seconds in _play(chain, starters, rng):
        np.add.at(total, run, seconds * beta[unit])
    return total.reshape(-1, runs)


def simulate_paths(
    chain: Chain, teams: ArrayLike, runs: int, rng: np.random.Generator
) -> pd.DataFrame:
    """One row a spell: run, unit, start, seconds. Run r belongs to `teams[r // runs]`."""
    steps = _play(chain, _draw_starters(chain, teams, runs, rng), rng)
    run, unit, start, seconds = map(np.concatenate, zip(*steps, strict=True))
    paths = pd.DataFrame({"run": run, "unit": unit, "start": start, "seconds": seconds})
    return paths.sort_values("run", kind="stable", ignore_index=True)


def simulate_seconds(
    chain: Chain, teams: ArrayLike, runs: int, rng: np.random.Generator, repeats: int = 1
) -> np.ndarray:
    """(repeats, units) mean seconds a game over the runs, as estimates of `expected_seconds`.

    The repeats are played together, since most steps serve only a few runs that circle quickly.
    """
    total = np.zeros(repeats * len(chain.units))
    starters = _draw_starters(chain, teams, repeats * runs, rng)
    for run, unit, _, seconds in _play(chain, starters, rng):
        np.add.at(total, run % repeats * len(chain.units) + unit, seconds)
    return total.reshape(repeats, -1) / runs
