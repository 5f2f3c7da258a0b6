"""What several feeds leave unsaid, worked out from the plays around it."""

import numpy as np
import pandas as pd

from ..events import AWAY, HOME

JITTER_SECONDS = 2
"""A substitution whose clock is further out of order than this was entered late."""
MOST_BACKWARD_STEPS = 0.05
"""The share of a game's rows at which the clock may run backwards through a scorer's slips."""


def sides_by_score(events: pd.DataFrame) -> pd.Series:
    """Each event's side. The home team is the one whose baskets raise the home lead."""
    game = [events["file"], events["game_id"]]
    lead = (events["home_score"] - events["away_score"]).groupby(game).ffill().fillna(0)
    change = lead - lead.groupby(game).shift(fill_value=0)
    points_for_home = np.sign(change) * events["points"]
    team_total = points_for_home.groupby([*game, events["team"]]).transform("sum")
    side = np.select([team_total > 0, team_total < 0], [HOME, AWAY], np.nan)
    return pd.Series(side, events.index)


def with_technical_free_throws(events: pd.DataFrame) -> pd.DataFrame:
    """Under FIBA's rules a technical gives the other side one free throw, before any others."""
    plays = events.loc[events["kind"].isin(["technical", "free throw", "shot"]), ["kind", "side"]]
    before = plays.shift()
    follows_technical = (before["kind"] == "technical") & (before["side"] != plays["side"])
    rows = plays.index[follows_technical & (plays["kind"] == "free throw")]
    return events.assign(kind=events["kind"].mask(events.index.isin(rows), "technical free throw"))


def clocks_in_listed_order(events: pd.DataFrame) -> pd.Series:
    """Clocks that never run backwards, for a feed whose order of rows is surer than its times.

    Substitutions keep their times, which make the minutes, and other plays move to fit between
    them. A game that is far out of order has been sorted again, and is left for `cleaning`.
    """
    game = [events["file"], events["game_id"]]
    period = events.groupby([*game, "period"], dropna=False).ngroup()
    clock = events["clock"]
    is_substitution = events["kind"] == "substitution"
    next_substitution = clock.where(is_substitution).groupby(period).bfill()
    fitted = clock.clip(lower=next_substitution).groupby(period).cummin()
    is_misplaced = is_substitution & (clock - fitted > JITTER_SECONDS)
    runs_backwards = clock.groupby(period).diff() > 0
    is_shuffled = runs_backwards.groupby(game).transform("mean") > MOST_BACKWARD_STEPS
    return fitted.mask(is_misplaced | is_shuffled, clock)
