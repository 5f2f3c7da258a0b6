"""Players' ratings: adjusted plus-minus, written as the states and observations of a filter.

A stint that lasts the share t of a game moves the home side's lead by

    t · [Σ ±(u + w·traits) + f_home − f_away + h + κ·lead] + noise,

where the sum is over the ten players, with + for the home five. The states are each player's own
value u, each team's form f, the weights w of the traits, and the league's h and κ.

A player's rating is his offense plus his defense. The same filter, with every sign +, follows the
points of both teams together, where he adds his offense *less* his defense. If the two have equal
priors the filters are independent, so a forecast of the margin needs only the first.

Counts and plus-minus share one filter, which forecasts better than the mean of a model of each.
A lineup has no state beyond its five players, since one makes later stints less likely.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from . import traits
from .history import Stints
from .kalman import Estimate, KalmanFilter, Prior

PLAYER_PRIOR = Prior(mean=0, sd=2.3, memory_days=2500)
FORM_MEMORY_DAYS = 30
NEW_WEIGHT_SD = 0.35
LEARNT_WEIGHT_SD = 0.1
"""How far a count's weight may be from zero, or from what earlier seasons made it."""
ROLE_WEIGHT_SD = 2.5
EXPERIENCE_WEIGHT_SD = 0.7
"""These two stay loose, since they must stand in for the counts where a source has none."""
LEAGUE_PRIORS = {
    "home": Prior(mean=0, sd=3, memory_days=10_000),  # h
    "lead": Prior(mean=0, sd=0.5),  # κ: teams ease off when ahead
}
HOME = -2
LEAD = -1
"""The places of those two among the states."""
NO_TEAM = -1
"""In place of a team's number, where no team's form is to count."""
POSSESSION_LENGTH = 0.006
"""As a share of a game. Even an instant has the noise of about one possession."""
PRIOR_NOISE_SD = 13
PRIOR_NOISE_GAMES = 2
"""A day's noise is steadied by this many imaginary games with `PRIOR_NOISE_SD` points of it."""


class PlusMinus:
    """The ratings so far. The filter's states are the players, the teams, then the weights.

    `learnt` has the traits' weights from earlier seasons. `away_sign` is −1 for margins, and +1
    for both teams' points together.
    """

    def __init__(
        self,
        players: int,
        teams: int,
        learnt: Mapping[str, float],
        form_sd: float = 0,
        away_sign: int = -1,
    ) -> None:
        self.side_signs = np.array([1, away_sign])
        self.has_form = form_sd > 0
        form_prior = Prior(mean=0, sd=form_sd, memory_days=FORM_MEMORY_DAYS)
        weight_priors = self._weight_priors(teams, learnt)
        self.filter = KalmanFilter([PLAYER_PRIOR] * players + [form_prior] * teams + weight_priors)
        self.form_states = players + np.arange(teams)
        self.weight_states = players + teams + np.arange(len(weight_priors))

    @property
    def trait_weights(self) -> dict[str, float]:
        """The weight of each trait, as now estimated."""
        weights = self.filter.mean[:HOME][-len(traits.NAMES) :]
        return dict(zip(traits.NAMES, weights, strict=True))

    def track_players(self, is_active: np.ndarray) -> None:
        """Store only the players in a mask, so that a day's work does not grow with the seasons."""
        player_states = np.flatnonzero(is_active)
        form_states = self.form_states if self.has_form else self.form_states[:0]
        self.filter.track(np.r_[player_states, form_states, self.weight_states])

    def update(self, stints: Stints, points: np.ndarray, trait_table: np.ndarray) -> None:
        """Learn from a day's (stints, 2) `points`, given the traits from before that day."""
        observed = points @ self.side_signs
        design = self.stint_design(stints, trait_table)
        self.filter.update(design, observed, self._noise_variance(stints.length, observed))

    def estimate(self, design: np.ndarray, days: ArrayLike = 0) -> Estimate:
        """The mean and variance of each row of a design, as it will be after its `days`."""
        estimate = self.filter.estimate(design, days)
        errors = self.error_design(design)
        if errors is design:
            return estimate
        return estimate._replace(variance=self.filter.estimate(errors, days).variance)

    def error_design(self, design: np.ndarray) -> np.ndarray:
        """The weight of each state in the error of each row of a design. Here it is the same."""
        return design

    def stint_design(self, stints: Stints, trait_table: np.ndarray) -> sparse.csr_array:
        """(stints, states) the weight of each state in what each stint is expected to yield."""
        count = len(stints.length)
        slot_signs = self.side_signs.repeat(5)
        # In both teams' points together, h is a constant that no court changes.
        has_home_term = ~stints.is_neutral | (self.side_signs[1] > 0)
        # Few states bear on a stint. `states` lists them, and `weights` has the same columns.
        states = np.column_stack(
            [
                stints.players,
                self.form_states[stints.teams],
                np.tile(self.weight_states, (count, 1)),
            ]
        )
        weights = np.column_stack(
            [
                np.tile(slot_signs, (count, 1)),  # u
                np.tile(self.side_signs * self.has_form, (count, 1)),  # f, which may not be stored
                slot_signs @ trait_table[stints.players],  # w
                has_home_term,  # h
                stints.lead,  # κ
            ]
        )
        weights *= stints.length[:, None]

        columns = self.filter.tracked.searchsorted(states)
        row_starts = np.arange(count + 1) * states.shape[1]
        shape = (count, len(self.filter.tracked))
        design = sparse.csr_array((weights.ravel(), columns.ravel(), row_starts), shape)
        design.eliminate_zeros()  # Where each team's level is a trait, nearly all weights are zero.
        return design

    def side_design(
        self, shares: np.ndarray, teams: np.ndarray, trait_table: np.ndarray
    ) -> np.ndarray:
        """(sides, states) the weight of each state in a side's strength, on a neutral court.

        A side is a row of (sides, players) `shares` of a game, with the form of one of `teams`.
        A newcomer's traits are zero, so whatever the shares leave of five is played by newcomers.
        """
        form = teams[:, None] == np.arange(len(self.form_states))
        home_and_lead = np.zeros((len(teams), len(LEAGUE_PRIORS)))
        weights = np.column_stack([shares, form, shares @ trait_table, home_and_lead])
        return weights[:, self.filter.tracked]

    def _weight_priors(self, teams: int, learnt: Mapping[str, float]) -> list[Prior]:
        """One for each column of the trait table, and then those of h and κ."""
        sds = dict.fromkeys(traits.RATES, LEARNT_WEIGHT_SD if learnt else NEW_WEIGHT_SD)
        sds |= {"role": ROLE_WEIGHT_SD, "experience": EXPERIENCE_WEIGHT_SD}
        trait_priors = [Prior(learnt.get(name, 0), sds[name]) for name in traits.NAMES]
        return [*trait_priors, *LEAGUE_PRIORS.values()]

    def _noise_variance(self, length: np.ndarray, observed: np.ndarray) -> np.ndarray:
        return noise_variance(length, observed)


def noise_variance(length: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """(stints,) the variance of each of one day's observations, which grows with its length.

    The day's own spread sets the level, so it suits any league and any way of keeping score.
    """
    exposure = length + POSSESSION_LENGTH
    sum_of_squares = observed @ observed + PRIOR_NOISE_GAMES * PRIOR_NOISE_SD**2
    variance_a_game = sum_of_squares / (exposure.sum() + PRIOR_NOISE_GAMES)
    return variance_a_game * exposure
