"""What else the curve might depend on: the end of the court, breaks, rest, and the player."""

import numpy as np
import pandas as pd

from ...playbyplay.schema import SIDES
from .clocks import Clocks
from .curve import PER_MINUTES, Workload
from .fit import WorkloadModel
from .regression import LOOK_AHEAD, Regression, Terms
from .splines import in_columns, posterior

WARM_UP_MINUTES = 2
"""A player's *cold* is 1 when he comes on, and falls by a factor of e in this time."""
LONG_REST = 8
SHORT_REST = 4
"""In minutes of the game clock."""
HEAVY_LOAD = 36
"""The fade is quoted at this many minutes played."""
FEWEST_MINUTES = 500
"""A player's own curve is estimated only if he has so many."""
SHUFFLES = 199
SPREADS = np.arange(0, 200, 0.1)
"""The standard deviations between players that are tried, in points per 48 minutes."""
QUESTIONS = (
    "Cold again after a break between quarters",
    "Still warm after halftime",
    f"Colder after {LONG_REST} minutes or more on the bench",
    f"Back after under {SHORT_REST} minutes on the bench",
    "Played the day before",
    f"Played the day before, and {HEAVY_LOAD} minutes tonight",
)


def offense_and_defense(model: WorkloadModel) -> dict[str, Workload]:
    """The curve in two parts that sum to it: points scored, and points prevented.

    A point scored raises both the margin and the two teams' total, and one prevented raises the
    margin but lowers the total. So the parts are half the sum and half the difference of two fits,
    whose errors are all but independent.
    """
    margin = model.curve().table() / 2
    total = WorkloadModel(model.seasons, total=True).curve().table() / 2
    parts = {}
    for name, sign in {"Offense": 1, "Defense": -1}.items():
        both = margin.join(sign * total.add_suffix("_total"))
        both["effect"] += both.pop("effect_total")
        parts[name] = Workload.from_table(both)
    return parts


def other_effects(model: WorkloadModel) -> pd.DataFrame:
    """The `QUESTIONS` and foul trouble, fitted together with the curve, in points per 48 minutes.

    Each is zero if the curve already has it right. Those about cold are at the first moment.
    A question that the games cannot answer, for lack of dates or of quarters, is left out.
    """

    def terms(clocks: Clocks, minutes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        questions = [term @ weights for term in _question_terms(clocks, minutes)]
        return np.column_stack([model.terms(clocks, minutes, weights), *questions])

    evidence = [regression.evidence(terms) for regression in model.regressions]
    names = pd.Index(["In foul trouble", *QUESTIONS])
    table = posterior(evidence)[-len(names) :].interval().set_axis(names)
    is_answered = np.any([part.variance.diagonal()[-len(names) :] > 0 for part in evidence], axis=0)
    return table[is_answered]


def player_differences(model: WorkloadModel, seed: int = 0) -> pd.DataFrame:
    """Whether players' own warm-up and fade differ from the league's by more than noise.

    Each player's difference is divided by its standard error. If none truly differs, these ratios
    have a `spread` of 1, and `p` is the chance of one as large. `at most` is the 95% upper limit
    on the standard deviation of the true differences, in points per 48 minutes.

    Teammates share their luck, so noise is not taken from a formula. It is made by giving what the
    curve missed in each game a random sign, `SHUFFLES` times.
    """
    rng = np.random.default_rng(seed)
    coefficients = posterior(model.evidence).values
    sums = [_player_sums(each, model.terms, coefficients, rng) for each in model.regressions]
    totals = pd.concat(sums).groupby(["trait", "player"], sort=False).sum()
    regulars = totals[totals.pop("minutes") >= FEWEST_MINUTES]
    differences = regulars.drop(columns="response").div(regulars["response"], axis=0)
    rows = {name: _spread(part.to_numpy()) for name, part in differences.groupby("trait")}
    return pd.DataFrame.from_dict(rows, orient="index")


def _spread(differences: np.ndarray) -> dict[str, float]:
    """From (players, 1 + shuffles) differences, of which the first column is the real one."""
    squares = differences**2
    variance = squares.mean(axis=1)
    misfits = (squares / variance[:, None]).mean(axis=0)
    if_they_differ = (squares[:, 0] / (variance + SPREADS[:, None] ** 2)).mean(axis=1)
    return {
        "players": len(differences),
        "spread": np.sqrt(misfits[0]),
        "p": np.mean(misfits >= misfits[0]),
        "at most": SPREADS[if_they_differ >= np.quantile(misfits, 0.05)].max(initial=0),
    }


def _cold(start: np.ndarray, minutes: np.ndarray) -> np.ndarray:
    """The integral of a player's cold, from `start` minutes into his shift over so many more."""
    at_start = np.exp(-start / WARM_UP_MINUTES)
    at_end = np.exp(-(start + minutes) / WARM_UP_MINUTES)
    return WARM_UP_MINUTES * (at_start - at_end)


def _load(clocks: Clocks, minutes: np.ndarray) -> np.ndarray:
    """The integral of his minutes played, as a share of the `HEAVY_LOAD`."""
    return (clocks.in_game + minutes / 2) * minutes / HEAVY_LOAD


def _question_terms(clocks: Clocks, minutes: np.ndarray) -> list[np.ndarray]:
    """For each of the `QUESTIONS` in order, the players' (stints, 10) integrals."""
    cold = _cold(clocks.in_stint, minutes)
    played_yesterday = _played_yesterday(clocks.stints).repeat(5, axis=1)
    return [
        _cold(clocks.in_period, minutes) - cold,
        cold - _cold(clocks.unbroken, minutes),
        (clocks.rested >= LONG_REST) * _cold(clocks.unbroken, minutes),
        (clocks.rested < SHORT_REST) * minutes,
        played_yesterday * minutes,
        played_yesterday * _load(clocks, minutes),
    ]


def _played_yesterday(stints: pd.DataFrame) -> np.ndarray:
    """(stints, 2) whether each side had a game on the day before. Without dates, none had."""
    day = stints["date"].dt.normalize()
    game_days = pd.concat(pd.DataFrame({"team": stints[side], "day": day}) for side in SIDES)
    played = pd.MultiIndex.from_frame(game_days.dropna().drop_duplicates())
    eve = day - pd.Timedelta(days=1)
    by_side = [pd.MultiIndex.from_arrays([stints[side], eve]).isin(played) for side in SIDES]
    return np.column_stack(by_side)


def _player_sums(
    regression: Regression, terms: Terms, coefficients: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    """By trait and player: his minutes, and the `response` and moments of a term of his own."""
    clocks = regression.clocks
    minutes = clocks.minutes[:, None]
    missed = regression.outcome - regression.regressors(terms, clocks.minutes) @ coefficients
    signs = rng.choice([-1, 1], (clocks.game.max() + 1, 1 + SHUFFLES))
    signs[:, 0] = 1
    residuals = regression.residual(signs[clocks.game] * regression.residual(missed)[:, None])
    played = in_columns(minutes, clocks.player).sum(axis=0)
    traits = {
        "Warm-up": lambda span: _cold(clocks.in_stint, span),
        "Fade": lambda span: _load(clocks, span),
    }
    sums = {}
    for trait, integral in traits.items():
        ahead = _against_teammates(integral(LOOK_AHEAD))
        instruments = in_columns(regression.signs * ahead, clocks.player)
        regressors = in_columns(regression.signs * integral(minutes) / PER_MINUTES, clocks.player)
        moments = pd.DataFrame(instruments.T @ residuals, clocks.player_ids[: len(played)])
        response = regression.net_products(instruments, regressors)
        sums[trait] = moments.assign(minutes=played, response=response)
    return pd.concat(sums, names=["trait", "player"])


def _against_teammates(values: np.ndarray) -> np.ndarray:
    """(stints, 10) less the mean of each five, lest a team's late slump be put down to each man."""
    fives = values.reshape(-1, 2, 5)
    return (fives - fives.mean(axis=2, keepdims=True)).reshape(values.shape)
