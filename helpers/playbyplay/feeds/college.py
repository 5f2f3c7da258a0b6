"""What the college game's feeds share: its rules for technical fouls and free throws."""

import pandas as pd
from numpy.typing import ArrayLike

TECHNICAL_SHOTS = 2


def with_college_rules(
    events: pd.DataFrame, is_college: pd.Series | bool = True, shots: ArrayLike = TECHNICAL_SHOTS
) -> pd.DataFrame:
    """The events, with these rules applied to the rows that are of college games.

    A player's technical counts towards his five fouls. Its free throws are not labelled, so they
    are taken to be the opponents' first `shots` after it, until play goes on. Box scores credit a
    free throw to the players who are on court as it is shot.
    """
    kind = events["kind"]
    is_technical = (kind == "technical") & is_college
    is_free_throw = kind == "free throw"
    opens_run = is_technical | kind.isin(["foul", "shot", "end"])
    run = opens_run.cumsum()
    offender = events["side"].where(is_technical).groupby(run).transform("first")
    is_reply = is_free_throw & (events["side"] == 1 - offender)
    is_awarded = is_reply & (is_reply.groupby(run).cumsum() <= shots)
    return events.assign(
        kind=kind.mask(is_awarded, "technical free throw"),
        detail=events["detail"].mask(is_technical, "personal"),
        credit_at_shot=is_college,
    )
