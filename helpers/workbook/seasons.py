"""Which season a notebook runs on, and what to tell the user about games that were left out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from .. import season as models
from ..playbyplay.mishaps import CannotApply
from ..playbyplay.schema import Season
from . import downloads
from .cache import load_season

CORRECTIONS = ("dates", "box_scores", "overrides")
"""The parameters that name files to be read together with a season."""
SHARED = ("dates", "box_scores")
"""Those that may serve the previous season too."""
MOST_NAMED = 10


def locate(season: object, files: Mapping[str, Path]) -> Path | None:
    """The user's season, or else 2014-15. None means the simulated league, which needs no file."""
    if "season" in files:
        return files["season"]
    if season == downloads.SIMULATED:
        return None
    try:
        return downloads.fetch(downloads.PAGES)
    except downloads.Unavailable as error:
        print(error)
        return None


def read(path: Path | None, files: Mapping[str, Path], **if_possible: Any) -> Season:
    """The season that `locate` found, with those of the user's `files` that correct it.

    The other arguments of `read_season` are a notebook's own wishes, and go if they cannot apply.
    """
    corrections = {name: files[name] for name in CORRECTIONS if name in files}
    if path is None:
        if corrections:
            raise ValueError(f"{next(iter(corrections))} does not apply to the simulated league.")
        return models.simulate_league().season
    try:
        return load_season(path, **corrections, **if_possible)
    except CannotApply as error:
        if error.argument not in if_possible:
            raise
        del if_possible[error.argument]
        return read(path, files, **if_possible)


def left_out(season: Season) -> pd.DataFrame:
    """The rows of the quality table for whatever is not among the stints."""
    return season.quality[season.quality["status"] == "left out"]


def left_out_notes(season: Season, which: str = "") -> list[str]:
    """A sentence that names the missing games, and one for other files and rows."""
    lost = left_out(season)
    games_read = season.stints["game_id"].unique()
    is_whole_game = lost["game_id"].notna() & ~lost["game_id"].isin(games_read)
    games = lost[is_whole_game].drop_duplicates("game_id")
    # Many games may have no plays, and they must not crowd out one whose log is at fault.
    games = games.sort_values("issue", key=lambda issue: issue == "no plays", kind="stable")
    others = lost[~is_whole_game]
    entries = {
        "Games": games["game_id"] + " (" + games["issue"] + ")",
        "Files and rows": others["issue"] + " (" + others["detail"] + ")",
    }
    return [
        f"{what}{which} left out: {_first_few(listed)}."
        for what, listed in entries.items()
        if len(listed)
    ]


def _first_few(entries: pd.Series) -> str:
    named = list(entries.head(MOST_NAMED))
    if len(entries) > MOST_NAMED:
        named.append(f"and {len(entries) - MOST_NAMED:,} more")
    return "; ".join(named)
