"""The chart of a card: a row for each player, and a bar for each stint."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...plots import theme
from .. import report
from ..result import Card
from . import lettering
from .lettering import DIGIT_SPACE, Canvas, Labels

# In points.
NOTEBOOK_WIDTH = 600
NOTEBOOK_MARGIN = 8
TITLE_HEIGHT = 26
TALLEST_ROW = 16
AXIS_HEIGHT = 24
"""Above the rows, for the periods and the clock."""
KEY_HEIGHT = 14
"""Below the rows."""
TRIMMINGS = AXIS_HEIGHT + KEY_HEIGHT
SMALL = 7
LARGEST_NAME = 9.5
GAP = 7
"""Between columns."""
CLOCK_SPACING = 15
"""The least distance between two readings of the clock."""

FILLED = 0.8
"""The share of a player's row that his name and his bars fill."""
TEXT_SHARE = 0.45
"""The most of the chart's width that text may take."""
BARS = ""
"""The heading of the column in which the bars are drawn."""
PAST = "#B4B4B4"


def chart(card: Card, title: str) -> Figure:
    """The chart by itself, of those who play, under a title."""
    playing = columns(card, Labels(card.roster).full)[card.minutes > 0]
    height = TITLE_HEIGHT + TRIMMINGS + TALLEST_ROW * len(playing) + NOTEBOOK_MARGIN
    canvas = Canvas(NOTEBOOK_WIDTH, height)
    right = NOTEBOOK_WIDTH - NOTEBOOK_MARGIN
    canvas.text(NOTEBOOK_MARGIN, TITLE_HEIGHT / 2, title, 12, room=right - NOTEBOOK_MARGIN)
    draw(canvas, card, playing, NOTEBOOK_MARGIN, TITLE_HEIGHT, right, TALLEST_ROW)
    return canvas.figure


def columns(card: Card, names: np.ndarray) -> pd.DataFrame:
    """The text on either side of the `BARS`, by each player's place on the roster."""
    counts = report.minutes_table(card).reset_index(drop=True)
    counts = counts.drop(columns=["stints", "minutes"] if card.start else "stints")
    positions = [lettering.clipped(text, room=4) for text in report.positions(card.roster) or ()]
    players = pd.DataFrame({"player": names, "pos": positions or None, BARS: ""})
    return players.dropna(axis=1).join(counts.map(lambda count: f"{count:{DIGIT_SPACE}>2.0f}"))


def draw(
    canvas: Canvas,
    card: Card,
    texts: pd.DataFrame,
    left: float,
    top: float,
    right: float,
    row: float,
) -> float:
    """Draw the chart with some rows of its `columns`, and return where it ends.

    On a re-plan the past is grey, or blank if it is not known.
    """
    row = min(row, TALLEST_ROW)
    edges = top + AXIS_HEIGHT + row * np.arange(len(texts) + 1)
    middles = edges[1:] - row / 2
    top, bottom = edges[[0, -1]]

    widths = texts.map(lettering.width).max()
    size = min(FILLED * row, LARGEST_NAME, TEXT_SHARE * (right - left) / widths.sum())
    widths = np.maximum(size * widths, SMALL * texts.columns.map(lettering.width)) + GAP
    widths[BARS] += right + GAP - left - widths.sum()
    lefts = left + widths.cumsum() - widths
    canvas.text(lefts, top - SMALL * FILLED, texts.columns, SMALL, color=theme.GREY)
    canvas.text(lefts, middles[:, None], texts, size)
    canvas.lines(left, edges, right, edges, theme.LIGHT, 0.5)

    game = card.game
    x = lefts[BARS] + np.linspace(0, widths[BARS] - GAP, game.length + 1)  # by minutes played
    canvas.lines(x, top, x, bottom, theme.LIGHT, 0.5)
    for player, middle in zip(texts.index, middles, strict=True):
        past = np.flatnonzero(card.schedule[player, : card.start])
        canvas.lines(x[past], middle, x[past + 1], middle, PAST, FILLED * row)
        for stint in card.stints[player]:
            start, stop = x[[stint.start, stint.stop]]
            canvas.lines(start, middle, stop, middle, theme.BLUE, FILLED * row)
            canvas.text(start + 2, middle, len(stint), SMALL, color="white", room=stop - start - 2)
    _draw_clock(canvas, card, x, top, bottom)
    canvas.text(left, bottom + SMALL, _key(card), SMALL, color=theme.GREY)
    return bottom + KEY_HEIGHT


def _draw_clock(canvas: Canvas, card: Card, x: np.ndarray, top: float, bottom: float) -> None:
    """The periods, the timeouts, the clock and, on a re-plan, the present."""
    game = card.game
    ends = [*game.period_starts, game.length]
    canvas.lines(x[ends], top, x[ends], bottom, theme.INK, 1)
    timeouts = x[list(game.timeouts)]
    canvas.lines(timeouts, top, timeouts, bottom, theme.INK, 0.7, ":")

    middle = top - SMALL * FILLED
    now = -np.inf
    if card.start:
        now = x[card.start]
        canvas.lines(now, top, now, bottom, theme.RED, 2)
        canvas.text(now, middle, "NOW", SMALL, True, theme.RED, align="center")
    steps = (step for step in range(1, game.minutes) if game.minutes % step == 0)
    step = next((step for step in steps if x[step] - x[0] >= CLOCK_SPACING), game.minutes)
    for start, end in pairwise(ends):
        centre = x[[start, end]].mean()
        canvas.text(
            centre, top - AXIS_HEIGHT + SMALL, game.period_name(start), 8, True, align="center"
        )
        played = np.arange(start, end, step)
        played = played[abs(x[played] - now) >= CLOCK_SPACING]
        canvas.text(x[played], middle, end - played, SMALL, align="center")


def _key(card: Card) -> str:
    key = "The clock counts down. Each bar is a stint, with its minutes."
    if card.game.timeouts:
        key += " Dotted lines are timeouts (T)."
    if np.any(card.roster.position_inferred):
        key += " A position with “?” is a guess."
    if card.schedule[:, : card.start].any():
        key += " Grey has been played."
    return key
