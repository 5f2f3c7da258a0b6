"""A notebook's one link to the outside: it gets the data, shows results, and saves them last."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython.display import HTML, Image, Markdown
from IPython.display import display as show
from matplotlib import pyplot
from numpy.typing import ArrayLike

from .. import kernel, plots
from ..playbyplay.schema import Season
from ..tables import csv_bytes
from . import claims, display, folders, saving, seasons
from .display import plain
from .parameters import (
    are_comparable,
    are_the_studys,
    as_recorded,
    input_files,
    needs_a_season,
    study_parameters,
)
from .ranges import require_in_range
from .session import NOT_SAVED, Stale, current_session

if TYPE_CHECKING:  # matplotlib is slow to import, and not every notebook draws.
    from matplotlib.figure import Figure

SIMULATED_LABEL = "simulated league"


class Workbook:
    """Shows a notebook's results as it goes, and writes none of them before `save`.

    So a notebook that fails leaves the results of its earlier runs whole.

    Parameters
    ----------
    name
        The notebook's name, which names its record under `runs/`.
    out
        A folder for the results. By default it follows from the parameters.
    source
        The study that the notebook reproduces: "bhat" or "hughes".
    parameters
        The run's settings. In a notebook, leave this out: they are read from their cell.

    Attributes
    ----------
    files
        The user's input files, by parameter.
    is_study
        Every parameter is as released, and the data are the study's.
    reproducing
        The results can be compared with the published ones, as with another seed they can.
    on_talks_season
        The games are those of 2014-15, as the talk had them.
    simulated
        The games are invented, and every result says so.
    claimed
        The scorecard's claims so far, by item and quantity.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     book = Workbook("my_notebook", out=folder)
    ...     book.keep_table(pd.DataFrame({"minutes": [32, 16]}), "minutes")
    ...     book.save()  # doctest: +ELLIPSIS
    ...     Path(folder, "data/processed/minutes.csv").exists()
    {...}
    True
    """

    def __init__(
        self,
        name: str,
        out: str | Path | None = None,
        source: str | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        released = study_parameters(name)
        self._session = current_session() if parameters is None else None
        if self._session:
            parameters = self._session.parameters(released)
            self._cells_before = len(self._session.runs)
        parameters = parameters or {}
        if released:
            require_in_range(parameters, released)
        _ = plots.theme  # Loading it gives every figure the same look.

        self.name = name
        self.source = source
        self.parameters = as_recorded(parameters)
        self.out = out or self.parameters.get("out")
        self.files = input_files(parameters)
        self.notes: list[str] = []
        self._kept: dict[str, bytes] = {}
        self._found: dict[tuple[str, str], dict[str, Any]] = {}

        self.simulated = False
        if self.parameters.get("season") or needs_a_season(self.parameters):
            self._season_path = seasons.locate(self.parameters["season"], self.files)
            self.simulated = self._season_path is None
        has_own_games = any(name in self.files for name in ("season", *seasons.CORRECTIONS))
        self.on_talks_season = not (self.simulated or has_own_games)
        self.reproducing = self.on_talks_season and are_comparable(name, self.parameters)
        self.is_study = not self.simulated and are_the_studys(name, self.parameters)
        if self.simulated:
            self.say("**This run uses invented games and reproduces nothing.**")

    @property
    def folder(self) -> Path:
        """Where `save` will write."""
        own_file = next(iter(self.files.values()), None)
        return folders.results_folder(self.name, self.out, self.is_study, self.simulated, own_file)

    def season(self, **options: Any) -> Season:
        """The parameter `season`, read with `dates`, `box_scores` and `overrides`."""
        if "season" not in self.parameters:
            raise ValueError("The notebook's parameters cell must set season.")
        season = seasons.read(self._season_path, self.files, **options)
        self._report_left_out(season, "left_out")
        return season

    def previous_season(self) -> Season | None:
        """The parameter `previous`, read with `dates` and `box_scores` if they have its games."""
        if "previous" not in self.files:
            return None
        shared = {name: file for name, file in self.files.items() if name in seasons.SHARED}
        season = seasons.read(self.files["previous"], {}, **shared)
        self._report_left_out(season, "left_out_previous", " of the previous season")
        return season

    def _report_left_out(self, season: Season, table_name: str, which: str = "") -> None:
        notes = seasons.left_out_notes(season, which)
        for note in notes:
            self.note(note)
        if notes:
            self.keep_table(seasons.left_out(season), f"{self.name}_{table_name}", index=False)

    def figure(self, figure: Figure, name: str | None = None) -> None:
        """Show a figure, and keep it as `figures/NAME.png` if named."""
        self._require_current()
        image = display.png(figure, SIMULATED_LABEL if self.simulated else None)
        pyplot.close(figure)  # Jupyter would otherwise show it a second time.
        show(Image(image, alt=(name or "figure").replace("_", " ")))
        if name:
            self.keep(f"figures/{name}.png", image)

    def table(
        self, table: pd.DataFrame | pd.Series, name: str | None = None, digits: int = 3
    ) -> None:
        """Show a table, rounded, and keep it as `data/processed/NAME.csv` if named."""
        self._require_current()
        frame = display.rounded(table, digits)
        if self.simulated:
            frame = frame.assign(data=SIMULATED_LABEL)
        display.show_table(frame, digits)
        if name:
            self.keep_table(frame, name, display.has_labels(frame))

    def keep_table(self, table: pd.DataFrame, name: str, index: bool = True) -> None:
        """Keep a table that is too long to show."""
        labelled = table.assign(data=SIMULATED_LABEL) if self.simulated else table
        self.keep(f"data/processed/{name}.csv", csv_bytes(labelled, index))

    def say(self, markdown: str) -> None:
        """Show a sentence whose numbers come from code. Pass users' text through `plain`."""
        self._require_current()
        show(Markdown(f"*({SIMULATED_LABEL})* {markdown}" if self.simulated else markdown))

    def note(self, text: str) -> None:
        """Tell the user something that must not be missed: here, in the last cell, and in batch."""
        if text not in self.notes:
            self.notes.append(text)
            self.say(f"**Note.** {plain(text)}")

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Make a `note` of each warning in the block."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            yield
        for warning in caught:
            self.note(str(warning.message))

    def keep(self, relative_path: str, content: bytes) -> None:
        """Hold a file for `save`."""
        if saving.is_among(self.folder / relative_path, self.files.values()):
            raise ValueError(
                f"This run would overwrite its own input, {self.folder / relative_path}. "
                "Copy that to another name, and give the copy."
            )
        self._kept[relative_path] = content

    def _require_current(self) -> None:
        if self._session:
            # A notebook of the user's own may give its parameters other values as it goes.
            fixed = self.parameters if study_parameters(self.name) else {}
            self._session.require_current(self._cells_before + 1, fixed)

    def explore(self, function: Callable[..., Any], **controls: Any) -> None:
        """Controls that rerun `function` in JupyterLab. They save nothing; batch runs skip them."""
        if not kernel.is_live():
            show(HTML("<em>Run this cell in JupyterLab to get its controls.</em>"))
            return

        @wraps(function)  # so that the controls open at its defaults
        def show_result(**settings: Any) -> None:
            try:
                result = function(**settings)
            except ValueError as error:
                result = plain(error)
            if hasattr(result, "savefig"):
                self.figure(result)
            elif isinstance(result, str):
                self.say(result)
            else:
                self.table(result)

        display.show_controls(show_result, controls)

    def published(self, item: str, quantity: str) -> Any:
        """A number or word that the notebook's study prints."""
        return claims.published(str(self.source)).at[(item, quantity), "value"]

    def compare(
        self, item: str, quantity: str = "", reproduced: ArrayLike = (), **stated: Any
    ) -> None:
        """Hand over what the notebook found for one row of `data/raw/SOURCE_published.csv`.

        If the study got its value by chance, `reproduced` has a row for each of our repeats of it.
        `stated` fills in that row: `value` with the cells of a printed table, or `reason` with
        words that quote our own numbers. `claims.judge` explains the columns.
        """
        if self.reproducing:
            self._found[item, quantity] = {"reproduced": reproduced, **stated}

    @property
    def claimed(self) -> pd.DataFrame:
        """A verdict on each of the study's items that this notebook answers for."""
        return claims.judge_all(str(self.source), self.name, self._found)

    def verdicts(self) -> None:
        """Show published beside reproduced, for everything this notebook has claimed."""
        if not self.reproducing:
            self.say("These are not the study's inputs, so there is nothing to compare.")
            return
        order = ["item", "quantity", "published", "reproduced", "as_unusual", "verdict", "reason"]
        self.table(self.claimed[order])

    def save(self) -> None:
        """Write every figure, table and claim that this notebook has kept, and link to them."""
        try:
            self._require_current()
            if self._session:
                self._session.require_no_failure(self._cells_before)
        except Stale as error:
            raise Stale(f"{NOT_SAVED} {error}") from None
        if self.source and self.reproducing:
            table = self.claimed.assign(source=self.source, notebook=self.name)
            self.keep(f"{claims.FOLDER}/{self.name}.csv", claims.as_csv(table))
        inputs = self.files.values()
        earlier = saving.save_run(self.folder, self.name, self._kept, self.parameters, inputs)
        self._list_saved(earlier)

    def _list_saved(self, earlier: Path | None) -> None:
        folder = self.folder
        heading = "Saved:" if folder == folders.top() else f"Saved in {folders.shown(folder)}:"
        listing = "\n  ".join([heading, *self._kept])
        shown = {"text/plain": "\n".join([listing, *self.notes])}
        if kernel.is_live():
            remarks = list(self.notes)
            if earlier:
                remarks.append(f"What was there before is now in {folders.shown(earlier)}.")
            shown["text/html"] = display.file_list(heading, folder, self._kept, remarks)
        report = {"folder": str(folder), "notes": self.notes}
        show(shown, metadata={saving.REPORT: report}, raw=True)
