"""The best schedule under the rules and the advice, and what gives way if they cannot all hold.

The search *relaxes* the program: with fractions of players allowed, that is quick and leaves most
minutes whole. Then it *rounds*: branch and bound looks for a true schedule among the spells that
are nearest to that answer. If it finds none, or the answer has too many stoppages, the least used
times are closed to changes, and both steps are taken again. If the times run out, it *mends* the
lineups that were nearest to the answer, a few minutes at a time.
"""

from typing import NoReturn

import numpy as np
from scipy.optimize import OptimizeResult

from .advice import AdvisedRules
from .habits import places_of
from .plans import Plans, TreadmillPlans
from .program import INTERIOR_POINT, Firmness, Program, Rule
from .worth import Endurance, Points

SMALL = 600
"""A program with up to this many spells is solved exactly."""
MIDDLING = 6_000
"""With up to this many, a failure to round is soon settled by solving the whole program."""
LARGE = 38_000
"""With more than this many, the search first tries changes at every second chance only."""
LARGE_IF_ROUGH = 12_000
"""The same where little is lost by that: with no rules, or for a card that is improved later."""
NEIGHBOURHOODS = {40: 0.1, 120: 0.5}
"""{spells of each player: points}. Rounding looks among so many, and stops so near their best."""
NEAR_ENOUGH = 1
"""A schedule within this many points of the relaxation needs no wider neighbourhood."""
SETTLED_MINUTE = 0.1
"""What a spell's distance gains for each whole minute of the relaxation that it overturns."""
NEW_STOPPAGE = 0.2
"""And what it gains if it starts or stops at a time when the relaxation changes nobody."""
MENDING_SWEEPS = 2
"""Mending gives up after going through the game and back this many times."""
LAST_STEPS = (4, 2, 1)
"""As a last resort, a large program is solved whole. It may change players at every fourth chance,
then at every second, and then at all of them: the fewer the chances, the quicker the answer."""
LAST_GAP = 0.01
"""A whole program is solved to within this share of the best."""
INFEASIBLE = 2
"""The status with which HiGHS reports that no solution exists."""


class Search:
    """The best `schedule` found, and the `program` of all the rules as firm as they could be.

    It makes the most of the schedule's worth and the preferences, less the price of what it breaks.
    """

    def __init__(self, tonight: AdvisedRules, worth: Points | Endurance) -> None:
        self.tonight = tonight
        self.worth = worth
        self.spells = spells = tonight.spells
        self._chains = spells.chains(worth.warmth(spells), tonight.game.on_court)
        self._gains = worth.by_variable(spells) / worth.unit + tonight.preferences

        # A budget is first left out, so that one that does not bind changes nothing.
        schedule, yields = self._plan([rule for rule in tonight.rules if not rule.is_budget])
        if self.excesses(schedule, [rule for rule in tonight.rules if rule.is_budget]).any():
            changes = np.flatnonzero(np.diff(schedule).any(axis=0)) + 1
            breaks = np.subtract(tonight.game.period_starts, tonight.played)
            schedule, yields = self._plan(tonight.rules, np.append(changes, breaks))
        self.program = self._program(tonight.rules, yields)
        if isinstance(worth, Endurance):
            self._plans = TreadmillPlans(self.program, worth, tonight, self.program.times)
            schedule = self._plans.improve(schedule)
        self.schedule = schedule

    def excesses(self, schedule: np.ndarray, rules: list[Rule] | None = None) -> np.ndarray:
        """(rules,): by how much a schedule breaks each, of all tonight's by default."""
        rules = self.tonight.rules if rules is None else rules
        variables = self.spells.variables(schedule).ravel() * 1.0
        return np.array([rule.excess(variables, schedule) for rule in rules])

    def upper_bound(self, schedule: np.ndarray) -> float:
        """The most that any schedule is worth, if it is as legal and as preferred as this one."""
        tonight, program = self.tonight, self.program
        if isinstance(self.worth, Endurance):
            return self._plans.upper_bound()
        lowest = (
            program.solve(gap=0).mip_dual_bound if program.size <= SMALL else program.solve().fun
        )
        preferred = tonight.preferences[self.spells.variables(schedule)].sum()
        fines = self.excesses(schedule) @ [rule.price for rule in tonight.rules]
        return (fines - lowest - preferred) * self.worth.unit

    def _program(self, rules: list[Rule], yields: Firmness) -> Program:
        return Program(self.spells, self._gains, self._chains, rules, yields)

    def _plan(
        self, rules: list[Rule], likely_times: np.ndarray | None = None
    ) -> tuple[np.ndarray, Firmness]:
        """A schedule, and the firmest rules that had to give way for it.

        Advice gives way first. Once a game is under way there is a card, whatever it breaks.
        The `likely_times` for changes come with the budgets.
        """
        last_resort = Firmness.STATED if self.tonight.played else Firmness.ADVICE
        levels = sorted({Firmness.WISH, *(rule.firmness for rule in rules)})
        for yields in (level for level in levels if level <= last_resort):
            program = self._program(rules, yields)
            if (schedule := self._best_of(program, likely_times)) is not None:
                return schedule, yields
        if program.size > MIDDLING and program.solve(method=INTERIOR_POINT).status != INFEASIBLE:
            for step in LAST_STEPS:
                found = program.solve(self.spells.only_at(program.times[::step]), gap=LAST_GAP)
                if found.schedule is not None:
                    return found.schedule, yields
        self._refuse()

    def _best_of(self, program: Program, likely_times: np.ndarray | None) -> np.ndarray | None:
        """Try a shortlist of the times to change, then all of them, and then the whole program."""
        if program.size <= SMALL:
            return program.solve(gap=0).schedule
        may_be_rough = isinstance(self.worth, Endurance) or not self.tonight.has_rules
        shortlist, stoppages = None, np.inf
        if likely_times is not None:
            shortlist = np.intersect1d(likely_times, program.times)
            stoppages = self.tonight.stoppages_left
        elif program.size > (LARGE_IF_ROUGH if may_be_rough else LARGE):
            shortlist = program.times[::2]
        for times in [program.times] if shortlist is None else [shortlist, program.times]:
            if (schedule := self._relax_and_round(program, times, stoppages)) is not None:
                return schedule
        return program.solve(gap=LAST_GAP).schedule if program.size <= MIDDLING else None

    def _relax_and_round(
        self, program: Program, times: np.ndarray, stoppages: float
    ) -> np.ndarray | None:
        """A schedule that changes players only at some of the `times`, if one is found."""
        spells = self.spells
        first_failure = None
        while len(times):
            relaxed = program.solve(spells.only_at(times), method=INTERIOR_POINT)
            if relaxed.x is None:
                break
            use = (spells.changes @ relaxed.cells.ravel()).reshape(spells.players, -1).max(axis=0)
            use[0] *= self.tonight.played > 0  # The start of the game is no stoppage.
            used = np.flatnonzero(use)
            keep = len(times) * 2 // 3
            if len(used) > stoppages:
                keep = int(np.clip(keep, stoppages, len(times) - 1))
            elif found := self._round(program, relaxed, times, used):
                return found.schedule
            elif first_failure is None:
                # Mending at no more times than there are stoppages cannot exceed that budget.
                first_failure = relaxed.shares, used if len(times) > stoppages else times
            # Among times that are used equally, the round numbers keep the rest evenly spread.
            times = times[np.lexsort((-np.gcd(times, 8), -use[times]))][:keep]
        if first_failure and program.size > MIDDLING:
            return self._mend(program, *first_failure)
        return None

    def _mend(self, program: Program, shares: np.ndarray, times: np.ndarray) -> np.ndarray | None:
        """A schedule that keeps the firm rules, if one is found near the relaxation's `shares`.

        Each minute first goes to the players with the largest shares of it. Every rule is then
        given its price, so that planning a block again trades away what is broken.
        """
        spells, on_court = self.spells, self.tonight.game.on_court
        # A plan's variables have every shift cold, and its warmth is already in its value.
        all_cold = spells.chains(np.zeros(spells.shape), on_court)
        priced = Program(spells, self._gains, all_cold, program.rules, Firmness.STATED)
        plans = Plans(priced, self.worth, self.tonight, np.union1d(0, times))
        schedule = places_of(shares) < on_court
        firm = [rule for rule in program.rules if rule.firmness > program.yields]
        for _ in range(MENDING_SWEEPS):
            schedule = plans.sweep(schedule)
            if not self.excesses(schedule, firm).any():
                return schedule
        return None

    def _round(
        self, program: Program, relaxed: OptimizeResult, times: np.ndarray, used: np.ndarray
    ) -> OptimizeResult | None:
        """The best schedule made of each player's nearest spells, if there is one."""
        spells = self.spells
        on, off = spells.overlaps(relaxed.shares == 1), spells.overlaps(relaxed.shares == 0)
        distance = relaxed.costs - relaxed.cells
        distance += SETTLED_MINUTE * np.where(spells.is_rest, on, off)
        distance += NEW_STOPPAGE * ~spells.only_at(used)
        is_candidate = program.allowed & spells.only_at(times) & spells.is_spell
        places = np.where(is_candidate, distance, np.inf).argsort(kind="stable").argsort()

        found = []
        for count, tolerance in NEIGHBOURHOODS.items():
            among = is_candidate & (places < count) | ~spells.is_spell
            answer = program.solve(among, gap=tolerance / max(abs(relaxed.fun), 1), nodes=1)
            if answer.x is not None:
                found.append(answer)
                if answer.fun - relaxed.fun <= NEAR_ENOUGH:
                    break
        return min(found, key=lambda answer: answer.fun, default=None)

    def _refuse(self) -> NoReturn:
        """Name a few rules that clash: each is left out if the others still cannot hold."""
        tonight = self.tonight
        self._gains *= 0  # Any schedule will do.
        clash = [rule for rule in tonight.rules if rule.firmness >= Firmness.STATED]

        def cannot_hold(rules: list[Rule], gap: float | None) -> bool:
            method = "highs" if gap else INTERIOR_POINT
            found = self._program(rules, Firmness.ADVICE).solve(gap=gap, method=method)
            return found.status == INFEASIBLE

        gap = None if cannot_hold(clash, None) else 1  # Most clashes hold for fractions too.
        if gap and not cannot_hold(clash, gap):
            raise ValueError(
                "These rules are so tight that the search found neither a card nor a clash. "
                "Loosen the limits on minutes, stints or swaps."
            )
        for name in [rule.name for rule in clash if rule.name]:
            others = [rule for rule in clash if rule.name != name]
            if cannot_hold(others, gap):
                clash = others
        names = [rule.name for rule in clash if rule.name]
        names += [f"{name} absent" for name in tonight.roster.named(tonight.absent)]
        raise ValueError(
            f"With {tonight.game.on_court} on court for {tonight.minutes_left} minutes, "
            f"these rules cannot all hold: {'; '.join(names)}."
        )
