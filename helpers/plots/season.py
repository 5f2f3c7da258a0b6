"""Charts of a season that several notebooks share: who plays when, and a bracket."""

from collections.abc import Collection, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from ..checks import require_whole
from ..season.rotations import real_rotations
from . import charts, theme


def who_plays_when(
    stints: pd.DataFrame, team: str, players: int = 12, among: Collection[str] | None = None
) -> Figure:
    """A heatmap of how often each player is on court in each minute, in the games that he played.

    So a star who came in February is as dark as one who played all season. It has the `players`
    with the longest usual games, of those named in `among` if that is given.
    """
    require_whole("players", players, 1)
    real = real_rotations(stints, team)
    shares = pd.DataFrame(real.on_court(), real.names)
    games = real.schedules.any(axis=2).sum(axis=0)
    # One more game discounts a single long night.
    usual_minutes = shares.sum(axis=1) * games / (games + 1)
    is_listed = (games > 0) & shares.index.isin(real.names if among is None else among)
    shares = shares.loc[usual_minutes[is_listed].nlargest(players).index]

    figure, ax = plt.subplots(figsize=(theme.PHONE_INCHES, 1.3 + 0.24 * len(shares)))
    period_starts = stints.groupby("period")["start"].min() / 60
    minutes = shares.shape[1]
    image = heatmap(ax, shares, [*period_starts[period_starts < minutes], minutes])
    figure.suptitle(f"{team}: who plays when")
    figure.colorbar(image, label="On court (% of games played)", location="bottom", aspect=30)
    return figure


def heatmap(ax: Axes, shares: pd.DataFrame, breaks: Sequence[float]) -> AxesImage:
    """Shade a table of players by time. `breaks` are the minutes at which periods start or end."""
    extent = (0, breaks[-1], len(shares) - 0.5, -0.5)
    image = ax.imshow(100 * shares, aspect="auto", vmin=0, vmax=100, extent=extent)
    ax.set_yticks(range(len(shares)), shares.index)
    ax.set(xlabel="Minutes since tip-off", xticks=breaks)
    ax.grid(axis="x", color="white", linewidth=1.5)
    return image


def bracket(odds: pd.DataFrame) -> Figure:
    """The likeliest winner of each series, and title odds, from (teams in order, rounds) odds."""
    columns = {"Title odds": [f"{team}  {chance:.1%}" for team, chance in odds.iloc[:, -1].items()]}
    for number, name in enumerate(odds, start=1):
        by_series = odds[name].groupby(np.arange(len(odds)) // 2**number)
        chances = by_series.transform("max").map("  {:.0%}".format)
        columns[f"Wins round {number}"] = by_series.transform("idxmax") + chances
    from_the_final = pd.DataFrame(columns).iloc[:, ::-1]
    figure = charts.tree(from_the_final.to_numpy(), from_the_final.columns, row_inches=0.42)
    figure.suptitle("The likeliest winner of each series, and its chance from the start")
    figure.axes[0].invert_xaxis()
    return figure
