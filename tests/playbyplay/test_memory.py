"""A folder that is read again, as its files come, change and go, gives what a fresh read does."""

import json
import pickle
import random
import zipfile
from dataclasses import astuple
from pathlib import Path

import pandas as pd
import pytest

from helpers.playbyplay import read_again, read_season
from tests.playbyplay.club_game import NAMES, Game, fiba
from tests.playbyplay.invented_logs import page, random_game, v2, v3

STEPS = 4


def nba_file(rng):
    """A V3 or V2 log, whose faults and spellings bear on how other games are read."""
    plays = random_game(rng.randrange(3))[0]
    game_id = f"00222000{rng.randrange(10, 22)}"
    if rng.random() < 0.2:
        return v2(plays, game_id).replace("Ann Ash", "Annabel Ash").to_csv()
    log = pd.DataFrame(v3(plays)).assign(gameId=game_id)
    fault = rng.randrange(6)
    if fault == 0:  # These two are then only ever named, and must be known from other games.
        log = log[~log["personId"].isin([107, 115])]
    elif fault == 1:
        log = log.replace({"personId": {107: 207}})
    elif fault == 2:
        log = log[log["period"] < 3]
    elif fault == 3:
        log = log.iloc[::-1].assign(actionId=range(len(log)))
    return log.to_csv()


def page_file(rng):
    return page(random_game(rng.randrange(3))[0]).replace("Ann Ash", rng.choice(["Ann Ash", "Ash"]))


def fiba_file(rng):
    names = [rng.choice([name, name, f"{name}e"]) for name in NAMES]
    teams = [(rng.choice(["AAA", "ALD"]), "Alders"), ("BBB", "Beeches")]
    return json.dumps(fiba(Game(0), names, teams=teams))


class Folder:
    """Reads a folder again and again, with what was kept sent through a pickle."""

    def __init__(self, path):
        self.path = path
        self.kept = None

    def read(self, **options):
        digests = {file.as_posix(): file.read_bytes() for file in self.path.iterdir()}
        season, kept = read_again(self.path, digests, self.kept, **options)
        self.kept = pickle.loads(pickle.dumps(kept))
        return season

    def assert_as_fresh(self, **options):
        tables = zip(
            astuple(self.read(**options)), astuple(read_season(self.path, **options)), strict=True
        )
        for again, fresh in tables:
            pd.testing.assert_frame_equal(again, fresh, check_exact=True)


@pytest.mark.parametrize(
    ("new_file", "suffix", "seed", "rows_at_once"),
    [
        (nba_file, ".csv", 0, 10**6),
        (nba_file, ".csv", 2, 1000),
        (page_file, ".html", 0, 10**6),
        (fiba_file, ".json", 0, 10**6),
    ],
)
def test_any_changes_give_what_a_first_reading_does(
    new_file, suffix, seed, rows_at_once, tmp_path, monkeypatch
):
    monkeypatch.setattr("helpers.playbyplay.sources.ROWS_AT_ONCE", rows_at_once)
    rng = random.Random(seed)
    files = [tmp_path / f"201501{day}01{suffix}" for day in range(10, 17)]
    for file in files[::2]:
        file.write_text(new_file(rng))
    folder = Folder(tmp_path)
    folder.read()
    for _ in range(STEPS):
        written, removed = rng.sample(files, 2)
        written.write_text(new_file(rng))
        if rng.random() < 0.4:
            removed.unlink(missing_ok=True)
        folder.assert_as_fresh(free_throws=rng.choice(["official", "official", "substitution"]))


def test_a_new_game_can_name_a_player_of_an_old_one(tmp_path):
    log = pd.DataFrame(v3(random_game(0)[0]))
    log[log["personId"] != 107].to_csv(tmp_path / "1.csv")
    folder = Folder(tmp_path)
    assert "107" not in folder.read().box["player_id"].array
    log.to_csv(tmp_path / "2.csv")
    folder.assert_as_fresh()
    assert "107" in folder.read().take("1").box["player_id"].array


def test_copies_of_a_game_are_compared_whenever_one_comes_or_goes(tmp_path):
    log = v2(random_game(0)[0])
    log[log["EVENTMSGTYPE"] != 2].to_csv(tmp_path / "short.csv")
    folder = Folder(tmp_path)
    folder.read()
    log.to_csv(tmp_path / "long.csv")
    folder.assert_as_fresh()
    (tmp_path / "long.csv").unlink()
    folder.assert_as_fresh()


def test_findings_on_files_and_rows_are_made_again(tmp_path):
    log = v2(random_game(0)[0])
    log.assign(GAME_ID=log["GAME_ID"].mask(log.index == 5)).to_csv(tmp_path / "lost id.csv")
    (tmp_path / "broken.csv").write_text(log.assign(GAME_ID="2").to_csv() + "a,b\n")
    (tmp_path / "notes.txt").write_text("no table")
    folder = Folder(tmp_path)
    assert (folder.read().quality["status"] == "left out").sum() == 3
    folder.assert_as_fresh()


def test_a_member_of_an_archive_is_not_taken_for_the_file_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Folder(Path("logs"))
    folder.path.mkdir()
    v2(random_game(0)[0], "plain").to_csv("logs/1.csv")
    with zipfile.ZipFile("logs/old.zip", "w") as archive:
        archive.writestr("logs/1.csv", v2(random_game(1)[0], "packed").to_csv())
    folder.read()
    assert folder.read().games["game_id"].tolist() == ["packed", "plain"]


def test_a_file_with_the_same_digest_is_not_opened(tmp_path):
    file = tmp_path / "1.csv"
    v2(random_game(0)[0]).to_csv(file)
    digests = {file.as_posix(): "the same"}
    first, kept = read_again(tmp_path, digests, None)
    file.write_text("unreadable")
    again, _ = read_again(tmp_path, digests, kept)
    assert again.stints.equals(first.stints)
