"""The one sheet that a coach takes to the bench."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...card import report
from ...card.result import Card
from .. import theme
from . import lettering
from .canvas import Canvas
from .changes import ChangeTable
from .labels import Labels
from .rotation import Rotation

# In points. The page is as narrow as A4 and as short as Letter, so it prints whole on either.
PAGE_WIDTH = 595
PAGE_HEIGHT = 792
MARGIN = 28
WIDTH = PAGE_WIDTH - 2 * MARGIN
RIGHT = PAGE_WIDTH - MARGIN
SPACE = 6
"""Between the parts of the page."""
TITLE_SIZE = 17
TEXT_SIZE = 9.5
FOOT_SIZE = 7.5
FOOT_INDENT = 46
ROW_HEIGHTS = np.arange(16, 8.9, -1)
"""Those to try for the chart, which gives up room until the table's font is comfortable."""
COMFORTABLE_SIZE = 9
LEGIBLE_SIZE = 7
"""Below this, the table shortens the names in its lineups."""

LINE_HEIGHT = 1.3
"""As a share of the font size."""
MOST_LINES = 5
"""In one paragraph at the foot."""


class Heading(NamedTuple):
    """Which game a card is for. Any part may be blank."""

    team: str = ""
    opponent: str = ""
    date: str = ""

    @property
    def title(self) -> str:
        """Such as "Rovers vs Harbour"."""
        team = self.team or "Rotation card"
        return f"{team} vs {self.opponent}" if self.opponent else team


def pdf(card: Card, heading: Heading, notes: Sequence[str] = ()) -> bytes:
    """One page: the chart, the substitutions by the game clock, the rules, and `notes`."""
    return draw_page(card, heading, notes).pdf()


def draw_page(card: Card, heading: Heading, notes: Sequence[str] = ()) -> Canvas:
    """The page, before it becomes a file."""
    labels = Labels(card.roster)
    canvas = Canvas(PAGE_WIDTH, PAGE_HEIGHT)
    top = _write_head(canvas, card, heading) + SPACE
    bottom = _write_foot(canvas, _small_print(card, labels, notes)) - SPACE

    rotation = Rotation(card, labels)
    table = ChangeTable(card, labels.short, labels.short)
    most_room = bottom - top - rotation.height(ROW_HEIGHTS[-1]) - SPACE
    if table.fit(WIDTH, most_room).size < LEGIBLE_SIZE:
        table = ChangeTable(card, labels.short, labels.shortest)
    good_enough = min(COMFORTABLE_SIZE, table.fit(WIDTH, PAGE_HEIGHT).size)
    for row_height in ROW_HEIGHTS:
        divide = top + rotation.height(row_height)
        if table.fit(WIDTH, bottom - divide - SPACE).size >= good_enough:
            break
    rotation.draw(canvas, (MARGIN, top, RIGHT, divide))
    table.draw(canvas, (MARGIN, divide + SPACE, RIGHT, bottom))
    return canvas


def _write_head(canvas: Canvas, card: Card, heading: Heading) -> float:
    """Write the teams, the date and the card's main figures, and return where they end."""
    date = lettering.clipped(heading.date, WIDTH / 3 / TEXT_SIZE)
    aside = " · ".join(filter(None, [card.game.name, date]))
    room = WIDTH - TEXT_SIZE * (lettering.width(aside) + 1)
    size = np.clip(room / lettering.width(heading.title, bold=True), TEXT_SIZE + 1, TITLE_SIZE)
    title = lettering.clipped(heading.title, room / size + 0.01, bold=True)
    middle = MARGIN + TITLE_SIZE / 2
    canvas.text(MARGIN, middle, title, size, bold=True)
    canvas.text(RIGHT, middle, aside, TEXT_SIZE, align="right")

    middle += TITLE_SIZE + 2
    if card.start:
        now = report.state_of_play(card)
        canvas.text(MARGIN, middle, now, TEXT_SIZE + 1, bold=True, color=theme.RED)
        middle += (TEXT_SIZE + 2) * LINE_HEIGHT
    summary = lettering.clipped(report.summary(card), WIDTH / TEXT_SIZE)
    canvas.text(MARGIN, middle, summary, TEXT_SIZE)
    return middle + TEXT_SIZE / 2


def _small_print(card: Card, labels: Labels, notes: Sequence[str]) -> dict[str, str]:
    """The paragraphs at the foot of the page, by their headings."""

    def names(mask: np.ndarray) -> str:
        return "; ".join(labels.full[player] for player in np.flatnonzero(mask))

    remarks = [*notes, *card.notes, report.scale(card)]
    if labels.are_places:
        remarks.insert(0, "A number in brackets is the player's place on the roster.")
    clock = f"{card.game.periods} × {card.game.minutes} minutes"
    paragraphs = {
        "Out" if card.start else "Absent": names(card.absent),
        "Reserves": names(~card.absent & ~report.takes_part(card)),
        "Rules": "; ".join([clock, *card.rules_used]),
        "Notes": " ".join(remarks).strip(),
    }
    return {heading: text for heading, text in paragraphs.items() if text}


def _write_foot(canvas: Canvas, paragraphs: dict[str, str]) -> float:
    """Write paragraphs upwards from the foot of the page, and return where they begin."""
    line_height = FOOT_SIZE * LINE_HEIGHT
    top = float(PAGE_HEIGHT - MARGIN)
    for heading, text in reversed(paragraphs.items()):
        lines = lettering.wrapped(text, (WIDTH - FOOT_INDENT) / FOOT_SIZE)
        if len(lines) > MOST_LINES:
            lines = [*lines[: MOST_LINES - 1], "… There is no room here for the rest."]
        top -= len(lines) * line_height
        canvas.text(MARGIN, top + line_height / 2, heading, FOOT_SIZE, bold=True)
        for number, line in enumerate(lines):
            canvas.text(MARGIN + FOOT_INDENT, top + (number + 0.5) * line_height, line, FOOT_SIZE)
    return top
