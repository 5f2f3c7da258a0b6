"""The same two curves for free throws, which no defender and no teammate touches."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...playbyplay.schema import POINTS, ROUNDING_SECONDS, Season
from .clocks import Clocks
from .curve import CURVES, Estimate
from .fit import by_minute, splines_for
from .splines import Evidence, Spline, posterior


def free_throw_curves(season: Season, seasons: Mapping[str, Clocks]) -> dict[str, Estimate]:
    """A shooter's percentage by his minutes `in_stint` and `in_game`, against when he is fresh.

    He is compared with himself in the same season. `seasons` are the clocks of the `season`.
    The result is empty if it has no free throws among its events, as a stint table has not.
    """
    throws = _timed_throws(season)
    splines = splines_for(seasons)
    with_clocks = [_with_clocks(throws, clocks) for clocks in seasons.values() if len(throws)]
    evidence = [_evidence(part, splines) for part in with_clocks if len(part)]
    return by_minute(posterior(evidence), splines) if evidence else {}


def _timed_throws(season: Season) -> pd.DataFrame:
    """Each free throw's game, `time` since tip-off and shooter, in order of time."""
    throws = season.events[season.events["kind"] == "free throw"]
    stints = season.stints.assign(end=season.stints["start"] + season.stints["seconds"])
    period_ends = stints.groupby(["game_id", "period"], as_index=False)["end"].max()
    throws = throws.merge(period_ends, on=["game_id", "period"])
    columns = {
        "game_id": throws["game_id"],
        # Just before the whistle, since the foul belongs to the stint that it ends.
        "time": (throws["end"] - throws["clock"]).astype(float) - ROUNDING_SECONDS,
        "shooter": throws["id_1"],
        "percent": 100 * (throws[POINTS].sum(axis=1) > 0),
        "follows_another": throws.duplicated(["game_id", "period", "clock", "id_1"]),
    }
    return pd.DataFrame(columns).sort_values("time", kind="stable")


def _with_clocks(throws: pd.DataFrame, clocks: Clocks) -> pd.DataFrame:
    """The throws of these contested stints, with their shooters' minutes at the time."""
    stints = clocks.stints[["game_id", "start", "seconds"]].reset_index(drop=True)
    stints = stints.reset_index(names="stint").sort_values("start", kind="stable")
    throws = pd.merge_asof(throws, stints, left_on="time", right_on="start", by="game_id")
    throws = throws[throws["time"] < throws["start"] + throws["seconds"]]

    stint = throws["stint"].to_numpy(int)
    shooter = clocks.player_ids.get_indexer(throws["shooter"])
    throw, slot = np.nonzero(clocks.player[stint] == shooter[:, None])
    throws = throws.iloc[throw]
    elapsed = (throws["time"] - throws["start"]) / 60
    minutes = {name: getattr(clocks, name)[stint[throw], slot] + elapsed for name in CURVES}
    return throws.assign(**minutes)


def _evidence(throws: pd.DataFrame, splines: Mapping[str, Spline]) -> Evidence:
    """A trip's second throw is made more often than its first, so that has a term too."""
    bases = [spline.at(throws[name].to_numpy()) for name, spline in splines.items()]
    columns = pd.DataFrame(np.column_stack([*bases, throws["follows_another"], throws["percent"]]))
    his_usual = columns.groupby(throws["shooter"].to_numpy()).transform("mean")
    differences = (columns - his_usual).to_numpy()
    terms = differences[:, :-1]
    game = throws["game_id"].to_numpy()
    return Evidence.clustered(terms, terms, differences[:, -1], np.ones(len(throws)), game)
