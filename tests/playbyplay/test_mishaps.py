"""A bad game costs only itself, a missing one is named, and a useless argument is refused."""

import pandas as pd
import pyarrow as pa
import pytest

import helpers
from helpers.playbyplay import cleaning, companions, read
from helpers.playbyplay.feeds import fiba as fiba_feed
from helpers.playbyplay.feeds import registry
from tests.playbyplay.club_game import Game, euroleague, fiba, write
from tests.playbyplay.examples import PLAYS, V2, box_lines, is_true
from tests.playbyplay.invented_logs import v2


def lost(season):
    rows = season.quality.query("status == 'left out'").fillna({"game_id": ""})
    return dict(zip(rows["game_id"], rows["issue"], strict=True))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for seed in range(2):
        write(folder / f"10{seed}.json", fiba(Game(seed)))
    return folder


@pytest.fixture(scope="module")
def sound(games):
    return helpers.read_season(games, only="100.json")


@pytest.mark.parametrize(
    ("module", "step"),
    [
        (fiba_feed, "pair_substitutions"),
        (companions, "with_lasting_ids"),
        (cleaning, "_add_points"),
        (read, "tabulate"),
    ],
)
def test_a_game_on_which_any_step_fails_costs_no_other(games, sound, monkeypatch, module, step):
    working = getattr(module, step)

    def failing(table, *others):
        if "101" in set(getattr(table, "events", table)["game_id"]):
            raise IndexError("nobody foresaw this")
        return working(table, *others)

    monkeypatch.setattr(module, step, failing)
    season = helpers.read_season(games)
    pd.testing.assert_frame_equal(season.stints, sound.stints)
    pd.testing.assert_frame_equal(season.take("100").quality, sound.quality)
    assert lost(season) == {"101": "unreadable game"}
    assert "IndexError: nobody foresaw this" in set(season.quality["detail"])


def test_a_file_on_which_a_parser_fails_costs_no_other(games, monkeypatch):
    def parse(name, document):
        return 1 / 0 if name.stem == "101" else fiba_feed.parse(name, document)

    monkeypatch.setattr(registry, "JSON_FORMATS", [parse])
    season = helpers.read_season(games)
    assert set(season.games["game_id"]) == {"100"}
    assert season.quality["detail"].str.match("101.json: .*division by zero").sum() == 1


def test_a_game_with_a_box_score_or_header_and_no_plays_is_named(tmp_path):
    for code, kind in enumerate(["PlaybyPlay", "Boxscore", "Header"], 1):
        write(tmp_path / f"2022_{code}_{kind}.json", euroleague(Game(code))[kind])
    assert lost(helpers.read_season(tmp_path)) == {"2022_2": "no plays", "2022_3": "no plays"}


def test_a_list_of_dates_names_the_missing_games_of_this_season_only():
    days = {"read": "2024-01-10", "missing": "2024-01-12", "last season": "2023-04-01"}
    dates = pd.DataFrame({"game_id": days.keys(), "date": days.values()})
    assert lost(helpers.read_season(v2(PLAYS, "read"), dates=dates)) == {"missing": "no plays"}


def test_a_game_that_only_passes_over_is_not_missing(tmp_path):
    for name in ("wanted", "other"):
        v2(PLAYS, name).to_csv(tmp_path / f"{name}.csv")
    dates = pd.DataFrame({"game_id": ["wanted", "other"], "date": ["2024-01-10", "2024-01-12"]})
    assert lost(helpers.read_season(tmp_path, dates=dates, only="wanted*")) == {}


def test_a_game_to_come_is_not_missing():
    days = pd.Timestamp.today() + pd.to_timedelta([-3, 3], "D")
    dates = pd.DataFrame({"game_id": ["read", "next"], "date": days.strftime("%Y-%m-%d")})
    assert lost(helpers.read_season(v2(PLAYS, "read"), dates=dates)) == {}


def test_of_a_whole_divisions_box_scores_only_the_followed_teams_are_named(tmp_path):
    for code in (1, 2):
        write(tmp_path / f"2022_{code}_PlaybyPlay.json", euroleague(Game(code))["PlaybyPlay"])
    players = ["P000001"] * 3 + [f"Q{code}" for code in range(200)]
    box = pd.DataFrame({"Gamecode": range(1, 204), "Player_ID": players})
    box.assign(Season=2022, IsStarter=0, Team="AAA", Minutes="DNP").to_csv(tmp_path / "box.csv")
    season = helpers.read_season(tmp_path)
    assert lost(season) == {"2022_3": "no plays", "": "no plays"}
    assert season.quality["detail"].iat[-1].startswith("200 other games")


FIVE = {f"player_{slot}": 100 + slot for slot in range(1, 6)}
OVERRIDE = pd.DataFrame([{"game_id": "22200001", "period": 2, "team": "AAA"} | FIVE])
BOX = pd.DataFrame([{"game_id": "22200001", "team": "AAA", "player_id": 100, "minutes": 37}])


@pytest.mark.parametrize(
    ("argument", "cause", "source"),
    [
        ({"free_throws": "foul"}, "free_throws cannot be applied to game 0022200001", "."),
        ({"overrides": OVERRIDE}, "row 1, column game_id.*only a log can be corrected", "."),
        ({"overrides": OVERRIDE}, "only a log can be corrected", "stints.csv"),
        ({"box_scores": BOX}, "box_scores has none of the games whose logs were read", "."),
    ],
)
def test_what_only_a_log_can_take_is_refused(saved_beside_another_log, argument, cause, source):
    with pytest.raises(ValueError, match=cause):
        helpers.read_season(saved_beside_another_log / source, **argument)


@pytest.fixture(scope="module")
def saved_beside_another_log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    helpers.save_stints(helpers.read_season(V2), folder / "stints.csv")
    v2(PLAYS, "0022200002").to_csv(folder / "log.csv")
    return folder


def test_arguments_that_fit_none_of_the_games_are_refused(tmp_path):
    (tmp_path / "players.csv").write_text("Zed Zelkova,9001,AAA\n")
    for argument, cause in [
        ({"dates": pd.DataFrame({"game_id": ["7"], "date": "2024-01-10"})}, "dates has none"),
        ({"box_scores": BOX.assign(game_id="7")}, "box_scores has none"),
        ({"players": tmp_path / "players.csv"}, "players serves only"),
        ({"only": "*.csv"}, "a DataFrame has none"),
    ]:
        with pytest.raises(ValueError, match=cause):
            helpers.read_season(V2, **argument)


def test_another_librarys_table_is_read_like_a_dataframe():
    dates = pa.table({"game_id": ["22200001"], "date": ["2022-10-25"]})
    log = pa.Table.from_pandas(V2.astype("str"))
    assert is_true(box_lines(log, dates=dates, box_scores=pa.Table.from_pandas(BOX)))
