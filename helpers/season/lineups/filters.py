"""Which stints a table counts: by team, situation, date and who was on court."""

import datetime as dt
from collections.abc import Iterable
from typing import TypedDict

import numpy as np
import pandas as pd

from ...checks import listed
from ...names import find_player
from ..order import dated_games, typed_day
from .sides import SLOTS, Sides


class Filters(TypedDict, total=False):
    """The filters that `lineup_table` describes. One that is None or left out lets all through."""

    garbage_time: bool | None
    clutch: bool | None
    playoffs: bool | None
    start: str | dt.date | None
    end: str | dt.date | None
    with_players: str | Iterable[str] | None
    without_players: str | Iterable[str] | None


def select(sides: Sides, team: str | None, filters: Filters) -> pd.DataFrame:
    """The rows of one team, or of all if `team` is None, that pass every filter."""
    known = list(Filters.__annotations__)
    for name in filters:
        if name not in known:
            raise TypeError(f"There is no filter {name!r}. The filters are {', '.join(known)}.")

    rows = sides.rows
    if team is not None:
        rows = rows[rows["team"] == sides.teams.get_loc(team)]
    is_kept = _chosen_games(sides.games, filters)[rows["game"]]
    is_kept &= _agrees(rows, "garbage_time", filters.get("garbage_time"))
    is_kept &= _agrees(rows, "clutch", filters.get("clutch"))
    is_kept &= _has_the_players(rows, sides, team, filters)
    return rows[is_kept]


def _agrees(table: pd.DataFrame, flag: str, wanted: object) -> np.ndarray:
    """Whether each row's `flag` is as wanted. Every row's is, if nothing is wanted."""
    if wanted is None:
        return np.ones(len(table), bool)
    if not isinstance(wanted, bool | np.bool_):
        raise ValueError(
            f"{flag} must be True (only that), False (all but that) or None; got {wanted!r}."
        )
    return table[flag].to_numpy() == wanted


def _chosen_games(games: pd.DataFrame, filters: Filters) -> np.ndarray:
    """(games,) whether each is in the stage and between the dates that were asked for."""
    playoffs = filters.get("playoffs")
    is_in_stage = _agrees(games, "playoffs", playoffs)
    if not is_in_stage.any():
        raise ValueError(
            f"By their ids, {'none' if playoffs else 'all'} of these games are playoff games. "
            "Leave out playoffs, or choose the games with start and end."
        )
    return is_in_stage & _is_between(games, filters.get("start"), filters.get("end"))


def _is_between(games: pd.DataFrame, start: object, end: object) -> np.ndarray:
    """(games,) whether each is from `start` to `end`, with both days included."""
    if start is None and end is None:
        return np.ones(len(games), bool)
    first = pd.Timestamp.min if start is None else typed_day("start", start)
    last = pd.Timestamp.max if end is None else typed_day("end", end)
    if first > last:
        raise ValueError(f"start, {first:%Y-%m-%d}, is after end, {last:%Y-%m-%d}.")

    dated = dated_games(games, "Choosing games by start or end")
    dates = dated["date"].dt.normalize()
    chosen = dated.index[dates.between(first, last)]
    if chosen.empty:
        raise ValueError(
            f"No game is between start and end: the games run from {dates.min():%Y-%m-%d} to "
            f"{dates.max():%Y-%m-%d}."
        )
    return games.index.isin(chosen)


def _has_the_players(
    rows: pd.DataFrame, sides: Sides, team: str | None, filters: Filters
) -> np.ndarray:
    """Whether each row has all of `with_players` on court, and none of `without_players`."""
    present = player_numbers(sides, team, filters.get("with_players"))
    absent = player_numbers(sides, team, filters.get("without_players"))
    in_both = [player for player in present if player in absent]
    if in_both:
        raise ValueError(f"{sides.people[in_both[0]]} is in both with_players and without_players.")
    if len(present) > len(SLOTS):
        raise ValueError(f"with_players names {len(present)} players, but only five play at once.")
    fives = rows[SLOTS].to_numpy()
    has_all = np.isin(fives, present).sum(axis=1) == len(present)
    return has_all & ~np.isin(fives, absent).any(axis=1)


def player_numbers(sides: Sides, team: str | None, typed: object) -> list[int]:
    """The different players whom some names or ids stand for. Each must have played for `team`."""
    teams = [] if team is None else [team]
    people = [find_player(name, sides.people, teams) for name in listed(typed)]
    for person in people:
        if team is not None and team not in person.teams:
            raise ValueError(f"{person} did not play for {team}.")
    return sorted({sides.people.index(person) for person in people})
