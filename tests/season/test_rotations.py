import numpy as np
import pytest

from helpers import box_score
from helpers.season import real_rotations
from tests.season.invented_games import A, B, C, D, league_stints, stints_of


def rotations_of(*games):
    stints = stints_of(*games)
    return real_rotations(stints.assign(period=1 + (stints["start"] >= 600)), "ash")


def named(letters):
    return [f"Zoë {letter.upper()}." for letter in letters]


def test_changes_are_counted_to_the_second_and_overtime_is_left_out():
    # B's twenty seconds miss the middle of every minute, and D plays only in overtime.
    real = rotations_of([(A, 100, 0), (B, 20, 0), (A, 120, 0), (C, 360, 0), (D, 120, 0)])
    [game] = real.games.itertuples()
    assert (game.opponent, game.players, game.substitutions, game.stoppages) == ("Yew", 7, 4, 3)
    assert game.mean_stint == pytest.approx(50 / 9)
    assert real.names == tuple(named("abcdefgh"))
    assert real.schedules[0].sum(axis=1).tolist() == [10, 10, 10, 4, 4, 6, 6, 0]


def test_the_typical_game_has_only_available_players():
    usual = [(A, 300, 0), (B, 300, 0)]
    real = rotations_of([(A, 540, 0), (B, 60, 0)], usual, [(A, 60, 0), (B, 540, 0)], [(C, 600, 0)])
    game = real.typical([*named("fedcba"), "Newcomer"])
    assert game.about["game_id"] == "1"
    assert game.schedule.sum(axis=1).tolist() == [5, 5, 10, 10, 10, 10, 0]
    assert real.typical(named("abcfg")).about["game_id"] == "3"
    assert real.typical(named("bcdefg")) is None


@pytest.mark.parametrize(("lead", "minutes"), [(0, 4), (40, 0), (-40, 0)])
def test_garbage_time_is_played_but_makes_no_habit(lead, minutes):
    real = rotations_of(*[[(A, 360, lead), (B, 240, 0)]] * 3)
    starter, reserve = (real.names.index(name) for name in named("ef"))
    assert real.on_court()[[starter, reserve]].sum(axis=1).tolist() == [6, 4]
    usual = real.habits()["usual_minutes"].iloc[[starter, reserve]]
    assert usual.tolist() == pytest.approx([10 - minutes, minutes])


def test_the_grids_have_five_on_court_and_the_minutes_of_the_box_score():
    real = real_rotations(league_stints(), "Alder")
    assert (real.schedules.sum(axis=1) == 5).all()
    box = box_score(league_stints().query("period <= 4")).query("team == 'Alder'")
    minutes = box.groupby("player")["seconds"].sum()[list(real.names)] / 60
    games = len(real.games)
    assert np.abs(real.schedules.sum(axis=(0, 2)) - minutes).max() / games < 0.5


def test_the_2015_warriors_made_24_substitutions_a_game(real_season):
    games = real_rotations(real_season, "GSW").games
    assert len(games) == 82
    assert round(games["substitutions"].mean()) == 24
