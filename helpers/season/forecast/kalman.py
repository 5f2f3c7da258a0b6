"""A Kalman filter whose states each drift back towards their prior. It knows no basketball."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse, special

SPARSE_SHARE = 0.1
"""A product is faster as a sparse one if less than this share of a matrix is not zero."""


class Estimate(NamedTuple):
    """The mean and variance of some uncertain quantities, one entry for each."""

    mean: np.ndarray
    variance: np.ndarray


class Prior(NamedTuple):
    """What is believed of a state before anything is observed."""

    mean: float
    sd: float
    memory_days: float = np.inf
    """The time over which the state's correlation with its earlier self falls to 1/e."""


class KalmanFilter:
    """A normal belief about some states x, with mean `mean` and covariance P, `covariance`.

    A step's work grows with the square of the states, so only those listed in `tracked` are
    stored. They are the entries of `mean`, and the columns of every design matrix H.
    """

    def __init__(self, priors: Sequence[Prior]) -> None:
        self.prior_mean, prior_sd, memory_days = np.transpose(priors)
        self.prior_variance = prior_sd**2
        self.decay_rate = 1 / memory_days
        self.tracked = np.arange(len(priors))
        self.mean = self.prior_mean.copy()
        self.covariance = np.diag(self.prior_variance)

    def predict(self, days: int) -> None:
        """Let time pass: x ← x₀ + F(x − x₀) and P ← FPFᵀ + Q, where F and Q are diagonal.

        Q is just large enough that a state which is never observed returns to its prior.
        """
        retained, self.mean, process_variance = self._drift(days)
        self.covariance *= retained
        self.covariance *= retained[:, None]
        self.covariance[np.diag_indices_from(self.covariance)] += process_variance

    def _drift(self, days: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The diagonal of F, the mean after so many days, and the diagonal of Q."""
        retained = np.exp(-np.multiply.outer(days, self.decay_rate[self.tracked]))
        prior_mean = self.prior_mean[self.tracked]
        mean = prior_mean + retained * (self.mean - prior_mean)
        return retained, mean, (1 - retained**2) * self.prior_variance[self.tracked]

    def update(
        self, design: np.ndarray | sparse.csr_array, observed: np.ndarray, noise_variance: ArrayLike
    ) -> None:
        """Condition on observations y = Hx + noise, whose noise has the diagonal covariance R.

        With S = HPHᵀ + R and the gain K = PHᵀS⁻¹, the step is x ← x + K(y − Hx) and P ← P − KHP.
        Dividing both HP and y − Hx by the Cholesky factor of S avoids its inverse, and keeps P
        symmetric.
        """
        innovation = observed - design @ self.mean  # y − Hx
        cross_covariance = design @ self.covariance  # HP: (observations, states)
        innovation_covariance = design @ cross_covariance.T  # S, once R is added
        innovation_covariance[np.diag_indices(len(observed))] += noise_variance

        root = linalg.cholesky(innovation_covariance, lower=True)
        both = np.column_stack([innovation, cross_covariance])
        white = linalg.solve_triangular(root, both, lower=True, check_finite=False)
        white_innovation = white[:, 0]
        white_cross = white[:, 1:]
        self.mean += white_cross.T @ white_innovation
        self.covariance -= white_cross.T @ white_cross

    def refit_prior_sd(self, states: np.ndarray, sds: np.ndarray, log_prior: np.ndarray) -> None:
        """Estimate the sd τ of some states' shared prior, and believe as if it had always held.

        The states must not drift, and their prior mean must be zero. τ is one of `sds`, with the
        given `log_prior`. Dividing their belief by the old prior leaves what the observations say
        of them, which gives the likelihood of each τ. The new τ² is the posterior mean.
        """
        places = self.tracked.searchsorted(states)
        # Along these axes the states are independent, both before and after the observations.
        variance, axes = linalg.eigh(self.covariance[np.ix_(places, places)])
        mean = self.mean[places] @ axes
        observed_precision = 1 / variance - 1 / self.prior_variance[states]
        information = mean / variance

        precision = observed_precision + sds[:, None] ** -2.0  # (sds, states)
        log_likelihood = (information**2 / precision - np.log(precision * sds[:, None] ** 2)) / 2
        prior_variance = special.softmax(log_likelihood.sum(axis=1) + log_prior) @ sds**2
        new_variance = 1 / (observed_precision + 1 / prior_variance)

        # Every other state follows by its regression on these.
        slopes = self.covariance[:, places] @ axes / variance
        self.mean += slopes @ (new_variance * information - mean)
        self.covariance += slopes * (new_variance - variance) @ slopes.T
        self.prior_variance[states] = prior_variance

    def estimate(self, design: np.ndarray, days: ArrayLike = 0) -> Estimate:
        """The mean and variance of each row of Hx, as it will be after that row's `days`."""
        retained, mean, process_variance = self._drift(days)
        faded = design * retained
        is_sparse = np.count_nonzero(faded) < SPARSE_SHARE * faded.size
        cross_covariance = (sparse.csr_array(faded) if is_sparse else faded) @ self.covariance
        variance = cross_covariance * faded + design**2 * process_variance
        return Estimate((design * mean).sum(axis=1), variance.sum(axis=1))

    def track(self, states: np.ndarray) -> None:
        """Store only these states, given in rising order. New ones start from their prior.

        Dropping a state from a normal distribution changes nothing that is known of the others.
        """
        if np.array_equal(states, self.tracked):
            return
        _, new_places, old_places = np.intersect1d(states, self.tracked, return_indices=True)
        mean = self.prior_mean[states]
        mean[new_places] = self.mean[old_places]
        covariance = np.diag(self.prior_variance[states])
        covariance[np.ix_(new_places, new_places)] = self.covariance[np.ix_(old_places, old_places)]
        self.tracked = states
        self.mean = mean
        self.covariance = covariance
