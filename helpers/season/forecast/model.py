"""The default model: it forecasts any coming games, and learns from one day's games at a time.

A game's *edge* is the home side's rating less the visitors', at their expected minutes. Its
expected margin is a weighted sum of the edge and of the game's circumstances. The weights are the
states of a filter, so they follow the model's own earlier forecasts, and drift as the game changes.

Every part starts from weights that were learnt from NBA seasons. `weights.csv` has a row for each,
and a column for each season, headed by its last day. Notebook 17 fits a column on that season and
the earlier ones. A game gets the latest column that ends before it, so no game is ever forecast
with weights that have seen it.
"""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse, special
from threadpoolctl import threadpool_limits

from ...playbyplay.calendar import day_numbers
from ..replay import ALL_INGREDIENTS, Ingredients
from .coverage import is_whole_league
from .history import Day, Fixtures, History, has_nba_clock, home_less_away
from .kalman import Estimate, KalmanFilter, Prior
from .minutes import NEWCOMER_GAMES, NEWCOMER_ROLE, DepthChart, News, Rotations, Weights, rotations
from .plus_minus import HOME, Design, PlusMinus

FILE = Path(__file__).with_name("weights.csv")
SEASON_DAYS = 300
"""A game that is longer than this before the first column's day is in no column's data."""
GUESSES: Weights = {
    "availability": {"constant": 2.5, "role": 1, "log games missed": -2},  # the log-odds of playing
    "playoff_share": {"role": 1},  # the log-odds of a player's share of a playoff game
    "margin": {},  # the points that each of his traits adds to his team's margin
    "total": {},  # and to both teams' scores together
    "calibration": {},  # from two teams' ratings and circumstances to a game's margin
}
"""Each model's weights before anything is learnt."""

MARGIN_SD = 12
"""The spread of a game's margin about its forecast, in points. It weighs games against priors."""
EDGE_PRIOR = Prior(0, 0.12, memory_days=3000)
HOME_COURT_PRIOR = Prior(0, 1, memory_days=1000)
"""These two are for corrections to what the stints give. They are the filter's first states."""
CIRCUMSTANCES = {"back to back": Prior(-1.5, 0.7), "nothing to play for": Prior(0, 1)}
"""Neither a team's record nor more than one day's rest has a term: they add nothing to these."""
ARENA_PRIOR = Prior(0, 0.7, memory_days=3000)
"""What one team's court is worth beyond the league's: altitude, travel and crowd."""

MOST_TEAMS = 1200
"""A game's work grows with the square of the teams, which tells only beyond a whole division."""
OTHER_NEWCOMER_GAMES = 0.25
"""The weight of a newcomer's role outside the NBA. With more, a team seen once would share its
minutes evenly."""

NOISE_GRID = np.geomspace(5, 25, 81)
"""The values of the noise, in points, over which its posterior is summed."""
NOISE_PRIOR_MEDIAN = 10.5
NOISE_PRIOR_LOG_SD = 0.12
NOISE_MEMORY_DAYS = 700


def shipped_table() -> pd.DataFrame:
    """The weights that come with the package: by model and term, with a column for each season."""
    return pd.read_csv(FILE, index_col=["model", "term"])


class WeightsByDay:
    """A table of weights, from which each game takes those that may be used for it."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._last_days = day_numbers(pd.to_datetime(table.columns.to_series()))
        self._sets = [GUESSES]
        for _, column in table.items():
            learnt = {model: column[model].to_dict() for model in column.index.unique("model")}
            self._sets.append({**GUESSES, **learnt})

    def before(self, day: int) -> Weights:
        """The latest weights that have not seen a day. Undated games, at day 0, get the last."""
        is_older = day < self._last_days.min() - SEASON_DAYS
        return self._sets[-1 if is_older else self._last_days.searchsorted(day)]


def win_probability(expected: ArrayLike, variance: ArrayLike, noise: ArrayLike) -> np.ndarray:
    """Φ(μ / √(s² + v)), for an `expected` margin μ with the `variance` v, and the `noise` s."""
    total_sd = np.sqrt(np.square(noise) + np.asarray(variance))
    return special.ndtr(np.asarray(expected) / total_sd)


class Noise:
    """The standard deviation of a game's margin, were the teams' strength known exactly.

    It is fitted to who won, not to margins, whose spread is widened by fouling at the end of games.
    """

    def __init__(self) -> None:
        self.prior_median = NOISE_PRIOR_MEDIAN
        self._log_likelihood = np.zeros(len(NOISE_GRID))
        self.sd = self._posterior_mean()

    def update(self, days: int, expected: Estimate, margin: np.ndarray) -> None:
        """Learn from the forecasts and real margins of games so many `days` after the last."""
        winners_margin = (expected.mean * np.sign(margin))[:, None]
        likelihood = win_probability(winners_margin, expected.variance[:, None], NOISE_GRID)
        self._log_likelihood *= np.exp(-days / NOISE_MEMORY_DAYS)
        self._log_likelihood += np.log(likelihood + 1e-300).sum(axis=0)  # finite after any upset
        self.sd = self._posterior_mean()

    def _posterior_mean(self) -> float:
        log_prior = -0.5 * (np.log(NOISE_GRID / self.prior_median) / NOISE_PRIOR_LOG_SD) ** 2
        return special.softmax(self._log_likelihood + log_prior) @ NOISE_GRID


class Forecast(NamedTuple):
    """What the model expects of some games. All but `rotations` have an entry for each game."""

    rotations: Rotations
    terms: np.ndarray  # (games, the calibration's states)
    margin: Estimate
    p_home: np.ndarray


class Model:
    """The parts of the model, as they stand after the days that it has learnt from.

    With `of_totals`, its ratings follow both teams' points together instead of the margin, which
    tells offense from defense. Such a model forecasts nothing, and needs only `learn_ratings`.
    """

    def __init__(
        self,
        history: History,
        use: Ingredients = ALL_INGREDIENTS,
        weights: pd.DataFrame | None = None,
        of_totals: bool = False,
    ) -> None:
        """The model before a history's first game, by default with the `shipped_table`."""
        teams = len(history.teams)
        if teams > MOST_TEAMS:
            raise ValueError(
                f"The forecast rates at most {MOST_TEAMS:,} teams, and these games have {teams:,}."
            )
        if weights is None:
            weights = shipped_table() if use.learnt else pd.DataFrame()
        self.history = history
        self.use = use
        self.weights = WeightsByDay(weights)
        start = self.weights.before(history.fixtures.day[0])
        is_nba = has_nba_clock(history.games)
        is_like_nba = is_nba and is_whole_league(history.games)
        newcomer_games = NEWCOMER_GAMES if is_like_nba else OTHER_NEWCOMER_GAMES
        self.depth = DepthChart(history, use, newcomer_games)
        learnt, away_sign = (start["total"], 1) if of_totals else (start["margin"], -1)
        self.ratings = PlusMinus(history, is_like_nba, learnt, away_sign)

        # What the NBA's calendar does to a margin is no guide to another league's.
        learnt = start["calibration"] if is_nba else {}
        priors = [
            Prior(learnt.get(name, mean), sd) for name, (mean, sd, _) in CIRCUMSTANCES.items()
        ]
        self.calibration = KalmanFilter(
            [EDGE_PRIOR, HOME_COURT_PRIOR, *priors, *[ARENA_PRIOR] * teams]
        )
        # The stints give home court's mean over all the games. This state is only its later drift.
        self.calibration.covariance[1, 1] = 0
        self.noise = Noise()

    @property
    def margin_weights(self) -> np.ndarray:
        """Those of the edge, home court, the `CIRCUMSTANCES`, and each team's arena."""
        weights = self.calibration.mean.copy()
        weights[:2] += self.ratings.scale * np.array([1, self.ratings.mean[HOME]])
        return weights

    @property
    def scale(self) -> float:
        """The points of margin that a point of edge is worth.

        It is below 1, because ratings are for a level score and teams ease off when ahead.
        """
        return self.margin_weights[0]

    def rotations(self, fixtures: Fixtures, news: News, with_garbage: bool = False) -> Rotations:
        """Who is expected to play in games that follow the last day learnt."""
        weights = self.weights.before(fixtures.day.min())
        return rotations(self.depth, fixtures, weights, news, with_garbage)

    def sides(self, fixtures: Fixtures, expected: Rotations) -> Design:
        """The design of each side, at the minutes that are `expected`."""
        cells = (expected.side, expected.player)
        shares = sparse.csr_array((expected.share, cells), (len(fixtures), self.ratings.members))
        return self.ratings.design(shares, teams=fixtures.team)

    def forecast(self, fixtures: Fixtures, expected: Rotations) -> Forecast:
        """Forecast games that follow the last day learnt."""
        sides = self.sides(fixtures, expected)
        edge, variance = self.ratings.estimate(sides[0::2] - sides[1::2])
        arena = np.eye(len(self.history.teams))[fixtures.team] * fixtures.is_at_home[:, None]
        circumstances = [
            fixtures.is_at_home,
            fixtures.is_back_to_back * self.use.rest,
            fixtures.giving_up * self.use.stakes,
            arena * self.use.arenas,
        ]
        terms = np.column_stack([edge, *map(home_less_away, circumstances)])
        margin = Estimate(terms @ self.margin_weights, variance * self.scale**2)
        return Forecast(expected, terms, margin, win_probability(*margin, self.noise.sd))

    def learn(self, day: Day) -> Forecast:
        """Forecast a day knowing which regulars are out, learn from it, and give that forecast.

        Who is out is the one thing read from the games themselves. It is whoever does not appear in
        the first half, which has no garbage time to give the result away.
        """
        played = day.played
        is_playing = (played.first_half > 0) & (played.team == self.depth.team[played.player])
        news = News.none(self.depth)
        news.availability[self.depth.is_regular] = 0
        news.availability[played.player[is_playing]] += 1  # A reserve's stays unknown.
        forecast = self.forecast(day.fixtures, self.rotations(day.fixtures, news))

        terms, (mean, variance) = forecast.terms, forecast.margin
        beyond_stints = day.margin - mean + terms @ self.calibration.mean
        self.calibration.predict(day.days_since_last)
        self.calibration.update(terms, beyond_stints, MARGIN_SD**2 + variance)
        self.noise.prior_median = self.ratings.game_noise
        self.noise.update(day.days_since_last, forecast.margin, day.margin)
        self.learn_ratings(day)
        return forecast

    def learn_ratings(self, day: Day) -> None:
        """The part of `learn` that needs no forecast: all but the calibration."""
        ratings, use, stints = self.ratings, self.use, day.stints
        points = stints.points - use.luck * ratings.traits.lucky_points(stints)
        self.depth.update(day)
        ratings.predict(day.days_since_last)
        ratings.regroup(self.depth.team)
        ratings.learn(stints._replace(lead=stints.lead * use.lead), points)
        ratings.traits.update(day.days_since_last, day.played, use.counts)
        ratings.read_traits(np.where(use.role, self.depth.role, NEWCOMER_ROLE))

    @cached_property
    @threadpool_limits.wrap(1)
    def totals(self) -> np.ndarray:
        """(states,) the ratings for both teams' points together, after the whole history.

        They take nearly as long to fit as the margin's, and neither a forecast nor a rotation card
        needs them. So they are fitted when they are first asked for.
        """
        twin = Model(self.history, of_totals=True)
        for day in self.history.days():
            twin.learn_ratings(day)
        return twin.ratings.mean
