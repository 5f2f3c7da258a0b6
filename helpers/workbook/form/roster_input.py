"""The form's roster: a file that is uploaded, a table that is pasted, or the invented team."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from ... import paths
from ...card import report
from ...card.rated import RatedRoster
from ...tables import xlsx
from ..card_setup import CardSetup
from . import controls, markup

UPLOAD = "Upload a file"
PASTE = "Paste a table"
INVENTED = "Try an invented team"
PASTED_NAME = "pasted table"
"""Stands for a file's name in messages."""
SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".parquet", *xlsx.SUFFIXES)
"""Those that the browser offers first."""
TEMPLATES = {
    "grades from 1 to 10": "team_from_grades.csv",
    "ratings in points": "team.csv",
    "treadmill times": "roster.csv",
}


class RosterInput:
    """Where the roster comes from, and what was read from it."""

    def __init__(self, on_change: controls.OnChange) -> None:
        self.source = widgets.RadioButtons(
            options=[UPLOAD, PASTE, INVENTED], orientation="horizontal", layout={"width": "auto"}
        )
        self.upload = widgets.FileUpload(
            description="Choose a file", accept=",".join(SUFFIXES), button_style="primary"
        )
        self.sheet = widgets.Text(description="Sheet", placeholder="if several hold a roster")
        self.pasted = widgets.Textarea(
            placeholder="Paste a team's season statistics here, with their headings.",
            rows=6,
            layout={"width": "auto"},
        )
        self.status = widgets.HTML()
        self.templates = _templates()
        self._uploading = widgets.VBox([controls.row(self.upload, self.sheet), self.templates])
        self.widget = widgets.VBox([self.source, self._uploading, self.pasted, self.status])

        inputs = (self.source, self.upload, self.sheet, self.pasted)
        controls.watch(self._show_what_applies, *inputs)
        controls.watch(on_change, *inputs)
        self._show_what_applies()

    @property
    def is_missing(self) -> bool:
        """Whether the coach has yet to give a roster."""
        if self.source.value == PASTE:
            return not self.pasted.value.strip()
        return self.source.value == UPLOAD and not self.upload.value

    @contextmanager
    def parameters(self) -> Iterator[dict[str, Any]]:
        """`roster` and `sheet`. The file is in a new folder, which is removed afterwards."""
        if self.is_missing:
            raise ValueError("Upload or paste a roster first, or try the invented team.")
        if self.source.value == INVENTED:
            yield {}
            return
        is_pasted = self.source.value == PASTE
        content = self.pasted.value.encode() if is_pasted else self.upload.value[0]["content"]
        sheet = self.sheet.value.strip() if self._is_workbook else ""
        with TemporaryDirectory() as folder:
            file = Path(folder, self._name)
            file.write_bytes(content)
            yield {"roster": str(file), "sheet": sheet or None}

    def describe(self, setup: CardSetup) -> None:
        """Say what was read, how the players are rated, and what was passed over."""
        roster = setup.roster
        notes = [roster.scale_note] if isinstance(roster, RatedRoster) else []
        players = markup.table(report.roster_table(roster).reset_index())
        self.status.value = "".join(
            [
                markup.paragraph(f"{len(roster)} players, from {self._name}.", "lead"),
                markup.paragraph(" ".join([*notes, *setup.notes]), "hint"),
                f"<details><summary>See the players</summary>{players}</details>",
            ]
        )

    @property
    def _name(self) -> str:
        if self.source.value == UPLOAD:
            # This kind of path drops any folders, whichever slash they are written with.
            return PureWindowsPath(self.upload.value[0]["name"]).name
        return PASTED_NAME if self.source.value == PASTE else "an invented team"

    @property
    def _is_workbook(self) -> bool:
        return not self.is_missing and Path(self._name).suffix.lower() in xlsx.SUFFIXES

    def _show_what_applies(self) -> None:
        controls.set_visible(self._uploading, self.source.value == UPLOAD)
        controls.set_visible(self.sheet, self._is_workbook)
        controls.set_visible(self.pasted, self.source.value == PASTE)


def _templates() -> widgets.HTML:
    links = ", ".join(
        markup.download_link(label, name, (paths.TEMPLATES / name).read_bytes())
        for label, name in TEMPLATES.items()
    )
    return widgets.HTML(
        '<p class="hint">A CSV or Excel file with a row for each player. '
        f"A season's statistics will do as they are. Or fill in a template: {links}.</p>"
    )
