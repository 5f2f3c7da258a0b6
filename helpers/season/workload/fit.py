"""The workload curve of any league, from one season or several.

A stint's expected margin is the integral, over its length, of the home five's effects less the
visitors'. The fit goes in three steps:

1. `Clocks` say what each player had been through when a stint began.
2. A `Regression` turns one season into `Evidence` about the coefficients of some terms.
3. `posterior` joins any evidence, under a prior that prefers level curves, or the NBA's.

So another question is the same fit with other terms, or with evidence from other rows.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.integrate import cumulative_trapezoid
from scipy.linalg import block_diag
from scipy.special import softmax

from ...playbyplay.league_ids import season_years
from ...playbyplay.schema import FOUL_COLUMNS, POINTS, POSSESSIONS, ROUNDING_SECONDS, number_players
from ...playbyplay.seasons import SeasonLike, as_season
from ..order import in_order, is_garbage_time, with_situations
from .curve import PER_MINUTES, WARM_UP_MINUTES, Estimate, Workload, league_curve

FEWEST_GAMES = 30
"""With fewer, the spread between games is too rough a guide to the size of the errors."""
GAMES_TO_STAND_ALONE = 2000
"""With fewer, a curve starts from the NBA's. The NBA's own, or that of any two of its seasons,
starts from level, and so does not count the same games twice."""
LAST_SECONDS = 180
"""Stints that begin this near the end are left out: teams then foul on purpose, or stall."""
RAREST_SHARE = 0.01
FEWEST_CASES = 30
"""A number of minutes is supported if this share of the shifts, or of the players' games, last
that long, and at least this many."""

WARMTH_KEPT = 0.7
"""The share of his warmth that a player keeps through each minute on the bench. It was fitted to
the NBA's eleven seasons, in notebook 18, and no smaller league could measure its own."""
LOOK_AHEAD = 2.0
"""About the minutes of a stint. Another value would change the precision, but bring no bias."""
CLOCK_STEPS = 48
LEAD_STEPS = 12
"""Scoring has its own level in each of so many parts of the game, and the lead its own pull."""
RIDGE_MINUTES = 5
"""Just enough to make the controls solvable. More would leave stars' quality to the curve."""

KNOTS = 8
MEMORY = 0.5
"""Two slopes this share of the support apart have a prior correlation of 1/e."""
SIZES = (1, 2, 4, 8, 16, 32)
"""The prior standard deviation of a slope, in points over the whole support."""
EARLY_SIZES_OF_SHIFT = (16, 32, 64)
EARLY_SIZES_OF_GAME = (0, 8, 32)
EARLY_SHARE = 0.15
"""A quick change at the start, which dies away over this share of the support, has sizes of its
own. Otherwise a steep warm-up would be taken as licence for the rest of the curve to wander.
The NBA's warm-up has a size of about 30."""
PLAIN_SD = 10
"""The prior standard deviation of a coefficient that belongs to no curve. It is all but flat."""
DEPARTURE = ((1, 10), (2, 0), 1)
"""How far another league may differ from the NBA: the size and early size over a shift, the same
over a game, and the standard deviation in foul trouble. It is a judgement, and comes to about 1.5
points in the warm-up and as much in the fade."""


def fit_workload(season: SeasonLike) -> Workload:
    """Measure how a player's effect on the margin changes with his minutes on court.

    Each player is compared with himself in the same season, at the same clock and lead. With under
    2,000 games the curve starts from the NBA's, and moves only as far as those games warrant. With
    more it starts from level, and rests on them alone.

    Parameters
    ----------
    season
        A `Season`, a stint table, or a list of either. It may span several seasons, and needs 30
        games in all. Games may have any length, in quarters or halves.

    Returns
    -------
    Workload
        Its `effect(in_stint, in_game, rest)` is in points per 48 minutes, against a player who has
        just come on, fresh and cold. `in_stint.interval()` and `in_game.interval()` are tables by
        minute, and `longest_stint` and `most_minutes` say how far the curves reach.

    Examples
    --------
    A few simulated games cannot overturn the NBA's warm-up:

    >>> from helpers.season import simulate_league
    >>> curve = fit_workload(simulate_league(teams=6, rounds=20).stints)
    >>> bool(curve.effect(in_stint=6) > 3)
    True
    """
    seasons = clocks_by_season(season)
    games = sum(each.stints["game"].nunique() for each in seasons.values())
    start = league_curve() if games < GAMES_TO_STAND_ALONE else None
    return WorkloadModel(seasons, start=start).curve()


class Clocks(NamedTuple):
    """What each player had been through when a stint began, in one season's contested stints.

    Arrays are (stints, 10), with the home five first.
    """

    stints: pd.DataFrame  # `with_situations`, and the `progress`, or share of regulation gone
    minutes: np.ndarray  # (stints, 1) the length of each
    player_ids: pd.Index
    player: np.ndarray  # positions in `player_ids`
    in_stint: np.ndarray  # minutes since he came on, or since halftime
    in_game: np.ndarray  # minutes played
    rest: np.ndarray  # minutes on the bench before this shift; infinite in his first of a half
    in_foul_trouble: np.ndarray  # he has more fouls than the number of the quarter


def clocks_by_season(season: SeasonLike) -> dict[str, Clocks]:
    """The clocks of each season, under the year in which it began."""
    stints = in_order(as_season(season).stints)
    games = stints["game_id"].nunique()
    if games < FEWEST_GAMES:
        raise ValueError(
            f"Measuring fatigue takes at least {FEWEST_GAMES} games; got {games}. "
            "league_curve of helpers.season.workload gives the NBA's curve."
        )
    years = stints["date"].dt.year.fillna(season_years(stints["game_id"]))
    first_year = years.groupby(stints["season"]).transform("min")
    names = first_year.astype("Int64").astype("str").fillna("undated")
    return {name: read_clocks(part) for name, part in stints.groupby(names)}


def read_clocks(stints: pd.DataFrame) -> Clocks:
    """Follow every player through every game, and keep the stints that were contested.

    Those that began in garbage time, in the `LAST_SECONDS` or in overtime were not.
    """
    stints = with_situations(stints.sort_values(["game_id", "start"], kind="stable"))
    # The allowance puts a stint that opens a period on the right side of the break.
    stints["progress"] = (stints["start"] + ROUNDING_SECONDS) / stints["regulation"]
    quarter = (4 * stints["progress"]).astype(int) + 1  # A game of two halves has quarters too.
    player, player_ids = number_players(stints)

    def by_slot(by_stint: pd.Series) -> pd.Series:
        return pd.Series(by_stint.to_numpy().repeat(10))

    his_game = by_slot(stints["game"]) * len(player_ids) + player.ravel()
    his_half = 2 * his_game + by_slot(stints["progress"] >= 0.5)
    start = by_slot(stints["start"]) / 60
    minutes = by_slot(stints["seconds"]) / 60
    fouls = pd.Series(stints[FOUL_COLUMNS].to_numpy().ravel())
    on_bench = start - (start + minutes).groupby(his_half).shift(fill_value=-np.inf)
    stays_on = on_bench <= ROUNDING_SECONDS / 60
    clocks = {
        "in_stint": start - start.mask(stays_on).groupby(his_half).ffill(),
        "in_game": minutes.groupby(his_game).cumsum() - minutes,
        "rest": on_bench.mask(stays_on).groupby(his_half).ffill(),
        "in_foul_trouble": fouls.groupby(his_game).cumsum() - fouls > by_slot(quarter),
    }

    seconds_left = stints["regulation"] - stints["start"]
    is_contested = ~is_garbage_time(stints["lead"], seconds_left) & (seconds_left > LAST_SECONDS)
    stints = stints[is_contested].reset_index(drop=True)
    kept = {name: each.to_numpy().reshape(-1, 10)[is_contested] for name, each in clocks.items()}
    lengths = stints[["seconds"]].to_numpy() / 60
    return Clocks(stints, lengths, player_ids, player[is_contested], **kept)


def in_columns(values: ArrayLike, columns: np.ndarray, width: int) -> sparse.csr_array:
    """(stints, width) a matrix that has the `values` in each row's (stints, k) `columns`."""
    values = np.broadcast_to(values, columns.shape).astype(float, order="C")
    row_starts = np.arange(0, columns.size + 1, columns.shape[1])
    # The copy keeps SciPy from sorting the caller's `columns` in place.
    matrix = sparse.csr_array(
        (values.ravel(), columns.flatten(), row_starts), (len(columns), width)
    )
    matrix.check_format()  # Otherwise nothing would notice a column that is out of range.
    return matrix


class Spline:
    """The `KNOTS` basis curves from zero to `support` minutes. They are level after that.

    A curve starts at zero, and its slope runs straight from each equally spaced knot to the next.
    The slopes at the knots are its coefficients. Up to `skipped` minutes, it has the value that it
    would have reached by then.
    """

    def __init__(self, support: int, skipped: int = 0) -> None:
        self.support = support
        minutes = np.arange(60 * support + 1) / 60  # at every second
        place = (KNOTS - 1) * minutes / support
        slopes = np.maximum(1 - abs(place[:, None] - np.arange(KNOTS)), 0)
        values = cumulative_trapezoid(slopes, minutes / support, axis=0, initial=0)
        self._values = values[self._seconds(np.maximum(minutes, skipped))]
        self.by_minute = self._values[::60]
        self._areas = cumulative_trapezoid(self._values, dx=1 / 60, axis=0, initial=0)

    def area(self, start: np.ndarray, minutes: ArrayLike, weights: np.ndarray) -> np.ndarray:
        """(stints, knots) their integrals over each player's next `minutes`, in a weighted sum."""
        return self._area_to(start + minutes, weights) - self._area_to(start, weights)

    def _area_to(self, minutes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        seconds = self._seconds(minutes)
        remainder = minutes - seconds / 60
        # Sparse products add up the tables' rows without making an array for each player.
        to_the_second = in_columns(weights, seconds, len(self._areas)) @ self._areas
        beyond = in_columns(weights * remainder, seconds, len(self._values)) @ self._values
        return to_the_second + beyond

    def _seconds(self, minutes: np.ndarray) -> np.ndarray:
        return np.rint(60 * np.minimum(minutes, self.support)).astype(int)


class Evidence(NamedTuple):
    """What some games say of coefficients b: `moments` is normal about `response` @ b."""

    moments: np.ndarray  # (terms,)
    response: np.ndarray  # (terms, terms)
    variance: np.ndarray  # (terms, terms) of the moments


def clustered(
    instruments: np.ndarray,
    regressors: np.ndarray,
    outcome: np.ndarray,
    game: np.ndarray,
    exposure: ArrayLike = 1,
) -> Evidence:
    """The evidence of any rows, from their (rows, terms) instruments and regressors.

    The variance has the shape that independent rows would give, each in proportion to its
    `exposure`. Its size is taken from the spread between games, within which rows may depend on
    each other. Estimating the shape too would take many more games.
    """
    by_game = pd.DataFrame(instruments * outcome[:, None]).groupby(game).sum().to_numpy()
    shape = instruments.T @ (exposure * instruments)
    spread = np.linalg.pinv(shape, hermitian=True) @ by_game.T @ by_game
    size = np.trace(spread) / max(np.linalg.matrix_rank(shape, hermitian=True), 1)
    return Evidence(by_game.sum(axis=0), instruments.T @ regressors, size * shape)


class Regression:
    """The contested stints of a season, with `controls` for the players, the clock and the lead.

    The `outcome` is the home team's margin or, with `total`, both teams' points together.
    """

    def __init__(self, clocks: Clocks, total: bool = False) -> None:
        self.clocks = clocks
        side_signs = np.array([1, 1 if total else -1])
        self.signs = side_signs.repeat(5)
        self.outcome = _points_above_average(clocks) @ side_signs
        progress = clocks.stints[["progress"]].to_numpy()
        lead = clocks.stints[["lead"]].to_numpy()
        levels = in_columns(self.signs, clocks.player, len(clocks.player_ids))
        clock = in_columns(1, (CLOCK_STEPS * progress).astype(int), CLOCK_STEPS)
        pull = in_columns(
            abs(lead) if total else lead, (LEAD_STEPS * progress).astype(int), LEAD_STEPS
        )
        self.controls = sparse.hstack([levels, clock, pull], format="csr")
        normal = (self.controls.T @ (self.controls * clocks.minutes)).toarray()
        self.inverse = np.linalg.inv(normal + RIDGE_MINUTES * np.eye(len(normal)))

    def explained(self, points: np.ndarray) -> np.ndarray:
        """(stints, columns) the points a minute that the controls predict, once fitted to these."""
        return self.controls @ (self.inverse @ (self.controls.T @ points))

    def evidence(self, regressors: np.ndarray, ahead: np.ndarray) -> Evidence:
        """What the season says of some terms, given their (stints, terms) integrals.

        A coach ends a stint when it goes badly, so an integral over its length is no fair
        regressor. Each has an *instrument*: the same integral over the `LOOK_AHEAD` minutes
        `ahead`. That was known when the stint began, and nothing that he does later can move it.
        """
        minutes = self.clocks.minutes
        game = self.clocks.stints["game"]
        instruments = ahead - self.explained(minutes * ahead)
        # In a fit to all games, a bad start and the benching after it would explain each other.
        # So each game's residuals are turned into those of a fit without it.
        for rows in game.groupby(game).indices.values():
            controls = self.controls[rows[0] : rows[-1] + 1]
            leverage = controls @ (controls @ self.inverse).T * minutes[rows].T
            instruments[rows] = np.linalg.solve(np.eye(len(rows)) - leverage, instruments[rows])
        instruments = self._blind_to_the_ball(instruments)
        return clustered(instruments, regressors, self.outcome, game.to_numpy(), minutes)

    def _blind_to_the_ball(self, instruments: np.ndarray) -> np.ndarray:
        """The instruments, less whatever foretells a possession that the source did not count.

        Who comes on says something of who has the ball, and what it says differs by league. The
        stint that opens with a change gains that possession, and the one before it loses it.
        """
        stints = self.clocks.stints
        is_uncounted = stints[POSSESSIONS].isna().any(axis=1).to_numpy()
        comes_on = (self.clocks.in_stint == 0) * is_uncounted[:, None] * self.signs
        entries = pd.DataFrame(
            {
                "players": comes_on.sum(axis=1),
                "played": (comes_on * self.clocks.in_game).sum(axis=1),
            }
        )
        next_entries = entries.groupby(stints["game"]).shift(-1, fill_value=0)
        ball = (entries - next_entries).to_numpy()
        foretold = np.linalg.lstsq(ball.T @ entries.to_numpy(), ball.T @ instruments)[0]
        return instruments - entries.to_numpy() @ foretold


def _points_above_average(clocks: Clocks) -> np.ndarray:
    """(stints, 2) each side's points above the season's for its possessions, or else its time.

    NBA teams make more changes when they are about to have the ball. A substitute who was
    credited with that extra possession would not seem to start so poorly.
    """
    points = clocks.stints[POINTS].to_numpy(float)
    used = clocks.stints[POSSESSIONS].to_numpy()
    expected = np.tile(clocks.minutes * points.mean() / clocks.minutes.mean(), 2)
    counted = np.isfinite(used).all(axis=1)
    if used[counted].any():
        expected[counted] = used[counted] * points[counted].sum() / used[counted].sum()
    return points - expected


Terms: TypeAlias = Callable[[Clocks, ArrayLike], dict[str, np.ndarray]]
"""Terms beside the two curves: by name, their (stints, 10) integrals over the next minutes."""


def foul_trouble(clocks: Clocks, minutes: ArrayLike) -> dict[str, np.ndarray]:
    """The one such term that a `Workload` has."""
    return {"in_foul_trouble": clocks.in_foul_trouble * minutes}


class WorkloadModel:
    """The `regressions` of some seasons on the same two curves and on other `terms`.

    `evidence` has that of each season. The knots of both curves come first, and then the terms.
    A model with a curve to `start` from takes that curve's support, and has the usual terms.
    """

    def __init__(
        self,
        seasons: Mapping[str, Clocks],
        terms: Terms = foul_trouble,
        total: bool = False,
        kept: float = WARMTH_KEPT,
        start: Workload | None = None,
    ) -> None:
        self.terms = terms
        self.kept = kept
        self.start = start
        self.shift = Spline(start.longest_stint if start else _support(seasons, "in_stint"))
        self.warm_shift = Spline(self.shift.support, skipped=WARM_UP_MINUTES)
        self.game = Spline(start.most_minutes if start else _support(seasons, "in_game"))
        self.regressions = [Regression(clocks, total) for clocks in seasons.values()]
        self.evidence = [
            each.evidence(
                self.integrals(each.clocks, each.clocks.minutes, each.signs),
                self.integrals(each.clocks, LOOK_AHEAD, each.signs),
            )
            for each in self.regressions
        ]

    def integrals(self, clocks: Clocks, minutes: ArrayLike, signs: np.ndarray) -> np.ndarray:
        """(stints, coefficients) the points that one unit of each is worth in the next minutes."""
        warmth = self.kept**clocks.rest
        as_cold = self.shift.area(clocks.in_stint, minutes, signs * (1 - warmth))
        as_warm = self.warm_shift.area(clocks.in_stint, minutes, signs * warmth)
        in_game = self.game.area(clocks.in_game, minutes, signs)
        others = [term @ signs for term in self.terms(clocks, minutes).values()]
        return np.column_stack([as_cold + as_warm, in_game, *others]) / PER_MINUTES

    def curve(self, evidence: list[Evidence] | None = None) -> Workload:
        """The curve that all the seasons give, or that some other `evidence` gives."""
        start = self.coefficients_of(self.start) if self.start else None
        coefficients = posterior(evidence or self.evidence, start)
        foul_trouble = coefficients[2 * KNOTS : 2 * KNOTS + 1]
        return Workload(
            in_stint=coefficients[:KNOTS].combined(self.shift.by_minute),
            in_game=coefficients[KNOTS : 2 * KNOTS].combined(self.game.by_minute),
            in_foul_trouble=foul_trouble,
            on_average=coefficients[: 2 * KNOTS].combined(self._mean_basis),
            warmth_kept=foul_trouble.exactly(self.kept),
        )

    def coefficients_of(self, curve: Workload) -> Estimate:
        """The coefficients that give a curve of this model's support."""
        parts = [curve.in_stint, curve.in_game, curve.in_foul_trouble]
        numbers = Estimate(
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.errors for part in parts]),
        )
        basis = block_diag(self.shift.by_minute, self.game.by_minute, 1)
        return numbers.combined(np.linalg.pinv(basis))

    @cached_property
    def _mean_basis(self) -> np.ndarray:
        """(1, knots of both curves) each basis curve's mean over all the players' minutes."""
        seasons = [each.clocks for each in self.regressions]
        played = [self.integrals(each, each.minutes, np.full(10, 1 / 10)) for each in seasons]
        time_played = sum(each.minutes.sum() for each in seasons) / PER_MINUTES
        return np.vstack(played).sum(axis=0)[None, : 2 * KNOTS] / time_played


def _support(seasons: Mapping[str, Clocks], name: str) -> int:
    """The last whole minute of a clock that players reach often enough."""
    spans = [(getattr(each, name), getattr(each, name) + each.minutes) for each in seasons.values()]
    start, end = np.concatenate(spans, axis=1).round(3).astype(int).reshape(2, -1)
    # Entry m counts the times that a player's clock passed minute m + 1.
    reached = np.cumsum(np.bincount(start, minlength=end.max() + 1) - np.bincount(end))
    is_supported = reached >= max(RAREST_SHARE * reached[0], FEWEST_CASES)
    return int(np.flatnonzero(is_supported).max(initial=0)) + 1


def posterior(evidence: Iterable[Evidence], start: Estimate | None = None) -> Estimate:
    """The coefficients, given independent evidence. The knots of the two curves come first.

    The prior takes nearby slopes to be alike, and all to be near zero, so where data are thin a
    curve levels off and does not chase them. How large a curve may be is not set beforehand: the
    posterior averages over `SIZES`, each weighted by how well it fits. Given coefficients to
    `start` from, the prior is those, with their own errors and room for a `DEPARTURE`.
    """
    moments, response, variance = (np.sum(part, axis=0) for part in zip(*evidence, strict=True))
    terms = len(moments)
    if start:
        centre = start.values
        priors = np.array([_prior(terms, *DEPARTURE) + start.errors @ start.errors.T])
    else:
        centre = np.zeros(terms)
        choices = product(product(SIZES, EARLY_SIZES_OF_SHIFT), product(SIZES, EARLY_SIZES_OF_GAME))
        priors = np.array([_prior(terms, shift, game) for shift, game in choices])

    weighted = response.T @ np.linalg.pinv(variance, hermitian=True)
    information = weighted @ response
    score = weighted @ (moments - response @ centre)
    covariances = np.linalg.inv(np.linalg.inv(priors) + information)
    means = covariances @ score
    shrinkage = np.linalg.slogdet(covariances).logabsdet - np.linalg.slogdet(priors).logabsdet
    weights = softmax((means @ score + shrinkage) / 2)  # by marginal likelihood

    mean = weights @ means
    between_priors = (weights * (means - mean).T) @ (means - mean)
    covariance = np.tensordot(weights, covariances, axes=1) + between_priors
    return Estimate(centre + mean, np.linalg.cholesky(covariance))


@cache
def _prior(
    terms: int, shift: tuple[int, int], game: tuple[int, int], plain_sd: float = PLAIN_SD
) -> np.ndarray:
    """(terms, terms) the covariance if each curve has the given size and early size."""
    knots = np.linspace(0, 1, KNOTS)
    lasting = np.exp(-abs(knots[:, None] - knots) / MEMORY)
    early = lasting * np.exp(-(knots[:, None] + knots) / EARLY_SHARE)
    curves = [size**2 * lasting + early_size**2 * early for size, early_size in (shift, game)]
    return block_diag(*curves, plain_sd**2 * np.eye(terms - 2 * KNOTS))
