import numpy as np
import pytest

from helpers.card.players import SimplexGrid


@pytest.mark.parametrize("levels", [2, 3, 5])
def test_a_distribution_is_an_average_of_its_corners(levels):
    grid = SimplexGrid(levels, max_points=45)
    inside = np.random.default_rng(0).dirichlet(np.ones(levels), 200)
    distributions = np.vstack([inside, grid.points])
    corners, weights = grid.corners(distributions)
    assert grid.size <= 45
    assert (weights >= 0).all()
    averages = (weights[..., None] * grid.points[corners]).sum(axis=1)
    assert averages == pytest.approx(distributions, abs=1e-9)
