"""The additive value model: raw measures and a coach's weights → one value for each player."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd


def player_values(
    measures: pd.DataFrame, weights: Mapping[str, float], less_is_better: Iterable[str] = ()
) -> pd.Series:
    """(players,): v = Σᵢ wᵢ·vᵢ(xᵢ), from 0 (worst at everything) to 1 (best at everything).

    `measures` has a row for each player and a column for each measure, in any units. The result
    can be a column of `measures` in its turn: that scores a hierarchy from the leaves up.
    """
    return contributions(measures, weights, less_is_better).sum(axis=1).rename("value")


def contributions(
    measures: pd.DataFrame, weights: Mapping[str, float], less_is_better: Iterable[str] = ()
) -> pd.DataFrame:
    """(players, weighted measures): the terms wᵢ·vᵢ(xᵢ), with vᵢ = (x − worst)/(best − worst).

    Weights are scaled to sum to 1. A measure with no weight, or weight 0, is not read.
    """
    flipped = [less_is_better] if isinstance(less_is_better, str) else list(less_is_better)
    weights = dict(weights)
    if unknown := [name for name in [*weights, *flipped] if name not in measures.columns]:
        known = ", ".join(map(str, measures.columns))
        raise ValueError(f"There is no measure named {unknown[0]!r}; the measures are {known}.")
    shares = _shares(weights)
    numbers = _numbers(measures[shares.index])
    numbers *= np.where(shares.index.isin(flipped), -1, 1)
    spread = numbers.max() - numbers.min()
    # Rates that are equal on paper can differ in the last bit, which must not become 0 against 1.
    if (flat := spread <= 1e-12 * numbers.abs().max()).any():
        raise ValueError(
            f"Every player has the same {flat.idxmax()!r}, so it has no best and worst. "
            "Leave it out, or give it weight 0."
        )
    return (numbers - numbers.min()) / spread * shares


def _shares(weights: dict[str, float]) -> pd.Series:
    shares = pd.to_numeric(pd.Series(weights, dtype=object), errors="coerce").astype(float)
    if (bad := ~np.isfinite(shares) | (shares < 0)).any():
        name = bad.idxmax()
        raise ValueError(
            f"The weight of {name!r} must be a number, 0 or more; got {weights[name]!r}. "
            "If less of a measure is better, mark it so and keep its weight positive."
        )
    if not shares.any():
        raise ValueError("At least one measure needs a weight above 0.")
    return shares[shares > 0] / shares.sum()


def _numbers(measures: pd.DataFrame) -> pd.DataFrame:
    for kind, labels in (("player", measures.index), ("measure", measures.columns)):
        if labels.has_duplicates:
            raise ValueError(f"The {kind} {labels[labels.duplicated()][0]!r} appears twice.")
    if len(measures) < 2:
        raise ValueError("Values are relative to teammates, so they need two players or more.")
    numbers = measures.apply(pd.to_numeric, errors="coerce").astype(float)
    if len(gaps := np.argwhere(~np.isfinite(numbers.to_numpy()))):
        row, column = gaps[0]
        cell = measures.iat[row, column]
        raise ValueError(
            f"Player {measures.index[row]} needs a number for {measures.columns[column]!r}; "
            f"got {'nothing' if pd.isna(cell) else repr(str(cell))}."
        )
    return numbers
