"""The lineups that need the fewest corrections to a period whose log contradicts itself.

This is Viterbi's algorithm, and its states are all the fives among the players whom the period
names. Each correction has a price. With cost[i, five] the least that it costs to have `five` on
court after event i,

    cost[i, five] = min over the five before of (cost[i - 1, before] + the price of that change)
                    + the price of the players who act at i and are not among the five.

Players and lineups are bits, as in `oncourt`.
"""

from collections import Counter
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from .events import describe
from .oncourt import ACTS, ENTERS, LEAVES, MAX_ROSTER, PINNED, Court, lowest_bit, slots_of
from .schema import Report

# The prices. One stray name is cheaper to disbelieve than a substitution is to invent; two are not.
UNSEEN_STARTER = 10  # a starter who never acts in the period
STRAY_NAME = 20  # a play by a player on the bench
WRONG_NAME = 24  # each name that is changed in a substitution
PHANTOM = 25  # a logged substitution that did not happen
UNLOGGED = 30  # a substitution that the log lacks
LIVE_BALL = 2  # extra, if that substitution is not at a stoppage
AGAINST_OVERRIDE = 10_000  # a five other than the one that the user gave

MOST_PLAYERS = 16
"""A period that names more is not repaired. 16 and two stand-ins make 8,568 fives."""
STAND_INS = [1 << slot for slot in range(MAX_ROSTER, MAX_ROSTER + 6)]
"""Bits for starters whom the period never names. `unmentioned` finds out who they were."""
STOPPAGES = ["substitution", "override", "foul", "technical", "stoppage", "free throw", "turnover"]


class Correction(NamedTuple):
    """A place where the repaired lineups depart from the log."""

    event: int
    """Counted from the start of the period."""
    status: str
    issue: str
    off: int = 0
    on: int = 0


def repair(court: Court, report: Report) -> None:
    """Mend `court.lineups` in place. A period that is past mending is left with nobody on court."""
    stopped = court.events["kind"].isin(STOPPAGES).to_numpy()
    clock = court.events["clock"].to_numpy()
    notes = []
    for side, period in np.argwhere(_contradicted(court)):
        rows = court.rows(period)
        named = court.named[:, side, rows].copy()
        _cancel_round_trips(named, clock[rows])
        players = [1 << slot for slot in slots_of(np.bitwise_or.reduce(named, axis=None))]
        if len(players) > MOST_PLAYERS:
            court.lineups[side, rows] = 0
            continue
        players += STAND_INS[: max(2, 6 - len(players))]  # It takes six to make a substitution.
        path = _cheapest_path(named, np.array(players), stopped[rows], clock[rows])
        path &= ~sum(STAND_INS)
        court.lineups[side, rows] = path[1:]
        for correction in _corrections(named, path):
            row = rows.start + correction.event
            outcome = _outcome(court, row, side, correction)
            notes.append((row, side, correction.status, correction.issue, outcome))
    if notes:
        found = pd.DataFrame(notes, columns=["row", "side", "status", "issue", "outcome"])
        where = court.where(found["row"].to_numpy(), found["side"].to_numpy())
        detail = describe(where) + " → " + found["outcome"]
        report.add(where, found["status"], found["issue"], detail)


def _contradicted(court: Court) -> np.ndarray:
    """(sides, periods) where the lineups cannot be right, or an override has the last word."""
    acts, leaves, enters, pinned = court.named
    after = court.lineups
    misplaced_players = (acts & ~after) | (leaves & after) | (enters & ~after) | pinned
    one_sided_swap = np.bitwise_count(leaves) != np.bitwise_count(enters)
    too_many = np.bitwise_count(after) > 5
    return court.in_any_event((misplaced_players != 0) | one_sided_swap | too_many)


def _cancel_round_trips(named: np.ndarray, clock: np.ndarray) -> None:
    """Drop the moves of a player who goes both on and off at one clock time, in either order."""
    swaps = np.flatnonzero(named[LEAVES] | named[ENTERS])
    new_clock = np.flatnonzero(np.diff(clock[swaps])) + 1
    for rows in np.split(swaps, new_clock):
        round_trips = Counter(named[LEAVES, rows].tolist()) & Counter(named[ENTERS, rows].tolist())
        for role in (LEAVES, ENTERS):
            players = named[role, rows].tolist()
            for player in round_trips.elements():
                players.remove(player)
            named[role, rows] = players + [0] * round_trips.total()


@cache
def _all_fives(players: int) -> tuple[np.ndarray, np.ndarray]:
    """(fives, players) who is in each five, and (fives, swaps) the fives one swap away from it."""

    def subsets(size: int) -> np.ndarray:
        groups = combinations(range(players), size)
        return np.array([sum(1 << player for player in group) for group in groups])

    fives = np.sort(subsets(5))
    members = fives[:, None] & (1 << np.arange(players)) != 0
    two_flipped = fives[:, None] ^ subsets(2)
    swapped = two_flipped[np.bitwise_count(two_flipped) == 5]
    return members, np.searchsorted(fives, swapped).reshape(len(fives), -1)


def _cheapest_path(
    named: np.ndarray, players: np.ndarray, stopped: np.ndarray, clock: np.ndarray
) -> np.ndarray:
    """(events + 1,) the lineup before the period's first event, and after each.

    `named` is (roles, events) for one side, and `players` holds the bit of each who may play.
    """
    members, neighbours = _all_fives(len(players))
    fives = members @ players
    itself = np.arange(len(fives))
    # (fives, swaps) who goes off and who comes on, on the way from each neighbour to the five
    goes_off = fives[neighbours] & ~fives[:, None]
    comes_on = fives[:, None] & ~fives[neighbours]

    ever_acts = np.bitwise_or.reduce(named[ACTS])
    cost = UNSEEN_STARTER * _count(fives & ~ever_acts)
    origins = []  # for each event, (fives,) the five before it on the cheapest way to each five
    for event, (acts, leaves, enters, pinned) in enumerate(named.T):
        if pinned:
            required = np.bitwise_or.reduce(named[PINNED, clock == clock[event]])
            origins.append(np.full(len(fives), cost.argmin()))
            cost = cost.min() + AGAINST_OVERRIDE * (fives != required)
            continue
        if leaves or enters:
            wrong_names = (goes_off != leaves).astype(int) + (comes_on != enters)
            by_swapping = cost[neighbours] + WRONG_NAME * wrong_names
            by_staying = cost + PHANTOM
        elif acts or stopped[event]:
            price = UNLOGGED if stopped[event] else UNLOGGED + LIVE_BALL
            by_swapping = cost[neighbours] + price
            by_staying = cost
        else:
            origins.append(itself)
            continue
        best_swap = by_swapping.argmin(axis=1)
        by_best_swap = by_swapping[itself, best_swap]
        origins.append(np.where(by_best_swap < by_staying, neighbours[itself, best_swap], itself))
        cost = np.minimum(by_staying, by_best_swap) + STRAY_NAME * _count(acts & ~fives)

    backwards = [cost.argmin()]
    for origin in reversed(origins):
        backwards.append(origin[backwards[-1]])
    return fives[backwards[::-1]]


def _count(players: np.ndarray) -> np.ndarray:
    return np.bitwise_count(players).astype(int)  # NumPy's own count is a byte, and would overflow.


def _corrections(named: np.ndarray, path: np.ndarray) -> list[Correction]:
    """Where a path of lineups departs from the log. There is at least one such place."""
    found = []
    for event, (acts, leaves, enters, pinned) in enumerate(named.T.tolist()):
        before, after = path[event : event + 2].tolist()
        off = before & ~after
        on = after & ~before
        if pinned:
            if pinned == lowest_bit(after):  # An override is five events, but one correction.
                found.append(Correction(event, "repaired", "override", on=after))
        elif off != leaves or on != enters:
            if not (leaves or enters):
                found.append(Correction(event, "guessed", "substitution missing", off, on))
            elif off or on:
                found.append(Correction(event, "guessed", "wrong name in a substitution", off, on))
            else:
                found.append(Correction(event, "repaired", "phantom substitution"))
        if acts & ~after:
            found.append(Correction(event, "guessed", "play by a player on the bench"))
    # If the path follows the log, then cancelling the round trips was the whole repair.
    return found or [Correction(0, "repaired", "substitutions out of order")]


def _outcome(court: Court, row: int, side: int, correction: Correction) -> str:
    """The correction in words, such as "Ann Ash off; Bea Birch on"."""
    moves = {"off": correction.off, "on": correction.on}
    words = [f"{court.names(row, side, who)} {way}" for way, who in moves.items() if who]
    return "; ".join(words) or "the lineup stands"
