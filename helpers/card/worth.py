"""What a minute on court is worth: one form for both value models.

A player's minute is worth the sum of four terms, which depend on

    his level of endurance,   how long he has been on,   how much he has played,   the game's clock.

The dissertation's model has only the first. The model in points has the other three, and one level
that never changes, whose value is his rating.
"""

from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from scipy.special import gammaincc

from ..fatigue.endurance import Roster, defense_weights, rest_matrix
from ..game import Game, Squad
from ..season.workload.curve import PER_MINUTES, Workload, league_curve
from .situation import Situation

POINTS_TOLERANCE = 0.05
"""A card in points is close enough to the best when it is proven to be within this many points."""
VALUE_TOLERANCE = 0.01
"""The same for the endurance model, as a share of the total."""
TYPICAL_FOUL_RATE = 1 / 12
"""Fouls a minute, for a player whose own are not known: an NBA team makes about 20 in a game."""
STAND_INS = 3
"""A player who fouls out is replaced by the mean of this many, the best after the first five."""
QUARTERS = 4
DECIMALS = 6
"""Ratings are centred and rounded, so that adding a constant to all of them changes no decision."""


@dataclass(frozen=True, eq=False)
class RatedRoster(Squad):
    """The roster of a card in points. Every array has an entry for each player."""

    ratings: np.ndarray
    """Points of margin in a whole game on court, against an average player."""
    _: KW_ONLY
    sd: np.ndarray | None = None
    """The standard deviation of each rating's error."""
    fitness: np.ndarray | None = None
    """Multiplies the fade over a game: 1 is the league's, and less is fitter."""
    scale_note: str = ""
    """A sentence on where the ratings came from."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("ratings", "sd", "fitness"):
            if getattr(self, name) is None:
                continue
            column = np.array(getattr(self, name), dtype=float)
            if column.shape != (len(self),) or not np.isfinite(column).all():
                raise ValueError(f"{name} needs a finite number for each player.")
            self._set(name, column)


@dataclass(frozen=True, eq=False)
class Worth:
    """The terms of every minute that is still to be played."""

    by_level: np.ndarray
    """(players, levels)."""
    by_stint: np.ndarray
    """(minutes in the game,): for a player who has already been on for that many."""
    by_load: np.ndarray
    """(players, minutes left): for a player who has played that many of the minutes left."""
    by_clock: np.ndarray
    """(players, minutes left)."""
    constant: float
    """What the minutes left add, whoever plays them."""
    endurance: np.ndarray
    """(players, levels): the probability of each level now."""
    transitions: np.ndarray
    """(minutes left, moves, players, levels, levels): a minute of sitting or of playing, and any
    break after it."""
    stints: np.ndarray
    """(players,): for how long each has been on court."""
    halftime: int
    """The minutes to play before halftime ends every stint; 0 or less if there is none to come."""
    in_points: bool

    def tolerance(self, total: float) -> float:
        """How far below the best a schedule with about this total may be, and be close enough."""
        return POINTS_TOLERANCE if self.in_points else VALUE_TOLERANCE * abs(total)

    @property
    def spread(self) -> float:
        """The range of the terms, which is the scale of a minute's worth."""
        terms = (self.by_level, self.by_stint, self.by_load, self.by_clock)
        return float(sum(np.ptp(term) for term in terms)) or 1.0

    def in_units_of(self, unit: float) -> "Worth":
        """The same terms, divided by `unit`."""
        names = ("by_level", "by_stint", "by_load", "by_clock", "constant")
        return replace(self, **{name: getattr(self, name) / unit for name in names})

    def select(self, players: np.ndarray) -> "Worth":
        """The terms of a mask of players."""
        return replace(
            self,
            by_level=self.by_level[players],
            by_load=self.by_load[players],
            by_clock=self.by_clock[players],
            endurance=self.endurance[players],
            stints=self.stints[players],
            transitions=self.transitions[:, :, players],
        )

    def total(self, schedule: np.ndarray) -> float:
        """The worth of a (players, minutes) bool schedule that starts now, and may stop early.

        This is the definition, with which the planner's tables must agree.
        """
        everyone = np.arange(len(schedule))
        endurance = self.endurance
        stints = self.stints
        loads = np.zeros(len(schedule), int)
        total = self.constant * schedule.shape[1] / len(self.transitions)
        for minute, playing in enumerate(schedule.T):
            worth = np.vecdot(endurance, self.by_level) + self.by_stint[stints]
            worth += self.by_load[everyone, loads] + self.by_clock[:, minute]
            total += worth[playing].sum()

            transition = self.transitions[minute, playing.astype(int), everyone]
            endurance = np.einsum("pl,plm->pm", endurance, transition)
            stints = np.where(playing & (minute + 1 != self.halftime), stints + 1, 0)
            loads = loads + playing
        return float(total)


def worth_of(
    roster: Roster | RatedRoster,
    game: Game,
    situation: Situation,
    curve: Workload | None,
    absent: np.ndarray,
) -> Worth:
    """The terms of whichever value model the roster is for. Only points need a `curve`."""
    if isinstance(roster, Roster):
        return _endurance_worth(roster, game, situation)
    return _points_worth(roster, game, situation, curve or league_curve(), absent)


def _endurance_worth(roster: Roster, game: Game, situation: Situation) -> Worth:
    """The dissertation's model: a player's value falls with his level, which playing lowers."""
    recovery = roster.recovery_matrices
    decay = np.tensordot(defense_weights(game.defense_mix), roster.decay_matrices, 1)
    transitions = np.tile(np.stack([recovery, decay]), (game.length, 1, 1, 1, 1))
    for played, rest in game.rests.items():
        transitions[played - 1] = transitions[played - 1] @ rest_matrix(recovery, rest)

    endurance = np.zeros_like(roster.values)
    endurance[:, 0] = 1
    for (sitting, playing), shares in zip(transitions, situation.past.T, strict=False):
        blend = sitting + shares[:, None, None] * (playing - sitting)
        endurance = np.einsum("pl,plm->pm", endurance, blend)

    left = transitions[situation.minutes_played :]
    nothing = np.zeros((len(roster), len(left)))
    return Worth(
        by_level=roster.values,
        by_stint=np.zeros(game.length),
        by_load=nothing,
        by_clock=nothing,
        constant=0,
        endurance=endurance,
        transitions=left,
        stints=situation.stints,
        halftime=(game.halftime or 0) - situation.minutes_played,
        in_points=False,
    )


def _points_worth(
    roster: RatedRoster, game: Game, situation: Situation, curve: Workload, absent: np.ndarray
) -> Worth:
    """Points of margin against an average team: ratings, the workload curve and fouls."""
    minutes_left = game.length - situation.minutes_played
    middles = np.arange(game.length) + 0.5  # A minute is valued at its middle.
    centre = roster.ratings.mean()
    ratings = (roster.ratings - centre).round(DECIMALS) / game.length

    loads = situation.minutes[:, None] + middles[:minutes_left]
    fade = curve.effect(in_stint=0, in_game=loads) / PER_MINUTES
    if roster.fitness is not None:
        # Fitness scales only the fall from the curve's peak, and not any rise that comes before it.
        peaks = np.maximum.accumulate(curve.effect(in_stint=0, in_game=middles)) / PER_MINUTES
        peak = np.interp(loads, middles, peaks)
        fade = peak + (fade - peak) * roster.fitness[:, None]

    stand_ins = np.sort(ratings[~absent])[::-1][game.on_court :][:STAND_INS]
    stand_in = stand_ins.mean() if len(stand_ins) else ratings.min()
    loss_if_out = np.minimum(stand_in - ratings, 0)[:, None]
    is_out = foul_out_chances(roster, game, situation, middles[None, :minutes_left])

    quarters = np.arange(situation.minutes_played, game.length) * QUARTERS // game.length + 1
    is_in_trouble = situation.fouls[:, None] > quarters

    # Ratings were earned under real rotations, so they already hold the curve's typical effect.
    per_player_minute = centre / game.length - curve.typical / PER_MINUTES
    return Worth(
        by_level=ratings[:, None],
        by_stint=curve.effect(in_stint=middles, in_game=0) / PER_MINUTES,
        by_load=fade + is_out * loss_if_out,
        by_clock=is_in_trouble * curve.foul_trouble / PER_MINUTES,
        constant=per_player_minute * game.on_court * minutes_left,
        endurance=np.ones((len(roster), 1)),
        transitions=np.ones((minutes_left, 2, len(roster), 1, 1)),
        stints=situation.stints,
        halftime=(game.halftime or 0) - situation.minutes_played,
        in_points=True,
    )


def foul_out_chances(
    roster: Roster | RatedRoster, game: Game, situation: Situation, minutes: np.ndarray
) -> np.ndarray:
    """The chance that each player fouls out within (players or 1, any) more minutes on court.

    Fouls come at the player's own rate, as a Poisson process.
    """
    if game.foul_limit is None:
        return np.zeros((len(roster), minutes.shape[1]))
    given = np.full(len(roster), np.nan) if roster.foul_rates is None else roster.foul_rates
    rates = np.nan_to_num(given, nan=TYPICAL_FOUL_RATE)[:, None]
    to_give = (game.foul_limit - situation.fouls)[:, None]
    # This incomplete gamma function is the probability of fewer than `to_give` Poisson events.
    stays_in = gammaincc(to_give.clip(min=1), rates * minutes)
    return np.where(to_give > 0, 1 - stays_in, 1)
