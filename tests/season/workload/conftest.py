import numpy as np
import pytest

from helpers.season import workload


@pytest.fixture(scope="session")
def truth():
    """A curve so large that one season measures it well."""

    def effect(in_stint, in_game):
        return 12 * (1 - np.exp(-in_stint / 2)) - in_game / 4

    return effect


@pytest.fixture(scope="session")
def coached_model(truth):
    return workload.WorkloadModel(workload.coached_seasons(truth, seasons=2))
