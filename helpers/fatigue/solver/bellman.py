"""The substitution problem and its Bellman operator.

A state is the lineup on court, one of L, and a pattern of every player's endurance level, one of S.
An array over states has shape (L, S). The operator has two halves:

    Q[l] = reward[l] + discount * P[l] @ V[l]       `Expectation`: play lineup l for a minute
    V[l] = Q[reachable[l]].max(axis=0)              `Maximum`: choose the best lineup within reach

P[l] is the (S, S) matrix of chances that one pattern leads to another while l plays. It is the
Kronecker product of the players' own small matrices, averaged over the defenses.

`benchmarks/explicit.py` builds P and computes those two lines as written, and the tests hold this
file to it. Here P is never built: the two classes prepare small tables for the compiled loops of
`sweeps.py`, which overwrite one array. `FatigueModel.backup` and `.best` call them on a copy.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import combinations
from math import ceil, comb, prod

import numpy as np
from numpy.typing import DTypeLike

from ...checks import require_whole
from ..endurance import DefenseMix, defense_weights, rest_matrix
from ..roster import Roster
from . import sweeps
from .limits import FEWEST_BYTES_PER_STATE, require_memory

Lineups = Iterable[Iterable[str]] | None
"""Lineups by their players' names; None stands for every lineup."""

BLOCK_BYTES = 2**18
"""The most of one lineup's values that `Expectation` works on at a time, to stay in cache.
It needs two such buffers, and they must fit in one core's L2 cache together."""
TILE_BYTES = 2**12
"""The most of each lineup's values that `Maximum` works on at a time, to stay in cache."""


class FatigueModel:
    """The states, actions, rewards and transition chances of a team's substitution problem.

    With `shared_defense` all on court face one defense in a minute, as in a game. Without it each
    tires on his own under the average defense, as the dissertation's solver assumes.

    Attributes
    ----------
    members : (L, on_court) int
        Each lineup's players, by their places in the roster. Lineups are in dictionary order.
    lineups : (L, players) bool
        The same lineups as masks.
    weights : (defenses,)
        The chance of meeting each defense in a minute.
    decay : (defenses, players, levels, levels)
        Each player's transition matrix for a minute on court.
    recovery : (players, levels, levels)
        Each player's transition matrix for a minute on the bench.
    axes
        The shape of a row of S values when each player is given an axis. The last player's level
        changes fastest along a row, and column 0 has everyone fresh.
    shape
        (L, S).
    """

    def __init__(
        self,
        roster: Roster,
        on_court: int = 5,
        lineups: Lineups = None,
        max_swaps: int | None = 1,
        defense_mix: DefenseMix = None,
        shared_defense: bool = True,
    ) -> None:
        require_whole("on_court", on_court, 1, len(roster))
        if max_swaps is not None:
            require_whole("max_swaps", max_swaps, 0)
        self.roster = roster
        self.on_court = on_court
        self.max_swaps = max_swaps
        self.shared_defense = shared_defense
        self.members = _lineup_members(roster, on_court, lineups)
        self.lineups = np.zeros((len(self.members), len(roster)), bool)
        np.put_along_axis(self.lineups, self.members, True, axis=1)
        self.weights = defense_weights(defense_mix)
        self.decay = roster.decay_matrices
        self.recovery = roster.recovery_matrices
        self.axes = (roster.levels,) * len(roster)
        self.shape = (len(self.members), prod(self.axes))

    @property
    def states(self) -> int:
        """The number of states, L × S."""
        return prod(self.shape)

    @cached_property
    def levels(self) -> np.ndarray:
        """(S, players): everyone's level in each column of the arrays."""
        by_player = np.indices(self.axes, dtype=np.int8).reshape(len(self.roster), -1)
        return by_player.T

    @property
    def named(self) -> list[list[str]]:
        """Every lineup, by its players' names."""
        return [self.roster.named(lineup) for lineup in self.lineups]

    @property
    def reachable(self) -> np.ndarray:
        """(L, L) bool: which lineups the coach may choose next, from each lineup."""
        return self.within(self.max_swaps)

    def within(self, swaps: int | None) -> np.ndarray:
        """(L, L) bool: which lineups are at most `swaps` changes apart."""
        return self._players_in_common >= self.must_stay(swaps)

    def must_stay(self, swaps: int | None) -> int:
        """How many players must stay on court when at most `swaps` are changed."""
        return 0 if swaps is None else max(self.on_court - swaps, 0)

    @cached_property
    def _players_in_common(self) -> np.ndarray:
        return self.lineups.astype(float) @ self.lineups.T

    def with_swaps(self, max_swaps: int | None) -> "FatigueModel":
        """The same model under another limit on changes. The two share their arrays."""
        model = copy(self)
        model.max_swaps = max_swaps
        return model

    def lineup_index(self, names: Iterable[str]) -> int:
        """The row of the lineup that has these players."""
        mask = self.roster.mask(names)
        found = np.flatnonzero((self.lineups == mask).all(axis=1))
        if not len(found):
            raise ValueError(f"{self.roster.named(mask)} is not one of the allowed lineups.")
        return int(found[0])

    def state_index(self, levels: str | Sequence[int]) -> int:
        """The column for levels given as H, M and L, or as numbers from 0 (High)."""
        codes = _level_codes(self.roster.levels)
        given = [str(level).upper() for level in levels]
        if len(given) != len(self.roster) or not set(given) <= set(codes):
            raise ValueError(
                f"Give each of the {len(self.roster)} players a level out of {', '.join(codes)}; "
                f"got {levels!r}."
            )
        return int(np.ravel_multi_index([codes[level] for level in given], self.axes))

    def reward(self) -> np.ndarray:
        """(L, S): what a minute of each lineup is worth."""
        return self.backup(np.zeros(self.shape), discount=0)

    def backup(self, values: np.ndarray, discount: float) -> np.ndarray:
        """Q = r + γ·E[V], as a new array."""
        expect = Expectation(self, discount)
        return expect(np.array(values, float, order="C"))

    def best(self, q: np.ndarray) -> np.ndarray:
        """V = the best Q within reach, as a new array."""
        maximize = Maximum(self, self.max_swaps, q.dtype)
        values = q.copy()
        maximize(values)
        return values


def _lineup_members(roster: Roster, on_court: int, lineups: Lineups) -> np.ndarray:
    """(L, on_court): the distinct lineups in order, provided that their states fit in memory."""
    if lineups is None:
        # Checked first, since a huge roster's lineups would take too long even to list.
        require_memory(roster, on_court, comb(len(roster), on_court), FEWEST_BYTES_PER_STATE)
        lineups = combinations(roster.names, on_court)
    members = {tuple(sorted(roster.indices(lineup))) for lineup in lineups}
    if {len(lineup) for lineup in members} != {on_court}:
        raise ValueError(f"Give at least one lineup, each of {on_court} players.")
    require_memory(roster, on_court, len(members), FEWEST_BYTES_PER_STATE)
    return np.array(sorted(members))


def _level_codes(levels: int) -> dict[str, int]:
    """The level that each digit or letter stands for. Only an odd number of levels has a Medium."""
    codes = {str(level): level for level in range(levels)}
    codes["H"] = 0
    codes["L"] = levels - 1
    if levels % 2:
        codes["M"] = levels // 2
    return codes


class Expectation:
    """Turns V into Q = r + γ·E[V] in place, for a minute's play and then `rest` minutes' break.

    With `forward` it applies the transposed matrices and no reward. That turns the chances of the
    states into their chances one minute later.
    """

    def __init__(
        self,
        model: FatigueModel,
        discount: float = 1.0,
        rest: float = 0.0,
        dtype: DTypeLike = float,
        forward: bool = False,
    ) -> None:
        weights, decay = _defenses_met(model)
        playing = model.lineups[:, :, None]  # (L, players, 1)
        # matrices: (defenses, L, players, levels, next levels)
        matrices = np.where(playing[..., None], decay[:, None], model.recovery)
        matrices = matrices @ rest_matrix(model.recovery, rest)
        # rewards: (defenses, L, players, levels). The defenses' terms are summed, so each carries
        # its share of the reward.
        rewards = np.multiply.outer(weights, playing * model.roster.values)
        if forward:
            matrices = matrices.mT
            rewards = np.zeros_like(rewards)

        # These are the arguments of `sweeps.expect`, which describes them.
        steps = np.concatenate([matrices, rewards[..., None]], axis=-1)
        self.steps = steps.astype(dtype, order="C")
        self.weights = discount * weights
        self.block_levels = _block_levels(model.axes, self.steps.itemsize)
        self.level_range = tuple(range(model.roster.levels))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """Overwrite the (L, S) array `values`, and return it."""
        lineups = len(values)
        blocks = values.reshape(lineups, len(self.block_levels), -1, copy=False)
        tables = (self.steps, self.weights, self.block_levels, self.level_range)
        sweeps.share_out(sweeps.expect, lineups, blocks, *tables)
        return values

    @property
    def relative_error(self) -> float:
        """The most that one call can round a value by, as a share of the largest value."""
        defenses, _, players, _, terms = self.steps.shape
        # A value is rounded once for each term of each sum on its way through the kernel: over
        # the blocks, over each player's levels and reward, and over the defenses. Each player's
        # matrix is itself rounded, and a margin covers the weights and the solver's last steps.
        margin = 6
        roundings = len(self.block_levels) + players * (terms + 1) + defenses + margin
        return roundings * float(np.finfo(self.steps.dtype).eps) / 2


def _defenses_met(model: FatigueModel) -> tuple[np.ndarray, np.ndarray]:
    """The chance of each defense that can be met, and the players' decay matrices against it."""
    is_met = model.weights > 0
    weights = model.weights[is_met]
    decay = model.decay[is_met]
    if model.shared_defense:
        return weights, decay
    # Players who tire independently meet, in effect, one defense: the average.
    average_decay = np.tensordot(weights, decay, 1)
    return np.ones(1), average_decay[None]


def _block_levels(axes: tuple[int, ...], bytes_per_value: int) -> np.ndarray:
    """(blocks, leading players): the levels that the first few players have in each block.

    Fixing the first players' levels picks out a contiguous block of a lineup's values. As few
    players are fixed as make a block fit in BLOCK_BYTES, so a small roster has a single block.
    """
    leading = 0
    while prod(axes[leading:]) * bytes_per_value > BLOCK_BYTES:
        leading += 1
    return np.array(list(np.ndindex(axes[:leading])), np.intp)


class Maximum:
    """Turns Q into V, the best Q within `swaps` changes, in place.

    A core is a group of players who stay on court through a change: four of the five, for one swap.
    Two lineups are within reach exactly when they share a core. So the best lineup within reach is
    found in two short steps: the best lineup of each core, and then the best core of each lineup.

    With `track`, a call returns the least and the greatest change in the cores' values since the
    call before. Every lineup's value is that of a core, so its change lies between the two.
    """

    def __init__(
        self, model: FatigueModel, swaps: int | None, dtype: DTypeLike = float, track: bool = False
    ) -> None:
        lineups_of_core, cores_of_lineup = _cores(model.members, model.must_stay(swaps))
        self.lineups_of_core = _padded(lineups_of_core)
        self.cores_of_lineup = _padded(cores_of_lineup)

        lineups, patterns = model.shape
        cores = len(lineups_of_core)
        values_per_state = 1 + cores / lineups if track else 1
        bytes_per_state = np.dtype(dtype).itemsize * values_per_state
        require_memory(model.roster, model.on_court, lineups, bytes_per_state)
        self.core_values = np.zeros((cores, patterns if track else 0), dtype)

    def __call__(self, q: np.ndarray) -> tuple[float, float]:
        """Overwrite the (L, S) array `q`. The result means something only with `track`."""
        tile_width = TILE_BYTES // q.itemsize
        tables = (self.lineups_of_core, self.cores_of_lineup, self.core_values, tile_width)
        changes = sweeps.share_out(sweeps.maximize, q.shape[1], q, *tables)
        least, greatest = zip(*changes, strict=True)
        return min(least), max(greatest)


def _cores(members: np.ndarray, size: int) -> tuple[list[list[int]], list[list[int]]]:
    """Number the cores of `size` players. Return each core's lineups and each lineup's cores."""
    holders = defaultdict(list)
    for lineup, players in enumerate(members.tolist()):
        for core in combinations(players, size):
            holders[core].append(lineup)
    lineups_of_core = list(holders.values())

    cores_of_lineup: list[list[int]] = [[] for _ in members]
    for number, lineups in enumerate(lineups_of_core):
        for lineup in lineups:
            cores_of_lineup[lineup].append(number)
    return lineups_of_core, cores_of_lineup


def _padded(lists: list[list[int]]) -> np.ndarray:
    """The lists as rows of one length, which `sweeps.max_of_rows` can read in whole passes.

    Each is padded with its own first entry, since a repeat does not change a maximum.
    """
    passes = ceil(max(map(len, lists)) / sweeps.ROWS_PER_PASS)
    length = passes * sweeps.ROWS_PER_PASS
    return np.array([row + [row[0]] * (length - len(row)) for row in lists])
