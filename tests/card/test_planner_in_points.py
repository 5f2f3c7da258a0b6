"""Cards in points, and the rules that both value models share, against every possible schedule."""

from dataclasses import replace

import numpy as np
import pytest

from helpers import TEMPLATES, Game, read_roster, rotation_card
from helpers.card import RatedRoster
from helpers.fatigue import random_roster
from helpers.season.workload import league_curve
from helpers.season.workload.curve import Estimate
from tests.card.brute_force import as_sets, best_total, is_legal, legal_games, points_of

GAME = Game(2, 4, max_swaps=None, on_court=2)


def bumpy_curve(rng):
    """Neither smooth nor monotone, so that the planner can lean on no shape."""

    def estimate():
        return Estimate(np.append(0, rng.normal(0, 8, 8)), np.zeros((9, 1)))

    return replace(league_curve(), in_stint=estimate(), in_game=estimate())


def coachs_rules(rng):
    choices = {
        "max_stint": 3,
        "max_minutes": 5,
        "max_substitutions": int(rng.integers(2, 5)),
        "max_stoppages": int(rng.integers(2, 4)),
        "each_half": True,
        "always_one_of": [["1", "4"]],
        "out_until_halftime": ["2"],
        "min_rest": 2,
    }
    rules = {name: choice for name, choice in choices.items() if rng.random() < 0.35}
    if "max_minutes" not in rules and rng.random() < 0.25:
        rules["equal_time"] = True
    return rules | {"min_stint": 2}


@pytest.mark.parametrize("seed", range(14))
def test_a_card_in_points_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    roster = RatedRoster("1234", rng.normal(0, 2, 4).round(2))
    curve = bumpy_curve(rng)
    rules = coachs_rules(rng)
    totals = [points_of(roster, GAME, curve, each) for each in legal_games(roster, GAME, rules)]
    if not totals:
        with pytest.raises(ValueError, match="cannot all hold"):
            rotation_card(roster, GAME, curve=curve, advice=False, **rules)
        return
    card = rotation_card(roster, GAME, curve=curve, advice=False, **rules)
    assert is_legal(roster, GAME, rules, card.schedule)
    by_formula = points_of(roster, GAME, curve, as_sets(roster, card.schedule))
    assert card.expected_margin == pytest.approx(by_formula)
    assert card.expected_margin - 1e-6 <= max(totals) <= card.upper_bound + 1e-6
    assert card.gap_points <= 0.05


@pytest.mark.parametrize("seed", range(20, 26))
def test_a_treadmill_card_keeps_the_same_rules(seed):
    roster = random_roster(4, seed)
    rules = coachs_rules(np.random.default_rng(seed))
    best = best_total(roster, GAME, rules)
    if best == -np.inf:
        with pytest.raises(ValueError, match="cannot all hold"):
            rotation_card(roster, GAME, **rules)
        return
    card = rotation_card(roster, GAME, **rules)
    assert is_legal(roster, GAME, rules, card.schedule)
    assert card.expected_total == pytest.approx(best)


def test_a_constant_added_to_every_rating_moves_the_margin_and_not_the_rotation():
    roster = RatedRoster("ABCDEFGHI", np.linspace(4, -3, 9))
    game = Game.league("fiba")
    card = rotation_card(roster, game)
    shifted = rotation_card(replace(roster, ratings=roster.ratings + 1.7), game)
    assert (card.schedule == shifted.schedule).all()
    assert shifted.expected_margin - card.expected_margin == pytest.approx(5 * 1.7)


def test_equal_time_goes_by_the_windows_and_yields_to_a_players_own_limit():
    roster = RatedRoster("ABCDEFGHI", np.linspace(4, -3, 9), max_minutes=[4, *[np.inf] * 8])
    card = rotation_card(roster, Game.league("youth"), equal_time=True)
    minutes = card.schedule.sum(axis=1)
    assert minutes[0] == 4
    assert sorted(minutes[1:]) == [16, *[20] * 7]


def test_a_few_stoppages_still_give_a_card_that_a_coach_knows():
    roster = read_roster(TEMPLATES / "team.csv")
    card = rotation_card(roster, Game.league("fiba"), max_stoppages=6)
    assert card.stoppages <= 6
    assert card.schedule[:5, [0, -1]].all()
    assert abs(card.minutes - roster.usual_minutes).max() <= 8


def test_low_fitness_costs_points_and_never_gains_any():
    roster = RatedRoster("ABCDE", np.zeros(5))
    game = Game(4, 10, max_swaps=None)
    margins = [
        rotation_card(
            replace(roster, fitness=np.full(5, fitness)), game, advice=False
        ).expected_margin
        for fitness in (0.5, 1, 1.5)
    ]
    assert margins[0] > margins[1] > margins[2]
    assert margins[1] == pytest.approx(rotation_card(roster, game, advice=False).expected_margin)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"max_stint": 0}, "max_stint"),
        ({"max_minutes": "30"}, "max_minutes"),
        ({"max_substitutions": -1}, "max_substitutions"),
        ({"max_stoppages": 2.5}, "max_stoppages"),
        ({"equal_time": "no"}, "True or False"),
        ({"opponent_margin": float("nan")}, "opponent_margin"),
        ({"always_one_of": ["A", "B"]}, "lists of pairs"),
        ({"each_half": True}, "has a halftime"),
    ],
)
def test_bad_rules_are_refused(rules, message):
    with pytest.raises(ValueError, match=message):
        rotation_card(RatedRoster("ABCD", np.zeros(4)), Game.league("3x3"), **rules)
