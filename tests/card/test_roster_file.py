import numpy as np
import pandas as pd
import pytest

from helpers import read_roster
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
    lines = [
        "\ufeffUnder 16s",
        "",
        f"{header};Max minutes",
        "Zoë O’Dea ;g-f;0,9;0,1;2:30;3,5;6;11;3;20",
        ";;",
        *(f"{number};C;0,6;;1;2;3;4;5" for number in range(4)),
    ]
    roster = read_roster(saved("\n".join(lines) + "\n"))
    assert roster.names == ("Zoë O'Dea", "0", "1", "2", "3")
    assert roster.values[:2] == pytest.approx(np.array([[0.9, 0.6, 0.1], [0.6, 0.4, 0.2]]))
    assert roster.exhaustion[0].tolist() == [2.5, 3.5, 6, 11]
    assert roster.positions[:2] == ("G/F", "C")
    assert roster.max_minutes[:2].tolist() == [20, np.inf]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p0,1,1,2,3,4,5", "row 6, column player: 'p0' is named twice"),
        ("A,1,1,,3,4,5", "row 6 \\(A\\), column half_court: the cell is empty"),
        ("A,1,1,2,3,0,5", "row 6 \\(A\\), column zone: '0' must be above 0"),
        ("A,1,1,2,3,4,180", "row 6 \\(A\\), column recovery"),
        ("A,-1,1,2,3,4,5", "row 6 \\(A\\), column value"),
        ("A,1,1,2,3,4,5,,0.8", "not a share of the game"),
        ("A,1,1,2,3,4,5,30,20", "row 6 \\(A\\), column max_minutes"),
        ("A,1,1,2,3,4,5,,,2", "row 6 \\(A\\), column value_medium"),
        ("", "has 4 players, and a game needs 5"),
    ],
)
def test_a_bad_row_is_named(saved, row, message):
    with pytest.raises(ValueError, match=message):
        read_roster(
            saved(f"{HEADER},min_minutes,max_minutes,value_medium\n{OTHERS}{row}"), on_court=5
        )


def test_a_misspelt_limit_is_not_ignored(saved):
    with pytest.raises(ValueError, match="is this max_minutes"):
        read_roster(saved(f"{HEADER},max_minuts\n{OTHERS}A,1,1,2,3,4,5,20"))


@pytest.mark.parametrize("heading", ["Max", "Minutes cap", "MAX MIN", "Limit", "Most minutes"])
def test_a_cap_holds_however_it_is_headed(saved, heading):
    roster = read_roster(saved(f"{HEADER},{heading}\n{OTHERS}A,1,1,2,3,4,5,24"))
    assert roster.max_minutes[-1] == 24


@pytest.mark.parametrize("headings", ["Max playing time", "Min,Max"])
def test_a_heading_that_may_be_a_limit_is_asked_about(saved, headings):
    with pytest.raises(ValueError, match=r"is this m.._minutes"):
        read_roster(saved(f"{HEADER},{headings}\n{OTHERS}A,1,1,2,3,4,5,24"))


@pytest.mark.parametrize("ending", ["", ",,"])
def test_a_decimal_comma_does_not_move_a_players_times(saved, ending):
    rows = [*(f"P{n},0.5,2,4,7,14,3" for n in range(4)), "Keisha,0.5,2,4,6,5,15,3"]
    text = f"{HEADER},min_minutes,max_minutes\n" + "".join(f"{row}{ending}\n" for row in rows)
    with pytest.raises(ValueError, match=r"row 6 \(Keisha\) .* If 6,5 is one number"):
        read_roster(saved(text))


def test_columns_that_are_passed_over_are_named(saved):
    with pytest.warns(UserWarning, match=r"not used: MIN, Max HR\.$"):
        roster = read_roster(saved(f"{HEADER},MIN,Max HR,Empty\n{OTHERS}A,1,1,2,3,4,5,900,190,"))
    assert roster.min_minutes is roster.max_minutes is None


VARIED = "".join(f"P{n},{n / 10},{n},{2 * n},{3 * n},{4 * n},2\n" for n in (1, 2, 3, 4, 10))


@pytest.mark.parametrize(
    "row", ["Grand Total,2,,,,,", "Team Avg,1,1,1,1,1,1", "Summe,2,20,40,60,80,10"]
)
def test_a_total_is_no_player(saved, row):
    with pytest.warns(UserWarning, match="row 7: .* is not a player"):
        assert read_roster(saved(f"{HEADER}\n{VARIED}{row}")).names[-1] == "P10"


def test_an_average_under_any_name_is_asked_about(saved):
    with pytest.raises(ValueError, match="'Moyenne' is the mean of the other rows"):
        read_roster(saved(f"{HEADER}\n{VARIED}Moyenne,0.4,4,8,12,16,2"))
    assert len(read_roster(saved(f"{HEADER}\n{VARIED}Untested,0.1,4,8,12,16,2"))) == 6


def test_a_workbook_with_two_rosters_needs_a_choice(saved, tmp_path):
    team = pd.read_csv(saved(f"{HEADER}\n{VARIED}"))
    with pd.ExcelWriter(tmp_path / "club.xlsx") as book:
        team.to_excel(book, sheet_name="JV", index=False)
        team.assign(value=1).to_excel(book, sheet_name="Varsity", index=False)
    with pytest.raises(ValueError, match=r"sheets JV and Varsity\. .* parameter sheet"):
        read_roster(tmp_path / "club.xlsx")
    assert (read_roster(tmp_path / "club.xlsx", sheet="varsity").values[:, 0] == 1).all()


def test_a_remark_in_the_row_of_weights_is_passed_over_and_a_slip_is_not(saved):
    text = f"{HEADER.replace('value', 'points')},Remarks\nweights,WEIGHT,,,,,,checked\n{VARIED}"
    assert read_roster(saved(text.replace("WEIGHT", "2"))).best(1) == ["P10"]
    with pytest.raises(ValueError, match="'2o' is not a number"):
        read_roster(saved(text.replace("WEIGHT", "2o")))


def test_values_from_the_row_of_weights():
    roster = read_roster(TEMPLATES / "roster_from_box_scores.csv")
    # Okafor is best at points, assists and steals, and worst at turnovers.
    assert roster.values[0, 0] == pytest.approx(0.65 + 0.2 * (4.6 - 3.3) / (12.7 - 3.3))
    with pytest.warns(UserWarning, match="not used: points, rebounds, assists, steals"):
        fewest = read_roster(TEMPLATES / "roster_from_box_scores.csv", {"Turnovers": -1})
    assert fewest.best(1) == ["Tanaka"]


def test_values_from_a_box_score_rating(saved):
    header = HEADER.replace("value", "PTS,TOV,FGM,FGA,FTM,FTA,OREB,DREB,AST,STL,BLK")
    # Only points and turnovers differ between the players.
    other_counts = ",".join(["1"] * 9)
    rows = "".join(f"P{n},{3 * n},{n % 2},{other_counts},1,2,3,4,5\n" for n in range(5))
    roster = read_roster(saved(f"{header}\n{rows}"), {"efficiency": 1})
    assert roster.values[:, 0] == pytest.approx(np.array([0, 2, 6, 8, 12]) / 12)


def test_a_rule_finds_a_name_as_it_was_typed(saved):
    rows = 'Zoë O’Dea,1,1,2,3,4,5\n"Smith, Jo",1,1,2,3,4,5\n'
    roster = read_roster(saved(f"{HEADER}\n{rows}{OTHERS}"))
    assert roster.as_listed("zoe\u0308 o’dea, p1, Jo") == ["Zoë O'Dea", "P1", "Smith, Jo"]
    assert roster.as_listed("smith, jo") == ["Smith, Jo"]


@pytest.mark.parametrize(
    ("header", "weights", "message"),
    [
        ("Plus-Minus,Other", "1,", "Every player has the same 'Plus-Minus'"),
        ("Plus-Minus,Plus-Minus", ",1", "two columns are headed Plus-Minus"),
        ("Cap,Max", "1,2", "two columns, Cap and Max, stand for the same thing"),
    ],
)
def test_a_message_uses_the_files_own_headings(saved, header, weights, message):
    rows = "".join(f"P{number},1,{number},1,2,3,4,5\n" for number in range(5))
    with pytest.raises(ValueError, match=message):
        read_roster(saved(f"{HEADER.replace('value', header)}\nweights,{weights},,,,,\n{rows}"))


def test_a_mistyped_time_is_asked_about(saved):
    with pytest.raises(ValueError, match="column Recovry: is this recovery"):
        read_roster(saved(f"{HEADER.replace('recovery', 'Recovry')}\n{OTHERS}"))
