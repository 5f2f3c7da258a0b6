"""Users' text as print: which font draws it, how to make it fit, and the canvas that it goes on.

Widths are in units of the font size, of which a letter takes about two thirds.
"""

import io
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import inf

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from ...game import Squad
from ...names import SUFFIXES, name_key
from ...plots import theme

FONT = "DejaVu Sans"
"""It comes with matplotlib, so a page looks the same on every machine."""
MEASURING_SIZE = 100
DIGIT_SPACE = "\N{FIGURE SPACE}"
"""As wide as a digit, so that it lines numbers up."""

# In units of the font size.
FULL_WIDTH = 17
SHORT_WIDTH = 7.5
SURNAME_WIDTH = 9.5
"""Enough for Antetokounmpo or Williams-Goss."""
CAPITAL_HEIGHT = 0.73

POINTS_PER_INCH = 72


def drawable(text: str) -> str:
    """The text on one line, with a question mark for each letter that no font has."""
    one_line = re.sub(r"[\t\r\n]+", " ", text)
    return "".join(letter if _family_with(letter) else "?" for letter in one_line)


def font(text: str, size: float, bold: bool) -> FontProperties:
    """Our own font, with installed ones for the letters that it lacks. Those may have no bold."""
    families = list(dict.fromkeys([FONT, *filter(None, map(_family_with, text))]))
    weight = "bold" if bold and families == [FONT] else "normal"
    return FontProperties(family=families, size=size, weight=weight)


def width(text: str, bold: bool = False) -> float:
    """The width of a text on one line."""
    return sum(_letter_width(letter, bold) for letter in drawable(text))


def clipped(text: str, room: float, bold: bool = False) -> str:
    """As much of a text as fits, with an ellipsis if that is not all of it."""
    if width(text, bold) <= room:
        return text
    kept = 0
    while width(text[: kept + 1] + "…", bold) <= room:
        kept += 1
    return text[:kept].rstrip() + "…" if kept else ""


def wrapped(text: str, room: float) -> list[str]:
    """A text in lines that fit."""
    lines: list[str] = []
    for word in text.split():
        if lines and width(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(clipped(word, room))
    return lines


@cache
def _letter_width(letter: str, bold: bool) -> float:
    def measure(text: str) -> float:
        properties = font(letter, MEASURING_SIZE, bold)
        return text_to_path.get_text_width_height_descent(text, properties, ismath=False)[0]

    # Between two bars, a letter's width includes the space on each side of it.
    return (measure(f"|{letter}|") - measure("||")) / MEASURING_SIZE


@cache
def _family_with(letter: str) -> str | None:
    """The family of fonts that can draw a letter: our own if it can, or else the first that can."""
    if _has(font_manager.findfont(FontProperties(family=[FONT], weight="bold")), letter):
        return FONT  # Its bold has fewer letters than its regular.
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda entry: entry.name):
        is_regular = (entry.style, entry.weight) == ("normal", 400)
        # matplotlib's other fonts are for mathematics, and a "last resort" draws only boxes.
        is_for_text = not entry.fname.startswith(mpl.get_data_path()) and "Last" not in entry.name
        if is_regular and is_for_text and entry.name != FONT and _has(entry.fname, letter):
            return entry.name
    return None


def _has(font_file: str, letter: str) -> bool:
    return font_manager.get_font(font_file).get_char_index(ord(letter)) > 0


# Players' names, short enough to fit and still told apart


class Labels:
    """Each player's number, if any, and name: in `full`, and `short`.

    If two players would look alike, or a name cannot be drawn, and shirts do not settle the
    matter, every player is numbered by place on the roster, and `note` says so.
    """

    def __init__(self, roster: Squad) -> None:
        names = _short_names(roster.names)
        numbers = roster.numbers or [""] * len(roster)
        drawn = list(zip(numbers, map(drawable, names), strict=True))
        is_illegible = any("?" in name and not shirt for shirt, name in drawn)
        self.note = ""
        if is_illegible or len(set(drawn)) < len(roster):
            numbers = [f"({place + 1})" for place in range(len(roster))]
            self.note = "A number in brackets is the player's place on the roster."
        digits = max(map(len, numbers))
        prefixes = np.array([f"{number:{DIGIT_SPACE}>{digits}} ".lstrip(" ") for number in numbers])
        self.full = prefixes + [clipped(name, FULL_WIDTH) for name in roster.names]
        self.short = prefixes + names


def _short_names(names: Sequence[str]) -> list[str]:
    """The names whole if all of them fit. Otherwise surnames, with first names where needed."""
    if all(width(name, bold=True) <= SHORT_WIDTH for name in names):
        return list(names)
    parts = [_first_and_surname(name) for name in names]
    surnames = Counter(surname for _, surname in parts)
    initialled = Counter((first[:1], surname) for first, surname in parts)
    short_names = []
    for first, surname in parts:
        if surnames[surname] == 1 or not first:
            short = surname
        elif initialled[first[:1], surname] == 1:
            short = f"{first[:1]}. {surname}"
        else:
            short = f"{first} {surname}"
        short_names.append(clipped(short, SURNAME_WIDTH, bold=True))
    return short_names


def _first_and_surname(name: str) -> tuple[str, str]:
    """Split "Carter, Maya" or "Maya Carter". "Maya C." and "Guard 2" have no surname to use."""
    before, comma, after = name.partition(",")
    if comma and name_key(after) not in SUFFIXES:
        return after.strip(), before.strip()
    first, _, rest = name.partition(" ")
    letters = [letter for letter in name_key(rest) if letter.isalpha()]
    is_surname = len(letters) > 1 and name_key(rest) not in SUFFIXES
    return (first, rest) if is_surname else ("", name)


# The surface


class Canvas:
    """A figure of `width` by `height` points, on which y grows downwards.

    A page of small print has hundreds of pieces of text. Placing them directly is many times faster
    than letting matplotlib lay out axes and ticks around them.
    """

    def __init__(self, width: float, height: float) -> None:
        inches = (width / POINTS_PER_INCH, height / POINTS_PER_INCH)
        # With the theme's layout, saving would draw it twice. matplotlib's stubs lack "none".
        self.figure = Figure(inches, layout="none")  # type: ignore[arg-type]
        to_inches = Affine2D().translate(0, -height).scale(1, -1).scale(1 / POINTS_PER_INCH)
        self._transform = to_inches + self.figure.dpi_scale_trans

    def text(
        self,
        x: ArrayLike,
        middle: ArrayLike,
        text: ArrayLike,
        size: float,
        bold: ArrayLike = False,
        color: str = theme.INK,
        align: str = "left",
        room: float = inf,
    ) -> None:
        """Write lines of up to `room` points, with their capitals centred on the height `middle`.

        Arguments that are arrays are broadcast together.
        """
        for left, y, words, is_bold in np.broadcast(x, middle, text, bold):
            words = drawable(clipped(str(words), room / size, is_bold))
            self.figure.text(
                left,
                y + size * CAPITAL_HEIGHT / 2,
                words,
                font=font(words, size, is_bold),
                color=color,
                ha=align,
                parse_math=False,
                transform=self._transform,
            )

    def lines(
        self,
        left: ArrayLike,
        top: ArrayLike,
        right: ArrayLike,
        bottom: ArrayLike,
        color: str,
        width: float,
        style: str = "-",
    ) -> None:
        """Draw lines over all but text. Their ends are broadcast, and a wide one makes a bar."""
        segments = np.reshape(list(np.broadcast(left, top, right, bottom)), (-1, 2, 2))
        self.figure.add_artist(
            LineCollection(
                list(segments),
                color=color,
                linewidth=width,
                linestyle=style,
                transform=self._transform,
            )
        )

    def pdf(self) -> bytes:
        """The canvas as a file. It has no date or version, so equal pages make equal files."""
        file = io.BytesIO()
        metadata = {"CreationDate": None, "Creator": None, "Producer": None}
        self.figure.savefig(file, format="pdf", metadata=metadata)
        return file.getvalue()
