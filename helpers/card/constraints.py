"""The rules as an integer program, which finds some legal schedule or names the rules that clash.

A rule that forbids a player a move in some minute, such as an absence or a closed window, is a ban.
Every other rule is a linear constraint. The variables lie between 0 and 1, and come in four blocks:

plays[player, minute]    the player is on court
enters[player, minute]   the player comes on for that minute
uses[lineup, minute]     that listed lineup is on court; only if the game lists its lineups
stops[minute]            someone comes on for that minute; only if stoppages are limited
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import Bounds, OptimizeResult, milp

from .rules_in_force import UNNAMED, RulesInForce
from .situation import streaks

# What a player can be banned from in a minute. The first two also index a player's two moves.
SIT = 0
PLAY = 1
LEAVE = 2
ENTER = 3
KINDS_OF_BAN = 4

MAX_NODES = 300
"""The effort allowed to branch and bound. A limit on time would vary from machine to machine."""
MAX_SECONDS = 10
"""Only a backstop, for the rare program whose first node alone is slow."""
INFEASIBLE = 2
"""The status with which `milp` reports that no solution exists."""


# Bans


def bans_by_rule(rules: RulesInForce) -> dict[str, np.ndarray]:
    """{rule's name: (4, players, minutes) bool}: who may not SIT, PLAY, LEAVE or ENTER."""
    return dict([*_bans_on_named_players(rules), _window_bans(rules), *_streak_bans(rules)])


def no_bans(rules: RulesInForce) -> np.ndarray:
    """A new (4, players, minutes) array that bans nothing."""
    return np.zeros((KINDS_OF_BAN, rules.players, rules.minutes_left), bool)


def _ban(
    rules: RulesInForce, kind: int, players: ArrayLike = True, minutes: ArrayLike = True
) -> np.ndarray:
    """One kind of ban on a mask of players, in a mask of minutes (or of players × minutes)."""
    bans = no_bans(rules)
    bans[kind] = np.reshape(players, (-1, 1)) & minutes
    return bans


def _bans_on_named_players(rules: RulesInForce) -> Iterator[tuple[str, np.ndarray]]:
    roster = rules.roster
    minute = np.arange(rules.minutes_left)
    for name in rules.absent:
        yield f"{name} absent", _ban(rules, PLAY, roster.mask([name]))
    for name in rules.out_until_halftime:
        first_half = minute < rules.halftime
        yield f"{name} out until halftime", _ban(rules, PLAY, roster.mask([name]), first_half)
    for name, players, minutes in rules.calls:
        yield name, _ban(rules, SIT, players, np.isin(minute + rules.minutes_played, minutes))

    starters = roster.mask(rules.game.starters or ())
    closers = roster.mask(rules.closers)
    if rules.is_replanning:
        # The start is over, and a closer who has since left the game is excused.
        starters[:] = False
        closers &= ~rules.is_absent
    for name in roster.named(starters):
        yield f"{name} among the starters", _ban(rules, SIT, roster.mask([name]), minute == 0)
    is_closing = minute >= rules.minutes_left - rules.closing_minutes
    for name in roster.named(closers):
        yield f"{name} among the closers", _ban(rules, SIT, roster.mask([name]), is_closing)


def _window_bans(rules: RulesInForce) -> tuple[str, np.ndarray]:
    is_closed = ~rules.is_window
    if rules.vacancies:
        is_closed[0] = False
    bans = _ban(rules, LEAVE, minutes=is_closed) | _ban(rules, ENTER, minutes=is_closed)
    return "the substitution windows", bans


def _streak_bans(rules: RulesInForce) -> Iterator[tuple[str, np.ndarray]]:
    """What `min_stint` and `min_rest` mean at the two ends of the plan."""
    minute = np.arange(rules.minutes_left)
    too_late_for_a_stint = minute > rules.minutes_left - rules.min_stint
    if rules.is_replanning and rules.vacancies:  # A vacancy is filled however late it is.
        too_late_for_a_stint[0] = False
    late_entries = _ban(rules, ENTER, minutes=too_late_for_a_stint)

    # A stint or rest that is under way must reach its full length.
    grid = rules.situation.grid  # Without a record, none is taken to be under way.
    streak = streaks(grid)[:, None] + minute
    is_in_stint = rules.last_lineup & ~rules.must_sit_now & grid.any(axis=1)
    is_resting = ~rules.last_lineup & grid.any(axis=1)
    early_exits = _ban(rules, SIT, is_in_stint, streak < rules.min_stint)
    yield rules.name_of("min_stint"), late_entries | early_exits
    yield rules.name_of("min_rest"), _ban(rules, PLAY, is_resting, streak < rules.min_rest)


# Linear constraints


class Constraint(NamedTuple):
    """The rule low ≤ matrix @ variables ≤ high, with the name that messages give it."""

    name: str
    matrix: sparse.csr_array
    low: ArrayLike = -np.inf
    high: ArrayLike = np.inf


def coupling_constraints(rules: RulesInForce) -> Iterator[Constraint]:
    """The rules that tie players to one another, starting with the number on court.

    Each has a row for every minute, in order, or several such runs of rows.
    """
    each_minute = np.eye(rules.minutes_left)
    for name, weights, low, high in rules.lineup_rules():
        plays = _matrix(rules, each_minute, plays=weights)
        if low == 0 and high > 0:  # No count is negative, so the lower limit needs no row.
            yield Constraint(name, plays, high=high)
        else:
            yield Constraint(name, plays, low, high)
        holds_already = rules.last_lineup @ weights == 0
        if low == high == 0 and holds_already:
            # Implied, but it tightens the bound: those who play together come on together.
            yield Constraint(name, _matrix(rules, each_minute, enters=weights), 0, 0)

    name = f"max_swaps={rules.game.max_swaps}"
    if rules.game.break_swaps is not None:
        name += f" with break_swaps={rules.game.break_swaps}"
    swaps = _matrix(rules, each_minute, enters=np.ones(rules.players))
    yield Constraint(name, swaps, high=rules.swap_limits)
    if rules.max_stoppages is not None:
        own_stop = _matrix(
            rules, each_minute, enters=np.eye(rules.players), stops=-np.ones((rules.players, 1))
        )
        yield Constraint(UNNAMED, own_stop, high=0)

    listed = rules.listed_lineups.astype(float)
    if len(listed):
        # A player plays exactly when a lineup with that player is used, and one lineup is used.
        mismatch = _matrix(rules, each_minute, plays=np.eye(rules.players), uses=-listed.T)
        yield Constraint("the listed lineups", mismatch, 0, 0)
        in_use = _matrix(rules, each_minute, uses=np.ones(len(listed)))
        yield Constraint("the listed lineups", in_use, 1, 1)


def budget_constraints(rules: RulesInForce) -> Iterator[Constraint]:
    """The most substitutions, and the most stoppages: a row each, for the rest of the game."""
    counted = rules.is_substitution[None]
    substitutions, stoppages = rules.budgets
    entries = _matrix(rules, counted, enters=np.ones(rules.players))
    yield Constraint(rules.name_of("max_substitutions"), entries, high=substitutions)
    stops = _matrix(rules, counted, stops=np.ones(_widths(rules)["stops"]))
    yield Constraint(rules.name_of("max_stoppages"), stops, high=stoppages)


def minutes_constraints(rules: RulesInForce) -> Iterator[Constraint]:
    """Each player's fewest and most minutes, and his turn in each half."""
    whole_game = np.ones((1, rules.minutes_left))
    limits = zip(rules.roster.names, *rules.minutes_to_play, strict=True)
    for player, (name, fewest, most) in enumerate(limits):
        total = _matrix(rules, whole_game, plays=np.arange(rules.players) == player)
        if rules.equal_time:
            yield Constraint("equal_time", total, fewest, most)
            continue
        if fewest > 0:
            yield Constraint(f"min_minutes for {name} ({fewest:g} to play)", total, low=fewest)
        if most < rules.minutes_left:
            yield Constraint(f"max_minutes for {name} ({most:g} to play)", total, high=most)
    for half, is_owed in zip(rules.halves, rules.owed_a_turn.T, strict=True):
        in_half = _matrix(rules, half[None], plays=np.eye(rules.players))
        yield Constraint("each_half", in_half, low=is_owed.astype(float))


def streak_constraints(rules: RulesInForce) -> Iterator[Constraint]:
    """What it means to enter, the shortest stint and rest, and the longest stint.

    The first three are the minimum up-time and down-time inequalities of the unit commitment
    problem. Each has a row for every player and minute.
    """
    each_player = np.eye(rules.players)
    minute = np.arange(rules.minutes_left)
    lag = np.subtract.outer(minute, minute)  # How long before the row's minute the column's is.

    def entries_within(minutes: int) -> sparse.csr_array:
        return _matrix(rules, (lag >= 0) & (lag < minutes), enters=each_player)

    def played_ago(minutes: int) -> sparse.csr_array:
        return _matrix(rules, lag == minutes, plays=each_player)

    def known_ago(minutes: int) -> np.ndarray:
        """The constant that stands in for `played_ago` where that reaches before minute 0."""
        return np.outer(rules.last_lineup, minute < minutes).ravel().astype(float)

    # Whoever plays now, and did not a minute ago, enters.
    plays = played_ago(0)
    yield Constraint(UNNAMED, plays - played_ago(1) - entries_within(1), high=known_ago(1))
    # Whoever entered within the last min_stint minutes is still playing.
    yield Constraint(rules.name_of("min_stint"), entries_within(rules.min_stint) - plays, high=0)
    # Whoever played min_rest minutes ago cannot have left and come back since.
    rest = rules.min_rest
    returns = entries_within(rest) + played_ago(rest)
    yield Constraint(rules.name_of("min_rest"), returns, high=1 - known_ago(rest))

    if rules.max_stint is not None:
        # Whoever plays came on within the last max_stint minutes, unless he has been on since the
        # start of the half or of the plan, and that is recent enough.
        stints_now = rules.situation.stints[:, None]
        is_recent = stints_now + minute < rules.max_stint
        if rules.halftime:
            is_recent[:, rules.halftime :] = minute[: -rules.halftime] < rules.max_stint
        overstays = plays - entries_within(rules.max_stint)
        yield Constraint(rules.name_of("max_stint"), overstays, high=is_recent.ravel() * 1.0)
        # Entries must be real, or they could excuse a long stint.
        yield Constraint(UNNAMED, entries_within(1) + played_ago(1), high=1 - known_ago(1))
        yield Constraint(UNNAMED, entries_within(1) - plays, high=0)


def _widths(rules: RulesInForce) -> dict[str, int]:
    """The number of variables that each block has in a minute."""
    return {
        "plays": rules.players,
        "enters": rules.players,
        "uses": len(rules.listed_lineups),
        "stops": int(rules.max_stoppages is not None),
    }


def _matrix(
    rules: RulesInForce, over_minutes: np.ndarray, **weights: np.ndarray
) -> sparse.csr_array:
    """A row for each pair of a row of `weights` and a row of `over_minutes`.

    `weights` are named after their block of variables, and have a column for each of its players
    or lineups; other blocks get zeros. `over_minutes` has a column for each minute. A variable's
    coefficient is the product of the two.
    """
    widths = _widths(rules)
    given = {block: np.atleast_2d(each).astype(float) for block, each in weights.items()}
    rows = max(map(len, given.values()))
    blocks = [given.get(block, np.zeros((rows, width))) for block, width in widths.items()]
    return sparse.kron(sparse.csr_array(np.hstack(blocks)), over_minutes, "csr")


# Whether the rules can hold at all


def may_hold(rules: RulesInForce) -> bool:
    """Whether the rules can hold if players may be fractions, which shows most clashes at once."""
    return not FeasibilityProgram(rules).is_infeasible(integer=False)


def find_schedule(rules: RulesInForce) -> np.ndarray | None:
    """(players, minutes) bool: a legal schedule, whatever it is worth. None if none is found."""
    found = FeasibilityProgram(rules).solve(integer=True)
    if found.x is None:
        return None
    return found.x.reshape(-1, rules.minutes_left)[: rules.players] > 0.5


def any_schedule(rules: RulesInForce) -> np.ndarray:
    """The same, but if there is none, a ValueError names the rules that clash."""
    schedule = find_schedule(rules)
    if schedule is not None:
        return schedule
    program = FeasibilityProgram(rules)
    for integer in (False, True):
        if program.is_infeasible(integer):
            raise ValueError(
                f"With {rules.game.on_court} on court for {rules.minutes_left} minutes, "
                f"these rules cannot all hold: {'; '.join(program.clash(integer))}."
            )
    raise ValueError(
        "These rules are so tight that the search found neither a card nor a clash. "
        "Loosen the limits on minutes, stints or swaps."
    )


class FeasibilityProgram:
    """The rules as a program with no objective, in which any named rule can be left out."""

    def __init__(self, rules: RulesInForce) -> None:
        self.rules = rules
        kinds = (coupling_constraints, budget_constraints, minutes_constraints, streak_constraints)
        self.constraints = [constraint for kind in kinds for constraint in kind(rules)]
        self.bans = bans_by_rule(rules)

    def solve(self, integer: bool, without: Collection[str] = ()) -> OptimizeResult:
        """Look for a schedule `without` some rules. Unless `integer`, it may hold fractions."""
        rules = self.rules
        banned = no_bans(rules)
        for name, bans in self.bans.items():
            if name not in without:
                banned |= bans

        # Bans become bounds on the variables. LEAVE needs none: it is only ever banned with ENTER,
        # and then nobody can leave a lineup of fixed size.
        variables = self.constraints[0].matrix.shape[1]
        cells = rules.players * rules.minutes_left
        plays = slice(0, cells)
        enters = slice(cells, 2 * cells)
        low = np.zeros(variables)
        high = np.ones(variables)
        low[plays] = banned[SIT].ravel()
        high[plays] = ~banned[PLAY].ravel()
        high[enters] = ~banned[ENTER].ravel()

        is_integer = np.full(variables, integer)
        is_integer[enters] = False  # Whole values of `plays` decide them.
        kept = [each for each in self.constraints if each.name not in without]
        return milp(
            c=np.zeros(variables),
            integrality=is_integer,
            bounds=Bounds(low, high),
            constraints=[(each.matrix, each.low, each.high) for each in kept],
            options={"node_limit": MAX_NODES, "time_limit": MAX_SECONDS},
        )

    def is_infeasible(self, integer: bool, without: Collection[str] = ()) -> bool:
        """Whether the other rules are proven unable to hold together."""
        return self.solve(integer, without).status == INFEASIBLE

    def clash(self, integer: bool) -> Iterator[str]:
        """The names of a small set of rules that cannot hold, found by a deletion filter.

        Each rule is left out in turn, and stays out if the others still cannot hold.
        """
        left_out: list[str] = []
        for name in dict.fromkeys([*self.bans, *(each.name for each in self.constraints)]):
            if name == UNNAMED:
                continue
            if self.is_infeasible(integer, [*left_out, name]):
                left_out.append(name)
            else:
                yield name
