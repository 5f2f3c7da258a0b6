"""Users' text as print: which font draws it, how wide it is, and how to make it fit.

Widths are in units of the font size, of which a letter takes about two thirds.
"""

from functools import cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

FONT = "DejaVu Sans"
"""It comes with matplotlib, so a page looks the same on every machine."""
MEASURING_SIZE = 100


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
