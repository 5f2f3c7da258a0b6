"""The additive value model: raw measures and a coach's weights → one value for each player."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

_RELATIVE_ROUNDING = 1e-12
"""Rates that are equal on paper can differ by this much, which must not become 0 against 1."""


def player_values(
    measures: pd.DataFrame, weights: Mapping[str, float], less_is_better: Iterable[str] = ()
) -> pd.Series:
    """Each player's value, from 0 (worst on every measure) to 1 (best on every measure).

    `measures` has a row for each player and a column for each measure, in any units. The value is
    the sum of the player's `contributions`. It can serve as a measure in its turn, which is how a
    hierarchy of objectives is scored from the bottom up.
    """
    return contributions(measures, weights, less_is_better).sum(axis=1).rename("value")


def contributions(
    measures: pd.DataFrame, weights: Mapping[str, float], less_is_better: Iterable[str] = ()
) -> pd.DataFrame:
    """What each weighted measure adds to each player's value: weight × score.

    A score is (x − worst) / (best − worst), where the best is the largest unless the measure is
    named in `less_is_better`. The weights are scaled to sum to 1. A measure with no weight, or
    with weight 0, is not read and has no column in the result.
    """
    if not hasattr(weights, "items"):
        raise ValueError(f'weights takes the form {{"offense": 2, "defense": 1}}; got {weights!r}.')
    reversed_names = [less_is_better] if isinstance(less_is_better, str) else list(less_is_better)
    for name in [*weights.keys(), *reversed_names]:
        if name not in measures:
            known = ", ".join(map(str, measures))
            raise ValueError(f"There is no measure named {name!r}; the measures are {known}.")
    shares = _shares(weights)

    signs = np.where(shares.index.isin(reversed_names), -1, 1)
    more_is_better = _as_numbers(measures[shares.index]) * signs
    above_worst = more_is_better - more_is_better.min()
    is_constant = above_worst.max() <= _RELATIVE_ROUNDING * more_is_better.abs().max()
    if is_constant.any():
        raise ValueError(
            f"Every player has the same {is_constant.idxmax()!r}, so it has no best and worst. "
            "Leave it out, or give it weight 0."
        )
    return above_worst / above_worst.max() * shares


def _shares(weights: Mapping[str, float]) -> pd.Series:
    """The weights above 0, scaled to sum to 1."""
    numbers = pd.to_numeric(pd.Series(weights, dtype=object), errors="coerce").astype(float)
    is_invalid = ~np.isfinite(numbers) | (numbers < 0)
    if is_invalid.any():
        name = is_invalid.idxmax()
        raise ValueError(
            f"The weight of {name!r} must be a number, 0 or more; got {weights[name]!r}. "
            "If less of a measure is better, mark it so and keep its weight positive."
        )
    if not numbers.any():
        raise ValueError("At least one measure needs a weight above 0.")
    return numbers[numbers > 0] / numbers.sum()


def _as_numbers(measures: pd.DataFrame) -> pd.DataFrame:
    """The table as floats, unless it has too few players, a repeated label or a bad cell."""
    if len(measures) < 2:
        raise ValueError("Values are relative to teammates, so they need two players or more.")
    for kind, labels in {"player": measures.index, "measure": measures.columns}.items():
        for label in labels[labels.duplicated()]:
            raise ValueError(f"The {kind} {label!r} appears twice.")
    numbers = measures.apply(pd.to_numeric, errors="coerce").astype(float)
    for (player, name), number in numbers.stack().items():
        if not np.isfinite(number):
            cell = measures.at[player, name]
            found = "nothing" if pd.isna(cell) else repr(str(cell))
            raise ValueError(f"Player {player} needs a number for {name!r}; got {found}.")
    return numbers
