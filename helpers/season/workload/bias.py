"""How far to trust a fitted curve: against a known truth, and on seasons that it has not seen."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ...playbyplay.schema import POINTS
from .clocks import Clocks, read_clocks
from .coached import Effect, simulate_coached
from .curve import PER_MINUTES, REACH, Estimate, Workload
from .fit import WorkloadModel
from .splines import posterior

SHIFT_EDGES = (0, 3, 6, 9, 12, 24)
"""The lengths of shift, in minutes, that the naive table tells apart."""


def coached_seasons(
    effect: Effect, seasons: int, form_sd: float = 0, seed: int = 0
) -> dict[str, Clocks]:
    """The clocks of so many seasons of `simulate_coached`, each as long as the NBA's."""
    seeds = np.random.default_rng(seed).integers(2**32, size=seasons)
    tables = (simulate_coached(effect, form_sd=form_sd, seed=each) for each in seeds)
    return {str(number): read_clocks(table) for number, table in enumerate(tables)}


def coverage(model: WorkloadModel, effect: Effect) -> float:
    """The share of 95% intervals that hold the true `effect`, with each season fitted alone.

    Every whole minute of both curves counts, but the first, at which they are zero by definition.
    """
    truth = true_curves(effect, model.curve())
    holds = []
    for evidence in model.evidence:
        for name, curve in model.curve([evidence]).curves.items():
            error = abs(curve.values - truth[name])
            holds.append((error <= REACH * curve.sd)[1:])
    return float(np.concatenate(holds).mean())


def true_curves(effect: Effect, fitted: Workload) -> dict[str, np.ndarray]:
    """The two curves of a true `effect`, at the minutes of a fitted one's."""
    in_stint = np.arange(fitted.longest_stint + 1)
    in_game = np.arange(fitted.most_minutes + 1)
    return {
        "in_stint": effect(in_stint, np.zeros_like(in_stint)),
        "in_game": effect(np.zeros_like(in_game), in_game),
    }


def margin_by_shift_length(clocks: Clocks) -> pd.Series:
    """The naive answer: the margin per 48 minutes in shifts, by how long they turned out to be."""
    margin = clocks.stints[POINTS].to_numpy() @ [1, -1]
    came_on = clocks.stints["start"].to_numpy()[:, None] / 60 - clocks.in_stint
    columns = {
        "game": clocks.game.repeat(10),
        "player": clocks.player.ravel(),
        "came_on": came_on.round(1).ravel(),
        "minutes": clocks.minutes.repeat(10),
        "margin": np.outer(margin, np.repeat([1, -1], 5)).ravel(),
    }
    shifts = pd.DataFrame(columns).groupby(["game", "player", "came_on"]).sum()
    labels = [f"{short} to {long}" for short, long in pairwise(SHIFT_EDGES)]
    length = pd.cut(shifts["minutes"], SHIFT_EDGES, labels=labels).rename("length of the shift")
    totals = shifts.groupby(length, observed=True).sum()
    return PER_MINUTES * totals["margin"] / totals["minutes"]


def left_out_seasons(model: WorkloadModel) -> pd.DataFrame:
    """For each season, and for all, the multiple of the other seasons' curve that fits it best.

    It is 1 if the curve carries over in full, and 0 if it was noise. The model needs two seasons.
    """
    if len(model.evidence) < 2:
        raise ValueError("Leaving a season out of the fit takes at least two seasons.")
    scores = {}
    for name, own in zip(model.seasons, model.evidence, strict=True):
        others = [evidence for evidence in model.evidence if evidence is not own]
        expected = own.response @ posterior(others).values
        weights = np.linalg.pinv(own.variance, hermitian=True) @ expected
        scores[name] = {"score": weights @ own.moments, "information": weights @ expected}
    table = pd.DataFrame(scores).T
    table.loc["All"] = table.sum()
    information = table["information"].to_numpy()
    multiples = Estimate(table["score"].to_numpy() / information, np.diag(information**-0.5))
    return multiples.interval().set_axis(table.index.rename("season left out"))
