"""The NBA's feeds, as R packages and nba_api deliver them, and official minutes."""

import json
import re
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

import helpers
from helpers import paths
from tests.playbyplay.examples import (
    AFTER_SWAP,
    PLAYS,
    SWAP,
    SWAPPED,
    TRUTH,
    box_lines,
    findings,
    is_true,
    seconds_played,
)
from tests.playbyplay.invented_logs import live, v2, v3


def test_logs_under_the_headings_of_r_packages():
    hoopr = {"EVENTMSGTYPE": "event_type", "EVENTMSGACTIONTYPE": "event_action_type"}
    hoopr |= {"PCTIMESTRING": "time_quarter", "HOMEDESCRIPTION": "home_description"}
    assert is_true(box_lines(v2(PLAYS).rename(columns=hoopr)))
    nbastatr = ["idGame", "numberEvent", "numberEventMessageType", "numberEventActionType"]
    nbastatr += ["numberPeriod", "timeQuarter", "descriptionPlayHome", "descriptionPlayVisitor"]
    nbastatr += ["slugScore", "slugTeamPlayer1"]
    nbastatr += [
        f"{stem}{n}" for n in "123" for stem in ("idPersonType", "idPlayerNBA", "namePlayer")
    ]
    assert is_true(box_lines(v2(PLAYS).set_axis(nbastatr, axis=1)))
    feed = pd.DataFrame(live(PLAYS)).assign(game_id=22000001, time_actual="2020-12-23T03:06:19.0Z")
    hoopr = {"personId": "player1_id", "orderNumber": "order", "scoreHome": "home_score"}
    feed = feed.rename(columns=hoopr | {"scoreAway": "away_score"})
    assert is_true(box_lines(feed))
    assert set(helpers.read_stints(feed)["date"]) == {pd.Timestamp("2020-12-22")}


def test_the_manuals_nba_api_recipe_keeps_the_dates_of_every_call(tmp_path, monkeypatch):
    """nba_api is played by a stand-in with the same call signatures."""

    def frame(table):
        return SimpleNamespace(get_data_frame=lambda: pd.DataFrame(table))

    def game_log(season, season_type_all_star, league_id):
        stage = {"Regular Season": 2, "Playoffs": 4, "PlayIn": 5}[season_type_all_star]
        games = {
            "GAME_ID": [f"{league_id}{stage}{season[2:4]}00001"] * 2,
            "GAME_DATE": "2024-04-01",
            "WL": ["W", "L"],
        }
        return SimpleNamespace(league_game_log=frame(games))

    replies = iter([[], *[v3(PLAYS)] * 4])  # The first is empty, and the second call mends that.
    endpoints = SimpleNamespace(
        LeagueGameLog=game_log,
        PlayByPlayV3=lambda game: SimpleNamespace(play_by_play=frame(next(replies))),
        BoxScoreTraditionalV3=lambda game: SimpleNamespace(player_stats=frame({"gameId": [game]})),
    )
    monkeypatch.setitem(sys.modules, "nba_api.stats.endpoints", endpoints)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.chdir(tmp_path)
    page = (paths.PROJECT / "docs/play-by-play.md").read_text("utf-8")
    [recipe] = [b for b in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "nba_api" in b]
    exec(recipe + 'save_games("2024", league="10"); save_games("2023-24")', {})
    games = helpers.read_stints("logs", dates="games.csv").drop_duplicates("game_id")
    assert games["date"].notna().all()
    assert set(games["game_id"].str[:3]) == {"002", "004", "005", "102"}


def test_a_v3_substitution_with_the_words_of_an_assist_costs_no_game():
    log = pd.DataFrame(v3(SWAPPED))
    log.loc[SWAPPED.index(SWAP), "description"] = "Ja. Ash Layup (2 PTS) (Birch 1 AST)"
    season = helpers.read_season(log)
    assert seconds_played(season.stints) == AFTER_SWAP
    assert findings(season) == {("guessed", "wrong name in a substitution")}


@pytest.mark.parametrize("name", ["box.csv", "box.json"])
def test_box_scores_with_two_id_columns_team_totals_and_a_bad_line(tmp_path, name):
    box = [
        {"gameId": "0022200001", "game_id": 22200001, "teamTricode": "AAA" if player < 8 else "BBB"}
        | {"personId": 100 + player, "minutes": f"{seconds // 60}:00" if player else "-1:0-57"}
        for player, (seconds, _) in TRUTH.items()
    ]
    totals = [{"gameId": "0022200001", "teamTricode": "AAA", "minutes": "240:00"}]
    (tmp_path / "box.json").write_text(json.dumps({"PlayerStats": box, "TeamStats": totals}))
    pd.DataFrame(box).to_csv(tmp_path / "box.csv")
    season = helpers.read_season(v2(PLAYS), box_scores=tmp_path / name)
    doubts = season.quality.query("status != 'inferred'")
    assert doubts[["status", "issue"]].to_numpy().tolist() == [
        ["doubtful", "box score minutes unreadable"]
    ]
