"""What the timing of any coach's substitutions is worth, by a measured workload curve."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..fatigue.game import Game
from ..season.workload.curve import Estimate, Workload
from .rules import count_changes
from .worth import rotation_points

MOST_GAMES = 300
"""So many of a coach's games, evenly spaced, stand for all of them."""


def price_rotations(coaches: Mapping[str, Sequence[np.ndarray]], curve: Workload) -> pd.DataFrame:
    """Each coach's substitutions and `rotation_points` a game, with a 95% interval.

    A coach is given as his games: (players, minutes) bool grids of one length.
    Who plays counts for nothing here. The interval allows for the error in the curve alone.
    """
    rows = {}
    for name, games in coaches.items():
        places = np.unique(np.linspace(0, len(games) - 1, MOST_GAMES).astype(int))
        sample = [games[place] for place in places]
        substitutions = [count_changes(grid)[0] for grid in sample]
        points = _mean_points(sample, curve).interval().iloc[0].rename({"effect": "points"})
        rows[name] = {
            "minutes": sample[0].shape[1],
            "substitutions": np.mean(substitutions),
            **points,
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _mean_points(games: Sequence[np.ndarray], curve: Workload) -> Estimate:
    # Points add up over players, so the games can be priced as one with all their players in it.
    everyone = np.concatenate([grid[grid.any(axis=1)] for grid in games])
    length = everyone.shape[1]
    periods = 1 if length % 2 else 2  # Of all the breaks, only halftime matters to the curve.
    game = Game(periods=periods, minutes=length // periods, on_court=int(everyone[:, 0].sum()))

    def price(each: Workload) -> float:
        return rotation_points(everyone, game, each) / len(games)

    points = price(curve)
    errors = [price(curve.drawn(source)) - points for source in np.eye(curve.sources)]
    return Estimate(np.array([points]), np.array([errors]))
