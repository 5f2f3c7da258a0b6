"""The manual's examples run, its commands name real parameters, and its links lead somewhere."""

import re
import shlex
import tarfile

import pandas as pd
import pytest

from benchmarks.official import V3
from helpers import paths
from helpers.workbook import study

PAGES = [paths.PROJECT / "README.md", *sorted((paths.PROJECT / "docs").glob("*.md"))]


def examples(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    # The recipes for saving a season need the leagues' own servers.
    return [block for block in blocks if not re.search("nba_api|euroleague_api", block)]


def pages_where(condition):
    chosen = [page for page in PAGES if condition(page)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.stem)


def reads_logs(page):
    return any('"logs/"' in block for block in examples(page))


@pytest.fixture(scope="module")
def analysts_folder(tmp_path_factory, checks):
    """The first 300 games of 2023-24."""
    folder = tmp_path_factory.mktemp("analyst")
    with tarfile.open(checks / V3) as archive:
        logs = [
            m for m in archive if re.search(r"0022300[0-2]\d\d", m.name) and "box" not in m.name
        ]
        archive.extractall(folder / "logs", logs, filter="data")
    (folder / "games.csv").write_bytes((checks / "game-dates.csv").read_bytes())
    return folder


@pages_where(reads_logs)
def test_an_analysts_examples_run(page, analysts_folder, monkeypatch):
    monkeypatch.chdir(analysts_folder)
    exec("\n".join(examples(page)), {})


@pages_where(lambda page: examples(page) and not reads_logs(page))
def test_the_other_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    roster = pd.read_csv(paths.TEMPLATES / "roster.csv", header=None)
    roster.to_excel("team.xlsx", header=False, index=False)
    exec("\n".join(examples(page)), {})


@pages_where(lambda page: True)
def test_commands_and_links_name_what_exists(page):
    text = page.read_text("utf-8")
    for command in re.findall(r"sixthman run (\w[^`\n]*)", text):
        name, *words = shlex.split(command, comments=True)
        [notebook] = study.find_notebooks([name])
        given = {words[place + 1] for place, word in enumerate(words) if word == "-p"}
        assert given <= set(study.parameter_names(notebook)), command
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_the_table_of_parameters_is_the_notebooks_own():
    text = (paths.PROJECT / "docs/notebooks.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d\d) \| (`.*) \|$", text, re.MULTILINE)
    assert len(rows) == 17
    for number, names in rows:
        [notebook] = study.find_notebooks([number])
        assert [*re.findall(r"\w+", names), "out"] == study.parameter_names(notebook)


def test_the_readmes_tally_is_the_scorecards():
    tally = pd.read_csv(paths.PROJECT / "data/processed/scorecard_tally.csv", index_col=0)
    for study_name, counts in tally.items():
        assert f"| {study_name} | {' | '.join(map(str, counts))} |" in PAGES[0].read_text("utf-8")
