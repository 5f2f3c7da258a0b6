"""Who is on court after every event, for all games at once.

A period's starters are those who act, or go off, before they come on. Each player has one bit in
his team's roster for the game, so a lineup is an integer, and a substitution flips two of its bits:

    lineup[i] = starters XOR flips[0] XOR ... XOR flips[i]

Only the few periods in which that contradicts the log go on to `repair`, and those that are short
of a starter to `unmentioned`. Notebook 01 applies the same rule to one period, with plain sets.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from .events import HOME, KINDS, ON_COURT, PLAYER_NUMBERS, moment_starts, period_starts
from .spellings import fullest

ACTS, LEAVES, ENTERS, PINNED = ROLES = range(4)
"""What an event says of a player: he is playing, goes off, comes on, or is in an override."""
_NO_ROLE = -1
_ROLE_IN_SUBSTITUTION = {1: LEAVES, 2: ENTERS, 3: _NO_ROLE}
MAX_ROSTER = 57
"""A lineup is a signed 64-bit integer, and `repair` needs six spare bits of it."""


@dataclass
class Court:
    """The events of many games, with the players that they name and the lineups that follow."""

    events: pd.DataFrame
    roster: pd.DataFrame
    """game, side, player_id, player and slot, which is his bit. Slots follow the order of ids."""
    players: np.ndarray
    """(3, events) the row of `roster` for each event's first, second and third player, or -1."""
    named: np.ndarray
    """(roles, sides, events) the players that each event names, as bits."""
    lineups: np.ndarray
    """(sides, events) the players on court just after each event, as bits."""
    first_rows: np.ndarray
    """(periods,) the row of each period's first event. Periods are numbered across the games."""

    @cached_property
    def last_rows(self) -> np.ndarray:
        """(periods,) the row of each period's last event."""
        return np.append(self.first_rows[1:], len(self.events)) - 1

    @cached_property
    def durations(self) -> np.ndarray:
        """(events,) the seconds until the next event, or the period's end."""
        clock = self.events["clock"].to_numpy()
        next_clock = np.append(clock[1:], 0)
        next_clock[self.last_rows] = 0
        return clock - next_clock

    @cached_property
    def roster_rows(self) -> np.ndarray:
        """(games, sides, slots) the row of `roster` for the player in each slot."""
        rows = np.zeros((self.events["game"].max() + 1, 2, MAX_ROSTER), int)
        rows[self.roster["game"], self.roster["side"], self.roster["slot"]] = self.roster.index
        return rows

    def rows(self, period: int) -> slice:
        """The events of one period."""
        return slice(self.first_rows[period], self.last_rows[period] + 1)

    def in_any_event(self, marked: np.ndarray) -> np.ndarray:
        """(sides, periods) whether any event of the period is `marked`, of (sides, events)."""
        return np.logical_or.reduceat(marked, self.first_rows, axis=1)

    def five(self, side: int, rows: np.ndarray) -> np.ndarray:
        """(rows, 5) rows of `roster` for a side's players on court, in the order of their ids."""
        remaining = self.lineups[side, rows]
        slots = []
        for _ in range(5):
            lowest = lowest_bit(remaining)
            slots.append(np.bitwise_count(lowest - 1))  # the number of bits below it
            remaining = remaining ^ lowest
        game = self.events["game"].to_numpy()[rows]
        return self.roster_rows[game[:, None], side, np.stack(slots, axis=1)]

    def names(self, row: int, side: int, players: int) -> str:
        """The names of some players, given as bits, of one side in the game of an event."""
        game = self.events["game"].iat[row]
        return ", ".join(
            self.roster["player"].take(self.roster_rows[game, side, slots_of(players)])
        )

    def where(self, rows: np.ndarray, sides: np.ndarray | int) -> pd.DataFrame:
        """These events, each under the `team` of the side that a report on it is about."""
        columns = ["game", "game_id", "period", "clock", "text", "home", "away"]
        found = self.events[columns].take(rows).reset_index(drop=True)
        at_home = np.broadcast_to(sides, len(rows)) == HOME
        return found.assign(team=found["home"].where(at_home, found["away"]))


def slots_of(players: int) -> list[int]:
    """The slots whose bits are set."""
    return [slot for slot in range(int(players).bit_length()) if players & (1 << slot)]


def lowest_bit(players: np.ndarray) -> np.ndarray:
    """Each lineup with only its first player left in it."""
    return players & -players


def follow_substitutions(events: pd.DataFrame, box_lines: pd.DataFrame) -> Court:
    """The lineups as the log tells them. The players of `box_lines` join the rosters."""
    mentions = _mentions(events)
    everyone = pd.concat([box_lines, mentions], ignore_index=True) if len(box_lines) else mentions
    roster, roster_row = _rosters(everyone)
    roster_row = roster_row[len(box_lines) :]
    players = np.full((len(PLAYER_NUMBERS), len(events)), -1)
    players[mentions["number"] - 1, mentions["row"]] = roster_row
    named = _named(mentions, roster, roster_row, len(events))
    _forget_acts_beside_substitutions(named, moment_starts(events))

    opens_period = period_starts(events)
    first_rows = np.flatnonzero(opens_period)
    period = opens_period.cumsum() - 1
    starters = _starters(named, first_rows)

    # One running XOR serves all periods, once the flips before each period are taken back out.
    flips = named[LEAVES] ^ named[ENTERS]
    flips_so_far = np.bitwise_xor.accumulate(flips, axis=1)
    flips_before_period = flips_so_far[:, first_rows] ^ flips[:, first_rows]
    lineups = (starters ^ flips_before_period).take(period, axis=1) ^ flips_so_far
    return Court(events, roster, players, named, lineups, first_rows)


def _mentions(events: pd.DataFrame) -> pd.DataFrame:
    """One row for each player that an event names, with his `number` and `role` in it."""
    parts = []
    for number in PLAYER_NUMBERS:
        roles = dict.fromkeys(ON_COURT, ACTS)
        roles |= {"substitution": _ROLE_IN_SUBSTITUTION[number], "override": PINNED}
        role_of_kind = np.array([roles.get(kind, _NO_ROLE) for kind in KINDS], np.int8)
        role = role_of_kind[events["kind"].cat.codes]
        names = {f"id_{number}": "player_id", f"name_{number}": "player", f"side_{number}": "side"}
        part = events[["game", *names]].rename(columns=names).assign(role=role)
        parts.append(part[part["player_id"].notna()].assign(number=np.int8(number)))
    return pd.concat(parts).reset_index(names="row")


def _rosters(mentions: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Each game's players, and the roster row of each mention (-1 if his side is never stated).

    A player belongs to the side that most of his events give him. Only mentions with a role count.
    """
    has_role = mentions["role"] != _NO_ROLE
    player, ids = pd.factorize(mentions["player_id"], sort=True)
    # One integer for each pair of a game and a player is far faster to group by than the pair.
    pair, pairs = pd.factorize(mentions["game"].to_numpy() * len(ids) + player, sort=True)
    game_of_pair, player_of_pair = np.divmod(pairs, max(len(ids), 1))
    side = mentions["side"].where(has_role).groupby(pair).mean().round()
    roster = pd.DataFrame({"game": game_of_pair, "side": side, "player_id": ids[player_of_pair]})
    names = fullest(mentions["player"].where(has_role), player).take(player_of_pair)
    roster["player"] = names.set_axis(roster.index).fillna(roster["player_id"])
    roster["slot"] = roster.groupby(["game", "side"]).cumcount()

    has_slot = (roster["slot"] < MAX_ROSTER).to_numpy()
    roster = roster[has_slot].astype({"side": int, "slot": int}).reset_index(drop=True)
    roster_row_of_pair = np.where(has_slot, has_slot.cumsum() - 1, -1)
    return roster, roster_row_of_pair[pair]


def _named(
    mentions: pd.DataFrame, roster: pd.DataFrame, roster_row: np.ndarray, events: int
) -> np.ndarray:
    """(roles, sides, events) the players mentioned, as bits, given each mention's `roster_row`."""
    has_bit = (roster_row >= 0) & (mentions["role"] != _NO_ROLE).to_numpy()
    row = mentions["row"].to_numpy()[has_bit]
    role = mentions["role"].to_numpy()[has_bit]
    side = roster["side"].to_numpy()[roster_row[has_bit]]
    slot = roster["slot"].to_numpy()[roster_row[has_bit]]
    named = np.zeros((len(ROLES), 2, events), np.int64)
    np.bitwise_or.at(named, (role, side, row), 1 << slot)
    return named


def _forget_acts_beside_substitutions(named: np.ndarray, opens_moment: np.ndarray) -> None:
    """Clear what a player does at the clock time at which he is substituted.

    The order of such events is loose. His shot or foul may be listed on either side of the
    substitution, and says nothing that the substitution does not.
    """
    substituted = named[LEAVES] | named[ENTERS]
    by_moment = np.bitwise_or.reduceat(substituted, np.flatnonzero(opens_moment), axis=1)
    moment = opens_moment.cumsum() - 1
    named[ACTS] &= ~by_moment.take(moment, axis=1)


def _starters(named: np.ndarray, first_rows: np.ndarray) -> np.ndarray:
    """(sides, periods) the players whose first mention in the period is not their coming on."""
    entered_before = np.zeros_like(named[ENTERS])
    for first, end in pairwise([*first_rows, named.shape[-1]]):
        entries = named[ENTERS, :, first : end - 1]
        np.bitwise_or.accumulate(entries, axis=1, out=entered_before[:, first + 1 : end])
    playing = named[ACTS] | named[LEAVES] | named[PINNED]
    return np.bitwise_or.reduceat(playing & ~entered_before, first_rows, axis=1)
