"""Every model's forecast of every game, made from earlier days only."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ...playbyplay import SeasonLike, as_season
from ...playbyplay.league_ids import is_playoff
from ..order import dated_games, typed_day
from ..replay import ALL_INGREDIENTS, Ingredients
from . import baselines
from .daily import run_daily_pass
from .forecaster import fit_forecaster
from .history import history_of

FROM_FINAL_SCORES = {
    "home_rate": baselines.home_rate,
    "elo": baselines.elo,
    "team_ridge": baselines.team_ridge,
}
DEFAULT_MODELS = ("default", "default_with_absences")
TALK_MODELS = ("talk", "talk_with_home_court")
MODELS = ("home_rate", "elo", *TALK_MODELS, "team_ridge", *DEFAULT_MODELS)
COLUMNS = ["game_id", "date", "home", "away", "model", "p_home", "margin"]


def backtest(
    stints: SeasonLike,
    start: str | dt.date | None = None,
    previous: SeasonLike | None = None,
    models: Sequence[str] = MODELS,
    expected_margin: bool = False,
    ingredients: Ingredients = ALL_INGREDIENTS,
) -> pd.DataFrame:
    """Forecast each day's games from the days before it, with each of several models.

    Parameters
    ----------
    stints
        A Season, a stint table, which has no box-score counts, or a list of either. Up to a tenth
        of the games may lack a date, and are left out with a warning.
    start
        The first day to report, as a date or YYYY-MM-DD. Earlier games are still learnt from.
    previous
        Earlier games, such as last season's, which every model but the talk's learns from.
    models
        Some of "home_rate", "elo", "talk", "talk_with_home_court", "team_ridge", "default" and
        "default_with_absences".
    expected_margin
        Whether to add the forecast margin, as a last column.
    ingredients
        The parts of the two default models. `Ingredients(luck=0)` takes one out.

    Returns
    -------
    DataFrame
        A row for each model and game: game_id, date, home, away, model, p_home (the home team's
        chance of winning) and margin (its real points less the visitors').

    Examples
    --------
    >>> from helpers.season import simulate_league
    >>> stints = simulate_league(teams=4, rounds=6).stints
    >>> forecasts = backtest(stints, models=["elo", "default"])
    >>> forecasts.groupby("model").size().to_dict()
    {'default': 12, 'elo': 12}
    """
    if not models or not set(models) <= set(MODELS):
        raise ValueError(f"models must be a list of some of {', '.join(MODELS)}; got {models!r}.")
    season = as_season(stints)
    dated = dated_games(season.stints, "A backtest")
    history = history_of(replace(season, stints=dated), previous)
    games = history.games[history.games["is_current"]]
    is_reported = _is_on_or_after(start, games["date"])

    # Each model's forecasts are indexed like `history.games`.
    forecasts = {
        name: model(history.games) for name, model in FROM_FINAL_SCORES.items() if name in models
    }
    if set(TALK_MODELS) & set(models):
        forecasts["talk"] = baselines.talk(games, dated, is_reported)
        home_rates = baselines.home_rate(games).set_axis(games.index)
        forecasts["talk_with_home_court"] = baselines.with_home_court(forecasts["talk"], home_rates)
    if set(DEFAULT_MODELS) & set(models):
        forecasts |= run_daily_pass(history, ingredients).forecasts

    reported = games[is_reported]
    tables = [reported.join(forecasts[name]).assign(model=name) for name in dict.fromkeys(models)]
    columns = [*COLUMNS, "expected_margin"] if expected_margin else COLUMNS
    return pd.concat(tables, ignore_index=True)[columns]


def backtest_playoffs(season: SeasonLike, previous: SeasonLike | None = None) -> pd.DataFrame:
    """Forecast all of a season's playoff games on the day that its regular season ends.

    The result is like `backtest`'s, for the models "team_ridge" and "default". Neither learns from
    any playoff game of this season, or knows who will be out of one.
    """
    season = as_season(season)
    history = history_of(season, previous)
    games = history.games
    is_wanted = games["is_current"] & is_playoff(games["game_id"])
    regular_season = games.loc[games["is_current"] & ~is_wanted, "game_id"]
    if not is_wanted.any() or regular_season.empty:
        raise ValueError("The season needs regular and playoff games, under the league's game ids.")

    # The ridge learns from a day only once it has forecast it, so give the playoffs a single day.
    one_day = games["day"].mask(is_wanted, games.loc[is_wanted, "day"].min())
    ridge = baselines.team_ridge(games.assign(day=one_day))
    playoffs = games[is_wanted]
    model = fit_forecaster(season.take(regular_season), previous)
    slate = model.slate(playoffs[["home", "away"]].assign(playoffs=True)).set_axis(playoffs.index)
    forecasts = {"team_ridge": ridge, "default": slate[list(ridge)]}
    tables = [playoffs.join(made).assign(model=name) for name, made in forecasts.items()]
    return pd.concat(tables, ignore_index=True)[[*COLUMNS, "expected_margin"]]


def _is_on_or_after(start: str | dt.date | None, dates: pd.Series) -> pd.Series:
    if start is None:
        return dates.notna()
    is_late_enough = dates >= typed_day("start", start)
    if not is_late_enough.any():
        raise ValueError(f"No game is on or after {start}: the last is on {dates.max():%Y-%m-%d}.")
    return is_late_enough
