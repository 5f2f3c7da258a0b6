"""`fit_workload` on known truths, on small and unusual leagues, and on the six seasons."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import paths
from helpers.playbyplay.schema import POSSESSIONS
from helpers.season import simulate_league, workload
from helpers.season.workload.curve import FILE


@pytest.fixture(scope="module")
def stints():
    return simulate_league(teams=6, rounds=20).stints


def test_a_known_curve_is_found_although_coaches_react_to_the_score(coached_model, truth):
    fitted = coached_model.curve()
    expected = workload.true_curves(truth, fitted)
    for name, curve in fitted.curves.items():
        assert (abs(curve.values - expected[name]) <= 3 * curve.sd).all()
    assert fitted.in_stint.sd[8] < 1


def test_counting_by_the_clock_credits_substitutes_with_the_ball(coached_model, truth):
    by_clock = workload.WorkloadModel(coached_model.seasons, per_possession=False).curve()
    assert by_clock.in_stint.interval().loc[8, "high"] < truth(8, 0)


def test_typical_is_the_mean_effect_over_the_minutes_played(coached_model):
    curve = coached_model.curve()
    clocks = coached_model.seasons["0"]
    elapsed = np.random.default_rng(0).random(clocks.in_stint.shape) * clocks.minutes[:, None]
    effects = curve.effect(clocks.in_stint + elapsed, clocks.in_game + elapsed).mean(axis=1)
    assert curve.typical == pytest.approx(np.average(effects, weights=clocks.minutes), abs=0.15)


def test_foul_trouble_is_found_where_it_costs_points():
    stints = simulate_league(teams=6, rounds=100).stints
    clocks = workload.clocks_by_season(stints)["2014"]
    in_trouble = clocks.in_foul_trouble[:, :5].sum(axis=1) - clocks.in_foul_trouble[:, 5:].sum(
        axis=1
    )
    # The lead stays as it was, so that the same stints are contested.
    clocks.stints["home_points"] -= 20 * in_trouble * clocks.minutes / 48
    curve = workload.WorkloadModel({"2014": clocks}).curve()
    assert curve.foul_trouble == pytest.approx(-20, abs=3 * curve.in_foul_trouble.sd[0])


def test_a_few_games_give_wide_intervals(stints):
    effect, low, high = helpers.fit_workload(stints).in_stint.interval().loc[8]
    assert low < -3 < effect < 3 < high


def test_a_list_and_the_order_of_rows_change_nothing(stints):
    is_early = stints["game_id"] < "sim0025"
    expected = helpers.fit_workload(stints).table()
    for same in ([stints[~is_early], stints[is_early]], stints.sample(frac=1, random_state=0)):
        pd.testing.assert_frame_equal(helpers.fit_workload(same).table(), expected, atol=1e-6)


def test_forty_minutes_in_halves_with_no_dates_or_possessions(stints):
    regulation = stints[stints["period"] <= 4].drop(columns=POSSESSIONS)
    college = regulation.assign(
        period=(regulation["period"] + 1) // 2,
        start=regulation["start"] * 40 / 48,
        seconds=regulation["seconds"] * 40 / 48,
        date=pd.Series(pd.NaT, regulation.index, "datetime64[s]"),
    )
    with pytest.warns(UserWarning, match="60 of 60 games count no possessions"):
        curve = helpers.fit_workload(college)
    assert 15 <= curve.longest_stint <= 20
    assert 25 <= curve.most_minutes <= 40
    assert np.isfinite(curve.table()).all(axis=None)


def test_seasons_are_told_apart_by_their_summers(stints):
    next_year = stints.assign(
        game_id="b" + stints["game_id"], date=stints["date"] + pd.Timedelta(days=365)
    )
    assert list(workload.clocks_by_season([stints, next_year])) == ["2014", "2015"]


def test_too_few_games_and_wrong_arguments_are_refused(stints):
    with pytest.raises(ValueError, match=r"at least 30 games.*got 10.*league_curve"):
        helpers.fit_workload(stints[stints["game_id"] < "sim0010"])
    with pytest.raises(ValueError, match="no stints"):
        helpers.fit_workload(stints[:0])
    with pytest.raises(ValueError, match="read_season"):
        helpers.fit_workload("logs/")


def test_the_shipped_curve_is_the_one_that_the_notebook_saved():
    assert FILE.read_bytes() == (paths.PROJECT / "data/processed/workload_league.csv").read_bytes()


def test_the_shipped_curve_is_the_fit_of_the_six_seasons(history):
    fitted = helpers.fit_workload(history).table()
    pd.testing.assert_frame_equal(fitted, workload.league_curve().table(), atol=1e-3)
