import numpy as np
import pytest

from helpers import read_roster
from helpers.checks import listed
from helpers.fatigue.roster_file import as_on_roster, read_rotation
from helpers.paths import TEMPLATES

HEADER = "player,value,full_court,half_court,man_to_man,zone,recovery"
OTHERS = "".join(f"P{number},0.5,1,2,3,4,5\n" for number in range(4))


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "team.csv").write_text(text, encoding="utf-8")
        return tmp_path / "team.csv"

    return save


def test_a_roster_as_a_coach_keeps_it(saved):
    header = "Name;Pos;Value;Value Low;Full-Court Press;Half court (min);MAN TO MAN;Zone;Recovery"
    text = (
        f"\ufeffUnder 16s\n\n{header};Max minutes\nZoë O’Dea ;g-f;0,9;0,1;2:30;3,5;6;11;3;20\n;;\n"
    )
    roster = read_roster(saved(text + "".join(f"{n};C;0,6;;1;2;3;4;5\n" for n in range(4))))
    assert roster.names == ("Zoë O'Dea", "0", "1", "2", "3")
    assert roster.values[:2] == pytest.approx(np.array([[0.9, 0.6, 0.1], [0.6, 0.4, 0.2]]))
    assert roster.exhaustion[0].tolist() == [2.5, 3.5, 6, 11]
    assert roster.positions[:2] == ("G/F", "C")
    assert roster.max_minutes[:2].tolist() == [20, np.inf]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p0,1,1,2,3,4,5", "row 6, column player: 'p0' is named twice"),
        ("A,1,1,,3,4,5", "row 6, column half_court: the cell is empty"),
        ("A,1,1,2,3,0,5", "row 6, column zone: '0' must be above 0"),
        ("A,1,1,2,3,4,180", "row 6, column recovery"),
        ("A,-1,1,2,3,4,5", "row 6, column value"),
        ("Total,1,1,2,3,4,5", "row 6, column player"),
        ("A,1,1,2,3,4,5,30,20", "row 6, column max_minutes"),
        ("A,1,1,2,3,4,5,,,2", "row 6, column value_medium"),
        ("", "row 5, column player: the roster ends at 4 players"),
    ],
)
def test_a_bad_row_is_named(saved, row, message):
    with pytest.raises(ValueError, match=message):
        read_roster(saved(f"{HEADER},min_minutes,max_minutes,value_medium\n{OTHERS}{row}"))


def test_a_misspelt_limit_is_not_ignored(saved):
    with pytest.raises(ValueError, match="is this max_minutes"):
        read_roster(saved(f"{HEADER},max_minuts\n{OTHERS}A,1,1,2,3,4,5,20"))


def test_values_from_the_row_of_weights():
    roster = read_roster(TEMPLATES / "roster_from_box_scores.csv")
    # Okafor is best at points, assists and steals, and worst at turnovers.
    assert roster.values[0, 0] == pytest.approx(0.65 + 0.2 * (4.6 - 3.3) / (12.7 - 3.3))
    fewest = read_roster(TEMPLATES / "roster_from_box_scores.csv", {"Turnovers": -1})
    assert fewest.best(1) == ["Tanaka"]


def test_values_from_a_box_score_rating(saved):
    header = HEADER.replace("value", "PTS,TOV,FGM,FGA,FTM,FTA,OREB,DREB,AST,STL,BLK")
    rows = "".join(f"P{n},{3 * n},{n % 2},{'1,' * 9}1,2,3,4,5\n" for n in range(5))
    roster = read_roster(saved(f"{header}\n{rows}"), {"efficiency": 1})
    assert roster.values[:, 0] == pytest.approx(np.array([0, 2, 6, 8, 12]) / 12)


def test_a_rotation_in_progress(saved):
    roster = read_roster(TEMPLATES / "roster.csv")
    text = "Player,1,2,3\nreyes,X,1\nOkafor,x,0\nTanaka,,x\n"
    played = read_rotation(saved(text), roster, on_court=2)
    assert [roster.named(minute) for minute in played.T] == [
        ["Okafor", "Reyes"],
        ["Tanaka", "Reyes"],
    ]
    with pytest.raises(ValueError, match="covers 2 minutes"):
        read_rotation(saved(text), roster, on_court=2, minutes=40)
    for more, message in [
        ("Haddad,x", "column 1: 3 on court"),
        ("Nobody,x", "row 5, column player"),
        ("Haddad,,?", "row 5, column 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_rotation(saved(text + more), roster, on_court=2)


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (None, []),
        (0, ["0"]),
        ("Ana Li, Bea,", ["Ana Li", "Bea"]),
        (["Smith, Jo", 23], ["Smith, Jo", "23"]),
    ],
)
def test_players_come_as_a_list_or_with_commas(given, names):
    assert listed(given) == names


def test_a_rule_finds_a_name_as_it_was_typed(saved):
    rows = 'Zoë O’Dea,1,1,2,3,4,5\n"Smith, Jo",1,1,2,3,4,5\n'
    roster = read_roster(saved(f"{HEADER}\n{rows}{OTHERS}"))
    assert as_on_roster("zoe\u0308 o’dea, p1, Nobody", roster) == ["Zoë O'Dea", "P1", "Nobody"]
    assert as_on_roster("smith, jo", roster) == ["Smith, Jo"]
