"""Value iteration one random state at a time: the algorithm of Hughes (2017), Figure 3."""

from math import inf

import numpy as np

from .solver import FatigueModel, Policy

# Each update is a step of a Python loop, and reads transition matrices that are stored whole.
MAX_STATES = 5000
# Rounding can keep a smaller error bound from ever being reached.
MIN_TOLERANCE = 1e-10


def solve_asynchronous(
    model: FatigueModel,
    discount: float = 0.9,
    tolerance: float = 1e-6,
    seed: int = 0,
    most_rounds: float = inf,
) -> Policy:
    """Draw a state s, set V(s) ← max over a of C(s, a) + γ·Σ P(s′ | s, a)·V(s′), and repeat.

    A round is as many draws as there are states. After each, the policy's `history` gains the
    residual r, the most that one more update would change any value. The error is at most
    γ·r/(1 − γ). The solver stops once that is within `tolerance`, or after `most_rounds`, and the
    policy's `error_bound` is the bound reached.
    """
    if model.states > MAX_STATES:
        raise ValueError(
            f"One state at a time suits up to {MAX_STATES:,} states; this problem has "
            f"{model.states:,}. Use solve_discounted."
        )
    if not (0 <= discount < 1 and tolerance >= MIN_TOLERANCE):
        raise ValueError(
            f"discount must be from 0 to below 1, and tolerance {MIN_TOLERANCE} or more."
        )

    rng = np.random.default_rng(seed)
    reward = model.reward()
    reachable = model.reachable
    # The chance of reaching a pattern is the expectation of the values that are 1 only there.
    indicators = (np.broadcast_to(row, model.shape) for row in np.eye(model.shape[1]))
    transitions = np.stack([model.backup(each, 1) - reward for each in indicators], axis=-1)
    values = np.zeros(model.shape)
    residuals = []
    while True:
        for lineup, pattern in rng.integers(model.shape, size=(model.states, 2)):
            by_action = reward[:, pattern] + discount * np.vecdot(transitions[:, pattern], values)
            values[lineup, pattern] = by_action[reachable[lineup]].max()

        q = model.backup(values, discount)
        residual = float(np.abs(model.best(q) - values).max())
        residuals.append(residual)
        error_bound = discount * residual / (1 - discount)
        if error_bound <= tolerance or len(residuals) >= most_rounds:
            return Policy(model, q, error_bound=error_bound, history=residuals)
