"""Games that are there more than once: pasted twice into one table, or held by several files.

A game is known by what happened in it, since its id may be only the name of its file.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .league_ids import LEAGUE_GAME_ID
from .schema import POINTS, Report

_STINT = ["start", "seconds", *POINTS, "home_frees_made", "away_frees_made"]
"""Two copies of a game agree in these for most stints, whatever they call its teams and players."""


def pasted_again(
    rows: pd.DataFrame, game: str, counted_by: Sequence[str], alike_in: Sequence[str]
) -> pd.Index:
    """The labels of the rows that belong to a second or later copy of their game.

    A game is there k times if each value of the columns `counted_by` occurs in it a multiple of
    k times. Of its rows that agree in the columns `alike_in`, the first k-th are the first copy.
    """
    counts = rows.groupby([game, *counted_by]).size()
    times = rows[game].map(counts.groupby(game).agg(np.gcd.reduce))
    pasted = rows[times > 1]
    alike = pasted.groupby([game, *alike_in], dropna=False)
    in_first_copy = alike[game].transform("size") / times[times > 1]
    return pasted.index[alike.cumcount() >= in_first_copy]


def report_copies(spare: pd.DataFrame, same_game: pd.Series, kept: str, report: Report) -> None:
    """Report the copies that were dropped, and say which was `kept`.

    A second copy of the same game is no loss, but another game under the same id is left out.
    """
    report.add(spare[same_game], "repaired", "game present twice", f"kept the {kept}")
    advice = f"kept the {kept}; give each its own id, or its own file name if it has none"
    report.add(spare[~same_game], "left out", "two games share an id", advice)


def first_copies(parts: list[pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The parts as one table, with each game from the first part that has it; and the other rows.

    The other rows gain the number of their `part`.
    """
    kept = []
    spare = []
    seen: set[str] = set()
    for number, part in enumerate(parts):
        again = part["game_id"].isin(seen)
        kept.append(part[~again] if again.any() else part)
        spare.append(part[again].assign(part=number))
        seen.update(part["game_id"].unique())
    return pd.concat(kept, ignore_index=True), pd.concat(spare)


def join_stint_tables(parts: list[pd.DataFrame], logged: pd.Index, report: Report) -> pd.DataFrame:
    """One table with the first game under each id, and none of a game that is split up.

    The `logged` games come first. A saved copy of one may be from before its score was corrected.
    """
    if len(parts) == 1:
        return parts[0]
    stints, spare = first_copies(parts)
    split = _split_games(stints, spare)
    if len(split):
        report.add(split.to_frame(), "left out", "game split up", "put it in one file or sheet")
        stints = stints[~stints["game_id"].isin(split)]
        spare = spare[~spare["game_id"].isin(split)]
    if len(spare):
        teams = ["game_id", "home", "away"]
        kept_scores = stints.groupby(teams, as_index=False)[POINTS].sum()
        spare_scores = spare.groupby(["part", *teams], as_index=False)[POINTS].sum()
        same_score = spare_scores.merge(kept_scores, "left", indicator=True)["_merge"] == "both"
        kept_stints = stints.loc[
            stints["game_id"].isin(logged), ["game_id", *_STINT]
        ].drop_duplicates()
        is_kept = spare.merge(kept_stints, "left", indicator=True).eval("kept = _merge == 'both'")
        share_kept = is_kept.groupby(["part", *teams])["kept"].mean().to_numpy()
        same_game = same_score | (share_kept > 0.5)
        report_copies(spare_scores[["game_id"]], same_game, "log, or else the first", report)
    return stints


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

    report.forget(pairs["game_id"])
    report.add(pairs, "repaired", "game present twice", "it is game " + pairs["original"])
    points = games[POINTS].sum(axis=1)
    disagree = pairs["game_id"].map(points) != pairs["original"].map(points)
    unsure = pairs[disagree & pairs["game_id"].isin(logged)]
    advice = "kept this log, though " + unsure["game_id"] + " has another score; delete the older"
    report.add(unsure.assign(game_id=unsure["original"]), "doubtful", "copies differ", advice)
    return pairs.set_index("game_id")["original"]


def _split_games(kept: pd.DataFrame, spare: pd.DataFrame) -> pd.Series:
    """The ids whose copies open in different periods, and so are really parts of one game."""
    openings = spare.groupby(["game_id", "part"], as_index=False)["period"].min()
    kept_opening = openings["game_id"].map(kept.groupby("game_id")["period"].min())
    return openings.loc[openings["period"] != kept_opening, "game_id"].drop_duplicates()
