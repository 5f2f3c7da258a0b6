"""The one reader of users' tables: text, xlsx and JSON, and what their cells mean."""

import datetime as dt
import json
import re
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.tables import Layout, Sheet, as_pandas, decode, each, read_sheets, read_tables

TIMES = Layout(
    "times", ["player", "full_court"], ["absent"], {"name": "player"}, [""], True, "player"
)
ZONE = Layout("zone", ["zone"], ["recovery"], by_hand=True)


def read_sheet(file, layout=ZONE):
    [sheet] = read_sheets(file, layout)
    return sheet


@pytest.fixture
def sheet(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_sheet(tmp_path / "t.csv", TIMES)

    return read


@pytest.fixture
def column(sheet):
    return lambda *cells: sheet("player;full_court\n" + "".join(f"A;{c}\n" for c in cells))


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_rows_keep_their_numbers_under_a_title(sheet, delimiter):
    text = '\ufeffOur team\r\n\r\n NAME |Full-Court (min)|\r\nZoë |"2,5"|\r\n||\r\nNA|2:30\r\n'
    table = sheet(text.replace("|", delimiter))
    assert table.text("player").to_dict() == {4: "Zoë", 6: "NA"}
    assert table.minutes("full_court").to_dict() == {4: 2.5, 6: 2.5}
    assert table.numbers("absent", blank=7).tolist() == [7, 7]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2:30", "0:02:30", "0:12:00", ":45"], [2.5, 2.5, 12, 0.75]),
        (["2:30:00", "0:45:00", "25:30:00"], [2.5, 0.75, 25.5]),
        (["1,250", "0,5"], [1.25, 0.5]),
        (["1.250", "−2", "90 s", "2.5 min"], [1.25, -2, 1.5, 2.5]),
        (["2:30:00 AM", "12:45:00 AM", "2:00:00 PM", "1:00 a.m."], [2.5, 0.75, 14, 1]),
    ],
)
def test_spellings_of_times_and_numbers(column, cells, expected):
    assert column(*cells).minutes("full_court").tolist() == expected


@pytest.mark.parametrize("cell", ["", "2:75", "nan", "1e999", "1,250", "fast", "1:02:30", "80%"])
def test_a_bad_cell_is_named(column, cell):
    with pytest.raises(ValueError, match=r"t\.csv, row 3 \(A\), column full_court"):
        column("2", cell).minutes("full_court")


def test_dates_take_their_order_from_the_column(column):
    def days(*cells):
        return column(*cells).dates("full_court").dt.strftime("%Y-%m-%d").tolist()

    assert days("01/02/2015", "13.2.15") == ["2015-02-01", "2015-02-13"]
    assert days("01/02/2015", "2/13/2015") == ["2015-01-02", "2015-02-13"]
    assert set(days("20150102", "Fri, Jan 2, 2015", "2015-01-02T23:00-05:00")) == {"2015-01-02"}
    for cells in [["01/02/2015"], ["13/2/2015", "2/13/2015"], ["Jan 2"], ["42006"], ["31/2/2015"]]:
        with pytest.raises(ValueError, match="row 2"):
            days(*cells)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Wed 03/04/2024", "Mon 15/04/2024"], ["2024-04-03", "2024-04-15"]),
        (["Mon 03/04/2024"], ["2024-03-04"]),
        (["03.04.24 19:30", "15.04.24 20:00"], ["2024-04-03", "2024-04-15"]),
        (["99-03-04", "99-03-15"], ["1999-03-04", "1999-03-15"]),
        (["2024-03-14", "15/04/2024", "03/04/2024"], ["2024-03-14", "2024-04-15", "2024-04-03"]),
        (["24-03-04", "24-03-15"], "order of day, month and year"),
        (["2024-03-04 00:00:00", "15/04/2024"], "may have swapped"),
    ],
)
def test_a_column_of_dates_has_one_order_or_is_refused(column, cells, expected):
    if isinstance(expected, str):
        with pytest.raises(ValueError, match=expected):
            column(*cells).dates("full_court")
    else:
        assert column(*cells).dates("full_court").astype("str").tolist() == expected


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.dates(dt.date(2001, 1, 1), dt.date(2031, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%a %d.%m.%y", "%m-%d-%y", "%d %b %Y", "%Y/%m/%d"]),
)
def test_a_date_is_read_right_or_not_at_all(days, form):
    frame = pd.DataFrame({"zone": [format(day, form) for day in days]})
    try:
        read = read_sheet(frame).dates("zone")
    except ValueError as error:
        assert "order of day, month and year" in str(error)
    else:
        assert read.dt.date.tolist() == days


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.sampled_from(["Núñez", "Zoë O’Dea", "Šaric", "2:30", "$x^{", "–2", "€", ""]), max_size=60
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_text_is_read_in_each_encoding_that_excel_saves(cells, encoding):
    text = ",".join([*cells, "zone\r\n"])
    assert decode("t.csv", text.encode(encoding)) == text


def test_the_heading_may_give_the_unit(sheet):
    assert sheet("player,Full court (sec)\nA,90\nB,2:30").minutes("full_court").tolist() == [
        1.5,
        2.5,
    ]
    with pytest.raises(ValueError, match="percentage"):
        sheet("player,Full court (%)\nA,80").minutes("full_court")


def test_two_ways_of_writing_a_time_in_one_column_are_refused(column):
    with pytest.raises(ValueError, match="may be 2 minutes or 2 seconds"):
        column("2:30:00", "0:02:00").minutes("full_court")


def test_only_visible_worksheets_are_read_and_formulas_need_values(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "t.xlsx"
    for title, zone in {"Old": 1, "First": 2, "Second": 0.8}.items():
        page = book.create_sheet(title)
        page.append(["Zone", "Remark"])
        page.append([zone, "=1+1"])
    book["Old"].sheet_state = "hidden"
    book["Second"]["A2"].number_format = "0%"
    book.save(file)
    assert [s.text("zone").item() for s in read_sheets(file, ZONE)] == ["2", "80%"]
    book["Second"]["A2"] = "=1+1"
    book.save(file)
    with pytest.raises(
        ValueError, match="sheet Second, row 2, column Zone: the formula has no stored"
    ):
        read_sheets(file, ZONE)


def test_a_formula_gives_its_stored_value(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "t.xlsx"
    for row in (["Zone", "Recovery"], ["=1+1", '=""']):
        book.active.append(row)
    book.save(tmp_path / "bare.xlsx")
    with zipfile.ZipFile(tmp_path / "bare.xlsx") as bare, zipfile.ZipFile(file, "w") as stored:
        for name in bare.namelist():
            part = re.sub(rb"(<f>1\+1</f>)<v ?(/>|></v>)", rb"\1<v>2</v>", bare.read(name))
            stored.writestr(name, part.replace(b'<c r="B2">', b'<c r="B2" t="str">'))
    assert read_sheet(file).cells.to_numpy().tolist() == [["2", ""]]


@pytest.mark.parametrize(
    "document",
    [
        [{"zone": 1, "recovery": 7}, {"zone": 2, "recovery": 7}],
        {
            "sets": [
                {"headers": ["X"], "rowSet": []},
                {"headers": ["ZONE", "RECOVERY"], "rowSet": [[1, 7], [2, 7]]},
            ]
        },
        {"game": {"recovery": 7, "players": [{"tests": {"zone": 1}}, {"tests": {"zone": 2}}]}},
    ],
)
def test_a_table_is_found_anywhere_in_json(tmp_path, document):
    (tmp_path / "t.json").write_text(json.dumps(document))
    cells = read_sheet(tmp_path / "t.json").cells
    assert cells[["zone", "recovery"]].to_numpy().tolist() == [["1", "7"], ["2", "7"]]


def test_another_librarys_table_is_read_as_a_dataframe_is():
    table = pa.table({"Zone": [1.5, 2], "Recovery": ["2:30", None]})
    assert read_sheet(table).cells.to_numpy().tolist() == [["1.5", "2:30"], ["2.0", ""]]


@pytest.mark.parametrize("source", [pd.DataFrame({"a": [1]}), pd.Series([1]), "t.csv", [1], None])
def test_what_is_not_another_librarys_table_is_left_as_it_is(source):
    assert as_pandas(source) is source


def test_excel_times_of_day_are_read_as_typed(tmp_path):
    book = openpyxl.Workbook()
    page = book.create_sheet("Second")
    page.append(["Zone", "Recovery"])
    page.append([dt.time(2, 30), dt.time(0, 2, 30)])
    page.append([dt.time(0, 45), 3.25])
    page["A2"].number_format = page["A3"].number_format = "h:mm"
    book.save(tmp_path / "t.xlsx")
    table = read_sheet(tmp_path / "t.xlsx")
    assert table.minutes("zone").tolist() == [2.5, 0.75]
    assert table.minutes("recovery").tolist() == [2.5, 3.25]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column headed player, full_court"),
        ("Team\nplayer,zone\n", "row 2: found no column headed full_court"),
        ("player,full_court\n", "no rows"),
        ("player,name,full_court\nA,B,1", "two columns"),
        ("player,full_court\nA,2:30,x", r"row 2 \(A\) has more cells than the header"),
        ("player,full_court,absent\nA,2,\nB,6,5,\nC,3,", r"row 3 \(B\) .* If 6,5 is one number"),
    ],
)
def test_a_bad_table_is_refused(sheet, text, message):
    with pytest.raises(ValueError, match=message):
        sheet(text, "cp1252")


def test_a_small_xlsx_cannot_expand_past_the_limits(tmp_path, monkeypatch):
    book, file = openpyxl.Workbook(), tmp_path / "t.xlsx"
    book.active.append(["Zone"])
    book.active["XFD1048576"] = 1
    book.save(file)
    with pytest.raises(ValueError, match="5,000,000 cells"):
        read_sheet(file)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", bytes(2_000_000))
    with pytest.raises(ValueError, match=r"Cannot read t\.xlsx"):
        read_sheet(file)
    monkeypatch.setattr("helpers.tables.rows.MAX_XLSX_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="limit of 1 MB"):
        read_sheet(file)


@pytest.mark.parametrize("name", ["t.csv", "t.parquet", "frame"])
def test_typed_columns_are_read_as_their_text_is(name):
    days = pd.to_datetime(["2024-03-01 23:30", None, "2024-03-02 00:00"]).tz_localize("US/Pacific")
    frame = pd.DataFrame({"zone": [1.125, None, -2e-5], "recovery": days})
    contents = {"t.csv": frame.to_csv(index=False).encode(), "t.parquet": frame.to_parquet()}
    [table] = read_tables(name, contents.get(name, frame), [ZONE])
    sheet = Sheet.of(table)
    assert sheet.numbers("zone").tolist() == [1.125, -2e-5]
    assert sheet.dates("recovery").astype("str").tolist() == ["2024-03-01", "2024-03-02"]


def test_each_gives_what_converting_every_cell_would():
    column = pd.Series(["a", None, "b", "a"], [7, 5, 3, 1], "str")
    for convert in (lambda text: text.str.lower(), lambda text: text.str.upper()):
        result = each(column, convert)
        pd.testing.assert_series_equal(result, convert(column))
        result[7] = "changed"
        assert column[7] == "a"
