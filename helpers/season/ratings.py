"""Each unit's plus-minus a second: its own average β₀, corrected by ridge towards game margins."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .spells import Spells

PENALTIES = np.logspace(2, 10, 17)  # λ is in seconds²; the ends are as good as 0 and ∞
FOLDS = 5
MOST_GAMES = 330  # of one team: three seasons with playoffs. The work grows with their cube


def team_tables(spells: Spells) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """For each team: its units, then seconds X and summed Δ, both (its games, its units)."""
    team = spells.units.team
    bounds = team.searchsorted(np.arange(len(spells.units.teams) + 1))
    for number, (low, high) in enumerate(pairwise(bounds)):
        own = np.flatnonzero(team[spells.unit] == number)
        games, row = np.unique(spells.path[own], return_inverse=True)
        tables = np.zeros((2, len(games), high - low))
        for table, amounts in zip(tables, (spells.seconds, spells.delta), strict=True):
            np.add.at(table, (row, spells.unit[own] - low), amounts[own])
        yield slice(low, high), tables[0], tables[1]


def rate_units(spells: Spells, penalties: ArrayLike) -> np.ndarray:
    """β for each λ: shape (units,) + the shape of `penalties`. λ = ∞ gives β₀ = ΣΔ / α."""
    grid = np.asarray(penalties, float)
    if not (grid > 0).all():
        raise ValueError(f"The penalty λ must be above zero, not {grid}.")
    beta = np.zeros((len(spells.units), grid.size))
    for units, seconds, delta in team_tables(spells):
        beta[units] = _ridge(seconds, delta, grid.ravel())
    return beta.reshape(-1, *grid.shape)


def cross_validate(spells: Spells, penalties: np.ndarray = PENALTIES) -> pd.DataFrame:
    """Root-mean-square error in a game's margin, by λ, on `fitted` and on `held_out` games.

    Each team's games are dealt into five folds. β₀ is refitted inside each fold: taken from the
    whole season, it would already contain the held-out games' points.
    """
    played = pd.concat([spells.games["home"], spells.games["away"]]).value_counts()
    if played.max() > MOST_GAMES:
        raise ValueError(
            f"λ is cross-validated on at most {MOST_GAMES} games a team, and {played.idxmax()} has "
            f"{played.max():,}. Fit one season, or give a penalty."
        )
    squares = np.zeros((2, len(penalties)))
    for _, seconds, delta in team_tables(spells):
        margin, fold = delta.sum(axis=1, keepdims=True), np.arange(len(delta)) % FOLDS
        squares[0] += ((margin - seconds @ _ridge(seconds, delta, penalties)) ** 2).sum(axis=0)
        for held in fold == np.arange(FOLDS)[:, None]:
            beta = _ridge(seconds[~held], delta[~held], penalties)
            squares[1] += ((margin[held] - seconds[held] @ beta) ** 2).sum(axis=0)
    errors = np.sqrt(squares.T / (2 * len(spells.games)))
    return pd.DataFrame(errors, pd.Index(penalties, name="penalty"), ["fitted", "held_out"])


def _ridge(seconds: np.ndarray, delta: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """(units, penalties) β₀ + β₁, where β₁ = Xᵀ(XXᵀ + λ/2 I)⁻¹(y − Xβ₀). Unseen units get zero.

    A team has far fewer games than units, so XXᵀ is small, and its eigenvectors serve every λ.
    """
    played = seconds.sum(axis=0)
    average = delta.sum(axis=0) / np.where(played, played, 1)
    spectrum, basis = np.linalg.eigh(seconds @ seconds.T)
    residual = basis.T @ (delta.sum(axis=1) - seconds @ average)
    weights = basis @ (residual[:, None] / (spectrum.clip(0)[:, None] + penalties / 2))
    return average[:, None] + seconds.T @ weights
