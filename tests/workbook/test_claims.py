"""The one rule by which published and reproduced values agree, and the verdicts that follow."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import Workbook, paths
from helpers.workbook import claims


@pytest.mark.parametrize(
    ("printed", "ours", "rounding", "agrees"),
    [
        (0.54, 0.545, 0.005, True),
        (0.54, 0.5451, 0.005, False),
        ([1, 2, 3], [1, 2, 4], 0, False),
        ([1.0, 2.0], [1.5, 2.1], [0.5, 0.05], False),
        (1.0, float("nan"), 9, False),
        ("Atl", "Atl", 0, True),
        (["Atl", "GS"], ["Atl", "Cle"], 0, False),
    ],
)
def test_without_chance_only_rounding_is_allowed(printed, ours, rounding, agrees):
    assert claims.exact(printed, ours, rounding).agrees == agrees


@pytest.mark.parametrize("deviations", [0.5, -1.5, 1.9, 2.1, -2.6])
def test_how_unusual_a_value_is_equals_the_normal_tail(deviations):
    repeats = 10 + 3 * stats.norm.ppf(np.linspace(0, 1, 4002)[1:-1])
    comparison = claims.among_repeats(10 + 3 * deviations, repeats)
    tail = 2 * stats.norm.sf(abs(deviations))
    assert float(comparison.as_unusual.rstrip("%")) == pytest.approx(100 * tail, abs=0.2)
    assert comparison.agrees == (tail > 0.05)


@pytest.mark.parametrize("cells", [1, 30])
def test_a_true_model_is_refused_one_time_in_twenty_whatever_the_size_of_the_table(cells):
    rng = np.random.default_rng(0)
    repeats = rng.exponential(size=(1000, cells))
    studies = rng.exponential(size=(400, cells))
    refused = [not claims.among_repeats(study, repeats).agrees for study in studies]
    assert np.mean(refused) == pytest.approx(0.05, abs=0.03)


def test_one_wrong_cell_fails_a_table():
    repeats = np.random.default_rng(0).normal(size=(200, 30))
    printed = np.zeros(30)
    assert claims.among_repeats(printed, repeats).agrees
    printed[7] = 4.5
    assert not claims.among_repeats(printed, repeats).agrees


def test_a_value_that_never_varies_must_be_equal_to_its_rounding():
    repeats = np.full(100, 0.1 + 0.2)
    assert claims.among_repeats(0.3, repeats).agrees
    assert claims.among_repeats(0, repeats, rounding=0.5).agrees
    assert claims.among_repeats(0.31, repeats).as_unusual == "0 of 100"


@pytest.mark.parametrize(("agreeing", "agrees"), [(60, True), (5, True), (4, False)])
def test_a_word_is_as_unusual_as_it_is_rare(agreeing, agrees):
    comparison = claims.among_repeats("ADP", ["ADP"] * agreeing + ["Greedy"] * (100 - agreeing))
    assert (comparison.agrees, comparison.as_unusual) == (agrees, f"{agreeing}.0%")


def test_a_repeat_with_no_value_agrees_with_nothing():
    assert not claims.among_repeats(1, [*np.ones(99), np.nan]).agrees


def test_a_comparison_that_could_not_fail_is_refused():
    with pytest.raises(ValueError, match="do not pair"):
        claims.exact([], [])
    with pytest.raises(ValueError, match="needs 100 repeats"):
        claims.among_repeats(1, [1, 2, 3])


@pytest.mark.parametrize(
    ("ours", "options", "verdict", "reason"),
    [
        (1, {}, "matches", "Equal."),
        (1, {"fitted": "the rule"}, "fitted", "Equal, but it was used to infer the rule."),
        (
            1,
            {"kind": "arithmetic"},
            "arithmetic",
            "Equal, and it follows from printed inputs alone.",
        ),
        (2, {"fitted": "the rule", "reason": "a slip"}, "differs", "A slip."),
        (2, {"kind": "arithmetic"}, "differs", "The cause is unknown."),
        (2, {"kind": "redrawn", "reason": "A sketch."}, "redrawn", "A sketch."),
    ],
)
def test_agreement_is_a_match_only_if_it_is_evidence(ours, options, verdict, reason):
    claim = claims.judge(**{"kind": "exact", "value": 1, "reproduced": ours, **options})
    assert (claim["verdict"], claim["reason"]) == (verdict, reason)


@pytest.mark.parametrize(("ours", "verdict"), [(15.14, "matches"), (15.16, "differs")])
def test_a_value_is_judged_by_its_row_of_the_published_table(ours, verdict):
    book = Workbook("02_fit_substitution_chain", source="bhat")
    book.compare("Data set", "units a team and game in the companion paper", ours)
    assert book.claimed["verdict"].tolist() == [verdict, "redrawn", "redrawn"]


def test_a_value_that_the_study_does_not_print_is_refused():
    book = Workbook("02_fit_substitution_chain", source="bhat")
    book.compare("Data set", "referees", 3)
    with pytest.raises(KeyError, match="prints nothing"):
        book.claimed  # noqa: B018


@pytest.mark.parametrize("source", ["bhat", "hughes"])
def test_every_published_row_has_a_tracked_claim(source):
    rows = claims.published(source).query("notebook != ''")
    for notebook, own in rows.groupby("notebook"):
        made = pd.read_csv(paths.PROJECT / claims.FOLDER / f"{notebook}.csv", na_filter=False)
        assert list(zip(made["item"], made["quantity"], strict=True)) == list(own.index)
