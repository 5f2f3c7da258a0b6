"""The Bellman operator of `solver.py` again, as compiled loops for all but the smallest rosters.

Nothing here is needed to understand the model. `expect` treats each lineup (a row) on its own, and
`maximize` each pattern of levels (a column). So both can overwrite their input, and `share_out` can
give threads different rows or columns with no locks.

Before you change a loop:

- A large problem is limited by the speed of memory. Each kernel therefore takes a piece of the
  array that fits in cache, and does all its work on that piece before it moves on.
- Inner loops are spelled out and run over contiguous memory, because Numba turns that form into
  vector instructions. An array expression would allocate a temporary array.
  The same operator in NumPy and BLAS, tiled and on two threads, is two to three times slower.
- Values may be float32. Cast a Python float before it meets them, or the loop runs in float64.
- More roundings in `expect` must be counted in `solver.relative_rounding`.
- `tests/fatigue/test_bellman.py` holds the loops equal to the plain operator, and
  `python -m benchmarks solver` times them. NUMBA_DISABLE_JIT=1 runs them as ordinary Python.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from math import ceil, prod
from typing import Any

import numba
import numpy as np
from numpy.typing import DTypeLike

THREADS = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
BLOCK_BYTES = 2**18
"""The most of one lineup's values that `expect` works on at a time, to stay in cache.
It needs two such buffers, and they must fit in one core's L2 cache together."""
TILE_BYTES = 2**12
"""The most of each lineup's values that `maximize` works on at a time, to stay in cache."""
FEWEST_STATES = 2**17
"""A smaller share of the work is not worth handing to a thread."""
MOST_STATES = 2**23
"""A larger share would keep an interrupt waiting, since compiled code cannot be interrupted."""
ROWS_PER_PASS = 5
"""The rows that `max_of_rows` reads at once. Five on court have five cores, which is one pass."""

_OPTIONS: dict[str, Any] = {
    "nogil": True,  # lets threads run side by side
    # Allow fused multiply-adds, and ignore NaN and the sign of zero. Sums are not reordered.
    "fastmath": {"contract", "nnan", "nsz"},
    "error_model": "numpy",  # no test for division by zero
}


class CompiledBellman:
    """`solver.Bellman`, except that each method overwrites the array that it is given.

    The reward comes as `player_values` of shape (L, players, levels), which are 0 on the bench.
    """

    def __init__(
        self,
        player_values: np.ndarray,
        discount: float,
        weights: np.ndarray,
        matrices: np.ndarray,
        cores: np.ndarray,
        dtype: DTypeLike,
    ) -> None:
        _, players, levels = player_values.shape
        # The defenses' terms are summed, so each carries its share of the reward.
        rewards = np.multiply.outer(weights, player_values)
        # These are the arguments of `expect` and `maximize`, which describe them.
        self.steps = np.concatenate([matrices, rewards[..., None]], axis=-1).astype(dtype, "C")
        self.weights = discount * weights
        self.block_levels = block_levels((levels,) * players, dtype)
        self.level_range = tuple(range(levels))
        self.cores = cores
        self.lineups_of_core = true_columns(cores)
        self.cores_of_lineup = true_columns(cores.T)

    def backup(self, values: np.ndarray) -> np.ndarray:
        blocks = values.reshape(len(values), len(self.block_levels), -1, copy=False)
        tables = (self.steps, self.weights, self.block_levels, self.level_range)
        share_out(expect, len(values), blocks, *tables)
        return values

    def best(self, q: np.ndarray) -> np.ndarray:
        no_core_values = np.empty((len(self.cores), 0), q.dtype)
        return self.best_and_change(q, no_core_values)[0]

    def best_and_change(
        self, q: np.ndarray, core_values: np.ndarray
    ) -> tuple[np.ndarray, float, float]:
        tables = (self.lineups_of_core, self.cores_of_lineup, core_values, TILE_BYTES // q.itemsize)
        least, greatest = zip(*share_out(maximize, q.shape[1], q, *tables), strict=True)
        return q, np.min(least), np.max(greatest)


def block_levels(axes: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """(blocks, leading players): the levels that the first few players have in each block.

    Fixing the first players' levels picks out a contiguous block of a lineup's values. As few
    players are fixed as make a block fit in BLOCK_BYTES, so a small roster has a single block.
    """
    leading = 0
    while prod(axes[leading:]) * np.dtype(dtype).itemsize > BLOCK_BYTES:
        leading += 1
    return np.array(list(np.ndindex(axes[:leading])), np.intp)


def true_columns(mask: np.ndarray, ranks: np.ndarray | int = 0) -> np.ndarray:
    """The columns in which each row is True, lowest rank first.

    They are repeated to make rows of one length, which fills whole passes of `max_of_rows`.
    """
    counts = mask.sum(axis=1, keepdims=True)
    length = ceil(counts.max() / ROWS_PER_PASS) * ROWS_PER_PASS
    true_first = np.where(mask, ranks, np.inf).argsort(kind="stable")
    return np.take_along_axis(true_first, np.arange(length) % counts, axis=1)


def jit(function: Callable[..., Any]) -> Any:
    """Compile `function` with Numba on first use, and keep the result on disk if possible."""
    try:
        return numba.njit(function, cache=True, **_OPTIONS)
    except RuntimeError:  # Numba found no folder that it may write to, so each session compiles.
        return numba.njit(function, **_OPTIONS)


@jit
def expect(
    first: int,
    last: int,
    values: np.ndarray,
    steps: np.ndarray,
    weights: np.ndarray,
    block_levels: np.ndarray,
    level_range: tuple,
) -> None:
    """Turn V into Q for the lineups from `first` up to `last`.

    A Kronecker product can be applied one factor at a time, so the expectation is taken over one
    player's next level after another. Each player's reward is added at his own step. It passes
    unchanged through the later steps, because the rows of a transition matrix sum to 1.

    A lineup's values are cut into blocks, within which the first few ("leading") players' levels
    are fixed. Their steps are taken together, as a weighted sum of whole blocks. The other players
    then take one `player_step` each, while the block is in cache.

    values : (L, blocks, values in a block)
    steps : (defenses, L, players, levels, levels + 1)
        Each player's transition matrix, with his reward at each level as a last column.
    weights : (defenses,)
        The chance of each defense, times the discount.
    block_levels : (blocks, leading players)
        The leading players' levels in each block.
    level_range
        (0, 1, 2) for three levels. See `player_step`.
    """
    current = np.empty_like(values[0, 0])
    spare = np.empty_like(values[0, 0])
    old_values = np.empty_like(values[0])
    as_dtype = values.dtype.type
    for lineup in range(first, last):
        # Set V aside. The lineup's row is left at zero, and Q is summed into it.
        for block in range(len(old_values)):
            move_and_clear(old_values[block], values[lineup, block])

        for block, levels in enumerate(block_levels):
            for defense, player_steps in enumerate(steps[:, lineup]):
                # The leading players' rewards, which are the same throughout the block.
                reward = 0.0
                for player, level in enumerate(levels):
                    reward += player_steps[player, level, -1]
                current.fill(reward)

                # The expectation over the leading players' next levels.
                for next_block, next_levels in enumerate(block_levels):
                    chance = weights[defense]
                    for player, level in enumerate(levels):
                        chance *= player_steps[player, level, next_levels[player]]
                    if chance:
                        add_scaled(current, as_dtype(chance), old_values[next_block])

                # The other players, one at a time. The two buffers take turns as input and output.
                for player in range(len(levels), len(player_steps)):
                    player_step(steps[defense, lineup, player], current, spare, level_range)
                    current, spare = spare, current

                add_scaled(values[lineup, block], as_dtype(1), current)


@jit
def player_step(
    step: np.ndarray, before: np.ndarray, after: np.ndarray, level_range: tuple
) -> None:
    """Average over one player's next level and add his reward. In NumPy this is

        after[:] = (matrix @ before.reshape(levels, -1) + reward[:, None]).T.ravel()

    where `step` is [matrix | reward]. The player's axis is first in `before` and last in `after`.
    That brings the next player's axis to the front, and restores the order after the last player.
    """
    levels = len(level_range)  # a tuple's length is known when compiling, so the loops unroll
    others = len(before) // levels  # patterns of the other players' levels
    by_level = before.reshape(levels, others)
    for other in range(others):
        for level in range(levels):
            total = step[level, levels]  # the reward
            for next_level in range(levels):
                total += step[level, next_level] * by_level[next_level, other]
            after[other * levels + level] = total


@jit
def add_scaled(total: np.ndarray, weight: float, term: np.ndarray) -> None:
    """`total += weight * term`, with no temporary array."""
    for i in range(len(total)):
        total[i] += weight * term[i]


@jit
def move_and_clear(target: np.ndarray, source: np.ndarray) -> None:
    """Copy `source` into `target` and set `source` to zero, in one pass."""
    for i in range(len(target)):
        target[i] = source[i]
        source[i] = 0


@jit
def maximize(
    first: int,
    last: int,
    values: np.ndarray,
    lineups_of_core: np.ndarray,
    cores_of_lineup: np.ndarray,
    core_values: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Turn Q into V for the columns from `first` up to `last`, in tiles of `width` columns.

    For each tile this is the following, with cores as `FatigueModel.cores` defines them:

        best_of_core = values[lineups_of_core].max(axis=1)
        values[:] = best_of_core[cores_of_lineup].max(axis=1)

    `core_values`, of shape (cores, S), carries `best_of_core` from one call to the next, and the
    result is its least and greatest change in each column of a tile. Give it no columns to skip
    that work.
    """
    cores = len(core_values)
    best_of_core = np.empty((cores, width), values.dtype)
    # One running extreme for each column of a tile, so that updating them is a vector operation.
    least = np.full(width, np.inf, values.dtype)
    greatest = np.full(width, -np.inf, values.dtype)
    for start in range(first, last, width):
        stop = min(start + width, last)
        for core in range(cores):
            old = core_values[core, start:stop]
            new = best_of_core[core, : stop - start]
            max_of_rows(new, values, lineups_of_core[core], start)
            for i in range(len(old)):
                value = new[i]
                change = value - old[i]
                old[i] = value
                least[i] = min(least[i], change)
                greatest[i] = max(greatest[i], change)
        for lineup, its_cores in enumerate(cores_of_lineup):
            # For a plain 0, Numba would compile a second copy of the function.
            max_of_rows(values[lineup, start:stop], best_of_core, its_cores, np.intp(0))
    return least, greatest


@jit
def max_of_rows(best: np.ndarray, table: np.ndarray, rows: np.ndarray, start: int) -> None:
    """`best[:] = table[rows, start : start + len(best)].max(axis=0)`.

    The length of `rows` must be a multiple of ROWS_PER_PASS. Reading that many rows at once saves
    loading and storing `best` for each of them.
    """
    for done in range(0, len(rows), ROWS_PER_PASS):
        a = table[rows[done], start:]
        b = table[rows[done + 1], start:]
        c = table[rows[done + 2], start:]
        d = table[rows[done + 3], start:]
        e = table[rows[done + 4], start:]
        for i in range(len(best)):
            top = max(a[i], b[i], c[i], d[i], e[i])
            best[i] = max(top, best[i]) if done else top


@jit
def first_best(
    q: np.ndarray, options: np.ndarray, lineups: np.ndarray, patterns: np.ndarray, slack: float
) -> np.ndarray:
    """In each state, the first of its lineup's `options` whose Q is within rounding of the best.

    `options` is (L, most within reach), and `slack` is the rounding as a share of Q.
    """
    chosen = np.empty_like(lineups)
    for i in range(len(patterns)):
        best = -np.inf
        for option in options[lineups[i]]:
            best = max(best, q[option, patterns[i]])
        for option in options[lineups[i]]:
            if q[option, patterns[i]] >= best - slack * abs(best):
                chosen[i] = option
                break
    return chosen


def share_out(
    kernel: Callable[..., Any], count: int, values: np.ndarray, *tables: Any
) -> list[Any]:
    """Cut the range from 0 to `count` into shares, and run the kernel on them in threads.

    Each share is a call `kernel(first, last, values, *tables)`. Their results are returned.
    """
    worth_a_thread = min(THREADS, values.size // FEWEST_STATES)
    needed_for_interrupts = values.size // MOST_STATES
    shares = max(worth_a_thread, needed_for_interrupts, 1)
    if shares == 1:
        return [kernel(0, count, values, *tables)]

    def run(ends: tuple[int, int]) -> Any:
        return kernel(*ends, values, *tables)

    edges = [count * share // shares for share in range(shares + 1)]
    return list(_thread_pool(os.getpid()).map(run, pairwise(edges)))


@cache
def _thread_pool(process_id: int) -> ThreadPoolExecutor:
    """A pool for each process, because a forked process does not inherit its parent's threads."""
    return ThreadPoolExecutor(THREADS)
