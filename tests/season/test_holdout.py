"""Fitting on early games and forecasting later ones."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from helpers.season.coach import fit_coach
from helpers.season.forecast import fit_forecaster
from helpers.season.holdout import fit_early, forecast_changes
from helpers.season.matchup import fit_simulator, real_picks
from helpers.season.ticks import record_season


def test_later_games_do_not_touch_the_early_fit(six_teams):
    stints = six_teams.stints.query("date < '2015-01-01'")
    model, early = fit_early(stints, 0.5)
    assert 0.4 < early.mean() <= 0.5

    is_later = stints["date"] >= model.record.day[~early].min()
    changed = stints.assign(
        home_points=stints["home_points"] + 3 * is_later,
        home_1_fouls=stints["home_1_fouls"] + is_later,
    )
    other, _ = fit_early(changed, 0.5)
    pd.testing.assert_frame_equal(model.ratings, other.ratings)
    pd.testing.assert_frame_equal(model.margin, other.margin)
    pd.testing.assert_series_equal(model.coach.effects["stay", 3], other.coach.effects["stay", 3])


def test_a_share_of_one_fits_on_every_game_with_the_forecasters_ratings(six_teams):
    season = six_teams.season.before("2014-12-01")
    model, early = fit_early(season, 1)
    assert early.all()
    expected = fit_forecaster(season).players()["rating"]
    assert model.ratings.iloc[-1].dropna().to_dict() == pytest.approx(expected.to_dict())


def test_no_pick_is_described_by_its_own_outcome_or_anything_later(record):
    tick = 30
    on_court, fouls, lead = (array.copy() for array in record.known)
    on_court[tick:] = on_court[0]
    fouls[tick + 1 :] += 1
    lead[tick + 1 :] += 20
    other_future = record.known._make([on_court, fouls, lead])
    games = record.day == record.day[-1]
    real, other = (
        next(pick for pick in real_picks(record, version, games, 6) if pick.tick == tick)
        for version in (record.known, other_future)
    )
    np.testing.assert_equal(real, other)


def test_the_chances_of_every_possible_next_five_add_up_to_one(simulator, record):
    """So the log-loss is a proper score. One game is repeated, with each five for its last tick."""
    listed = np.flatnonzero(record.player[-1, 0])
    fives = list(combinations(listed, 5))
    copies = np.full(len(fives), -1)
    games = np.r_[np.arange(len(record.day)), copies]
    known = record.known.take(games)
    known.on_court[-1, -len(fives) :, 0] = [
        np.isin(range(known.on_court.shape[-1]), five) for five in fives
    ]
    repeated = replace(
        record,
        day=record.day[games],
        player=record.player[games],
        actual=record.actual.take(games),
        known=known,
    )
    is_copy = np.arange(len(games)) >= len(record.day)
    chances = forecast_changes(replace(simulator, record=repeated), simulator.coach, is_copy)
    last_tick_at_home = chances.iloc[-2 * len(fives) :: 2]
    assert (last_tick_at_home["when"] * last_tick_at_home["who"]).sum() == pytest.approx(1)
    assert last_tick_at_home.query("changed")["who"].sum() == pytest.approx(1)


@pytest.mark.real_data
def test_on_later_real_games_the_coach_beats_one_who_knows_only_minutes(real_season):
    record = record_season(real_season.stints.query("date < '2014-12-10'"))
    early = record.day < np.datetime64("2014-12-01")
    model = fit_simulator(record, pd.Series(0.0, record.ids), early)
    picks = real_picks(record, record.actual, early, 6)
    minutes_only = fit_coach(picks, record.actual.on_court[:, early], ["minutes"])
    full, simple = (
        np.log(forecast_changes(model, coach, ~early)[["when", "who"]]).sum()
        for coach in (model.coach, minutes_only)
    )
    assert (full > simple).all()
