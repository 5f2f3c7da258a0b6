"""The fast ways with columns of text give what pandas's own do."""

import pandas as pd
import pytest

from helpers.playbyplay.cells import extract

TEXT = pd.Series(
    ["SUB: Šarić FOR Ash", None, "", "Ash 3PT", "SUB: Ash FOR "], [7, 5, 3, 1, 0], "str"
)


@pytest.mark.parametrize("rows", [0, len(TEXT)])
def test_extract_agrees_with_pandas(rows):
    pattern = r"SUB: (?P<on>.*) FOR ?(?P<off>.*)"
    pd.testing.assert_frame_equal(extract(TEXT[:rows], pattern), TEXT[:rows].str.extract(pattern))
