"""Series and brackets, computed exactly from any model's chances of winning one game."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..checks import require_whole
from ..names import find_team

PLAYOFF_TEAMS = 16
HOME_COURT_ORDER = np.array([1, 1, 0, 0, 1, 0, 1], bool)  # where the better seed plays at home
MARGINS = np.arange(-4, 5)


def series_margins(at_home: ArrayLike, away: ArrayLike | None = None) -> np.ndarray:
    """(..., 9) chances of each of `MARGINS`, wins minus losses, in a best-of-seven series.

    The arguments are the better seed's chances of winning a game at home and (if different) away.
    """
    chances = np.array(np.broadcast_arrays(at_home if away is None else away, at_home), float)
    if not ((chances >= 0) & (chances <= 1)).all():
        raise ValueError("A chance of winning a game must be between 0 and 1.")
    lead = np.zeros((*chances.shape[1:], len(MARGINS)))
    lead[..., MARGINS == 0] = 1
    for played, hosting in enumerate(HOME_COURT_ORDER):
        # The leader has (played + |lead|) / 2 wins. A series over earlier meets this test too.
        going, p = lead * (played + abs(MARGINS) < 8), chances[int(hosting), ..., None]
        lead += np.roll(going * p, 1, axis=-1) + np.roll(going * (1 - p), -1, axis=-1) - going
    return lead


def best_of_seven(at_home: ArrayLike, away: ArrayLike | None = None) -> tuple[np.ndarray, ...]:
    """The better seed's chance of taking the series, and its expected margin in games."""
    margins = series_margins(at_home, away)
    return margins @ (MARGINS > 0), margins @ MARGINS


def majority(p: ArrayLike, runs: int) -> np.ndarray:
    """The chance of winning a vote of `runs` runs, each won with chance p; a coin settles ties."""
    require_whole("runs", runs, 1)
    return (special.bdtrc(runs // 2, runs, p) + special.bdtrc((runs - 1) // 2, runs, p)) / 2


def series_matrix(p_home: np.ndarray, record: ArrayLike) -> np.ndarray:
    """(..., n, n) chances that row beats column in a series.

    `p_home[..., i, j]` is i's chance when it hosts j. The higher `record` has home court, and the
    earlier team if records are level.
    """
    rank = np.argsort(np.argsort(-np.asarray(record), kind="stable"))
    as_host = best_of_seven(p_home, 1 - p_home.swapaxes(-1, -2))[0]
    return np.where(rank[:, None] < rank, as_host, 1 - as_host.swapaxes(-1, -2))


def bracket_odds(beats: np.ndarray) -> np.ndarray:
    """(..., n, rounds) chances of winning each round, from (..., n, n) series chances.

    Teams are in bracket order: neighbours meet first, then the winners of neighbouring pairs.
    """
    slot = np.arange(beats.shape[-1])
    if len(slot) < 2 or len(slot).bit_count() != 1:
        raise ValueError(f"A bracket needs 2, 4, 8, 16, ... teams, not {len(slot)}.")
    alive = [np.ones(beats.shape[:-1])]
    for stage in range(len(slot).bit_length() - 1):
        meets = (slot[:, None] ^ slot) >> stage == 1
        alive.append(alive[-1] * (beats * meets * alive[-1][..., None, :]).sum(axis=-1))
    return np.stack(alive[1:], axis=-1)


def bracket_field(standings: Sequence[str], pairings: object = None) -> np.ndarray:
    """The teams in bracket order: from first-round `pairings`, or seeded by the `standings`."""
    if pairings is None:
        return np.asarray(standings, object)[seeded_order(min(len(standings), PLAYOFF_TEAMS))]
    pairs = np.asarray(pairings, object)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or len(pairs).bit_count() != 1:
        example = json.dumps([list(standings[:2])], ensure_ascii=False)
        raise ValueError(
            f"pairings is a list of 1, 2, 4, 8, ... pairs of teams, such as {example}."
        )
    field = [find_team(team, standings) for team in pairs.ravel()]
    if twice := [team for team in field if field.count(team) > 1]:
        raise ValueError(f"pairings names {twice[0]} twice. Give the first round only.")
    return np.array(field, object)


def seeded_order(teams: int) -> np.ndarray:
    """Seeds (0 is the best) in bracket order, for the largest bracket that `teams` can fill."""
    order = np.zeros(1, int)
    while 2 * len(order) <= teams:
        order = np.c_[order, 2 * len(order) - 1 - order].ravel()
    return order
