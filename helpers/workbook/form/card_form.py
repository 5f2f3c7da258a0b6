"""The whole form: what its buttons do, and when a card goes out of date."""

from typing import Any

import ipywidgets as widgets
from IPython.display import Markdown, display

from ... import kernel
from ...fatigue.game import Game
from ...fatigue.leagues import LEAGUES
from ..card_setup import DEFAULT_LEAGUE, CardSetup, PrintedCard, printed_card
from . import controls, markup
from .card_view import CardView, reporting
from .roster_input import RosterInput
from .rule_inputs import RuleInputs
from .scoreboard import Scoreboard

HEADING = {"team": "Your team", "opponent": "Opponent", "date": "Date"}
CLOCK = ("periods", "minutes")
BEFORE_THE_GAME = 0
IN_THE_GAME = 1
"""The places of the two tabs."""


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
        children = [widgets.HTML(markup.STYLE)]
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
            printed = self._printed({})
            self.plan.show(printed)
            if self.scoreboard is None:
                self.scoreboard = Scoreboard(printed.card, self.replan.clear)
                parts = [self.scoreboard.widget, self.replan_button, self.replan.widget]
                self._in_the_game.children = parts
            self.scoreboard.follow(printed.card)

    def _replan(self) -> None:
        if self.scoreboard is None:  # The click was on its way when the roster changed.
            return
        self.replan.clear()
        with reporting(self.replan.page, "Planning…"):
            printed = self._printed(self.scoreboard.parameters)
            self.replan.show(printed)
            self.scoreboard.follow(printed.card)

    def _printed(self, so_far: dict[str, Any]) -> PrintedCard:
        """The card that a batch run would make from what is on the form."""
        heading = {name: box.value.strip() or None for name, box in self.heading.items()}
        game = {"league": self.league.value, "absent": self.absent.ticked}
        with self.roster.parameters() as file:
            return printed_card(file | heading | game | self.rules.parameters | so_far)
