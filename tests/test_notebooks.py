"""The tracked notebooks as a set, and the whole chain without a download."""

import json
import re

import nbformat
import pandas as pd
import pytest

from helpers import paths
from helpers.season.league import simulate_league
from helpers.workbook import claims, cli, study
from helpers.workbook.downloads import needs_a_season
from helpers.workbook.parameters import published_parameters

# The form has no parameters or results, and has tests of its own.
NOTEBOOKS = [path for path in study.find_notebooks() if not path.stem.endswith(study.FORM)]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_carries_the_outputs_of_one_whole_real_run(path):
    cells = json.loads(path.read_bytes())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert code[0]["metadata"]["tags"] == ["parameters"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    assert code[-1]["outputs"]
    outputs = [output for cell in code for output in cell["outputs"]]
    for output in outputs:
        assert output.get("name") != "stderr"
        output.get("data", {}).pop("image/png", None)
    assert not re.search(r"simulated league|Path\(|/(home|tmp|Users)/", json.dumps(outputs))
    exempt = [c for c in code[1:] if "tags" in c["metadata"] or "NBVAL" in "".join(c["source"])]
    assert len(exempt) == (path.stem == "10_time_the_solver")
    prose = "".join(line for cell in cells if cell not in code for line in cell["source"])
    for link in re.findall(r"\]\((?!http)([^)#]+)", prose):
        assert (path.parent / link).exists()
    assert "](../docs/" in prose


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_studys_parameters_are_the_notebooks_own(path):
    first = next(cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    released = {}
    exec(first.source, {}, released)
    assert published_parameters(path.stem) == released
    if "season" in released:
        assert {"dates", "box_scores", "overrides"} <= set(released)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_finding_says_that_it_is_of_the_published_run(path):
    for cell in nbformat.read(path, 4).cells:
        is_finding = "finding" in cell.metadata.get("tags", [])
        assert is_finding == cell.source.startswith("*In the published run:*")


@pytest.mark.parametrize(
    ("number", "name", "value"),
    [
        ("07", "discount", 1),
        ("08", "discount", -0.1),
        ("09", "search", "no"),
        ("12", "most_players", 20),
        ("18", "invented_seasons", 0),
        ("18", "rating_gap", "six"),
    ],
)
def test_a_parameter_out_of_its_range_is_refused_before_any_work(number, name, value):
    [path] = study.find_notebooks([number])
    cells = nbformat.read(path, 4).cells
    _, set_up, *_ = [cell.source for cell in cells if cell.cell_type == "code"]
    with pytest.raises(ValueError, match=f"{name} must be"):
        exec(set_up, published_parameters(path.stem) | {name: value})


def shown(notebook):
    """All the prose that a reader of an executed notebook sees."""
    cells = nbformat.read(notebook, 4).cells
    said = [
        out.get("data", {}).get("text/markdown", "") for c in cells for out in c.get("outputs", [])
    ]
    return "\n".join([*said, *(cell.source for cell in cells if cell.cell_type == "markdown")])


def test_a_users_season_gets_no_finding_about_the_talks_and_is_told_what_is_missing(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("SIXTHMAN_OUT", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    stints = simulate_league(teams=4, rounds=24).stints
    stints[["game_id", "date"]].to_csv("dates.csv")
    cut_short = (stints["game_id"] == "sim0003") & (stints["period"] == 4)
    stints[~cut_short].drop(columns="date").to_csv("club.csv")
    words = ["-p", "season", "club.csv", "-p", "dates", "dates.csv"]
    assert cli.main(["run", "04", "14", *words]) == 0
    told = capsys.readouterr().err
    assert told.count("Games left out: sim0003 (log stops early).") == 2
    prose = shown(tmp_path / "results/club/runs/04_predict_playoffs.ipynb")
    assert "This bracket seeds 4 teams by their records" in prose
    assert "Golden State" not in prose
    assert "Golden State" in shown(paths.NOTEBOOKS / "04_predict_playoffs.ipynb")

    assert cli.main(["run", "04", *words, "-p", "pairings", "[[birch, Cedar]]"]) == 0
    table = pd.read_csv("results/club/data/processed/bhat_playoffs.csv")
    assert table[["team", "opponent"]].to_numpy().tolist() == [["Birch", "Cedar"]]
    assert "This bracket seeds" not in capsys.readouterr().err
    assert not (tmp_path / "figures").exists()


def test_the_tracked_scorecard_follows_from_the_tracked_claims():
    card = pd.read_csv(paths.PROJECT / "data/processed/scorecard.csv", dtype=str, na_filter=False)
    made = pd.concat(map(pd.read_csv, (paths.PROJECT / claims.FOLDER).iterdir()))
    verdicts = made.groupby(["source", "item"])["verdict"].agg(set)
    assert len(card) == len(verdicts)
    for row in card.itertuples():
        own = verdicts[row.source, row.item]
        assert row.verdict in own
        assert (row.verdict == "differs") == ("differs" in own)
        assert row.verdict != "matches" or "fitted" not in own
    assert set(card["verdict"]) == set(claims.VERDICTS)
    assert card["item"].str.fullmatch(r"(Figure|Table) \d+").sum() == 45 + 23


@pytest.mark.parametrize(
    ("on_request", "fewer"),
    [
        (False, ["runs", "2"]),
        pytest.param(True, ["invented_seasons", "1"], marks=pytest.mark.on_request),
    ],
    ids=["the study", "on request"],
)
def test_without_the_season_the_notebooks_finish_on_the_simulated_league(
    tmp_path, monkeypatch, capsys, on_request, fewer
):
    monkeypatch.setenv("SIXTHMAN_MIRROR", str(tmp_path / "empty"))
    monkeypatch.setenv("SIXTHMAN_DOWNLOADS", str(tmp_path / "downloads"))
    out, tracked = tmp_path / "out", paths.PROJECT / claims.FOLDER
    (out / claims.FOLDER).mkdir(parents=True)
    for file in tracked.iterdir():
        (out / claims.FOLDER / file.name).write_bytes(file.read_bytes())
    names = [path.stem for path in NOTEBOOKS if needs_a_season(study.parameter_names(path))]
    names = [name for name in names if name.endswith(study.ON_REQUEST) == on_request]
    assert cli.main(["run", *names, "11", "--out", str(out), "-p", *fewer]) == 0
    assert re.search("Could not get .*SIXTHMAN_MIRROR.*\n.*simulated", capsys.readouterr().err)

    real = {file.name: file.read_bytes() for file in (out / "data").rglob("*.csv")}
    assert real == {file.name: file.read_bytes() for file in tracked.iterdir()}
    assert {folder.name for folder in out.iterdir()} == {"data", "simulated"}
    assert not (out / "simulated" / claims.FOLDER).exists()
    tables = {file.stem: pd.read_csv(file) for file in (out / "simulated").rglob("*.csv")}
    assert set(tables.pop("scorecard")["source"]) == {"hughes"}
    assert len(tables) > 2 * len(names)
    for name, table in tables.items():
        assert (table["data"] == "simulated league").all(), name


def test_a_season_that_the_user_names_never_falls_back(tmp_path, capsys):
    assert cli.main(["run", "01", "-p", "season", str(tmp_path / "absent")]) == 1
    assert "does not exist" in capsys.readouterr().err
    (tmp_path / "photo.csv").write_bytes(b"\x89PNG\r\n\x1a\n")
    words = ["-p", "season", str(tmp_path / "photo.csv"), "--out", str(tmp_path)]
    assert cli.main(["run", "02", *words]) == 1
    assert "No game could be read from photo.csv" in capsys.readouterr().err
    assert not (tmp_path / "simulated").exists()
