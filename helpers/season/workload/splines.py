"""Smooth curves that start at zero, and their posterior given some evidence.

A curve's slope runs straight from each of `KNOTS` equally spaced knots to the next, and the slopes
at the knots are its coefficients. The prior takes nearby slopes to be alike, and all to be near
zero, so where data are thin a curve levels off and does not chase them. How large a curve may be
is not set beforehand: the posterior averages over `SIZES`, each weighted by how well it fits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.integrate import cumulative_trapezoid
from scipy.linalg import block_diag
from scipy.special import softmax

from .curve import CURVES, Estimate

KNOTS = 8
MEMORY = 0.5
"""Two slopes this share of the support apart have a prior correlation of 1/e."""
SIZES = (1, 2, 4, 8, 16, 32)
"""The prior standard deviation of a slope, in points over the whole support."""
EARLY_SIZES = {"in_stint": (16, 32, 64), "in_game": (0, 8, 32)}
EARLY_SHARE = 0.15
"""A quick change at the start, which dies away over this share of the support, has sizes of its
own. Otherwise a steep warm-up would be taken as licence for the rest of the curve to wander.
The NBA's warm-up has a size of about 30. The prior leaves room for one like it, of either sign, so
that a league with few games does not seem to rule it out."""
PLAIN_SD = 10
"""The prior standard deviation of a coefficient that belongs to no curve. It is all but flat."""


def in_columns(
    values: ArrayLike, columns: np.ndarray, width: int | None = None
) -> sparse.csr_array:
    """A matrix with a row for each stint, which has the `values` in its (stints, k) `columns`."""
    stints, entries = columns.shape
    values = np.broadcast_to(values, columns.shape).astype(float, order="C")
    row_starts = entries * np.arange(stints + 1)
    shape = (stints, width or columns.max() + 1)
    # The copy keeps SciPy from sorting the caller's `columns` in place.
    matrix = sparse.csr_array((values.ravel(), columns.flatten(), row_starts), shape)
    matrix.check_format()  # Otherwise nothing would notice a column that is out of range.
    return matrix


@dataclass(frozen=True)
class Spline:
    """The `KNOTS` basis curves from zero to `support` minutes. They are level after that."""

    support: int

    def at(self, minutes: np.ndarray) -> np.ndarray:
        """(..., knots) their values."""
        return self._values[self._seconds(minutes)]

    def area(self, start: np.ndarray, minutes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(stints, knots) their integrals over so many `minutes`, summed over a stint's players.

        Each player has his own (stints, players) `start`, and one of the (players,) `weights`.
        """
        return self._area_to(start + minutes, weights) - self._area_to(start, weights)

    def _area_to(self, minutes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        seconds = self._seconds(minutes)
        remainder = minutes - seconds / 60
        # Sparse products add up the tables' rows without making an array for each player.
        to_the_second = in_columns(weights, seconds, len(self._areas)) @ self._areas
        beyond = in_columns(weights * remainder, seconds, len(self._values)) @ self._values
        return to_the_second + beyond

    def _seconds(self, minutes: np.ndarray) -> np.ndarray:
        return np.rint(60 * np.minimum(minutes, self.support)).astype(int)

    @cached_property
    def _values(self) -> np.ndarray:
        """(seconds, knots) at every second of the support."""
        place = np.linspace(0, KNOTS - 1, 60 * self.support + 1)
        slopes = np.maximum(1 - abs(place[:, None] - np.arange(KNOTS)), 0)
        return cumulative_trapezoid(slopes, place / (KNOTS - 1), axis=0, initial=0)

    @cached_property
    def _areas(self) -> np.ndarray:
        return cumulative_trapezoid(self._values, dx=1 / 60, axis=0, initial=0)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What some games say of coefficients b: `moments` is normal about `response` @ b."""

    moments: np.ndarray  # (terms,)
    response: np.ndarray  # (terms, terms)
    variance: np.ndarray  # (terms, terms) of the moments

    @classmethod
    def clustered(
        cls,
        instruments: np.ndarray,
        regressors: np.ndarray,
        outcome: np.ndarray,
        exposure: np.ndarray,
        game: np.ndarray,
    ) -> "Evidence":
        """From (rows, terms) instruments and regressors, and (rows,) of everything else.

        The variance has the shape that independent rows would give, each in proportion to its
        `exposure`. Its size is taken from the spread between games, within which rows may depend
        on each other. Estimating the shape too would take many more games.
        """
        by_game = pd.DataFrame(instruments * outcome[:, None]).groupby(game).sum().to_numpy()
        shape = (instruments.T * exposure) @ instruments
        spread = np.linalg.pinv(shape, hermitian=True) @ by_game.T @ by_game
        size = np.trace(spread) / max(np.linalg.matrix_rank(shape, hermitian=True), 1)
        return cls(by_game.sum(axis=0), instruments.T @ regressors, size * shape)


def posterior(evidence: Sequence[Evidence]) -> Estimate:
    """The coefficients, given independent evidence. The knots of the `CURVES` come first."""
    moments = np.sum([part.moments for part in evidence], axis=0)
    response = np.sum([part.response for part in evidence], axis=0)
    variance = np.sum([part.variance for part in evidence], axis=0)
    weighted = response.T @ np.linalg.pinv(variance, hermitian=True)
    information = weighted @ response
    score = weighted @ moments

    priors = _prior_covariances(len(score))  # (priors, terms, terms)
    covariances = np.linalg.inv(np.linalg.inv(priors) + information)
    means = covariances @ score
    shrinkage = np.linalg.slogdet(covariances).logabsdet - np.linalg.slogdet(priors).logabsdet
    weights = softmax((means @ score + shrinkage) / 2)  # by marginal likelihood

    mean = weights @ means
    between_priors = (weights * (means - mean).T) @ (means - mean)
    covariance = np.tensordot(weights, covariances, axes=1) + between_priors
    return Estimate(mean, np.linalg.cholesky(covariance))


@cache
def _prior_covariances(terms: int) -> np.ndarray:
    """One for each way to give each curve one of the `SIZES` and one of the `EARLY_SIZES`."""
    knots = np.linspace(0, 1, KNOTS)
    lasting = np.exp(-abs(knots[:, None] - knots) / MEMORY)
    early = lasting * np.exp(-(knots[:, None] + knots) / EARLY_SHARE)

    def choices(curve: str) -> list[np.ndarray]:
        sizes = product(SIZES, EARLY_SIZES[curve])
        return [size**2 * lasting + early_size**2 * early for size, early_size in sizes]

    plain = PLAIN_SD**2 * np.eye(terms - len(CURVES) * KNOTS)
    return np.array([block_diag(*blocks, plain) for blocks in product(*map(choices, CURVES))])
