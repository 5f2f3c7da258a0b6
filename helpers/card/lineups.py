"""The rules on who may be on court together, each as limits on a weighted count of players.

A lineup is a (players,) bool mask. Linear rules serve both the search, which filters lineups, and
the linear programs.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..fatigue.game import Game
from ..fatigue.positions import position_constraints
from ..fatigue.squad import Squad

UNNAMED = ""
"""The name of a rule that is part of the game itself, and so is never blamed for a clash."""
FULL_SIDE = 5
MOST_CENTRES = 2
KINDS = {
    **dict.fromkeys(["G", "PG", "SG", "GUARD", "POINT", "POINTGUARD", "1", "2"], "guard"),
    **dict.fromkeys(["F", "SF", "PF", "FORWARD", "W", "WING", "3", "4"], "forward"),
    **dict.fromkeys(["C", "CENTER", "CENTRE", "P", "POST", "5"], "centre"),
}
"""The three kinds of position, by the names that coaches type."""


class LineupRule(NamedTuple):
    """The rule low ≤ lineup @ weights ≤ high, with the name that messages give it."""

    name: str
    weights: np.ndarray
    low: float
    high: float

    def allows(self, lineups: np.ndarray) -> np.ndarray:
        """(lineups,) bool: which of (lineups, players) keep the rule."""
        counts = lineups @ self.weights
        return (self.low <= counts) & (counts <= self.high)


def every_lineup(players: int, on_court: int) -> np.ndarray:
    """(lineups, players) bool: each way to choose `on_court` players."""
    members = list(combinations(range(players), on_court))
    return np.eye(players)[members].sum(axis=1) > 0


def as_masks(roster: Squad, lineups: Iterable[Iterable[str]]) -> np.ndarray:
    """(lineups, players) bool from lists of names, sorted and without repeats."""
    return np.unique([roster.mask(names) for names in lineups], axis=0)


def size_rule(players: int, on_court: int) -> LineupRule:
    """Exactly `on_court` players are on court."""
    return LineupRule(UNNAMED, np.ones(players), on_court, on_court)


def together_rules(roster: Squad, groups: Iterable[np.ndarray]) -> Iterator[LineupRule]:
    """Each member of a group, given as a mask, plays exactly when the next member does."""
    for group in groups:
        name = " and ".join(roster.named(group)) + " together"
        members = np.eye(len(roster))[group]
        for next_minus_this in np.diff(members, axis=0):
            yield LineupRule(name, next_minus_this, 0, 0)


def apart_rules(roster: Squad, groups: Iterable[Sequence[str]]) -> Iterator[LineupRule]:
    """At most one member of a group, given by name, plays at a time."""
    for names in groups:
        yield LineupRule(" and ".join(names) + " apart", roster.mask(names).astype(int), 0, 1)


def one_of_rules(roster: Squad, groups: Iterable[Sequence[str]]) -> Iterator[LineupRule]:
    """At least one member of a group, given by name, plays at all times."""
    for names in groups:
        name = f"always one of {' or '.join(names)}"
        yield LineupRule(name, roster.mask(names).astype(int), 1, np.inf)


def position_rules(roster: Squad, game: Game) -> Iterator[LineupRule]:
    """The game's limits on positions, as limits on counts of players."""
    if game.positions:
        for limit in position_constraints(roster, game.positions, game.on_court):
            yield LineupRule("the positions", limit.group, limit.fewest, limit.most)


def balance_rules(roster: Squad, is_available: np.ndarray, on_court: int) -> Iterator[LineupRule]:
    """What any coach would ask of the positions, for a roster that gives them.

    A position that is blank or not known here can fill any place. A rule that would keep the only
    guard, or the only big player, on court all game is left out.
    """
    if roster.positions is None or on_court < FULL_SIDE:
        return
    kinds = [{KINDS.get(role, "any") for role in roles} for roles in roster.roles]
    can_guard = np.array([not own.isdisjoint({"guard", "any"}) for own in kinds])
    is_big = np.array([own != {"guard"} for own in kinds])
    is_centre = np.array([own == {"centre"} for own in kinds])
    for name, group in [("a guard on court", can_guard), ("a forward or centre on court", is_big)]:
        if (group & is_available).sum() > 1 and (~group & is_available).sum() >= on_court:
            yield LineupRule(name, group.astype(int), 1, np.inf)
    if (is_centre & is_available).sum() > MOST_CENTRES:
        yield LineupRule("at most two centres", is_centre.astype(int), 0, MOST_CENTRES)
