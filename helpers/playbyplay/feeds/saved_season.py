"""A whole season as one zip file of four CSV tables: its stints, box, games and quality table.

The stints are read by `saved`. Each table is known by its headings, so the unpacked folder opens
too, and so does a user's own table of counts beside a stint table.
"""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from ...tables import LargeSheet, Layout, Sheet, csv_bytes, replacing, unguarded
from ..cells import flags
from ..games import LEAGUES
from ..league_ids import game_ids
from ..schema import COUNTS, GAMES, PLAYER_GAME, QUALITY, SHIRT, Report, validate
from ..seasons import SeasonLike, as_season
from .saved import read_game_ids, read_spellings

COUNTS_LAYOUT = Layout("counts", [*PLAYER_GAME, *COUNTS], SHIRT, blanks=[""], keeps_types=True)
GAMES_LAYOUT = Layout("games", list(GAMES), blanks=[""])
QUALITY_LAYOUT = Layout("quality", list(QUALITY), blanks=[""])


def save_season(season: SeasonLike, path: str | Path) -> None:
    """Write a season to one file, from which `read_season` gives back all but its events.

    Parameters
    ----------
    season
        A `Season`, a stint table, or a list of either.
    path
        The file to write or replace. Its name must end in .zip. It holds stints.csv, box.csv,
        games.csv and quality.csv.

    Examples
    --------
    >>> import tempfile
    >>> from helpers import read_season
    >>> from helpers.season.league import simulate_league
    >>> season = simulate_league(teams=4, rounds=2).season
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_season(season, f"{folder}/season.zip")
    ...     read_season(f"{folder}/season.zip").box.equals(season.box)
    True
    """
    path = Path(path).expanduser()
    if path.suffix.lower() != ".zip":
        raise ValueError(
            f"Cannot save {path.name}: a season is four tables, so the name must end in .zip. "
            "save_stints writes the stints alone as .csv or .parquet."
        )
    season = as_season(season)
    tables = {"stints": validate(season.stints), "box": season.box, "quality": season.quality}
    tables["games"] = season.games
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in tables.items():
            archive.writestr(f"{name}.csv", csv_bytes(table))


def read_counts(sheet: LargeSheet) -> pd.DataFrame:
    """game_id, player_id and `schema.COUNTS`. An empty cell is a count that is not known."""
    counts = pd.DataFrame({"game_id": read_game_ids(sheet)}, sheet.rows)
    counts = counts.assign(**read_spellings(sheet, ["player_id"], by_hand=False))
    for count in COUNTS:
        counts[count] = sheet.numbers_if_known(count)
        known = np.nan_to_num(counts[count])
        is_sound = (known >= 0) & (known == known.round())
        sheet.require(is_sound, count, "is not a whole number of 0 or more")
    for column in SHIRT:
        counts[column] = _text_if_any(sheet, column)
    counts = counts.drop_duplicates()
    is_repeat = counts.duplicated(PLAYER_GAME)
    sheet.require(~is_repeat, "player_id", "has other counts for this game in an earlier row")
    return counts


def read_games(sheet: Sheet) -> pd.DataFrame:
    """The columns of `Season.games`."""
    game_id = unguarded(sheet.text("game_id"))
    games = pd.DataFrame({"game_id": game_ids(game_id).fillna(game_id)})
    games["neutral"] = flags(sheet.text("neutral"))
    sheet.require(games["neutral"].notna(), "neutral", "is neither yes nor no")
    games["league"] = sheet.text("league")
    sheet.require(games["league"].isin(LEAGUES), "league", f"is none of {', '.join(LEAGUES)}")
    for column in ("periods", "period_minutes", "foul_limit"):
        games[column] = sheet.numbers(column)
        sheet.require(games[column] >= 0, column, "cannot be negative")
    return games


def report_stray_counts(counts: pd.DataFrame, box: pd.DataFrame, report: Report) -> None:
    """Report the counts that are not in the box, because their player is in none of the stints."""
    played = pd.MultiIndex.from_frame(counts[PLAYER_GAME]).isin(
        pd.MultiIndex.from_frame(box[PLAYER_GAME])
    )
    strays = counts[~played & (counts[COUNTS] > 0).any(axis=1)]
    detail = strays["player_id"] + " is in no stint of the game"
    report.add(strays, "left out", "counts without stints", detail)


def read_quality(sheet: LargeSheet) -> pd.DataFrame:
    """The findings of the reading from which a season was saved."""
    rows = pd.DataFrame({column: _text_if_any(sheet, column) for column in QUALITY})
    rows["game_id"] = game_ids(rows["game_id"])
    rows["period"] = sheet.numbers_if_known("period")
    return rows


def _text_if_any(sheet: LargeSheet, column: str) -> pd.Series:
    """A column's text, which is missing where a cell is empty."""
    codes, texts = sheet.coded([column], may_be_blank=True)
    return unguarded(texts).mask(texts == "").take(codes[:, 0]).set_axis(sheet.rows)
