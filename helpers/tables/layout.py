"""The columns that a kind of table has, and how a header row is recognised as one."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any

import pyarrow as pa
from pyarrow import compute

BLANKS = frozenset(["", "NA", "NULL", "null", "NaN", "nan", "None", "<NA>", "#N/A"])
"""How R, databases, Python and spreadsheets write an empty cell."""
HEADER_WITHIN_ROWS = 30


def key(heading: str) -> str:
    """A heading without its case, spacing and unit: "Full-Court (min)" is full_court."""
    words = re.sub(r"(?<=.)[(\[].*[)\]]$", "", heading.strip()).casefold()
    return "_".join(re.findall(r"[^\W_]+|%", words))


@cache
def _bare_key(heading: object) -> str:
    """`key` without its word breaks, so that gameId and GAME_ID are one heading."""
    return key(str(heading)).replace("_", "") or str(heading).strip()  # "#" has no words


@lru_cache(maxsize=256)  # The thousand files of a season share one header.
def _places(layout: "Layout", header: tuple[Any, ...]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for place, heading in enumerate(header):
        if name := layout.column_headed(heading) or (key(str(heading)) if layout.by_hand else ""):
            found.setdefault(name, []).append(place)
    return found


@dataclass(frozen=True, eq=False)
class Layout:
    """A kind of table, known by the headings that it must and may have."""

    name: str
    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other spellings of a heading, such as {"name": "player"}."""
    blanks: Collection[str] = BLANKS
    by_hand: bool = False
    """People edit such a table. Its rows may stop short, and its other columns are kept."""
    subject: str | None = None
    """The column that says who or what a row is about, for error messages."""
    patterns: Mapping[str, str] = field(default_factory=dict)
    """By column, a pattern for more headings than `aliases` could list, in lower case and with
    nothing between their words."""

    @property
    def columns(self) -> list[str]:
        """The required columns, and then the optional ones."""
        return [*self.required, *self.optional]

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The column that each heading stands for, by the heading's letters and digits."""
        names = {name: name for name in self.columns} | dict(self.aliases)
        return {_bare_key(spelling): name for spelling, name in names.items()}

    def column_headed(self, heading: object) -> str | None:
        """The column that a heading stands for, if any."""
        bare = _bare_key(heading)
        fitting = (name for name, pattern in self.patterns.items() if re.fullmatch(pattern, bare))
        return self.spellings.get(bare) or next(fitting, None)

    def places(self, header: Iterable[Any]) -> Mapping[str, Sequence[int]]:
        """Each column to be read, with the places of the headings that stand for it."""
        return _places(self, tuple(header))

    def missing(self, header: Iterable[Any]) -> list[str]:
        """The required columns that a header lacks."""
        present = self.places(header)
        return [name for name in self.required if name not in present]

    def text(self, values: Iterable[Any]) -> pa.Array:
        """A column of text, null where it is blank."""
        cells = ["" if value is None else str(value).strip() for value in values]
        return pa.array(
            [None if cell in self.blanks else cell for cell in cells], pa.large_string()
        )


@dataclass(frozen=True)
class Place:
    """Where a header row stands."""

    file: str
    worksheet: str = ""
    """Its title, if the workbook has several."""
    row: int = 0
    """Counted from 1. It is 0 in a source whose header is not one of its rows."""

    @property
    def name(self) -> str:
        """The file and worksheet, as an error names them."""
        return f"{self.file}, sheet {self.worksheet}" if self.worksheet else self.file

    @property
    def where(self) -> str:
        """The name, with the row if there is one."""
        return f"{self.name}, row {self.row}" if self.row else self.name


@dataclass(frozen=True, eq=False)
class Table:
    """The text under one header row."""

    layout: Layout
    place: Place
    columns: pa.Table
    """All of the layout's columns, null where blank or absent; then any others that it keeps."""
    headings: dict[str, str]
    """The columns that the file has, in its order, each with its heading as typed."""
    broken: Sequence[str] = ()
    """Lines with too few or too many cells, which are not among the rows."""


def tabulate(
    layout: Layout,
    place: Place,
    header: Sequence[Any],
    rows: int,
    column_at: Callable[[int], pa.Array],
    broken: Sequence[str] = (),
) -> Table:
    """The table whose text under each place in the `header` is given by `column_at`."""
    columns = dict.fromkeys(layout.columns, pa.nulls(rows, pa.large_string()))
    names = {}
    for name, (first, *repeats) in layout.places(header).items():
        names[first] = name
        columns[name] = column_at(first)
        for count, repeat in enumerate(repeats, 2):
            other = column_at(repeat)
            if name not in layout.columns:
                names[repeat] = f"{name}.{count}"
                columns[names[repeat]] = other
            # A feed may have two columns that we take for one, and there the first counts.
            elif layout.by_hand or header[repeat] == header[first]:
                if _differ(other, columns[name]):
                    raise ValueError(
                        f"{place.name}: two columns, {header[first]} and {header[repeat]}, stand "
                        "for the same thing, and they differ. Delete or rename one."
                    )
                columns[name] = compute.coalesce(columns[name], other)
    headings = {names[at]: str(header[at]).strip() for at in sorted(names)}
    return Table(layout, place, pa.table(columns), headings, broken)


def _differ(column: pa.Array, other: pa.Array) -> bool:
    """Where both are filled in, and apart from the leading zeros that an id may have lost."""
    pairs = zip(column.to_pylist(), other.to_pylist(), strict=True)
    return any(one and two and one.lstrip("0") != two.lstrip("0") for one, two in pairs)
