"""Stint tables that users make themselves are repaired, left out or refused, as logs are."""

import csv

import pandas as pd
import pytest

import helpers
from helpers.playbyplay.schema import COLUMNS, ID_COLUMNS, PLAYERS, POINTS
from tests.playbyplay.examples import (
    FIXTURES,
)
from tests.playbyplay.invented_logs import (
    random_game,
    v2,
)

SAVED = helpers.read_stints(pd.concat(v2(random_game(n)[0], f"game {n}") for n in range(2)))
OWN = SAVED[["game_id", "home", "away", "period", "seconds", *ID_COLUMNS, *POINTS]]
FIRST = OWN["game_id"] == "game 0"
TOTALS = SAVED.groupby("game_id")[[*POINTS, "seconds"]].sum()
RUNNING = OWN[POINTS].mask(FIRST, OWN[POINTS].cumsum(), axis=0)


def read(table):
    season = helpers.read_season(table)
    scores = season.stints.groupby("game_id")[[*POINTS, "seconds"]].sum()
    return scores, season.quality[["game_id", "status", "issue"]].to_numpy().tolist()


def test_a_fault_with_one_reading_is_repaired():
    scores, quality = read(pd.concat([OWN.assign(**RUNNING), OWN[~FIRST]]))
    assert scores.equals(TOTALS)
    assert quality == [
        ["game 0", "repaired", "points are a running score"],
        ["game 1", "repaired", "game present twice"],
    ]
    scores, quality = read(pd.concat([SAVED, SAVED[FIRST], SAVED[FIRST]]))
    assert scores.equals(TOTALS)
    assert quality == [["game 0", "repaired", "game present twice"]]


def test_part_of_a_game_is_left_out():
    faults = [
        (OWN["period"] == 2, "period missing"),
        (OWN["period"] > 2, "log stops early"),
        (SAVED["start"].between(800, 1100), "period too short or too long"),
        (SAVED["start"] > 2400, "period too short or too long"),
    ]
    parts = [OWN[FIRST & ~lost].assign(game_id=f"part {n}") for n, (lost, _) in enumerate(faults)]
    scores, quality = read(pd.concat([OWN, *parts]))
    assert scores.equals(TOTALS)
    assert quality == [[f"part {n}", "left out", issue] for n, (_, issue) in enumerate(faults)]


def test_a_stint_that_is_lost_is_doubted():
    _, quality = read(OWN.drop(OWN["seconds"].idxmax()))
    _, status, issue = quality[0]
    assert status == "doubtful"
    assert issue == "periods differ in length"


def test_part_of_a_game_that_was_saved_on_purpose_opens_whole(tmp_path):
    part = SAVED[~FIRST | (SAVED["period"] <= 2)].reset_index(drop=True)
    helpers.save_stints(part, tmp_path / "part.csv")
    with pytest.warns(UserWarning, match="doubtful: log stops early"):
        assert helpers.read_stints(tmp_path / "part.csv").equals(part)


@pytest.mark.parametrize(("column", "value"), [("seconds", 10**9), ("home_points", 999)])
def test_an_impossible_cell_is_named(column, value):
    with pytest.raises(ValueError, match=f"row 4, column {column}"):
        read(OWN.assign(**{column: OWN[column].mask(OWN.index == 3, value)}))


def test_ids_keep_their_digits_when_a_spreadsheet_groups_them():
    grouped = OWN.assign(**{slot: "1,627," + OWN[slot] for slot in ID_COLUMNS})
    assert helpers.read_stints(grouped)["home_1"].equals("1627" + SAVED["home_1"])


def test_half_of_a_game_in_another_file_is_not_taken_for_a_copy(tmp_path):
    OWN[OWN["period"] <= 2].to_csv(tmp_path / "first halves.csv")
    OWN[OWN["period"] > 2].to_csv(tmp_path / "second halves.csv")
    with pytest.raises(ValueError, match="game split up"):
        helpers.read_season(tmp_path)


def test_every_worksheet_is_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "season.xlsx") as book:
        OWN[FIRST].to_excel(book, sheet_name="stints")
        pd.DataFrame({"remark": ["none"]}).to_excel(book, sheet_name="notes")
        v2(random_game(1)[0], "game 1").to_excel(book, sheet_name="log")
    assert read(tmp_path / "season.xlsx")[0].equals(TOTALS)


def test_another_league_needs_only_the_required_columns(tmp_path):
    header = ["Game ID", "Home", "Away", "Period", "Seconds", *PLAYERS["home"], *PLAYERS["away"]]
    rows = [
        ["Our season"],
        [*header, "Home points", "Away points"],
        ["g", "Us", "Them", "1", "1200", *"edcba", *"vwxyz", "30", "28"],
        [],
        ["g", "US", "Them", "2", "600,5", *"Abcdf", *"vwxyz", "9", "20"],
    ]
    file = tmp_path / "league.csv"

    def write():
        file.write_text("\n".join(";".join(row) for row in rows))

    write()
    stints = helpers.read_stints(file)
    assert stints.dtypes.astype(str).to_dict() == COLUMNS
    assert stints["start"].tolist() == [0, 1200]
    assert stints["seconds"].tolist() == [1200, 600.5]
    assert stints["home_1_name"].tolist() == ["a", "a"]
    for cell, value, problem in [
        (4, "soon", "row 5, column Seconds"),
        (4, "-3", "row 5, column Seconds"),
        (5, "b", "row 5: a stint needs ten different players"),
        (1, "We", "row 5: a game has one date, one home team"),
    ]:
        sound = rows[-1][cell]
        rows[-1][cell] = value
        write()
        with pytest.raises(ValueError, match=problem):
            helpers.read_stints(file)
        rows[-1][cell] = sound


@pytest.mark.parametrize("name", ["stints_v1.csv", "stints_v1.parquet"])
def test_tables_saved_by_the_first_version_open_whole(name):
    """Users store such files. Never write these two again: add new ones beside them."""
    with (FIXTURES / "stints_v1.csv").open(encoding="utf-8", newline="") as file:
        stored = list(csv.DictReader(file))
    stints = helpers.read_stints(FIXTURES / name)
    shown = stints.astype("str").fillna("")[list(stored[0])].to_dict("records")
    assert (len(shown), len(shown[0])) == (4, 49)
    assert shown == [{k: cell.removeprefix("'") for k, cell in row.items()} for row in stored]
    assert stints["seconds"].sum() == 2400
