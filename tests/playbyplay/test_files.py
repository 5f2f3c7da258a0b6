"""Which files a folder or archive gives, and limits on what they may expand to."""

import gzip
import shutil

import pandas as pd
import pytest

import helpers
from helpers.playbyplay import files
from tests.playbyplay.examples import (
    FIXTURES,
    V2,
    box_lines,
    is_true,
)


@pytest.mark.parametrize("name", ["big.zip", "big.tar.gz", "big.csv.gz"])
def test_expansion_is_limited(tmp_path, monkeypatch, name):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "zeros.csv").write_bytes(bytes(50_000))
    for kind in ("zip", "gztar"):
        shutil.make_archive(tmp_path / "big", kind, tmp_path / "in")
    (tmp_path / "big.csv.gz").write_bytes(gzip.compress(bytes(50_000)))
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(ValueError, match="past the limit"):
        helpers.read_season(tmp_path / name)


def test_a_parquet_file_is_measured_before_it_is_expanded(monkeypatch):
    monkeypatch.setattr("helpers.tables.read.MAX_PARQUET_CELLS", 10)
    with pytest.raises(ValueError, match="over 10 cells"):
        helpers.read_stints(FIXTURES / "stints_v1.parquet")


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_a_compressed_file_inside_an_archive_is_read(tmp_path, kind):
    (tmp_path / "in").mkdir()
    V2.to_csv(tmp_path / "in/plays.csv.gz")
    assert is_true(box_lines(shutil.make_archive(tmp_path / "season", kind, tmp_path / "in")))


@pytest.mark.parametrize("out", [".", "results/ours"])
def test_a_runs_results_among_the_logs_are_not_read_back(tmp_path, out):
    V2.to_csv(tmp_path / "log.csv")
    (tmp_path / "venv").mkdir()
    (tmp_path / "venv/pyvenv.cfg").write_text("home = /usr/bin")
    first = helpers.read_season(tmp_path)
    for game_id in ("once", "twice"):  # The second run moves the first to earlier/.
        book = helpers.Workbook("report", out=tmp_path / out, parameters={})
        book.keep_table(first.stints.assign(game_id=game_id, home_points=1), "stints", index=False)
        book.keep("figures/chart.png", b"a picture")
        book.save()
    again = helpers.read_season(tmp_path)
    pd.testing.assert_frame_equal(again.stints, first.stints)
    pd.testing.assert_frame_equal(again.quality, first.quality)


def test_a_users_own_folder_of_results_is_read(tmp_path):
    (tmp_path / "results/data/processed").mkdir(parents=True)
    V2.to_csv(tmp_path / "results/data/processed/log.csv")
    assert is_true(box_lines(tmp_path))
