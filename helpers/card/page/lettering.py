"""Users' text as print: which font draws it, how to make it fit, and the canvas that it goes on.

Widths are in units of the font size, of which a letter takes about two thirds.
"""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.collections import LineCollection, PolyCollection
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

# In units of the font size.
FULL_WIDTH = 17
SHORT_WIDTH = 7.5
SURNAME_WIDTH = 9.5
"""Enough for Antetokounmpo or Williams-Goss."""
LONGEST_NUMBER = 4
"""In letters."""
FEWEST_LETTERS = 4

POINTS_PER_INCH = 72
CAPITAL_HEIGHT = 0.73
"""As a share of the font size."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


def drawable(text: str) -> str:
    """The text on one line, with a question mark for each letter that no font has."""
    return "".join(letter if _family_with(letter) else "?" for letter in " ".join(text.split()))


def is_legible(text: str) -> bool:
    """Whether every letter can be drawn."""
    return drawable(text).split() == text.split()


def font(text: str, size: float, bold: bool) -> FontProperties:
    """Our own font, with installed ones for the letters that it lacks. Those may have no bold."""
    needed = filter(None, map(_family_with, drawable(text)))
    families = list(dict.fromkeys([FONT, *needed]))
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
    return text[:kept].rstrip() + "…"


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
    """The first family of fonts that can draw a letter."""
    for family, files in _families().items():
        if all(font_manager.get_font(file).get_char_index(ord(letter)) for file in files):
            return family
    return None


@cache
def _families() -> dict[str, list[str]]:
    """The files of our own family, regular and bold, and then a regular one of each other."""
    own = [FontProperties(family=[FONT], weight=weight) for weight in ("normal", "bold")]
    families: dict[str, list[str]] = {
        FONT: [font_manager.findfont(properties) for properties in own]
    }
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda entry: entry.name):
        is_regular = entry.style == "normal" and entry.weight == font_manager.weight_dict["normal"]
        # matplotlib's other fonts are for mathematics, and a "last resort" draws only boxes.
        is_for_text = not entry.fname.startswith(mpl.get_data_path()) and "Last" not in entry.name
        if is_regular and is_for_text:
            families.setdefault(entry.name, [entry.fname])
    return families


# Players' names, short enough to fit and still told apart


class Labels:
    """Each player's number, if any, and name: in `full`, `short`, and `shortest` for a full page.

    If two players would look alike, or a name cannot be drawn, and shirts do not settle the
    matter, every player is numbered by place on the roster.
    """

    def __init__(self, roster: Squad) -> None:
        self.names = [clipped(name, FULL_WIDTH) for name in roster.names]
        short_names = _short_names(roster.names)
        shirts = [shirt[:LONGEST_NUMBER] for shirt in roster.numbers or [""] * len(roster)]
        is_illegible = any(
            not (shirt or is_legible(name))
            for name, shirt in zip(roster.names, shirts, strict=True)
        )
        as_drawn = {drawable(label) for label in _numbered(shirts, short_names)}
        self.are_places = is_illegible or len(as_drawn) < len(roster)
        """Whether `numbers` are places on the roster, and not shirts."""
        places = [f"({place})" for place in range(1, len(roster) + 1)]
        self.numbers = places if self.are_places else shirts
        self.full = _numbered(self.numbers, self.names)
        self.short = _numbered(self.numbers, short_names)
        self.shortest = _shortest(self.numbers, self.short)


def _shortest(numbers: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Numbers alone if they tell everyone apart, and otherwise as few letters as do."""
    lengths = range(FEWEST_LETTERS, max(map(len, labels)))
    choices = [numbers, *([label[:length] for label in labels] for length in lengths)]
    clear = (choice for choice in choices if all(choice) and len(set(choice)) == len(labels))
    return list(next(clear, labels))


def _numbered(numbers: Sequence[str], names: Sequence[str]) -> list[str]:
    return [f"{number} {name}".strip() for number, name in zip(numbers, names, strict=True)]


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
        self.figure = Figure(inches, layout="none")  # With a layout, saving would draw it twice.
        to_inches = Affine2D().translate(0, -height).scale(1, -1).scale(1 / POINTS_PER_INCH)
        self._transform = to_inches + self.figure.dpi_scale_trans

    def text(
        self,
        x: float,
        middle: float,
        text: str,
        size: float,
        *,
        bold: bool = False,
        color: str = theme.INK,
        align: str = "left",
    ) -> None:
        """Write one line, with its capitals centred on the height `middle`."""
        self.figure.text(
            x,
            middle + size * CAPITAL_HEIGHT / 2,
            drawable(text),
            font=font(text, size, bold),
            color=color,
            ha=align,
            parse_math=False,
            transform=self._transform,
        )

    def boxes(self, boxes: Iterable[Box], color: str) -> None:
        """Fill rectangles. Like lines, they cover whatever was drawn before, except text."""
        corners = [
            [(left, top), (right, top), (right, bottom), (left, bottom)]
            for left, top, right, bottom in boxes
        ]
        self._add(PolyCollection(corners, facecolor=color, linewidth=0))

    def lines(
        self, ends: tuple[ArrayLike, ...], color: str, width: float, style: Any = "-"
    ) -> None:
        """Draw lines whose `ends` are left, top, right and bottom: a number each, or an array."""
        segments = np.column_stack(np.broadcast_arrays(*ends)).reshape(-1, 2, 2)
        self._add(LineCollection(list(segments), color=color, linewidth=width, linestyle=style))

    def _add(self, shapes: PolyCollection | LineCollection) -> None:
        shapes.set(transform=self._transform, zorder=1)
        self.figure.add_artist(shapes)

    def pdf(self) -> bytes:
        """The canvas as a file. It has no date or version, so equal pages make equal files."""
        file = io.BytesIO()
        metadata = {"CreationDate": None, "Creator": None, "Producer": None}
        self.figure.savefig(file, format="pdf", metadata=metadata)
        return file.getvalue()
