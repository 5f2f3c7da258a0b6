"""The downloads that forecasts are tested on: more seasons, and betting lines."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..playbyplay.feeds.dates import read_dates
from ..playbyplay.league_ids import is_playoff, season_years
from ..playbyplay.read import read_season
from ..playbyplay.schema import Report, Season
from ..season.forecast.forecaster import Forecaster
from ..season.forecast.odds import with_moneyline
from ..season.series import MARGINS
from ..tables import printed_table
from . import downloads
from .cache import load_season, remembered

MISSING_DATES = {"0021400968": "2015-03-13"}
"""The history has no game_info for Sacramento at Philadelphia. The talk's pages date the game."""


def nba_history() -> Season:
    """The NBA's seasons from 2013-14 to 2018-19, with their playoffs, as one `Season`.

    The first call downloads 152 MB and reads it; later ones load it from the cache. Its `events`
    are only the free throws, since no model uses the rest and they would take most of the memory.
    """
    archive = downloads.fetch(downloads.HISTORY)
    members = downloads.DOWNLOADS[downloads.HISTORY].members
    read = partial(_read_history, archive, members)
    return remembered(read, [archive, Path(__file__)], ["history", archive, members])


def _read_history(archive: Path, members: tuple[str, ...]) -> Season:
    games = read_dates(archive, Report(), members).set_index("game_id")
    days = games["date"].dt.strftime("%Y-%m-%d").to_dict()
    dates = pd.DataFrame(list((MISSING_DATES | days).items()), columns=["game_id", "date"])
    season = read_season(archive, dates=dates, only=members)
    free_throws = season.events[season.events["kind"] == "free throw"]
    return replace(season, events=free_throws.reset_index(drop=True))


def stints_2015_16() -> pd.DataFrame:
    """The talk's authors' stint table of 2015-16. It counts no shots."""
    players = downloads.fetch("players-2015-16.csv")
    return load_season(downloads.fetch("stints-2015-16.csv"), players=players).stints


def betting_lines(season: str) -> pd.DataFrame:
    """The sheet of lines that `with_moneyline` takes, for "2013-14" to "2018-19"."""
    if season not in downloads.ODDS_SHA256:
        raise ValueError(f"There are lines for {', '.join(downloads.ODDS_SHA256)}, not {season!r}.")
    return pd.read_excel(downloads.fetch(f"odds-{season}.xlsx"))


def by_season(history: Season) -> dict[str, Season]:
    """The seasons of `nba_history`, each with its playoffs, under names such as "2014-15"."""
    games = history.stints["game_id"].drop_duplicates()
    years = games.groupby(season_years(games).astype(int))
    return {f"{year}-{(year + 1) % 100:02}": history.take(ids) for year, ids in years}


def with_lines(forecasts: pd.DataFrame, seasons: Mapping[str, Season]) -> pd.DataFrame:
    """The forecasts of those seasons' games and the moneyline's, with `season` and `is_playoff`."""
    tables = []
    for name, season in seasons.items():
        own = forecasts[forecasts["game_id"].isin(season.stints["game_id"].unique())]
        tables.append(with_moneyline(own, betting_lines(name)).assign(season=name))
    table = pd.concat(tables, ignore_index=True)
    return table.assign(is_playoff=is_playoff(table["game_id"]))


def series_of_2015(model: Forecaster) -> pd.DataFrame:
    """The real series of 2015: the chance that the talk and a model each gave the true winner."""
    printed = printed_table("bhat_playoffs")
    pairs = printed[["team", "opponent"]]
    ours = np.array([model.series(*pair)[MARGINS > 0].sum() for pair in pairs.to_numpy()])
    winner = printed["true_winner"]
    is_pick_right = printed["pick"] == winner
    return pairs.assign(
        winner=winner,
        talk=printed["probability"].where(is_pick_right, 1 - printed["probability"]),
        default=np.where(winner == printed["team"], ours, 1 - ours),
    )
