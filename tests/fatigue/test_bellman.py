"""The plain and the compiled operator, against the definition and against each other."""

from dataclasses import replace
from itertools import combinations

import numba
import numpy as np
import pytest

import helpers
from benchmarks import explicit
from helpers import Game
from helpers.fatigue import compiled, expected_by_minute, random_roster, solver
from helpers.fatigue.solver import bellman_operator, model_of, relative_rounding

MIX = (0.7, 0, 0.1, 0.2)
LINEUPS = list(combinations(range(5), 3))


@pytest.fixture(params=["plain", "compiled", "compiled in pieces"])
def each_operator(request, monkeypatch):
    """The pieces are the many blocks, tiles and shares that a large roster has."""
    if request.param != "plain":
        monkeypatch.setattr(solver, "SMALL_STATES", 0)
    if request.param == "compiled in pieces":
        monkeypatch.setattr(compiled, "BLOCK_BYTES", 80)
        monkeypatch.setattr(compiled, "TILE_BYTES", 56)
        monkeypatch.setattr(compiled, "MOST_STATES", 300)


def five_players(levels=3, **rules):
    return model_of(random_roster(5).with_levels(levels), Game(on_court=3, **rules))


def random_values(model, seed=0):
    return np.random.default_rng(seed).normal(size=model.shape)


@pytest.mark.parametrize("levels", [3, 4])
@pytest.mark.parametrize("shared", [False, True])
def test_backup_is_the_reward_plus_the_discounted_expectation(each_operator, shared, levels):
    model = replace(five_players(levels, defense_mix=MIX), shared_defense=shared)
    values = random_values(model)
    defined = explicit.backup(model.roster, LINEUPS, values, 0.9, shared, MIX)
    np.testing.assert_allclose(model.backup(values, 0.9), defined, rtol=0, atol=1e-13)
    assert (values == random_values(model)).all()


@pytest.mark.parametrize("swaps", [0, 1, 2, 4, None])
@pytest.mark.parametrize("lineups", [LINEUPS, LINEUPS[::3]], ids=["all", "some"])
def test_best_is_the_greatest_value_within_reach(each_operator, lineups, swaps):
    named = [[str(player + 1) for player in lineup] for lineup in lineups]
    model = five_players(lineups=named, max_swaps=swaps)
    q = random_values(model)
    assert (model.best(q) == explicit.best(lineups, q, swaps)).all()


def test_going_forward_multiplies_chances_by_the_transition_matrix(each_operator):
    model = five_players()
    chances = np.abs(random_values(model))
    matrices = [explicit.transitions(model.roster, lineup, shared=True) for lineup in LINEUPS]
    defined = [row @ matrix for row, matrix in zip(chances, matrices, strict=True)]
    found = bellman_operator(model, forward=True).backup(chances)
    np.testing.assert_allclose(found, defined, atol=1e-13)


def test_single_precision_rounds_by_no_more_than_the_stated_error(each_operator):
    model = five_players()
    values = (20 + random_values(model)).astype(np.float32)
    exact = explicit.backup(model.roster, LINEUPS, values.astype(float), 0.9, shared=True)
    found = bellman_operator(model, 0.9, dtype=np.float32).backup(values)
    assert 0 < np.abs(found - exact).max() <= relative_rounding(model, np.float32) * exact.max()


def test_the_tracked_range_holds_every_change_in_value(each_operator):
    model = five_players()
    bellman = bellman_operator(model, swaps=1)
    core_values = np.zeros((len(bellman.cores), model.shape[1]))
    first = random_values(model)
    second = first + np.random.default_rng(1).uniform(2, 3, model.shape)
    before, _, _ = bellman.best_and_change(first, core_values)
    after, least, greatest = bellman.best_and_change(second, core_values)
    assert 2 <= least <= (after - before).min()
    assert (after - before).max() <= greatest <= 3


def test_six_players_get_the_plain_operator_and_seven_the_compiled_one():
    six = model_of(random_roster(6), Game())
    seven = model_of(random_roster(7), Game())
    assert isinstance(bellman_operator(six), solver.Bellman)
    assert isinstance(bellman_operator(seven), compiled.CompiledBellman)


@pytest.mark.parametrize("discount", [0, 0.9])
def test_the_two_operators_give_the_same_solutions(monkeypatch, discount):
    roster = random_roster(5)
    # Two players of equal value make ties.
    roster = replace(roster, values=roster.values[[0, 0, 2, 3, 4]])
    game = Game(periods=2, minutes=4, on_court=3, timeouts={2: 0.5}, defense_mix=MIX)

    def solve():
        policy = helpers.solve_discounted(roster, 3, discount)
        optimum = helpers.solve_game(roster, game)
        by_minute = expected_by_minute(roster, game, policy)
        return (
            policy.q,
            policy.history,
            policy.table,
            optimum.at(1).q,
            optimum.at(1).table,
            by_minute,
        )

    assert model_of(roster, game).states <= solver.SMALL_STATES
    plain = solve()
    monkeypatch.setattr(solver, "SMALL_STATES", 0)
    for expected, found in zip(plain, solve(), strict=True):
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)


def test_a_kernel_compiles_where_no_cache_can_be_written():
    # A function with no source file has no folder for its cache, like one in a read-only install.
    increment = eval(compile("lambda x: x + 1", "<no file>", "eval"))
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(increment, cache=True)
    assert compiled.jit(increment)(1) == 2
