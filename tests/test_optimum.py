"""The game optimum and exact evaluation, against brute force and simulation."""

from dataclasses import replace
from functools import cache, reduce
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import helpers
from benchmarks import explicit
from helpers import Game
from helpers.fatigue import hughes, limits, optimum
from helpers.fatigue.endurance import recovery_matrix
from helpers.fatigue.play import expected_by_minute, simulate_games
from helpers.fatigue.policy import Schedule, Switch
from helpers.fatigue.roster import random_roster

HALF = Game(periods=1, minutes=20)


def test_reference_totals_for_a_half():
    roster = hughes.division_one_roster()
    best = helpers.solve_game(roster, HALF)
    assert best.expected_total == pytest.approx(41.446338, abs=1e-6)
    plans = {
        29.5006: Schedule(np.tile(roster.mask("23678")[:, None], 20)),
        34.4539: helpers.solve_discounted(roster, discount=0),
        35.2971: hughes.rotation(HALF),
        41.0297: helpers.solve_discounted(roster, shared_defense=False),
        41.4463: best,
    }
    for total, plan in plans.items():
        assert expected_by_minute(roster, HALF, plan).sum() == pytest.approx(total, abs=5e-5)


def search_the_game_tree(roster, on_court, length, rests, swaps_at):
    """Every decision and every outcome, one state at a time. Rests are whole minutes."""
    lineups = list(combinations(range(len(roster)), on_court))
    resting = reduce(np.kron, recovery_matrix(roster.recovery))
    moves = [explicit.transitions(roster, lineup, shared=True).toarray() for lineup in lineups]
    worth = [explicit.rewards(roster, lineup) for lineup in lineups]

    @cache
    def to_come(minute, lineup, state):
        if minute == length:
            return 0.0
        totals = []
        for choice in explicit.near(lineups, lineups[lineup], swaps_at(minute)):
            chances = moves[choice][state]
            chances = chances @ np.linalg.matrix_power(resting, rests.get(minute + 1, 0))
            later = [to_come(minute + 1, choice, after) for after in range(len(chances))]
            totals.append(worth[choice][state] + chances @ later)
        return max(totals)

    return to_come(0, 0, 0)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.sampled_from([0, 1, None]), st.booleans(), st.integers(0, 3))
def test_backward_induction_equals_the_game_tree(seed, swaps, free_in_breaks, halftime):
    roster = random_roster(4, seed)
    game = Game(2, 2, swaps, 2, ["1", "2"], halftime, timeouts={1: 1})
    game = replace(game, break_swaps=None if free_in_breaks else 0)
    rests = {1: 1, 2: halftime}
    exact = search_the_game_tree(
        roster, 2, 4, rests, lambda minute: None if free_in_breaks and minute in rests else swaps
    )
    best = helpers.solve_game(roster, game)
    assert best.expected_total == pytest.approx(exact, abs=1e-12)
    assert expected_by_minute(roster, game, best).sum() == pytest.approx(exact, abs=1e-12)


def test_with_levels_that_hide_nothing_the_optimum_is_the_best_schedule():
    # Two minutes to tire and to recover make every step certain.
    roster = helpers.Roster("abc", [[5, 3, 1], [4, 3, 0], [2, 2, 1]], [[2] * 4] * 3, [2] * 3)
    game = Game(1, 5, None, 2)
    benches = product(range(3), repeat=5)
    schedules = [Schedule(np.arange(3)[:, None] != bench) for bench in benches]
    best = max(expected_by_minute(roster, game, schedule).sum() for schedule in schedules)
    assert helpers.solve_game(roster, game).expected_total == pytest.approx(best)
    closing = max(
        expected_by_minute(roster, game, schedule).sum()
        for schedule in schedules
        if not schedule.on_court[2, -3:].any()
    )
    assert optimum.total_if_closing(roster, game, "ab", 3) == pytest.approx(closing)
    assert closing < best


def test_a_switch_plays_one_policy_and_then_the_other():
    roster, game = random_roster(6), Game(1, 8)
    adp, greedy = (helpers.solve_discounted(roster, discount=discount) for discount in (0.9, 0))
    plans = adp, greedy, Switch(adp, 0, greedy), Switch(adp, 7, greedy)
    patient, hasty, at_once, at_the_end = (expected_by_minute(roster, game, p) for p in plans)
    assert (at_once == hasty).all()
    assert (at_the_end[:7] == patient[:7]).all()
    assert at_the_end[7] > patient[7]


def test_simulation_agrees_with_exact_expectation():
    roster = random_roster(6, seed=2)
    game = Game(4, 4, 2, 4, timeouts={2: 0.5}, defense_mix={"full_court": 1, "zone": 2})
    fixed = Schedule((np.arange(6)[:, None] + np.arange(16) // 2) % 6 < 4)
    for plan in (helpers.solve_game(roster, game), helpers.solve_discounted(roster, 4), fixed):
        minutes = simulate_games(roster, game, plan, games=20_000).values.sum(2)
        error = minutes.std(0) / np.sqrt(len(minutes))
        gap = np.abs(minutes.mean(0) - expected_by_minute(roster, game, plan))
        assert (gap <= 4 * error + 1e-9).all()


def test_policies_meet_the_same_defenses_and_keep_the_rules():
    roster = replace(random_roster(6), positions=("G", "G", "G/F", "F", "C", "C"))
    game = Game(2, 5, 1, 3, positions={"G": (1, 1), "C": (1, 1)})
    best = helpers.solve_game(roster, game)
    greedy = helpers.solve_discounted(roster, 3, 0, lineups=game.allowed_lineups(roster))
    played, other = (simulate_games(roster, game, plan, 300, seed=5) for plan in (best, greedy))
    assert (played.defenses == other.defenses).all()
    assert (played.on_court[..., 4:].sum(-1) == 1).all()
    assert (played.on_court[..., :2].sum(-1) <= 1).all()
    changes = (played.on_court[:, 1:] & ~played.on_court[:, :-1]).sum(-1).max(0)
    assert np.delete(changes, 4).max() == 1 < changes[4]
    with pytest.raises(ValueError, match="forbids"):
        simulate_games(roster, game, helpers.solve_discounted(roster, 3))


def test_a_minutes_policy_is_recomputed_when_all_of_them_do_not_fit(monkeypatch):
    roster, game = random_roster(6), Game(2, 10)
    stored = helpers.solve_game(roster, game).at(7)
    monkeypatch.setattr(limits, "free_bytes", lambda: 10 * stored.q.nbytes)
    tight = helpers.solve_game(roster, game)
    assert (tight.at(7).q == stored.q).all()
    assert tight.at(7) is not tight.at(7)


def test_single_precision_keeps_five_digits(monkeypatch):
    roster = random_roster(7)
    double = helpers.solve_game(roster).expected_total
    monkeypatch.setattr(optimum, "LARGE_STATES", 0)
    single = helpers.solve_game(roster).expected_total
    assert single != double
    assert single == pytest.approx(double, rel=1e-5)


def test_breaks_fall_between_periods():
    assert Game(4, 12, timeouts={6: 1.5}).rests == {6: 1.5, 12: 2, 24: 15, 36: 2}
    assert Game(3, 10).rests == {10: 2, 20: 2}


@pytest.mark.parametrize(
    "rules",
    [{"periods": 0}, {"minutes": 12.5}, {"minutes": 500}, {"timeouts": {40: 1}}, {"max_swaps": -1}],
)
def test_impossible_games_are_refused(rules):
    with pytest.raises(ValueError, match="got"):
        Game(**rules)
