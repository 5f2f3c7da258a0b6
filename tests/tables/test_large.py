"""Whole columns convert to what a `Sheet` makes of their cells, and fail with its words."""

import numpy as np
import pandas as pd
import pytest

from helpers.tables import LargeSheet, Layout, Sheet, read_tables

AS_TEXT = Layout("test", ["who", "what"], blanks=[""])
TYPED = Layout("test", ["who", "what"], blanks=[""], keeps_types=True)
COLUMNS = [
    [1, 2, 30],
    [1.5, np.nan, -2.0],
    [1.5, np.inf, 1e20],
    [True, False, True],
    ["1", "2.25", None],
    ["1", " 2 ", ""],
    ["1.500", "2", "3"],
    ["1.500", "2,5", "3"],
    ["1", "45%", "soon"],
    ["2024-03-01", None, "2024-12-31"],
    ["2024-02-30", "2024-03-01", "2024-03-01"],
    ["1066-10-14", "2024-03-01", "2024-03-01"],
    ["15/03/2024", "01/04/2024", ""],
    [20240301, 20240302, 20240302],
    pd.to_datetime(["2024-03-01 19:30", None, "2024-03-02 00:00"]),
    pd.to_datetime(["2024-03-01 23:30", None, "2024-03-02 00:00"]).tz_localize("US/Pacific"),
]


def outcome(convert):
    try:
        return pd.Series(np.asarray(convert()), dtype=object).fillna("none").tolist()
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("name", ["t.csv", "t.parquet", "frame"])
@pytest.mark.parametrize("cells", COLUMNS)
def test_a_column_is_read_as_a_sheet_reads_it(cells, name):
    frame = pd.DataFrame({"who": ["Ann", None, " Bea  B"], "what": cells})
    contents = {"t.csv": frame.to_csv(index=False).encode(), "t.parquet": frame.to_parquet()}
    content = contents.get(name, frame)
    sheet = Sheet.of(read_tables(name, content, [AS_TEXT])[0])
    large = LargeSheet(read_tables(name, content, [TYPED])[0])

    assert large.rows.equals(sheet.cells.index)
    codes, texts = large.coded(["who", "what"], may_be_blank=True)
    assert texts.to_numpy()[codes].tolist() == sheet.cells.to_numpy().tolist()
    assert outcome(lambda: large.numbers("what")) == outcome(lambda: sheet.numbers("what"))
    assert outcome(lambda: large.numbers("what", 7)) == outcome(lambda: sheet.numbers("what", 7))
    dates = outcome(lambda: sheet.filled("what").dates("what").reindex(large.rows))
    assert outcome(lambda: pd.Series(large.dates("what")).astype("datetime64[us]")) == dates


def test_an_empty_cell_is_refused_with_its_row():
    frame = pd.DataFrame({"who": ["Ann", "Bea"], "what": ["x", " "]})
    large = LargeSheet(read_tables("t.parquet", frame.to_parquet(), [TYPED])[0])
    with pytest.raises(ValueError, match="row 2, column what: the cell is empty"):
        large.coded(["who", "what"])
