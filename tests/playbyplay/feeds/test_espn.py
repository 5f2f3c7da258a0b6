"""ESPN's tables of plays, and the box scores and schedules beside them."""

import pandas as pd
import pytest

from helpers import read_season
from tests.playbyplay.college_logs import assert_true_to_script, espn_table, professional_wording
from tests.playbyplay.scripted_game import Game, v2

GAME = Game(seed=3)


@pytest.fixture(scope="module")
def at_the_shot():
    return read_season(v2(GAME), free_throws="substitution")


def with_rows(table, at, *rows):
    """The table with more plays at the clock of row `at`. Each is type, text, player and team."""
    added = [
        table.loc[[at]].assign(
            type_text=label, text=text, athlete_id_1=player, athlete_id_2=None, team_id=team
        )
        for label, text, player, team in rows
    ]
    return pd.concat([table.loc[:at], *added, table.loc[at + 1 :]]).drop(columns="game_play_number")


def test_a_college_table_credits_free_throws_as_they_are_shot(at_the_shot):
    season = read_season(espn_table(GAME))
    assert_true_to_script(season, GAME, at_the_shot)
    assert season.league == "ncaa_women"
    assert season.games["foul_limit"].item() == 5
    assert season.stints["date"].iat[0] == pd.Timestamp("2026-01-10")


@pytest.mark.parametrize(("quarter", "league", "home"), [(720, "nba", "GSW"), (600, "wnba", "GS")])
def test_a_professional_table_credits_them_at_the_foul(quarter, league, home, tmp_path):
    table = espn_table(GAME, professional_wording, quarter).assign(home_team_abbrev="GS")
    last_minute = table["clock_display_value"].str.replace(r"^0:(\d\d)", r"\1.0", regex=True)
    table.assign(clock_display_value=last_minute).to_csv(tmp_path / "plays.csv", index=False)
    season = read_season(tmp_path)
    assert_true_to_script(season, GAME, read_season(v2(GAME)))
    assert (season.league, season.stints["home"].iat[0]) == (league, home)


@pytest.mark.parametrize(
    ("on", "off"), [("enters the game", "exits the game"), ("Substitution in", "Substitution out")]
)
def test_other_wordings_of_substitutions(on, off, at_the_shot):
    table = espn_table(GAME)
    table["text"] = table["text"].str.replace("subbing in", on).str.replace("subbing out", off)
    assert_true_to_script(read_season(table), GAME, at_the_shot)


def test_halves_make_it_a_mens_game():
    table = espn_table(Game(seed=4), quarter=1200).query("period_number <= 2")
    season = read_season(table)
    assert season.league == "ncaa_men"
    assert season.stints["seconds"].sum() == 2400


def test_a_game_without_all_its_substitutions_is_left_out():
    table = espn_table(GAME)
    unlogged = ["team_id > '0'", "team_id == '2'", "period_number > 2 and team_id == '2'"]
    older = [
        table.drop(table.query(f"type_text == 'Substitution' and {rows}").index).assign(game_id=n)
        for n, rows in enumerate(unlogged, 1)
    ]
    season = read_season(pd.concat([table, *older]))
    lost = season.quality.query("status == 'left out'").set_index("game_id")["issue"]
    assert lost.to_dict() == dict.fromkeys("123", "no substitutions")
    assert set(season.box["game_id"]) == {"401"}


def test_a_technical_is_a_personal_foul_and_its_shots_use_no_possession():
    table = espn_table(GAME)
    home, away = table["athlete_id_1"][[0, 9]]
    shots = [("MadeFreeThrow", "She missed Free Throw.", away, "2")] * 2
    season = read_season(with_rows(table, 9, ("Technical Foul", "Technical", home, "1"), *shots))
    assert (season.events["kind"] == "technical free throw").sum() == 2
    fouls = season.box.set_index("player_id")["fouls"]
    assert fouls[str(int(home))] == GAME.counts[home - 100, "fouls"] + 1


def test_the_passer_gets_no_points_for_a_basket_by_an_unknown_player():
    table = espn_table(GAME)
    row = table.index[table["text"].str.contains("made Layup. Assisted")][0]
    scorer, passer = table.loc[row, ["athlete_id_1", "athlete_id_2"]].astype(int)
    table.loc[row, "text"] = "Alder  made Layup. Assisted by somebody."
    table.loc[row, ["athlete_id_1", "athlete_id_2"]] = [passer, None]
    box = read_season(table).box.set_index("player_id")
    assert box.at[str(scorer), "points"] == GAME.counts[scorer - 100, "points"] - 2
    assert box.at[str(passer), "points"] == GAME.counts[passer - 100, "points"]
    assert box.at[str(passer), "assists"] == GAME.counts[passer - 100, "assists"]


def test_two_schools_with_one_code_stay_apart():
    stints = read_season(espn_table(GAME).assign(away_team_abbrev="AAA")).stints
    assert {*stints["home"], *stints["away"]} in ({"AAA", "Beech"}, {"AAA", "Alder"})


def test_a_box_score_and_a_schedule_in_the_folder_are_used(tmp_path):
    espn_table(GAME).drop(columns="game_date").to_parquet(tmp_path / "plays.parquet")
    line = {"game_id": 401, "athlete_id": 100.0, "athlete_display_name": "Alice Sura"}
    line |= {"home_away": "home", "minutes": 1, "starter": False, "athlete_jersey": "00"}
    pd.DataFrame([line, {}]).to_csv(tmp_path / "box.csv", index=False)  # with an empty row
    game = {"id": 401, "date": "2026-01-11T02:00Z", "neutral_site": True, "game_id": 401}
    pd.DataFrame([game | {"home_id": 1, "away_id": 2}]).to_csv(tmp_path / "schedule.csv")
    season = read_season(tmp_path)
    hers = season.box.set_index("player_id").loc["100"]
    assert (hers["player"], hers["number"]) == ("Alice Sura", "00")
    assert hers["date"] == pd.Timestamp("2026-01-10")
    assert season.games["neutral"].item()
    assert "minutes differ from box score" in set(season.quality["issue"])
    assert "left out" not in set(season.quality["status"])
