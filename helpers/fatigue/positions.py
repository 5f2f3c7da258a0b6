"""Position rules, such as "two or three guards on court", as lineups and as linear constraints.

A player may be listed at several positions ("G/F"), but fills only one at a time. `can_fill` states
the rule. The solver takes it as a list of lineups, and the card's integer program as limits on
counts of players, which are derived from that list.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from ..checks import require_whole
from .squad import Squad, role_key

Positions = Mapping[str, tuple[int, int]]
"""The fewest and most on court at each position, such as {"G": (2, 3), "C": (0, 1)}."""


class CountLimit(NamedTuple):
    """The constraint fewest ≤ lineup @ group ≤ most, where a lineup is 1 for those on court."""

    group: np.ndarray
    """(players,): 1 for the players who are counted, and 0 for the rest."""
    fewest: int
    most: int


def check_limits(positions: Positions) -> None:
    """Refuse a limit that is not two whole numbers in order."""
    for position, limits in positions.items():
        if not isinstance(limits, list | tuple) or len(limits) != 2:
            raise ValueError('positions gives the fewest and most for each: {"G": [2, 3]}.')
        fewest, most = limits
        require_whole(f"The fewest at {position}", fewest, 0)
        require_whole(f"The most at {position}", most, fewest)


def _by_role(positions: Positions) -> Positions:
    """The same limits, with each position spelled as `Squad.roles` spells it."""
    return {role_key(position): limits for position, limits in positions.items()}


def require_known_positions(roster: Squad, positions: Positions) -> None:
    """Refuse a limit on a position that no player has, which is most likely a misspelling."""
    known = sorted(set().union(*roster.roles) - {""})
    for position in _by_role(positions):
        if not known:
            raise ValueError("The game has position rules, but the roster gives no positions.")
        if position not in known:
            raise ValueError(
                f"positions has a limit for {position}, which is no player's position. "
                f"The roster has {', '.join(known)}."
            )


def can_fill(roles: Sequence[set[str]], limits: Positions) -> bool:
    """Whether each player can take one of his `roles` so that every position is within limits."""
    for assignment in product(*roles):
        if all(fewest <= assignment.count(role) <= most for role, (fewest, most) in limits.items()):
            return True
    return False


def lineups_by_position(
    roster: Squad, positions: Positions, candidates: Iterable[Iterable[str]]
) -> list[Iterable[str]]:
    """The `candidates` that can fill the positions. It is an error if none can."""
    require_known_positions(roster, positions)
    roles = roster.roles
    limits = _by_role(positions)
    allowed = []
    for lineup in candidates:
        if can_fill([roles[player] for player in roster.indices(lineup)], limits):
            allowed.append(lineup)
    if not allowed:
        raise ValueError(f"No lineup from this roster meets the positions {positions}.")
    return allowed


def position_constraints(roster: Squad, positions: Positions, on_court: int) -> list[CountLimit]:
    """Limits on counts that a lineup of `on_court` meets exactly when it can fill the positions.

    By Hall's marriage theorem, two counts for each set of positions decide the matter: the players
    who must play within the set, and the players who can. Each count is held to the range that it
    takes over the allowed lineups. A limit is left out if it excludes no further lineup.
    """
    every_lineup = list(combinations(roster.names, on_court))
    allowed_names = set(lineups_by_position(roster, positions, every_lineup))
    is_allowed = [lineup in allowed_names for lineup in every_lineup]
    members = list(combinations(range(len(roster)), on_court))
    remaining = np.eye(len(roster), dtype=int)[members].sum(axis=1)  # (lineups, players)
    allowed = remaining[is_allowed]

    constraints = []
    for group in _hall_groups(roster.roles, sorted(_by_role(positions))):
        if len(remaining) == len(allowed):
            break
        allowed_counts = allowed @ group
        limit = CountLimit(group, allowed_counts.min(), allowed_counts.max())
        counts = remaining @ group
        passes = (limit.fewest <= counts) & (counts <= limit.most)
        if not passes.all():
            constraints.append(limit)
            remaining = remaining[passes]
    return constraints


def _hall_groups(roles: Sequence[set[str]], positions: Sequence[str]) -> Iterator[np.ndarray]:
    """For each set of positions, smallest first: who must play within it, and then who can."""
    for size in range(1, len(positions) + 1):
        for chosen in combinations(positions, size):
            yield np.array([own.issubset(chosen) for own in roles], int)
            yield np.array([not own.isdisjoint(chosen) for own in roles], int)


def limits_among(part: Squad, positions: Positions) -> Positions:
    """The limits on the positions that someone in `part` of a roster plays."""
    present = set().union(*part.roles)
    limits = {}
    for position, (fewest, most) in _by_role(positions).items():
        if position in present:
            limits[position] = (fewest, most)
        elif fewest:
            raise ValueError(f"positions asks for {fewest} at {position}, and nobody is available.")
    return limits
