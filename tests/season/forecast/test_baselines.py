"""The simpler models against a peer, a sum by hand, and leagues whose truth is known."""

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import helpers
from helpers.season import (
    score,
    simulate_league,
)
from helpers.season.forecast import (
    baselines,
    history_of,
)

STINTS = simulate_league(teams=6, rounds=24, seed=1).stints
DAYS = STINTS["date"].unique()


def test_team_ridge_is_scikit_learns():
    games = history_of(STINTS).games
    teams = pd.get_dummies(games["home"], dtype=int) - pd.get_dummies(games["away"], dtype=int)
    design = np.column_stack([baselines.TEAM_SD * teams, np.ones(len(games))])
    past = games["date"] < DAYS[-1]
    peer = Ridge(12**2, fit_intercept=False).fit(design[past], games["margin"][past] - 2.5)
    ours = baselines.team_ridge(games)["expected_margin"][~past]
    np.testing.assert_allclose(ours, peer.predict(design[~past]) + 2.5)


def test_elo_after_one_game_by_hand():
    games = pd.DataFrame({"home": ["A", "B"], "away": ["B", "A"], "margin": [13, 1], "day": [0, 1]})
    step = 20 * 16**0.8 / 7.92 * (1 - 0.5994)
    expected = [0.5994, 1 / (1 + 10 ** ((2 * step - 70) / 400))]
    np.testing.assert_allclose(
        baselines.elo(games.assign(neutral=False, season=0))["p_home"], expected, atol=1e-4
    )


def test_the_team_rating_forgets_earlier_seasons():
    """Each year's teams are drawn afresh, so a rating that never forgets knows nothing."""
    years = [simulate_league(teams=8, rounds=40, seed=year).stints for year in range(6)]
    stints = pd.concat(
        each.assign(
            game_id=f"{year} " + each["game_id"], date=each["date"] + pd.Timedelta(days=364 * year)
        )
        for year, each in enumerate(years)
    )
    last = stints["game_id"].str.startswith("5")
    start = stints.loc[last, "date"].min() + pd.Timedelta(days=30)
    losses = [
        score(helpers.backtest(table, start, models=["home_rate", "team_ridge"]))["log_loss"]
        for table in (stints, stints[last])
    ]
    assert losses[0]["team_ridge"] < losses[0]["home_rate"]
    assert np.isclose(losses[0]["team_ridge"], losses[1]["team_ridge"], atol=0.03)
