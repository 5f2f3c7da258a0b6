"""A coach's rules as they bind one squad in the minutes still to be played.

Nothing here depends on what a minute is worth or on how players tire. The rules read only the
roster's names, positions and limits on minutes.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from ..game import Game, Squad, position_constraints
from .rules import MAX_MINUTES, Rules
from .situation import Situation, count_changes, half_start

# The sizes up to which a card takes seconds and fits in memory.
MAX_PLAYERS = 18
MAX_LINEUPS = 10_000
MAX_LISTED_LINEUPS = 300

UNNAMED = ""
"""The name of a rule that is part of the game itself, and so is never blamed for a clash."""


class Call(NamedTuple):
    """The rule that some players are on court at some time."""

    name: str
    players: np.ndarray
    """(players,) bool."""
    minutes: range
    """As minutes played in the whole game."""


class LineupRule(NamedTuple):
    """The rule low ≤ lineup @ weights ≤ high, where a lineup is a (players,) mask.

    Being linear, it serves both the search, which filters lineups, and the linear programs.
    """

    name: str
    weights: np.ndarray
    low: float
    high: float

    def allows(self, lineups: np.ndarray) -> np.ndarray:
        """(lineups,) bool: which of (lineups, players) keep the rule."""
        counts = lineups @ self.weights
        return (self.low <= counts) & (counts <= self.high)


@dataclass(frozen=True, kw_only=True, eq=False)
class RulesInForce(Rules):
    """The coach's `Rules` and any advice, with names spelt as the roster spells them.

    In every array derived here, minute 0 is the first minute that is still to be played.
    """

    roster: Squad
    game: Game
    situation: Situation
    fewest: np.ndarray
    most: np.ndarray
    """(players,): the limits on each player's minutes in the whole game."""
    # A stint or a rest takes a minute, whatever the rules.
    min_stint: int = 1
    min_rest: int = 1
    # The rest come only from advice.
    max_at_once: int | None = None
    """The most players changed at a time, even in a break."""
    in_each_half: Sequence[str] = ()
    calls: tuple[Call, ...] = ()
    advised_lineups: tuple[LineupRule, ...] = ()

    def __post_init__(self) -> None:
        """Refuse what does not suit the game, or is too large to plan."""
        game = self.game
        if game.length > MAX_MINUTES:
            raise ValueError(
                f"A card covers at most {MAX_MINUTES} minutes; got {game.periods} periods of "
                f"{game.minutes} minutes each."
            )
        if self.players > MAX_PLAYERS or comb(self.players, game.on_court) > MAX_LINEUPS:
            raise ValueError(
                f"A card takes at most {MAX_PLAYERS} players besides the absent, and "
                f"{MAX_LINEUPS:,} lineups; got {self.players} players."
            )
        if game.lineups is not None and not 0 < len(game.lineups) <= MAX_LISTED_LINEUPS:
            raise ValueError(f"A card takes a list of 1 to {MAX_LISTED_LINEUPS} lineups.")
        if (self.listed_lineups.sum(axis=1) != game.on_court).any():
            raise ValueError(f"Each listed lineup needs {game.on_court} players.")
        if game.halftime is None and (self.each_half or self.out_until_halftime):
            raise ValueError("each_half and out_until_halftime need a game that has a halftime.")
        windows = [] if self.windows is None else self.windows
        if not isinstance(windows, Iterable) or not set(windows) <= set(range(game.length + 1)):
            raise ValueError(f"windows is a list of whole minutes played, 0 to {game.length}.")

    def name_of(self, rule: str) -> str:
        """A rule with its value, such as "min_stint=4", as a clash names it."""
        return f"{rule}={getattr(self, rule)}"

    # Where the game stands

    @cached_property
    def players(self) -> int:
        """The number of players in the squad."""
        return len(self.roster)

    @cached_property
    def minutes_played(self) -> int:
        """The minutes of the game that are over."""
        return self.situation.minutes_played

    @cached_property
    def minutes_left(self) -> int:
        """The minutes to plan."""
        return self.game.length - self.minutes_played

    @property
    def is_replanning(self) -> bool:
        """Whether the game has already begun."""
        return self.minutes_played > 0

    @cached_property
    def is_absent(self) -> np.ndarray:
        """(players,) bool: who takes no further part."""
        return self.roster.mask(self.absent)

    @property
    def last_lineup(self) -> np.ndarray:
        """(players,) bool: who played the latest minute. Before the game, nobody did."""
        return self.situation.on_court

    @cached_property
    def must_sit_now(self) -> np.ndarray:
        """(players,) bool: the absent, and until halftime those who are out until then."""
        return self.is_absent | self.roster.mask(self.out_until_halftime if self.halftime else ())

    @cached_property
    def vacancies(self) -> int:
        """The places that must be filled now: all at the start, and later of those who must sit."""
        staying = self.last_lineup & ~self.must_sit_now
        return self.game.on_court - int(staying.sum())

    @cached_property
    def halftime(self) -> int:
        """The minutes to play before halftime, or 0 if there is none to come."""
        return max((self.game.halftime or 0) - self.minutes_played, 0)

    @cached_property
    def halves(self) -> np.ndarray:
        """(halves, minutes) bool: the one or two that are left."""
        is_first = np.arange(self.minutes_left) < self.halftime
        return np.array([is_first, ~is_first] if self.halftime else [~is_first])

    # Substitutions

    @cached_property
    def is_window(self) -> np.ndarray:
        """(minutes,) bool: whether the coach may choose to substitute before each minute."""
        if self.windows is None:
            return np.ones(self.minutes_left, bool)
        minutes = range(self.minutes_played, self.game.length)
        return np.isin(minutes, [*self.windows, *self.game.rests])

    @cached_property
    def step(self) -> int:
        """The gaps between windows are multiples of this, and so are the minutes to come."""
        return int(np.gcd.reduce([*np.flatnonzero(self.is_window), self.minutes_left]))

    @cached_property
    def swap_limits(self) -> np.ndarray:
        """(minutes,): the most players who may come on before each minute."""
        game = self.game
        given = map(game.swaps_before, range(self.minutes_played, game.length))
        limits = np.array([game.on_court if limit is None else limit for limit in given])
        limits = limits.clip(max=self.max_at_once or game.on_court)
        if self.vacancies:  # Filling a vacancy needs neither a window nor a spare swap.
            by_choice = limits[0] if self.is_window[0] else 0
            limits[0] = max(self.vacancies, by_choice)
        return limits

    @cached_property
    def is_substitution(self) -> np.ndarray:
        """(minutes,) bool: whether coming on counts as a substitution, as all but starting does."""
        return np.arange(self.minutes_played, self.game.length) > 0

    @property
    def budget_limits(self) -> tuple[int | None, int | None]:
        """The whole game's most substitutions and stoppages, in the order of `budgets`."""
        return self.max_substitutions, self.max_stoppages

    @cached_property
    def budgets(self) -> np.ndarray:
        """(2,): the substitutions and the stoppages that are left, besides filling vacancies."""
        unlimited = self.game.on_court * self.game.length
        whole_game = np.array([unlimited if most is None else most for most in self.budget_limits])
        if self.situation.is_exact:
            left = (whole_game - count_changes(self.situation.grid)).clip(min=0)
        else:  # Nobody has said how many were used, so the rest of the game gets its share.
            left = np.ceil(whole_game * self.minutes_left / self.game.length).astype(int)
        forced = self.vacancies if self.is_replanning else 0
        return left + np.array([forced, forced > 0])

    # Each player's minutes

    @cached_property
    def minutes_open(self) -> np.ndarray:
        """(players,): the most that each could still play, given `most` and any time kept out."""
        kept_out = np.where(self.is_absent, self.minutes_left, self.must_sit_now * self.halftime)
        return (self.most - self.situation.minutes).clip(0, self.minutes_left - kept_out)

    @cached_property
    def minutes_to_play(self) -> tuple[np.ndarray, np.ndarray]:
        """Two (players,) arrays: the fewest minutes that each must still play, and the most."""
        played = self.situation.minutes
        owed = np.where(self.is_absent, 0, (self.fewest - played).clip(min=0))
        allowed = (self.most - played).clip(0, self.minutes_left)
        step = self.step
        if self.equal_time:
            total = played.sum() + self.game.on_court * self.minutes_left
            fewest, most = _equal_limits(played + owed, played + self.minutes_open, total, step)
            # In mid-game the totals need not be whole steps, so these limits are rounded outwards.
            owed = np.maximum(owed, (fewest - played) // step * step)
            allowed = np.minimum(allowed, np.ceil((most - played) / step) * step)
        return np.ceil(owed / step) * step, allowed // step * step

    @cached_property
    def owed_a_turn(self) -> np.ndarray:
        """(players, halves) bool: who must still play in each of the halves that are left."""
        is_asked = bool(self.each_half) | self.roster.mask(self.in_each_half)
        is_owed = np.tile(is_asked & ~self.is_absent, (len(self.halves), 1)).T
        this_half = self.situation.past[:, half_start(self.game, self.minutes_played) :]
        is_owed[:, 0] &= ~this_half.any(axis=1)
        if self.halftime:
            is_owed[:, 0] &= ~self.roster.mask(self.out_until_halftime)
        return is_owed

    # Lineups

    @cached_property
    def groups(self) -> list[np.ndarray]:
        """A (players,) mask for each group that is kept together, without its absent members."""
        return [self.roster.mask(names) & ~self.is_absent for names in self.together]

    @cached_property
    def listed_lineups(self) -> np.ndarray:
        """(lineups, players) bool, without repeats. It has no rows unless the game lists some."""
        if self.game.lineups is None:
            return np.zeros((0, self.players), bool)
        return np.unique([self.roster.mask(names) for names in self.game.lineups], axis=0)

    def lineup_rules(self) -> Iterator[LineupRule]:
        """What the lineup of every minute must satisfy. The first rule fixes its size."""
        roster = self.roster
        game = self.game
        yield LineupRule(UNNAMED, np.ones(self.players), game.on_court, game.on_court)
        for group in self.groups:
            # Each member plays exactly when the next one does.
            for next_minus_this in np.diff(np.eye(self.players)[group], axis=0):
                name = f"{' and '.join(roster.named(group))} together"
                yield LineupRule(name, next_minus_this, 0, 0)
        for names in self.apart:
            yield LineupRule(f"{' and '.join(names)} apart", roster.mask(names).astype(int), 0, 1)
        for names in self.always_one_of:
            if present := [name for name in names if name not in self.absent]:
                name = f"always one of {' or '.join(present)}"
                yield LineupRule(name, roster.mask(present).astype(int), 1, np.inf)
        if game.positions:
            for limit in position_constraints(roster, game.positions, game.on_court):
                yield LineupRule("the positions", limit.group, limit.fewest, limit.most)
        yield from self.advised_lineups

    @cached_property
    def legal_lineups(self) -> np.ndarray:
        """(lineups, players) bool: the listed lineups, or else all, that pass `lineup_rules`."""
        legal = self.listed_lineups
        if self.game.lineups is None:
            members = list(combinations(range(self.players), self.game.on_court))
            legal = np.eye(self.players)[members].sum(axis=1) > 0
        for rule in self.lineup_rules():
            legal = legal[rule.allows(legal)]
        return legal


def _equal_limits(
    lowest: np.ndarray, highest: np.ndarray, total: int, step: int
) -> tuple[np.ndarray, np.ndarray]:
    """The fewest and most minutes that share `total` as equally as each player's limits allow.

    Everyone's minutes are raised together, `step` at a time, until the game is full. They then
    differ by at most a step, except where a player's own limit holds him back.
    """
    levels = np.arange(0, total + 1, step)
    totals = np.clip(levels[:, None], lowest, highest).sum(axis=1)
    level = levels[totals <= total].max(initial=0)
    return np.maximum(np.minimum(level, highest), lowest), np.clip(level + step, lowest, highest)
