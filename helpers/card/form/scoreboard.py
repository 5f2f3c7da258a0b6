"""The game so far, as a coach copies it from the scoreboard and the scorebook."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..result import Card
from . import controls

FILL_IN = "Fill in from the card"
MOST_OVERTIMES = 3
MOST = 250
"""No score, minutes or fouls are higher."""
KNOWN_UNTIL = "known until"
"""The entry that says how much of the game the lineup and minutes take into account: the start of
the card that filled them in, or `MOST` once the coach has corrected one."""


class Scoreboard:
    """Boxes for one game's clock and score, and for each player's minutes and fouls.

    They begin as they were `saved`. The lineup and the minutes follow the clock, unless they know
    more than the card does. Then only a button writes in them.
    """

    def __init__(
        self, card: Card, saved: Mapping[str, Any], on_change: Callable[[str, Any], None]
    ) -> None:
        self.card = card
        """The latest, from which the players are filled in."""
        self._on_change = on_change
        game = replace(card.game, overtimes=MOST_OVERTIMES)
        self._bounds = [*game.period_starts, game.length]
        halftime = {"period": game.periods // 2 + 1, "left": game.minutes}
        self._entries = defaultdict(int, {**halftime, **saved})
        self._boxes: dict[str, widgets.Widget] = {}

        periods = {game.period_name(at): number for number, at in enumerate(game.period_starts, 1)}
        clock = [
            self._box("period", controls.menu, "Period", options=periods),
            self._box("left", _number, "Minutes left"),
            self._box("seconds", _number, "and seconds", most=59),
        ]
        score = [
            self._box("ours", _number, "Our score"),
            self._box("theirs", _number, "Their score"),
        ]
        cells = [controls.words(text, "label") for text in ("On court now", "Minutes", "Fouls")]
        for name in card.roster.names:
            cells += [
                self._box(f"on_court: {name}", controls.tick, name),
                self._box(f"minutes: {name}", _number, kind=widgets.BoundedFloatText),
                self._box(f"fouls: {name}", _number),
            ]
        self.inputs = [
            widgets.HBox(clock),
            widgets.HBox(score),
            controls.button(FILL_IN, self._fill_in),
            controls.grid("scorebook", cells),
        ]
        self._follow_the_clock()

    @property
    def now(self) -> dict[str, Any]:
        """The parameter `now`. A score of 0 to 0 is taken as not given."""
        lineup = [name for name, is_on in self._column("on_court").items() if is_on]
        score = [self._entries["ours"], self._entries["theirs"]]
        return {
            "period": self._entries["period"],
            "clock": self._minutes_left,
            "score": score if any(score) else None,
            "on_court": lineup,
            "minutes": self._column("minutes"),
            "fouls": self._column("fouls"),
        }

    def _box(self, key: str, control: Any, label: str = "", **options: Any) -> widgets.Widget:
        self._boxes[key] = control(label, self._entries[key], partial(self._set, key), **options)
        return self._boxes[key]

    def _column(self, column: str) -> dict[str, Any]:
        return {name: self._entries[f"{column}: {name}"] for name in self.card.roster.names}

    def _set(self, key: str, value: Any) -> None:
        if value != self._entries[key]:
            self._entries[key] = value
            self._on_change(key, value)
        if key in ("period", "left", "seconds"):
            self._follow_the_clock()
        elif key.startswith(("on_court", "minutes")):
            self._set(KNOWN_UNTIL, MOST)

    @property
    def _minutes_left(self) -> float:
        return self._entries["left"] + self._entries["seconds"] / 60

    def _follow_the_clock(self) -> None:
        if self._entries[KNOWN_UNTIL] <= self.card.start:
            self._fill_in()

    def _fill_in(self) -> None:
        """Write each one's minutes by now, and who is on before any change at this very moment."""
        card = self.card
        start, end = self._bounds[self._entries["period"] - 1 :][:2]
        elapsed = max(end - self._minutes_left, start)
        shares = np.hstack([card.situation.past, card.schedule[:, card.start :]])
        minutes = shares @ (elapsed - np.arange(card.game.length)).clip(0, 1)
        # In an overtime that the card did not foresee, those who closed the game have stayed on.
        minutes += shares[:, -1] * max(elapsed - card.game.length, 0)
        last = np.clip(math.ceil(elapsed) - 1, 0, card.game.length - 1)
        on_court = card.situation.on_court if last < card.start else card.schedule[:, last]
        for name, played, is_on in zip(card.roster.names, minutes, on_court, strict=True):
            self._boxes[f"minutes: {name}"].value = round(float(played), 1)
            self._boxes[f"on_court: {name}"].value = bool(is_on)
        self._set(KNOWN_UNTIL, card.start)


def _number(
    label: str,
    value: float,
    on_change: controls.OnChange,
    most: int = MOST,
    kind: Any = widgets.BoundedIntText,
) -> widgets.Widget:
    box = kind(value, max=most, description=label, continuous_update=True)
    return controls.watched(box, on_change)
