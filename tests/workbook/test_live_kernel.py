"""Notebook 15 as JupyterLab runs it: in one kernel that keeps its variables between runs."""

import os
import re
from urllib.parse import unquote

import nbformat
import pandas as pd
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

from helpers import paths

ALL_CELLS = [
    cell.source
    for cell in nbformat.read(paths.NOTEBOOKS / "15_your_team.ipynb", 4).cells
    if cell.cell_type == "code"
]
CELLS = [*ALL_CELLS[:7], ALL_CELLS[-1]]
"""As far as the page for the bench, and then the cell that saves."""
QUICK = {"roster": '"data/templates/team.csv"', "minutes": "4"}


class Lab:
    """A kernel that is sent the notebook's cells, with some of the parameters' lines rewritten."""

    def __init__(self, client, top):
        self.client = client
        self.folder = top / "results/team"

    def execute(self, source):
        """The cell's outputs."""
        outputs = []
        self.client.execute_interactive(
            source, allow_stdin=True, stop_on_error=False, output_hook=outputs.append, timeout=300
        )
        shown = ("display_data", "error")
        return [output["content"] for output in outputs if output["msg_type"] in shown]

    def run_all(self, replace=("", ""), **lines):
        """Each cell's outputs. JupyterLab can carry on after an error, so this always does."""
        parameters = CELLS[0].replace(*replace)
        for name, value in (QUICK | lines).items():
            parameters = re.sub(rf"(?m)^{name} = .*", f"{name} = {value}", parameters)
        return [self.execute(source) for source in [parameters, *CELLS[1:]]]

    def files(self):
        return {file: file.read_bytes() for file in self.folder.rglob("*") if file.is_file()}


def start(top):
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(cwd=paths.NOTEBOOKS, env=os.environ | {"SIXTHMAN_OUT": str(top)})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)
    yield Lab(client, top)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def fresh(tmp_path):
    yield from start(tmp_path)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    for lab in start(tmp_path_factory.mktemp("lab")):
        lab.run_all()
        yield lab


def test_the_last_cell_links_to_what_it_wrote(lab):
    *_, [saved] = lab.run_all(absent='["okafor"]')
    links = re.findall(r'href="(.*?)"', saved["data"]["text/html"])
    files = {(paths.NOTEBOOKS / unquote(link)).resolve() for link in links}
    assert files == {*lab.folder.glob("figures/*"), *lab.folder.glob("data/processed/*")}
    assert lab.folder / "figures/your_team_card.pdf" in files
    minutes = pd.read_csv(lab.folder / "data/processed/your_team_minutes.csv", index_col="player")
    assert minutes.loc["Okafor", "minutes"] == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"absent": "[Keisha Brown]"}, "cannot read the line absent = [Keisha Brown]"),
        ({"absent": "[Reyes]"}, "name 'Reyes' is not defined"),
        ({"replace": ("absent =", "absnt =")}, "Unknown parameter 'absnt'. Did you mean absent?"),
        ({"replace": ("seed =", "# seed =")}, "no longer sets seed"),
        ({"absent": '["Rayes"]'}, "Unknown player 'Rayes'. Did you mean Reyes?"),
        ({"roster": '"no.csv"'}, "The roster no.csv does not exist"),
    ],
)
def test_a_mistake_saves_nothing_and_shows_as_one_sentence(lab, change, cause):
    before = lab.files()
    _, *others, [last] = lab.run_all(**change)
    assert lab.files() == before
    [sentence] = last["traceback"]
    assert sentence.startswith("Nothing was saved.") and cause in sentence
    shown = [output for outputs in others for output in outputs]
    errors = [output for output in shown if "traceback" in output]
    assert {len(error["traceback"]) for error in errors} == {1}
    pictures = [output for output in shown if "image/png" in output.get("data", {})]
    assert not pictures


def test_nothing_is_saved_after_a_failed_cell_or_a_parameter_that_is_set_elsewhere(lab):
    lab.run_all()
    lab.execute("divisor = 0")
    lab.execute("1 / divisor")
    [error] = lab.execute(CELLS[-1])
    assert "Nothing was saved. A cell failed with ZeroDivisionError" in error["evalue"]
    lab.execute("divisor = 1")
    lab.execute("1 / divisor")
    [saved] = lab.execute(CELLS[-1])
    assert saved["data"]["text/plain"].startswith("Saved")

    lab.execute("min_stint = 4")
    [error] = lab.execute(CELLS[-1])
    assert "min_stint was changed outside the parameters cell" in error["evalue"]


@pytest.mark.parametrize(
    ("absent", "cause"), [("[Keisha Brown]", "absent = [Keisha Brown]"), ("[Reyes]", "'Reyes'")]
)
def test_a_mistake_in_the_very_first_run_stops_the_next_cell(fresh, absent, cause):
    _, [error], *_ = fresh.run_all(absent=absent)
    [sentence] = error["traceback"]
    assert cause in sentence and "need quotes" in sentence
    assert not fresh.files()
