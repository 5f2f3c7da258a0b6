"""The chart of how far each model of a backtest is from a yardstick."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from . import theme

MODEL_COLORS = {
    "talk": theme.ORANGE,
    "talk_with_home_court": theme.RED,
    "default": theme.SKY,
    "default_with_absences": theme.BLUE,
    "moneyline": theme.INK,
}


def gains(panels: dict[str, pd.DataFrame], quantity: str) -> Figure:
    """A panel for each table of gain, low and high. The longest table names the rows of all."""
    names = max(panels.values(), key=len).index
    size = (3 + 2.6 * len(panels), 1.3 + 0.32 * len(names))
    figure, [axes] = plt.subplots(
        1, len(panels), figsize=size, sharex=True, sharey=True, squeeze=False
    )
    for ax, (title, table) in zip(axes, panels.items(), strict=True):
        rows = names.get_indexer(table.index)
        colors = [MODEL_COLORS.get(name, theme.GREY) for name in table.index]
        ax.axvline(0, color=theme.INK, lw=0.8)
        ax.hlines(rows, table["low"], table["high"], colors, lw=2)
        ax.scatter(table["gain"], rows, c=colors, zorder=3)
        ax.set_title(title)
        ax.locator_params(axis="x", nbins=4)
        ax.grid(axis="y", color=theme.LIGHT)
        ax.set_axisbelow(True)
    axes[0].set_yticks(range(len(names)), names)
    axes[0].set_ylim(len(names) - 0.5, -0.5)
    figure.supxlabel(f"{quantity}, with 95% intervals", size=10)
    return figure
