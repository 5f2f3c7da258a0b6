"""The checks on a fit, and the coaches whom they rely on."""

import numpy as np
import pytest

from helpers.playbyplay.schema import ID_COLUMNS, POSSESSIONS
from helpers.season import workload
from helpers.season.workload.clocks import read_clocks
from helpers.season.workload.coached import simulate_coached


def no_effect(in_stint, in_game):
    return 0 * in_stint


@pytest.fixture(scope="module")
def placebo():
    return workload.WorkloadModel(workload.coached_seasons(no_effect, seasons=1))


def test_coached_games_are_whole_and_repeat_with_their_seed():
    stints = simulate_coached(no_effect, games=20)
    totals = stints.groupby("game_id")[["seconds", *POSSESSIONS]].sum()
    assert (totals == [2880, 96, 96]).all(axis=None)
    assert (stints[ID_COLUMNS].nunique(axis=1) == 10).all()
    assert stints.equals(simulate_coached(no_effect, games=20))


def test_the_coaches_fool_the_naive_table_but_not_the_model(placebo):
    naive = workload.margin_by_shift_length(placebo.seasons["0"])
    assert naive["12 to 24"] - naive["3 to 6"] > 20
    for curve in placebo.curve().curves.values():
        assert (abs(curve.values) <= 3 * curve.sd).all()
    assert placebo.curve().in_stint.sd[8] < 1.5


def test_form_that_only_the_coach_sees_makes_heavy_minutes_look_good():
    seasons = workload.coached_seasons(no_effect, seasons=1, form_sd=6)
    assert workload.WorkloadModel(seasons).curve().in_game.interval().loc[32, "low"] > 0


def test_coverage_counts_the_intervals_that_hold_a_curve(placebo, truth):
    assert workload.coverage(placebo, no_effect) > 0.9
    assert workload.coverage(placebo, truth) < 0.3


def test_a_season_left_out_bears_out_the_curve_only_if_it_shares_it(coached_model, placebo):
    mixed = workload.WorkloadModel(coached_model.seasons | {"placebo": placebo.seasons["0"]})
    unshared = workload.left_out_seasons(mixed).loc["placebo"]
    assert unshared["low"] < 0 < unshared["high"] < 0.5
    shared = workload.left_out_seasons(coached_model)
    np.testing.assert_allclose(shared["effect"], 1, atol=0.25)
    with pytest.raises(ValueError, match="at least two seasons"):
        workload.left_out_seasons(placebo)


def test_the_intervals_of_small_leagues_hold_a_curve_like_the_nbas():
    effect = workload.league_curve().effect
    leagues = {
        str(seed): read_clocks(simulate_coached(effect, games=150, seed=seed)) for seed in range(8)
    }
    model = workload.WorkloadModel(leagues)
    warm_ups = [model.curve([each]).in_stint.interval().loc[4] for each in model.evidence]
    assert sum(each["low"] < effect(4, 0) < each["high"] for each in warm_ups) >= 7
