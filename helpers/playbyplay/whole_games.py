"""Each game once and whole: those that are unreadable, or there twice, in part, or not at all.

A game is known by what happened in it, since its id may be only the name of its file. Part of a
game would give a false result. A log shows its own gaps, but a stint table does not say how long
its games should be, so each is judged by its own other periods and by the games like it.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
import pandas as pd

from .league_ids import LEAGUE_GAME_ID
from .schema import COLUMNS, COUNTS, PLAYER_GAME, POINTS, SIDES, CannotApply, Report, joined

_STINT = ["start", "seconds", *POINTS, "home_frees_made", "away_frees_made"]
"""Two copies of a game agree in these for most stints, whatever they call its teams and players."""
_FINAL_SCORE = ["home_final", "away_final"]
IF_PARTIAL = "if_partial"
"""The column in which a feed asks for this check. It holds the status to give a partial game:
"left out", or "doubtful" to keep it."""
QUARTERS = 4
FULL_PERIOD = 0.8
"""A period that falls short of this share of the game's others has lost stints, or is overtime."""
TIMING_SLACK = 5
"""Seconds by which a period timed by hand may be off."""
NEARBY = pd.Timedelta(days=60)
"""A listed game that is further than this from those that were read is of another season."""
FEW_MISSING = 100
"""So many games without plays are always named one by one."""
Result = TypeVar("Result")


def sparing_sound_games(
    step: Callable[[pd.DataFrame], Result], rows: pd.DataFrame, report: Report
) -> list[Result]:
    """`[step(rows)]`, without the games on which it fails. It is empty if no game is left."""
    findings_before = len(report.findings)
    try:
        return [step(rows.reset_index(drop=True))] if len(rows) else []
    except (CannotApply, MemoryError):
        raise
    except Exception:
        faults = pd.DataFrame(_faults(step, rows), columns=["game_id", "error"])
        if faults.empty:
            raise
    del report.findings[findings_before:]  # What the failed attempts found does not count.
    report.add(faults, "left out", "unreadable game", faults["error"])
    return sparing_sound_games(step, without(rows, faults["game_id"]), report)


def _faults(step: Callable[[pd.DataFrame], object], rows: pd.DataFrame) -> Iterator[tuple]:
    """Each game on which a step fails, with the error. They are found by halving."""
    try:
        step(rows.reset_index(drop=True))
    except CannotApply:
        raise
    except Exception as error:
        games = rows["game_id"].unique()
        if len(games) == 1:
            yield games[0], f"{type(error).__name__}: {error}"
            return
        in_first_half = rows["game_id"].isin(games[: len(games) // 2])
        yield from _faults(step, rows[in_first_half])
        yield from _faults(step, rows[~in_first_half])


def without(table: pd.DataFrame, game_ids: pd.Index | pd.Series) -> pd.DataFrame:
    """A table's rows that are of other games."""
    return table[~table["game_id"].isin(game_ids)]


def is_among(rows: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """(rows,) whether each row agrees with one of the others in some columns."""
    found = rows[columns].merge(others[columns].drop_duplicates(), "left", indicator=True)
    return found["_merge"].to_numpy() == "both"


def pasted_again(rows: pd.DataFrame, counted_by: list[str]) -> pd.Index:
    """The labels of the rows that belong to a second or later copy of their game.

    A game is there k times if each value of the columns `counted_by` occurs in it a multiple of
    k times. Of its rows that are alike, the first k-th are the first copy.
    """
    is_repeated = rows.duplicated(["game_id", *counted_by], keep=False)
    rows = rows[is_repeated.groupby(rows["game_id"]).transform("all")]
    if rows.empty:
        return rows.index
    counts = rows.groupby(["game_id", *counted_by], dropna=False).size()
    times = rows["game_id"].map(counts.groupby("game_id").agg(np.gcd.reduce))
    alike = rows[times > 1].groupby(list(rows), dropna=False)
    copy = alike.cumcount() * times // alike["game_id"].transform("size")
    return copy.index[copy > 0]


def report_copies(spare: pd.DataFrame, is_in_kept: np.ndarray, kept: str, report: Report) -> None:
    """Report the copies that were dropped, given which of their rows the one that was `kept` has.

    A second copy of the same game is no loss, but another game under the same id is left out.
    """
    rows = spare[["game_id", "file"]].assign(share=is_in_kept)
    copies = rows.groupby(["game_id", "file"], as_index=False).mean()
    same_game = copies["share"] > 0.5
    report.add(copies[same_game], "repaired", "game present twice", f"kept the {kept}")
    advice = f"kept the {kept}; give each its own id, or its own file name if it has none"
    report.add(copies[~same_game], "left out", "two games share an id", advice)


def first_copies(tables: list[pd.DataFrame], logged: pd.Index, report: Report) -> pd.DataFrame:
    """Stint tables as one, with the first game under each id, and none of a game that is split up.

    The `logged` games come first. A saved copy of one may be from before its score was corrected.
    """
    numbered = [table.assign(file=n) for n, table in enumerate(tables)]
    stints = joined(numbered, COLUMNS | {"file": int, IF_PARTIAL: "str"})
    copies = stints.groupby(["game_id", "file"])
    stints[_FINAL_SCORE] = copies[POINTS].transform("sum")
    # Copies that open in different periods are really parts of one game.
    openings = copies["period"].min().groupby("game_id").nunique()
    split = openings.index[openings > 1]
    report.add(split.to_frame(), "left out", "game split up", "put it in one file or sheet")
    stints = without(stints, split)

    is_spare = stints["file"] > stints.groupby("game_id")["file"].transform("min")
    spare = stints[is_spare]
    kept = stints[~is_spare]
    has_same_result = is_among(spare, kept, ["game_id", *SIDES, *_FINAL_SCORE])
    is_in_log = is_among(spare, kept[kept["game_id"].isin(logged)], ["game_id", *_STINT])
    report_copies(spare, has_same_result | is_in_log, "log, or else the first", report)
    return kept


def find_copies(
    stints: pd.DataFrame, logged: pd.Index, dated: pd.Index, report: Report
) -> pd.Series:
    """By id, the games that repeat most stints of a `logged` game, each with that game's id.

    Of two logs the longer is the original, and then one that the other files have `dated`. Games
    that come only from stint tables are not compared, since those may be timed too roughly to tell
    apart; and nor are two games to which the NBA has given an id each.
    """
    games = stints.groupby("game_id", sort=False)[[*POINTS, "home_events", "away_events"]].sum()
    has_league_id = games.index.to_series().str.fullmatch(LEAGUE_GAME_ID)
    if logged.empty or has_league_id.all():
        return pd.Series([], pd.Index([], "str"), "str")
    merits = {
        "is logged": games.index.isin(logged),
        "events": games["home_events"] + games["away_events"],
        "is known": games.index.isin(dated) | has_league_id,
        "has a short id": -games.index.str.len(),
    }
    best_first = pd.DataFrame(merits).sort_index().sort_values(list(merits), ascending=False).index
    standing = pd.Series(best_first.get_indexer(stints["game_id"]), stints.index)
    alike = [stints[column].round() for column in _STINT]
    best_holder = best_first[standing.groupby(alike).transform("min")]
    holders = stints[["game_id"]].assign(original=best_holder)
    shares = holders.groupby("game_id").value_counts(normalize=True).reset_index(name="share")
    pairs = shares[shares["share"] > 0.5]
    is_copy = (pairs["game_id"] != pairs["original"]) & pairs["original"].isin(logged)
    is_copy &= ~(pairs["game_id"].map(has_league_id) & pairs["original"].map(has_league_id))
    pairs = pairs[is_copy]

    report.findings = [without(rows, pairs["game_id"]) for rows in report.findings]
    report.add(pairs, "repaired", "game present twice", "it is game " + pairs["original"])
    points = games[POINTS].sum(axis=1)
    disagree = pairs["game_id"].map(points) != pairs["original"].map(points)
    unsure = pairs[disagree & pairs["game_id"].isin(logged)]
    advice = "kept this log, though " + unsure["game_id"] + " has another score; delete the older"
    report.add(unsure.assign(game_id=unsure["original"]), "doubtful", "copies differ", advice)
    return pairs.set_index("game_id")["original"]


def drop_partial_games(stints: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The stints without the games that lack a period, or part of one, and are to be left out."""
    if stints[IF_PARTIAL].isna().all():
        return stints
    periods = stints.groupby(["game_id", "period", IF_PARTIAL], as_index=False)["seconds"].sum()
    game = periods["game_id"]
    period = periods["period"]
    seconds = periods["seconds"]
    # The median length of the game's first four periods, or the higher of two.
    usual = game.map(seconds.where(period <= QUARTERS).groupby(game).quantile(0.5, "higher"))
    is_full = seconds.between(FULL_PERIOD * usual, usual / FULL_PERIOD) & (usual > 0)
    count = period.groupby(game).transform("size")
    is_last = ~game.duplicated(keep="last")

    # Regulation has the commonest number of full periods among the games with periods that long.
    full_periods = period.where(is_full).groupby(game).transform("max")
    full_periods = full_periods.replace(3, QUARTERS)  # No league plays thirds.
    minutes = (usual / 60).round()
    by_length = full_periods[is_last].groupby(minutes)
    regulation = minutes.map(by_length.agg(lambda numbers: numbers.mode().max()))
    is_regular = period <= regulation

    how_many = count.map("it has {} periods".format)
    how_long = seconds.map("the period lasts {:g} s".format)
    faults = [
        ("period missing", is_last & (count < period), how_many),
        ("log stops early", is_last & (period < regulation), how_many),
        ("period too short or too long", is_regular & ~is_full, how_long),
    ]
    is_partial = pd.Series(False, periods.index)
    for issue, is_faulty, detail in faults:
        # A game is reported for its first fault only.
        report.add(periods[is_faulty & ~is_partial], periods[IF_PARTIAL], issue, detail)
        is_partial |= game.isin(game[is_faulty])
    is_uneven = is_regular & ((seconds - usual).abs() > TIMING_SLACK)
    report.add(periods[is_uneven & ~is_partial], "doubtful", "periods differ in length", how_long)
    return without(stints, game[is_partial & (periods[IF_PARTIAL] == "left out")])


def report_gaps(stints: pd.DataFrame, lists: list[pd.DataFrame], report: Report) -> None:
    """Report the games that `lists`, such as box scores, leave undated, or alone know of.

    A list may reach beyond the games that were read: to games to come, to other seasons, or to
    every team of a division. Where most of it has no plays, only the followed teams' are named.
    """
    games = stints.drop_duplicates("game_id")[["game_id", "date"]]
    entries = joined(lists, {"game_id": "str", "player_id": "str", "date": "datetime64[s]"})
    if entries["date"].notna().any():
        undated = games[games["date"].isna()]
        report.add(undated, "doubtful", "no date", "only other games are given one")

    entries = entries.dropna(subset="game_id")
    day = entries.groupby("game_id")["date"].transform("first")
    is_beyond = (day < games["date"].min() - NEARBY) | (day > games["date"].max() + NEARBY)
    entries = entries[~is_beyond & ~(day >= pd.Timestamp.today().normalize())]
    has_log = entries["game_id"].isin(pd.concat([games, *report.findings])["game_id"].unique())
    missing = entries.loc[~has_log, ["game_id"]].drop_duplicates()
    if len(missing) > max(len(games), FEW_MISSING):
        is_followed = has_log.groupby(entries["player_id"]).transform("mean") > 0.5
        followed = missing["game_id"].isin(entries.loc[is_followed, "game_id"])
        others = f"{(~followed).sum():,} other games are in the box scores or lists of games"
        report.note("left out", "no plays", others)
        missing = missing[followed]
    report.add(missing, "left out", "no plays", "it is only in a box score or a list of games")


def report_stray_counts(counts: pd.DataFrame, box: pd.DataFrame, report: Report) -> None:
    """Report the counts that are not in the box, because their player is in none of the stints."""
    strays = counts[~is_among(counts, box, PLAYER_GAME) & (counts[COUNTS] > 0).any(axis=1)]
    detail = strays["player_id"] + " is in no stint of the game"
    report.add(strays, "left out", "counts without stints", detail)
