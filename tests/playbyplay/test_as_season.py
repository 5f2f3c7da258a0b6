"""Seasons made from stint tables, joined and cut, and the league that they are taken for."""

from functools import cache

import pandas as pd
import pytest

import helpers
from helpers.playbyplay import COUNTS, POSSESSIONS, as_season
from helpers.season import find_spells, simulate_league
from tests.playbyplay.invented_logs import random_game, v2

DATES = pd.DataFrame({"game_id": list("abc"), "date": ["2023-01-03", "2023-01-01", "2023-01-02"]})
LOGS = {game: v2(random_game(seed)[0], game) for seed, game in enumerate("abc")}


@cache
def read(games):
    dates = DATES[DATES["game_id"].isin(list(games))]
    return helpers.read_season(pd.concat(LOGS[game] for game in games), dates=dates)


WHOLE = read("abc")


def assert_same(season, other):
    for table in ("stints", "box"):
        pd.testing.assert_frame_equal(getattr(season, table), getattr(other, table))
    assert len(season.events) == len(other.events)
    assert len(season.quality) == len(other.quality)


def test_a_part_is_what_reading_those_games_gives():
    assert_same(WHOLE.take(["c", "a", "elsewhere"]), read("ac"))
    assert_same(WHOLE.take("a"), read("a"))
    assert_same(WHOLE.before("2023-01-03"), read("bc"))
    assert_same(WHOLE.before(pd.Timestamp("2023-01-03 19:30")), read("bc"))
    assert WHOLE.before("2023-01-01").box.empty


def test_joined_seasons_are_what_reading_them_together_gives():
    assert_same(as_season([read("ab"), read("c")]), WHOLE)
    assert_same(as_season(WHOLE), WHOLE)


def test_a_stint_table_without_possessions_becomes_a_season_with_unknown_counts():
    table = WHOLE.stints.drop(columns=POSSESSIONS)
    season = as_season(table)
    assert season.stints[list(table)].equals(table)
    assert season.stints[POSSESSIONS].isna().all(axis=None)
    assert season.box.drop(columns=COUNTS).equals(helpers.box_score(table))
    assert season.box[COUNTS].isna().all(axis=None)
    assert "home_possessions" not in table


def test_a_season_joined_to_a_table_keeps_its_own_counts():
    joined = as_season([read("a").stints, read("bc")])
    assert joined.take(["b", "c"]).box.equals(read("bc").box)
    assert joined.take("a").box[COUNTS].isna().all(axis=None)


@pytest.mark.parametrize(
    ("source", "problem"),
    [([], "must be what"), ("logs/", "not 'logs/'"), ([WHOLE, WHOLE.take("c")], "'c' is in two")],
)
def test_what_is_no_season_is_refused(source, problem):
    with pytest.raises(ValueError, match=problem):
        as_season(source)


TEN = {f"{side}_{n}": f"{side} {n}" for side in ("home", "away") for n in range(1, 6)}


def game(game_id, periods, minutes):
    scores = {"home_points": 20, "away_points": 18}
    timing = {"period": range(1, periods + 1), "seconds": 60 * minutes}
    return pd.DataFrame({"game_id": game_id, "home": "A", "away": "B", **timing, **scores, **TEN})


def test_the_league_follows_from_the_periods():
    games = [
        ["0022300001", False, "nba", 4, 12, 6],
        ["1022400001", False, "wnba", 4, 10, 6],
        ["a", False, "fiba", 4, 10, 5],
        ["b", False, "ncaa_men", 2, 20, 5],
        ["c", False, "high_school", 4, 8, 5],
        ["d", False, "high_school", 2, 18, 5],
    ]
    tables = [game(game_id, periods, minutes) for game_id, _, _, periods, minutes, _ in games]
    season = helpers.read_season(pd.concat(tables))
    assert season.games.loc[:, :"foul_limit"].to_numpy().tolist() == games
    assert season.league == "high_school"


def test_a_stated_league_and_site_outlast_saving_and_joining(tmp_path):
    season = helpers.read_season(game("first", 4, 10))
    season.games[["league", "neutral"]] = ["ncaa_women", True]
    helpers.save_season(season, tmp_path / "season.zip")
    again = helpers.read_season(tmp_path / "season.zip")
    joined = as_season([again, helpers.read_stints(game("second", 4, 10))])
    assert joined.games["neutral"].tolist() == [True, False]
    assert joined.take("first").league == "ncaa_women"


@pytest.mark.parametrize(
    "ask",
    [
        helpers.lineup_table,
        helpers.on_off,
        helpers.box_score,
        lambda stints: find_spells(stints).games,
        lambda stints: helpers.fit_forecaster(stints).teams(),
    ],
)
def test_a_table_with_no_column_of_dates_is_one_whose_dates_are_unknown(ask):
    stints = simulate_league(teams=4, rounds=6).stints
    pd.testing.assert_frame_equal(ask(stints.drop(columns="date")), ask(stints.assign(date=pd.NaT)))
