"""A game's clock and rules, and the position rule as lineups and as the card's constraints."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.fatigue import random_roster
from helpers.game import Game, defense_weights

ROLES = ["G", "F", "C", "G/F", "F/C", "G/F/C"]


def test_breaks_fall_between_periods():
    assert Game(4, 12, timeouts={6: 1.5}).rests == {6: 1.5, 12: 2, 24: 15, 36: 2}
    assert Game(3, 10).rests == {10: 2, 20: 2}


@pytest.mark.parametrize(
    ("max_swaps", "break_swaps", "in_the_break"),
    [(1, None, None), (1, 3, 3), (2, 0, 2), (None, 1, None)],
)
def test_a_break_allows_at_least_the_changes_of_live_play(max_swaps, break_swaps, in_the_break):
    game = Game(max_swaps=max_swaps, break_swaps=break_swaps)
    assert game.swaps_before(19) == max_swaps
    assert game.swaps_before(20) == in_the_break


def test_the_rules_for_part_of_a_roster_leave_out_what_it_lacks():
    roster = replace(random_roster(4), positions=("G", "G", "F", "C"))
    part = roster.select("123")
    game = Game(on_court=2, lineups=["12", "14"], positions={"g": (1, 2), "C": (0, 1)})
    assert game.among(roster, part) == Game(
        on_court=2, lineups=[["1", "2"]], positions={"G": (1, 2)}
    )
    with pytest.raises(ValueError, match="1 at C, and nobody is available"):
        replace(game, positions={"C": (1, 1)}).among(roster, part)
    with pytest.raises(ValueError, match="holds a player who is absent"):
        replace(game, lineups=["14"]).among(roster, part)


@pytest.mark.parametrize(
    "rules",
    [{"periods": 0}, {"minutes": 12.5}, {"minutes": 500}, {"timeouts": {40: 1}}, {"max_swaps": -1}],
)
def test_impossible_games_are_refused(rules):
    with pytest.raises(ValueError, match="got"):
        Game(**rules)


@pytest.mark.parametrize(
    ("league", "periods", "minutes", "on_court", "foul_limit", "timeouts"),
    [
        ("NBA", 4, 12, 5, 6, 8),
        ("wnba", 4, 10, 5, 6, 4),
        ("fiba", 4, 10, 5, 5, 0),
        ("ncaa_men", 2, 20, 5, 5, 8),
        ("NCAA women", 4, 10, 5, 5, 4),
        ("high-school", 4, 8, 5, 5, 0),
        ("youth", 4, 8, 5, 5, 0),
        ("3x3", 1, 10, 3, None, 2),
    ],
)
def test_a_league_has_its_rule_books_clock(
    league, periods, minutes, on_court, foul_limit, timeouts
):
    game = Game.league(league)
    assert (game.periods, game.minutes, game.on_court) == (periods, minutes, on_court)
    assert game.foul_limit == foul_limit
    assert len(game.timeouts) == timeouts


def test_another_clock_drops_the_timeouts():
    assert not Game.league("nba", minutes=6).timeouts
    assert Game.league("nba", minutes=6, timeouts={3: 1}).timeouts == {3: 1}


def test_an_unknown_league_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"Unknown league 'nbl'.*fiba"):
        Game.league("nbl")


def test_a_mix_is_even_by_default_and_scaled_to_one():
    assert defense_weights().tolist() == [0.25] * 4
    assert defense_weights({"zone": 75, "full_court": 25}).tolist() == [0.25, 0, 0, 0.75]
    assert defense_weights([0, 0, 2, 2]).tolist() == [0, 0, 0.5, 0.5]


@pytest.mark.parametrize(
    "mix", [{"press": 1}, {}, [1, 1], [0] * 4, [2, -1, 0, 0], [np.nan, 1, 1, 1], [np.inf, 1, 1, 1]]
)
def test_a_bad_mix_is_refused(mix):
    with pytest.raises(ValueError, match="defense"):
        defense_weights(mix)


def can_fill(roles, limits):
    """Whether each player can take one of his roles so that every position is within limits."""
    return any(
        all(fewest <= assignment.count(role) <= most for role, (fewest, most) in limits.items())
        for assignment in product(*roles)
    )


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_the_constraints_pass_exactly_the_lineups_that_can_fill_the_positions(data):
    others = data.draw(st.lists(st.sampled_from(ROLES), min_size=5, max_size=5))
    roster = replace(random_roster(8), positions=("G", "F", "C", *others))
    ranges = st.sampled_from([(0, 1), (0, 2), (1, 1), (1, 3), (2, 2), (2, 5)])
    limits = data.draw(st.dictionaries(st.sampled_from("GFC"), ranges, min_size=1))
    members = list(combinations(range(8), 5))
    roles = roster.roles
    allowed = [can_fill([roles[player] for player in five], limits) for five in members]
    weights, most = Game(positions=limits).position_limits(roster)
    assert (most >= weights[:, members].sum(axis=2).T).all(axis=1).tolist() == allowed


def test_sizes_run_from_point_guard_to_centre():
    roster = replace(random_roster(5), positions=("Point guard", "g-f", "4", "Post", ""))
    assert roster.sizes.tolist() == [1, 2.5, 4, 5, 2.75]


@pytest.mark.parametrize(
    ("roles", "positions", "message"),
    [
        (None, {"G": (1, 2)}, "the roster gives no positions"),
        ("GGFFCC", {"PG": (1, 2)}, "no player's position. The roster has C, F, G"),
        ("GGFFCC", {"G": 2}, "the fewest and most for each"),
        ("GGFFCC", {"G": (2, 1)}, "The most at G"),
    ],
)
def test_a_limit_that_cannot_be_meant_is_refused(roles, positions, message):
    roster = replace(random_roster(6), positions=roles)
    with pytest.raises(ValueError, match=message):
        Game(positions=positions).allowed_lineups(roster)


@pytest.mark.parametrize("typed", ["Point guard", "point  GUARD ", "POINTGUARD"])
def test_a_position_of_two_words_is_found_however_it_is_spaced(typed):
    roster = replace(random_roster(6), positions=["Point guard"] * 2 + ["Wing"] * 4)
    assert len(Game(positions={typed: (1, 1)}).allowed_lineups(roster)) == 2
