"""Who a player is, where a log only names him, spells him two ways or numbers him afresh."""

import pandas as pd
import pytest

import helpers
from tests.playbyplay.club_game import NAMES, Game, fiba, write
from tests.playbyplay.examples import GAME, PLAYS, TRUTH, box_lines, findings, read_variations
from tests.playbyplay.invented_logs import Play, edited, page, plain_game, v3


def test_v3_finds_the_incoming_player_from_text_alone():
    swaps = [Play(2, 400, "sub", 0, 6), Play(2, 300, "sub", 1, 5), Play(2, 250, "miss", 5)]
    swaps += [Play(2, 200, "miss", 6), Play(4, 5, "sub", 0, 7)]
    plays = edited(GAME, swaps, lambda p: p.period == 2 and p.kind == "miss" and p.player < 2)
    season = helpers.read_season(pd.DataFrame(v3(plays)))
    box = helpers.box_score(season.stints).set_index("player_id")["seconds"]
    assert box[["105", "106", "AAA Holly"]].tolist() == [300, 400, 5]
    assert ("inferred", "player without an id") in findings(season)


def test_a_silent_substitute_is_not_taken_for_his_namesake():
    """Jalen Fir plays and acts. Jaylin Fir comes on late, and only the text names him."""
    plays = [Play(4, 400, "sub", 0, 5), Play(4, 300, "miss", 5), Play(4, 5, "sub", 1, 6)]
    log = pd.DataFrame(v3(edited(plain_game(), plays, lambda p: p[:2] == (4, 20)))).assign(
        gameId="g"
    )
    found = box_lines(log)
    assert (found["105"], found["AAA Jay. Fir"]) == ((400, 0), (5, 0))
    box = helpers.box_score(helpers.read_season(log).stints).drop(columns="date")
    box = box.replace({"AAA Jay. Fir": "106", "Jay. Fir": "Jaylin Fir", "Jal. Fir": "Jalen Fir"})
    found = box_lines(log, box_scores=box)
    assert (found["105"], found["106"]) == ((400, 0), (5, 0))


def test_two_spellings_of_a_name_are_one_player(tmp_path):
    (tmp_path / "2015010101.html").write_text(page(PLAYS).replace("Ann Ash m", "Ash m"), "utf-8")
    season = helpers.read_season(tmp_path)
    box = helpers.box_score(season.stints).set_index("player")
    assert tuple(box.loc["Ann Ash", ["seconds", "plus_minus"]]) == TRUTH[0]
    assert "Ash is Ann Ash" in set(season.quality["detail"])


CLUB_GAME = Game(0)


def box_of(folder, *others):
    """The box of the usual game twice, and then of these."""
    for number, document in enumerate([fiba(CLUB_GAME), fiba(CLUB_GAME), *others]):
        write(folder / f"{number}.json", document)
    return read_variations(folder).box


def renamed(names):
    return [names.get(name, name) for name in NAMES]


def test_a_shirt_or_a_spelling_may_change(tmp_path):
    slips = {"Ann Ash": "Annabel Ash", "Bea Birch": "B. Birch", "Cora Cedar": "Cora Ceder"}
    slips |= {"Dina Dogan": "DINA DOĞAN", "Eva Elm": "Eva Elm Jr.", "Fay Fir": "Fir Fay"}
    box = box_of(
        tmp_path, fiba(CLUB_GAME, renamed(slips)), fiba(CLUB_GAME, shirts=range(7, -1, -1))
    )
    assert box.groupby("player")["game_id"].nunique().to_dict() == dict.fromkeys(NAMES, 4)
    assert box["player_id"].nunique() == 16


@pytest.mark.parametrize(
    "names",
    [
        {"Ann Ash": "Zoe Yew"},  # a new player in an old shirt
        {"Ann Ash": "Zoe Ash"},  # her sister in it
        {"Bea Birch": "Annabel Ash"},  # a like name in the same game
        {"Ann Ivy": "Ann Ash"},  # a namesake with her number on the other team
    ],
)
def test_another_player_is_another_person(names, tmp_path):
    assert box_of(tmp_path, fiba(CLUB_GAME, renamed(names)))["player_id"].nunique() == 17


def test_teammates_of_one_name_are_told_apart_by_their_shirts(tmp_path):
    write(tmp_path / "1.json", fiba(CLUB_GAME, renamed({"Bea Birch": "Ann Ash"})))
    assert {"Ann Ash #0", "Ann Ash #1"} <= set(helpers.read_season(tmp_path).box["player"])


def test_a_team_may_change_its_code_and_name_and_another_may_share_its_code(tmp_path):
    strangers = NAMES[:8] + [f"{name}wood" for name in NAMES[8:]]
    box = box_of(
        tmp_path, fiba(CLUB_GAME, strangers, teams=[("ALD", "Acme Alders"), ("BBB", "Bays")])
    )
    assert box.groupby("team")["game_id"].nunique().to_dict() == {"AAA": 3, "BBB": 2, "Bays": 1}


def test_of_two_whom_the_text_calls_alike_the_one_on_the_bench_comes_on():
    plays = [Play(4, 400, "sub", 0, 5), Play(4, 300, "sub", 1, 6)]
    plays += [Play(4, 350, "miss", 5), Play(4, 250, "miss", 5), Play(4, 200, "miss", 6)]
    log = pd.DataFrame(
        v3(edited(plain_game(), plays, lambda p: p.period == 4 and p.player in (0, 1)))
    )
    log["description"] = log["description"].str.replace(r"Ja[ly]\. ", "", regex=True)
    season = helpers.read_season(log)
    assert season.box.set_index("player_id")["seconds"][["105", "106"]].tolist() == [400, 300]
    assert findings(season) == {("guessed", "shared surname")}


def test_a_log_whose_only_name_fits_nobody_is_read():
    season = helpers.read_season(pd.DataFrame(v3(edited(GAME, [Play(4, 5, "sub", 0, 7)]))))
    assert season.box.set_index("player_id").at["AAA Holly", "seconds"] == 5
