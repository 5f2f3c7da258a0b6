"""Official minutes: BoxScoreTraditionalV3 and V2, the live feed's box score, or a user's table."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ...tables import Layout, NoSuchTable, Place, Sheet, Table, read_sheets, read_tables, xlsx
from .. import files
from ..cells import clock_seconds, ids, numbers, team_codes
from ..league_ids import game_ids
from ..schema import Report

LAYOUT = Layout(
    "box score",
    ["team", "minutes"],
    ["game_id", "date", "player_id", "player", "first_name", "family_name", "points"],
    aliases={
        "teamTricode": "team",
        "TEAM_ABBREVIATION": "team",
        "MIN": "minutes",
        "MP": "minutes",
        "PTS": "points",
        "personId": "player_id",
        "PLAYER_NAME": "player",
        "name": "player",
        "athlete_id": "player_id",
        "athlete_display_name": "player",
        "GAME_DATE": "date",
    },
    subject="player",
)
_BY_HAND = replace(LAYOUT, by_hand=True)


def read_box_scores(source: files.Source, report: Report) -> pd.DataFrame:
    """game_id, date, team `code`, player_id, player, seconds and points of all who played."""
    if isinstance(source, pd.DataFrame):
        if "seconds" in source:  # as `box_score` gives it
            source = source.assign(minutes=source["seconds"] / 60)
        sheets = read_sheets(source, _BY_HAND)
    elif Path(source).suffix.lower() in (".csv", *xlsx.SUFFIXES):
        sheets = read_sheets(source, _BY_HAND)
    else:
        sheets = [_as_one_sheet(Path(source).expanduser(), report)]
    return pd.concat(_lines(sheet, report) for sheet in sheets).drop_duplicates()


def _as_one_sheet(path: Path, report: Report) -> Sheet:
    """The box scores of a folder or archive. One sheet converts far faster than many."""
    tables = []
    for name, content in files.contents(path, report):
        try:
            tables += read_tables(name.name, content, [LAYOUT])
        except NoSuchTable:
            continue  # Logs often share the folder. A game with no box score is reported later.
        except ValueError as error:
            report.add(None, "left out", "unreadable file", str(error))
    if not tables:
        raise ValueError(f"{path.name} holds no box scores with a team and minutes.")
    columns = pa.concat_tables(table.columns for table in tables)
    return Sheet.of(Table(LAYOUT, Place(path.name), columns, {}))


def _lines(sheet: Sheet, report: Report) -> pd.DataFrame:
    cells = sheet.cells
    if (cells["date"] == "").all() and (cells["game_id"] == "").all():
        raise ValueError(f"{sheet.name} needs a column game_id or date.")
    cells["minutes"] = _plain_minutes(cells["minutes"])
    joined_name = cells["first_name"] + " " + cells["family_name"]
    lines = pd.DataFrame(
        {
            "game_id": game_ids(cells["game_id"]),
            "date": sheet.filled("date").dates("date"),
            "code": team_codes(cells["team"]),
            "player_id": ids(cells["player_id"]),
            "player": cells["player"].mask(cells["player"] == "", joined_name).str.strip(),
            "seconds": 60 * sheet.minutes("minutes", 0, bad=np.nan),
            "points": numbers(cells["points"]),
        }
    )
    played = lines["seconds"] > 0
    unreadable = lines["seconds"].isna() | (lines["seconds"] < 0)
    if unreadable.sum() > played.sum():
        sheet.minutes("minutes", 0)  # The whole column is at fault, so let it raise its own error.
    where = lines[unreadable].rename(columns={"code": "team"})
    detail = lines["player"] + ": " + cells["minutes"]
    report.add(where, "doubtful", "box score minutes unreadable", detail)
    is_team_total = lines["player_id"].isna() & (lines["player"] == "")
    return lines[played & ~is_team_total]


def _plain_minutes(minutes: pd.Series) -> pd.Series:
    """The league's 35.000000:12, PT20M46.00S, 26:60 and "Did Not Play", as a `Sheet` reads them."""
    minutes = minutes.str.replace(r"\.0+:", ":", regex=True)
    as_decimal = (clock_seconds(minutes) / 60).map("{:.4f}".format)
    minutes = minutes.mask(minutes.str.contains(r"^PT|:60$"), as_decimal)
    return minutes.where(minutes.str.contains(r"\d"), "")
