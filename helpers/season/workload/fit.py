"""The workload curve of any league, from one season or several."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ...playbyplay.league_ids import season_years
from ...playbyplay.schema import POSSESSIONS
from ...playbyplay.seasons import SeasonLike, as_season
from ..order import in_order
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


def fit_workload(season: SeasonLike) -> Workload:
    """Measure how a player's effect on the margin changes with his minutes on court.

    Each player is compared with himself in the same season, at the same clock and lead. The curves
    are smooth, and stay near zero where the games say little. One NBA season gives intervals of
    about two points either way, so a smaller league should read them before it trusts the shape.

    Parameters
    ----------
    season
        A `Season`, a stint table, or a list of either. It may span several seasons, and needs 30
        games in all. Games may have any length, in quarters or halves.

    Returns
    -------
    Workload
        Its `effect(in_stint, in_game)` is in points per 48 minutes, against a player who has just
        come on, fresh. `in_stint.interval()` and `in_game.interval()` are tables by minute, and
        `longest_stint` and `most_minutes` say how far the data reach.

    Examples
    --------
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

    def __init__(self, seasons: Mapping[str, Clocks], **options: bool) -> None:
        self.seasons = seasons
        self.regressions = [Regression(clocks, **options) for clocks in seasons.values()]
        self.splines = splines_for(seasons)

    def terms(self, clocks: Clocks, minutes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The model's `Terms`: the knots of both curves, and then foul trouble."""
        areas = [
            spline.area(getattr(clocks, name), minutes, weights)
            for name, spline in self.splines.items()
        ]
        return np.column_stack([*areas, (clocks.in_foul_trouble * minutes) @ weights])

    @cached_property
    def evidence(self) -> list[Evidence]:
        """That of each season."""
        return [regression.evidence(self.terms) for regression in self.regressions]

    def curve(self, evidence: Sequence[Evidence] | None = None) -> Workload:
        """The curve that all the seasons give, or only the `evidence` of some."""
        coefficients = posterior(evidence or self.evidence)
        return Workload(
            **by_minute(coefficients, self.splines),
            in_foul_trouble=coefficients[-1:],
            on_average=coefficients[:-1].combined(self._mean_basis[None]),
        )

    @cached_property
    def _mean_basis(self) -> np.ndarray:
        """(knots of both curves,) each basis curve's mean over all the players' minutes."""
        seasons = self.seasons.values()
        mean_of_ten = np.full(10, 1 / 10)
        areas = [
            self.terms(each, each.minutes[:, None], mean_of_ten).sum(axis=0) for each in seasons
        ]
        return np.sum(areas, axis=0)[:-1] / _joined(self.seasons, "minutes").sum()


def splines_for(seasons: Mapping[str, Clocks]) -> dict[str, Spline]:
    """A spline for each of the `CURVES`, over the minutes that these seasons support."""
    return {name: Spline(_support(seasons, name)) for name in CURVES}


def by_minute(coefficients: Estimate, splines: Mapping[str, Spline]) -> dict[str, Estimate]:
    """Each curve at its whole minutes, from coefficients that begin with the splines' knots."""
    curves = {}
    for place, (name, spline) in enumerate(splines.items()):
        knots = coefficients[place * KNOTS : (place + 1) * KNOTS]
        curves[name] = knots.combined(spline.at(np.arange(spline.support + 1)))
    return curves


def clocks_by_season(season: SeasonLike) -> dict[str, Clocks]:
    """The clocks of each season, under the year in which it began."""
    stints = in_order(as_season(season).stints)
    games = stints["game_id"].nunique()
    if games < FEWEST_GAMES:
        raise ValueError(
            f"Measuring fatigue takes at least {FEWEST_GAMES} games, and a useful curve several "
            f"thousand; got {games}. league_curve of helpers.season.workload gives the NBA's."
        )
    uncounted = stints.loc[stints[POSSESSIONS].isna().any(axis=1), "game_id"].nunique()
    if uncounted:
        warnings.warn(
            f"{uncounted:,} of {games:,} games count no possessions. In the NBA, that hides most "
            "of the warm-up. Read the play-by-play itself if you have it.",
            stacklevel=3,
        )
    years = stints["date"].dt.year.fillna(season_years(stints["game_id"]))
    first_year = years.groupby(stints["season"]).transform("min")
    names = first_year.astype("Int64").astype("str").fillna("undated")
    return {name: read_clocks(part) for name, part in stints.groupby(names)}


def _joined(seasons: Mapping[str, Clocks], name: str) -> np.ndarray:
    return np.concatenate([getattr(clocks, name) for clocks in seasons.values()])


def _support(seasons: Mapping[str, Clocks], name: str) -> int:
    """The last whole minute of a clock that players reach often enough."""
    start = _joined(seasons, name).round(3)
    end = (start + _joined(seasons, "minutes")[:, None]).round(3)
    minutes = np.arange(1, end.max() + 1)
    reached = _count_below(start, minutes) - _count_below(end, minutes)
    is_supported = reached >= max(RAREST_SHARE * reached[0], FEWEST_CASES)
    return int(minutes[is_supported].max(initial=1))


def _count_below(clock: np.ndarray, minutes: np.ndarray) -> np.ndarray:
    return np.sort(clock, axis=None).searchsorted(minutes)
