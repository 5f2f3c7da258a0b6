"""Points: how many each play scored, and which lineups they count for."""

import numpy as np
import pandas as pd

from .events import starts
from .schema import SIDES, Report


def reconcile(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Add `home_points` and `away_points`, from the plays rather than from the score column.

    The column may be blank, start above zero or go down. It overrules the plays only if they
    miss the final score, and then at the place where the two part for good.
    """
    game = events["game"]
    late = events["time"].groupby(game).first() > 0
    for code, side in enumerate(SIDES):
        points = events["points"].where(events["side"] == code, 0).astype(int)
        logged = events[f"{side}_score"]
        gap = logged - points.groupby(game).cumsum()
        differs = (gap.abs() > 0).groupby(game).sum()
        total, scores = points.groupby(game).sum(), logged.groupby(game)
        wrong = (differs > 0) & (total != scores.last()) & (total != scores.max())
        changes = pd.Series(0, differs.index)
        for number in wrong.index[wrong]:
            rows = events.iloc[slice(*np.searchsorted(game, [number, number + 1]))]
            mended = _follow_score(points[rows.index], logged[rows.index], not late[number])
            changes[number] = mended.sum() - total[number]
            points[mended.index] = mended
        events[f"{side}_points"] = points
        where = events[["game", "game_id", side]].drop_duplicates("game").set_index("game")
        where = where.rename(columns={side: "team"})
        detail = changes.map("{:+} to reach the final score".format)
        report.add(where[changes != 0], "guessed", "plays miss the final score", detail)
        ignored = (differs > 0) & (changes == 0)
        detail = differs.map("the plays overrule {} of its entries".format)
        report.add(where[ignored & ~late], "repaired", "score column is off", detail)
        report.add(where[ignored & late], "doubtful", "first plays may be missing", detail)
    level = (events["home_points"] - events["away_points"]).groupby(game).transform("sum") == 0
    ties = events[level].drop_duplicates("game", keep="last")[["game_id", "period"]]
    report.add(ties, "left out", "log stops early", "the score is level")
    return events[~level] if len(ties) else events


def _follow_score(points: pd.Series, logged: pd.Series, from_tip_off: bool) -> pd.Series:
    running = points.cumsum()
    gap = (logged - running).dropna()
    steady = gap.rolling(5, center=True, min_periods=1).quantile(0.5, interpolation="nearest")
    # A first score that one play of this side's could make is that play's, and no head start.
    first = gap.index[0]
    is_first_basket = from_tip_off and points[first] > 0 and logged[first] <= 3
    head_start = gap[first] if gap[first] == steady[first] and not is_first_basket else 0
    final = max(logged.dropna().tail(3).max() - head_start, 0)
    rows = points.index[(points > 0) | logged.notna()]
    score = (running[rows] + steady.reindex(rows).bfill().ffill() - head_start).to_numpy(copy=True)
    # Plays after the last logged score still count.
    score[-1] = final + running.iloc[-1] - running[gap.index[-1]]
    rising = np.minimum.accumulate(score[::-1])[::-1].clip(0)
    return pd.Series(np.diff(rising, prepend=0), rows).astype(int)


def credited_rows(events: pd.DataFrame, free_throws: str) -> np.ndarray:
    """For each event, the row whose lineups it counts for.

    The official scorer holds back substitutions until a foul's free throws are over. The box
    scores show two older habits: up to 2016-17 a violation or the replacement of an ejected
    player ended the hold, and up to 2014-15 so did a technical free throw.
    """
    row, kind = np.arange(len(events)), events["kind"]
    if free_throws == "substitution":
        return row
    moment = starts(events["game"], events["period"], events["clock"])

    def latest(marked: pd.Series) -> np.ndarray:
        return np.maximum.accumulate(np.where(moment | marked, row, 0))

    ejection, technical = latest(kind == "ejection"), kind == "technical free throw"
    ejected = events["id_1"].where(kind == "ejection").array[ejection]
    replaced = (kind == "substitution") & (events["id_1"] == ejected)
    released = (events["season"] <= 2016) & ((kind == "violation") | replaced)
    released |= (events["season"] <= 2014) & technical
    causes = [latest(released | (kind == foul)) for foul in ("foul", "technical")]
    return np.select([kind == "free throw", technical], causes, row)
