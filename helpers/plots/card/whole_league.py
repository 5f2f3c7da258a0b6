"""Every team's card beside one of its real games."""

from math import ceil

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ...card.whole_league import TeamCard
from .. import theme

COLUMNS = 5
PANEL_SIZE = (2.3, 1.5)
"""In inches."""
COLORS = ListedColormap(["white", theme.BLUE, theme.ORANGE])
CARD = 1
REAL = 2


def cards_beside_real(planned: dict[str, TeamCard]) -> Figure:
    """A panel a team, and in it two thin rows a player: the card's, and the real game's."""
    rows = ceil(len(planned) / COLUMNS)
    width, height = PANEL_SIZE
    figure, grid = theme.subplots(rows, COLUMNS, (COLUMNS * width, rows * height), squeeze=False)
    figure.suptitle(
        "Each team's card (blue) over its most typical real game (orange), player by player"
    )
    for axes in grid.flat:
        axes.set_visible(False)
    for axes, (team, (card, rival, _)) in zip(grid.flat, planned.items(), strict=False):
        real = np.zeros_like(card.schedule) if rival is None else rival.schedule
        minutes = card.schedule.sum(axis=1) + real.sum(axis=1)
        shown = np.argsort(-minutes, kind="stable")[: np.count_nonzero(minutes)]
        stripes = np.stack([CARD * card.schedule, REAL * real, np.zeros_like(real)], axis=1)
        length = card.game.length
        image = stripes[shown].reshape(-1, length)
        extent = (0, length, len(shown), 0)
        axes.imshow(
            image, COLORS, vmin=0, vmax=REAL, aspect="auto", interpolation="none", extent=extent
        )
        axes.set(
            visible=True, title=team, xticks=range(0, length + 1, card.game.minutes), yticks=[]
        )
        axes.tick_params(labelsize=7)
    figure.supxlabel("Minutes played", fontsize=10)
    figure.supylabel("Players, from the most minutes down", fontsize=10)
    return figure
