"""What a notebook saves, and the verdicts that it earns."""

import pandas as pd
import pytest

from helpers import Workbook, claims
from helpers.workbook import csv_bytes, plain


@pytest.mark.parametrize(
    ("printed", "ours", "tolerance", "verdict"),
    [
        (0.54, 0.545, 0.005, "matches"),
        (0.54, 0.5451, 0.005, "differs"),
        ([1, 2, 3], [1, 2, 4], 0, "differs"),
        ([1.0, 2.0], [1.5, 2.1], [0.5, 0.05], "differs"),
        (1.0, float("nan"), 9, "differs"),
        ("Atl", "Atl", 0, "matches"),
        (["Atl", "GS"], ["Atl", "Cle"], 0, "differs"),
    ],
)
def test_a_verdict_follows_from_the_numbers(printed, ours, tolerance, verdict):
    assert claims.compare("Table 1", "x", printed, ours, tolerance, "rounding").verdict == verdict


def test_a_reason_is_a_sentence():
    assert claims.compare("Table 1", "x", 1, 2, cause="a slip").reason == "A slip."
    assert claims.compare("Table 1", "x", 1, 1, basis="it is 1").reason == "Equal. It is 1."


def test_a_comparison_that_could_not_fail_is_refused():
    with pytest.raises(ValueError, match="do not pair"):
        claims.compare("Table 1", "x", [], [])
    with pytest.raises(ValueError, match="needs its basis"):
        claims.compare("Table 1", "x", 1, 2, tolerance=5)


def test_one_differing_quantity_decides_the_row(tmp_path):
    book = Workbook("01_try", tmp_path, "hughes")
    book.compare("Table 10", "mean", 1, printed=1)
    book.compare("Table 10", "spread", 3, printed=2)
    book.redrawn("Table 9", "No number.")
    assert not list(tmp_path.iterdir())
    book.save()
    made = pd.read_csv(tmp_path / claims.FOLDER / "01_try.csv", dtype=str, na_filter=False)
    card = claims.scorecard(made)
    assert card[["item", "verdict", "reproduced", "reason"]].to_numpy().tolist() == [
        ["Table 9", "redrawn", "", "No number."],
        ["Table 10", "differs", "mean: 1; spread: 3", "The cause is unknown."],
    ]


def test_a_simulated_run_is_labelled_kept_apart_and_claims_nothing(tmp_path):
    book = Workbook("01_try", tmp_path, "bhat")
    book.locate("simulated")
    book.table(pd.DataFrame({"wins": [3]}), "wins")
    book.compare("Wins", "home", 3, printed=3)
    book.save()
    [saved] = (path for path in tmp_path.rglob("*") if path.is_file())
    assert saved == tmp_path / "simulated/data/processed/wins.csv"
    assert saved.read_text() == "wins,data\n3,simulated league\n"


def test_two_files_of_one_name_keep_their_own_results(tmp_path, monkeypatch):
    monkeypatch.setenv("SIXTHMAN_OUT", str(tmp_path))
    for squad in ("varsity", "juniors", "varsity"):
        (tmp_path / squad).mkdir(exist_ok=True)
        (tmp_path / squad / "team.csv").touch()
        book = Workbook("15_try")
        book.about(tmp_path / squad / "team.csv")
        book.keep("card.txt", squad.encode())
        book.save()
    cards = {card.parent.name: card.read_text() for card in tmp_path.rglob("card.txt")}
    assert cards == {"team": "varsity", "team_2": "juniors"}


def test_users_text_stays_text():
    table = pd.DataFrame({"=A1": ["=SUM(A1)", "-2+3", "@x", "-2.5", "Nenê"]})
    assert csv_bytes(table).decode().split() == [
        "'=A1",
        "'=SUM(A1)",
        "'-2+3",
        "'@x",
        "-2.5",
        "Nenê",
    ]
    assert plain("<b>*x*</b>") == r"&lt;b&gt;\*x\*&lt;/b&gt;"
