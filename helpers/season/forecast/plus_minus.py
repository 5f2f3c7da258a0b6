"""Players' ratings: adjusted plus-minus, written as the states and observations of a filter.

A stint that lasts the share t of a game moves the home side's lead by

    t · [Σ ±(u + w·traits) + h + κ·lead] + noise,

where the sum is over the ten players, with + for the home five. The states are each player's own
value u, the weights w of his *traits*, and the league's h and κ. Traits are what his role and his
own box-score counts suggest, before any plus-minus.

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

from ...playbyplay.schema import COUNTS
from .history import LUCKY_SHOTS, Day, Stints
from .kalman import Estimate, KalmanFilter, Prior
from .minutes import NEWCOMER_ROLE

COUNT_MEMORY_DAYS = 700
"""The time over which the weight of an earlier game's counts falls to 1/e."""
SHRINKAGE_GAMES = 10
"""A player's rates start as the league's, with the weight of this many whole games."""
SHOT_POINTS = {"threes": 3, "frees": 1}
SHRINKAGE_ATTEMPTS = {"threes": 200, "frees": 30}
"""A player's accuracy starts as the league's, with the weight of this many attempts."""

RATES = [
    *("twos_made", "twos_missed", "threes_made", "threes_missed", "frees_made", "frees_missed"),
    *("offensive_rebounds", "defensive_rebounds", "assists", "steals", "blocks"),
    *("turnovers", "fouls"),
]
TRAITS = [*RATES, "role", "experience"]

PLAYER_PRIOR = Prior(mean=0, sd=2.3, memory_days=2500)
NEW_WEIGHT_SD = 0.35
LEARNT_WEIGHT_SD = 0.1
"""How far a count's weight may be from zero, or from what earlier seasons made it."""
ROLE_WEIGHT_SD = 2.5
EXPERIENCE_WEIGHT_SD = 0.7
"""These two stay loose, since they must stand in for the counts where a source has none."""
LEAGUE_PRIORS = [Prior(mean=0, sd=3, memory_days=10_000), Prior(mean=0, sd=0.5)]
"""Those of h, the worth of playing at home, and of κ, by which teams ease off when ahead."""
HOME = -2
LEAD = -1
"""The places of those two among the states."""
POSSESSION_LENGTH = 0.006
"""As a share of a game. Even an instant has the noise of about one possession."""
PRIOR_NOISE_SD = 13
PRIOR_NOISE_GAMES = 2
"""A day's noise is steadied by this many imaginary games with `PRIOR_NOISE_SD` points of it."""


class Traits:
    """Every player's recent counts and time on court, with older games discounted."""

    def __init__(self, players: int) -> None:
        self.counts = np.zeros((players, len(COUNTS)))
        self.counted_time = np.zeros(players)  # in games; a source may have no counts
        self.time = np.zeros(players)

    def update(self, day: Day) -> None:
        """Add a day's games."""
        discount = np.exp(-day.days_since_last / COUNT_MEMORY_DAYS)
        self.time = discount * self.time + day.time.sum(axis=0)
        self.counts *= discount
        self.counted_time *= discount
        np.add.at(self.counts, day.box.player, day.box.counts)
        np.add.at(self.counted_time, day.box.player, day.box.time)

    def table(self, role: np.ndarray) -> np.ndarray:
        """(players, `TRAITS`) each one's traits, all of which are zero for a newcomer.

        A rate is a count in a whole game on court, less the league's.
        """
        counts = np.column_stack([self._count(name) for name in RATES])
        league_rates = counts.sum(axis=0) / max(self.counted_time.sum(), 1e-9)
        beyond_league = counts - self.counted_time[:, None] * league_rates
        rates = beyond_league / (self.counted_time[:, None] + SHRINKAGE_GAMES)
        experience = self.time / (self.time + SHRINKAGE_GAMES)
        return np.column_stack([rates, role - NEWCOMER_ROLE, experience])

    def lucky_points(self, stints: Stints) -> np.ndarray:
        """(stints, 2) each side's points on threes and free throws, beyond what its five expect.

        The five's accuracy is that of their attempts so far. Without counts, no luck is known.
        """
        luck = np.zeros((len(stints.length), 2))
        fives = stints.players.reshape(-1, 2, 5)
        for kind, shots in enumerate(LUCKY_SHOTS):
            made = self._count(f"{shots}_made")
            tried = self._count(f"{shots}_tried")
            if not tried.any():
                continue
            shrinkage = SHRINKAGE_ATTEMPTS[shots]
            accuracy = (made + shrinkage * made.sum() / tried.sum()) / (tried + shrinkage)
            # One attempt more gives a player who has tried none some weight in his five.
            appetite = (tried + 1) / (self.counted_time + 1)
            expected = np.average(accuracy[fives], axis=2, weights=appetite[fives])
            luck += SHOT_POINTS[shots] * (stints.made[:, kind] - expected * stints.tried[:, kind])
        return luck

    def _count(self, name: str) -> np.ndarray:
        if name.endswith("_missed"):
            shots = name.removesuffix("_missed")
            return self._count(f"{shots}_tried") - self._count(f"{shots}_made")
        return self.counts[:, COUNTS.index(name)]


class PlusMinus:
    """The ratings so far. The filter's states are the players, and then the weights.

    `learnt` has the traits' weights from earlier seasons. `away_sign` is −1 for margins, and +1
    for both teams' points together.
    """

    def __init__(self, players: int, learnt: Mapping[str, float], away_sign: int = -1) -> None:
        self.side_signs = np.array([1, away_sign])
        self.filter = KalmanFilter([PLAYER_PRIOR] * players + self._weight_priors(learnt))
        self.weight_states = self.filter.tracked[players:]

    @property
    def trait_weights(self) -> dict[str, float]:
        """The weight of each trait, as now estimated."""
        weights = self.filter.mean[:HOME][-len(TRAITS) :]
        return dict(zip(TRAITS, weights, strict=True))

    def track_players(self, is_active: np.ndarray) -> None:
        """Store only the players in a mask, so that a day's work does not grow with the seasons."""
        self.filter.track(np.r_[np.flatnonzero(is_active), self.weight_states])

    def update(self, stints: Stints, points: np.ndarray, trait_table: np.ndarray) -> None:
        """Learn from a day's (stints, 2) `points`, given the traits from before that day."""
        observed = points @ self.side_signs
        design = self.stint_design(stints, trait_table)
        self.filter.update(design, observed, self.noise_variance(stints.length, observed))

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
        states = np.column_stack([stints.players, np.tile(self.weight_states, (count, 1))])
        weights = np.column_stack(
            [
                np.tile(slot_signs, (count, 1)),  # u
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

    def design(self, shares: np.ndarray, trait_table: np.ndarray) -> np.ndarray:
        """(rows, states) the weight of each state in a sum of players, on a neutral court.

        A row of the (rows, players) `shares` gives each one's share of a game.
        """
        home_and_lead = np.zeros((len(shares), len(LEAGUE_PRIORS)))
        return np.column_stack([shares, shares @ trait_table, home_and_lead])[
            :, self.filter.tracked
        ]

    def noise_variance(self, length: np.ndarray, observed: np.ndarray) -> np.ndarray:
        """(stints,) the variance of each of one day's observations, which grows with its length.

        The day's own spread sets the level, so it suits any league and any way of keeping score.
        """
        exposure = length + POSSESSION_LENGTH
        sum_of_squares = observed @ observed + PRIOR_NOISE_GAMES * PRIOR_NOISE_SD**2
        variance_a_game = sum_of_squares / (exposure.sum() + PRIOR_NOISE_GAMES)
        return variance_a_game * exposure

    def _weight_priors(self, learnt: Mapping[str, float]) -> list[Prior]:
        """One for each column of the trait table, and then those of h and κ."""
        sds = dict.fromkeys(RATES, LEARNT_WEIGHT_SD if learnt else NEW_WEIGHT_SD)
        sds |= {"role": ROLE_WEIGHT_SD, "experience": EXPERIENCE_WEIGHT_SD}
        trait_priors = [Prior(learnt.get(name, 0), sds[name]) for name in TRAITS]
        return [*trait_priors, *LEAGUE_PRIORS]
