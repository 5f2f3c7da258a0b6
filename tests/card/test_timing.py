"""The price of a coach's timing, against sums done by hand."""

import numpy as np
import pytest

from helpers.card import price_rotations
from helpers.season.workload import league_curve

NO_CHANGES = np.ones((5, 8), bool)
TWO_FIVES = np.repeat([np.arange(8) % 4 < 2, np.arange(8) % 4 >= 2], 5, axis=0)
IN_STINT = np.array([[0, 1, 2, 3, 0, 1, 2, 3], [0, 1, 0, 1, 0, 1, 0, 1]]) + 0.5
IN_GAME = np.array([[0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 0, 1, 2, 3, 2, 3]]) + 0.5
"""The clocks of those on court in those two games, in the middle of each minute."""


def by_hand(curve):
    return 5 * (curve.effect(IN_STINT, IN_GAME) - curve.typical).sum(axis=1).mean() / 48


def test_a_coachs_price_is_the_mean_of_his_games_with_the_spread_of_the_curves_draws():
    curve = league_curve()
    row = price_rotations({"Ana": [NO_CHANGES, TWO_FIVES]}, curve).loc["Ana"]
    assert (row["minutes"], row["substitutions"]) == (8, 7.5)
    assert row["points"] == pytest.approx(by_hand(curve))
    ends = np.quantile([by_hand(each) for each in curve.draws(2000)], [0.025, 0.975])
    np.testing.assert_allclose(row[["low", "high"]], ends, atol=0.05)
