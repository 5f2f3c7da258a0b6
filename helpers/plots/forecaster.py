"""Figures of a forecaster's answers: ratings and projected standings."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from . import theme

LABEL_WIDTH = 52
"""In characters, so that a lineup's five names take about two lines."""


def ratings(table: pd.DataFrame, names: str, title: str, against: str = "the average") -> Figure:
    """Each row's rating within one and two sd, and its `raw` margin if the table has one.

    `names` is the column that labels the rows, with their `minutes` if the table has them.
    """
    labels = table[names]
    if "minutes" in table:
        labels = labels + table["minutes"].map(" ({:,.0f}\N{NO-BREAK SPACE}min)".format)
    labels = [textwrap.fill(label, LABEL_WIDTH) for label in labels]
    most_lines = max(len(label.splitlines()) for label in labels)
    row_height = 0.1 + 0.16 * most_lines
    figure, ax = theme.subplots(size=(8.5, 1.5 + len(table) * row_height))

    rows = np.arange(len(table))
    rating = table["rating"]
    sd = table["sd"]
    ax.axvline(0, color=theme.GREY, lw=0.8)
    ax.hlines(rows, rating - 2 * sd, rating + 2 * sd, theme.BLUE, lw=1)
    ax.hlines(rows, rating - sd, rating + sd, theme.BLUE, lw=3)
    ax.plot(rating, rows, "o", color=theme.BLUE, label="Rating, within one and two sd")
    if "raw" in table:
        ax.plot(table["raw"], rows, "x", color=theme.RED, label="Raw margin while on court")
    ax.set_yticks(rows, labels, size=9)
    xlabel = f"{table['unit'].iloc[0].capitalize()}, against {against}"
    ax.set(title=title, xlabel=xlabel, ylim=(len(table) - 0.4, -0.6))
    figure.legend(loc="outside lower right", ncols=2)
    return figure


def standings(table: pd.DataFrame, title: str) -> Figure:
    """Each team's wins so far, its projected wins with their range, and any `final_wins`."""
    figure, ax = theme.subplots(size=(8.5, 1.5 + 0.22 * len(table)))
    rows = np.arange(len(table))
    ax.barh(rows, table["wins"], 0.6, color=theme.LIGHT, label="Won so far")
    ax.hlines(rows, table["low"], table["high"], theme.BLUE, lw=2)
    projected = table["projected_wins"]
    ax.plot(projected, rows, "o", color=theme.BLUE, label="Projected, with a 90% range")
    if "final_wins" in table:
        ax.plot(table["final_wins"], rows, "x", color=theme.RED, label="Won in the end")
    ax.set_yticks(rows, table.index, size=9)
    ax.set(title=title, xlabel="Wins", xlim=(0, None), ylim=(len(table) - 0.4, -0.6))
    ax.locator_params(axis="x", integer=True)
    figure.legend(loc="outside lower right", ncols=3)
    return figure
