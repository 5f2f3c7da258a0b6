"""Players' ratings: adjusted plus-minus, written as the states and observations of a filter.

A stint that lasts the share t of a game moves the home side's lead by

    t · [Σ ±(u + level + w·traits) ± b·imbalance + h + κ·lead] + noise,

where the sum is over the ten players, with + for the home five. The states are each player's own
value u, the *levels* that teammates share, the weights w of his *traits*, and the league's b, h and
κ. Traits are what his role and his own box-score counts suggest, before any plus-minus.

Two things belong to a five and are in no player's rating. One is the trait of defensive rebounds,
most of which would have fallen to a teammate. The other is its *imbalance*: the squared distance
of its mean rates of rebounds and blocks, threes and assists from the league's. There is only one
ball, so a five can have too much of any of those skills, or too little.

A player's rating is his offense plus his defense. The same filter, with every sign +, follows the
points of both teams together, where he adds his offense *less* his defense. If the two have equal
priors the filters are independent, so a forecast of the margin needs only the first.

Counts and plus-minus share one filter, which forecasts better than the mean of a model of each.
A lineup has no state of its own, since one makes later stints less likely.
"""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.lib.recfunctions import structured_to_unstructured
from scipy import sparse, special

from ...playbyplay.schema import COUNTS
from .coverage import team_levels
from .history import LUCKY_SHOTS, ON_COURT, Appearances, History, Stints
from .kalman import GroupedFilter, Prior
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
SKILLS = {"rebounds|blocks": 1, "threes": 1, "assists": 2}
"""The traits of each skill, and its weight in a five's imbalance. These are round numbers, chosen
with eleven NBA seasons in view, in whose stints assists show the fastest diminishing returns."""
IS_IN_SKILL = np.transpose([pd.Index(TRAITS).str.contains(skill) for skill in SKILLS])
WEIGHTS = [*TRAITS, "imbalance"]
IS_OF_PLAYER = ~np.isin(WEIGHTS, ["defensive_rebounds", "imbalance"])

PLAYER_PRIOR = Prior(mean=0, sd=2.3, memory_days=2500)
NEW_WEIGHT_SD = 0.35
LEARNT_WEIGHT_SD = 0.1
"""How far a count's weight may be from zero, or from what earlier seasons made it."""
LOOSE_WEIGHT_SDS = {"role": 2.5, "experience": 0.7}
"""These two stay loose, since they must stand in for the counts where a source has none."""
NBA_SPREAD = 1
USUAL_SPREAD = 8
"""The sd of teams' levels before any game, in points a game at a level score. The NBA's teams
differ by hardly more than their players' traits and own values explain."""
USUAL_SPREAD_TEAMS = 2
"""The spread of the levels starts as the usual one, with the weight of this many teams."""
POOL_PRIOR = Prior(mean=0, sd=25)
"""What the teams that are hardly seen have in common. They may be far worse than the rest."""
HOME_PRIOR = Prior(mean=3.5, sd=2.5)
LEAD_PRIOR = Prior(mean=-0.5, sd=0.3)
"""The NBA's h is about 3.3, and its κ about −0.7. These leave room for a league with neither."""
MARGIN_PRIORS = (POOL_PRIOR, HOME_PRIOR, LEAD_PRIOR)
TOTAL_PRIORS = (Prior(mean=0, sd=0.01), POOL_PRIOR, Prior(mean=0, sd=0.5))
"""One team's games cannot tell its good offense from its opponents' bad defense. So what they all
have in common in both teams' points goes to the constant h, and not to the pool."""
USUAL_STINTS = 30
"""In a game. Each adds the noise of one possession."""
HOME = -2
LEAD = -1
"""The places of h and κ among the states."""
POSSESSION_LENGTH = 0.006
"""As a share of a game. Even an instant has the noise of about one possession."""
PRIOR_NOISE_SD = 13
PRIOR_NOISE_GAMES = 2
"""The noise is steadied by this many imaginary games with `PRIOR_NOISE_SD` points of it."""

Design: TypeAlias = sparse.csr_array
"""(rows, states) the weight of each of the filter's states in each of some sums."""


class Traits:
    """Every player's recent counts and time on court, with older games discounted."""

    def __init__(self, players: int) -> None:
        self.counts = np.zeros((players, len(COUNTS)))
        self.counted_time = np.zeros(players)  # in games; a source may have no counts
        self.time = np.zeros(players)

    def update(self, days: int, played: Appearances, with_counts: bool = True) -> None:
        """Add the games of a day that comes so many `days` after the last."""
        for total in (self.time, self.counts, self.counted_time):
            total *= np.exp(-days / COUNT_MEMORY_DAYS)
        np.add.at(self.time, played.player, played.time)
        if with_counts:
            np.add.at(self.counts, played.player, structured_to_unstructured(played[COUNTS]))
            np.add.at(self.counted_time, played.player, played.counted)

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
        fives = stints.players.reshape(-1, 2, ON_COURT)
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


def on_court(groups: np.ndarray, players: int) -> sparse.csr_array:
    """(groups, players) 1 for each member of each of some (groups, size) players."""
    row_starts = np.arange(0, groups.size + 1, groups.shape[1])
    cells = (np.ones(groups.size), groups.ravel(), row_starts)
    return sparse.csr_array(cells, (len(groups), players))


class PlusMinus(GroupedFilter):
    """The ratings so far. The states are the players, the levels, the `WEIGHTS`, h and κ.

    `learnt` has those weights from earlier seasons. `away_sign` is −1 for margins, and +1 for both
    teams' points together.
    """

    def __init__(
        self, history: History, is_like_nba: bool, learnt: Mapping[str, float], away_sign: int
    ) -> None:
        players = len(history.names)
        self.is_like_nba = is_like_nba
        self.away_sign = away_sign
        self._levels = sparse.csr_array(team_levels(history.games) / ON_COURT)
        first_team = pd.Series(history.played.team).groupby(history.played.player).first()
        first_team = first_team.reindex(range(players), fill_value=0).to_numpy()
        self._is_on_team = on_court(first_team[:, None], len(history.teams))

        self.spread = NBA_SPREAD if is_like_nba else USUAL_SPREAD
        levels = [Prior(0, self.spread)] * (self._levels.shape[1] - 1)
        self._teams = slice(len(levels))
        count_sd = LEARNT_WEIGHT_SD if learnt else NEW_WEIGHT_SD
        weights = [
            Prior(learnt.get(name, 0), LOOSE_WEIGHT_SDS.get(name, count_sd)) for name in WEIGHTS
        ]
        pool, home, lead = MARGIN_PRIORS if away_sign < 0 else TOTAL_PRIORS
        super().__init__(players, PLAYER_PRIOR, [*levels, pool, *weights, home, lead])
        self.traits = Traits(players)
        self.read_traits(np.full(players, NEWCOMER_ROLE))
        # These two are of all the stints so far, which start with some imaginary games.
        self._sum_of_squares: float = PRIOR_NOISE_GAMES * PRIOR_NOISE_SD**2
        self._exposure: float = PRIOR_NOISE_GAMES

    @property
    def scale(self) -> float:
        """The final margin that a point of rating is worth, since ratings are for a level score.

        A lead ℓ that grows at the rate edge + κℓ ends the game at edge · (e^κ − 1) / κ.
        """
        return special.exprel(self.mean[LEAD])

    @property
    def game_noise(self) -> float:
        """The standard deviation of a final margin. Easing off damps its stints' noise too."""
        undamped = self._sum_of_squares / self._exposure * (1 + USUAL_STINTS * POSSESSION_LENGTH)
        return np.sqrt(undamped * special.exprel(2 * self.mean[LEAD]))

    def read_traits(self, role: np.ndarray) -> None:
        """Renew each player's traits. Outside the NBA they count against those of his first team.

        There counts come against unlike opponents. Traits also grow as a player is seen, and so
        would favour the teams that are seen most.
        """
        self._traits = self.traits.table(role)
        time = self.traits.time[:, None] * (not self.is_like_nba)
        members = self._is_on_team.T
        self._team_means = members @ (time * self._traits) / (members @ time).clip(1e-9)

    def design(
        self, shares: Design, is_five: bool = True, teams: np.ndarray | None = None
    ) -> Design:
        """The design of each row of (rows, players) `shares` of a game, on a neutral court.

        Imbalance and defensive rebounds count only if each row `is_five` on court together. If the
        rows are the sides of some `teams`, newcomers of that team's level make up the five.
        """
        by_team = shares @ self._is_on_team
        if teams is not None:
            newcomers = ON_COURT - shares.sum(axis=1)[:, None]
            by_team += newcomers * on_court(teams[:, None], by_team.shape[1])
        traits = shares @ self._traits - by_team @ self._team_means
        imbalance = (traits @ IS_IN_SKILL / ON_COURT) ** 2 @ list(SKILLS.values())
        terms = np.column_stack([traits, imbalance]) * (IS_OF_PLAYER | is_five)
        with_home_and_lead = sparse.csr_array(np.pad(terms, [(0, 0), (0, 2)]))
        return sparse.hstack([shares, by_team @ self._levels, with_home_and_lead], format="csr")

    def learn(self, stints: Stints, points: np.ndarray) -> None:
        """Learn from a day's (stints, 2) `points`, given the traits from before that day."""
        signs = np.array([1, self.away_sign])
        observed = points @ signs
        exposure = stints.length + POSSESSION_LENGTH
        self._sum_of_squares += observed @ observed
        self._exposure += exposure.sum()
        noise_variance = self._sum_of_squares / self._exposure * exposure

        fives = self.design(on_court(stints.players.reshape(-1, ON_COURT), self.members))
        constants = super()._slopes(fives[0::2] + self.away_sign * fives[1::2])
        # In both teams' points together, h is a constant that no court changes.
        constants[:, HOME] = ~stints.is_neutral | (self.away_sign > 0)
        constants[:, LEAD] = stints.lead
        columns = np.column_stack([stints.length[:, None] * constants, observed])
        weights = np.outer(stints.length, signs.repeat(ON_COURT))
        self.update(stints.game, stints.players, weights, columns, noise_variance)
        self.refit_prior_sd(self._teams, self.spread, USUAL_SPREAD_TEAMS)

    def _slopes(self, design: Design) -> np.ndarray:
        """With these, an error includes that of `scale`, by the delta method.

        With a lower κ the same margins need larger ratings, so the two errors partly cancel.
        """
        slopes = super()._slopes(design)
        # The slope of log(scale) in κ is 1/2 + κ/12, to within 0.002 while |κ| < 1.
        slopes[:, LEAD] += (1 / 2 + self.mean[LEAD] / 12) * (design @ self.mean)
        return slopes
