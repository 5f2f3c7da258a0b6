"""What each play scored, which possessions it ended, and which lineups those count for."""

import numpy as np
import pandas as pd

from .events import (
    REBOUNDS,
    game_openings,
    moment_starts,
    period_starts,
    rows_of_game,
    run_starts,
    stated,
)
from .schema import SIDES, Report

SMOOTHING_ENTRIES = 5
"""The median of this many entries of the score column passes over one or two that are mistyped."""
FINAL_ENTRIES = 3
"""The final score is the highest of this many last entries, since the very last may be stale."""
MOST_POINTS_A_PLAY = 3
LAST_SEASON_VIOLATIONS_END_HOLD = 2016
LAST_SEASON_TECHNICALS_END_HOLD = 2014
"""The last seasons in whose box scores the older habits of `credited_rows` were seen."""
USES = ["shot", "free throw", "turnover"]
LAST_SECONDS = 2
"""A side that gets the ball with no more time than this has a possession only if it scores.
This is the convention of pbpstats, so that a heave at the buzzer does not count against it."""


def add_points(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Add `home_points` and `away_points`, and leave out the games that then end level.

    Points come from the plays, since the score column may be blank, start above zero or go down.
    The column overrules the plays only if they miss the final score.
    """
    events = events.reset_index(drop=True)
    starts_late = events["time"].groupby(events["game"]).first() > 0
    for side, name in enumerate(SIDES):
        events[f"{name}_points"] = _points_of_side(events, side, starts_late, report)
    margin = events["home_points"] - events["away_points"]
    level = margin.groupby(events["game"]).transform("sum") == 0
    ties = events[level].drop_duplicates("game", keep="last")[["game_id", "period"]]
    report.add(ties, "left out", "log stops early", "the score is level")
    return events[~level]


def _points_of_side(
    events: pd.DataFrame, side: int, starts_late: pd.Series, report: Report
) -> pd.Series:
    """What each event scored for one side. `starts_late` says by game if the tip-off is missing."""
    name = SIDES[side]
    game = events["game"]
    points = events["points"].where(events["side"] == side, 0).astype(int)
    logged = events[f"{name}_score"]

    running = points.groupby(game).cumsum()
    disagreements = ((logged - running).abs() > 0).groupby(game).sum()
    total = points.groupby(game).sum()
    scores = logged.groupby(game)
    misses_final = (disagreements > 0) & (total != scores.last()) & (total != scores.max())
    added = pd.Series(0, total.index)
    for number in total.index[misses_final]:
        rows = rows_of_game(game, number)
        mended = _follow_score(points.iloc[rows], logged.iloc[rows], not starts_late[number])
        added[number] = mended.sum() - total[number]
        points[mended.index] = mended

    teams = game_openings(events, ["game", "game_id", name]).set_index("game")
    teams = teams.rename(columns={name: "team"})
    detail = added.map("{:+} to reach the final score".format)
    report.add(teams[added != 0], "guessed", "plays miss the final score", detail)
    overruled = (disagreements > 0) & (added == 0)
    detail = disagreements.map("the plays overrule {} of its entries".format)
    report.add(teams[overruled & ~starts_late], "repaired", "score column is off", detail)
    report.add(teams[overruled & starts_late], "doubtful", "first plays may be missing", detail)
    return points


def _follow_score(points: pd.Series, logged: pd.Series, from_tip_off: bool) -> pd.Series:
    """One side's points in one game, changed where they part for good from the logged score."""
    running = points.cumsum()
    gap = (logged - running).dropna()
    window = gap.rolling(SMOOTHING_ENTRIES, center=True, min_periods=1)
    lasting_gap = window.quantile(0.5, interpolation="nearest")

    # A lasting gap at the first entry means that the column starts above zero, unless that entry
    # is a basket which this side's first play could have made.
    first = gap.index[0]
    is_first_basket = from_tip_off and points[first] > 0 and logged[first] <= MOST_POINTS_A_PLAY
    starts_above_zero = gap[first] == lasting_gap[first] and not is_first_basket
    head_start = gap[first] if starts_above_zero else 0

    rows = points.index[(points > 0) | logged.notna()]
    correction = lasting_gap.reindex(rows).bfill().ffill() - head_start
    score = (running[rows] + correction).to_numpy(copy=True)
    final_entry = max(logged.dropna().tail(FINAL_ENTRIES).max() - head_start, 0)
    scored_after_it = running.iloc[-1] - running[gap.index[-1]]
    score[-1] = final_entry + scored_after_it

    # A score cannot fall, so each is capped by the lowest that comes after it.
    lowest_to_come = np.minimum.accumulate(score[::-1])[::-1]
    return pd.Series(np.diff(lowest_to_come.clip(0), prepend=0), rows).astype(int)


def credited_rows(events: pd.DataFrame, free_throws: str) -> np.ndarray:
    """(events,) the row whose lineups each event counts for: its own, or a free throw's foul.

    The NBA's scorer holds back substitutions until a foul's free throws are over. The box
    scores show two older habits: up to 2016-17 a violation or the replacement of an ejected
    player ended the hold, and up to 2014-15 so did a technical free throw.
    """
    row = np.arange(len(events))
    if free_throws == "substitution":
        return row
    kind = events["kind"]
    opens_moment = moment_starts(events)

    def latest(marked: pd.Series | np.ndarray) -> np.ndarray:
        """For each event, the latest marked row of its moment, or else the moment's first row."""
        return np.maximum.accumulate(np.where(opens_moment | np.asarray(marked), row, 0))

    ids = events["id_1"].array
    ejection = latest(kind == "ejection")
    replaces_ejected = (kind == "substitution") & (kind.array[ejection] == "ejection")
    replaces_ejected &= ids == ids[ejection]
    is_technical_shot = kind == "technical free throw"
    season = events["season"]
    ends_hold = (kind == "violation") | replaces_ejected
    ends_hold &= season <= LAST_SEASON_VIOLATIONS_END_HOLD
    ends_hold |= is_technical_shot & (season <= LAST_SEASON_TECHNICALS_END_HOLD)

    foul = latest(ends_hold | (kind == "foul"))
    technical = latest(ends_hold | (kind == "technical"))
    held = np.select([kind == "free throw", is_technical_shot], [foul, technical], row)
    if free_throws == "foul":
        return held
    return np.where(stated(events, "credit_at_shot") == 1, row, held)


def possession_ends(events: pd.DataFrame) -> np.ndarray:
    """(sides, events) how many of a side's possessions each event ends.

    A side *uses* the ball when it shoots, takes a free throw or turns it over. A possession is an
    unbroken run of one side's uses within a period. So an offensive rebound, the free throw after a
    basket and the ball kept after a flagrant foul all go on with the same possession, with no rule
    of their own. A technical free throw is no use, since play resumes where it stopped. Rebounds,
    which logs often list out of order, matter only in a period's last seconds.
    """
    plays = events[["side", "clock", "points", "kind"]].assign(
        period=period_starts(events).cumsum(), is_use=events["kind"].isin(USES)
    )
    last_rows = plays.index.to_series().groupby(plays["period"]).last()
    plays = plays[(plays["is_use"] | events["detail"].isin(REBOUNDS)) & plays["side"].notna()]

    # A side gets the ball at the play before its first use: a basket, a turnover or a rebound.
    plays["clock_before"] = plays["clock"].shift().mask(run_starts(plays["period"]), np.inf)
    uses = plays[plays["is_use"]].reset_index(names="row")
    runs = uses.groupby(run_starts(uses["period"], uses["side"]).cumsum()).agg(
        {"side": "first", "clock_before": "first", "row": "last", "points": "sum"}
    )
    used = runs[(runs["clock_before"] > LAST_SECONDS) | (runs["points"] > 0)]

    # A side may also get the ball in time, and let the clock run out.
    last = plays.drop_duplicates("period", keep="last").set_index("period")
    last_user = uses.groupby("period")["side"].last().reindex(last.index)
    gives_up_ball = (last["points"] > 0) | (last["kind"] == "turnover")
    holder = last["side"].mask(gives_up_ball, 1 - last["side"])
    unused = holder[(holder != last_user) & (last["clock"] > LAST_SECONDS)]

    ends = np.zeros((2, len(events)), int)
    ends[used["side"].astype(int), used["row"]] += 1
    ends[unused.astype(int), last_rows[unused.index]] += 1
    return ends
