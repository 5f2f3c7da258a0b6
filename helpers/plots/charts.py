"""General charts of a small table. Its index name labels one axis, and `quantity` the other."""

from collections.abc import Collection, Sequence
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from . import theme

LETTERS_ACROSS = 96
"""The letters that fit across a tree, which its columns share."""
DARK = 0.6
"""From this far up the scale of shades, a cell's label is white."""


def lines(table: pd.DataFrame, quantity: str, title: str) -> Figure:
    """Draw each column as a line. One that never changes is a benchmark, and is dashed."""
    styles = ["--" if values == 1 else ".-" for values in table.nunique()]
    return table.plot(style=styles, color=_colors(table), title=title, ylabel=quantity).figure


def bars(table: pd.DataFrame, quantity: str, title: str, digits: int = 2) -> Figure:
    """Draw each row, from the top, as a group of bars labelled to `digits` decimals."""
    figure, ax = plt.subplots(figsize=(7.5, 1.8 + 0.22 * table.size))
    table.plot.barh(ax=ax, width=0.8, color=_colors(table), legend=False)
    for column in ax.containers:
        ax.bar_label(column, fmt=f"%.{digits}f", padding=3, size=8)  # type: ignore[arg-type]
    ax.set(title=title, xlabel=quantity, xmargin=0.1)
    ax.invert_yaxis()
    if len(table.columns) > 1:
        figure.legend(loc="outside lower center", ncols=len(table.columns))
    return figure


def _colors(table: pd.DataFrame) -> list[str]:
    """A column named after a policy takes that policy's colour, and any other a spare one."""
    spare = iter([theme.SKY, theme.INK, theme.GREY])
    return [theme.POLICY_COLORS.get(name) or next(spare) for name in table]


def grid(ax: Axes, table: pd.DataFrame, labels: ArrayLike = (), **shading: Any) -> AxesImage:
    """Shade the cells of a table from zero up, and write the `labels` in them.

    `seaborn.heatmap` is slower, since it draws the whole figure to see whether its labels overlap.
    """
    image = ax.imshow(table, aspect="auto", vmin=0, **shading)
    shades = np.asarray(image.norm(table.to_numpy()))
    for (row, column), label in np.ndenumerate(labels):
        color = "white" if shades[row, column] > DARK else theme.INK
        ax.text(column, row, label, color=color, ha="center", va="center", in_layout=False)
    ax.set_xticks(range(table.shape[1]), table.columns)
    ax.set_yticks(range(len(table)), table.index)
    return image


def tree(
    paths: Collection[Sequence[str]], headings: Collection[str], row_inches: float = 0.55
) -> Figure:
    """Draw a tree from left to right. Each path lists the labels from the root to one leaf."""
    figure, ax = plt.subplots(figsize=(9, 0.6 + row_inches * len(paths)))
    labels = pd.DataFrame(paths)
    box = {"boxstyle": "round", "facecolor": theme.LIGHT, "edgecolor": theme.BLUE}
    rows_by_depth = []
    for depth, heading in enumerate(headings):
        # Paths that agree so far share a box, which sits level with the middle of their leaves.
        rows = labels.reset_index().groupby([*range(depth + 1)])["index"].transform("mean")
        rows_by_depth.append(rows)
        for row, label in labels[depth].groupby(rows).first().items():
            wrapped = fill(label, LETTERS_ACROSS // len(headings))
            ax.text(depth, row, wrapped, bbox=box, size=9, ha="center", va="center")
        ax.text(depth, -0.8, heading, weight="bold", ha="center")
    ax.plot(rows_by_depth, drawstyle="steps-mid", color=theme.GREY, linewidth=1)
    ax.set(xlim=(-0.5, len(headings) - 0.5), ylim=(len(paths) - 0.4, -1.2))
    ax.set_axis_off()
    return figure
