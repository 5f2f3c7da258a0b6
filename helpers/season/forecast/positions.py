"""Positions inferred from box-score counts, for sources that give none."""

import numpy as np
import pandas as pd

SIZE_WEIGHTS = {
    "offensive_rebounds": 0.24,
    "defensive_rebounds": 0.61,
    "blocks": 0.17,
    "fouls": 0.09,
    "assists": -0.38,
    "steals": -0.19,
    "threes_tried": -0.19,
}
"""Of the logarithm of each rate. They were fitted by least squares to the position at which the
NBA listed its starters in 2023-24, with a guard as 0, a forward as 1 and a centre as 2."""
POSITIONS = {"G": 0.32, "G/F": 0.48, "F": 0.72, "F/C": 0.85, "C": 1}
"""The share of all minutes that go to each position and to the smaller ones. A lineup is about two
guards, two forwards and a centre, and those near a border may play on either side of it."""
SHRINKAGE_MINUTES = 100
"""A player's rates start as everyone's, with the weight of this many minutes."""


def infer_positions(counts: pd.DataFrame, minutes: pd.Series) -> pd.Series:
    """Each player's position, by how much he plays like a big man beside the others in the table.

    `counts` has each player's totals under the names of `schema.COUNTS`. All positions are blank
    if no rebounds were counted, since the rest says too little.
    """
    counts = counts[list(SIZE_WEIGHTS)].fillna(0)
    counts = counts.loc[:, counts.sum() > 0]
    if "defensive_rebounds" not in counts:
        return pd.Series("", counts.index)
    usual_rates = counts.sum() / minutes.sum()
    rates = (counts + SHRINKAGE_MINUTES * usual_rates).div(minutes + SHRINKAGE_MINUTES, axis=0)
    size = np.log(rates) @ pd.Series(SIZE_WEIGHTS)[counts.columns]

    smallest_first = minutes[size.sort_values(kind="stable").index]
    share_smaller = (smallest_first.cumsum() - smallest_first / 2) / minutes.sum()
    borders = list(POSITIONS.values())[:-1]
    places = np.searchsorted(borders, share_smaller[counts.index])
    return pd.Series(np.array(list(POSITIONS))[places], counts.index)
