"""A regular grid over probability distributions, with linear interpolation between its points."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np
from scipy import sparse

JUST_UNDER_ONE = 1 - 1e-13
"""Keeps a cumulative probability of 1 inside the last cell, whose corners are all on the grid."""


class SimplexGrid:
    """The distributions over `levels` outcomes whose probabilities are multiples of 1 / steps.

    `steps` is the largest that gives at most `max_points` points, and at least 1. Interpolation
    uses the Freudenthal triangulation, as in Lovejoy (1991). It works on coordinates: cumulative
    probabilities times `steps`, without the last one, which never varies.
    """

    def __init__(self, levels: int, max_points: int) -> None:
        dimensions = levels - 1
        steps = 1
        while dimensions and comb(steps + 1 + dimensions, dimensions) <= max_points:
            steps += 1
        self._steps = steps

        choices = combinations_with_replacement(range(steps + 1), dimensions)
        coordinates = np.array(list(choices), int)
        self.size = len(coordinates)
        self.points = np.diff(coordinates / steps, prepend=0, append=1)
        """(points, levels): the distributions on the grid."""

        # Read as digits in base steps + 1, a point's coordinates give its place in a look-up table.
        self._strides = (steps + 1) ** np.arange(dimensions)
        self._point_at = np.zeros((steps + 1) ** dimensions, int)
        self._point_at[coordinates @ self._strides] = np.arange(self.size)

    def corners(self, distributions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the points around each distribution, and weights that average them to it.

        The argument and both results are (..., levels).
        """
        cumulative = distributions[..., :-1].cumsum(axis=-1)
        coordinates = (cumulative * self._steps).clip(0, self._steps * JUST_UNDER_ONE)
        rounded_down = coordinates.astype(int)
        fractions = coordinates - rounded_down

        # The first corner has every coordinate rounded down. Each further corner rounds one more
        # of them up, starting from the largest fraction.
        largest_first = fractions.argsort(axis=-1, kind="stable")[..., ::-1]
        first_corner = (rounded_down @ self._strides)[..., None]
        offsets = np.concatenate([first_corner, self._strides[largest_first]], axis=-1)
        corners = self._point_at[offsets.cumsum(axis=-1)]

        sorted_fractions = np.take_along_axis(fractions, largest_first, axis=-1)
        weights = -np.diff(sorted_fractions, prepend=1, append=0)
        return corners, weights

    def interpolation_matrix(self, distributions: np.ndarray) -> sparse.csr_array:
        """The `corners` of (players, rows, levels) as a matrix with one block for each player.

        It is (players · rows, players · points), and turns values at the points into values at
        the distributions.
        """
        players, rows, levels = distributions.shape
        corners, weights = self.corners(distributions)
        block_starts = self.size * np.arange(players)
        columns = corners + block_starts[:, None, None]
        row_starts = np.arange(0, columns.size + 1, levels)
        shape = (players * rows, players * self.size)
        return sparse.csr_array((weights.ravel(), columns.ravel(), row_starts), shape)
