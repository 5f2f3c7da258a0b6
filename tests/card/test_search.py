import numpy as np
import pytest

from helpers import Game, rotation_card
from helpers.card.constraints import any_schedule
from helpers.card.search import Effort, optimize
from helpers.card.worth import worth_of
from helpers.fatigue import Schedule, expected_by_minute, random_roster
from tests.card.brute_force import as_rules, is_legal, solvable_case

LEAST_EFFORT = Effort(beam_work=0, pricing_steps=1, repricing_steps=1)
"""A beam of one partial schedule, at prices that are only a first guess."""


def starved(roster, game, options):
    """The whole game's schedule, total and upper bound at the least effort."""
    rules = as_rules(roster, game, options)
    worth = worth_of(roster, game, rules.situation, None, rules.is_absent)
    solution = optimize(rules, worth, LEAST_EFFORT, any_schedule(rules))
    schedule = np.hstack([rules.situation.grid, solution.schedule])
    by_minute = expected_by_minute(roster, game, Schedule(schedule))
    already_earned = by_minute[: rules.minutes_played].sum()
    return schedule, by_minute.sum(), already_earned + solution.upper_bound


@pytest.mark.parametrize("seed", range(30, 42))
def test_the_bound_and_the_rules_hold_when_the_search_is_starved(seed):
    roster, game, rules, best = solvable_case(seed)
    schedule, total, bound = starved(roster, game, rules)
    assert total - 1e-9 <= best <= bound + 1e-9
    assert is_legal(roster, game, rules, schedule)


def test_a_starved_search_that_misses_the_best_card_leaves_room_for_it():
    roster = random_roster(8)
    game = Game(1, 12, max_swaps=2)
    best = rotation_card(roster, game, min_stint=3).expected_total
    _, total, bound = starved(roster, game, {"min_stint": 3})
    assert total < best < bound
