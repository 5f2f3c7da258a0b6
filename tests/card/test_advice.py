"""With nothing but a league, a card looks like basketball; and the coach's own rules come first."""

from dataclasses import replace

import numpy as np
import pytest

import helpers
from helpers import Game, rotation_card
from helpers.card import RatedRoster
from helpers.game import LEAGUES
from helpers.paths import TEMPLATES
from tests.card.brute_force import is_legal

COLLEGE = Game.league("ncaa_men")


def team(size, **columns):
    return RatedRoster([f"P{rank}" for rank in range(size)], np.linspace(4, -4, size), **columns)


@pytest.mark.parametrize("league", LEAGUES)
def test_a_preset_alone_keeps_all_its_advice(league):
    game = Game.league(league)
    roster = team(4 if league == "3x3" else 10)
    card = rotation_card(roster, game)
    advice = game.advice
    limits = ("min_stint", "min_rest", "max_stint", "max_minutes", "max_substitutions", "each_half")
    assert is_legal(roster, game, {name: getattr(advice, name) for name in limits}, card.schedule)
    assert (card.schedule.sum(axis=1) >= advice.min_minutes).sum() >= min(8, len(roster))
    assert not card.notes
    if advice.first_five:
        for minute in (0, game.halftime, -1):
            assert card.schedule[:5, minute].all()


def test_a_treadmill_roster_is_as_coachable_in_a_league():
    card = rotation_card(helpers.read_roster(TEMPLATES / "roster.csv"), COLLEGE)
    assert 12 <= card.substitutions <= 22
    assert card.mean_stint >= 6
    assert card.expected_margin is None


def test_a_card_in_points_has_advice_outside_any_league():
    card = rotation_card(team(9), Game(4, 10))
    assert is_legal(card.roster, card.game, {"min_stint": 4, "min_rest": 3}, card.schedule)


def test_usual_minutes_are_limits_that_a_players_own_limit_replaces():
    usual = np.array([30, 30, 28, 26, 24, 22, 20, 16, 14, 2])
    roster = team(10, usual_minutes=usual, max_minutes=[34, *[np.inf] * 9])
    minutes = rotation_card(roster, COLLEGE).schedule.sum(axis=1)
    assert 30 < minutes[0] <= 34
    assert (minutes[1:] <= usual[1:]).all()

    short_handed = rotation_card(roster, COLLEGE, absent=["P1"])
    assert "raised by" in short_handed.notes[0]
    assert not short_handed.schedule[9].any()


@pytest.mark.parametrize("size", [5, 6])
def test_a_short_squad_gets_a_card_and_is_told_what_gave_way(size):
    card = rotation_card(team(size), COLLEGE)
    assert "does without: stints of at most 10 minutes" in card.notes[-1]


def test_stints_that_must_be_long_stay_within_those_that_were_measured():
    card = rotation_card(team(7), COLLEGE)
    assert is_legal(card.roster, COLLEGE, {"max_stint": 16}, card.schedule)
    assert "stints may last up to 16 minutes" in " ".join(card.notes)


@pytest.mark.parametrize(
    ("league", "changes", "times"),
    [("ncaa_women", {}, {0, 3, 5, 7}), ("youth", {}, {0, 4}), ("youth", {"minutes": 6}, {0, 3})],
)
def test_changes_come_at_set_times_in_each_period(league, changes, times):
    game = Game.league(league, **changes)
    schedule = rotation_card(team(10), game).schedule
    changed = np.flatnonzero(np.diff(schedule).any(axis=0)) + 1
    assert set(changed % game.minutes) <= times


def test_a_regulars_minutes_do_not_all_come_in_one_half():
    usual = [30, 28, 26, 24, 22, 18, 16, 14, 12, 12, 10]
    schedule = rotation_card(team(11, usual_minutes=usual), COLLEGE).schedule
    assert schedule[:9].reshape(9, 2, 20).any(axis=2).all()


def test_a_large_youth_squad_all_play_in_each_half():
    card = rotation_card(team(13), Game.league("youth"))
    assert card.schedule[:, :16].any(axis=1).all()
    assert card.schedule[:, 16:].any(axis=1).all()
    assert not card.notes


def test_the_coachs_rules_hold_where_they_clash_with_advice():
    rules = {
        "max_substitutions": 8,
        "min_stint": 6,
        "closers": ["P8"],
        "out_until_halftime": ["P0"],
    }
    card = rotation_card(team(9), COLLEGE, **rules)
    assert is_legal(card.roster, COLLEGE, rules, card.schedule)
    assert "does without" in card.notes[-1]
    assert "at most 8 substitutions" in card.rules_used


def test_a_clash_names_only_the_coachs_own_rules():
    with pytest.raises(ValueError, match="cannot all hold") as error:
        rotation_card(team(9), COLLEGE, closers=["P0", "P1"], apart=[["P0", "P1"]])
    named = set(str(error.value).split(": ")[1].rstrip(".").split("; "))
    assert named == {"P0 among the closers", "P1 among the closers", "P0 and P1 apart"}


@pytest.mark.parametrize("guard", ["G", "pg", "Guard"])
def test_a_position_column_counts_unasked(guard):
    roster = team(10, positions=[*"CCCFFFF", guard, guard, "F"])
    schedule = rotation_card(roster, COLLEGE).schedule
    assert schedule[7:9].any(axis=0).all()
    assert schedule[:3].sum(axis=0).max() == 2
    assert rotation_card(replace(roster, positions=None), COLLEGE).schedule[:3, 0].all()


def test_usual_minutes_between_two_windows_still_cover_a_youth_game():
    roster = team(9, usual_minutes=[23, 23, 19, 19, 19, 19, 15, 15, 15])
    card = rotation_card(roster, Game.league("youth"))
    assert (card.schedule.sum(axis=1) % 4 == 0).all()
    assert card.notes == ["To cover the game, the usual limits on minutes are raised by 1."]
