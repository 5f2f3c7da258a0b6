"""The discounted solver against reference values, QuantEcon and the definition."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quantecon.markov import DiscreteDP

import helpers
from benchmarks import explicit
from helpers.fatigue import hughes, random_roster
from helpers.fatigue.solver import bellman, limits, sweeps

BEST_FIVE = list("23678")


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
    monkeypatch.setattr(bellman, "BLOCK_BYTES", 40)
    monkeypatch.setattr(bellman, "TILE_BYTES", 28)
    monkeypatch.setattr(sweeps, "MOST_STATES", 300)
    monkeypatch.setattr(limits, "LARGE_STATES", 0)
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
    monkeypatch.setattr(limits, "LARGE_STATES", 1)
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
    monkeypatch.setattr(limits, "LARGE_STATES", 1)
    assert helpers.solve_discounted(roster, on_court=2).sweeps < from_zero.sweeps / 2


def test_a_start_without_the_weakest_player_allows_a_change_finer_than_any_bound(monkeypatch):
    monkeypatch.setattr(limits, "LARGE_STATES", 1)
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
