"""From ratings to margins and chances, with weights that follow the model's own earlier forecasts.

A game's *edge* is the home side's rating less the visitors', at their expected minutes. Its
expected margin is a weighted sum of the edge and of the game's circumstances. The weights are the
states of a filter, so they drift as the game changes.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..replay import Ingredients
from .fixtures import Fixtures, Records, home_less_away
from .kalman import Estimate, KalmanFilter, Prior

MARGIN_SD = 12
"""The spread of a game's margin about its forecast, in points. It weighs games against priors."""
PRIORS = {
    "edge": Prior(0.8, 0.12, memory_days=3000),
    "edge in playoffs": Prior(0, 0.15),
    "home court": Prior(2.5, 1, memory_days=1000),
    "back to back": Prior(-1.5, 0.7),
    "nothing to play for": Prior(0, 1),
}
"""Neither a team's record nor more than one day's rest has a term: they add nothing to these."""
ARENA_PRIOR = Prior(0, 0.7, memory_days=3000)
"""What one team's court is worth beyond the league's: altitude, travel and crowd."""

NOISE_GRID = np.geomspace(5, 25, 81)
"""The values of the noise, in points, over which its posterior is summed."""
NOISE_PRIOR_MEDIAN = 10.5
NOISE_PRIOR_LOG_SD = 0.12
NOISE_MEMORY_DAYS = 700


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


class Calibration:
    """The weights of the expected margin, which start from those `learnt`, and the noise."""

    def __init__(self, teams: int, learnt: Mapping[str, float], ingredients: Ingredients) -> None:
        priors = [
            prior._replace(mean=learnt.get(name, prior.mean)) for name, prior in PRIORS.items()
        ]
        self.filter = KalmanFilter(priors + [ARENA_PRIOR] * teams)
        self.noise = Noise()
        self._ingredients = ingredients

    @property
    def weights(self) -> dict[str, float]:
        """The present weight of each term in `PRIORS`."""
        return dict(zip(PRIORS, self.filter.mean[: len(PRIORS)], strict=True))

    def scale(self, is_playoff: ArrayLike = False) -> np.ndarray:
        """The points of margin that a point of edge is worth.

        It is below 1, because ratings are for a level score and teams ease off when ahead.
        """
        weights = self.weights
        return weights["edge"] + weights["edge in playoffs"] * np.asarray(is_playoff)

    def margin(self, edge: Estimate, fixtures: Fixtures, records: Records) -> Estimate:
        """The home side's expected margin, and the variance that the ratings leave in it."""
        mean = self._design(edge.mean, fixtures, records) @ self.filter.mean
        return Estimate(mean, edge.variance * self.scale(fixtures.is_playoff[0::2]) ** 2)

    def update(
        self, days: int, edge: Estimate, fixtures: Fixtures, records: Records, margin: np.ndarray
    ) -> None:
        """Learn from the real `margin` of games that came so many `days` after the last."""
        self.noise.update(days, self.margin(edge, fixtures, records), margin)
        self.filter.predict(days)
        self.filter.update(self._design(edge.mean, fixtures, records), margin, MARGIN_SD**2)

    def _design(self, edge: np.ndarray, fixtures: Fixtures, records: Records) -> np.ndarray:
        """(games, states): the terms of `PRIORS` in order, and then the arenas."""
        use = self._ingredients
        arena = np.eye(len(records.games))[fixtures.team] * fixtures.is_at_home[:, None]
        return np.column_stack(
            [
                edge,
                edge * fixtures.is_playoff[0::2],
                home_less_away(fixtures.is_at_home),
                home_less_away(fixtures.is_back_to_back) * use.rest,
                home_less_away(records.giving_up(fixtures)) * use.stakes,
                home_less_away(arena) * use.arenas,
            ]
        )
