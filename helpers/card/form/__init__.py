"""The form with which a coach makes a rotation card in a browser.

It edits one file of parameters for the card's notebook, which `CardSetup` reads for both. Each tab
is built from that file when it is opened, so no control has to keep another up to date.

scoreboard  the game so far, which a second file keeps, as it is no parameter until a re-plan
controls    the inputs and the HTML that the tabs are built from
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from IPython.display import Markdown, display

from ... import kernel, paths
from ...game import LEAGUES, Game
from ...tables import XLSX_SUFFIXES, decode
from ...tables.parameter_file import ParameterFile
from ...tables.rows import worksheets
from .. import report
from ..card_setup import DEFAULT_LEAGUE, PARAMETERS, CardSetup, substitutions
from ..page import draw_page
from ..page.rotation_chart import chart
from ..result import Card
from ..rules import RULES, YES_OR_NO
from . import controls
from .scoreboard import FILL_IN, Scoreboard

CHOICES = {
    "league": LEAGUES,
    "periods": range(1, 9),
    "minutes": range(1, 25),
    "opponent_margin": range(-30, 31),
    **{name: rule.metadata["choices"] for name, rule in RULES.items()},
}
LABELS = {
    "team": "Your team",
    "league": "League",
    "opponent": "Opponent",
    "date": "Date",
    "periods": "Periods",
    "minutes": "Minutes a period",
    "opponent_margin": "Their usual margin",
    "starters": "Your starters",
    **{name: rule.metadata["label"] for name, rule in RULES.items()},
}
TONIGHTS_RULES = ("absent", "must_play", "must_sit", "take_suggestions")
"""These are asked beside the buttons that plan, and not with the team's own rules."""
TONIGHTS = (*TONIGHTS_RULES, "opponent", "date", "opponent_margin", "out_until_halftime")
"""The parameters that a new game does not inherit."""

OF_THE_SCOREBOARD = ("players", "league", "periods", "minutes", "opponent", "date")
"""With any of these changed, the last card cannot fill it in."""

PLAYERS_HINT = (
    "Type one name a line, for equal time. Or paste a table with its headings: a season's "
    "statistics, or the columns player, position and grade (from 1 to 10)."
)
RULES_HINT = "All of these are optional. Stints and rests are in minutes."
NO_PLAYERS = "Until you give your players, the form shows an invented team."
REWORDING = {
    r"^The clock in now.* to (\d+);.*": r"This period has \1 minutes: set the clock within it.",
    r"^now needs (\d+) players on_court; got": r"Tick \1 players as on court, not",
    **{rf"\b{name}\b": f"“{label}”" for name, label in LABELS.items() if "_" in name},
    "”=": "” of ",
    r" in now\b": "",
    "^together, apart.*": "Under Rules, tick two players or more in each pair or group.",
    "^Unknown player.*": r"\g<0> Untick that name, or put it back among your players.",
    "^The minutes add up.*": rf"\g<0> Or press “{FILL_IN}”.",
}
"""{pattern: replacement}. An error gets the form's labels for parameters, and says what to do."""
CARD_TAB = 2
POSITIONS = {
    "As on the roster": None,
    **{name: name for name in ["PG", "G", "G/F", "F", "F/C", "C"]},
}
MAX_ROSTER_LETTERS = 200_000
MAX_FILE_LETTERS = 80


def show_form() -> None:
    """Show the form for the team that `sixthman form` names, or else for team.yaml."""
    if not (kernel.is_live() or "VOILA_KERNEL_ID" in os.environ):
        display(Markdown("*Type `sixthman form`, or choose Run → Run All Cells in JupyterLab.*"))
        return
    pulse = widgets.HTML()
    page = widgets.VBox([widgets.HTML(controls.STYLE), pulse]).add_class("sixthman")
    with reporting(pulse):
        team = ParameterFile(Path(os.environ.get("SIXTHMAN_TEAM", paths.PROJECT / "team.yaml")))
        page.children += (CardForm(team).widget,)
        controls.start_heartbeat(pulse)
    display(page)


class CardForm:
    """Four tabs, above the card for what they say. Any change takes that card away."""

    def __init__(self, file: ParameterFile) -> None:
        self._file = file
        self._scoreboards = ParameterFile(file.path.with_suffix(".scoreboard.yaml"))
        """By opponent and date, so that another game starts afresh and nothing typed is lost."""
        self._card: Card | None = None
        self._message = widgets.HTML()
        self._card_view = widgets.VBox()
        self._builders = {
            "Team": self._team_tab,
            "Rules": self._rules_tab,
            "Card": self._card_tab,
            "In game": self._in_game_tab,
        }
        self._tabs = widgets.Tab([widgets.VBox() for _ in self._builders], titles=[*self._builders])
        self.widget = widgets.VBox([self._tabs, self._message, self._card_view])
        if "players" in file.parameters:
            self._tabs.selected_index = CARD_TAB
        self._tabs.observe(lambda _change: self._open_tab(), "selected_index")
        self._open_tab()

    def _open_tab(self) -> None:
        place = self._tabs.selected_index
        tab = self._tabs.children[place]
        tab.children = []
        with reporting(self._message):
            tab.children = self._builders[self._tabs.titles[place]]()

    # The team's file

    def _get(self, name: str, default: Any = None) -> Any:
        return self._file.parameters.get(name, default)

    def _set(self, name: str, value: Any, keep_copy: bool = False) -> None:
        if name in OF_THE_SCOREBOARD:
            self._card = None
        self._save(self._file, {name: None if value in ("", [], {}) else value}, keep_copy)

    def _save(self, file: ParameterFile, changes: dict[str, Any], keep_copy: bool = False) -> None:
        self._card_view.children = []
        with reporting(self._message):
            file.save(changes, keep_copy)

    def _setup(self, **changes: Any) -> CardSetup:
        """The file as a batch run would read it. Any file that it names is found beside it."""
        self._file.require_unchanged()
        with chdir(self._file.path.parent):
            return CardSetup(self._file.parameters | changes)

    def _team(self) -> CardSetup:
        """The roster and the game, even while a rule names someone who has left."""
        return self._setup(starters=None, player_positions=None)

    # A control for each kind of parameter

    def _control(self, control: Any, name: str, *options: Any) -> widgets.Widget:
        return control(LABELS[name], self._get(name), partial(self._set, name), *options)

    def _fields(self, *names: str) -> widgets.Widget:
        """A menu for each parameter that has choices, and a line of text for any other."""
        fields = [self._control(_field, name, CHOICES.get(name)) for name in names]
        return controls.grid("fields", fields)

    def _rule_inputs(self, names: Sequence[str]) -> Iterator[widgets.Widget]:
        """A control for each of these fields of `Rules` that has no menu, chosen by its type."""
        team = self._team()
        players = team.roster.names
        for name in names:
            kind = RULES[name].type if name in RULES else Sequence[str]
            if kind is bool:
                is_on = self._get(name, RULES[name].default)
                yield controls.tick(LABELS[name], is_on, partial(self._set, name))
            elif kind == Sequence[str]:
                yield self._control(controls.ticks, name, players)
            elif kind == Sequence[Sequence[str]]:
                yield self._control(controls.growing, name, partial(controls.ticks, names=players))
            elif name in ("must_play", "must_sit"):
                yield self._control(_spans, name, players, team.game)

    # The tabs

    def _team_tab(self) -> list[widgets.Widget]:
        return [
            self._fields("team", "league", "periods", "minutes"),
            controls.words("Players", "label"),
            *self._players_input(),
            controls.words(f"Every change is saved in {self._file.path}.", "hint"),
        ]

    def _players_input(self) -> list[widgets.Widget]:
        """A box that holds the roster as text, which an uploaded file only fills in."""

        def describe() -> None:
            with reporting(status):
                setup = self._team()
                count = NO_PLAYERS if setup.is_invented else f"{len(setup.roster)} players."
                players = controls.table(report.roster_table(setup.roster).reset_index())
                status.value = (
                    controls.paragraph(count, "lead")
                    + controls.paragraph(" ".join(setup.notes), "hint")
                    + controls.folded("See the players", players)
                )

        def take_text(text: str) -> None:
            self._set("players", text.rstrip().splitlines())
            describe()

        def take_sheet(text: str) -> None:
            self._set("players", self._get("players"), keep_copy=True)
            box.value = text

        def take_file(files: Sequence[dict[str, Any]]) -> None:
            with reporting(status):
                sheets = _as_text(files[0]["name"], bytes(files[0]["content"]))
                first = next(iter(sheets.values()))
                which = controls.menu("Worksheet", first, take_sheet, sheets)
                uploading.children = [upload, which] if len(sheets) > 1 else [upload]
                take_sheet(first)
                describe()

        lines = self._get("players") or ""
        text = lines if isinstance(lines, str) else "\n".join(map(str, lines))
        box = controls.watched(widgets.Textarea(text, rows=12), take_text)
        upload = widgets.FileUpload(description="Or upload a CSV or Excel file")
        uploading = widgets.HBox([controls.watched(upload, take_file)])
        status = widgets.HTML()
        describe()
        return [controls.words(PLAYERS_HINT, "hint"), box, uploading, status]

    def _rules_tab(self) -> list[widgets.Widget]:
        names = [name for name in RULES if name not in TONIGHTS_RULES]
        return [
            controls.words(RULES_HINT, "hint"),
            self._fields(*filter(CHOICES.get, names)),
            *self._rule_inputs(["starters", *names]),
            self._positions_input(),
        ]

    def _positions_input(self) -> widgets.Widget:
        def correct(player: str, position: str | None) -> None:
            corrected[player] = position
            self._set("player_positions", {name: own for name, own in corrected.items() if own})

        corrected = dict(self._get("player_positions") or {})
        menus = [
            controls.menu(player, corrected.get(player), partial(correct, player), POSITIONS)
            for player in dict.fromkeys([*self._team().roster.names, *corrected])
        ]
        return widgets.Accordion([controls.grid("fields", menus)], titles=["Correct a position"])

    def _card_tab(self) -> list[widgets.Widget]:
        fields = self._fields("opponent", "date", "opponent_margin")
        make = controls.button("Make the card", self._plan, "primary")
        buttons = widgets.HBox([make, controls.button("New game", self._start_new_game)])
        return [fields, *self._rule_inputs(TONIGHTS_RULES), buttons]

    def _in_game_tab(self) -> list[widgets.Widget]:
        def save(key: str, value: Any) -> None:
            saved[key] = value
            self._save(self._scoreboards, {game: saved})

        if not self._card:
            self._plan()
        if not self._card:
            return []
        game = f"vs {self._get('opponent', '')} {self._get('date', '')}"
        saved = self._scoreboards.parameters.get(game, {})
        board = Scoreboard(self._card, saved, save)
        replan = controls.button("Re-plan from here", partial(self._plan, board), "primary")
        return [*board.inputs, *self._rule_inputs(TONIGHTS_RULES), replan]

    # The buttons

    def _start_new_game(self, carry_over: dict[str, Any] | None = None) -> None:
        self._save(self._scoreboards, dict.fromkeys(self._scoreboards.parameters), keep_copy=True)
        self._set("carry_over", carry_over, keep_copy=True)
        for name in TONIGHTS:
            self._set(name, None)
        self._tabs.selected_index = CARD_TAB
        self._open_tab()

    def _plan(self, board: Scoreboard | None = None) -> None:
        """Show the card for the whole game, or for what is left of it on the `board`."""
        self._card_view.children = []
        with reporting(self._message, "Planning…"):
            setup = self._setup(now=board and board.now, played=None)
            card = setup.plan()
            self._show_card(setup, card)
            self._card = card
            if board:
                board.card = card
            self._message.value = ""

    # The card

    def _show_card(self, setup: CardSetup, card: Card) -> None:
        def download() -> None:
            with reporting(self._message):
                self._file.require_unchanged()
                if view in self._card_view.children:  # A click may be on its way as the card goes.
                    page = draw_page(card, setup.heading, setup.notes)
                    controls.download(self._message, _file_name(setup, card), page.pdf())

        verb = "Taken" if card.asked.take_suggestions else "Suggestion"
        unused = ", ".join(str(name) for name in self._file.parameters if name not in PARAMETERS)
        notes = [*setup.notes, *card.notes, unused and f"The form does not use: {unused}."]
        changes = substitutions(card).query("`in` != ''").drop(columns="on court")
        details = (
            controls.table(changes)
            + controls.picture(chart(card, setup.heading.title), "Who plays in each minute")
            + controls.folded("Rules kept", controls.paragraph("; ".join(card.rules_used)))
        )
        view = widgets.VBox(
            [
                controls.words(report.headline(card), "lead"),
                controls.button("Download the PDF", download, "success"),
                controls.words(" ".join(notes), "hint"),
                *(controls.words(f"{verb}: {suggestion}") for suggestion in card.suggestions),
                widgets.HTML(details),
            ]
        )
        if card.in_points and not card.shows_margin:
            even_out = partial(self._start_new_game, card.carry_over)
            view.children += (controls.button("New game that evens this one out", even_out),)
        self._card_view.children = [view]


@contextmanager
def reporting(place: widgets.HTML, meanwhile: str = "") -> Iterator[None]:
    """Say why some work failed. A widget's traceback goes to a log, and the form seems to hang."""
    place.value = meanwhile
    try:
        yield
    except (ValueError, OSError) as error:
        problem = str(error)
        for pattern, replacement in REWORDING.items():
            problem = re.sub(pattern, replacement, problem)
        place.value = controls.paragraph(problem, "problem")
    except Exception as error:
        fault = f"This is a fault in sixthman, unless the file was edited by hand: {error!r}."
        place.value = controls.paragraph(fault, "problem")


def _field(label: str, value: Any, on_change: controls.OnChange, choices: Any) -> widgets.Widget:
    """A menu of the `choices`, or a line of text if there are none."""
    if not choices:
        box = widgets.Text(str(value or ""), description=label)
        return controls.watched(box, lambda text: on_change(text.strip()))
    if choices is LEAGUES:
        leagues = {game.name: key for key, game in LEAGUES.items()}
        return controls.menu(label, value or DEFAULT_LEAGUE, on_change, leagues)
    texts = ["Yes", "No"] if choices is YES_OR_NO else map(str, choices)
    options = {"As usual": None, **dict(zip(texts, choices, strict=True))}
    return controls.menu(label, value, on_change, options)


def _spans(
    label: str,
    by_player: Mapping[str, Any] | None,
    on_change: controls.OnChange,
    names: Sequence[str],
    game: Game,
) -> widgets.Widget:
    """Rows of a player, and the times on the clock from and until which a rule holds."""
    players = {"Nobody": None} | {name: name for name in names}
    times = {f"{game.period_name(at)} {game.clock(at)}": at for at in range(game.length)}
    times["the end"] = game.length

    def row(label: str, span: Sequence[Any], on_change: controls.OnChange) -> widgets.Widget:
        def changed(_value: Any) -> None:
            on_change(boxes[0].value and [box.value for box in boxes])

        player, start, stop = span or (None, 0, game.length)
        boxes = [
            controls.menu(label, player, changed, players),
            controls.menu("from", start, changed, times),
            controls.menu("until", stop, changed, times),
        ]
        return widgets.HBox(boxes)

    def save(rows: list[Sequence[Any]]) -> None:
        on_change({name: [span for own, *span in rows if own == name] for name, *_ in rows})

    rows = [
        [player, *span]
        for player, spans in (by_player or {}).items()
        for span in np.reshape(spans, (-1, 2)).tolist()
    ]
    return controls.growing(label, rows, save, row)


def _as_text(name: str, content: bytes) -> dict[str, str]:
    """An uploaded file as text, by worksheet."""
    if name.lower().endswith(XLSX_SUFFIXES):
        sheets = {
            title: pd.DataFrame(rows).to_csv(index=False, header=False, lineterminator="\n")
            for title, rows in worksheets(name, content).items()
        }
    else:
        sheets = {name: decode(name, content)}
    if not 0 < sum(map(len, sheets.values())) <= MAX_ROSTER_LETTERS:
        raise ValueError(f"{name} is empty, or too long for a roster. Paste your players instead.")
    return sheets


def _file_name(setup: CardSetup, card: Card) -> str:
    """Such as Rovers_vs_Harbour_3_May.pdf, in letters that any system takes."""
    words = re.findall(r"\w+", f"{setup.heading.title} {setup.heading.date}")
    stem = "_".join(words)[:MAX_FILE_LETTERS] or "card"
    return f"{stem}_replanned.pdf" if card.start else f"{stem}.pdf"
