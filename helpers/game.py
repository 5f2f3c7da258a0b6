"""A squad, and the game that it plays: the clock, the defenses, the positions and the leagues.

The dissertation's model and the rotation card both start from these.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np

from .checks import listed, require_number, require_whole
from .names import Fit, Person, candidates, find_player

MAX_MINUTES = 240
"""Five NBA games. A longer game or rest is taken for a mistake in the units."""
DEFENSES = ("full_court", "half_court", "man_to_man", "zone")
"""The opponent's defenses, most tiring first, as parameters and roster files spell them."""

SIZES = {
    **dict.fromkeys(["PG", "POINT", "POINTGUARD", "1"], 1),
    **dict.fromkeys(["G", "GUARD"], 1.5),
    **dict.fromkeys(["SG", "2"], 2),
    **dict.fromkeys(["SF", "W", "WING", "3"], 3),
    **dict.fromkeys(["F", "FORWARD"], 3.5),
    **dict.fromkeys(["PF", "4"], 4),
    **dict.fromkeys(["C", "CENTER", "CENTRE", "P", "POST", "5"], 5),
}
"""The usual scale from point guard to centre, by the names that coaches type."""
UNKNOWN_SIZE = 2.75
"""Any other position lies between a guard and a forward, and can stand in for either."""

DefenseMix = Mapping[str, float] | Sequence[float] | np.ndarray | str | None
Positions = Mapping[str, tuple[int, int]]
"""The fewest and most on court at each position, such as {"G": (2, 3), "C": (0, 1)}."""

_POSITION_SEPARATOR = re.compile(r"\s*[-/,;]\s*")
_AMOUNTS = ("min_minutes", "max_minutes", "usual_minutes", "foul_rates")


@dataclass(frozen=True, eq=False)
class Squad:
    """Players in a fixed order, which every array follows. Only the names are required."""

    names: tuple[str, ...]
    _: KW_ONLY
    positions: tuple[str, ...] | None = None
    """Such as "G", or "G/F" for a player who can fill either. "g-f" and "G, F" become "G/F"."""
    numbers: tuple[str, ...] | None = None
    """On their shirts."""
    min_minutes: np.ndarray | None = None
    max_minutes: np.ndarray | None = None
    """The fewest and most minutes that a rotation card may give each player."""
    usual_minutes: np.ndarray | None = None
    """In the games that each has played, or NaN if that is not known."""
    foul_rates: np.ndarray | None = None
    """Fouls a minute, or NaN if that is not known."""
    habits: tuple[Any, ...] | None = None
    """What the roster says of how each player is used, as `card.habits` reads it."""
    position_inferred: tuple[bool, ...] | None = None
    """True where a position is a guess, and must not be printed as fact."""

    def __post_init__(self) -> None:
        self._set("names", tuple(map(str, self.names)))
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(f"The roster names {name!r} more than once.")
        for name in ("positions", "numbers", *_AMOUNTS):
            column = getattr(self, name)
            if column is None:
                continue
            if name in _AMOUNTS:
                column = np.array(column, dtype=float)
            else:
                column = tuple(map(_standard_position if name == "positions" else str, column))
            if len(column) != len(self) or (name in _AMOUNTS and np.less(column, 0).any()):
                raise ValueError(f"{name} needs an entry for each player, none negative.")
            self._set(name, column)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def roles(self) -> list[set[str]]:
        """The set of positions that each player can fill. It is {""} if the roster gives none."""
        return [set(map(_role, text.split("/"))) for text in self.positions or [""] * len(self)]

    @property
    def sizes(self) -> np.ndarray:
        """(players,): the mean of each player's positions, on the scale of `SIZES`."""
        return np.array(
            [np.mean([SIZES.get(role, UNKNOWN_SIZE) for role in own]) for own in self.roles]
        )

    def indices(self, names: Iterable[str]) -> list[int]:
        """The rows of the named players, in the order given.

        A name may be typed loosely, as `names.find_player` allows, or be a shirt's number. If every
        player's name is one character, a string such as "237" serves as a list.
        """
        if isinstance(names, str) and max(map(len, self.names)) > 1:
            raise ValueError(f"Give the players as a list of names, such as [{names!r}].")
        found = [self._spelling(name) for name in names]
        if len(set(found)) < len(found):
            raise ValueError(f"A player is named twice in {', '.join(found)}.")
        return [self.names.index(name) for name in found]

    def as_listed(self, typed: object) -> list[str]:
        """The players in a parameter (a list, or text with commas), as the roster spells them."""
        # A comma usually separates two players, but "Smith, Jo" may be one player's whole name.
        is_one_name = isinstance(typed, str) and candidates(typed, self._people, loosest=Fit.WHOLE)
        names = [str(typed)] if is_one_name else listed(typed)
        return [self.names[player] for player in self.indices(names)]

    def mask(self, names: Iterable[str]) -> np.ndarray:
        """(players,): True for the named players, and False for the rest."""
        is_named = np.zeros(len(self), dtype=bool)
        is_named[self.indices(names)] = True
        return is_named

    def named(self, mask: np.ndarray) -> list[str]:
        """The names of the players for whom `mask` is True, in roster order."""
        return [self.names[player] for player in np.flatnonzero(mask)]

    def select(self, names: Iterable[str]) -> Self:
        """A roster of the named players alone, in the order given."""
        rows = self.indices(names)
        selected: dict[str, Any] = {}
        for each in fields(self):
            column = getattr(self, each.name)
            if isinstance(column, tuple):
                selected[each.name] = tuple(column[row] for row in rows)
            elif isinstance(column, np.ndarray):
                selected[each.name] = column[rows]
        return replace(self, **selected)

    @cached_property
    def _people(self) -> list[Person]:
        return [Person(name, [name]) for name in self.names]

    def _spelling(self, typed: str) -> str:
        """The roster's own spelling of a player's name. A name wins over a shirt's number."""
        if typed in self.names:
            return typed
        text = str(typed)
        if text.isdecimal() and self.numbers and not candidates(text, self._people):
            # 0 and 00 count as one shirt, since YAML reads both as the number 0.
            wears_it = [shirt.isdecimal() and int(shirt) == int(text) for shirt in self.numbers]
            if sum(wears_it) == 1:
                return self.names[wears_it.index(True)]
        return find_player(typed, self._people).id

    def _set(self, name: str, value: object) -> None:
        """Give a field its declared type, so that callers may pass lists."""
        object.__setattr__(self, name, value)  # the only way to set a frozen field


@dataclass(frozen=True)
class Game:
    """A game in one-minute steps. The coach may substitute before each, including the first.

    Parameters
    ----------
    periods, minutes
        The number of periods, and the length of each.
    max_swaps
        The most players changed at a time; None is any number.
    on_court
        The number of players in a lineup.
    starters
        The lineup before the first decision. With None, the optimum and the card open with any
        lineup, and a stationary policy starts from the one worth most when fresh.
    break_minutes, quarter_break_minutes
        The rest at halftime, and between any other two periods.
    timeouts
        Scheduled rests, as {minutes played: minutes of rest}.
    break_swaps
        The most players changed in a break or timeout; None is any number.
    defense_mix
        How often each defense is met, such as {"full_court": 1, "zone": 3}; None is evenly.
    lineups
        The only lineups that may play; None is all.
    positions
        The fewest and most on court at a position, such as {"G": (2, 3), "C": (0, 1)}.
    foul_limit
        The foul that puts a player out of the game; None is no limit.
    overtimes, overtime_minutes
        The extra periods that are played, and the length of each.
    name, advice
        The league's name, and the limits that a rotation card keeps unless it is told otherwise.
        `Game.league` sets both.

    Examples
    --------
    >>> game = Game(periods=4, minutes=10, timeouts={5: 1})
    >>> game.length
    40
    >>> game.rests
    {5: 1, 10: 2, 20: 15, 30: 2}
    """

    periods: int = 2
    minutes: int = 20
    max_swaps: int | None = 1
    on_court: int = 5
    starters: Sequence[str] | None = None
    break_minutes: float = 15
    quarter_break_minutes: float = 2
    timeouts: Mapping[int, float] = field(default_factory=dict)
    break_swaps: int | None = None
    defense_mix: DefenseMix = None
    lineups: Sequence[Iterable[str]] | None = None
    positions: Positions | None = None
    foul_limit: int | None = None
    name: str = ""
    advice: "Advice | None" = None
    overtimes: int = 0
    overtime_minutes: int = 5

    @classmethod
    def league(cls, league: str, **changes: Any) -> "Game":
        """A league's clock, timeouts and foul limit, with sane limits for a rotation card.

        Parameters
        ----------
        league
            "nba", "wnba", "fiba", "ncaa_men", "ncaa_women", "high_school", "youth" or "3x3".
        changes
            Any parameter of `Game`. With another clock, the league's timeouts lapse, and its
            limit on minutes keeps its share of the game.

        Examples
        --------
        >>> game = Game.league("ncaa_women")
        >>> game.length, list(game.timeouts), game.foul_limit
        (40, [5, 15, 25, 35], 5)
        """
        key = "_".join(str(league).casefold().replace("-", " ").split())
        if key not in LEAGUES:
            raise ValueError(f"Unknown league {league!r}. Choose from {', '.join(LEAGUES)}.")
        preset = LEAGUES[key]
        game = replace(replace(preset, timeouts={}), **changes)
        if (game.periods, game.minutes) == (preset.periods, preset.minutes):
            return replace(game, timeouts=changes.get("timeouts", dict(preset.timeouts)))
        return game

    def __post_init__(self) -> None:
        for name in ("periods", "minutes", "on_court", "overtime_minutes"):
            require_whole(name, getattr(self, name), 1)
        require_whole("overtimes", self.overtimes, 0)
        for name, least in {"max_swaps": 0, "break_swaps": 0, "foul_limit": 1}.items():
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name), least)
        if self.length > MAX_MINUTES:
            raise ValueError(f"A game lasts at most {MAX_MINUTES} minutes; got {self.length}.")
        for name in ("break_minutes", "quarter_break_minutes"):
            require_number(name, getattr(self, name), 0, MAX_MINUTES)
        for played, rest in self.timeouts.items():
            require_whole("A timeout's minute", played, 1, self.length - 1)
            require_number("A timeout's length", rest, 0, MAX_MINUTES)
        for position, limits in (self.positions or {}).items():
            if not isinstance(limits, list | tuple) or len(limits) != 2:
                raise ValueError('positions gives the fewest and most for each: {"G": [2, 3]}.')
            fewest, most = limits
            require_whole(f"The fewest at {position}", fewest, 0)
            require_whole(f"The most at {position}", most, fewest)
        defense_weights(self.defense_mix)  # raises if the mix is not valid

    @property
    def regulation(self) -> int:
        """The minutes of play before any overtime."""
        return self.periods * self.minutes

    @property
    def length(self) -> int:
        """The minutes of play in the whole game."""
        return self.regulation + self.overtimes * self.overtime_minutes

    @property
    def rated_minutes(self) -> int:
        """The minutes of the whole game that ratings are for. Under half a league's is a part."""
        whole = self.advice.league_minutes if self.advice else 0
        return whole if self.regulation < whole / 2 else self.regulation

    @property
    def period_starts(self) -> list[int]:
        """The minutes played when each period begins."""
        overtimes = range(self.regulation, self.length, self.overtime_minutes)
        return [*range(0, self.regulation, self.minutes), *overtimes]

    def period_name(self, played: int) -> str:
        """Such as "Q3", "H1" or "OT", for the period that goes on after `played` minutes."""
        period = bisect(self.period_starts, played)
        if period > self.periods:
            return f"OT{period - self.periods}".removesuffix("1")
        return {2: "H", 4: "Q"}.get(self.periods, "P") + str(period)

    def clock(self, played: int) -> str:
        """The game clock, which counts down in each period, once `played` minutes are over."""
        period_ends = [*self.period_starts[1:], self.length]
        return f"{period_ends[bisect(self.period_starts, played) - 1] - played}:00"

    def span(self, start: int, stop: int) -> str:
        """Such as "Q2 8:00 to 4:00", for the time between two numbers of minutes played."""
        first, last = self.period_name(start), self.period_name(stop - 1)
        end = "0:00" if stop in (*self.period_starts, self.length) else self.clock(stop)
        return f"{first} {self.clock(start)} to {'' if last == first else last + ' '}{end}"

    @property
    def halftime(self) -> int | None:
        """The minutes played by halftime, or None if the periods are odd in number."""
        return None if self.periods % 2 else self.regulation // 2

    @property
    def rests(self) -> dict[int, float]:
        """{minutes played: minutes of rest} for every break and timeout."""
        rests = dict(self.timeouts)
        for played in self.period_starts[1:]:
            rest = self.break_minutes if played == self.halftime else self.quarter_break_minutes
            rests[played] = rests.get(played, 0) + rest
        return rests

    def swaps_before(self, minute: int) -> int | None:
        """The most players changed once `minute` minutes have been played; None is any number."""
        if minute not in self.rests:
            return self.max_swaps
        # A break never allows fewer changes than live play does.
        if self.max_swaps is None or self.break_swaps is None:
            return None
        return max(self.break_swaps, self.max_swaps)

    def position_limits(self, roster: Squad) -> tuple[np.ndarray, np.ndarray]:
        """`weights` and `most`: a lineup fills the positions if weights @ lineup ≤ most.

        A player may be listed at several ("G/F"), but fills only one at a time. By Hall's marriage
        theorem, two counts for each set of positions decide the matter: enough players must be
        able to play within the set, and not too many must have to.
        """
        limits = _by_role(self.positions)
        known = set().union(*roster.roles) - {""}
        if not known:
            raise ValueError("The game has position rules, but the roster gives no positions.")
        if misspelt := limits.keys() - known:
            raise ValueError(
                f"positions has a limit for {min(misspelt)}, which is no player's position. "
                f"The roster has {', '.join(sorted(known))}."
            )
        weights, most = [], []
        for size in range(len(limits)):
            for chosen in combinations(limits, size + 1):
                low, high = np.sum([limits[role] for role in chosen], axis=0)
                weights.append([-(not own.isdisjoint(chosen)) for own in roster.roles])
                weights.append([own.issubset(chosen) for own in roster.roles])
                most += [-low, high]
        return np.array(weights), np.array(most)

    def allowed_lineups(self, roster: Squad) -> Sequence[Iterable[str]] | None:
        """The lineups that pass `lineups` and `positions`; None if there is no rule."""
        if not self.positions:
            return self.lineups
        weights, most = self.position_limits(roster)
        every = combinations(roster.names, self.on_court) if self.lineups is None else self.lineups
        allowed = [lineup for lineup in every if (weights @ roster.mask(lineup) <= most).all()]
        if not allowed:
            raise ValueError(f"No lineup from this roster meets the positions {self.positions}.")
        return allowed

    def among(self, roster: Squad, part: Squad) -> "Game":
        """The same rules for `part` of a roster, less the lineups and positions that it lacks."""

        def as_in_roster(names: Iterable[str]) -> list[str]:
            return roster.named(roster.mask(names))

        positions = {}
        for role, (fewest, most) in _by_role(self.positions).items():
            if role in set().union(*part.roles):
                positions[role] = (fewest, most)
            elif fewest:
                raise ValueError(f"positions asks for {fewest} at {role}, and nobody is available.")
        lineups = None
        if self.lineups is not None:
            spelled = map(as_in_roster, self.lineups)
            lineups = [lineup for lineup in spelled if set(lineup) <= set(part.names)]
            if self.lineups and not lineups:
                raise ValueError("Every one of the listed lineups holds a player who is absent.")
        starters = None if self.starters is None else as_in_roster(self.starters)
        return replace(self, positions=positions or None, lineups=lineups, starters=starters)


def defense_weights(mix: DefenseMix = None) -> np.ndarray:
    """The share of minutes in which the opponent plays each of DEFENSES. The four sum to 1.

    `mix` gives the shares on any scale, in order or by name. One name alone means that defense in
    every minute, and None means all four equally.
    """
    if mix is None:
        mix = [1.0] * len(DEFENSES)
    if isinstance(mix, str):
        mix = {mix: 1.0}
    if isinstance(mix, Mapping):
        for name in mix:
            if name not in DEFENSES:
                raise ValueError(f"Unknown defense {name!r}; use {', '.join(DEFENSES)}.")
        mix = [mix.get(defense, 0.0) for defense in DEFENSES]
    shares = np.asarray(mix, dtype=float)
    if shares.shape != (len(DEFENSES),) or (shares < 0).any() or not 0 < shares.sum() < np.inf:
        raise ValueError(
            f"defense_mix needs a share for each of {', '.join(DEFENSES)}, "
            f"none negative and not all zero; got {mix}."
        )
    return shares / shares.sum()


def _standard_position(typed: str | None) -> str:
    """A player's position in capitals, with "/" between alternatives. None becomes a blank."""
    return _POSITION_SEPARATOR.sub("/", str(typed or "").upper())


def _role(position: object) -> str:
    """One position as it is compared: in capitals, and without spaces."""
    return "".join(str(position).upper().split())


def _by_role(positions: Positions | None) -> Positions:
    """The same limits, with each position spelled as `Squad.roles` spells it."""
    return {_role(position): limits for position, limits in (positions or {}).items()}


# Leagues.


@dataclass(frozen=True)
class Advice:
    """What a rotation card keeps to unless the coach says otherwise. These are not league rules.

    Stints, rests and minutes are in minutes of play. The defaults are for a game of 40.
    """

    min_stint: int = 4
    min_rest: int = 3
    max_stint: int = 10
    max_minutes: int = 32
    league_minutes: int = 40
    """The length of the league's game, for which `max_minutes` is meant."""
    window_every: int = 2
    """The minutes between chances to substitute, in step with the timeouts."""
    is_youth: bool = False
    """Whether time is shared equally, and everyone plays in each half."""


def _timeouts(*minutes_played: int, rest: float = 2) -> dict[int, float]:
    """A league's scheduled timeouts, by the minutes around which they come."""
    return dict.fromkeys(minutes_played, rest)


_FIBA = Game(name="FIBA", periods=4, minutes=10, max_swaps=None, foul_limit=5, advice=Advice())
_SCHOOL = replace(_FIBA, minutes=8, overtime_minutes=4, quarter_break_minutes=1)
_MID_QUARTER = _timeouts(5, 15, 25, 35)

# Each league is given by how it differs from FIBA's game.
LEAGUES = {
    "nba": replace(
        _FIBA,
        name="NBA",
        minutes=12,
        foul_limit=6,
        timeouts=_timeouts(5, 9, 17, 21, 29, 33, 41, 45, rest=3),
        advice=Advice(max_stint=18, max_minutes=38, league_minutes=48, window_every=1),
    ),
    "wnba": replace(_FIBA, name="WNBA", foul_limit=6, timeouts=_MID_QUARTER),
    "fiba": _FIBA,
    "ncaa_men": replace(
        _FIBA,
        name="NCAA men",
        periods=2,
        minutes=20,
        timeouts=_timeouts(4, 8, 12, 16, 24, 28, 32, 36),
    ),
    "ncaa_women": replace(_FIBA, name="NCAA women", timeouts=_MID_QUARTER),
    "high_school": replace(
        _SCHOOL,
        name="High school",
        break_minutes=10,
        advice=Advice(min_rest=2, max_minutes=26, league_minutes=32),
    ),
    "youth": replace(
        _SCHOOL,
        name="Youth",
        break_minutes=5,
        advice=Advice(
            min_rest=4,
            max_stint=12,
            max_minutes=20,
            league_minutes=32,
            window_every=4,
            is_youth=True,
        ),
    ),
    "3x3": replace(
        _FIBA,
        name="3x3",
        periods=1,
        on_court=3,
        foul_limit=None,
        timeouts=_timeouts(3, 6, rest=0.5),
        advice=Advice(
            min_stint=2, min_rest=2, max_stint=6, max_minutes=8, league_minutes=10, window_every=1
        ),
    ),
}
