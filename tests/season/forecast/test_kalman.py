"""The plain filter against sums by hand, and the grouped one against the plain one."""

import numpy as np
import pytest
from scipy import sparse, stats

from helpers.season.forecast.kalman import GroupedFilter, KalmanFilter, Prior


@pytest.fixture
def belief():
    """Three states of variance 4, after the first two were seen to add up to 5, give or take √2."""
    belief = KalmanFilter([Prior(0.0, 2, memory_days=10)] * 3)
    belief.update(np.array([[1.0, 1, 0]]), np.array([5.0]), np.array([2.0]))
    return belief


def test_an_observed_sum_is_shared_between_its_states(belief):
    np.testing.assert_allclose(belief.mean, [2, 2, 0])
    total_and_difference = np.array([[1.0, 1, 0], [1, -1, 0]])
    covariance = total_and_difference @ belief.covariance @ total_and_difference.T
    np.testing.assert_allclose(np.diag(covariance), [1.6, 8])


def test_states_that_are_not_observed_return_to_their_prior(belief):
    belief.predict(1000)
    np.testing.assert_allclose(belief.mean, 0, atol=1e-12)
    np.testing.assert_allclose(belief.covariance, 4 * np.eye(3), atol=1e-12)


def test_a_state_drifts_back_to_a_prior_mean_that_is_not_zero():
    belief = KalmanFilter([Prior(2.5, 1, memory_days=10)])
    belief.update(np.ones((1, 1)), np.array([0.5]), 1)
    belief.predict(10)
    np.testing.assert_allclose(belief.mean, 2.5 - np.exp(-1))


MEMBERS, CONSTANTS = 9, 2
OWN = Prior(0, 2, memory_days=30)
PRIORS = [Prior(1, 3), Prior(0, 0.5)]


def filters(groups, observed_together, batch_size=5):
    """A grouped and a whole filter, after some days on each of which some members are seen."""
    rng = np.random.default_rng(0)
    grouped = GroupedFilter(MEMBERS, OWN, PRIORS)
    grouped.regroup(np.array(groups))
    whole = KalmanFilter([OWN] * MEMBERS + PRIORS)
    for seen in observed_together:
        members = np.array([rng.permutation(seen)[:3] for _ in range(5)])
        weights = rng.normal(size=members.shape)
        columns = rng.normal(size=(5, CONSTANTS + 1))
        grouped.predict(4)
        grouped.update(np.arange(5) // batch_size, members, weights, columns, np.full(5, 0.3))
        own = np.einsum("ok,okm->om", weights, np.eye(MEMBERS)[members])
        whole.predict(4)
        whole.update(np.hstack([own, columns[:, :-1]]), columns[:, -1], 0.3)
    return grouped, whole


def whole_covariance(grouped):
    each = sparse.eye_array(MEMBERS + CONSTANTS, format="csr")
    return grouped.covariance(each, each)


def test_groups_that_are_never_observed_together_lose_nothing():
    grouped, whole = filters([1, 0, 1, 0, 1, 0, 1, 0, -1], [[0, 2, 4, 6], [1, 3, 5, 7]] * 3, 2)
    np.testing.assert_allclose(grouped.mean, whole.mean, atol=1e-9)
    np.testing.assert_allclose(whole_covariance(grouped), whole.covariance, atol=1e-9)

    design = np.random.default_rng(1).normal(size=(2, MEMBERS + CONSTANTS))
    mean, variance = grouped.estimate(sparse.csr_array(design))
    np.testing.assert_allclose(mean, design @ whole.mean)
    np.testing.assert_allclose(variance, np.diag(design @ whole.covariance @ design.T))


def test_a_member_who_moves_keeps_his_mean_and_variance():
    grouped, whole = filters([0, 0, 0, 0, 1, 1, 1, 1, 1], [range(9)])
    grouped.regroup(np.array([1, 0, 0, 0, 1, 1, 1, 1, -1]))
    np.testing.assert_allclose(grouped.mean, whole.mean)
    np.testing.assert_allclose(np.diag(whole_covariance(grouped)), np.diag(whole.covariance))


def test_a_refitted_prior_sd_is_the_likeliest():
    rng = np.random.default_rng(0)
    design = rng.normal(size=(30, 20))
    observed = design @ rng.normal(0, 0.4, 20) + rng.normal(size=30)
    belief = GroupedFilter(1, OWN, [Prior(0, 2)] * 20)
    belief.regroup(np.zeros(1, int))
    nobody = np.zeros((30, 1), int)
    columns = np.column_stack([design, observed])
    for step in range(50):  # Only the first step has anything to observe.
        belief.update(np.zeros(30), nobody, nobody, columns * (step == 0), np.ones(30))
        belief.refit_prior_sd(slice(20), usual_sd=2, usual_weight=0)

    def likelihood(sd):
        return stats.multivariate_normal(cov=sd**2 * design @ design.T + np.eye(30)).pdf(observed)

    likeliest = max(np.arange(0.2, 0.8, 0.005), key=likelihood)
    assert belief.prior_sd == pytest.approx(likeliest, abs=0.005)
