"""The Bellman operator of the substitution problem. No transition matrix is ever built."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from .endurance import DefenseMix, decay_matrix, defense_weights, recovery_matrix
from .roster import Roster

Lineups = Iterable[Iterable[str]] | None


class FatigueModel:
    """States are (lineup, every player's level); arrays over them have shape (L, S)."""

    def __init__(
        self,
        roster: Roster,
        on_court: int = 5,
        lineups: Lineups = None,
        max_swaps: int | None = 1,
        defense_mix: DefenseMix = None,
        shared_defense: bool = True,
    ) -> None:
        self.roster, self.on_court, self.max_swaps = roster, on_court, max_swaps
        self.shared_defense = shared_defense
        if lineups is None:
            lineups = combinations(roster.names, on_court)
        members = sorted({tuple(sorted(roster.indices(lineup))) for lineup in lineups})
        self.members = np.array(members)
        self.lineups = np.zeros((len(members), len(roster)), bool)
        np.put_along_axis(self.lineups, self.members, True, axis=1)
        self.weights = defense_weights(defense_mix)
        self.decay = decay_matrix(roster.exhaustion.T, roster.levels)
        self.recovery = recovery_matrix(roster.recovery, roster.levels)
        self.axes = (roster.levels,) * len(roster)
        self.shape = (len(members), roster.levels ** len(roster))

    @cached_property
    def levels(self) -> np.ndarray:
        return np.indices(self.axes, dtype=np.int8).reshape(len(self.axes), -1).T

    def within(self, swaps: int | None) -> np.ndarray:
        shared = self.lineups.astype(int) @ self.lineups.T
        return shared >= (0 if swaps is None else self.on_court - swaps)

    @cached_property
    def reachable(self) -> np.ndarray:
        return self.within(self.max_swaps)

    def lineup_index(self, names: Iterable[str]) -> int:
        mask = self.roster.mask(names)
        found = np.flatnonzero((self.lineups == mask).all(1))
        if not len(found):
            raise ValueError(f"{self.roster.named(mask)} is not one of the allowed lineups.")
        return int(found[0])

    def state_index(self, levels: str | Sequence[int]) -> int:
        return int(np.ravel_multi_index(["HML".index(str(x)) for x in levels], self.axes))

    def reward(self) -> np.ndarray:
        return self.lineups @ np.take_along_axis(self.roster.values, self.levels.T, 1)

    @cached_property
    def kernel(self) -> list[tuple[float, list[np.ndarray]]]:
        mixture = list(zip(self.weights, self.decay, strict=True))
        if not self.shared_defense:
            mixture = [(1.0, np.tensordot(self.weights, self.decay, 1))]
        terms = []
        for weight, decay in mixture:
            each = np.where(self.lineups[:, :, None, None], decay, self.recovery)
            terms.append((weight, grouped(each)))
        return terms

    def backup(self, values: np.ndarray, discount: float) -> np.ndarray:
        future = sum(weight * apply(factors, values) for weight, factors in self.kernel)
        return self._reward + discount * future

    @cached_property
    def _reward(self) -> np.ndarray:
        return self.reward()

    def best(self, q: np.ndarray) -> np.ndarray:
        return np.stack([q[near].max(0) for near in self.reachable])


def grouped(each: np.ndarray) -> list[np.ndarray]:
    factors = []
    for first in range(0, each.shape[1], 3):
        block = np.ones((len(each), 1, 1))
        for player in each[:, first : first + 3].swapaxes(0, 1):
            size = block.shape[1] * player.shape[1]
            block = np.einsum("lab,lcd->lacbd", block, player).reshape(-1, size, size)
        factors.append(block)
    return factors


def apply(factors: list[np.ndarray], values: np.ndarray) -> np.ndarray:
    for factor in factors:
        values = values.reshape(len(values), factor.shape[1], -1).mT @ factor.mT
    return values.reshape(len(values), -1)
