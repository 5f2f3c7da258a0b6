"""The model for games that are not a whole NBA season: a college team's, or another league's.

The NBA's teams are close, and each is seen often. Elsewhere neither need hold, so three things
that the NBA's model takes from earlier seasons come from the games themselves:

- Each team has a *level*, which its players share, and the spread of the levels is estimated. An
  opponent's player who is seen once hardly moves from his team's level, so he is pooled with it.
- The noise of a stint, which rises with the pace, is that of all the games so far.
- Home court, and the points that a rating is worth, are read from the ratings' own filter. One
  team's 30 games are too few to fit them to earlier forecasts.

`new_model` chooses between the two models, by the clock and by how often each team is seen.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from ...playbyplay.schema import SIDES
from ..replay import ALL_INGREDIENTS, Ingredients
from ..spells import find_spells
from .history import Fixtures, History, Stints, home_less_away
from .kalman import Estimate, Prior
from .minutes import ON_COURT, Records
from .model import Calibration, Model, WeightsByDate, shipped_table
from .plus_minus import HOME, LEAD, POSSESSION_LENGTH, PRIOR_NOISE_GAMES, PRIOR_NOISE_SD, PlusMinus

MOST_PLAYERS = 4000
"""A day's work grows with the square of the players."""
FEW_GAMES = 3
FEW_GAMES_SHARE = 0.25
"""A team is hardly seen if it has at most so many games, and this share of the most seen team's."""

SPREADS = np.geomspace(1, 60, 60)
"""The values that the levels' standard deviation may take, in points a game at a level score."""
USUAL_SPREAD = 8
SPREAD_LOG_SD = 0.7
"""Before any game, the spread is within a factor of four of the usual one."""
POOL_PRIOR = Prior(mean=0, sd=25)
"""What the pooled teams have in common. A team may be far better than all whom it plays."""
HOME_PRIOR = Prior(mean=3.5, sd=2.5, memory_days=10_000)
LEAD_PRIOR = Prior(mean=-0.5, sd=0.3)
"""The NBA's h is about 3.3, and its κ about −0.7. These leave room for a league with neither."""
NEWCOMER_GAMES = 0.25
"""The weight of a newcomer's role. With more, a team seen once would share its minutes evenly."""
USUAL_STINTS = 30
"""In a game. Each adds the noise of one possession."""


def new_model(
    history: History,
    ingredients: Ingredients = ALL_INGREDIENTS,
    weights: pd.DataFrame | None = None,
    of_totals: bool = False,
) -> Model:
    """The model before a history's first game, by default with the `shipped_table` of weights."""
    players = len(history.names)
    if players > MOST_PLAYERS:
        raise ValueError(
            f"The forecast rates at most {MOST_PLAYERS:,} players, and these games have "
            f"{players:,}. Keep the latest seasons, or one conference."
        )
    if weights is None:
        weights = shipped_table() if ingredients.learnt else pd.DataFrame()
    is_like_nba = history.has_nba_clock and is_whole_league(history.games)
    kind = Model if is_like_nba else AnyLeagueModel
    return kind(history, ingredients, WeightsByDate(weights), of_totals)


def followed_team(games: pd.DataFrame) -> str | None:
    """The team whose season this is, or None if the games are a league's.

    It is the only team in every game. So that a few games of its rivals may be among them, it may
    also be in over half of the games, and in twice as many as any other team.
    """
    seen = games_by_team(games)
    most, next_most = seen.iloc[:2]
    is_alone_in_all = most == len(games) > next_most
    is_far_ahead = most > len(games) / 2 and most >= 2 * next_most
    return seen.index[0] if is_alone_in_all or is_far_ahead else None


def pooled_teams(games: pd.DataFrame) -> pd.Index:
    """The teams that are rated only as teams: a followed team's opponents, or those hardly seen."""
    seen = games_by_team(games)
    if followed_team(games) is not None:
        return seen.index[1:]
    return seen.index[seen <= min(FEW_GAMES, FEW_GAMES_SHARE * seen.max())]


def is_whole_league(games: pd.DataFrame) -> bool:
    """Whether most of the teams are seen often enough not to be pooled."""
    return len(pooled_teams(games)) < len(games_by_team(games)) / 2


def games_by_team(games: pd.DataFrame) -> pd.Series:
    """Each team's number of games, most first. `games` has a row for each, with home and away."""
    return pd.concat([games[side] for side in SIDES]).value_counts()


def average_margins(stints: pd.DataFrame) -> pd.Series:
    """Each team's mean final margin, best first, and in alphabetical order where level."""
    margins = find_spells(stints).records()["margin"]
    return margins.sort_values(ascending=False, kind="stable")


class LevelledPlusMinus(PlusMinus):
    """Ratings whose first traits are a player's shares in each team's level, and in the pool's."""

    def __init__(
        self, players: int, teams: int, learnt: Mapping[str, float], away_sign: int
    ) -> None:
        self.teams = teams
        super().__init__(players, learnt, away_sign)
        # These two are of all the stints so far, which start with some imaginary games.
        self.sum_of_squares: float = PRIOR_NOISE_GAMES * PRIOR_NOISE_SD**2
        self.exposure: float = PRIOR_NOISE_GAMES

    @property
    def lead_weight(self) -> float:
        """κ, as now estimated."""
        return self.filter.mean[LEAD]

    @property
    def scale(self) -> float:
        """The final margin that a point of edge is worth.

        A lead ℓ that grows at the rate edge + κℓ ends the game at edge · (e^κ − 1) / κ.
        """
        return special.exprel(self.lead_weight)

    @property
    def game_noise(self) -> float:
        """The standard deviation of a final margin. Easing off damps its stints' noise too."""
        undamped = self.sum_of_squares / self.exposure * (1 + USUAL_STINTS * POSSESSION_LENGTH)
        return np.sqrt(undamped * special.exprel(2 * self.lead_weight))

    def update(self, stints: Stints, points: np.ndarray, trait_table: np.ndarray) -> None:
        """Learn from a day's stints, and then estimate the spread of the levels afresh."""
        super().update(stints, points, trait_table)
        log_prior = -0.5 * (np.log(SPREADS / USUAL_SPREAD) / SPREAD_LOG_SD) ** 2
        self.filter.refit_prior_sd(self.weight_states[: self.teams], SPREADS, log_prior)

    def error_design(self, design: np.ndarray) -> np.ndarray:
        """A design whose error includes that of `scale`, by the delta method.

        With a lower κ the same margins need larger edges, so the two errors partly cancel.
        """
        # The slope of log(scale) in κ is 1/2 + κ/12, to within 0.002 while |κ| < 1.
        slope = 1 / 2 + self.lead_weight / 12
        widened = design.copy()
        widened[:, LEAD] += slope * design @ self.filter.mean
        return widened

    def noise_variance(self, length: np.ndarray, observed: np.ndarray) -> np.ndarray:
        """That of all the days so far. One may have a single game, which is too little."""
        exposure = length + POSSESSION_LENGTH
        self.sum_of_squares += observed @ observed
        self.exposure += exposure.sum()
        return self.sum_of_squares / self.exposure * exposure

    def _weight_priors(self, learnt: Mapping[str, float]) -> list[Prior]:
        *trait_priors, _, lead_prior = super()._weight_priors(learnt)
        level_priors = [Prior(mean=0, sd=USUAL_SPREAD)] * self.teams
        if self.side_signs[1] < 0:
            return [*level_priors, POOL_PRIOR, *trait_priors, HOME_PRIOR, LEAD_PRIOR]
        # One team's games cannot tell its good offense from its opponents' bad defense. So what
        # they all have in common in both teams' points goes to the constant h, and not to a side.
        return [*level_priors, Prior(mean=0, sd=0), *trait_priors, POOL_PRIOR, lead_prior]


class DirectCalibration(Calibration):
    """Margins straight from the ratings, for edges that already include home court."""

    def __init__(
        self, ratings: LevelledPlusMinus, learnt: Mapping[str, float], ingredients: Ingredients
    ) -> None:
        super().__init__(0, learnt, ingredients)
        self.ratings = ratings

    def scale(self, is_playoff: ArrayLike = False) -> np.ndarray:
        """The points of margin that a point of edge is worth, in any kind of game."""
        return np.full(np.shape(is_playoff), self.ratings.scale)

    def home_court(self) -> Estimate:
        """The points that playing at home is worth, and their variance."""
        design = np.zeros((1, len(self.ratings.filter.mean)))
        design[:, HOME] = self.ratings.scale
        [mean], [variance] = self.ratings.estimate(design)
        return Estimate(mean, variance)

    def margin(self, edge: Estimate, fixtures: Fixtures, records: Records) -> Estimate:
        """The home side's expected margin and its variance. A back-to-back costs as in the NBA."""
        tired = home_less_away(fixtures.is_back_to_back) * self._ingredients.rest
        mean = self.ratings.scale * edge.mean + self.weights["back to back"] * tired
        return Estimate(mean, self.ratings.scale**2 * edge.variance)

    def update(
        self, days: int, edge: Estimate, fixtures: Fixtures, records: Records, margin: np.ndarray
    ) -> None:
        """Learn the noise from who won, starting from what the stints suggest."""
        self.noise.prior_median = self.ratings.game_noise
        self.noise.update(days, self.margin(edge, fixtures, records), margin)


class AnyLeagueModel(Model):
    """The default model, with teams' levels. A player keeps the level of his first team."""

    def __init__(
        self, history: History, ingredients: Ingredients, weights: WeightsByDate, of_totals: bool
    ) -> None:
        is_pooled = history.teams.isin(pooled_teams(history.games))
        self.first_team = history.fixtures.team[history.careers[0]]
        # (teams, teams + 1) a player's part in each level. Five make up the whole of it.
        self.level_shares = np.column_stack([np.eye(len(is_pooled)), is_pooled]) / ON_COURT
        super().__init__(history, ingredients, weights, of_totals)
        self.depth.newcomer_games = NEWCOMER_GAMES

    def side_design(self, shares: np.ndarray, teams: np.ndarray) -> np.ndarray:
        """As for any model, but newcomers have their team's level, even if it is still unseen."""
        newcomers = ON_COURT - shares.sum(axis=1, keepdims=True)
        design = self.design(shares)
        newcomer = np.column_stack([self.level_shares, -self.team_means])[teams]
        columns = self.ratings.filter.tracked.searchsorted(self.ratings.weight_states)
        design[:, columns[: newcomer.shape[1]]] += newcomers * newcomer
        return design

    def _start(
        self, of_traits: Mapping[str, float], away_sign: int, of_margin: Mapping[str, float]
    ) -> None:
        players, teams = len(self.history.names), len(self.history.teams)
        self.ratings = ratings = LevelledPlusMinus(players, teams, of_traits, away_sign)
        self.calibration = DirectCalibration(ratings, of_margin, self.ingredients)

    def _edge_design(self, shares: np.ndarray, fixtures: Fixtures) -> np.ndarray:
        design = super()._edge_design(shares, fixtures)
        design[:, HOME] = home_less_away(fixtures.is_at_home)
        return design

    def _trait_table(self) -> np.ndarray:
        """Each player's shares in the levels, and then his traits less his team's mean.

        Traits grow as a player is seen. Uncentred, they would favour the team that is seen most.
        """
        traits = super()._trait_table()
        is_member = self.first_team == np.arange(len(self.level_shares))[:, None]
        time = is_member * self.traits.time  # (teams, players)
        self.team_means = time @ traits / np.maximum(time.sum(axis=1, keepdims=True), 1e-9)
        centred = traits - self.team_means[self.first_team]
        return np.column_stack([self.level_shares[self.first_team], centred])
