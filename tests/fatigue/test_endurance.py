from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.fatigue.endurance import (
    Roster,
    decay_matrix,
    random_roster,
    recovery_matrix,
    rest_matrix,
)

TEAM = Roster(
    names=("Ana", "Bo", "Cy"),
    values=[[6, 4, 2], [9, 8, 1], [6, 3, 0]],
    exhaustion=[[1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5, 6]],
    recovery=[2, 3, 4],
    positions=("G", "G/F", "C"),
    max_minutes=np.array([30, 35, 40]),
)


@pytest.mark.parametrize(
    ("minutes", "high", "medium"),
    [
        (6, [2 / 3, 1 / 3, 0], [0, 2 / 3, 1 / 3]),
        (2, [0, 1, 0], [0, 0, 1]),
        (1.22, [0, 0.22, 0.78], [0, 0, 1]),
        (1, [0, 0, 1], [0, 0, 1]),
        (0.48, [0, 0, 1], [0, 0, 1]),
    ],
)
def test_three_levels_worked_by_hand(minutes, high, medium):
    np.testing.assert_allclose(decay_matrix(minutes), [high, medium, [0, 0, 1]], atol=1e-12)


def test_recovery_is_figure_21():
    printed = [[1, 0, 0], [0.33, 0.67, 0], [0, 0.33, 0.67]]
    np.testing.assert_allclose(recovery_matrix(6), printed, atol=0.005)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.floats(0.01, 200) | st.integers(1, 12), st.integers(2, 8))
def test_the_chain_only_tires_and_keeps_the_measured_mean(minutes, levels):
    chain = decay_matrix(minutes, levels)
    assert (chain >= 0).all()
    assert not np.tril(chain, -1).any()
    np.testing.assert_allclose(chain.sum(1), 1)
    assert chain[-1, -1] == 1
    above_low = chain[:-1, :-1]
    minutes_to_low = np.linalg.solve(np.eye(levels - 1) - above_low, np.ones(levels - 1))
    assert minutes_to_low[0] == pytest.approx(max(minutes, 1))


def test_arrays_of_times_give_a_matrix_each():
    times = np.array([[0.5, 1.5, 3], [6, 9, 12]])
    for build in (decay_matrix, recovery_matrix):
        one_by_one = [[build(time, 4) for time in row] for row in times]
        np.testing.assert_array_equal(build(times, 4), one_by_one)


def test_rest_compounds_whole_minutes_and_shares_out_a_part():
    minute = recovery_matrix([6, 1.5])
    np.testing.assert_array_equal(rest_matrix(minute, 0), [np.eye(3)] * 2)
    np.testing.assert_allclose(rest_matrix(minute, 3), minute @ minute @ minute)
    np.testing.assert_allclose(rest_matrix(minute, 1.5), (minute + minute @ minute) / 2)


def test_names_and_masks_are_inverses():
    assert TEAM.indices(["Cy", "Ana"]) == [2, 0]
    assert TEAM.mask(["Cy", "Ana"]).tolist() == [True, False, True]
    assert TEAM.named(TEAM.mask(["Cy", "Ana"])) == ["Ana", "Cy"]


def test_the_best_come_in_roster_order_and_ties_go_to_the_earlier():
    assert TEAM.best(1) == ["Bo"]
    assert TEAM.best(2) == ["Ana", "Bo"]


def test_selecting_carries_every_column():
    pair = TEAM.select(["Cy", "Ana"])
    assert pair.names == ("Cy", "Ana")
    assert pair.positions == ("C", "G")
    assert pair.min_minutes is None
    assert pair.values.tolist() == [[6, 3, 0], [6, 4, 2]]
    assert pair.exhaustion[:, 0].tolist() == [3, 1]
    assert pair.recovery.tolist() == [4, 2]
    assert pair.max_minutes.tolist() == [40, 30]


def test_positions_are_spelled_one_way_however_they_were_typed():
    team = replace(TEAM, positions=["g-f", "F , c", None])
    assert team.positions == ("G/F", "F/C", "")
    assert team.roles == [{"G", "F"}, {"F", "C"}, {""}]
    assert replace(TEAM, positions=None).roles == [{""}] * 3


def test_each_player_has_a_decay_matrix_for_each_defense_and_one_for_recovery():
    assert TEAM.decay_matrices.shape == (4, 3, 3, 3)
    zone = 3
    high_to_medium = TEAM.decay_matrices[zone, :, 0, 1]
    np.testing.assert_allclose(high_to_medium, [2 / 4, 2 / 5, 2 / 6])
    low_to_medium = TEAM.recovery_matrices[:, 2, 1]
    np.testing.assert_allclose(low_to_medium, [2 / 2, 2 / 3, 2 / 4])


def test_other_scales_keep_high_and_low():
    assert TEAM.with_levels(5).values[1].tolist() == [9, 8.5, 8, 4.5, 1]
    assert TEAM.with_levels(2).values[1].tolist() == [9, 1]


def test_a_random_roster_follows_its_seed():
    np.testing.assert_array_equal(random_roster(9, 1).values, random_roster(9, 1).values)
    assert not np.array_equal(random_roster(9, 1).values, random_roster(9, 2).values)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"names": ("Ana", "Bo", "Ana")}, "'Ana' more than once"),
        ({"values": [6, 9, 6]}, "a row for each player"),
        ({"values": [[6], [9], [6]]}, "two levels"),
        ({"values": [[6, 4], [9, np.nan], [6, 3]]}, "'Bo' needs finite values"),
        ({"exhaustion": np.ones((3, 3))}, "four exhaustion times"),
        ({"positions": ("G", "F")}, "positions needs an entry for each player"),
        ({"max_minutes": [30, -1, 40]}, "max_minutes needs .* none negative"),
        ({"recovery": [2, 3, 0]}, "'Cy' needs"),
        ({"recovery": [np.inf, 3, 4]}, "'Ana' needs"),
    ],
)
def test_a_bad_roster_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        replace(TEAM, **change)


@pytest.mark.parametrize(
    ("names", "message"), [(["Di"], "Unknown player 'Di'"), (["Bo", "Bo"], "twice")]
)
def test_bad_names_are_refused(names, message):
    with pytest.raises(ValueError, match=message):
        TEAM.mask(names)
