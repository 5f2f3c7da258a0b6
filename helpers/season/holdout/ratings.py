"""The forecaster's player ratings as they stood on several dates, from one pass of its model."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ...playbyplay import Season
from ..forecast.daily import forecast_and_learn, new_model
from ..forecast.depth import UNSIGNED
from ..forecast.history import history_of
from ..forecast.model import Model


@threadpool_limits.wrap(1)
def ratings_before(season: Season, dates: np.ndarray) -> pd.DataFrame:
    """By date and player id, what `Forecaster.players` would give from the days before that date.

    The `dates` are in order, and later than the first game. A player yet to play has NaN.
    """
    stints = season.stints
    history = history_of(season.take(stints.loc[stints["date"] < dates[-1], "game_id"]))
    game_dates = history.games["date"]
    eves = [game_dates[game_dates < date].max() for date in dates]

    model = new_model(history)
    time_played = np.zeros(len(history.names))
    after_day = {}
    for day in history.days():
        forecast_and_learn(model, day)
        time_played += day.time.sum(axis=0)
        if day.date in eves:
            after_day[day.date] = _against_average(model, time_played)
    return pd.DataFrame([after_day[eve] for eve in eves], dates, history.names.index)


def _against_average(model: Model, time_played: np.ndarray) -> np.ndarray:
    """(players,) points a game above the mean of all players, weighted by their time."""
    is_rated = model.depth.team != UNSIGNED
    time = time_played * is_rated
    design = model.player_design(np.arange(len(time)), average=time / time.sum())
    rating = model.calibration.scale() * design @ model.ratings.filter.mean
    return np.where(is_rated, rating, np.nan)
