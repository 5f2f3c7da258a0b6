"""What the model expects after its last game."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special
from threadpoolctl import threadpool_limits

from ...playbyplay.calendar import LONG_BREAK_DAYS, is_off_season
from ..units import Units
from .daily import forecast_and_learn, new_model
from .depth import ON_COURT
from .fixtures import USUAL_DAYS_APART, Fixtures
from .history import History
from .minutes import News, Rotations
from .model import Forecast, Model

SHARE_TOLERANCE = 1e-4
"""A team's shares that fall further short of five than this show that it lacks players."""
DRAWS = 1024
"""Of the errors in teams' ratings. They are spread evenly, so a chance is good to about 0.002."""


class Totals:
    """The ratings for both teams' points together, which tell offense from defense.

    They take nearly as long to fit as the margin's, and neither a forecast nor a rotation card
    needs them. So they are fitted when they are first asked for.
    """

    def __init__(self, history: History) -> None:
        self._history = history

    @cached_property
    @threadpool_limits.wrap(1)
    def mean(self) -> np.ndarray:
        """(states,) their estimates after the last game, for the same states as the margin's."""
        model = new_model(self._history, of_totals=True)
        for day in self._history.days():
            model.learn_ratings(day)
        return model.ratings.filter.mean


@dataclass(frozen=True)
class Projection:
    """The fitted model, with whatever a user has said about who will play."""

    model: Model
    news: News
    people: Units
    """One player to a unit, with his latest team."""
    games: pd.DataFrame
    """Those that the model has learnt from."""
    totals: Totals

    @classmethod
    def after(cls, history: History, model: Model) -> "Projection":
        """The projection of a model that has been taken through a history, with no news."""
        each_alone = np.arange(len(history.names))[:, None]
        depth = model.depth
        people = Units(history.teams, history.names, depth.team, each_alone, history.spellings)
        return cls(model, News.none(depth), people, history.games, Totals(history))

    @property
    def game_minutes(self) -> float:
        """The length of a game without overtime."""
        return float(self.current_games["minutes"].median())

    @property
    def unit(self) -> str:
        """What ratings are measured in."""
        return f"points per {self.game_minutes:g} minutes"

    @property
    def opening_day(self) -> int:
        """That of the latest season."""
        return self.games["season"].max()

    @property
    def season_games(self) -> pd.DataFrame:
        """The `games` of the latest season."""
        return self.games[self.games["season"] == self.opening_day]

    @property
    def games_played(self) -> np.ndarray:
        """(teams,) each one's games in the latest season, which it may not have begun."""
        records = self.model.depth.records
        return np.where(records.last_day >= self.opening_day, records.games, 0)

    @property
    def is_season_over(self) -> bool:
        """Whether the playoffs have begun, or every team has played a whole NBA season."""
        has_played = self.games_played > 0
        records = self.model.depth.records
        is_in_playoffs = records.is_in_playoffs[has_played]
        return bool(is_in_playoffs.any() or records.games[has_played].min() >= records.season_games)

    @property
    def current_games(self) -> pd.DataFrame:
        """The `games` of the season that was given, without those of `previous`."""
        return self.games[self.games["is_current"]]

    @property
    def last_date(self) -> pd.Timestamp:
        """That of the last game, or NaT if it has none."""
        return self.games["date"].iloc[-1]

    def is_next_season(self, day: int) -> bool:
        """Whether a new season will have begun, if the next game is on that day."""
        if self.is_season_over:
            return day - self.model.day > LONG_BREAK_DAYS
        return is_off_season(self.opening_day, self.model.day, day)

    def first_date(self, fixtures: Fixtures) -> pd.Timestamp:
        """The date of the first of some games, or NaT if the model's last game has none."""
        return self.last_date + pd.Timedelta(days=fixtures.day.min() - self.model.day)

    def next_games(self, teams: np.ndarray, playoffs: bool) -> Fixtures:
        """A game for each of these teams on the next day, as if rested. Even sides are at home."""
        return Fixtures(
            team=teams,
            day=np.full(len(teams), self.model.day + 1),
            days_apart=np.full(len(teams), USUAL_DAYS_APART),
            games_before=self.games_played[teams],
            is_playoff=np.full(len(teams), bool(playoffs)),
            is_at_home=np.arange(len(teams)) % 2 == 0,
        )

    def rotations(self, fixtures: Fixtures) -> Rotations:
        """Who is expected to play for each side."""
        news = self._filling_the_court(fixtures)
        return self.model.rotations(fixtures, self.first_date(fixtures), news)

    def next_rotation(self, team: str, playoffs: bool) -> Rotations:
        """Who is expected to play in one team's next game."""
        return self.rotations(self.next_games(self.people.team_numbers(team), playoffs))

    def forecast(self, fixtures: Fixtures) -> Forecast:
        """The model's forecast of some games."""
        return self.model.forecast(
            fixtures, self.first_date(fixtures), self._filling_the_court(fixtures)
        )

    def _filling_the_court(self, fixtures: Fixtures) -> News:
        """The news, with as many of a short-handed team's likeliest players sure as it needs."""
        news = self.news._replace(availability=self.news.availability.copy())
        while True:
            expected = self.model.rotations(fixtures, self.first_date(fixtures), news)
            filled = expected.shares.sum(axis=1) + news.newcomers[fixtures.team]
            short_sides = np.flatnonzero(filled < ON_COURT - SHARE_TOLERANCE)
            if not len(short_sides):
                return news
            chance = expected.availability[short_sides] * np.isnan(news.availability)
            has_nobody_left = chance.max(axis=1) == 0
            if has_nobody_left.any():
                team = self.people.teams[fixtures.team[short_sides][has_nobody_left][0]]
                raise ValueError(
                    f"{team} is left with fewer than five players who have played lately. "
                    "Name more as back, or give it minutes for newcomers."
                )
            news.availability[chance.argmax(axis=1)] = 1

    def design(self, shares: np.ndarray, teams: np.ndarray) -> np.ndarray:
        """(rows, states) for each row of (rows, players) `shares`, with the form of its team."""
        return self.model.ratings.side_design(shares, teams, self.model.trait_table)

    def rate(self, design: np.ndarray, playoffs: bool = False) -> pd.DataFrame:
        """The `rating` in points a game, and its `sd`, of each row of a design."""
        rating = self.model.ratings.estimate(design * self.model.calibration.scale(playoffs))
        return pd.DataFrame({"rating": rating.mean, "sd": np.sqrt(rating.variance)})

    def rate_both_ends(self, design: np.ndarray, playoffs: bool = False) -> pd.DataFrame:
        """As `rate`, with the `offense` and `defense` that add up to each rating."""
        rated = self.rate(design, playoffs)
        offense_less_defense = self.model.calibration.scale(playoffs) * design @ self.totals.mean
        return rated.assign(
            offense=(rated["rating"] + offense_less_defense) / 2,
            defense=(rated["rating"] - offense_less_defense) / 2,
        )

    def rating_errors(self, fixtures: Fixtures) -> np.ndarray:
        """(`DRAWS`, sides) how far each side's true strength may be from its rating, in points.

        A team's error is the same in all its games, which makes long runs likelier than they seem.
        """
        from scipy.stats import qmc  # slow to import, and a card or a single game does without it

        model = self.model
        shares = self.rotations(fixtures).shares
        design = model.ratings.error_design(model.side_design(shares, fixtures.team))
        design *= model.calibration.scale(fixtures.is_playoff)[:, None]
        covariance = design @ model.ratings.filter.covariance @ design.T
        normal = special.ndtri(qmc.Sobol(len(design), rng=0).random(DRAWS))
        return normal @ np.linalg.cholesky(covariance + 1e-9 * np.eye(len(design))).T


@threadpool_limits.wrap(1)
def project(history: History) -> Projection:
    """Run the default model through a history, and keep what it ends with."""
    model = new_model(history)
    for day in history.days():
        forecast_and_learn(model, day)
    return Projection.after(history, model)
