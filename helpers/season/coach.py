"""A semi-Markov coach, who picks sets of players. Notebook 14 explains him.

Before a period he picks five to "open" it. Before any other tick he picks who will "stay" on court,
most often all five, and then who will "enter" in place of the rest. In each pick,

    Pr(S) ∝ size_weight[|S|] × Π over i in S of odds[i],    where odds[i] = exp(β · terms[i])

This is the conditional Bernoulli model (Chen, Dempster and Liu, 1994) with a weight for each size
of the set S. The effects β differ by kind of pick and by period, but not by team, lineup or player.

`learn_habits` sums up earlier days, and `list_picks` turns those habits and the game so far into
the terms. `Coach` is the formula, and `fit_coach` finds its effects.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

from .ticks import SeasonGrid, Timelines

GROUPS = ("minutes", "clock", "shift", "teammates", "margin", "fouls")
Terms = dict[tuple[str, Any], np.ndarray]
"""By group and name, the numbers that describe each player. They broadcast to (..., slots)."""

SIZES = np.arange(6)
"""A set holds from zero to five players."""

# Half-lives, in games for which the player was available.
LATELY = 1
USUALLY = 6
FOUL_MEMORY = 40

BLUR_SECONDS = 45
"""A change made at 6:00 one night may come at 5:15 the next, so changes are smoothed over time."""

# Priors, added to what was seen so that a player with little history gets moderate numbers.
PRIOR_CHANGES = 0.003  # at every tick of a game
PRIOR_SHARED_GAME = 1 / 8  # that each pair played together, just as chance would have it
PRIOR_SWAPS = 0.3  # between any two teammates
PRIOR_FOUL_GAMES = 3  # whole games at his team's rate of fouls

LOG_OFFSET = 0.02
"""Keeps the logarithm of a share or a time finite at zero."""

SETTLING_RATE = 8
"""The term "just changed" falls by a factor of e in an eighth of a period."""

SAFE_LEAD = 15
"""A larger lead starts to decide a game. It shrinks as the root of the share that is left."""

NEWTON_STEPS = 9
"""On an NBA season, these bring every fitted effect within about 0.01 of its limit."""


class Habits(NamedTuple):
    """How the listed players were used on earlier days. Arrays begin with (games, 2, slots).

    Habits belong to players and pairs of players, so even a lineup that has never played has some.
    """

    lately: np.ndarray  # (..., ticks) the share of games in which he was on court then
    usually: np.ndarray  # (..., ticks) the same, by the longer half-life
    exits: np.ndarray  # (..., ticks) the share in which he went off at about that tick
    entries: np.ndarray  # (..., ticks) the share in which he came on
    together: np.ndarray  # (..., slots) the log of a pair's time together over that due to chance
    swaps: np.ndarray  # (..., slots) the log of the times that either replaced the other
    foul_rate: np.ndarray  # his fouls for each tick on court


def learn_habits(record: SeasonGrid, player: np.ndarray, as_of: np.ndarray) -> Habits:
    """The habits of the players on (games, 2, slots) lists, from the days before (games,) dates."""

    def recall(amounts: np.ndarray, half_life: int, of_pairs: bool = False) -> np.ndarray:
        """Sum what each player or pair did in the record's games, the older ones counting less."""
        seen, wanted, numbers = record.player, player, len(record.ids)
        if of_pairs:  # Each pair gets a number of its own.
            seen = seen[..., None] * numbers + seen[..., None, :]
            wanted = wanted[..., None] * numbers + wanted[..., None, :]
            numbers **= 2
        sums = np.zeros((numbers, *amounts.shape[seen.ndim :]), "float32")
        recalled = sums[wanted]
        for day in np.union1d(record.day, as_of):
            recalled[as_of == day] = sums[wanted[as_of == day]]
            today = record.day == day
            sums[seen[today]] = 0.5 ** (1 / half_life) * sums[seen[today]] + amounts[today]
        return recalled

    def average(by_tick: np.ndarray, half_life: int) -> np.ndarray:
        return recall(by_tick, half_life) / recall(np.ones_like(share), half_life).clip(1)

    on = np.moveaxis(record.actual.on_court, 0, -1).astype("float32", order="C")
    share = on.mean(axis=-1, keepdims=True)
    change = (on - np.roll(on, 1, axis=-1)) * ~record.opens_period
    went_off = (-change).clip(0)
    came_on = change.clip(0)
    exits, entries = (
        gaussian_filter1d(average(changes, USUALLY), BLUR_SECONDS / record.tick) + PRIOR_CHANGES
        for changes in (went_off, came_on)
    )

    shared = recall(on @ on.mT / on.shape[-1], USUALLY, of_pairs=True) + PRIOR_SHARED_GAME
    by_chance = recall(share * share.mT, USUALLY, of_pairs=True) + PRIOR_SHARED_GAME
    # A player's tie to himself is never read: nobody on the bench is staying or leaving.
    together = np.log(shared / by_chance)
    replaced = recall(went_off @ came_on.mT, USUALLY, of_pairs=True)
    swaps = np.log(replaced + replaced.mT + PRIOR_SWAPS)

    fouls = recall(record.actual.fouls[-1], FOUL_MEMORY)
    played = recall(on.sum(axis=-1), FOUL_MEMORY)
    prior_ticks = PRIOR_FOUL_GAMES * on.shape[-1]
    team_rate = _total(fouls) / _total(played).clip(1)
    foul_rate = (fouls + prior_ticks * team_rate) / (played + prior_ticks)
    lately, usually = average(on, LATELY), average(on, USUALLY)
    return Habits(lately, usually, exits, entries, together, swaps, foul_rate)


class Pick(NamedTuple):
    """One decision, which every team in many games faces at once."""

    kind: str  # "open", "stay" or "enter"
    tick: int
    period: int
    terms: Terms
    eligible: np.ndarray  # (..., slots) True for those who may be picked
    sizes: np.ndarray  # (..., 6) True for the sizes that the set may have


def list_picks(
    record: SeasonGrid, habits: Habits, games: Timelines, available: np.ndarray, foul_limit: int
) -> Iterator[Pick]:
    """Step through games from the tip-off, and yield each pick as the coaches face it.

    A pick is described only from what came before it. So a simulation can start from blank `games`,
    and fill them in as it goes. Times are in periods or in shares of the game, to suit any league.
    """
    ticks = len(record.period)
    period_ticks = int(np.count_nonzero(record.period == 0))
    log_share = np.log(habits.usually.mean(axis=-1) + LOG_OFFSET)
    usual_exits = habits.exits.sum(axis=-1)
    share_lately = habits.lately.mean(axis=-1)
    on = started = np.zeros_like(available)
    shift_or_rest = played = np.zeros_like(available, "float32")

    for tick, period in enumerate(record.period):
        game_gone = tick / ticks
        period_gone = np.float32(tick % period_ticks / period_ticks)
        lead = games.lead[tick, ..., None, None]
        decided = (abs(lead) / SAFE_LEAD - (1 - game_gone) ** 0.5).clip(0, 1)
        # The allowance grows from half a foul at the tip-off to 1½ below the limit at the buzzer.
        foul_trouble = games.fouls[tick] - np.float32(0.5 + (foul_limit - 2) * game_gone)
        soon = min(tick + period_ticks // 6, ticks - 1)  # two minutes on, in the NBA
        changes = np.where(on, habits.exits[..., tick], habits.entries[..., tick])
        usually_now = habits.usually[..., tick]
        terms = {
            ("minutes", "on court"): on,  # in a pick to stay, this is the constant
            ("minutes", "log of usual share"): log_share,
            ("minutes", "share lately"): share_lately,
            ("minutes", "started lately"): habits.lately[..., 0],
            ("clock", "started"): started,
            ("clock", "on now, lately"): habits.lately[..., tick],
            ("clock", "on now, usually"): usually_now,
            ("clock", "on soon, usually"): habits.usually[..., soon],
            ("clock", "his changes about now"): np.log(changes),
            ("clock", "the squad's usual presence"): _total(available * usually_now),
            ("clock", "log of period gone"): np.log(period_gone + LOG_OFFSET),
            ("shift", "usual exits in a game"): usual_exits,
            ("shift", "time on court"): on * shift_or_rest,
            ("shift", "log of time on court or bench"): np.log(shift_or_rest + LOG_OFFSET),
            ("shift", "just changed"): np.exp(-SETTLING_RATE * shift_or_rest),
            ("shift", "time played"): played,
            ("shift", "share of tonight"): played / (1 + tick / period_ticks),
            ("shift", "unused × log share"): (played == 0) * log_share,
            ("margin", "decided"): decided,
            ("margin", "decided × time played"): decided * played,
            ("fouls", "foul trouble"): foul_trouble.clip(0, 2),
        }

        is_in_play = period_gone > 0
        holding = on & is_in_play  # nobody holds his place over a break
        bench = available & ~holding
        if is_in_play:
            can_fill_court = SIZES + _total(bench) >= 5
            yield Pick("stay", tick, period, terms, on, can_fill_court)
        staying = holding & games.on_court[tick]
        leaving = holding & ~staying
        places = 5 - _total(staying)
        swaps = _tie_to(leaving, habits.swaps) / places.clip(1)
        ties = {
            ("teammates", "plays with those staying"): _tie_to(staying, habits.together),
            ("teammates", "swaps with those leaving"): swaps,
        }
        kind = "enter" if is_in_play else "open"
        yield Pick(kind, tick, period, terms | ties, bench, places == SIZES)

        shift_or_rest = shift_or_rest * (games.on_court[tick] == on) + 1 / period_ticks
        on = games.on_court[tick]
        started = games.on_court[0]
        played = played + on / np.float32(period_ticks)


@dataclass(frozen=True)
class Coach:
    """The fitted model of substitutions."""

    effects: dict[tuple[str, int], pd.Series]
    """By kind of pick and period: β for each term, and for a pick to "stay" the size weights."""

    def chance(self, pick: Pick, on_court: np.ndarray) -> np.ndarray:
        """(games, 2) the chance that he picks just those eligible players who are `on_court`."""
        odds, ways = self._weigh(pick)
        chosen = (pick.eligible & on_court).T
        weight = np.choose(chosen.sum(axis=0), ways[-1]) * odds.prod(axis=0, where=chosen)
        return (weight / ways[0, 0]).T

    def draw(self, pick: Pick, favour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(..., slots) True for those whom he picks, with `favour` added to their log-odds."""
        teams = pick.sizes @ SIZES > 0  # Most often a team has no place to fill.
        _, ways = self._weigh(pick, favour, teams)
        luck = rng.random(pick.eligible.shape)[teams].T
        is_taken = np.zeros_like(luck, bool)
        # Each team's place in a flattened W[i], which moves down a row when it takes a player.
        place = np.arange(teams.sum())
        for slot in range(len(luck)):
            is_taken[slot] = luck[slot] * ways[slot].take(place) >= ways[slot + 1].take(place)
            place += is_taken[slot] * len(place)
        chosen = np.zeros_like(pick.eligible)
        chosen[teams] = is_taken.T
        return chosen

    def _weigh(
        self, pick: Pick, favour: np.ndarray | int = 0, teams: Any = ...
    ) -> tuple[np.ndarray, np.ndarray]:
        """The (slots, ...) odds of the marked `teams`, and their (slots + 1, sizes, ...) table W.

        W[i, a] is the weight of all ways to finish a set from slot i on, when a players have been
        taken. He is either passed over or taken, so W[i, a] = W[i+1, a] + odds[i] W[i+1, a+1].
        """
        effects = self.effects[pick.kind, pick.period].to_dict()
        parts = [np.float32(effects.get(name, 0)) * term for name, term in pick.terms.items()]
        score = sum(sorted(parts, key=np.size)) + favour  # What all runs share is added only once.
        odds = (np.exp(score) * pick.eligible)[teams].T.astype(float, order="C")
        # The effect of a size is the log of its weight over that of the size below.
        log_weights = np.cumsum([effects.get(("size", size), 0) for size in SIZES])
        ways = np.zeros((len(odds) + 1, 6, *odds.shape[1:]))
        ways[-1] = (np.exp(log_weights) * pick.sizes[teams]).T
        for slot in reversed(range(len(odds))):
            ways[slot] = ways[slot + 1]
            ways[slot, :-1] += odds[slot] * ways[slot + 1, 1:]
        return odds, ways


def fit_coach(picks: Iterable[Pick], on_court: np.ndarray, groups: Collection = GROUPS) -> Coach:
    """Fit a coach, with the named `groups` of terms, to real games' picks and who was `on_court`.

    Each real set is compared with its nearest rivals. By the model, its log-odds against a rival
    are β times the difference in their terms, so a logistic regression finds β. This is the method
    of pseudo-likelihood.
    """
    differences = defaultdict(list)
    names = {}
    for pick in picks:
        chosen = pick.eligible & on_court[pick.tick]
        terms = {name: term for name, term in pick.terms.items() if name[0] in groups}
        if pick.kind == "stay":
            # A rival has one player more or one fewer.
            size_with_him = _total(chosen) + ~chosen
            terms |= {("size", size): size_with_him == size for size in SIZES[1:]}
            rows = _stack(terms)[pick.eligible]
            rows[~chosen[pick.eligible]] *= -1
        else:
            # The size is given, so a rival exchanges one who was taken for one who was passed over.
            is_exchange = chosen[..., None] & (pick.eligible & ~chosen)[..., None, :]
            game, team, taken, passed = is_exchange.nonzero()
            values = _stack(terms)
            rows = values[game, team, taken] - values[game, team, passed]
        differences[pick.kind, pick.period].append(rows)
        names[pick.kind] = list(terms)

    effects = {}
    for (kind, period), parts in differences.items():
        effects[kind, period] = pd.Series(_regress(np.concatenate(parts)), names[kind])
    return Coach(effects)


def _regress(rows: np.ndarray) -> np.ndarray:
    """β of a logistic regression in which every row wins, with a standard normal prior.

    This is Newton's method. Only its small system of equations needs double precision, so it takes
    half the time of scikit-learn's, which works in one precision throughout.
    """
    beta = np.zeros(rows.shape[1], "float32")
    for _ in range(NEWTON_STEPS):
        upset = expit(-(rows @ beta))  # the chance that the rival wins
        weighted = rows * np.sqrt(upset * (1 - upset))[:, None]
        beta += np.linalg.solve(weighted.T @ weighted + np.eye(len(beta)), upset @ rows - beta)
    return beta


def _stack(terms: Terms) -> np.ndarray:
    """(..., slots, terms) the terms' values."""
    return np.moveaxis(np.array(np.broadcast_arrays(*terms.values()), "float32"), 0, -1)


def _total(by_slot: np.ndarray) -> np.ndarray:
    """(..., 1) each team's sum."""
    return np.einsum("...s->...", by_slot, dtype="float32")[..., None]  # far faster than `sum`


def _tie_to(teammates: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """(..., slots) the sum of each player's (..., slots, slots) ties to the marked teammates."""
    return (ties @ teammates[..., None])[..., 0]
