"""A coach's rules as they bind one squad in the minutes still to be played.

Each is stated once, as a `Rule`: the name by which the card lists it, and the rows that both bind
the integer program and check a finished schedule.
"""

from collections.abc import Iterable, Iterator, Sized
from math import ceil

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import require_whole
from ..fatigue.endurance import Roster
from ..game import Game
from .program import Firmness, Rule, Spells
from .rules import MAX_MINUTES, Rules
from .situation import Situation, count_changes
from .worth import RatedRoster

# The sizes up to which a card takes seconds and fits in memory.
MAX_PLAYERS = 18
MAX_LISTED_LINEUPS = 300

LIMITS = (
    *("min_stint", "max_stint", "min_rest", "max_substitutions", "max_stoppages"),
    *("windows", "each_half"),
)
"""The fields of `Rules` that a method of the same name turns into a `Rule`."""


class RulesInForce:
    """The `rules` that are `asked`, for this roster, game and situation.

    Arrays by minute begin with the first that is still to be played, unless they say otherwise.
    """

    def __init__(
        self, roster: Roster | RatedRoster, game: Game, situation: Situation, asked: Rules
    ) -> None:
        self.roster = roster
        self.game = game
        self.situation = situation
        self.asked = asked
        self.played = situation.minutes_played
        self.minutes_left = game.length - self.played
        self.clock: np.ndarray = np.arange(self.played, game.length)
        """(minutes,): how many of the game's have been played before each."""
        self.halftime = situation.until_halftime(game)
        self.absent = self._mask(asked.absent) | (situation.fouls >= (game.foul_limit or np.inf))
        """(players,) bool, including whoever has fouled out."""
        self._require_a_plannable_game()

        self.sits = self._spans("must_sit")
        self.sits[self._mask(asked.out_until_halftime), : game.halftime] = True
        self.sits[self.absent] = True
        self.plays = self._spans("must_play") & ~self.absent[:, None]
        """(players, the game's minutes) bool: when each must be off court, and on it."""
        self.is_free = ~self.sits[:, self.played :]
        """(players, minutes) bool: who may play."""
        self.may_stay = situation.on_court & self.is_free[:, 0]
        self.vacancies = (game.on_court - self.may_stay.sum()) * (self.played > 0)
        """The places of those on court who must sit now."""

        self.fewest = np.zeros(len(roster))
        self.most = np.full(len(roster), asked.max_minutes or np.inf)
        """(players,): the limits on each player's minutes in the whole game."""
        if roster.min_minutes is not None and not asked.waive_min_minutes:
            self.fewest = np.fmax(0, np.ceil(roster.min_minutes)) * ~self.absent
        if roster.max_minutes is not None:  # A player's own limit comes before everyone's.
            own = np.floor(roster.max_minutes)
            self.most = np.where(np.isfinite(own), own, self.most)

        self.stoppages_left = self.substitutions_left = np.inf
        """What the budgets leave, once they are made into rules."""
        self.spells = Spells(situation.on_court, self.minutes_left)
        self.rules = [*self._limits(), *self._on_minutes(), *self._on_times(), *self._on_lineups()]

    @property
    def has_rules(self) -> bool:
        """Whether anything limits the card but who is absent."""
        return any(rule.name for rule in self.rules)

    def _require_a_plannable_game(self) -> None:
        game = self.game
        if game.regulation > MAX_MINUTES:
            raise ValueError(f"A card covers at most {MAX_MINUTES} minutes; got {game.regulation}.")
        available = (~self.absent).sum()
        if available < game.on_court:
            raise ValueError(
                f"Only {available} players are available; the game needs {game.on_court}."
            )
        if available > MAX_PLAYERS:
            raise ValueError(
                f"A card takes at most {MAX_PLAYERS} players besides the absent; got {available}."
            )
        if game.halftime is None and (self.asked.each_half or self.asked.out_until_halftime):
            raise ValueError("each_half and out_until_halftime need a game that has a halftime.")

    # Players, as the coach names them

    def _mask(self, typed: object) -> np.ndarray:
        return self.roster.mask(self.roster.as_listed(typed))

    def _names(self, players: np.ndarray, word: str = "and") -> str:
        return f" {word} ".join(self.roster.named(players))

    def _groups(self, typed: object, least: int) -> list[np.ndarray]:
        """A mask for each group, without the absent. It lapses if fewer than `least` are left."""
        masks = []
        for group in typed if isinstance(typed, Iterable) else [typed]:
            if isinstance(group, str) or not isinstance(group, Sized) or len(group) < 2:
                raise ValueError(
                    "together, apart and always_one_of are lists of pairs or groups: "
                    '[["Ana", "Bea"]].'
                )
            masks.append(self._mask(group) & ~self.absent)
        return [mask for mask in masks if mask.sum() >= least]

    def _spans(self, rule: str) -> np.ndarray:
        """(players, the game's minutes) bool, from {name: [from, to] or a list of those}."""
        length = self.game.length
        grid = np.zeros((len(self.roster), length), bool)
        for name, spans in (getattr(self.asked, rule) or {}).items():
            times = np.array(spans, object)
            if times.size % 2:
                raise ValueError(
                    f"{rule} gives {name} the minutes played from and to, such as [0, 8]; "
                    f"got {spans!r}."
                )
            for start, stop in times.reshape(-1, 2):
                require_whole(f"The start of {name}'s {rule}", start, 0, length - 1)
                require_whole(f"The end of {name}'s {rule}", stop, start + 1, length)
                grid[self.roster.indices([str(name)]), start:stop] = True
        return grid

    # Stints and changes

    def _limits(self) -> Iterator[Rule]:
        for name in LIMITS:
            value = getattr(self.asked, name)
            if value is not None and value is not False:
                yield getattr(self, name)(value)
        if (most := self.game.max_swaps) is not None:
            yield self._swaps(f"at most {most} changed at a time, except in breaks", self._may_swap)

    @property
    def _may_swap(self) -> np.ndarray:
        """(minutes,): the most players whom the game lets on at once, or NaN for any number."""
        return np.array([*map(self.game.swaps_before, self.clock)], float)

    def min_stint(self, least: int) -> Rule:
        """Whoever must sit now may leave early, and whoever fills a vacancy may come on late."""
        spells = self.spells
        is_exempt = (spells.length == self.minutes_left) & (spells.goes_on | (self.vacancies > 0))
        too_short = self._shortfall(spells.is_shift & ~is_exempt, self.may_stay, least)
        return Rule(f"stints of at least {least} minutes", too_short)

    def min_rest(self, least: int) -> Rule:
        """The waits before a player's first shift and after his last are no rests."""
        is_between = self.spells.is_rest & (self.spells.stop < self.minutes_left)
        too_short = self._shortfall(is_between, ~self.situation.on_court, least)
        return Rule(f"rests of at least {least} minutes", too_short)

    def _shortfall(self, kind: np.ndarray, is_in_one: np.ndarray, least: int) -> sparse.sparray:
        """By player, the minutes that his spells of a `kind` lack, counting any that he is in."""
        spells = self.spells
        owed = (least - self.situation.streaks[:, None]).clip(min=0)
        lacking = (np.where(spells.goes_on, owed, least) - spells.length).clip(min=0)
        ends_it_now = spells.is_spell & (spells.start == 0) & ~spells.goes_on
        return spells.by_player(kind * lacking + is_in_one[:, None] * ends_it_now * owed)

    def max_stint(self, most: int) -> Rule:
        """Halftime starts the count again."""
        spells = self.spells
        before, after = spells.split_at(self.halftime)
        before = before + spells.goes_on * self.situation.stints[:, None]
        too_long = spells.is_shift * ((before - most).clip(min=0) + (after - most).clip(min=0))
        return Rule(f"stints of at most {most} minutes", spells.by_player(too_long))

    def _swaps(self, name: str, most: np.ndarray) -> Rule:
        """At `most` so many come on in each minute, or any if NaN. A vacancy is filled at once."""
        most = np.fmin(most, self.game.on_court)
        most[0] = max(most[0], self.vacancies) if self.played else self.game.on_court
        return Rule(name, self.spells.count(self.spells.enters), most)

    def is_window(self, windows: Iterable[int]) -> np.ndarray:
        """(minutes,) bool: the start, the breaks and timeouts, and the `windows`."""
        if not isinstance(windows, Iterable) or not set(windows) <= {*range(self.game.length + 1)}:
            raise ValueError(f"windows is a list of whole minutes played, 0 to {self.game.length}.")
        return np.isin(self.clock, [0, *windows, *self.game.rests])

    def windows(self, windows: Iterable[int]) -> Rule:
        """Nobody comes on at any other time."""
        return self._swaps("changes only at set times", self.is_window(windows) * MAX_PLAYERS)

    def _budget(self, noun: str, most: int, used: int, excused: int) -> tuple[str, int]:
        """The name and size of what is left of a limit on the whole game's changes."""
        left = max(most - used, 0)
        if not self.situation.is_exact:
            # Nobody has said what was used, so the rest of the game gets its share.
            left = ceil(most * self.minutes_left / self.game.length)
        return f"at most {left + excused}{' more' * bool(self.played)} {noun}", left + excused

    def max_substitutions(self, most: int) -> Rule:
        """Neither starting the game nor filling a vacancy counts against it."""
        used, _ = count_changes(self.situation.grid)
        name, self.substitutions_left = self._budget("substitutions", most, used, self.vacancies)
        entries = self.spells.count(self.spells.enters, minutes=self.clock > 0)
        return Rule(name, entries, self.substitutions_left, is_budget=True)

    def max_stoppages(self, most: int) -> Rule:
        """Each minute has a switch, which must be on for anyone to change then."""
        _, used = count_changes(self.situation.grid)
        name, self.stoppages_left = self._budget("stoppages", most, used, min(self.vacancies, 1))

        def is_stoppage(schedule: np.ndarray) -> np.ndarray:
            return np.diff(schedule, prepend=self.situation.on_court[:, None]).max(axis=0)

        everyone = np.ones((len(self.roster), 1))
        rule = self._switched(
            name, self.spells.changes, everyone, self.clock[None] > 0, self.stoppages_left
        )
        return rule._replace(switched_by=is_stoppage, is_budget=True)

    def _switched(
        self, name: str, rows: sparse.sparray, frees: np.ndarray, counts: np.ndarray, most: float
    ) -> Rule:
        """Each player's `by_minute` rows are 0 unless a switch that frees him is on in that minute.

        `frees` is (players, a minute's switches). Each row of `counts` has at `most` so many on.
        """
        freed = sparse.kron(-1.0 * frees, np.eye(self.minutes_left), "csr")
        switches = sparse.vstack([freed, sparse.csr_array(counts)], "csr")
        limits = np.append(np.zeros(rows.shape[0]), [most] * len(counts))
        return Rule(name, sparse.vstack([rows, 0 * rows[: len(counts)]]), limits, switches=switches)

    # Minutes and times

    def each_half(self, _: bool = True) -> Rule:
        """It excuses a player from a half for all of which he must sit."""
        is_first = np.arange(self.minutes_left) < self.halftime
        halves = np.array([is_first, ~is_first] if self.halftime else [~is_first])
        is_owed = self.is_free @ halves.T
        is_owed[:, 0] &= ~self.situation.has_played_this_half
        fills_half = self.spells.overlaps(halves) == halves.sum(axis=1, keepdims=True)
        # Counting rests that fill a half binds the relaxation more than asking for a minute in it.
        missed = self.spells.is_rest * (is_owed.astype(int) @ fills_half)
        return Rule("everyone in each half", self.spells.by_player(missed))

    def _on_minutes(self) -> Iterator[Rule]:
        totals, played = self.spells.totals, self.situation.minutes
        for player in np.flatnonzero(self.fewest):
            fewest = self.fewest[player]
            name = f"{self.roster.names[player]} at least {fewest:g} minutes"
            yield Rule(name, -totals[[player]], played[player] - fewest)
        for most in np.unique(self.most[(self.most < self.game.length) & ~self.absent]):
            players = (self.most == most) & ~self.absent
            name = f"{self._names(players)} at most {most:g} minutes"
            if most == self.asked.max_minutes:
                is_everyone = (players | self.absent).all()
                name = f"at most {most:g} minutes {'each' if is_everyone else 'for the others'}"
            # A limit that the past has broken cannot be kept, but it still keeps him off.
            left = most - played[players]
            firmness = Firmness.WISH if left.min() < 0 else Firmness.STATED
            yield Rule(name, totals[players], left, firmness)

    def at_times(
        self, name: str, players: np.ndarray | int, start: int, stop: int, on_court: bool
    ) -> Iterator[Rule]:
        """The rule that some players are on court, or off it, between two times, if it binds."""
        spells = self.spells
        against = spells.is_rest if on_court else spells.is_shift
        cells = np.zeros(spells.shape)
        cells[players] = against * spells.overlaps((start <= self.clock) & (self.clock < stop))
        if cells.any():
            yield Rule(name, spells.by_player(cells))

    def _on_times(self) -> Iterator[Rule]:
        game = self.game
        shifts = np.outer(self.absent, self.spells.is_shift)
        yield Rule("", self.spells.by_player(shifts), firmness=Firmness.GAME)
        starters = self.roster.mask(game.starters or ())
        yield from self.at_times(f"{self._names(starters)} starting", starters, 0, 1, on_court=True)
        # A closer who has left the game is excused. One who never came is a clash to point out.
        closers = self._mask(self.asked.closers) & ~(self.absent & (self.played > 0))
        closing = self.asked.closing_minutes
        name = f"{self._names(closers)} on for the last {closing} minutes"
        yield from self.at_times(name, closers, game.length - closing, game.length, on_court=True)
        for grid, word in [(self.plays, "on"), (self.sits & ~self.absent[:, None], "off")]:
            for player, start, stop in spans_of(grid):
                name = f"{self.roster.names[player]} {word} {game.span(start, stop)}"
                yield from self.at_times(name, player, start, stop, on_court=word == "on")

    # Lineups

    def in_lineup(self, name: str, weights: ArrayLike, most: ArrayLike) -> Rule:
        """The rule weights @ lineup ≤ most in every minute. Each row may have its own limit."""
        rows = self.spells.count(self.spells.plays, weights)
        return Rule(name, rows, np.repeat(most, rows.shape[0] // np.size(most)))

    def one_of(self, name: str, group: np.ndarray) -> Rule:
        """At least one of a group is always on court."""
        return self.in_lineup(name, -1 * group, -1)

    def _on_lineups(self) -> Iterator[Rule]:
        everyone = np.eye(len(self.roster))
        together = self._groups(self.asked.together, least=2)
        _, units = connected_components(sum((np.outer(each, each) for each in together), everyone))
        for group in together:
            # Around the group, nobody is on without the next.
            differences = everyone[group] - np.roll(everyone[group], 1, axis=0)
            yield self.in_lineup(f"{self._names(group)} together", differences, 0)
            # Those kept together cannot change while fewer swaps than that are allowed. The other
            # rules imply it, but the relaxation would get round them by changing half of each.
            unit_size = (units == units[group.argmax()]).sum()
            is_too_many = self._may_swap < unit_size
            is_too_many[0] = False  # In a re-plan, they may be apart now.
            if is_too_many.any():
                name = f"{self._names(group)} changed only in breaks"
                yield Rule(name, self.spells.count(self.spells.changes, group, is_too_many))
        for group in self._groups(self.asked.apart, least=2):
            name = f"{self._names(group)} apart"
            if len(set(units[group])) < group.sum():  # Only benching them would keep both rules.
                raise ValueError(f"These rules cannot all hold: {name}; the pairs kept together.")
            yield self.in_lineup(name, group, 1)
        for group in self._groups(self.asked.always_one_of, least=1):
            yield self.one_of(f"always {self._names(group, 'or')} on", group)
        if positions := self.game.positions:
            name = ", ".join(f"{low} to {high} at {at}" for at, (low, high) in positions.items())
            yield self.in_lineup(name, *self.game.position_limits(self.roster))
        if self.game.lineups is not None:
            yield self._listed(np.unique([*map(self.roster.mask, self.game.lineups)], axis=0))

    def _listed(self, lineups: np.ndarray) -> Rule:
        """Each lineup has a switch for each minute, and one of them is on."""
        on_court = self.game.on_court
        if not 0 < len(lineups) <= MAX_LISTED_LINEUPS:
            raise ValueError(f"A card takes a list of 1 to {MAX_LISTED_LINEUPS} lineups.")
        if (lineups.sum(axis=1) != on_court).any():
            raise ValueError(f"Each listed lineup needs {on_court} players.")

        def is_in_use(schedule: np.ndarray) -> np.ndarray:
            return np.ravel(lineups * 1 @ schedule == on_court)

        each_minute = np.tile(np.eye(self.minutes_left), len(lineups))
        rule = self._switched("listed lineups only", self.spells.plays, lineups.T, each_minute, 1)
        return rule._replace(switched_by=is_in_use)


def spans_of(grid: np.ndarray) -> list[list[int]]:
    """The player, start and stop of each run of True in a (players, minutes) grid."""
    edges = np.argwhere(np.diff(grid, prepend=False, append=False))
    return np.column_stack([edges[::2], edges[1::2, 1]]).tolist()
