"""The model for games that are not a whole NBA season: a college team's, or another league's.

The NBA's teams are close, and each is seen often. Elsewhere neither need hold, so three things
that the NBA's model takes from earlier seasons come from the games themselves:

- Each team has a *level*, which its players share, and the spread of the levels is estimated. An
  opponent's player who is seen once hardly moves from his team's level, so he is pooled with it.
- The noise of a stint, which rises with the pace, is that of all the games so far.
- Home court, and the points that a rating is worth, are read from the ratings' own filter. One
  team's 30 games are too few to fit them to earlier forecasts.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..replay import Ingredients
from .calibration import Calibration
from .coverage import pooled_teams
from .depth import ON_COURT
from .fixtures import Fixtures, Records, home_less_away
from .history import History, Stints
from .kalman import Estimate, Prior
from .model import Model
from .plus_minus import HOME, LEAD, POSSESSION_LENGTH, PRIOR_NOISE_GAMES, PRIOR_NOISE_SD, PlusMinus
from .weights import Weights, WeightsByDate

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


class LevelledPlusMinus(PlusMinus):
    """Ratings whose first traits are a player's shares in each team's level, and in the pool's."""

    sum_of_squares = float(PRIOR_NOISE_GAMES * PRIOR_NOISE_SD**2)
    exposure = float(PRIOR_NOISE_GAMES)
    """Those of all the stints so far, which start with some imaginary games."""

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
        level_states = self.weight_states[: len(self.form_states)]
        self.filter.refit_prior_sd(level_states, SPREADS, log_prior)

    def error_design(self, design: np.ndarray) -> np.ndarray:
        """A design whose error includes that of `scale`, by the delta method.

        With a lower κ the same margins need larger edges, so the two errors partly cancel.
        """
        # The slope of log(scale) in κ is 1/2 + κ/12, to within 0.002 while |κ| < 1.
        slope = 1 / 2 + self.lead_weight / 12
        widened = design.copy()
        widened[:, LEAD] += slope * design @ self.filter.mean
        return widened

    def _weight_priors(self, teams: int, learnt: Mapping[str, float]) -> list[Prior]:
        *trait_priors, _, lead_prior = super()._weight_priors(teams, learnt)
        level_priors = [Prior(mean=0, sd=USUAL_SPREAD)] * teams
        if self.side_signs[1] < 0:
            return [*level_priors, POOL_PRIOR, *trait_priors, HOME_PRIOR, LEAD_PRIOR]
        # One team's games cannot tell its good offense from its opponents' bad defense. So what
        # they all have in common in both teams' points goes to the constant h, and not to a side.
        return [*level_priors, Prior(mean=0, sd=0), *trait_priors, POOL_PRIOR, lead_prior]

    def _noise_variance(self, length: np.ndarray, observed: np.ndarray) -> np.ndarray:
        # A day may have a single game, which is too little to measure the noise on.
        exposure = length + POSSESSION_LENGTH
        self.sum_of_squares += observed @ observed
        self.exposure += exposure.sum()
        return self.sum_of_squares / self.exposure * exposure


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
        self.first_team = history.first_teams()
        # (teams, teams + 1) a player's part in each level. Five make up the whole of it.
        self.level_shares = np.column_stack([np.eye(len(is_pooled)), is_pooled]) / ON_COURT
        super().__init__(history, ingredients, weights, of_totals)
        self.depth.newcomer_games = NEWCOMER_GAMES

    def side_design(self, shares: np.ndarray, teams: np.ndarray) -> np.ndarray:
        """As for any model, but newcomers have their team's level, even if it is still unseen."""
        newcomers = ON_COURT - shares.sum(axis=1, keepdims=True)
        design = super().side_design(shares, teams)
        newcomer = np.column_stack([self.level_shares, -self.team_means])[teams]
        columns = self.ratings.filter.tracked.searchsorted(self.ratings.weight_states)
        design[:, columns[: newcomer.shape[1]]] += newcomers * newcomer
        return design

    def home_court(self) -> Estimate:
        """The points that playing at home is worth, and their variance."""
        design = np.zeros((1, len(self.ratings.filter.mean)))
        design[:, HOME] = self.calibration.scale()
        return self.ratings.estimate(design)

    def _start(self, start: Weights, of_totals: bool) -> None:
        ratings = self._new_ratings(LevelledPlusMinus, start, of_totals)
        self.ratings = ratings
        self.calibration = DirectCalibration(ratings, start.calibration, self.ingredients)

    def _edge_design(self, shares: np.ndarray, fixtures: Fixtures) -> np.ndarray:
        design = super()._edge_design(shares, fixtures)
        design[:, HOME] = home_less_away(fixtures.is_at_home)
        return design

    def _trait_table(self) -> np.ndarray:
        """Each player's shares in the levels, and then his traits less his team's mean.

        Traits grow as a player is seen. Uncentred, they would favour the team that is seen most.
        """
        traits = super()._trait_table()
        self.team_means = self._mean_by_team(traits)
        centred = traits - self.team_means[self.first_team]
        return np.column_stack([self.level_shares[self.first_team], centred])

    def _mean_by_team(self, traits: np.ndarray) -> np.ndarray:
        """(teams, traits) the mean over each team's players, weighted by their time on court."""
        is_member = self.first_team == np.arange(len(self.level_shares))[:, None]
        time = is_member * self.traits.time  # (teams, players)
        return time @ traits / np.maximum(time.sum(axis=1, keepdims=True), 1e-9)
