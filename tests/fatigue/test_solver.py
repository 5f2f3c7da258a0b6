"""The solutions against reference values, QuantEcon, the game tree and the definition."""

import warnings
from dataclasses import replace
from functools import cache, reduce
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quantecon.markov import DiscreteDP

import helpers
from benchmarks import explicit
from helpers import Game
from helpers.fatigue import (
    Schedule,
    compiled,
    expected_total,
    hughes,
    memory,
    random_roster,
    simulate_games,
    solver,
)

BEST_FIVE = list("23678")
HALF = Game(periods=1, minutes=20)


def treat_as_large(monkeypatch):
    monkeypatch.setattr(solver, "SMALL_STATES", 0)
    monkeypatch.setattr(solver, "LARGE_STATES", 1)


@pytest.mark.parametrize(("shared", "value"), [(False, 21.848656), (True, 21.759008)])
def test_the_dissertations_team(shared, value):
    policy = helpers.solve_discounted(hughes.division_one_roster(), shared_defense=shared)
    assert policy.value(BEST_FIVE, "HHHHHHHH") == pytest.approx(value, abs=1.5e-6)
    assert "7" not in policy.next_lineup(BEST_FIVE, "HHHHHHLH")


@pytest.mark.parametrize(("variant", "value"), [(1, 128.161515), (2, 120.567137)])
def test_the_toy_games(variant, value):
    roster = hughes.toy_roster(variant)
    policy = helpers.solve_discounted(roster, on_court=2, shared_defense=False)
    assert policy.value(roster.names[:2], "HHH") == pytest.approx(value, abs=1.5e-6)
    theirs = helpers.solve_discounted(
        roster, 2, tolerance=1e-3, shared_defense=False, stop="change"
    )
    assert theirs.sweeps == 89
    assert np.abs(theirs.values - policy.values).max() <= theirs.error_bound + 1e-6


def quantecon_values(roster, lineups, shared, swaps, mix, discount):
    rewards, rows, states, actions = explicit.state_action_form(roster, lineups, shared, swaps, mix)
    return DiscreteDP(rewards, rows, discount, states, actions).solve("policy_iteration").v


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.data())
def test_any_small_problem_is_within_its_bound_of_quantecon(data):
    players = data.draw(st.integers(2, 4))
    on_court = data.draw(st.integers(1, players))
    roster = random_roster(players, data.draw(st.integers(0, 99)))
    roster = roster.with_levels(data.draw(st.sampled_from([3, 4])))
    every = list(combinations(range(players), on_court))
    lineups = sorted(data.draw(st.sets(st.sampled_from(every), min_size=1)))
    shared = data.draw(st.booleans())
    swaps = data.draw(st.sampled_from([0, 1, 2, None]))
    mix = data.draw(st.sampled_from([explicit.EVEN, (0.7, 0, 0.1, 0.2)]))
    discount = data.draw(st.sampled_from([0.5, 0.9, 0.98]))
    tolerance = data.draw(st.sampled_from([0.1, 1e-3, 1e-8]))
    named = [[roster.names[player] for player in lineup] for lineup in lineups]
    policy = helpers.solve_discounted(
        roster, on_court, discount, tolerance, shared, mix, named, swaps
    )
    exact = quantecon_values(roster, lineups, shared, swaps, mix, discount)
    assert np.abs(policy.values.ravel() - exact).max() <= policy.error_bound <= tolerance


@pytest.mark.parametrize("shared", [False, True])
def test_the_large_problem_route_on_a_problem_small_enough_to_check(monkeypatch, shared):
    monkeypatch.setattr(compiled, "BLOCK_BYTES", 40)
    monkeypatch.setattr(compiled, "TILE_BYTES", 28)
    monkeypatch.setattr(compiled, "MOST_STATES", 300)
    treat_as_large(monkeypatch)
    roster = random_roster(5, seed=3)
    lineups = list(combinations(range(5), 3))
    policy = helpers.solve_discounted(roster, 3, tolerance=0.01, shared_defense=shared)
    exact = quantecon_values(roster, lineups, shared, 1, explicit.EVEN, 0.9)
    assert policy.q.dtype == np.float32
    assert np.abs(policy.values.ravel() - exact).max() <= policy.error_bound <= 0.01
    assert helpers.solve_discounted(roster, 3, tolerance=1e-5).q.dtype == np.float64


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("swaps", [0, 1, None])
@pytest.mark.parametrize(
    "fresh",
    [(5, 1, 6, 2, 4), (-4, -2, -1, -3, -8), (5, 5.1, 5.2, 5.3, 5.4)],
    ids=["deep bench", "negative values", "even team"],
)
def test_every_start_of_a_large_problem_ends_within_the_bound(monkeypatch, fresh, swaps, shared):
    treat_as_large(monkeypatch)
    roster = replace(random_roster(5, seed=4), values=np.subtract.outer(fresh, [0, 1, 2]))
    lineups = list(combinations(range(5), 2))[1:]
    named = [[roster.names[player] for player in lineup] for lineup in lineups]
    mix = (0.7, 0, 0.1, 0.2)
    policy = helpers.solve_discounted(roster, 2, 0.9, 0.05, shared, mix, named, swaps)
    exact = quantecon_values(roster, lineups, shared, swaps, mix, 0.9)
    assert np.abs(policy.values.ravel() - exact).max() <= policy.error_bound <= 0.05


@pytest.mark.parametrize("seed", range(3))
def test_a_start_without_the_weakest_player_saves_most_sweeps(monkeypatch, seed):
    roster = random_roster(7, seed)
    from_zero = helpers.solve_discounted(roster, on_court=2)
    treat_as_large(monkeypatch)
    assert helpers.solve_discounted(roster, on_court=2).sweeps < from_zero.sweeps / 2


def test_a_start_without_the_weakest_player_allows_a_change_finer_than_any_bound(monkeypatch):
    treat_as_large(monkeypatch)
    with pytest.raises(ValueError, match="tolerance must exceed"):
        helpers.solve_discounted(random_roster(5), 2, tolerance=1e-12, stop="bound")
    policy = helpers.solve_discounted(random_roster(5), 2, tolerance=1e-12, stop="change")
    assert policy.history[-1] <= 1e-12


def test_residuals_from_the_definition_pass_the_solution_and_catch_a_wrong_one():
    roster = random_roster(9, seed=1)
    rng = np.random.default_rng(0)
    policy = helpers.solve_discounted(roster, tolerance=1e-4)
    samples = [(rng.integers(len(policy.q)), rng.integers(3, size=9)) for _ in range(20)]

    def worst(shared):
        check = explicit.bellman_residual
        return max(abs(check(roster, policy.q, 0.9, shared, *state)) for state in samples)

    assert worst(shared=True) <= (1 - 0.9) * policy.error_bound
    assert worst(shared=False) > 1e-3


def test_the_highest_discount_needs_no_tolerance():
    policy = helpers.solve_discounted(hughes.toy_roster(1), 2, discount=0.9999)
    swept_again = policy.model.best(policy.model.backup(policy.values, 0.9999))
    assert np.abs(swept_again - policy.values).max() < 1e-6
    assert policy.error_bound < 1e-3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"discount": 1}, "discount must be"),
        ({"discount": "high"}, "discount must be"),
        ({"tolerance": 0}, "tolerance must exceed"),
        ({"on_court": 7}, "on_court must be"),
        ({"max_swaps": -1}, "max_swaps must be"),
        ({"lineups": []}, "at least one lineup"),
        ({"lineups": ["1234"]}, "each of 5 players"),
        ({"lineups": ["1234x"]}, "Unknown player 'x'"),
        ({"defense_mix": {"press": 1}}, "Unknown defense"),
        ({"stop": "soon"}, "stop must be"),
        ({"ties": "coin"}, "ties must be"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        helpers.solve_discounted(random_roster(6), **arguments)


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
        assert expected_total(roster, HALF, plan) == pytest.approx(total, abs=5e-5)


def search_the_game_tree(roster, on_court, length, rests, swaps_at):
    """Every decision and every outcome, one state at a time. Rests are whole minutes."""
    lineups = list(combinations(range(len(roster)), on_court))
    resting = reduce(np.kron, roster.recovery_matrices)
    moves = [explicit.transitions(roster, lineup, shared=True).toarray() for lineup in lineups]
    worth = [explicit.rewards(roster, lineup) for lineup in lineups]

    @cache
    def to_come(minute, lineup, state):
        if minute == length:
            return 0.0
        totals = []
        for choice in explicit.within_reach(lineups, lineups[lineup], swaps_at(minute)):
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
    game = Game(
        periods=2,
        minutes=2,
        max_swaps=swaps,
        on_court=2,
        starters=["1", "2"],
        break_minutes=halftime,
        timeouts={1: 1},
        break_swaps=None if free_in_breaks else 0,
    )
    rests = {1: 1, 2: halftime}

    def swaps_at(minute):
        return None if free_in_breaks and minute in rests else swaps

    exact = search_the_game_tree(roster, on_court=2, length=4, rests=rests, swaps_at=swaps_at)
    best = helpers.solve_game(roster, game)
    assert best.expected_total == pytest.approx(exact, abs=1e-12)
    assert expected_total(roster, game, best) == pytest.approx(exact, abs=1e-12)


def test_with_levels_that_hide_nothing_the_optimum_is_the_best_schedule():
    # Two minutes to tire and to recover make every step certain.
    roster = helpers.Roster("abc", [[5, 3, 1], [4, 3, 0], [2, 2, 1]], [[2] * 4] * 3, [2] * 3)
    game = Game(periods=1, minutes=5, max_swaps=None, on_court=2)
    benches = product(range(3), repeat=5)  # who sits in each minute
    schedules = [Schedule(np.arange(3)[:, None] != bench) for bench in benches]
    best = max(expected_total(roster, game, schedule) for schedule in schedules)
    assert helpers.solve_game(roster, game).expected_total == pytest.approx(best)


def test_the_game_is_solved_again_only_with_a_warning(monkeypatch):
    roster = random_roster(6)
    game = Game(periods=2, minutes=10)
    with warnings.catch_warnings(action="error"):
        stored = helpers.solve_game(roster, game).at(7)
        assert (helpers.solve_game(roster, game, keep=[7]).at(7).q == stored.q).all()
    monkeypatch.setattr(memory, "NEGLIGIBLE_BYTES", 0)
    monkeypatch.setattr(memory, "free_bytes", lambda: 10 * stored.q.nbytes)
    tight = helpers.solve_game(roster, game, keep=[])
    with pytest.warns(UserWarning, match="solved again") as caught:
        assert (tight.at(7).q == stored.q).all()
        tight.at(7)
    assert len(caught) == 1
    with pytest.raises(memory.TooLarge):
        simulate_games(roster, game, tight)


@pytest.mark.parametrize("keep", ["some", 3, [20], [-1]])
def test_only_minutes_of_the_game_can_be_kept(keep):
    with pytest.raises(ValueError, match="minutes from 0 to 19"):
        helpers.solve_game(random_roster(6), HALF, keep)


@pytest.mark.parametrize("seed", range(4))
def test_no_card_beats_the_optimum(seed):
    """With no swaps and quick tiring, the best opening is far from the best five when fresh."""
    roster = random_roster(7, seed)
    exhaustion = np.full((7, 4), 50.0)
    exhaustion[roster.mask(roster.best(2))] = 0.1
    values = np.outer(1 + roster.values[:, 0], [3, 1, 0])
    roster = replace(roster, exhaustion=exhaustion, values=values)
    game = Game(periods=1, minutes=8, max_swaps=0)

    best = helpers.solve_game(roster, game)
    assert best.expected_total == pytest.approx(helpers.rotation_card(roster, game).expected_total)
    assert expected_total(roster, game, best) == pytest.approx(best.expected_total)
    from_the_best_five = helpers.solve_game(roster, replace(game, starters=roster.best(5)))
    assert from_the_best_five.expected_total < 0.9 * best.expected_total


def test_single_precision_keeps_five_digits(monkeypatch):
    roster = random_roster(7)
    double = helpers.solve_game(roster).expected_total
    treat_as_large(monkeypatch)
    single = helpers.solve_game(roster).expected_total
    assert single != double
    assert single == pytest.approx(double, rel=1e-5)


def test_ties_follow_the_stated_rule():
    triplets = helpers.Roster("abc", [[3, 2, 1]] * 3, [[2, 3, 4, 5]] * 3, [3] * 3)

    def choice(ties):
        return helpers.solve_discounted(triplets, 2, ties=ties).next_lineup("ac", "HHH")

    assert choice("stay") == ["a", "c"]
    assert choice("first") == ["a", "b"]
    assert choice("last") == ["b", "c"]
    assert choice(np.array([[0, 1, 2], [2, 1, 0], [0, 1, 2]])) == ["b", "c"]


def test_a_state_may_be_given_in_letters_or_numbers():
    policy = helpers.solve_discounted(random_roster(3), on_court=2)
    assert policy.value("12", "hMl") == policy.value([2, 1], [0, 1, 2]) == policy.values[0, 5]
    for levels in ("HH", "HHX", [0, 0, 3]):
        with pytest.raises(ValueError, match="each of the 3 players a level"):
            policy.value("12", levels)


def test_a_bare_string_is_not_read_as_two_players_when_names_are_longer():
    with pytest.raises(ValueError, match=r"list of names, such as \['12'\]"):
        random_roster(12).select("12")
    assert random_roster(12).select(["12"]).names == ("12",)
