from dataclasses import replace

import pandas as pd
import pytest

from helpers import fit_forecaster, read_roster
from helpers.playbyplay.schema import NAME_COLUMNS
from helpers.season import real_rotations, simulate_league
from helpers.season.forecast.team_roster import LONGEST_ABSENCE


@pytest.fixture(scope="module")
def season():
    return simulate_league(teams=4, rounds=16).season


@pytest.fixture(scope="module")
def model(season):
    return fit_forecaster(season)


def by_name(model, team="Alder"):
    return model.roster(team).set_index("player")


def test_the_roster_has_the_models_ratings_and_the_box_scores_minutes(season, model):
    roster = model.roster("alder")
    players = model.players().loc[roster.index]
    assert roster[["rating", "sd"]].equals(players[["rating", "sd"]].round(2))
    box = season.box.groupby("player_id")
    minutes = box["seconds"].agg(["min", "max"]).loc[roster.index] / 60
    assert roster["usual_minutes"].between(minutes["min"], minutes["max"]).all()
    most_used = roster.index[0]
    fouls = 60 * box["fouls"].sum() / box["seconds"].sum()
    assert roster.at[most_used, "foul_rate"] == pytest.approx(fouls[most_used], abs=0.01)


@pytest.mark.filterwarnings("error")
def test_a_saved_roster_reads_back(model, tmp_path):
    table = model.roster("Alder")
    table.to_csv(tmp_path / "alder.csv")
    roster = read_roster(tmp_path / "alder.csv")
    assert roster.names == tuple(table["player"])
    assert roster.positions == tuple(table["position"])
    assert all(roster.position_inferred)
    for field, column in [("ratings", "rating"), ("sd", "sd"), ("foul_rates", "foul_rate")]:
        assert getattr(roster, field).tolist() == table[column].tolist()


def test_the_roster_follows_the_news(model):
    told = model.what_if(out=["Alder 2"], moves={"Birch 1": "Alder"}, minutes={"Alder 3": 44})
    alder = by_name(told)
    assert set(alder.index) == set(by_name(model).index) - {"Alder 2"} | {"Birch 1"}
    assert "Birch 1" not in by_name(told, "Birch").index
    assert alder.at["Alder 3", "usual_minutes"] == 44
    assert alder.at["Birch 1", "rating"] == by_name(model, "Birch").at["Birch 1", "rating"]


def test_a_roster_has_at_most_18_and_keeps_the_newly_signed(model):
    signed = [f"Birch {number}" for number in range(1, 11)]
    roster = by_name(model.what_if(moves=dict.fromkeys(signed, "Alder")))
    assert len(roster) == 18
    assert {"Alder 1", *signed} <= set(roster.index)


@pytest.mark.parametrize(("missed", "stays"), [(3, True), (LONGEST_ABSENCE + 2, False)])
def test_a_short_absence_keeps_a_regular_on_the_team(season, missed, stays):
    stints = season.stints.copy()
    games = stints.query("home == 'Alder' or away == 'Alder'")["game_id"].unique()
    is_late = stints["game_id"].isin(games[-missed:])
    stints[is_late] = stints[is_late].replace({"p000": "new", "Alder 1": "Stand-in"})
    model = fit_forecaster(stints)
    assert ("Alder 1" in by_name(model).index) == stays
    assert "Alder 1" in by_name(model.what_if(back=["Alder 1"])).index
    assert "position" not in model.roster("Alder")


def test_namesakes_are_told_apart_as_in_the_real_rotations(season):
    stints = season.stints.copy()
    stints[NAME_COLUMNS] = stints[NAME_COLUMNS].replace({"Alder 2": "Alder 1"})
    names = fit_forecaster(stints).roster("Alder")["player"]
    assert {"Alder 1 (p000)", "Alder 1 (p001)"} <= set(names)
    assert real_rotations(stints, "Alder").typical(names) is not None


def test_numbers_and_positions_come_from_the_feed_where_it_has_them(season):
    is_listed = season.box["player"] == "Alder 1"
    listed = pd.DataFrame({"number": "00", "position": "PG"}, season.box.index[is_listed])
    box = season.box.drop(columns=list(listed), errors="ignore").join(listed)
    roster = by_name(fit_forecaster(replace(season, box=box)))
    columns = ["number", "position", "position_inferred"]
    assert roster.loc["Alder 1", columns].tolist() == ["00", "PG", False]
    assert roster.loc["Alder 2", "position_inferred"]


def test_a_team_keeps_its_own_figures_when_others_have_begun_a_new_season(season, model):
    stints = season.stints[~season.stints[["home", "away"]].isin(["Alder"]).any(axis=1)]
    opener = stints[stints["game_id"] == stints["game_id"].iloc[0]]
    opener = opener.assign(
        game_id="next", date=season.stints["date"].max() + pd.Timedelta(days=200)
    )
    columns = ["usual_minutes", "foul_rate"]
    later = fit_forecaster([season, opener]).roster("Alder")
    assert later[columns].equals(model.roster("Alder")[columns])


def test_the_2015_warriors(real_model):
    roster = by_name(real_model, "GSW")
    assert roster["rating"].idxmax() == "Stephen Curry"
    starters = ["Stephen Curry", "Klay Thompson", "Harrison Barnes", "Draymond Green"]
    assert set(roster["start_share"].nlargest(5).index) == {*starters, "Andrew Bogut"}
    positions = roster.loc[["Stephen Curry", "Harrison Barnes", "Andrew Bogut"], "position"]
    assert positions.tolist() == list("GFC")
