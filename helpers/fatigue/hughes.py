"""What Hughes (2017) prints: its tables, teams and rotation, and its ways of stating a result.

A printed policy (Tables 17, 20 and 22) has a row for each state. `on_court` is the lineup ("2 3"),
`levels` is every player's endurance in roster order ("LLM"), and `ADP` and `Greedy` are actions
("Swap 1 and 3"). The experiments themselves are in notebooks 06 to 10 and 21.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..game import Game
from ..tables import printed_table
from .endurance import DEFENSES, LEVEL_SHARES, Roster
from .play import Schedule
from .solver import Policy

__all__ = ["division_one_roster"]

NO_SWAP = "Do nothing"
TIE_NUDGE = 1e-9
"""Large enough to outweigh rounding, and far smaller than any true gap between two lineups."""

LEAST = "least gain (%)"
PASSED = "gain passed in 80% of games (%)"
GREATEST = "greatest gain (%)"
GAIN_FIGURES = {
    ("Rotation", LEAST): "Figure 36",
    ("Rotation", PASSED): "Figure 37",
    ("Rotation", GREATEST): "Figure 36",
    ("Greedy", LEAST): "Figure 38",
    ("Greedy", PASSED): "Figure 39",
    ("Greedy", GREATEST): "Figure 38",
}
"""The figure that gives each statistic of ADP's gain over each rival."""

TOY_TABLES = {1: (15, 13), 2: (18, 19)}
"""Each variant's table of values and table of test times."""


def table(number: int) -> pd.DataFrame:
    """The dissertation's table of that number, indexed by its first column.

    Players are known by numbers, which are read as text because they serve as names.
    """
    return printed_table(f"hughes_table{number:02}", index_col=0, dtype={"player": str})


def printed_policies(number: int) -> pd.DataFrame:
    """Table 17, 20 or 22, with the columns `on_court`, `levels`, `ADP` and `Greedy`."""
    return table(number).reset_index()


def inferred_sets() -> pd.DataFrame:
    """Candidates for the 30 lineups that the dissertation uses but does not list, best fit first.

    The table is the stored result of the search in notebook 09.
    """
    return printed_table("inferred_lineup_sets")


def division_one_roster() -> Roster:
    """The eight college players, "1" to "8", with the values of Table 6 and times of Table 11."""
    values = np.outer(table(6)["value"], LEVEL_SHARES)
    return _roster(values, times=table(11))


def toy_roster(variant: int) -> Roster:
    """The three made-up players of the game with two on court, in Variant 1 or 2."""
    return _roster(*map(table, TOY_TABLES[variant]))


def _roster(values: ArrayLike, times: pd.DataFrame) -> Roster:
    """A roster from (players, levels) values and a printed table of test times."""
    return Roster(times.index, values, times[list(DEFENSES)], times["recovery"])  # type: ignore[arg-type]


def rotation(game: Game) -> Schedule:
    """The fixed rotation of Table 4, as a schedule for `division_one_roster` in this game.

    Three lineups play in turn, and the cycle begins again after halftime, if the game has one.
    """
    if game.on_court != 5:
        raise ValueError(f"The rotation puts five on court; this game has {game.on_court}.")
    roster = division_one_roster()
    lineups = table(4)
    masks = [roster.mask(players.split()) for players in lineups["players"]]
    cycle = np.repeat(masks, lineups["minutes"], axis=0)  # (minutes of one cycle, players)
    since_restart = np.arange(game.length) % (game.halftime or game.length)
    on_court = cycle[since_restart % len(cycle)]  # (minutes of the game, players)
    return Schedule(on_court.T)


def actions(policy: Policy, states: pd.DataFrame) -> pd.Series:
    """The policy's action in each of the `states`, worded as the printed tables word it."""
    worded = []
    for on_court, levels in states[["on_court", "levels"]].to_numpy():
        before = on_court.split()
        swapped = sorted(set(before) ^ set(policy.next_lineup(before, levels)))
        worded.append(f"Swap {' and '.join(swapped)}" if swapped else NO_SWAP)
    return pd.Series(worded, index=states.index)


def lineup_after(on_court: str, action: str) -> list[str]:
    """The players on court after an action. An action does not say which of its two comes on."""
    swapped = [] if action == NO_SWAP else action.removeprefix("Swap ").split(" and ")
    return sorted(set(on_court.split()) ^ set(swapped))


def settle_ties(greedy: Policy, printed: pd.DataFrame) -> Policy:
    """The greedy policy, with each exact tie given to the lineup that a printed table plays.

    The choice holds at the row's levels whoever is on court. A printed action that is not among
    the best stays unchosen.
    """
    model = greedy.model
    q = greedy.q.copy()
    for on_court, levels, action in printed[["on_court", "levels", "Greedy"]].to_numpy():
        lineup = model.lineup_index(lineup_after(on_court, action))
        q[lineup, model.state_index(levels)] += TIE_NUDGE
    return replace(greedy, q=q)


def gain(totals: pd.DataFrame, rival: str) -> pd.Series:
    """The percent by which the column "ADP" exceeds the rival's column, in each row."""
    return 100 * (totals["ADP"] / totals[rival] - 1)


def gain_statistics(totals: pd.DataFrame) -> pd.DataFrame:
    """The numbers of Figures 36 to 39: a row for each study, a column for each of GAIN_FIGURES.

    `totals` has a row for each ("study", game) and a column for each coach.
    """
    statistics = {}
    for rival in ("Rotation", "Greedy"):
        by_study = gain(totals, rival).groupby("study")
        statistics[rival, LEAST] = by_study.min()
        statistics[rival, PASSED] = by_study.quantile(0.2)
        statistics[rival, GREATEST] = by_study.max()
    return pd.DataFrame(statistics)
