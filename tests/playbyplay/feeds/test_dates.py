"""The table that gives games their dates."""

import json
import zipfile

import pandas as pd
import pytest

import helpers
from helpers.workbook.cache import load_season
from tests.playbyplay.examples import PLAYS, findings
from tests.playbyplay.invented_logs import v2


def test_dates_from_a_response_in_which_one_is_blank(tmp_path):
    rows = [["0022200001", "2022-10-25"], ["0022200002", None]]
    response = {"resultSets": [{"headers": ["GAME_ID", "GAME_DATE"], "rowSet": rows}]}
    (tmp_path / "games.json").write_text(json.dumps(response))
    logs = pd.concat(v2(PLAYS, game) for game, _ in rows)
    dates = helpers.read_season(logs, dates=tmp_path / "games.json").stints["date"]
    assert dates.drop_duplicates().tolist() == [pd.Timestamp("2022-10-25"), pd.NaT]


def test_dates_come_from_a_game_log_and_the_cache_notices_a_change(tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.paths.CACHE", tmp_path / "cache")
    log = tmp_path / "log.csv"
    v2(PLAYS, 22200001).to_csv(log)
    dates = tmp_path / "dates.csv"
    for typed, day in (("25/10/2022", "2022-10-25"), ('"OCT 26, 2022"', "2022-10-26")):
        dates.write_text(f"GAME_ID,GAME_DATE\n22200001,{typed}\n22200001,{typed}\n")
        stints = load_season(log, dates=str(dates)).stints
        assert set(stints["date"]) == {pd.Timestamp(day)}


def test_an_archive_of_logs_and_game_info_is_read_only_in_the_part_asked_for(tmp_path):
    archive = tmp_path / "collection.zip"
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("top/scrape.py", "print()")
        for game, day in {"21300001": "2013-10-29", "21900001": "2019-10-22"}.items():
            zipped.writestr(f"top/logs/{game}.csv", v2(PLAYS, game).to_csv())
            zipped.writestr(
                f"top/game_info/{game}.json", json.dumps({"game_id": game, "date": day})
            )
    season = helpers.read_season(archive, dates=archive, only="213*")
    assert set(season.stints["game_id"]) == {"0021300001"}
    assert set(season.stints["date"]) == {pd.Timestamp("2013-10-29")}
    assert not findings(season)
    with pytest.raises(ValueError, match="no file that `only` names"):
        helpers.read_season(archive, only="214*")


def test_a_folder_without_game_info_is_refused(tmp_path):
    (tmp_path / "other.json").write_text("[1, 2]")
    with pytest.raises(ValueError, match="no JSON files with a game_id and a date"):
        helpers.read_season(v2(PLAYS), dates=tmp_path)


def test_two_worksheets_may_not_give_one_game_two_dates(tmp_path):
    with pd.ExcelWriter(tmp_path / "dates.xlsx") as book:
        for name, day in {"Planned": "2022-10-25", "Played": "2022-10-27"}.items():
            listed = pd.DataFrame({"game_id": ["0022200001"], "date": [day]})
            listed.to_excel(book, sheet_name=name, index=False)
    with pytest.raises(ValueError, match=r"Played.*second date"):
        helpers.read_season(v2(PLAYS, 22200001), dates=tmp_path / "dates.xlsx")
