"""Scores are what their definitions say."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from helpers.season import (
    score,
    simulate_league,
)
from helpers.season.forecast import (
    backtest,
)

STINTS = simulate_league(teams=6, rounds=24, seed=1).stints
CALLS = backtest(STINTS, models=["elo", "team_ridge"])


def test_scores_are_scikit_learns():
    days = STINTS["date"].unique()
    forecasts = backtest(STINTS, days[len(days) // 2], expected_margin=True)
    table = score(forecasts)
    for model, rows in forecasts.groupby("model"):
        won = rows["margin"] > 0
        p = rows["p_home"]
        peers = {
            "log_loss": metrics.log_loss(won, p),
            "brier": metrics.brier_score_loss(won, p),
            "accuracy": metrics.accuracy_score(won, p > 0.5),
            "margin_error": metrics.mean_absolute_error(rows["margin"], rows["expected_margin"]),
        }
        assert table.loc[model, list(peers)].to_dict() == pytest.approx(peers)


def test_intervals_are_paired():
    rng = np.random.default_rng(0)
    p = rng.uniform(0.1, 0.9, 1500)
    won = rng.random(len(p)) < p
    true = pd.DataFrame({"game_id": range(len(p)), "p_home": p, "margin": 2 * won - 1})
    both = pd.concat([true.assign(model="true"), true.assign(model="high", p_home=p + 0.03)])
    saved = np.log(np.where(won, p / (p + 0.03), (1 - p) / (0.97 - p)))
    row = score(both, "high").loc["true"]
    assert row["gain"] == pytest.approx(saved.mean())
    assert row["high"] - row["low"] == pytest.approx(3.92 * saved.std() / len(p) ** 0.5, rel=0.1)


def test_an_unknown_yardstick_is_refused():
    with pytest.raises(ValueError, match="against must be one of elo, team_ridge"):
        score(CALLS, "moneyline")
