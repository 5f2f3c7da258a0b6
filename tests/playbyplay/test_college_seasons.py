"""Real files of ESPN and of college scorers, against their own box scores."""

import pytest

import helpers
from benchmarks import leagues
from helpers.playbyplay import POSSESSIONS

LEAGUES = {league.name: league for league in leagues.LEAGUES}


def read(name, folder, **options):
    league = LEAGUES[name]
    season = helpers.read_season(leagues.unpack(league, folder), **options)
    return season, leagues.beside(league.lines(folder), season)


def test_womens_college_games_from_wehoop(checks, tmp_path):
    season, lines = read("ESPN tables", tmp_path)
    assert (len(season.games), season.league) == (34, "ncaa_women")
    shares = leagues.agreement(lines, 60)
    assert shares["minutes"] > 0.965
    assert shares["counts"] > 0.985
    # Whole minutes can be a little over a minute off. Two games' logs are far more, and are marked.
    is_far = (lines["seconds"] - lines["official_seconds"]).abs() > 90
    marked = season.quality.query("status == 'doubtful'")["game_id"]
    assert set(lines.loc[is_far, "game_id"]) == set(marked) == {"401824758", "401830463"}
    # The teams take turns, so each period can give one of them at most one possession more.
    home, away = season.stints.groupby("game_id")[POSSESSIONS].sum().to_numpy().T
    assert abs(home - away).max() <= 4


def test_an_nba_summary(checks, tmp_path):
    season, lines = read("ESPN summary", tmp_path)
    assert leagues.agreement(lines, 30) == {"minutes": 1, "plus-minus": 1, "counts": 1}
    assert season.league == "nba"


def test_college_xml(checks, tmp_path):
    season, lines = read("College XML", tmp_path)
    shares = leagues.agreement(lines, 60)
    assert shares["minutes"] > 0.98
    assert shares["plus-minus"] > 0.87
    assert shares["counts"] == 1
    assert season.games["neutral"].tolist().count(True) == 2
    assert season.games["periods"].tolist() == [4] * 8 + [2]
    # Colorado's seven files come from two programs, and Columbia's has the same code.
    colorado = season.box[season.box["team"] == "COL"]
    assert colorado["game_id"].nunique() == 7
    assert colorado["player_id"].nunique() == colorado["number"].nunique() == 12


def test_college_box_scores_do_not_credit_free_throws_at_the_foul(checks, tmp_path):
    _, lines = read("College XML", tmp_path, free_throws="foul")
    assert leagues.agreement(lines, 60)["plus-minus"] == pytest.approx(0.4, abs=0.15)
