"""The chart of a backtest's gains."""

import numpy as np
import pandas as pd

from helpers.plots.forecast import gains


def test_a_model_keeps_its_row_in_a_panel_that_lacks_others():
    both = pd.DataFrame({"gain": [1, 5], "low": [0, 4], "high": [2, 7]}, ["elo", "default"])
    first, second = gains({"Both": both, "One": both.tail(1)}, "Gain").axes
    assert [label.get_text() for label in first.get_yticklabels()] == ["elo", "default"]
    np.testing.assert_array_equal(second.collections[0].get_segments(), [[[4, 1], [7, 1]]])
