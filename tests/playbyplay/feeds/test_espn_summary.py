"""ESPN's summary of a game, in each shape that it is saved in."""

import json

import pandas as pd
import pytest

from helpers import read_season
from tests.playbyplay.college_logs import assert_true_to_script, espn_summary
from tests.playbyplay.scripted_game import Game, v2

GAME = Game(seed=4)
SUMMARY = espn_summary(GAME)


def read(document, folder):
    (folder / "game.json").write_text(json.dumps(document))
    return read_season(folder)


def flattened(plays):
    """As sportsdataverse's Python package has them, with NaN where a play lacks a field."""
    table = pd.json_normalize(plays)
    for place in range(2):
        athletes = table["participants"].str[place].str["athlete"]
        table[f"participants.{place}.athlete.id"] = athletes.str["id"]
    return table.drop(columns="participants").to_dict("records")


SHAPES = {
    "as sent": SUMMARY,
    "as the web page gets it": {"gamepackageJSON": SUMMARY},
    "python": SUMMARY | {"plays": flattened(SUMMARY["plays"])},
    "javascript": {**SUMMARY["header"], "plays": SUMMARY["plays"], "boxScore": SUMMARY["boxscore"]},
}


@pytest.fixture(scope="module")
def at_the_shot():
    return read_season(v2(GAME), free_throws="substitution")


@pytest.mark.parametrize("shape", SHAPES)
def test_a_summary_gives_plays_date_site_and_shirts(shape, at_the_shot, tmp_path):
    season = read(SHAPES[shape], tmp_path)
    assert_true_to_script(season, GAME, at_the_shot)
    game = season.stints.loc[0, ["game_id", "date", "home"]].tolist()
    assert game == ["401", pd.Timestamp("2026-01-10"), "AAA"]
    assert season.games["neutral"].item()
    assert season.box.set_index("player_id").at["101", "number"] == "00"


def test_the_league_that_a_summary_names_stands(tmp_path):
    header = SUMMARY["header"] | {"league": {"slug": "nbl"}}
    assert read(SUMMARY | {"header": header}, tmp_path).league == "fiba"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [({"plays": []}, "has no plays"), ({"header": {"competitions": [{}]}}, "competitors")],
)
def test_a_damaged_summary_is_named_with_its_cause(damage, cause, tmp_path):
    with pytest.raises(ValueError, match=f"game.json.*{cause}"):
        read(SUMMARY | damage, tmp_path)
