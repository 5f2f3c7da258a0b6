"""An invented team with a known rotation must get it back, through any file and in any game."""

import numpy as np
import pandas as pd
import pytest

from helpers import Game, read_roster
from helpers.card.habits import habits_of
from helpers.season.rotations import RealRotations

NAMES = ("Ana", "Bea", "Cat", "Dee", "Eve", "Fay", "Gia")
FIBA = Game.league("fiba")
ROTATION = np.zeros((7, 40), bool)
ROTATION[:5] = True
ROTATION[[0, 5], 10:20] = [[False], [True]]  # Fay replaces Ana,
ROTATION[[4, 6], 25:35] = [[False], [True]]  # and Gia replaces Eve.


@pytest.fixture
def table():
    real = RealRotations(NAMES, pd.Index(NAMES), np.array([ROTATION] * 8), pd.DataFrame())
    return real.habits().drop(columns="games").assign(player=NAMES, rating=np.arange(7) / 2)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_rotation_comes_back_through_a_file(table, suffix, tmp_path):
    file = tmp_path / f"team{suffix}"
    (table.to_csv if suffix == ".csv" else table.to_excel)(file, index=False)
    habits = habits_of(read_roster(file), FIBA)
    assert np.array_equal(habits.on_court > 0.5, ROTATION)
    assert habits.usual_minutes == pytest.approx(ROTATION.sum(axis=1))
    assert habits.starters.tolist() == ROTATION[:, 0].tolist()
    assert habits.apart[0, 5] and habits.apart[4, 6] and not habits.apart[0, 1]


def test_a_starter_who_left_his_last_game_hurt_keeps_his_minutes():
    hurt = ROTATION.copy()
    hurt[1, 1:] = False  # Bea plays one of her 40 minutes,
    hurt[5, 1:10] = hurt[6, 10:20] = hurt[5, 20:] = True  # and Fay and Gia share the rest.
    games = np.array([ROTATION] * 7 + [hurt])
    assert (games.sum(axis=1) == 5).all()
    habits = RealRotations(NAMES, pd.Index(NAMES), games, pd.DataFrame()).habits()
    assert habits.loc["Bea", "usual_minutes"] == pytest.approx(40, abs=0.5)


def test_habits_keep_their_share_of_a_shorter_game(table):
    habits = habits_of(read_roster(table), Game.league("high_school"))
    assert habits.usual_minutes == pytest.approx(0.8 * ROTATION.sum(axis=1))
    assert np.flatnonzero(habits.on_court[5] > 0.5).tolist() == list(range(8, 16))


def test_rows_may_be_deleted_and_added(table):
    newcomer = pd.DataFrame({"player": ["Hal"], "rating": 1, "usual_minutes": 30})
    roster = read_roster(pd.concat([table[1:], newcomer]))
    habits = habits_of(roster, FIBA)
    assert roster.named(habits.starters) == ["Bea", "Cat", "Dee", "Eve", "Hal"]
    assert habits.on_court.sum(axis=0) == pytest.approx(5, abs=0.05)


def test_the_absent_give_up_their_minutes(table):
    roster = read_roster(table)
    habits = habits_of(roster, FIBA, absent=roster.mask(["Bea"]))
    assert (habits.usual_minutes[1], habits.starters[1], habits.starters.sum()) == (0, False, 5)
    assert habits.usual_minutes.sum() == pytest.approx(200)


def test_a_damaged_habit_is_refused(table):
    with pytest.raises(ValueError, match=r"\(Ana\), column habit"):
        read_roster(table.assign(habit="9.99E+39"))


@pytest.mark.parametrize(
    "games",
    [{"GP": 20, "GS": [0, 1, 19, 20, 20, 20, 20]}, {"GP-GS": ["20-0"] * 2 + ["20-20"] * 5}],
)
def test_games_started_beat_grades(games):
    roster = read_roster(pd.DataFrame({"player": NAMES, "grade": range(9, 2, -1), **games}))
    assert roster.named(habits_of(roster, FIBA).starters) == list(NAMES[2:])


def test_names_alone_get_equal_minutes():
    habits = habits_of(read_roster(pd.DataFrame({"Name": NAMES})), FIBA)
    assert habits.usual_minutes == pytest.approx(200 / 7)


def test_one_centre_starts_and_the_other_is_kept_apart():
    columns = {"position": list("GGFFGCC"), "usual_minutes": [34, 34, 34, 34, 25, 23, 16]}
    roster = read_roster(pd.DataFrame({"player": NAMES, **columns}))
    habits = habits_of(roster, FIBA)
    assert habits.starters[5] and habits.apart[5, 6]
