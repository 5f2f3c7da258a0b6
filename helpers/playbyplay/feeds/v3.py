"""PlayByPlayV3, the stats.nba.com log. It gives one id a play, and names the others in its text."""

import numpy as np
import pandas as pd

from ...tables import Layout, each
from ..cells import extract, spread
from ..events import AWAY, HOME
from . import nba
from .feed import TableFeed

LAYOUT = Layout(
    "PlayByPlayV3", [*nba.ACTION_REQUIRED, "location"], [*nba.ACTION_OPTIONAL, "actionId"]
)
_SUBSTITUTION = r"SUB: (?P<on>.*) FOR ?(?P<off>.*)"
_ASSIST = r"\((?P<passer>[^()]+) \d+ AST\)"
_JUMP_BALL = r" vs\. (?P<opponent>.+): Tip to ?(?P<receiver>.*)"
_SHORT_FIRST_NAME = r"^(?:MISS )?(?P<letters>[\pL\pN_]{2,4}\. )"
"""Teammates who share a surname get the start of their first names, as in "MISS Ja. Green"."""


def translate(rows: pd.DataFrame) -> pd.DataFrame:
    """The event table. Second and third players have names, and `identify` finds their ids."""
    rows = nba.sort_actions(rows, "actionId")
    events = nba.translate_actions(rows, rows["subType"])
    text = events["text"]
    # Patterns are slow, so each is tried only on the rows that it could fit.
    swaps = extract(text[events["kind"] == "substitution"], _SUBSTITUTION)
    assists = extract(text[events["points"] > 0], _ASSIST).dropna()
    jumps = extract(text[text.str.startswith("Jump Ball")], _JUMP_BALL)
    dotted = text[text.str.contains(". ", regex=False)]
    first_names = extract(dotted, _SHORT_FIRST_NAME)["letters"].dropna()

    side = each(rows["location"], lambda places: places.map({"h": HOME, "v": AWAY}))
    events = events.assign(side=side, side_1=side, side_2=side, side_3=np.nan)
    events.loc[jumps.index, "side_2"] = 1 - side[jumps.index]
    surname = rows["playerName"]
    second_names = _joined(swaps["on"], assists["passer"], jumps["opponent"]).str.strip()
    called = _joined(swaps["off"], first_names + surname.loc[first_names.index])
    return events.assign(
        name_2=spread(second_names, len(rows)),
        name_3=spread(jumps["receiver"].str.strip(), len(rows)),
        surname=surname,
        called=spread(called, len(rows)),
    )


def _joined(*names: pd.Series) -> pd.Series:
    """The names of several kinds of play. A damaged row may be of two kinds, and the first wins."""
    joined = pd.concat(names)
    return joined[~joined.index.duplicated()]


FEED = TableFeed(translate, game_column="gameId", layout=LAYOUT, piecemeal=True)
