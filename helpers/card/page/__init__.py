"""The one sheet that a coach takes to the bench.

This file lays out the page, and sets its table of substitutions.

rotation_chart  who plays when, which the notebooks show too
lettering       fonts, widths and short names for users' text, and the canvas that it goes on
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...plots import theme
from .. import report
from ..result import Card
from . import lettering, rotation_chart
from .lettering import Canvas, Labels

# In points. The page is as narrow as A4 and as short as Letter, so it prints whole on either.
PAGE_WIDTH = 595
PAGE_HEIGHT = 792
MARGIN = 28
RIGHT = PAGE_WIDTH - MARGIN
WIDTH = RIGHT - MARGIN
SPACE = 6
"""Between the parts of the page, and around the text in a cell."""
TITLE_SIZE = 17
TEXT_SIZE = 9.5
LINE = 15
FOOT_SIZE = 8
FOOT_LINE = 10.4
FOOT_INDENT = 52
MOST_LINES = 6
"""In one paragraph at the foot."""

CLOCK_WIDTH = 74
LARGEST_SIZE = 11
LEGIBLE_SIZE = 6.5
TWO_LINES = 2.4
"""The height of a row of the table that has "for Okafor" under a name, in units of its font."""
ROW_SHARE = 1.8
"""The height of such a row, against one of the chart."""
RULE = "#C8C8C8"
COMING_ON = "#D5E8F5"
USUAL_FOUL_LIMIT = 5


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


def draw_page(card: Card, heading: Heading, notes: Sequence[str] = ()) -> Canvas:
    """One page: the chart with backups and fouls, the changes, suggestions, rules and `notes`."""
    labels = Labels(card.roster)
    canvas = Canvas(PAGE_WIDTH, PAGE_HEIGHT)
    top = _write_head(canvas, card, heading)
    bottom = _write_foot(canvas, _small_print(card, labels, notes)) - SPACE

    short = dict(zip(card.roster.names, labels.short, strict=True))
    limit = card.game.foul_limit or USUAL_FOUL_LIMIT
    columns = rotation_chart.columns(card, labels.short).drop(columns="fouls", errors="ignore")
    columns["backup"] = [short.get(card.backups.get(name, ""), "").strip() for name in short]
    columns["fouls"] = [("☒" * int(fouls)).ljust(limit, "☐") for fouls in card.situation.fouls]
    columns = columns[~card.absent | (card.minutes > 0)]

    changes = report.changes(card)
    room = bottom - top - rotation_chart.TRIMMINGS - LINE
    row = room / (len(columns) + ROW_SHARE * len(changes))
    if ROW_SHARE * row < TWO_LINES * LEGIBLE_SIZE:  # Then each row of the table has one line.
        row = room / (len(columns) + len(changes))
    divide = rotation_chart.draw(canvas, card, columns, MARGIN, top, RIGHT, row)
    _draw_changes(canvas, card, changes, labels.short, divide + LINE, bottom)
    return canvas


def _write_head(canvas: Canvas, card: Card, heading: Heading) -> float:
    """Write the teams, the date and the card's main figures, and return where they end."""
    middle = MARGIN + TITLE_SIZE / 2
    aside = " · ".join(filter(None, [card.game.name, heading.date]))
    canvas.text(RIGHT, middle, aside, TEXT_SIZE, align="right", room=WIDTH / 3)
    room = WIDTH - min(TEXT_SIZE * lettering.width(aside), WIDTH / 3) - SPACE
    size = np.clip((room - 1) / lettering.width(heading.title, True), LARGEST_SIZE, TITLE_SIZE)
    canvas.text(MARGIN, middle, heading.title, size, bold=True, room=room)

    middle += LINE + SPACE
    if card.start:
        now = report.state_of_play(card)
        canvas.text(MARGIN, middle, now, TEXT_SIZE + 1, bold=True, color=theme.RED)
        middle += LINE
    canvas.text(MARGIN, middle, report.summary(card), TEXT_SIZE, room=WIDTH)
    return middle + 2 * SPACE


def _small_print(card: Card, labels: Labels, notes: Sequence[str]) -> dict[str, list[str]]:
    """The paragraphs at the foot of the page, by their headings."""
    remarks = [labels.note, *notes, *card.notes, report.scale(card) if card.shows_margin else ""]
    return {
        "Changed" if card.asked.take_suggestions else "Try": list(map(str, card.suggestions)),
        "Out" if card.start else "Absent": ["; ".join(labels.full[card.absent])],
        "Rules": ["; ".join(card.rules_used)],
        "Notes": [" ".join(remarks)],
    }


def _write_foot(canvas: Canvas, paragraphs: dict[str, list[str]]) -> float:
    """Write paragraphs upwards from the foot of the page, and return where they begin."""
    top: float = PAGE_HEIGHT - MARGIN
    room = (WIDTH - FOOT_INDENT) / FOOT_SIZE
    for heading, texts in reversed(paragraphs.items()):
        lines = [line for text in texts for line in lettering.wrapped(text, room)]
        if len(lines) > MOST_LINES:
            lines[MOST_LINES - 1 :] = ["… There is no room here for the rest."]
        if lines:
            top -= len(lines) * FOOT_LINE + SPACE / 3
            middles = top + (np.arange(len(lines)) + 0.5) * FOOT_LINE
            canvas.text(MARGIN, middles[0], heading, FOOT_SIZE, bold=True)
            canvas.text(MARGIN + FOOT_INDENT, middles, lines, FOOT_SIZE)
    return top


def _draw_changes(
    canvas: Canvas,
    card: Card,
    changes: list[report.Change],
    names: np.ndarray,
    top: float,
    bottom: float,
) -> None:
    """A row for each stoppage, with the lineup after it.

    A player who comes on takes the column of the one who goes off, and is shaded there.
    """
    game = card.game
    row = min((bottom - top) / len(changes), (TWO_LINES + 0.4) * LARGEST_SIZE)
    lefts, cell = np.linspace(MARGIN + CLOCK_WIDTH, RIGHT, game.on_court, False, retstep=True)
    room = cell - SPACE
    widest = max(lettering.width(name, bold=True) for name in names[card.minutes > 0])
    size = min(max(row / TWO_LINES, LEGIBLE_SIZE), row / 1.15, room / widest, LARGEST_SIZE)
    has_two_lines = row / TWO_LINES >= size

    headings = ["Clock", "On court. A player who is shaded comes on, for the one above"]
    canvas.text([MARGIN, lefts[0] + SPACE / 2], top - SPACE, headings, FOOT_SIZE, color=theme.GREY)
    for minute, replacements, lineup in changes:
        middle = top + row / 2
        first_line = middle - has_two_lines * size / 2
        for going, coming in replacements.items():
            left = lefts[lineup.index(coming)]
            canvas.lines(left, middle, left + cell, middle, COMING_ON, row)
            # The two names are written apart: together, a right-to-left script would swap them.
            indent = 0 if has_two_lines else size * lettering.width(f"{names[coming]} ", True)
            second_line = first_line + has_two_lines * size * 1.1
            x = left + SPACE / 2 + indent
            words = f"for {names[going].strip()}"
            canvas.text(x, second_line, words, max(0.85 * size, LEGIBLE_SIZE), room=room - indent)
        is_new = np.isin(lineup, list(replacements.values()))
        canvas.text(lefts + SPACE / 2, first_line, names[lineup], size, bold=is_new)

        clock = game.clock(minute)
        color = theme.INK
        if minute == card.start > 0:
            clock, color = "NOW", theme.RED
        canvas.text(lefts[0] - 2 * SPACE, first_line, clock, size, True, color, align="right")
        if minute in game.timeouts:
            canvas.text(lefts[0] - 1.5 * SPACE, first_line, "T", size, color=theme.GREY)
        if minute in (card.start, *game.period_starts):
            canvas.text(MARGIN, first_line, game.period_name(minute), size, bold=True)
            canvas.lines(MARGIN, top, RIGHT, top, theme.INK, 1)
        top += row
        canvas.lines(MARGIN, top, RIGHT, top, RULE, 0.4)
