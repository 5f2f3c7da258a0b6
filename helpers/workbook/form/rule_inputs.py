"""The form's folded section of rules. Whatever is left alone follows the league."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from ...card.rules import MAX_STREAK
from ...fatigue.game import Game
from . import controls, markup

TITLE = "Your own rules (optional)"
YES_OR_NO = (True, False)
LIMITS: dict[str, tuple[str, Sequence[int]]] = {
    "min_stint": ("Shortest stint", range(1, MAX_STREAK + 1)),
    "max_stint": ("Longest stint", range(1, 25)),
    "min_rest": ("Shortest rest", range(1, MAX_STREAK + 1)),
    "max_minutes": ("Most minutes a player", range(1, 49)),
    "max_substitutions": ("Most substitutions", range(61)),
    "max_stoppages": ("Most stoppages", range(31)),
    "equal_time": ("Equal time", YES_OR_NO),
    "each_half": ("Everyone in each half", YES_OR_NO),
    "closing_minutes": ("Minutes for the closers", range(1, 11)),
    "periods": ("Periods", range(1, 9)),
    "minutes": ("Minutes a period", range(1, 25)),
    "opponent_margin": ("Opponent's strength", range(-30, 31)),
}
"""{parameter: (its label, the values on offer)}."""
ROLES = {"starters": "Starts", "closers": "Closes", "out_until_halftime": "Out until halftime"}
GROUPS = {"together": "Together", "apart": "Never together", "always_one_of": "Always one on"}
GROUP_COLUMNS = ("together", "apart", "apart", "always_one_of")
"""The rule that each column of ticks has until the coach picks another."""
LABELS = {name: label for name, (label, _) in LIMITS.items()} | ROLES | GROUPS


class RuleInputs:
    """A menu for each limit, and a table of ticks with a row for each player."""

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
        self._usual.value = markup.paragraph(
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
