"""Notebook 04's what-if, on seasons whose answers are known."""

from functools import partial

import nbformat
import pytest

import helpers
from helpers.season import find_spells, fit_talk, simulate_league
from helpers.workbook import study
from helpers.workbook.parameters import published_parameters


@pytest.fixture(scope="module")
def stints():
    return simulate_league(teams=4, rounds=24).stints


@pytest.fixture(scope="module")
def notebook(stints, tmp_path_factory):
    """The notebook's variables, once its cells have run on these stints with no other choice."""
    folder = tmp_path_factory.mktemp("playoffs")
    helpers.save_stints(stints, folder / "club.csv")
    [path] = study.find_notebooks(["04"])
    given = {"season": str(folder / "club.csv"), "out": str(folder)}
    variables = published_parameters(path.stem) | given
    _, *cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(helpers, "Workbook", partial(helpers.Workbook, parameters=dict(variables)))
        exec("\n".join(cells), variables)
    return variables


def test_by_default_the_best_team_loses_its_most_used_player_against_the_second(notebook, stints):
    spells = find_spells(stints)
    best, second = spells.records().sort_values(["wins", "margin"], ascending=False).index[:2]
    star = spells.units.by_player(spells.total(spells.seconds)).filter(like=best).idxmax()
    assert (notebook["us"], notebook["them"]) == (best, second)
    assert list(notebook["effect"].index) == ["Everyone fit", f"Without {star}"]


def test_each_bar_stands_over_its_score(notebook):
    what_if = notebook["what_if"].assign(**{"Everyone fit": helpers.season.series_margins(0.6)})
    [ax] = notebook["draw_series"](what_if, "Ash", "Yew").axes
    scores = [label.get_text() for label in ax.get_xticklabels()]
    heights = dict(zip(scores, ax.containers[0].datavalues, strict=True))
    assert heights["4–0"] == pytest.approx(100 * 0.6**4)
    assert heights["1–4"] == pytest.approx(100 * 4 * 0.6 * 0.4**4)


@pytest.mark.parametrize(("points", "warns"), [(-10, True), (10, False)])
def test_a_team_that_gains_by_losing_a_player_draws_a_warning(notebook, stints, points, warns):
    stints = stints.copy()
    # Alder gains or loses these points in every stint that the player is in.
    for side, other in [("home", "away"), ("away", "home")]:
        plays = (stints.filter(like=side) == "Alder 5").any(axis=1)
        stints.loc[plays, f"{side if points > 0 else other}_points"] += abs(points)
    case = (notebook["find_players"]("alder 5"), "Alder", "Birch")
    what_if = notebook["series_without"](fit_talk(find_spells(stints)), *case)
    told = []
    notebook["warn_of_wrong_sign"](what_if, *case, told.append)
    assert ("makes Alder better" in "".join(told)) == warns


@pytest.mark.parametrize(
    ("opponent", "message"), [("Cedar", "two different teams"), ("Birch", "1 plays for neither")]
)
def test_an_impossible_what_if_is_named(notebook, opponent, message):
    with pytest.raises(ValueError, match=message):
        notebook["try_it"]("Cedar", opponent, "Alder 1", penalty=1e7)
