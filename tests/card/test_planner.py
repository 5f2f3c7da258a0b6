from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers import Game, rotation_card, solve_game
from helpers.fatigue import random_roster
from helpers.fatigue.hughes import division_one_roster
from tests.card.brute_force import best_total, is_legal, small_case


@pytest.mark.parametrize("seed", range(24))
def test_equal_to_brute_force(seed):
    roster, game, rules = small_case(seed)
    best = best_total(roster, game, rules)
    if best == -np.inf and "played" in rules:
        assert rotation_card(roster, game, **rules).broken
        return
    if best == -np.inf:
        with pytest.raises(ValueError, match="cannot all hold"):
            rotation_card(roster, game, **rules)
        return
    card = rotation_card(roster, game, **rules)
    assert is_legal(roster, game, rules, card.schedule)
    assert card.expected_total == pytest.approx(best, abs=1e-9)
    assert card.upper_bound >= best - 1e-6


def test_the_dissertations_half():
    roster = division_one_roster()
    game = Game(1, 20, max_swaps=None)
    card = rotation_card(roster, game)
    with_monitors = solve_game(roster, game).expected_total
    assert round(card.expected_total, 3) == 39.232
    assert card.upper_bound < with_monitors
    assert card.gap < 0.03


def test_the_absent_do_not_count_towards_the_limit_on_players():
    roster = random_roster(19)
    game = Game(1, 6, max_swaps=2)
    card = rotation_card(roster, game, absent=roster.names[:7], apart=[["1", "19"]])
    twelve = rotation_card(roster.select(roster.names[7:]), game)
    assert not card.schedule[:7].any()
    assert (card.schedule[7:] == twelve.schedule).all()


def test_a_limit_on_a_position_that_nobody_plays_is_refused():
    roster = replace(random_roster(7), positions=("G", "G", "G/F", "F", "F", "F", "C"))
    for solve in (rotation_card, solve_game):
        with pytest.raises(ValueError, match=r"PG, which is no player's position. .* C, F, G"):
            solve(roster, Game(1, 4, positions={"PG": (0, 1)}))
    # The only centre's absence does not make the rule a mistake, unless it asks for one.
    card = rotation_card(roster, Game(1, 4, positions={"c": (0, 1)}), absent=["7"])
    assert card.schedule.sum() == 20
    with pytest.raises(ValueError, match="cannot all hold: 1 to 1 at C; 7 absent"):
        rotation_card(roster, Game(1, 4, positions={"C": (1, 1)}), absent=["7"])


def test_twelve_players_with_rules_and_a_foul_out():
    roster = replace(
        random_roster(12, 7),
        positions=tuple("GFCGFGFCGFGF"),
        min_minutes=np.full(12, 4),
        max_minutes=np.full(12, 18),
    )
    game = Game(4, 6, 2, starters=list("12345"), positions={"G": (1, 3), "C": (0, 1)})
    rules = {
        "windows": range(0, 24, 2),
        "min_stint": 3,
        "min_rest": 2,
        "closers": ["1", "2"],
        "apart": [("6", "7")],
    }
    card = rotation_card(roster, game, **rules)
    assert is_legal(roster, game, rules, card.schedule)

    played = card.schedule[:, :16]
    rules |= {"played": played, "absent": roster.named(played[:, -1])[:1]}
    again = rotation_card(roster, game, **rules)
    assert (again.schedule[:, :16] == played).all()
    assert is_legal(roster, game, rules, again.schedule)


def test_units_of_value_and_number_of_levels_do_not_matter():
    roster = random_roster(7, 1).with_levels(5)
    game = Game(1, 8)
    card = rotation_card(roster, game)
    larger = rotation_card(replace(roster, values=1e4 * roster.values), game)
    assert (card.schedule == larger.schedule).all()
    assert card.gap < 0.03


@pytest.mark.parametrize(
    ("players", "game", "rules", "message"),
    [
        (19, Game(), {}, "at most 18 players"),
        (8, Game(4, 16), {}, "60 minutes"),
        (8, Game(), {"min_stint": 2.5}, "min_stint"),
        (8, Game(), {"windows": [41]}, "windows"),
        (8, Game(), {"windows": 4}, "windows"),
        (8, Game(), {"together": ["1", "2"]}, "pairs"),
        (8, Game(), {"closers": ["9"]}, "Unknown player '9'"),
        (8, Game(), {"absent": list("1234")}, "Only 4 players"),
        (8, Game(), {"played": np.ones((8, 3))}, "5 on court in minute 1"),
        (8, Game(lineups=["123"]), {}, "needs 5 players"),
    ],
)
def test_bad_input_is_refused(players, game, rules, message):
    with pytest.raises(ValueError, match=message):
        rotation_card(random_roster(players), game, **rules)


@pytest.mark.parametrize("pairs", [5, None, "12", [1, 2], [["1"]]])
def test_pairs_of_another_shape_are_refused(pairs):
    with pytest.raises(ValueError, match="lists of pairs"):
        rotation_card(division_one_roster(), Game(1, 4), together=pairs)


def rated(players):
    names = [f"P{number}" for number in range(players)]
    return pd.DataFrame({"player": names, "rating": np.linspace(4, -4, players)})


def test_equal_time_without_advice_is_mended_and_never_left_to_the_whole_program(monkeypatch):
    monkeypatch.setattr("helpers.card.search.LAST_STEPS", ())
    card = rotation_card(rated(9), Game.league("nba"), equal_time=True, advice=False)
    # Nine players share 240 minutes.
    assert sorted(card.minutes) == [26] * 3 + [27] * 6


def test_a_pair_changes_only_in_a_break_if_one_swap_is_allowed_in_play():
    card = rotation_card(rated(9), Game(2, 10, max_swaps=1), together=[["P4", "P5"]])
    assert (card.schedule[4] == card.schedule[5]).all()
    assert set(np.flatnonzero(np.diff(card.schedule[4])) + 1) <= {10}
    assert "P4 and P5 changed only in breaks" in card.rules_used
