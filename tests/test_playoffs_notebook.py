"""Notebook 04's what-if, on seasons whose answers are known."""

import pandas as pd
import pytest

from helpers import save_stints
from helpers.season import simulate_league
from helpers.workbook import cli
from tests.season.invented_games import league_spells, league_stints


@pytest.fixture
def run(tmp_path, capsys):
    """Run the notebook on these stints, and give its exit status and what it told the user."""

    def run_notebook(stints, **parameters):
        save_stints(stints, tmp_path / "club.csv")
        parameters["season"] = str(tmp_path / "club.csv")
        words = [word for name, value in parameters.items() for word in ("-p", name, value)]
        status = cli.main(["run", "04", *words, "--out", str(tmp_path)])
        return status, capsys.readouterr().err

    return run_notebook


def test_by_default_the_best_team_loses_its_most_used_player_against_the_second(run, tmp_path):
    spells = league_spells()
    best, second = spells.records().sort_values(["wins", "margin"], ascending=False).index[:2]
    star = spells.units.by_player(spells.total(spells.seconds)).filter(like=best).idxmax()
    status, _ = run(league_stints())
    assert status == 0
    table = pd.read_csv(tmp_path / "data/processed/bhat_what_if.csv")
    assert list(table[f"{second} against {best}"]) == ["Everyone fit", f"Without {star}"]


@pytest.mark.parametrize(("points", "warns"), [(-10, True), (10, False)])
def test_a_team_that_gains_by_losing_a_player_draws_a_warning(run, points, warns):
    stints = simulate_league(teams=2, rounds=12).stints
    # Alder gains or loses these points in every stint that the player is in.
    for side, other in [("home", "away"), ("away", "home")]:
        plays = (stints.filter(like=side) == "Alder 5").any(axis=1)
        stints.loc[plays, f"{side if points > 0 else other}_points"] += abs(points)
    status, told = run(stints, absent="alder 5")
    assert status == 0
    assert ("makes Alder better" in told) == warns


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"team": "Elm", "opponent": "elm"}, "two different teams"),
        ({"absent": "Alder 1", "team": "Elm", "opponent": "Birch"}, "Alder 1 plays for neither"),
    ],
)
def test_an_impossible_what_if_is_named(run, choices, message):
    status, told = run(league_stints(), **choices)
    assert status == 1
    assert message in told
