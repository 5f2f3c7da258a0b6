"""Rows typed by hand that are longer than the others.

A stray delimiter, such as the comma in 6,5, moves the rest of its row under other headings. Where
the row ends in empty cells nothing falls off the end, so its length is the only sign.
"""

import re
from collections import Counter

import numpy as np

from .layout import Layout, Place


def refuse_stray_delimiters(
    layout: Layout, place: Place, header: list[str], rows: list[list[str]], delimiter: str
) -> None:
    """Refuse a row whose cells have moved, and name the number that may have been split."""
    places = layout.places(header)
    required = 1 + max(places[name][0] for name in layout.required)
    lengths = Counter(len(row) for row in rows if any(row))
    usual = min(len(header), max(lengths, key=lengths.__getitem__, default=0))
    if max(lengths, default=0) <= usual:
        return
    regular = [_sizes(row, required) for row in rows if any(row) and len(row) <= usual]
    typical = np.median(regular, axis=0) if regular else np.zeros(required)

    def oddness(row: list[str]) -> float:
        return np.abs(_sizes(row, required) - typical).sum()

    for number, row in enumerate(rows, place.row + 1):
        if len(row) <= usual:
            continue
        where = f"{place.name}, row {number}"
        if layout.subject and layout.subject in places:
            subject_at = places[layout.subject][0]
            subject = row[subject_at] if subject_at < len(row) else ""
            where += f" ({subject})"
        suspects = len(header) if len(row) > len(header) else required
        joined = _with_a_decimal_comma(row, suspects) if delimiter == "," else {}
        # A row that still fits the header may just fill a column that the others leave off.
        likely = [
            decimal
            for decimal in sorted(joined, key=lambda decimal: oddness(joined[decimal]))
            if len(row) > len(header) or oddness(joined[decimal]) < oddness(row) / 2
        ]
        if likely:
            raise ValueError(
                f"{where} has more cells than the other rows or the header. If {likely[0]} is one "
                "number, write it with a point; if not, give every row the same number of commas."
            )
        if any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(
                f"{where} has more cells than the header has columns. Give each column a heading; "
                "or, if this row is part of a second table, delete that table."
            )


def _with_a_decimal_comma(row: list[str], columns: int) -> dict[str, list[str]]:
    """The row as it would be if two neighbouring whole numbers were one, by that number."""
    pairs = {at: ",".join(row[at : at + 2]) for at in range(columns)}
    return {
        pair: [*row[:at], pair, *row[at + 2 :]]
        for at, pair in pairs.items()
        if re.fullmatch(r"-?\d+,\d+", pair)
    }


def _sizes(row: list[str], columns: int) -> np.ndarray:
    """Roughly how large the first cells are, on a log scale: enough to see that they have moved."""
    starts = (re.match(r"\d{1,9}", cell) for cell in (row + [""] * columns)[:columns])
    return np.log1p([int(start[0]) if start else 0 for start in starts])
