"""Each unit's plus-minus a second: its own average β₀, plus a ridge correction β₁.

    β₁ minimizes ‖y − Xβ₀ − Xβ₁‖² + λ/2 ‖β₁‖²,   so   β₁ = Xᵀ(XXᵀ + λ/2 I)⁻¹(y − Xβ₀)

For one team, X[g, j] is the seconds that unit j played in game g, and y[g] is that game's margin.
Notebook 03 explains the method.
"""

from collections.abc import Iterator
from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from .spells import Spells

PENALTIES = np.logspace(2, 10, 17)
"""The values of λ to try, in seconds². The two ends behave like zero and infinity."""
FOLDS = 5
MOST_GAMES = 330
"""A team's games in three seasons with playoffs. The work of a fit grows with their cube."""


def _ridge(seconds: np.ndarray, delta: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """(units, penalties) one team's β₀ + β₁, from its (games, units) seconds X and summed Δ."""
    alpha = seconds.sum(axis=0)
    beta0 = delta.sum(axis=0) / np.where(alpha > 0, alpha, 1)
    residual = delta.sum(axis=1) - seconds @ beta0

    # In the basis of XXᵀ's eigenvectors the inverse is a division, so one basis serves every λ.
    eigenvalues, basis = np.linalg.eigh(seconds @ seconds.T)
    eigenvalues = eigenvalues.clip(min=0)  # Rounding can leave a zero slightly negative.
    divided = (residual @ basis)[:, None] / (eigenvalues[:, None] + penalties / 2)
    return beta0[:, None] + seconds.T @ (basis @ divided)


def rate_units(spells: Spells, penalty: float) -> np.ndarray:
    """(units,) β = β₀ + β₁ in points a second, for the penalty λ.

    An infinite λ gives β₀. A unit that did not play is rated zero.
    """
    if not (isinstance(penalty, Real) and penalty > 0):
        raise ValueError(f"The penalty λ must be a number above zero, not {penalty!r}.")
    penalties = np.array([penalty], float)
    by_team = [_ridge(seconds, delta, penalties) for seconds, delta in _tables(spells)]
    return np.concatenate(by_team).ravel()


def cross_validate(spells: Spells) -> pd.DataFrame:
    """For each λ, the root-mean-square error in a game's margin: `fitted` and `held_out`.

    Each team's games are dealt in turn into five folds. β₀ is refitted for each fold, because a β₀
    from the whole season would already contain the points of the held-out games.
    """
    played = pd.Series(spells.games_played, spells.units.teams)
    if played.max() > MOST_GAMES:
        raise ValueError(
            f"λ is cross-validated on at most {MOST_GAMES} games a team, and {played.idxmax()} has "
            f"{played.max():,}. Fit one season, or give a penalty."
        )
    misses: dict[str, list[np.ndarray]] = {"fitted": [], "held_out": []}
    for seconds, delta in _tables(spells):
        margins = delta.sum(axis=1, keepdims=True)
        misses["fitted"].extend(margins - seconds @ _ridge(seconds, delta, PENALTIES))
        for fold in range(FOLDS):
            held = np.arange(len(seconds)) % FOLDS == fold
            beta = _ridge(seconds[~held], delta[~held], PENALTIES)
            misses["held_out"].extend(margins[held] - seconds[held] @ beta)
    errors = {games: np.sqrt(np.square(miss).mean(axis=0)) for games, miss in misses.items()}
    return pd.DataFrame(errors, pd.Index(PENALTIES, name="penalty"))


def _tables(spells: Spells) -> Iterator[list[np.ndarray]]:
    """For each team in turn, its seconds X and its summed Δ, both (its games, its units)."""
    team_of_path = spells.units.team_numbers(spells.games[["home", "away"]].to_numpy().ravel())
    team_of_spell = team_of_path[spells.path]
    for team in range(len(spells.units.teams)):
        paths = np.flatnonzero(team_of_path == team)
        units = np.flatnonzero(spells.units.team == team)
        own = np.flatnonzero(team_of_spell == team)
        cells = paths.searchsorted(spells.path[own]), units.searchsorted(spells.unit[own])
        yield [
            sparse.coo_array((amounts[own], cells), (len(paths), len(units))).toarray()
            for amounts in (spells.seconds, spells.delta)
        ]
