"""The default model against a league whose truth is known, and on real seasons."""

import pickle

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay.schema import ID_COLUMNS
from helpers.season import MARGINS, simulate_league
from helpers.season.forecast import fit_forecaster
from helpers.tables import printed_table


@pytest.fixture(scope="module")
def league():
    return simulate_league(rounds=40)


@pytest.fixture(scope="module")
def model(league):
    return fit_forecaster(league.stints)


@pytest.fixture(scope="module")
def small():
    return simulate_league(teams=4, rounds=6).stints


def test_ratings_find_the_truth_and_know_their_error(league, model):
    players = model.players().join(league.players["value"])
    truth = players["value"] - np.average(players["value"], weights=players["minutes"])
    assert players["rating"].corr(truth) > 0.6
    assert 0.8 < ((players["rating"] - truth) / players["sd"]).std() < 1.25
    assert np.average(players["rating"], weights=players["minutes"]) == pytest.approx(0, abs=1e-9)
    at_home, neutral = (model.matchup("Alder", "Birch", neutral=each) for each in (False, True))
    home_court = at_home["expected_margin"] - neutral["expected_margin"]
    assert home_court == pytest.approx(league.home_court, abs=1)


def test_lineup_ratings_are_nearer_the_truth_than_raw_margins(league, model):
    value = league.players.set_index("player")["value"]
    average = np.average(value[model.players()["player"]], weights=model.players()["minutes"])
    lineups = pd.concat(model.lineups(team, 30) for team in ("Alder", "Birch", "Cedar"))
    truth = [(value[five.split(", ")] - average).sum() for five in lineups["lineup"]]
    errors = lineups[["rating", "raw"]].sub(truth, axis=0).abs().mean()
    assert errors["rating"] < errors["raw"] / 2


def test_an_unseen_lineup_is_rated_by_its_players(model):
    four = ["Alder 1", "Alder 2", "Alder 3", "Alder 4"]
    own, borrowed = (model.lineup("Alder", [*four, fifth]) for fifth in ("alder 5", "Birch 1"))
    rating = model.players().set_index("player")["rating"]
    assert own["rating"] - borrowed["rating"] == pytest.approx(
        rating["Alder 5"] - rating["Birch 1"]
    )
    assert borrowed["sd"] > 0


def test_ratings_say_their_unit_and_split_into_offense_and_defense(model):
    for table in (model.players(), model.teams(), model.lineups("Alder")):
        assert set(table["unit"]) == {"points per 48 minutes"}
        np.testing.assert_allclose(table["offense"] + table["defense"], table["rating"])


@pytest.mark.parametrize("playoffs", [False, True])
def test_on_a_neutral_court_a_margin_is_the_gap_between_team_ratings(small, playoffs):
    model = fit_forecaster(small[small["game_id"] != small["game_id"].iloc[-1]])
    model = model.what_if(back=model.people.names.index)
    rating = model.teams(playoffs)["rating"]
    for opponent in ("Birch", "Cedar", "Dogwood"):
        game = model.matchup("Alder", opponent, playoffs, neutral=True)
        reverse = model.matchup(opponent, "Alder", playoffs, neutral=True)
        gap = rating["Alder"] - rating[opponent]
        assert game["expected_margin"] == pytest.approx(gap, abs=0.01)
        assert game["p_home"] + reverse["p_home"] == pytest.approx(1)


def test_records_are_the_games_won_and_lost(league, model):
    games = league.stints.groupby(["game_id", "home", "away"], as_index=False)
    games = games[["home_points", "away_points"]].sum()
    winners = games["home"].where(games["home_points"] > games["away_points"], games["away"])
    assert model.teams()["wins"].to_dict() == winners.value_counts().to_dict()
    assert (model.teams()["losses"] == 40 - model.teams()["wins"]).all()


@pytest.mark.parametrize("playoffs", [False, True])
def test_worth_is_the_change_in_a_matchup_from_fit_to_out(model, playoffs):
    fit = model.what_if(back=["Alder 1"])
    out = model.what_if(out=["Alder 1"])
    with_him, without_him = (each.matchup("Alder", "Birch", playoffs) for each in (fit, out))
    worth = model.worth("alder 1", playoffs)
    change = with_him["expected_margin"] - without_him["expected_margin"]
    assert worth["high"] - worth["points"] == pytest.approx(1.96 * worth["sd"])
    assert worth["points"] - worth["low"] == pytest.approx(1.96 * worth["sd"])
    assert worth.name == "Alder 1"
    assert worth["points"] == pytest.approx(change, abs=0.005)
    assert worth["minutes"] == pytest.approx(fit.minutes("Alder", playoffs)["p000"])
    for benched in (out, model.what_if(minutes={"Alder 1": 0})):
        pd.testing.assert_series_equal(benched.worth("Alder 1", playoffs), worth)


def test_a_team_that_has_left_the_league_is_not_rated(small):
    renamed = small.replace({"home": {"Alder": "Aspen"}, "away": {"Alder": "Aspen"}})
    later = renamed.assign(game_id="x" + small["game_id"], date=small["date"] + pd.DateOffset(365))
    model = fit_forecaster(pd.concat([small, later]))
    assert set(model.teams().index) == {"Aspen", "Birch", "Cedar", "Dogwood"}
    assert set(model.bracket().index) == set(model.teams().index)
    with pytest.raises(ValueError, match="Alder is left with fewer than five"):
        model.matchup("Alder", "Birch")


def test_without_dates_the_order_of_games_is_enough(league, model):
    undated = fit_forecaster(league.stints.assign(date=pd.NaT).sample(frac=1, random_state=0))
    assert undated.players()["rating"].corr(model.players()["rating"]) > 0.98


def test_one_forty_minute_game_is_enough(small):
    game = small[small["game_id"] == small["game_id"].iloc[0]]
    fitted = fit_forecaster(game.assign(seconds=game["seconds"] / 1.2, start=game["start"] / 1.2))
    home, away = game[["home", "away"]].iloc[0]
    assert fitted.minutes(home).sum() == pytest.approx(200)
    assert fitted.players()["sd"].min() > 1.5
    assert 0.1 < fitted.matchup(home, away)["p_home"] < 0.9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.matchup("Alder", "Atlantis"), "Unknown team"),
        (lambda m: m.lineups("Alder", -1), "most must be"),
        (lambda m: m.series("Alder", "Alder"), "cannot play itself"),
        (lambda m: m.matchup("Alder", "Birch", rest=1), "both teams' days off"),
        (lambda m: m.matchup("Alder", "Birch", rest=(-1, 1)), "rest must be"),
        (lambda m: m.bracket([["Alder", "Birch"], ["Cedar", "Alder"]]), "names Alder twice"),
        (lambda m: m.what_if(moves={"Alder 1": None}).worth("Alder 1"), "moved off his team"),
        (lambda m: m.lineup("Alder", ["Alder 1"] * 5), "five different"),
    ],
)
def test_refusals(model, call, message):
    with pytest.raises(ValueError, match=message):
        call(model)


def test_a_star_who_rested_in_the_last_games_plays_in_the_series():
    stints = simulate_league(teams=4, rounds=30, seed=2).stints
    is_late = stints["game_id"].isin(stints["game_id"].unique()[-6:])
    rested = stints.copy()
    rested.loc[is_late, ID_COLUMNS] = stints.loc[is_late, ID_COLUMNS].replace("p000", "sub")
    usual = fit_forecaster(stints).minutes("Alder")["p000"]
    model = fit_forecaster(rested)
    assert model.minutes("Alder")["p000"] < usual / 2
    assert model.minutes("Alder", playoffs=True)["p000"] > 0.8 * usual
    assert "p000" not in model.what_if(out=["p000"]).minutes("Alder", playoffs=True)


def test_the_67_win_warriors_are_favourites_in_2015(real_model):
    model = real_model
    first_round = printed_table("bhat_playoffs").dropna().sort_values("bracket_place")
    assert model.bracket(first_round[["team", "opponent"]])["title"].idxmax() == "GSW"
    assert model.series("GSW", "LAC")[MARGINS > 0].sum() > 0.5


def test_stars_who_sat_out_the_last_game_of_2014_15_are_expected_back(real_model):
    minutes = real_model.rotation("CLE").set_index("player")["minutes"]
    assert real_model.depth.games_missed[real_model.find(["LeBron James"], [])] > 0
    assert "LeBron James" in minutes.index[:3]
    assert minutes["LeBron James"] > 25


def test_a_team_of_good_centres_is_poor(real_model):
    centres = """Rudy Gobert, DeAndre Jordan, Andrew Bogut, Tyson Chandler, Andre Drummond,
        Marcin Gortat, Timofey Mozgov, Jonas Valanciunas, Zaza Pachulia, Steven Adams"""
    rating = real_model.what_if(rosters={"NYK": centres}).teams()["rating"]
    assert rating["NYK"] < rating.quantile(0.25)


def test_offense_and_defense_do_not_depend_on_when_they_are_first_asked_for(small):
    at_once = fit_forecaster(small).players()
    stints = small.copy()
    model = fit_forecaster(stints)
    stints.loc[:, "home_points"] = 0
    model.what_if(out=["Alder 1"]).matchup("Alder", "Birch")
    stored = pickle.loads(pickle.dumps(model))
    pd.testing.assert_frame_equal(stored.players(), at_once)
