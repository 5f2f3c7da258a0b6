"""A season saved whole, and tables of counts beside stint tables."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.playbyplay import COUNTS, POSSESSIONS
from tests.playbyplay import scripted_game
from tests.playbyplay.examples import FIXTURES, PLAYS, findings
from tests.playbyplay.invented_logs import v2

LOGS = pd.concat([scripted_game.v2(scripted_game.Game(0)), v2(PLAYS[:100], "cut short")])
SEASON = helpers.read_season(LOGS)


def saved_and_read(season, folder):
    helpers.save_season(season, folder / "season.zip")
    return helpers.read_season(folder / "season.zip")


def with_counts(counts, folder):
    helpers.save_stints(SEASON, folder / "stints.csv")
    counts.to_csv(folder / "counts.csv", index=False)
    return helpers.read_season(folder)


def assert_same(season, other):
    for table in ("stints", "box", "quality", "games", "situations"):
        pd.testing.assert_frame_equal(getattr(season, table), getattr(other, table))


def test_a_season_comes_back_with_its_counts_possessions_and_findings(tmp_path):
    assert ("left out", "log stops early") in findings(SEASON)
    assert_same(saved_and_read(SEASON, tmp_path), SEASON)


def test_findings_that_are_alike_are_all_kept(tmp_path):
    twice = replace(SEASON, quality=SEASON.quality.iloc[[0, 0]])
    assert len(saved_and_read(twice, tmp_path).quality) == 2


def test_saving_again_does_not_repeat_a_doubt(tmp_path):
    once = saved_and_read(SEASON.stints[SEASON.stints["period"] < 4], tmp_path)
    assert findings(once) == {("doubtful", "log stops early")}
    assert_same(saved_and_read(once, tmp_path), once)


def test_a_stint_table_needs_no_possessions(tmp_path):
    helpers.save_stints(SEASON.stints.drop(columns=POSSESSIONS), tmp_path / "stints.csv")
    unknown = SEASON.stints.assign(**dict.fromkeys(POSSESSIONS, np.nan))
    assert helpers.read_stints(tmp_path / "stints.csv").equals(unknown)


def test_a_table_of_the_first_version_is_a_season_with_unknown_counts(tmp_path):
    season = helpers.read_season(FIXTURES / "stints_v1.parquet")
    assert season.box["seconds"].sum() == 10 * 2400
    assert season.stints[POSSESSIONS].isna().all(axis=None)
    assert season.box[COUNTS].isna().all(axis=None)
    assert_same(saved_and_read(season, tmp_path), season)


def test_a_season_saved_by_the_second_version_opens_whole():
    """Users store such files. Never write this one again: add a new one beside it."""
    season = helpers.read_season(FIXTURES / "season_v2.zip")
    shapes = {"stints": (50, 51), "box": (16, 21), "quality": (8, 6)}
    with zipfile.ZipFile(FIXTURES / "season_v2.zip") as archive:
        for name, shape in shapes.items():
            stored = pd.read_csv(archive.open(f"{name}.csv"), dtype="str")
            assert stored.shape == shape
            shown = getattr(season, name)[list(stored)].astype("str")
            assert shown.fillna("").equals(stored.fillna(""))


def test_a_season_saved_by_the_third_version_keeps_its_clutch_and_four_factors():
    season = helpers.read_season(FIXTURES / "season_v3.zip")
    for filters in ({}, {"clutch": False}, {"garbage_time": False}):
        pd.testing.assert_frame_equal(
            helpers.on_off(season, **filters), helpers.on_off(SEASON, **filters)
        )


@pytest.mark.parametrize("name", ["stints_v1.csv", "season_v2.zip"])
def test_an_older_file_says_what_it_cannot_give(name):
    season = helpers.read_season(FIXTURES / name)
    with pytest.warns(UserWarning, match="The four factors are left blank"):
        teams = helpers.team_table(season)
    assert teams.filter(like="_rate").isna().all(axis=None)
    assert teams["net"].notna().all()
    with pytest.raises(ValueError, match="needs each play's clock and score"):
        helpers.on_off(season, clutch=True)


def test_older_games_among_new_ones_blank_only_the_rows_that_need_them():
    older = SEASON.stints.iloc[:, :51].assign(game_id="older", away="Others")
    with pytest.warns(UserWarning, match="The four factors are left blank"):
        teams = helpers.team_table([SEASON, older]).set_index("team")
    is_counted = teams["turnover_rate"].notna()
    assert list(teams.index[is_counted]) == [SEASON.stints["away"].iat[0]]


def test_a_table_of_games_needs_no_stage_or_competition(tmp_path):
    helpers.save_stints(SEASON, tmp_path / "stints.csv")
    games = SEASON.games.assign(neutral=True)
    games.drop(columns=["stage", "competition"]).to_csv(tmp_path / "games.csv", index=False)
    pd.testing.assert_frame_equal(helpers.read_season(tmp_path).games, games)


def test_situations_do_not_outlast_a_change_to_their_stints():
    changed = replace(SEASON, stints=SEASON.stints.assign(home_points=2))
    with pytest.raises(ValueError, match="needs each play's clock and score"):
        helpers.lineup_table(changed, clutch=True)


def test_na_is_a_number_that_is_not_known(tmp_path):
    box = with_counts(SEASON.box.assign(blocks="NA"), tmp_path).box
    assert box.equals(SEASON.box.assign(blocks=np.nan))
    stints = helpers.read_stints(SEASON.stints.assign(away_possessions="NA"))
    assert stints.equals(SEASON.stints.assign(away_possessions=np.nan))


def test_counts_of_a_player_who_is_in_no_stint_are_reported(tmp_path):
    counts = SEASON.box.replace({"player_id": {"100": "Al Sura"}})
    season = with_counts(counts, tmp_path)
    assert season.quality["detail"].tolist() == ["Al Sura is in no stint of the game"]
    assert season.box.loc[season.box["points"].isna(), "player_id"].tolist() == ["100"]


@pytest.mark.parametrize(
    ("counts", "problem"),
    [
        (SEASON.box.assign(steals=-1), "row 2, column steals: '-1' cannot be negative"),
        (SEASON.box.assign(points=12.4), "row 2, column points: '12.4' is not a whole number"),
        (SEASON.box.assign(player_id="100"), "row 3, column player_id: '100' has other counts"),
    ],
)
def test_a_bad_table_of_counts_is_left_out_and_named(counts, problem, tmp_path):
    season = with_counts(counts, tmp_path)
    assert problem in season.quality["detail"].item()
    assert season.box[COUNTS].isna().all(axis=None)


def test_a_season_is_saved_only_as_a_zip_file(tmp_path):
    with pytest.raises(ValueError, match=r"must end in \.zip\. save_stints"):
        helpers.save_season(SEASON, tmp_path / "season.csv")
    assert not list(tmp_path.iterdir())
