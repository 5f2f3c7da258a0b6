"""A substitution is moved back only where the box score agrees."""

import pandas as pd
import pytest

from helpers import read_season
from tests.playbyplay.invented_logs import Play, edited, plain_game, v2

QUARTER = 720


def read(official_seconds):
    """Player 5 replaced player 0 at a foul with 400 s left. The log has it 200 s later."""
    added = [Play(1, 400, "foul", 8), Play(1, 300, "miss", 5), Play(1, 200, "sub", 0, 5)]
    plays = edited(plain_game(), added, drop=lambda play: play[:4] == (1, 20, "miss", 0))
    seconds = {"105": official_seconds, "100": 4 * QUARTER - official_seconds}
    lines = pd.DataFrame({"player_id": list(seconds), "seconds": list(seconds.values())})
    return read_season(v2(plays), box_scores=lines.assign(game_id="0022200001", team="AAA"))


@pytest.mark.parametrize(
    ("official", "ours", "issue"),
    [
        (400, 400, "substitution logged late"),
        (200, 200, "play by a player on the bench"),
        (600, 200, "play by a player on the bench"),
    ],
)
def test_the_box_score_settles_a_play_from_the_bench(official, ours, issue):
    season = read(official)
    assert season.box.set_index("player_id").at["105", "seconds"] == ours
    assert season.quality.query("status == 'guessed'")["issue"].tolist() == [issue]
