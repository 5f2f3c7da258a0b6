"""A small simulated league and its fitted rotation simulator, which several test files share."""

import pytest

from helpers.season.league import simulate_league
from helpers.season.matchup import fit_simulator
from helpers.season.ticks import record_season


@pytest.fixture(scope="session")
def six_teams():
    return simulate_league(teams=6, rounds=50)


@pytest.fixture(scope="session")
def simulator(six_teams):
    return fit_simulator(record_season(six_teams.stints), six_teams.players["value"])


@pytest.fixture(scope="session")
def record(simulator):
    return simulator.record
