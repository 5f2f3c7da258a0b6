"""Simulated games keep the rules, and follow the ratings and the forecaster's minutes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay.schema import ID_COLUMNS, NAME_COLUMNS
from helpers.season.coach import learn_habits
from helpers.season.holdout import fit_early
from helpers.season.league import simulate_league
from helpers.season.matchup import fit_foul_factors, fit_margin, fit_simulator
from helpers.season.ticks import NOBODY, Timelines, record_season

TEAMS = ["Alder", "Birch"]
RESTING = "Alder 1"
INJURED = "Birch 1"
UNUSED = "Alder 10"
GAMES_MISSED = {RESTING: 2, INJURED: 25, UNUSED: 3}


@pytest.fixture(scope="module")
def league():
    return simulate_league(teams=4, rounds=60, absence=0.1)


@pytest.fixture(scope="module")
def stints(league):
    """The league's games, with a newcomer in the place of each who misses his team's last ones."""
    stints = league.stints.copy()
    ids = league.players.reset_index().set_index("player")["player_id"]
    for name, missed in GAMES_MISSED.items():
        team = league.players.loc[ids[name], "team"]
        is_own = (stints["home"] == team) | (stints["away"] == team)
        games = stints.loc[is_own, "game_id"].unique()
        rows = stints["game_id"].isin(games[-missed:])
        stand_in = {ids[name]: f"new {ids[name]}", name: f"Stand-in {ids[name]}"}
        for column in [*ID_COLUMNS, *NAME_COLUMNS]:
            stints.loc[rows, column] = stints.loc[rows, column].replace(stand_in)
    return stints


@pytest.fixture(scope="module")
def minutes(stints):
    """For each kind of news, every player's minutes by the simulator and by the forecaster."""
    model, _ = fit_early(stints, 0.5)

    def by_both(out=(), back=(), playoffs=False):
        # Minutes vary widely in this league, so 1,000 runs would add a quarter of a minute's gap.
        shares, _ = model.matchup(*TEAMS, runs=4000, out=out, back=back, playoffs=playoffs)
        told = model.forecaster.what_if(out, back)
        expected = pd.concat(told.rotation(team, playoffs) for team in TEAMS).set_index("player")
        simulated = (shares.sum(axis=1) * model.record.tick / 60).droplevel("team")
        return pd.DataFrame({"simulated": simulated, "forecast": expected["minutes"]})

    return {
        "none": by_both(),
        "back": by_both(back=[RESTING, INJURED]),
        "out of the playoffs": by_both(out=["Alder 2", INJURED], playoffs=True),
    }


def test_both_models_expect_the_same_minutes(minutes):
    for news, table in minutes.items():
        gap = abs(table["simulated"] - table["forecast"])
        assert gap.notna().all(), news  # so both have the same players
        assert gap.mean() < 0.5, news
        assert gap.max() < 2, news


def test_an_absence_costs_minutes_by_its_length_unless_the_player_is_back(minutes):
    unsure = minutes["none"]["simulated"]
    assert unsure.get(INJURED, 0) < 5 < unsure[RESTING] < 25
    assert minutes["back"].loc[[RESTING, INJURED], "simulated"].min() > 30


def test_simulated_games_keep_the_rules(simulator, record):
    foul_limit = 3
    every_game = np.ones(len(record.day), bool)
    games = replace(simulator, foul_limit=foul_limit).replay(every_game, record.day, runs=3)
    available = record.player != NOBODY
    assert (games.on_court.sum(axis=-1) == 5).all()
    assert not (games.on_court & ~available).any()
    assert not np.diff(games.fouls, axis=0)[~games.on_court].any()
    assert not games.lead[0].any()

    fouled_out = games.fouls[:-1] >= foul_limit
    assert fouled_out[-1].sum() > 300
    # As in the NBA's rules, a player who has fouled out stays only if nobody can replace him.
    players_short = np.maximum(5 - (available & ~fouled_out).sum(axis=-1), 0)
    assert players_short.any()
    assert ((games.on_court & fouled_out).sum(axis=-1) == players_short).all()


def test_the_fit_recovers_a_known_margin(simulator, record):
    runs = 20
    truth = simulator.margin.assign(home_court=3, slope=1, pull=[0, 0.3, 0, 0.8])
    every_game = np.ones(len(record.day), bool)
    games = replace(simulator, margin=truth).replay(every_game, record.day, runs)
    end_to_end = Timelines(*(np.concatenate(array.swapaxes(0, 1), axis=1) for array in games))
    ratings = simulator.ratings.iloc[0].fillna(0).to_numpy()[record.player]
    found = fit_margin(record, end_to_end, np.concatenate([ratings] * runs))
    # Over 3,000 games the standard errors are about 0.3, 0.05, 0.07 and 1.3%.
    assert found["home_court"].mean() == pytest.approx(3, abs=0.9)
    assert found["slope"].mean() == pytest.approx(1, abs=0.15)
    np.testing.assert_allclose(found["pull"], truth["pull"], atol=0.21)
    np.testing.assert_allclose(found["spread"], truth["spread"], rtol=0.04)


def test_ratings_by_date_apply_from_their_date(simulator, record):
    ratings = pd.DataFrame({"p000": [100.0]}, record.day[[75]]).reindex(columns=record.ids)
    margin = simulator.margin.assign(home_court=0, slope=1, pull=0, spread=0)
    his_games = (record.player == record.ids.get_loc("p000")).any(axis=(1, 2))
    day = record.day[his_games]
    games = replace(simulator, ratings=ratings, margin=margin).replay(his_games, day, runs=5)
    np.testing.assert_array_equal(games.lead[-1].any(axis=0), day >= record.day[75])


def test_ratings_of_none_of_the_players_are_refused(record):
    with pytest.raises(ValueError, match="name none"):
        fit_simulator(record, pd.Series({"nobody": 1.0}))


def test_five_players_play_the_whole_game_whatever_their_fouls(simulator):
    out = [f"Alder {number}" for number in range(6, 12)]
    shares, _ = simulator.matchup("Alder", "Birch", out, runs=200)
    assert shares.loc["Alder"].shape == (5, 96)
    assert (shares.loc["Alder"] == 1).all().all()


def test_an_absence_costs_the_players_rating_and_his_minutes_go_to_teammates(simulator):
    ratings = (0 * simulator.ratings).assign(p000=10.0)
    one_star = replace(simulator, ratings=ratings, margin=simulator.margin.assign(slope=1, pull=0))
    full, full_lead = one_star.matchup("Alder", "Birch")
    short, short_lead = one_star.matchup("Alder", "Birch", out="alder 1")
    assert ("Alder", "Alder 1") not in short.index
    np.testing.assert_allclose(short.groupby("team").sum(), 5)
    cost = 10 * full.loc["Alder", "Alder 1"].mean()
    assert (full_lead[-1] - short_lead[-1]).mean() == pytest.approx(cost, abs=0.3)


def test_two_halves_of_twenty_minutes(six_teams):
    halves = six_teams.stints.query("period <= 4 and date < '2014-12-15'").copy()
    halves[["start", "seconds"]] *= 40 / 48
    halves["period"] = (halves["period"] + 1) // 2
    record = record_season(halves)
    model = fit_simulator(record, six_teams.players["value"], foul_limit=5)
    shares, lead = model.matchup("Alder", "Birch", runs=20)
    assert record.opens_period.sum() == 2
    assert record.tick == 30
    assert lead.shape == (81, 20)
    assert shares.sum().sum() * record.tick / 60 == pytest.approx(2 * 5 * 40)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"away": "Nowhere"}, "Unknown team"),
        ({"away": "Alder"}, "cannot play itself"),
        ({"out": ["Alder 99"]}, "Unknown player"),
        ({"out": ["Cedar 1"]}, "has not played for"),
        ({"back": ["Cedar 1"]}, "has not played for"),
        ({"out": ["Alder 1"], "back": ["Alder 1"]}, "both out and back"),
        ({"out": [f"Birch {number}" for number in range(1, 8)]}, "fewer than"),
        ({"runs": 0}, "runs must be"),
        ({"runs": 10**7}, "runs must be"),
    ],
)
def test_a_bad_matchup_is_refused_with_its_reason(simulator, arguments, words):
    with pytest.raises(ValueError, match=words):
        simulator.matchup(**{"home": "Alder", "away": "Birch"} | arguments)


def test_foul_factors_are_found_again_in_the_games_that_they_made(simulator, record):
    planted = np.outer([0.8, 1, 1.2, 1.5], [1.5, 0.75, 0.5])
    every_game = np.ones(len(record.day), bool)
    runs = 10
    games = replace(simulator, foul_factors=planted).replay(every_game, record.day, runs)
    foul_rate = learn_habits(record, record.player, record.day).foul_rate
    found = fit_foul_factors(record, games, np.array([foul_rate] * runs))
    np.testing.assert_allclose(found[:, :2], planted[:, :2], rtol=0.1)
