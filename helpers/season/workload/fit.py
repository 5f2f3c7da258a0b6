"""The workload curve of any league, from one season or several."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from ...playbyplay.league_ids import season_years
from ...playbyplay.schema import COLUMNS, POSSESSIONS, Season
from .clocks import Clocks, read_clocks
from .curve import CURVES, Estimate, Workload
from .regression import Regression
from .splines import KNOTS, Evidence, Spline, posterior

FEWEST_GAMES = 30
"""With fewer, the spread between games is too rough a guide to the size of the errors."""
RAREST_SHARE = 0.01
FEWEST_CASES = 30
"""A number of minutes is supported if this share of the shifts, or of the players' games, last
that long, and at least this many."""
SUMMER = pd.Timedelta(days=100)
"""So long a gap between two games parts two seasons, where the games' ids do not say."""

Source: TypeAlias = Season | pd.DataFrame | Iterable[Season | pd.DataFrame]


def fit_workload(season: Source) -> Workload:
    """Measure how a player's effect on the margin changes with his minutes on court.

    Each player is compared with himself in the same season, at the same clock and lead. The curves
    are smooth, and stay near zero where the games say little. One NBA season gives intervals of
    about two points either way, so a smaller league should read them before it trusts the shape.

    Args:
        season: A `Season`, a stint table, or a list of either. It may span several seasons, and
            needs 30 games in all. Games may have any length, in quarters or halves.

    Returns:
        A `Workload`. Its `effect(in_stint, in_game)` is in points per 48 minutes against a player
        who has just come on, fresh. `in_stint.interval()` and `in_game.interval()` are tables by
        minute, and `longest_stint` and `most_minutes` say how far the data reach.

    The players of the simulated league never tire:

    >>> from helpers.season import simulate_league
    >>> curve = fit_workload(simulate_league(rounds=10).stints)
    >>> effect, low, high = curve.in_stint.interval().loc[8]
    >>> bool(low < 0 < high)
    True
    """
    return WorkloadModel(clocks_by_season(season)).curve()


class WorkloadModel:
    """The regressions of some seasons on the same two splines. `options` go to `Regression`."""

    def __init__(self, seasons: Sequence[Clocks], **options: bool) -> None:
        self.seasons = seasons
        self.regressions = [Regression(clocks, **options) for clocks in seasons]
        self.splines = {name: Spline(_support(seasons, name)) for name in CURVES}

    def terms(self, clocks: Clocks, minutes: np.ndarray) -> np.ndarray:
        """The model's `Terms`: the knots of both curves, and then foul trouble."""
        areas = [each.area(getattr(clocks, name), minutes) for name, each in self.splines.items()]
        return np.dstack([*areas, clocks.in_foul_trouble * minutes])

    @cached_property
    def evidence(self) -> list[Evidence]:
        """That of each season."""
        return [regression.evidence(self.terms) for regression in self.regressions]

    def curve(self, evidence: Sequence[Evidence] | None = None) -> Workload:
        """The curve that all the seasons give, or only the `evidence` of some."""
        coefficients = posterior(evidence or self.evidence, len(CURVES))
        pick = np.eye(len(coefficients.values))
        curves: dict[str, Estimate] = {}
        typical = 0.0
        for place, (name, spline) in enumerate(self.splines.items()):
            knots = coefficients.combined(pick[place * KNOTS :][:KNOTS])
            curves[name] = knots.combined(spline.at(np.arange(spline.support + 1)))
            typical += self._mean_basis[name] @ knots.values
        return Workload(**curves, in_foul_trouble=coefficients.combined(pick[-1:]), typical=typical)

    @cached_property
    def _mean_basis(self) -> dict[str, np.ndarray]:
        """Each spline's (knots,) mean values over all the players' minutes."""
        minutes = np.concatenate([clocks.minutes for clocks in self.seasons])
        means = {}
        for name, spline in self.splines.items():
            areas = spline.area(_joined(self.seasons, name), minutes[:, None])
            means[name] = areas.mean(axis=(0, 1)) / minutes.mean()
        return means


def clocks_by_season(season: Source) -> list[Clocks]:
    """The clocks of each season in what `fit_workload` takes, earliest first within a table."""
    is_one = isinstance(season, Season | pd.DataFrame | str) or not isinstance(season, Iterable)
    tables = [_stints_of(part) for part in ([season] if is_one else season)]  # type: ignore[union-attr]
    seasons = [read_clocks(stints) for table in tables for stints in _split_seasons(table)]
    games = sum(len(np.unique(clocks.game)) for clocks in seasons)
    if games < FEWEST_GAMES:
        raise ValueError(
            f"Measuring fatigue takes at least {FEWEST_GAMES} games, and a useful curve about a "
            f"thousand; got {games}. helpers.season.workload.league_curve() is the NBA's."
        )
    return [clocks for clocks in seasons if len(clocks.game)]


def _stints_of(part: object) -> pd.DataFrame:
    stints = part.stints if isinstance(part, Season) else part
    if not isinstance(stints, pd.DataFrame):
        raise ValueError(
            f"season must be a Season, a stint table or a list of them; got {part!r:.60}. "
            "Read a file with helpers.read_season first."
        )
    lacking = [name for name in COLUMNS if name not in stints and name not in POSSESSIONS]
    if lacking:
        raise ValueError(f"This is not a stint table: it has no column {lacking[0]}.")
    return stints


def _split_seasons(stints: pd.DataFrame) -> list[pd.DataFrame]:
    """By the league's game ids, or else by the summers. Undated games are a season apart."""
    season = season_years(stints["game_id"])
    if season.isna().any():
        days = stints["date"].dropna().drop_duplicates().sort_values()
        season = stints["date"].map((days.diff() > SUMMER).cumsum().set_axis(days))
    return [part for _, part in stints.groupby(season.to_numpy(), dropna=False)]


def _joined(seasons: Sequence[Clocks], name: str) -> np.ndarray:
    return np.concatenate([getattr(clocks, name) for clocks in seasons])


def _support(seasons: Sequence[Clocks], name: str) -> int:
    """The last whole minute of a clock that players reach often enough."""
    start = _joined(seasons, name).round(3)
    end = (start + _joined(seasons, "minutes")[:, None]).round(3)
    minutes = np.arange(1, end.max() + 1)
    reached = np.array([((start < minute) & (minute <= end)).sum() for minute in minutes])
    is_supported = reached >= max(RAREST_SHARE * reached[0], FEWEST_CASES)
    return int(minutes[is_supported].max(initial=1))
