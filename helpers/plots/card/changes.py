"""The page's table: a row for each stoppage, with who replaces whom and the lineup after it."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

import numpy as np

from ...card import report
from ...card.result import Card
from .. import theme
from . import lettering
from .canvas import Box, Canvas

# In units of the font size.
LINE_HEIGHT = 1.16
GAP = 0.8
"""Between columns."""
LEAST_PADDING = 0.1
MOST_PADDING = 0.7
"""Between rows."""

FONT_SIZES = np.arange(11, 1, -0.25)
"""The sizes to try, in points, largest first."""
HEADING_SIZE = 8
RULE = "#C8C8C8"
COMING_ON = "#D5E8F5"


class Fit(NamedTuple):
    """A way to set the table."""

    size: float
    pairs_in_line: int


class ChangeTable:
    """A player who comes on takes the column of the one who goes off, and is in bold there."""

    def __init__(self, card: Card, names: list[str], lineup_names: list[str]) -> None:
        self._card = card
        self._names = names
        self._lineup_names = lineup_names
        self._changes = report.changes(card)

        def widest(texts: Iterable[str], bold: bool = True) -> float:
            return max((lettering.width(text, bold) for text in texts), default=0)

        pairs = [pair for change in self._changes for pair in change.pairs]
        places = zip(*(change.lineup for change in self._changes), strict=True)
        last_period = report.period_name(card.game, card.game.length - 1)
        self._period_width = lettering.width(last_period, bold=True) + GAP / 2
        self._clock_width = lettering.width(f"{card.game.minutes}:00", bold=True)
        self._mark_width = lettering.width("T") + 1.5 * GAP
        self._coming_width = widest(names[pair.coming] for pair in pairs) + GAP / 2
        going_width = widest((f"for {names[pair.going]}" for pair in pairs), bold=False)
        self._pair_width = self._coming_width + going_width + GAP
        place_widths = [widest(lineup_names[player] for player in place) for place in places]
        self._place_widths = np.array(place_widths) + GAP

    def fit(self, width: float, height: float) -> Fit:
        """The largest font at which the table fits, with as few pairs in a line as that allows."""
        for size in FONT_SIZES:
            for pairs_in_line in range(1, self._card.game.on_court + 1):
                is_narrow_enough = size * self._width(pairs_in_line) <= width
                if is_narrow_enough and size * self._height(pairs_in_line) <= height:
                    return Fit(size, pairs_in_line)
        raise ValueError("The substitutions do not fit on a page. Set max_stoppages lower.")

    def _width(self, pairs_in_line: int) -> float:
        when = self._period_width + self._clock_width + self._mark_width
        return when + pairs_in_line * self._pair_width + self._place_widths.sum()

    def _height(self, pairs_in_line: int) -> float:
        return (self._row_heights(pairs_in_line) + LEAST_PADDING).sum()

    def _row_heights(self, pairs_in_line: int) -> np.ndarray:
        """Those of the headings and then of each stoppage, without padding."""
        lines = [max(ceil(len(change.pairs) / pairs_in_line), 1) for change in self._changes]
        return LINE_HEIGHT * np.array([1, *lines])

    def draw(self, canvas: Canvas, area: Box) -> None:
        """Draw the table across an area, from its top."""
        left, top, right, bottom = area
        fit = self.fit(right - left, bottom - top)
        size = fit.size
        heights = size * self._row_heights(fit.pairs_in_line)
        padding = min((bottom - top - heights.sum()) / len(heights), size * MOST_PADDING)
        edges = top + np.cumsum([0, *(heights + padding)])
        first_lines = edges[:-1] + (padding + size * LINE_HEIGHT) / 2

        clock_right = left + size * (self._period_width + self._clock_width)
        pairs_left = clock_right + size * self._mark_width
        spare = right - left - size * self._width(fit.pairs_in_line)
        place_widths = size * self._place_widths + spare / (len(self._place_widths) + 1)
        place_edges = right - place_widths.sum() + np.cumsum([0, *place_widths])

        headings = {left: "Clock", pairs_left: "Who replaces whom"}
        if not any(change.pairs for change in self._changes):
            del headings[pairs_left]
        headings[place_edges[0] + size * GAP / 2] = "On court"
        for x, heading in headings.items():
            canvas.text(x, first_lines[0], heading, min(size, HEADING_SIZE), color=theme.GREY)

        shaded = []
        rows = zip(self._changes, first_lines[1:], edges[1:-1], edges[2:], strict=True)
        for change, middle, row_top, row_bottom in rows:
            self._write_clock(canvas, change, left, clock_right, middle, size)
            self._write_pairs(canvas, change, pairs_left, middle, fit)
            coming = [pair.coming for pair in change.pairs]
            for place, player in enumerate(change.lineup):
                x = place_edges[place] + size * GAP / 2
                canvas.text(x, middle, self._lineup_names[player], size, bold=player in coming)
                if player in coming:
                    shaded.append((place_edges[place], row_top, place_edges[place + 1], row_bottom))
        canvas.boxes(shaded, COMING_ON)
        canvas.lines([(left, y, right, y) for y in edges[1:]], RULE, 0.4)
        openings = edges[1:-1][[self._opens_a_period(change) for change in self._changes]]
        canvas.lines([(left, y, right, y) for y in openings], theme.INK, 1)

    def _opens_a_period(self, change: report.Change) -> bool:
        is_first = change.minute == self._card.start
        return is_first or change.minute % self._card.game.minutes == 0

    def _write_clock(
        self,
        canvas: Canvas,
        change: report.Change,
        left: float,
        right: float,
        middle: float,
        size: float,
    ) -> None:
        game = self._card.game
        if change.minute == self._card.start > 0:
            canvas.text(right, middle, "NOW", size, bold=True, color=theme.RED, align="right")
        else:
            clock = report.clock(game, change.minute)
            canvas.text(right, middle, clock, size, bold=True, align="right")
        if self._opens_a_period(change):
            canvas.text(left, middle, report.period_name(game, change.minute), size, bold=True)
        if change.minute in game.timeouts:
            canvas.text(right + size * GAP / 2, middle, "T", size, color=theme.GREY)

    def _write_pairs(
        self, canvas: Canvas, change: report.Change, left: float, middle: float, fit: Fit
    ) -> None:
        # The two names are written apart: together, a right-to-left script would swap them.
        for number, pair in enumerate(change.pairs):
            line, column = divmod(number, fit.pairs_in_line)
            x = left + fit.size * column * self._pair_width
            y = middle + fit.size * line * LINE_HEIGHT
            canvas.text(x, y, self._names[pair.coming], fit.size, bold=True)
            x += fit.size * self._coming_width
            canvas.text(x, y, f"for {self._names[pair.going]}", fit.size)
