import numpy as np
import pytest
from sklearn.linear_model import Ridge

from helpers.season import cross_validate, find_spells, rate_units, simulate_league
from tests.season.invented_games import TWO_GAMES, league_spells


def test_averages_worked_by_hand():
    averages = rate_units(find_spells(TWO_GAMES), np.inf)
    assert averages == pytest.approx([4 / 100, 1 / 90, -5 / 10, 0])


@pytest.mark.parametrize("penalty", [1e3, 1e6])
def test_ridge_agrees_with_scikit_learn(penalty):
    spells = league_spells()
    beta = rate_units(spells, penalty)
    average = rate_units(spells, np.inf)
    for team in spells.units.teams:
        own = spells.units.of(team)
        table = spells.table(team)
        seconds = table.pivot_table("seconds", "game", "unit", "sum", fill_value=0).to_numpy()
        margins = table.groupby("game")["delta"].sum()
        peer = Ridge(penalty / 2, fit_intercept=False)
        peer.fit(seconds, margins - seconds @ average[own])
        assert beta[own] == pytest.approx(average[own] + peer.coef_, abs=1e-10)


def test_cross_validation_refits_everything_without_the_held_out_games():
    spells = find_spells(simulate_league(teams=2, rounds=20).stints)
    errors = []
    for fold in range(5):
        held = spells.games.index % 5 == fold
        beta = rate_units(spells.during(~held), 1e5)
        test = spells.during(held)
        error_by_spell = test.delta - test.seconds * beta[test.unit]
        errors.extend(np.bincount(test.path, error_by_spell))
    found = cross_validate(spells).at[1e5, "held_out"]
    assert found == pytest.approx(np.sqrt(np.mean(np.square(errors))))
