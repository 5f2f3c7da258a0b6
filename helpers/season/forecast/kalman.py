"""Kalman filters whose states drift back towards their prior. They know no basketball."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse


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


def whitener(covariance: np.ndarray) -> np.ndarray:
    """The W for which WᵀW is the inverse of a covariance. It makes errors independent, of sd 1."""
    inverse_root, _ = linalg.lapack.dtrtri(np.linalg.cholesky(covariance), lower=True)
    return inverse_root


def _gain(
    covariance: np.ndarray, design: np.ndarray, noise_variance: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """The `whitener` W of the innovations, and WHP. The Kalman gain is (WHP)ᵀW."""
    cross = design @ covariance
    whiten = whitener(cross @ design.T + np.eye(len(design)) * noise_variance)
    return whiten, whiten @ cross


class KalmanFilter:
    """A normal belief about a few states x, with mean `mean` and covariance P, `covariance`."""

    def __init__(self, priors: Sequence[Prior]) -> None:
        self.prior_mean, self.prior_sd, self.memory_days = np.transpose(priors)
        self.mean = self.prior_mean.copy()
        self.covariance = np.diag(self.prior_sd**2)

    def predict(self, days: int) -> None:
        """Let time pass: x ← x₀ + F(x − x₀) and P ← FPFᵀ + Q, where F and Q are diagonal.

        Q is just large enough that a state which is never observed returns to its prior.
        """
        retained = np.exp(-days / self.memory_days)
        self.mean = self.prior_mean + retained * (self.mean - self.prior_mean)
        self.covariance *= np.outer(retained, retained)
        self.covariance += np.diag((1 - retained**2) * self.prior_sd**2)

    def update(
        self, design: np.ndarray, observed: np.ndarray, noise_variance: np.ndarray | float
    ) -> None:
        """Condition on observations y = Hx + noise, whose noise has the diagonal covariance R.

        With S = HPHᵀ + R and the gain K = PHᵀS⁻¹, the step is x ← x + K(y − Hx) and P ← P − KHP.
        """
        whiten, white_cross = _gain(self.covariance, design, noise_variance)
        self.mean += white_cross.T @ whiten @ (observed - design @ self.mean)
        self.covariance -= white_cross.T @ white_cross


class GroupedFilter:
    """A belief about y = Hu + Xg + noise, for very many states u and some hundreds of constants g.

    Each u is a member of one group. It starts at zero, and drifts. Were g known, u's filter would
    run on y − Xg. That filter is linear, so it runs on y and on each column of X instead. What it
    leaves unexplained of y is then regressed on what it leaves of X, which gives g.

    All of that is exact. The one approximation is that, given g, members of different groups are
    taken to be independent. So an update touches only the groups observed, while what links the
    groups, such as a level for each, is kept whole among the constants.

    A design has the columns of H and then those of X, as `mean` has u and then g.
    """

    def __init__(self, members: int, own: Prior, constants: Sequence[Prior]) -> None:
        self.members = members
        self.own = own
        self.prior_mean, self.prior_sd, _ = np.transpose(constants)
        self.group = np.full(members, -1)
        columns = len(constants) + 1  # those of X, and then y
        self._fits = np.zeros((members, columns))  # u's mean, were that column what is observed
        self._products = np.zeros((columns, columns))  # of what is left unexplained of each column
        self._explained = sparse.csr_array((members, members))  # u's prior covariance less its own
        self._solve()

    def regroup(self, group: np.ndarray) -> None:
        """Give each member's group, or −1 for none. One who moves keeps his mean and variance."""
        group = np.where(group < 0, group.max() + 1 + np.arange(self.members), group)
        if np.array_equal(group, self.group):
            return
        self.group = group
        is_in = sparse.eye_array(group.max() + 1, format="csr")[group]
        pairs = (is_in @ is_in.T).nonzero()
        self._explained = sparse.csr_array((self._explained[pairs], pairs), self._explained.shape)

    def predict(self, days: int) -> None:
        """Let time pass, in which u drifts as in `KalmanFilter`."""
        retained = np.exp(-days / self.own.memory_days)
        self._fits *= retained
        self._explained.data *= retained**2

    def update(
        self,
        batch: np.ndarray,
        members: np.ndarray,
        weights: np.ndarray,
        columns: np.ndarray,
        noise: np.ndarray,
    ) -> None:
        """Learn from some observations, which have a row each in every argument.

        They come in the order of their `batch`, and a batch should touch only a few groups. A row
        of H has the `weights` for the `members`. `columns` are those of X and then y, and `noise`
        is the variance of the noise.
        """
        starts = np.flatnonzero(np.diff(batch)) + 1
        batches = (np.split(array, starts) for array in (members, weights, columns, noise))
        unexplained = np.vstack(list(map(self._filter, *batches)))
        self._products += unexplained.T @ unexplained
        self._solve()

    def _filter(
        self, members: np.ndarray, weights: np.ndarray, columns: np.ndarray, noise: np.ndarray
    ) -> np.ndarray:
        """Take u's Kalman step on one batch, and give what it leaves unexplained, whitened."""
        explained = self._explained
        local = np.flatnonzero((np.unique(self.group[members])[:, None] == self.group).any(axis=0))
        design = np.zeros((len(members), len(local)))
        np.put_along_axis(design, local.searchsorted(members), weights, axis=1)

        # A member's row of the sparse matrix has an entry for each of his group, in their order.
        is_pair = self.group[local, None] == self.group[local]
        entries = (explained.indptr[local, None] + is_pair.cumsum(axis=1) - 1)[is_pair]
        covariance = self.own.sd**2 * np.eye(len(local))
        covariance[is_pair] -= explained.data[entries]

        whiten, white_cross = _gain(covariance, design, noise)
        unexplained = whiten @ (columns - design @ self._fits[local])
        self._fits[local] += white_cross.T @ unexplained
        explained.data[entries] += (white_cross.T @ white_cross)[is_pair]
        return unexplained

    def _solve(self) -> None:
        prior_precision = self.prior_sd**-2.0
        self._root = whitener(self._products[:-1, :-1] + np.diag(prior_precision))
        information = self._products[:-1, -1] + prior_precision * self.prior_mean
        self.constants = self._root.T @ (self._root @ information)
        self.mean = np.r_[self._fits @ np.r_[-self.constants, 1], self.constants]

    def refit_prior_sd(self, which: slice, usual_sd: float, usual_weight: float) -> None:
        """Estimate the sd of a prior, of mean zero, that some of the constants share.

        Its variance is their sum of squares over how many of them the observations have pinned
        down, where `usual_weight` imaginary ones have the `usual_sd`. The next update uses it,
        and repeating the two leads to the sd under which the observations are likeliest.
        """
        variance = (self._root[:, which] ** 2).sum(axis=0)
        pinned_down = np.sum(1 - variance / self.prior_sd[which] ** 2)
        sum_of_squares = np.sum(self.constants[which] ** 2) + usual_weight * usual_sd**2
        self.prior_sd[which] = np.sqrt(sum_of_squares / (pinned_down + usual_weight))

    def estimate(self, design: sparse.csr_array) -> Estimate:
        """The mean and variance of each row of a design."""
        own, with_members, loadings = self._errors(design)
        variance = (with_members * own).sum(axis=1) + (loadings**2).sum(axis=1)
        return Estimate(design @ self.mean, variance)

    def covariance(self, design: sparse.csr_array, other: sparse.csr_array) -> np.ndarray:
        """(rows, other rows) the covariance between the rows of two designs."""
        _, with_members, loadings = self._errors(design)
        other_own, _, other_loadings = self._errors(other)
        return with_members @ other_own.T + loadings @ other_loadings.T

    def _errors(self, design: sparse.csr_array) -> tuple[sparse.csr_array, ...]:
        """H, each row's covariance with u given g, and its loading on g's independent errors."""
        own = design[:, : self.members]
        loadings = (self._slopes(design) - (own @ self._fits)[:, :-1]) @ self._root.T
        return own, self.own.sd**2 * own - own @ self._explained, loadings

    def _slopes(self, design: sparse.csr_array) -> np.ndarray:
        """X: how far each row moves with each of the constants."""
        return design[:, self.members :].toarray()
