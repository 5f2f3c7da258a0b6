"""The basis curves and their posterior."""

import numpy as np
import pytest
from scipy.integrate import quad_vec

from helpers.season.workload.splines import KNOTS, Evidence, Spline, posterior


@pytest.mark.parametrize(("start", "minutes"), [(0, 2), (3.21, 0.004), (9, 5), (13, 2)])
def test_areas_are_the_integrals_of_the_values(start, minutes):
    spline = Spline(12)
    expected, _ = quad_vec(lambda at: spline.at(np.array(at)), start, start + minutes, limit=50)
    [area] = spline.area(np.array([[start]]), minutes, weights=np.ones(1))
    np.testing.assert_allclose(area, expected, atol=1e-3)


def test_a_stints_area_is_the_weighted_sum_of_its_players():
    spline = Spline(12)
    start = np.array([[3.0, 0, 3], [11, 14, 0.5]])  # two players may have the same clock
    minutes = np.array([[2], [1.5]])
    weights = np.array([1, -1, 0.5])
    alone = [spline.area(start[:, [player]], minutes, np.ones(1)) for player in range(3)]
    together = spline.area(start, minutes, weights)
    np.testing.assert_allclose(together, np.dstack(alone) @ weights, atol=1e-12)


def test_precise_evidence_overrules_the_prior():
    true = np.random.default_rng(0).normal(0, 5, 2 * KNOTS + 1)
    identity = np.eye(2 * KNOTS + 1)
    estimate = posterior([Evidence(true, identity, 1e-6 * identity)])
    np.testing.assert_allclose(estimate.values, true, atol=1e-3)
    np.testing.assert_allclose(estimate.sd, 1e-3, rtol=1e-3)


def test_without_evidence_a_curve_is_level_and_wide():
    nothing = np.zeros((2 * KNOTS, 2 * KNOTS))
    knots = posterior([Evidence(np.zeros(2 * KNOTS), nothing, nothing)])
    at_the_end = knots[:KNOTS].combined(Spline(10).at(np.array([10])))
    assert at_the_end.values[0] == 0
    assert at_the_end.sd[0] > 10


def test_repeating_each_row_within_its_game_adds_no_information():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(500, 3))
    rows = [terms, terms, rng.normal(size=500), np.ones(500), np.arange(500)]
    once = Evidence.clustered(*rows)
    twice = Evidence.clustered(*(column.repeat(2, axis=0) for column in rows))
    np.testing.assert_allclose(twice.response, 2 * once.response)
    np.testing.assert_allclose(twice.variance, 4 * once.variance)
