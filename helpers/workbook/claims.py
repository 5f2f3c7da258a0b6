"""Published beside reproduced: the rows from which the scorecard is computed.

One rule judges every comparison in both studies. A published value agrees if our model, run as the
study ran it, could well have printed it:

- where no chance is involved, it must equal ours to within its printed rounding (`exact`);
- otherwise the study is repeated many times, and at least 5% of the repeats must be as unusual as
  the published value (`among_repeats`).
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import paths

VERDICTS_AS_STATED = ("not comparable", "redrawn", "not reproducible")
VERDICTS = ("matches", "fitted", "arithmetic", "differs", *VERDICTS_AS_STATED)
FOLDER = "data/processed/claims"
UNKNOWN_CAUSE = "The cause is unknown."
LEAST_SHARE = 0.05
"""A published value differs if a smaller share of the repeats is as unusual as it is."""
FEWEST_REPEATS = 100
FLOAT_ERROR = 1e-9
"""Keeps a gap of exactly half a printed digit within the rounding."""
COLUMNS = ["item", "verdict", "reason", "quantity", "published", "reproduced", "as_unusual"]


class Comparison(NamedTuple):
    """How a published value stands beside ours, before it is asked what that is evidence of."""

    agrees: bool
    published: str
    reproduced: str
    basis: str
    as_unusual: str = ""
    """The share of repeats that are as unusual as the published value, where chance is involved."""


@cache
def published(source: str) -> pd.DataFrame:
    """Everything that a study prints, by item and quantity. `judge` explains the columns."""
    rows = pd.read_csv(paths.PRINTED / f"{source}_published.csv", dtype=str, na_filter=False)
    numbers = pd.to_numeric(rows["value"], errors="coerce")
    rows["value"] = numbers.astype(object).fillna(rows["value"])
    rows["rounding"] = pd.to_numeric(rows["rounding"]).fillna(0)
    return rows.set_index(["item", "quantity"])


def judge_all(source: str, notebook: str, found: Mapping[tuple[str, str], dict]) -> pd.DataFrame:
    """One notebook's claims: its rows of `published`, each judged with what it `found`."""
    rows = published(source).query("notebook == @notebook").drop(columns="notebook")
    if unknown := found.keys() - set(rows.index):
        raise KeyError(f"The study prints nothing for {unknown}.")
    claims = [
        {"item": item, "quantity": quantity} | judge(**row | found.get((item, quantity), {}))
        for (item, quantity), row in rows.to_dict("index").items()
        if row["kind"] in VERDICTS_AS_STATED or (item, quantity) in found
    ]
    return pd.DataFrame(claims, columns=COLUMNS).fillna("")


def judge(
    kind: str,
    value: ArrayLike,
    reproduced: ArrayLike = (),
    rounding: ArrayLike = 0,
    fitted: str = "",
    reason: str = "",
) -> dict[str, str]:
    """The verdict on one published `value`. Agreement is a match only if it could have failed.

    `kind` is "exact", "by chance", or "arithmetic" for a value that only adds up, averages or ranks
    printed inputs. For an item with nothing to compare, it is the verdict itself.
    `rounding` is half of the last printed digit. `fitted` names any setting that was inferred from
    this value. `reason` is the cause of a difference, or why there is nothing to compare.
    """
    if kind in VERDICTS_AS_STATED:
        return {"verdict": kind, "reason": _sentence(reason)}
    rule = among_repeats if kind == "by chance" else exact
    comparison = rule(value, reproduced, rounding)
    if not comparison.agrees:
        verdict = "differs"
        reason = reason or UNKNOWN_CAUSE
    elif fitted:
        verdict = "fitted"
        reason = f"{comparison.basis}, but it was used to infer {fitted}"
    elif kind == "arithmetic":
        verdict = "arithmetic"
        reason = f"{comparison.basis}, and it follows from printed inputs alone"
    else:
        verdict = "matches"
        reason = comparison.basis
    return comparison._asdict() | {"verdict": verdict, "reason": _sentence(reason)}


def exact(printed: ArrayLike, reproduced: ArrayLike, rounding: ArrayLike = 0) -> Comparison:
    """Compare numbers or words that involve no chance. `rounding` is half a printed digit."""
    theirs = np.asarray(printed)
    ours = np.asarray(reproduced)
    _require_paired(theirs, ours.shape)
    if theirs.dtype.kind in "iuf":
        agree = np.abs(ours.astype(float) - theirs) <= np.asarray(rounding) + FLOAT_ERROR
    else:
        agree = theirs.astype(str) == ours.astype(str)
    basis = "Equal to the printed rounding" if np.any(rounding) else "Equal"
    shown = shortened(ours) if ours.size == 1 else f"{agree.sum()} agree"
    return Comparison(bool(agree.all()), shortened(theirs), shown, basis)


def among_repeats(printed: ArrayLike, repeats: ArrayLike, rounding: ArrayLike = 0) -> Comparison:
    """Compare values that involve chance with (repeats, ...) of ours, each a study of their size.

    A result is the more unusual, the more standard deviations it is from the repeats' mean. A table
    is as unusual as its furthest cell, and so is each repeat, so a large table is no more likely to
    differ by chance than one number is. A word is as unusual as it is rare among the repeats.
    """
    theirs = np.asarray(printed)
    ours = np.asarray(repeats)
    _require_paired(theirs, ours.shape[1:])
    if len(ours) < FEWEST_REPEATS:
        raise ValueError(f"A comparison needs {FEWEST_REPEATS} repeats; got {len(ours)}.")
    if theirs.dtype.kind in "iuf":
        share, shown = _share_as_far(theirs, ours.astype(float), rounding)
        finding = "are as unusual"
    else:
        share = np.mean(ours == theirs)
        shown = f"mostly {pd.Series(ours).mode()[0]}" if share < 1 else str(theirs)
        finding = "find the same"
    as_unusual = f"{share:.1%}" if share else f"0 of {len(ours):,}"
    basis = f"{share:.0%} of {len(ours):,} repeats {finding}"
    return Comparison(bool(share >= LEAST_SHARE), shortened(theirs), shown, basis, as_unusual)


def _share_as_far(theirs: np.ndarray, ours: np.ndarray, rounding: ArrayLike) -> tuple[float, str]:
    """The share of repeats that are as far from their mean as `theirs`, and ours in short."""
    mean = ours.mean(axis=0)
    deviation = ours.std(axis=0) + FLOAT_ERROR
    their_gaps = np.maximum(np.abs(theirs - mean) - np.asarray(rounding) - FLOAT_ERROR, 0)
    their_distance = np.max(their_gaps / deviation)
    our_distances = (np.abs(ours - mean) / deviation).reshape(len(ours), -1).max(axis=1)
    share = np.mean(our_distances >= their_distance)

    if theirs.size > 1:
        is_near = their_distance < 100  # unlike a wrong cell that never varies among the repeats
        return share, f"furthest by {their_distance:.1f} sd" if is_near else "far apart"
    if not np.ptp(ours) > 0:
        return share, shortened(mean)
    decimals = max(0, 1 - int(np.floor(np.log10(deviation.item()))))  # two digits of the deviation
    return share, f"{mean.item():.{decimals}f} ± {deviation.item():.{decimals}f}"


def _require_paired(printed: np.ndarray, shape: tuple[int, ...]) -> None:
    if printed.shape != shape or not printed.size:
        raise ValueError(f"The shapes {printed.shape} and {shape} do not pair.")


def shortened(values: ArrayLike) -> str:
    """One value to five digits, or how many values there are."""
    cells = np.asarray(values)
    if cells.size != 1:
        return f"{cells.size} values"
    value = cells.item()
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1e4 else f"{value:.5g}"
    return str(value)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:].rstrip(". ") + "."


def as_csv(rows: pd.DataFrame) -> bytes:
    """Claims hold no users' text, so a cell such as "+4.5" needs no guard against spreadsheets."""
    return rows.to_csv(index=False, lineterminator="\n").encode()
