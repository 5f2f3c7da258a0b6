"""The lineups that need the fewest corrections to a period whose log contradicts itself.

Viterbi's algorithm over every five of the players named:
cost[i, lineup] = (players who act at i from the bench) + min over the lineup before of
cost[i - 1, before] + (the price of that change, given what event i says).
"""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from .events import describe
from .oncourt import ACTS, ENTERS, LEAVES, MAX_ROSTER, PINNED, Court, contradicted, slots_of
from .schema import Report

# One stray name is cheaper to disbelieve than a substitution is to invent. Two are not.
UNSEEN_STARTER, STRAY_NAME, WRONG_NAME, PHANTOM, UNLOGGED, LIVE_BALL = 10, 20, 24, 25, 30, 2
OVERRULED = 10_000
MAX_PLAYERS = 16
SPARE_SLOTS = (1 << MAX_ROSTER, 2 << MAX_ROSTER)
"""Stand-ins for starters whom the period never names."""
_STOPS = ["substitution", "override", "foul", "technical", "stoppage", "free throw", "turnover"]


def repair(court: Court, report: Report) -> None:
    """Mend `court.lineups` in place. A period past mending is left empty."""
    stopped, clock = court.events["kind"].isin(_STOPS).to_numpy(), court.events["clock"].to_numpy()
    notes = []
    for side, period in np.argwhere(contradicted(court)):
        rows = court.rows(period)
        bits = court.bits[:, side, rows].copy()
        _net_swaps(bits, clock[rows])
        players = [1 << slot for slot in slots_of(np.bitwise_or.reduce(bits, axis=None))]
        if not 3 <= len(players) <= MAX_PLAYERS:
            court.lineups[side, rows] = 0
            continue
        path = _cheapest(bits, np.array([*players, *SPARE_SLOTS]), stopped[rows], clock[rows])
        path &= ~sum(SPARE_SLOTS)
        court.lineups[side, rows] = path[1:]
        found = _findings(bits, path) or [(0, "repaired", "substitutions out of order", 0, 0)]
        for step, status, issue, off, on in found:
            row = rows.start + step
            changes = ((court.names(row, side, off), "off"), (court.names(row, side, on), "on"))
            words = "; ".join(f"{who} {how}" for who, how in changes if who)
            notes.append((row, side, status, issue, words or "the lineup stands"))
    if notes:
        at, sides, statuses, issues, outcomes = map(np.array, zip(*notes, strict=True))
        where = court.where(at, sides)
        report.add(where, statuses, issues, describe(where) + " → " + pd.Series(outcomes))


def _net_swaps(bits: np.ndarray, clock: np.ndarray) -> None:
    """Cancel the players who go both on and off at one clock time, in whichever order."""
    swaps = np.flatnonzero(bits[LEAVES] | bits[ENTERS])
    for rows in np.split(swaps, np.flatnonzero(np.diff(clock[swaps])) + 1):
        off, on = (bits[role, rows].tolist() for role in (LEAVES, ENTERS))
        for player in list(off):
            if player in on:
                off.remove(player)
                on.remove(player)
        bits[LEAVES, rows], bits[ENTERS, rows] = (p + [0] * (len(rows) - len(p)) for p in (off, on))


@cache
def _graph(players: int) -> tuple[np.ndarray, np.ndarray]:
    """Every five as (fives, players) booleans, and the (fives, swaps) fives one swap from each."""
    codes = np.sort([sum(1 << i for i in five) for five in combinations(range(players), 5)])
    pairs = np.array([1 << i | 1 << j for i, j in combinations(range(players), 2)])
    reached = codes[:, None] ^ pairs
    near = np.searchsorted(codes, reached[np.bitwise_count(reached) == 5]).reshape(len(codes), -1)
    return (codes[:, None] >> np.arange(players) & 1).astype(bool), near


def _cheapest(
    bits: np.ndarray, players: np.ndarray, stopped: np.ndarray, clock: np.ndarray
) -> np.ndarray:
    """(events + 1,): the lineup before the first event and after each."""
    members, near = _graph(len(players))
    fives, every = members @ players, np.arange(len(members))
    changed = fives[near] ^ fives[:, None]
    going, coming = changed & fives[near], changed & fives[:, None]  # on the way from near
    unseen = fives & ~np.bitwise_or.reduce(bits[ACTS])
    cost, origins = UNSEEN_STARTER * np.bitwise_count(unseen).astype(int), []
    for step, (acts, leaves, enters, pinned) in enumerate(bits.T):
        origin = every
        if pinned:
            pins = np.bitwise_or.reduce(bits[PINNED, clock == clock[step]])
            origin = np.full(len(fives), cost.argmin())
            cost = cost.min() + OVERRULED * (fives != pins)
        elif acts or leaves or enters or stopped[step]:
            price = UNLOGGED + LIVE_BALL * (not stopped[step])
            if leaves or enters:
                price = WRONG_NAME * ((going != leaves).astype(int) + (coming != enters))
                cost, moved = cost + PHANTOM, cost[near] + price
            else:
                moved = cost[near] + price
            best = moved.argmin(axis=1)
            origin = np.where(moved[every, best] < cost, near[every, best], every)
            cost = np.minimum(cost, moved[every, best])
            cost += STRAY_NAME * np.bitwise_count(acts & ~fives).astype(int)
        origins.append(origin)
    path = [cost.argmin()]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return fives[path[::-1]]


def _findings(bits: np.ndarray, path: np.ndarray) -> list[tuple[int, str, str, int, int]]:
    """Where the path departs from the log: step, status, issue, players off, players on."""
    found = []
    for step, (acts, leaves, enters, pinned) in enumerate(bits.T.tolist()):
        before, after = path[step : step + 2].tolist()
        off, on = before & ~after, after & ~before
        if pinned:
            if pinned == after & -after:
                found.append((step, "repaired", "override", 0, after))
        elif (off, on) != (leaves, enters):
            if not leaves | enters:
                found.append((step, "guessed", "substitution missing", off, on))
            elif off | on:
                found.append((step, "guessed", "wrong name in a substitution", off, on))
            else:
                found.append((step, "repaired", "phantom substitution", 0, 0))
        if acts & ~after:
            found.append((step, "guessed", "play by a player on the bench", 0, 0))
    return found
