"""A player's effect by his minutes on court, with its uncertainty, and the NBA's own curve."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...checks import require_number, require_whole

FILE = Path(__file__).with_name("league.csv")
PER_MINUTES = 48
"""Effects are in points per this many minutes, whatever the length of the league's games."""
CURVES = ("in_stint", "in_game")


@dataclass(frozen=True, eq=False)
class Estimate:
    """Some numbers that were estimated together, and how far off they may be."""

    values: np.ndarray
    """(numbers,) the estimates."""
    errors: np.ndarray
    """(numbers, sources) their response to each independent, standard normal source of error."""

    @property
    def sd(self) -> np.ndarray:
        """(numbers,) the standard errors."""
        return np.linalg.norm(self.errors, axis=1)

    def combined(self, weights: np.ndarray) -> "Estimate":
        """Weighted sums of the numbers, one for each row of the (sums, numbers) `weights`."""
        return Estimate(weights @ self.values, weights @ self.errors)

    def drawn(self, sources: np.ndarray) -> "Estimate":
        """The numbers if the (sources,) errors were these. Nothing is then uncertain."""
        return Estimate(self.values + self.errors @ sources, np.zeros_like(self.errors))

    def interval(self, level: float = 0.95) -> pd.DataFrame:
        """Each number's `effect`, and the `low` and `high` ends of its interval."""
        require_number("level", level, 0.01, 0.999)
        reach = NormalDist().inv_cdf((1 + level) / 2) * self.sd
        return pd.DataFrame(
            {"effect": self.values, "low": self.values - reach, "high": self.values + reach}
        )


@dataclass(frozen=True, eq=False, repr=False)
class Workload:
    """What one player adds to his team's margin, in points per 48 minutes, as his minutes mount.

    It is the sum of two curves, each zero at zero minutes and known at every whole minute.
    """

    in_stint: Estimate
    """By the minutes since he came on. They start again at halftime."""
    in_game: Estimate
    """By the minutes that he has played in the game."""
    in_foul_trouble: Estimate
    """One number: the change while he has more fouls than the number of the quarter."""
    typical: float
    """The mean effect over all the minutes that were played. Ratings already contain it."""

    def __repr__(self) -> str:
        return f"Workload(longest_stint={self.longest_stint}, most_minutes={self.most_minutes})"

    @property
    def longest_stint(self) -> int:
        """The minutes on court without a rest up to which the data support the curve."""
        return len(self.in_stint.values) - 1

    @property
    def most_minutes(self) -> int:
        """The minutes in a game up to which the data support the curve."""
        return len(self.in_game.values) - 1

    @property
    def foul_trouble(self) -> float:
        """The effect of foul trouble, which is zero if the games recorded no fouls."""
        return float(self.in_foul_trouble.values[0])

    def effect(self, in_stint: ArrayLike = 0, in_game: ArrayLike = 0) -> np.ndarray:
        """Points per 48 minutes, against the same player when he has just come on, fresh.

        The minutes need not be whole, and arrays broadcast. Past its support, a curve that was
        falling goes on falling at its last slope, and one that was rising stays level.
        """
        return _read_off(self.in_stint, in_stint) + _read_off(self.in_game, in_game)

    def draws(self, count: int, seed: int = 0) -> list["Workload"]:
        """Curves that the data leave possible, to put an interval on a difference of rotations."""
        require_whole("count", count, 1)
        require_whole("seed", seed, 0)
        sources = np.random.default_rng(seed).normal(size=(count, self.in_stint.errors.shape[1]))
        return [self._drawn(row) for row in sources]

    def table(self) -> pd.DataFrame:
        """Everything about the curve, by term and minute, as `from_table` takes it."""
        parts = {name: getattr(self, name) for name in (*CURVES, "in_foul_trouble")}
        rows = {name: pd.DataFrame(np.c_[part.values, part.errors]) for name, part in parts.items()}
        table = pd.concat(rows, names=["term", "minute"])
        table.columns = ["effect", *(f"error_{source}" for source in table.columns[1:])]
        table.loc[("typical", 0), :] = 0.0
        table.loc[("typical", 0), "effect"] = self.typical
        return table

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> "Workload":
        """The curve that `table` wrote."""
        parts = {}
        for term, rows in table.groupby(level="term"):
            parts[term] = Estimate(rows["effect"].to_numpy(), rows.filter(like="error").to_numpy())
        typical = parts.pop("typical").values.item()
        return cls(**parts, typical=typical)

    def _drawn(self, sources: np.ndarray) -> "Workload":
        return replace(
            self,
            in_stint=self.in_stint.drawn(sources),
            in_game=self.in_game.drawn(sources),
            in_foul_trouble=self.in_foul_trouble.drawn(sources),
        )


def _read_off(curve: Estimate, minutes: ArrayLike) -> np.ndarray:
    values = curve.values
    edge = len(values) - 1
    last_fall = min(values[-1] - values[-2], 0)
    past_edge = np.maximum(np.asarray(minutes) - edge, 0)
    return np.interp(minutes, np.arange(edge + 1), values) + last_fall * past_edge


@cache
def league_curve() -> Workload:
    """The NBA's curve from 2013-14 to 2018-19, as notebook 18 fits it. It needs no download."""
    return Workload.from_table(pd.read_csv(FILE, index_col=["term", "minute"]))
