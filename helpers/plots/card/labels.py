"""Players' names for the page: short enough to fit, and still told apart."""

from collections import Counter
from collections.abc import Sequence

from ...fatigue.squad import Squad
from ...names import SUFFIXES, name_key
from . import lettering

# In units of the font size.
FULL_WIDTH = 17
SHORT_WIDTH = 7.5
SURNAME_WIDTH = 9.5
"""Enough for Antetokounmpo or Williams-Goss."""
LONGEST_NUMBER = 4
"""In letters."""
FEWEST_LETTERS = 4


class Labels:
    """Each player's number, if any, and name: in `full`, `short`, and `shortest` for a full page.

    If two players would look alike, or a name cannot be drawn, and shirts do not settle the
    matter, every player is numbered by place on the roster.
    """

    def __init__(self, roster: Squad) -> None:
        self.names = [lettering.clipped(name, FULL_WIDTH) for name in roster.names]
        short_names = _short_names(roster.names)
        shirts = [shirt[:LONGEST_NUMBER] for shirt in roster.numbers or [""] * len(roster)]
        is_illegible = any(
            not (shirt or lettering.is_legible(name))
            for name, shirt in zip(roster.names, shirts, strict=True)
        )
        as_drawn = {lettering.drawable(label) for label in _numbered(shirts, short_names)}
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
    if all(lettering.width(name, bold=True) <= SHORT_WIDTH for name in names):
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
        short_names.append(lettering.clipped(short, SURNAME_WIDTH, bold=True))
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
