"""The dissertation's shared charts draw the numbers that they are given."""

import numpy as np
import pandas as pd
import pytest

from helpers.plots import fatigue as plots


def drawn_lines(axes):
    return {line.get_label(): line.get_xydata().round(9).tolist() for line in axes.lines}


def test_densities_mark_medians_and_survive_games_that_all_end_alike():
    totals = pd.DataFrame({"Rotation": 40.0, "Greedy": np.arange(9.0), "ADP": np.arange(9) / 10})
    [axes] = plots.densities(totals, "Totals").axes
    assert [line.get_xdata()[0] for line in axes.lines] == pytest.approx([40, 4, 0.4])
    densities = [each for each in axes.collections if len(each.get_paths()) == 1]
    tallest = max(density.get_paths()[0].vertices[:, 1].max() for density in densities)
    bottom, top = axes.get_ylim()
    assert bottom == 0
    assert top >= tallest


def test_published_values_are_labelled_and_in_view_however_far_from_ours():
    gains = pd.DataFrame({"Greedy": np.arange(-1.0, 9)})
    [axes] = plots.densities(gains, "", published={"least": 2, "most": 90}).axes
    assert drawn_lines(axes)["Published: least 2, most 90"] == [[2, 0], [90, 0]]
    assert axes.get_xlim()[1] > 90


def test_published_statistics_lie_on_their_own_coachs_box():
    totals = pd.DataFrame({"ADP": np.arange(9.0), "Greedy": np.arange(9.0) / 2})
    published = pd.DataFrame({"Greedy": [1, 2], "ADP": [3, 4]}, index=["minimum", "median"])
    [axes] = plots.boxplots(totals, "Totals", published).axes
    coach_in = {label.get_position()[1]: label.get_text() for label in axes.get_yticklabels()}
    marks = [(x, coach_in[y]) for x, y in drawn_lines(axes)["Published: minimum, median"]]
    assert marks == [(1, "Greedy"), (2, "Greedy"), (3, "ADP"), (4, "ADP")]
