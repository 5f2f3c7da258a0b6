"""The fit of a real season, which several test files share."""

import pytest

from helpers import fit_forecaster


@pytest.fixture(scope="session")
def real_model(real_season):
    return fit_forecaster(real_season)
