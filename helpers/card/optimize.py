"""The planner's steps in order: prices, beam search, tighter prices, and neighbourhood search.

The constants here trade time against the gap between the card and its upper bound. Whatever they
are, the schedule is legal and the bound is valid.
"""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from .bans import PLAY, SIT
from .players import PlayerProblems
from .prices import Prices, find_prices
from .rules import Rules
from .search import BeamSearch, Incumbent
from .totals import bound_with_whole_totals
from .worth import Worth

# The most points on the grid of endurance. A program that is solved once can afford a fine grid.
FINE_GRID = 325
PRICING_GRID = 45
COARSE_GRID = 28

SMOOTHINGS = (0.3, 0.05, 0.01)
"""How far the bound's corners are rounded, stage by stage, in units of `Worth.spread`."""

# What a partial schedule costs in a minute, in the units of `Effort.beam_work`.
WORK_PER_PLAYER = 100
LINEUPS_PER_WORK = 4

STOPPAGES_WIDENING = 3
"""Under a limit on stoppages, the beam is shared out by how many each schedule has left. The last
search then multiplies its width by this, so that every share has room."""

FREED_PLAYERS = 7
"""The players whom a neighbourhood frees for the whole game."""
FREED_PARTS_OF_GAME = 3
"""A neighbourhood that frees every player does so for one part in this many of the game."""


class Pass(NamedTuple):
    """The settings of one beam search."""

    narrowing: int
    """The beam's full width is divided by this."""
    memory: int
    """See `BeamSearch.improve`."""

    def run(self, search: BeamSearch, incumbent: Incumbent, full_width: int) -> Incumbent:
        """The incumbent after this pass."""
        width = max(full_width // self.narrowing, 1)
        return search.improve(incumbent, width, self.memory)


PASSES = (Pass(narrowing=16, memory=3), Pass(narrowing=1, memory=6), Pass(narrowing=2, memory=2))
"""A quick pass finds a schedule to beat, the widest prunes with it, and the last is more varied."""
NEIGHBOURHOOD_PASS = Pass(narrowing=8, memory=6)


class Effort(NamedTuple):
    """How hard the planner tries. It is counted, never timed, so a slow machine does as well."""

    beam_work: int = 80_000_000
    """The work of one search at full width, which sets that width."""
    pricing_steps: int = 40
    """In each stage of smoothing."""
    repricing_steps: int = 40
    neighbourhoods: int = 24
    takes_any: bool = False
    """Whether to stop at the first legal schedule."""


LIGHT_EFFORT = Effort(beam_work=25_000_000, pricing_steps=30, repricing_steps=20, neighbourhoods=4)


class Solution(NamedTuple):
    """The plan for the minutes that are left."""

    schedule: np.ndarray
    """(players, minutes) bool."""
    total: float
    upper_bound: float
    """No legal schedule is worth more over those minutes."""
    prices: Prices
    """In units of `Worth.spread`."""


def optimize(
    rules: Rules, worth: Worth, effort: Effort, known: np.ndarray | None = None
) -> Solution | None:
    """The best legal schedule that `effort` finds, starting from any `known` one, or else None."""
    unit = worth.spread
    scaled = worth.in_units_of(unit)
    width = _full_width(rules, effort)
    best = Incumbent() if known is None else Incumbent(scaled.total(known) - scaled.constant, known)

    def is_close_enough(best: Incumbent) -> bool:
        is_good = (best.bound - best.total) * unit <= worth.tolerance(best.bound * unit)
        return best.schedule is not None and (is_good or effort.takes_any)

    # At first the minutes played only carry a price, which keeps the players' programs small.
    quick = PlayerProblems(rules, scaled, PRICING_GRID, counts_minutes=False)
    prices = find_prices(quick, SMOOTHINGS, effort.pricing_steps)
    fine = PlayerProblems(rules, scaled, FINE_GRID, counts_minutes=True)
    # In points, better prices cost less than a wide search with these would.
    best = _search(fine, prices, best, width, PASSES[:1] if worth.in_points else PASSES)

    if not is_close_enough(best):
        # Prices found with the minutes counted exactly take longer, and give a tighter bound.
        coarse = PlayerProblems(rules, scaled, COARSE_GRID, counts_minutes=True)
        prices = find_prices(coarse, SMOOTHINGS[-1:], effort.repricing_steps, prices)
        if worth.in_points:
            best = best._replace(bound=min(best.bound, bound_with_whole_totals(fine, prices)))
        widening = 1 if rules.max_stoppages is None or effort.takes_any else STOPPAGES_WIDENING
        best = _search(fine, prices, best, widening * width, PASSES)
        for is_free in _neighbourhoods(rules, effort.neighbourhoods):
            if best.schedule is None or is_close_enough(best):
                break
            best = _search_neighbourhood(coarse, prices, best, width, is_free)
    if best.schedule is None:
        return None

    total = worth.total(best.schedule)
    # When the schedule is proven best, rounding error can leave the bound a hair below the total.
    return Solution(best.schedule, total, max(best.bound * unit + worth.constant, total), prices)


def _full_width(rules: Rules, effort: Effort) -> int:
    """The number of partial schedules that the beam can hold for `effort.beam_work`."""
    per_minute = len(rules.legal_lineups) // LINEUPS_PER_WORK + WORK_PER_PLAYER * rules.players
    return effort.beam_work // (rules.minutes_left * per_minute)


def _search(
    problems: PlayerProblems,
    prices: Prices,
    best: Incumbent,
    width: int,
    passes: Iterable[Pass],
) -> Incumbent:
    """Search all schedules, which may both improve the incumbent and lower the bound."""
    search = BeamSearch(problems, prices, problems.states.bans)
    for each in passes:
        best = each.run(search, best, width)
    return best


def _search_neighbourhood(
    problems: PlayerProblems, prices: Prices, best: Incumbent, width: int, is_free: np.ndarray
) -> Incumbent:
    """Hold the schedule fixed outside (players, minutes) `is_free`, and search the rest again."""
    assert best.schedule is not None
    bans = problems.states.bans.copy()
    bans[SIT] |= ~is_free & best.schedule
    bans[PLAY] |= ~is_free & ~best.schedule
    found = NEIGHBOURHOOD_PASS.run(BeamSearch(problems, prices, bans), best, width)
    # That search's bound holds only inside the neighbourhood, so the earlier one stands.
    return found._replace(bound=best.bound)


def _neighbourhoods(rules: Rules, count: int) -> Iterator[np.ndarray]:
    """Parts of the schedule to free: some players and some minutes, by turns."""
    rng = np.random.default_rng(0)
    for free_part in islice(cycle([_free_some_players, _free_some_minutes]), count):
        yield free_part(rules, rng)


def _free_some_players(rules: Rules, rng: np.random.Generator) -> np.ndarray:
    """(players, minutes) bool: the whole game of a few players, chosen at random."""
    chosen = rng.permutation(rules.players)[:FREED_PLAYERS]
    is_free = np.zeros((rules.players, rules.minutes_left), bool)
    is_free[chosen] = True
    return is_free


def _free_some_minutes(rules: Rules, rng: np.random.Generator) -> np.ndarray:
    """(players, minutes) bool: a run of minutes from a random start, for every player."""
    start = rng.integers(rules.minutes_left)
    length = rules.minutes_left // FREED_PARTS_OF_GAME + 1
    is_free = np.zeros((rules.players, rules.minutes_left), bool)
    is_free[:, start : start + length] = True
    return is_free
