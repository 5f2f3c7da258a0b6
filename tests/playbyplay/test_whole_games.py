"""Games that several files hold, or that share an id."""

import json

import pandas as pd
import pytest
from lxml import etree

import helpers
from tests.playbyplay import college_logs, scripted_game
from tests.playbyplay.club_game import NAMES, Game, euroleague, fiba, lines_of, write
from tests.playbyplay.examples import FIXTURES, PLAYS, findings
from tests.playbyplay.invented_logs import random_game, v2, v3


def test_games_named_only_by_their_files_are_kept_apart_or_reported(tmp_path):
    names = ["20231024_a", "20231024_b", "0022300001/log", "0022300002/log", "x/same", "y/same"]
    for seed, name in enumerate(names):
        plays, _ = random_game(seed)
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.json").write_text(json.dumps(v3(plays)))
    with pytest.warns(UserWarning, match="game_id same, two games share an id"):
        games = set(helpers.read_stints(tmp_path)["game_id"])
    assert games == {"20231024_a", "20231024_b", "0022300001", "0022300002", "same"}


def test_saved_tables_that_use_one_id_for_two_games_are_reported(tmp_path):
    table = helpers.read_stints(FIXTURES / "stints_v1.csv")
    helpers.save_stints(table, tmp_path / "a.csv")
    table.loc[table["game_id"] == "friendly", ["away", "away_points"]] = ["CCC", 7]
    helpers.save_stints(table, tmp_path / "b.csv")
    found = helpers.read_season(tmp_path).quality.set_index("game_id")["issue"].to_dict()
    assert found == {"0022200001": "game present twice", "friendly": "two games share an id"}


GAME = Game(2)


def without_last_basket(game):
    """The game as a scorer first published it, before one basket was added."""
    document = fiba(game)
    basket = next(play for play in document["pbp"] if play["subType"] == "twos made")
    document["pbp"].remove(basket)
    for play in document["pbp"]:
        play.update(s1=None, s2=None)
    return document


def scores(season):
    points = season.stints.groupby("game_id")[["home_points", "away_points"]].sum()
    return {game: list(score) for game, *score in points.itertuples()}


def test_a_game_downloaded_twice_counts_once(tmp_path):
    for name, game in {"101": GAME, "101 (1)": GAME, "102": Game(3)}.items():
        write(tmp_path / f"{name}.json", fiba(game))
    season = helpers.read_season(tmp_path)
    assert scores(season) == {"101": GAME.score, "102": Game(3).score}
    for table in (season.box, season.games, season.events):
        assert set(table["game_id"]) == {"101", "102"}
    assert season.quality.query("game_id == '101 (1)'")["detail"].tolist() == ["it is game 101"]


def test_the_fuller_download_is_kept_and_takes_the_others_date(tmp_path):
    write(tmp_path / "101.json", without_last_basket(GAME))
    write(tmp_path / "corrected.json", fiba(GAME))
    (tmp_path / "dates.csv").write_text("game_id,date,neutral\n101,2024-03-09,yes\n")
    season = helpers.read_season(tmp_path)
    assert scores(season) == {"corrected": GAME.score}
    assert set(season.stints["date"]) == {pd.Timestamp("2024-03-09")}
    assert season.games["neutral"].all()
    assert findings(season) == {("repaired", "game present twice"), ("doubtful", "copies differ")}


def test_a_renamed_euroleague_game_gives_way_to_the_one_with_a_header(tmp_path):
    for kind, response in euroleague(GAME).items():
        write(tmp_path / f"2022_100_{kind}.json", response)
    write(tmp_path / "a.json", euroleague(GAME)["PlaybyPlay"])
    assert scores(helpers.read_season(tmp_path)) == {"2022_100": GAME.score}


def test_one_college_game_under_two_codes_or_from_two_feeds_counts_once(tmp_path):
    game = scripted_game.Game(seed=5)
    for code in ("BBB", "BCH"):
        root = college_logs.xml(game, teams=[("AAA", "Alder"), (code, "Beech")])
        (tmp_path / f"{code}.xml").write_bytes(etree.tostring(root))
    college_logs.espn_table(game).to_csv(tmp_path / "espn.csv")
    assert helpers.read_season(tmp_path).stints["seconds"].sum() == 2400


def test_different_games_between_the_same_teams_are_all_kept(tmp_path):
    for seed in range(30):
        write(tmp_path / f"{seed}.json", fiba(Game(seed)))
    assert len(helpers.read_season(tmp_path).games) == 30


def test_a_saved_table_opens_whole_even_if_two_of_its_games_are_alike():
    stints = helpers.read_stints(v2(PLAYS, "a"))
    assert len(helpers.read_season(pd.concat([stints, stints.assign(game_id="b")])).games) == 2


@pytest.mark.parametrize(
    ("saved_as", "file"),
    [("101", "0.zip"), ("an old name", "season.zip"), ("101", "season.parquet")],
)
def test_a_log_beats_its_saved_copy(tmp_path, saved_as, file):
    write(tmp_path / f"old/{saved_as}.json", without_last_basket(GAME))
    write(tmp_path / "old/102.json", fiba(Game(3)))
    save = helpers.save_season if file.endswith("zip") else helpers.save_stints
    save(helpers.read_season(tmp_path / "old"), tmp_path / "games" / file)
    write(tmp_path / "games/101.json", fiba(GAME))
    season = helpers.read_season(tmp_path / "games")
    assert scores(season) == {"101": GAME.score, "102": Game(3).score}
    assert season.box.query("game_id == '101'")["points"].sum() == sum(GAME.score)
    assert findings(season) == {("repaired", "game present twice")}


def test_two_saved_copies_with_different_scores_are_not_passed_over(tmp_path):
    for name, document in {"old": without_last_basket(GAME), "new": fiba(GAME)}.items():
        season = helpers.read_season(write(tmp_path / name / "101.json", document))
        helpers.save_season(season, tmp_path / f"saved/{name}.zip")
    assert ("left out", "two games share an id") in findings(
        helpers.read_season(tmp_path / "saved")
    )


def test_an_override_reaches_a_log_that_lies_beside_its_saved_copy(tmp_path):
    write(tmp_path / "101.json", fiba(GAME))
    five = {f"player_{slot}": NAMES[slot] for slot in range(1, 6)}
    row = pd.DataFrame([{"game_id": 101, "period": 4, "team": "AAA", "clock": "0:10"} | five])
    corrected = lines_of(helpers.read_season(tmp_path, overrides=row))
    assert corrected != GAME.truth()
    helpers.save_season(helpers.read_season(tmp_path), tmp_path / "0.zip")
    assert lines_of(helpers.read_season(tmp_path, overrides=row)) == corrected
