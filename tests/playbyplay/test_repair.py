"""A log whose substitutions contradict its plays. `test_read` has one case of each fault."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import helpers
from tests.playbyplay.examples import FULL, GAME, findings, seconds_played
from tests.playbyplay.invented_logs import Play, edited, random_game, v2


@settings(max_examples=3, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_a_lost_substitution_moves_under_a_minute(seed):
    plays, truth = random_game(seed)
    lost = random.Random(seed).choice([p for p in plays if p.kind == "sub" and 120 < p.clock < 600])
    season = helpers.read_season(v2(edited(plays, drop=lost.__eq__)))
    found = seconds_played(season.stints)
    assert max(abs(found.get(player, 0) - truth[player][0]) for player in truth) <= 60
    assert findings(season)


@pytest.mark.parametrize("named", [1, 2, 3])
def test_a_period_that_names_few_players_and_contradicts_itself_is_mended(named):
    plays = [
        play._replace(player=play.player % named)
        if play.period == 4 and play.player in range(8)
        else play
        for play in GAME
    ]
    season = helpers.read_season(v2(edited(plays, add=[Play(4, 1, "sub", 0, 0)])))
    assert seconds_played(season.stints) == FULL
