"""Every model's forecast of every game, made from earlier days only.

The simpler models that the default is compared with are here too. Each takes `History.games`, and
gives every game's p_home and expected_margin.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import starmap

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special
from threadpoolctl import threadpool_limits

from ...playbyplay import SeasonLike, as_season
from ..order import dated_games, typed_day
from ..replay import ALL_INGREDIENTS, Ingredients
from ..spells import find_spells
from ..talk import fit_talk
from .history import History, history_of, home_less_away
from .kalman import Estimate, KalmanFilter, Prior
from .minutes import News
from .model import MARGIN_SD, Model, Noise, win_probability

DEFAULT_MODELS = ("default", "default_with_absences")
TALK_MODELS = ("talk", "talk_with_home_court")
MODELS = ("home_rate", "elo", *TALK_MODELS, "team_ridge", *DEFAULT_MODELS)
COLUMNS = ["game_id", "date", "home", "away", "model", "p_home", "margin"]

HOME_COURT = 2.5
"""In points, before any game is seen."""
CARRIED_OVER = 2 / 3
"""The share of a team's strength that lasts through a summer."""

IMAGINARY_RECORD = pd.Series({"played": 10, "won": 6, "margin": 10 * HOME_COURT})
"""`home_rate` starts from this record, so that its first forecasts are neither 0 nor 1."""

ELO_STEP = 20
"""Elo's K: the rating points at stake in a game, before its margin is allowed for."""
ELO_HOME_COURT = 70
ELO_TENFOLD_ODDS = 400
"""The lead in rating that makes the odds of winning ten to one."""
ELO_PER_POINT = 28
"""The lead in rating that is worth one point of margin."""

TEAM_SD = 5.5
"""The prior spread of teams, in points. The penalty (12 / 5.5)² ≈ 5 games suited 2014-15 best."""
HOME_COURT_SD = 1

TALK_REFIT_DAYS = 7
TALK_MEMORY_WEEKS = 52
TALK_RUNS = 1000
"""The simulated games behind each of the talk's forecasts."""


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
    rivals = {"home_rate": home_rate, "elo": elo, "team_ridge": team_ridge}
    forecasts = {name: rival(history.games) for name, rival in rivals.items() if name in models}
    if set(TALK_MODELS) & set(models):
        forecasts["talk"] = _talk(games.assign(is_wanted=is_reported), dated)
        forecasts["talk_with_home_court"] = _with_home_court(forecasts["talk"], home_rate(games))
    if set(DEFAULT_MODELS) & set(models):
        forecasts |= _default(history, ingredients)

    reported = games[is_reported]
    tables = [reported.join(forecasts[name]).assign(model=name) for name in dict.fromkeys(models)]
    columns = [*COLUMNS, "expected_margin"] if expected_margin else COLUMNS
    return pd.concat(tables, ignore_index=True)[columns]


@threadpool_limits.wrap(1)
def _default(history: History, ingredients: Ingredients) -> dict[str, pd.DataFrame]:
    """The default model's forecasts, without and with knowledge of who is out."""
    model = Model(history, ingredients)
    made = []
    for day in history.days():
        expected = model.rotations(day.fixtures, News.none(model.depth))
        both = model.forecast(day.fixtures, expected), model.learn(day)
        made.append([(forecast.p_home, forecast.margin.mean) for forecast in both])
    return dict(zip(DEFAULT_MODELS, starmap(_table, np.concatenate(made, axis=2)), strict=True))


def _table(p_home: ArrayLike, margin: ArrayLike) -> pd.DataFrame:
    return pd.DataFrame({"p_home": p_home, "expected_margin": margin})


def _is_on_or_after(start: str | dt.date | None, dates: pd.Series) -> pd.Series:
    if start is None:
        return dates.notna()
    is_late_enough = dates >= typed_day("start", start)
    if not is_late_enough.any():
        raise ValueError(f"No game is on or after {start}: the last is on {dates.max():%Y-%m-%d}.")
    return is_late_enough


def home_rate(games: pd.DataFrame) -> pd.DataFrame:
    """The home teams' share of wins and mean margin so far, whoever is playing."""
    tallies = games[["margin"]].assign(won=games["margin"] > 0, played=1)
    by_day = tallies.groupby(games["day"]).sum()
    before = (by_day.cumsum() - by_day).loc[games["day"]].set_axis(games.index) + IMAGINARY_RECORD
    return _table(before["won"] / before["played"], before["margin"] / before["played"])


def elo(games: pd.DataFrame) -> pd.DataFrame:
    """Elo ratings: after each game, the winner takes rating points from the loser."""
    sides = _home_less_away(games)
    margin = games["margin"].to_numpy()
    rating = np.zeros(sides.shape[1])
    edge = np.where(games["neutral"], 0.0, ELO_HOME_COURT)
    for today, is_new_season in _days(games):
        if is_new_season:
            rating *= CARRIED_OVER
        edge[today] += sides[today] @ rating
        rating += _elo_step(edge[today], margin[today]) @ sides[today]
    return _table(_elo_chance(edge), edge / ELO_PER_POINT)


def _elo_chance(edge: np.ndarray) -> np.ndarray:
    return 1 / (1 + 10 ** (-edge / ELO_TENFOLD_ODDS))


def _elo_step(edge: np.ndarray, margin: np.ndarray) -> np.ndarray:
    """The rating points that the home side gains, given its `edge` in rating before the game."""
    result = (np.sign(margin) + 1) / 2  # 1 for a win, ½ for a tie and 0 for a loss
    winners_edge = edge * np.sign(margin)
    # A wide margin counts for more, but less so for a favourite, who is expected to win widely.
    margin_weight = (abs(margin) + 3) ** 0.8 / (7.5 + 0.006 * winners_edge).clip(1)
    return ELO_STEP * margin_weight * (result - _elo_chance(edge))


def team_ridge(games: pd.DataFrame) -> pd.DataFrame:
    """Ridge regression of margin = home court + home team − away team.

    A summer moves every rating back towards its prior, and makes it less certain. Margins become
    chances in the same way as the default model's do.
    """
    sides = _home_less_away(games)
    design = np.column_stack([~games["neutral"], sides])
    margin = games["margin"].to_numpy()
    memory = -1 / np.log(CARRIED_OVER)  # This filter's time passes only in summers, one at a time.
    team_priors = [Prior(0, TEAM_SD, memory)] * sides.shape[1]
    ridge = KalmanFilter([Prior(HOME_COURT, HOME_COURT_SD, memory), *team_priors])

    expected, p_home = np.zeros((2, len(games)))
    noise = Noise()
    days_since_last = games["day"].diff().fillna(0).to_numpy()
    for today, is_new_season in _days(games):
        ridge.predict(int(is_new_season))
        expected[today] = design[today] @ ridge.mean
        p_home[today] = win_probability(expected[today], 0, noise.sd)
        taken_as_exact = Estimate(expected[today], variance=np.zeros(len(today)))
        noise.update(days_since_last[today[0]], taken_as_exact, margin[today])
        ridge.update(design[today], margin[today], MARGIN_SD**2)
    return _table(p_home, expected)


def _talk(games: pd.DataFrame, stints: pd.DataFrame) -> pd.DataFrame:
    """The talk's model, with its penalty, refitted each week on the season so far.

    A game gets an even chance if a team is still unseen, or if none of its week `is_wanted`.
    """
    stints = stints.sort_values(["date", "game_id"], kind="stable")  # the folds go by this order
    return pd.concat(
        _talk_season(season, stints[stints["game_id"].isin(season["game_id"])])
        for _, season in games.groupby("season")
    )


def _with_home_court(forecasts: pd.DataFrame, home_rates: pd.DataFrame) -> pd.DataFrame:
    """Forecasts that ignore the venue, with the home rate's log-odds and mean margin added."""
    log_odds = special.logit(forecasts["p_home"]) + special.logit(home_rates["p_home"])
    return (forecasts + home_rates).assign(p_home=special.expit(log_odds))


def _talk_season(games: pd.DataFrame, stints: pd.DataFrame) -> pd.DataFrame:
    forecasts = pd.DataFrame({"p_home": 0.5, "expected_margin": 0.0}, games.index)
    spells = find_spells(stints)
    week = (games["day"] - games["day"].min()) // TALK_REFIT_DAYS
    for this_week in week[games["is_wanted"] & (week > 0)].unique():
        past = games[week.between(this_week - TALK_MEMORY_WEEKS, this_week - 1)]
        model = fit_talk(spells.during(spells.games["game_id"].isin(past["game_id"])))

        seen = np.union1d(past["home"], past["away"])
        due = games[(week == this_week) & games["home"].isin(seen) & games["away"].isin(seen)]
        # Simulating every known team keeps the random draws free of the week's later fixtures.
        hosts = np.append(due["home"], seen)
        visitors = np.append(due["away"], seen)
        predicted = model.predict(hosts, visitors, TALK_RUNS)
        # A chance of 0 or 1 could have an infinite log-loss.
        predicted["p_home"] = predicted["p_home"].clip(1 / TALK_RUNS, 1 - 1 / TALK_RUNS)
        forecasts.loc[due.index] = predicted.to_numpy()[: len(due)]
    return forecasts


def _home_less_away(games: pd.DataFrame) -> np.ndarray:
    """(games, teams) 1 for the home team, and −1 for the visitors."""
    return home_less_away(pd.get_dummies(games[["home", "away"]].to_numpy().ravel()).to_numpy())


def _days(games: pd.DataFrame) -> Iterator[tuple[np.ndarray, bool]]:
    """Each day's rows, and whether it is the first of a new season."""
    is_first = (games["season"].diff() > 0).to_numpy()
    for rows in games.groupby("day").indices.values():
        yield rows, is_first[rows[0]]
