"""The dissertation's charts that several notebooks share. A coach's name picks his colour."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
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


def boxplots(totals: pd.DataFrame, title: str, published: pd.DataFrame | None = None) -> Figure:
    """Quartiles of each coach's game totals, with whiskers to 1.5 interquartile ranges.

    `published` has a column for each coach and a row for each statistic, such as "median".
    """
    figure, ax = plt.subplots(figsize=(7.5, 3))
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

    A tick for each game shows the extremes that a density smooths away.
    `published` holds values by name, such as {"median of ADP": 408}.
    """
    figure, ax = plt.subplots(figsize=(7.5, 3.6))
    for coach, sample in samples.items():
        color = POLICY_COLORS[coach]
        if sample.std() > NO_SPREAD:  # Games that all end alike have no density.
            sns.kdeplot(x=sample, color=color, fill=True, cut=2)
        sns.rugplot(x=sample, color=color, expand_margins=False)
        median = sample.median()
        name = f"{coach}, median" if len(samples.columns) > 1 else "Median"
        ax.axvline(median, color=color, linestyle="--", label=f"{name} {median:.1f}")
    if published:
        what = ", ".join(f"{name} {value:g}" for name, value in published.items())
        mark_published(ax, [*published.values()], [0] * len(published), what)
    ax.set(title=title, xlabel=quantity, ylabel="Density")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def mark_published(ax: Axes, x: ArrayLike, y: ArrayLike, what: str) -> None:
    """Draw diamonds, which stand for a published value in every figure."""
    label = f"Published: {what}"
    ax.plot(x, y, "D", color=theme.RED, mec="white", ms=9, clip_on=False, zorder=5, label=label)
