"""Learn the forecast's weights from seasons of play-by-play, walking forward a season at a time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ...playbyplay import Season
from ..replay import ALL_INGREDIENTS
from .daily import forecast_and_learn, new_model
from .depth import ON_COURT, REGULAR_ROLE, DepthChart
from .fixtures import USUAL_DAYS_APART, Fixtures
from .history import History, history_of
from .minutes import PLAYOFF_SHARE_TERMS, availability_terms
from .weights import Terms, Weights, WeightsByDate

GAMES_AHEAD = (1, 2, 4, 8, 16, 32)
"""Besides its next game, a roster is set against one this many games later, each in its turn."""
DIGITS = 4
ABSENCES = {"0": 0, "1": 1, "2": 2, "3–5": 3, "6–10": 6, "11–20": 11, "21+": 21}
"""The groups in which absences are summarized, each with its fewest games."""
ROLE_STEP_MINUTES = 5


class Examples(NamedTuple):
    """Rosters as they stood before a game, against what each player did in that or a later one."""

    terms: pd.DataFrame
    share: np.ndarray  # of the later game; zero if he did not play in it for that team
    later: Fixtures


@threadpool_limits.wrap(1)
def learn_weights(seasons: Season) -> pd.DataFrame:
    """By model and term, the weights as they stood after each season, under its last day."""
    history = history_of(seasons)
    last_games = history.games.groupby("season").last()
    last_dates = dict(zip(last_games["day"], last_games["date"].dt.strftime("%F"), strict=True))

    examples = minutes_examples(history)
    learnt = {date: _fit_minutes(examples, day) for day, date in last_dates.items()}

    # The other weights are states of the model's filters, so one pass learns them.
    weights = WeightsByDate(_table(learnt))
    model = new_model(history, weights=weights)
    totals = new_model(history, weights=weights, of_totals=True)
    for day in history.days():
        forecast_and_learn(model, day)
        totals.learn_ratings(day)
        if date := last_dates.get(model.day):
            learnt[date] = replace(
                learnt[date],
                margin=model.ratings.trait_weights,
                total=totals.ratings.trait_weights,
                calibration=model.calibration.weights,
            )
    return _table(learnt)


def _table(learnt: dict[str, Weights]) -> pd.DataFrame:
    return pd.DataFrame({date: weights.column() for date, weights in learnt.items()}).round(DIGITS)


def minutes_examples(history: History) -> Examples:
    """Every roster before every game, against that game and one or more later ones."""
    later_sides = _later_sides(history)
    depth = DepthChart(len(history.names), len(history.teams), ALL_INGREDIENTS.crowding)
    daily_terms = []
    daily_pairs = []
    for day in history.days():
        sides = np.concatenate(later_sides[day.sides])
        fixtures = history.fixtures.take(sides)
        row, player = np.nonzero(depth.team == fixtures.team[:, None])
        no_news = np.zeros(len(row), bool)
        daily_terms.append(availability_terms(depth, fixtures.take(row), player, no_news))
        daily_pairs.append((sides[row], player))
        depth.update(day)

    side, player = np.concatenate(daily_pairs, axis=1)
    time = history.time_by_side()
    share = ON_COURT * time[side, player] / time.sum(axis=1)[side]
    return Examples(_joined(daily_terms), share, history.fixtures.take(side))


def _later_sides(history: History) -> list[np.ndarray]:
    """For each side, those of its team that the roster before it is set against, itself first."""
    fixtures = history.fixtures
    later = {}
    for sides in pd.Series(fixtures.team).groupby(fixtures.team).indices.values():
        is_playoff = fixtures.is_playoff[sides]
        for place, side in enumerate(sides):
            opens_playoffs = is_playoff[place] and not is_playoff[place - 1]
            if opens_playoffs:
                playoff_games = np.cumprod(is_playoff[place:]).sum()
                later[side] = sides[place : place + playoff_games]
            else:
                step = GAMES_AHEAD[place % len(GAMES_AHEAD)]
                later[side] = sides[place : place + step + 1 : step]
    return [later[side] for side in sorted(later)]


def _joined(daily: Sequence[Terms]) -> pd.DataFrame:
    columns = {name: np.concatenate([day[name] for day in daily]) for name in daily[0]}
    return pd.DataFrame(columns, dtype=float)


def _fit_minutes(examples: Examples, last_day: int) -> Weights:
    is_over = examples.later.day <= last_day
    played = examples.share > 0
    availability = _logistic(examples.terms[is_over], played[is_over])

    # A share s is fitted as a success of weight s and a failure of weight 1 − s.
    in_playoffs = is_over & played & examples.later.is_playoff
    rows = examples.terms.loc[in_playoffs, PLAYOFF_SHARE_TERMS]
    share = examples.share[in_playoffs].clip(max=1)
    outcome = np.repeat([True, False], len(share))
    shares = _logistic(pd.concat([rows, rows]), outcome, np.append(share, 1 - share))
    return Weights(availability, shares)


def _logistic(
    rows: pd.DataFrame, outcome: np.ndarray, weight: np.ndarray | None = None
) -> dict[str, float]:
    """The weights of a logistic regression, each with a standard normal prior."""
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-8)
    regression.fit(rows, outcome, sample_weight=weight)
    return dict(zip(rows.columns, regression.coef_[0], strict=True))


def availability_by_absence(examples: Examples, weights: pd.Series) -> pd.DataFrame:
    """How often regulars played, and their mean chance under one season's `weights`.

    The rows are by when the game was, and by the games that the player had missed in a row.
    """
    known = examples.terms
    chance = special.expit(known @ weights["availability"])
    days_ahead = USUAL_DAYS_APART * np.exp(known["log days ahead"])
    is_regular_season = (known["playoffs"] + known["summer"]) == 0
    cases = {
        "In the next three days": is_regular_season & (days_ahead < 3.5),
        "Two to four weeks on": is_regular_season & days_ahead.between(14, 28),
        "In the playoffs, from the season's end": known["playoffs to come"] == 1,
    }
    games_missed = np.expm1(known["log games missed"]).round()
    absence = pd.cut(games_missed, [*ABSENCES.values(), np.inf], right=False, labels=list(ABSENCES))
    is_regular = special.expit(known["role"]) >= REGULAR_ROLE
    outcomes = pd.DataFrame({"played": examples.share > 0, "model": chance})
    tables = {
        when: outcomes[is_case & is_regular].groupby(absence.rename("games missed")).mean()
        for when, is_case in cases.items()
    }
    return pd.concat(tables, names=["game"])


def minutes_by_role(examples: Examples, game_minutes: float) -> pd.DataFrame:
    """By role, the mean minutes of those who played, in the regular season and in the playoffs."""
    known = examples.terms[examples.share > 0]
    minutes = pd.Series(game_minutes * examples.share[examples.share > 0], known.index)
    role = game_minutes * special.expit(known["role"])
    role = (ROLE_STEP_MINUTES * (role / ROLE_STEP_MINUTES).round()).astype(int)
    stage = known["playoffs"].map({0: "Regular season", 1: "Playoffs"})
    return minutes.groupby([role.rename("Role, in minutes"), stage.rename(None)]).mean().unstack()
