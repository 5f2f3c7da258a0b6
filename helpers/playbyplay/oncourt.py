"""Who is on court after every event, for all games at once.

Each player has one bit in his team's roster for the game, so a lineup is an integer. A period's
starters are those who act or leave before they come on. A substitution flips two bits, so
lineup[i] = starters XOR flips[0] XOR ... XOR flips[i]. Only the few periods where that contradicts
the log go on to `repair`, and those short of a starter to `silent`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .events import ON_COURT, starts
from .text import fullest

ACTS, LEAVES, ENTERS, PINNED = range(4)
MAX_ROSTER = 60


@dataclass
class Court:
    events: pd.DataFrame
    roster: pd.DataFrame
    """game, side, slot, player_id, player. Slots follow the order of the ids."""
    bits: np.ndarray
    """(4, 2, events): by role and side, the players that each event names."""
    lineups: np.ndarray
    """(2, events): the players on court just after each event."""
    bounds: np.ndarray
    """(periods + 1,): the first row of each period, and then the number of rows."""

    def __post_init__(self) -> None:
        self.person = np.zeros((self.events["game"].max() + 1, 2, MAX_ROSTER), int)
        """(games, 2, slots): rows of `roster`."""
        self.person[tuple(self.roster[["game", "side", "slot"]].to_numpy().T)] = self.roster.index

    def rows(self, period: int) -> slice:
        return slice(self.bounds[period], self.bounds[period + 1])

    def five(self, side: int, rows: np.ndarray) -> np.ndarray:
        """(rows, 5): rows of `roster` for the players on court, in the order of their ids."""
        left, slots = self.lineups[side, rows], []
        for _ in range(5):
            slots.append(np.bitwise_count((left & -left) - 1))
            left = left & (left - 1)
        game = self.events["game"].to_numpy()[rows]
        return self.person[game[:, None], side, np.stack(slots, axis=1)]

    def names(self, row: int, side: int, lineup: int) -> str:
        people = self.person[self.events["game"].iat[row], side, slots_of(lineup)]
        return ", ".join(self.roster["player"].take(people))

    def where(self, rows: np.ndarray, sides: np.ndarray | int) -> pd.DataFrame:
        """These events, each under the name of the team that a report is about."""
        found = self.events[["game", "game_id", "period", "clock", "text", "home", "away"]].take(
            rows
        )
        found = found.reset_index(drop=True)
        return found.assign(team=found["home"].where(np.zeros(len(rows)) == sides, found["away"]))


def slots_of(lineup: int) -> list[int]:
    return [slot for slot in range(int(lineup).bit_length()) if lineup >> slot & 1]


def mentions(events: pd.DataFrame) -> pd.DataFrame:
    """One row for each player that an event puts on court, takes off, or shows to be there."""
    kind, parts = events["kind"], []
    for number, swapped in (("1", LEAVES), ("2", ENTERS), ("3", -1)):
        kinds = [kind.isin(ON_COURT), kind == "substitution", kind == "override"]
        role = np.select(kinds, [ACTS, swapped, PINNED], -1)
        names = {f"id_{number}": "player_id", f"name_{number}": "player", f"side_{number}": "side"}
        part = events[["game", *names]].rename(columns=names).assign(role=role)
        parts.append(part[(role >= 0) & part["player_id"].notna()])
    return pd.concat(parts).reset_index(names="row")


def rosters(named: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Each game's players, and the roster row of each mention (-1 if his team is never stated).

    A player belongs to the side that most of his events give him.
    """
    code, ids = pd.factorize(named["player_id"], sort=True)
    person, keys = pd.factorize(named["game"].to_numpy() * len(ids) + code, sort=True)
    share = named["side"].groupby(person).mean()
    game, player = np.divmod(keys, max(len(ids), 1))
    roster = pd.DataFrame({"game": game, "side": share.round(), "player_id": ids[player]})
    name = fullest(named["player"], code)
    roster["player"] = name.take(player).set_axis(roster.index).fillna(roster["player_id"])
    roster["slot"] = roster.groupby(["game", "side"]).cumcount()
    kept = (roster["slot"] < MAX_ROSTER).to_numpy()
    roster = roster[kept].astype({"side": int, "slot": int}).reset_index(drop=True)
    return roster, np.where(kept, kept.cumsum() - 1, -1)[person]


def follow(events: pd.DataFrame, listed: pd.DataFrame) -> Court:
    """Lineups as the log tells them. `listed` adds the box scores' players to the rosters."""
    named = mentions(events)
    roster, person = rosters(
        pd.concat([listed, named], ignore_index=True) if len(listed) else named
    )
    person = person[len(listed) :]
    named, person = named[person >= 0], person[person >= 0]
    bits = np.zeros((4, 2, len(events)), np.int64)
    side, slot = roster[["side", "slot"]].to_numpy()[person].T
    np.bitwise_or.at(bits, (named["role"], side, named["row"]), 1 << slot)

    # At one clock time the order of events is loose: a player who is swapped then may shoot or
    # foul on either side of the swap, which says nothing that the swap does not.
    moment = starts(events["game"], events["period"], events["clock"])
    flips = bits[LEAVES] ^ bits[ENTERS]
    swapped = np.bitwise_or.reduceat(bits[LEAVES] | bits[ENTERS], np.flatnonzero(moment), axis=1)
    bits[ACTS] &= ~swapped[:, moment.cumsum() - 1]

    opening = starts(events["game"], events["period"])
    period, first = opening.cumsum() - 1, np.flatnonzero(opening)
    counted = (bits[named["role"], side, named["row"]] >> slot & 1) == 1
    named = named.assign(side=side, slot=slot, period=period[named["row"]])[counted]
    debuts = named.sort_values("row", kind="stable").drop_duplicates(["period", "side", "slot"])
    debuts = debuts[debuts["role"] != ENTERS]
    starters = np.zeros((2, len(first)), np.int64)
    np.bitwise_or.at(starters, (debuts["side"], debuts["period"]), 1 << debuts["slot"].to_numpy())
    flipped = np.bitwise_xor.accumulate(flips, axis=1)
    lineups = flipped ^ (starters ^ (flipped ^ flips)[:, first])[:, period]
    return Court(events, roster, bits, lineups, np.r_[first, len(events)])


def contradicted(court: Court) -> np.ndarray:
    """(2, periods): where the lineups cannot be right, or an override has the last word."""
    acts, leaves, enters, pinned = court.bits
    after = court.lineups
    wrong = (acts & ~after) | (leaves & after) | (enters & ~after) | pinned
    uneven = np.bitwise_count(leaves) != np.bitwise_count(enters)
    faults = (wrong != 0) | uneven | (np.bitwise_count(after) > 5)
    return np.logical_or.reduceat(faults, court.bounds[:-1], axis=1)
