import datetime as dt
import zipfile

import openpyxl
import pytest

from helpers import spreadsheet
from helpers.spreadsheet import read_sheet


@pytest.fixture
def sheet(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_sheet(tmp_path / "t.csv", ["player", "full_court"], {"name": "player"})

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
        (["1.250", "−2", "50%"], [1.25, -2, 0.5]),
    ],
)
def test_spellings_of_times_and_numbers(column, cells, expected):
    assert column(*cells).minutes("full_court").tolist() == expected


@pytest.mark.parametrize("cell", ["", "2:75", "nan", "1e999", "1,250", "fast", "1:02:30"])
def test_a_bad_cell_is_named(column, cell):
    with pytest.raises(ValueError, match=r"t\.csv, row 3, column full_court"):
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


def test_excel_times_of_day_are_read_as_typed(tmp_path):
    book = openpyxl.Workbook()
    page = book.create_sheet("Second")
    page.append(["Zone", "Recovery"])
    page.append([dt.time(2, 30), dt.time(0, 2, 30)])
    page.append([dt.time(0, 45), 3.25])
    page["A2"].number_format = page["A3"].number_format = "h:mm"
    book.save(tmp_path / "t.xlsx")
    table = read_sheet(tmp_path / "t.xlsx", ["zone"])
    assert table.minutes("zone").tolist() == [2.5, 0.75]
    assert table.minutes("recovery").tolist() == [2.5, 3.25]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column headed player, full_court"),
        ("Team\nplayer,zone\n", "row 2: found no column headed full_court"),
        ("player,full_court\n", "no rows"),
        ("player,name,full_court\nA,B,1", "two columns"),
        ("player,full_court\nA,2,5", "row 2 has more cells"),
        ("player,full_court\nZoë,2", "CSV UTF-8"),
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
        read_sheet(file, ["zone"])
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", bytes(2_000_000))
    with pytest.raises(ValueError, match=r"Cannot read t\.xlsx"):
        read_sheet(file, ["zone"])
    monkeypatch.setattr(spreadsheet, "MAX_XLSX_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="limit of 1 MB"):
        read_sheet(file, ["zone"])
