"""Each league's clock and foul limit, and the limits within which its coaches usually rotate."""

from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Advice:
    """What a rotation card keeps to unless the coach says otherwise. These are not league rules.

    Stints, rests and minutes are in minutes of play.
    """

    min_stint: int
    min_rest: int
    max_stint: int
    max_minutes: int
    max_substitutions: int
    min_minutes: int
    """What each player in the rotation gets."""
    rotation: int | None = 8
    """The best this many are in the rotation; None is everyone."""
    max_at_once: int | None = 3
    """The most players changed at a time."""
    window_every: int | None = None
    """The minutes between chances to substitute, counted from the middle of each period."""
    each_half: bool = False
    """Whether everyone plays in each half."""
    first_five: bool = True
    """Whether the team's main lineup starts each half and closes the game."""

    def scaled(self, share: float, period: int) -> "Advice":
        """The same advice for a game that is `share` times as long, in periods of that length."""
        half_a_period = max(period // 2, 1)
        return replace(
            self,
            min_stint=min(self.min_stint, half_a_period),
            min_rest=min(self.min_rest, half_a_period),
            min_minutes=round(self.min_minutes * share),
            max_minutes=round(self.max_minutes * share),
            max_substitutions=round(self.max_substitutions * share),
        )


@dataclass(frozen=True)
class League:
    """A preset for `Game.league`."""

    rules: dict[str, Any]
    """Parameters of `Game`."""
    advice: Advice
    timeouts_in_period: tuple[int, ...] = ()
    """The minutes into each period around which a scheduled timeout comes."""
    timeout_minutes: float = 2

    @property
    def length(self) -> int:
        """The minutes of play in a game."""
        return self.rules["periods"] * self.rules["minutes"]

    @property
    def timeouts(self) -> dict[int, float]:
        """{minutes played: minutes of rest}."""
        period_starts = range(0, self.length, self.rules["minutes"])
        return {
            start + minute: self.timeout_minutes
            for start in period_starts
            for minute in self.timeouts_in_period
        }


FORTY_MINUTES = Advice(
    min_stint=4,
    min_rest=3,
    max_stint=10,
    max_minutes=32,
    max_substitutions=22,
    min_minutes=8,
    window_every=2,
)

LEAGUES = {
    "nba": League(
        {"name": "NBA", "periods": 4, "minutes": 12, "foul_limit": 6},
        Advice(
            min_stint=4,
            min_rest=3,
            max_stint=12,
            max_minutes=38,
            max_substitutions=24,
            min_minutes=10,
        ),
        timeouts_in_period=(6, 9),
    ),
    "wnba": League(
        {"name": "WNBA", "periods": 4, "minutes": 10, "foul_limit": 6},
        FORTY_MINUTES,
        timeouts_in_period=(5,),
    ),
    "fiba": League(
        {"name": "FIBA", "periods": 4, "minutes": 10, "foul_limit": 5},
        FORTY_MINUTES,
    ),
    "ncaa_men": League(
        {"name": "NCAA men", "periods": 2, "minutes": 20, "foul_limit": 5},
        FORTY_MINUTES,
        timeouts_in_period=(4, 8, 12, 16),
    ),
    "ncaa_women": League(
        {"name": "NCAA women", "periods": 4, "minutes": 10, "foul_limit": 5},
        FORTY_MINUTES,
        timeouts_in_period=(5,),
    ),
    "high_school": League(
        {
            "name": "High school",
            "periods": 4,
            "minutes": 8,
            "foul_limit": 5,
            "break_minutes": 10,
            "quarter_break_minutes": 1,
        },
        Advice(
            min_stint=4,
            min_rest=2,
            max_stint=10,
            max_minutes=26,
            max_substitutions=18,
            min_minutes=6,
            window_every=2,
        ),
    ),
    "youth": League(
        {
            "name": "Youth",
            "periods": 4,
            "minutes": 8,
            "foul_limit": 5,
            "break_minutes": 5,
            "quarter_break_minutes": 1,
        },
        Advice(
            min_stint=4,
            min_rest=4,
            max_stint=12,
            max_minutes=20,
            max_substitutions=30,
            min_minutes=8,
            rotation=None,
            max_at_once=None,
            window_every=4,
            each_half=True,
            first_five=False,
        ),
    ),
    "3x3": League(
        {"name": "3x3", "periods": 1, "minutes": 10, "on_court": 3},
        Advice(
            min_stint=2,
            min_rest=2,
            max_stint=6,
            max_minutes=8,
            max_substitutions=8,
            min_minutes=4,
            rotation=None,
            first_five=False,
        ),
        timeouts_in_period=(3, 6),
        timeout_minutes=0.5,
    ),
}


def usual_advice(length: int, period: int) -> Advice:
    """The advice for a game that is in no league, from its minutes in all and in a period."""
    return FORTY_MINUTES.scaled(length / LEAGUES["fiba"].length, period)


def find_league(typed: str) -> League:
    """The preset with that name, in any case and with spaces or underscores."""
    name = "_".join(str(typed).casefold().replace("-", " ").split())
    if name not in LEAGUES:
        raise ValueError(f"Unknown league {typed!r}. Choose from {', '.join(LEAGUES)}.")
    return LEAGUES[name]
