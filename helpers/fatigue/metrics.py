"""The formulas of Table 23 in Hughes (2017) that a box score supports.

`box` has a row for each player, lineup or team, and counts under the NBA's headings: PTS, FGM, FGA,
FG3M, FTM, FTA, OREB, DREB, AST, STL, BLK, TOV, PF. Each function reads only those it needs and
returns a number for each row. Season totals give season totals, and per-game rows per-game ratings.
A rate with no attempts is NaN. The table's three "opponent's" rates are these same functions
applied to the opponents' box score.
"""

import numpy as np
import pandas as pd

FREE_THROW_TRIPS = 0.44
"""The usual estimate of the plays that end at the line, for each free throw attempted."""

_PARTS_OF_WHOLES = (("FGM", "FGA"), ("FG3M", "FGM"), ("FTM", "FTA"))


def effective_field_goal_rate(box: pd.DataFrame) -> pd.Series:
    """(FGM + FG3M/2) / FGA."""
    return _rate(box, {"FGM": 1, "FG3M": 0.5}, {"FGA": 1})


def free_throw_rate(box: pd.DataFrame) -> pd.Series:
    """FTM / FGA."""
    return _rate(box, {"FTM": 1}, {"FGA": 1})


def turnover_rate(box: pd.DataFrame, as_printed: bool = False) -> pd.Series:
    """TOV / (FGA + 0.44·FTA + TOV), the share of plays that end in a turnover.

    The table divides by possessions, estimated here as plays − OREB. That suits a team, but one
    player's offensive rebounds can outnumber his plays.
    """
    plays = {"FGA": 1, "FTA": FREE_THROW_TRIPS, "TOV": 1}
    return _rate(box, {"TOV": 1}, {**plays, "OREB": -1} if as_printed else plays)


def offensive_rebound_rate(
    box: pd.DataFrame, opponent: pd.DataFrame, as_printed: bool = False
) -> pd.Series:
    """A team's OREB / (OREB + opponent's DREB). The table divides by its missed field goals."""
    return _rebound_rate(_total(box, OREB=1), box, opponent, as_printed)


def defensive_rebound_rate(
    box: pd.DataFrame, opponent: pd.DataFrame, as_printed: bool = False
) -> pd.Series:
    """A team's DREB / (DREB + opponent's OREB). The table divides by the opponent's misses."""
    return _rebound_rate(_total(box, DREB=1), opponent, box, as_printed)


def efficiency(box: pd.DataFrame) -> pd.Series:
    """The NBA's rating: PTS + REB + AST + STL + BLK − TOV − missed shots and free throws."""
    good = _total(box, PTS=1, OREB=1, DREB=1, AST=1, STL=1, BLK=1)
    return good - _total(box, TOV=1, FGA=1, FGM=-1, FTA=1, FTM=-1)


def game_score(box: pd.DataFrame) -> pd.Series:
    """Hollinger's rating of a game, on the scale of points scored."""
    good = _total(box, PTS=1, FGM=0.4, OREB=0.7, DREB=0.3, STL=1, AST=0.7, BLK=0.7)
    return good - _total(box, FGA=0.7, FTA=0.4, FTM=-0.4, PF=0.4, TOV=1)


def win_score(box: pd.DataFrame) -> pd.Series:
    """Berri's rating: PTS + REB + STL + (AST + BLK)/2 − FGA − TOV − (FTA + PF)/2."""
    good = _total(box, PTS=1, OREB=1, DREB=1, STL=1, AST=0.5, BLK=0.5)
    return good - _total(box, FGA=1, TOV=1, FTA=0.5, PF=0.5)


def _rebound_rate(
    rebounds: pd.Series, shooters: pd.DataFrame, defenders: pd.DataFrame, as_printed: bool
) -> pd.Series:
    if not shooters.index.equals(defenders.index):
        raise ValueError("The opponent's box score needs the same row labels, in the same order.")
    if as_printed:
        chances = _total(shooters, FGA=1, FGM=-1)
    else:
        chances = _total(shooters, OREB=1) + _total(defenders, DREB=1)
    return rebounds / chances.where(chances > 0)


def _rate(box: pd.DataFrame, above: dict[str, float], below: dict[str, float]) -> pd.Series:
    chances = _total(box, **below)
    return _total(box, **above) / chances.where(chances > 0)


def _total(box: pd.DataFrame, **weights: float) -> pd.Series:
    for part, whole in _PARTS_OF_WHOLES:
        present = part in weights and whole in box
        if present and (over := _counts(box, part) > _counts(box, whole)).any():
            raise ValueError(f"Row {over.idxmax()} of the box score has more {part} than {whole}.")
    terms = np.column_stack([_counts(box, name) for name in weights])
    return pd.Series(terms @ list(weights.values()), box.index)


def _counts(box: pd.DataFrame, name: str) -> pd.Series:
    if list(box.columns).count(name) != 1:
        raise ValueError(f"The box score needs one column {name}; it has {list(box.columns)}.")
    counts = pd.to_numeric(box[name], errors="coerce").astype(float)
    if (bad := ~np.isfinite(counts) | (counts < 0)).any():
        raise ValueError(f"Row {bad.idxmax()} of the box score needs a {name} of 0 or more.")
    return counts
