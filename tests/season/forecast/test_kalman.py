"""The filter on three states, against sums by hand."""

import numpy as np
import pytest
from scipy import sparse, stats

from helpers.season.forecast.kalman import KalmanFilter, Prior


@pytest.fixture
def belief():
    """Three states of variance 4, after the first two were seen to add up to 5, give or take √2."""
    belief = KalmanFilter([Prior(0.0, 2, memory_days=10)] * 3)
    belief.update(sparse.csr_array([[1.0, 1, 0]]), np.array([5.0]), np.array([2.0]))
    return belief


def test_an_observed_sum_is_shared_between_its_states(belief):
    np.testing.assert_allclose(belief.mean, [2, 2, 0])
    total_and_difference = belief.estimate(np.array([[1.0, 1, 0], [1, -1, 0]]))
    np.testing.assert_allclose(total_and_difference.variance, [1.6, 8])


def test_states_that_are_not_observed_return_to_their_prior(belief):
    belief.predict(1000)
    np.testing.assert_allclose(belief.mean, 0, atol=1e-12)
    np.testing.assert_allclose(belief.covariance, 4 * np.eye(3), atol=1e-12)


def test_a_state_drifts_back_to_a_prior_mean_that_is_not_zero():
    belief = KalmanFilter([Prior(2.5, 1, memory_days=10)])
    belief.update(np.ones((1, 1)), np.array([0.5]), 1)
    belief.predict(10)
    np.testing.assert_allclose(belief.mean, 2.5 - np.exp(-1))


def test_an_estimate_for_later_is_what_waiting_gives(belief):
    design = np.array([[1.0, 1, 0], [1, -1, 2]])
    foreseen = belief.estimate(design, days=[7, 7])
    belief.predict(7)
    np.testing.assert_allclose(foreseen, belief.estimate(design))


def test_a_dropped_state_starts_afresh_and_leaves_the_others_alone(belief):
    belief.track(np.array([1, 2]))
    belief.track(np.array([0, 1, 2]))
    np.testing.assert_allclose(belief.mean, [0, 2, 0])
    np.testing.assert_allclose(belief.covariance, np.diag([4, 2.4, 4]))


def test_a_refitted_prior_sd_matches_filters_that_had_each_sd_from_the_start():
    rng = np.random.default_rng(0)
    design = rng.normal(size=(6, 4))
    observed = design @ [5, -6, 4, 1] + rng.normal(size=6)

    def fitted(sd):
        belief = KalmanFilter([Prior(0.0, sd)] * 3 + [Prior(1.0, 2)])
        belief.update(design, observed, 1.0)
        return belief

    def likelihood(sd):
        covariance = design @ np.diag([sd**2] * 3 + [4]) @ design.T + np.eye(6)
        return stats.multivariate_normal(design[:, 3], covariance).pdf(observed)

    sds = np.array([1.0, 3, 9])
    prior = np.array([0.5, 0.3, 0.2])
    posterior = prior * [likelihood(sd) for sd in sds]
    expected = fitted(np.sqrt(np.average(sds**2, weights=posterior)))

    belief = fitted(2.0)
    belief.refit_prior_sd(np.arange(3), sds, np.log(prior))
    np.testing.assert_allclose(belief.mean, expected.mean)
    np.testing.assert_allclose(belief.covariance, expected.covariance)
