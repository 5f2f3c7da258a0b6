from dataclasses import replace

import numpy as np
import pytest

from helpers import Game, read_roster, rotation_card
from helpers.card import against_opponents, in_blocks, plain_rotation, points_gained, side_by_side
from helpers.card.rivals import Rival
from helpers.paths import TEMPLATES
from helpers.season.workload import league_curve


@pytest.fixture(scope="module")
def rated():
    return rotation_card(read_roster(TEMPLATES / "team.csv"), Game.league("ncaa_men"))


def test_blocks_keep_the_minutes(card):
    blocks = in_blocks(card).schedule
    assert (blocks.sum(axis=0) == 5).all()
    assert (blocks.sum(axis=1) == card.schedule.sum(axis=1)).all()


def test_a_plain_rotation_is_one_that_a_coach_might_run(rated):
    rival = plain_rotation(rated)
    minutes = rival.schedule.sum(axis=1)
    assert minutes[:5].tolist() == [32, 30, 29, 25, 24]
    assert minutes[-2:].tolist() == [0, 0]
    assert rival.schedule[:5, [0, 19, 20, 39]].all()
    assert side_by_side(rated, rival).loc[rival.name, "substitutions"] <= 20


@pytest.mark.parametrize("seed", range(20))
def test_a_plain_rotation_has_five_of_those_present_on_court(rated, seed):
    rng = np.random.default_rng(seed)
    players = len(rated.roster)
    absent = rng.permutation(players) < rng.integers(players - 4)
    game = Game(periods=int(rng.choice([1, 2, 4, 5])), minutes=int(rng.integers(3, 12)))
    queues = rng.random((players, game.length)) + absent[:, None]
    schedule = queues.argsort(axis=0).argsort(axis=0) < 5
    roster = replace(rated.roster, usual_minutes=rng.uniform(0, 1.3 * game.length, players))
    other = replace(rated, roster=roster, game=game, schedule=schedule, absent=absent)
    plain = plain_rotation(other).schedule
    assert (plain.sum(axis=0) == 5).all()
    assert not plain[absent].any()


def test_two_players_who_trade_places_change_only_who_plays(rated):
    no_fouls = replace(rated, game=replace(rated.game, foul_limit=None))
    traded = rated.schedule[[10, *range(1, 10), 0]]
    gain = points_gained(no_fouls, Rival("Traded", traded))
    share = (rated.schedule[0].sum() - rated.schedule[10].sum()) / 40
    assert gain.loc["Who plays", "points"] == pytest.approx((4.0 + 3.5) * share)
    reach = 1.96 * np.hypot(1.5, 1.5) * share
    assert gain.loc["Total", "high"] - gain.loc["Total", "points"] == pytest.approx(reach, 1e-3)
    assert gain.loc["When they play"].tolist() == pytest.approx([0, 0, 0], abs=1e-6)


def test_the_interval_holds_the_gain_under_most_other_curves(rated):
    rival = in_blocks(rated)
    gain = points_gained(rated, rival)
    assert gain.loc["Who plays"].tolist() == pytest.approx([0, 0, 0])
    others = [
        rated.value_of(rated.schedule, curve=curve) - rated.value_of(rival.schedule, curve=curve)
        for curve in league_curve().draws(200, seed=1)
    ]
    _, low, high = gain.loc["Total"]
    assert 0.88 < np.mean((low < np.array(others)) & (np.array(others) < high)) < 0.995


def test_a_treadmill_card_gains_no_points(card):
    with pytest.raises(ValueError, match="roster with ratings"):
        points_gained(card, in_blocks(card))


def test_the_usual_card_is_scored_against_each_opponents_defense(card):
    press = replace(card.game, defense_mix="full_court")
    own_cards = {"Press": rotation_card(card.roster, press, absent=["G"]), "Usual": card}
    table = against_opponents(card, own_cards)
    usual = table["the card above"]
    assert usual["Usual"] == pytest.approx(card.expected_total)
    assert usual["Press"] < usual["Usual"]
    assert (usual <= table["its own card"] + 1e-9).all()
