"""The NBA's live feed. It has every player's id and the time of day, but not who is at home."""

import pandas as pd

from ...tables import Layout
from ..cells import ids, local_dates
from . import nba
from .feed import TableFeed
from .moves import pair_substitutions
from .unstated import sides_by_score

_OTHER_IDS = ["assistPersonId", "foulDrawnPersonId", "jumpBallWonPersonId", "jumpBallLostPersonId"]
_HOOPR_HEADINGS = {
    "event_num": "actionNumber",
    "player1_id": "personId",
    "home_score": "scoreHome",
    "away_score": "scoreAway",
    "order": "orderNumber",
}
LAYOUT = Layout(
    "live feed",
    [*nba.ACTION_REQUIRED, "orderNumber"],
    [*nba.ACTION_OPTIONAL, *_OTHER_IDS, "descriptor", "timeActual"],
    _HOOPR_HEADINGS,
)


def translate(rows: pd.DataFrame) -> pd.DataFrame:
    """The event table, with dates."""
    rows = nba.sort_actions(rows, "orderNumber")
    qualifier = rows["subType"].fillna("") + " " + rows["descriptor"].fillna("")
    events = nba.translate_actions(rows, qualifier)
    game = [events["file"], events["game_id"]]
    side = sides_by_score(events)
    passer, fouled, jump_winner, jump_loser = (ids(rows[column]) for column in _OTHER_IDS)
    events = events.assign(
        date=local_dates(rows["timeActual"].groupby(game).transform("first")),
        side=side,
        side_1=side,
        id_2=passer.fillna(jump_winner),
        side_2=side.where(jump_winner.isna()),
        id_3=fouled.fillna(jump_loser),
        side_3=(1 - side).where(fouled.notna()),
    )
    return pair_substitutions(events, rows["subType"])


FEED = TableFeed(translate, game_column="gameId", layout=LAYOUT, piecemeal=True)
