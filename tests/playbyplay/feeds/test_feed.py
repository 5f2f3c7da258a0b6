"""Every format and container gives the same stint table, alone or mixed, whole or in batches."""

import gzip
import json
import shutil

import pandas as pd
import pytest

import helpers
from helpers import save_stints
from helpers.playbyplay.feeds import registry
from tests.playbyplay.examples import (
    PLAYS,
    TRUTH,
    read_variations,
)
from tests.playbyplay.invented_logs import NAMES, live, page, plain_game, random_game, v2, v3

WNBA, WNBA_TRUTH = random_game(1, length=600)


def result_set(log):
    rows = json.loads(log.to_json(orient="values"))
    return json.dumps({"resultSets": [{"headers": list(log), "rowSet": rows}]})


def response(game_id, actions):
    return json.dumps({"game": {"gameId": game_id, "actions": actions}})


FILES = {
    "0022200001.csv": v2(PLAYS, 22200001).to_csv(),
    "0022200002.json": result_set(v2(PLAYS, "0022200002")),
    "0022200003.csv": pd.DataFrame(v3(PLAYS)).assign(gameId=22200003.0).to_csv(sep=";"),
    "0022200004.json": response("0022200004", v3(PLAYS)),
    "0022200005.json": json.dumps(v3(PLAYS)),
    "0022200006.json": response("0022200006", live(PLAYS)),
    "2015010101.html": page(PLAYS),
    "2015010201.html": page(PLAYS, backwards=True),
    "1022500001.json": response("1022500001", v3(WNBA)),
    "2015010301.html": page(plain_game(periods=6)),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "again.csv.gz").write_bytes(gzip.compress(FILES["0022200001.csv"].encode()))
    whole = v2(PLAYS, "cut").to_csv().encode()
    (folder / "cut.csv").write_bytes(whole[: whole.index("ğ".encode(), 9000)])
    (folder / "cut.json").write_text(FILES["0022200004.json"][:500])
    (folder / "cut.zip").write_bytes(b"PK\x03\x04")
    (folder / "empty.html").write_bytes(b"")
    return folder


@pytest.fixture(scope="module")
def season(folder):
    return read_variations(folder)


@pytest.mark.parametrize("name", list(FILES)[:-1])
def test_each_format_gives_the_true_box_score(season, name):
    box = helpers.box_score(season.stints).query(f"game_id == '{name[:10]}'")
    number = {str(100 + n): n for n in range(16)} | {player: n for n, player in enumerate(NAMES)}
    found = {number[row.player_id]: (row.seconds, row.plus_minus) for row in box.itertuples()}
    assert found == (WNBA_TRUTH if name.startswith("102") else TRUTH)
    assert set(box["team"]) == {"AAA", "BBB"}


def test_pages_give_dates_overtimes_and_tallies(season):
    stints = season.stints[season.stints["game_id"].str.startswith("2015")]
    games = stints.groupby("date")
    assert games["seconds"].sum().tolist() == [2880, 2880, 3480]
    assert list(games.groups) == list(pd.date_range("2015-01-01", periods=3))
    first = stints.query("game_id == '2015010101'")
    kinds = pd.Series([play.kind for play in PLAYS]).value_counts()
    assert first.filter(like="_fouls").sum().sum() == kinds["foul"]
    assert first.filter(like="threes_made").sum().sum() == kinds["three"]
    assert first.filter(like="frees_tried").sum().sum() == kinds["free"]


def test_bad_files_are_named_and_cost_nothing_else(season):
    lost = season.quality[season.quality["status"] == "left out"]
    unreadable = lost.query("issue == 'unreadable file'")["detail"].str.extract(r"^(\w+\.\w+)")[0]
    assert set(unreadable) == {"cut.json", "cut.zip", "empty.html"}
    assert lost.query("issue == 'log stops early'")["game_id"].tolist() == ["cut"]
    assert season.stints["game_id"].nunique() == len(FILES)
    assert "game present twice" in set(season.quality["issue"])


def test_an_archive_read_in_turns_equals_its_folder(folder, season, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "ROWS_AT_ONCE", 3000)
    archive = shutil.make_archive(tmp_path / "season", "gztar", folder)
    pd.testing.assert_frame_equal(read_variations(archive).stints, season.stints)


def test_one_long_table_is_split_between_games(monkeypatch):
    log = pd.concat(v2(PLAYS, game) for game in "abc").sort_index(kind="stable")
    whole = read_variations(log)
    monkeypatch.setattr(registry, "ROWS_AT_ONCE", 1000)
    monkeypatch.setattr(registry, "GAMES_AT_ONCE", 2)
    parts = read_variations(log)
    pd.testing.assert_frame_equal(parts.stints, whole.stints)
    assert len(parts.events) == len(log)


@pytest.mark.parametrize("name", ["saved.csv", "saved.parquet"])
def test_a_saved_table_comes_back_unchanged(season, tmp_path, name):
    table = season.stints.replace({"A. Ash": "=A. Ash"})
    save_stints(table, tmp_path / name)
    pd.testing.assert_frame_equal(helpers.read_stints(tmp_path / name), table)
    assert b",=A. Ash" not in (tmp_path / name).read_bytes() or name.endswith("parquet")
