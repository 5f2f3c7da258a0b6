from dataclasses import replace

import numpy as np
import pytest

from helpers import Game, rotation_card
from helpers.card import RatedRoster, limit_costs


def test_the_costs_agree_with_planning_again():
    roster = RatedRoster("ABCDEFG", [8, 3, 2, 1, 0, -2, -4], max_minutes=[12, *[np.inf] * 6])
    game = Game(2, 10, max_swaps=None)

    def plan(roster=roster, **rules):
        return rotation_card(roster, game, advice=False, min_stint=2, **rules)

    card = plan(apart=[["B", "C"]])
    gains = limit_costs(card)["gain"]
    assert gains["Pairs kept apart"] == pytest.approx(
        plan().expected_margin - card.expected_margin, abs=0.05
    )
    longer = plan(replace(roster, max_minutes=[14, *[np.inf] * 6]), apart=[["B", "C"]])
    two_more_minutes = longer.expected_margin - card.expected_margin
    assert two_more_minutes > 0.5
    assert gains["A: at most 12 minutes"] == pytest.approx(two_more_minutes, rel=0.15)
