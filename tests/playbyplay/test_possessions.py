"""Possessions, at the end of a period and against pbpstats. `test_counts` has a scorekeeper's."""

import pandas as pd
import pytest

import helpers
from helpers.playbyplay import POSSESSIONS
from tests.playbyplay.examples import GAME
from tests.playbyplay.invented_logs import Play, edited, v2

PBPSTATS_2016_17 = 232_423
PBPSTATS_CANNOT_READ = [
    *[4, 26, 49, 96, 103, 128, 158, 219, 253, 270, 275, 281, 292],
    *[344, 359, 417, 478, 487, 528, 559, 770, 874, 976, 1150, 1199, 1215],
]
"""What `python -m benchmarks.possessions` prints for pbpstats 1.3.11: its total, and the numbers
of the games that the total leaves out."""


def first_periods(games, free_throws="foul"):
    """The stints of first periods with these plays after 10:00, when the visitors last scored."""
    quiet = edited(GAME, drop=lambda play: play.period == 1 and play.kind == "miss")
    logs = [v2(edited(quiet, add=plays), f"002220000{n}") for n, plays in enumerate(games)]
    return helpers.read_season(pd.concat(logs), free_throws).stints.query("period == 1")


def test_the_end_of_a_period():
    """Each side has had one possession, and the home side now has the ball."""
    endings = [
        ([], [2, 1]),
        ([Play(1, 3, "two", 0)], [2, 2]),
        ([Play(1, 2, "two", 0)], [2, 1]),
        ([Play(1, 2, "two", 0), Play(1, 0, "miss", 8)], [2, 1]),
        ([Play(1, 2, "two", 0), Play(1, 0, "three", 8)], [2, 2]),
        ([Play(1, 3, "two", 0), Play(1, 0, "miss", 8)], [2, 2]),
        ([Play(1, 9, "miss", 0), Play(1, 5, "technical free", 8), Play(1, 1, "two", 0)], [2, 1]),
    ]
    found = first_periods(plays for plays, _ in endings).groupby("game_id")[POSSESSIONS].sum()
    assert found.to_numpy().tolist() == [expected for _, expected in endings]


@pytest.mark.parametrize(("rule", "expected"), [("foul", [2, 0]), ("substitution", [1, 1])])
def test_a_possession_goes_to_the_lineup_that_gets_its_free_throws(rule, expected):
    trip = [Play(1, 2, "foul", 8), Play(1, 2, "sub", 1, 5), Play(1, 2, "free", 0)]
    stints = first_periods([trip], rule)
    assert stints["home_possessions"].tolist() == expected
    assert (stints["home_points"] > 0).tolist() == [count > 0 for count in expected]


def test_a_season_is_within_one_percent_of_pbpstats(history):
    games = [f"00216{number:05}" for number in range(1, 1231) if number not in PBPSTATS_CANNOT_READ]
    total = history.take(games).stints[POSSESSIONS].sum().sum()
    assert total == pytest.approx(PBPSTATS_2016_17, rel=0.01)


def test_the_sides_have_nearly_equal_possessions_in_every_period(history, real_season):
    for season in (history, real_season):
        periods = season.stints.groupby(["game_id", "period"])[POSSESSIONS].sum()
        gap = (periods["home_possessions"] - periods["away_possessions"]).abs()
        assert periods.min(axis=None) >= 5
        assert gap.max() <= 2
        assert (gap <= 1).mean() > 0.999


def test_the_pages_and_v2_give_nearly_the_same_possessions(history, real_season):
    pages = real_season.stints.groupby(["date", "home"])[POSSESSIONS].sum()
    league = history.stints.groupby(["date", "home"])[POSSESSIONS].sum().loc[pages.index]
    assert (pages - league).abs().max(axis=None) <= 2


def test_few_points_fall_to_a_lineup_without_a_possession(history):
    stints = history.stints
    points = pd.concat([stints["home_points"], stints["away_points"]]).to_numpy()
    possessions = pd.concat([stints[column] for column in POSSESSIONS]).to_numpy()
    assert points[possessions == 0].sum() < 0.002 * points.sum()
