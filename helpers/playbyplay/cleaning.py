"""The faults in a log that can be mended, or must be given up on, before any lineup is known."""

from functools import partial

import numpy as np
import pandas as pd

from ..tables import each
from .events import describe, rows_of_game
from .schema import SIDES, Report
from .seasons import periods_in_regulation
from .whole_games import is_among, pasted_again, report_copies

MOST_PERIODS = 20
LONGEST_PERIOD = 20 * 60
LONGEST_OVERTIME = 5 * 60
LATEST_FIRST_EVENT = 3 * 60
"""A log whose first event comes later than this has lost its beginning."""
FINAL_TIME_SLACK = 6
"""Seconds by which a whole game's box score may fall short: a player's minute, over ten places."""
MOST_DAMAGE = 0.1
"""The share of a game's clocks, or of its shots' descriptions, that may be unreadable."""
FAR_ROWS = 20
SHUFFLED_SHARE = 0.25
"""A game is shuffled if this share of its events lie over `FAR_ROWS` from their place in time."""
MOST_STRAY_PLAYS = 20
"""A second team with more plays than this on one side is another game, and not a typing slip."""
MOST_UNEXPLAINED_PLAYERS = 1
"""One player too many for a team's substitutions may be a slip, which a later step can mend."""
SMOOTHING_ENTRIES = 5
"""The median of this many entries of the score column passes over one or two that are mistyped."""
FINAL_ENTRIES = 3
"""The final score is the highest of this many last entries, since the very last may be stale."""
MOST_POINTS_A_PLAY = 3


def clean(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Each game once and whole, in playing order, with the columns that `events` says it adds."""
    events["game"], _ = pd.factorize(events["game_id"], sort=True)
    steps = (
        _drop_games_without_substitutions,
        _drop_unreadable,
        _drop_spare_files,
        _drop_repeated_events,
        _put_in_order,
        _add_times,
        _keep_whole_games,
        _add_points,
        _tell_rebounds_apart,
    )
    for step in steps:
        if not events.empty:
            events = step(events, report)
    return events.reset_index(drop=True)


def _drop_games_without_substitutions(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Leave out a game that logs no substitutions, or lacks them for a team or part of the game."""
    plays = events[events["may_lack_substitutions"] == 1]
    if plays.empty:
        return events
    copy = ["file", "game_id"]
    team = [*copy, "side"]
    highest_clock = plays.groupby([*copy, "period"])["clock"].transform("max")
    plays["changes"] = plays["kind"] == "substitution"
    plays["in_play"] = plays["changes"] & plays["clock"].between(0, highest_clock, "neither")
    plays["players"] = plays["id_1"].where(
        plays["kind"].isin(["shot", "free throw", "foul", "play"])
    )

    # Each player of a period beyond the fifth must have come on during it.
    periods = plays.groupby([*team, "period"]).agg({"in_play": "sum", "players": "nunique"})
    unexplained = (periods["players"] - 5 - periods["in_play"]).clip(lower=0).groupby(team).sum()
    has_silent_half = (periods["in_play"] == 0).groupby(team).mean() >= 0.5
    is_unlogged = unexplained > MOST_UNEXPLAINED_PLAYERS * ~has_silent_half
    is_lost = is_unlogged.groupby(copy).any() | ~plays.groupby(copy)["changes"].any()
    lost = is_lost[is_lost].index.to_frame(index=False)
    reason = "for all or part of the game, the log does not say when players came on and went off"
    report.add(lost, "left out", "no substitutions", reason)
    return events[~is_among(events, lost, copy)]


def _drop_unreadable(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Drop the events that cannot be placed in time, and the games that have many of them."""
    readable = events["period"].between(1, MOST_PERIODS) & events["clock"].between(
        0, LONGEST_PERIOD
    )
    is_lost = ~readable & ((events["text"] != "") | events["id_1"].notna())
    is_ruined = is_lost.groupby(events["game"]).transform("mean") > MOST_DAMAGE
    is_ruined &= readable.groupby(events["game"]).transform("any")  # A stray line is no game.
    advice = "over a tenth are not like 11:40 or PT11M40.00S, or have no period"
    report.add(events.loc[is_ruined, ["game_id"]], "left out", "clocks unreadable", advice)
    lost = events.loc[is_lost & ~is_ruined, ["game_id", "text"]]
    report.add(lost, "left out", "event without a game, period or clock", lost["text"])
    events = events[readable & ~is_ruined]
    return events.assign(period=events["period"].astype(int))


def _drop_spare_files(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Where several files have a game, keep the longest copy."""
    lengths = events.groupby(["game", "file"]).size()
    longest_file = lengths.groupby("game").idxmax().str[1]
    is_spare = events["file"] != events["game"].map(longest_file)
    if not is_spare.any():
        return events
    spare = events[is_spare]
    kept = events[~is_spare]
    was_kept = is_among(spare, kept, ["game", "period", "clock", "id_1"])
    report_copies(spare, was_kept, "longest copy", report)
    return kept


def _drop_repeated_events(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """An event that has a number is a repeat if an earlier one has its number and its content.

    Without numbers two equal rows may be two plays, so they go only if the whole game repeats.
    """
    moment = ["period", "clock"]
    plays = events[["game", "game_id", "number", *moment, "kind", "text", "id_1"]]
    has_number = plays["number"].notna()
    numbered = plays[has_number & plays.duplicated(["game", "number"], keep=False)]
    repeats = numbered.index[numbered.duplicated()]
    repeats = repeats.append(pasted_again(plays[~has_number], moment))
    counts = plays.loc[repeats].groupby("game_id", as_index=False).size()
    report.add(counts, "repaired", "events present twice", counts["size"].map("dropped {}".format))
    return events[~events.index.isin(repeats)]


def _put_in_order(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Sort by period and clock. Events at one clock time keep the order of the rows.

    Event numbers are less reliable than that order, so they are used only for shuffled games.
    """
    game = events["game"]
    # The periods' lengths are not known yet, but this number rises with the game and the time.
    progress = 2 * LONGEST_PERIOD * (MOST_PERIODS * game + events["period"]) - events["clock"]
    step = np.sign(progress.groupby(game).diff())

    backwards = step.groupby(game).transform("sum") < 0
    reversed_games = events.loc[backwards & step.isna(), ["game_id"]]
    report.add(reversed_games, "repaired", "events listed last to first", "reversed")

    misplaced = np.where(backwards, step > 0, step < 0)
    counts = events.loc[misplaced, ["game_id", "period"]].value_counts().reset_index(name="events")
    detail = counts["events"].map("{} put in clock order".format)
    report.add(counts, "repaired", "events out of order", detail)

    disordered = game.isin(game[misplaced].unique())
    their_game = game[disordered]
    as_listed = progress.mask(backwards, -progress)[disordered].groupby(their_game)
    far_from_place = (as_listed.rank() - as_listed.cumcount()).abs() > FAR_ROWS
    shuffled = game.map(far_from_place.groupby(their_game).mean()) > SHUFFLED_SHARE

    row = np.arange(len(events))
    tie_break = np.select([shuffled, backwards], [events["number"], -row], row)
    return events.take(np.lexsort((tie_break, progress)))


def _add_times(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Periods are as long as the file says, or else as their highest clocks."""
    game = events["game"]
    highest_clocks = events.groupby(["game", "period"])["clock"].max()
    # The upper quartile passes over the short overtimes, and over one clock that is too high.
    usual_highest = highest_clocks.groupby("game").quantile(0.75, "lower")
    regular_length = 60 * events["period_minutes"].fillna(np.ceil(game.map(usual_highest) / 60))
    periods = events["periods"].fillna(periods_in_regulation(regular_length)).astype(int)

    overtimes = np.maximum(events["period"] - periods, 0)
    highest_in_overtime = (events["clock"] * (overtimes > 0)).groupby(game).transform("max")
    overtime_minutes = np.ceil(np.minimum(highest_in_overtime, LONGEST_OVERTIME) / 60)
    overtime_length = 60 * events["overtime_minutes"].fillna(overtime_minutes)
    length = regular_length.where(overtimes == 0, overtime_length)

    too_high = events.loc[events["clock"] > length, ["game_id", "period", "team", "clock", "text"]]
    report.add(too_high, "repaired", "clock beyond the period's length", describe(too_high))
    clock = np.minimum(events["clock"], length)
    period_end = (events["period"] - overtimes) * regular_length + overtimes * overtime_length
    has_seconds = (
        (clock % 60 != 0).groupby(game).transform("any")
    )  # The Euroleague's oldest do not.
    coarse = events.loc[~has_seconds, ["game_id"]]
    report.add(coarse, "doubtful", "clock in whole minutes", "stints may be a minute off")
    return events.assign(length=length, clock=clock, time=period_end - clock, periods=periods)


def _keep_whole_games(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Name each game's teams, and leave out any part of a game, since its result would be false."""
    # A scorer may open an overtime by mistake, which does show that the period before had ended.
    overtimes = events.loc[
        events["period"] > events["periods"], ["game", "game_id", "period", "worth"]
    ]
    unplayed = overtimes[overtimes.groupby(["game", "period"])["worth"].transform("max") == 0]
    report.add(unplayed, "repaired", "overtime without a shot", "it was not played")
    events = events[~events.index.isin(unplayed.index)]

    plays = events.value_counts(["game", "side", "team"]).reset_index(name="plays")
    commonest = plays.drop_duplicates(["game", "side"]).set_index("game")
    for side, column in enumerate(SIDES):
        events[column] = each(events["game"], commonest["team"][commonest["side"] == side].reindex)
    regulars = plays[plays["plays"] > MOST_STRAY_PLAYS]

    games = events.groupby("game")
    last = games.tail(1).set_index("game", drop=False)
    reaches_final_score = games["points"].sum() == last["final_points"]
    final_is_at_buzzer = last["final_time"] >= last["time"] + last["clock"] - FINAL_TIME_SLACK
    has_end = (last["clock"] == 0) | (last["kind"] == "end") | last["game"].isin(unplayed["game"])
    period_ended = has_end | (reaches_final_score & final_is_at_buzzer)
    # The words tell a three from a two, and a made free throw from a miss.
    undescribed = (events["text"] == "")[events["worth"] > 0].groupby(events["game"]).mean()
    faults = {
        "two games share an id": regulars.duplicated(["game", "side"])
        .groupby(regulars["game"])
        .any(),
        "log stops early": (last["period"] < last["periods"]) | ~period_ended,
        "log starts late": (games["time"].first() > LATEST_FIRST_EVENT) & ~reaches_final_score,
        "period missing": games["period"].nunique() < last["period"],
        "descriptions missing": undescribed > MOST_DAMAGE,
        "team missing": last["home"].isna() | last["away"].isna() | (last["home"] == last["away"]),
    }
    has_fault = pd.DataFrame(faults).eq(True)
    lost = last[has_fault.any(axis=1)]
    first_fault = has_fault.idxmax(axis=1)
    report.add(lost[["game_id", "period"]], "left out", first_fault, "ends at " + describe(lost))
    return events[~events["game"].isin(lost["game"])]


# What each play scored


def _add_points(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Add `home_points` and `away_points`, and leave out the games that then end level.

    Points come from the plays, since the score column may be blank, start above zero or go down.
    The column overrules the plays only if they miss the final score.
    """
    events = events.reset_index(drop=True)
    for side, name in enumerate(SIDES):
        events[f"{name}_points"] = _points_of_side(events, side, report)
    # A free throw that was wiped out may read as made, and then only the score shows otherwise.
    events["points"] *= (events["home_points"] > 0) | (events["away_points"] > 0)
    margin = events["home_points"] - events["away_points"]
    level = margin.groupby(events["game"]).transform("sum") == 0
    ties = events[level].drop_duplicates("game", keep="last")[["game_id", "period"]]
    report.add(ties, "left out", "log stops early", "the score is level")
    return events[~level]


def _tell_rebounds_apart(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Unless the feed says which, a player's rebound is offensive if his side had the last miss."""
    is_miss = events["kind"].isin(["shot", "free throw"]) & (events["points"] == 0)
    own_miss = events["side"].where(is_miss).groupby(events["game"]).ffill() == events["side"]
    is_untold = (events["detail"] == "rebound") & events["id_1"].notna()
    events.loc[is_untold & own_miss, "detail"] = "offensive rebound"
    events.loc[is_untold & ~own_miss, "detail"] = "defensive rebound"
    return events


def _points_of_side(events: pd.DataFrame, side: int, report: Report) -> pd.Series:
    """What each event scored for one side."""
    game = events["game"]
    points = events["points"].where(events["side"] == side, 0).astype(int)
    logged = events[f"{SIDES[side]}_score"]
    is_off = (logged - points.groupby(game).cumsum()).abs() > 0
    for number, disagreements in game[is_off].value_counts().items():
        rows = rows_of_game(game, number)
        first = events.loc[rows.start]
        starts_late = first["time"] > 0
        note = partial(report.note, game_id=first["game_id"], team=first[SIDES[side]])
        total = points[rows].sum()
        scores = logged[rows].dropna()
        if total not in (scores.iat[-1], scores.max()):
            mended = _follow_score(points[rows], logged[rows], not starts_late)
            points[mended.index] = mended
        overruled = f"the plays overrule {disagreements} of its entries"
        if added := points[rows].sum() - total:
            note("guessed", "plays miss the final score", f"{added:+} to reach the final score")
        elif starts_late:
            note("doubtful", "first plays may be missing", overruled)
        else:
            note("repaired", "score column is off", overruled)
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
