"""The tables that hoopR, wehoop and sportsdataverse give beside ESPN's plays."""

import pandas as pd

from ...tables import Layout
from ..cells import flags, ids, numbers
from ..events import AWAY, HOME
from .espn import game_dates
from .feed import TableFeed

_BOX_LAYOUT = Layout(
    "player box score of ESPN",
    ["game_id", "athlete_id", "athlete_display_name", "home_away", "minutes", "starter"],
    ["athlete_jersey", "athlete_position_abbreviation", "points"],
)
_SCHEDULE_LAYOUT = Layout(
    "schedule of ESPN",
    ["game_id", "neutral_site", "home_id", "away_id"],
    ["game_date", "game_date_time"],
    {"id": "game_id", "date": "game_date_time"},
)


def _lines(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[["file"]].assign(
        game_id=ids(rows["game_id"]),
        side=rows["home_away"].map({"home": HOME, "away": AWAY}),
        player_id=ids(rows["athlete_id"]),
        player=rows["athlete_display_name"],
        number=rows["athlete_jersey"].str.removesuffix(".0"),
        position=rows["athlete_position_abbreviation"],
        starter=flags(rows["starter"]),
        seconds=60 * numbers(rows["minutes"]),
        rounding=60,
        points=numbers(rows["points"]),
    )


def _games(rows: pd.DataFrame) -> pd.DataFrame:
    games = {"game_id": ids(rows["game_id"]), "neutral": flags(rows["neutral_site"])}
    return pd.DataFrame(games).assign(date=game_dates(rows))


BOX_SCORES = TableFeed(_lines, "game_id", layout=_BOX_LAYOUT, gives="lines")
SCHEDULE = TableFeed(_games, "game_id", layout=_SCHEDULE_LAYOUT, gives="games")
