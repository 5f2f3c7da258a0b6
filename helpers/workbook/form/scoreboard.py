"""The form's account of the game so far, filled in from a card for the coach to correct."""

import math
from typing import Any

import ipywidgets as widgets
import numpy as np

from ...card import report
from ...card.result import Card
from . import controls

MOST_POINTS = 250
MOST_FOULS = 9
"""For a league in which nobody fouls out."""


class Scoreboard:
    """The clock, the score, and each player's minutes and fouls, for one roster and one league."""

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
