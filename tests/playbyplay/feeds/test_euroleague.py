"""The Euroleague's responses, and euroleague-api's tables, of an invented game."""

import pandas as pd
import pytest

import helpers
from helpers.playbyplay import COUNTS
from tests.playbyplay import club_game
from tests.playbyplay.club_game import Game, counts_of, euroleague, lines_of, true_counts, write
from tests.playbyplay.examples import findings

GAME = Game(2, overtimes=2)
CODES = {"Season": 2022, "Gamecode": 100}
PLAYS = pd.DataFrame(club_game.euroleague_plays(GAME)).assign(**CODES)
BOX = pd.DataFrame(club_game.euroleague_lines(GAME)).assign(**CODES)


def read_tables(folder, plays=PLAYS, **others):
    for name, table in {"plays": plays, "box": BOX, **others}.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return helpers.read_season(folder)


def assert_true(season):
    assert lines_of(season) == GAME.truth()
    assert counts_of(season, COUNTS) == true_counts(GAME)
    assert set(season.stints["home"]) == {"AAA"}


@pytest.mark.parametrize("name", ["2022_100_{}.json", "E2022/100/{}.json", "2022/{}/100.json"])
def test_the_three_responses_find_each_other(name, tmp_path):
    for kind, response in euroleague(GAME, "FINAL FOUR").items():
        write(tmp_path / name.format(kind), response)
    season = helpers.read_season(tmp_path)
    assert_true(season)
    assert not findings(season)
    assert season.games.to_numpy().tolist() == [["2022_100", True, "fiba", 4, 10, 5]]
    assert set(season.stints["date"]) == {pd.Timestamp("2022-12-08")}
    assert season.box["number"].notna().all()


@pytest.mark.parametrize(
    "games",
    [
        {**CODES, "Date": "08/12/2022", "Phase": "REGULAR SEASON"},
        {
            "Phase": "RS",
            "date": "Dec 8, 2022",
            "gameCode": 100,
            "gamecode": "E2022_100",
            "homescore": 9,
        },
    ],
)
def test_the_tables_give_the_same(games, tmp_path):
    season = read_tables(tmp_path, games=pd.DataFrame([games]))
    assert_true(season)
    assert set(season.stints["date"]) == {pd.Timestamp("2022-12-08")}


def test_a_table_of_plays_is_enough_in_any_order_that_it_records():
    shuffled = PLAYS.assign(TRUE_NUMBEROFPLAY=PLAYS.index).sample(frac=1, random_state=0)
    assert_true(helpers.read_season(shuffled.drop(columns="PERIOD")))


def test_the_codes_of_other_seasons(tmp_path):
    codes = {"2FGM": "LAYUPMD", "2FGA": "LAYUPATT", "3FGA": "3FGAB", "CM": "CMU_FL"}
    assert_true(read_tables(tmp_path, PLAYS.replace({"PLAYTYPE": codes})))


def test_a_mistyped_clock_does_not_move_a_basket_past_a_substitution(tmp_path):
    is_basket = PLAYS["PLAYTYPE"].isin(["2FGM", "3FGM"]) & (PLAYS["PERIOD"] == 2)
    plays = PLAYS.copy()
    plays.loc[is_basket.idxmax(), "MARKERTIME"] = "00:01"
    assert_true(read_tables(tmp_path, plays))


def test_a_clock_in_whole_minutes_is_doubtful(tmp_path):
    plays = PLAYS.assign(MARKERTIME=PLAYS["MARKERTIME"].str.replace(r":\d\d", ":00", regex=True))
    season = read_tables(tmp_path, plays)
    assert ("doubtful", "clock in whole minutes") in findings(season)
    assert season.box.set_index("player")["plus_minus"].to_dict() == {
        name: plus_minus for name, (_, plus_minus) in GAME.truth().items()
    }
