"""Free throws are matched with their shooters' clocks."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay.schema import ID_COLUMNS
from helpers.season import simulate_league, workload


@pytest.fixture(scope="module")
def season():
    return simulate_league(teams=6, rounds=60).season


def test_a_planted_warm_up_is_found_among_shooters_of_unequal_skill(season):
    seasons = workload.clocks_by_season(season)
    clocks = seasons["2014"]
    rng = np.random.default_rng(0)
    end = clocks.stints["start"] + clocks.stints["seconds"]
    # All ten shoot at the whistle that ends each stint, whether or not they then go off.
    in_stint = clocks.in_stint + clocks.minutes[:, None]
    skill = rng.uniform(0.3, 0.7, len(clocks.player_ids))[clocks.player]
    is_made = rng.random(skill.shape) < skill + 0.02 * np.minimum(in_stint, 10)
    events = pd.DataFrame(
        {
            "game_id": clocks.stints["game_id"].repeat(10).array,
            "period": clocks.stints["period"].repeat(10).array,
            "clock": (720 * clocks.stints["period"] - end).repeat(10).array,
            "kind": "free throw",
            "id_1": clocks.stints[ID_COLUMNS].to_numpy().ravel(),
            "home_points": is_made.ravel().astype(int),
            "away_points": 0,
        }
    )
    curves = workload.free_throw_curves(replace(season, events=events), seasons)
    np.testing.assert_allclose(curves["in_stint"].values[[4, 8, 14]], [8, 16, 20], atol=2)
    np.testing.assert_allclose(curves["in_game"].values[:30], 0, atol=2)


def test_a_season_without_plays_has_no_curves(season):
    assert workload.free_throw_curves(season, workload.clocks_by_season(season)) == {}
