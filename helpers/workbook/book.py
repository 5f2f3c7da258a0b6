"""A notebook's one link to the outside: it shows results as they come, and saves them last."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, Image, Markdown
from IPython.display import display as show
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import paths
from ..checks import require_whole
from ..kernel import is_live
from ..tables import csv_bytes
from . import cells, claims, display, downloads, saving
from .display import plain
from .page import Columns, Page
from .parameters import as_recorded, input_files, published_parameters

SIMULATED_LABEL = "simulated league"
SIMULATED_WARNING = "This run uses invented games and reproduces nothing."
HANDED_ON = (".pdf", ".html")
"""The results that are made to be printed or sent."""
SAME_MODEL = {"seed", "team", "game", "search", "tolerance"}
"""With only these changed, a run still answers its study's questions, and can be judged by it."""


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
    simulated
        The data are invented, and every result says so.
    is_study
        This is the published run: every parameter is as released, and the data are real.
    reproducing
        The results can be compared with the study's, as with another seed they can.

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
        self._published = published_parameters(name)
        shell = get_ipython()
        self._cells = cells.watched(shell) if shell and parameters is None else None
        if self._cells:
            parameters = self._cells.parameters(self._published)
            self._run = self._cells.runs
        self.name = name
        self.source = source
        self.parameters = as_recorded(parameters or {})
        self.files = input_files(self.parameters)
        self.out = out or self.parameters.get("out")
        if self._published:
            require_whole("seed", self.parameters.get("seed", 0), least=0)
        self.notes: list[str] = []
        self._kept: dict[str, bytes] = {}
        self._pages: dict[str, Page] = {}
        self._found: dict[tuple[str, str], dict[str, Any]] = {}

        self.simulated = downloads.is_simulated(self.parameters)
        self._settings = {**self.parameters, "out": None}  # The folder changes no result.
        changed = {
            key for key, value in self._published.items() if self._settings.get(key, ...) != value
        }
        self.reproducing = bool(self._published) and not self.simulated and changed <= SAME_MODEL
        self.is_study = self.reproducing and not changed
        if self.simulated:
            self.say(f"**{SIMULATED_WARNING}**")

    @property
    def folder(self) -> Path:
        """Where `save` will write. Only the published run may write among the study's results."""
        folder = saving.top(self.out)
        if self.simulated:
            return folder / downloads.SIMULATED
        if self.is_study or folder not in (saving.top(), paths.PROJECT):
            return folder
        return saving.own_folder(folder, self.name, self.files.values())

    def figure(self, figure: Figure, name: str | None = None) -> None:
        """Show a figure, and keep it as `figures/NAME.png` if named."""
        self.image(figure, name)

    def image(self, figure: Figure, name: str | None) -> bytes:
        """As `figure`, and return the PNG. A cell that ended with this would print its bytes."""
        image = display.png(figure, SIMULATED_LABEL if self.simulated else None)
        self._show(Image(image, alt=(name or "figure").replace("_", " ")))
        if name:
            self.keep(f"figures/{name}.png", image)
        return image

    def table(
        self, table: pd.DataFrame | pd.Series, name: str | None = None, digits: int = 3
    ) -> None:
        """Show a table, rounded, and keep it as `data/processed/NAME.csv` if named."""
        frame = self._labelled(display.rounded(table, digits))
        self._show(display.whole_table(frame, digits))
        if name:
            self.keep_table(frame, name, display.has_labels(frame))

    def keep_table(
        self, table: pd.DataFrame, name: str, index: bool = True, prefix: bytes = b""
    ) -> None:
        """Keep a table that is too long to show, after any `prefix` such as a byte order mark."""
        self.keep(f"data/processed/{name}.csv", prefix + csv_bytes(self._labelled(table), index))

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(data=SIMULATED_LABEL) if self.simulated else table

    def say(self, markdown: str) -> None:
        """Show a headline, whose numbers come from code. Pass users' text through `plain`."""
        self._show(Markdown(f"*({SIMULATED_LABEL})* {markdown}" if self.simulated else markdown))

    def page(
        self, name: str, title: str, subtitle: str = "", columns: Columns | None = None
    ) -> Page:
        """Begin a web page, which `save` writes as `figures/NAME.html`.

        `columns` gives, by name, the heading of a column of its tables and how to write a cell.
        """
        self.say(f"**{plain(title)}**\n\n{plain(subtitle)}")
        page = Page(self, title, subtitle, columns or {})
        if earlier := self._pages.get(name):  # Its cell was run again, but not those below it.
            page.answers, page.sections = earlier.answers, earlier.sections
        self._pages[name] = page
        return page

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

    def explore(self, function: Callable[..., Any], **controls: Any) -> None:
        """Controls that rerun `function` in JupyterLab. They save nothing; batch runs skip them."""
        if not is_live():
            show(HTML("<em>Run this cell in JupyterLab to get its controls.</em>"))
            return

        @wraps(function)  # so that the controls open at its defaults
        def show_result(**settings: Any) -> None:
            try:
                result = function(**settings)
            except ValueError as error:
                result = plain(error)
            if isinstance(result, Figure):
                self.figure(result)
            elif isinstance(result, str):
                self.say(result)
            else:
                self.table(result)

        show(display.control_panel(show_result, controls))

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
        """Write every figure, table, page and claim that has been kept, and link to them."""
        if cause := self._why_stale(mistakes_only=False):
            raise ValueError(f"Nothing was saved. {cause}")
        if self.source and self.reproducing:
            table = self.claimed.assign(source=self.source, notebook=self.name)
            self.keep(f"{claims.FOLDER}/{self.name}.csv", claims.as_csv(table))
        for name, page in self._pages.items():
            warning = SIMULATED_WARNING if self.simulated else ""
            self.keep(f"figures/{name}.html", page.html(warning))
        folder = self.folder
        earlier = saving.save_run(
            folder, self.name, self._kept, self._settings, self.files.values()
        )

        heading = "Saved:" if folder == saving.top() else f"Saved in {_shown(folder)}:"
        listing = "\n  ".join([heading, *self._kept])
        shown = {"text/plain": "\n".join([listing, *self.notes])}
        if is_live():
            moved = [f"What was there before is now in {_shown(earlier)}."] if earlier else []
            names = sorted(self._kept, key=lambda name: not name.endswith(HANDED_ON))
            shown["text/html"] = display.file_list(heading, folder, names, self.notes + moved)
        report = {
            "folder": str(folder),
            "to_hand_on": [str(folder / name) for name in self._kept if name.endswith(HANDED_ON)],
            "notes": self.notes,
            "is_study": self.is_study,
            "parameters": self._settings,
        }
        show(shown, metadata={saving.REPORT: report}, raw=True)

    def _show(self, result: Any) -> None:
        # A cell that refused its input has left last time's results in its variables.
        if self._published and (cause := self._why_stale(mistakes_only=True)):
            raise ValueError(cause)
        show(result, raw=isinstance(result, dict))

    def _why_stale(self, mistakes_only: bool) -> str:
        """Why results may not follow from the parameters as they stand, or "" if they do."""
        if not self._cells:
            return ""
        for failure in self._cells.failures.values():
            if failure.is_mistake or not mistakes_only:
                return failure.sentence
        if self._cells.runs != self._run:
            return f"The parameters cell has been run again since: {cells.RUN_ALL}."
        # A notebook of the user's own may give its parameters other values as it goes.
        for name in self._published:
            if repr(as_recorded(self._cells.variables.get(name))) != repr(self.parameters[name]):
                return (
                    f"{name} was changed outside the parameters cell. "
                    f"Set it there, and {cells.RUN_ALL}."
                )
        return ""


def _shown(path: Path) -> str:
    """A path from the project's folder if it lies there, and otherwise in full."""
    return str(path).removeprefix(f"{saving.top()}{os.sep}")
