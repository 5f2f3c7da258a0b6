"""The limits on each player's minutes in the whole game, as the coach states them."""

import numpy as np

from ..checks import require_whole
from ..fatigue.squad import Squad


def stated_limits(
    roster: Squad, max_minutes: int | None, waive_min_minutes: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Two (players,) arrays of whole minutes: the fewest and the most, which may be infinite.

    A player's own most minutes come before `max_minutes`, which is for everyone else.
    """
    if max_minutes is not None:
        require_whole("max_minutes", max_minutes, 1)
    fewest = np.zeros(len(roster))
    if roster.min_minutes is not None and not waive_min_minutes:
        fewest = np.fmax(fewest, np.ceil(roster.min_minutes))  # fmax ignores a blank limit.
    most = np.full(len(roster), np.inf if max_minutes is None else float(max_minutes))
    if roster.max_minutes is not None:
        most = np.where(np.isfinite(roster.max_minutes), np.floor(roster.max_minutes), most)
    return fewest, most


def equal_limits(
    lowest: np.ndarray, highest: np.ndarray, total: int, step: int
) -> tuple[np.ndarray, np.ndarray]:
    """The fewest and most minutes that share `total` as equally as each player's limits allow.

    Everyone's minutes are raised together, `step` at a time, until the game is full. They then
    differ by at most a step, except where a player's own limit holds him back.
    """
    levels = np.arange(0, total + 1, step)
    totals = np.clip(levels[:, None], lowest, highest).sum(axis=1)
    level = levels[totals <= total].max(initial=0)
    return np.maximum(np.minimum(level, highest), lowest), np.clip(level + step, lowest, highest)
