"""The substitution problem written out from its definition, with every transition matrix built.

It shares no code with `helpers.fatigue.solver`. It is the definition that the solver is tested
against, and the form in which general solvers are given the problem. As in the solver, an array
over states has a row for each of L lineups and a column for each of S patterns of levels.
"""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import combinations, product

import numpy as np
from scipy import sparse

from helpers.fatigue import Roster

EVEN = (0.25,) * 4
"""Each of the four defenses is met equally often."""
Lineup = tuple[int, ...]
"""Players by their places in the roster."""


def backup(
    roster: Roster,
    lineups: Sequence[Lineup],
    values: np.ndarray,
    discount: float,
    shared: bool,
    mix: Sequence[float] = EVEN,
) -> np.ndarray:
    """The first half of the Bellman operator: Q = r + γ·P·V for each lineup."""
    q = np.empty_like(values)
    for row, lineup in enumerate(lineups):
        chances = transitions(roster, lineup, shared, mix)
        q[row] = rewards(roster, lineup) + discount * chances @ values[row]
    return q


def best(lineups: Sequence[Lineup], q: np.ndarray, swaps: int | None) -> np.ndarray:
    """The second half of the Bellman operator: V = the best Q within reach of each lineup."""
    return np.array([q[within_reach(lineups, lineup, swaps)].max(axis=0) for lineup in lineups])


def rewards(roster: Roster, lineup: Lineup) -> np.ndarray:
    """(S,): the sum of the values of those on court, for each pattern of levels."""
    patterns = np.array(list(product(range(roster.levels), repeat=len(roster))))
    levels_on_court = patterns[:, lineup]
    return roster.values[lineup, levels_on_court].sum(axis=1)


def transitions(
    roster: Roster, lineup: Lineup, shared: bool, mix: Sequence[float] = EVEN
) -> sparse.csr_array:
    """(S, S): the Kronecker product of the players' matrices, averaged over the defenses."""
    kron = partial(sparse.kron, format="csr")
    return sum(
        chance * reduce(kron, map(sparse.csr_array, matrices))
        for chance, matrices in player_matrices(roster, lineup, shared, mix)
    )


def player_matrices(
    roster: Roster, lineup: Lineup, shared: bool, mix: Sequence[float] = EVEN
) -> list[tuple[float, np.ndarray]]:
    """Each defense's chance, with every player's transition matrix against it.

    Unless the defense is `shared`, there is a single one, which is the average of the four.
    """
    defenses = list(zip(mix, roster.decay_matrices, strict=True))
    if not shared:
        average_decay = sum(chance * decay for chance, decay in defenses)
        defenses = [(1.0, average_decay)]
    playing = np.isin(range(len(roster)), lineup)[:, None, None]
    recovery = roster.recovery_matrices
    return [(chance, np.where(playing, decay, recovery)) for chance, decay in defenses]


def within_reach(lineups: Sequence[Lineup], lineup: Lineup, swaps: int | None) -> list[int]:
    """The rows of the lineups that differ from `lineup` by at most `swaps` players."""
    changes = [len(set(other) - set(lineup)) for other in lineups]
    return [row for row, count in enumerate(changes) if swaps is None or count <= swaps]


def state_action_form(
    roster: Roster,
    lineups: Sequence[Lineup],
    shared: bool,
    swaps: int | None = 1,
    mix: Sequence[float] = EVEN,
) -> tuple[np.ndarray, sparse.csr_matrix, np.ndarray, np.ndarray]:
    """A reward, a transition row, a state and an action for each choice open in each state.

    States are numbered lineup × S + pattern. An action is the number of the lineup to play next.
    """
    patterns = roster.levels ** len(roster)
    # By the state after the substitution: its reward, and the chances of the state that follows.
    reward = np.concatenate([rewards(roster, lineup) for lineup in lineups])
    blocks = [transitions(roster, lineup, shared, mix) for lineup in lineups]
    chances = sparse.block_diag(blocks, "csr")

    options = [within_reach(lineups, lineup, swaps) for lineup in lineups]
    options_per_state = np.repeat([len(each) for each in options], patterns)
    states = np.arange(len(reward)).repeat(options_per_state)
    actions = np.concatenate([np.tile(each, patterns) for each in options])
    after_substitution = actions * patterns + states % patterns
    transition_rows = sparse.csr_matrix(chances[after_substitution])
    return reward[after_substitution], transition_rows, states, actions


def bellman_residual(
    roster: Roster,
    q: np.ndarray,
    discount: float,
    shared: bool,
    lineup: int,
    levels: Sequence[int],
) -> float:
    """r + γ·E[best Q within one swap] − Q at one state of a problem with five on court.

    It sums in float64 over the outcomes that can happen, so it serves for rosters whose transition
    matrices could never be built.
    """
    lineups = list(combinations(range(len(roster)), 5))
    on_court = lineups[lineup]
    options = np.array(within_reach(lineups, on_court, swaps=1))
    axes = (roster.levels,) * len(roster)
    expected = 0.0
    for defense_chance, matrices in player_matrices(roster, on_court, shared):
        rows = [matrix[level] for matrix, level in zip(matrices, levels, strict=True)]
        # An outcome gives each player one of the next levels that he can reach.
        next_levels = [np.flatnonzero(row) for row in rows]
        outcomes = np.ravel_multi_index(np.ix_(*next_levels), axes).ravel()
        chances = reduce(np.multiply.outer, [row[row != 0] for row in rows]).ravel()
        next_values = q[np.ix_(options, outcomes)].max(axis=0)
        expected += defense_chance * chances @ next_values
    reward = sum(roster.values[player, levels[player]] for player in on_court)
    return float(reward + discount * expected - q[lineup, np.ravel_multi_index(levels, axes)])
