"""What a coach fills in: the roster, his own rules, and the game so far."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets
import numpy as np

from ... import paths
from ...game import Game
from ...tables import XLSX_SUFFIXES
from .. import report
from ..card_setup import CardSetup
from ..result import Card
from ..rules import LABELS, RULES, YES_OR_NO
from ..worth import RatedRoster
from . import controls

UPLOAD = "Upload a file"
PASTE = "Paste a table"
INVENTED = "Try an invented team"
PASTED_NAME = "pasted table"
"""Stands for a file's name in messages."""
SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".parquet", *XLSX_SUFFIXES)
"""Those that the browser offers first."""
TEMPLATES = {
    "grades from 1 to 10": "team_from_grades.csv",
    "ratings in points": "team.csv",
    "treadmill times": "roster.csv",
}

TITLE = "Your own rules (optional)"
LIMITS: dict[str, tuple[str, Sequence[int]]] = {
    **{
        name: (LABELS[name], rule.metadata["choices"])
        for name, rule in RULES.items()
        if rule.metadata["choices"]
    },
    "periods": ("Periods", range(1, 9)),
    "minutes": ("Minutes a period", range(1, 25)),
    "opponent_margin": ("Opponent's strength", range(-30, 31)),
}
"""{parameter: (its label, the values on offer)}."""
ROLES = {"starters": "Starts", "closers": "Closes", "out_until_halftime": "Out until halftime"}
GROUPS = {"together": "Together", "apart": "Never together", "always_one_of": "Always one on"}
GROUP_COLUMNS = ("together", "apart", "apart", "always_one_of")
"""The rule that each column of ticks has until the coach picks another."""
FORM_LABELS = {name: label for name, (label, _) in LIMITS.items()} | ROLES | GROUPS

MOST_POINTS = 250
MOST_FOULS = 9
"""For a league in which nobody fouls out."""


class RosterInput:
    """Where the roster comes from, and what was read from it."""

    def __init__(self, on_change: controls.OnChange) -> None:
        self.source = widgets.RadioButtons(
            options=[UPLOAD, PASTE, INVENTED], orientation="horizontal", layout={"width": "auto"}
        )
        self.upload = widgets.FileUpload(
            description="Choose a file", accept=",".join(SUFFIXES), button_style="primary"
        )
        self.sheet = widgets.Text(description="Sheet", placeholder="if several hold a roster")
        self.pasted = widgets.Textarea(
            placeholder="Paste a team's season statistics here, with their headings.",
            rows=6,
            layout={"width": "auto"},
        )
        self.status = widgets.HTML()
        self.templates = _templates()
        self._uploading = widgets.VBox([controls.row(self.upload, self.sheet), self.templates])
        self.widget = widgets.VBox([self.source, self._uploading, self.pasted, self.status])

        inputs = (self.source, self.upload, self.sheet, self.pasted)
        controls.watch(self._show_what_applies, *inputs)
        controls.watch(on_change, *inputs)
        self._show_what_applies()

    @property
    def is_missing(self) -> bool:
        """Whether the coach has yet to give a roster."""
        if self.source.value == PASTE:
            return not self.pasted.value.strip()
        return self.source.value == UPLOAD and not self.upload.value

    @contextmanager
    def parameters(self) -> Iterator[dict[str, Any]]:
        """`roster` and `sheet`. The file is in a new folder, which is removed afterwards."""
        if self.is_missing:
            raise ValueError("Upload or paste a roster first, or try the invented team.")
        if self.source.value == INVENTED:
            yield {}
            return
        is_pasted = self.source.value == PASTE
        content = self.pasted.value.encode() if is_pasted else self.upload.value[0]["content"]
        sheet = self.sheet.value.strip() if self._is_workbook else ""
        with TemporaryDirectory() as folder:
            file = Path(folder, self._name)
            file.write_bytes(content)
            yield {"roster": str(file), "sheet": sheet or None}

    def describe(self, setup: CardSetup) -> None:
        """Say what was read, how the players are rated, and what was passed over."""
        roster = setup.roster
        notes = [roster.scale_note] if isinstance(roster, RatedRoster) else []
        players = controls.table(report.roster_table(roster).reset_index())
        self.status.value = "".join(
            [
                controls.paragraph(f"{len(roster)} players, from {self._name}.", "lead"),
                controls.paragraph(" ".join([*notes, *setup.notes]), "hint"),
                f"<details><summary>See the players</summary>{players}</details>",
            ]
        )

    @property
    def _name(self) -> str:
        if self.source.value == UPLOAD:
            # This kind of path drops any folders, whichever slash they are written with.
            return PureWindowsPath(self.upload.value[0]["name"]).name
        return PASTED_NAME if self.source.value == PASTE else "an invented team"

    @property
    def _is_workbook(self) -> bool:
        return not self.is_missing and Path(self._name).suffix.lower() in XLSX_SUFFIXES

    def _show_what_applies(self) -> None:
        controls.set_visible(self._uploading, self.source.value == UPLOAD)
        controls.set_visible(self.sheet, self._is_workbook)
        controls.set_visible(self.pasted, self.source.value == PASTE)


def _templates() -> widgets.HTML:
    links = ", ".join(
        controls.download_link(label, name, (paths.TEMPLATES / name).read_bytes())
        for label, name in TEMPLATES.items()
    )
    return widgets.HTML(
        '<p class="hint">A CSV or Excel file with a row for each player. '
        f"A season's statistics will do as they are. Or fill in a template: {links}.</p>"
    )


class RuleInputs:
    """A menu for each limit, and a table of ticks. Whatever is left alone follows the league."""

    def __init__(self, on_change: controls.OnChange) -> None:
        self._on_change = on_change
        self.limits = {name: _menu(label, values) for name, (label, values) in LIMITS.items()}
        self.roles = {name: controls.Ticks(self._changed) for name in ROLES}
        self.group_rules = [_group_menu(rule) for rule in GROUP_COLUMNS]
        self.groups = [controls.Ticks(self._changed) for _ in GROUP_COLUMNS]
        controls.watch(self._changed, *self.limits.values(), *self.group_rules)

        self._usual = controls.words("")
        self._headings = [*map(controls.words, ["", *ROLES.values()]), *self.group_rules]
        self._table = controls.grid(
            f"minmax(110px, 1fr) repeat({len(self._headings) - 1}, max-content)"
        )
        sections = [
            self._usual,
            controls.grid("repeat(auto-fill, 270px)", self.limits.values()),
            controls.words(
                "Stints and rests are in minutes. A stoppage is any time that someone comes on. "
                "An opponent's strength is the points by which it would beat an average team. "
                "Below, a column with a menu is one pair or group of players.",
                "hint",
            ),
            self._table,
        ]
        self.widget = widgets.Accordion([widgets.VBox(sections)], titles=[TITLE])

    def list_players(self, names: Sequence[str]) -> None:
        """Give the table a row for each of these players."""
        columns = [*self.roles.values(), *self.groups]
        for column in columns:
            column.list_players(names)
        cells = list(self._headings) if names else []
        for name in names:
            cells += [controls.words(name), *(column.boxes[name] for column in columns)]
        self._table.children = cells
        self._count_in_title()

    def describe(self, game: Game) -> None:
        """Say what the limits are if they are left alone."""
        advice = game.advice
        assert advice is not None, "every league has advice"
        self._usual.value = controls.paragraph(
            f"{game.name}, {game.periods} × {game.minutes} minutes. As usual means stints of "
            f"{advice.min_stint} to {advice.max_stint} minutes, rests of {advice.min_rest} or "
            f"more, at most {advice.max_substitutions} substitutions, and for each player the "
            f"roster's minutes or else at most {advice.max_minutes}."
        )

    @property
    def parameters(self) -> dict[str, Any]:
        """The rules that the coach has set, under their names in the card's notebook."""
        rules = {name: menu.value for name, menu in self.limits.items() if menu.value is not None}
        rules |= {name: ticks.ticked for name, ticks in self.roles.items() if ticks.ticked}
        for menu, group in zip(self.group_rules, self.groups, strict=True):
            if len(group.ticked) == 1:
                raise ValueError(f"“{menu.label}” needs two players or more, and has one ticked.")
            if group.ticked:
                rules.setdefault(menu.value, []).append(group.ticked)
        return rules

    def _changed(self) -> None:
        self._count_in_title()
        self._on_change()

    def _count_in_title(self) -> None:
        """Keep a rule from being forgotten while the section is folded."""
        count = sum(menu.value is not None for menu in self.limits.values())
        count += sum(bool(column.ticked) for column in [*self.roles.values(), *self.groups])
        self.widget.titles = [f"Your own rules ({count} set)" if count else TITLE]


def _menu(label: str, values: Sequence[int]) -> widgets.Dropdown:
    texts = ["Yes", "No"] if values is YES_OR_NO else map(str, values)
    return widgets.Dropdown(
        description=label,
        options=[("As usual", None), *zip(texts, values, strict=True)],
        layout={"width": "260px"},
        style={"description_width": "150px"},
    )


def _group_menu(rule: str) -> widgets.Dropdown:
    options = [(label, name) for name, label in GROUPS.items()]
    return widgets.Dropdown(options=options, value=rule, layout={"width": "max-content"})


class Scoreboard:
    """The clock, the score, and each player's minutes and fouls, for one roster and one league.

    It is filled in from a card, for the coach to correct.
    """

    def __init__(self, card: Card, on_change: controls.OnChange) -> None:
        game = card.game
        names = card.roster.names
        starts = range(0, game.length, game.minutes)
        self.period = widgets.Dropdown(
            description="Period",
            options=[(report.period_name(game, at), at // game.minutes + 1) for at in starts],
            value=game.periods // 2 + 1,
            layout={"width": "max-content"},
            style=controls.LABEL_STYLE,
        )
        self.clock_minutes = controls.number(game.minutes, "Time left: minutes")
        self.clock_minutes.value = game.minutes
        self.clock_seconds = controls.number(59, "seconds")
        self.ours = controls.number(MOST_POINTS, "Score: us")
        self.theirs = controls.number(MOST_POINTS, "them")
        self.on_court = {name: controls.tick(name) for name in names}
        self.minutes = {name: controls.number(game.length, whole=False) for name in names}
        self.fouls = {name: controls.number(game.foul_limit or MOST_FOULS) for name in names}
        self.waive = controls.tick("Waive fewest minutes: nobody has to play just to reach them")

        clock = (self.period, self.clock_minutes, self.clock_seconds)
        score = (self.ours, self.theirs)
        rows = zip(self.on_court.values(), self.minutes.values(), self.fouls.values(), strict=True)
        cells = [cell for player in rows for cell in player]
        headings = map(controls.words, ["On court now", "Minutes so far", "Fouls"])
        table = controls.grid("repeat(3, max-content)", [*headings, *cells])
        hint = "Set the clock, and the players are filled in from the card. Correct what differs."
        self.widget = widgets.VBox(
            [controls.words(hint, "hint"), controls.row(*clock, *score), table, self.waive]
        )

        # What the card last said, by which the coach's corrections can be told.
        self._planned_minutes = np.zeros(len(names))
        self._planned_lineup: list[str] = []
        self._card = card
        self._fill_in()
        controls.watch(self._fill_in, *clock)
        controls.watch(on_change, *clock, *score, *cells, self.waive)

    def follow(self, card: Card) -> None:
        """Fill in from a newer card. A re-plan already holds what the coach has typed."""
        self._card = card
        if card.start:
            self._planned_minutes = self._minutes_by_card()
            self._planned_lineup = self._lineup
        else:
            self._fill_in()

    @property
    def parameters(self) -> dict[str, Any]:
        """`now` and `waive_min_minutes`. A score of 0 to 0 is taken as not given."""
        game = self._card.game
        clock = f"{self.clock_minutes.value}:{self.clock_seconds.value:02}"
        if self._minutes_left > game.minutes:
            raise ValueError(f"The clock says {clock}, but a period has {game.minutes} minutes.")
        if len(self._lineup) != game.on_court:
            raise ValueError(f"Tick {game.on_court} players as on court, not {len(self._lineup)}.")
        score = [self.ours.value, self.theirs.value]
        now = {
            "period": self.period.value,
            "clock": clock,
            "score": score if any(score) else None,
            "on_court": self._lineup,
            "minutes": {name: box.value for name, box in self.minutes.items()},
            "fouls": {name: box.value for name, box in self.fouls.items()},
        }
        return {"now": now, "waive_min_minutes": self.waive.value}

    @property
    def _lineup(self) -> list[str]:
        return [name for name, box in self.on_court.items() if box.value]

    @property
    def _minutes_left(self) -> float:
        return self.clock_minutes.value + self.clock_seconds.value / 60

    @property
    def _elapsed(self) -> float:
        period_length = self._card.game.minutes
        return self.period.value * period_length - min(self._minutes_left, period_length)

    def _fill_in(self) -> None:
        """Move the players on to the clock. The coach's corrections are kept."""
        typed = np.array([box.value for box in self.minutes.values()])
        corrections = typed - self._planned_minutes
        self._planned_minutes = self._minutes_by_card()
        corrected = (self._planned_minutes + corrections).round(1)
        for box, minutes in zip(self.minutes.values(), corrected.tolist(), strict=True):
            box.value = minutes

        is_corrected = self._lineup != self._planned_lineup
        if not is_corrected:
            self._planned_lineup = self._lineup_by_card()
            for name, box in self.on_court.items():
                box.value = name in self._planned_lineup

    def _minutes_by_card(self) -> np.ndarray:
        """(players,): the minutes that each has had by now, if the card was followed."""
        card = self._card
        shares = np.hstack([card.situation.past, card.schedule[:, card.start :]])
        part_played = (self._elapsed - np.arange(card.game.length)).clip(0, 1)
        return (shares @ part_played).round(1)

    def _lineup_by_card(self) -> list[str]:
        """Who is on court, before any change that is due at this very moment."""
        card = self._card
        minute = max(math.ceil(self._elapsed) - 1, 0)
        on_court = card.situation.on_court if minute < card.start else card.schedule[:, minute]
        return card.roster.named(on_court)
