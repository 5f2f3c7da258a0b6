"""The fast ways with columns of text give what pandas's own do."""

import pandas as pd
import pytest

from helpers.playbyplay.cells import extract, spread

TEXT = pd.Series(
    ["SUB: Šarić FOR Ash", None, "", "Ash 3PT", "SUB: Ash FOR "], [7, 5, 3, 1, 0], "str"
)


@pytest.mark.parametrize("rows", [0, len(TEXT)])
def test_extract_agrees_with_pandas(rows):
    pattern = r"SUB: (?P<on>.*) FOR ?(?P<off>.*)"
    pd.testing.assert_frame_equal(extract(TEXT[:rows], pattern), TEXT[:rows].str.extract(pattern))


@pytest.mark.parametrize("rows", [0, len(TEXT)])
def test_spread_agrees_with_reindexing(rows):
    pd.testing.assert_series_equal(spread(TEXT[:rows], 9), TEXT[:rows].reindex(range(9)))
