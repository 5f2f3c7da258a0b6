"""The card in points as a plain integer program on HiGHS, with a variable for each possible stint.

It is the planner's peer. It shares the rules' linear form with the planner, and none of its search.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from helpers.card import Card
from helpers.card.constraints import (
    PLAY,
    SIT,
    bans_by_rule,
    budget_constraints,
    coupling_constraints,
    minutes_constraints,
)
from helpers.card.worth import POINTS_TOLERANCE

SECONDS_ALLOWED = 60


def best_by_stints(card: Card) -> tuple[float, float]:
    """The best total that HiGHS finds under a pre-game card's rules, and its upper bound.

    It stops at about the gap at which the planner does. The variables are the stints, and then
    totals[player, minutes], which is 1 if he plays that many.
    """
    rules = card.rules
    worth = card.worth
    players = rules.players
    length = rules.minutes_left
    minute = np.arange(length)
    starts, stops = np.triu_indices(length + 1, rules.min_stint)
    covers = (starts[:, None] <= minute) & (minute < stops[:, None])  # (stints, minutes)
    began = np.maximum(starts[:, None], (minute >= rules.halftime) * rules.halftime)
    in_stint = (minute - began) * covers
    is_short_enough = in_stint.max(axis=1) < (rules.max_stint or length)
    starts, stops, covers, in_stint = (
        each[is_short_enough] for each in (starts, stops, covers, in_stint)
    )

    each_player = sparse.eye(players)
    plays = sparse.kron(each_player, covers.T.astype(float))
    enters = sparse.kron(each_player, (starts == minute[:, None]).astype(float))
    with_rest = (starts <= minute[:, None]) & (minute[:, None] < stops + rules.min_rest)
    bans = np.any(list(bans_by_rule(rules).values()), axis=0)
    plays_and_enters = sparse.vstack([plays, enters])
    on_stints = [
        (sparse.kron(each_player, with_rest.astype(float)), 0, 1),
        (plays, bans[SIT].ravel() * 1.0, ~bans[PLAY].ravel() * 1.0),
    ]
    for kind in (coupling_constraints, budget_constraints, minutes_constraints):
        on_stints += [(each.matrix @ plays_and_enters, each.low, each.high) for each in kind(rules)]

    total = np.arange(length + 1)
    no_totals = sparse.eye(plays.shape[1], plays.shape[1] + players * len(total))
    minutes = sparse.kron(each_player, (stops - starts)[None])
    same_minutes = sparse.hstack([minutes, sparse.kron(each_player, -total[None])])
    one_total = sparse.hstack([0 * minutes, sparse.kron(each_player, np.ones((1, len(total))))])
    constraints = [
        LinearConstraint(matrix @ no_totals, low, high) for matrix, low, high in on_stints
    ]
    constraints += [LinearConstraint(same_minutes, 0, 0), LinearConstraint(one_total, 1, 1)]

    stint_values = np.tile((worth.by_stint[in_stint] * covers).sum(axis=1), players)
    total_values = np.pad((worth.by_load + worth.by_level).cumsum(axis=1), ((0, 0), (1, 0)))
    found = milp(
        -np.append(stint_values, total_values),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=constraints,
        options={
            "time_limit": SECONDS_ALLOWED,
            "mip_rel_gap": POINTS_TOLERANCE / abs(card.solution.total - worth.constant),
        },
    )
    return worth.constant - found.fun, worth.constant - found.mip_dual_bound
