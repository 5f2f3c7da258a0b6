"""Players and teams stay themselves from game to game, in a feed that has no lasting ids."""

import pytest

import helpers
from tests.playbyplay.club_game import NAMES, Game, fiba, write
from tests.playbyplay.examples import read_variations

GAME = Game(0)


def box_of(folder, *others):
    """The box of the usual game twice, and then of these."""
    for number, document in enumerate([fiba(GAME), fiba(GAME), *others]):
        write(folder / f"{number}.json", document)
    return read_variations(folder).box


def renamed(names):
    return [names.get(name, name) for name in NAMES]


def test_a_shirt_or_a_spelling_may_change(tmp_path):
    slips = {"Ann Ash": "Annabel Ash", "Bea Birch": "B. Birch", "Cora Cedar": "Cora Ceder"}
    slips |= {"Dina Dogan": "DINA DOĞAN", "Eva Elm": "Eva Elm Jr.", "Fay Fir": "Fir Fay"}
    box = box_of(tmp_path, fiba(GAME, renamed(slips)), fiba(GAME, shirts=range(7, -1, -1)))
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
    assert box_of(tmp_path, fiba(GAME, renamed(names)))["player_id"].nunique() == 17


def test_teammates_of_one_name_are_told_apart_by_their_shirts(tmp_path):
    write(tmp_path / "1.json", fiba(GAME, renamed({"Bea Birch": "Ann Ash"})))
    assert {"Ann Ash #0", "Ann Ash #1"} <= set(helpers.read_season(tmp_path).box["player"])


def test_a_team_may_change_its_code_and_name_and_another_may_share_its_code(tmp_path):
    strangers = NAMES[:8] + [f"{name}wood" for name in NAMES[8:]]
    box = box_of(tmp_path, fiba(GAME, strangers, teams=[("ALD", "Acme Alders"), ("BBB", "Bays")]))
    assert box.groupby("team")["game_id"].nunique().to_dict() == {"AAA": 3, "BBB": 2, "Bays": 1}
