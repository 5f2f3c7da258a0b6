"""Each player's clocks, against a plain walk through the games."""

import numpy as np
import pytest

from helpers.playbyplay.schema import FOUL_COLUMNS, ID_COLUMNS
from helpers.season import simulate_league
from helpers.season.workload.clocks import read_clocks


def walk(game):
    """By a stint's start and a player: his minutes and fouls before it, and his last rest."""
    states = {}
    found = {}
    on_court = set()
    for _, stint in game.iterrows():
        now = stint["start"] / 60
        for player, fouls in zip(stint[ID_COLUMNS], stint[FOUL_COLUMNS], strict=True):
            state = states.setdefault(player, {"in_game": 0, "fouls": 0, "left": np.nan})
            if player not in on_court:
                state.update(in_stint=0, in_period=0, unbroken=0, rested=now - state["left"])
            if now == 24:
                state["in_stint"] = 0
            if now % 12 == 0:
                state["in_period"] = 0
            found[stint["start"], player] = dict(state)
            for clock in ("in_stint", "in_period", "unbroken", "in_game"):
                state[clock] += stint["seconds"] / 60
            state["fouls"] += fouls
            state["left"] = now + stint["seconds"] / 60
        on_court = set(stint[ID_COLUMNS])
    return found


@pytest.fixture(scope="module")
def stints():
    return simulate_league(teams=4, rounds=2, seed=3).stints


@pytest.mark.parametrize(
    "name", ["in_stint", "in_game", "in_period", "unbroken", "rested", "fouls"]
)
def test_the_clocks_are_those_of_a_walk_through_each_game(stints, name):
    clocks = read_clocks(stints.sample(frac=1, random_state=0))
    walks = {game_id: walk(game) for game_id, game in stints.groupby("game_id")}
    expected = [
        [walks[stint["game_id"]][stint["start"], player][name] for player in stint[ID_COLUMNS]]
        for _, stint in clocks.stints.iterrows()
    ]
    np.testing.assert_allclose(getattr(clocks, name), expected, atol=1e-9)


def test_garbage_time_and_the_last_minutes_are_left_out(stints):
    assert 2500 < read_clocks(stints).stints["start"].max() < 2700
    rout = stints.assign(home_points=np.where(stints["start"] == 0, 200, 0))
    assert (read_clocks(rout).stints["start"] == 0).all()
