"""Substitutions as a continuous-time Markov chain whose states are a team's five-man units.

All teams share one sparse rate matrix. No move leads from one team to another, so each team's
chain is a block on its diagonal. Notebook 02 derives the estimate.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from .spells import Spells
from .units import Units

DEAD_ENDS = ("restart", "step back", "absorb", "drop")
STARTERS = ("observed", "usual", "any")
LAST_SPELLS = ("cut", "whole")
ROUNDING_ERROR = 1e-9
"""How far short of 1 a sum of probabilities may fall, and still count as certainty."""
POISSON_TAIL = 10
"""Standard deviations past its mean beyond which a Poisson distribution is negligible."""


@dataclass(frozen=True)
class Chain:
    """The counts and times of a season, and the rates that follow from them."""

    units: Units
    counts: sparse.csr_array
    """(units, units) the talk's #(j → k): how often unit j was replaced by unit k."""
    seconds: np.ndarray
    """(units,) the talk's α(j): all the time that the unit spent on court."""
    openings: np.ndarray
    """(units,) whole numbers in proportion to the chance that the unit starts a game."""
    endings: np.ndarray
    """(units,) spells with no successor: the game ended, or the next unit has been removed."""
    dead_ends: str
    """One of `DEAD_ENDS`. See `fit_chain`."""
    last_spell: str
    """One of `LAST_SPELLS`. See `fit_chain`."""
    game_seconds: float

    @cached_property
    def starts(self) -> np.ndarray:
        """(units,) the probability of starting a game. Each team's add up to 1."""
        return self.openings / _team_total(self.openings, self.units.team)

    @cached_property
    def trapped(self) -> np.ndarray:
        """(units,) True for a dead end.

        That is a unit, or a class of units that lead to one another, which the chain can never
        leave, and which does not hold all of its team's starting lineups. A step back counts as
        a move.
        """
        moves = self.counts + self._back_weights
        classes, class_of = connected_components(moves, connection="strong")
        source, target = moves.nonzero()
        leaves_class = class_of[source] != class_of[target]
        is_closed = np.bincount(class_of[source[leaves_class]], minlength=classes) == 0
        lacks_starters = np.bincount(class_of, weights=self.starts) < 1 - ROUNDING_ERROR
        return (is_closed & lacks_starters)[class_of] & (self.seconds > 0)

    @cached_property
    def _restarts(self) -> np.ndarray:
        """(units,) endings that count as a substitution to a starting lineup."""
        if self.dead_ends == "restart":
            return np.where(self.trapped, self.endings, 0)
        return np.zeros_like(self.endings)

    @cached_property
    def steps_back(self) -> np.ndarray:
        """(units,) True for a unit that gives way at once to one of its predecessors."""
        has_no_exit = self.counts.sum(axis=1) == 0
        has_predecessor = self.counts.sum(axis=0) > 0
        return has_no_exit & has_predecessor & (self.dead_ends == "step back")

    @cached_property
    def _back_weights(self) -> sparse.csr_array:
        """(units, units) #(k → j) at [j, k], in the rows of the units that step back."""
        return sparse.csr_array(self.counts.T * self.steps_back[:, None])

    @cached_property
    def exit_rates(self) -> np.ndarray:
        """(units,) the rate a second at which each unit is replaced by any other."""
        exits = self.counts.sum(axis=1) + self._restarts
        return exits / np.where(exits > 0, self.seconds, 1)

    @cached_property
    def overruns(self) -> np.ndarray:
        """(units,) True if the unit plays out its spell when the final buzzer finds it on court."""
        # A unit with no exit would play for ever.
        return (self.exit_rates > 0) & (self.last_spell == "whole")

    @cached_property
    def move_weights(self) -> sparse.csr_array:
        """(units, units) whole numbers in proportion to the chance of each next unit, by row."""
        team = self.units.team
        unit = np.arange(len(team))
        restarts_to_team = sparse.csr_array((self._restarts, (unit, team)))
        team_to_starters = sparse.csr_array((self.openings, (team, unit)))
        # With their zeros stored, the product would visit every pair of a team's units.
        restarts_to_team.eliminate_zeros()
        team_to_starters.eliminate_zeros()
        restart_weights = restarts_to_team @ team_to_starters
        # One restart weighs as much as all the team's openings together. Scaling the row's real
        # moves by that total keeps the proportions right without fractions.
        team_openings = team_to_starters.sum(axis=1)[team]
        scale = np.where(self._restarts > 0, team_openings, 1)
        real_weights = self.counts * scale[:, None]
        weights = sparse.csr_array(real_weights + restart_weights + self._back_weights)
        weights.sort_indices()
        return weights

    @cached_property
    def _move_chances(self) -> sparse.csr_array:
        """(units, units) `move_weights` as probabilities."""
        row_weight = np.maximum(self.move_weights.sum(axis=1), 1)
        return sparse.diags_array(1 / row_weight) @ self.move_weights

    @cached_property
    def _takes_court(self) -> sparse.csr_array:
        """(units, units) the chance that the column's unit plays when the row's is called on."""
        stays = sparse.diags_array(~self.steps_back, dtype=float)
        gives_way = sparse.diags_array(self.steps_back, dtype=float) @ self._move_chances
        return sparse.csr_array(stays + gives_way)

    @cached_property
    def rates(self) -> sparse.csr_array:
        """(units, units) the generator M[j, k] = #(j → k) / α(j). Each row adds up to zero.

        A move into a unit that `steps_back` is a move to wherever that unit leads.
        """
        moves = sparse.diags_array(self.exit_rates) @ self._move_chances @ self._takes_court
        return sparse.csr_array(moves - sparse.diags_array(self.exit_rates))

    def expected_seconds(self) -> np.ndarray:
        """(units,) each unit's exact mean time in one game, ∫₀ᵀ p₀ exp(Mt) dt, plus any overrun.

        The method is uniformization. With Λ the fastest exit rate, P = I + M/Λ and
        N ~ Poisson(ΛT), the integral is Σₖ Pr(N > k) p₀Pᵏ / Λ.
        """
        # The floor keeps Λ above zero in a chain that never moves.
        fastest = max(self.exit_rates.max(), 1 / self.game_seconds)
        step = sparse.csr_array(sparse.eye_array(len(self.units)) + self.rates.T / fastest)  # Pᵀ
        mean_steps = fastest * self.game_seconds
        most_steps = int(mean_steps + POISSON_TAIL * mean_steps**0.5 + POISSON_TAIL)

        opening = self.starts @ self._takes_court
        distribution = opening
        total = np.zeros(len(self.units))
        for chance_of_more_steps in special.pdtrc(np.arange(most_steps), mean_steps):
            total += chance_of_more_steps * distribution
            distribution = step @ distribution
        seconds = total / fastest

        # The chain has no memory, so the unit on court at the buzzer has a whole mean stay to go.
        at_buzzer = (opening + seconds @ self.rates).clip(min=0)  # p₀ exp(MT), as p′ = pM
        seconds[self.overruns] += at_buzzer[self.overruns] / self.exit_rates[self.overruns]
        return seconds

    def without(self, removed: np.ndarray) -> "Chain":
        """The chain without the units marked in a (units,) mask, or any move into them.

        A team that loses all its starting lineups starts with any other, as often as it was used.
        """
        team = self.units.team
        kept = ~removed
        seconds = self.seconds * kept
        had_time = np.bincount(team, weights=self.seconds) > 0
        has_time = np.bincount(team, weights=seconds) > 0
        emptied = self.units.teams[had_time & ~has_time]
        if len(emptied):
            raise ValueError(f"No lineup is left for {emptied[0]}: each had a player who is out.")

        counts = sparse.csr_array(self.counts * kept[:, None] * kept)
        counts.eliminate_zeros()
        spells_played = (self.counts.sum(axis=1) + self.endings) * kept
        openings = _fill_empty_teams(self.openings * kept, spells_played, team)
        chain = replace(
            self,
            counts=counts,
            seconds=seconds,
            openings=_fill_empty_teams(openings, 1, team),
            endings=spells_played - counts.sum(axis=1),
        )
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
    opens_game = np.diff(spells.path, prepend=-1) != 0
    ends_game = np.diff(spells.path, append=-1) != 0

    # Every spell but a game's last is replaced by the next spell that is not a game's first.
    leaving = spells.unit[~ends_game]
    entering = spells.unit[~opens_game]
    counts = sparse.csr_array((np.ones(len(leaving), int), (leaving, entering)), shape=(size, size))
    seconds = spells.total(spells.seconds)
    games_started = np.bincount(spells.unit[opens_game], minlength=size)
    chain = Chain(
        units=spells.units,
        counts=counts,
        seconds=seconds,
        openings=_openings(starters, games_started, seconds, spells.units.team),
        endings=np.bincount(spells.unit[ends_game], minlength=size),
        dead_ends=dead_ends,
        last_spell=last_spell,
        game_seconds=float(spells.games["seconds"].median()),
    )
    return _apply_drop_rule(chain)


def _openings(
    starters: str, games_started: np.ndarray, seconds: np.ndarray, team: np.ndarray
) -> np.ndarray:
    """(units,) the weights `Chain.openings` under one of the rules in `STARTERS`."""
    if starters == "any":
        openings = (seconds > 0).astype(int)
    elif starters == "usual":
        openings = np.bincount(_usual_starters(games_started, seconds, team), minlength=len(team))
    else:
        openings = games_started
    # A team that has not played yet must still start with someone.
    return _fill_empty_teams(openings, 1, team)


def _usual_starters(openings: np.ndarray, seconds: np.ndarray, team: np.ndarray) -> np.ndarray:
    """(teams,) the unit that started most often or, among equals, the one that played longest."""
    ascending = np.lexsort((seconds, openings, team))
    is_last_of_team = np.diff(team, append=-1) != 0
    return ascending[is_last_of_team]


def _apply_drop_rule(chain: Chain) -> Chain:
    """Under the rule "drop", remove the units with no exit, except each team's usual starters."""
    if chain.dead_ends != "drop":
        return chain
    has_no_exit = (chain.counts.sum(axis=1) == 0) & (chain.seconds > 0)
    has_no_exit[_usual_starters(chain.openings, chain.seconds, chain.units.team)] = False
    # Removing a unit can take another's only exit, so `without` applies this rule again.
    return chain.without(has_no_exit) if has_no_exit.any() else chain


def _team_total(amounts: np.ndarray, team: np.ndarray) -> np.ndarray:
    """(units,) the sum of a (units,) amount over each unit's whole team."""
    return np.bincount(team, weights=amounts)[team]


def _fill_empty_teams(
    weights: np.ndarray, fallback: np.ndarray | int, team: np.ndarray
) -> np.ndarray:
    """`weights`, but `fallback` for the units of any team whose weights are all zero."""
    return np.where(_team_total(weights, team) > 0, weights, fallback)
