"""`sixthman run`, plain papermill and nbval, on a small notebook written here."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers import paths
from helpers.workbook import cli

CELLS = [
    "seed = 0\nfail = False\nwait = None\nout = None",
    "import numpy as np, pandas as pd, helpers\nbook = helpers.Workbook('01_dice', out)",
    "book.table(pd.Series(np.random.default_rng(seed).random(2), name='roll'), 'dice')",
    "if wait:\n    import time\n    open(wait, 'w').close()\n    time.sleep(8)\n"
    "if fail:\n    raise ValueError('the dice fell off')",
    "book.save()",
]


@pytest.fixture
def dice(tmp_path, monkeypatch):
    notebook = new_notebook(cells=[new_code_cell(source) for source in CELLS])
    notebook.cells[0].metadata.tags = ["parameters"]
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
    folder = tmp_path / "{équipe} à moi"
    folder.mkdir()
    nbformat.write(notebook, folder / "01_dice.ipynb")
    monkeypatch.setattr(paths, "NOTEBOOKS", folder)
    monkeypatch.setenv("SIXTHMAN_OUT", str(folder))
    monkeypatch.chdir(folder)
    return folder / "01_dice.ipynb"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def python(*arguments):
    return subprocess.run(
        [sys.executable, "-m", *arguments], capture_output=True, text=True, errors="replace"
    )


def test_the_published_run_repeats_exactly_and_no_other_touches_it(dice, monkeypatch, capsys):
    notebook = nbformat.read(dice, 4)
    notebook.cells.append(new_markdown_cell("The first roll wins.", metadata={"tags": ["finding"]}))
    # The kernel looks for the released notebook under `SHIPPED`.
    shipped = f"import helpers.paths as paths\npaths.SHIPPED = paths.Path({str(dice.parent)!r})\n"
    notebook.cells[1].source = shipped + notebook.cells[1].source
    notebook.metadata["published_parameters"] = {}
    released = dice.parent / "notebooks" / dice.name
    released.parent.mkdir()
    nbformat.write(notebook, released)
    monkeypatch.setattr(paths, "NOTEBOOKS", released.parent)
    assert cli.main(["run", "--in-place"]) == 0
    assert cli.main(["run"]) == 0
    assert "first roll" in (dice.parent / "runs" / dice.name).read_text("utf-8")
    first = contents(dice.parent)
    assert cli.main(["run", "dice"]) == 0
    assert contents(dice.parent) == first

    assert cli.main(["run", "01", "-p", "seed", "1", "-p", "fail", "true"]) == 1
    assert "01_dice.ipynb failed in cell [5]: ValueError: the dice fell" in capsys.readouterr().err
    assert contents(dice.parent).items() >= first.items()

    # Nor does an edit of the cell itself make a run the published one.
    released.write_text(released.read_text("utf-8").replace("seed = 0", "seed = 2"), "utf-8")
    assert cli.main(["run", "--in-place"]) == 0
    assert cli.main(["run"]) == 0
    assert "first roll" not in (dice.parent / "results/01_dice/runs" / dice.name).read_text("utf-8")
    assert (dice.parent / "data/processed/dice.csv").read_text().split()[1] == "0.637"


def test_two_runs_at_once_keep_to_their_folders_and_this_python_on_any_console(
    dice, tmp_path, monkeypatch
):
    other = tmp_path / "jupyter/kernels/python3"
    other.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (dice.parent / "other.yaml").write_text("seed: 1\n")
    commands = [["--out", "{Dončić}"], ["--out", "à droite", "-f", "other.yaml"]]
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda rest: python("helpers", "run", str(dice), *rest), commands))
    assert [run.returncode for run in runs] == [0, 0]
    left, right = (dice.parent / words[1] / "data/processed/dice.csv" for words in commands)
    assert left.read_text().split() == ["roll", "0.637", "0.27"]
    assert right.read_text().split() == ["roll", "0.512", "0.95"]
    assert (dice.parent / "{Dončić}/runs/01_dice.ipynb").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_stops_the_kernel_in_one_line_and_nothing_is_written_midway(dice, tmp_path):
    (dice.parent / "data/processed").mkdir(parents=True)
    (dice.parent / "data/processed/dice.csv").write_text("an earlier result")
    before = contents(dice.parent)
    reached = tmp_path / "reached"
    words = ["helpers", "run", str(dice), "-p", "wait", str(reached)]
    said = tmp_path / "said"
    with said.open("w") as errors:  # A pipe would wait for a kernel that outlives the command.
        run = psutil.Popen([sys.executable, "-m", *words], stderr=errors)
    while not reached.exists() and run.poll() is None:
        time.sleep(0.05)
    assert contents(dice.parent) == before  # So a run that is killed here loses nothing.
    [kernel] = run.children()
    run.send_signal(signal.SIGINT)
    assert run.wait() == cli.INTERRUPTED
    assert not kernel.is_running()
    assert said.read_text("utf-8").splitlines()[-1].startswith("sixthman: interrupted")
    assert contents(dice.parent) == before


def test_a_kernel_that_dies_is_reported(dice, capsys):
    notebook = nbformat.read(dice, 4)
    notebook.cells[1].source = "import os\nos._exit(1)"
    nbformat.write(notebook, dice)
    assert cli.main(["run"]) == 1
    assert "01_dice.ipynb lost its kernel" in capsys.readouterr().err


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"cells": [{"source": '])
def test_a_damaged_notebook_is_named(dice, capsys, content):
    dice.write_text(content)
    assert cli.main(["run"]) == 1
    assert "01_dice.ipynb is damaged" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-p", "sead", "1"], "Unknown parameter 'sead'"),
        (["dise"], "No notebook is called 'dise'"),
        (["-f", "absent.yaml"], "absent.yaml"),
        (["-f", "01_dice.ipynb"], "Unknown parameter 'cells'"),
    ],
)
def test_mistakes_are_named_before_anything_runs(dice, capsys, words, message):
    assert cli.main(["run", *words]) == 1
    assert message in capsys.readouterr().err
    assert list(dice.parent.iterdir()) == [dice]


def test_plain_papermill_refuses_an_unknown_parameter_too(dice):
    run = python("papermill", dice.name, "copy.ipynb", "-p", "sead", "1")
    assert run.returncode
    assert "Unknown parameter 'sead'. Did you mean seed?" in run.stderr


def test_nbval_fails_a_changed_number(dice):
    assert cli.main(["run", "--in-place"]) == 0
    dice.with_stem("changed").write_text(dice.read_text().replace("0.637", "0.638"))
    checked = python("pytest", "--nbval", "--nbval-current-env", "--assert=plain", ".")
    assert "FAILED changed.ipynb" in checked.stdout
    assert "1 failed, 9 passed" in checked.stdout


def test_a_file_of_parameters_may_be_saved_by_notepad(tmp_path):
    (tmp_path / "p.yaml").write_text("absent: [Núñez, Reyes]", "cp1252")
    assert cli.read_parameters([tmp_path / "p.yaml"], []) == {"absent": ["Núñez", "Reyes"]}


def test_parameters_keep_what_was_typed(tmp_path):
    file = tmp_path / "p.yaml"
    file.write_text("game: 0021400001\nteam: NO\nrest: 2:30\nseed: 1\nmix: {zone: 0.5}\nname: '7'")
    pairs = [("seed", "2"), ("id", "0021400001"), ("absent", "[Nenê, 1e-3, null]")]
    assert cli.read_parameters([file], pairs) == {
        **{"game": "0021400001", "team": "NO", "rest": "2:30", "mix": {"zone": 0.5}, "name": "7"},
        **{"seed": 2, "id": "0021400001", "absent": ["Nenê", 0.001, None]},
    }
