"""The advice that depends on who the players are: their minutes, and who starts and closes."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ..fatigue.leagues import Advice
from ..season.workload import Workload
from .compromise import Option, Piece
from .lineups import FULL_SIDE, LineupRule, balance_rules
from .rules import Call, Rules

SPARE_SHARE = 0.03
"""Limits on minutes must add up to this much more than the game, or few schedules would fit."""
FURTHER_RAISES = (0, 2, 4, 8)
"""The minutes by which those limits are raised in turn, if they still clash with a coach's rule."""
OPENING_STINTS = 1.5
"""At the start of each half, the main lineup stays on for this many times the shortest stint."""
MIXED_IN = 2
"""Where there is no main lineup, this many of the best are always on, and close."""
REGULARS_SHARE = 0.3
"""A player with a claim to this much of the game plays in each half."""
LEADERS = 3
"""The best this many of the main lineup close the first half, and never all rest at once."""


class Roles:
    """Each player's part in the rotation, from his `strength`, usual minutes and position."""

    def __init__(
        self,
        rules: Rules,
        advice: Advice,
        strength: np.ndarray,
        has_own_limit: bool,
        curve: Workload | None,
    ) -> None:
        self.rules = rules
        self.advice = advice
        self.stint = max(advice.min_stint, rules.min_stint)
        self.opening, self.closing = self._end_stints()
        self.best_first = np.argsort(-strength, kind="stable")
        self.limits = self._limits(
            rules.game.length if has_own_limit else advice.max_minutes, curve
        )
        """(players,): the most minutes for each, in the whole game."""
        self.balance: tuple[LineupRule, ...] = ()
        if not rules.game.positions and rules.game.lineups is None:
            self.balance = tuple(balance_rules(rules.roster, ~rules.is_absent, rules.game.on_court))

    def _end_stints(self) -> tuple[int, int]:
        """For how long the main lineup opens a half and closes it, fitted to the windows."""
        rules = self.rules
        chances: list[int] = (np.flatnonzero(rules.is_window) + rules.minutes_played).tolist()
        longest = min(round(OPENING_STINTS * self.stint), rules.max_stint or rules.game.length)
        openings = [played for played in chances if self.stint <= played <= longest]
        minutes_left = [rules.game.length - played for played in chances]
        closings = [left for left in minutes_left if self.stint <= left <= longest]
        return max(openings, default=longest), min(closings, default=self.stint)

    def _limits(self, league_limit: int, curve: Workload | None) -> np.ndarray:
        """A player's own limit if he has one, or else his usual minutes, or else the league's."""
        rules = self.rules
        roster = rules.roster
        limits = np.full(rules.players, float(league_limit))
        if roster.usual_minutes is not None:
            limits = np.where(np.isnan(roster.usual_minutes), limits, roster.usual_minutes.round())
        if curve is not None:
            limits = limits.clip(max=curve.most_minutes)
        if roster.max_minutes is not None:
            limits = np.where(np.isfinite(roster.max_minutes), rules.most, limits)

        # Whoever must play needs room for a stint in each half.
        is_named = roster.mask(rules.closers) | roster.mask(rules.game.starters or ())
        must_play = is_named | rules.each_half | self.advice.each_half
        needed = np.maximum(rules.fewest, must_play * self.stint * len(rules.halves))
        needed = np.where(rules.fewest > 0, needed.clip(min=self.stint), needed)
        return np.minimum(np.maximum(limits, needed), rules.most)

    # Minutes

    def most_minutes(self) -> Piece:
        """Each player's limit, raised if the squad cannot otherwise cover the game."""
        rules = self.rules
        is_mid_game = self.advice.first_five and rules.is_replanning
        limits = self._mid_game_limits() if is_mid_game else self.limits
        # Whoever does not usually play a whole stint is not called on to cover for others.
        covers = self.limits >= self.stint

        def raised_by(minutes: int) -> Option:
            note = f"To cover the game, the usual limits on minutes are raised by {minutes}."
            most = np.minimum(limits + covers * minutes, rules.most)
            return Option({"most": most}, note if minutes else "")

        least = self._raise_to_cover(limits, covers)
        options = [raised_by(least + further) for further in FURTHER_RAISES]
        return Piece("the usual limits on minutes", options)

    def _mid_game_limits(self) -> np.ndarray:
        """A coach stretches his regulars a little before he turns to the end of the bench."""
        rules = self.rules
        is_regular = self.limits >= 2 * self.stint
        # Nobody covers a long half without a rest, whatever his limit.
        longest = rules.max_stint or self.advice.max_stint
        rests = np.ceil((rules.halves.sum(axis=1) - longest) / (longest + self.advice.min_rest))
        most = rules.minutes_left - rests.clip(min=0).sum() * self.advice.min_rest
        stretch = self._raise_to_cover(self.limits * is_regular, is_regular, most)
        limits = self.limits + is_regular * min(stretch, self.stint)
        if stretch <= self.stint:
            is_owed = (rules.fewest > 0) | rules.owed_a_turn.any(axis=1)
            limits *= is_regular | is_owed | rules.last_lineup
        # Nor does he keep a starter out of the last minutes for having had his usual share.
        closes = self._closers | rules.roster.mask(rules.closers)
        return np.maximum(limits, closes * (rules.situation.minutes + self.closing))

    def _raise_to_cover(self, limits: np.ndarray, raised: np.ndarray, most: float = np.inf) -> int:
        """The fewest minutes to add to the limits of a mask of players, to cover what is left.

        Nobody is counted on for more than `most` of the minutes left.
        """
        rules = self.rules
        raises = np.arange(rules.game.length + 1)
        allowed = limits + np.outer(raises, raised) - rules.situation.minutes
        to_play = allowed.clip(0, rules.minutes_open.clip(max=most)) // rules.step * rules.step
        is_usable = (to_play >= min(self.stint, rules.minutes_left)) | rules.last_lineup
        covered = (to_play * is_usable).sum(axis=1)
        needed = (1 + SPARE_SHARE) * rules.game.on_court * rules.minutes_left
        return int(raises[covered >= min(needed, covered[-1])][0])

    def fewest_minutes(self) -> Iterator[Piece]:
        """A real part for each player in the rotation. In mid-game, only if that is everyone."""
        rules = self.rules
        advice = self.advice
        if advice.rotation is not None and rules.is_replanning:
            return
        possible = np.minimum(self.limits, rules.situation.minutes + rules.minutes_open)
        rotation = self._best(possible >= self.stint, advice.rotation)
        fewest = np.maximum(rules.fewest, rotation * possible.clip(max=advice.min_minutes))
        name = f"{advice.min_minutes} minutes each for {rotation.sum()} players"
        yield Piece.of(name, fewest=fewest)

    # Who plays when. The worth of a minute would not tell one part of the game from another.

    def start_and_finish(self) -> Iterator[Piece]:
        """The main lineup starts the game, and closes it."""
        game = self.rules.game
        if not self.rules.is_replanning:
            yield _call("the main lineup starting", self._starters, 0, self.opening)
        if not self.rules.closers:
            first = game.length - self.closing
            yield _call("the main lineup closing", self._closers, first, self.closing)

    def second_half(self) -> Iterator[Piece]:
        """The main lineup starts the second half too."""
        game = self.rules.game
        if (
            game.halftime
            and self.rules.minutes_played <= game.halftime
            and not self.rules.equal_time
        ):
            main = self._best_lineup(self._named_starters, without=self.rules.is_absent)
            yield _call("the main lineup after halftime", main, game.halftime, self.opening)

    def leaders(self) -> Iterator[Piece]:
        """The best few close the first half and, if their minutes allow, are staggered."""
        game = self.rules.game
        together = len(self.rules.halves) * (self.opening + self.closing)  # At both ends of a half.
        leaders = self._best(self._starters & (self.limits > together), LEADERS)
        if leaders.sum() < LEADERS:
            return
        if game.halftime:
            first = game.halftime - self.closing
            yield _call("the three best closing the half", leaders, first, self.closing)

        # They must cover the rest of the game between them.
        to_spare = (self.limits[leaders] - together).sum() - (game.length - together)
        if to_spare >= 2 * self.stint:
            rule = LineupRule("one of the three best always on", leaders.astype(int), 1, np.inf)
            yield Piece.of(rule.name, advised_lineups=(rule,))

    def mixed_lineups(self) -> Iterator[Piece]:
        """Where there is no main lineup, the weakest neither close nor all play together."""
        on_court = self.rules.game.on_court
        if not self.rules.closers:
            closers = self._best(self.rules.minutes_open >= self.closing, MIXED_IN)
            first = self.rules.game.length - self.closing
            yield _call("the two best closing", closers, first, self.closing)
        best = self._best(~self.rules.is_absent, on_court)
        if on_court >= FULL_SIDE and (~self.rules.is_absent).sum() > 2 * on_court - MIXED_IN:
            rule = LineupRule("two of the best always on", best.astype(int), MIXED_IN, np.inf)
            yield Piece.of(rule.name, advised_lineups=(rule,))

    def both_halves(self) -> Iterator[Piece]:
        """A regular's minutes do not all come in one half."""
        is_regular = self._claims >= REGULARS_SHARE * self.rules.game.length
        if self.rules.halftime and not self.advice.each_half and not self.rules.each_half:
            regulars = self.rules.roster.named(is_regular)
            yield Piece.of("the regulars in each half", in_each_half=regulars)

    @property
    def _named_starters(self) -> list[str]:
        return [name for name in self.rules.game.starters or () if name not in self.rules.absent]

    @cached_property
    def _starters(self) -> np.ndarray:
        return self._best_lineup(self._named_starters, without=self.rules.must_sit_now)

    @cached_property
    def _closers(self) -> np.ndarray:
        closing = min(self.stint, self.rules.minutes_left)
        return self._best_lineup((), without=self.rules.minutes_open < closing)

    def _best(self, among: np.ndarray, count: int | None) -> np.ndarray:
        """(players,) bool: the strongest `count` of a mask of players."""
        chosen = self.best_first[among[self.best_first]][:count]
        return np.isin(np.arange(len(among)), chosen)

    def _best_lineup(self, named: Iterable[str], without: np.ndarray) -> np.ndarray:
        """(players,) bool: the legal lineup with the `named` that has the most claim to minutes."""
        required = self.rules.roster.mask(named)
        lineups = self.rules.legal_lineups
        lineups = lineups[~(lineups @ without | ~lineups @ required)]
        if not len(lineups):
            return required
        imbalance = sum((~rule.allows(lineups) for rule in self.balance), np.zeros(len(lineups)))
        return lineups[np.lexsort((-(lineups @ self._claims), imbalance))[0]]  # Last key first.

    @cached_property
    def _claims(self) -> np.ndarray:
        """(players,): the minutes that each would get if the strongest were served first."""
        rules = self.rules
        limits = np.where(rules.is_absent, 0, self.limits)[self.best_first]
        left_over = rules.game.on_court * rules.game.length - (limits.cumsum() - limits)
        tie_break = np.linspace(1, 0, rules.players) / rules.game.on_court
        claims = np.empty(rules.players)
        claims[self.best_first] = left_over.clip(0, limits) + tie_break
        return claims


def _call(name: str, players: np.ndarray, first: int, minutes: int) -> Piece:
    """The advice that a mask of players is on for so many minutes, once `first` are played."""
    return Piece.of(name, calls=(Call(name, players, range(first, first + minutes)),))
