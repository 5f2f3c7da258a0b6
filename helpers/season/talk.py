"""The model of Bhat, Huang and Rodriguez (2015): a substitution chain, and a rate for each unit."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import require_whole
from .chain import Chain, fit_chain
from .ratings import cross_validate, rate_units
from .simulate import simulate_scores
from .spells import Spells


@dataclass(frozen=True)
class TalkModel:
    """Teams play apart, and the higher total wins: there is no opponent and no home court."""

    chain: Chain
    beta: np.ndarray  # (units,) points a second
    penalty: float

    def without(self, *players: str, teams: Collection[str] = ()) -> "TalkModel":
        """The what-if: no unit that holds any of these players, given by name or id.

        The `teams` in question settle a name that fits more than one player.
        """
        return replace(self, chain=self.chain.without(self.chain.units.holding(players, teams)))

    def scores(self, teams: ArrayLike, runs: int, seed: int = 0) -> np.ndarray:
        """(teams, runs) simulated plus-minus totals."""
        require_whole("seed", seed, 0)
        return simulate_scores(self.chain, self.beta, teams, runs, np.random.default_rng(seed))

    def vote(
        self, home: ArrayLike, away: ArrayLike, runs: int = 100, seed: int = 0
    ) -> pd.DataFrame:
        """The talk's forecast, from fresh runs of each game: p_home, margin and home_wins.

        The majority of runs picks the winner; the mean margin settles a tied vote.
        """
        ours, theirs = np.split(self.scores(_both(home, away), runs, seed), 2)
        share, margin = (np.sign(ours - theirs).mean(axis=1) + 1) / 2, (ours - theirs).mean(axis=1)
        wins = np.where(share == 0.5, margin > 0, share > 0.5)
        return pd.DataFrame({"p_home": share, "margin": margin, "home_wins": wins})

    def predict(
        self, home: ArrayLike, away: ArrayLike, runs: int = 2000, seed: int = 0
    ) -> pd.DataFrame:
        """p_home and margin as `vote` estimates them, with far less noise for the work.

        Each team is simulated once, and each of its runs meets every run of its opponent.
        """
        numbers, teams = pd.factorize(_both(home, away), sort=True)
        scores, (ours, theirs) = np.sort(self.scores(teams, runs, seed)), np.split(numbers, 2)
        lead = [
            scores[b].searchsorted(scores[a]).sum() - scores[a].searchsorted(scores[b]).sum()
            for a, b in zip(ours, theirs, strict=True)
        ]
        mean, share = scores.mean(axis=1), (np.divide(lead, runs**2) + 1) / 2
        return pd.DataFrame({"p_home": share, "margin": mean[ours] - mean[theirs]})


def _both(home: ArrayLike, away: ArrayLike) -> np.ndarray:
    if np.size(home) != np.size(away):
        raise ValueError("There must be as many home teams as away teams.")
    return np.append(np.asarray(home, object), np.asarray(away, object))


def fit_talk(
    spells: Spells,
    penalty: float | None = None,
    dead_ends: str = "restart",
    starters: str = "observed",
) -> TalkModel:
    """Fit both halves. Without a `penalty`, λ is the one with the least held-out error."""
    chain = fit_chain(spells, dead_ends, starters)
    if penalty is None:
        penalty = cross_validate(spells)["held_out"].idxmin()
    return TalkModel(chain, rate_units(spells, penalty), float(penalty))


def confusion(forecast: pd.DataFrame, margin: ArrayLike, at_least: float = 0) -> np.ndarray:
    """Counts of [called home, called away] × [home won, away won], where |forecast| ≥ at_least."""
    sure = (forecast["margin"].abs() >= at_least).to_numpy()
    cell = 2 * ~forecast["home_wins"].to_numpy() + (np.asarray(margin) < 0)
    return np.bincount(cell[sure], minlength=4).reshape(2, 2)
