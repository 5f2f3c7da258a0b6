"""Substitutions as a continuous-time Markov chain: one block of one sparse matrix for each team."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from .spells import Spells, Units

DEAD_ENDS = ("restart", "absorb", "drop")
STARTERS = ("observed", "usual", "any")


@dataclass(frozen=True)
class Chain:
    """What was seen, from which the rates follow. Arrays have one entry for each unit."""

    units: Units
    counts: sparse.csr_array  # #(j → k)
    seconds: np.ndarray  # α(j)
    openings: np.ndarray  # whole-number weights of the starting lineups
    endings: np.ndarray  # spells whose successor was not seen
    dead_ends: str
    game_seconds: float

    @cached_property
    def starts(self) -> np.ndarray:
        """The probability of starting a game; each team's add up to 1."""
        team = self.units.team
        return self.openings / np.bincount(team, self.openings)[team]

    @cached_property
    def trapped(self) -> np.ndarray:
        """True for a unit, or a closed circle of units, with no way back to the starters."""
        size, circle = connected_components(self.counts, connection="strong")
        source, target = (circle[ends] for ends in self.counts.nonzero())
        closed = np.bincount(source[source != target], minlength=size) == 0
        return (closed & (np.bincount(circle, self.starts) < 1 - 1e-9))[circle] & (self.seconds > 0)

    @cached_property
    def jumps(self) -> tuple[np.ndarray, sparse.csr_array]:
        """Each unit's rate of leaving, and whole-number weights of where it goes."""
        team, restarts = (
            self.units.team,
            self.endings * self.trapped * (self.dead_ends == "restart"),
        )
        unit = np.arange(len(team))
        leaving = sparse.csr_array((restarts, (unit, team)))
        entering = sparse.csr_array((self.openings, (team, unit)))
        scale = np.where(restarts, entering.sum(axis=1)[team], 1)
        weights = sparse.csr_array(self.counts * scale[:, None] + leaving @ entering)
        weights.sort_indices()
        exits = self.counts.sum(axis=1) + restarts
        return exits / np.where(exits, self.seconds, 1), weights

    @cached_property
    def rates(self) -> sparse.csr_array:
        """The generator: M[j, k] = #(j → k) / α(j) a second, with rows that add up to zero."""
        leave, weights = self.jumps
        moves = sparse.diags_array(leave / np.maximum(weights.sum(axis=1), 1)) @ weights
        return sparse.csr_array(moves - sparse.diags_array(leave))

    def expected_seconds(self) -> np.ndarray:
        """Each unit's mean time in one game, ∫₀ᵀ p₀ exp(Mt) dt, with no sampling.

        By uniformization: with Λ the fastest rate, P = I + M/Λ and N ~ Poisson(ΛT), the integral
        is Σₖ Pr(N > k) p₀Pᵏ / Λ. The sum stops ten standard deviations past ΛT.
        """
        fastest = max(self.jumps[0].max(), 1 / self.game_seconds)
        step = sparse.csr_array(sparse.eye_array(len(self.units)) + self.rates.T / fastest)
        mean = fastest * self.game_seconds
        state, total = self.starts, np.zeros(len(self.units))
        for beyond in special.pdtrc(np.arange(int(mean + 10 * mean**0.5 + 10)), mean):
            total += beyond * state
            state = step @ state
        return total / fastest

    def without(self, removed: np.ndarray) -> "Chain":
        """Strike out the units in a mask, and every move into them.

        A team that loses all its starting lineups starts with any other, as often as it was used.
        """
        team, kept = self.units.team, ~removed
        before, after = (np.bincount(team, self.seconds * mask) for mask in (1, kept))
        if (emptied := self.units.teams[(before > 0) & (after == 0)]).size:
            raise ValueError(f"No lineup is left for {emptied[0]}: each had a player who is out.")
        counts = sparse.csr_array(self.counts * kept[:, None] * kept)
        counts.eliminate_zeros()
        visits = (self.counts.sum(axis=1) + self.endings) * kept
        chain = replace(
            self,
            counts=counts,
            seconds=self.seconds * kept,
            openings=_or_else(_or_else(self.openings * kept, visits, team), 1, team),
            endings=visits - counts.sum(axis=1),
        )
        return chain._pruned()

    def _pruned(self) -> "Chain":
        stuck = (self.counts.sum(axis=1) == 0) & (self.seconds > 0)
        stuck[_usual(self.openings, self.seconds, self.units.team)] = False
        return self.without(stuck) if self.dead_ends == "drop" and stuck.any() else self


def fit_chain(spells: Spells, dead_ends: str = "restart", starters: str = "observed") -> Chain:
    """Maximum-likelihood rates, with a rule for units that were only ever ended by the buzzer.

    `dead_ends`: "restart" counts that buzzer as a substitution to a starting lineup, so the unit
    stays about as long as it really did; "absorb" lets it play out the game, as the bare estimate
    has it; "drop" strikes it out. `starters`: the starting lineups as often as "observed", always
    the "usual" one, or "any" unit with equal chance.
    """
    if dead_ends not in DEAD_ENDS or starters not in STARTERS:
        raise ValueError(f"dead_ends must be one of {DEAD_ENDS}, and starters one of {STARTERS}.")
    if spells.games.empty:
        raise ValueError("There are no games to learn from.")
    size, team, unit = len(spells.units), spells.units.team, spells.unit
    same = np.diff(spells.path) == 0
    moves = (unit[:-1][same], unit[1:][same])
    counts = sparse.csr_array((np.ones(same.sum(), int), moves), shape=(size, size))
    seconds = spells.total(spells.seconds)
    openings = np.bincount(unit[np.r_[True, ~same]], minlength=size)
    endings = np.bincount(unit[np.r_[~same, True]], minlength=size)
    if starters == "any":
        openings = (seconds > 0).astype(int)
    elif starters == "usual":
        openings = np.bincount(_usual(openings, seconds, team), minlength=size)
    length = float(spells.games["seconds"].median())
    openings = _or_else(openings, 1, team)
    return Chain(spells.units, counts, seconds, openings, endings, dead_ends, length)._pruned()


def _usual(openings: np.ndarray, seconds: np.ndarray, team: np.ndarray) -> np.ndarray:
    """Each team's most frequent starting lineup; among equals, the one that played longest."""
    return np.lexsort((seconds, openings, team))[np.diff(team, append=-1) != 0]


def _or_else(weights: np.ndarray, fallback: np.ndarray | int, team: np.ndarray) -> np.ndarray:
    """`weights`, but `fallback` for the units of any team whose weights are all zero."""
    return np.where(np.bincount(team, weights)[team] > 0, weights, fallback)
