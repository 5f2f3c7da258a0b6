"""The rotation simulator: both teams' substitutions, their fouls and the margin.

To follow one game, read `simulator` and then `coach`. The axes of the arrays are explained in
`helpers.season.ticks`.

simulator     plays whole games
availability  asks the forecast who may play, in past games and in the next
coach         the three picks: who opens a period, who goes off, and who comes on
game_state    what a coach knows during a game; `terms` makes each player's score from it
habits        how each player and pair was used on earlier days
set_choice    the chance of a set of players; `likelihood` fits the coach to real picks with it
margin        the lead's drift, its pull towards zero, and its spread; `fouls` has the foul rates
"""

import numpy as np
import pandas as pd

from ..ticks import SeasonGrid
from .availability import follow_depth_chart
from .fouls import fit_foul_factors
from .habits import learn_habits
from .likelihood import fit_coach
from .margin import fit_margin, ratings_by_slot
from .set_choice import set_chances
from .simulator import Simulator

__all__ = ["Simulator", "fit_simulator", "set_chances"]


def fit_simulator(
    record: SeasonGrid,
    ratings: pd.Series | pd.DataFrame,
    games: np.ndarray | None = None,
    foul_limit: int = 6,
) -> Simulator:
    """Fit the models of substitutions, fouls and the margin to a season from `record_season`.

    `ratings` are in points a game, by player id: a Series, or a DataFrame with a row for each date
    on which they were renewed. `games` is a (games,) mask of those to fit on, by default all.
    `foul_limit` is the foul that puts a player out.
    """
    if games is None:
        games = np.ones(len(record.spells.games), bool)
    if isinstance(ratings, pd.Series):
        ratings = ratings.to_frame(record.day[0]).T
    record, projection = follow_depth_chart(record)
    habits, usage = learn_habits(record)
    slot_ratings = ratings_by_slot(record, ratings)
    day_after_season = record.day[-1] + np.timedelta64(1, "D")
    return Simulator(
        record,
        habits,
        slot_ratings,
        coach=fit_coach(record, habits, games, foul_limit),
        margin=fit_margin(record, games, slot_ratings),
        foul_factors=fit_foul_factors(record, habits, games, foul_limit),
        projection=projection,
        usage=usage,
        next_ratings=ratings.sort_index().reindex([day_after_season], method="ffill").iloc[0],
    )
