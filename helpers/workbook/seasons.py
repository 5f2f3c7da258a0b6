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
    return _read(book, path, corrections, if_possible)


def previous_season_of(book: Workbook) -> Season | None:
    """The parameter `previous`, read with `dates` and `box_scores` if they have its games."""
    if "previous" not in book.files:
        return None
    shared = {name: file for name, file in book.files.items() if name in ("dates", "box_scores")}
    return _read(book, book.files["previous"], {}, shared, is_previous=True)


def _read(
    book: Workbook,
    path: Path,
    required: Mapping[str, Path],
    if_possible: dict[str, Any],
    is_previous: bool = False,
) -> Season:
    """A season. A note names the games, files and rows that were left out, and a table has all."""
    try:
        season = load_season(path, **required, **if_possible)
    except CannotApply as error:
        if if_possible.pop(error.argument, None) is None:
            raise
        return _read(book, path, required, if_possible, is_previous)

    lost = season.quality.query("status == 'left out'")
    suffix, which = ("_previous", " of the previous season") if is_previous else ("", "")
    if len(lost):
        book.keep_table(lost, f"{book.name}_left_out{suffix}", index=False)
    is_whole_game = lost["game_id"].notna() & ~lost["game_id"].isin(season.games["game_id"])
    games = lost[is_whole_game].drop_duplicates("game_id")
    # Many games may have no plays, and they must not crowd out one whose log is at fault.
    games = games.sort_values("issue", key=lambda issue: issue == "no plays", kind="stable")
    entries = {
        "Games": [f"{row.game_id} ({row.issue})" for row in games.itertuples()],
        "Files and rows": [
            f"{row.issue} ({row.detail})" for row in lost[~is_whole_game].itertuples()
        ],
    }
    for what, named in entries.items():
        if len(named) > MOST_NAMED:
            named[MOST_NAMED:] = [f"and {len(named) - MOST_NAMED:,} more"]
        if named:
            book.note(f"{what}{which} left out: {'; '.join(named)}.")
    return season
