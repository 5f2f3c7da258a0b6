"""Fit the rotation simulator on a season's first games, and forecast the changes in the rest."""

from collections import defaultdict

import numpy as np
import pandas as pd

from ..checks import require_number
from ..playbyplay import SeasonLike, as_season
from .coach import Coach
from .forecast import fit_forecaster
from .matchup import Simulator, fit_simulator, real_picks
from .ticks import record_season

__all__ = ["fit_early", "forecast_changes"]

RATING_RENEWALS = np.array([0.25, 0.6, 1])
"""The players are rated afresh after these shares of the fitted games."""


def fit_early(
    stints: SeasonLike, share: float = 2 / 3, foul_limit: int = 6, seed: int = 0
) -> tuple[Simulator, np.ndarray]:
    """Fit the simulator on the first `share` of the games, rounded down to a whole day.

    `stints` is a Season, whose box-score counts improve the ratings, or a stint table.
    Returns the simulator and a (games,) mask of the fitted games. A `share` of 1 gives the model
    for games yet to be played. `foul_limit` is the foul that puts a player out, and the `seed`
    places each foul within its stint.

    Every game takes the forecaster's player ratings from earlier days only. With ratings made in
    hindsight, the fitted games would seem easier to foresee than later ones are.
    """
    require_number("The share of games to fit on", share, 0.1, 1)
    season = as_season(stints)
    record = record_season(season.stints, seed=seed)
    days = np.append(record.day, record.day[-1] + np.timedelta64(1, "D"))
    renewals = days[(RATING_RENEWALS * share * len(record.day)).astype(int)]
    ratings = {}
    for date in renewals[renewals > days[0]]:
        forecaster = fit_forecaster(season.before(date))
        ratings[date] = forecaster.player_ratings()["rating"]
    early = record.day < renewals[-1]
    model = fit_simulator(record, pd.DataFrame(ratings).T, early, foul_limit)
    if early.all():
        model.forecaster = forecaster  # It has seen every game, so `matchup` need not fit another.
    return model, early


def forecast_changes(model: Simulator, coach: Coach, games: np.ndarray) -> pd.DataFrame:
    """The chances that a coach gives, one tick ahead, to what happened in a (games,) mask of games.

    There is a row for each tick in play, game and team, in that order. `changed` says whether the
    five changed, and `when` is the chance of that outcome. `who` is the chance of the five who then
    played, given the outcome. The coach is blind to a stint's fouls and points until it ends.
    """
    record = model.record
    on_court = record.known.on_court[:, games]
    chances = defaultdict(list)
    for pick in real_picks(record, record.known, games, model.foul_limit):
        chances[pick.kind].append(coach.chance(pick, on_court[pick.tick]))
        if pick.kind == "stay":
            chances["all stay"].append(coach.chance(pick, pick.eligible))
    stay, enter, all_stay = (np.ravel(chances[kind]) for kind in ("stay", "enter", "all stay"))
    changed = (on_court != np.roll(on_court, 1, axis=0)).any(axis=-1)[~record.opens_period].ravel()
    when = np.where(changed, 1 - all_stay, all_stay)
    return pd.DataFrame({"changed": changed, "when": when, "who": stay * enter / when})
