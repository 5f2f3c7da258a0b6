"""Reading a schedule, and its forecasts against the backtest's."""

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay import as_season
from helpers.playbyplay.boxscore import appearances
from helpers.season import simulate_league
from helpers.season.forecast import backtest, fit_forecaster
from helpers.season.forecast.schedule import read_schedule

SEASON = simulate_league(teams=4, rounds=82, seed=1, absence=0.5).season
TEAMS = pd.Index(["Alder", "Birch", "Cedar", "Dogwood"])
FORECAST = ["p_home", "expected_margin"]


def schedule_of(stints):
    return stints.drop_duplicates("game_id")[["date", "home", "away"]].reset_index(drop=True)


SCHEDULE = schedule_of(SEASON.stints)
TODAY = SCHEDULE["date"].iloc[40]
LEFT = SCHEDULE[SCHEDULE["date"] >= TODAY]


@pytest.fixture(scope="module")
def model():
    return fit_forecaster(SEASON.before(TODAY))


def assert_slate_is_backtest(season, day, previous=None):
    """Without the absences, and with them as an injury list."""
    to_that_day = season.before(day + pd.Timedelta(days=1))
    models = ["default", "default_with_absences"]
    made = backtest(to_that_day, day, previous, models, expected_margin=True)
    blind, informed = (made[made["model"] == name] for name in models)
    model = fit_forecaster(season.before(day), previous)
    games = blind[["date", "home", "away"]]
    np.testing.assert_allclose(model.slate(games)[FORECAST], blind[FORECAST], rtol=0, atol=1e-9)

    first_halves = to_that_day.stints.query("date == @day and period <= 2")
    regulars = model.people.names.index[model.depth.is_regular]
    is_playing = regulars.isin(appearances(first_halves)["player_id"])
    told = model.slate(games, out=regulars[~is_playing], back=regulars[is_playing])
    np.testing.assert_allclose(told[FORECAST], informed[FORECAST], rtol=0, atol=1e-9)
    assert not np.allclose(blind["p_home"], informed["p_home"])


@pytest.mark.parametrize("game", [10, 41])
def test_a_slate_is_the_backtests_forecast(game):
    assert_slate_is_backtest(SEASON, SCHEDULE["date"].iloc[game])


def test_so_is_that_of_teams_that_have_yet_to_play_this_season():
    stints = SEASON.before(TODAY).stints
    later = stints.assign(date=stints["date"] + pd.Timedelta(days=365))
    second_night = later["date"].min() + pd.Timedelta(days=1)
    later.loc[later["game_id"] == "sim0001", "date"] = second_night
    season = type(SEASON)(later, SEASON.quality, SEASON.events, SEASON.box)
    assert_slate_is_backtest(season, second_night, previous=stints)


def test_so_is_a_night_of_back_to_backs_late_in_a_season():
    stints = SEASON.stints
    days = stints["date"].rank(method="dense")
    daily = stints.assign(date=stints["date"].min() + pd.to_timedelta(days, "D"))
    assert_slate_is_backtest(as_season(daily), daily["date"].max() - pd.Timedelta(days=3))


def test_an_injury_list_makes_the_other_regulars_sure(model):
    games = [("Alder", "Birch")]
    regulars = model.people.names.index[model.depth.is_regular]
    sure = model.what_if(out=["p000"], back=regulars.drop("p000"))
    pd.testing.assert_frame_equal(model.slate(games, out=["Alder 1"]), sure.slate(games))


def test_pairs_are_matchups_and_flags_are_their_arguments(model):
    games = pd.DataFrame(
        {"home": ["alder", "Cedar"], "away": ["Birch", "Dogwood"], "neutral": ["yes", ""]}
    )
    slate = model.slate(games.assign(playoffs=[False, True]))
    expected = [
        model.matchup("Alder", "Birch", neutral=True),
        model.matchup("Cedar", "Dogwood", playoffs=True),
    ]
    np.testing.assert_allclose(slate[[*FORECAST, "sd"]], expected)
    assert list(slate["home"]) == ["Alder", "Cedar"]


def test_rest_follows_from_the_dates_in_any_order_of_rows(model):
    # If everyone is sure to play, a back-to-back costs the same on any day.
    model = model.what_if(back=model.people.names.index)

    def margin_after(days_apart):
        dates = [TODAY + pd.Timedelta(days=5), TODAY + pd.Timedelta(days=5 - days_apart)]
        games = pd.DataFrame({"date": dates, "home": "Alder", "away": ["Birch", "Cedar"]})
        return model.slate(games).loc[0, "expected_margin"]

    tired, rested = (model.matchup("Alder", "Birch", rest=(days, 1)) for days in (0, 1))
    cost = rested["expected_margin"] - tired["expected_margin"]
    assert cost > 0.5
    assert margin_after(2) - margin_after(1) == pytest.approx(cost)


def test_the_next_slate_is_the_first_day_still_to_play(model):
    tonight = LEFT[["home", "away"]].head(2).to_numpy().tolist()
    for schedule in (SCHEDULE, SCHEDULE[["home", "away"]], LEFT[["home", "away"]]):
        assert model.next_slate(schedule)[["home", "away"]].to_numpy().tolist() == tonight


def test_an_undated_season_finds_its_place_in_a_whole_schedule():
    undated = fit_forecaster(SEASON.before(TODAY).stints.assign(date=pd.NaT))
    pd.testing.assert_frame_equal(undated.standings(SCHEDULE), undated.standings(LEFT))
    one_more_round = LEFT[-2:].assign(date=LEFT["date"].max() + pd.Timedelta(days=1))
    with pytest.warns(UserWarning, match="takes a team to 83 games"):
        undated.standings(pd.concat([LEFT, one_more_round]))


def test_after_a_whole_season_an_undated_schedule_is_the_next():
    table = fit_forecaster(SEASON).standings(SCHEDULE[["home", "away"]])
    assert (table["wins"] == 0).all()
    assert (table["games_left"] == 82).all()


def test_a_past_game_that_the_log_lacks_is_named():
    stints = SEASON.before(TODAY).stints
    model = fit_forecaster(stints[stints["game_id"] != "sim0000"])
    with pytest.warns(UserWarning, match="not in the log count for nothing: 1, .* on 2014-10-28"):
        table = model.standings(SCHEDULE)
    assert table["games_left"].sum() == 2 * len(LEFT)


def test_a_file_is_read_as_people_write_it(tmp_path):
    file = tmp_path / "games.csv"
    file.write_text(
        "Our schedule\n\nDate;Visitor/Neutral;Home/Neutral;Neutral site;Notes\n"
        "Sat, Jan 3, 2015; birch ;ALDER;x;cup\n\nSun, Jan 4, 2015;Cedar;Birch\n"
    )
    assert read_schedule(file, TEAMS).to_dict("list") == {
        "date": [pd.Timestamp("2015-01-03"), pd.Timestamp("2015-01-04")],
        "home": ["Alder", "Birch"],
        "away": ["Birch", "Cedar"],
        "neutral": [True, False],
        "playoffs": [False, False],
    }


@pytest.mark.parametrize(
    ("games", "message"),
    [
        (("Alder", "Birch"), "as pairs"),
        ([], "as pairs"),
        ([("Alder", "Birch"), ("Cedar",)], "as pairs"),
        ([("Alder", "Atlantis")], "row 1, column away: Unknown team"),
        ([("Alder", "alder")], "cannot play itself"),
        (LEFT.drop(columns="away"), "no column headed away"),
        (LEFT.assign(neutral="maybe"), "is not yes or no"),
        (LEFT.assign(date=LEFT["date"][1:]), "column date: the cell is empty"),
        (LEFT.iloc[[0, 0]], "twice"),
        (SCHEDULE.iloc[[39]], "is in the past"),
        (LEFT.assign(date=LEFT["date"] - pd.Timedelta(days=365)), "is in the past"),
    ],
)
def test_refusals(model, games, message):
    with pytest.raises(ValueError, match=message):
        model.slate(games)


def test_a_schedule_with_nothing_left_is_refused(model):
    for question in (model.standings, model.next_slate):
        with pytest.raises(ValueError, match="still to be played"):
            question(SCHEDULE[:40])


def test_games_against_teams_not_yet_met_can_be_left_out_with_a_warning():
    games = [("Alder", "Yew"), ("birch", "Alder")]
    with pytest.warns(UserWarning, match="games with Yew are left out"):
        schedule = read_schedule(games, TEAMS, skip_unmet=True)
    assert schedule[["home", "away"]].to_numpy().tolist() == [["Birch", "Alder"]]
    with pytest.warns(UserWarning, match="Yew"):
        assert read_schedule(
            pd.DataFrame({"date": ["2030-01-05"], "home": "Alder", "away": "Yew"}),
            TEAMS,
            skip_unmet=True,
        ).empty
