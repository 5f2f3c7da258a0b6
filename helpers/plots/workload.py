"""Figures of warm-up and fatigue: curves by minutes into a shift, and into the game."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from ..season.workload.curve import Estimate
from . import theme

AXIS_LABELS = {"in_stint": "Minutes since he came on", "in_game": "Minutes played in the game"}


def curves(
    fitted: Mapping[str, Mapping[str, Estimate]],
    title: str,
    references: Mapping[str, Mapping[str, np.ndarray]] | None = None,
    quantity: str = "Points per 48 minutes",
) -> Figure:
    """Draw each fit's two curves with their 95% intervals, and any `references` dashed.

    Both are keyed by a label and then by "in_stint" or "in_game", and hold a value a minute.
    """
    figure, axes = theme.subplots(1, 2, size=(8.5, 3.9), sharey=True)
    for ax, (name, axis_label) in zip(axes, AXIS_LABELS.items(), strict=True):
        ax.axhline(0, color=theme.GREY, lw=0.8)
        for (label, fit), color in zip(fitted.items(), theme.PALETTE, strict=False):
            table = fit[name].interval()
            ax.fill_between(table.index, table["low"], table["high"], fc=color, alpha=0.18)
            ax.plot(table["effect"], color=color, label=label)
        for label, reference in (references or {}).items():
            if name in reference:
                ax.plot(reference[name], "--", color=theme.INK, label=label)
        ax.set_xlabel(axis_label)
        ax.margins(x=0)
        ax.locator_params(axis="x", integer=True)
    axes[0].set_ylabel(quantity)
    figure.suptitle(title, x=0.01, ha="left")
    handles, labels = axes[0].get_legend_handles_labels()
    if len(labels) > 1:
        figure.legend(handles, labels, loc="outside lower center", ncols=len(labels))
    return figure
