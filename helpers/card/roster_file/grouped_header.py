"""The header of two rows that Sidearm's college sites use, with groups above their columns.

    #  Player  GP  GS  Minutes   FG       ...  Rebounds       PF  AST
                       TOT  AVG  FGM FGA  ...  OFF  DEF  TOT

Pasted as text, the second row loses its indent, so its place is found from the groups' names.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ...tables import Place, Sheet, decode, file_bytes, key, text, xlsx
from ...tables.layout import HEADER_WITHIN_ROWS, recognise
from .headings import LAYOUTS

_FIRST_GROUP = "minutes"
_LAST_GROUP = "rebounds"


def read_grouped_sheets(path: str | Path) -> list[Sheet]:
    """The tables in a file that have such a header."""
    sheets = []
    for place, rows in _ways_to_split(Path(path)):
        for number, (upper, lower) in enumerate(pairwise(rows[:HEADER_WITHIN_ROWS]), 2):
            header = _joined(upper, lower)
            if layout := recognise(header, LAYOUTS):
                at = Place(place.file, place.worksheet, number)
                sheets.append(Sheet.of(text.from_rows(layout, at, header, rows[number:])))
                break
    return sheets


def _ways_to_split(path: Path) -> Iterator[tuple[Place, list[list[str]]]]:
    """The rows of each worksheet, or of a text at each delimiter."""
    content = file_bytes(path)
    if path.suffix.lower() in xlsx.SUFFIXES:
        for title, rows in xlsx.worksheets(path.name, content).items():
            yield Place(path.name, title), rows
    elif path.suffix.lower() != ".parquet":
        lines = decode(path.name, content).splitlines()
        for delimiter in text.DELIMITERS:
            yield Place(path.name), text.split(lines, delimiter)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """The one header that two rows stand for, or [] if they are no such pair."""
    keys = [key(heading) for heading in upper]
    columns = [heading for heading in lower if heading.strip()]
    if _FIRST_GROUP not in keys or _LAST_GROUP not in keys or not columns:
        return []
    before = upper[: keys.index(_FIRST_GROUP)]
    after = [heading for heading in upper[keys.index(_LAST_GROUP) + 1 :] if heading.strip()]
    # The first column is headed TOT, which alone means rebounds.
    return [*before, "Minutes", *columns[1:], *after] if key(columns[0]) == "tot" else []
