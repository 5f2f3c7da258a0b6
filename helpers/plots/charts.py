"""A small table as a chart. Its index name labels one axis, and `quantity` the other."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from . import theme


def lines(table: pd.DataFrame, quantity: str, title: str, log: bool = False) -> Figure:
    """A line for each column; a policy's has that policy's colour."""
    figure, axes = theme.subplots(size=(7.5, 3.6))
    for name, color in zip(table, _colors(table), strict=True):
        level = table[name].nunique() == 1
        axes.plot(table[name].dropna(), "--" if level else ".-", color=color, label=name, ms=8)
    axes.set(title=title, xlabel=table.index.name, ylabel=quantity)
    if log:
        axes.loglog()
        theme.plain_log_ticks(axes.xaxis, axes.yaxis)
    elif pd.api.types.is_integer_dtype(table.index):
        axes.locator_params(axis="x", integer=True)
    axes.grid(axis="y", color=theme.LIGHT)
    if table.shape[1] > 1:
        axes.legend()
    return figure


def bars(table: pd.DataFrame, quantity: str, title: str, digits: int = 2) -> Figure:
    """A group of labelled bars for each row, one a column, read from the top."""
    rows, columns = table.shape
    figure, axes = theme.subplots(size=(7.5, 1.3 + rows * (0.14 + 0.17 * columns)))
    for place, (name, color) in enumerate(zip(table, _colors(table), strict=True)):
        middles = np.arange(rows) + 0.8 * (place + 0.5) / columns - 0.4
        drawn = axes.barh(middles, table[name], 0.8 / columns, color=color, label=name)
        axes.bar_label(drawn, fmt=f"%.{digits}f", padding=3, size=8)
    axes.set_yticks(range(rows), table.index)
    axes.set(title=title, xlabel=quantity, ylabel=table.index.name, ylim=(rows - 0.4, -0.6))
    axes.margins(x=0.1)
    if columns > 1:
        figure.legend(loc="outside lower center", ncols=columns)
    return figure


def grid(table: pd.DataFrame, quantity: str, title: str) -> Figure:
    """The table's cells, shaded by size."""
    figure, axes = theme.subplots(size=(7.5, 1.4 + 0.45 * len(table)))
    image = axes.imshow(table, aspect="auto", vmin=0)
    for (row, column), cell in np.ndenumerate(table):
        color = "white" if image.norm(cell) > 0.6 else theme.INK
        axes.text(column, row, f"{abs(cell):.1f}", ha="center", va="center", color=color)
    axes.set_xticks(range(table.shape[1]), table.columns)
    axes.set_yticks(range(len(table)), table.index)
    axes.set(title=title, xlabel=table.columns.name, ylabel=table.index.name)
    figure.colorbar(image, label=quantity)
    return figure


def _colors(table: pd.DataFrame) -> list[str]:
    spare = iter([theme.SKY, theme.INK, theme.GREY])
    return [theme.POLICY_COLORS.get(name) or next(spare) for name in table]
