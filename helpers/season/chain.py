"""Substitutions as a continuous-time Markov chain whose states are a team's five-man units.

    M[j, k] = #(j → k) / α(j)

The rate from unit j to unit k is the number of times that k replaced j, over j's time on court.
All teams share one sparse matrix, in which each team's chain is a block on the diagonal.

The rest of this file settles what the formula leaves open: who starts a game, how it ends, and what
becomes of a unit that was never replaced. Notebook 02 derives the estimate and tries the choices.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from .spells import Spells, Units

DEAD_ENDS = ("restart", "step back", "absorb", "drop")
STARTERS = ("observed", "usual", "any")
LAST_SPELLS = ("cut", "whole")
POISSON_TAIL = 10
"""Standard deviations past its mean beyond which a Poisson distribution is negligible."""


@dataclass(frozen=True)
class Chain:
    """The counts and times of a season, and the rates that follow. `fit_chain` has the rules."""

    units: Units
    counts: sparse.csr_array
    """(units, units) #(j → k)."""
    seconds: np.ndarray
    """(units,) α(j)."""
    openings: np.ndarray
    """(units,) whole numbers in proportion to the chance that the unit starts a game."""
    endings: np.ndarray
    """(units,) spells with no successor: the game ended, or the next unit has been removed."""
    dead_ends: str
    last_spell: str
    game_seconds: float

    @cached_property
    def rates(self) -> sparse.csr_array:
        """(units, units) M, in moves a second. Its diagonal makes each row add up to zero."""
        next_unit = self._move_chances @ self._takes_court
        return _diagonal(self.exit_rates) @ next_unit - _diagonal(self.exit_rates)

    @cached_property
    def exit_rates(self) -> np.ndarray:
        """(units,) the rate a second at which each unit is replaced by any other."""
        exits = self.counts.sum(axis=1) + self._restarts
        return exits / np.where(exits > 0, self.seconds, 1)

    @cached_property
    def starts(self) -> np.ndarray:
        """(units,) p₀, the chance of starting a game. Each team's add up to 1."""
        return self.openings / _team_total(self.openings, self.units.team)

    @cached_property
    def overruns(self) -> np.ndarray:
        """(units,) True if the unit plays out its spell when the final buzzer finds it on court."""
        # A unit with no exit would play for ever.
        return (self.exit_rates > 0) & (self.last_spell == "whole")

    @cached_property
    def steps_back(self) -> np.ndarray:
        """(units,) True for a unit that gives way at once to one of its predecessors."""
        has_no_exit = self.counts.sum(axis=1) == 0
        has_predecessor = self.counts.sum(axis=0) > 0
        return has_no_exit & has_predecessor & (self.dead_ends == "step back")

    @cached_property
    def trapped(self) -> np.ndarray:
        """(units,) True for a dead end.

        That is a unit, or a circle of units that lead to one another, which the chain can never
        leave, and which does not hold all of its team's starting lineups.
        """
        _, circle = connected_components(self._moves, connection="strong")
        source, target = (circle[unit] for unit in self._moves.nonzero())
        is_closed = ~np.isin(circle, source[source != target])
        openings_inside = np.bincount(circle, self.openings)[circle]
        lacks_starters = openings_inside < _team_total(self.openings, self.units.team)
        return is_closed & lacks_starters & (self.seconds > 0)

    @cached_property
    def _moves(self) -> sparse.csr_array:
        """(units, units) the `counts`, and #(k → j) at [j, k] if j `steps_back`."""
        return self.counts + _diagonal(self.steps_back) @ self.counts.T

    @cached_property
    def _restarts(self) -> np.ndarray:
        """(units,) endings that count as a substitution to a starting lineup."""
        return self.endings * self.trapped * (self.dead_ends == "restart")

    @cached_property
    def move_weights(self) -> sparse.csr_array:
        """(units, units) whole numbers in proportion to the chance of each next unit, by row."""
        team = self.units.team
        in_team = sparse.eye_array(len(self.units.teams), dtype=int, format="csr")[team]
        starters = _diagonal(self.openings) @ in_team
        restarts = _diagonal(self._restarts) @ in_team @ starters.T
        # One restart weighs as much as all the team's openings together. Scaling the row's other
        # moves by that total keeps the proportions right without fractions.
        scale = np.where(self._restarts > 0, starters.sum(axis=0)[team], 1)
        return (_diagonal(scale) @ self._moves + restarts).sorted_indices()

    @cached_property
    def _move_chances(self) -> sparse.csr_array:
        """(units, units) `move_weights` as probabilities."""
        return _diagonal(1 / self.move_weights.sum(axis=1).clip(min=1)) @ self.move_weights

    @cached_property
    def _takes_court(self) -> sparse.csr_array:
        """(units, units) the chance that the column's unit plays when the row's is called on."""
        return _diagonal(~self.steps_back) + _diagonal(self.steps_back) @ self._move_chances

    def expected_seconds(self) -> np.ndarray:
        """(units,) each unit's exact mean time in one game, ∫₀ᵀ p₀ exp(Mt) dt, plus any overrun.

        The method is uniformization. With Λ the fastest exit rate, P = I + M/Λ and
        N ~ Poisson(ΛT), the integral is Σₖ Pr(N > k) p₀Pᵏ / Λ.
        """
        mean_steps = max(self.exit_rates.max() * self.game_seconds, 1)  # ΛT, even if nobody moves
        most_steps = int(mean_steps + POISSON_TAIL * mean_steps**0.5 + POISSON_TAIL)
        step_seconds = self.game_seconds / mean_steps
        step = (sparse.eye_array(len(self.units)) + self.rates.T * step_seconds).tocsr()  # Pᵀ

        opening = self.starts @ self._takes_court
        distribution = opening
        seconds = np.zeros_like(opening)
        for chance_of_more_steps in special.pdtrc(np.arange(most_steps), mean_steps):
            seconds += chance_of_more_steps * step_seconds * distribution
            distribution = step @ distribution

        # The chain has no memory, so the unit on court at the buzzer has a whole mean stay to go.
        at_buzzer = (opening + seconds @ self.rates).clip(min=0)  # p₀ exp(MT), as p′ = pM
        return seconds + at_buzzer / np.where(self.overruns, self.exit_rates, np.inf)

    def without(self, removed: np.ndarray) -> "Chain":
        """The chain without the units marked in a (units,) mask, or any move into them.

        A team that loses all its starting lineups starts with any other, as often as it was used.
        """
        team = self.units.team
        kept = ~removed
        seconds = self.seconds * kept
        emptied = team[(self.seconds > 0) & (_team_total(seconds, team) == 0)]
        if len(emptied):
            name = self.units.teams[emptied[0]]
            raise ValueError(f"No lineup is left for {name}: each had a player who is out.")

        counts = _diagonal(kept) @ self.counts @ _diagonal(kept)
        spells_played = (self.counts.sum(axis=1) + self.endings) * kept
        openings = _or_else(_or_else(self.openings * kept, spells_played, team), 1, team)
        endings = spells_played - counts.sum(axis=1)
        chain = replace(self, counts=counts, seconds=seconds, openings=openings, endings=endings)
        return _apply_drop_rule(chain)


def fit_chain(
    spells: Spells, dead_ends: str = "restart", starters: str = "observed", last_spell: str = "cut"
) -> Chain:
    """Estimate the substitution rates by maximum likelihood.

    `dead_ends` says what becomes of a unit that only the final buzzer ever took off the court:

    - "restart" counts that buzzer as a substitution to a starting lineup, so that the unit stays
      about as long as it really did.
    - "step back", the rule in the authors' own code, gives the unit no time. One of the units that
      it ever replaced comes on instead, each as often as it was replaced. This leaves traps:
      closed circles of units, and any unit whose only exit steps straight back to it.
    - "absorb" leaves the estimate as it is, so the unit plays out any game that it enters.
    - "drop" removes the unit from the chain.

    `starters` says who opens a game: the real starting lineups as often as "observed", always the
    "usual" one, or "any" unit with equal chance.

    A game's `last_spell` is "cut" at the final buzzer or, as in the authors' code, played "whole".
    """
    if dead_ends not in DEAD_ENDS or starters not in STARTERS:
        raise ValueError(f"dead_ends must be one of {DEAD_ENDS}, and starters one of {STARTERS}.")
    if last_spell not in LAST_SPELLS:
        raise ValueError(f"last_spell must be one of {LAST_SPELLS}.")
    if spells.games.empty:
        raise ValueError("There are no games to learn from.")
    size = len(spells.units)
    team = spells.units.team
    opens_game = np.diff(spells.path, prepend=-1) != 0
    ends_game = np.roll(opens_game, -1)

    # Every spell but a game's last is replaced by the next spell that is not a game's first.
    leaving = spells.unit[~ends_game]
    entering = spells.unit[~opens_game]
    counts = sparse.csr_array((np.ones_like(leaving), (leaving, entering)), shape=(size, size))
    seconds = spells.total(spells.seconds)

    openings = spells.total(opens_game)
    if starters == "usual":
        openings = _is_usual_starter(openings, seconds, team)
    elif starters == "any":
        openings = seconds > 0
    # A team that has not played yet must still start with someone.
    openings = _or_else(openings.astype(int), 1, team)
    endings = spells.total(ends_game).astype(int)
    game_seconds = spells.games["seconds"].median()
    return _apply_drop_rule(
        Chain(spells.units, counts, seconds, openings, endings, dead_ends, last_spell, game_seconds)
    )


def _is_usual_starter(openings: np.ndarray, seconds: np.ndarray, team: np.ndarray) -> np.ndarray:
    """(units,) True for each team's most frequent starter or, among equals, its most used."""
    ascending = np.lexsort((seconds, openings, team))
    is_last_of_team = np.diff(team, append=-1) != 0
    return is_last_of_team[ascending.argsort()]


def _apply_drop_rule(chain: Chain) -> Chain:
    """Under the rule "drop", remove the units with no exit, except each team's usual starters."""
    if chain.dead_ends != "drop":
        return chain
    is_usual = _is_usual_starter(chain.openings, chain.seconds, chain.units.team)
    dropped = (chain.exit_rates == 0) & (chain.seconds > 0) & ~is_usual
    # Removing a unit can take another's only exit, so `without` applies this rule again.
    return chain.without(dropped) if dropped.any() else chain


def _diagonal(values: np.ndarray) -> sparse.csr_array:
    """The matrix that scales another's rows or columns. A sparse product stores no zeros."""
    return sparse.diags_array(values, format="csr", dtype=values.dtype)


def _team_total(amounts: np.ndarray, team: np.ndarray) -> np.ndarray:
    """(units,) the sum of a (units,) amount over each unit's whole team."""
    return np.bincount(team, amounts)[team]


def _or_else(weights: np.ndarray, fallback: np.ndarray | int, team: np.ndarray) -> np.ndarray:
    """`weights`, but `fallback` for the units of any team whose weights are all zero."""
    return np.where(_team_total(weights, team) > 0, weights, fallback)
