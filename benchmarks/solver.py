"""The solver beside QuantEcon and mdpsolver. It needs about 14 GB.

Players tire independently, as in the dissertation. No solver's compilation is timed, and neither is
the writing out of the problem for the peers.
"""

from collections.abc import Iterable
from itertools import combinations
from time import perf_counter

import numpy as np
import pandas as pd

import helpers
from helpers.fatigue import Roster, hughes
from helpers.fatigue.solver import Policy

from . import explicit
from .timing import best_seconds

ON_COURT = 5
DISCOUNT = 0.9
TOLERANCE = 1e-6
EVALUATION_STEPS = (2, 5, 10)
"""The settings tried for k in QuantEcon's modified policy iteration, its fastest method here."""


def time_ours(roster: Roster) -> tuple[float, np.ndarray]:
    """Our solver's seconds, and its value for each state."""

    def solve() -> Policy:
        return helpers.solve_discounted(roster, ON_COURT, DISCOUNT, TOLERANCE, shared_defense=False)

    values = solve().values.ravel()  # this first call also compiles the kernels
    return best_seconds(solve, repeats=9), values


def written_out(roster: Roster) -> tuple:
    """The problem with every lineup allowed, in the state-action form that the peers take."""
    lineups = list(combinations(range(len(roster)), ON_COURT))
    return explicit.state_action_form(roster, lineups, shared=False)


def time_quantecon(roster: Roster, our_values: np.ndarray) -> float:
    """QuantEcon's seconds at its best setting. Its values must agree with ours."""
    from quantecon.markov import DiscreteDP  # slow to import

    rewards, transitions, states, actions = written_out(roster)
    peer = DiscreteDP(rewards, transitions, DISCOUNT, states, actions)
    peer.solve("modified_policy_iteration", max_iter=1, k=1)  # compiles its helpers

    seconds = []
    for k in EVALUATION_STEPS:
        start = perf_counter()
        # Its value lies within epsilon / 2 of the exact one.
        answer = peer.solve("modified_policy_iteration", epsilon=2 * TOLERANCE, k=k, max_iter=1000)
        seconds.append(perf_counter() - start)
        if np.abs(answer.v - our_values).max() > 2 * TOLERANCE:
            raise AssertionError(f"QuantEcon disagrees on {len(roster)} players, with k = {k}.")
    return min(seconds)


def time_mdpsolver(roster: Roster, our_values: np.ndarray) -> float:
    """mdpsolver's seconds. Its values must agree with ours, but for a constant."""
    import mdpsolver  # only this comparison needs it

    rewards, transitions, states, _ = written_out(roster)
    first_row_of_next_state = np.flatnonzero(np.diff(states)) + 1
    rows_by_state = np.split(np.arange(len(states)), first_row_of_next_state)

    def by_state_and_action(entries: np.ndarray) -> list[list[list]]:
        """The sparse matrix's entries, or their columns, as the nested lists that it takes."""
        by_row = np.split(entries, transitions.indptr[1:-1])
        return [[by_row[row].tolist() for row in rows] for rows in rows_by_state]

    peer = mdpsolver.model()
    peer.mdp(
        discount=DISCOUNT,
        rewards=[rewards[rows].tolist() for rows in rows_by_state],
        tranMatProbs=by_state_and_action(transitions.data),
        tranMatColumns=by_state_and_action(transitions.indices),
    )
    seconds = best_seconds(lambda: peer.solve(algorithm="mpi", tolerance=TOLERANCE), repeats=1)
    # The range of the differences ignores a constant offset, which changes no decision.
    if np.ptp(np.array(peer.getValueVector()) - our_values) > 4 * TOLERANCE:
        raise AssertionError(f"mdpsolver disagrees on {len(roster)} players.")
    return seconds


PEERS = {"QuantEcon": time_quantecon, "mdpsolver": time_mdpsolver}
CASES = ((8, "QuantEcon"), (7, "QuantEcon"), (7, "mdpsolver"))
"""Players and peer. Eight players do not fit in memory as mdpsolver's Python lists."""


def measure(cases: Iterable[tuple[int, str]] = CASES) -> pd.DataFrame:
    """A row for each case, on the best players of the dissertation's team."""
    team = hughes.division_one_roster()
    rows = []
    for players, peer in cases:
        roster = team.select(team.best(players))
        ours, values = time_ours(roster)
        theirs = PEERS[peer](roster, values)
        rows.append([players, len(values), ours, peer, theirs, theirs / ours])
    columns = ["Players", "States", "Seconds", "Peer", "Its seconds", "Times as fast"]
    return pd.DataFrame(rows, columns=columns)
