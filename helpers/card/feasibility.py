"""Whether the rules can hold at all: some legal schedule, or the rules that clash."""

from collections.abc import Collection

import numpy as np
from scipy.optimize import Bounds, OptimizeResult, milp

from .bans import ENTER, PLAY, SIT, bans_by_rule, no_bans
from .constraints import all_constraints
from .lineups import UNNAMED
from .rules import Rules

MAX_NODES = 300
"""The effort allowed to branch and bound. A limit on time would vary from machine to machine."""
MAX_SECONDS = 10
"""Only a backstop, for the rare program whose first node alone is slow."""
INFEASIBLE = 2
"""The status with which `milp` reports that no solution exists."""


def may_hold(rules: Rules) -> bool:
    """Whether the rules can hold if players may be fractions, which shows most clashes at once."""
    program = FeasibilityProgram(rules)
    return not program.is_infeasible(program.rule_names, integer=False)


def find_schedule(rules: Rules) -> np.ndarray | None:
    """(players, minutes) bool: a legal schedule, whatever it is worth. None if none is found."""
    program = FeasibilityProgram(rules)
    found = program.solve(program.rule_names, integer=True)
    if found.x is None:
        return None
    plays = found.x[: rules.players * rules.minutes_left]
    return plays.reshape(rules.players, rules.minutes_left) > 0.5


def any_schedule(rules: Rules) -> np.ndarray:
    """The same, but if there is none, a ValueError names the rules that clash."""
    schedule = find_schedule(rules)
    if schedule is not None:
        return schedule
    program = FeasibilityProgram(rules)
    for integer in (False, True):
        if program.is_infeasible(program.rule_names, integer):
            raise program.clash(integer)
    raise ValueError(
        "These rules are so tight that the search found neither a card nor a clash. "
        "Loosen the limits on minutes, stints or swaps."
    )


class FeasibilityProgram:
    """The rules as a program with no objective, in which any named rule can be left out."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.constraints = all_constraints(rules)
        self.bans = bans_by_rule(rules)
        names = [*self.bans, *(constraint.name for constraint in self.constraints)]
        self.rule_names = [name for name in dict.fromkeys(names) if name != UNNAMED]

    def solve(self, names: Collection[str], integer: bool) -> OptimizeResult:
        """Look for a schedule under the named rules; unless `integer`, it may hold fractions."""
        rules = self.rules
        banned = no_bans(rules)
        for name, bans in self.bans.items():
            if name in names:
                banned |= bans

        # Bans become bounds on the variables. LEAVE needs none: it is only ever banned with ENTER,
        # and then nobody can leave a lineup of fixed size.
        variables = self.constraints[0].matrix.shape[1]
        cells = rules.players * rules.minutes_left
        plays = slice(0, cells)
        enters = slice(cells, 2 * cells)
        low = np.zeros(variables)
        high = np.ones(variables)
        low[plays] = banned[SIT].ravel()
        high[plays] = ~banned[PLAY].ravel()
        high[enters] = ~banned[ENTER].ravel()

        is_integer = np.full(variables, integer)
        is_integer[enters] = False  # Whole values of `plays` decide them.
        kept = [each for each in self.constraints if each.name == UNNAMED or each.name in names]
        return milp(
            c=np.zeros(variables),
            integrality=is_integer,
            bounds=Bounds(low, high),
            constraints=[(each.matrix, each.low, each.high) for each in kept],
            options={"node_limit": MAX_NODES, "time_limit": MAX_SECONDS},
        )

    def is_infeasible(self, names: Collection[str], integer: bool) -> bool:
        """Whether the named rules are proven unable to hold together."""
        return self.solve(names, integer).status == INFEASIBLE

    def clash(self, integer: bool) -> ValueError:
        """The error that names a small set of rules that cannot hold, found by a deletion filter.

        Each rule is left out in turn, and stays out if the others still cannot hold.
        """
        clashing = self.rule_names
        for name in self.rule_names:
            others = [other for other in clashing if other != name]
            if self.is_infeasible(others, integer):
                clashing = others
        return ValueError(
            f"With {self.rules.game.on_court} on court for {self.rules.minutes_left} minutes, "
            f"these rules cannot all hold: {'; '.join(clashing)}."
        )
