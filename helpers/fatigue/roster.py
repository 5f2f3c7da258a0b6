"""A team as the fatigue model sees it: what each player is worth, and how fast he tires."""

from dataclasses import dataclass, replace

import numpy as np

from ..checks import require_whole
from .endurance import DEFENSES, decay_matrix, recovery_matrix
from .squad import Squad

LEVEL_SHARES = (1, 2 / 3, 1 / 3)
"""The share of his value that a player keeps at High, Medium and Low, in Hughes (2017)."""

_TYPICAL_EXHAUSTION = (1.4, 3, 6, 11.5)
"""Minutes against each of DEFENSES, near those of the dissertation's fitter players."""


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
        self._check_shapes()
        self._check_numbers()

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

    def _check_shapes(self) -> None:
        players = len(self)
        if self.values.ndim != 2 or len(self.values) != players or self.levels < 2:
            raise ValueError("values needs a row for each player and two levels or more.")
        if self.exhaustion.shape != (players, len(DEFENSES)) or self.recovery.shape != (players,):
            raise ValueError("Each player needs four exhaustion times and one recovery time.")

    def _check_numbers(self) -> None:
        times = np.column_stack([self.exhaustion, self.recovery])
        has_valid_times = (np.isfinite(times) & (times > 0)).all(axis=1)
        has_valid_values = np.isfinite(self.values).all(axis=1)
        invalid = self.named(~(has_valid_times & has_valid_values))
        if invalid:
            raise ValueError(f"{invalid[0]!r} needs finite values and positive, finite test times.")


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
