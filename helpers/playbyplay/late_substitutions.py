"""Move a substitution back to when it happened, where the scorer noticed it only later.

The sign is a play by a player on the bench, whose coming on is logged further down. That could as
well be a wrong name, which is what `repair` takes it for. So the box score must settle it.
"""

from functools import partial

import numpy as np
import pandas as pd

from .events import describe, rows_of_game
from .oncourt import ACTS, ENTERS, LEAVES, Court, slots_of
from .repair import STOPPAGES
from .schema import Report

_SWAP = [LEAVES, ENTERS]


def move_late_substitutions(court: Court, box_lines: pd.DataFrame, report: Report) -> None:
    """Mend the `court` in place, wherever that brings two players' minutes to the official ones."""
    if box_lines.empty:
        return
    roster = court.roster.merge(box_lines, "left", ["game", "player_id"])
    official = roster[["seconds", "slack"]].to_numpy(float)
    stopped = court.events["kind"].isin(STOPPAGES).to_numpy()
    misplaced = (court.named[ACTS] | court.named[ENTERS]) & ~court.lineups
    for side, period in np.argwhere(court.in_any_event(misplaced != 0)):
        rows = court.rows(period)
        named = court.named[:, side, rows]
        for logged in np.flatnonzero(named[_SWAP].all(axis=0)):
            stoppage = _earlier_place(named[:, : logged + 1], stopped[rows])
            if stoppage is None:
                continue
            swap = named[_SWAP, logged]
            as_logged = court.lineups[side, rows].copy()
            if not as_logged[logged] & swap[1]:  # His early play made him pass for a starter.
                as_logged ^= swap[1]
            moved = as_logged.copy()
            moved[stoppage:logged] ^= swap.sum()
            fits = partial(_fits, court, side, rows, swap, official)
            if fits(moved) and not fits(as_logged):
                court.lineups[side, rows] = moved
                named[_SWAP, stoppage] = swap
                named[_SWAP, logged] = 0
                where = court.where(rows.start + np.array([logged, stoppage]), side)
                detail = " → at ".join(describe(where))
                report.add(where[:1], "guessed", "substitution logged late", detail)


def _earlier_place(named: np.ndarray, stopped: np.ndarray) -> int | None:
    """The last stoppage before a substitute's first play from the bench, if he made one.

    `named` is (roles, events) for one side, from the period's start to his coming on. Between the
    stoppage and then, the player whom he replaces must not be seen.
    """
    acts, leaves, enters, pinned = named[:, :-1]
    leaver, substitute = named[_SWAP, -1]
    moves = leaves | enters | pinned
    last_move = np.flatnonzero(moves & (leaver | substitute)).max(initial=0)
    plays = last_move + np.flatnonzero(acts[last_move:] & substitute)
    if not len(plays):
        return None
    between = slice(last_move, plays[0])
    stoppages = last_move + np.flatnonzero(stopped[between] & (moves[between] == 0))
    if not len(stoppages) or (acts[stoppages[-1] + 1 :] & leaver).any():
        return None
    return int(stoppages[-1])


def _fits(
    court: Court,
    side: int,
    rows: slice,
    swap: np.ndarray,
    official: np.ndarray,
    lineups: np.ndarray,
) -> bool:
    """Whether two players' minutes are the box score's, given these `lineups` for one period.

    `official` is (roster rows, 2): each player's official seconds, and how far off they may be.
    """
    game = court.events["game"].iat[rows.start]
    whole_game = rows_of_game(court.events["game"], game)
    before = court.lineups[side, whole_game.start : rows.start]
    after = court.lineups[side, rows.stop : whole_game.stop]
    on_court = np.concatenate([before, lineups, after])[:, None] & swap != 0  # (events, 2)
    slots = [slots_of(player)[0] for player in swap]
    seconds, slack = official[court.roster_rows[game, side, slots]].T
    return bool((np.abs(court.durations[whole_game] @ on_court - seconds) <= slack).all())
