"""The weights of the margin follow a league that changes, and none has seen its game."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from helpers import paths
from helpers.season import simulate_league
from helpers.season.forecast import fit_forecaster, shipped_table
from helpers.season.forecast.kalman import Estimate
from helpers.season.forecast.model import FILE, GUESSES, Noise, WeightsByDay
from helpers.season.forecast.plus_minus import HOME


def weights_on(date):
    return WeightsByDay(shipped_table()).before((pd.Timestamp(date) - pd.Timestamp(0)).days)


def test_home_court_follows_a_season_without_crowds():
    season = simulate_league(teams=20, rounds=40, home_court=6).stints
    season["date"] = season["date"].dt.to_period("W").dt.start_time  # Fewer days are quicker.
    silent = season.assign(away_points=season["away_points"] + 6 * (season["start"] == 0))
    years = [
        stints.assign(
            game_id=f"{year} " + stints["game_id"], date=stints["date"] + pd.DateOffset(years=year)
        )
        for year, stints in enumerate([season] * 3 + [silent])
    ]
    model = fit_forecaster(pd.concat(years))
    over_all_games = model.model.ratings.scale * model.model.ratings.mean[HOME]
    assert model.league_estimates()["home_court"] < over_all_games - 1


@pytest.mark.parametrize("truth", [9, 14])
def test_the_noise_is_learnt_from_who_won(truth):
    rng = np.random.default_rng(0)
    expected = rng.normal(0, 7, 20_000)
    won = rng.random(len(expected)) < special.ndtr(expected / truth)
    noise = Noise()
    noise.update(1, Estimate(expected, np.zeros(len(expected))), np.where(won, 1, -1))
    assert noise.sd == pytest.approx(truth, rel=0.04)


@pytest.mark.parametrize(
    ("date", "column"),
    [
        ("2014-10-28", "2014-06-15"),
        ("2015-06-16", "2014-06-15"),
        ("2015-06-17", "2015-06-16"),
        ("2024-01-01", "2023-06-12"),
        ("2025-01-01", "2024-06-17"),
        ("2010-01-01", "2024-06-17"),
        (0, "2024-06-17"),
    ],
)
def test_a_day_gets_the_latest_weights_that_have_not_seen_it(date, column):
    weights = weights_on(date)
    by_term = {(model, term): value for model in weights for term, value in weights[model].items()}
    assert by_term == shipped_table()[column].to_dict()


@pytest.mark.parametrize("date", ["2013-10-29", "2014-06-15"])
def test_the_first_season_of_the_history_gets_plain_guesses(date):
    assert weights_on(date) == GUESSES


def test_the_shipped_weights_are_those_that_the_notebook_learnt():
    assert FILE.read_bytes() == (paths.PROJECT / "data/processed/forecast_weights.csv").read_bytes()


def test_more_teams_than_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr("helpers.season.forecast.model.MOST_TEAMS", 3)
    with pytest.raises(ValueError, match="at most 3 teams, and these games have 4"):
        fit_forecaster(simulate_league(teams=4, rounds=1).stints)
