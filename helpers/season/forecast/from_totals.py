"""Ratings from a team's season totals alone: what the forecast assumes before any plus-minus."""

import numpy as np
import pandas as pd

from ...playbyplay.schema import COUNTS
from . import traits
from .plus_minus import PLAYER_PRIOR
from .weights import shipped

NBA_MINUTES = 48
"""The length of the games on which the weights were learnt."""
SPREAD_OF_COUNTS = 1.2
"""In points a game, about the sd of what NBA regulars' counts add to their ratings. That much is
still unknown of a player who has hardly played."""


def rate_totals(
    counts: pd.DataFrame, minutes: pd.Series, usual_minutes: pd.Series, game_minutes: float
) -> pd.DataFrame:
    """Each player's rating and sd, in points a game against the mean player of the table.

    `counts` has a season's totals under the names of `schema.COUNTS`, and `minutes` the time in
    which they were made. A count that is zero for everyone moves no rating. Rates start as the
    table's own, so a few good minutes count for little.
    """
    # A rebound is worth as much in any game, so a shorter one scales every rating down alike.
    whole_games = minutes.to_numpy() / NBA_MINUTES
    known = traits.Traits(len(counts))
    known.counts = counts[COUNTS].to_numpy()
    known.counted_time = whole_games
    known.time = whole_games
    table = known.table(role=usual_minutes.to_numpy() / game_minutes)

    weights = shipped().before(pd.NaT)
    edge = table @ [weights.margin[name] for name in traits.NAMES]
    edge -= np.average(edge, weights=whole_games)
    unseen_share = traits.SHRINKAGE_GAMES / (whole_games + traits.SHRINKAGE_GAMES)
    points_an_edge = weights.calibration["edge"]
    variance = (points_an_edge * PLAYER_PRIOR.sd) ** 2 + unseen_share * SPREAD_OF_COUNTS**2
    rated = pd.DataFrame({"rating": points_an_edge * edge, "sd": np.sqrt(variance)}, counts.index)
    return rated * game_minutes / NBA_MINUTES
