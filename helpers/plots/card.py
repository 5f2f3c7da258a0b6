"""The rotation card: a chart for the notebook, and one page for the bench."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ..card.planner import Card
from ..card.report import substitutions
from ..card.rivals import Comparison
from . import theme

# In inches. The page is as narrow as A4 and as short as Letter, so it prints whole on either.
PAGE_WIDTH = 8.27
PAGE_HEIGHT = 11
BODY_HEIGHT = 9.1
"""The chart and the list of substitutions share this."""
POINTS_PER_INCH = 72

# As shares of the page, from its bottom left corner.
MARGIN = 0.05
TEXT_WIDTH = 0.9
TITLE_BASELINE = 0.945
CHART_LEFT = 0.04
CHART_WIDTH = 0.92
CHART_TOP = 0.93
BODY_TOP = 0.9

# As shares of the font size, in a monospaced font.
LETTER_WIDTH = 0.61
LINE_HEIGHT = 1.4

FONT_SIZES = np.arange(9.5, 1, -0.25)
"""The sizes to try for the substitutions, in points, largest first."""
LETTERS_BETWEEN_COLUMNS = 2
BAR_HEIGHT = 0.72
"""As a share of a player's row."""
MOST_LABELLED_MINUTES = 24
"""A longer game has room to label only every second minute."""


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


def chart(card: Card, title: str) -> Figure:
    """A row for each player, with a bar for each stint and the total minutes on the right."""
    figure, axes = theme.subplots(size=(8.5, 1.3 + 0.27 * len(card.roster)))
    _draw_rotation(axes, _with_legible_names(card))
    figure.suptitle(textwrap.shorten(_printable(title), width=80), x=0.01, ha="left")
    return figure


def comparison(plans: Comparison, title: str) -> Figure:
    """A bar for the expected total of each plan."""
    figure, axes = theme.subplots(size=(7.5, 2.4))
    colors = plans.totals.index.map(theme.POLICY_COLORS)
    bars = axes.barh(plans.table.index, plans.table, color=colors)
    axes.bar_label(bars, fmt="%.1f", padding=3)
    axes.set(title=title, xlabel="Expected value in a game (not points)")
    axes.margins(x=0.08)
    return figure


def pdf(card: Card, title: str, notes: Sequence[str] = ()) -> bytes:
    """One page: the chart, the substitutions by the game clock, and `notes` at the foot."""
    card = _with_legible_names(card)
    chart_inches = 1 + 0.17 * len(card.roster)
    chart_height = chart_inches / PAGE_HEIGHT
    chart_area = (CHART_LEFT, CHART_TOP - chart_height, CHART_WIDTH, chart_height)
    layout = ConstrainedLayoutEngine(rect=chart_area)
    figure = Figure(figsize=(PAGE_WIDTH, PAGE_HEIGHT), layout=layout)
    _draw_rotation(figure.subplots(), card)

    heading = textwrap.shorten(_printable(title), width=60)
    figure.text(MARGIN, TITLE_BASELINE, heading, size=15, weight="bold")
    value = f"Expected value {card.expected_total:.1f}. Value is the model's measure, not points."
    footer = textwrap.fill(_printable(" ".join([value, *notes])), width=125, max_lines=3)
    figure.text(MARGIN, MARGIN, footer, size=8, color=theme.GREY, va="top")
    _write_substitutions(figure, substitutions(card), chart_inches)

    page = io.BytesIO()
    # Without a date or a version, the same card always gives the same file.
    metadata = {"CreationDate": None, "Creator": None, "Producer": None}
    with mpl.rc_context({"pdf.fonttype": 42}):  # TrueType, so that the text can be searched.
        figure.savefig(page, format="pdf", metadata=metadata)
    return page.getvalue()


def _printable(text: str) -> str:
    """Text with a question mark for each letter that one of the card's two fonts cannot draw."""
    fonts = []
    for family in ("sans-serif", "monospace"):
        file = font_manager.findfont(font_manager.FontProperties(family=[family]))
        fonts.append(font_manager.get_font(file))

    def can_draw(letter: str) -> bool:
        return all(font.get_char_index(ord(letter)) for font in fonts)

    return "".join(letter if can_draw(letter) else "?" for letter in text)


def _with_legible_names(card: Card) -> Card:
    """A name that cannot be drawn in full gains the player's place on the roster, as "No. 7"."""
    names = []
    for number, name in enumerate(card.roster.names, 1):
        printable = _printable(name)
        names.append(name if printable == name else f"No. {number} {printable}")
    return replace(card, roster=replace(card.roster, names=tuple(names)))


def _draw_rotation(axes: Axes, card: Card) -> None:
    game = card.game
    for player, playing in enumerate(card.schedule):
        row = (player - BAR_HEIGHT / 2, BAR_HEIGHT)
        axes.broken_barh(_stints(playing), row, color=theme.POLICY_COLORS["Card"], lw=0)
    for played in game.rests:
        ends_a_period = played % game.minutes == 0
        axes.axvline(played, color=theme.INK, lw=1.2, ls="-" if ends_a_period else ":")
    _label_clock(axes, card)
    _label_players(axes, card)


def _stints(playing: np.ndarray) -> list[tuple[int, int]]:
    """The first minute and the length of each run of True in one player's row."""
    changes = np.flatnonzero(np.diff(playing, prepend=False, append=False))
    return [(start, end - start) for start, end in changes.reshape(-1, 2)]


def _label_clock(axes: Axes, card: Card) -> None:
    game = card.game
    minute = np.arange(game.length)
    into_period = minute % game.minutes
    step = 1 if game.length <= MOST_LABELLED_MINUTES else 2
    is_labelled = into_period % step == 0
    minutes_left = game.minutes - into_period
    axes.set_xticks(minute[is_labelled], minutes_left[is_labelled].astype(str), size=8)
    axes.set_xticks(minute, minor=True)
    axes.set(xlim=(0, game.length), xlabel="Minutes left in the period", axisbelow=True)
    axes.grid(axis="x", which="both", color=theme.LIGHT)


def _label_players(axes: Axes, card: Card) -> None:
    rows = range(len(card.roster))
    axes.set_yticks(rows, card.roster.names, size=9)
    axes.set_ylim(len(rows) - 0.4, -0.6)  # The first player is at the top.
    axes.tick_params(left=False)
    totals = axes.secondary_yaxis("right")
    totals.set_yticks(rows, [f"{minutes} min" for minutes in card.schedule.sum(axis=1)], size=9)
    totals.tick_params(right=False)


def _write_substitutions(figure: Figure, changes: pd.DataFrame, chart_inches: float) -> None:
    """List the changes in columns, in the space below the chart."""
    width = TEXT_WIDTH * PAGE_WIDTH * POINTS_PER_INCH
    height = (BODY_HEIGHT - chart_inches) * POINTS_PER_INCH
    size, columns = _fit_columns(changes, width, height)
    for place, lines in enumerate(columns):
        left = MARGIN + TEXT_WIDTH * place / len(columns)
        for row, line in enumerate(lines):
            inches_down = chart_inches + row * size * LINE_HEIGHT / POINTS_PER_INCH
            baseline = BODY_TOP - inches_down / PAGE_HEIGHT
            weight = "bold" if line.startswith("Period") else "normal"
            figure.text(left, baseline, line, size=size, family="monospace", weight=weight)


def _fit_columns(
    changes: pd.DataFrame, width: float, height: float
) -> tuple[float, list[list[str]]]:
    """The largest font size at which two or three columns fit the space, and their lines.

    The size, `width` and `height` are in points.
    """
    for size in FONT_SIZES:
        for count in (2, 3):
            letters = int(width / count / size / LETTER_WIDTH) - LETTERS_BETWEEN_COLUMNS
            columns: list[list[str]] = [[]]
            for paragraph in _paragraphs(changes, letters):
                lines_needed = len(columns[-1]) + len(paragraph)
                if lines_needed * size * LINE_HEIGHT > height:
                    columns.append([])
                columns[-1] += paragraph
            if len(columns) <= count:
                empty_columns: list[list[str]] = [[]] * (count - len(columns))
                return size, columns + empty_columns
    raise ValueError("The substitutions do not fit on a page; shorten the players' names.")


def _paragraphs(changes: pd.DataFrame, letters: int) -> Iterator[list[str]]:
    """The lines of each period's start and of each change, which must not be split up."""

    def wrap(lead: str, names: str) -> list[str]:
        return textwrap.wrap(names, letters, initial_indent=lead, subsequent_indent=" " * len(lead))

    for period, rows in changes.groupby("period"):
        start, *later = rows.to_dict("records")
        yield [f"Period {period}", *wrap("start     ", start["on court"])]
        for change in later:
            coming_on = wrap(f"{change['clock']:>5} in  ", change["in"])
            going_off = wrap("      out ", change["out"])
            yield coming_on + going_off
