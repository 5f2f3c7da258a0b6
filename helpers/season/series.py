"""Series and brackets, computed exactly from any model's chances of winning one game.

    Pr(lead m after a game) = p Pr(lead m − 1 before it) + (1 − p) Pr(lead m + 1 before it)
    rᵢ(n) = rᵢ(n − 1) Σₖ rₖ(n − 1) Pr(i beats k in a series)

The first line carries a series forward until a team has four wins. In the second, rᵢ(n) is the
chance that team i wins round n, and k runs over the teams that it could meet in that round.
"""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..names import find_team

PLAYOFF_TEAMS = 16
WINS_NEEDED = 4
HOME_COURT_ORDER = np.array([1, 1, 0, 0, 1, 0, 1], bool)
"""The games of a series that the better seed plays at home: the 2-2-1-1-1 format."""
MARGINS = np.arange(-WINS_NEEDED, WINS_NEEDED + 1)
"""Wins minus losses. A series can pass through zero, but never ends there."""


def series_margins(at_home: ArrayLike, away: ArrayLike | None = None) -> np.ndarray:
    """(..., 9) the chance that a best-of-seven series ends at each of `MARGINS`.

    The arguments are the better seed's chances of winning a game at home and, if different, away.
    """
    both = np.array(np.broadcast_arrays(at_home, at_home if away is None else away), float)
    if not ((both >= 0) & (both <= 1)).all():
        raise ValueError("A chance of winning a game must be between 0 and 1.")
    p_home, p_away = both
    chances = np.zeros((*p_home.shape, len(MARGINS)))
    chances[..., MARGINS == 0] = 1
    for played, is_at_home in enumerate(HOME_COURT_ORDER):
        p_win = (p_home if is_at_home else p_away)[..., None]
        # For a series that has already ended this is 4 or more, so its chance stays where it is.
        leaders_wins = (played + abs(MARGINS)) / 2
        undecided = chances * (leaders_wins < WINS_NEEDED)
        after_win = np.roll(undecided * p_win, 1, axis=-1)
        after_loss = np.roll(undecided * (1 - p_win), -1, axis=-1)
        chances += after_win + after_loss - undecided
    return chances


def best_of_seven(
    at_home: ArrayLike, away: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The better seed's chance of winning the series, and its expected margin in games."""
    chances = series_margins(at_home, away)
    return chances @ (MARGINS > 0), chances @ MARGINS


def series_matrix(p_home: np.ndarray, record: ArrayLike) -> np.ndarray:
    """(..., n, n) the chance that the row's team beats the column's in a series.

    `p_home[..., i, j]` is i's chance when it hosts j. The team with the higher `record` has home
    court or, if records are level, the earlier team.
    """
    rank = np.argsort(-np.asarray(record), kind="stable").argsort()
    has_home_court = rank[:, None] < rank
    with_home_court, _ = best_of_seven(p_home, 1 - p_home.mT)
    return np.where(has_home_court, with_home_court, 1 - with_home_court.mT)


def bracket_odds(beats: np.ndarray) -> np.ndarray:
    """(..., n, rounds) each team's chance of winning each round, from (..., n, n) series chances.

    Teams are in bracket order: neighbours meet first, then the winners of neighbouring pairs.
    """
    teams = beats.shape[-1]
    if teams < 2 or teams.bit_count() != 1:
        raise ValueError(f"A bracket needs 2, 4, 8, 16, ... teams, not {teams}.")
    alive = np.ones(beats.shape[:-1])  # each team's chance of reaching the round
    by_round = []
    for rounds_played in range(int(np.log2(teams))):
        # Each block of neighbours has one survivor, and blocks 2i and 2i + 1 now meet.
        block = np.arange(teams) // 2**rounds_played
        series = block // 2
        can_meet = (series[:, None] == series) & (block[:, None] != block)
        alive = alive * (beats * can_meet * alive[..., None, :]).sum(axis=-1)
        by_round.append(alive)
    return np.stack(by_round, axis=-1)


def bracket_field(standings: Sequence[str], pairings: object = None) -> np.ndarray:
    """The teams in bracket order: from first-round `pairings`, or seeded by the `standings`."""
    if pairings is None:
        seeds = _seeded_order(min(len(standings), PLAYOFF_TEAMS))
        return np.asarray(standings, object)[seeds]
    pairs = np.asarray(pairings, object)
    if pairs.shape[1:] != (2,) or len(pairs).bit_count() != 1:
        example = json.dumps([list(standings[:2])], ensure_ascii=False)
        raise ValueError(
            f"pairings is a list of 1, 2, 4, 8, ... pairs of teams, such as {example}."
        )
    field = [find_team(team, standings) for team in pairs.ravel()]
    for team in field:
        if field.count(team) > 1:
            raise ValueError(f"pairings names {team} twice. Give the first round only.")
    return np.array(field, object)


def _seeded_order(teams: int) -> list[int]:
    """Seeds (0 is the best) in bracket order, for the largest bracket that `teams` can fill."""
    order = [0]
    while 2 * len(order) <= teams:
        # Double the bracket: the best seed meets the worst, the second the next worst, and so on.
        worst = 2 * len(order) - 1
        order = [each for seed in order for each in (seed, worst - seed)]
    return order
