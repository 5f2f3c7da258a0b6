"""The best substitutions for a tiring team, by dynamic programming.

A state is the lineup on court, one of L, and a pattern of every player's level of endurance, one of
S. An array over states has shape (L, S). V is the value of a state, and Q is the value of playing
a lineup for the next minute and choosing well afterwards. The Bellman operator relates the two:

    Q[l] = reward[l] + discount * P[l] @ V[l]
    V[l] = Q[reachable[l]].max(axis=0)

P[l] is the (S, S) matrix of chances that one pattern leads to another while lineup l plays.
`solve_game` applies the operator once for each minute, and `solve_discounted` until it settles.

The `Bellman` below solves small rosters. Larger ones get its twin from `compiled.py`.
"""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations, count
from math import comb, inf, prod

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from tqdm.auto import tqdm

from ..checks import require_number, require_whole
from ..game import DefenseMix, Game, defense_weights
from . import compiled
from .endurance import Roster, rest_matrix
from .memory import require_memory


@dataclass(frozen=True, eq=False)
class Bellman:
    """The Bellman operator for one minute, in its two halves."""

    reward: np.ndarray
    """(L, S): the sum of the values of those on court."""
    discount: float
    weights: np.ndarray
    """(defenses,): the chance of meeting each defense."""
    matrices: np.ndarray
    """(defenses, L, players, levels, levels): each player's decay if he plays, or his recovery."""
    reachable: np.ndarray
    """(L, L) bool: which lineups the coach may choose next, from each lineup."""
    cores: np.ndarray
    """(cores, L) bool: the lineups that hold each core, a group who stay on through a change."""

    def backup(self, values: np.ndarray) -> np.ndarray:
        """Q: play each lineup for a minute, and then receive the `values` V."""
        return self.reward + self.discount * self.expected(values)

    def best(self, q: np.ndarray) -> np.ndarray:
        """V: choose the best lineup within reach."""
        return np.array([q[options].max(axis=0) for options in self.reachable])

    def expected(self, values: np.ndarray) -> np.ndarray:
        """P @ V, without building P.

        Against one defense, P is the Kronecker product of the players' own small matrices. So the
        average can be taken over one player's next level after another.
        """
        _, lineups, players, levels, _ = self.matrices.shape
        by_defense = []
        for matrices in self.matrices:
            average = values
            for player in range(players):
                by_his_level = average.reshape(lineups, levels, -1)
                # Transposing sends his axis to the back, which brings the next player's forward.
                average = (matrices[:, player] @ by_his_level).mT
            by_defense.append(average.reshape(values.shape))
        return np.tensordot(self.weights, by_defense, 1)

    def best_and_change(
        self, q: np.ndarray, core_values: np.ndarray
    ) -> tuple[np.ndarray, float, float]:
        """V, with a lower and an upper limit on how any value has changed since the last call.

        A lineup's value is that of its best core, so it changes within the range that the cores'
        values do. `core_values`, of shape (cores, S), carries those from one call to the next.
        """
        new_values = np.array([q[lineups].max(axis=0) for lineups in self.cores])
        change = new_values - core_values
        core_values[:] = new_values
        return self.best(q), change.min(), change.max()


ALL_FRESH = 0
"""The column of an array over states in which every player is at High."""
MAX_DISCOUNT = 0.9999
"""The values grow as 1/(1 − γ), and the bound on their rounding as its square."""


def solve_game(
    roster: Roster, game: Game | None = None, keep: Collection[int] | str | None = None
) -> "Optimum":
    """Find the policy with the highest expected total over a game that everyone starts fresh.

    The method is backward induction, from the last minute to the first, so the answer is exact.

    Parameters
    ----------
    roster
        The players.
    game
        The clock and the rules. The default is `Game()`: two halves of 20 minutes.
    keep
        The minutes whose policies `Optimum.at` will be asked for, or "all". Each takes as much
        memory as the solve, so by default they are kept only for a small roster.

    Returns
    -------
    Optimum
        It gives the `expected_total`, and `at(minute)` gives the policy for a minute.

    Examples
    --------
    >>> from helpers.fatigue.hughes import division_one_roster
    >>> optimum = solve_game(division_one_roster(), Game(periods=1, minutes=20))
    >>> round(optimum.expected_total, 2)
    41.45
    >>> optimum.at(19).next_lineup(["2", "3", "6", "7", "8"], "HLHHHHHH")  # player 2 is at Low
    ['1', '3', '6', '7', '8']
    """
    game = game or Game()
    model = model_of(roster, game)
    starters = model.starting_lineup(game)
    keep = _minutes_to_keep(model, game, keep)
    model.require_room(model.dtype, arrays=1 + len(keep))

    kept = {}
    values = np.zeros(model.shape, model.dtype)  # nothing is earned after the last minute
    for minute in _progress(range(game.length)[::-1], model, "minute"):
        swaps = optimum_swaps(game, minute)
        rest = game.rests.get(minute + 1, 0)
        bellman = bellman_operator(model, swaps=swaps, rest=rest, dtype=model.dtype)
        q = bellman.backup(values)
        # These take copies, since the compiled operator turns Q into V in place.
        by_opening_lineup = q[:, ALL_FRESH].astype(float)
        if minute in keep:
            kept[minute] = Policy(replace(model, max_swaps=swaps), q.copy())
        values = bellman.best(q)
    return Optimum(model, game, float(values[starters, ALL_FRESH]), by_opening_lineup, kept)


def optimum_swaps(game: Game, minute: int) -> int | None:
    """The optimum's limit on changes. With no starters named it opens freely, as a card does."""
    if minute == 0 and game.starters is None:
        return None
    return game.swaps_before(minute)


def solve_discounted(
    roster: Roster,
    on_court: int = 5,
    discount: float = 0.9,
    tolerance: float | None = None,
    shared_defense: bool = True,
    defense_mix: DefenseMix = None,
    lineups: Sequence[Iterable[str]] | None = None,
    max_swaps: int | None = 1,
    ties: str | np.ndarray = "stay",
    stop: str = "bound",
) -> "Policy":
    """Find the policy with the highest discounted sum of value over an endless game.

    This is the dissertation's problem, and the method is `value_iteration`.

    Parameters
    ----------
    roster
        The players.
    on_court, defense_mix, lineups, max_swaps
        The rules, as in `Game`.
    discount
        γ, what value a minute from now is worth today: from 0, which is greedy, to 0.9999.
    tolerance
        The limit that `stop` applies. The default is 1e-6, or the least that rounding allows at a
        discount very near 1.
    shared_defense
        Whether all on court face the same defense. False lets players tire independently, as the
        dissertation does.
    ties
        How to choose among equally good lineups. See `Policy`.
    stop
        "bound" returns the middle of MacQueen's bounds once it is within `tolerance` of both,
        rounding included. "change" is the dissertation's rule: stop when no value moves by more
        than `tolerance`.

    Returns
    -------
    Policy
        It gives the `value` of a state and the `next_lineup`. Its `error_bound` is a proven limit
        on the error of every value.

    Examples
    --------
    >>> from helpers.fatigue.hughes import division_one_roster
    >>> policy = solve_discounted(division_one_roster())
    >>> best_five = ["2", "3", "6", "7", "8"]
    >>> round(policy.value(best_five, "HHHHHHHH"), 2)
    21.76
    >>> policy.next_lineup(best_five, "HHHHHHLH")  # player 7 is at Low
    ['1', '2', '3', '6', '8']
    """
    require_number("discount", discount, 0, MAX_DISCOUNT)
    if tolerance is not None:
        require_number("tolerance", tolerance, 0)
    if stop not in ("bound", "change"):
        raise ValueError(f'stop must be "bound" or "change"; got {stop!r}.')
    rules = Game(on_court=on_court, max_swaps=max_swaps, defense_mix=defense_mix, lineups=lineups)
    model = replace(model_of(roster, rules), shared_defense=shared_defense)
    is_named = isinstance(ties, str) and ties in ("stay", "first", "last")
    if not is_named and np.shape(ties) != model.reachable.shape:
        raise ValueError('ties must be "stay", "first", "last" or a square array of ranks.')
    return replace(value_iteration(model, discount, tolerance, stop), ties=ties)


def value_iteration(
    model: "FatigueModel", discount: float, tolerance: float | None, stop: str
) -> "Policy":
    """Sweep the Bellman operator over the states until the values are close enough to exact.

    If a sweep changes every value by between a and b, the exact values exceed the new ones by
    between a·γ/(1 − γ) and b·γ/(1 − γ). These are MacQueen's bounds.
    """
    dtype, rounding, tolerance = _precision(model, discount, tolerance, stop)
    bellman = bellman_operator(model, discount, model.max_swaps, dtype=dtype)
    model.require_room(dtype, arrays=1 + len(bellman.cores) / len(model.lineups))
    core_values = np.zeros((len(bellman.cores), model.shape[1]), dtype)
    history: list[float] = []
    if model.states < LARGE_STATES:
        values = np.zeros(model.shape, dtype)
    else:
        q, history = _head_start(model, discount, tolerance, stop, dtype)
        values, _, _ = bellman.best_and_change(q, core_values)  # changes are measured from here

    # Q is one minute ahead of the values that changed, so its bounds have a further factor of γ.
    factor = discount * discount / (1 - discount)
    q = bellman.backup(values)
    for _ in _progress(count(), model, "sweep"):
        values, least, greatest = bellman.best_and_change(q, core_values)
        q = bellman.backup(values)
        middle = (least + greatest) / 2 if stop == "bound" else 0
        largest_change = max(greatest - middle, middle - least)
        error_bound = factor * largest_change + rounding
        history.append(float(error_bound if stop == "bound" else largest_change))
        if history[-1] <= tolerance:
            break
    q += factor * middle
    return Policy(model, q, error_bound=float(error_bound), history=history)


# The solutions.

TIE_ROUNDINGS = 32
"""Two values of Q are tied if they differ by no more than this many roundings of the larger."""


@dataclass(eq=False)
class Policy:
    """Play the reachable lineup with the highest Q.

    `ties` settles lineups whose Q agree to rounding: "stay" keeps the lineup if it is among them
    and otherwise takes the first in roster order; "first" and "last" go by roster order alone; an
    (L, L) array of ranks by [current, next] lineup gives any other rule, lowest rank first.
    """

    model: "FatigueModel"
    q: np.ndarray
    """(L, S): the value of playing each lineup now, and playing well from then on."""
    ties: str | np.ndarray = "stay"
    error_bound: float = 0.0
    """Proven limit on the distance from any value to the exact one."""
    history: list[float] = field(default_factory=list)
    """The solver's stopping measure after each sweep."""

    @property
    def sweeps(self) -> int:
        """How many times the solver went over the states."""
        return len(self.history)

    def value(self, on_court: Iterable[str], levels: str | Sequence[int]) -> float:
        """V of a state: the names on court, and everyone's level in roster order."""
        options = self.model.reachable[self.model.lineup_index(on_court)]
        return float(self.q[options, self.model.state_index(levels)].max())

    def next_lineup(self, on_court: Iterable[str], levels: str | Sequence[int]) -> list[str]:
        """Who should play the next minute, given the names on court and everyone's level."""
        model = self.model
        lineup = model.lineup_index(on_court)
        pattern = model.state_index(levels)
        chosen = self.choose(lineup, pattern, model.max_swaps)
        return model.roster.named(model.lineups[chosen])

    def choose(self, lineups: ArrayLike, patterns: ArrayLike, swaps: int | None) -> np.ndarray:
        """The next lineup within `swaps` changes, for states given by their rows and columns."""
        options = compiled.true_columns(self.model.within(swaps), self._tie_ranks())
        rows, columns = np.broadcast_arrays(lineups, patterns)
        slack = TIE_ROUNDINGS * float(np.finfo(self.q.dtype).eps)
        chosen = compiled.first_best(self.q, options, rows.flatten(), columns.flatten(), slack)
        return chosen.reshape(rows.shape)

    def _tie_ranks(self) -> np.ndarray:
        """`ties` as ranks by [current, next] lineup: (L, L), or (L,) if all rows are alike."""
        if not isinstance(self.ties, str):
            return self.ties
        order = np.arange(len(self.q))
        if self.ties == "stay":
            return np.where(order[:, None] == order, -1, order)
        return order if self.ties == "first" else -order

    @cached_property
    def table(self) -> np.ndarray:
        """(L, S): the next lineup in every state."""
        lineups, patterns = np.ogrid[: len(self.q), : self.q.shape[1]]
        return self.choose(lineups, patterns, self.model.max_swaps)

    @cached_property
    def values(self) -> np.ndarray:
        """(L, S): V of every state."""
        return self.model.best(self.q)

    def at(self, minute: int) -> "Policy":
        """The rule for a minute of the game, which for this policy is always the same."""
        return self


@dataclass(eq=False)
class Optimum:
    """The best a coach can do who sees every player's level. It has a policy for each minute."""

    model: "FatigueModel"
    game: Game
    expected_total: float
    """The expected value summed over the game, from the best opening that the rules allow."""
    by_opening_lineup: np.ndarray
    """(L,): the expected total if each lineup plays the first minute."""
    kept: dict[int, Policy] = field(repr=False)
    """The policies that are in memory, by minutes played."""

    def at(self, minute: int) -> Policy:
        """The policy once `minute` minutes have been played; its values are the totals to come.

        A minute that `solve_game` did not keep costs another solve, and a warning says so.
        """
        require_whole("minute", minute, 0, self.game.length - 1)
        self.keep([minute])
        return self.kept[minute]

    def keep(self, minutes: Collection[int]) -> None:
        """Have the policies of these minutes at hand, solving again if some were not kept."""
        if missing := set(minutes) - set(self.kept):
            self.kept |= solve_game(self.model.roster, self.game, missing).kept
            warnings.warn(
                f"The game was solved again, since {len(missing)} of its minutes' policies were "
                'not kept. solve_game(roster, game, keep="all"), or keep=[minutes], avoids this.',
                stacklevel=3,
            )


# The states and the operator of a given team.

SMALL_STATES = 10_000
"""The plain operator runs up to here, which takes in six players with five on court."""
LARGE_STATES = 10**7
"""From here on a solver uses float32 where its error allows: half the memory, twice the speed."""


@dataclass(frozen=True, eq=False)
class FatigueModel:
    """The states, actions, rewards and transition chances of a team's substitution problem."""

    roster: Roster
    lineups: np.ndarray
    """(L, players) bool: who plays in each lineup. Lineups are in dictionary order."""
    weights: np.ndarray
    """(defenses,): the chance of meeting each defense in a minute."""
    max_swaps: int | None
    shared_defense: bool = True
    """Whether all on court face one defense in a minute, as in a game. If not, each tires on his
    own under the average defense, as the dissertation's solver assumes."""

    @property
    def on_court(self) -> int:
        """The number of players in a lineup."""
        return int(self.lineups[0].sum())

    @property
    def axes(self) -> tuple[int, ...]:
        """The shape of a row of S values if each player has an axis; the last changes fastest."""
        return (self.roster.levels,) * len(self.roster)

    @property
    def shape(self) -> tuple[int, int]:
        """(L, S)."""
        return len(self.lineups), prod(self.axes)

    @property
    def states(self) -> int:
        """The number of states, L × S."""
        return prod(self.shape)

    @property
    def reachable(self) -> np.ndarray:
        """(L, L) bool: which lineups the coach may choose next, from each lineup."""
        return self.within(self.max_swaps)

    def within(self, swaps: int | None) -> np.ndarray:
        """(L, L) bool: which lineups are at most `swaps` changes apart."""
        return self.lineups.astype(float) @ self.lineups.T >= self._must_stay(swaps)

    def cores(self, swaps: int | None) -> np.ndarray:
        """(cores, L) bool: which lineups hold each core.

        A core is a group of players who stay on through a change: four of the five, for one swap.
        Two lineups are within reach exactly when they share a core. So the best lineup within reach
        can be found in two short steps: the best lineup of each core, and the best core of each
        lineup.
        """
        size = self._must_stay(swaps)
        members = np.nonzero(self.lineups)[1].reshape(len(self.lineups), -1).tolist()
        cores = sorted({core for players in members for core in combinations(players, size)})
        return self.lineups.T[np.array(cores, int)].all(axis=1)

    def _must_stay(self, swaps: int | None) -> int:
        return 0 if swaps is None else max(self.on_court - swaps, 0)

    def lineup_index(self, names: Iterable[str]) -> int:
        """The row of the lineup that has these players."""
        mask = self.roster.mask(names)
        found = np.flatnonzero((self.lineups == mask).all(axis=1))
        if not len(found):
            raise ValueError(f"{self.roster.named(mask)} is not one of the allowed lineups.")
        return int(found[0])

    def state_index(self, levels: str | Sequence[int]) -> int:
        """The column for levels given as H, M and L, or as numbers from 0 (High)."""
        low = self.roster.levels - 1
        codes = {str(level): level for level in range(low + 1)} | {"H": 0, "L": low}
        if low % 2 == 0:  # only an odd number of levels has a Medium
            codes["M"] = low // 2
        given = [str(level).upper() for level in levels]
        if len(given) != len(self.roster) or not set(given) <= set(codes):
            raise ValueError(
                f"Give each of the {len(self.roster)} players a level out of {', '.join(codes)}; "
                f"got {levels!r}."
            )
        return int(np.ravel_multi_index([codes[level] for level in given], self.axes))

    def starting_lineup(self, game: Game) -> int:
        """The row of the game's starters, or else of the lineup that is worth most when fresh."""
        if game.starters is not None:
            return self.lineup_index(game.starters)
        return int((self.lineups @ self.roster.values[:, 0]).argmax())

    def reward(self) -> np.ndarray:
        """(L, S): what a minute of each lineup is worth."""
        return bellman_operator(self, discount=0).backup(np.zeros(self.shape))

    def backup(self, values: np.ndarray, discount: float) -> np.ndarray:
        """Q = r + γ·E[V], as a new array."""
        return bellman_operator(self, discount).backup(np.array(values, float, order="C"))

    def best(self, q: np.ndarray) -> np.ndarray:
        """V = the best Q within reach, as a new array."""
        return bellman_operator(self, swaps=self.max_swaps).best(q.copy())

    @property
    def dtype(self) -> np.dtype:
        """The precision to work in, unless a tolerance asks for more."""
        return np.dtype(np.float32 if self.states >= LARGE_STATES else np.float64)

    def require_room(self, dtype: np.dtype, arrays: float) -> None:
        """Refuse to go on unless this many arrays over the states will fit in memory."""
        require_memory(self.roster, self.on_court, len(self.lineups), arrays * dtype.itemsize)


def model_of(roster: Roster, game: Game) -> FatigueModel:
    """The model of a roster under a game's rules."""
    require_whole("on_court", game.on_court, 1, len(roster))
    if game.lineups is None:
        # A huge roster is refused first, since its lineups would take too long even to list.
        fewest_lineups = 1 if game.positions else comb(len(roster), game.on_court)
        require_memory(roster, game.on_court, fewest_lineups)
    allowed = game.allowed_lineups(roster)
    if allowed is None:
        allowed = list(combinations(roster.names, game.on_court))
    members = sorted({tuple(sorted(roster.indices(lineup))) for lineup in allowed})
    if set(map(len, members)) != {game.on_court}:
        raise ValueError(f"Give at least one lineup, each of {game.on_court} players.")
    require_memory(roster, game.on_court, len(members))
    lineups = np.eye(len(roster), dtype=bool)[members].max(axis=1)
    return FatigueModel(roster, lineups, defense_weights(game.defense_mix), game.max_swaps)


@lru_cache(maxsize=16)
def bellman_operator(
    model: FatigueModel,
    discount: float = 1.0,
    swaps: int | None = None,
    rest: float = 0.0,
    dtype: DTypeLike = float,
    forward: bool = False,
) -> Bellman | compiled.CompiledBellman:
    """The operator for up to `swaps` changes, a minute's play, and then `rest` minutes' break.

    With `forward` it has the transposed matrices and no reward. Its `backup` then turns the chances
    of the states into their chances one minute later.
    """
    roster = model.roster
    if model.shared_defense:
        is_met = model.weights > 0
        weights, decay = model.weights[is_met], roster.decay_matrices[is_met]
    else:  # Players who tire independently meet, in effect, one defense: the average.
        weights, decay = np.ones(1), roster.average_decay(model.weights)[None]
    recovery = roster.recovery_matrices
    playing = model.lineups[:, :, None]  # (L, players, 1)
    matrices = np.where(playing[..., None], decay[:, None], recovery) @ rest_matrix(recovery, rest)
    player_values = playing * roster.values  # (L, players, levels)
    if forward:
        matrices = matrices.mT
        player_values = np.zeros_like(player_values)

    cores = model.cores(swaps)
    if model.states <= SMALL_STATES:
        patterns = list(np.ndindex(model.axes))
        reward = player_values[:, range(len(roster)), patterns].sum(axis=-1)
        return Bellman(reward, discount, weights, matrices, model.within(swaps), cores)
    return compiled.CompiledBellman(player_values, discount, weights, matrices, cores, dtype)


# What a large roster or a fine tolerance calls for.

TOLERANCE = 1e-6
ROUNDING_MARGIN = 3
"""A tolerance must be this many times the rounding error, or the sweeps might never meet it."""
WARM_UP_SWEEPS = 9
"""The most sweeps of a cheaper model that a large problem starts with."""
KEPT_BYTES = 200_000_000
"""By default, every minute's policy is kept if together they take no more than this."""
PROGRESS_STATES = 5 * 10**7
"""From here on a solve takes long enough to need a progress bar."""


def relative_rounding(model: FatigueModel, dtype: np.dtype) -> float:
    """The most that one `backup` can round a value by, as a share of the largest value.

    A value is rounded once for each term of each sum: over the compiled loop's blocks, over each
    player's levels and reward, and over the defenses. Each player's matrix is itself rounded, and a
    margin covers the weights and the solver's last steps.
    """
    blocks = len(compiled.block_levels(model.axes, dtype))
    defenses = np.count_nonzero(model.weights) if model.shared_defense else 1
    margin = 6
    roundings = blocks + len(model.roster) * (model.roster.levels + 2) + defenses + margin
    return float(roundings) * float(np.finfo(dtype).eps) / 2


def _precision(
    model: FatigueModel, discount: float, tolerance: float | None, stop: str
) -> tuple[np.dtype, float, float]:
    """The dtype to work in, the most that its rounding can move a value, and the tolerance.

    If even float64 rounds too much, the default tolerance is loosened and a given one is refused.
    """
    wanted = TOLERANCE if tolerance is None else tolerance
    largest_reward = (model.lineups @ np.abs(model.roster.values).max(axis=1)).max()
    largest_value = largest_reward / (1 - discount)
    for dtype in (model.dtype, np.dtype(np.float64)):
        in_one_sweep = relative_rounding(model, dtype) * largest_value
        rounding = in_one_sweep / (1 - discount)  # every sweep rounds anew
        finest = ROUNDING_MARGIN * (rounding if stop == "bound" else in_one_sweep)
        if wanted > finest:
            return dtype, rounding, wanted
    if tolerance is not None:
        raise ValueError(f"At this discount, tolerance must exceed {finest:.2g}.")
    return dtype, rounding, finest


def _head_start(
    model: FatigueModel, discount: float, tolerance: float, stop: str, dtype: np.dtype
) -> tuple[np.ndarray, list[float]]:
    """A first guess at Q, and a history with an entry for each sweep that it took.

    Value iteration converges from any start, so a large problem starts from a cheaper one. Other
    ways to shorten it do not pay here: over-relaxation and momentum save no sweeps, Anderson
    acceleration saves a few for ten more copies of the values, and modified policy iteration takes
    more expectations in all.
    """
    q = np.zeros(model.shape, dtype)

    # The weakest player is seldom needed if, even fresh, he is worth less than a half-tired
    # starter. A team that never plays him has a fifth of the states.
    roster = model.roster
    best_first = np.argsort(-roster.values[:, 0])
    weakest = best_first[-1]
    last_starter = best_first[model.on_court - 1]
    is_spare = roster.values[weakest, 0] < roster.values[last_starter].mean()
    can_leave = model.max_swaps != 0
    is_benched = ~model.lineups[:, weakest]
    is_other = np.arange(len(roster)) != weakest
    others = roster.select(roster.named(is_other))
    smaller = replace(model, roster=others, lineups=model.lineups[is_benched][:, is_other])
    if is_spare and can_leave and smaller.states >= LARGE_STATES:
        without_him = value_iteration(smaller, discount, tolerance, stop).q
        # His level makes no difference to that team, so its Q is repeated along his axis.
        by_player = q.reshape(-1, *model.axes)
        by_player[is_benched] = np.expand_dims(without_him.reshape(-1, *smaller.axes), 1 + weakest)
        by_player[~is_benched] = without_him.min()  # A lineup that has him takes him off at once.
        return q, []

    # Independent tiring gives a good start for a shared defense, at half the cost a sweep.
    horizon = round(discount / (1 - discount))  # later minutes count for little
    sweeps = min(WARM_UP_SWEEPS, horizon) if model.shared_defense else 0
    independent = replace(model, shared_defense=False)
    bellman = bellman_operator(independent, discount, model.max_swaps, dtype=dtype)
    for _ in _progress(range(sweeps), model, "sweep"):
        q = bellman.backup(bellman.best(q))
    return q, [inf] * sweeps


def _minutes_to_keep(
    model: FatigueModel, game: Game, keep: Collection[int] | str | None
) -> Collection[int]:
    """The minutes whose policies `solve_game` is to keep."""
    every_minute = range(game.length)
    if keep is None:
        bytes_for_all = model.states * model.dtype.itemsize * game.length
        return every_minute if bytes_for_all <= KEPT_BYTES else ()
    if isinstance(keep, Collection) and all(minute in every_minute for minute in keep):
        return set(keep)  # type: ignore[arg-type]
    if str(keep) == "all":
        return every_minute
    raise ValueError(f'keep is "all" or a list of minutes from 0 to {game.length - 1}.')


def _progress(steps: Iterable[int], model: FatigueModel, unit: str) -> Iterable[int]:
    """A progress bar over `steps`, which stays hidden unless the problem is slow to solve."""
    return tqdm(steps, unit=unit, disable=model.states < PROGRESS_STATES, leave=False)
