import numpy as np
import pytest

from helpers.season import find_spells
from tests.season.invented_games import TWO_GAMES, A, B, C, D, spells_of


def test_stints_with_the_same_five_join_into_one_spell():
    spells = find_spells(TWO_GAMES)
    assert spells.table("Ash").to_dict("list") == {
        "game": [0, 0, 0, 1, 1, 1],
        "unit": [0, 1, 0, 0, 1, 2],
        "start": [0, 40, 60, 0, 20, 90],
        "seconds": [40, 20, 40, 20, 70, 10],
        "delta": [3, -2, 0, 1, 3, -5],
    }
    assert list(spells.table("Yew")["delta"]) == [-1, 1]
    assert list(spells.games["margin"]) == [1, -1]


def test_points_in_no_time_go_to_a_unit_that_played():
    spells = spells_of([(D, 0, 1), (A, 50, 2), (C, 0, 1), (B, 50, -2)])
    assert list(spells.delta) == [4, -2, -2]
    assert len(spells.units) == 3


def test_records_of_a_subset_of_games():
    records = find_spells(TWO_GAMES).during([True, False]).records()
    assert records.to_dict("index") == {
        "Ash": {"games": 1, "wins": 1, "margin": 1},
        "Yew": {"games": 1, "wins": 0, "margin": -1},
    }


def test_the_real_season_keeps_its_seconds_points_and_wins(real_season):
    spells = find_spells(real_season.stints)
    games = spells.games
    assert np.bincount(spells.path, spells.seconds) == pytest.approx(games["seconds"].repeat(2))
    away_margins = np.bincount(spells.path, spells.delta)[1::2]
    assert list(away_margins) == list(-games["margin"])
    assert spells.records().loc[["GSW", "ATL", "MIN"], "wins"].tolist() == [67, 60, 16]
