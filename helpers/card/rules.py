"""What a coach asks of a rotation, checked and restated for the minutes still to be played.

Nothing here depends on what a minute is worth or on how players tire. The rules read only the
roster's names, positions and limits on minutes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import NamedTuple

import numpy as np

from ..checks import require_whole
from ..fatigue.game import Game
from ..fatigue.squad import Squad
from . import lineups
from .lineups import LineupRule
from .minutes import equal_limits
from .situation import Situation, half_start

# The sizes up to which a card takes seconds and fits in memory.
MAX_PLAYERS = 18
MAX_LINEUPS = 10_000
MAX_LISTED_LINEUPS = 300
MAX_MINUTES = 60
MAX_STREAK = 12
"""The largest `min_stint` or `min_rest`."""


class Call(NamedTuple):
    """The rule that some players are on court at some time."""

    name: str
    players: np.ndarray
    """(players,) bool."""
    minutes: range
    """As minutes played in the whole game."""


@dataclass(eq=False)
class Rules:
    """The arguments of `rotation_card`, with names spelt as the roster spells them.

    In every array derived here, minute 0 is the first minute that is still to be played.
    """

    roster: Squad
    game: Game
    situation: Situation
    fewest: np.ndarray
    most: np.ndarray
    """(players,): the limits on each player's minutes in the whole game."""
    min_stint: int = 1
    min_rest: int = 1
    max_stint: int | None = None
    max_substitutions: int | None = None
    max_stoppages: int | None = None
    equal_time: bool = False
    each_half: bool = False
    windows: Sequence[int] | None = None
    closers: Sequence[str] = ()
    closing_minutes: int = 2
    absent: Sequence[str] = ()
    together: Sequence[Sequence[str]] = ()
    apart: Sequence[Sequence[str]] = ()
    always_one_of: Sequence[Sequence[str]] = ()
    out_until_halftime: Sequence[str] = ()
    # The rest come only from advice.
    max_at_once: int | None = None
    """The most players changed at a time, even in a break."""
    in_each_half: Sequence[str] = ()
    calls: tuple[Call, ...] = ()
    advised_lineups: tuple[LineupRule, ...] = ()

    def __post_init__(self) -> None:
        self.players = len(self.roster)
        self.minutes_played = self.situation.minutes_played
        self.minutes_left = self.game.length - self.minutes_played
        self._require_within_limits()
        self._require_sound_arguments()

    def _require_within_limits(self) -> None:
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

    def _require_sound_arguments(self) -> None:
        game = self.game
        if (self.listed_lineups.sum(axis=1) != game.on_court).any():
            raise ValueError(f"Each listed lineup needs {game.on_court} players.")
        require_whole("min_stint", self.min_stint, 1, MAX_STREAK)
        require_whole("min_rest", self.min_rest, 1, MAX_STREAK)
        require_whole("closing_minutes", self.closing_minutes, 1, MAX_MINUTES)
        if self.max_stint is not None:
            require_whole("max_stint", self.max_stint, 1)
        for name in ("max_substitutions", "max_stoppages"):
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name), 0)
        if game.halftime is None and (self.each_half or self.out_until_halftime):
            raise ValueError("each_half and out_until_halftime need a game that has a halftime.")
        windows = [] if self.windows is None else self.windows
        if not isinstance(windows, Iterable) or not set(windows) <= set(range(game.length + 1)):
            raise ValueError(f"windows is a list of whole minutes played, 0 to {game.length}.")

    # Where the game stands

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
            fewest, most = equal_limits(played + owed, played + self.minutes_open, total, step)
            # In mid-game the totals need not be whole steps, so these limits are rounded outwards.
            owed = np.maximum(owed, (fewest - played) // step * step)
            allowed = np.minimum(allowed, np.ceil((most - played) / step) * step)
        return np.ceil(owed / step) * step, allowed // step * step

    @cached_property
    def owed_a_turn(self) -> np.ndarray:
        """(players, halves) bool: who must still play in each of the halves that are left."""
        is_asked = self.each_half | self.roster.mask(self.in_each_half)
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
        """(lineups, players) bool. It has no rows unless the game lists its lineups."""
        if self.game.lineups is None:
            return np.zeros((0, self.players), bool)
        return lineups.as_masks(self.roster, self.game.lineups)

    @cached_property
    def lineup_rules(self) -> list[LineupRule]:
        """What the lineup of every minute must satisfy. The first rule fixes its size."""
        return [
            lineups.size_rule(self.players, self.game.on_court),
            *lineups.together_rules(self.roster, self.groups),
            *lineups.apart_rules(self.roster, self.apart),
            *lineups.one_of_rules(self.roster, self._groups_with_someone_left()),
            *lineups.position_rules(self.roster, self.game),
            *self.advised_lineups,
        ]

    def _groups_with_someone_left(self) -> list[list[str]]:
        left = ([name for name in names if name not in self.absent] for names in self.always_one_of)
        return [names for names in left if names]

    @cached_property
    def legal_lineups(self) -> np.ndarray:
        """(lineups, players) bool: the listed lineups, or else all, that pass `lineup_rules`."""
        legal = self.listed_lineups
        if self.game.lineups is None:
            legal = lineups.every_lineup(self.players, self.game.on_court)
        for rule in self.lineup_rules:
            legal = legal[rule.allows(legal)]
        return legal

    # Names

    @property
    def stint_rule(self) -> str:
        """The name of the rule on the shortest stint, which bans and constraints share."""
        return f"min_stint={self.min_stint}"

    @property
    def rest_rule(self) -> str:
        """The name of the rule on the shortest rest, which bans and constraints share."""
        return f"min_rest={self.min_rest}"


def count_changes(grid: np.ndarray) -> np.ndarray:
    """(2,): the substitutions in a (players, minutes) bool grid, and their stoppages."""
    entries = (grid[:, 1:] & ~grid[:, :-1]).sum(axis=0)
    return np.array([entries.sum(), np.count_nonzero(entries)])
