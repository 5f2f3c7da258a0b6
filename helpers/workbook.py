"""A notebook's one link to the outside: it gets the data, shows results, and saves them last."""

import html
import io
import re
from collections.abc import Callable
from dataclasses import asdict, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython.display import HTML, Image, Markdown, display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from . import claims, datasets, kernel, paths
from .plots import theme

if TYPE_CHECKING:
    from .playbyplay.schema import Season

SIMULATED_LABEL = "simulated league"


class Workbook:
    """No result is written before `save`, so a notebook that fails leaves earlier ones whole."""

    def __init__(self, name: str, out: str | Path | None = None, source: str | None = None) -> None:
        kernel.refuse_unknown_parameters()
        self.name, self.source, self.out = name, source, out
        self.folder = paths.results(out)
        self.simulated, self.reproducing = False, True
        self._files: dict[str, bytes] = {}
        self._claims: dict[tuple[str, str], claims.Claim] = {}

    def season(self, season: str | Path | None = None, **options: Any) -> "Season":
        """The named season, or 2014-15, or the simulated league if 2014-15 cannot be had."""
        from .seasons import load_season

        return load_season(self.locate(season), **options)

    def locate(self, season: str | Path | None) -> str | Path:
        """Settle where the season comes from, and so where results go and what they may claim."""
        if season is None and not self.simulated:
            try:
                return datasets.fetch(datasets.PAGES)
            except datasets.Unavailable as error:
                print(error)
        self.reproducing = False
        if season is not None and season != datasets.SIMULATED:
            self.about(str(season))
            return str(season)
        if not self.simulated:
            self.simulated, self.folder = True, paths.results(self.out) / datasets.SIMULATED
            self.say(
                "**This run uses invented games and reproduces nothing.** "
                "Fixed text about the talk describes the real 2014-15 season, not this run."
            )
        return datasets.SIMULATED

    def about(self, own_file: str | Path) -> None:
        """Keep results on a user's own file apart from the study's, unless `out` names a place."""
        if self.out is None:
            self.folder = paths.own_results(own_file)

    def figure(self, figure: Figure, name: str | None = None) -> None:
        """Show a figure, and keep it as `figures/NAME.png` if named."""
        if self.simulated:
            figure.text(1, 1, SIMULATED_LABEL, ha="right", va="bottom", color=theme.RED, size=11)
        image = io.BytesIO()
        bounds = "tight" if self.simulated else None
        figure.savefig(image, format="png", bbox_inches=bounds, metadata={"Software": None})
        display(Image(image.getvalue(), alt=(name or "figure").replace("_", " ")))
        if name:
            self.keep(f"figures/{name}.png", image.getvalue())

    def table(
        self, table: pd.DataFrame | pd.Series, name: str | None = None, digits: int = 3
    ) -> None:
        """Show a table, rounded, and keep it as `data/processed/NAME.csv` if named."""
        frame = pd.DataFrame(table).map(lambda cell: _rounded(cell, digits))
        if self.simulated:
            frame = frame.assign(data=SIMULATED_LABEL)
        index = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
        with pd.option_context("display.max_colwidth", None, "display.precision", max(digits, 6)):
            # These classes stop JupyterLab from reading a pair of dollar signs as mathematics.
            classes = ["tex2jax_ignore", "mathjax_ignore"]
            page = frame.to_html(index=index, na_rep="", border=0, classes=classes)
            text = frame.to_string(index=index, na_rep="")
        display({"text/html": page, "text/plain": text}, raw=True)
        if name:
            self.keep_table(frame, name, index)

    def keep_table(self, table: pd.DataFrame, name: str, index: bool = True) -> None:
        """Keep a table that is too long to show."""
        labelled = table.assign(data=SIMULATED_LABEL) if self.simulated else table
        self.keep(f"data/processed/{name}.csv", csv_bytes(labelled, index))

    def say(self, markdown: str) -> None:
        """Show a sentence whose numbers come from code. Pass users' text through `plain`."""
        display(Markdown(f"*({SIMULATED_LABEL})* {markdown}" if self.simulated else markdown))

    def keep(self, relative_path: str, content: bytes) -> None:
        """Hold a file for `save`."""
        self._files[relative_path] = content

    def explore(self, function: Callable[..., Any], **controls: Any) -> None:
        """Controls that rerun `function` in JupyterLab. They save nothing; batch runs skip them."""
        if not kernel.is_live():
            display(HTML("<em>Run this cell in JupyterLab to get its controls.</em>"))
            return
        import ipywidgets

        @wraps(function)  # so that the controls open at its defaults
        def show(**settings: Any) -> None:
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

        panel = ipywidgets.interactive(show, **controls)
        for control in panel.children[:-1]:
            control.continuous_update = False
            control.style.description_width = "initial"
        display(panel)

    def published(self, item: str, quantity: str) -> Any:
        return claims.published(str(self.source), item, quantity)

    def compare(
        self,
        item: str,
        quantity: str,
        reproduced: ArrayLike,
        tolerance: ArrayLike = 0,
        basis: str = "",
        cause: str = "",
        printed: ArrayLike | None = None,
    ) -> None:
        """Record a scorecard claim against the published value, or against `printed` cells."""
        if self.reproducing:
            theirs = self.published(item, quantity) if printed is None else printed
            self._claim(claims.compare(item, quantity, theirs, reproduced, tolerance, basis, cause))

    def redrawn(self, item: str, reason: str) -> None:
        self._claim(claims.Claim(item, "redrawn", reason))

    def not_reproducible(self, item: str, reason: str) -> None:
        self._claim(claims.Claim(item, "not reproducible", reason))

    def _claim(self, claim: claims.Claim) -> None:
        if self.reproducing:
            self._claims[claim.item, claim.quantity] = claim

    def _claims_table(self) -> pd.DataFrame:
        columns = [field.name for field in fields(claims.Claim)]
        return pd.DataFrame(map(asdict, self._claims.values()), columns=columns)

    def verdicts(self) -> None:
        """Show published beside reproduced, for everything this notebook has claimed."""
        if not self.reproducing:
            self.say("These are not the study's inputs, so there is nothing to compare.")
            return
        order = ["item", "quantity", "published", "reproduced", "verdict", "reason"]
        self.table(self._claims_table()[order])

    def save(self) -> None:
        """Write every figure, table and claim that this notebook has kept."""
        if self._claims:
            table = self._claims_table().assign(source=self.source, notebook=self.name)
            text = table.to_csv(index=False, lineterminator="\n")
            self.keep(f"{claims.FOLDER}/{self.name}.csv", text.encode())
        for relative_path, content in self._files.items():
            with paths.replacing(self.folder / relative_path) as scratch:
                scratch.write_bytes(content)
        own = self.folder.parent == paths.results() / "results"
        print(
            f"Saved in results/{self.folder.name}:" if own else "Saved:", *self._files, sep="\n  "
        )


def plain(text: object) -> str:
    """Users' text, made safe to put inside Markdown."""
    literal = re.sub(r"[\\`*_\[\]#|~]", r"\\\g<0>", html.escape(str(text), quote=False))
    return literal.replace("$", "<span>\\$</span>")


def csv_bytes(table: pd.DataFrame, index: bool = False) -> bytes:
    """CSV in which a spreadsheet takes no text for a formula: such text gets an apostrophe."""

    def guard(cell: Any) -> Any:
        risky = isinstance(cell, str) and re.match(r"\s*[=@]|\s*[+-](?![\d.,]*%?$)", cell)
        return f"'{cell}" if risky else cell

    guarded = table.map(guard).rename(index=guard, columns=guard)
    return guarded.to_csv(index=index, lineterminator="\n").encode()


def _rounded(cell: Any, digits: int) -> Any:
    # Adding zero turns −0.0 into 0.0, whose sign would vary from machine to machine.
    return round(cell, digits) + 0.0 if isinstance(cell, float) else cell
