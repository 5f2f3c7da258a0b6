"""Figures of simulated games, series and brackets."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..season.series import MARGINS
from . import theme


def trajectories(minutes: np.ndarray, lead: np.ndarray, home: str, away: str) -> Figure:
    """(runs, minutes) paths of the home side's lead, and the vote that their ends cast."""
    figure, (left, right) = theme.subplots(1, 2, (9, 4), sharey=True, width_ratios=[4, 1])
    final = lead[:, -1]
    step = np.diff(np.histogram_bin_edges(np.r_[final, 0], 24))[0]
    bins = step * np.arange(min(final.min(), 0) // step, max(final.max(), 0) // step + 2)
    for team, won, color in ((home, final > 0, theme.BLUE), (away, final <= 0, theme.ORANGE)):
        left.plot(minutes, lead[won].T, color=color, lw=0.7, alpha=0.5)
        label = f"{team} wins {won.sum()}"
        right.hist(final[won], bins, color=color, orientation="horizontal", label=label)
    left.axhline(0, color=theme.INK, lw=0.8)
    left.set(title=f"{len(lead)} simulated games, {home} against {away}", xlabel="Minute")
    left.set(ylabel=f"{home}'s lead (points)", xticks=np.linspace(0, minutes[-1], 5), xmargin=0)
    right.set(title="The vote", xlabel="Runs")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def confusion_matrices(rows: dict[str, np.ndarray], thresholds: list[int]) -> Figure:
    """One row of panels for each (thresholds, 2, 2) stack of counts."""
    size = (9, 2.4 * len(rows))
    figure, axes = theme.subplots(len(rows), len(thresholds), size, squeeze=False, sharey=True)
    for panels, (name, stack) in zip(axes, rows.items(), strict=True):
        panels[0].set_ylabel(name, weight="bold")
        for ax, least, counts in zip(panels, thresholds, stack, strict=True):
            ax.imshow(counts, vmin=0, vmax=1.8 * stack.max(), aspect="auto")
            for (row, column), count in np.ndenumerate(counts):
                ax.text(column, row, count, ha="center", va="center", size=12)
            games = f"Margin ≥ {least}" if least else "All games"
            right = f"{counts.trace() / counts.sum():.0%} right" if counts.any() else "none"
            ax.set_title(f"{games}: {right}")
            ax.set_xticks([0, 1], ["Home won", "Visitor won"])
            ax.set_yticks([0, 1], ["Called home", "Called visitor"])
    return figure


def bracket(odds: pd.DataFrame) -> Figure:
    """The likeliest team in each place, and title odds, from (teams in bracket order, rounds)."""
    teams, rounds = odds.shape
    size = (10, 1.2 + 0.3 * teams)
    figure, (tree, bars) = theme.subplots(1, 2, size, sharey=True, width_ratios=[3, 1])
    for stage in range(rounds + 1):
        width = 2**stage
        for top in range(0, teams, width):
            middle, label = top + (width - 1) / 2, odds.index[top]
            if stage:
                chances = odds.iloc[top : top + width, stage - 1]
                label = f"{chances.idxmax()}  {chances.max():.0%}"
                tree.vlines(stage, middle - width / 4, middle + width / 4, color=theme.GREY, lw=1)
            tree.hlines(middle, stage, stage + 1, color=theme.GREY, lw=1)
            tree.text(stage + 0.06, middle - 0.08, label, va="bottom")
    tree.set(title="The likeliest winner of each series, and its chance from the start")
    tree.set_ylim(teams - 0.4, -1)
    tree.axis("off")
    title = 100 * odds.iloc[:, -1]
    labels = [f"{team}  {chance:.1f}" for team, chance in title.items()]
    bars.bar_label(bars.barh(range(teams), title), labels, padding=3, size=9)
    bars.set(title="Title odds", xlabel="Chance (%)", yticks=[], xlim=(0, 1.6 * title.max()))
    return figure


def series_outcomes(cases: dict[str, np.ndarray], team: str, opponent: str) -> Figure:
    """The chance of each final score of a series, from `series_margins` for each case."""
    figure, ax = theme.subplots(size=(7.5, 3.6))
    possible, width = MARGINS != 0, 0.8 / len(cases)
    for place, (name, chances) in enumerate(cases.items()):
        label = f"{name}: {team} wins {chances[MARGINS > 0].sum():.0%} of series"
        shift = (place + 0.5) * width - 0.4
        ax.bar(np.arange(8) + shift, 100 * chances[possible], width, label=label)
    ax.set_xticks(range(8), [f"{4 + min(m, 0)}–{4 - max(m, 0)}" for m in MARGINS[possible]])
    ax.set(xlabel=f"Games won, {team}–{opponent}", ylabel="Chance (%)")
    figure.legend(loc="outside upper left")
    return figure


def readings(results: pd.DataFrame, published: pd.Series | None) -> Figure:
    """A panel for each of nine quantities; a dot for each reading, by dead ends and starters."""
    figure, axes = theme.subplots(3, 3, (10, 6), sharey=True)
    row, rules = pd.factorize(results.index.get_level_values("dead_ends"))
    starters = results.index.get_level_values("starters")
    for ax, (quantity, values) in zip(axes.flat, results.items(), strict=True):
        for place, (name, marker) in enumerate(zip(starters.unique(), "os^", strict=True)):
            chosen = starters == name
            height = row[chosen] + (place - 1) / 5
            ax.plot(values[chosen], height, marker, ms=5, alpha=0.8, label=f"Starters: {name}")
        if published is not None:
            ax.axvline(published[quantity], color=theme.INK, lw=1, ls="--", label="Published")
        ax.set_xlabel(str(quantity).capitalize())
    ax.set_yticks(range(len(rules)), rules)
    ax.set_ylim(len(rules) - 0.5, -0.5)
    figure.supylabel("Rule for dead ends", size=10)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure
