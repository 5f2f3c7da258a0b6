import numpy as np
import pytest
from scipy import linalg

from helpers.season import DEAD_ENDS, STARTERS, find_spells, fit_chain
from tests.season.invented_games import (
    GAME_SECONDS,
    TWO_GAMES,
    A,
    B,
    C,
    D,
    league_spells,
    spells_of,
)


@pytest.mark.parametrize(
    ("dead_ends", "from_b", "from_c"),
    [
        ("absorb", [1 / 90, -2 / 90, 1 / 90], [0, 0, 0]),
        ("restart", [1 / 90, -2 / 90, 1 / 90], [1 / 10, 0, -1 / 10]),
        ("step back", [1 / 90, -1 / 90, 0], [0, 0, 0]),
        ("drop", [1 / 90, -1 / 90, 0], [0, 0, 0]),
    ],
)
def test_rates_worked_by_hand(dead_ends, from_b, from_c):
    from_a = [-2 / 100, 2 / 100, 0]
    rates = fit_chain(find_spells(TWO_GAMES), dead_ends).rates.toarray()
    assert rates[:3, :3] == pytest.approx(np.array([from_a, from_b, from_c]))


@pytest.mark.parametrize("starters", STARTERS)
def test_dropping_leaves_no_unit_without_an_exit(starters):
    chain = fit_chain(league_spells(), "drop", starters)
    assert (chain.seconds == 0).any()
    reachable = chain.expected_seconds() > 0
    assert (chain.rates.diagonal()[reachable] < 0).all()


def test_a_closed_circle_of_units_is_a_dead_end_too():
    chain = fit_chain(spells_of([(A, 50, 0), (B, 10, 0), (C, 10, 0), (B, 30, 0)]))
    assert list(chain.trapped) == [False, True, True, False]
    assert chain.rates.toarray()[1, :3] == pytest.approx([1 / 40, -2 / 40, 1 / 40])


def test_a_step_back_goes_to_each_predecessor_as_often_as_it_led_there():
    through_a = [(A, 10, 0), (D, 10, 0)]
    through_b = [(A, 10, 0), (B, 20, 0), (D, 10, 0)]
    chain = fit_chain(spells_of(through_a, through_a, through_a, through_b), "step back")
    a_to_b = (1 + 3 * 1 / 4) / 40
    b_to_a = (1 * 3 / 4) / 20
    expected = np.array([[-a_to_b, a_to_b, 0], [b_to_a, -b_to_a, 0], [0, 0, 0]])
    assert chain.rates.toarray()[:3, :3] == pytest.approx(expected)
    assert chain.expected_seconds()[2] == 0
    assert not chain.trapped.any()


def test_stepping_back_leaves_circles_closed_and_traps_a_unit_with_no_other_exit():
    circle = spells_of([(A, 50, 0), (B, 10, 0), (C, 10, 0), (B, 30, 0)])
    assert list(fit_chain(circle, "step back").trapped) == [False, True, True, False]
    line = fit_chain(spells_of([(A, 50, 0), (B, 10, 0), (C, 40, 0)]), "step back")
    assert list(line.trapped) == [False, True, True, False]
    in_a = 50 * (1 - np.exp(-100 / 50))
    assert line.expected_seconds() == pytest.approx([in_a, 100 - in_a, 0, 100])


def test_a_whole_last_spell_adds_one_mean_stay_unless_it_would_never_end():
    spells = spells_of([(A, 20, 0), (B, 20, 0), (A, 20, 0), (B, 20, 0), (A, 0.001, 0)])
    seconds = fit_chain(spells, last_spell="whole").expected_seconds()
    assert seconds[:2].sum() == pytest.approx(80 + 20, abs=0.01)
    assert seconds[2] == pytest.approx(80, abs=0.01)  # The visitors never substitute.


@pytest.mark.parametrize(
    ("starters", "chances"),
    [("observed", [0.75, 0.25, 0]), ("usual", [1, 0, 0]), ("any", [1 / 3, 1 / 3, 1 / 3])],
)
def test_starting_lineups(starters, chances):
    a_starts = [(A, 9, 0), (C, 1, 0)]
    b_starts = [(B, 9, 0), (A, 1, 0)]
    spells = spells_of(a_starts, a_starts, a_starts, b_starts)
    assert fit_chain(spells, starters=starters).starts == pytest.approx([*chances, 1])


def test_losing_every_starting_lineup():
    chain = fit_chain(find_spells(TWO_GAMES))
    depleted = chain.without(np.array([True, False, False, False]))
    assert depleted.starts == pytest.approx([0, 2 / 3, 1 / 3, 1])


@pytest.mark.parametrize("dead_ends", DEAD_ENDS)
def test_expected_seconds_agree_with_the_matrix_exponential(dead_ends):
    chain = fit_chain(league_spells(), dead_ends)
    own = chain.units.of("Elm")
    # The top row of exp([[0, p₀], [0, M]] T) holds the integral of p₀ exp(Mt) up to T.
    block = np.zeros((len(own) + 1, len(own) + 1))
    block[0, 1:] = chain.starts[own]
    block[1:, 1:] = chain.rates[own][:, own].toarray()
    integral = linalg.expm(block * GAME_SECONDS)[0, 1:]
    assert chain.expected_seconds()[own] == pytest.approx(integral, abs=1e-6)


def test_the_real_seasons_dead_ends_get_about_the_time_that_they_really_had(real_season):
    chain = fit_chain(find_spells(real_season.stints))
    modelled_share = chain.expected_seconds()[chain.trapped].sum() / (30 * GAME_SECONDS)
    real_share = chain.seconds[chain.trapped].sum() / chain.seconds.sum()
    assert modelled_share == pytest.approx(real_share, rel=0.25)
