"""The rules of a real game: its clock, its breaks, and which lineups may play."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from ..checks import require_number, require_whole
from .bellman import FatigueModel
from .endurance import DefenseMix, defense_weights
from .limits import require_memory
from .roster import Roster

MAX_MINUTES = 240


@dataclass(frozen=True)
class Game:
    """A game in one-minute steps. The coach may substitute before each, including the first."""

    periods: int = 2
    minutes: int = 20
    """Length of a period."""
    max_swaps: int | None = 1
    """Players changed at a time; None is any number."""
    on_court: int = 5
    starters: Sequence[str] | None = None
    """The lineup before the first decision; None is the allowed lineup worth most when fresh."""
    break_minutes: float = 15
    """Rest at halftime."""
    quarter_break_minutes: float = 2
    """Rest between any other two periods."""
    timeouts: Mapping[int, float] = field(default_factory=dict)
    """Scheduled rests, as {minutes played: minutes of rest}."""
    break_swaps: int | None = None
    """Players changed in a break or timeout; None is any number."""
    defense_mix: DefenseMix = None
    lineups: Sequence[Iterable[str]] | None = None
    """The only lineups that may play; None is all."""
    positions: Mapping[str, tuple[int, int]] | None = None
    """Fewest and most on court at a position, such as {"G": (2, 3), "C": (0, 1)}."""

    def __post_init__(self) -> None:
        counts = {"periods": 1, "minutes": 1, "on_court": 1, "max_swaps": 0, "break_swaps": 0}
        for name, least in counts.items():
            if not (getattr(self, name) is None and name.endswith("swaps")):
                require_whole(name, getattr(self, name), least)
        if self.length > MAX_MINUTES:
            raise ValueError(f"A game lasts at most {MAX_MINUTES} minutes; got {self.length}.")
        require_number("break_minutes", self.break_minutes, 0, MAX_MINUTES)
        require_number("quarter_break_minutes", self.quarter_break_minutes, 0, MAX_MINUTES)
        for played, rest in self.timeouts.items():
            require_whole("A timeout's minute", played, 1, self.length - 1)
            require_number("A timeout's length", rest, 0, MAX_MINUTES)
        defense_weights(self.defense_mix)

    @property
    def length(self) -> int:
        return self.periods * self.minutes

    @property
    def rests(self) -> dict[int, float]:
        """{minutes played: minutes of rest} for every break and timeout."""
        rests = dict(self.timeouts)
        for played in range(self.minutes, self.length, self.minutes):
            rest = self.break_minutes if 2 * played == self.length else self.quarter_break_minutes
            rests[played] = rests.get(played, 0) + rest
        return rests

    def swaps_before(self, minute: int) -> int | None:
        """The limit on changes when `minute` minutes have been played."""
        if minute not in self.rests or self.max_swaps is None:
            return self.max_swaps
        return None if self.break_swaps is None else max(self.break_swaps, self.max_swaps)

    def allowed_lineups(self, roster: Roster) -> Sequence[Iterable[str]] | None:
        """The lineups that pass `lineups` and `positions`; None if there is no rule."""
        if not self.positions:
            return self.lineups
        if roster.positions is None:
            raise ValueError("The game has position rules, but the roster gives no positions.")
        roles = [position.upper().replace(" ", "").split("/") for position in roster.positions]
        limits = {role.upper(): limit for role, limit in self.positions.items()}
        every = combinations(roster.names, self.on_court)
        candidates = every if self.lineups is None else self.lineups
        allowed = [
            lineup
            for lineup in candidates
            if any(
                all(low <= filled.count(role) <= high for role, (low, high) in limits.items())
                for filled in product(*(roles[player] for player in roster.indices(lineup)))
            )
        ]
        if not allowed:
            raise ValueError(f"No lineup from this roster meets the positions {self.positions}.")
        return allowed

    def model(self, roster: Roster) -> FatigueModel:
        """The true dynamics of this game: everyone on court faces the same defense."""
        if self.lineups is None:  # before the position rules go through every lineup
            require_memory(roster, self.on_court, 1, bytes_per_state=4)
        lineups = self.allowed_lineups(roster)
        return FatigueModel(roster, self.on_court, lineups, self.max_swaps, self.defense_mix)

    def opening_lineup(self, model: FatigueModel) -> int:
        """Where the starters stand among the model's lineups."""
        if self.starters is not None:
            return model.lineup_index(self.starters)
        return int((model.lineups @ model.roster.values[:, 0]).argmax())
