"""Who will play, and sharing out a game among a team's players."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import box_score, fit_forecaster
from helpers.playbyplay import ID_COLUMNS
from helpers.season import Ingredients, simulate_league
from helpers.season.forecast import history_of
from helpers.season.forecast.minutes import DepthChart, News, fill_court, rotations
from helpers.season.forecast.model import WeightsByDay, shipped_table

STINTS = simulate_league(teams=2, rounds=40, absence=0).stints
STAR = 0
WEIGHTS = WeightsByDay(shipped_table()).before(0)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(0.01, 0.98), min_size=8, max_size=18), st.floats(0.7, 1))
def test_shares_fill_five_places_and_keep_their_order(roles, availability):
    plays, shares = fill_court(np.sort(roles), np.zeros(len(roles), int), availability)
    assert shares.sum() == pytest.approx(5)
    assert (shares < plays).all() and (np.diff(shares) > -1e-12).all()


def test_a_missing_starter_calls_up_the_reserves():
    roles = np.array([0.75, 0.7, 0.7, 0.65, 0.6, 0.5, 0.45, 0.35, 0.25, 0.2, 0.15])
    usual = np.where(roles > 0.3, 1, 0.5)
    side = np.zeros(len(roles), int)
    plays, full = fill_court(roles, side, usual, is_reserve=roles < 0.3)
    called_up, short = fill_court(roles, side, np.r_[0, usual[1:]], is_reserve=roles < 0.3)
    extra = short - full
    assert extra.sum() == pytest.approx(0, abs=1e-7)
    assert (called_up[-3:] > plays[-3:]).all()
    assert extra[-3] > extra[1] > 0


def after(stints):
    """The depth chart after some games, and both teams' next fixtures."""
    history = history_of(stints)
    depth = DepthChart(history, Ingredients())
    for day in history.days():
        depth.update(day)
    fixtures = depth.latest.copy()
    fixtures.day += 2
    fixtures.games_before += 1
    return depth, fixtures


def of_star(depth, fixtures, news=None, **options):
    """The side that has him, his availability, and his share."""
    expected = rotations(depth, fixtures, WEIGHTS, news or News.none(depth), **options)
    side, _, availability, share = (each[expected.player == STAR].item() for each in expected)
    return side, availability, share


def with_star_replaced(games, by):
    is_late = STINTS["game_id"].isin(STINTS["game_id"].unique()[len(games) :])
    stints = STINTS.copy()
    stints.loc[is_late, ID_COLUMNS] = stints.loc[is_late, ID_COLUMNS].replace(by)
    return stints


@cache
def after_missing(games):
    return after(with_star_replaced(range(40 - games), {"p000": "sub"}))


def expected(missed, days_later=0, playoffs=False):
    """The star's availability and share, once he has missed so many games."""
    depth, fixtures = after_missing(missed)
    fixtures = fixtures.copy()
    fixtures.day += days_later
    fixtures.is_playoff = playoffs
    return of_star(depth, fixtures)[1:]


def test_the_longer_a_player_has_been_out_the_less_likely_he_is_to_play():
    chances = [expected(missed)[0] for missed in (0, 1, 3, 10, 30)]
    assert chances == sorted(chances, reverse=True)
    assert chances[0] > 0.9 and chances[-1] < 0.1


def test_time_heals_the_injured_and_may_injure_the_fit():
    assert expected(missed=4, days_later=30)[0] > expected(missed=4)[0] + 0.15
    assert expected(missed=0, days_later=30)[0] < expected(missed=0)[0]


def test_a_game_missed_before_the_playoffs_is_taken_for_rest():
    assert expected(missed=1)[0] < 0.75
    assert expected(missed=1, playoffs=True)[0] > 0.9


def test_a_star_plays_more_in_the_playoffs():
    assert expected(missed=0, playoffs=True)[1] > expected(missed=0)[1]


def test_a_traded_player_counts_only_for_his_new_team():
    depth, fixtures = after(with_star_replaced(range(38), {"p000": "p011", "p011": "p000"}))
    side, _, share = of_star(depth, fixtures)
    assert side == 1
    assert share > 0.5


def test_a_player_known_to_stay_over_a_summer_keeps_his_usual_minutes():
    depth, fixtures = after(STINTS)
    news = News.none(depth)
    news.availability[STAR] = 1
    *_, usual = of_star(depth, fixtures, news)
    fixtures.season = fixtures.day = fixtures.day + 180
    fixtures.games_before = 0
    assert of_star(depth, fixtures, news)[2] == pytest.approx(usual, abs=0.05)


def test_a_star_who_sits_out_routs_is_expected_to_play_his_real_mean():
    stints = STINTS.assign(home_points=STINTS["home_points"] + 40 * (STINTS["start"] == 0))
    is_late = stints["period"] >= 4
    stints.loc[is_late, ID_COLUMNS] = stints.loc[is_late, ID_COLUMNS].replace("p000", "sub")
    real = box_score(stints).query("player_id == 'p000'")["seconds"].mean() / 60
    model = fit_forecaster(stints)
    assert 48 * model.depth.role[STAR] > real + 5
    assert model.minutes("Alder")["p000"] == pytest.approx(real, abs=1.5)
