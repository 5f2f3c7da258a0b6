"""Treadmill times → the matrices that move a player between levels of endurance each minute.

Level 0 is High (fresh) and the last level is Low (exhausted). Entry [i, j] of a matrix is the
chance of going from level i to level j. Notebook 07 builds the three-level case by hand. A `Roster`
holds a whole team's times, and what each player is worth at each level.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..checks import require_number, require_whole
from ..game import DEFENSES, DefenseMix, Squad, defense_weights

LEVEL_NAMES = ("High", "Medium", "Low")
"""The dissertation's three levels. The model itself allows any number from two."""
LEVEL_SHARES = (1, 2 / 3, 1 / 3)
"""The share of his value that a player keeps at High, Medium and Low, in Hughes (2017)."""
DEFENSE_NAMES = ("Full-court press", "Half-court press", "Man-to-man", "Zone")
"""DEFENSES as figures and tables show them."""

_TYPICAL_EXHAUSTION = (1.4, 3, 6, 11.5)
"""Minutes against each of DEFENSES, near those of the dissertation's fitter players."""
_SMALLEST_GAP = 1e-12
"""Stands in for a gap of zero between two levels that both have one minute left."""


def decay_matrix(minutes: ArrayLike, levels: int = 3) -> np.ndarray:
    """The chances for a minute on court, for a player who lasts `minutes` from High to Low.

    The result has shape (..., levels, levels), with one matrix for each entry of `minutes`.

    Each level stands for a number of minutes left before Low, and a minute on court uses one up.
    What remains usually lies between two levels, so the player goes to one or the other with the
    chances that make the remainder right on average. The mean time from High to Low is then the
    test time T, or one minute if T is shorter.

    With three levels and T ≥ 2, this is a step down with chance 2/T. For T < 2, Medium → Low is
    certain and High → Low has chance min(1, 2 − T).
    """
    if not np.all(np.isfinite(minutes) & (np.asarray(minutes) > 0)):
        raise ValueError(f"Test times must be positive minutes; got {minutes!r}.")
    evenly_spaced = np.multiply.outer(minutes, np.linspace(1, 0, levels))
    minutes_left = np.maximum(evenly_spaced, 1)  # no move takes less than a minute
    minutes_left[..., -1] = 0

    remainder = np.maximum(minutes_left - 1, 0)[..., :, None]  # (..., from level, 1)
    upper = minutes_left[..., None, :-1]  # (..., 1, every level but Low)
    lower = minutes_left[..., None, 1:]  # (..., 1, the level below each of those)
    gap = np.maximum(upper - lower, _SMALLEST_GAP)

    # ends_below[i, j] is the chance that a minute from level i ends more tired than level j.
    ends_below = np.clip((upper - remainder) / gap, 0, 1)
    # The chance of ending at level j is that of ending below j − 1, less that of ending below j.
    # Subtracting from zero, unlike negating, leaves no −0.0 to be printed.
    return 0.0 - np.diff(ends_below, axis=-1, prepend=1, append=0)


def recovery_matrix(minutes: ArrayLike, levels: int = 3) -> np.ndarray:
    """The chances for a minute on the bench, for a player who needs `minutes` from Low to High.

    This is `decay_matrix` with the levels in reverse order, and it has the same shape.
    """
    return np.flip(decay_matrix(minutes, levels), axis=(-2, -1)).copy()


def rest_matrix(recovery: np.ndarray, minutes: float) -> np.ndarray:
    """The chances for a break of `minutes`, from one-minute `recovery` matrices of any shape.

    A fraction of a minute counts as a whole minute of rest with that chance, and otherwise as none.
    """
    require_number("minutes", minutes, 0)
    whole_minutes, fraction = divmod(minutes, 1)
    no_change = np.eye(recovery.shape[-1])
    part_minute = (1 - fraction) * no_change + fraction * recovery
    return np.linalg.matrix_power(recovery, int(whole_minutes)) @ part_minute


@dataclass(frozen=True, eq=False)
class Roster(Squad):
    """Players in a fixed order, which every array and every string of levels follows.

    Parameters
    ----------
    names
        A different name for each player.
    values
        (players, levels): the value of a minute on court at each level, from High down to Low.
    exhaustion
        (players, 4): the mean minutes from High to Low against a full-court press, a half-court
        press, man-to-man and a zone.
    recovery
        (players,): the mean minutes on the bench from Low back to High.
    positions
        Such as "G", or "G/F" for a player who can fill either. "g-f" and "G, F" become "G/F".
    min_minutes, max_minutes
        (players,): the fewest and most minutes that a rotation card may give each player.

    Examples
    --------
    >>> roster = Roster(
    ...     names=("Ana", "Bo"),
    ...     values=[[6, 4, 2], [9, 6, 3]],
    ...     exhaustion=[[2, 4, 6, 9], [1, 3, 5, 8]],
    ...     recovery=[3, 4],
    ... )
    >>> roster.best(1)
    ['Bo']
    """

    values: np.ndarray
    exhaustion: np.ndarray
    recovery: np.ndarray

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("values", "exhaustion", "recovery"):
            self._set(name, np.array(getattr(self, name), dtype=float))
        players = len(self)
        if self.values.ndim != 2 or len(self.values) != players or self.levels < 2:
            raise ValueError("values needs a row for each player and two levels or more.")
        if self.exhaustion.shape != (players, len(DEFENSES)) or self.recovery.shape != (players,):
            raise ValueError("Each player needs four exhaustion times and one recovery time.")
        times = np.column_stack([self.exhaustion, self.recovery])
        for name, values, own_times in zip(self.names, self.values, times, strict=True):
            if not np.isfinite([*values, *own_times]).all() or own_times.min() <= 0:
                raise ValueError(f"{name!r} needs finite values and positive, finite test times.")

    @property
    def levels(self) -> int:
        """The number of levels of endurance."""
        return self.values.shape[1]

    @property
    def decay_matrices(self) -> np.ndarray:
        """(defenses, players, levels, levels): how a minute on court moves each player's level."""
        return decay_matrix(self.exhaustion.T, self.levels)

    @property
    def recovery_matrices(self) -> np.ndarray:
        """(players, levels, levels): how a minute on the bench moves each player's level."""
        return recovery_matrix(self.recovery, self.levels)

    def average_decay(self, mix: DefenseMix = None) -> np.ndarray:
        """(players, levels, levels): the decay matrices, averaged over a mix of defenses."""
        return np.tensordot(defense_weights(mix), self.decay_matrices, 1)

    def best(self, count: int) -> list[str]:
        """The `count` players worth most when fresh, in roster order. Ties go to the earlier."""
        require_whole("The number of players", count, 1, len(self))
        best_first = np.argsort(-self.values[:, 0], kind="stable")
        return [self.names[player] for player in sorted(best_first[:count])]

    def with_levels(self, levels: int) -> "Roster":
        """The same team with more or fewer levels. Values between High and Low are interpolated."""
        require_whole("levels", levels, 2, 9)
        old_scale = np.linspace(0, 1, self.levels)
        new_scale = np.linspace(0, 1, levels)
        values = [np.interp(new_scale, old_scale, row) for row in self.values]
        return replace(self, values=np.array(values))


def random_roster(players: int, seed: int = 0) -> Roster:
    """A simulated team, named "1", "2", ..., with values and times like the dissertation's."""
    rng = np.random.default_rng(seed)
    # One factor scales all four of a player's times, and each test then varies a little by itself.
    fitness = rng.uniform(0.45, 1.2, (players, 1))
    fresh_values = rng.uniform(0.05, 0.9, players)
    test_noise = rng.uniform(0.85, 1.15, (players, len(DEFENSES)))
    recovery = rng.uniform(1.7, 4.7, players)
    return Roster(
        names=tuple(str(number) for number in range(1, players + 1)),
        values=np.outer(fresh_values, LEVEL_SHARES),
        exhaustion=fitness * _TYPICAL_EXHAUSTION * test_noise,
        recovery=recovery,
    )
