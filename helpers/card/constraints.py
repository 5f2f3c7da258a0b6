"""The coach's rules as linear constraints, for the linear and integer programs.

The variables lie between 0 and 1, and come in four blocks:

plays[player, minute]    the player is on court
enters[player, minute]   the player comes on for that minute
uses[lineup, minute]     that listed lineup is on court; only if the game lists its lineups
stops[minute]            someone comes on for that minute; only if stoppages are limited
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .lineups import UNNAMED
from .rules import Rules


class Constraint(NamedTuple):
    """The rule low ≤ matrix @ variables ≤ high, with the name that messages give it."""

    name: str
    matrix: sparse.csr_array
    low: ArrayLike = -np.inf
    high: ArrayLike = np.inf


def all_constraints(rules: Rules) -> list[Constraint]:
    """Every rule that `bans_by_rule` does not already express."""
    kinds = (coupling_constraints, budget_constraints, minutes_constraints, streak_constraints)
    return [constraint for kind in kinds for constraint in kind(rules)]


def coupling_constraints(rules: Rules) -> Iterator[Constraint]:
    """The rules that tie players to one another, starting with the number on court.

    Each has a row for every minute, in order, or several such runs of rows.
    """
    each_minute = np.eye(rules.minutes_left)
    for name, weights, low, high in rules.lineup_rules:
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


def budget_constraints(rules: Rules) -> Iterator[Constraint]:
    """The most substitutions, and the most stoppages: a row each, for the rest of the game."""
    counted = rules.is_substitution[None]
    substitutions, stoppages = rules.budgets
    entries = _matrix(rules, counted, enters=np.ones(rules.players))
    yield Constraint(f"max_substitutions={rules.max_substitutions}", entries, high=substitutions)
    stops = _matrix(rules, counted, stops=np.ones(_widths(rules)["stops"]))
    yield Constraint(f"max_stoppages={rules.max_stoppages}", stops, high=stoppages)


def minutes_constraints(rules: Rules) -> Iterator[Constraint]:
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


def streak_constraints(rules: Rules) -> Iterator[Constraint]:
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
    yield Constraint(rules.stint_rule, entries_within(rules.min_stint) - plays, high=0)
    # Whoever played min_rest minutes ago cannot have left and come back since.
    rest = rules.min_rest
    returns = entries_within(rest) + played_ago(rest)
    yield Constraint(rules.rest_rule, returns, high=1 - known_ago(rest))

    if rules.max_stint is not None:
        # Whoever plays came on within the last max_stint minutes, unless he has been on since the
        # start of the half or of the plan, and that is recent enough.
        stints_now = rules.situation.stints[:, None]
        is_recent = stints_now + minute < rules.max_stint
        if rules.halftime:
            is_recent[:, rules.halftime :] = minute[: -rules.halftime] < rules.max_stint
        overstays = plays - entries_within(rules.max_stint)
        yield Constraint(f"max_stint={rules.max_stint}", overstays, high=is_recent.ravel() * 1.0)
        # Entries must be real, or they could excuse a long stint.
        yield Constraint(UNNAMED, entries_within(1) + played_ago(1), high=1 - known_ago(1))
        yield Constraint(UNNAMED, entries_within(1) - plays, high=0)


def _widths(rules: Rules) -> dict[str, int]:
    """The number of variables that each block has in a minute."""
    return {
        "plays": rules.players,
        "enters": rules.players,
        "uses": len(rules.listed_lineups),
        "stops": int(rules.max_stoppages is not None),
    }


def _matrix(rules: Rules, over_minutes: np.ndarray, **weights: np.ndarray) -> sparse.csr_array:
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
