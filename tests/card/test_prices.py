import numpy as np
import pytest

from helpers import Game, rotation_card
from helpers.card import RatedRoster
from helpers.card.players import PlayerProblems
from helpers.card.prices import SmoothBound
from helpers.fatigue import random_roster


@pytest.mark.parametrize("counts_minutes", [False, True])
@pytest.mark.parametrize("roster", [random_roster(6), RatedRoster("123456", [3, 2, 1, 0, -1, -2])])
def test_the_gradient_is_the_slope_of_the_smooth_bound(roster, counts_minutes):
    rules = {"min_stint": 2, "max_minutes": 7, "max_stoppages": 4, "advice": False}
    card = rotation_card(roster, Game(2, 4, on_court=3), **rules)
    bound = SmoothBound(PlayerProblems(card.rules, card.worth, 10, counts_minutes))
    rng = np.random.default_rng(0)
    duals = rng.uniform(0, 1, len(bound.lowest_duals))
    step = 1e-3 * rng.normal(size=len(duals))
    _, gradient = bound.with_gradient(duals, 0.1)
    above, _ = bound.with_gradient(duals + step, 0.1)
    below, _ = bound.with_gradient(duals - step, 0.1)
    assert (above - below) / 2 == pytest.approx(gradient @ step, rel=0.01)
