"""The talk's two tests of its model: does it give the real playing time, and the real winners?"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .spells import Spells


def season_seconds(spells: Spells, seconds_a_game: np.ndarray) -> np.ndarray:
    """(units,) season totals: each unit's mean seconds a game, times its team's games."""
    games_of_team = spells.records(every_game=True)["games"].to_numpy()
    return games_of_team[spells.units.team] * seconds_a_game


def playing_time_correlations(spells: Spells, seconds_a_game: np.ndarray) -> pd.Series:
    """How a model's season totals correlate with the real ones, over `units` and `players`."""
    real = spells.total(spells.seconds)
    modelled = season_seconds(spells, seconds_a_game)
    by_player = spells.units.by_player
    correlations = {
        "units": np.corrcoef(real, modelled)[0, 1],
        "players": np.corrcoef(by_player(real), by_player(modelled))[0, 1],
    }
    return pd.Series(correlations)


def confusion(forecast: pd.DataFrame, margin: ArrayLike, at_least: float = 0) -> np.ndarray:
    """(2, 2) games counted by the team called (rows) and the team that won (columns), home first.

    `forecast` comes from `TalkModel.vote`, and `margin` holds the real home margins. A game counts
    only if its forecast margin, for either team, is `at_least` that many points.
    """
    counted = forecast["margin"].abs().to_numpy() >= at_least
    called_away = ~forecast["home_wins"].to_numpy()[counted]
    away_won = np.asarray(margin)[counted] < 0
    counts = np.zeros((2, 2), int)
    np.add.at(counts, (called_away.astype(int), away_won.astype(int)), 1)
    return counts


def accuracy(counts: np.ndarray) -> np.ndarray:
    """The share of right calls in each of (..., 2, 2) confusion matrices; zero in an empty one."""
    right = counts.trace(axis1=-2, axis2=-1)
    games = counts.sum(axis=(-2, -1))
    return right / np.maximum(games, 1)
