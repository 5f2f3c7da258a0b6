"""One season's scoring, regressed on its players' minutes with everything else held fixed.

A stint's expected margin is the integral, over its length, of the home five's effects less the
visitors'. But a coach ends a stint when it goes badly, so its length is no fair regressor. Each
integral therefore has an *instrument*: the same integral over the next `LOOK_AHEAD` minutes, which
was known when the stint began. Whatever the coach does later cannot be correlated with it.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import sparse

from ...playbyplay.schema import POINTS, POSSESSIONS
from .clocks import Clocks
from .curve import PER_MINUTES
from .splines import Evidence, in_columns

LOOK_AHEAD = 2.0
"""About the length of a stint. Another value would change the precision, but bring no bias."""
CLOCK_STEPS = 48
LEAD_STEPS = 12
"""Scoring has its own level in each of so many parts of the game, and the lead its own pull."""
RIDGE_MINUTES = 5
"""Just enough to make the controls solvable. More would leave stars' quality to the curve."""

Terms: TypeAlias = Callable[[Clocks, np.ndarray, np.ndarray], np.ndarray]
"""From clocks, (stints, 1) minutes and (10,) weights, the (stints, terms) weighted sums of the ten
players' integrals over those minutes."""


class Regression:
    """The contested stints of a season, with controls for the players, the clock and the lead.

    The outcome is the home team's margin or, with `total`, both teams' points together. With
    `per_possession`, a side is charged the average points for each possession that it uses.
    """

    def __init__(self, clocks: Clocks, total: bool = False, per_possession: bool = True) -> None:
        self.clocks = clocks
        side_signs = np.array([1, 1 if total else -1])
        self.signs = side_signs.repeat(5)
        self.outcome = _points(clocks, per_possession) @ side_signs
        self._controls = _controls(clocks, self.signs, abs(clocks.lead) if total else clocks.lead)
        self._weighted = self._controls.T @ sparse.diags_array(clocks.minutes)
        normal = (self._weighted @ self._controls).toarray()
        self._inverse = np.linalg.inv(normal + RIDGE_MINUTES * np.eye(len(normal)))
        edges = np.flatnonzero(np.diff(clocks.game, prepend=-1, append=-1))
        self._games = [slice(first, last) for first, last in pairwise(edges)]
        self._without_own_game = self._leave_games_out()

    def residual(self, points: np.ndarray) -> np.ndarray:
        """(stints, ...) points less what the controls explain."""
        return points - self._weighted.T @ (self._inverse @ (self._controls.T @ points))

    def net_products(self, rates: sparse.csr_array, points: sparse.csr_array) -> np.ndarray:
        """(columns,) each column of `rates` times the `residual` of that column of `points`."""
        explained = self._inverse @ (self._controls.T @ points)
        return (rates * points).sum(axis=0) - ((self._weighted @ rates) * explained).sum(axis=0)

    def regressors(self, terms: Terms, minutes: np.ndarray) -> np.ndarray:
        """(stints, terms) the points that one unit of each term is worth in (stints,) minutes."""
        return terms(self.clocks, minutes[:, None], self.signs) / PER_MINUTES

    def evidence(self, terms: Terms) -> Evidence:
        """What this season says of the terms' coefficients."""
        minutes = self.clocks.minutes
        ahead = self.regressors(terms, np.full_like(minutes, LOOK_AHEAD))
        instruments = self._unexplained(ahead)
        return Evidence.clustered(
            instruments, self.regressors(terms, minutes), self.outcome, minutes, self.clocks.game
        )

    def _unexplained(self, columns: np.ndarray) -> np.ndarray:
        """(stints, columns) less what the controls predict, as fitted to the *other* games.

        In a fit to all games, a bad start and the benching after it would explain each other.
        """
        fitted = self._controls @ (self._inverse @ (self._weighted @ columns))
        residuals = columns - fitted
        by_game = zip(self._games, self._without_own_game, strict=True)
        return np.vstack([without_game @ residuals[game] for game, without_game in by_game])

    def _leave_games_out(self) -> list[np.ndarray]:
        """By game, what turns its residuals in a fit to all games into those of one without it."""
        minutes = self.clocks.minutes
        blocks = []
        for game in self._games:
            used, controls = _dense_rows(self._controls, game)
            leverage = controls @ self._inverse[used[:, None], used] @ controls.T
            blocks.append(np.linalg.inv(np.eye(len(controls)) - leverage * minutes[game]))
        return blocks


def _dense_rows(matrix: sparse.csr_array, rows: slice) -> tuple[np.ndarray, np.ndarray]:
    """The columns that some rows use, and the rows in those columns. SciPy's slicing is slower."""
    row_starts = matrix.indptr[rows.start : rows.stop + 1]
    entries = slice(row_starts[0], row_starts[-1])
    used, column = np.unique(matrix.indices[entries], return_inverse=True)
    dense = np.zeros((rows.stop - rows.start, len(used)))
    row = np.arange(len(dense)).repeat(np.diff(row_starts))
    dense[row, column] = matrix.data[entries]
    return used, dense


def _points(clocks: Clocks, per_possession: bool) -> np.ndarray:
    """(stints, 2) each side's points above the season's average for its possessions, or its time.

    Teams make more changes when they are about to have the ball. Counted by time, a substitute
    is credited with that extra possession, which hides how poorly he starts.
    """
    points = clocks.stints[POINTS].to_numpy(float)
    used = clocks.stints[POSSESSIONS].to_numpy()
    by_time = clocks.minutes[:, None] * points.mean() / clocks.minutes.mean()
    is_counted = per_possession & np.isfinite(used).all(axis=1)
    if not used[is_counted].any():
        return points - by_time
    by_possession = used * points[is_counted].sum() / used[is_counted].sum()
    return points - np.where(is_counted[:, None], by_possession, by_time)


def _controls(clocks: Clocks, signs: np.ndarray, lead: np.ndarray) -> sparse.csr_array:
    """(stints, controls) a column for each player, each step of the clock, and the lead in each."""
    players = in_columns(signs, clocks.player)
    clock = in_columns(1, (CLOCK_STEPS * clocks.progress[:, None]).astype(int))
    pull = in_columns(lead[:, None], (LEAD_STEPS * clocks.progress[:, None]).astype(int))
    return sparse.hstack([players, clock, pull], format="csr")
