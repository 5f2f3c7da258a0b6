from dataclasses import replace

import pytest

from helpers.card import compare_plans, in_blocks, stress_test
from helpers.fatigue import Schedule, simulate_games


def test_monitors_leave_out_the_absent_and_beat_the_card(card):
    plans = compare_plans(card, in_blocks(card), 9, seed=0)
    assert plans.monitored_players == 6
    assert plans.totals["Optimum"] > max(card.expected_total, plans.totals["Greedy"])


def test_monitors_are_priced_on_the_same_players(card):
    plans = compare_plans(card, in_blocks(card), 5, seed=0)
    # Five players have no substitution to make, so nothing that a monitor shows can help.
    assert plans.totals["Optimum"] == pytest.approx(plans.totals["Free card"])
    assert "Optimum (with monitors, 5 players)" in plans.table


def test_stress_agrees_with_simulated_games(card):
    table = stress_test(card, in_blocks(card), 0.25, seed=0)
    roster = card.roster
    unfit = replace(roster, exhaustion=0.75 * roster.exhaustion, recovery=1.25 * roster.recovery)
    press = replace(card.game, defense_mix=[3, 1, 1, 1])
    truths = {"All 25% less fit": (unfit, card.game), "Press 50% of the time": (roster, press)}
    for row, truth in truths.items():
        totals = simulate_games(*truth, Schedule(card.schedule), 4000).totals
        standard_error = totals.std() / len(totals) ** 0.5
        assert table.loc[row, "Card"] == pytest.approx(totals.mean(), abs=4 * standard_error)
