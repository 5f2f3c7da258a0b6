"""The form with which a coach makes a rotation card in JupyterLab.

It only gathers the parameters of the card's notebook, which `CardSetup` reads for both. This file
says what the buttons do, how a card is shown, and when it goes out of date.

inputs    the roster, the coach's own rules, and the game so far
controls  the inputs and the HTML that these are built from
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
from IPython.display import Markdown, display

from ... import kernel
from ...game import LEAGUES, Game
from .. import report
from ..card_setup import DEFAULT_LEAGUE, CardSetup
from ..gains import limit_costs
from ..page import Heading, draw_page
from ..result import Card
from . import controls
from .inputs import FORM_LABELS, RosterInput, RuleInputs, Scoreboard

HEADING = {"team": "Your team", "opponent": "Opponent", "date": "Date"}
CLOCK = ("periods", "minutes")
BEFORE_THE_GAME = 0
IN_THE_GAME = 1
"""The places of the two tabs."""

MAX_FILE_LETTERS = 80
SCREEN_DPI = 150
"""Enough for the page's small print."""
_PARAMETER = re.compile("|".join(rf"\b{name}\b" for name in FORM_LABELS if "_" in name))


def show_form() -> None:
    """Show a new form. A batch run has nobody to fill it in, so it says how to open one."""
    form = CardForm()
    if kernel.is_live():
        display(form.widget)
    else:
        display(Markdown("*The form appears here once the notebook is run in JupyterLab.*"))


class CardForm:
    """A roster, a game, absences and rules, above a tab for the card and a tab for re-plans."""

    def __init__(self) -> None:
        self.roster = RosterInput(self._read_roster)
        leagues = [(Game.league(key).name, key) for key in LEAGUES]
        self.league = widgets.Dropdown(description="League", options=leagues, value=DEFAULT_LEAGUE)
        self.heading = {name: widgets.Text(description=label) for name, label in HEADING.items()}
        self.absent = controls.Ticks(self._withdraw_cards, labelled=True)
        self.rules = RuleInputs(self._withdraw_cards)
        self.plan_button = controls.button("Make the card", self._plan)
        self.plan = CardView()
        self.scoreboard: Scoreboard | None = None
        """It is filled in from a card, so there is none until one has been made."""
        self.replan_button = controls.button("Re-plan from here", self._replan)
        self.replan = CardView()

        self._absences = controls.grid("repeat(auto-fill, minmax(170px, 1fr))")
        self._in_the_game = widgets.VBox()
        before = widgets.VBox([self.plan_button, self.plan.widget])
        self.tabs = widgets.Tab(
            [before, self._in_the_game], titles=["Before the game", "In the game"]
        )
        self.widget = self._laid_out()

        controls.watch(self._read_roster, self.league, *(self.rules.limits[name] for name in CLOCK))
        controls.watch(self._withdraw_cards, *self.heading.values())
        self.tabs.observe(lambda _change: self._prepare_tab(), "selected_index")
        self._read_roster()

    def _laid_out(self) -> widgets.VBox:
        steps = {
            "1. Roster": [self.roster.widget],
            "2. Game": [controls.grid("repeat(2, 310px)", [self.league, *self.heading.values()])],
            "3. Who is absent?": [self._absences, self.rules.widget],
            "4. Card": [self.tabs],
        }
        children = [widgets.HTML(controls.STYLE)]
        for title, parts in steps.items():
            children += [widgets.HTML(f"<h3>{title}</h3>"), *parts]
        return widgets.VBox(children).add_class("sixthman")

    def _withdraw_cards(self) -> None:
        self.plan.clear()
        self.replan.clear()

    def _read_roster(self) -> None:
        """Start again from the roster and the league, which decide what the rest of the form is."""
        self._withdraw_cards()
        self.scoreboard = None
        self._in_the_game.children = []
        self.tabs.selected_index = BEFORE_THE_GAME

        names: tuple[str, ...] = ()
        self.roster.status.value = ""
        if not self.roster.is_missing:
            with reporting(self.roster.status, "Reading…"), self.roster.parameters() as file:
                setup = CardSetup(file | {"league": self.league.value})
                self.roster.describe(setup)
                names = setup.roster.names
        self.absent.list_players(names)
        waiting = [controls.words("No roster yet.", "hint")]
        self._absences.children = list(self.absent.boxes.values()) or waiting
        self.rules.list_players(names)
        clock = {name: self.rules.limits[name].value for name in CLOCK}
        changes = {name: value for name, value in clock.items() if value is not None}
        self.rules.describe(Game.league(self.league.value, **changes))

    def _prepare_tab(self) -> None:
        """Make the card if the coach goes straight to the game, or else show why there is none."""
        if self.tabs.selected_index == IN_THE_GAME and self.scoreboard is None:
            self._in_the_game.children = [controls.words("Planning…", "hint")]
            self._plan()
        if self.scoreboard is None:
            self.tabs.selected_index = BEFORE_THE_GAME

    def _plan(self) -> None:
        self._withdraw_cards()
        with reporting(self.plan.page, "Planning…"):
            card = self.plan.show(self._setup({}))
            if self.scoreboard is None:
                self.scoreboard = Scoreboard(card, self.replan.clear)
                parts = [self.scoreboard.widget, self.replan_button, self.replan.widget]
                self._in_the_game.children = parts
            self.scoreboard.follow(card)

    def _replan(self) -> None:
        if self.scoreboard is None:  # The click was on its way when the roster changed.
            return
        self.replan.clear()
        with reporting(self.replan.page, "Planning…"):
            card = self.replan.show(self._setup(self.scoreboard.parameters))
            self.scoreboard.follow(card)

    def _setup(self, so_far: dict[str, Any]) -> CardSetup:
        """What is on the form, read as a batch run would read it."""
        heading = {name: box.value.strip() or None for name, box in self.heading.items()}
        game = {"league": self.league.value, "absent": self.absent.ticked}
        with self.roster.parameters() as file:
            return CardSetup(file | heading | game | self.rules.parameters | so_far)


class CardView:
    """Shows the card for the form as it now stands, or says why there is none."""

    def __init__(self) -> None:
        self._card: Card | None = None
        self.page = widgets.HTML()
        self.costs = widgets.HTML()
        self.costs_button = controls.button("What does each limit cost?", self._show_costs, "")
        self.widget = widgets.VBox([self.page, self.costs_button, self.costs])
        self.clear()

    def clear(self) -> None:
        """Take the card and its download away, since they no longer follow from the form."""
        prompt = "Press the button for a card that matches the form as it now stands."
        self.page.value = controls.paragraph(prompt, "hint")
        self._card = None
        self.costs.value = ""
        controls.set_visible(self.costs_button, False)

    def show(self, setup: CardSetup) -> Card:
        """Plan a card, and show it with the link that downloads its page."""
        card = setup.plan()
        page = draw_page(card, setup.heading, setup.notes)
        file_name = _file_name(card, setup.heading)
        link = controls.download_link("Download the PDF", file_name, page.pdf(), "download")
        picture = io.BytesIO()
        page.figure.savefig(picture, format="png", dpi=SCREEN_DPI)
        headlines = [report.state_of_play(card)] if card.start else []
        parts = [
            *(controls.paragraph(line, "lead") for line in [*headlines, report.summary(card)]),
            link,
            controls.paragraph(" ".join(setup.notes + card.notes), "hint"),
            controls.image(picture.getvalue(), "Who plays each minute, and who replaces whom"),
        ]
        self.page.value = "".join(parts)
        self._card = card
        controls.set_visible(self.costs_button, True)
        return card

    def _show_costs(self) -> None:
        card = self._card
        if card is None:  # The click was on its way when the form changed.
            return
        with reporting(self.costs, "Planning again without each limit…"):
            unit = "points" if card.in_points else "value"
            costs = limit_costs(card).reset_index().rename(columns={"gain": f"gain in {unit}"})
            lead = controls.paragraph(
                "What easing one limit would gain, with the others as they are:"
            )
            self.costs.value = lead + controls.table(costs, digits=2)


@contextmanager
def reporting(place: widgets.HTML, waiting: str) -> Iterator[None]:
    """Say that work is under way, and then, if it fails, why.

    JupyterLab would hide a widget's traceback in its log, and the form would seem to hang.
    """
    place.value = controls.paragraph(waiting, "hint")
    try:
        yield
    except (ValueError, OSError) as error:
        place.value = controls.paragraph(_in_the_forms_words(str(error)), "problem")
    except Exception as error:
        fault = f"This is a fault in sixthman, and not in your form: {error!r}."
        place.value = controls.paragraph(fault, "problem")


def _in_the_forms_words(sentence: str) -> str:
    """An error with the form's labels in place of the names of parameters."""
    labelled = _PARAMETER.sub(lambda name: f"“{FORM_LABELS[name[0]]}”", sentence)
    labelled = labelled.replace("”=", "” of ").replace("the parameter sheet", "“Sheet”")
    return re.sub(r" in now\b", "", labelled)


def _file_name(card: Card, heading: Heading) -> str:
    """Such as Rovers_vs_Harbour_3_May.pdf, in letters that any system takes."""
    words = re.findall(r"\w+", f"{heading.title} {heading.date}")
    stem = "_".join(words)[:MAX_FILE_LETTERS] or "card"
    return f"{stem}_replanned.pdf" if card.start else f"{stem}.pdf"
