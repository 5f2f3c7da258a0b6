"""The rules of a real game: its clock, its breaks, and which lineups may play."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from ..checks import require_number, require_whole
from .endurance import DefenseMix, defense_weights
from .leagues import Advice, find_league
from .positions import (
    Positions,
    check_limits,
    limits_among,
    lineups_by_position,
    require_known_positions,
)
from .squad import Squad

MAX_MINUTES = 240
"""Five NBA games. A longer game or rest is taken for a mistake in the units."""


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
    advice: Advice | None = None

    @classmethod
    def league(cls, league: str, **changes: Any) -> "Game":
        """A league's clock, timeouts and foul limit, with sane limits for a rotation card.

        Parameters
        ----------
        league
            "nba", "wnba", "fiba", "ncaa_men", "ncaa_women", "high_school", "youth" or "3x3".
        changes
            Any parameter of `Game`. With another clock, the league's timeouts lapse, and its
            limits on minutes and substitutions keep their share of the game.

        Examples
        --------
        >>> game = Game.league("ncaa_women")
        >>> game.length, list(game.timeouts), game.foul_limit
        (40, [5, 15, 25, 35], 5)
        """
        preset = find_league(league)
        rules: dict[str, Any] = {"max_swaps": None, **preset.rules, **changes}
        game = cls(**rules)
        own_clock = (preset.rules["periods"], preset.rules["minutes"])
        if (game.periods, game.minutes) == own_clock and "timeouts" not in changes:
            game = replace(game, timeouts=preset.timeouts)
        advice = preset.advice.scaled(game.length / preset.length, game.minutes)
        return replace(game, advice=changes.get("advice", advice))

    def __post_init__(self) -> None:
        require_whole("periods", self.periods, 1)
        require_whole("minutes", self.minutes, 1)
        require_whole("on_court", self.on_court, 1)
        if self.max_swaps is not None:
            require_whole("max_swaps", self.max_swaps, 0)
        if self.break_swaps is not None:
            require_whole("break_swaps", self.break_swaps, 0)
        if self.foul_limit is not None:
            require_whole("foul_limit", self.foul_limit, 1)
        if self.length > MAX_MINUTES:
            raise ValueError(f"A game lasts at most {MAX_MINUTES} minutes; got {self.length}.")
        require_number("break_minutes", self.break_minutes, 0, MAX_MINUTES)
        require_number("quarter_break_minutes", self.quarter_break_minutes, 0, MAX_MINUTES)
        for played, rest in self.timeouts.items():
            require_whole("A timeout's minute", played, 1, self.length - 1)
            require_number("A timeout's length", rest, 0, MAX_MINUTES)
        defense_weights(self.defense_mix)  # raises if the mix is not valid
        check_limits(self.positions or {})

    @property
    def length(self) -> int:
        """The minutes of play in the whole game."""
        return self.periods * self.minutes

    @property
    def halftime(self) -> int | None:
        """The minutes played by halftime, or None if the periods are odd in number."""
        return None if self.periods % 2 else self.length // 2

    @property
    def rests(self) -> dict[int, float]:
        """{minutes played: minutes of rest} for every break and timeout."""
        rests = dict(self.timeouts)
        for played in range(self.minutes, self.length, self.minutes):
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

    def require_positions(self, roster: Squad) -> None:
        """Refuse a limit on a position that nobody on the roster plays."""
        require_known_positions(roster, self.positions or {})

    def allowed_lineups(self, roster: Squad) -> Sequence[Iterable[str]] | None:
        """The lineups that pass `lineups` and `positions`; None if there is no rule."""
        if not self.positions:
            return self.lineups
        every_lineup = combinations(roster.names, self.on_court)
        candidates = every_lineup if self.lineups is None else self.lineups
        return lineups_by_position(roster, self.positions, candidates)

    def among(self, roster: Squad, part: Squad) -> "Game":
        """The same rules for `part` of a roster, less the lineups and positions that it lacks."""

        def as_in_roster(names: Iterable[str]) -> list[str]:
            return roster.named(roster.mask(names))

        positions = limits_among(part, self.positions or {})
        lineups = None
        if self.lineups is not None:
            listed = map(as_in_roster, self.lineups)
            lineups = [lineup for lineup in listed if set(lineup) <= set(part.names)]
            if self.lineups and not lineups:
                raise ValueError("Every one of the listed lineups holds a player who is absent.")
        starters = None if self.starters is None else as_in_roster(self.starters)
        return replace(self, positions=positions or None, lineups=lineups, starters=starters)
