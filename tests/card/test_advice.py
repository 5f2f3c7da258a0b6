"""What a card does unasked, judged as a coach would: habits, youth games, and the game itself."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pytest

from helpers import TEMPLATES, Game, read_roster, rotation_card
from helpers.card import RatedRoster

FIBA = Game.league("fiba")
SCHOOL = Game.league("high_school")
YOUTH = Game.league("youth")
TEAM = read_roster(TEMPLATES / "team.csv")
SQUAD = RatedRoster("ABCDEFGHIJ", np.linspace(4, -4, 10))


def children(count):
    return RatedRoster("ABCDEFGHIJKL"[:count], np.linspace(4, -4, count))


def runs(row, on_court):
    return [len(list(run)) for is_on, run in groupby(row) if is_on == on_court]


def at(period, clock, minutes, **more):
    """A `now` for SQUAD, with its first five on court."""
    minutes = dict(zip("ABCDEFGHIJ", minutes, strict=False))
    return {"period": period, "clock": clock, "on_court": list("ABCDE"), "minutes": minutes, **more}


@pytest.fixture(scope="module")
def usual():
    return rotation_card(TEAM, FIBA)


# Habits


@pytest.mark.parametrize(
    ("starters", "bench", "max_swaps", "largest"),
    [
        ("9999995555", "0000004444", None, 3),
        ("9999995555", "0000004444", 5, 5),
        ("9999990000", "0000009999", None, 5),
    ],
    ids=["a loose habit", "the coach allows it", "a team that always does"],
)
def test_a_whole_five_changes_within_a_period_only_with_cause(starters, bench, max_swaps, largest):
    habits = np.repeat([4 * starters, 4 * bench], 5)
    table = pd.DataFrame({"player": list("ABCDEFGHIJ"), "rating": 0})
    table["start_share"] = np.repeat([1, 0], 5)
    table["habit"] = [f"[{habit}]" for habit in habits]
    table["usual_minutes"] = [sum(map(int, habit)) / 9 for habit in habits]
    card = rotation_card(table, Game.league("fiba", max_swaps=max_swaps))
    entries = (np.diff(card.schedule.astype(int)) > 0).sum(axis=0)
    assert entries[np.arange(1, 40) % 10 > 0].max() == largest


def test_the_regulars_start_close_and_play_their_usual_minutes(usual):
    assert usual.schedule[:5, [0, -1]].all()
    assert abs(usual.minutes - TEAM.usual_minutes)[:8].max() <= 4
    assert not usual.notes
    assert min(length for row in usual.schedule for length in runs(row, True)) >= 4


def test_a_weak_starter_keeps_his_minutes_and_a_cut_is_a_suggestion():
    roster = replace(TEAM, ratings=np.where(np.arange(11) == 2, -6, TEAM.ratings))
    card = rotation_card(roster, FIBA)
    assert card.minutes[2] >= TEAM.usual_minutes[2] - 4
    assert f" for {TEAM.names[2]}, " in card.suggestions[0].text


def test_the_suggestions_gain_what_they_say_and_break_no_rule(usual):
    taken = rotation_card(TEAM, FIBA, take_suggestions=True)
    assert 2 <= len(usual.suggestions) <= 3
    assert all(each.low < each.points < each.high for each in usual.suggestions)
    gain = sum(each.points for each in usual.suggestions)
    assert taken.expected_margin - usual.expected_margin == pytest.approx(gain, abs=1e-4)
    assert taken.rules_used == usual.rules_used


@pytest.mark.parametrize("weak", [1, 2, 4])
def test_no_suggestion_benches_a_starter_to_open_a_half_or_to_close(weak):
    roster = replace(TEAM, ratings=np.where(np.arange(11) == weak, -6, TEAM.ratings))
    card = rotation_card(roster, Game.league("ncaa_men"))
    taken = card.with_rules(take_suggestions=True)
    protected = np.r_[0:4, 20:24, 36:40]
    assert taken.minutes[weak] < card.minutes[weak]
    assert (taken.schedule[:, protected] == card.schedule[:, protected]).all()


def test_the_usual_limit_on_minutes_keeps_its_share_of_another_clock():
    card = rotation_card(SQUAD, Game.league("fiba", minutes=5), absent=list("HIJ"))
    assert card.minutes.max() == 16


def test_few_substitutions_stretch_the_stints_and_keep_the_starters_minutes():
    card = rotation_card(TEAM, FIBA, max_substitutions=10, windows=range(0, 40, 5))
    assert card.substitutions <= 10
    assert card.minutes[:5].min() >= 20
    assert card.schedule[:5, [0, -1]].all()


def test_a_backup_is_of_about_the_same_size(usual):
    assert usual.backups["Baptiste"] in ("Haddad", "Mbeki")
    assert usual.backups["Okafor"] in ("Reyes", "Whitfield")


def test_a_point_guard_is_always_on():
    positions = ("PG", "SG", "SF", "PF", "C", "SG", "SF", "PF", "PG", "C")
    card = rotation_card(replace(SQUAD, positions=positions), SCHOOL)
    assert card.schedule[[0, 8]].any(axis=0).all()


def test_a_treadmill_roster_is_as_coachable_in_a_league():
    card = rotation_card(read_roster(TEMPLATES / "roster.csv"), FIBA)
    assert not card.broken
    assert card.mean_stint >= 4


# The coach's rules


@pytest.mark.parametrize("budget", [{"max_stoppages": 40}, {"max_substitutions": 30}])
def test_a_limit_that_does_not_bind_changes_nothing(usual, budget):
    card = rotation_card(TEAM, FIBA, **budget)
    assert (card.schedule == usual.schedule).all()
    assert set(usual.rules_used) < set(card.rules_used)


def test_a_short_squad_is_told_what_gave_way():
    card = rotation_card(TEAM, FIBA, absent=TEAM.names[6:])
    assert "the usual limit on minutes" in card.broken
    assert "stints of at least 4 minutes" in card.rules_used
    assert all(rule in card.notes[0] and rule not in card.rules_used for rule in card.broken)


def test_players_are_put_on_and_off_at_times():
    card = rotation_card(SQUAD, FIBA, must_play={"J": [4, 9]}, must_sit={"A": [[0, 6], [30, 34]]})
    assert card.schedule[9, 4:9].all()
    assert not card.schedule[0, np.r_[0:6, 30:34]].any()
    assert {"J on Q1 6:00 to 1:00", "A off Q4 10:00 to 6:00"} < set(card.rules_used)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"together": ["AB", "BC"], "apart": ["AC"]}, "lists of pairs"),
        (
            {"together": [["A", "B"], ["B", "C"]], "apart": [["A", "C"]]},
            "A and C apart; .*together",
        ),
        ({"must_play": {"A": [0, 8]}, "must_sit": {"A": [4, 6]}}, "hold: A on .*; A off [^;]*$"),
        ({"max_minutes": 7}, "hold: at most 7 minutes each.$"),
        ({"must_sit": {"A": 8}}, "from and to"),
        ({"must_sit": {"A": [8, 4]}}, "end of A's must_sit"),
        ({"must_play": ["A"]}, "by player"),
        ({"carry_over": {"A": 3}}, "minutes and starts"),
    ],
)
def test_rules_that_clash_or_cannot_be_read_are_named(rules, message):
    with pytest.raises(ValueError, match=message):
        rotation_card(SQUAD, Game.league("youth", periods=2), **rules)


# Youth


@pytest.mark.parametrize(("count", "longest_wait"), [(7, 4), (9, 4), (10, 4), (11, 8)])
def test_children_share_the_time_wait_little_and_are_mixed(count, longest_wait):
    roster = children(count)
    card = rotation_card(roster, YOUTH)
    assert np.ptp(card.minutes) <= 4
    assert max(length for row in card.schedule for length in runs(row, False)) == longest_wait
    assert abs(roster.ratings @ card.schedule).max() < 5
    assert not (card.shows_margin or card.suggestions)


@pytest.mark.parametrize(("count", "max_swaps"), [(7, 2), (9, 1), (11, 2)])
def test_a_limit_on_swaps_keeps_the_set_times_and_the_advice(count, max_swaps):
    card = rotation_card(children(count), Game.league("youth", max_swaps=max_swaps))
    assert set(np.flatnonzero(np.diff(card.schedule).any(axis=0)) + 1) <= set(range(4, 32, 4))
    assert np.ptp(card.minutes) == 4
    assert not card.broken


@pytest.mark.parametrize(("periods", "minutes", "stretch"), [(2, 20, 4), (2, 15, 5), (4, 12, 4)])
def test_ten_children_take_even_turns_on_any_clock(periods, minutes, stretch):
    card = rotation_card(children(10), Game.league("youth", periods=periods, minutes=minutes))
    assert {length for row in card.schedule for length in runs(row, False)} == {stretch}
    assert (card.minutes == periods * minutes / 2).all()


def test_uneven_stretches_still_give_nearly_equal_time():
    """Two halves of 5, 4 and 5 minutes. Six of twelve play twice, and so for at most 10."""
    card = rotation_card(children(12), Game.league("youth", periods=2, minutes=14))
    assert (card.minutes.min(), card.minutes.max()) == (10, 14)


def test_a_child_who_comes_late_gets_her_share_of_the_rest():
    card = rotation_card(children(9), YOUTH, must_sit={"A": [0, 8]})
    assert abs(card.minutes[0] - 24 * 5 / 9) < 4


def test_minutes_and_starts_even_out_over_a_weekend():
    cards = [rotation_card(children(11), YOUTH)]
    for _ in range(2):
        cards.append(rotation_card(children(11), YOUTH, carry_over=cards[-1].carry_over))
    assert np.ptp(sum(card.minutes for card in cards)) == 4
    assert np.ptp(sum(card.schedule[:, 0] * 1 for card in cards)) == 1


def test_names_alone_get_equal_time_in_any_league():
    card = rotation_card(pd.DataFrame({"player": list("ABCDEFGHIJ")}), SCHOOL)
    assert (card.minutes == 16).all()


def test_a_replan_still_shares_the_time_equally():
    card = rotation_card(SQUAD, YOUTH, now=at(3, "7:00", [9] * 5 + [8] * 5))
    assert not card.broken
    assert abs(card.minutes - 16).max() < 4


def test_a_first_half_does_not_count_as_a_turn_in_the_second():
    now = at(3, "7:00", [9] * 5 + [8] * 5)
    card = rotation_card(SQUAD, YOUTH, now=now, equal_time=False)
    assert card.schedule[5:].any(axis=1).all()


# In the game


def test_four_fouls_sit_a_player_until_the_last_quarter_at_a_price():
    now = at(3, "8:00", [10, 13, 13, 12, 14, 6, 6, 6], fouls={"A": 4})
    card = rotation_card(SQUAD, SCHOOL, now=now)
    assert not card.schedule[0, :24].any()
    assert card.schedule[0, -1]
    assert 0 < card.foul_price < 1
    assert f"{card.foul_price:.1f} points" in card.notes[-1]
    assert card.with_rules(foul_habit=False).schedule[0, :24].any()


@pytest.mark.parametrize("score", ["70-30", "30-70"])
def test_the_bench_finishes_a_rout(score):
    now = at(4, "8:00", [20, 18, 18, 18, 18, 10, 10, 8], score=score)
    assert not rotation_card(SQUAD, SCHOOL, now=now).schedule[:5].any()


def test_overtime_has_a_plan_and_is_worth_its_own_minutes():
    now = at(5, "4:00", [28, 26, 26, 24, 24, 12, 12, 8], score="50-50", fouls={"B": 5})
    card = rotation_card(SQUAD, SCHOOL, now=now)
    assert card.schedule[[0, 2, 3, 4, 5], 32:].all()
    assert (card.game.period_name(32), card.game.clock(33)) == ("OT", "3:00")
    assert 0 < card.expected_margin < 2
    assert (
        rotation_card(SQUAD, Game.league("high_school", periods=1, minutes=4)).expected_margin < 2
    )


def test_a_replan_gives_a_card_and_names_the_rule_that_it_broke():
    roster = replace(SQUAD, min_minutes=[0] * 9 + [12])
    card = rotation_card(roster, SCHOOL, now=at(4, "6:00", [22, 20, 20, 20, 20, 10, 10, 8]))
    assert card.broken == ["J at least 12 minutes"]
    assert card.schedule[9, 26:].all()
