"""The coach's habits, chances, draws and fit, each against a plain calculation."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from helpers.season.coach import SIZES, Coach, Pick, fit_coach, learn_habits

SKILL = ("minutes", "skill")
LOG_ODDS = np.array([0.5, -1, 2, 0, 1, -0.5, 0.3])
ELIGIBLE = np.arange(7) != 3
SETS = np.array(list(product([False, True], repeat=7)))
SIZE_STEPS = {("size", 2): -1.0, ("size", 3): 0.5, ("size", 5): 1.0}
SIZE_WEIGHT = np.exp([0, 0, -1, -0.5, -0.5, 0.5])


def coach_of(kind, skill=1.0):
    return Coach({(kind, 0): pd.Series({SKILL: skill} | (SIZE_STEPS if kind == "stay" else {}))})


def pick_of(kind, log_odds, eligible, sizes):
    """The same pick for both teams of as many games as `log_odds` has."""
    eligible = np.broadcast_to(eligible, log_odds.shape)
    sizes = np.broadcast_to(sizes, (*log_odds.shape[:-1], 6))
    return Pick(kind, 0, 0, {SKILL: log_odds}, eligible, sizes)


@pytest.mark.parametrize(("kind", "sizes"), [("stay", SIZES >= 2), ("enter", SIZES == 3)])
def test_chances_and_draws_are_those_of_a_list_of_every_set(kind, sizes):
    possible = SETS[(SETS <= ELIGIBLE).all(axis=1) & np.isin(SETS.sum(axis=1), SIZES[sizes])]
    weight = np.exp(possible @ LOG_ODDS) * SIZE_WEIGHT[possible.sum(axis=1)]
    expected = weight / weight.sum()
    coach = coach_of(kind)

    pick = pick_of(kind, np.tile(LOG_ODDS, (len(possible), 2, 1)), ELIGIBLE, sizes)
    np.testing.assert_allclose(coach.chance(pick, possible[:, None])[:, 0], expected)

    pick = pick_of(kind, np.tile(LOG_ODDS, (20_000, 2, 1)), ELIGIBLE, sizes)
    drawn = coach.draw(pick, 0, np.random.default_rng(0)).reshape(-1, 1, 7)
    is_this_set = (drawn == possible).all(axis=2)
    assert is_this_set.any(axis=1).all()
    np.testing.assert_allclose(is_this_set.mean(axis=0), expected, atol=0.01)


@pytest.mark.parametrize(("kind", "sizes"), [("stay", SIZES >= 0), ("enter", SIZES == 2)])
def test_the_fit_recovers_the_coach_who_made_the_picks(kind, sizes):
    rng = np.random.default_rng(0)
    pick = pick_of(kind, rng.normal(size=(20_000, 2, 5)), True, sizes)
    truth = coach_of(kind, skill=1.5)
    found = fit_coach([pick], truth.draw(pick, 0, rng)[None]).effects[kind, 0].to_dict()
    expected = dict.fromkeys(found, 0) | truth.effects[kind, 0].to_dict()
    assert found == pytest.approx(expected, abs=0.1)


def test_habits_are_weighted_averages_of_earlier_days(record):
    game = 100
    habits = learn_habits(record, record.player[[game]], record.day[[game]])
    is_earlier = (record.day < record.day[game])[:, None, None]
    one, other = record.player[game, 0, -2:]

    his_games = record.actual.on_court[:, (record.player == one) & is_earlier]
    weights = 0.5 ** (np.arange(his_games.shape[1])[::-1] / 6)
    usually = np.average(his_games, axis=1, weights=weights)
    np.testing.assert_allclose(habits.usually[0, 0, -2], usually, atol=1e-5)

    has_both = np.isin(record.player, [one, other]).sum(axis=2, keepdims=True) == 2
    first, second = (
        record.actual.on_court[:, (record.player == each) & has_both & is_earlier]
        for each in (one, other)
    )
    weights = 0.5 ** (np.arange(first.shape[1])[::-1] / 6)
    shared = (first & second).mean(axis=0) @ weights + 1 / 8
    by_chance = (first.mean(axis=0) * second.mean(axis=0)) @ weights + 1 / 8
    assert habits.together[0, 0, -2, -1] == pytest.approx(np.log(shared / by_chance), abs=1e-5)
