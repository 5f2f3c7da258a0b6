"""Games played by the substitution chain: thousands at once, or one by the talk's alarm clocks."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import require_whole
from .chain import Chain

MOST_RUNS = 20_000_000  # in one call, of all teams together


def simulate_scores(
    chain: Chain, beta: np.ndarray, teams: ArrayLike, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """(teams, runs) totals of Σ τ β over a game, each from a path of its own."""
    team = _repeated(chain, teams, runs)
    total = np.zeros(len(team))
    for run, unit, _, stay in _steps(chain, team, rng):
        np.add.at(total, run, stay * beta.take(unit))
    return total.reshape(-1, runs)


def simulate_paths(
    chain: Chain, teams: ArrayLike, runs: int, rng: np.random.Generator
) -> pd.DataFrame:
    """One row a spell: run, unit, start, seconds. Run r belongs to `teams[r // runs]`."""
    columns = map(
        np.concatenate, zip(*_steps(chain, _repeated(chain, teams, runs), rng), strict=True)
    )
    paths = pd.DataFrame(dict(zip(["run", "unit", "start", "seconds"], columns, strict=True)))
    return paths.sort_values("run", kind="stable", ignore_index=True)


def simulate_seconds(
    chain: Chain, teams: ArrayLike, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """(units,) mean seconds a game over the runs: the estimate of `Chain.expected_seconds`."""
    total = np.zeros(len(chain.units))
    for _, unit, _, stay in _steps(chain, _repeated(chain, teams, runs), rng):
        np.add.at(total, unit, stay)
    return total / runs


def _repeated(chain: Chain, teams: ArrayLike, runs: int) -> np.ndarray:
    if not np.size(teams):
        raise ValueError("Name at least one team to simulate.")
    require_whole("runs", runs, 1, MOST_RUNS // np.size(teams))
    return chain.units.team_numbers(teams).repeat(runs)


def _steps(
    chain: Chain, team: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, ...]]:
    """The next spell (run, unit, start, seconds) of every game that is still going.

    The first of many alarm clocks rings after one exponential time at the sum of their rates, and
    is clock k with probability proportional to its rate. Those proportions are whole numbers, so
    an urn with one ticket for each count turns the choice into a single look-up.
    """
    leave, weights = chain.jumps
    mean_stay = 1 / np.maximum(leave, 1e-100)
    urn, tickets = weights.indices.astype(np.intp).repeat(weights.data), weights.sum(axis=1)
    first, tickets = tickets.cumsum() - tickets, tickets.astype(float)
    openers = np.arange(len(leave)).repeat(chain.openings)
    bounds = chain.units.team[openers].searchsorted(np.arange(len(chain.units.teams) + 1))

    unit = openers[rng.integers(bounds[team], bounds[team + 1])]
    run, clock = np.arange(len(team)), np.zeros(len(team))
    while len(run):
        ring = clock + rng.standard_exponential(len(run)) * mean_stay.take(unit)
        yield run, unit, clock, np.minimum(ring, chain.game_seconds) - clock
        going = np.flatnonzero(ring < chain.game_seconds)
        run, unit, clock = run.take(going), unit.take(going), ring.take(going)
        draw = (rng.random(len(run)) * tickets.take(unit)).astype(np.intp)
        unit = urn.take(first.take(unit) + draw)


def alarm_clock_game(
    rates: np.ndarray, starts: np.ndarray, game_seconds: float, rng: np.random.Generator
) -> np.ndarray:
    """Seconds for each of one team's units in one game, step by step as the talk describes it."""
    seconds, clock = np.zeros(len(rates)), 0.0
    unit = rng.choice(len(rates), p=starts)
    while clock < game_seconds:
        others = np.flatnonzero(rates[unit] > 0).tolist()
        alarms = {other: rng.exponential(1 / rates[unit, other]) for other in others}
        successor = min(alarms, key=alarms.__getitem__, default=unit)
        wait = alarms.get(successor, np.inf)
        seconds[unit] += min(wait, game_seconds - clock)
        unit, clock = successor, clock + wait
    return seconds
