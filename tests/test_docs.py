"""The manual's examples run, it shows only public names, and its links lead somewhere."""

import ast
import json
import pkgutil
import re
import shlex
import subprocess
import sys
import tarfile
from functools import cache
from inspect import ismodule

import pandas as pd
import pytest

import helpers
from benchmarks.official import V3
from helpers import paths
from helpers.workbook import study

PAGES = [paths.PROJECT / "README.md", *sorted((paths.PROJECT / "docs").glob("*.md"))]
RELEASED = {
    "helpers": """Game Roster Workbook backtest box_score fit_forecaster read_roster read_season
        read_stints rotation_card save_stints solve_discounted solve_game""",
    "helpers.fatigue.hughes": "division_one_roster",
    "helpers.fatigue.metrics": """defensive_rebound_rate effective_field_goal_rate efficiency
        free_throw_rate game_score offensive_rebound_rate turnover_rate win_score""",
    "helpers.fatigue.play": "expected_total simulate_games",
    "helpers.fatigue.value": "contributions player_values",
    "helpers.season.chain": "fit_chain",
    "helpers.season.holdout": "fit_early",
    "helpers.season.league": "simulate_league",
    "helpers.season.matchup": "fit_simulator",
    "helpers.season.replay": "Ingredients",
    "helpers.season.scores": "score",
    "helpers.season.series": "best_of_seven bracket_odds series_margins series_matrix",
    "helpers.season.simulate": "simulate_paths",
    "helpers.season.spells": "find_spells",
    "helpers.season.talk": "fit_talk",
    "helpers.season.ticks": "record_season",
}
"""What the README and manual of release 0.1.0 showed, by the module that they gave for it."""

ROOMS_OF_ONE_FILE = {"helpers.season.holdout", "helpers.season.matchup", "helpers.fatigue.hughes"}


def python_blocks(text):
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


def examples(page):
    blocks = python_blocks(page.read_text("utf-8"))
    # The recipes for saving a season need the leagues' own servers.
    return [block for block in blocks if not re.search("nba_api|euroleague_api", block)]


def run_afresh(blocks, folder):
    """In an interpreter of its own, where nothing that another test imported can help."""
    command = [sys.executable, "-c", "\n".join(blocks)]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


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
def test_an_analysts_examples_run(page, analysts_folder):
    run_afresh(examples(page), analysts_folder)


@pages_where(lambda page: examples(page) and not reads_logs(page))
def test_the_other_examples_run(page, tmp_path):
    roster = pd.read_csv(paths.TEMPLATES / "roster.csv", header=None)
    roster.to_excel(tmp_path / "team.xlsx", header=False, index=False)
    run_afresh(examples(page), tmp_path)


@pages_where(lambda page: True)
def test_commands_name_real_notebooks_and_parameters(page):
    text = page.read_text("utf-8")
    for command in re.findall(r"sixthman run (\w[^`\n]*)", text):
        name, *words = shlex.split(command, comments=True)
        [notebook] = study.find_notebooks([name])
        given = {words[place + 1] for place, word in enumerate(words) if word == "-p"}
        assert given <= set(study.parameter_names(notebook)), command


def anchors(page):
    """The ids that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def prose(file):
    """A page's or a notebook's Markdown. The benchmarks' page is written from a template."""
    if file.name == "benchmarks.md":
        file = paths.PROJECT / "benchmarks/page/template.md"
    if file.suffix == ".md":
        return file.read_text("utf-8")
    cells = json.loads(file.read_bytes())["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


@pytest.mark.parametrize("file", [*PAGES, *study.find_notebooks()], ids=lambda file: file.stem)
def test_links_lead_to_a_file_and_a_heading(file):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", prose(file)):
        path, _, heading = link.partition("#")
        linked = file.parent / path if path else file
        assert linked.exists(), link
        if heading and linked.suffix == ".md":
            assert heading in anchors(linked), link


@cache
def names_by_file():
    """Every function and class as FILE.NAME, such as `talk.fit_talk`, with its full path."""
    found = {}
    for file in paths.PACKAGE.rglob("*.py"):
        module = ".".join(file.relative_to(paths.PACKAGE.parent).with_suffix("").parts)
        for node in ast.parse(file.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                found[f"{file.stem}.{node.name}"] = f"{module}.{node.name}"
    return found


def names_shown(text):
    """The full dotted names in `helpers` that some Markdown imports or writes out."""
    names = set(re.findall(r"\bhelpers(?:\.\w+)+", text))
    for block in python_blocks(text):
        for node in ast.walk(ast.parse(block)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    shortened = re.findall(r"`(\w+\.\w+)\(", text)
    return names | {names_by_file()[name] for name in shortened if name in names_by_file()}


def room_and_name(dotted):
    """The last package in a dotted name, and the word after it, which is None for a bare room."""
    room, *words = dotted.split(".")
    for word in words:
        is_folder = paths.PACKAGE.parent.joinpath(*room.split("."), word).is_dir()
        if not is_folder and f"{room}.{word}" not in ROOMS_OF_ONE_FILE:
            return room, word
        room += f".{word}"
    return room, None


def is_exported(room, name):
    package = pkgutil.resolve_name(room)
    return name in getattr(package, "__all__", []) and not ismodule(getattr(package, name))


def hidden_names(text):
    """The names in some Markdown that no room exports."""
    shown = map(room_and_name, names_shown(text))
    return {f"{room}.{name}" for room, name in shown if name and not is_exported(room, name)}


@cache
def public_names():
    """The (room, name) pairs in the two tables of docs/functions.md."""
    text = (paths.PROJECT / "docs/functions.md").read_text("utf-8")
    pairs = set()
    for first, second in re.findall(r"^\| (`.*?) \| (.*?) \|", text, re.MULTILINE):
        if first.startswith("`helpers."):
            pairs |= {(first.strip("`"), name) for name in re.findall(r"`(\w+)`", second)}
        else:
            pairs |= {("helpers", name) for name in re.findall(r"`(\w+)", first)}
    return pairs


@pages_where(lambda page: True)
def test_a_page_shows_only_exported_names_that_are_listed_as_public(page):
    text = page.read_text("utf-8")
    assert hidden_names(text) == set()
    shown = map(room_and_name, names_shown(text))
    assert {(room, name) for room, name in shown if name} <= public_names()


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("```python\nfrom helpers.season.talk import fit_talk\n```", "helpers.season.talk"),
        ("```python\nfrom helpers import paths\n```", "helpers.paths"),
        ("Call `helpers.season.no_such_name()`.", "helpers.season.no_such_name"),
        ("Call `replay.Ingredients(luck=0)`.", "helpers.season.replay"),
    ],
)
def test_a_name_behind_the_front_door_is_noticed(text, hidden):
    assert hidden_names(text) == {hidden}


def test_the_public_names_are_exported_and_include_the_whole_front_door():
    assert [pair for pair in public_names() if not is_exported(*pair)] == []
    front_door = {name for name in helpers.__all__ if is_exported("helpers", name)}
    assert {name for room, name in public_names() if room == "helpers"} == front_door


@pytest.mark.parametrize("room", sorted({room for room, _ in public_names()}))
def test_a_public_room_can_be_reached_after_importing_helpers_alone(room, tmp_path):
    run_afresh(["import helpers", f"{room}.__all__"], tmp_path)


@pytest.mark.parametrize("module", RELEASED)
def test_a_released_name_still_imports_from_the_same_place(module):
    for name in RELEASED[module].split():
        assert callable(pkgutil.resolve_name(f"{module}:{name}"))


def test_the_table_of_parameters_is_the_notebooks_own():
    text = (paths.PROJECT / "docs/notebooks.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d\d) \| (`.*) \|$", text, re.MULTILINE)
    assert len(rows) == 18
    for number, names in rows:
        [notebook] = study.find_notebooks([number])
        assert [*re.findall(r"\w+", names), "out"] == study.parameter_names(notebook)


def test_the_readmes_tally_is_the_scorecards():
    tally = pd.read_csv(paths.PROJECT / "data/processed/scorecard_tally.csv", index_col=0)
    for study_name, counts in tally.items():
        assert f"| {study_name} | {' | '.join(map(str, counts))} |" in PAGES[0].read_text("utf-8")
