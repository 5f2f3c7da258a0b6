"""Possessions: whose each one was, and which event ended it.

A side *uses* the ball when it shoots, takes a free throw or turns it over. A possession is an
unbroken run of one side's uses within a period. So an offensive rebound, the free throw after a
basket and the ball kept after a flagrant foul all go on with the same possession, with no rule of
their own. A technical free throw is no use of the ball, since play resumes where it stopped.

Rebounds, which logs often list out of order, matter only in a period's last seconds.
"""

import numpy as np
import pandas as pd

from .events import REBOUNDS, period_starts, run_starts

USES = ["shot", "free throw", "turnover"]
LAST_SECONDS = 2
"""A side that gets the ball with no more time than this has a possession only if it scores.
This is the convention of pbpstats, so that a heave at the buzzer does not count against it."""


def find_possessions(events: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """(possessions,) the row of the event that ends each one, and (possessions,) its side."""
    opens_period = period_starts(events)
    plays = events[["side", "clock", "points"]].assign(
        row=np.arange(len(events)),
        period=opens_period.cumsum() - 1,
        is_use=events["kind"].isin(USES),
        gives_up_ball=(events["points"] > 0) | (events["kind"] == "turnover"),
    )
    is_rebound = events["detail"].isin(REBOUNDS)
    plays = plays[(plays["is_use"] | is_rebound) & plays["side"].notna()]

    used = _used_possessions(plays)
    unused = _unused_possessions(plays)
    last_rows = np.append(np.flatnonzero(opens_period)[1:], len(events)) - 1
    rows = np.concatenate([used["row"], last_rows[unused["period"]]])
    sides = np.concatenate([used["side"], unused["side"]])
    return rows, sides.astype(int)


def _used_possessions(plays: pd.DataFrame) -> pd.DataFrame:
    """The `side` and last `row` of each run of uses, given all the uses and rebounds."""
    # A side gets the ball at the play before its first use: a basket, a turnover or a rebound.
    clock_before = plays["clock"].shift().mask(run_starts(plays["period"]), np.inf)
    uses = plays.assign(clock_before=clock_before)[plays["is_use"]]
    possession = run_starts(uses["period"], uses["side"]).cumsum()
    possessions = uses.groupby(possession).agg(
        {"side": "first", "clock_before": "first", "row": "last", "points": "sum"}
    )
    had_time = possessions["clock_before"] > LAST_SECONDS
    return possessions[had_time | (possessions["points"] > 0)]


def _unused_possessions(plays: pd.DataFrame) -> pd.DataFrame:
    """The `period` and `side` wherever a side got the ball in time, and let the clock run out."""
    last_play = plays.drop_duplicates("period", keep="last").set_index("period")
    last_user = plays[plays["is_use"]].groupby("period")["side"].last().reindex(last_play.index)
    holder = last_play["side"].mask(last_play["gives_up_ball"], 1 - last_play["side"])
    is_unused = (holder != last_user) & (last_play["clock"] > LAST_SECONDS)
    return holder[is_unused].reset_index()
