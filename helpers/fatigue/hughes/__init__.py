"""The teams and the rotation of Hughes (2017), built from the tables that it prints.

toys         the two toy games under the dissertation's conventions
summaries    a policy in the form of Tables 17, 20 and 22, and greedy's ties as they print them
studies      several coaches playing the same games, and the statistics of their totals
repeats      the eight-player study repeated 100 times
evidence     the clues to the 30 lineups; `lineup_sets` searches for a set that fits them
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...tables import printed_table
from ..endurance import DEFENSES
from ..game import Game
from ..roster import LEVEL_SHARES, Roster
from ..schedule import Schedule

__all__ = [
    "division_one_roster",
    "inferred_sets",
    "printed_matrix",
    "rotation",
    "table",
    "toy_roster",
]

_TOY_TABLES = {"1": (15, 13), "2": (18, 19), "2a": (18, 19)}
"""Each variant's table of values and table of test times. Variant 2a replays 2 in more games."""


def table(number: int) -> pd.DataFrame:
    """The dissertation's table of that number, indexed by its first column.

    Players are known by numbers, which are read as text because they serve as names.
    """
    return printed_table(f"hughes_table{number:02}", index_col=0, dtype={"player": str})


def printed_matrix(figure: int, name: str) -> np.ndarray:
    """A 3 × 3 transition matrix that Figure 9, 18, 20 or 21 prints, such as (9, "decay 1")."""
    matrices = printed_table("hughes_matrices").groupby(["figure", "matrix"])
    rows = matrices.get_group((figure, name))
    return rows[["high", "medium", "low"]].to_numpy()


def division_one_roster() -> Roster:
    """The eight college players, "1" to "8", with the values of Table 6 and times of Table 11."""
    values = np.outer(table(6)["value"], LEVEL_SHARES)
    return _roster(values, times=table(11))


def toy_roster(variant: int | str) -> Roster:
    """The three made-up players of the game with two on court, in Variant 1, 2 or "2a"."""
    if str(variant) not in _TOY_TABLES:
        raise ValueError(f'variant must be 1, 2 or "2a"; got {variant!r}.')
    values_table, times_table = _TOY_TABLES[str(variant)]
    return _roster(table(values_table), table(times_table))


def inferred_sets() -> pd.DataFrame:
    """Candidates for the 30 lineups that the dissertation uses but does not list, best fit first.

    The table is the stored result of the search in `lineup_sets`.
    """
    return printed_table("inferred_lineup_sets")


def rotation(game: Game) -> Schedule:
    """The fixed rotation of Table 4, as a schedule for `division_one_roster` in this game.

    Three lineups play in turn, and the cycle begins again after halftime. A game with an odd
    number of periods has no halftime.
    """
    if game.on_court != 5:
        raise ValueError(f"The rotation puts five on court; this game has {game.on_court}.")
    roster = division_one_roster()
    lineups = table(4)
    masks = [roster.mask(players.split()) for players in lineups["players"]]
    cycle = np.repeat(masks, lineups["minutes"], axis=0)  # (minutes of one cycle, players)

    has_halftime = game.periods % 2 == 0
    restart_every = game.length // 2 if has_halftime else game.length
    since_restart = np.arange(game.length) % restart_every
    on_court = cycle[since_restart % len(cycle)]  # (minutes of the game, players)
    return Schedule(on_court.T)


def _roster(values: ArrayLike, times: pd.DataFrame) -> Roster:
    """A roster from (players, levels) values and a printed table of test times."""
    return Roster(
        names=tuple(times.index),
        values=np.asarray(values),
        exhaustion=times[list(DEFENSES)].to_numpy(),
        recovery=times["recovery"].to_numpy(),
    )
