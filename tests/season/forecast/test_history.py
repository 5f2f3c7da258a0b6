"""What the forecast reads from a stint table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.playbyplay.schema import ID_COLUMNS, NAME_COLUMNS
from helpers.season import simulate_league
from helpers.season.forecast import history_of
from helpers.season.forecast.fixtures import fixtures_of

STINTS = simulate_league(teams=6, rounds=24, seed=1).stints


def test_a_previous_season_with_initials_only_is_matched():
    full = STINTS.assign(**{name: "Jo " + STINTS[name] for name in NAME_COLUMNS})
    short = STINTS.assign(
        date=pd.NaT,
        **{slot: "x" + STINTS[slot] for slot in ID_COLUMNS},
        **{name: "J. " + STINTS[name] for name in NAME_COLUMNS},
    )
    assert history_of(full, short).names.index.equals(history_of(full).names.index)


def test_a_previous_seasons_counts_follow_its_players_to_their_new_ids():
    season = simulate_league(teams=4, rounds=8).season
    cut = season.stints["date"].unique()[4]
    earlier = season.before(cut)
    later = season.take(season.stints.loc[season.stints["date"] >= cut, "game_id"])
    renumbered = replace(
        earlier,
        stints=earlier.stints.assign(**{slot: "x" + earlier.stints[slot] for slot in ID_COLUMNS}),
        box=earlier.box.assign(player_id="x" + earlier.box["player_id"]),
    )
    for ours, whole in zip(history_of(later, renumbered).box, history_of(season).box, strict=True):
        np.testing.assert_allclose(ours, whole)


def test_fixtures_count_games_and_days_within_each_season():
    games = pd.DataFrame(
        {
            "game_id": ["0021400001", "0021400002", "0041400101", "0021500001"],
            "day": [0, 1, 5, 200],
            "season": [0, 0, 0, 200],
            "stage": list("2242"),
        }
    )
    games["date"] = pd.Timestamp("2014-10-28") + pd.to_timedelta(games["day"], "D")
    fixtures = fixtures_of(games.assign(neutral=False), np.array([[0, 1], [2, 0], [0, 2], [0, 1]]))
    assert fixtures.games_before.tolist() == [0, 0, 0, 1, 2, 1, 0, 0]
    assert np.flatnonzero(fixtures.is_back_to_back).tolist() == [3]
    assert np.flatnonzero(fixtures.is_playoff).tolist() == [4, 5]


def test_points_in_a_stint_of_no_length_go_to_the_one_before():
    first = STINTS[STINTS["game_id"] == STINTS["game_id"].iloc[0]]
    shots = first.iloc[[1]].assign(seconds=0.0, home_points=2, away_points=0)
    with_shots = pd.concat([first[:1], shots, first[1:]])
    extra = history_of(with_shots).stints.points - history_of(first).stints.points
    np.testing.assert_allclose(extra @ [1, -1], [2] + [0] * (len(first) - 1), atol=1e-9)
