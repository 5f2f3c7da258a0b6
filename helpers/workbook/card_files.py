"""The files that the rotation card's notebook keeps for the bench."""

import codecs
from collections.abc import Mapping

from ..card import report
from ..card.result import Card
from ..plots.card import pdf
from ..tables import csv_bytes, key
from .book import SIMULATED_LABEL, Workbook
from .card_setup import CardSetup

MAX_NAME_LETTERS = 40
"""An opponent's name is cut to this length in the names of files."""


class CardFiles:
    """Holds the pages and tables of a `setup`'s cards for `book.save`, and passes on its notes."""

    def __init__(self, book: Workbook, setup: CardSetup) -> None:
        self._book = book
        self._setup = setup
        is_replanning = "played" in book.files or book.parameters.get("now") is not None
        self.stem = "replanned" if is_replanning else "your_team"
        """How the name of every saved file begins."""
        if setup.is_invented:
            book.say("**This is an invented team.** Set `roster` or `season` to see your own.")

    def keep(self, card: Card) -> None:
        """Hold the page to print, and the card's three tables."""
        self._keep(card, self._setup, self.stem)

    def keep_for_opponents(self, cards: Mapping[str, Card]) -> None:
        """Do as `keep` does for each opponent's card. A number keeps similar names apart."""
        for number, (opponent, setup) in enumerate(self._setup.opponents.items(), 1):
            name = key(opponent)[:MAX_NAME_LETTERS]
            self._keep(cards[opponent], setup, f"{self.stem}_{number}_{name}")

    def _keep(self, card: Card, setup: CardSetup, stem: str) -> None:
        book = self._book
        for note in setup.notes + card.notes:
            book.note(note)
        book.keep(f"figures/{stem}_card.pdf", pdf(card, setup.heading, setup.notes))
        tables = {
            "card": card.table.reset_index(),
            "substitutions": report.substitutions(card),
            "minutes": report.minutes_table(card).reset_index(),
        }
        for part, table in tables.items():
            labelled = table.assign(data=SIMULATED_LABEL) if book.simulated else table
            # Excel shows accents only if the file begins with a byte order mark.
            book.keep(f"data/processed/{stem}_{part}.csv", codecs.BOM_UTF8 + csv_bytes(labelled))
