"""The rotation card: the best schedule that can be fixed before the game."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .card_players import Players
from .card_programs import any_schedule, find_prices
from .card_rules import PLAY, SIT, Rules
from .card_search import Found, Search
from .game import Game
from .play import expected_by_minute
from .policy import Schedule
from .roster import Roster

GOOD_GAP = 0.01
BEAM_WORK, REPAIRS = 80_000_000, 24


@dataclass(frozen=True, eq=False)
class Card:
    roster: Roster
    game: Game
    schedule: np.ndarray
    """(players, minutes) bool, over the whole game."""
    expected_total: float
    upper_bound: float
    """No schedule that keeps the same rules is worth more."""

    @property
    def gap(self) -> float:
        """The most that a better card could add, as a share of the bound."""
        return (self.upper_bound - self.expected_total) / (abs(self.upper_bound) or 1)


def rotation_card(
    roster: Roster,
    game: Game,
    *,
    min_stint: int = 1,
    min_rest: int = 1,
    windows: Sequence[int] | None = None,
    closers: Sequence[str] = (),
    closing_minutes: int = 2,
    absent: Sequence[str] = (),
    together: Sequence[Sequence[str]] = (),
    apart: Sequence[Sequence[str]] = (),
    played: ArrayLike | None = None,
) -> Card:
    """Maximize Σ over players and minutes of plays · E[value], under the coach's rules.

    The roster gives each player's fewest and most minutes, and the game its clock, swaps,
    positions and lineups. The game's starters play the first minute; with none, any five may.
    `windows` lists the minutes played after which changes are allowed, besides breaks and timeouts.
    To re-plan, pass `played`, (players, minutes so far) bool, and name who is now out in `absent`.
    """
    past = np.zeros((len(roster), 0), bool) if played is None else np.asarray(played, bool)
    rules = Rules(
        roster, game, min_stint, min_rest, windows, closers, closing_minutes,
        absent, together, apart, past,
    )  # fmt: skip
    ahead, bound = _plan(rules)
    schedule = np.hstack([past, ahead])
    by_minute = expected_by_minute(roster, game, Schedule(schedule))
    total = float(by_minute.sum())
    return Card(roster, game, schedule, total, max(total, bound + by_minute[: rules.now].sum()))


def _plan(rules: Rules) -> tuple[np.ndarray, float]:
    """The minutes to come, and a bound on their value. Effort is counted, never timed."""
    prices, income = find_prices(rules)
    players = Players(rules, points=325, count_minutes=True)
    search = Search(players, prices, income, players.bans)
    width = BEAM_WORK // (rules.length * (len(rules.lineups) // 4 + 100 * rules.size))
    best, bound = Found(), np.inf
    for share, memory in ((16, 3), (1, 6), (2, 2)):
        best, proven = search.run(best, width // share, memory)
        bound = min(bound, proven)
    schedule = any_schedule(rules) if best.schedule is None else best.schedule

    # While the gap is wide, hold most of the schedule and search the rest again.
    coarse, rng = Players(rules, points=28, count_minutes=True), np.random.default_rng(0)
    for repair in range(REPAIRS):
        if bound - best.total <= GOOD_GAP * abs(bound):
            break
        held = np.ones(schedule.shape, bool)
        if repair % 2:
            held[:, rng.integers(rules.length) :][:, : rules.length // 3 + 1] = False
        else:
            held[rng.permutation(rules.size)[:7]] = False
        bans = players.bans.copy()
        bans[[SIT, PLAY]] |= held & np.array([schedule, ~schedule])
        best, _ = Search(coarse, prices, income, bans).run(best, width // 8, 6)
        schedule = schedule if best.schedule is None else best.schedule
    return schedule, bound * players.scale
