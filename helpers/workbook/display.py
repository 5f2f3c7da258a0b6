"""How results look in a notebook. Users' text stays text in all of them."""

import html
import io
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
from matplotlib import pyplot
from matplotlib.figure import Figure

from ..plots import theme

NO_MATHEMATICS = ("tex2jax_ignore", "mathjax_ignore")
"""These classes stop JupyterLab from reading a pair of dollar signs as mathematics."""


def plain(text: object) -> str:
    """Users' text, made safe to put inside Markdown."""
    escaped = html.escape(str(text), quote=False)
    literal = re.sub(r"[\\`*_\[\]#|~]", r"\\\g<0>", escaped)
    return literal.replace("$", "<span>\\$</span>")


def png(figure: Figure, label: str | None = None) -> bytes:
    """A figure as an image, with any `label` in red above its top right corner."""
    if label:
        figure.text(1, 1, label, ha="right", va="bottom", color=theme.RED, size=11)
    image = io.BytesIO()
    bounds = "tight" if label else None
    figure.savefig(image, format="png", bbox_inches=bounds, metadata={"Software": None})
    pyplot.close(figure)  # Jupyter would otherwise show it a second time.
    return image.getvalue()


def rounded(table: pd.DataFrame | pd.Series, digits: int) -> pd.DataFrame:
    """Every float rounded, in columns of mixed types too."""

    def round_cell(cell: Any) -> Any:
        # Adding zero turns −0.0 into 0.0, whose sign would vary from machine to machine.
        return round(cell, digits) + 0.0 if isinstance(cell, float) else cell

    return pd.DataFrame(table).map(round_cell)


def has_labels(table: pd.DataFrame) -> bool:
    """Whether the index says anything, or only numbers the rows."""
    return any(table.index.names) or not pd.api.types.is_integer_dtype(table.index)


def whole_table(table: pd.DataFrame, digits: int) -> dict[str, str]:
    """A table with nothing cut: as HTML for the reader, and as text for nbval."""
    index = has_labels(table)
    with pd.option_context("display.max_colwidth", None, "display.precision", max(digits, 6)):
        page = table.to_html(index=index, na_rep="", border=0, classes=list(NO_MATHEMATICS))
        text = table.to_string(index=index, na_rep="")
    return {"text/html": page, "text/plain": text}


def control_panel(function: Callable[..., None], controls: dict[str, Any]) -> Any:
    """A panel of ipywidgets `controls` that call `function` whenever one is let go."""
    import ipywidgets  # slow to import, and batch runs show no controls

    panel = ipywidgets.interactive(function, **controls)
    *inputs, _output = panel.children
    for control in inputs:
        control.continuous_update = False
        control.style.description_width = "initial"
    return panel


def file_list(heading: str, folder: Path, names: Iterable[str], remarks: Iterable[str]) -> str:
    """HTML that links to files in a folder, with a paragraph for each remark below."""
    items = "".join(
        f'<li><a href="{_address(folder / name)}">{html.escape(name)}</a></li>' for name in names
    )
    paragraphs = "".join(f"<p>{html.escape(remark)}</p>" for remark in remarks)
    return (
        f'<div class="{" ".join(NO_MATHEMATICS)}"><p>{html.escape(heading)}</p>'
        f"<ul>{items}</ul>{paragraphs}</div>"
    )


def _address(path: Path) -> str:
    # JupyterLab opens a link that is relative to the notebook. Another drive has none.
    if path.drive != Path.cwd().drive:
        return path.as_uri()
    return quote(Path(os.path.relpath(path)).as_posix())
