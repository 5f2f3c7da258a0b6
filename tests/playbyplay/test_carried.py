"""Lineups that are carried on from the box score's starters, and when they must not be."""

import copy

import pytest

import helpers
from tests.playbyplay.club_game import Game, fiba, lines_of, minutes, write
from tests.playbyplay.examples import findings

GAME = Game(3)


def read(document, folder):
    return helpers.read_season(write(folder / "1.json", document))


def without_minutes(document):
    document = copy.deepcopy(document)
    for team in document["tm"].values():
        for player in team["pl"].values():
            del player["sMinutes"]
    return document


def test_a_team_whose_plays_name_nobody_is_followed_with_no_guess(tmp_path):
    document = without_minutes(fiba(GAME))
    for play in document["pbp"]:
        if play["tno"] == 1 and play["actionType"] != "substitution":
            play["pno"] = 0
    season = read(document, tmp_path)
    assert lines_of(season) == GAME.truth()
    assert not findings(season)


def test_the_halves_of_a_substitution_may_be_seconds_apart(tmp_path):
    game = copy.deepcopy(GAME)
    at = next(at for at, row in enumerate(game.rows) if row[2] == "out")
    period, clock, *rest = game.rows[at]
    game.rows[at] = (period, clock + 3, *rest)
    season = read(fiba(game), tmp_path)
    assert lines_of(season) == GAME.truth()
    assert "guessed" not in set(season.quality["status"])


@pytest.mark.parametrize("period", [2, 4])
def test_changes_between_periods_that_were_not_logged_are_found_from_the_plays(period, tmp_path):
    document = fiba(GAME)
    opening = (period, minutes(600))
    document["pbp"] = [play for play in document["pbp"] if (play["period"], play["gt"]) != opening]
    assert lines_of(read(document, tmp_path)) == GAME.truth()
