"""A game's clock and rules."""

from dataclasses import replace

import pytest

from helpers import Game
from helpers.fatigue import random_roster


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


def test_another_clock_drops_the_timeouts_and_scales_the_advice():
    game = Game.league("nba", minutes=6)
    assert not game.timeouts
    assert game.advice.max_minutes == Game.league("nba").advice.max_minutes / 2


def test_an_unknown_league_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"Unknown league 'nbl'.*fiba"):
        Game.league("nbl")
