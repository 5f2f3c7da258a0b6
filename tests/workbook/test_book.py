"""What a notebook saves, and the verdicts that it earns."""

import errno
import json
from pathlib import Path

import pandas as pd
import pytest

from helpers import Workbook, paths
from helpers.tables import csv_bytes
from helpers.workbook.book import plain
from helpers.workbook.parameters import published_parameters


def test_a_simulated_run_is_labelled_kept_apart_and_claims_nothing(tmp_path):
    book = Workbook("01_read_play_by_play", tmp_path, "bhat", {"season": "simulated"})
    book.table(pd.DataFrame({"wins": [3]}), "wins")
    book.compare("Data set", "games", 1230)
    book.save()
    [saved] = tmp_path.rglob("*.csv")
    assert saved == tmp_path / "simulated/data/processed/wins.csv"
    assert saved.read_text() == "wins,data\n3,simulated league\n"


def test_two_files_of_one_name_keep_their_own_results(tmp_path, monkeypatch):
    monkeypatch.setenv("SIXTHMAN_OUT", str(tmp_path))
    for squad in ("varsity", "juniors", "varsity"):
        (tmp_path / squad).mkdir(exist_ok=True)
        (tmp_path / squad / "team.csv").touch()
        book = Workbook("15_try", parameters={"roster": tmp_path / squad / "team.csv"})
        book.keep("card.txt", squad.encode())
        book.save()
    cards = {card.parent.name: card.read_text() for card in tmp_path.rglob("card.txt")}
    assert cards == {"team": "varsity", "team_2": "juniors"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("SIXTHMAN_OUT", str(tmp_path))
    return tmp_path


def run(files, name="09_solve_eight_players", **changes):
    book = Workbook(name, parameters=published_parameters(name) | changes)
    for path, text in files.items():
        book.keep(path, text.encode())
    book.save()
    return book.folder


def texts(folder):
    """Every result, and under a folder of its own each earlier run's."""
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*.txt")}


@pytest.mark.parametrize("change", [{"discount": 0.8}, {"seed": 1}, {"search": True}])
def test_only_the_studys_own_settings_touch_its_results(project, change):
    assert run({"a.txt": "study"}) == project
    for out in (None, project):
        assert (
            run({"a.txt": "mine"}, out=out, **change) == project / "results/09_solve_eight_players"
        )
    assert run({"a.txt": "mine"}, out=project / "trial", **change) == project / "trial"
    assert (project / "a.txt").read_text() == "study"


def test_a_script_that_borrows_a_notebooks_name_is_not_its_published_run(project):
    assert Workbook("03_rate_lineups").folder == project / "results/03_rate_lineups"


def test_a_folder_holds_the_latest_run_and_keeps_the_earlier_one(project):
    run({"card.txt": "first", "zone.txt": "first", "same.txt": ""}, seed=1)
    folder = run({"card.txt": "second", "same.txt": ""}, seed=2)
    [earlier] = (folder / "earlier").iterdir()
    assert texts(earlier) == {"card.txt": "first", "zone.txt": "first", "same.txt": ""}
    assert {file.name: file.read_text() for file in folder.glob("*.txt")} == {
        "card.txt": "second",
        "same.txt": "",
    }
    for place, seed in ((folder, 2), (earlier, 1)):
        record = json.loads((place / "runs/09_solve_eight_players.json").read_text())
        assert record["parameters"]["seed"] == seed


def test_a_rerun_moves_nothing_but_a_file_that_was_edited_is_kept(project):
    run({"a.txt": "study"})
    run({"a.txt": "study"})
    assert texts(project) == {"a.txt": "study"}
    (project / "a.txt").write_text("my edit")
    (project / "mine.txt").write_text("not a result")
    run({"a.txt": "study"})
    assert sorted(texts(project).values()) == ["my edit", "not a result", "study"]
    assert (project / "a.txt").read_text() == "study"


def test_a_run_neither_overwrites_nor_moves_its_own_input(project):
    roster = paths.TEMPLATES / "roster.csv"
    card = run({"card.txt": "plan"}, "15_your_team", roster=roster) / "card.txt"
    with pytest.raises(ValueError, match="would overwrite its own input"):
        run({"card.txt": "new"}, "15_your_team", roster=roster, current_rotation=card)
    run({"replanned.txt": "new"}, "15_your_team", roster=roster, played=card)
    assert card.read_text() == "plan"


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("write_bytes", OSError(errno.ENOSPC, "No space left on device")),
        ("replace", PermissionError(errno.EACCES, "It is open", "b.txt")),
    ],
)
def test_a_save_that_fails_at_any_step_changes_nothing(project, monkeypatch, method, fault):
    def everything():
        return {file: file.read_bytes() for file in project.rglob("*") if file.is_file()}

    run({"a.txt": "1", "b.txt": "1", "old.txt": "1"}, seed=1)
    before, real = everything(), getattr(Path, method)
    for failing in range(3 if method == "write_bytes" else 7):
        calls = iter(range(100))

        def sometimes(*arguments, calls=calls, failing=failing):
            if next(calls) == failing:
                raise fault
            return real(*arguments)

        with monkeypatch.context() as patch, pytest.raises(OSError, match="Nothing was saved"):
            patch.setattr(Path, method, sometimes)
            run({"a.txt": "2", "b.txt": "2"}, seed=2)
        assert everything() == before


def test_a_path_works_from_the_projects_folder_too(monkeypatch):
    monkeypatch.chdir(paths.NOTEBOOKS)
    for typed in ("data/templates/roster.csv", "../data/templates/roster.csv"):
        assert Workbook("x", parameters={"roster": typed}).files == {
            "roster": paths.TEMPLATES / "roster.csv"
        }
    with pytest.raises(ValueError) as error:
        Workbook("x", parameters={"roster": "no.csv"})
    assert f"{paths.NOTEBOOKS / 'no.csv'} and {paths.PROJECT / 'no.csv'}" in str(error.value)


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
