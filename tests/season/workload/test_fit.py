"""The parts of the fit, and the whole on planted effects, unusual leagues and the NBA's history."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import paths
from helpers.playbyplay.schema import FOUL_COLUMNS, ID_COLUMNS, POINTS, POSSESSIONS
from helpers.season import simulate_league, workload
from helpers.season.workload.curve import FILE, Estimate
from helpers.season.workload.fit import (
    KNOTS,
    WARMTH_KEPT,
    Evidence,
    Regression,
    Spline,
    WorkloadModel,
    clocks_by_season,
    clustered,
    posterior,
    read_clocks,
)


@pytest.fixture(scope="module")
def stints():
    return simulate_league(teams=6, rounds=20).stints


@pytest.fixture(scope="module")
def clocks():
    return read_clocks(simulate_league(teams=10, rounds=120).stints)


def truth(in_stint, in_game, rest=np.inf):
    """A curve so large that one season measures it well."""
    return 12 * (1 - (1 - WARMTH_KEPT**rest) * np.exp(-in_stint / 2)) - in_game / 4


def with_scoring(clocks, effects):
    """The season with (stints, 10) points per 48 minutes added to the offenses."""
    stints = clocks.stints.copy()
    stints[POINTS] += effects.reshape(-1, 2, 5).sum(axis=2) * clocks.minutes / 48
    return {"planted": clocks._replace(stints=stints)}


@pytest.fixture(scope="module")
def planted(clocks):
    half = clocks.minutes / 2
    return with_scoring(clocks, truth(clocks.in_stint + half, clocks.in_game + half, clocks.rest))


def walk(game):
    """By a stint's start and a player: his minutes and fouls before it, and his last rest."""
    states = {}
    found = {}
    on_court = set()
    for _, stint in game.iterrows():
        now = stint["start"] / 60
        for player, fouls in zip(stint[ID_COLUMNS], stint[FOUL_COLUMNS], strict=True):
            state = states.setdefault(player, {"in_game": 0, "fouls": 0, "left": -np.inf})
            if player not in on_court:
                state.update(in_stint=0, rest=now - state["left"])
            if state["left"] <= 24 + 1e-9 and now >= 24:
                state.update(in_stint=0, rest=np.inf)
            state["in_foul_trouble"] = state["fouls"] > stint["period"]
            found[stint["start"], player] = dict(state)
            for clock in ("in_stint", "in_game"):
                state[clock] += stint["seconds"] / 60
            state["fouls"] += fouls
            state["left"] = now + stint["seconds"] / 60
        on_court = set(stint[ID_COLUMNS])
    return found


@pytest.mark.parametrize("name", ["in_stint", "in_game", "rest", "in_foul_trouble"])
def test_the_clocks_are_those_of_a_walk_through_each_game(name):
    stints = simulate_league(teams=4, rounds=2, seed=3).stints
    clocks = read_clocks(stints.sample(frac=1, random_state=0))
    walks = {game_id: walk(game) for game_id, game in stints.groupby("game_id")}
    expected = [
        [walks[stint["game_id"]][stint["start"], player][name] for player in stint[ID_COLUMNS]]
        for _, stint in clocks.stints.iterrows()
    ]
    assert np.any(expected)
    np.testing.assert_allclose(getattr(clocks, name), expected, atol=1e-9)


def test_garbage_time_and_the_last_minutes_are_left_out(stints):
    assert 2500 < read_clocks(stints).stints["start"].max() < 2700
    rout = stints.assign(home_points=np.where(stints["start"] == 0, 200, 0))
    assert (read_clocks(rout).stints["start"] == 0).all()


@pytest.mark.parametrize(("start", "minutes"), [(0, 2), (3.21, 0.004), (9, 5), (13, 2)])
@pytest.mark.parametrize("skipped", [0, 6])
def test_the_area_under_a_straight_line_is_exact(start, minutes, skipped):
    # Equal slopes at all the knots make a straight line, which rises by 1 over the support.
    line = np.clip(np.linspace(start, start + minutes, 10_001), skipped, 12) / 12
    area = Spline(12, skipped).area(np.array([[start]]), minutes, weights=np.ones(1))
    assert area.sum() == pytest.approx(line.mean() * minutes, abs=1e-3)


def test_a_stints_area_is_the_weighted_sum_of_its_players():
    spline = Spline(12)
    start = np.array([[3.0, 0, 3], [11, 14, 0.5]])  # two players may have the same clock
    weights = np.array([1, -1, 0.5])
    alone = [spline.area(start[:, [player]], 2, np.ones(1)) for player in range(3)]
    together = spline.area(start, 2, weights)
    np.testing.assert_allclose(together, np.dstack(alone) @ weights, atol=1e-12)


@pytest.mark.parametrize("start", [None, Estimate(np.ones(17), np.eye(17))])
def test_precise_evidence_overrules_the_prior(start):
    true = np.random.default_rng(0).normal(0, 5, 2 * KNOTS + 1)
    identity = np.eye(2 * KNOTS + 1)
    estimate = posterior([Evidence(true, identity, 1e-6 * identity)], start)
    np.testing.assert_allclose(estimate.values, true, atol=1e-3)
    np.testing.assert_allclose(estimate.sd, 1e-3, rtol=1e-3)


def test_without_evidence_a_curve_is_level_and_wide():
    nothing = np.zeros((2 * KNOTS, 2 * KNOTS))
    knots = posterior([Evidence(np.zeros(2 * KNOTS), nothing, nothing)])
    at_the_end = knots[:KNOTS].combined(Spline(10).by_minute[-1:])
    assert at_the_end.values[0] == 0
    assert at_the_end.sd[0] > 10


def test_repeating_each_row_within_its_game_adds_no_information():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(500, 3))
    rows = [terms, terms, rng.normal(size=500), np.arange(500)]
    once = clustered(*rows)
    twice = clustered(*(column.repeat(2, axis=0) for column in rows))
    np.testing.assert_allclose(twice.response, 2 * once.response)
    np.testing.assert_allclose(twice.variance, 4 * once.variance)


def test_instruments_are_the_residuals_of_fits_without_their_own_game(stints):
    clocks = read_clocks(stints[stints["game_id"] < "sim0010"])
    regression = Regression(clocks)
    ahead = clocks.in_game @ regression.signs
    controls = regression.controls.toarray()
    moment = 0
    for own in pd.get_dummies(clocks.stints["game"]).to_numpy().T:
        weighted = (controls * clocks.minutes)[~own].T
        normal = weighted @ controls[~own] + 5 * np.eye(len(weighted))
        predicted = controls[own] @ np.linalg.solve(normal, weighted @ ahead[~own])
        moment += (ahead[own] - predicted) @ regression.outcome[own]
    evidence = regression.evidence(ahead[:, None], ahead[:, None])
    assert evidence.moments == pytest.approx([moment])


@pytest.mark.parametrize("total", [False, True])
def test_a_curve_in_scoring_is_found_in_the_margin_and_in_the_total(planted, total):
    fitted = WorkloadModel(planted, total=total).curve()
    shift = truth(np.arange(fitted.longest_stint + 1), 0)
    game = truth(0, np.arange(fitted.most_minutes + 1))
    assert (abs(fitted.in_stint.values - shift) <= 3 * fitted.in_stint.sd).all()
    assert (abs(fitted.in_game.values - game) <= 3 * fitted.in_game.sd).all()
    assert fitted.in_stint.sd[8] < 2


@pytest.mark.parametrize("side_with_the_ball", [0, 1], ids=["the changers", "their opponents"])
def test_the_ball_that_comes_with_a_change_is_not_taken_for_form(clocks, side_with_the_ball):
    stints = clocks.stints.copy()
    entries = (clocks.in_stint == 0).reshape(-1, 2, 5).sum(axis=2)
    entries = pd.DataFrame(np.roll(entries, side_with_the_ball, axis=1))
    extra = (entries - entries.groupby(stints["game"]).shift(-1, fill_value=0)).to_numpy() / 4
    usual_points = stints[POINTS].sum(axis=None) / stints[POSSESSIONS].sum(axis=None)
    scored = stints.copy()
    scored[POINTS] += extra * usual_points
    counted = scored.copy()
    counted[POSSESSIONS] += extra
    unknown = dict.fromkeys(POSSESSIONS, np.nan)

    def warm_up(table):
        return WorkloadModel({"": clocks._replace(stints=table)}).curve().effect(8)

    assert abs(warm_up(scored) - warm_up(stints)) > 3  # The extra points alone would mislead.
    assert warm_up(counted) == pytest.approx(warm_up(stints), abs=0.1)
    uncounted = warm_up(scored.assign(**unknown))
    assert uncounted == pytest.approx(warm_up(stints.assign(**unknown)), abs=0.1)


def test_typical_is_the_mean_effect_over_the_minutes_played(planted, clocks):
    curve = WorkloadModel(planted).curve()
    elapsed = np.random.default_rng(0).random(clocks.in_stint.shape) * clocks.minutes
    effects = curve.effect(clocks.in_stint + elapsed, clocks.in_game + elapsed, clocks.rest)
    mean = np.average(effects.mean(axis=1), weights=clocks.stints["seconds"])
    assert curve.typical == pytest.approx(mean, abs=0.15)


def test_foul_trouble_is_found_where_it_costs_points(clocks):
    curve = WorkloadModel(with_scoring(clocks, -20 * clocks.in_foul_trouble)).curve()
    assert curve.foul_trouble == pytest.approx(-20, abs=3 * curve.in_foul_trouble.sd[0])


def test_a_term_of_ones_own_is_fitted_beside_the_curves(clocks):
    def short_rest(clocks, minutes):
        return {"short rest": (clocks.rest < 4) * minutes}

    model = WorkloadModel(with_scoring(clocks, -8 * (clocks.rest < 4)), terms=short_rest)
    assert posterior(model.evidence).values[-1] == pytest.approx(-8, abs=2)


def test_a_few_games_leave_the_curve_near_the_nbas_and_less_sure(stints):
    nba, curve = workload.league_curve(), helpers.fit_workload(stints)
    for clock in ("in_stint", "in_game"):
        ours, theirs = getattr(curve, clock), getattr(nba, clock)
        np.testing.assert_allclose(ours.values, theirs.values, atol=1.5)
        assert (ours.sd[1:] > theirs.sd[1:]).all()


def test_games_that_say_nothing_leave_the_start_as_it_was(stints):
    nba = workload.league_curve()
    model = WorkloadModel(clocks_by_season(stints), start=nba)
    nothing = Evidence(*(0 * part for part in model.evidence[0]))
    pd.testing.assert_series_equal(
        model.curve([nothing]).table()["effect"].drop("on_average", level="term"),
        nba.table()["effect"].drop("on_average", level="term"),
        atol=1e-3,
    )


def test_a_seasons_games_move_the_curve_part_of_the_way_to_their_own(planted):
    nba = workload.league_curve()
    curve = WorkloadModel(planted, start=nba).curve()
    assert nba.in_stint.interval().loc[8, "high"] < curve.effect(8) < truth(8, 0)
    assert truth(0, 30) < curve.effect(0, 30) < nba.effect(0, 30)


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
    curve = helpers.fit_workload(college)
    alone = WorkloadModel(clocks_by_season(college)).curve()
    assert np.isfinite(curve.table()).all(axis=None)
    assert 15 <= alone.longest_stint <= 20
    assert 25 <= alone.most_minutes <= 40


def test_seasons_are_told_apart_by_their_summers(stints):
    next_year = stints.assign(
        game_id="b" + stints["game_id"], date=stints["date"] + pd.Timedelta(days=365)
    )
    assert list(clocks_by_season([stints, next_year])) == ["2014", "2015"]


def test_too_few_games_and_wrong_arguments_are_refused(stints):
    with pytest.raises(ValueError, match=r"at least 30 games.*got 10.*league_curve"):
        helpers.fit_workload(stints[stints["game_id"] < "sim0010"])
    with pytest.raises(ValueError, match="no stints"):
        helpers.fit_workload(stints[:0])
    with pytest.raises(ValueError, match="read_season"):
        helpers.fit_workload("logs/")


def test_the_shipped_curve_is_the_one_that_the_notebook_saved():
    assert FILE.read_bytes() == (paths.PROJECT / "data/processed/workload_league.csv").read_bytes()


def test_the_shipped_curve_is_the_fit_of_the_history_alone(history):
    fitted = helpers.fit_workload(history).table()
    pd.testing.assert_frame_equal(fitted, workload.league_curve().table(), atol=1e-3)
