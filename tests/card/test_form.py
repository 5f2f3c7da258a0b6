"""The form, driven through its widgets as a coach would drive it in a browser."""

import base64
import datetime
import io
import json
import tempfile

import lxml.html
import nbformat
import pandas as pd
import pytest
from jupyterlab.labapp import LabApp

from helpers import paths
from helpers.card import CardSetup, draw_page
from helpers.card.form import BEFORE_THE_GAME, IN_THE_GAME, CardForm, inputs
from helpers.workbook import cli, study

NAMES = ["Ames, Ana", "Bea", "Cal", "Dee", "Eve", "Fay", "Gil"]
ROSTER = pd.DataFrame({"player": NAMES, "rating": [5, 3, 2, 1, 0, -1, -2]})
CSV = ROSTER.to_csv(index=False).encode()
SHORT_GAME = {"league": "youth", "periods": 2, "minutes": 8}
"""Its cards are quick to plan."""


def upload(form, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    form.roster.upload.value = [file | {"last_modified": datetime.datetime(2020, 1, 1)}]


def parsed(widget):
    return lxml.html.fromstring(f"<div>{widget.value}</div>")


def text(widget):
    return parsed(widget).text_content()


def downloads(widget):
    links = parsed(widget).findall(".//a[@download]")
    return {a.get("download"): base64.b64decode(a.get("href").split(",")[1]) for a in links}


def problem(widget):
    [paragraph] = parsed(widget).find_class("problem")
    return paragraph.text_content()


def values(boxes):
    return {name: box.value for name, box in boxes.items()}


def set_clock(board, period, minutes, seconds=0):
    board.period.value = period
    board.clock_minutes.value = minutes
    board.clock_seconds.value = seconds


@pytest.fixture
def form():
    form = CardForm()
    form.league.value = SHORT_GAME["league"]
    form.rules.limits["periods"].value = SHORT_GAME["periods"]
    form.rules.limits["minutes"].value = SHORT_GAME["minutes"]
    upload(form, "rovers.csv", CSV)
    return form


@pytest.fixture
def board(form):
    form.tabs.selected_index = IN_THE_GAME
    return form.scoreboard


@pytest.fixture
def from_file(tmp_path):
    """The parameters of a run on the same roster and game as `form`."""
    (tmp_path / "rovers.csv").write_bytes(CSV)
    return SHORT_GAME | {"roster": str(tmp_path / "rovers.csv")}


def test_the_download_is_the_batch_runs_pdf(form, from_file, tmp_path):
    heading = {"team": "Rovers", "opponent": "Hill/Dale", "date": "3 May"}
    for name, typed in heading.items():
        form.heading[name].value = typed
    form.absent.boxes["Gil"].value = True
    form.rules.limits["max_substitutions"].value = 9
    form.rules.limits["each_half"].value = False
    form.rules.limits["opponent_margin"].value = 4
    form.rules.roles["starters"].boxes["Fay"].value = True
    form.rules.roles["closers"].boxes["Ames, Ana"].value = True
    form.rules.roles["out_until_halftime"].boxes["Eve"].value = True
    form.rules.group_rules[0].value = "always_one_of"
    for group, names in [(0, ["Bea", "Cal"]), (3, ["Dee", "Fay"])]:
        for name in names:
            form.rules.groups[group].boxes[name].value = True
    form.plan_button.click()

    rules = {"absent": ["Gil"], "max_substitutions": 9, "each_half": False, "opponent_margin": 4}
    rules |= {"starters": ["Fay"], "closers": ["Ames, Ana"], "out_until_halftime": ["Eve"]}
    rules |= {"always_one_of": [["Bea", "Cal"], ["Dee", "Fay"]]}
    (tmp_path / "game.yaml").write_text(json.dumps(from_file | heading | rules))
    words = ["-f", str(tmp_path / "game.yaml"), "--out", str(tmp_path / "out")]
    assert cli.main(["run", "your_team", *words]) == 0
    page = (tmp_path / "out/figures/your_team_card.pdf").read_bytes()
    assert downloads(form.plan.page) == {"Rovers_vs_Hill_Dale_3_May.pdf": page}
    assert form.rules.widget.titles == ("Your own rules (10 set)",)


def test_a_replan_is_the_one_that_now_asks_for(form, board, from_file):
    set_clock(board, 2, 4)
    minutes = dict(zip(NAMES, [12, 12, 8, 8, 8, 8, 4], strict=True))
    for name in NAMES:
        board.on_court[name].value = name in NAMES[2:]
        board.minutes[name].value = minutes[name]
    board.fouls["Cal"].value = 5
    board.ours.value = 20
    board.theirs.value = 23
    board.waive.value = True
    form.replan_button.click()

    now = {"period": 2, "clock": "4:00", "score": [20, 23], "on_court": NAMES[2:]}
    now |= {"minutes": minutes, "fouls": {"Cal": 5}}
    setup = CardSetup(from_file | {"now": now, "waive_min_minutes": True})
    card = setup.plan()
    page = draw_page(card, setup.heading, setup.notes).pdf()
    assert downloads(form.replan.page) == {"Rotation_card_replanned.pdf": page}
    assert f"Chance of winning {card.win_probability:.0%}" in text(form.replan.page)

    # From here on it is the re-plan that fills the form in, and the fouls stay.
    set_clock(board, 2, 1)
    since = card.table.loc[:, 13:15]
    assert values(board.minutes) == (since.sum(axis=1) + pd.Series(minutes)).to_dict()
    assert values(board.on_court) == since[15].astype(bool).to_dict()
    assert board.fouls["Cal"].value == 5


def test_the_game_so_far_comes_from_the_card_and_corrections_survive_the_clock(board, from_file):
    table = CardSetup(from_file).plan().table
    assert values(board.minutes) == table.loc[:, :8].sum(axis=1).to_dict()
    assert values(board.on_court) == table[8].astype(bool).to_dict()

    set_clock(board, 2, 2, 30)
    by_card = table.loc[:, :13].sum(axis=1) + table[14] / 2
    assert values(board.minutes) == by_card.to_dict()
    assert values(board.on_court) == table[14].astype(bool).to_dict()

    board.minutes["Bea"].value += 1
    board.on_court["Bea"].value = not board.on_court["Bea"].value
    ticked = values(board.on_court)
    set_clock(board, 2, 1)
    corrected = table.loc[:, :15].sum(axis=1) + (table.index == "Bea")
    assert values(board.minutes) == corrected.to_dict()
    assert values(board.on_court) == ticked


CHANGES = {
    "roster": lambda form: upload(form, "rovers.csv", CSV.replace(b"Gil", b"Hal")),
    "bad roster": lambda form: upload(form, "rovers.csv", b"\x89PNG\r\n\x1a\n\0"),
    "league": lambda form: setattr(form.league, "value", "fiba"),
    "date": lambda form: setattr(form.heading["date"], "value", "4 May"),
    "absence": lambda form: setattr(form.absent.boxes["Gil"], "value", True),
    "limit": lambda form: setattr(form.rules.limits["max_stint"], "value", 8),
    "role": lambda form: setattr(form.rules.roles["closers"].boxes["Gil"], "value", True),
    "group": lambda form: setattr(form.rules.groups[0].boxes["Gil"], "value", True),
    "group's rule": lambda form: setattr(form.rules.group_rules[0], "value", "apart"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_withdraws_both_cards(form, change):
    for view in (form.plan, form.replan):
        view.page.value = '<img><a download="card.pdf" href="data:,"></a>'
        view.costs.value = "<table></table>"
    CHANGES[change](form)
    for view in (form.plan, form.replan):
        assert [element.tag for element in parsed(view.page)] == ["p"]
        assert not view.costs.value


def test_the_game_so_far_withdraws_only_the_replan(form, board):
    form.replan_button.click()
    form.replan.costs_button.click()
    assert "gain in points" in text(form.replan.costs)
    board.fouls["Bea"].value = 2
    assert not downloads(form.replan.page)
    assert not form.replan.costs.value
    assert downloads(form.plan.page)


def test_mistakes_are_sentences_in_the_forms_own_words(form, board):
    board.minutes["Ames, Ana"].value = 0
    board.minutes["Bea"].value = 0
    form.replan_button.click()
    assert problem(form.replan.page).startswith("The minutes add up to")
    for box in board.on_court.values():
        box.value = True
    form.replan_button.click()
    assert problem(form.replan.page) == "Tick 5 players as on court, not 7."
    board.clock_seconds.value = 30
    form.replan_button.click()
    assert problem(form.replan.page) == "The clock says 8:30, but a period has 8 minutes."

    form.rules.limits["min_stint"].value = 6
    form.rules.limits["max_stint"].value = 2
    form.plan_button.click()
    assert "“Longest stint” of 2" in problem(form.plan.page)
    form.rules.groups[0].boxes["Bea"].value = True
    form.plan_button.click()
    assert problem(form.plan.page).startswith("“Together” needs two players")


def test_a_fault_of_our_own_is_shown_too(form, monkeypatch):
    monkeypatch.setattr(CardSetup, "plan", lambda setup: 1 / 0)
    form.plan_button.click()
    assert "fault in sixthman" in problem(form.plan.page)


def test_there_is_no_card_without_a_roster_and_the_invented_team_says_so():
    form = CardForm()
    form.tabs.selected_index = IN_THE_GAME
    assert form.tabs.selected_index == BEFORE_THE_GAME
    assert problem(form.plan.page).startswith("Upload or paste a roster first")
    form.roster.source.value = inputs.INVENTED
    form.league.value = "3x3"
    form.heading["team"].value = "Rovers"
    form.plan_button.click()
    assert "invented team" in text(form.roster.status)
    assert list(downloads(form.plan.page)) == ["Rovers_invented_team.pdf"]


def test_a_bad_upload_is_refused_and_ticks_return_with_a_corrected_one(form):
    form.absent.boxes["Bea"].value = True
    upload(form, "rovers.csv", CSV.replace(b"Cal,2", b"Cal,good"))
    assert problem(form.roster.status).startswith("rovers.csv, row 4")
    form.plan_button.click()
    assert problem(form.plan.page) == problem(form.roster.status)
    upload(form, "rovers.csv", CSV)
    assert form.absent.ticked == ["Bea"]


def test_a_pasted_table_and_a_workbooks_sheet_are_read(form):
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as writer:
        ROSTER.to_excel(writer, sheet_name="Varsity", index=False)
        ROSTER[1:].to_excel(writer, sheet_name="Junior", index=False)
    upload(form, "school.xlsx", workbook.getvalue())
    assert "Varsity and Junior" in problem(form.roster.status)
    form.roster.sheet.value = "Junior"
    assert list(form.absent.boxes) == NAMES[1:]

    form.roster.source.value = inputs.PASTE
    form.roster.pasted.value = ROSTER[:6].to_csv(index=False, sep="\t")
    assert list(form.absent.boxes) == NAMES[:6]


def test_each_template_on_offer_can_be_uploaded(form):
    templates = downloads(form.roster.templates)
    assert len(templates) == 3
    for name, content in templates.items():
        upload(form, name, content)
        assert f"players, from {name}." in text(form.roster.status)


def test_users_text_stays_text(form):
    marked = '<i a="b">Bea'
    upload(form, "<i>.csv", ROSTER.replace("Bea", marked).assign(**{"<i>": 1}).to_csv().encode())
    form.heading["opponent"].value = marked
    form.rules.limits["max_minutes"].value = 12
    form.plan_button.click()
    form.plan.costs_button.click()
    for widget in (form.roster.status, form.plan.page, form.plan.costs):
        assert marked in text(widget)
        assert not parsed(widget).findall(".//i")
    assert not form.absent.boxes[marked].description_allow_html


def test_an_upload_replaces_nothing_and_leaves_nothing(form, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    own = tmp_path / "rovers.csv"
    own.write_text("the coach's own")
    for name in ("rovers.csv", str(own), r"C:\teams\rovers.csv"):
        upload(form, name, CSV)
        assert "7 players, from rovers.csv." in text(form.roster.status)
    upload(form, "rovers.csv", b"")
    assert "rovers.csv" in problem(form.roster.status)
    assert own.read_text() == "the coach's own"
    assert set(tmp_path.rglob("*")) == {scratch, own}


def test_the_command_opens_the_notebook_whose_code_is_folded_away(monkeypatch):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    assert cli.main(["form"]) == 0
    [(folder, address, _)] = launches
    notebook = paths.PROJECT / address.removeprefix("--LabApp.default_url=/doc/tree/")
    assert folder == str(paths.PROJECT)
    [code] = [cell for cell in nbformat.read(notebook, 4).cells if cell.cell_type == "code"]
    assert "show_form()" in code.source
    assert code.metadata.jupyter.source_hidden
    assert notebook.stem.endswith(study.ON_REQUEST)
