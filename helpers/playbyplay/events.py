"""The event table that every reader makes, and the faults that can be mended without lineups.

A reader gives one row a play: `file`, `game_id`, `period`, `clock` (seconds left), `side` (0 home,
1 away), `team`, `kind`, `worth` (2 or 3 for a shot, 1 for a free throw), `points`, `text`,
`home_score` and `away_score`, and up to three players as `id_N`, `name_N` and `side_N`. In a
substitution player 1 leaves and player 2 comes on. It may add `date`, the `season`'s first year,
the feed's own event `number`, and other spellings of player 1 (`surname`, `called`).
"""

import numpy as np
import pandas as pd

from .schema import SIDES, Report
from .text import clock_text

ON_COURT = [
    *["starter", "shot", "free throw", "technical free throw"],
    *["foul", "turnover", "violation", "play"],
]
"""Kinds that show their players to be on court. A technical or an ejection can reach the bench."""
KINDS = [*ON_COURT, "substitution", "override", "technical", "ejection", "stoppage", "end"]
LATEST_FIRST_EVENT = 180
FAR_ROWS = 20
SHORTEST_HALF = 14 * 60
"""No league plays quarters this long, and halves last from 14 to 20 minutes."""
_TYPES = {"kind": pd.CategoricalDtype(KINDS), "date": "datetime64[s]", "number": "float32"}
_TYPES |= {"worth": "int8", "points": "int8", "season": "float32"}
_TYPES |= {"surname": "str", "called": "str", "team": "str", "text": "str"}
_TYPES |= {f"{part}_{n}": "str" for part in ("id", "name") for n in "123"}
_TYPES |= {f"side_{n}": "float32" for n in "123"}


def standard(events: pd.DataFrame) -> pd.DataFrame:
    """A reader's events in the one set of types, with the columns that its feed lacks."""
    return events.assign(**{name: None for name in _TYPES if name not in events}).astype(_TYPES)


def tidy(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Each game once and whole, in playing order, with `home`, `away`, `length` and `time`."""
    events = events.assign(game=pd.factorize(events["game_id"], sort=True)[0])
    for step in (_legible, _once, _ordered, _timed, _whole):
        if not events.empty:
            events = step(events, report)
    return events.reset_index(drop=True)


def starts(*keys: np.ndarray | pd.Series) -> np.ndarray:
    """True where any key differs from the row before."""
    changed = np.any([np.diff(np.asarray(key)) != 0 for key in keys], axis=0)
    return np.r_[True, changed][: len(keys[0])]


def describe(rows: pd.DataFrame) -> pd.Series:
    return clock_text(rows["clock"]) + " " + rows["text"].fillna("")


def report_copies(spare: pd.DataFrame, same: pd.Series, kept: str, report: Report) -> None:
    """A second copy of a game is no loss. Another game under the same id is."""
    report.add(spare[same], "repaired", "game present twice", f"kept the {kept} copy")
    advice = f"kept the {kept}; give each its own id, or its own file name if it has none"
    report.add(spare[~same], "left out", "two games share an id", advice)


def _legible(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    sound = events["period"].between(1, 20) & (events["clock"] <= 1200) & (events["game"] >= 0)
    lost = events.loc[
        ~sound & ((events["text"] != "") | events["id_1"].notna()), ["game_id", "text"]
    ]
    if len(lost):
        faults = lost["game_id"].value_counts()
        share = faults / events["game_id"].value_counts()[faults.index]
        ruined = share.index[(share > 0.1) & share.index.isin(events.loc[sound, "game_id"])]
        advice = "over a tenth are not like 11:40 or PT11M40.00S, or have no period"
        report.add(ruined.to_frame(index=False), "left out", "clocks unreadable", advice)
        sound &= ~events["game_id"].isin(ruined)
        lost = lost[~lost["game_id"].isin(ruined)]
    report.add(lost, "left out", "event without a game, period or clock", lost["text"])
    return events[sound].astype({"period": int})


def _once(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    copies = events.groupby(["game", "file"]).agg(game_id=("game_id", "first"), n=("clock", "size"))
    copies = copies.sort_values("n", ascending=False, kind="stable")
    spare = copies[copies.duplicated("game_id")]
    if len(spare):
        dropped = pd.MultiIndex.from_frame(events[["game", "file"]]).isin(spare.index)
        lost, events = events[dropped], events[~dropped]
        play = ["game", "period", "clock", "id_1"]
        kept = events.loc[events["game"].isin(lost["game"].unique()), play]
        known = pd.MultiIndex.from_frame(lost[play]).isin(pd.MultiIndex.from_frame(kept))
        same = lost.assign(known=known).groupby(["game", "file"])["known"].mean() > 0.5
        report_copies(spare, same[spare.index], "longest", report)
    numbered = events[events["number"].notna() & events.duplicated(["game", "number"], keep=False)]
    again = numbered[numbered.duplicated(["game", "number", "period", "clock", "kind", "text"])]
    # With no numbers, a game is there k times if each of its plays is there a multiple of k times.
    bare = events[events["number"].isna()]
    repeats = bare[["game", "period", "clock"]].value_counts().groupby("game").agg(np.gcd.reduce)
    if len(bare := bare[bare["game"].map(repeats) > 1]):
        plays = bare.groupby(["game", "period", "clock", "kind", "text", "id_1"], dropna=False)
        surplus = plays.cumcount() * bare["game"].map(repeats) >= plays["game"].transform("size")
        again = pd.concat([again, bare[surplus]])
    counts = again.groupby("game_id").size().reset_index(name="n")
    report.add(counts, "repaired", "events present twice", counts["n"].map("dropped {}".format))
    return events.drop(again.index)


def _ordered(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """By period and clock. Events at one clock time keep the order of the rows.

    Event numbers are not to be trusted, unless the rows were shuffled or sorted another way.
    """
    game, position = events["game"], np.arange(len(events))
    when = 2000 * events["period"] - events["clock"]
    step = np.sign(when.groupby(game).diff())
    backwards = step.groupby(game).transform("sum") < 0
    flipped = events.loc[backwards & step.isna(), ["game_id"]]
    report.add(flipped, "repaired", "events listed last to first", "reversed")
    stray = np.where(backwards, step > 0, step < 0)
    counts = events[stray].groupby(["game_id", "period"]).size().reset_index(name="n")
    detail = counts["n"].map("{} put in clock order".format)
    report.add(counts, "repaired", "events out of order", detail)
    listed = when.where(~backwards, -when)[game.isin(game[stray].unique())].groupby(game)
    displaced = (listed.rank() - listed.cumcount()).abs() > FAR_ROWS
    shuffled = game.map(displaced.groupby(game).mean()) > 0.25
    order = np.select([shuffled, backwards], [events["number"], -position], position)
    return events.take(np.lexsort((order, when, game)))


def _timed(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Periods are as long as their highest clocks, so any league's lengths will do."""
    game = events["game"]
    highest = events.groupby(["game", "period"])["clock"].max().groupby("game")
    regulation = 60 * np.ceil(game.map(highest.quantile(0.75, "lower")) / 60)
    periods = np.where(regulation >= SHORTEST_HALF, 2, 4)
    overtimes = (events["period"] - periods).clip(lower=0)
    extra = 60 * np.ceil(
        events["clock"].where(overtimes > 0, 0).groupby(game).transform("max") / 60
    )
    extra = extra.clip(upper=300)
    length = regulation.where(overtimes == 0, extra)
    clock, early = events["clock"].clip(upper=length), events[events["clock"] > length]
    report.add(early, "repaired", "clock beyond the period's length", describe(early))
    end = (events["period"] - overtimes) * regulation + overtimes * extra
    return events.assign(length=length, clock=clock, time=end - clock, periods=periods)


def _whole(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Half a game would give a false result, so it is left out."""
    merged = set[int]()
    for code, side in enumerate(SIDES):
        named = events.loc[events["side"] == code, ["game", "team"]].dropna().value_counts()
        usual = named.reset_index().drop_duplicates("game").set_index("game")["team"]
        often = named[named > 20].index.get_level_values("game")
        merged.update(often[often.duplicated()])
        events[side] = usual.reindex(events["game"]).array
    last = events.drop_duplicates("game", keep="last").set_index("game", drop=False)
    ended = (last["clock"] == 0) | (last["kind"] == "end")
    shots = events.loc[events["worth"] > 0, ["game", "text"]]
    faults = {
        "two games share an id": last["game"].isin(merged),
        "log stops early": (last["period"] < last["periods"]) | ~ended,
        "log starts late": events.groupby("game")["time"].first() > LATEST_FIRST_EVENT,
        "period missing": events.groupby("game")["period"].nunique() < last["period"],
        # The words tell a three from a two, and a made free throw from a miss.
        "descriptions missing": (shots["text"] == "")
        .groupby(shots["game"])
        .mean()
        .reindex(last.index)
        > 0.1,
        "team missing": last[list(SIDES)].isna().any(axis=1) | (last["home"] == last["away"]),
    }
    for issue, faulty in faults.items():
        lost, last = last[faulty[last.index]], last[~faulty[last.index]]
        report.add(lost[["game_id", "period"]], "left out", issue, "ends at " + describe(lost))
    return events[events["game"].isin(last.index)]
