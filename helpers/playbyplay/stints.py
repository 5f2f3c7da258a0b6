"""From the lineups after every event to one row a stint.

The events are first cut into *runs*, at every change of lineup and every new period. Most runs are
stints. But three substitutions at one stoppage make two runs whose lineups never played, and those
are folded into the stint before them. Each play and possession then counts for one stint, and for
the *situation* in which it was made: the clutch, garbage time or ordinary play.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .events import (
    REBOUNDS,
    is_personal_foul,
    moment_starts,
    period_starts,
    run_starts,
    tallies,
    totals,
)
from .oncourt import Court, clock_at_next, durations
from .schema import (
    PLAYERS,
    POINTS,
    SIDE_TOTALS,
    SIDES,
    SITUATION_COLUMNS,
    SITUATIONS,
    typed,
)

NOT_PLAYS = ["starter", "substitution", "override", "stoppage", "end", "note"]
"""The kinds that a side's count of events leaves out."""
LAST_SEASON_VIOLATIONS_END_HOLD = 2016
LAST_SEASON_TECHNICALS_END_HOLD = 2014
"""The last seasons in whose box scores the older habits of `_credited_rows` were seen."""
USES = ["shot", "free throw", "turnover"]
LAST_SECONDS = 2
"""A side that gets the ball with no more time than this has a possession only if it scores.
This is the convention of pbpstats, so that a heave at the buzzer does not count against it."""
ORDINARY, CLUTCH, GARBAGE_TIME = range(len(SITUATIONS))
CLUTCH_SECONDS = 300
CLOSE_LEAD = 5
"""The clutch is the last five minutes of regulation, and overtime, with at most this lead."""
SAFE_LEAD_GROWTH = 4
"""Garbage time is a lead of over `CLOSE_LEAD` + `SAFE_LEAD_GROWTH` × √(minutes left) points."""


def tabulate(court: Court, free_throws: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The stints, but for dates and teams' names, and `Season.situations`.

    `free_throws` is as for `read_season`.
    """
    events = court.events
    seconds = durations(events)
    credited = _credited_rows(events, free_throws)
    stint, first_rows = _cut(court, seconds, credited)
    credited_stint = stint[credited]

    stints = events[["game_id", *SIDES, "period"]].take(first_rows).reset_index(drop=True)
    games = stints["game_id"]
    lengths = pd.Series(np.bincount(stint, seconds))
    stints["start"] = (lengths.groupby(games).cumsum() - lengths).round(2)
    stints["seconds"] = lengths.round(2)

    fouls = np.flatnonzero(is_personal_foul(events))
    for side, name in enumerate(SIDES):
        for slot, players in zip(PLAYERS[name], court.five(side, first_rows).T, strict=True):
            is_his = players[credited_stint[fouls]] == court.players[0, fouls]
            stints[slot] = court.roster["player_id"].array.take(players)
            stints[f"{slot}_name"] = court.roster["player"].array.take(players)
            stints[f"{slot}_fouls"] = totals(credited_stint[fouls], is_his, len(stints))

    parts = _by_situation(events, seconds, stint, credited_stint)
    stints = stints.join(parts.groupby("stint")[SIDE_TOTALS].sum())
    parts = parts[parts.any(axis=1)].reset_index()
    parts["game_id"] = parts["stint"].map(games)
    parts["stint"] = parts["stint"].map(games.groupby(games).cumcount())
    return stints, typed(parts, SITUATION_COLUMNS)


def garbage_seconds(lead: pd.Series) -> pd.Series:
    """A lead is safe, and play is garbage time, once fewer seconds than this are left."""
    return 60 * ((lead.abs() - CLOSE_LEAD).clip(lower=0) / SAFE_LEAD_GROWTH) ** 2


def _by_situation(
    events: pd.DataFrame, seconds: np.ndarray, stint: np.ndarray, credited_stint: np.ndarray
) -> pd.DataFrame:
    """The seconds and `SIDE_TOTALS` of every stint in each of the `SITUATIONS`.

    A play goes by its clock and the score before it. The `seconds` that follow it go by the score
    after it, and are cut where the clock makes that score the clutch or garbage time.
    """
    margin = events["home_points"] - events["away_points"]
    lead = margin.groupby(events["game"]).cumsum()
    periods_to_come = (events["periods"] - events["period"]).clip(lower=0)
    time_to_come = periods_to_come * events["length"]

    before = lead - margin
    left = time_to_come + events["clock"]
    is_clutch = (before.abs() <= CLOSE_LEAD) & (left <= CLUTCH_SECONDS)
    is_garbage_time = left < garbage_seconds(before)
    situation = np.select([is_clutch, is_garbage_time], [CLUTCH, GARBAGE_TIME], ORDINARY)
    row = len(SITUATIONS) * credited_stint + situation
    parts = pd.MultiIndex.from_product([np.unique(stint), SITUATIONS], names=["stint", "situation"])
    table = {column: totals(row, amounts, len(parts)) for column, amounts in _side_totals(events)}

    left_at_next = time_to_come + clock_at_next(events)
    clutch = (CLUTCH_SECONDS - left_at_next).clip(0, seconds) * (lead.abs() <= CLOSE_LEAD)
    garbage = (garbage_seconds(lead) - left_at_next).clip(0, seconds)
    times = [np.bincount(stint, time) for time in (seconds - clutch - garbage, clutch, garbage)]
    table["seconds"] = np.column_stack(times).ravel().round(2)
    return pd.DataFrame(table, parts)


def _cut(court: Court, seconds: np.ndarray, credited: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(events,) the number of each event's stint, and (stints,) the row at which each begins."""
    events = court.events
    period = period_starts(events).cumsum()
    opens_run = run_starts(period, *court.lineups)
    run = opens_run.cumsum() - 1
    is_play = (events["worth"] > 0) | is_personal_foul(events) | events[POINTS].any(axis=1)
    played = np.bincount(run, seconds + totals(credited, is_play, len(run))) > 0

    # The runs on either side of one that never played may have the same ten, and be one stint.
    played_rows = np.flatnonzero(opens_run)[played]
    first_rows = played_rows[run_starts(period[played_rows], *court.lineups[:, played_rows])]
    stint = pd.Series(range(len(first_rows)), first_rows).reindex(events.index)
    # What comes before a game's first stint joins that one.
    return stint.groupby(events["game"]).ffill().bfill().to_numpy(int), first_rows


def _side_totals(events: pd.DataFrame) -> Iterator[tuple[str, pd.Series | np.ndarray]]:
    """Each of the `SIDE_TOTALS`, and how much each event adds to it."""
    possessions = _possession_ends(events)
    counts = tallies(events) | {"events": ~events["kind"].isin(NOT_PLAYS)}
    for side, name in enumerate(SIDES):
        yield f"{name}_points", events[f"{name}_points"]
        yield f"{name}_possessions", possessions[side]
        is_own = events["side"] == side
        for count, is_counted in counts.items():
            yield f"{name}_{count}", is_own & is_counted


def _credited_rows(events: pd.DataFrame, free_throws: str) -> np.ndarray:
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
    return np.where(events["credit_at_shot"] == 1, row, held)


def _possession_ends(events: pd.DataFrame) -> np.ndarray:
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
