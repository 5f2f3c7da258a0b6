"""The counts in `Season.box`, against a scorekeeper's and against official box scores."""

import json
import tarfile

import pandas as pd
import pytest

import helpers
from benchmarks import official
from benchmarks.possessions import by_player
from helpers.playbyplay import COUNTS
from tests.playbyplay import scripted_game
from tests.playbyplay.examples import FIXTURES, GAME, read_variations
from tests.playbyplay.invented_logs import Play, edited, v2

LEAST_AGREEMENT = 0.995


def assert_each_count_agrees(lines, counts):
    exact = official.count_agreement(lines)
    assert list(exact) == counts
    assert len(exact) > 25_000
    assert exact.mean().min() >= LEAST_AGREEMENT


@pytest.mark.parametrize(("seed", "feed"), [(0, "v2"), (1, "v3"), (2, "page")])
def test_every_feed_gives_the_scorekeepers_counts_and_possessions(feed, seed, tmp_path):
    game = scripted_game.Game(seed)
    season = helpers.read_season(scripted_game.source(game, feed, tmp_path))
    box = season.box
    players = box["player"].map(scripted_game.number_of)
    truth = [[game.counts[player, count] for count in COUNTS] for player in players]
    assert len(box) == 16
    assert box[COUNTS].to_numpy().tolist() == truth
    assert box[COUNTS].sum().min() > 0
    assert box.drop(columns=COUNTS).equals(helpers.box_score(season))
    possessions = box.join(by_player(season.stints)["possessions"], on=["game_id", "player_id"])
    assert dict(zip(players, possessions["possessions"], strict=True)) == game.possessions


def test_a_double_foul_counts_for_both_and_a_technical_for_nobody():
    plays = [Play(1, 400, "foul", 0, 8), Play(1, 300, "foul", 1, 9), Play(1, 200, "technical", 2)]
    log = v2(edited(GAME, add=plays))
    log.loc[log["PCTIMESTRING"] == "6:40", "EVENTMSGACTIONTYPE"] = 10
    fouls = helpers.read_season(log).box.set_index("player_id")["fouls"]
    assert fouls[fouls > 0].to_dict() == {"100": 1, "108": 1, "101": 1}


def test_a_free_throw_that_the_score_never_counts_is_a_miss():
    log = v2(GAME)
    wiped_out = v2([Play(1, 400, "free", 0)]).assign(SCORE=None, EVENTNUM=999)
    box = helpers.read_season(pd.concat([log, wiped_out])).box.set_index("player_id")
    assert box.loc["100", ["points", "frees_made", "frees_tried"]].tolist() == [12, 0, 1]


def test_a_stint_table_beside_logs_has_unknown_counts(tmp_path):
    v2(GAME, "logged").to_csv(tmp_path / "log.csv", index=False)
    (tmp_path / "stints.csv").write_bytes((FIXTURES / "stints_v1.csv").read_bytes())
    box = helpers.read_season(tmp_path).box
    is_logged = box["game_id"] == "logged"
    assert 0 < is_logged.sum() < len(box)
    assert box.loc[is_logged, COUNTS].notna().all(axis=None)
    assert box.loc[~is_logged, COUNTS].isna().all(axis=None)


def test_the_pages_give_the_official_points_and_fouls(real_season, checks):
    lines = official.against_names(real_season.box, checks / "box-2014-15.csv")
    assert_each_count_agrees(lines, ["points", "fouls"])


@pytest.mark.parametrize(("ids", "year"), [("00214", "2014-15"), ("00216", "2016-17")])
def test_v2_gives_the_official_points_and_fouls(history, checks, ids, year):
    box = history.box[history.box["game_id"].str.startswith(ids)]
    lines = official.against_names(box, checks / f"box-{year}.csv")
    assert_each_count_agrees(lines, ["points", "fouls"])


def test_the_pages_and_v2_give_the_same_counts(real_season, history):
    box = history.box[history.box["game_id"].str.startswith("00214")]
    assert_each_count_agrees(official.against_feed(real_season.box, box), COUNTS)


def test_the_live_feed_gives_its_box_scores_counts(checks, tmp_path):
    with tarfile.open(checks / "json-samples.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = tmp_path / "json-samples" / "live"
    game = json.loads((folder / "boxscore_0022000001.json").read_bytes())["game"]
    players = game["homeTeam"]["players"] + game["awayTeam"]["players"]
    lines = pd.DataFrame({str(player["personId"]): player["statistics"] for player in players}).T
    ours = helpers.read_season(folder).box.set_index("player_id")[COUNTS]
    assert ours.reindex(lines.index, fill_value=0.0).equals(official.league_counts(lines))


def test_nothing_before_a_games_first_shot_depends_on_the_game_before():
    first = v2(GAME, "1")
    # A technical and a substitution come before any time has run, then an unexplained rebound.
    opening = [Play(1, 720, "technical", 5), Play(1, 720, "sub", 5, 0), Play(1, 719, "miss", 8)]
    second = v2(edited(GAME, add=opening), "2")
    second.loc[second["PCTIMESTRING"] == "11:59", "EVENTMSGTYPE"] = 4  # a rebound
    together = read_variations(pd.concat([first, second]))
    apart = [helpers.read_season(log) for log in (first, second)]
    for table in ("stints", "box"):
        expected = pd.concat([getattr(each, table) for each in apart], ignore_index=True)
        pd.testing.assert_frame_equal(getattr(together, table), expected)
