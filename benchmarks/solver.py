"""The solver beside QuantEcon and mdpsolver. `python -m benchmarks.solver` needs about 14 GB."""

from itertools import combinations
from time import perf_counter

import numpy as np

import helpers
from helpers.fatigue import hughes
from helpers.fatigue.roster import Roster, random_roster

from . import explicit
from .timing import best_seconds

DISCOUNT, TOLERANCE = 0.9, 1e-6


def ours(roster: Roster) -> tuple[float, np.ndarray]:
    def solve() -> np.ndarray:
        return helpers.solve_discounted(roster, 5, DISCOUNT, TOLERANCE, shared_defense=False).q

    policy = helpers.solve_discounted(roster, 5, DISCOUNT, TOLERANCE, shared_defense=False)
    return best_seconds(solve, repeats=9), policy.values.ravel()


def written_out(roster: Roster) -> tuple:
    return explicit.state_action_form(roster, list(combinations(range(len(roster)), 5)), False)


def against_quantecon(name: str, roster: Roster, every_method: bool = False) -> None:
    from quantecon.markov import DiscreteDP

    seconds, values = ours(roster)
    rewards, rows, states, actions = written_out(roster)
    peer = DiscreteDP(rewards, rows, DISCOUNT, states, actions)
    peer.solve("modified_policy_iteration", max_iter=1)  # compiles its helpers
    methods = [("modified_policy_iteration", k) for k in (2, 5, 10)]
    methods += [("value_iteration", 0), ("policy_iteration", 0)] * every_method
    times = {}
    for method, k in methods:
        start = perf_counter()
        # Its value lies within epsilon / 2 of the exact one.
        answer = peer.solve(method, epsilon=2 * TOLERANCE, k=k, max_iter=1000)
        times[f"{method}, k={k}" if k else method] = perf_counter() - start
        if np.abs(answer.v - values).max() > 2 * TOLERANCE:
            raise AssertionError(f"{method} disagrees on {name}")
    print(f"{name}: {seconds:.4f} s; {min(times.values()) / seconds:.0f}x QuantEcon's fastest")
    print(*(f"    {method}: {spent:.2f} s" for method, spent in times.items()), sep="\n")


def against_mdpsolver(name: str, roster: Roster) -> None:
    import mdpsolver

    seconds, values = ours(roster)
    rewards, rows, states, _ = written_out(roster)
    choices = np.split(np.arange(len(states)), np.flatnonzero(np.diff(states)) + 1)

    def nested(entries: np.ndarray) -> list[list[list]]:
        pieces = np.split(entries, rows.indptr[1:-1])
        return [[pieces[row].tolist() for row in choice] for choice in choices]

    peer = mdpsolver.model()
    peer.mdp(
        discount=DISCOUNT,
        rewards=[rewards[choice].tolist() for choice in choices],
        tranMatProbs=nested(rows.data),
        tranMatColumns=nested(rows.indices),
    )
    spent = best_seconds(lambda: peer.solve(algorithm="mpi", tolerance=TOLERANCE), repeats=1)
    gap = np.ptp(np.array(peer.getValueVector()) - values)
    print(f"{name}: {spent / seconds:.0f}x mdpsolver ({spent:.2f} s; values differ by {gap:.0e})")


def main() -> None:
    team = hughes.division_one_roster()
    seven = team.select(team.best(7))
    against_quantecon("6c5, published team", team.select(team.best(6)), every_method=True)
    against_quantecon("7c5, published team", seven)
    against_quantecon("8c5, published team", team)
    for seed in (101, 102):
        against_quantecon(f"8c5, random roster {seed}", random_roster(8, seed))
    against_mdpsolver("7c5, published team", seven)


if __name__ == "__main__":
    main()
