"""A run's web page: one file, with no script and nothing to fetch, for a reader without Jupyter.

A page has a title, a few short answers, and then sections of sentences, tables and figures. Each
part is shown in the notebook as it is added. All text is plain text, whoever wrote it.
"""

import base64
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from .display import plain

Columns: TypeAlias = Mapping[str, tuple[str, Callable[[Any], str]]]
"""By a column's name, its heading and the function that writes its cells."""
TEMPLATE = Path(__file__).with_suffix(".html")
PHONE_CHARACTERS = 65
"""On a phone, a table whose rows may be longer than this gives each label a line of its own."""


@dataclass
class Section:
    """The parts under one heading."""

    book: Any
    """The `Workbook`, which imports this file."""
    columns: Columns
    parts: list[dict[str, Any]] = field(default_factory=list)

    def say(self, text: str) -> None:
        """Add a paragraph."""
        self.book.say(plain(text))
        self.parts.append({"text": text})

    def table(self, caption: str, table: pd.DataFrame, bold: Collection[Any] = ()) -> None:
        """Add a table without its index, which serves only to name the `bold` rows.

        A column with no value is left out, and so is a table with no row.
        """
        if table.empty:
            return
        table = table.dropna(axis=1, how="all")
        cells = pd.concat([self._written(column) for _, column in table.items()], axis=1)
        self.book.say(f"**{plain(caption)}**")
        self.book.table(cells.reset_index(drop=True))
        is_wide = cells.map(len).max().sum() > PHONE_CHARACTERS
        self.parts.append({"caption": caption, "cells": cells, "bold": bold, "is_wide": is_wide})

    def figure(self, caption: str, figure: Figure, name: str | None = None) -> None:
        """Add a figure, and keep it if named. A phone can read one that is five inches wide."""
        image = self.book.image(figure, name)
        self.book.say(plain(caption))
        self.parts.append({"caption": caption, "image": base64.b64encode(image).decode()})

    def _written(self, column: pd.Series) -> pd.Series:
        """A column as text, under its heading."""
        name = str(column.name)
        words = name.replace("_", " ")
        usual = "{:z,.1f}".format if pd.api.types.is_float_dtype(column) else str
        heading, write = self.columns.get(name, (words[:1].upper() + words[1:], usual))
        return column.astype(object).map(write, na_action="ignore").fillna("").rename(heading)


@dataclass
class Page:
    """What `Workbook.page` gives. The workbook saves it as it stands at the end of the run."""

    book: Any
    title: str
    subtitle: str
    columns: Columns
    answers: dict[str, str] = field(default_factory=dict)
    sections: dict[str, Section] = field(default_factory=dict)

    def answer(self, question: str, text: str) -> None:
        """Put a short answer on the first screen, in place of any earlier one to that question."""
        self.book.say(f"**{plain(question)}** {plain(text)}")
        self.answers[question] = text

    def section(self, heading: str) -> Section:
        """Begin a section. One that stays empty is left out.

        It takes the place of any with that heading, so a cell that fills it can be run again.
        """
        self.sections[heading] = Section(self.book, self.columns)
        return self.sections[heading]

    def html(self, warning: str = "") -> bytes:
        """The whole file, with any `warning` above its title."""
        template = jinja2.Template(
            TEMPLATE.read_text("utf-8"), autoescape=True, trim_blocks=True, lstrip_blocks=True
        )
        filled = {heading: each.parts for heading, each in self.sections.items() if each.parts}
        return template.render(page=self, sections=filled, warning=warning).encode()
