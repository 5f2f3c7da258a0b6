import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay.schema import FOULS, SIDES
from helpers.season import find_spells, fit_chain, rate_units, simulate_league
from helpers.season.league import ROLES
from tests.season.invented_games import GAME_SECONDS, league_spells, league_stints

LEAGUE = simulate_league(teams=10, rounds=40)
OVERTIME_SECONDS = 300
MARGIN_DEVIATION = 15.5
"""The standard deviation of a simulated game's margin that shooting luck alone gives."""


@pytest.fixture(scope="module")
def long_league():
    """Two teams that meet 1,500 times, with nobody ever absent."""
    return simulate_league(teams=2, rounds=1500, absence=0)


@pytest.fixture(scope="module")
def long_spells(long_league):
    return find_spells(long_league.stints)


def assert_standard_normal(z, more_than, deviation_within):
    assert z.size > more_than
    assert abs(z.mean()) < 4 / np.sqrt(z.size)
    assert abs(z.std() - 1) < deviation_within


def test_the_true_rates_are_recovered(long_league, long_spells):
    chain = fit_chain(long_spells)
    own = chain.units.of("Alder")
    role = [ROLES.tolist().index(five) for five in chain.units.players[own].tolist()]
    expected = long_league.rates[np.ix_(role, role)] * chain.seconds[own, None]
    observed = chain.counts[own][:, own].toarray()
    often = expected > 30
    z = (observed - expected)[often] / np.sqrt(expected[often])
    assert_standard_normal(z, more_than=50, deviation_within=0.2)


def test_the_true_values_are_recovered(long_league, long_spells):
    units = long_spells.units
    seconds = long_spells.total(long_spells.seconds)
    player_value = long_league.players.loc[units.names.index, "value"].to_numpy()
    unit_value = player_value[units.players].sum(axis=1)
    own = units.of("Alder")
    rival = units.of("Birch")
    # β₀ estimates a unit's value less that of its average opponent.
    truth = unit_value[own] - np.average(unit_value[rival], weights=seconds[rival])
    estimate = GAME_SECONDS * rate_units(long_spells, np.inf)[own]
    games = seconds[own] / GAME_SECONDS
    z = (estimate - truth) * np.sqrt(games) / MARGIN_DEVIATION
    assert_standard_normal(z[games > 5], more_than=30, deviation_within=0.3)


def test_the_same_seed_gives_the_same_league():
    pd.testing.assert_frame_equal(league_stints(), simulate_league(5, 30, seed=1).stints)


def test_games_are_whole_and_no_team_plays_twice_in_a_day():
    games = league_spells().games
    assert (games["margin"] != 0).all()
    assert ((games["seconds"] - GAME_SECONDS) % OVERTIME_SECONDS == 0).all()
    appearances = games.melt("date", ["home", "away"], value_name="team")
    assert not appearances.duplicated(["date", "team"]).any()


def test_one_team_meets_the_others_in_turn_in_games_of_the_given_length():
    stints = simulate_league(teams=20, rounds=30, minutes=40, one_team=True).stints
    games = stints.drop_duplicates("game_id")
    seen = games[["home", "away"]].stack().value_counts()
    assert seen["Alder"] == 30
    assert set(seen.drop("Alder")) == {1, 2}
    assert (stints[stints["period"] <= 4].groupby("game_id")["seconds"].sum() == 2400).all()


def test_easing_off_leaves_the_share_of_an_edge_that_its_equation_says():
    stints = simulate_league(rounds=60, home_court=20, easing=1).stints
    margins = (stints["home_points"] - stints["away_points"]).groupby(stints["game_id"]).sum()
    assert margins.mean() == pytest.approx(20 * (1 - np.exp(-1)), abs=1.5)


@pytest.mark.parametrize("side", SIDES)
def test_a_teams_counts_add_up_to_its_stints(side):
    stints = LEAGUE.stints.groupby(["game_id", side]).sum(numeric_only=True)
    box = LEAGUE.season.box.groupby(["game_id", "team"]).sum(numeric_only=True).loc[stints.index]
    for count in ("points", "threes_made", "threes_tried", "frees_made", "frees_tried"):
        assert box[count].tolist() == stints[f"{side}_{count}"].tolist()
    assert box["fouls"].tolist() == stints[FOULS[side]].sum(axis=1).tolist()


def test_counts_hint_at_a_players_value_without_giving_it_away():
    totals = LEAGUE.season.box.groupby("player_id").sum(numeric_only=True)
    net_plays = (totals["steals"] + totals["blocks"] - totals["turnovers"]) / totals["seconds"]
    value = LEAGUE.players["value"][totals.index]
    assert 0.3 < np.corrcoef(net_plays, value)[0, 1] < 0.9


def test_the_same_seed_gives_the_same_counts():
    assert simulate_league(teams=10, rounds=40).season.box.equals(LEAGUE.season.box)
