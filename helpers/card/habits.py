"""How a team usually plays, and what that means for tonight's players and clock.

A roster from play-by-play carries each player's own habits. What a roster leaves unsaid comes from
*roles*: how the first to fifth starter and the first to seventh reserve are used in real games.
Notebook 20 learns the roles, and sets the cards against teams' next games. The constants marked as
fitted were chosen on the NBA's seasons of 2013-14 to 2018-19.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from ..fatigue.endurance import Roster
from ..game import SIZES, Game
from .worth import RatedRoster

ROLES = pd.read_csv(Path(__file__).with_name("roles.csv"), index_col="minute").to_numpy().T
"""(roles, 48): the chance that each role is on court in each minute of an NBA game."""
STARTING_ROLES = 5

NEVER_TO_ALWAYS_STARTS = (0.3, 0.65)
"""Fitted. Where starts are not known, their share rises between these shares of the game played."""
CENTRES_CLAIM = 0.3
"""Fitted. What the first centre adds to his claim to start, and the others lose."""
STARTERS_EXTRA = 0.1
"""Fitted. The share of the game that a reserve gains by starting, and a starter loses by not."""
OTHER_HALF = 0.25
"""Fitted. Coaches repeat themselves, so one half's habit has this weight in the other's."""
LEAST_ROLE = 0.25
"""Fitted. The weight of a player's role beside his own habit, if his role is unchanged."""
LEAST_CHANCE = 0.02
"""Anyone may be needed in any minute."""
OVERLAP = 1.05
"""Two players stay apart only if their minutes add up to at most this many games."""
BALANCING_ROUNDS = 50
LEVELS = (-1e6, 1e6)
"""The range in which `shared_out` looks for its level."""


class Habit(NamedTuple):
    """What a roster says of one player, beside his usual minutes."""

    starts: float = np.nan
    """The share of his games that he started."""
    on_court: tuple[float, ...] = ()
    """His chance of being on court in each minute of a game, when he plays."""
    never_with: tuple[str, ...] = ()


class Habits(NamedTuple):
    """The team's habits, as they apply tonight. The absent have no minutes."""

    on_court: np.ndarray
    """(players, minutes): the chance of being on court. Each minute sums to a lineup."""
    usual_minutes: np.ndarray
    """(players,): each player's sum of those chances."""
    starters: np.ndarray
    """(players,) bool: who would start."""
    apart: np.ndarray
    """(players, players) bool: the pairs who hardly ever share the court."""


def habits_of(roster: Roster | RatedRoster, game: Game, absent: ArrayLike = False) -> Habits:
    """The habits of a roster, for this game and without the players marked `absent`.

    >>> from helpers import TEMPLATES, read_roster
    >>> roster = read_roster(TEMPLATES / "team.csv")
    >>> habits = habits_of(roster, Game.league("fiba"), absent=roster.mask(["Baptiste"]))
    >>> roster.named(habits.starters), round(habits.usual_minutes.sum())
    (['Okafor', 'Núñez', 'Lindqvist', 'Tanaka', 'Haddad'], 200)
    """
    is_present = np.logical_not(absent)
    known = roster.habits or (Habit(),) * len(roster)
    roles = _roles(len(roster), game)

    usual = _usual_shares(roster, known, roles, game)
    likely_starts = np.interp(usual, NEVER_TO_ALWAYS_STARTS, (0, 1))
    starts = pd.Series(habit.starts for habit in known).fillna(pd.Series(likely_starts)).to_numpy()
    claims = np.where(is_present, starts + usual, -np.inf)
    starters = _starters(roster, game, claims)

    # A player who has never had tonight's role knows nothing of it, and takes the role's habit.
    promotion = starters - starts
    has_habit = np.array([bool(habit.on_court) for habit in known])
    minutes = _minutes(usual + has_habit * STARTERS_EXTRA * promotion, game, is_present)
    tonights_roles = roles[np.lexsort((-minutes, ~starters)).argsort()]
    own = np.array([_stretched(habit.on_court or [0], game.length) for habit in known])
    own += OTHER_HALF * (np.roll(own, game.halftime or 0, axis=1) - own)
    trust = has_habit * (1 - LEAST_ROLE - abs(promotion)).clip(min=0)
    on_court = tonights_roles + trust[:, None] * (own - tonights_roles)

    apart = np.array([[name in habit.never_with for name in roster.names] for habit in known])
    is_centre = roster.sizes == SIZES["C"]
    apart |= np.outer(is_centre & ~has_habit, is_centre)
    has_room = minutes + minutes[:, None] <= OVERLAP * game.length
    apart = (apart | apart.T) & has_room & ~np.outer(starters, starters)
    np.fill_diagonal(apart, False)
    return Habits(_balanced(on_court, minutes, game.on_court), minutes, starters, apart)


def _stretched(chances: ArrayLike, length: int) -> np.ndarray:
    """A chance for each minute of one game, as the same for a game of `length` minutes."""
    return np.repeat(chances, length).reshape(length, -1).mean(axis=1)


def _roles(players: int, game: Game) -> np.ndarray:
    """(players, minutes): the roles, starters first. The last one serves for any more players."""
    places = np.arange(players)
    reserves = STARTING_ROLES + places - game.on_court
    rows = np.where(places < game.on_court, places, reserves).clip(max=len(ROLES) - 1)
    return np.array([_stretched(role, game.length) for role in ROLES[rows]])


def _usual_shares(
    roster: Roster | RatedRoster, known: tuple[Habit, ...], roles: np.ndarray, game: Game
) -> np.ndarray:
    """The share of a game that each usually plays. If it is not known, the best play the most."""
    ratings = roster.values[:, 0] if isinstance(roster, Roster) else roster.ratings
    by_rank = pd.Series(roles.mean(axis=1)[places_of(ratings)])
    by_rating = by_rank.groupby(ratings).transform("mean")  # Equals share their roles.
    usual = pd.Series(roster.usual_minutes, by_rank.index, float)
    # A habit shows how long the team's games were. So does a player with more than tonight's all.
    length = usual.max() / ROLES[0].mean() if usual.max() > game.length else game.length
    length = max(len(habit.on_court) for habit in known) or length
    return (usual / length).fillna(by_rating).clip(upper=1).to_numpy()


def places_of(scores: np.ndarray) -> np.ndarray:
    """Each score's place in its column, from 0 for the highest. Of equals, the earlier is first."""
    return np.argsort(-scores, axis=0, kind="stable").argsort(axis=0)


def _starters(roster: Roster | RatedRoster, game: Game, claims: np.ndarray) -> np.ndarray:
    """Those with the best claims to start. A lineup wants one centre, and seldom two."""
    if game.starters is not None:
        return roster.mask(game.starters)
    can_be_centre = roster.sizes > SIZES["PF"]
    is_only_centre = roster.sizes == SIZES["C"]
    is_first_centre = can_be_centre & (places_of(np.where(can_be_centre, claims, -np.inf)) == 0)
    claims = claims + CENTRES_CLAIM * np.where(is_first_centre, 1, -1 * is_only_centre)
    return places_of(claims) < game.on_court


def shared_out(total: float, minutes_at: Callable[[float], np.ndarray]) -> np.ndarray:
    """Everyone's minutes at the level where they add up to `total`. They must rise with the level.

    Limits that cannot fill the game, or that overfill it, are for the planner to refuse.
    """
    total = np.clip(total, *(minutes_at(level).sum() for level in LEVELS))
    return minutes_at(brentq(lambda level: minutes_at(level).sum() - total, *LEVELS))


def _minutes(usual: np.ndarray, game: Game, is_present: np.ndarray) -> np.ndarray:
    """Tonight's minutes, from `usual` shares of a game.

    Everyone makes up a shortage, by the room that he has. A surplus, which comes of means over the
    games that each has played, is cut far more from the end of the bench.
    """
    room = 1 + LEAST_CHANCE - usual.clip(max=1)

    def shifted(shift: float) -> np.ndarray:
        return is_present * (usual + shift * room ** (1 if shift > 0 else 3)).clip(0, 1)

    return game.length * shared_out(game.on_court, shifted)


def _balanced(chances: np.ndarray, minutes: np.ndarray, on_court: int) -> np.ndarray:
    """The chances, scaled in turn so that each minute has a lineup and each player his minutes."""
    chances = chances.clip(min=LEAST_CHANCE)
    for _ in range(BALANCING_ROUNDS):
        chances = chances * on_court / chances.sum(axis=0)
        chances = chances.clip(max=1) + np.finfo(float).eps
        chances = chances * (minutes / chances.sum(axis=1))[:, None]
    return chances.clip(max=1)
