"""Games that a log holds only in part, or in periods of other lengths."""

import pandas as pd
import pytest

import helpers
from tests.playbyplay.examples import GAME, OTHER, V2, V3, read_variations
from tests.playbyplay.invented_logs import edited, plain_game, v2, v3


def test_games_past_mending_are_named_and_the_rest_are_kept():
    logs = {
        "whole": GAME,
        "cut": GAME[:-8],
        "headless": GAME[11:],
        "level": [play._replace(kind="two") if play.kind == "three" else play for play in GAME],
        "gap": edited(GAME, drop=lambda play: play.period == 2),
        "four": edited(GAME, drop=lambda play: play.player == 9),
    }
    season = helpers.read_season(pd.concat(v2(plays, name) for name, plays in logs.items()))
    assert set(season.stints["game_id"]) == {"whole"}
    lost = season.quality[season.quality["status"] == "left out"]
    assert dict(zip(lost["game_id"], lost["issue"], strict=True)) == {
        "cut": "log stops early",
        "headless": "log starts late",
        "level": "log stops early",
        "gap": "period missing",
        "four": "five players not found",
    }
    assert lost.query("game_id == 'four'")["team"].tolist() == ["BBB"] * 4


def test_a_game_whose_clocks_are_mostly_unreadable_is_refused():
    clocks = V2["PCTIMESTRING"].map(lambda clock: f"00:{clock.zfill(5)}")
    with pytest.raises(ValueError, match="clocks unreadable"):
        helpers.read_season(V2.assign(PCTIMESTRING=clocks))


def test_two_games_joined_without_their_ids_are_refused():
    other = pd.DataFrame(v3(OTHER)).replace({"AAA": "CCC", "BBB": "DDD"})
    with pytest.raises(ValueError, match="two games share an id"):
        helpers.read_season(pd.concat([V3, other]))


def test_a_log_without_its_descriptions_is_refused():
    blank = V2.assign(HOMEDESCRIPTION="", VISITORDESCRIPTION="", SCORE="")
    with pytest.raises(ValueError, match="descriptions missing"):
        helpers.read_stints(blank)


def test_two_halves_are_a_whole_game():
    logs = [v2(plain_game(60 * minutes, periods=2), minutes) for minutes in (16, 18, 20)]
    seconds = read_variations(pd.concat(logs)).stints.groupby("game_id")["seconds"].sum()
    assert seconds.to_dict() == {"16": 1920, "18": 2160, "20": 2400}
