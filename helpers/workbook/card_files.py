"""The files of the rotation card's notebook: which it reads, and what it keeps for the bench."""

import codecs
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .. import paths
from ..card import report
from ..card.planner import Card
from ..card.rivals import Rival
from ..card.rotation_file import read_rotation
from ..fatigue.game import Game
from ..fatigue.roster import Roster
from ..plots.card import pdf
from ..tables import csv_bytes, key
from .book import Workbook

TEMPLATE_MINUTES = 40
"""The length of the game that the invented team's rotation covers."""
MAX_NAME_LETTERS = 40
"""An opponent's name is cut to this length in the names of files."""


class CardFiles:
    """The coach's files as `book`'s parameters name them, or else those of the invented team."""

    def __init__(self, book: Workbook) -> None:
        self._book = book
        self._played = book.files.get("played")
        self._current_rotation = book.files.get("current_rotation")
        self.roster: Path = book.files.get("roster", paths.TEMPLATES / "roster.csv")
        self.title = "Re-planned card" if self._played else "Rotation card"
        self.stem = "replanned" if self._played else "your_team"
        """How the name of every saved file begins."""
        if "roster" not in book.files:
            self._use_the_invented_team()

    def _use_the_invented_team(self) -> None:
        self.title += " (invented team)"
        self._book.say("**This is an invented team.** Set `roster` to see your own.")
        parameters = self._book.parameters
        is_as_long = parameters["periods"] * parameters["minutes"] == TEMPLATE_MINUTES
        if is_as_long and not parameters["absent"] and self._current_rotation is None:
            self._current_rotation = paths.TEMPLATES / "rotation.csv"

    def played(self, roster: Roster, game: Game) -> np.ndarray | None:
        """(players, minutes so far) bool if the coach is re-planning, and otherwise None."""
        if self._played is None:
            return None
        return read_rotation(self._played, roster, game, whole=False)

    def current_rotation(self, roster: Roster, game: Game) -> Rival | None:
        """The rotation that the coach uses now, if one was given."""
        if self._current_rotation is None:
            return None
        return Rival("Current rotation", read_rotation(self._current_rotation, roster, game))

    def keep(self, card: Card) -> None:
        """Hold the page to print, and the card's three tables, for `book.save`."""
        self._keep(card, self.stem, self.title)

    def keep_for_opponents(self, cards: Mapping[Any, Card]) -> None:
        """Do as `keep` does for each opponent's card. A number keeps similar names apart."""
        for number, (opponent, card) in enumerate(cards.items(), 1):
            name = key(str(opponent))[:MAX_NAME_LETTERS]
            self._keep(card, f"{self.stem}_{number}_{name}", f"{self.title}: {opponent}")

    def _keep(self, card: Card, stem: str, title: str) -> None:
        book = self._book
        book.keep(f"figures/{stem}_card.pdf", pdf(card, title, book.notes))
        tables = {
            "card": report.grid(card).reset_index(),
            "substitutions": report.substitutions(card),
            "minutes": report.minutes(card).reset_index(),
        }
        for part, table in tables.items():
            # Excel shows accents only if the file begins with a byte order mark.
            book.keep(f"data/processed/{stem}_{part}.csv", codecs.BOM_UTF8 + csv_bytes(table))
