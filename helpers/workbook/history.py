"""The downloads that forecasts are tested on: more seasons, and betting lines.

The lines are a yardstick for the models, and never an input to them.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..names import NBA_TEAMS
from ..playbyplay.feeds.given import read_dates
from ..playbyplay.read import read_season
from ..playbyplay.schema import Report, Season
from . import downloads
from .cache import remembered

MISSING_DATES = {"0021400968": "2015-03-13"}
"""The history has no game_info for Sacramento at Philadelphia. The talk's pages date the game."""
KEPT_PLAYS = ["shot", "free throw", "turnover", "foul"]


def nba_history() -> Season:
    """The NBA's seasons from 2013-14 to 2023-24, with their playoffs, as one `Season`.

    The first call downloads 152 MB and reads it; later ones load it from the cache. Its `events`
    are only the shots, free throws, turnovers and fouls, with no `text`: the rest would take most
    of the memory.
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
    plays = season.events[season.events["kind"].isin(KEPT_PLAYS)].assign(text="")
    # As categories, four million plays take half the memory.
    plays = plays.astype(dict.fromkeys(plays.select_dtypes("str"), "category"))
    return replace(season, events=plays.reset_index(drop=True))


def betting_lines(season: str) -> pd.DataFrame:
    """The sheet of lines that `with_moneyline` takes, for "2013-14" to "2021-22"."""
    if season not in downloads.ODDS_SHA256:
        raise ValueError(f"There are lines for {', '.join(downloads.ODDS_SHA256)}, not {season!r}.")
    return pd.read_excel(downloads.fetch(f"odds-{season}.xlsx"))


def with_moneyline(forecasts: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """`forecasts`, and the model "moneyline" for those of its games that are in `lines`.

    `lines` is one season's sheet, with a row for each of a game's two teams: Date (as 1225 for
    25 December), Team, ML (the moneyline) and Close (the closing point spread or total).
    """
    if np.ptp(forecasts["date"]) >= pd.Timedelta(days=365):
        raise ValueError("A sheet of lines has no years: give it one season's forecasts.")
    games = forecasts.drop_duplicates("game_id")
    games = games.drop(columns=["p_home", "expected_margin"], errors="ignore")
    games = games.assign(month_day=100 * games["date"].dt.month + games["date"].dt.day)
    priced = games.merge(_market(lines), on=["month_day", "home", "away"], validate="1:1")
    priced = priced.assign(model="moneyline")[forecasts.columns]
    return pd.concat([forecasts, priced], ignore_index=True)


def _market(lines: pd.DataFrame) -> pd.DataFrame:
    """Each game twice, with either team as the host, so the order of its rows does not matter."""
    team = lines["Team"].map(_code).to_numpy()

    # A moneyline of −300 stakes 300 to win 100, and one of +200 stakes 100 to win 200.
    price = pd.to_numeric(lines["ML"], errors="coerce").to_numpy(float)
    stake = np.where(price < 0, -price, 100)
    break_even = stake / (100 + abs(price))
    # The two sides' chances add up to more than 1, by the bookmaker's margin.
    chance = break_even / (break_even + _opponents(break_even))

    # The favourite's row has the point spread, and the other's the total, which is larger.
    # A game with no favourite has a word in place of its spread.
    close = pd.to_numeric(lines["Close"], errors="coerce").fillna(0).to_numpy()
    is_favourite = close < _opponents(close)
    expected_margin = np.where(is_favourite, close, -_opponents(close))

    market = pd.DataFrame(
        {
            "month_day": lines["Date"].to_numpy(),
            "home": team,
            "away": _opponents(team),
            "p_home": chance,
            "expected_margin": expected_margin,
        }
    )
    return market.dropna()


def _code(written: str) -> str | None:
    """The league's code for a team that a sheet calls GoldenState, or LA Lakers."""
    start = written.replace("LA", "Los Angeles").replace(" ", "")
    fitting = (code for code, name in NBA_TEAMS.items() if name.replace(" ", "").startswith(start))
    return next(fitting, None)


def _opponents(values: np.ndarray) -> np.ndarray:
    """For each row of a sheet, the value in the other row of the same game."""
    return np.fliplr(values.reshape(-1, 2)).ravel()
