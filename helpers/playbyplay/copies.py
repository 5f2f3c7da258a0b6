"""Games that are there more than once: pasted twice into one table, or held by several files."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .schema import POINTS, Report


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
    report.add(spare[same_game], "repaired", "game present twice", f"kept the {kept} copy")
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


def join_stint_tables(parts: list[pd.DataFrame], report: Report) -> pd.DataFrame:
    """One table with the first copy of each game, and none of a game that is split up."""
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
        same_game = spare_scores.merge(kept_scores, "left", indicator=True)["_merge"] == "both"
        report_copies(spare_scores[["game_id"]], same_game, "first", report)
    return stints


def _split_games(kept: pd.DataFrame, spare: pd.DataFrame) -> pd.Series:
    """The ids whose copies open in different periods, and so are really parts of one game."""
    openings = spare.groupby(["game_id", "part"], as_index=False)["period"].min()
    kept_opening = openings["game_id"].map(kept.groupby("game_id")["period"].min())
    return openings.loc[openings["period"] != kept_opening, "game_id"].drop_duplicates()
