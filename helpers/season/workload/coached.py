"""An invented league with a known workload curve, whose coaches react to what they see.

The other simulated league substitutes blindly, so it cannot show what a coach's choices do to an
estimate. Here he pulls a player whose shift is going badly, leaves on one whose shift is going
well, and makes more changes when his team is about to have the ball.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd

from ...checks import require_number, require_whole
from ...playbyplay.schema import FOUL_COLUMNS, ID_COLUMNS, POINTS, POSSESSIONS
from .curve import PER_MINUTES

TEAMS = 30
TEAM_SIZE = 10
RATING_SD = 3
"""In points per 48 minutes, like a player's form and his workload."""

PERIODS = 4
PERIOD_TURNS = 48
TURN_MINUTES = 0.25
"""A *turn* is one possession. The sides take turns, and all last equally long."""
TURNS = PERIODS * PERIOD_TURNS
SCORING_CHANCE = 0.5
BASKET = 2

SHIFT_MINUTES = np.linspace(9, 5, TEAM_SIZE)
REST_MINUTES = np.linspace(1, 11, TEAM_SIZE)
"""What the coach has in mind for each player, from his best to his worst."""
MINUTES_A_POINT = 0.3
"""Each point of a player's plus-minus in a shift lengthens it by this much, as does his form."""
WHIM_MINUTES = 2
"""The standard deviation of everything else that lengthens a shift."""
CHANCE_TO_CHANGE = (0.25, 0.3)
"""The chance that he acts before a turn: if the other side has the ball, and if his own has."""

Effect: TypeAlias = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""A true curve, as `Workload.effect` gives it."""


def simulate_coached(
    effect: Effect, games: int = 1230, form_sd: float = 0, seed: int = 0
) -> pd.DataFrame:
    """One season's stints, with only the columns that `read_clocks` needs.

    `form_sd` is the spread of a player's *form*: how much better than usual he truly is on one
    night. His coach sees it, and the stint table does not.
    """
    require_whole("games", games, 1, 20_000)
    require_number("form_sd", form_sd, 0, 10)
    require_whole("seed", seed, 0)
    rng = np.random.default_rng(seed)
    best_first = -np.sort(rng.normal(0, RATING_SD, (TEAMS, TEAM_SIZE)))
    teams = rng.permuted(np.tile(np.arange(TEAMS), (games, 1)), axis=1)[:, :2]
    form = rng.normal(0, form_sd, (games, 2, TEAM_SIZE))
    on_court, points, has_ball = _play(effect, best_first[teams] + form, form, rng)
    return _stint_table(teams, on_court, points, has_ball)


def _play(
    effect: Effect, strength: np.ndarray, form: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(games, turns, 2, players) who is on court, and (games, turns, 2) points and the ball."""
    shape = strength.shape  # (games, 2, players)
    games = len(strength)
    on_court = np.broadcast_to(np.arange(TEAM_SIZE) < 5, shape).copy()
    since_change = np.zeros(shape)  # minutes into his shift, or into his rest
    in_game = np.zeros(shape)
    favour = form + rng.normal(0, WHIM_MINUTES / MINUTES_A_POINT, shape)  # in points
    has_ball = np.eye(2, dtype=bool)[rng.integers(2, size=games)]
    record = []
    for turn in range(TURNS):
        acts = rng.random((games, 2)) < np.take(CHANCE_TO_CHANGE, has_ball.astype(int))
        overdue = since_change - SHIFT_MINUTES - MINUTES_A_POINT * favour
        swapped = _swaps(on_court, overdue, since_change - REST_MINUTES, acts)
        on_court = on_court ^ swapped
        since_change[swapped | (on_court & (turn == TURNS // 2))] = 0
        whims = rng.normal(0, WHIM_MINUTES / MINUTES_A_POINT, swapped.sum())
        favour[swapped] = form[swapped] + whims

        workload = effect(since_change + TURN_MINUTES / 2, in_game + TURN_MINUTES / 2)
        five = (on_court * (strength + workload)).sum(axis=2)
        edge = (five - five[:, ::-1]) * TURN_MINUTES / PER_MINUTES  # in points, in this turn
        is_scored = rng.random((games, 2)) < SCORING_CHANCE + edge / BASKET
        points = BASKET * (has_ball & is_scored)
        record.append((on_court, points, has_ball))

        favour += (points - points[:, ::-1])[..., None]
        since_change += TURN_MINUTES
        in_game += TURN_MINUTES * on_court
        has_ball = ~has_ball
    lineups, scoring, balls = (np.stack(part, axis=1) for part in zip(*record, strict=True))
    return lineups, scoring, balls


def _swaps(
    on_court: np.ndarray, overdue: np.ndarray, ready: np.ndarray, acts: np.ndarray
) -> np.ndarray:
    """(games, 2, players) who goes off or comes on: the overdue, for the readiest on the bench."""
    goes_off = on_court & (overdue > 0) & acts[..., None]
    changes = goes_off.any(axis=2)  # few sides do, so only their benches are sorted
    place_in_queue = np.where(on_court[changes], np.inf, -ready[changes]).argsort().argsort()
    comes_on = np.zeros_like(goes_off)
    comes_on[changes] = place_in_queue < goes_off[changes].sum(axis=1, keepdims=True)
    return goes_off | comes_on


def _stint_table(
    teams: np.ndarray, on_court: np.ndarray, points: np.ndarray, has_ball: np.ndarray
) -> pd.DataFrame:
    """Join the turns in which the same ten were on court, within each period."""
    opens_stint = (on_court != np.roll(on_court, 1, axis=1)).any(axis=(2, 3))
    opens_stint[:, ::PERIOD_TURNS] = True
    game, turn = opens_stint.nonzero()
    first_turns = np.flatnonzero(opens_stint)

    def by_stint(by_turn: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_turn.reshape(-1, 2).astype(int), first_turns)

    possessions = by_stint(has_ball)
    *_, places = on_court[game, turn].nonzero()
    players = TEAM_SIZE * teams[game].repeat(5, axis=1) + places.reshape(-1, 10)
    table = pd.DataFrame({"game_id": game, "period": turn // PERIOD_TURNS + 1})
    table["start"] = 60 * TURN_MINUTES * turn
    table["seconds"] = 60 * TURN_MINUTES * possessions.sum(axis=1)
    table[ID_COLUMNS] = players
    table[FOUL_COLUMNS] = 0
    table[POINTS] = by_stint(points)
    table[POSSESSIONS] = possessions
    return table
