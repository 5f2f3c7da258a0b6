"""The limits that a card keeps without being asked, and how they give way to the coach's own.

They come from the league's `Advice`, each player's usual minutes, the positions on the roster, and
the range of stints and minutes over which the workload curve was measured.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..fatigue.leagues import Advice
from ..season.workload import Workload
from .feasibility import may_hold
from .lineups import LineupRule, balance_rules
from .rules import Call, Rules, count_changes

SPARE_SHARE = 0.03
"""Limits on minutes must add up to this much more than the game, or few schedules would fit."""
LEADERS = 3
"""The best this many of the main lineup close the first half, and never all rest at once."""
FURTHER_RAISES = (0, 2, 4, 8)
"""The minutes by which those limits are raised in turn, if they still clash with a coach's rule."""


class Option(NamedTuple):
    """One way to follow a piece of advice."""

    changes: dict[str, Any]
    """To the `Rules`."""
    note: str = ""
    """What the coach should be told, if this is not the advice as it stands."""


class Piece(NamedTuple):
    """A piece of advice, with the ways to follow it from best to worst."""

    name: str
    options: list[Option]


class Advised(NamedTuple):
    """Rules that include advice, and a sentence on each piece that had to give way."""

    rules: Rules
    notes: list[str]


def ways_to_follow(rules: Rules, pieces: list[Piece]) -> Iterator[Advised]:
    """Rules with less and less of the advice, to be tried until one has a schedule."""
    chosen = {piece.name: piece.options[0] for piece in pieces}
    yield _follow(rules, pieces, chosen)

    chosen = {}
    for name, options in pieces:
        trials = (chosen | {name: option} for option in options)
        holding = (trial for trial in trials if may_hold(_follow(rules, pieces, trial).rules))
        chosen = next(holding, chosen)
    # Rules that hold for fractions of players may still not hold for whole ones.
    while pieces:
        yield _follow(rules, pieces, chosen)
        if not chosen:
            return
        chosen.popitem()


def _follow(rules: Rules, pieces: list[Piece], chosen: dict[str, Option]) -> Advised:
    changes: dict[str, Any] = {}
    for option in chosen.values():
        for key, value in option.changes.items():
            # Several pieces may each add to the calls, or to the rules on lineups.
            changes[key] = changes.get(key, ()) + value if isinstance(value, tuple) else value
    notes = [option.note for option in chosen.values() if option.note]
    dropped = [piece.name for piece in pieces if piece.name not in chosen]
    if dropped:
        notes.append(f"This squad and your rules leave no room for {', or '.join(dropped)}.")
    return Advised(replace(rules, **changes), notes)


def advice_for(
    rules: Rules, stated: Collection[str], strength: np.ndarray, curve: Workload | None
) -> list[Piece]:
    """The advice on whatever is not among the `stated` arguments, the most important first.

    `strength` ranks the players. `curve` is None for a treadmill roster, which then gets advice
    only in a league.
    """
    advice = rules.game.advice
    if advice is None and curve is None:
        return []
    roles = _Roles(rules, strength, _advised_limits(rules, stated, curve))
    pieces = [] if advice is None else list(_on_changes(rules, advice))
    if "equal_time" not in stated:
        pieces.append(roles.most_minutes())
        if advice is not None and "waive_min_minutes" not in stated:
            pieces.extend(roles.fewest_minutes(advice))
    if roles.balance:
        pieces.append(_piece("a balance of positions", advised_lineups=roles.balance))

    longest = [advice.max_stint] if advice else []
    longest += [curve.longest_stint] if curve else []
    pieces.append(_piece(f"stints of at most {min(longest)} minutes", max_stint=min(longest)))
    if advice is not None and advice.first_five:
        pieces.extend(roles.first_five(advice))
    return [piece for piece in pieces if piece.options[0].changes.keys().isdisjoint(stated)]


def _piece(name: str, **changes: Any) -> Piece:
    return Piece(name, [Option(changes)])


def _on_changes(rules: Rules, advice: Advice) -> Iterator[Piece]:
    """When and how often to substitute."""
    game = rules.game
    if advice.window_every:
        windows = list(range(advice.window_every, game.length, advice.window_every))
        yield _piece(f"changes only every {advice.window_every} minutes", windows=windows)
    shortest = min(advice.min_stint, rules.minutes_left)
    yield _piece(f"stints of at least {shortest} minutes", min_stint=shortest)
    yield _piece(f"rests of at least {advice.min_rest} minutes", min_rest=advice.min_rest)
    if advice.max_at_once and game.max_swaps is None:
        most = advice.max_at_once
        yield _piece(f"changing at most {most} at a time", max_at_once=most)
    if advice.each_half and game.halftime:
        yield _piece("everyone in each half", each_half=True)

    # However many were made so far, the rest of the game gets its share, and one whole lineup.
    most = advice.max_substitutions
    if rules.is_replanning:
        share = max(round(most * rules.minutes_left / game.length), game.on_court)
        made, _ = count_changes(rules.situation.grid)
        by_share = share * game.length // rules.minutes_left
        most = int(made) + share if rules.situation.is_exact else by_share
    yield _piece("the usual limit on substitutions", max_substitutions=most)


def _advised_limits(rules: Rules, stated: Collection[str], curve: Workload | None) -> np.ndarray:
    """(players,): the most minutes for each: his own limit, his usual minutes, or the league's."""
    game = rules.game
    has_league_limit = game.advice is not None and "max_minutes" not in stated
    limits = np.full(rules.players, float(game.length))
    if game.advice is not None and has_league_limit:
        limits[:] = game.advice.max_minutes
    if rules.roster.usual_minutes is not None:
        usual = rules.roster.usual_minutes.round()
        limits = np.where(np.isnan(usual), limits, usual)
    if curve is not None:
        limits = limits.clip(max=curve.most_minutes)
    if rules.roster.max_minutes is not None:
        limits = np.where(np.isfinite(rules.roster.max_minutes), rules.most, limits)
    # Whoever must play, must be able to play a stint.
    must_play = (rules.fewest > 0) | rules.roster.mask([*rules.closers])
    must_play |= rules.roster.mask(rules.game.starters or ()) | rules.each_half
    shortest = max(rules.min_stint, game.advice.min_stint if game.advice else 1)
    needed = np.maximum(rules.fewest, must_play * shortest * len(rules.halves))
    return np.minimum(np.maximum(limits, needed), rules.most)


class _Roles:
    """The advice that depends on who the players are: their minutes, and who starts and closes."""

    def __init__(self, rules: Rules, strength: np.ndarray, limits: np.ndarray) -> None:
        self.rules = rules
        self.limits = limits
        self.best_first = np.argsort(-strength, kind="stable")
        self.balance: tuple[LineupRule, ...] = ()
        if not rules.game.positions and rules.game.lineups is None:
            self.balance = tuple(balance_rules(rules.roster, ~rules.is_absent, rules.game.on_court))

    def most_minutes(self) -> Piece:
        """Each player's limit, raised for everyone alike if the squad cannot cover the game."""
        rules = self.rules
        played = rules.situation.minutes
        limits = self.limits
        advice = rules.game.advice
        if advice is not None and advice.first_five and rules.is_replanning:
            # No coach keeps a starter out of the last minutes because he has had his usual share.
            is_closer = self._closers(advice)
            limits = np.maximum(limits, is_closer * (played + advice.min_stint))

        raises = np.arange(rules.game.length + 1)
        to_play = (limits + raises[:, None] - played).clip(0, rules.minutes_open)
        shortest = min(max(rules.min_stint, advice.min_stint if advice else 1), rules.minutes_left)
        usable = np.where(to_play >= shortest, to_play, 0).sum(axis=1)
        needed = min((1 + SPARE_SHARE) * rules.game.on_court * rules.minutes_left, usable[-1])
        least = raises[usable >= needed][0]

        def raised_by(minutes: int) -> Option:
            note = f"To cover the game, the usual limits on minutes are raised by {minutes}."
            return Option(
                {"most": np.minimum(limits + minutes, rules.most)}, note if minutes else ""
            )

        options = [raised_by(least + further) for further in FURTHER_RAISES]
        return Piece("the usual limits on minutes", options)

    def fewest_minutes(self, advice: Advice) -> Iterator[Piece]:
        """A real part for each player in the rotation. In mid-game, only if that is everyone."""
        rules = self.rules
        if advice.rotation is not None and rules.is_replanning:
            return
        possible = np.minimum(self.limits, rules.situation.minutes + rules.minutes_open)
        can_play = possible >= max(advice.min_stint, rules.min_stint)
        rotation = self.best_first[can_play[self.best_first]][: advice.rotation]
        fewest = rules.fewest.copy()
        fewest[rotation] = np.maximum(fewest, possible.clip(max=advice.min_minutes))[rotation]
        name = f"{advice.min_minutes} minutes each for {len(rotation)} players"
        yield _piece(name, fewest=fewest)

    def first_five(self, advice: Advice) -> Iterator[Piece]:
        """Where the main lineup plays. The value of a minute would not tell one time from another."""
        rules = self.rules
        game = rules.game
        named = [name for name in game.starters or () if name not in rules.absent]

        def call(name: str, players: np.ndarray, first: int, minutes: int = 1) -> Iterator[Piece]:
            if first + minutes > rules.minutes_played:
                yield _piece(name, calls=(Call(name, players, range(first, first + minutes)),))

        stint = advice.min_stint
        yield from call("the main lineup to start", self._main_lineup(named, rules.must_sit_now), 0)
        if not rules.closers:
            yield from call(
                "the main lineup to close", self._closers(advice), game.length - stint, stint
            )
        main = self._main_lineup(named, without=rules.is_absent)
        if game.halftime:
            yield from call("the main lineup after halftime", main, game.halftime, stint)
        if rules.is_replanning:
            return  # The game has had its say in who needs a rest.

        is_eligible = main & ~rules.must_sit_now
        leaders = np.zeros_like(main)
        leaders[self.best_first[is_eligible[self.best_first]][:LEADERS]] = True
        if game.halftime:
            name = "its three leaders to close the half"
            yield from call(name, leaders, game.halftime - stint, stint)
        name = "one of its three leaders on at all times"
        yield _piece(name, advised_lineups=(LineupRule(name, leaders.astype(int), 1, np.inf),))

    def _closers(self, advice: Advice) -> np.ndarray:
        closing = min(advice.min_stint, self.rules.minutes_left)
        return self._main_lineup((), without=self.rules.minutes_open < closing)

    @cached_property
    def _claims(self) -> np.ndarray:
        """(players,): the minutes that each would get if the best were served first."""
        rules = self.rules
        limits = np.where(rules.is_absent, 0, self.limits)[self.best_first]
        left_over = rules.game.on_court * rules.game.length - (limits.cumsum() - limits)
        tie_break = np.linspace(1, 0, rules.players) / rules.game.on_court
        claims = np.empty(rules.players)
        claims[self.best_first] = left_over.clip(0, limits) + tie_break
        return claims

    def _main_lineup(self, named: Iterable[str], without: np.ndarray) -> np.ndarray:
        """(players,) bool: the legal lineup with the `named` that has the most claim to minutes."""
        rules = self.rules
        lineups = rules.legal_lineups
        lineups = lineups[~(lineups @ without | ~lineups @ rules.roster.mask(named))]
        if not len(lineups):
            return rules.roster.mask(named)
        imbalance = sum((~rule.allows(lineups) for rule in self.balance), np.zeros(len(lineups)))
        best = np.lexsort((-(lineups @ self._claims), imbalance))[0]  # The last key sorts first.
        return lineups[best]
