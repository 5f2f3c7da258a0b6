"""One team's season, and leagues unlike the NBA, against the simulated truth."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.division import errors, simulate_division
from benchmarks.one_team import COLLEGE, TEAM, simulated_errors, summary
from helpers import backtest, box_score, fit_forecaster
from helpers.playbyplay.schema import NAMES, PLAYERS, SIDES
from helpers.season import simulate_league
from helpers.season.forecast import average_margins, followed_team, is_whole_league, pooled_teams


@pytest.fixture(scope="module")
def college():
    return simulate_league(**COLLEGE, spread=14, neutral=0.2)


@pytest.fixture(scope="module")
def model(college):
    return fit_forecaster(college.season)


def test_intervals_cover_the_truth_in_a_league_three_times_as_wide_as_the_nbas():
    seasons = [simulated_errors(seed, spread=20, easing=0.7, neutral=0.2) for seed in range(10)]
    figures = summary(pd.concat(seasons))
    for what in ("Players", "Opponents"):
        assert figures.at[what, "covered"] >= 0.9
        # Intervals that cover only by being wide would pass the line above.
        assert figures.at[what, "mean_sd"] < 1.5 * figures.at[what, "rms_error"]
    assert figures.at["The team", "covered"] >= 0.8
    assert figures.at["The team", "rms_error"] < 3.5
    assert abs(figures.at["Spread", "bias"]) < 2


def test_the_spread_and_home_court_come_from_the_games():
    def estimates(**settings):
        league = simulate_league(teams=12, rounds=20, minutes=40, **settings)
        return fit_forecaster(league.stints).league_estimates()

    close = estimates(home_court=-2)
    wide = estimates(home_court=9, spread=20)
    assert close["team_spread"] < 7 < 12 < wide["team_spread"]
    assert close["home_court"] == pytest.approx(-2, abs=2.5)
    assert wide["home_court"] == pytest.approx(9, abs=2.5)
    assert close["possessions"] == pytest.approx(80, abs=1)


def test_opponents_are_listed_only_as_teams(model):
    assert set(model.players()["team"]) == {TEAM}
    assert len(model.teams()) == COLLEGE["teams"]


def test_the_average_player_is_the_average_opponent(model):
    opponents = model.players(pooled=True).query("team != @TEAM")
    assert np.average(opponents["rating"], weights=opponents["minutes"]) == pytest.approx(0)


def test_the_roster_for_a_card_has_the_same_ratings(model):
    roster = model.roster(TEAM)
    np.testing.assert_allclose(roster["rating"], model.players()["rating"][roster.index], atol=0.01)


def test_without_rebounds_a_team_is_the_sum_of_its_players(college):
    model = fit_forecaster(college.stints)
    minutes = model.minutes(TEAM)
    total = (model.players()["rating"] * minutes / 40).sum()
    rating = model.what_if(minutes=minutes.to_dict()).teams().at[TEAM, "rating"]
    assert rating == pytest.approx(total, abs=1e-6)


def test_a_division_has_its_conferences_in_order_and_intervals_that_hold():
    league = simulate_division(conferences=6)
    figures = summary(errors(league, fit_forecaster(league.stints)))
    conferences = figures.loc["Conferences"]
    # An error that all share is that of the average team, and leaves their order alone.
    unshared_error = np.sqrt(conferences["rms_error"] ** 2 - conferences["bias"] ** 2)
    # A conference has about 110 games against others, each with 9 points of luck.
    standard_error = 9 / np.sqrt(110)
    assert unshared_error < 2 * standard_error
    for what in ("Players", "Teams"):
        assert figures.at[what, "covered"] >= 0.9
        assert figures.at[what, "mean_sd"] < 1.3 * figures.at[what, "rms_error"]


def test_routs_of_tiny_colleges_say_little_of_the_winner():
    """Alder meets five guests, once each. Beating each by 40 more should hardly move it."""
    stints = simulate_league(teams=6, rounds=12, minutes=40, spread=12).stints
    visits = simulate_league(teams=6, rounds=5, minutes=40, one_team=True, seed=1).stints
    visits["game_id"] += " guest"
    for side in SIDES:
        guest = [side, *PLAYERS[side], *NAMES[side]]
        visits.loc[visits[side] != TEAM, guest] += " Tech"
    routs = visits.copy()
    for side in SIDES:
        routs[f"{side}_points"] += (routs[side] == TEAM) * np.round(routs["seconds"] / 60)
    # Birch has guests too, so that the routs are not simply those of every guest.
    others = simulate_league(teams=6, rounds=5, minutes=40, one_team=True, seed=2).stints
    others["game_id"] += " other"
    for side in SIDES:
        is_guest = others[side] != TEAM
        others.loc[is_guest, [side, *PLAYERS[side], *NAMES[side]]] += " State"
        others.loc[~is_guest, side] = "Birch"
        birch = stints.loc[stints[side] == "Birch", PLAYERS[side] + NAMES[side]].iloc[0]
        others.loc[~is_guest, birch.index] = birch.to_numpy()

    def margin(games):
        model = fit_forecaster(pd.concat([stints, others, games], ignore_index=True))
        return model.matchup(TEAM, "Birch", neutral=True)["expected_margin"]

    # Counted like its other 12 games, these would move it by 40 × 5 / 17, or 12 points.
    assert abs(margin(routs) - margin(visits)) < 4


def test_a_followed_teams_edge_is_split_evenly_between_offense_and_defense(college):
    stints = college.stints.copy()
    is_late = stints["date"] > stints["date"].median()
    for side in ("home", "away"):
        stints[f"{side}_points"] += is_late * np.round(stints["seconds"] / 200)
    team = fit_forecaster(stints).teams().loc[TEAM]
    assert team["offense"] == pytest.approx(team["defense"], abs=1.5)


def test_a_team_far_better_than_its_opponents_is_not_shrunk_towards_them(college):
    stints = college.stints.copy()
    for side in ("home", "away"):
        stints[f"{side}_points"] += (stints[side] == TEAM) * np.round(stints["seconds"] / 80)
    margins = (stints["home_points"] - stints["away_points"]).where(stints["home"] == TEAM)
    margins = margins.fillna(stints["away_points"] - stints["home_points"])
    rating = fit_forecaster(stints).teams().at[TEAM, "rating"]
    assert rating == pytest.approx(margins.sum() / COLLEGE["rounds"], abs=3)


@pytest.mark.parametrize("minutes", [40, 48])
def test_games_on_neutral_courts_say_nothing_of_home_court(minutes):
    league = simulate_league(teams=20, rounds=12, minutes=minutes, neutral=1)
    told = fit_forecaster(league.season).league_estimates()
    untold = fit_forecaster(league.stints).league_estimates()
    assert told["home_court_sd"] > untold["home_court_sd"]
    assert told["home_court"] > 2.3 > untold["home_court"]


def test_the_team_ratings_give_no_home_court_on_a_neutral_one():
    season = simulate_league(teams=2, rounds=1, neutral=1).season
    assert (backtest(season, models=["elo", "team_ridge"])["p_home"] == 0.5).all()


def test_a_backtest_of_one_team_does_not_look_ahead(college):
    whole = backtest(college.season, models=["default"])
    early = backtest(college.season.before(whole["date"][12]), models=["default"])
    np.testing.assert_allclose(early["p_home"], whole["p_home"][:12])


@pytest.mark.parametrize(("minutes", "is_over"), [(40, False), (48, True)])
def test_only_an_nba_season_winds_down_and_ends_after_82_games(minutes, is_over):
    model = fit_forecaster(simulate_league(2, 82, minutes=minutes).stints)
    assert model.is_season_over == is_over
    assert model.history.fixtures.lateness.any() == is_over


ROUND_ROBIN = "AB AC AD BC BD CD "


def games(pairs):
    return pd.DataFrame(map(list, pairs.split()), columns=["home", "away"])


@pytest.mark.parametrize(
    ("pairs", "followed", "pooled", "is_whole"),
    [
        ("AB", None, "", True),
        ("AB BA AB", None, "", True),
        ("AB CA", "A", "BC", False),
        ("AB BA CA", "A", "BC", False),
        ("AB CA AD EA BC", "A", "BCDE", False),  # one game was saved to scout two rivals
        ("AB BC CA", None, "", True),
        (ROUND_ROBIN, None, "", True),
        (3 * ROUND_ROBIN + "AE", None, "E", True),
        (3 * ROUND_ROBIN + "AE BF CG DH AI", None, "EFGHI", False),  # a conference and its guests
    ],
)
def test_what_the_games_show(pairs, followed, pooled, is_whole):
    assert followed_team(games(pairs)) == followed
    assert set(pooled_teams(games(pairs))) == set(pooled)
    assert is_whole_league(games(pairs)) == is_whole


def test_average_margins_are_the_box_scores():
    stints = simulate_league(teams=4, rounds=8, seed=1).stints
    games = box_score(stints).groupby(["team", "game_id"])["plus_minus"].sum() / 5
    margins = average_margins(stints)
    assert margins.to_dict() == pytest.approx(games.groupby("team").mean().to_dict())
    assert margins.is_monotonic_decreasing
