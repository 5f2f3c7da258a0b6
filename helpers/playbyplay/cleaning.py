"""The faults in a log that can be mended, or must be given up on, before any lineup is known."""

from functools import partial

import numpy as np
import pandas as pd

from .copies import pasted_again, report_copies
from .events import describe, run_starts, stated
from .games import SHORTEST_HALF
from .schema import SIDES, Report
from .scoring import add_points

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
_USUAL_NUMBERS = 10_000
"""Few logs number their events beyond this."""


def clean(events: pd.DataFrame, report: Report, finals: pd.DataFrame) -> pd.DataFrame:
    """Each game once and whole, in playing order, with the columns that `events` says it adds.

    `finals` has the `final_points` and `final_time` of the games for which other files give them.
    """
    game_numbers, _ = pd.factorize(events["game_id"], sort=True)
    events = events.assign(game=game_numbers)
    steps = (
        _drop_unreadable,
        _drop_spare_files,
        _drop_repeated_events,
        _put_in_order,
        _add_times,
        _drop_unplayed_overtimes,
        partial(_keep_whole_games, finals=finals),
        _note_coarse_clocks,
        add_points,
    )
    for step in steps:
        if not events.empty:
            events = step(events, report)
    return events.reset_index(drop=True)


def _drop_unreadable(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Drop the events that cannot be placed in time, and the games that have many of them."""
    has_game = events["game"] >= 0
    has_period = events["period"].between(1, MOST_PERIODS)
    readable = has_game & has_period & events["clock"].between(0, LONGEST_PERIOD)
    says_something = (events["text"] != "") | events["id_1"].notna()
    lost = events.loc[~readable & says_something, ["game_id", "text"]]
    if len(lost):
        losses = lost["game_id"].value_counts()
        share = losses / events["game_id"].value_counts()[losses.index]
        partly_readable = share.index.isin(events.loc[readable, "game_id"])
        ruined = share.index[(share > MOST_DAMAGE) & partly_readable]
        advice = "over a tenth are not like 11:40 or PT11M40.00S, or have no period"
        report.add(ruined.to_frame(index=False), "left out", "clocks unreadable", advice)
        readable &= ~events["game_id"].isin(ruined)
        lost = lost[~lost["game_id"].isin(ruined)]
    report.add(lost, "left out", "event without a game, period or clock", lost["text"])
    return events[readable].astype({"period": int})


def _drop_spare_files(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Where several files have a game, keep the longest copy."""
    copy = ["game", "file"]
    if events["game"][run_starts(events["game"], events["file"])].is_unique:
        return events  # Each game is one run of rows from one file, as is usual.
    copies = events.groupby(copy).agg(game_id=("game_id", "first"), length=("clock", "size"))
    copies = copies.sort_values("length", ascending=False, kind="stable")
    spare = copies[copies.duplicated("game_id")]
    if spare.empty:
        return events
    is_spare = pd.MultiIndex.from_frame(events[copy]).isin(spare.index)
    dropped = events[is_spare]
    events = events[~is_spare]

    # A spare copy is of the same game if most of its plays are among those that were kept.
    play = ["game", "period", "clock", "id_1"]
    kept_plays = events.loc[events["game"].isin(dropped["game"].unique()), play]
    was_kept = pd.MultiIndex.from_frame(dropped[play]).isin(pd.MultiIndex.from_frame(kept_plays))
    same_game = dropped.assign(was_kept=was_kept).groupby(copy)["was_kept"].mean() > 0.5
    report_copies(spare, same_game[spare.index], "longest copy", report)
    return events


def _drop_repeated_events(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """An event that has a number is a repeat if an earlier one has its number and its content.

    Without numbers two equal rows may be two plays, so they go only if the whole game repeats.
    """
    moment = ["period", "clock"]
    content = [*moment, "kind", "text"]
    plays = events[["game", "game_id", "number", *content, "id_1"]]
    has_number = plays["number"].notna()
    shares_number = plays[_may_share_number(plays)]
    repeats = shares_number.index[shares_number.duplicated(["game", "number", *content])]
    if not has_number.all():
        unnumbered = pasted_again(plays[~has_number], "game", moment, [*content, "id_1"])
        repeats = repeats.append(unnumbered)
    if repeats.empty:
        return events

    counts = plays.loc[repeats].groupby("game_id").size().reset_index(name="events")
    detail = counts["events"].map("dropped {}".format)
    report.add(counts, "repaired", "events present twice", detail)
    return events.drop(repeats)


def _may_share_number(events: pd.DataFrame) -> np.ndarray:
    """(events,) True for all that share their game and number with another, and perhaps more."""
    key = events["game"].to_numpy() * _USUAL_NUMBERS + events["number"].to_numpy()
    # A log is nearly in the order of its numbers, so sorting is far faster than hashing.
    order = np.argsort(key, kind="stable")
    as_before = ~run_starts(key[order])
    shares = np.zeros(len(events), bool)
    shares[order] = as_before | np.roll(as_before, -1)
    return shares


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
    regular_length = 60 * stated(events, "period_minutes")
    regular_length = regular_length.fillna(_up_to_minute(game.map(usual_highest)))
    by_length = np.where(regular_length >= SHORTEST_HALF, 2, 4)
    periods = stated(events, "periods")
    periods = periods.where(periods.notna(), by_length).astype(int)

    overtimes = (events["period"] - periods).clip(lower=0)
    highest_in_overtime = events["clock"].where(overtimes > 0, 0).groupby(game).transform("max")
    overtime_length = _up_to_minute(highest_in_overtime).clip(upper=LONGEST_OVERTIME)
    overtime_length = (60 * stated(events, "overtime_minutes")).fillna(overtime_length)
    length = regular_length.where(overtimes == 0, overtime_length)

    too_high = events.loc[events["clock"] > length, ["game_id", "period", "team", "clock", "text"]]
    report.add(too_high, "repaired", "clock beyond the period's length", describe(too_high))
    clock = events["clock"].clip(upper=length)
    period_end = (events["period"] - overtimes) * regular_length + overtimes * overtime_length
    return events.assign(length=length, clock=clock, time=period_end - clock, periods=periods)


def _up_to_minute(seconds: pd.Series) -> pd.Series:
    return 60 * np.ceil(seconds / 60)


def _drop_unplayed_overtimes(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """A scorer may open an overtime by mistake. One in which nobody shoots was never played."""
    overtimes = events.loc[events["period"] > events["periods"], ["game_id", "period", "worth"]]
    best_shot = overtimes.groupby(["game_id", "period"])["worth"].transform("max")
    stray = overtimes[best_shot == 0]
    report.add(stray.drop_duplicates(), "repaired", "overtime without a shot", "it was not played")
    if stray.empty:
        return events
    # Its opening does show that the period before it had ended.
    return events.drop(stray.index).assign(went_on=events["game_id"].isin(stray["game_id"]))


def _keep_whole_games(events: pd.DataFrame, report: Report, finals: pd.DataFrame) -> pd.DataFrame:
    """Name each game's teams, and leave out any part of a game, since its result would be false."""
    ends_game = np.roll(run_starts(events["game"]), -1)
    last = events[ends_game].set_index("game", drop=False).join(finals, on="game_id")
    plays = events.value_counts(["game", "side", "team"]).reset_index(name="plays")
    commonest = plays.drop_duplicates(["game", "side"]).set_index("game")
    place = ends_game.cumsum() - ends_game  # of each event's game, among these games
    for side, column in enumerate(SIDES):
        last[column] = commonest.loc[commonest["side"] == side, "team"]
        events[column] = last[column].array.take(place)

    regulars = plays[plays["plays"] > MOST_STRAY_PLAYS]
    merged_games = regulars.loc[regulars.duplicated(["game", "side"]), "game"]
    faults = pd.DataFrame(
        {"two games share an id": last["game"].isin(merged_games), **_gaps(events, last)}
    )
    is_faulty = faults.any(axis=1)
    first_fault = faults[is_faulty].idxmax(axis=1)
    lost = last[is_faulty]
    report.add(lost[["game_id", "period"]], "left out", first_fault, "ends at " + describe(lost))
    return events[~is_faulty.to_numpy()[place]]


def _note_coarse_clocks(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Report the games that are timed only to the minute, as the Euroleague's oldest are."""
    has_seconds = (events["clock"] % 60 != 0).groupby(events["game"]).transform("any")
    coarse = events.loc[~has_seconds, ["game_id"]].drop_duplicates()
    report.add(coarse, "doubtful", "clock in whole minutes", "stints may be a minute off")
    return events


def _gaps(events: pd.DataFrame, last: pd.DataFrame) -> dict[str, pd.Series]:
    """For each thing that a log may lack, whether each game does. `last` is its last event."""
    games = events.groupby("game")
    reaches_final_score = games["points"].sum() == last["final_points"]
    final_is_at_buzzer = last["final_time"] >= last["time"] + last["clock"] - FINAL_TIME_SLACK
    has_end = (last["clock"] == 0) | (last["kind"] == "end") | (stated(last, "went_on") == 1)
    period_ended = has_end | (reaches_final_score & final_is_at_buzzer)
    # The words tell a three from a two, and a made free throw from a miss.
    is_shot = events["worth"] > 0
    is_blank = (events["text"] == "")[is_shot]
    undescribed = is_blank.groupby(events["game"][is_shot]).mean().reindex(last.index)
    return {
        "log stops early": (last["period"] < last["periods"]) | ~period_ended,
        "log starts late": (games["time"].first() > LATEST_FIRST_EVENT) & ~reaches_final_score,
        "period missing": games["period"].nunique() < last["period"],
        "descriptions missing": undescribed > MOST_DAMAGE,
        "team missing": last["home"].isna() | last["away"].isna() | (last["home"] == last["away"]),
    }
