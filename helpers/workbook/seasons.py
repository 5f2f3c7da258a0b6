"""The seasons that notebooks run on: the talk's, the simulated league, or a user's own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import season as models
from ..playbyplay.schema import CannotApply, Season
from . import downloads
from .book import Workbook
from .cache import load_season

CORRECTIONS = ("dates", "box_scores", "overrides")
"""The parameters that name files to be read together with a season."""
MOST_NAMED = 10


def is_talks_season(book: Workbook) -> bool:
    """Whether a notebook's games are those of 2014-15, as the talk had them."""
    return not (book.simulated or book.files.keys() & {"season", *CORRECTIONS})


def season_of(book: Workbook, **if_possible: Any) -> Season:
    """The parameter `season`, or else 2014-15, read with `dates`, `box_scores` and `overrides`.

    Other arguments of `read_season` are the notebook's own wishes, and go if they cannot apply.
    """
    corrections = {name: book.files[name] for name in CORRECTIONS if name in book.files}
    if book.simulated:
        if corrections:
            raise ValueError(f"{next(iter(corrections))} does not apply to the simulated league.")
        return models.simulate_league().season
    path = book.files.get("season") or downloads.fetch(downloads.PAGES)
    season = _read(path, corrections, if_possible)
    _note_left_out(book, season, "left_out")
    return season


def previous_season_of(book: Workbook) -> Season | None:
    """The parameter `previous`, read with `dates` and `box_scores` if they have its games."""
    if "previous" not in book.files:
        return None
    shared = {name: file for name, file in book.files.items() if name in ("dates", "box_scores")}
    season = _read(book.files["previous"], {}, shared)
    _note_left_out(book, season, "left_out_previous", " of the previous season")
    return season


def _read(path: Path, required: Mapping[str, Path], if_possible: dict[str, Any]) -> Season:
    try:
        return load_season(path, **required, **if_possible)
    except CannotApply as error:
        if error.argument not in if_possible:
            raise
        del if_possible[error.argument]
        return _read(path, required, if_possible)


def _note_left_out(book: Workbook, season: Season, table_name: str, which: str = "") -> None:
    """Name the games, files and rows that are not among the stints, and keep the whole list."""
    lost = season.quality[season.quality["status"] == "left out"]
    if lost.empty:
        return
    book.keep_table(lost, f"{book.name}_{table_name}", index=False)
    is_whole_game = lost["game_id"].notna() & ~lost["game_id"].isin(season.games["game_id"])
    games = lost[is_whole_game].drop_duplicates("game_id")
    # Many games may have no plays, and they must not crowd out one whose log is at fault.
    games = games.sort_values("issue", key=lambda issue: issue == "no plays", kind="stable")
    others = lost[~is_whole_game]
    entries = {
        "Games": games["game_id"] + " (" + games["issue"] + ")",
        "Files and rows": others["issue"] + " (" + others["detail"] + ")",
    }
    for what, listed in entries.items():
        named = list(listed.head(MOST_NAMED))
        if len(listed) > MOST_NAMED:
            named.append(f"and {len(listed) - MOST_NAMED:,} more")
        if named:
            book.note(f"{what}{which} left out: {'; '.join(named)}.")
