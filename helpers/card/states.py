"""The rules that one player can keep alone, as a state machine with two moves: SIT and PLAY."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from .bans import ENTER, LEAVE, PLAY, SIT, bans_by_rule
from .rules import Rules

NEVER = -1e6
"""The value of a banned move. It stands for −inf, which a weight of zero would turn into NaN."""


class State(NamedTuple):
    """What the rules and the value model need to remember of a player, besides his minutes."""

    is_on_court: bool
    wait: int
    """The minutes that must pass before he may come on, or go off."""
    stint: int
    """The minutes that he has been on, since coming on or since halftime."""
    is_owed: bool
    """Whether some must play in each half, and he has not yet played in this one."""


class PlayerStates:
    """Every `State` that a player can reach, numbered, with the moves between them.

    Stints are counted up to the longest allowed, or without end if `values_stints`.
    """

    def __init__(self, rules: Rules, values_stints: bool) -> None:
        self.rules = rules
        teammates = _kept_together(rules)
        self.bans = _combined_bans(rules, teammates)
        """(4, players, minutes) bool: the bans of all the rules."""
        # Players who are kept together play the same minutes, so the tightest limits bind them all.
        fewest, most = rules.minutes_to_play
        self.fewest = np.where(teammates, fewest, 0).max(axis=1)
        self.most = np.where(teammates, most, np.inf).min(axis=1)

        longest_possible = rules.game.halftime or rules.game.length
        longest_valued = longest_possible - 1 if values_stints else 0
        longest_allowed = rules.max_stint or longest_possible
        self._has_max_stint = longest_allowed < longest_possible
        self._longest = longest_allowed if self._has_max_stint else longest_valued

        first = self._first_states()
        states = self._reachable_from(first)
        number = {state: place for place, state in enumerate(states)}
        self.size = len(states)
        self.first = np.array([number[state] for state in first])
        """(players,)."""
        self.is_on_court, self._wait, self.stint, self._is_owed = map(
            np.array, zip(*states, strict=True)
        )

        after = np.array([[number[self._after(s, move)] for s in states] for move in (SIT, PLAY)])
        self.following = np.tile(after, (rules.minutes_left, 1, 1))
        """(minutes, moves, states): the state after each move."""
        if rules.halftime:
            rested = np.array([number[self._after_halftime(state)] for state in states])
            self.following[rules.halftime - 1] = rested[after]

    def _first_states(self) -> list[State]:
        """Where each player stands now. Nobody waits, because `bans` finish what is under way."""
        rules = self.rules
        stints = rules.situation.stints.clip(max=self._longest).tolist()
        on_court = rules.last_lineup.tolist()
        owed = rules.owed_a_turn[:, 0].tolist()
        return [State(on, 0, *rest) for on, *rest in zip(on_court, stints, owed, strict=True)]

    def _after(self, state: State, move: int) -> State:
        plays = move == PLAY
        shortest = self.rules.min_stint if plays else self.rules.min_rest
        is_change = plays != state.is_on_court
        return State(
            is_on_court=plays,
            wait=shortest - 1 if is_change else max(state.wait - 1, 0),
            stint=min(state.stint + 1, self._longest) if plays else 0,
            is_owed=state.is_owed and not plays,
        )

    def _after_halftime(self, state: State) -> State:
        return state._replace(stint=0, is_owed=bool(self.rules.owed_a_turn.any()))

    def _reachable_from(self, first: list[State]) -> list[State]:
        found = set(first)
        frontier = found
        while frontier:
            following = {self._after(state, move) for state in frontier for move in (SIT, PLAY)}
            if self.rules.halftime:
                following |= set(map(self._after_halftime, frontier))
            frontier = following - found
            found = found | frontier
        return sorted(found)

    def penalties(self, bans: np.ndarray) -> np.ndarray:
        """(minutes, moves, players, states): NEVER where the move is illegal, and otherwise 0."""
        banned = bans.transpose(0, 2, 1)[..., None]  # (4, minutes, players, 1)
        must_wait = self._wait > 0
        cannot_sit = banned[SIT] | self.is_on_court & (banned[LEAVE] | must_wait)
        cannot_play = banned[PLAY] | ~self.is_on_court & (banned[ENTER] | must_wait)
        if self._has_max_stint:
            cannot_play |= self.stint == self._longest
        for half, is_owed in zip(self.rules.halves, self.rules.owed_a_turn.T, strict=True):
            last_minute = np.flatnonzero(half)[-1]
            cannot_sit[last_minute] |= np.outer(is_owed, self._is_owed)
        return NEVER * np.stack([cannot_sit, cannot_play], axis=1)


def _kept_together(rules: Rules) -> np.ndarray:
    """(players, players) bool: who always plays with whom, directly or through other pairs."""
    links = np.eye(rules.players)
    for group in rules.groups:
        links += np.outer(group, group)
    _, component = connected_components(links)
    return component == component[:, None]


def _combined_bans(rules: Rules, teammates: np.ndarray) -> np.ndarray:
    """Every rule's bans, and those that follow for players who are kept together."""
    bans = np.any(list(bans_by_rule(rules).values()), axis=0)
    for move in (SIT, PLAY):
        bans[move] = teammates @ bans[move]
    # A group changes as a whole, which takes a swap for each member. Minute 0 is exempt, because
    # the past may have split the group.
    group_sizes = teammates.sum(axis=1)
    too_few_swaps = group_sizes[:, None] > rules.swap_limits[1:]
    for change in (LEAVE, ENTER):
        bans[change, :, 1:] |= too_few_swaps
    return bans
