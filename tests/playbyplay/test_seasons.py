"""Whole real seasons against official box scores, which the parser is not given."""

import json
import shutil
import tarfile

import numpy as np
import pandas as pd
import pytest

import helpers
from benchmarks.official import V2, V3, against_ids, against_names, agreement, count_agreement
from helpers.playbyplay.cells import clock_seconds, team_codes
from helpers.playbyplay.schema import COUNTS, SIDES
from helpers.workbook import downloads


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


def test_v2_agrees_with_the_box_scores(checks, tmp_path):
    shutil.unpack_archive(checks / V2, tmp_path, filter="data")
    agrees = {}
    for rule in ("substitution", "foul"):
        stints = helpers.read_season(tmp_path, rule, dates=checks / "game-dates.csv").stints
        lines = against_names(helpers.box_score(stints), checks / "box-2016-17.csv")
        agrees[rule] = agreement(lines).set_index(lines["date"])
    # These box scores time some substitutions late: see docs/play-by-play.md.
    assert agrees["foul"]["minutes"].mean() >= 0.993
    assert_games_add_up(stints, checks / "box-2016-17.csv")

    # They also credit free throws by one rule on some days and by the other on the rest.
    exact = pd.DataFrame({rule: table["plus_minus"] for rule, table in agrees.items()})
    daily = exact.groupby("date").mean()
    other = daily.index[daily["substitution"] > daily["foul"]]
    assert len(other) == 18
    assert exact.loc[other, "substitution"].mean() >= 0.98
    assert exact.drop(other)["foul"].mean() >= 0.98
    # No day is near a tie, so taking its better rule is not a choice between two noisy scores.
    assert (daily.max(axis=1) - daily.min(axis=1)).min() > 0.25


def test_v3_agrees_with_the_box_scores(checks):
    box = helpers.read_season(checks / V3).box
    lines = against_ids(box, checks / V3)
    minutes, plus_minus = agreement(lines).mean()
    assert count_agreement(lines)[COUNTS].mean().min() >= 0.995
    assert box["game_id"].nunique() == 1230
    assert minutes >= 0.999
    assert plus_minus >= 0.98


def test_real_json_responses_agree_with_each_other_and_with_a_box_score(checks, tmp_path):
    with tarfile.open(checks / "json-samples.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = tmp_path / "json-samples"
    boxes = {}
    for kind, games in {"v2-response": 7, "v3-response": 6, "v3-actions": 5, "live": 1}.items():
        season = helpers.read_season(folder / kind)
        assert season.stints["game_id"].nunique() == games
        assert "left out" not in set(season.quality["status"])
        boxes[kind] = helpers.box_score(season.stints)

    both = boxes["v3-response"].merge(boxes["v2-response"], on=["game_id", "player_id"])
    # V3 gives no id for two players who come on and do nothing.
    assert len(both) == len(boxes["v3-response"]) - 2
    assert (both["seconds_x"] - both["seconds_y"]).abs().max() <= 2
    assert both["plus_minus_x"].equals(both["plus_minus_y"])

    game = json.loads((folder / "live" / "boxscore_0022000001.json").read_bytes())["game"]
    players = game["homeTeam"]["players"] + game["awayTeam"]["players"]
    official = pd.DataFrame({str(p["personId"]): p["statistics"] for p in players}).T
    ours = boxes["live"].set_index("player_id").reindex(official.index)
    seconds = clock_seconds(official["minutes"].astype("str"))
    assert ours["seconds"].fillna(0).tolist() == seconds.tolist()
    assert ours["plus_minus"].fillna(0).tolist() == official["plusMinusPoints"].tolist()


@pytest.mark.real_data
def test_the_authors_playoff_table_has_named_players_and_true_lengths():
    table, names = map(downloads.fetch, ["stints-playoffs-2016.csv", "players-2015-16.csv"])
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
