"""Beam search: build schedules a minute at a time, keeping those with the highest upper bound.

A partial schedule covers the first minutes of the plan. No way of completing it is worth more than

    its exact value so far + each player's value to go at the prices + the prices' income to come,

where the income includes the price of the substitutions and stoppages that it has not yet used.

`optimize` alternates that search with better prices, and then with neighbourhood search. Its
constants trade time against the gap between the card and its upper bound. Whatever they are, the
schedule is legal and the bound is valid.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from .constraints import PLAY, SIT
from .players import NEVER, PlayerProblems
from .prices import Prices, bound_with_whole_totals, find_prices
from .rules_in_force import RulesInForce
from .worth import Worth

ILLEGAL = -1e4
"""The floor on a player's value to go. It is far below any legal total, yet small enough to be
added to other values and taken away again without drowning them in rounding error."""
TIE = 1e-9
"""Totals that differ by less than this are equal."""
TIES_PER_RANK = 100
"""Bounds are ranked in steps of this many ties, so that rounding error does not order them."""
SHORTLIST = 6
"""How many times the beam's width is examined to fill it, since near-duplicates are removed."""
HASH_BASE = 1_000_003
"""A prime above every lineup's code, for hashing a run of lineups to one number."""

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


class Incumbent(NamedTuple):
    """The best schedule found so far, and the lowest upper bound proven on any schedule.

    The defaults stand for none yet: every legal total beats `total`, and no illegal one does.
    """

    total: float = ILLEGAL / 2
    schedule: np.ndarray | None = None
    bound: float = -ILLEGAL


class Players(NamedTuple):
    """Every player's state under each partial schedule.

    The arrays begin with the axes (schedules, players), or (moves, schedules, players) when they
    hold the outcome of both moves.
    """

    endurance: np.ndarray
    states: np.ndarray
    counts: np.ndarray


class Beam(NamedTuple):
    """The partial schedules that the search is holding."""

    history: np.ndarray
    """(schedules, minutes so far): each lineup as a code, in which bit i stands for player i."""
    totals: np.ndarray
    """(schedules,): the exact value so far."""
    budgets: np.ndarray
    """(schedules, 2): the substitutions and the stoppages that are left."""
    players: Players


class Extensions(NamedTuple):
    """Ways to add a minute to the beam's partial schedules. Each array has one entry for each."""

    parents: np.ndarray
    """The partial schedule's place in the beam."""
    lineups: np.ndarray
    """The lineup's place among those that the minute allows."""
    budgets: np.ndarray
    bounds: np.ndarray


class BeamSearch:
    """A search under `bans`, which are the rules' own or also hold part of a schedule fixed."""

    def __init__(self, problems: PlayerProblems, prices: Prices, bans: np.ndarray) -> None:
        self.problems = problems
        self.rules = problems.rules
        self._everyone = np.arange(self.rules.players)
        self._bits = 1 << self._everyone
        self._penalties = problems.states.penalties(bans)
        self._to_go = problems.values_to_go(prices.charges, self._penalties)
        self._budget_prices = prices.budgets
        self._is_limited = [most is not None for most in self.rules.budget_limits]
        self._income_after = prices.income.sum() - prices.income.cumsum()
        minutes = range(self.rules.minutes_left)
        self._lineups = [self._allowed_lineups(bans[:, :, minute]) for minute in minutes]
        self._codes = [lineups @ self._bits for lineups in self._lineups]

    def _allowed_lineups(self, banned: np.ndarray) -> np.ndarray:
        """(lineups, players) bool: those that one minute's (4, players) bans leave."""
        lineups = self.rules.legal_lineups
        holds_a_banned_player = lineups @ banned[PLAY]
        lacks_a_required_player = ~lineups @ banned[SIT]
        return lineups[~(holds_a_banned_player | lacks_a_required_player)]

    def improve(self, incumbent: Incumbent, width: int, memory: int) -> Incumbent:
        """The better of `incumbent` and what this search finds, with the lower of their bounds.

        The beam holds `width` partial schedules. When there are more, those that agree in their
        last `memory` lineups, and in the substitutions and stoppages that they have left, give way
        to the best among them. That keeps the beam diverse.

        Any schedule that the search misses either cannot beat the incumbent, or extends a partial
        schedule that was dropped for lack of room. So the highest bound among those dropped is an
        upper bound on all that it misses.
        """
        beam = self._empty_schedule()
        highest_dropped = -np.inf
        for minute in range(self.rules.minutes_left):
            rewards = self.problems.rewards(minute, *beam.players)
            outcomes = self._after_each_move(beam.players, minute)
            extensions = self._extensions(beam, minute, rewards, outcomes, incumbent.total)
            if not len(extensions.bounds):
                break
            kept, history = self._select(beam, minute, extensions, width, memory)
            if len(kept) < len(extensions.bounds):
                highest_dropped = max(highest_dropped, np.delete(extensions.bounds, kept).max())

            parents = extensions.parents[kept]
            playing = self._lineups[minute][extensions.lineups[kept]]  # (schedules, players)
            totals = beam.totals[parents] + np.vecdot(rewards[parents], playing)
            players = self._after_lineups(outcomes, parents, playing)
            beam = Beam(history, totals, extensions.budgets[kept], players)

        if beam.history.shape[1] == self.rules.minutes_left:
            incumbent = Incumbent(beam.totals.max(), self._best_schedule(beam), incumbent.bound)
        proven = max(incumbent.total, highest_dropped)
        return incumbent._replace(bound=min(incumbent.bound, proven))

    def _empty_schedule(self) -> Beam:
        players = Players(
            endurance=self.problems.worth.endurance[None],
            states=self.problems.states.first[None],
            counts=np.zeros((1, self.rules.players), int),
        )
        return Beam(np.zeros((1, 0), int), np.zeros(1), self.rules.budgets[None], players)

    def _after_each_move(self, players: Players, minute: int) -> Players:
        return Players(
            endurance=self.problems.next_endurance(players.endurance, minute),
            states=self.problems.states.following[minute][:, players.states],
            counts=self.problems.next_count[:, players.counts],
        )

    def _after_lineups(
        self, outcomes: Players, parents: np.ndarray, playing: np.ndarray
    ) -> Players:
        """For each player, the outcome of the move that the chosen lineup gives them."""
        moves = playing.astype(int)
        chosen = (moves, parents[:, None], self._everyone)
        return Players(*(outcome[chosen] for outcome in outcomes))

    def _extensions(
        self, beam: Beam, minute: int, rewards: np.ndarray, outcomes: Players, to_beat: float
    ) -> Extensions:
        """The legal extensions whose upper bound reaches `to_beat`."""
        to_go = self.problems.look_up(self._to_go[minute + 1], *outcomes)
        penalties = self._penalties[minute][:, self._everyone, beam.players.states]
        to_go += penalties
        if_sitting, if_playing = np.maximum(to_go, ILLEGAL)  # (schedules, players)
        must_play, must_sit = (to_go < NEVER / 2) @ self._bits  # (schedules,)

        # A bound is a sum over players: that of an empty court, plus what each of the lineup adds.
        income = self._income_after[minute] + beam.budgets @ self._budget_prices
        all_sitting = beam.totals + if_sitting.sum(axis=1) + income
        lineups = self._lineups[minute]
        gains = (if_playing + rewards - if_sitting) @ lineups.T  # (schedules, lineups)
        gain_needed = to_beat - TIE - all_sitting
        is_promising = gains > gain_needed[:, None]
        parents, choices = np.divmod(np.flatnonzero(is_promising), len(lineups))

        previous = beam.history[:, -1] if minute else self.rules.last_lineup[None] @ self._bits
        codes = self._codes[minute][choices]
        swaps = np.bitwise_count(codes & ~previous[parents]).astype(int)
        spent = np.column_stack([swaps, swaps > 0]) * self.rules.is_substitution[minute]
        budgets = beam.budgets[parents] - spent
        bounds = gains[parents, choices] + all_sitting[parents] - spent @ self._budget_prices
        is_legal = (swaps <= self.rules.swap_limits[minute]) & (budgets >= 0).all(axis=1)
        is_legal &= (must_play[parents] & ~codes | must_sit[parents] & codes) == 0
        kept = np.flatnonzero(is_legal & (bounds > to_beat - TIE))
        return Extensions(parents[kept], choices[kept], budgets[kept], bounds[kept])

    def _select(
        self, beam: Beam, minute: int, extensions: Extensions, width: int, memory: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The places of the extensions that make the next beam, best first, and their histories."""
        merit = extensions.bounds
        if self.rules.max_stoppages is not None:
            # The prices undervalue a stoppage, so the beam would spend them all early. Each
            # extension therefore competes with those that have as many left.
            left = extensions.budgets[:, 1]
            best = np.full(left.max() + 1, -np.inf)
            np.maximum.at(best, left, merit)
            merit = merit - best[left]
        shortlist = _highest(merit, SHORTLIST * width)
        earlier = beam.history[extensions.parents[shortlist]]
        latest = self._codes[minute][extensions.lineups[shortlist]]
        history = np.column_stack([earlier, latest])
        if len(shortlist) <= width:
            return shortlist, history
        budgets_left = extensions.budgets[shortlist][:, self._is_limited]
        distinct = _first_occurrences(np.column_stack([budgets_left, history[:, -memory:]]))[:width]
        return shortlist[distinct], history[distinct]

    def _best_schedule(self, beam: Beam) -> np.ndarray:
        """(players, minutes) bool. Ties are broken in a fixed order, whatever the prices were."""
        tied = beam.history[beam.totals >= beam.totals.max() - TIE]
        by_earliest_minute = np.lexsort(tied.T[::-1])  # lexsort sorts by its last key first.
        codes = tied[by_earliest_minute[0]]
        return (codes & self._bits[:, None]) > 0


def _highest(bounds: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest bounds, best first. Ties go to the earliest."""
    ranks = -np.round(bounds / TIE / TIES_PER_RANK)
    # Partitioning first leaves only a few to sort.
    cutoff = np.partition(ranks, count)[count] if len(ranks) > count else np.inf
    contenders = np.flatnonzero(ranks <= cutoff)
    best_first = ranks[contenders].argsort(kind="stable")
    return contenders[best_first[:count]]


def _first_occurrences(rows: np.ndarray) -> np.ndarray:
    """The places, in order, of the rows that repeat no earlier row.

    Rows are compared by a hash, for speed. A collision only drops a partial schedule, which the
    upper bound allows for.
    """
    hashes = rows @ HASH_BASE ** np.arange(rows.shape[1])
    _, first = np.unique(hashes, return_index=True)
    return np.sort(first)


# The planner's steps in order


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
    rules: RulesInForce, worth: Worth, effort: Effort, known: np.ndarray | None = None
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


def _full_width(rules: RulesInForce, effort: Effort) -> int:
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


def _neighbourhoods(rules: RulesInForce, count: int) -> Iterator[np.ndarray]:
    """(players, minutes) bool parts to free: a few players, and then a run of minutes, by turns."""
    rng = np.random.default_rng(0)
    for turn in range(count):
        is_free = np.zeros((rules.players, rules.minutes_left), bool)
        if turn % 2 == 0:
            is_free[rng.permutation(rules.players)[:FREED_PLAYERS]] = True
        else:
            start = rng.integers(rules.minutes_left)
            length = rules.minutes_left // FREED_PARTS_OF_GAME + 1
            is_free[:, start : start + length] = True
        yield is_free
