"""The model of Bhat, Huang and Rodriguez (2015): a substitution chain, and a rating a unit.

    margin = Σ seconds × β(unit) over the home team's spells − the same over the away team's

Each team's chain plays the game alone, so the model knows nothing of the opponent or of home court.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import require_whole
from .chain import Chain, fit_chain
from .ratings import cross_validate, rate_units
from .simulate import simulate_scores
from .spells import Spells

TALKS_READING = {"dead_ends": "step back", "starters": "usual", "last_spell": "whole"}
"""The arguments of `fit_talk` that reproduce the talk. Its defaults make a better model.

The rules for dead ends and the last spell are those of the authors' later code. The starters are
inferred from the talk's playing times.
"""

POOLED_RUNS = 20_000
"""Each team's in `repeated_margins`: 200 times a vote's, so that the pool adds little noise."""


@dataclass(frozen=True)
class TalkModel:
    """A chain that says who is on court, and ratings that say what the score does meanwhile."""

    chain: Chain
    beta: np.ndarray
    """(units,) each unit's plus-minus, in points a second."""
    penalty: float
    """The λ with which `beta` was fitted."""

    def without(self, *players: str, teams: Collection[str] = ()) -> "TalkModel":
        """The model with no unit that holds any of these players, given by name or id.

        If a name fits more than one player, the one who played for `teams` is taken.
        """
        units = self.chain.units
        players_out = np.isin(units.players, units.find(players, teams)).sum(axis=1)
        return replace(self, chain=self.chain.without(players_out > 0))

    def scores(self, teams: ArrayLike, runs: int, seed: int = 0) -> np.ndarray:
        """(teams, runs) simulated plus-minus totals."""
        require_whole("seed", seed, 0)
        return simulate_scores(self.chain, self.beta, teams, runs, np.random.default_rng(seed))

    def vote(
        self, home: ArrayLike, away: ArrayLike, runs: int = 100, seed: int = 0
    ) -> pd.DataFrame:
        """The talk's forecast, from fresh runs of each game: p_home, margin and home_wins."""
        scores = self.scores(_home_then_away(home, away), runs, seed)
        home_scores, away_scores = np.split(scores, 2)
        return count_votes(home_scores - away_scores)

    def repeated_margins(
        self, home: ArrayLike, away: ArrayLike, repeats: int, runs: int = 100, seed: int = 0
    ) -> Iterator[np.ndarray]:
        """The (games, runs) home margins for each of many votes on the same games.

        Each team is simulated `POOLED_RUNS` times, once for all, and every vote draws from those.
        """
        team_numbers, teams = pd.factorize(_home_then_away(home, away), sort=True)
        pool = self.scores(teams, POOLED_RUNS, seed)
        rng = np.random.default_rng(seed + 1)  # not the numbers that filled the pool
        for _ in range(repeats):
            drawn = rng.integers(POOLED_RUNS, size=(len(team_numbers), runs))
            home_scores, away_scores = np.split(pool[team_numbers[:, None], drawn], 2)
            yield home_scores - away_scores

    def predict(
        self, home: ArrayLike, away: ArrayLike, runs: int = 2000, seed: int = 0
    ) -> pd.DataFrame:
        """The p_home and margin that `vote` estimates, with far less noise for the same work.

        Each team is simulated once, and each of its runs meets every run of its opponent.
        """
        team_numbers, teams = pd.factorize(_home_then_away(home, away), sort=True)
        hosts, visitors = np.split(team_numbers, 2)
        scores = np.sort(self.scores(teams, runs, seed), axis=1)
        p_home = [
            _share_won(scores[host], scores[visitor])
            for host, visitor in zip(hosts, visitors, strict=True)
        ]
        mean_score = scores.mean(axis=1)
        return pd.DataFrame({"p_home": p_home, "margin": mean_score[hosts] - mean_score[visitors]})


def fit_talk(
    spells: Spells,
    penalty: float | None = None,
    dead_ends: str = "restart",
    starters: str = "observed",
    last_spell: str = "cut",
) -> TalkModel:
    """Fit the chain and the ratings. The last three arguments are as for `fit_chain`.

    Without a `penalty`, λ is the one with the least held-out error in `cross_validate`.
    """
    chain = fit_chain(spells, dead_ends, starters, last_spell)
    if penalty is None:
        penalty = cross_validate(spells)["held_out"].idxmin()
    return TalkModel(chain, rate_units(spells, penalty), float(penalty))


def count_votes(margins: np.ndarray) -> pd.DataFrame:
    """Each game's p_home, margin and home_wins, from its row of (games, runs) home margins.

    The majority of runs picks the winner, and the mean margin settles a tied vote.
    """
    p_home = (1 + np.sign(margins).mean(axis=1)) / 2  # A level run is half a win.
    margin = margins.mean(axis=1)
    home_wins = np.where(p_home == 0.5, margin > 0, p_home > 0.5)
    return pd.DataFrame({"p_home": p_home, "margin": margin, "home_wins": home_wins})


def playing_times(spells: Spells, seconds_a_game: np.ndarray) -> dict[str, pd.DataFrame]:
    """The talk's test of a chain: `true` and `simulated` season minutes, of `units` and `players`.

    `seconds_a_game` is the (units,) mean time that the chain gives each unit.
    """
    units = spells.units
    minutes = {
        "true": spells.total(spells.seconds) / 60,
        "simulated": spells.games_played[units.team] * seconds_a_game / 60,
    }
    by_player = {kind: units.by_player(amounts) for kind, amounts in minutes.items()}
    return {"units": pd.DataFrame(minutes), "players": pd.DataFrame(by_player)}


def _home_then_away(home: ArrayLike, away: ArrayLike) -> np.ndarray:
    if np.size(home) != np.size(away):
        raise ValueError("There must be as many home teams as away teams.")
    return np.append(np.asarray(home, object), np.asarray(away, object))


def _share_won(scores: np.ndarray, sorted_rivals: np.ndarray) -> float:
    """The share of all pairs of our score and a rival's in which ours is higher. A tie is half."""
    won = sorted_rivals.searchsorted(scores, "left")
    won_or_tied = sorted_rivals.searchsorted(scores, "right")
    return (won + won_or_tied).mean() / (2 * len(sorted_rivals))
