"""Figures of the substitution chain and of the units' ratings."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..season.chain import Chain
from ..season.spells import Units
from . import theme

UNITS_SHOWN = 14


def rate_matrix(chain: Chain, team: str) -> Figure:
    """A team's busiest units: who is in each, and the rates between them."""
    own = chain.units.of(team)
    top = own[np.argsort(-chain.seconds[own], kind="stable")[:UNITS_SHOWN]]
    players, column = np.unique(chain.units.players[top], return_inverse=True)
    rates = 60 * chain.rates[top][:, top].toarray()
    figure, (left, right) = theme.subplots(1, 2, (9, 5), sharey=True)
    rows = np.arange(len(top))
    left.scatter(column.ravel(), rows.repeat(5), color=theme.INK, zorder=2)
    left.set_xticks(range(len(players)), chain.units.names.iloc[players], rotation=50, ha="right")
    left.set_yticks(rows, [f"{i + 1}: {s / 60:.0f} min" for i, s in enumerate(chain.seconds[top])])
    left.grid(color=theme.LIGHT)
    left.set(title=f"{team}: the {len(top)} most used units", ylabel="Unit, and its season total")
    image = right.imshow(np.ma.masked_less_equal(rates, 0), aspect="auto", vmin=0)
    right.set_xticks(rows, rows + 1)
    right.set(title="Rates from row to column", xlabel="Next unit")
    figure.colorbar(image, label="Substitutions a minute")
    return figure


def rotations(units: Units, games: dict[str, pd.DataFrame]) -> Figure:
    """Who is on court when, one panel for each table of spells (unit, start, seconds)."""
    everything = pd.concat(games.values())
    seconds = np.bincount(everything["unit"], everything["seconds"], len(units))
    totals = units.by_player(seconds).to_numpy()
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    row = pd.Series(range(len(order)), order)
    size = (10, 1.3 + 0.2 * len(order))
    figure, (axes,) = theme.subplots(1, len(games), size, sharey=True, squeeze=False)
    for ax, color, (title, spells) in zip(axes, theme.PALETTE, games.items(), strict=False):
        start, length = (spells[c].to_numpy().repeat(5) / 60 for c in ("start", "seconds"))
        rows = row[units.players[spells["unit"]].ravel()]
        ax.hlines(rows, start, start + length, color=color, lw=9)
        ax.set(title=title, xlabel="Minute", xticks=np.linspace(0, (start + length).max(), 5))
    axes[0].set_yticks(row, units.names.iloc[order])
    axes[0].invert_yaxis()
    return figure


def playing_time(units: Units, true: np.ndarray, simulated: np.ndarray, title: str) -> Figure:
    """True against simulated season totals, for units and for players, from seconds by unit."""
    figure, axes = theme.subplots(1, 2, (9, 4.4))
    pairs = {"Units": (true, simulated), "Players": map(units.by_player, (true, simulated))}
    for ax, (name, (x, y)) in zip(axes, pairs.items(), strict=True):
        ax.plot(x / 60, y / 60, ".", alpha=0.45, markeredgewidth=0)
        ax.axline((0, 0), slope=1, color=theme.RED, lw=1, label="y = x")
        ax.set(xlabel="True minutes in the season", ylabel="Simulated minutes")
        ax.set_title(f"{name}: correlation {np.corrcoef(x, y)[0, 1]:.3f}")
    axes[0].legend()
    figure.suptitle(title)
    return figure


def penalty_path(errors: pd.DataFrame, path: pd.DataFrame, chosen: float, guess: float) -> Figure:
    """Errors by λ beside `guess`, the error of predicting zero; and β by λ for a few units."""
    figure, (left, right) = theme.subplots(1, 2, (10, 4.8))
    exponent = np.log10(errors.index)
    left.plot(exponent, errors["held_out"], color=theme.INK, label="Held-out games")
    left.plot(exponent, errors["fitted"], color=theme.GREY, label="Fitted games")
    left.axhline(guess, color=theme.GREY, ls="--", lw=1, label="Always predicting zero")
    left.set(title="Error in a game's margin", ylabel="Root-mean-square error (points)")
    left.legend(loc="center left", bbox_to_anchor=(0, 0.68))
    right.plot(exponent, path, label=path.columns)
    right.set(title="The most used units' ratings", ylabel="β (points a game)")
    figure.legend(*right.get_legend_handles_labels(), loc="outside lower right", fontsize=8)
    for ax in (left, right):
        ax.axvline(np.log10(chosen), color=theme.RED, lw=1, ls=":")
        ax.set_xlabel("log₁₀ λ (λ in seconds²); dotted: the one used")
    return figure


def ratings(minutes: np.ndarray, average: np.ndarray, ridge: np.ndarray) -> Figure:
    """β₀, and what ridge adds to it, against each unit's time on court."""
    figure, axes = theme.subplots(1, 2, (9, 3.8), sharex=True)
    panels = {"The unit's own average, β₀": average, "What ridge adds, β₁": ridge - average}
    for ax, (title, values) in zip(axes, panels.items(), strict=True):
        ax.semilogx(minutes, values, ".", alpha=0.3, markeredgewidth=0)
        ax.set(title=title, xlabel="Minutes on court in the season", ylabel="Points a game")
        theme.plain_log_ticks(ax.xaxis)
    axes[0].set_yscale("symlog", linthresh=100)
    theme.plain_log_ticks(axes[0].yaxis)
    return figure
