"""The default model's one pass through a season: forecast a day's games, then learn from them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ..replay import ALL_INGREDIENTS, Ingredients
from .any_league import AnyLeagueModel
from .coverage import is_whole_league
from .history import Day, History
from .minutes import News
from .model import Forecast, Model
from .weights import NOTHING_LEARNT, WeightsByDate, shipped

MOST_PLAYERS = 4000
"""A day's work grows with the square of the players."""


@dataclass(frozen=True)
class DailyPass:
    """The forecasts that were made along the way, and the model after the last game."""

    forecasts: dict[str, pd.DataFrame]
    """By model, the p_home and expected_margin of every game."""
    model: Model


def new_model(
    history: History,
    ingredients: Ingredients = ALL_INGREDIENTS,
    weights: WeightsByDate | None = None,
    of_totals: bool = False,
) -> Model:
    """The model before a history's first game, by default with the shipped weights."""
    players = len(history.names)
    if players > MOST_PLAYERS:
        raise ValueError(
            f"The forecast rates at most {MOST_PLAYERS:,} players, and these games have "
            f"{players:,}. Keep the latest seasons, or one conference."
        )
    weights = weights or (shipped() if ingredients.learnt else NOTHING_LEARNT)
    is_like_nba = history.has_nba_clock and is_whole_league(history.games)
    return (Model if is_like_nba else AnyLeagueModel)(history, ingredients, weights, of_totals)


# These matrices are too small to gain from threads, which stall badly on a busy machine.
@threadpool_limits.wrap(1)
def run_daily_pass(history: History, ingredients: Ingredients = ALL_INGREDIENTS) -> DailyPass:
    """Forecast every game from earlier days only, without and with knowledge of who is out."""
    model = new_model(history, ingredients)
    made = defaultdict(list)
    for day in history.adjusted(ingredients).days():
        blind = model.forecast(day.fixtures, day.date, News.none(model.depth))
        informed = forecast_and_learn(model, day)
        for name, forecast in {"default": blind, "default_with_absences": informed}.items():
            made[name].append(np.column_stack([forecast.p_home, forecast.margin.mean]))
    columns = ["p_home", "expected_margin"]
    tables = {name: pd.DataFrame(np.vstack(days), columns=columns) for name, days in made.items()}
    return DailyPass(tables, model)


def forecast_and_learn(model: Model, day: Day) -> Forecast:
    """Forecast a day knowing which regulars are out, and then learn from it.

    Who is out is the one thing read from the games themselves. It is whoever does not appear in
    the first half, which has no garbage time to give the result away.
    """
    appears = day.sum_by_player(day.stints.is_first_half) > 0  # (sides, players)
    is_playing = (appears & (model.depth.team == day.fixtures.team[:, None])).any(axis=0)
    availability = np.where(model.depth.is_regular, is_playing, np.nan)
    news = News.none(model.depth)._replace(availability=availability)
    forecast = model.forecast(day.fixtures, day.date, news)
    model.learn(day, forecast.edge)
    return forecast
