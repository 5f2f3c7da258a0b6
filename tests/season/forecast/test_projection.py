"""What-ifs: absences, trades, rosters and set minutes."""

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay import ID_COLUMNS
from helpers.season import simulate_league
from helpers.season.forecast import fit_forecaster

ALDER = [f"Alder {number}" for number in range(1, 12)]


@pytest.fixture(scope="module")
def model():
    return fit_forecaster(simulate_league(teams=4, rounds=20).season)


def minutes_by_name(model, team):
    return model.rotation(team).set_index("player")["minutes"]


def test_an_absent_players_minutes_go_to_his_teammates(model):
    star = model.players().query("team == 'Alder'").index[0]
    hurt = model.what_if(out=[star])
    before = model.minutes("Alder")
    after = hurt.minutes("Alder")
    assert star in before and star not in after
    assert after.sum() == pytest.approx(240)
    assert (after > before[after.index]).all() and after.max() < 48
    assert hurt.minutes("Birch").equals(model.minutes("Birch"))
    assert hurt.matchup("Alder", "Birch")["p_home"] < model.matchup("Alder", "Birch")["p_home"]
    assert hurt.doubtful("Alder")[model.players().loc[star, "player"]] == 0
    assert hurt.what_if(back=[star]).minutes("Alder")[star] >= before[star]


def test_a_traded_player_takes_his_rating_to_his_new_team(model):
    traded = model.what_if(moves={"Alder 1": "birch"})
    assert traded.players().loc["p000", "team"] == "Birch"
    assert model.players().loc["p000", "team"] == "Alder"
    assert traded.players()["rating"].equals(model.players()["rating"])
    assert traded.minutes("Birch")["p000"] > 20
    assert traded.minutes("Birch").sum() == pytest.approx(240)
    for gone in (model.what_if(out=["Alder 1"]), model.what_if(moves={"Alder 1": None})):
        pd.testing.assert_series_equal(traded.minutes("Alder"), gone.minutes("Alder"))


def test_trading_an_injured_player_costs_his_worth_and_moves_no_other_team():
    stints = simulate_league(teams=4, rounds=20, absence=0).stints
    is_late = stints["game_id"].isin(stints["game_id"].unique()[-12:])
    stints.loc[is_late, ID_COLUMNS] = stints.loc[is_late, ID_COLUMNS].replace("p000", "sub")
    model = fit_forecaster(stints)
    stays = model.what_if(moves={"p000": "Alder"})
    pd.testing.assert_frame_equal(stays.teams(), model.teams())
    assert stays.changes().empty

    traded = model.what_if(moves={"p000": "Birch"})
    others = ["Cedar", "Dogwood"]
    pd.testing.assert_frame_equal(traded.teams().loc[others], model.teams().loc[others])
    change = traded.changes()["change"]
    assert set(change.index) == {"Alder", "Birch"}
    assert change["Alder"] == pytest.approx(-model.worth("p000")["points"], abs=0.2)
    subtracted = traded.teams()["rating"] - model.teams()["rating"]
    assert subtracted[change.index].to_dict() == pytest.approx(change.to_dict())


def test_unknown_rookies_are_newcomers(model):
    with pytest.warns(UserWarning, match="newcomers: Ivo Quill"):
        signed = model.what_if(rosters={"Alder": [*ALDER, "Ivo Quill"]})
    assert signed.minutes("Alder").sum() == pytest.approx(230, abs=0.1)
    with pytest.warns(UserWarning, match="newcomers: Ivo Quill"):
        hurt = model.what_if(out=["Ivo Quill", "Alder 1"])
    assert hurt.minutes("Alder").equals(model.what_if(out=["Alder 1"]).minutes("Alder"))


def test_a_roster_is_the_whole_team(model):
    roster = [*ALDER[:7], "Birch 1"]
    rebuilt = model.what_if(rosters={"Alder": roster})
    assert set(minutes_by_name(rebuilt, "Alder").index) == set(roster)
    assert "Birch 1" not in minutes_by_name(rebuilt, "Birch")


def test_set_minutes_hold_in_any_game_and_teammates_share_the_rest(model):
    told = model.what_if(minutes={"Alder 1": 40, "Alder 2": 0}, newcomers={"Alder": 30})
    for playoffs in (False, True):
        minutes = told.minutes("Alder", playoffs)
        assert minutes["p000"] == pytest.approx(40)
        assert "p001" not in minutes
        assert minutes.sum() == pytest.approx(210)


def test_five_players_set_to_a_whole_game_are_that_lineup(model):
    birch = [name.replace("Alder", "Birch") for name in ALDER[:5]]
    told = model.what_if(minutes=dict.fromkeys(ALDER[:5] + birch, 48))
    assert len(told.minutes("Alder")) == 5
    gap = model.lineup("Alder", ALDER[:5])["rating"] - model.lineup("Birch", birch)["rating"]
    game = told.matchup("Alder", "Birch", neutral=True)
    assert game["expected_margin"] == pytest.approx(gap, abs=0.01)


@pytest.mark.parametrize("left", [5, 6, 7])
def test_a_short_handed_team_still_fills_the_court(model, left):
    minutes = model.what_if(out=ALDER[left:]).minutes("Alder")
    assert len(minutes) == left
    assert minutes.sum() == pytest.approx(240)
    assert minutes.max() <= 48


def test_any_news_leaves_every_team_a_whole_game(model):
    rng = np.random.default_rng(0)
    teams = model.people.teams
    for _ in range(20):
        out, moved, pinned = rng.permutation(list(model.people.names))[:6].reshape(3, 2)
        moves = dict(zip(moved, rng.choice(teams, 2), strict=True))
        minutes = dict(zip(pinned, rng.uniform(0, 48, 2), strict=True))
        told = model.what_if(out, moves=moves, minutes=minutes)
        for team in teams:
            assert told.minutes(team).sum() == pytest.approx(240)
            assert told.minutes(team).max() <= 48


@pytest.mark.parametrize(
    ("news", "message"),
    [
        ({"out": ["Nobody"]}, "Unknown player"),
        ({"out": "Alder 1", "back": "Alder 1"}, "both out and back"),
        ({"out": ALDER[4:]}, "fewer than five"),
        ({"moves": ["Alder 1"]}, "moves takes the form"),
        ({"moves": {"Alder 1": "Atlantis"}}, "Unknown team"),
        ({"moves": {"Alder 1": None}, "minutes": {"Alder 1": 30}}, "moved off his team"),
        ({"rosters": {"Alder": [*ALDER[1:], "Aldder 1"]}}, "Unknown player"),
        ({"out": ["Allder 1"]}, "Did you mean Alder 1"),
        ({"out": ["1 Alder"]}, "Unknown player"),
        ({"out": ["Alder"]}, "fits 1. players"),
        ({"rosters": {"Alder": ALDER, "Birch": ALDER[:1]}}, "Alder 1 is on two rosters"),
        ({"minutes": {"Alder 1": 49}}, "from 0 to 48"),
        ({"minutes": dict.fromkeys(ALDER, 30)}, "more than the 240"),
        ({"newcomers": {"Alder": -1}}, "0 or more"),
    ],
)
def test_refusals(model, news, message):
    with pytest.raises(ValueError, match=message):
        model.what_if(**news).minutes("Alder")
