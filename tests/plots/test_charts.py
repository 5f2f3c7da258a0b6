"""The general charts draw the numbers that they are given."""

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from helpers.plots import charts, theme

TABLE = pd.DataFrame({"ADP": [1.0, 2.5], "Other": [-1e-12, -1e-12]}, index=["first", "second"])


def test_a_constant_line_is_dashed_and_a_policy_keeps_its_colour():
    [ax] = charts.lines(TABLE, "Value", "Lines").axes
    varying, constant = ax.lines
    assert varying.get_color() == theme.POLICY_COLORS["ADP"]
    assert varying.get_linestyle() == "-"
    assert constant.get_linestyle() == "--"


def test_each_group_of_bars_is_centred_on_its_row():
    [ax] = charts.bars(TABLE, "Value", "Bars").axes
    upper, lower = ax.containers
    assert list(upper.datavalues) == [1, 2.5]
    assert [bar.get_y() for bar in lower] == pytest.approx([0, 1])


def test_a_grid_writes_each_label_in_its_cell_so_that_it_can_be_read():
    _, ax = plt.subplots()
    charts.grid(ax, TABLE, [["a", "b"], ["c", "d"]])
    cells = {text.get_text(): (*text.get_position(), text.get_color()) for text in ax.texts}
    assert cells["b"] == (1, 0, theme.INK)
    assert cells["c"] == (0, 1, "white")


def test_a_tree_draws_each_box_once_and_keeps_equal_labels_apart_under_different_parents():
    paths = [("root", "a", "leaf"), ("root", "a", "other"), ("root", "b", "leaf")]
    [axes] = charts.tree(paths, ["", "", ""]).axes
    boxes = [(text.get_text(), *text.get_position()) for text in axes.texts if text.get_text()]
    parents = [("root", 0, 1), ("a", 1, 0.5), ("b", 1, 2)]
    assert boxes == [*parents, ("leaf", 2, 0), ("other", 2, 1), ("leaf", 2, 2)]
    assert list(axes.lines[1].get_ydata()) == [1, 0.5, 1]
