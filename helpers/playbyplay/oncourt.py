"""Who is on court after every event: the account that needs the fewest corrections to the log.

Most logs need none. A period's starters are those who act, or go off, before they come on. Each
player has one bit in his team's roster for the game, so a lineup is an integer, and a substitution
flips two of its bits. That gives all games at once:

    lineup[i] = starters XOR flips[0] XOR ... XOR flips[i]

Where that does not make five players who agree with the log, `_settle` weighs other accounts of
the team's game. Notebook 01 applies the first rule to one period, with plain sets.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from .events import (
    AWAY,
    HOME,
    ON_COURT,
    PLAYER_NUMBERS,
    describe,
    is_personal_foul,
    moment_starts,
    period_starts,
    rows_of_game,
)
from .players import CLOCK_SLACK, fullest_names
from .schema import Report

ACTS, LEAVES, ENTERS, PINNED = ROLES = range(4)
"""What an event says of a player: he is playing, goes off, comes on, or is in an override."""
_ROLE_IN_SUBSTITUTION = {1: LEAVES, 2: ENTERS}
MAX_ROSTER = 57
STAND_INS = [1 << slot for slot in range(MAX_ROSTER, 63)]
"""The spare bits of a signed 64-bit integer stand for starters whom a period never names."""

# The prices. One stray name is cheaper to disbelieve than a substitution is to invent; two are not.
UNSEEN_STARTER = 10  # a starter who never acts in the period
STRAY_NAME = 20  # a play by a player on the bench
WRONG_NAME = 24  # each name that is changed in a substitution
PHANTOM = 25  # a logged substitution that did not happen
UNLOGGED = 30  # a substitution that the log lacks
LIVE_BALL = 2  # extra, if that substitution is not at one of the `STOPPAGES`
AGAINST_OVERRIDE = 1_000_000  # a five other than the one that the user gave
TRUST_IN_NAMES = 10
"""Names are this much dearer to disbelieve in the account that doubts only the log's timing."""

STOPPAGES = ["substitution", "override", "foul", "technical", "stoppage", "free throw", "turnover"]
MOST_PLAYERS = 16
"""A period that names more is not searched. 16 and two stand-ins make 8,568 fives."""
FOUL_LIMIT = 6
"""The NBA's, for the games whose files state none."""
FROM_BENCH = "play by a player on the bench"


class Court(NamedTuple):
    """The events of many games, with the players that they name and the lineups that follow."""

    events: pd.DataFrame
    roster: pd.DataFrame
    """game, side, player_id, player, and any official `seconds` with their `slack`. It is sorted by
    the first three, and a player's `slot`, which is his bit, is his place in his team."""
    players: np.ndarray
    """(3, events) the row of `roster` for each event's first, second and third player, or -1."""
    lineups: np.ndarray
    """(sides, events) the players on court just after each event, as bits."""

    def five(self, side: int, rows: np.ndarray) -> np.ndarray:
        """(rows, 5) rows of `roster` for a side's players on court, in the order of their ids."""
        teams = 2 * self.roster["game"] + self.roster["side"]
        first_player = np.searchsorted(teams, 2 * self.events["game"].take(rows) + side)
        _, slots = np.nonzero(_unpack(self.lineups[side, rows], self.roster["slot"].max() + 1))
        return first_player[:, None] + slots.reshape(-1, 5)


def find_lineups(events: pd.DataFrame, lines: pd.DataFrame, report: Report) -> Court:
    """The court in those games where both sides have five throughout. The others are reported.

    `lines` are the official box scores, as `players.identify_players` gives them.
    """
    roster, players, named = _name_players(events, lines)
    lineups = _follow_substitutions(named, period_starts(events))

    game = events["game"].to_numpy()
    sides, rows = np.nonzero(_contradicts(named, lineups) | (_count(lineups) != 5))
    for side, number in sorted(set(zip(sides.tolist(), game[rows], strict=True))):
        span = rows_of_game(game, number)
        squad = roster[(roster["game"] == number) & (roster["side"] == side)]
        team = _Team(events[span], squad, named[:, side, span])
        lineups[side, span], findings = _settle(team, lineups[side, span])
        for row, *finding in findings:
            report.add(_about(team.events, [row], side), *finding)

    sides, rows = np.nonzero(_count(lineups) != 5)
    lost = _about(events, rows, sides)
    report.add(lost, "left out", "five players not found", "name them in an overrides file")
    kept = ~np.isin(game, game[rows])
    court = Court(events[kept].reset_index(drop=True), roster, players[:, kept], lineups[:, kept])

    first_rows = np.flatnonzero(period_starts(court.events))
    for side in (HOME, AWAY):
        starters = roster["player"].to_numpy()[court.five(side, first_rows)]
        where = _about(court.events, first_rows, side)
        report.add(where, "inferred", "starters of the period", list(map(", ".join, starters)))
    return court


def durations(events: pd.DataFrame) -> np.ndarray:
    """(events,) the seconds for which the lineups after each event stand."""
    since = np.where(period_starts(events), events["length"], events["clock"])
    return since - clock_at_next(events)


def clock_at_next(events: pd.DataFrame) -> np.ndarray:
    """(events,) the clock at the next event, or 0 after a period's last."""
    return np.roll(np.where(period_starts(events), 0, events["clock"]), -1)


def _about(
    events: pd.DataFrame, rows: np.ndarray | list[int], sides: np.ndarray | int
) -> pd.DataFrame:
    """The game, period and team that a report on some events and sides is about."""
    where = events[["game_id", "period", "home", "away"]].take(rows)
    return where.assign(team=np.where(sides == HOME, where["home"], where["away"]))


def _count(players: np.ndarray) -> np.ndarray:
    return np.bitwise_count(players).astype(int)  # NumPy's own count is a byte, and would overflow.


def _unpack(players: np.ndarray | int, slots: int = MAX_ROSTER) -> np.ndarray:
    """Bits as a last axis of ones and zeros."""
    return np.asarray(players)[..., None] >> np.arange(slots) & 1


# What the log says


def _name_players(
    events: pd.DataFrame, lines: pd.DataFrame
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The `roster` and `players` of a `Court`, and (roles, sides, events) who is named, as bits."""
    parts = [lines[["game", "player_id", "player", "side"]].assign(number=0)]
    for number in PLAYER_NUMBERS:
        roles = dict.fromkeys(ON_COURT, ACTS) | {"override": PINNED}
        if number in _ROLE_IN_SUBSTITUTION:
            roles["substitution"] = _ROLE_IN_SUBSTITUTION[number]
        columns = {
            f"id_{number}": "player_id",
            f"name_{number}": "player",
            f"side_{number}": "side",
        }
        part = events[["game", "kind", *columns]].rename(columns=columns).dropna(subset="player_id")
        role = part.pop("kind").map(roles)
        parts.append(part.assign(role=role, side=part["side"].where(role.notna()), number=number))
    mentions = pd.concat(parts)

    # A player is on the side that most mentions give him.
    people = mentions.groupby(["game", "player_id"])
    roster = people["side"].mean().round().reset_index().dropna().astype({"side": int})
    roster = roster.sort_values(["game", "side"])
    roster["slot"] = roster.groupby(["game", "side"]).cumcount()
    roster = roster[roster["slot"] < MAX_ROSTER]
    roster["player"] = roster["player_id"].map(fullest_names(mentions))
    who = roster.index.get_indexer(people.ngroup())
    roster = roster.merge(lines[["game", "player_id", "seconds", "slack"]], "left")

    mentions = mentions[["number", "role"]].assign(who=who)[len(lines) :]
    players = np.full((len(PLAYER_NUMBERS), len(events)), -1)
    players[mentions["number"] - 1, mentions.index] = mentions["who"]
    telling = mentions[mentions["role"].notna() & (mentions["who"] >= 0)]
    side, slot = roster[["side", "slot"]].to_numpy().T[:, telling["who"]]
    named = np.zeros((len(ROLES), 2, len(events)), np.int64)
    np.bitwise_or.at(named, (telling["role"].astype(int), side, telling.index), 1 << slot)

    # The order of the events that share a clock time is loose. A player's shot or foul may be on
    # either side of his substitution, and says nothing that the substitution does not.
    named[ACTS] &= ~_anyone_in(moment_starts(events), named[LEAVES] | named[ENTERS])
    return roster, players, named


def _anyone_in(opens: np.ndarray, players: np.ndarray) -> np.ndarray:
    """(sides, events) all the `players` of each event's group, given which events open a group."""
    return np.bitwise_or.reduceat(players, np.flatnonzero(opens), axis=1)[:, opens.cumsum() - 1]


def _follow_substitutions(named: np.ndarray, opens_period: np.ndarray) -> np.ndarray:
    """(sides, events) the lineups as the log tells them."""
    acts, leaves, enters, pinned = named
    flips = leaves ^ enters
    flipped_before = np.bitwise_xor.accumulate(flips, axis=1) ^ flips
    flipped_before ^= _anyone_in(opens_period, flipped_before * opens_period)  # in earlier periods
    starters = _anyone_in(opens_period, (acts | leaves | pinned) & ~flipped_before)
    return starters ^ flipped_before ^ flips


def _contradicts(named: np.ndarray, lineups: np.ndarray) -> np.ndarray:
    """Whether the lineup after each event cannot be right, or an override has the last word."""
    acts, leaves, enters, pinned = named
    misplaced_players = ((acts | enters) & ~lineups) | (leaves & lineups) | pinned
    return (misplaced_players != 0) | (_count(leaves) != _count(enters)) | (_count(lineups) > 5)


# Other accounts of a team's game


_Finding: TypeAlias = tuple[int, str, str, str]
"""The row, status, issue and detail of a place where an account goes beyond the log."""


class _Account(NamedTuple):
    """What may have happened in a team's game."""

    lineups: np.ndarray
    """(events,) the team's players on court after each event."""
    findings: list[_Finding]


@dataclass
class _Team:
    """One side of one game."""

    events: pd.DataFrame
    squad: pd.DataFrame
    """Its part of the roster."""
    named: np.ndarray
    """(roles, events) its players that each event names."""

    def unpack(self, players: np.ndarray | int) -> np.ndarray:
        """Bits as a last axis with a one or a zero for each of the squad."""
        return _unpack(players, len(self.squad))

    def seconds(self, lineups: np.ndarray) -> np.ndarray:
        """(squad,) each player's time on court."""
        return durations(self.events) @ self.unpack(lineups)

    def gaps(self, account: _Account) -> pd.Series:
        """How far an account is from each player's official seconds, where he has any."""
        return (self.seconds(account.lineups) - self.squad["seconds"]).abs()

    def fits(self, account: _Account) -> bool:
        """Whether an account gives all of the official minutes."""
        return not (self.gaps(account) > self.squad["slack"]).any()

    def quote(self, row: int) -> str:
        """An event's clock and text."""
        return describe(self.events[row : row + 1]).item()

    def finding(
        self, row: int, status: str, issue: str, outcome: str = "the lineup stands"
    ) -> _Finding:
        """A correction to an event, which is quoted before the outcome."""
        return row, status, issue, f"{self.quote(row)} → {outcome}"

    def in_words(self, **moves: int) -> str:
        """The players who go `off` and come `on`, as in "Ann Ash off; Bea Birch on"."""
        names = {way: self.squad["player"][self.unpack(who) == 1] for way, who in moves.items()}
        return "; ".join(f"{', '.join(who)} {way}" for way, who in names.items() if len(who))


def _settle(team: _Team, as_logged: np.ndarray) -> _Account:
    """The likeliest account, where the log is silent or contradicts itself.

    The prices say what to disbelieve, unless the box score knows better. Its minutes may show that
    every substitution is right, or else that every name is, and a substitution was logged late.
    """
    carried = _carry_from_tip_off(team)
    if carried and not carried.findings:
        return carried
    cheapest = _correct(team, as_logged, trust=1)
    if team.squad["seconds"].isna().all():
        return cheapest
    fitting = [account for account in (carried, cheapest) if account and team.fits(account)]
    if fitting:
        return min(fitting, key=lambda account: team.gaps(account).sum())
    retimed = _correct(team, as_logged, TRUST_IN_NAMES)
    return retimed if team.fits(retimed) else cheapest


def _carry_from_tip_off(team: _Team) -> _Account | None:
    """The account of the game's starters and substitutions alone, if they make an unbroken chain.

    Most scorers outside the NBA log the changes between periods too, so their chain also has the
    player who does nothing in a period.
    """
    acts, leaves, enters, pinned = team.unpack(team.named)
    time = team.events["time"].to_numpy()
    starters = acts[(team.events["kind"] == "starter") & (time == 0)].any(axis=0)
    chain = starters + (enters - leaves).cumsum(axis=0)  # (events, squad)
    is_whole = (chain.sum(axis=1) == 5) & np.isin(chain, [0, 1]).all(axis=1)

    # A player's going off and his substitute's coming on may be logged apart. The old five stand.
    last_whole = np.maximum.accumulate(np.where(is_whole, np.arange(len(time)), 0))
    if not is_whole[0] or pinned.any() or (time - time[last_whole] > CLOCK_SLACK).any():
        return None
    from_bench = np.flatnonzero((acts > np.maximum(chain, chain[last_whole])).any(axis=1))
    findings = [team.finding(row, "guessed", FROM_BENCH) for row in from_bench.tolist()]
    return _Account(chain[last_whole] @ (1 << team.squad["slot"].to_numpy()), findings)


def _correct(team: _Team, as_logged: np.ndarray, trust: int) -> _Account:
    """The cheapest account of each period. One that is past mending has nobody on court.

    The prices of disbelieving a name are multiplied by `trust`.
    """
    lineups = as_logged.copy()
    findings = []
    clock = team.events["clock"].to_numpy()
    is_stoppage = team.events["kind"].isin(STOPPAGES).to_numpy()
    openings = np.flatnonzero(period_starts(team.events))
    periods = [slice(*pair) for pair in pairwise([*openings, len(clock)])]
    for rows in periods:
        if _contradicts(team.named[:, rows], lineups[rows]).any():
            named = _without_round_trips(team.named[:, rows], clock[rows])
            path = _cheapest_path(named, clock[rows], is_stoppage[rows], trust)
            lineups[rows] = path[1:]
            if path.any():
                findings += _corrections(team, named, path, rows.start)
    for rows in periods:
        while finding := _add_silent_player(team, lineups, rows):
            findings.append(finding)
    return _Account(lineups, findings)


def _without_round_trips(named: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """`named`, without the moves of a player who goes both on and off at one clock time."""
    named = named.copy()
    for row in np.flatnonzero(named[LEAVES]):
        for back in np.flatnonzero((clock == clock[row]) & (named[ENTERS] == named[LEAVES, row]))[
            :1
        ]:
            # His substitute replaces the player whom he was to replace.
            named[ENTERS, back] = named[ENTERS, row]
            named[[LEAVES, ENTERS], row] = 0
    return named


@cache
def _all_fives(players: int) -> tuple[np.ndarray, np.ndarray]:
    """(fives, players) who is in each five, and (fives, swaps) the fives one swap away from it."""
    bits = 1 << np.arange(players)
    fives = np.sort(list(map(sum, combinations(bits, 5))))
    two_flipped = fives[:, None] ^ list(map(sum, combinations(bits, 2)))
    swapped = two_flipped[_count(two_flipped) == 5]
    return _unpack(fives, players), np.searchsorted(fives, swapped).reshape(len(fives), -1)


def _cheapest_path(
    named: np.ndarray, clock: np.ndarray, is_stoppage: np.ndarray, trust: int
) -> np.ndarray:
    """(events + 1,) one side's lineup before a period's first event, and after each.

    This is Viterbi's algorithm over all the fives among the players whom the period names. With
    cost[i, five] the least that it costs to have `five` on court after event i,

        cost[i, five] = min over the five before of (cost[i - 1, before] + the price of that change)
                        + the price of the players who act at i and are not among the five.
    """
    players = list(1 << np.flatnonzero(_unpack(named).any(axis=(0, 1))))
    if len(players) > MOST_PLAYERS:
        return np.zeros(len(clock) + 1, int)
    players += STAND_INS[: max(2, 6 - len(players))]  # It takes six to make a substitution.
    members, neighbours = _all_fives(len(players))
    fives = members @ players
    itself = np.arange(len(fives))
    # (fives, swaps) who goes off and who comes on, on the way from each neighbour to the five
    goes_off = fives[neighbours] & ~fives[:, None]
    comes_on = fives[:, None] & ~fives[neighbours]

    cost = UNSEEN_STARTER * _count(fives & ~np.bitwise_or.reduce(named[ACTS]))
    origins = []  # for each event, (fives,) the five before it on the cheapest way to each five
    for event, (acts, leaves, enters, pinned) in enumerate(named.T):
        origin = itself
        if pinned:
            required = np.bitwise_or.reduce(named[PINNED, clock == clock[event]])
            origin = np.full(len(fives), cost.argmin())
            cost = cost.min() + AGAINST_OVERRIDE * (fives != required)
        elif acts or leaves or enters or is_stoppage[event]:
            if leaves or enters:
                wrong_names = (goes_off != leaves).astype(int) + (comes_on != enters)
                price = trust * WRONG_NAME * wrong_names
                by_staying = cost + PHANTOM
            else:
                price = UNLOGGED if is_stoppage[event] else UNLOGGED + LIVE_BALL
                by_staying = cost
            by_swapping = cost[neighbours] + price
            best = itself, by_swapping.argmin(axis=1)
            origin = np.where(by_swapping[best] < by_staying, neighbours[best], itself)
            cost = np.minimum(by_staying, by_swapping[best])
            cost += trust * STRAY_NAME * _count(acts & ~fives)
        origins.append(origin)

    backwards = [cost.argmin()]
    for origin in reversed(origins):
        backwards.append(origin[backwards[-1]])
    return fives[backwards[::-1]] & ~sum(STAND_INS)


def _corrections(
    team: _Team, named: np.ndarray, path: np.ndarray, first_row: int
) -> list[_Finding]:
    """Where a period's path of lineups departs from the log. There is at least one such place."""
    found = []
    unlogged = {}  # by who goes off and who comes on, the findings of missing substitutions
    steps = zip(*named, path[:-1], path[1:], strict=True)
    for row, (acts, leaves, enters, pinned, before, after) in enumerate(steps, first_row):
        off = before & ~after
        on = after & ~before
        if pinned:
            # An override is five events but one correction, which the last of its players reports.
            if pinned > after - pinned:
                found.append(team.finding(row, "repaired", "override", team.in_words(on=after)))
        elif (off or on) and (off, on) != (leaves, enters):
            issue = "wrong name in a substitution" if leaves or enters else "substitution missing"
            found.append(team.finding(row, "guessed", issue, team.in_words(off=off, on=on)))
            if not (leaves or enters):
                unlogged[off, on] = found[-1]
        elif (off, on) != (leaves, enters):
            if earlier := unlogged.pop((leaves, enters), None):
                found.remove(earlier)
                moved = f"at {team.quote(earlier[0])}"
                found.append(team.finding(row, "guessed", "substitution logged late", moved))
            else:
                found.append(team.finding(row, "repaired", "phantom substitution"))
        if acts & ~after:
            found.append(team.finding(row, "guessed", FROM_BENCH))
    # If the path follows the log, then dropping the round trips was the whole repair.
    return found or [team.finding(first_row, "repaired", "substitutions out of order")]


def _add_silent_player(team: _Team, lineups: np.ndarray, rows: slice) -> _Finding | None:
    """If a period is short of five, add to `lineups` the likeliest of those it never mentions."""
    is_short = np.zeros(len(lineups), bool)
    is_short[rows] = _count(lineups[rows]) < 5
    is_known = team.unpack(lineups[is_short]).any(axis=0)
    # With nobody known, the log is too thin to guess from, and the game is left out.
    if not is_known.any():
        return None
    is_barred = team.squad["player_id"].isin(_disqualified(team.events[: rows.start]))
    available = team.squad.assign(played=team.seconds(lineups))[~is_known & ~is_barred]
    if available.empty:
        return None

    to_spare = available["seconds"] - available["played"] - durations(team.events) @ is_short
    has_the_time = to_spare > -available["slack"]
    if has_the_time.any():
        chosen = to_spare[has_the_time].abs().idxmin()
        status, grounds = "inferred", "the box score's minutes"
    else:
        available["was_on"] = team.unpack(lineups[max(rows.start - 1, 0)])[available["slot"]]
        chosen = available.nlargest(1, ["was_on", "played"]).index[0]
        status, grounds = "guessed", "who ended the last period and who played most"
    lineups[is_short] |= 1 << available.at[chosen, "slot"]
    detail = f"{available.at[chosen, 'player']}, by {grounds}"
    return rows.start, status, "player with no event in the period", detail


def _disqualified(events: pd.DataFrame) -> list[str]:
    """The ids of the players who foul out or are ejected in these events."""
    fouls = events["id_1"][is_personal_foul(events)].value_counts()
    limit = np.nan_to_num(events["foul_limit"].max(), nan=FOUL_LIMIT)
    ejected = events["id_1"][events["kind"] == "ejection"]
    return [*fouls.index[fouls >= limit], *ejected]
