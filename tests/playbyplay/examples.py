"""The invented games that several test files share, and short ways to look at what was read."""

from pathlib import Path
from unittest.mock import patch

import pandas as pd

import helpers
from tests.playbyplay.invented_logs import Play, edited, plain_game, random_game, v2, v3

FIXTURES = Path(__file__).parent / "fixtures"

PLAYS, TRUTH = random_game(0)
OTHER, _ = random_game(1)
V2 = v2(PLAYS)
V3 = pd.DataFrame(v3(PLAYS))

GAME = plain_game()
FULL = dict.fromkeys([0, 1, 2, 3, 4, 8, 9, 10, 11, 12], 2880)
"""The seconds that each player has in `GAME`, which has no substitutions."""
SWAP = Play(2, 400, "sub", 0, 5)
SWAPPED = edited(
    GAME,
    add=[SWAP, Play(2, 300, "miss", 5), Play(2, 200, "miss", 5)],
    drop=lambda play: (play.period, play.player, play.kind) == (2, 0, "miss"),
)
AFTER_SWAP = FULL | {0: 2480, 5: 400}
"""In `SWAPPED`, player 5 replaces player 0 for the last 400 seconds of the second period."""
SILENT = [
    play._replace(player=2) if (play.period, play.player) == (4, 1) else play for play in SWAPPED
]
"""The same game, but player 1 is never named in the fourth period."""


def read_variations(source, **options):
    """A season in which one script stands for several games, and so is not taken for copies."""
    no_copies = pd.Series([], pd.Index([], "str"), "str")
    with patch("helpers.playbyplay.read.find_copies", return_value=no_copies):
        return helpers.read_season(source, **options)


def seconds_played(stints):
    """Seconds by each player's number in `invented_logs.NAMES`."""
    box = helpers.box_score(stints)
    return dict(zip(box["player_id"].astype(int) - 100, box["seconds"], strict=True))


def box_lines(source, **options):
    """Seconds and plus-minus by player id."""
    box = helpers.box_score(helpers.read_season(source, **options).stints)
    return {row.player_id: (row.seconds, row.plus_minus) for row in box.itertuples()}


def is_true(lines):
    """Whether `box_lines` are those of `PLAYS`."""
    return lines == {str(100 + player): line for player, line in TRUTH.items()}


def findings(season):
    """Each status and issue in the quality table, apart from the starters of each period."""
    rows = season.quality[season.quality["issue"] != "starters of the period"]
    return set(zip(rows["status"], rows["issue"], strict=True))
