"""Real seasons of FIBA LiveStats and the Euroleague, against their own box scores."""

import pytest

import helpers
from benchmarks import leagues
from helpers.playbyplay import POSSESSIONS

FIBA, RESPONSES, TABLES = leagues.LEAGUES[:3]


def read(league, folder):
    season = helpers.read_season(leagues.unpack(league, folder))
    return season, leagues.beside(league.lines(folder), season)


def assert_sound(season, lines, games):
    shares = leagues.agreement(lines, 2)
    assert shares["plus-minus"] > 0.98
    assert shares["counts"] > 0.9999
    assert len(season.games) == games
    assert season.league == "fiba"
    assert season.stints["date"].notna().all()
    # The usual estimate from a box score lacks the teams' own rebounds and turnovers.
    total = season.box.sum(numeric_only=True)
    shots = total["twos_tried"] + total["threes_tried"] + 0.44 * total["frees_tried"]
    estimate = shots - total["offensive_rebounds"] + total["turnovers"]
    assert season.stints[POSSESSIONS].sum(axis=None) == pytest.approx(estimate, rel=0.04)


def missed_minutes(lines):
    return lines[(lines["seconds"] - lines["official_seconds"]).abs() > 2]


def test_fiba(checks, tmp_path):
    season, lines = read(FIBA, tmp_path)
    assert_sound(season, lines, 76)
    # No five players can give a box score whose minutes do not add up to the game's.
    official = lines.groupby(["game_id", "side"])["official_seconds"].sum()
    impossible = official[(official + 5) % 1500 > 10].index.get_level_values("game_id")
    assert set(missed_minutes(lines)["game_id"]) == set(impossible) == {"2031329"}


def test_the_euroleague_as_responses_and_as_tables(checks, tmp_path):
    season, lines = read(RESPONSES, tmp_path)
    assert_sound(season, lines, 328)
    assert season.games["neutral"].sum() == 4
    # The box scores time a change before overtime a minute late, and one game was abandoned.
    overtime_games = season.stints.loc[season.stints["period"] > 4, "game_id"]
    in_regulation = lines[~lines["game_id"].isin([*overtime_games, "2022_313"])]
    assert leagues.agreement(in_regulation, 2)["minutes"] > 0.995
    assert leagues.agreement(lines, 61)["minutes"] > 0.995

    from_tables = helpers.read_season(TABLES.prepare(tmp_path))
    assert from_tables.stints.equals(season.stints)
    assert from_tables.box.equals(season.box)
