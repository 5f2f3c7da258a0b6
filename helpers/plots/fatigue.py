"""The dissertation's charts that several notebooks share. A coach's name picks his colour."""

from collections.abc import Mapping, Sequence
from textwrap import fill

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from . import theme
from .theme import POLICY_COLORS

TOTAL_LABEL = "Game total (value summed over minutes)"
NO_SPREAD = 1e-9
"""A sample with no more spread than this is one value, give or take rounding."""
LETTERS_ACROSS = 96
"""The letters that fit across a tree, which its columns share."""


def tree(
    paths: Sequence[Sequence[str]], headings: Sequence[str], row_inches: float = 0.55
) -> Figure:
    """Draw a tree from left to right. Each path lists the labels from the root to one leaf."""
    figure, ax = theme.subplots(size=(9, row_inches * (len(paths) + 1)))
    labels = pd.DataFrame(paths)
    leaf_rows = labels.index.to_series()
    box = {"boxstyle": "round,pad=0.35", "facecolor": theme.LIGHT, "edgecolor": theme.BLUE}
    rows_by_depth = []
    for depth, heading in enumerate(headings):
        # Paths that agree so far share a box, which sits level with the middle of their leaves.
        rows = leaf_rows.groupby([labels[step] for step in range(depth + 1)]).transform("mean")
        rows_by_depth.append(rows)
        for row, label in dict(zip(rows, labels[depth], strict=True)).items():
            wrapped = fill(label, LETTERS_ACROSS // len(headings))
            ax.text(depth, row, wrapped, bbox=box, size=9, ha="center", va="center")
        ax.text(depth, -0.8, heading, weight="bold", ha="center")
    ax.plot(rows_by_depth, drawstyle="steps-mid", color=theme.GREY, linewidth=1)
    ax.set(xlim=(-0.5, len(headings) - 0.5), ylim=(len(paths) - 0.4, -1.2))
    ax.set_axis_off()
    return figure


def boxplots(totals: pd.DataFrame, title: str, published: pd.DataFrame | None = None) -> Figure:
    """Quartiles of each coach's game totals, with whiskers to 1.5 interquartile ranges.

    `published` has a column for each coach and a row for each statistic, such as "median".
    """
    figure, ax = theme.subplots(size=(7.5, 3))
    # seaborn 0.13 draws these same boxes, through an argument that matplotlib 3.11 warns about.
    drawn = ax.boxplot(
        totals,
        tick_labels=totals.columns,
        orientation="horizontal",
        widths=0.55,
        patch_artist=True,
        medianprops={"color": theme.INK},
    )
    for box, coach in zip(drawn["boxes"], totals, strict=True):
        box.set_facecolor((POLICY_COLORS[coach], 0.75))
    if published is not None:
        cells = published.melt(var_name="coach")
        rows = totals.columns.get_indexer(cells["coach"]) + 1
        mark_published(ax, cells["value"], rows, ", ".join(published.index))
        figure.legend(loc="outside lower center")
    ax.set(title=title, xlabel=TOTAL_LABEL)
    ax.invert_yaxis()
    return figure


def densities(
    samples: pd.DataFrame,
    title: str,
    quantity: str = TOTAL_LABEL,
    published: Mapping[str, float] | None = None,
) -> Figure:
    """The distribution of each coach's column, with a line at its median.

    A lone column also gets a tick for each game, to show the extremes that a density smooths away.
    `published` holds values by name, such as {"median of ADP": 408}.
    """
    figure, ax = theme.subplots(size=(7.5, 3.6))
    is_lone = len(samples.columns) == 1
    for coach in samples:
        sample = samples[coach]
        color = POLICY_COLORS[coach]
        if sample.std() > NO_SPREAD:  # Games that all end alike have no density.
            sns.kdeplot(x=sample, color=color, fill=True, cut=2, ax=ax)
        if is_lone:
            sns.rugplot(x=sample, color=color, expand_margins=False, ax=ax)
        median = sample.median()
        name = "Median" if is_lone else f"{coach}, median"
        ax.axvline(median, color=color, linestyle="--", label=f"{name} {median:.1f}")
    if published:
        what = ", ".join(f"{name} {value:g}" for name, value in published.items())
        mark_published(ax, list(published.values()), np.zeros(len(published)), what)
    ax.set(title=title, xlabel=quantity, ylabel="Density")
    figure.legend(loc="outside lower center", ncols=2 if published else 3)
    return figure


def mark_published(ax: Axes, x: ArrayLike, y: ArrayLike, what: str) -> None:
    """Draw diamonds, which stand for a published value in every figure."""
    [diamonds] = ax.plot(x, y, "D", color=theme.RED, label=f"Published: {what}")
    diamonds.set(markeredgecolor="white", markersize=9, clip_on=False, zorder=5)
