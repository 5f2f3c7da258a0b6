"""The default model: it forecasts any coming games, and learns from one day's games at a time."""

from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ..replay import Ingredients
from . import traits
from .calibration import PRIORS, Calibration, win_probability
from .depth import NEWCOMER_ROLE, UNSIGNED, DepthChart
from .fixtures import Fixtures, home_less_away
from .history import Day, History
from .kalman import Estimate
from .minutes import News, Rotations, rotations
from .plus_minus import NO_TEAM, PlusMinus
from .weights import Weights, WeightsByDate

Ratings = TypeVar("Ratings", bound=PlusMinus)


class Forecast(NamedTuple):
    """What the model expects of some games. All but `rotations` have an entry for each game."""

    rotations: Rotations
    edge: Estimate
    margin: Estimate
    p_home: np.ndarray


class Model:
    """The parts of the model, as they stand after the days that it has learnt from.

    With `of_totals`, its ratings follow both teams' points together instead of the margin, which
    tells offense from defense. Such a model forecasts nothing, and needs only `learn_ratings`.
    """

    def __init__(
        self, history: History, ingredients: Ingredients, weights: WeightsByDate, of_totals: bool
    ) -> None:
        players = len(history.names)
        first_date, first_day = history.games.loc[0, ["date", "day"]]
        self.ingredients = ingredients
        self.weights = weights
        self.day = first_day
        self.depth = DepthChart(
            players, len(history.teams), ingredients.crowding, history.has_nba_clock
        )
        self.traits = traits.Traits(players)
        self.trait_table = self._trait_table()
        self._start(weights.before(first_date), of_totals)

    def side_design(self, shares: np.ndarray, teams: np.ndarray) -> np.ndarray:
        """(sides, states) the design of whole sides, whose `shares` newcomers make up to five."""
        return self.ratings.side_design(shares, teams, self.trait_table)

    def player_design(self, players: np.ndarray, average: np.ndarray) -> np.ndarray:
        """(players, states) each of some `players` less the `average`, a weight for everyone."""
        alone = players[:, None] == np.arange(len(average))
        no_team = np.full(len(players), NO_TEAM)
        return self.ratings.side_design(alone - average, no_team, self.trait_table)

    def home_court(self) -> Estimate:
        """The points that playing at home is worth, and their variance."""
        states = np.arange(len(self.calibration.filter.mean))
        design = np.atleast_2d(states == list(PRIORS).index("home court"))
        return self.calibration.filter.estimate(design)

    def rotations(self, fixtures: Fixtures, date: pd.Timestamp, news: News) -> Rotations:
        """Who is expected to play for each side. `date` says which weights may be used."""
        return rotations(self.depth, fixtures, self.weights.before(date), news)

    def forecast(self, fixtures: Fixtures, date: pd.Timestamp, news: News) -> Forecast:
        """Forecast games that follow the last day learnt. The arguments are as for `rotations`."""
        expected = self.rotations(fixtures, date, news)
        days_ahead = np.maximum(fixtures.day[0::2] - self.day, 0)
        edge = self.ratings.estimate(self._edge_design(expected.shares, fixtures), days_ahead)
        margin = self.calibration.margin(edge, fixtures, self.depth.records)
        p_home = win_probability(margin.mean, margin.variance, self.calibration.noise.sd)
        return Forecast(expected, edge, margin, p_home)

    def learn(self, day: Day, edge: Estimate) -> None:
        """Learn from a day's games, for which the model had given this `edge`."""
        days = day.days_since_last
        self.calibration.update(days, edge, day.fixtures, self.depth.records, day.margin)
        self.learn_ratings(day)

    def learn_ratings(self, day: Day) -> None:
        """The part of `learn` that needs no forecast: all but the calibration."""
        points = day.stints.points - self.ingredients.luck * self.traits.lucky_points(day.stints)
        # Knowing who will be back changes no forecast: it only says whose state is worth storing.
        self.ratings.track_players((self.depth.team != UNSIGNED) | day.is_in_career)
        self.ratings.filter.predict(day.days_since_last)
        self.ratings.update(day.stints, points, self.trait_table)

        self.learn_depth(day)
        self.traits.update(day)
        self.trait_table = self._trait_table()

    def learn_depth(self, day: Day) -> None:
        """The part of `learn` that `rotations` needs."""
        self.depth.update(day)
        self.day += day.days_since_last

    def _start(self, start: Weights, of_totals: bool) -> None:
        """Set up the ratings and the calibration, from the weights that earlier seasons gave."""
        self.ratings = self._new_ratings(PlusMinus, start, of_totals)
        teams = len(self.depth.records.games)
        self.calibration = Calibration(teams, start.calibration, self.ingredients)

    def _new_ratings(self, kind: type[Ratings], start: Weights, of_totals: bool) -> Ratings:
        players = len(self.depth.team)
        teams = len(self.depth.records.games)
        if of_totals:
            return kind(players, teams, start.total, away_sign=1)
        return kind(players, teams, start.margin, self.ingredients.form)

    def _edge_design(self, shares: np.ndarray, fixtures: Fixtures) -> np.ndarray:
        return home_less_away(self.side_design(shares, fixtures.team))

    def _trait_table(self) -> np.ndarray:
        role = np.where(self.ingredients.role, self.depth.role, NEWCOMER_ROLE)
        return self.traits.table(role)
