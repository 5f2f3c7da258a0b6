"""The subproblems of the Lagrangian relaxation: each player's best plan at given prices.

A player plans alone, earns the worth of each minute on court, and pays the prices for playing and
for coming on. The rules that he can keep alone are a state machine with two moves, SIT and PLAY,
and his endurance is followed on a grid.
"""

from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .constraints import ENTER, LEAVE, PLAY, SIT, bans_by_rule
from .rules_in_force import RulesInForce
from .worth import Worth

NEVER = -1e6
"""The value of a banned move. It stands for −inf, which a weight of zero would turn into NaN."""

JUST_UNDER_ONE = 1 - 1e-13
"""Keeps a cumulative probability of 1 inside the last cell, whose corners are all on the grid."""

MAX_TABLE_CELLS = 20_000_000
"""The grid is made coarser if the tables of values would outgrow this, which is 160 MB."""


# The rules that one player can keep alone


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

    def __init__(self, rules: RulesInForce, values_stints: bool) -> None:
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


def _kept_together(rules: RulesInForce) -> np.ndarray:
    """(players, players) bool: who always plays with whom, directly or through other pairs."""
    links = np.eye(rules.players)
    for group in rules.groups:
        links += np.outer(group, group)
    _, component = connected_components(links)
    return component == component[:, None]


def _combined_bans(rules: RulesInForce, teammates: np.ndarray) -> np.ndarray:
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


# The grid of endurance


class SimplexGrid:
    """A regular grid over probability distributions, with linear interpolation between its points.

    They are the distributions over `levels` outcomes whose probabilities are multiples of
    1 / steps, where `steps` is the largest that gives at most `max_points`, and at least 1.

    Interpolation uses the Freudenthal triangulation, as in Lovejoy (1991). It works on coordinates:
    cumulative probabilities times `steps`, without the last one, which never varies.
    """

    def __init__(self, levels: int, max_points: int) -> None:
        dimensions = levels - 1
        steps = 1
        while dimensions and comb(steps + 1 + dimensions, dimensions) <= max_points:
            steps += 1
        self._steps = steps

        choices = combinations_with_replacement(range(steps + 1), dimensions)
        coordinates = np.array(list(choices), int)
        self.size = len(coordinates)
        self.points = np.diff(coordinates / steps, prepend=0, append=1)
        """(points, levels): the distributions on the grid."""

        # Read as digits in base steps + 1, a point's coordinates give its place in a look-up table.
        self._strides = (steps + 1) ** np.arange(dimensions)
        self._point_at = np.zeros((steps + 1) ** dimensions, int)
        self._point_at[coordinates @ self._strides] = np.arange(self.size)

    def corners(self, distributions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the points around each distribution, and weights that average them to it.

        The argument and both results are (..., levels).
        """
        cumulative = distributions[..., :-1].cumsum(axis=-1)
        coordinates = (cumulative * self._steps).clip(0, self._steps * JUST_UNDER_ONE)
        rounded_down = coordinates.astype(int)
        fractions = coordinates - rounded_down

        # The first corner has every coordinate rounded down. Each further corner rounds one more
        # of them up, starting from the largest fraction.
        largest_first = fractions.argsort(axis=-1, kind="stable")[..., ::-1]
        first_corner = (rounded_down @ self._strides)[..., None]
        offsets = np.concatenate([first_corner, self._strides[largest_first]], axis=-1)
        corners = self._point_at[offsets.cumsum(axis=-1)]

        sorted_fractions = np.take_along_axis(fractions, largest_first, axis=-1)
        weights = -np.diff(sorted_fractions, prepend=1, append=0)
        return corners, weights

    def interpolation_matrix(self, distributions: np.ndarray) -> sparse.csr_array:
        """The `corners` of (players, rows, levels) as a matrix with one block for each player.

        It is (players · rows, players · points), and turns values at the points into values at
        the distributions.
        """
        players, rows, levels = distributions.shape
        corners, weights = self.corners(distributions)
        block_starts = self.size * np.arange(players)
        columns = corners + block_starts[:, None, None]
        row_starts = np.arange(0, columns.size + 1, levels)
        shape = (players * rows, players * self.size)
        return sparse.csr_array((weights.ravel(), columns.ravel(), row_starts), shape)


# The dynamic programs


class Charges(NamedTuple):
    """What each player pays. Both arrays are (players, minutes)."""

    playing: np.ndarray
    entering: np.ndarray


class Plans(NamedTuple):
    """What the players do when each plans alone. Near ties are shared, so these are fractions."""

    profit: float
    """The worth of the plans less their charges, in total."""
    plays: np.ndarray
    """(players, minutes)."""
    enters: np.ndarray
    """(players, minutes)."""


def smooth_gain(gain: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """max(gain, 0) with its corner rounded off between ±`width`, and its slope.

    The result is never below max(gain, 0). The slope is the share of the time that the choice which
    brings this gain is taken.
    """
    share = gain * (0.5 / width)
    share += 0.5
    np.minimum(share, 1, out=share)
    np.maximum(share, 0, out=share)
    return share * (gain + width - width * share), share


class PlayerProblems:
    """Every player's dynamic program, solved for all players at once.

    A player is at a point of endurance, in one of the `PlayerStates`, and has played a count of the
    minutes left. Tables are (players, points, states, counts). Unless `counts_minutes`, the count
    stays at 0, and neither the limits on minutes nor `Worth.by_load` have a part here.

    Nobody observes the level of endurance, so a point is a probability distribution over the
    levels. The best value to go is a maximum of linear functions of that distribution, so it is
    convex. Interpolating it on a grid can therefore only overstate it (Lovejoy, 1991), and an upper
    bound that is built from it stays valid on any grid. With one level, the grid is one point.
    """

    def __init__(
        self, rules: RulesInForce, worth: Worth, grid_points: int, counts_minutes: bool
    ) -> None:
        self.rules = rules
        self.worth = worth
        self.counts_minutes = counts_minutes
        self.states = PlayerStates(rules, values_stints=bool(worth.by_stint.any()))

        highest = self._highest_count() if counts_minutes else 0
        self.counts = highest + 1
        count = np.arange(self.counts)
        self.next_count = np.array([count, np.minimum(count + 1, highest)])
        """(moves, counts): the count after each move."""
        self.by_count = np.zeros((rules.players, self.counts))
        self._at_the_end = np.zeros((rules.players, self.counts))
        if counts_minutes:
            self.by_count = np.pad(worth.by_load, ((0, 0), (0, 1)))[:, : self.counts]
            too_few = count < self.states.fewest[:, None]
            self._at_the_end += NEVER * (too_few | (count > self.states.most[:, None]))

        cells_per_point = rules.players * rules.minutes_left * self.states.size * self.counts
        levels = worth.by_level.shape[1]
        self.grid = SimplexGrid(levels, min(grid_points, MAX_TABLE_CELLS // cells_per_point))
        by_point = worth.by_level @ self.grid.points.T
        by_state = worth.by_stint[self.states.stint]
        self._rewards = (
            by_point[:, :, None, None] + by_state[:, None] + self.by_count[:, None, None]
        )
        self._backward = self._grid_transitions()
        self._forward = [[matrix.T for matrix in moves] for moves in self._backward]
        self.penalties = self.states.penalties(self.states.bans)
        self._steps = np.eye(self.states.size)[self.states.following].swapaxes(-1, -2)
        self._start = self._starting_mass()

    def _highest_count(self) -> int:
        """The count beyond which neither the limits nor the worth can tell a difference."""
        most = self.states.most
        minutes_left = self.rules.minutes_left
        matters = (most < minutes_left) | self.worth.in_points
        needed = max(self.states.fewest.max(), (most[matters] + 1).max(initial=0))
        return int(min(needed, minutes_left))

    def _grid_transitions(self) -> list[list[sparse.csr_array]]:
        """By minute and move, the matrix that carries values on the grid back over the minute."""
        kinds, kind_of_minute = np.unique(self.worth.transitions, axis=0, return_inverse=True)
        matrices = [
            [self.grid.interpolation_matrix(self.grid.points @ move) for move in kind]
            for kind in kinds
        ]
        return [matrices[kind] for kind in kind_of_minute]

    def _starting_mass(self) -> np.ndarray:
        """A table of each player's probability of being in each state at minute 0."""
        weights = self.grid.interpolation_matrix(self.worth.endurance[:, None]).sum(axis=0)
        on_points = weights.reshape(self.rules.players, self.grid.size)
        on_states = np.eye(self.states.size)[self.states.first]
        return on_points[:, :, None, None] * on_states[:, None, :, None]

    # Backward induction

    def values_to_go(self, charges: Charges, penalties: np.ndarray) -> list[np.ndarray]:
        """A table of the best value to go before each minute, and one for the end of the game.

        The table for minute m leaves out the counts above m, which nobody can have reached.
        """
        extras = self._extras(charges, penalties)
        to_go = [self._final_table()]
        for minute in reversed(range(self.rules.minutes_left)):
            to_go.append(np.maximum(*self._values_of_moves(minute, to_go[-1], extras)))
        return to_go[::-1]

    def profits(self, charges: Charges) -> np.ndarray:
        """(players,): the worth of each player's best plan, less its charges."""
        at_the_start = self.values_to_go(charges, self.penalties)[0]
        return (self._start * at_the_start).sum(axis=(1, 2, 3))

    def _extras(self, charges: Charges, penalties: np.ndarray) -> np.ndarray:
        """(minutes, moves, players, 1, states, 1): the terms that vary from minute to minute."""
        entry_fees = charges.entering.T[..., None] * ~self.states.is_on_court
        extras = penalties.copy()
        extras[:, PLAY] += (self.worth.by_clock - charges.playing).T[..., None] - entry_fees
        return extras[:, :, :, None, :, None]

    def _final_table(self) -> np.ndarray:
        return np.broadcast_to(self._at_the_end[:, None, None], self._rewards.shape)

    def _values_of_moves(
        self, minute: int, next_to_go: np.ndarray, extras: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Two tables: the value to go of sitting for this minute, and of playing it."""
        values = []
        for move in (SIT, PLAY):
            table = self._along_grid(self._backward[minute][move], next_to_go)
            table = table.take(self.states.following[minute, move], axis=2)
            if self.counts_minutes:
                table = table.take(self.next_count[move, : minute + 1], axis=3)
            table += extras[minute, move]
            values.append(table)
        sit, play = values
        play += self._rewards[..., : minute + 1]
        return sit, play

    def profits_by_total(self, charges: Charges) -> np.ndarray:
        """(players, counts): the best profit of a plan with exactly so many minutes.

        It goes forward through the game, which a grid of more than one point would not allow.
        """
        extras = self._extras(charges, self.penalties)
        so_far = np.full(self._rewards.shape, NEVER)
        so_far[np.arange(self.rules.players), 0, self.states.first, 0] = 0
        for minute, following in enumerate(self.states.following):
            if_sitting = so_far + extras[minute, SIT]
            if_playing = so_far + extras[minute, PLAY] + self._rewards
            so_far = np.full_like(so_far, NEVER)
            for state, (after_sitting, after_playing) in enumerate(following.T):
                sat = so_far[:, 0, after_sitting]
                np.maximum(sat, if_sitting[:, 0, state], out=sat)
                played = so_far[:, 0, after_playing, 1:]
                np.maximum(played, if_playing[:, 0, state, :-1], out=played)
        return so_far.max(axis=(1, 2)) + self._at_the_end

    # The plans, for the prices

    def plans(self, charges: Charges, smoothing: float) -> Plans:
        """Solve each player's program with `smooth_gain`, and follow its policy through the game.

        `plays` and `enters` are then the slopes of the profit in the charges, negated.
        """
        extras = self._extras(charges, self.penalties)
        to_go = self._final_table()
        policy = []
        for minute in reversed(range(self.rules.minutes_left)):
            sit, play = self._values_of_moves(minute, to_go, extras)
            gain, share = smooth_gain(play - sit, smoothing)
            to_go = sit + gain
            policy.append(share)

        mass = self._start
        by_state = []
        for minute, share in enumerate(reversed(policy)):
            playing = mass * share
            by_state.append(playing.sum(axis=(1, 3)))
            mass = self._moved(mass - playing, SIT, minute)
            mass += self._moved(playing, PLAY, minute)
        plays = np.stack(by_state, axis=1)  # (players, minutes, states)
        profit = float(np.vdot(self._start, to_go))
        return Plans(profit, plays.sum(axis=2), plays @ ~self.states.is_on_court)

    def _moved(self, mass: np.ndarray, move: int, minute: int) -> np.ndarray:
        """Where a table of probability stands after a minute of `move`."""
        spread = self._along_grid(self._forward[minute][move], mass)
        step = self._steps[minute, move]  # (state after, state before)
        if not self.counts_minutes:
            return (spread.reshape(-1, len(step)) @ step.T).reshape(mass.shape)
        next_counts = min(minute + 2, self.counts)
        return step @ spread @ np.eye(next_counts)[self.next_count[move, : minute + 1]]

    def _along_grid(self, matrix: sparse.sparray, table: np.ndarray) -> np.ndarray:
        """Apply a (players · points, players · points) matrix to a table's first two axes."""
        if self.grid.size == 1:
            return table
        return (matrix @ table.reshape(matrix.shape[1], -1)).reshape(table.shape)

    # What the search asks

    def rewards(
        self, minute: int, endurance: np.ndarray, states: np.ndarray, counts: np.ndarray
    ) -> np.ndarray:
        """(schedules, players): the exact worth of playing this minute."""
        worth = self.worth
        by_level = np.einsum("spl,pl->sp", endurance, worth.by_level)
        by_load = self.by_count[np.arange(self.rules.players), counts]
        by_stint = worth.by_stint[self.states.stint][states]
        return by_level + by_stint + by_load + worth.by_clock[:, minute]

    def next_endurance(self, endurance: np.ndarray, minute: int) -> np.ndarray:
        """(moves, schedules, players, levels): the exact endurance after each move."""
        by_player = endurance.swapaxes(0, 1)
        return (by_player @ self.worth.transitions[minute]).swapaxes(1, 2)

    def look_up(
        self, table: np.ndarray, endurance: np.ndarray, states: np.ndarray, counts: np.ndarray
    ) -> np.ndarray:
        """(..., players): a table's values, interpolated at (..., players, levels) endurance."""
        # One flat index is faster than an index on each of the table's four axes.
        everyone = np.arange(self.rules.players)
        at_first_point = everyone * table[0].size + states * table.shape[3] + counts
        if self.grid.size == 1:
            return table.take(at_first_point)
        corners, weights = self.grid.corners(endurance)
        cells_per_point = table[0, 0].size
        at_corners = table.take(at_first_point[..., None] + corners * cells_per_point)
        return np.vecdot(at_corners, weights)
