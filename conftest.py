"""Real data for the tests and for nbval: used when it can be had, and named when it is skipped."""

import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import helpers
from helpers import paths
from helpers.workbook import claims, downloads, nba_history, study

REAL_FIXTURES = {"real_pages", "real_season", "checks"}
HISTORY_FILES = (downloads.HISTORY, *(f"odds-{season}.xlsx" for season in downloads.ODDS_SHA256))
STUDY_FILES = (
    *(name for name in downloads.DOWNLOADS if name not in HISTORY_FILES),
    "odds-2014-15.xlsx",
    "odds-2015-16.xlsx",
)


@cache
def why_no_downloads(names):
    """Fetches them all now, since a notebook that fetched one under nbval would print more."""
    for name in names:
        try:
            downloads.fetch(name)
        except downloads.Unavailable:
            return f"{name} could not be fetched (set SIXTHMAN_MIRROR, or go online)"


def skip_for_lack_of_data(reason):
    if os.environ.get("SIXTHMAN_REQUIRE_DATA"):
        pytest.fail(f"real data is required, but {reason}", pytrace=False)
    pytest.skip(reason)


def pytest_configure(config):
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # two workers share the cores
    # Checking a notebook must not rewrite the tracked figures and tables.
    scratch = TemporaryDirectory()
    config.add_cleanup(scratch.cleanup)
    os.environ["SIXTHMAN_OUT"] = scratch.name
    # The scorecard starts from the tracked claims; each notebook's own check covers what it claims.
    shutil.copytree(paths.PROJECT / claims.FOLDER, Path(scratch.name, claims.FOLDER))
    # nbval starts kernels in the notebooks' folder, where a relative path would point elsewhere.
    if mirror := os.environ.get("SIXTHMAN_MIRROR"):
        os.environ["SIXTHMAN_MIRROR"] = str(Path(mirror).resolve())


@cache
def needs_season(path):
    if path.suffix != ".ipynb":
        return False
    return "season" in study.parameter_names(path)


@cache
def is_history_notebook(path):
    return path.suffix == ".ipynb" and "nba_history" in path.read_text(encoding="utf-8")


def needs_history(item):
    return "history" in getattr(item, "fixturenames", ()) or is_history_notebook(item.path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        has_real_fixture = REAL_FIXTURES & set(getattr(item, "fixturenames", ()))
        if has_real_fixture or needs_season(item.path) or needs_history(item):
            item.add_marker("real_data")
        if is_history_notebook(item.path):
            item.add_marker("on_request")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data"):
        names = STUDY_FILES + HISTORY_FILES if needs_history(item) else STUDY_FILES
        if reason := why_no_downloads(names):
            skip_for_lack_of_data(f"{item.path.name}: {reason}")


@pytest.fixture(scope="session")
def real_pages():
    return downloads.fetch(downloads.PAGES)


@pytest.fixture(scope="session")
def real_season(real_pages):
    return helpers.read_season(real_pages)


@pytest.fixture(scope="session")
def history():
    return nba_history()


@pytest.fixture(scope="session")
def checks():
    folder = Path(os.environ.get("SIXTHMAN_MIRROR", "")) / "checks"
    if not folder.is_dir():
        skip_for_lack_of_data(
            "SIXTHMAN_MIRROR has no checks folder of official box scores and logs"
        )
    return folder
