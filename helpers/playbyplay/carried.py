"""Lineups that follow from a box score's starters and the substitutions alone.

Most scoring programs outside the NBA log every change, also between periods. Where a team's
substitutions make one unbroken chain from tip-off, they say more than a period's plays can: they
name the player who does nothing in it. Other teams keep the lineups that `oncourt` found.
"""

import numpy as np
import pandas as pd

from .events import describe, moment_starts, run_starts
from .official import CLOCK_SLACK
from .oncourt import ACTS, ENTERS, LEAVES, PINNED, Court
from .schema import Report


def carry_lineups(
    court: Court, starters: pd.DataFrame, box_lines: pd.DataFrame, report: Report
) -> None:
    """Change `court` in place for each team whose chain is sound, so that it needs no repair.

    A play from the bench breaks a chain, unless the chain gives the box score's minutes.
    """
    if starters.empty:
        return
    game = court.events["game"].to_numpy()
    opens_game = run_starts(game)
    first_rows = np.flatnonzero(opens_game)
    place = opens_game.cumsum() - 1  # of each event's game, among these games

    def in_any_event(marked: np.ndarray) -> np.ndarray:
        """(sides, events) whether any event of the same game is marked."""
        return np.logical_or.reduceat(marked, first_rows, axis=1)[:, place]

    flips = court.named[LEAVES] ^ court.named[ENTERS]
    flips_so_far = np.bitwise_xor.accumulate(flips, axis=1)
    flips_before_game = (flips_so_far ^ flips)[:, first_rows]
    opening = _as_bits(court, starters)[:, game]
    chain = opening ^ flips_before_game[:, place] ^ flips_so_far

    # A player's going off and his substitute's coming on may be logged apart. The old five stand.
    row = np.arange(len(game))
    last_whole = np.maximum.accumulate(np.where(np.bitwise_count(chain) == 5, row, 0), axis=1)
    lineups = np.take_along_axis(chain, last_whole, axis=1)
    time = court.events["time"].to_numpy()
    is_stuck = (time - time[last_whole] > CLOCK_SLACK) | (game != game[last_whole])
    is_broken = is_stuck | _moves_the_wrong_way(court, chain) | (court.named[PINNED] != 0)

    from_bench = court.named[ACTS] & ~(chain | lineups) != 0
    is_doubted = in_any_event(from_bench) & ~_gives_minutes(court, lineups, box_lines)[:, game]
    is_sound = (opening != 0) & ~in_any_event(is_broken) & ~is_doubted
    court.lineups[is_sound] = lineups[is_sound]
    court.named[:, is_sound] = 0

    sides, rows = np.nonzero(from_bench & is_sound)
    where = court.where(rows, sides)
    detail = describe(where) + " → the lineup stands, as in the box score"
    report.add(where, "guessed", "play by a player on the bench", detail)


def _as_bits(court: Court, players: pd.DataFrame) -> np.ndarray:
    """(sides, games) the lineups that some players make, given their `game` and `player_id`."""
    listed = court.roster.merge(players[["game", "player_id"]])
    lineups = np.zeros((2, court.events["game"].max() + 1), np.int64)
    np.bitwise_or.at(lineups, (listed["side"], listed["game"]), 1 << listed["slot"].to_numpy())
    return lineups


def _moves_the_wrong_way(court: Court, chain: np.ndarray) -> np.ndarray:
    """(sides, events) whether the event's moment takes off an absent player, or the reverse."""
    opens_moment = moment_starts(court.events)
    first_rows = np.flatnonzero(opens_moment)
    after = chain[:, np.append(first_rows[1:], len(opens_moment)) - 1]
    leaves, enters = np.bitwise_or.reduceat(court.named[[LEAVES, ENTERS]], first_rows, axis=2)
    misplaced = (leaves & ~enters & after) | (enters & ~leaves & ~after)
    return (misplaced != 0)[:, opens_moment.cumsum() - 1]


def _gives_minutes(court: Court, lineups: np.ndarray, box_lines: pd.DataFrame) -> np.ndarray:
    """(sides, games) whether a team has a box score, and these lineups give all its minutes."""
    game = court.events["game"].to_numpy()
    played = np.zeros((2, game.max() + 1, court.roster["slot"].max() + 1))  # sides, games, slots
    for side, slot in np.ndindex(2, played.shape[2]):
        is_on = lineups[side] & (1 << slot) != 0
        played[side, :, slot] = np.bincount(game, court.durations * is_on)
    lines = court.roster.merge(box_lines[["game", "player_id", "seconds", "slack"]])
    gap = played[lines["side"], lines["game"], lines["slot"]] - lines["seconds"]
    is_close = (gap.abs() <= lines["slack"]).groupby([lines["side"], lines["game"]]).all()
    agrees = np.zeros(played.shape[:2], bool)
    agrees[is_close.index.get_level_values("side"), is_close.index.get_level_values("game")] = (
        is_close
    )
    return agrees
