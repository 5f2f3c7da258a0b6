"""Whole real seasons against official box scores, which the parser is not given."""

import numpy as np
import pandas as pd
import pytest

import helpers
from benchmarks.official import V2, V3, against_ids, against_names, agreement
from helpers import datasets
from helpers.playbyplay.schema import SIDES
from helpers.playbyplay.text import team_codes


def assert_games_add_up(stints, box_file):
    games = stints.groupby(["date", "home", "away"])
    assert games.ngroups == 1230
    assert (games["seconds"].sum() == 2880 + 300 * (games["period"].max() - 4)).all()
    box = pd.read_csv(box_file, parse_dates=["Date"], date_format="%Y%m%d")
    official = box.groupby(["Date", team_codes(box["Team"])])["PTS"].sum()
    ours = pd.concat(stints.groupby(["date", side])[f"{side}_points"].sum() for side in SIDES)
    # In one game of each season the log's final score is a point off the box score's.
    assert np.abs(ours.to_numpy() - official.reindex(ours.index).to_numpy()).sum() <= 1


def test_the_pages_agree_with_the_box_scores(real_season, checks):
    box = helpers.box_score(real_season.stints)
    minutes, plus_minus = agreement(against_names(box, checks / "box-2014-15.csv")).mean()
    assert minutes >= 0.993
    assert plus_minus >= 0.98
    assert box["player_id"].nunique() == 492
    assert_games_add_up(real_season.stints, checks / "box-2014-15.csv")


def test_v2_agrees_with_the_box_scores(checks):
    stints = helpers.read_season(checks / V2, dates=checks / "game-dates.csv").stints
    lines = against_names(helpers.box_score(stints), checks / "box-2016-17.csv")
    minutes, plus_minus = agreement(lines).mean()
    # Lower than the other seasons' floors, for the reasons that docs/play-by-play.md gives.
    assert minutes >= 0.993
    assert plus_minus >= 0.91
    assert_games_add_up(stints, checks / "box-2016-17.csv")


def test_v3_agrees_with_the_box_scores(checks):
    box = helpers.box_score(helpers.read_season(checks / V3).stints)
    minutes, plus_minus = agreement(against_ids(box, checks / V3)).mean()
    assert box["game_id"].nunique() == 1230
    assert minutes >= 0.999
    assert plus_minus >= 0.98


@pytest.mark.real_data
def test_the_authors_playoff_table_has_named_players_and_true_lengths():
    table, names = map(datasets.fetch, ["stints-playoffs-2016.csv", "players-2015-16.csv"])
    stints = helpers.read_stints(table, players=names)
    assert stints.groupby("game_id")["seconds"].sum().value_counts().to_dict() == {
        2880: 79,
        3180: 5,
    }
    box = helpers.box_score(stints).query("player_id.str.startswith('476')")
    assert set(zip(box["team"], box["player"], strict=True)) == {
        ("BOS", "Tyler Zeller"),
        ("MIA", "Dorell Wright"),
    }
    assert "Stephen Curry" in set(helpers.box_score(stints).query("team == 'GSW'")["player"])
