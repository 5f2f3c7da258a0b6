"""Play a policy through a game: many times at random, or once in exact expectation."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..checks import require_whole
from ..game import Game, defense_weights
from .endurance import Roster, rest_matrix
from .memory import require_memory
from .solver import ALL_FRESH, LARGE_STATES, Optimum, Policy, bellman_operator, optimum_swaps

MAX_GAMES = 200_000
"""Every player's every minute is kept, so this many games of eight players take 0.7 GB."""
EXACT_BYTES_PER_STATE = 80
"""Exact evaluation holds up to ten arrays of 8-byte numbers: chances, rewards and indices."""


@dataclass(frozen=True, eq=False)
class Schedule:
    """A rotation fixed before the game. It is played as written, whatever the limit on swaps."""

    on_court: np.ndarray
    """(players, minutes) bool."""


Adaptive = Policy | Optimum
"""A plan that looks at the players' levels before each minute. Anything will do that has a `model`,
and a method `at(minute)` that gives a `Policy`."""
Plan = Adaptive | Schedule


@dataclass(frozen=True, eq=False)
class Games:
    """Simulated games. Arrays are (games, minutes, players) unless they say otherwise."""

    on_court: np.ndarray
    levels: np.ndarray
    """Endurance at the start of the minute; 0 is High."""
    values: np.ndarray
    """What each player contributed; 0 on the bench."""
    defenses: np.ndarray
    """(games, minutes): index into DEFENSES."""

    @property
    def totals(self) -> np.ndarray:
        """(games,): the value summed over each game's minutes and players."""
        return self.values.sum(axis=(1, 2))


def simulate_games(
    roster: Roster,
    game: Game,
    policy: Plan,
    games: int = 1000,
    seed: int = 0,
    shared_draw: str | None = None,
    luck_seed: int | None = None,
) -> Games:
    """Play `games` games at once, with everyone starting fresh.

    The random numbers are common: one seed gives every policy the same defenses, and the same
    uniform draw for each player in each minute. With `shared_draw`, one draw a minute serves all
    the players, who each keep their own chances. If it is "same", a draw that tires those on court
    also slows the recovery of the bench. If it is "opposite", it hastens that recovery.
    A `luck_seed` gives the players other draws against the same defenses.
    """
    require_whole("games", games, 1, MAX_GAMES)
    if shared_draw not in (None, "same", "opposite"):
        raise ValueError(f'shared_draw must be None, "same" or "opposite"; got {shared_draw!r}.')
    _prepare(roster, game, policy)
    rng = np.random.default_rng(seed)
    weights = defense_weights(game.defense_mix)
    defenses = rng.choice(len(weights), (games, game.length), p=weights)
    if luck_seed is not None:
        rng = np.random.default_rng(luck_seed)
    draws = (games, 1 if shared_draw else len(roster))

    # Flat tables are the fastest to look up. A player's rows start at `first_row`, one a level.
    first_row = roster.levels * np.arange(len(roster))[:, None]
    # The table for a minute has a block of such rows for the bench, and then one for each defense.
    in_a_minute = _thresholds(np.stack([roster.recovery_matrices, *roster.decay_matrices]))
    block_if_playing = roster.values.size * (1 + defenses.T)  # (minutes, games)

    # Games come last here, so that each step works on long runs of memory.
    on_court = np.empty((game.length, len(roster), games), bool)
    levels = np.empty(on_court.shape, np.int8)
    values = np.empty(on_court.shape)
    level = np.zeros((len(roster), games), np.int8)
    if not isinstance(policy, Schedule):
        lineup = np.full(games, policy.model.starting_lineup(game))
    for minute in range(game.length):
        if minute in game.rests:
            in_the_break = _thresholds(rest_matrix(roster.recovery_matrices, game.rests[minute]))
            level = _next_levels(in_the_break, first_row + level, rng.random(draws))
        levels[minute] = level

        if isinstance(policy, Schedule):
            on_court[minute] = policy.on_court[:, minute, None]
        else:
            pattern = np.ravel_multi_index(level, policy.model.axes)
            lineup = _next_lineups(game, policy, minute, lineup, pattern)
            on_court[minute] = policy.model.lineups.T.take(lineup, axis=1)

        row = first_row + level
        values[minute] = on_court[minute] * roster.values.take(row)
        block = on_court[minute] * block_if_playing[minute]
        uniform = rng.random(draws)
        if shared_draw == "opposite":
            uniform = np.where(on_court[minute].T, uniform, 1 - uniform)
        level = _next_levels(in_a_minute, block + row, uniform)
    games_first = partial(np.moveaxis, source=-1, destination=0)
    return Games(games_first(on_court), games_first(levels), games_first(values), defenses)


def _thresholds(matrices: np.ndarray) -> np.ndarray:
    """(levels − 1, rows): the running sums of the chances in every row of a stack of matrices."""
    rows = matrices.reshape(-1, matrices.shape[-1])
    return rows.cumsum(axis=1).T[:-1]


def _next_levels(thresholds: np.ndarray, rows: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """(players, games): how many thresholds of its row each (games, players) draw reaches."""
    draws = np.ascontiguousarray(uniform.T)
    level = np.zeros(rows.shape, np.int8)
    for threshold in thresholds:
        level += draws >= threshold.take(rows)
    return level


def expected_total(roster: Roster, game: Game, policy: Plan) -> float:
    """The exact expected value of a plan, summed over the game's minutes."""
    return float(expected_by_minute(roster, game, policy).sum())


def expected_by_minute(roster: Roster, game: Game, policy: Plan) -> np.ndarray:
    """(minutes,): the exact expected value of the lineup in each minute."""
    _prepare(roster, game, policy)
    if isinstance(policy, Schedule):
        return _expected_of_schedule(roster, game, policy)
    return _expected_of_adaptive(roster, game, policy)


def _expected_of_schedule(roster: Roster, game: Game, schedule: Schedule) -> np.ndarray:
    """Follow each player's level on its own.

    That is enough, because values add up over players and a schedule does not react to levels.
    """
    recovery = roster.recovery_matrices
    average_decay = roster.average_decay(game.defense_mix)
    chances = np.zeros((len(roster), 1, roster.levels))  # a row vector for each player
    chances[..., 0] = 1  # everyone starts at High
    expected = np.zeros(game.length)
    for minute, playing in enumerate(schedule.on_court.T):
        chances = chances @ rest_matrix(recovery, game.rests.get(minute, 0))
        by_player_and_level = chances[:, 0] * roster.values
        expected[minute] = by_player_and_level[playing].sum()
        chances = chances @ np.where(playing[:, None, None], average_decay, recovery)
    return expected


def _expected_of_adaptive(roster: Roster, game: Game, policy: Adaptive) -> np.ndarray:
    """Carry the chance of every state forward through the game."""
    # The policy's own model may have other test times or defenses than the true ones.
    weights = defense_weights(game.defense_mix)
    model = replace(policy.model, roster=roster, weights=weights, shared_defense=True)
    require_memory(roster, game.on_court, len(model.lineups), EXACT_BYTES_PER_STATE)
    reward = model.reward()
    _, patterns = model.shape

    chances: np.ndarray = np.zeros(model.shape)
    chances[model.starting_lineup(game), ALL_FRESH] = 1
    expected = np.zeros(game.length)
    for minute in range(game.length):
        # A policy visits a small share of the states, so only those are decided.
        visited = np.flatnonzero(chances > 0)
        lineup, pattern = np.divmod(visited, patterns)
        chosen = _next_lineups(game, policy, minute, lineup, pattern)
        # A substitution moves a state's chance to the chosen lineup's row, in the same column.
        moved = np.bincount(chosen * patterns + pattern, chances.take(visited), model.states)
        chances = moved.reshape(model.shape)

        expected[minute] = np.vdot(chances, reward)
        rest = game.rests.get(minute + 1, 0)
        chances = bellman_operator(model, rest=rest, forward=True).backup(chances)
    return expected


def _next_lineups(
    game: Game, policy: Adaptive, minute: int, lineups: np.ndarray, patterns: np.ndarray | np.intp
) -> np.ndarray:
    """The policy's choice in each of these states, under the game's limit on changes."""
    rule = policy.at(minute)
    if isinstance(policy, Optimum):
        return rule.choose(lineups, patterns, optimum_swaps(game, minute))
    swaps = game.swaps_before(minute)
    # A rule that serves in every minute is worth tabulating, unless the table would be large.
    if swaps == rule.model.max_swaps and rule.model.states < LARGE_STATES:
        return rule.table[lineups, patterns]
    return rule.choose(lineups, patterns, swaps)


def _prepare(roster: Roster, game: Game, policy: Plan) -> None:
    """Refuse a plan that cannot be played in this game, and have an optimum's policies at hand.

    A plan may rest on wrong values, test times or defenses, but not on other players or rules.
    """
    if isinstance(policy, Schedule):
        if policy.on_court.shape != (len(roster), game.length):
            raise ValueError(f"The schedule needs {len(roster)} players by {game.length} minutes.")
        return
    model = policy.model
    if model.roster.names != roster.names or model.roster.levels != roster.levels:
        raise ValueError("The policy was solved for other players, or another number of levels.")
    if model.on_court != game.on_court:
        raise ValueError(f"The policy has {model.on_court} on court, and the game {game.on_court}.")
    allowed = game.allowed_lineups(roster)
    if allowed is not None:
        legal = {tuple(roster.mask(lineup)) for lineup in allowed}
        if not legal.issuperset(map(tuple, model.lineups)):
            raise ValueError("The policy may play a lineup that the game forbids.")
    if isinstance(policy, Optimum):
        policy.keep(range(policy.game.length))  # one solve at most, and not one for each minute
