"""An integer program whose solutions are schedules, and how HiGHS solves it.

A player's game is a chain of *spells*: shifts on court, and rests on the bench between them. There
is a variable for every spell that he could have, so a rule on their lengths is linear, and so is
whatever a spell is worth. Nothing here knows any rule of basketball.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import OptimizeResult, linprog

MAX_NODES = 300
"""The effort allowed to branch and bound. A limit on time would vary from machine to machine."""
INTERIOR_POINT = "highs-ipm"
"""A method for relaxations that is not slowed by ties, but may fail to prove that none exists."""


class Firmness(IntEnum):
    """Rules give way in this order."""

    WISH = 0
    """It may always be broken, at its price."""
    STAMINA = 1
    """Advice on the longest stint and the end of the bench, which a short squad cannot keep."""
    ADVICE = 2
    STATED = 3
    GAME = 4


class Rule(NamedTuple):
    """The constraint rows @ variables ≤ most."""

    name: str
    """In a coach's words. A rule with no name is never mentioned."""
    rows: sparse.sparray
    most: ArrayLike = 0
    firmness: Firmness = Firmness.STATED
    price: float = 50
    """Of each unit by which it is broken, when it may be."""
    is_budget: bool = False
    """Whether it limits the changes of the whole game, which a card often keeps unasked."""
    switches: sparse.sparray | None = None
    """The rows' terms in any further variables, each 0 or 1, that only this rule needs."""
    switched_by: Callable[[np.ndarray], np.ndarray] | None = None
    """Their values under a schedule."""

    def excess(self, variables: np.ndarray, schedule: np.ndarray) -> float:
        """By how much a schedule, whose `variables` these are, breaks the rule."""
        sums = self.rows @ variables
        if self.switched_by:
            sums += self.switches @ self.switched_by(schedule)
        return (sums - self.most).clip(min=0).sum().round(6)


class Spells:
    """The variables. Each player has the same ones, in five blocks:

    cold, warm   a shift from `start` to `stop`. He plays it cold, warm or as a mix of the two
    rest         a rest from `start` to `stop`
    minute       he is on court in the minute at `start`
    total        he plays `length` minutes in all

    Times count from the first minute that is still to be played. `on_court` is who is on before it.
    An array of *cells* has an entry for each player and variable, or can be broadcast to that.
    """

    def __init__(self, on_court: np.ndarray, minutes: int) -> None:
        self.players = len(on_court)
        self.minutes = minutes
        starts, stops = np.triu_indices(minutes + 1, 1)
        times = np.arange(minutes + 1)
        self.start = np.concatenate([starts, starts, starts, times[:-1], 0 * times])
        self.stop = np.concatenate([stops, stops, stops, times[1:], times])
        self.length = self.stop - self.start
        block = np.repeat(range(5), [len(starts)] * 3 + [minutes, minutes + 1])
        self.is_cold, self.is_warm, self.is_rest, self.is_minute, self.is_total = (
            block == each for each in range(5)
        )
        self.is_shift = self.is_cold | self.is_warm
        self.is_spell = self.is_shift | self.is_rest
        self.goes_on = (self.start == 0) & np.where(on_court[:, None], self.is_shift, self.is_rest)
        """The cells of the spells that continue the one under way."""
        self.shape = self.goes_on.shape

        self.plays = self.by_minute(self.is_minute)
        self.enters = self.by_minute(self.is_shift & ~self.goes_on)
        self.changes = self.by_minute(self.is_spell & ~self.goes_on)
        self.totals = self.by_player(self.is_total * self.length)

    def split_at(self, time: float) -> tuple[np.ndarray, np.ndarray]:
        """The minutes of each spell before and after `time`. A spell that starts later is whole."""
        after = np.where(self.start < time, (self.stop - time).clip(min=0), 0).astype(int)
        return self.length - after, after

    def overlaps(self, grid: np.ndarray) -> np.ndarray:
        """How many of (..., minutes) bool each spell covers."""
        so_far = running_sums(grid).astype(np.int16)  # Small numbers are quicker to gather.
        return so_far[..., self.stop] - so_far[..., self.start]

    def only_at(self, times: ArrayLike) -> np.ndarray:
        """The cells of the schedules that change nobody but now and at these times."""
        ends = np.append([0, self.minutes], times)
        is_timely = np.isin(self.start, ends) & np.isin(self.stop, ends)
        return is_timely | self.is_minute | self.is_total & (self.length % np.gcd.reduce(ends) == 0)

    def by_player(self, cells: np.ndarray) -> sparse.csr_array:
        """A row for each player: his variables, weighted by the cells."""
        return self._rows(cells, 0 * self.start, 1)

    def by_minute(self, cells: np.ndarray) -> sparse.csr_array:
        """A row for each player and minute, with those of the cells that start then."""
        return self._rows(cells, self.start, self.minutes)

    def ending(self, cells: np.ndarray) -> sparse.csr_array:
        """The same, with those that stop as that minute begins."""
        return self._rows(cells * (self.stop < self.minutes), self.stop, self.minutes)

    def _rows(self, cells: np.ndarray, places: np.ndarray, rows: int) -> sparse.csr_array:
        cells = np.broadcast_to(cells, self.shape)
        player, own = np.nonzero(cells)
        at = (player * rows + places[own], np.flatnonzero(cells))
        return sparse.csr_array((cells[player, own] * 1.0, at), (self.players * rows, cells.size))

    def count(
        self, rows: sparse.sparray, players: ArrayLike = 1, minutes: ArrayLike | None = None
    ) -> sparse.csr_array:
        """Sums of `by_minute` rows: one for each pair of a row of `players` and one of `minutes`.

        By default they are over the whole squad, in each minute.
        """
        over_players = np.atleast_2d(players) * np.ones(self.players)
        over_minutes = np.eye(self.minutes) if minutes is None else np.atleast_2d(minutes)
        return sparse.kron(over_players, over_minutes, "csr") @ rows

    def chains(self, warmth: np.ndarray, on_court: int) -> tuple[sparse.sparray, np.ndarray]:
        """The rows and sums of the equations that make the variables a schedule.

        A rest leaves the next shift its `warmth`. The last rows are the sizes of the lineups.
        """
        is_first = np.tile(np.arange(self.minutes) == 0, self.players)
        sign = self.is_shift * 1 - self.is_rest
        minutes_less_shifts = self.is_minute * 1 - self.is_shift
        equations = [
            # One spell opens the plan, and each is followed by one of the other kind.
            (self.by_minute(self.is_spell) - self.ending(self.is_spell), is_first),
            (self.by_minute(sign * (self.start > 0)) + self.ending(sign), 0),
            (self.by_minute(self.is_warm) - self.ending(self.is_rest * warmth), 0),
            # The minutes follow from the shifts, and the total from the minutes.
            (self.by_minute(minutes_less_shifts) - self.ending(minutes_less_shifts), 0),
            (self.totals - self.by_player(self.is_minute), 0),
            (self.by_player(self.is_total), 1),
            (self.count(self.plays), on_court),
        ]
        return _stacked(equations)

    def variables(self, schedule: np.ndarray) -> np.ndarray:
        """(..., variables) bool under (..., minutes) bool, with every shift cold."""
        within = self.overlaps(schedule)
        is_change = np.insert(np.diff(schedule), [0, self.minutes - 1], True, axis=-1)
        is_whole = is_change[..., self.start] & is_change[..., self.stop]
        return (
            (self.is_cold & is_whole | self.is_minute) & (within == self.length)
            | self.is_rest & is_whole & (within == 0)
            | self.is_total & (schedule.sum(axis=-1, keepdims=True) == self.length)
        )


def running_sums(grid: np.ndarray) -> np.ndarray:
    """The sums of the first 0, 1, 2, ... entries on the last axis."""
    return np.cumulative_sum(grid, axis=-1, include_initial=True)


def _stacked(parts: Sequence[tuple]) -> tuple[sparse.sparray, np.ndarray]:
    """Pairs of some rows and their number or numbers, as one matrix and a number for each row."""
    numbers = [np.broadcast_to(number, rows.shape[0]) for rows, number in parts]
    return sparse.vstack([rows for rows, _ in parts], "csr"), np.concatenate(numbers)


class Program:
    """Make the `gains` of the cells as large as the `chains` and the rules allow.

    A rule that is no firmer than `yields` may be broken, at its price.
    """

    def __init__(
        self,
        spells: Spells,
        gains: np.ndarray,
        chains: tuple[sparse.sparray, np.ndarray],
        rules: list[Rule],
        yields: Firmness,
    ) -> None:
        self.spells = spells
        self.rules = rules
        self.yields = yields
        self.gains = gains.ravel()
        self.chains, self.sums = chains
        self.rows, self.most = _stacked([(rule.rows, rule.most) for rule in rules])
        heights = [rule.rows.shape[0] for rule in rules]
        is_soft = np.repeat([rule.firmness <= yields for rule in rules], heights)

        # Beside the spells come the rules' own variables: their switches, and then their breaches.
        switches = sparse.block_diag(
            [rule.switches if rule.switched_by else rule.rows[:, :0] for rule in rules]
        )
        breaches = -sparse.eye_array(len(is_soft), format="csc")[:, is_soft]
        self.own = sparse.hstack([switches, breaches], "csr")
        prices = np.repeat([rule.price for rule in rules], heights)[is_soft]
        self.own_prices = np.append(np.zeros(switches.shape[1]), prices)

        # A firm sum that is held to 0 bans its terms, and leaving them out speeds every solve.
        has_negatives = (sparse.hstack([self.rows, self.own]) < 0).sum(axis=1) > 0
        is_free = (((self.most == 0) & ~has_negatives) @ self.rows == 0).reshape(spells.shape)
        self.times = np.union1d(0, spells.start[spells.is_shift & is_free.any(axis=0)])
        """The minutes at which anyone may come on."""
        self.allowed = is_free & spells.only_at(self.times)
        """The cells that are not banned."""
        self.size = np.count_nonzero(self.allowed & spells.is_spell)

    def solve(self, among: ArrayLike = True, **options: Any) -> OptimizeResult:
        """The best schedule made of the cells `among`, as `choose` gives it."""
        choices = sparse.eye_array(self.gains.size, format="csc")[:, np.ravel(self.allowed & among)]
        return self.choose(choices, self.gains @ choices, **options)

    def choose(
        self,
        choices: sparse.sparray,
        gains: np.ndarray,
        gap: float | None = None,
        nodes: int = MAX_NODES,
        method: str = "highs",
    ) -> OptimizeResult:
        """The best sum of some `choices`: columns of variables, each with its gain.

        It stops within a relative `gap` of the best. Without one, it may take fractions of them.
        If HiGHS finds an answer `x`, then `cells` has its variables, `costs` what each of the
        others would cost, and `shares` each player's part in each minute. `schedule` has who plays
        most of each minute, and is None if there is no answer.
        """
        spells = self.spells
        is_switch = self.own_prices == 0
        is_whole = np.tile(~spells.is_shift, spells.players) @ choices > 0  # It may be part warm.
        most = np.append(np.ones(len(gains)), np.where(is_switch, 1, np.inf))
        found = linprog(
            np.append(-gains, self.own_prices),
            A_ub=sparse.hstack([self.rows @ choices, self.own]),
            b_ub=self.most,
            A_eq=sparse.hstack(
                [self.chains @ choices, sparse.csr_array((len(self.sums), len(is_switch)))]
            ),
            b_eq=self.sums,
            bounds=np.column_stack([np.zeros(len(most)), most]),
            method=method,
            integrality=None if gap is None else np.append(is_whole, is_switch),
            options={"mip_rel_gap": gap, "mip_max_nodes": nodes},
        )
        found.schedule = None
        if found.x is not None:
            found.cells, found.costs = (
                (choices @ values[: len(gains)]).reshape(spells.shape).round(6)
                for values in (found.x, found.lower.marginals)
            )
            found.shares = found.cells[:, spells.is_minute]
            found.schedule = found.shares > 0.5
        return found
