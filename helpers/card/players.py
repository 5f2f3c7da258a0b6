"""The subproblems of the Lagrangian relaxation: each player's best plan at given prices.

A player plans alone, earns the worth of each minute on court, and pays the prices for playing and
for coming on.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .bans import PLAY, SIT
from .rules import Rules
from .simplex import SimplexGrid
from .states import NEVER, PlayerStates
from .worth import Worth

MAX_TABLE_CELLS = 20_000_000
"""The grid is made coarser if the tables of values would outgrow this, which is 160 MB."""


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

    def __init__(self, rules: Rules, worth: Worth, grid_points: int, counts_minutes: bool) -> None:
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
