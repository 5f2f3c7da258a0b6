"""What the forecast reads from a stint table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.playbyplay.schema import COUNTS, ID_COLUMNS, NAME_COLUMNS, NAMES, PLAYERS, SIDES
from helpers.season import simulate_league
from helpers.season.forecast import history_of
from helpers.season.forecast.history import fixtures_of, same_players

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
    ours, whole = history_of(later, renumbered).played, history_of(season).played
    assert ours[["player", *COUNTS]].tolist() == whole[["player", *COUNTS]].tolist()
    np.testing.assert_allclose(ours.counted, whole.counted)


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
    games = games.assign(home=list("ACAA"), away=list("BACB"), margin=3, neutral=False, minutes=48)
    fixtures = fixtures_of(games, pd.Index(list("ABC")))
    assert fixtures.wins.tolist() == [0, 0, 0, 1, 1, 1, 0, 0]
    assert fixtures.losses.tolist() == [0, 0, 0, 0, 1, 0, 0, 0]
    assert fixtures.games_before.tolist() == [0, 0, 0, 1, 2, 1, 0, 0]
    assert np.flatnonzero(fixtures.is_back_to_back).tolist() == [3]
    assert np.flatnonzero(fixtures.is_playoff).tolist() == [4, 5]


def test_points_in_a_stint_of_no_length_go_to_the_one_before():
    first = STINTS[STINTS["game_id"] == STINTS["game_id"].iloc[0]]
    shots = first.iloc[[1]].assign(seconds=0.0, home_points=2, away_points=0)
    with_shots = pd.concat([first[:1], shots, first[1:]])
    extra = history_of(with_shots).stints.points - history_of(first).stints.points
    np.testing.assert_allclose(extra @ [1, -1], [2] + [0] * (len(first) - 1), atol=1e-9)


LEAGUE = simulate_league(teams=4, rounds=30, seed=2).stints


def cast(*people):
    """A stint table in which each (id, name, team) fills every place in one row."""
    ids, names, clubs = zip(*people, strict=True)
    columns = (
        dict.fromkeys(ID_COLUMNS, ids)
        | dict.fromkeys(NAME_COLUMNS, names)
        | dict.fromkeys(SIDES, clubs)
    )
    return pd.DataFrame(columns)


def test_a_league_id_is_never_overridden_by_a_name():
    old = cast(("1", "Jayson Tatum", "BOS"), ("2", "Thaddeus Young", "ATL"), ("3", "Al Ash", "ATL"))
    new = cast(("1", "J. Tatum", "BOS"), ("9", "T. Young", "ATL"), ("ATL Ash", "Ash", "ATL"))
    assert same_players(old, new) == {"1": "1", "2": "2", "3": "3"}


def test_between_sources_namesakes_are_told_apart_by_their_teams():
    old = cast(("a", "Thaddeus Young", "TOR"), ("b", "Trae Young", "ATL"), ("c", "Jo Ash", "NYK"))
    new = cast(("1", "T. Young", "ATL"), ("2", "T. Young", "TOR"), ("3", "J. Ash", "BOS"))
    assert same_players(old, new) == {"a": "2", "b": "1", "c": "3"}


def test_with_a_previous_season_the_teams_in_question_settle_a_name():
    def named(stints, names):
        return stints.assign(
            **{
                name: stints[slot].map(names).fillna(stints[name])
                for side in SIDES
                for slot, name in zip(PLAYERS[side], NAMES[side], strict=True)
            }
        )

    old = named(LEAGUE, {"p000": "Trae Young", "p020": "Thaddeus Young"})
    new = named(LEAGUE, dict.fromkeys(["p000", "p020"], "T. Young"))
    model = helpers.fit_forecaster(new.assign(date=new["date"] + pd.Timedelta(days=364)), old)
    other_team = helpers.fit_forecaster(LEAGUE).players().loc["p020", "team"]
    for hurt in (model.what_if(["T. Young"], teams=["alder"]), model.what_if(["Trae Young"])):
        assert "p000" not in hurt.minutes("Alder")
        assert "p020" in hurt.minutes(other_team)
    with pytest.raises(ValueError, match=r"fits 2 players: T. Young \(Alder, id p000\)"):
        model.what_if(["T. Young"])
