"""What a format is written with: a `Feed`, the `Rows` of a file, and the steps that logs share.

A log's feed says what each of its rows is, in one of the words of `PLAYS`. The kind, detail and
worth of the event follow from that word.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from ...tables import Layout, Place, each, from_records
from ..cells import numbers
from ..events import AWAY, DETAILS, HOME, KIND, KINDS, REBOUNDS, standardize

_KIND_OF = {
    **dict.fromkeys(["two", "three"], "shot"),
    **dict.fromkeys([*REBOUNDS, "steal", "block", "jump ball"], "play"),
    **dict.fromkeys(["goes off", "comes on"], "substitution"),
    "assist": "note",
    "double foul": "foul",
}
_WORTH = {"free throw": 1, "technical free throw": 1, "two": 2, "three": 3}
PLAYS = pd.CategoricalDtype([*KINDS, *_KIND_OF])
"""A play is called by its kind, unless there is a more exact word for it."""
_CONTENT_WORDS = (
    r"(?i)[-_. ]?(?<![a-z])"
    r"(data|fiba|livestats|game|match|raw|pbp|play.?by.?play|box.?scores?|box|headers?)(?![a-z])"
)


@dataclass(frozen=True)
class Feed:
    """One kind of raw rows, and how to translate them."""

    gives: Literal["plays", "lines", "facts"]
    """The name among `registry.Parts` to which the rows belong."""
    layout: Layout
    translate: Callable[[pd.DataFrame], pd.DataFrame]
    """Takes the layout's columns as text, with `game_id` and the number of each row's `file`."""
    game_column: str = "game_id"
    """The column that says which game a row is of, in a table of many."""

    def rows(self, records: Sequence[Mapping[str, Any]], game_id: str, **same: Any) -> "Rows":
        """One game's rows, from JSON records or XML attributes, and the values that all share."""
        return Rows(self, from_records(self.layout, Place(game_id), records, same).columns, game_id)


@dataclass
class Rows:
    """The raw rows that one file or worksheet has for a feed."""

    feed: Feed
    cells: pa.Table
    """Stripped text, which is null where a cell is blank or absent."""
    game_id: str
    """The id for the rows that give none, which is often from the file's name."""
    file: int = 0
    """Shared by the parts of one file, since some feeds number their players only within it."""


def game_id_of_document(file: PurePath) -> str:
    """A file's name without the words that say what it holds, or else the nearest such folder's.

    So data-1976446.json and 1976446/data.json are one game, as are 7_Header.json and 7_pbp.json.
    """
    for name in (file.stem, *reversed(file.parent.parts)):
        if rest := re.sub(_CONTENT_WORDS, "", name).strip("-_. "):
            return rest
    return file.stem


# From a log's rows to the event table


def first_fit(patterns: Mapping[str, str], *columns: pd.Series, otherwise: Any = "stoppage") -> Any:
    """Each row's play: the first whose pattern is in its cells, joined by spaces, in any case."""

    def plays_of(words: pd.Series) -> pd.Series:
        fits = [
            compute.match_substring_regex(pa.array(words), pattern, ignore_case=True)
            for pattern in patterns.values()
        ]
        return pd.Series(np.select(fits, list(patterns), otherwise), dtype=PLAYS)

    cells = (pa.array(column, pa.large_string()) for column in columns)
    space = pa.scalar(" ", pa.large_string())
    words = compute.binary_join_element_wise(*cells, space, null_handling="replace")
    return each(pd.Series(words, columns[0].index, "str"), plays_of)


def kinds(plays: pd.Series) -> pd.Series:
    """The kind of event that each play is."""
    return each(plays, lambda distinct: distinct.astype("str").replace(_KIND_OF).astype(KIND))


def in_counted_order(rows: pd.DataFrame, counter: str) -> pd.DataFrame:
    """The rows by file and game, and within a game by the column that counts its plays."""
    game, _ = pd.factorize(rows["game_id"])
    order = np.lexsort((numbers(rows[counter]), game, rows["file"]))
    return rows.take(order).reset_index(drop=True)


def counted_on(rows: pd.DataFrame, in_regulation: pd.Series) -> pd.Series:
    """Each row's `period`, with overtimes numbered on from regulation, as not all files do."""
    period = numbers(rows["period"])
    overtime = period.where(rows["periodType"] == "OVERTIME")
    since_first = overtime - overtime.groupby(rows["file"]).transform("min")
    return (in_regulation + 1 + since_first).fillna(period)


def event_table(
    rows: pd.DataFrame, play: pd.Series, is_made: pd.Series, **columns: Any
) -> pd.DataFrame:
    """The events of some raw rows, with the other `columns` that `playbyplay.events` declares.

    Where a feed gives no `side`, the score shows it. Player 1 is by default on the play's side.
    """
    worth = each(play, lambda distinct: distinct.astype("str").map(_WORTH).fillna(0))
    events = rows[["file", "game_id"]].assign(
        play=play,
        kind=kinds(play),
        detail=play.cat.set_categories(DETAILS),
        worth=worth,
        points=worth * is_made,
        **columns,
    )
    if "side" not in events:
        events["side"] = _sides_by_score(events)
    events["side_1"] = events.get("side_1", events["side"])
    return standardize(events)


def _sides_by_score(events: pd.DataFrame) -> np.ndarray:
    """(events,) the home team is the one whose baskets raise the home lead."""
    game = [events["file"], events["game_id"]]
    lead = (events["home_score"] - events["away_score"]).groupby(game).ffill().fillna(0)
    change = lead - lead.groupby(game).shift(fill_value=0)
    points_for_home = np.sign(change) * events["points"]
    team_total = points_for_home.groupby([*game, events["team"]]).transform("sum")
    return np.select([team_total > 0, team_total < 0], [HOME, AWAY], np.nan)


def with_fiba_or_college_rules(
    events: pd.DataFrame, is_college: pd.Series | bool = False, applies: pd.Series | bool = True
) -> pd.DataFrame:
    """The events under the rules in which these two differ from the NBA, where that `applies`.

    A player's technical counts towards his five fouls. Its free throws are not labelled, so they
    are taken to be the opponents' first after it: one under FIBA's rules, which comes before those
    of any foul, and two in college. Box scores credit a free throw to the players who are on court
    as it is shot. Any feed that has such games also has some whose substitutions were not logged.
    """
    kind = events["kind"]
    is_technical = (kind == "technical") & applies
    run = (is_technical | kind.isin(["shot", "end"]) | ((kind == "foul") & is_college)).cumsum()
    offender = events["side"].where(is_technical).groupby(run).transform("first")
    is_reply = (kind == "free throw") & (events["side"] == 1 - offender)
    is_awarded = is_reply & (is_reply.groupby(run).cumsum() <= 1 + is_college)
    return events.assign(
        kind=kind.mask(is_awarded, "technical free throw"),
        detail=events["detail"].mask(is_technical & events["id_1"].notna(), "personal"),
        credit_at_shot=applies,
        may_lack_substitutions=True,
    )


def pair_substitutions(events: pd.DataFrame) -> pd.DataFrame:
    """Join "goes off" and "comes on": at each moment, a team's first off with its first on.

    A pair takes the place of its earlier row. A row without a partner stays one-sided.
    """
    moment = ["file", "game_id", "period", "clock", "team"]
    moves = events[events["play"].isin(["goes off", "comes on"])].reset_index(names="row")
    moves["pair"] = moves.groupby([*moment, "play"], dropna=False).cumcount()
    place = moves.groupby([*moment, "pair"], dropna=False)["row"].transform("min")
    moves = moves.set_index(place)
    off = moves[moves["play"] == "goes off"]
    on = moves[moves["play"] == "comes on"]
    pairs = events.loc[place.unique()]
    pairs = pairs.assign(
        id_1=off["id_1"],
        name_1=off["name_1"],
        id_2=on["id_1"],
        name_2=on["name_1"],
        side_2=pairs["side_1"],
    )
    pairs["text"] = "SUB: " + pairs["name_2"].fillna("?") + " FOR " + pairs["name_1"].fillna("?")
    return pd.concat([events.drop(moves["row"]), pairs]).sort_index()
