"""The real problem: the best policy for a game of fixed length, by backward induction."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod

import numpy as np

from .bellman import Expectation, FatigueModel, Maximum
from .game import Game
from .limits import LARGE_STATES, TooLarge, progress, require_memory
from .policy import Policy
from .roster import Roster

# Not minus infinity, which a chance of zero would turn into NaN.
FORBIDDEN = -1e30


@dataclass(eq=False)
class Optimum:
    """The best a coach can do who sees every player's level. It has a policy for each minute."""

    model: FatigueModel
    game: Game
    by_opening_lineup: np.ndarray
    """(L,): the expected total if each lineup plays the first minute."""

    @property
    def expected_total(self) -> float:
        near = self.model.reachable[self.game.opening_lineup(self.model)]
        return float(self.by_opening_lineup[near].max())

    def at(self, minute: int) -> Policy:
        """The policy once `minute` minutes have been played; its values are the totals to come."""
        if minute not in range(self.game.length):
            raise ValueError(f"minute runs from 0 to {self.game.length - 1}; got {minute!r}.")
        if self._every_minute:
            return self._every_minute[minute]
        return next(self._policy(m, q) for m, q in induct(self.model, self.game) if m == minute)

    @cached_property
    def _every_minute(self) -> dict[int, Policy]:
        """Kept only when asked for, and only if it fits: the total alone needs one minute's Q."""
        model, game = self.model, self.game
        try:
            require_memory(model.roster, model.on_court, model.shape[0], 16 * game.length)
        except TooLarge:
            return {}
        return {minute: self._policy(minute, q.copy()) for minute, q in induct(model, game)}

    def _policy(self, minute: int, q: np.ndarray) -> Policy:
        model = copy(self.model)
        model.max_swaps = self.game.swaps_before(minute)
        return Policy(model, q)


def solve_game(roster: Roster, game: Game | None = None) -> Optimum:
    """The policy with the highest expected total over `game`, everyone starting fresh."""
    game = game or Game()
    model = game.model(roster)
    game.opening_lineup(model)  # starters who cannot play are an error now, not after the solve
    *_, (_, q) = induct(model, game)
    return Optimum(model, game, q[:, 0].astype(float))


def total_if_closing(roster: Roster, game: Game, closers: Iterable[str], minutes: int) -> float:
    """The best expected total if `closers` must play the game's last `minutes` minutes."""
    model = game.model(roster)
    others = np.arange(model.shape[0]) != model.lineup_index(closers)
    for minute, q in induct(model, game):
        if minute >= game.length - minutes:
            q[others] = FORBIDDEN
    total = Optimum(model, game, q[:, 0]).expected_total
    if total < FORBIDDEN / 2:
        raise ValueError("The limit on swaps leaves no way from the starters to the closers.")
    return total


def induct(model: FatigueModel, game: Game) -> Iterator[tuple[int, np.ndarray]]:
    """Q of each minute from the last to the first, in one array that is overwritten."""
    states = prod(model.shape)
    dtype = np.float32 if states >= LARGE_STATES else np.float64
    limits = set(map(game.swaps_before, range(game.length)))
    maximize = {swaps: Maximum(model, swaps, dtype) for swaps in limits}
    expect = cache(lambda rest: Expectation(model, rest=rest, dtype=dtype))
    values = np.zeros(model.shape, dtype)
    for minute in progress(range(game.length)[::-1], states, "minute"):
        yield minute, expect(game.rests.get(minute + 1, 0))(values)
        if minute:
            maximize[game.swaps_before(minute)](values)
