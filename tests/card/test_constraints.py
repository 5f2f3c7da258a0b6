from dataclasses import replace

import numpy as np
import pytest

from helpers import Game, rotation_card
from helpers.card.constraints import any_schedule
from helpers.fatigue import random_roster
from tests.card.brute_force import as_rules, is_legal, solvable_case


@pytest.mark.parametrize("seed", range(30, 42))
def test_the_integer_programs_schedule_is_legal(seed):
    roster, game, options, _ = solvable_case(seed)
    rules = as_rules(roster, game, options)
    schedule = np.hstack([rules.situation.grid, any_schedule(rules)])
    assert is_legal(roster, game, options, schedule)


def test_a_clash_names_its_rules_and_no_others():
    roster = replace(random_roster(8), max_minutes=np.array([2, *[9] * 7]))
    with pytest.raises(ValueError, match="cannot all hold") as error:
        rotation_card(roster, Game(1, 10, starters=["1"]), min_stint=3, apart=[("2", "3")])
    _, names = str(error.value).split(": ")
    assert set(names.rstrip(".").split("; ")) == {
        "1 among the starters",
        "min_stint=3",
        "max_minutes for 1 (2 to play)",
    }
