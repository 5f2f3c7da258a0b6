"""The dissertation's own algorithm, against value iteration by sweeps."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import solve_discounted
from helpers.fatigue import hughes, random_roster, solve_asynchronous


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.integers(0, 999), st.integers(3, 4), st.sampled_from([0, 0.5, 0.8]), st.booleans())
def test_single_updates_reach_the_answer_of_sweeps(seed, players, discount, shared):
    roster = random_roster(players, seed)
    exact = solve_discounted(roster, 2, discount, tolerance=1e-10, shared_defense=shared)
    found = solve_asynchronous(exact.model, discount, tolerance=1e-6, seed=seed)
    assert np.abs(found.values - exact.values).max() <= found.error_bound + 1e-9
    assert found.error_bound <= 1e-6
    assert (found.table == exact.table).all()


def test_a_solve_that_is_cut_short_still_bounds_its_error():
    exact = solve_discounted(hughes.toy_roster(1), 2)
    found = solve_asynchronous(exact.model, most_rounds=3)
    assert found.sweeps == 3
    assert 1 < np.abs(found.values - exact.values).max() <= found.error_bound


def test_single_updates_refuse_what_would_never_finish():
    with pytest.raises(ValueError, match="367,416"):
        solve_asynchronous(solve_discounted(hughes.division_one_roster(), discount=0).model)
    with pytest.raises(ValueError, match="discount"):
        solve_asynchronous(solve_discounted(hughes.toy_roster(1), 2).model, discount=1)
