"""The seasons that are kept on disk."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import pandas as pd
import pytest

from helpers import read_season
from helpers.season import simulate_league
from helpers.workbook.cache import load_season, remembered
from tests.playbyplay.invented_logs import plain_game, random_game, v2


@cache
def league(seed):
    return simulate_league(teams=2, rounds=2, seed=seed).season


@pytest.fixture
def ask(monkeypatch, tmp_path):
    """Asks the cache for one season, and lists in `ask.readings` each time that it is made."""
    monkeypatch.setattr("helpers.paths.CACHE", tmp_path / "cache")

    def read(seed):
        ask.readings.append(seed)
        return league(seed)

    def ask(seed=0):
        return remembered(partial(read, seed), [], seed)

    ask.readings = []
    return ask


def test_a_season_that_several_ask_for_at_once_is_read_once(ask):
    with ThreadPoolExecutor(3) as pool:
        first, again, other = pool.map(ask, [0, 0, 1])
    assert sorted(ask.readings) == [0, 1]
    assert first.box.equals(again.box)
    assert not first.box.equals(other.box)


def test_a_damaged_entry_is_read_afresh(ask, tmp_path):
    whole = ask()
    (entry,) = (tmp_path / "cache").glob("*.zip")
    entry.write_bytes(entry.read_bytes()[:1000])
    assert ask().stints.equals(whole.stints)
    ask()
    assert ask.readings == [0, 0]


def test_no_damage_to_an_entry_changes_the_season(ask, tmp_path):
    whole = ask()
    (entry,) = (tmp_path / "cache").glob("*.zip")
    rng = random.Random(0)
    for _ in range(12):
        content = bytearray(entry.read_bytes())
        content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        entry.write_bytes(content)
        assert_same(ask(), whole)
    assert len(ask.readings) > 10


def assert_same(season, other):
    for name, table in vars(season).items():
        pd.testing.assert_frame_equal(table, getattr(other, name))


def test_an_entry_gives_back_all_that_was_read(ask, tmp_path, monkeypatch):
    v2(plain_game()).to_csv(tmp_path / "log.csv")
    load_season(tmp_path / "log.csv")
    monkeypatch.setattr("helpers.playbyplay.read_season", lambda path: pytest.fail("read again"))
    assert_same(load_season(tmp_path / "log.csv"), read_season(tmp_path / "log.csv"))


def test_without_a_folder_to_write_in_the_season_is_read_each_time(ask, tmp_path):
    (tmp_path / "cache").write_text("a file is in the folder's way")
    assert ask().stints.equals(ask().stints)
    assert ask.readings == [0, 0]


def test_a_folder_is_read_as_it_now_is_whatever_its_files_sizes_and_times(ask, tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    dates = tmp_path / "dates.csv"

    def write(name, game_id, day):
        v2(random_game(ord(game_id))[0], game_id).to_csv(logs / name)
        os.utime(logs / name, (0, 0))
        dates.write_text(f"game_id,date\n{game_id},2024-01-0{day}")

    def games():
        stints = load_season(logs, dates=dates).stints
        return stints.groupby("game_id")["date"].first().dt.day.fillna(0).to_dict()

    write("1.csv", "a", day=1)
    assert games() == {"a": 1}
    write("2.csv", "b", day=2)
    assert games() == {"a": 0, "b": 2}
    write("2.csv", "c", day=2)
    assert games() == {"a": 0, "c": 2}
    (logs / "1.csv").unlink()
    assert games() == {"c": 2}
    assert len(list((tmp_path / "cache").glob("*.zip"))) == 1


def test_a_change_of_the_readers_code_has_the_season_read_again(ask, tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.paths.PACKAGE", tmp_path)
    for code in ("old", "old", "new"):
        (tmp_path / "names.py").write_text(code)
        ask()
    assert ask.readings == [0, 0]


def test_the_entries_unused_for_longest_make_room(ask, tmp_path, monkeypatch):
    ask(0)
    (entry,) = (tmp_path / "cache").glob("*.zip")
    monkeypatch.setattr("helpers.workbook.cache.MOST_BYTES", 2.5 * entry.stat().st_size)
    for seed in (1, 0, 2, 0, 1):
        for entry in (tmp_path / "cache").glob("*.zip"):  # A second goes by.
            os.utime(entry, (0, entry.stat().st_mtime - 1))
        ask(seed)
    assert ask.readings == [0, 1, 2, 1]
