"""The form, driven through its widgets. test_form_in_a_browser.py has the rest."""

import base64
import datetime
import io
import re

import ipywidgets as widgets
import lxml.html
import numpy as np
import pandas as pd
import pytest

from helpers.card import CardSetup
from helpers.card.form import CardForm
from helpers.tables.parameter_file import ParameterFile, read_parameter_file
from helpers.workbook import cli

NAMES = ["Ames, Ana", "Bea", "Cal", "Dee", "Eve", "Fay", "Gil"]
ROSTER = pd.DataFrame({"player": NAMES, "rating": [5, 3, 2, 1, 0, -1, -2]})
CSV = ROSTER.to_csv(index=False)
SHORT_GAME = {"league": "high_school", "periods": 2, "minutes": 8}
"""Its cards are quick to plan."""


class Coach:
    """Finds what is on the screen by its label."""

    def __init__(self, path):
        self.path = path
        self.form = CardForm(ParameterFile(path)).widget
        self.tabs = self.form.children[0]

    def shown(self, widget=None):
        widget = widget or self.form
        yield widget
        children = getattr(widget, "children", ())
        for child in [children[self.tabs.selected_index]] if widget is self.tabs else children:
            yield from self.shown(child)

    def all(self, kind, within=None):
        return [each for each in self.shown(within) if isinstance(each, kind)]

    def find(self, label, within=None):
        found = (each for each in self.shown(within) if getattr(each, "description", 0) == label)
        return next(found, None)

    def open(self, tab):
        self.tabs.selected_index = self.tabs.titles.index(tab)

    def set(self, label, value):
        self.find(label).value = value

    def press(self, label):
        self.find(label).click()

    def tick(self, heading, *names):
        """Under the last heading that has these words."""
        boxes = [box for box in self.all(widgets.VBox) if box.children]
        *_, section = (b for b in boxes if heading in str(getattr(b.children[0], "value", "")))
        for name in names:
            self.find(name, section).value ^= True

    def upload(self, name, content):
        file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
        [button] = self.all(widgets.FileUpload)
        button.value = [file | {"last_modified": datetime.datetime(2020, 1, 1)}]

    def download(self):
        pages = []
        for place in self.all(widgets.HTML):
            place.observe(lambda change: pages.append(change.new), "value")
        self.press("Download the PDF")
        [link] = lxml.html.fromstring(f"<div>{''.join(pages)}</div>").findall(".//a")
        return link.get("download"), base64.b64decode(link.get("href").split(",")[1])

    @property
    def page(self):
        parts = "".join(each.value for each in self.all(widgets.HTML))
        return lxml.html.fromstring(f"<div>{parts}</div>")

    @property
    def problem(self):
        return " ".join(each.text_content() for each in self.page.find_class("problem"))

    @property
    def saved(self):
        return read_parameter_file(self.path)

    @property
    def scorebook(self):
        """{name: (on court, minutes, fouls)}, as boxes."""
        [cells] = [b.children[3:] for b in self.all(widgets.Box) if "scorebook" in b._dom_classes]
        return {cells[at].description: cells[at : at + 3] for at in range(0, len(cells), 3)}

    def column(self, place):
        return {name: boxes[place].value for name, boxes in self.scorebook.items()}


@pytest.fixture
def coach(tmp_path):
    ParameterFile(tmp_path / "team.yaml").save(SHORT_GAME | {"players": CSV.splitlines()})
    return Coach(tmp_path / "team.yaml")


def test_the_batch_run_makes_the_same_page_from_the_forms_file(coach, tmp_path):
    coach.open("Rules")
    coach.set("Most substitutions", 9)
    coach.tick("Your starters", "Fay")
    coach.tick("Your closers", "Ames, Ana")
    for pair in (["Bea", "Cal"], ["Dee", "Fay"]):
        coach.press("Add: always one of these on")
        coach.tick("Always one", *pair)
    coach.open("Card")
    coach.set("Opponent", "Hill/Dale")
    coach.set("Date", "1e3")
    coach.tick("Absent", "Gil")
    coach.press("Make the card")

    assert coach.saved == SHORT_GAME | {
        **{"players": CSV.splitlines(), "opponent": "Hill/Dale", "date": "1e3", "absent": ["Gil"]},
        **{"max_substitutions": 9, "starters": ["Fay"], "closers": ["Ames, Ana"]},
        "always_one_of": [["Bea", "Cal"], ["Dee", "Fay"]],
    }
    assert cli.main(["run", "your_team", "-f", str(coach.path), "--out", str(tmp_path)]) == 0
    page = (tmp_path / "figures/your_team_card.pdf").read_bytes()
    assert coach.download() == ("Rotation_card_vs_Hill_Dale_1e3.pdf", page)


def test_any_change_takes_the_card_away_even_from_a_click_on_its_way(coach):
    for tab, label, value in [("Card", "Gil", True), ("In game", "Our score", 2)]:
        coach.open(tab)
        coach.press("Make the card" if tab == "Card" else "Re-plan from here")
        late = coach.find("Download the PDF")
        coach.set(label, value)
        assert not coach.find("Download the PDF")
        sent = []
        coach.form.children[1].observe(sent.append, "value")
        late.click()
        assert not sent


def test_an_edit_in_another_window_is_kept_and_stops_this_ones_card(coach):
    coach.press("Make the card")
    Coach(coach.path).tick("Absent", "Gil")
    coach.press("Download the PDF")
    assert coach.problem.startswith("team.yaml was changed elsewhere")
    coach.set("Opponent", "Harbour")
    assert coach.saved["absent"] == ["Gil"]


def test_what_was_written_by_hand_stays_and_its_comments_are_in_a_copy(coach):
    typed = coach.path.read_text() + "max_stint: 30  # long\nwindows: [4, 12]\nabsnt: Bea\n"
    coach.path.write_text(typed)
    coach = Coach(coach.path)
    coach.open("Rules")
    assert coach.find("Longest stint").value == 30
    coach.open("Card")
    coach.set("Date", "None")
    coach.press("Make the card")
    assert "The form does not use: absnt." in coach.page.text_content()
    assert [coach.saved[name] for name in ("windows", "date")] == [[4, 12], "None"]
    assert [copy.read_text() for copy in coach.path.parent.glob("earlier/*")] == [typed]


@pytest.mark.parametrize("text", ["absent: [Bea", "- Bea", "absent: Bea\nabsent: Cal"])
def test_an_unreadable_file_is_refused(tmp_path, text):
    (tmp_path / "team.yaml").write_text(text)
    with pytest.raises(ValueError, match=r"team\.yaml"):
        ParameterFile(tmp_path / "team.yaml")


def test_the_scorebook_follows_the_clock_until_the_coach_types_in_it(coach):
    table = CardSetup(coach.saved).plan().table
    coach.open("In game")
    assert coach.column(1) == table.loc[:, :8].sum(axis=1).to_dict()
    coach.set("Minutes left", 2)
    coach.set("and seconds", 30)
    assert coach.column(1) == (table.loc[:, :13].sum(axis=1) + table[14] / 2).to_dict()
    assert coach.column(0) == table[14].astype(bool).to_dict()

    coach.scorebook["Bea"][1].value = 3
    typed = coach.column(1)
    coach.set("Minutes left", 1)
    coach.open("Card")
    coach.press("Make the card")
    coach.open("In game")
    assert coach.column(1) == typed
    coach.press("Fill in from the card")
    assert coach.column(1) == (table.loc[:, :14].sum(axis=1) + table[15] / 2).to_dict()


def test_a_reload_keeps_the_scoreboard_as_it_was_typed_or_filled_in_after_a_replan(coach):
    def state(coach):
        coach.open("In game")
        boxes = [coach.find(label).value for label in ("Minutes left", "Our score")]
        return [*boxes, *map(coach.column, range(3))]

    coach.open("In game")
    coach.set("Our score", 20)
    coach.scorebook["Ames, Ana"][2].value = 5
    coach.press("Re-plan from here")
    coach.set("Minutes left", 2)
    filled = state(coach)
    assert not filled[2]["Ames, Ana"]  # She has fouled out, which the first card does not know.
    assert state(Coach(coach.path)) == filled

    coach.scorebook["Bea"][1].value = 3.5
    typed = state(coach)
    assert typed != filled
    assert state(Coach(coach.path)) == typed
    assert "now" not in coach.saved


def test_a_new_game_starts_level_with_no_fouls(coach):
    def score_and_fouls():
        coach.open("In game")
        found = coach.find("Our score").value, sum(coach.column(2).values())
        coach.open("Card")
        return found

    coach.tick("Absent", "Gil")
    coach.open("In game")
    coach.set("Our score", 20)
    coach.scorebook["Cal"][2].value = 3
    coach.open("Card")
    coach.set("Opponent", "Harbour")
    assert score_and_fouls() == (0, 0)
    coach.set("Opponent", "")
    assert score_and_fouls() == (20, 3)
    coach.press("New game")
    assert score_and_fouls() == (0, 0)
    assert "absent" not in coach.saved


def test_mistakes_say_what_to_do(coach, monkeypatch):
    def problem_with_the_card():
        coach.open("Card")
        coach.press("Make the card")
        problem = coach.problem
        coach.open("Rules")
        return problem

    coach.open("In game")
    for _, minutes, _ in coach.scorebook.values():
        minutes.value = 1
    coach.press("Re-plan from here")
    assert coach.problem.startswith("The minutes add up to 7")
    assert coach.problem.endswith("Or press “Fill in from the card”.")
    for on_court, _, _ in coach.scorebook.values():
        on_court.value = True
    coach.press("Re-plan from here")
    assert coach.problem == "Tick 5 players as on court, not 7."

    coach.open("Rules")
    coach.tick("Your starters", *NAMES[:6])
    assert re.search("With 5 on court.* cannot all hold: .*Fay starting", problem_with_the_card())
    coach.tick("Your starters", *NAMES[:6])
    coach.press("Add: pairs kept apart")
    coach.tick("kept apart", "Bea")
    assert "tick two players or more" in problem_with_the_card()
    coach.tick("kept apart", "Gil")
    coach.open("Team")
    coach.upload("fewer.csv", ROSTER[:6].to_csv(index=False).encode())
    assert "Untick that name" in problem_with_the_card()
    coach.tick("kept apart", "Gil", "Cal")
    assert not problem_with_the_card()
    monkeypatch.setattr(CardSetup, "plan", lambda setup: 1 / 0)
    assert "fault in sixthman" in problem_with_the_card()


def test_an_upload_fills_in_the_players_and_a_copy_keeps_those_that_were_typed(tmp_path):
    coach = Coach(tmp_path / "team.yaml")
    assert "invented team" in coach.page.text_content()
    [box] = coach.all(widgets.Textarea)
    box.value = "Ash\nBo\nCy\nDi\nEd\n"
    assert "5 players." in coach.page.text_content()
    coach.upload("logo.png", b"\x89PNG\r\n\x1a\n\0\x81")
    assert coach.problem.startswith("logo.png is not text")

    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as writer:
        ROSTER.to_excel(writer, sheet_name="Varsity", index=False)
        ROSTER[1:].to_excel(writer, sheet_name="Junior", index=False)
    coach.upload("school.xlsx", workbook.getvalue())
    coach.find("Worksheet").label = "Junior"
    assert list(CardSetup(coach.saved).roster.names) == NAMES[1:]
    first, _ = sorted(tmp_path.glob("earlier/*"))
    assert read_parameter_file(first) == {"players": ["Ash", "Bo", "Cy", "Di", "Ed"]}


def test_a_late_child_and_a_weekend_that_evens_out(tmp_path):
    children = ["Ash", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
    team = {"league": "youth", "periods": 2, "players": children}
    ParameterFile(tmp_path / "team.yaml").save(team)
    coach = Coach(tmp_path / "team.yaml")
    minutes = []
    for _ in range(2):
        coach.press("Make the card")
        minutes.append(CardSetup(coach.saved).plan().minutes)
        assert "margin" not in coach.page.text_content()
        coach.press("New game that evens this one out")
    assert np.ptp(minutes[0]) == np.ptp(sum(minutes)) > 0

    coach.press("Add: off court at your times")
    coach.set("Off court at your times", "Gus")
    coach.find("until").label = "H2 8:00"
    assert coach.saved["must_sit"] == {"Gus": [[0, 8]]}
    assert Coach(coach.path).find("until").label == "H2 8:00"
    coach.press("New game")
    assert coach.saved == team


def test_suggestions_a_position_and_overtime(coach):
    coach.open("Rules")
    [positions] = coach.all(widgets.Accordion)
    coach.find("Bea", positions).value = "C"
    assert CardSetup(coach.saved).roster.positions[:3] == ("", "C", "")
    coach.open("Card")
    coach.set("Take the suggestions", True)
    assert coach.saved["take_suggestions"]

    coach.open("In game")
    coach.find("Period").label = "OT"
    coach.press("Re-plan from here")
    assert coach.problem.startswith("This period has 4 minutes")
    coach.set("Minutes left", 3)
    assert sum(coach.column(1).values()) == 5 * 17
    coach.press("Re-plan from here")
    assert "Now: OT" in coach.page.text_content()


def test_users_text_stays_text(coach):
    marked = "<i a='b'>Bea"
    coach.open("Team")
    coach.upload("a.csv", CSV.replace("Bea", marked).encode())
    coach.open("Card")
    coach.press("Make the card")
    assert marked in coach.page.text_content()
    assert not coach.page.findall(".//i")
    assert not coach.find(marked).description_allow_html
