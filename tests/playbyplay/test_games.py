"""The league that a season is taken for, where no file names it."""

import pandas as pd
import pytest

import helpers
from helpers.playbyplay import as_season

TEN = {f"{side}_{n}": f"{side} {n}" for side in ("home", "away") for n in range(1, 6)}


def game(game_id, periods, minutes):
    scores = {"home_points": 20, "away_points": 18}
    timing = {"period": range(1, periods + 1), "seconds": 60 * minutes}
    return pd.DataFrame({"game_id": game_id, "home": "A", "away": "B", **timing, **scores, **TEN})


@pytest.mark.parametrize(
    ("game_id", "periods", "minutes", "league", "foul_limit"),
    [
        ("0022300001", 4, 12, "nba", 6),
        ("1022400001", 4, 10, "wnba", 6),
        ("final", 4, 10, "fiba", 5),
        ("final", 2, 20, "ncaa_men", 5),
        ("final", 4, 8, "high_school", 5),
        ("final", 2, 18, "high_school", 5),
    ],
)
def test_the_league_follows_from_the_periods(game_id, periods, minutes, league, foul_limit):
    season = helpers.read_season(game(game_id, periods, minutes))
    assert season.league == league
    assert season.games.to_numpy().tolist() == [
        [game_id, False, league, periods, minutes, foul_limit]
    ]


def test_a_stated_league_and_site_outlast_saving_and_joining(tmp_path):
    season = helpers.read_season(game("first", 4, 10))
    season.games[["league", "neutral"]] = ["ncaa_women", True]
    helpers.save_season(season, tmp_path / "season.zip")
    again = helpers.read_season(tmp_path / "season.zip")
    joined = as_season([again, helpers.read_stints(game("second", 4, 10))])
    assert joined.games["neutral"].tolist() == [True, False]
    assert joined.take("first").league == "ncaa_women"
