"""The limits that a card keeps without being asked, as pieces that can each give way.

They come from the league's `Advice`, the players' `Roles`, and the range of stints and minutes over
which the workload curve was measured.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..game import Advice, usual_advice
from ..season.workload import Workload
from .compromise import Option, Piece
from .rules_in_force import Call, LineupRule, RulesInForce
from .situation import count_changes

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
FULL_SIDE = 5
MOST_CENTRES = 2
KINDS = {
    **dict.fromkeys(["G", "PG", "SG", "GUARD", "POINT", "POINTGUARD", "1", "2"], "guard"),
    **dict.fromkeys(["F", "SF", "PF", "FORWARD", "W", "WING", "3", "4"], "forward"),
    **dict.fromkeys(["C", "CENTER", "CENTRE", "P", "POST", "5"], "centre"),
}
"""The three kinds of position, by the names that coaches type."""


def advice_for(
    rules: RulesInForce, stated: Collection[str], strength: np.ndarray, curve: Workload | None
) -> list[Piece]:
    """The advice on whatever is not among the `stated` arguments, the most important first.

    `strength` ranks the players. `curve` is None for a treadmill roster, which gets advice only in
    a league. A card in points always gets some, or it would rest its stars a minute at a time.
    """
    advice = rules.game.advice
    if advice is None and curve is None:
        return []
    advice = advice or usual_advice(rules.game.length, rules.game.minutes)
    windows = _usual_windows(rules, advice)
    at_windows = rules if windows is None else replace(rules, windows=windows)
    roles = Roles(at_windows, advice, strength, curve)

    pieces = list(roles.start_and_finish()) if advice.first_five else []
    if windows is not None:
        pieces.append(Piece.of("changes only at set times", windows=windows))
    pieces.extend(_on_changes(rules, advice))
    if not rules.equal_time:
        pieces.append(roles.most_minutes())
        if not rules.waive_min_minutes:
            pieces.extend(roles.fewest_minutes())
    if roles.balance:
        pieces.append(Piece.of("a balance of positions", advised_lineups=roles.balance))
    if not rules.is_replanning or rules.minutes_left > advice.max_stint:
        pieces.append(_longest_stint(advice, curve))
    if advice.first_five:
        pieces.extend(roles.second_half())
    if not (rules.is_replanning or rules.equal_time or _has_few_chances(rules)):
        pieces.extend(roles.leaders() if advice.first_five else roles.mixed_lineups())
        pieces.extend(roles.both_halves())
    return [piece for piece in pieces if piece.options[0].changes.keys().isdisjoint(stated)]


def _longest_stint(advice: Advice, curve: Workload | None) -> Piece:
    """The league's longest stint or, failing that, the longest that the curve was measured on."""
    measured = curve.longest_stint if curve else advice.max_stint
    usual = min(advice.max_stint, measured)
    options = [Option({"max_stint": usual})]
    if measured > usual:
        note = f"To cover the game, stints may last up to {measured} minutes."
        options.append(Option({"max_stint": measured}, note))
    return Piece(f"stints of at most {usual} minutes", options)


def _usual_windows(rules: RulesInForce, advice: Advice) -> list[int] | None:
    """The minutes played at which to substitute, so that play does not stop minute after minute."""
    game = rules.game
    # A coach who changes freely needs every minute to mend a game, or to share it out exactly.
    needs_every_minute = advice.first_five and (rules.is_replanning or rules.equal_time)
    has_own_rhythm = rules.windows is not None or game.max_swaps is not None
    if not advice.window_every or needs_every_minute or has_own_rhythm:
        return None
    into_period = np.arange(game.length) % game.minutes
    is_in_step = (into_period - game.minutes // 2) % advice.window_every == 0
    is_by_a_break = np.isin(into_period, [1, game.minutes - 1])
    return np.flatnonzero(is_in_step & ~is_by_a_break).tolist()


def _has_few_chances(rules: RulesInForce) -> bool:
    """Whether the coach limits the changes, so that they cannot be spent on staggering players."""
    limits = (rules.windows, rules.max_stoppages, rules.max_substitutions)
    return any(limit is not None for limit in limits)


def _on_changes(rules: RulesInForce, advice: Advice) -> Iterator[Piece]:
    """When and how often to substitute."""
    game = rules.game
    shortest = min(advice.min_stint, rules.minutes_left)
    yield Piece.of(f"stints of at least {shortest} minutes", min_stint=shortest)
    yield Piece.of(f"rests of at least {advice.min_rest} minutes", min_rest=advice.min_rest)
    if advice.max_at_once and game.max_swaps is None and not _has_few_chances(rules):
        most = advice.max_at_once
        yield Piece.of(f"changing at most {most} at a time", max_at_once=most)
    if advice.each_half and game.halftime:
        yield Piece.of("everyone in each half", each_half=True)

    # However many were made so far, the rest of the game gets its share, and one whole lineup.
    most = advice.max_substitutions
    if rules.is_replanning:
        share = round(most * rules.minutes_left / game.length) + game.on_court
        made, _ = count_changes(rules.situation.grid)
        by_share = share * game.length // rules.minutes_left
        most = int(made) + share if rules.situation.is_exact else by_share
    yield Piece.of("the usual limit on substitutions", max_substitutions=most)


class Roles:
    """Each player's part in the rotation, from his `strength`, usual minutes and position."""

    def __init__(
        self, rules: RulesInForce, advice: Advice, strength: np.ndarray, curve: Workload | None
    ) -> None:
        self.rules = rules
        self.advice = advice
        self.stint = max(advice.min_stint, rules.min_stint)
        self.opening, self.closing = self._end_stints()
        self.best_first = np.argsort(-strength, kind="stable")
        self.limits = self._limits(
            rules.game.length if rules.max_minutes else advice.max_minutes, curve
        )
        """(players,): the most minutes for each, in the whole game."""
        self.balance = tuple(_balance_rules(rules))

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
        must_play = is_named | bool(rules.each_half or self.advice.each_half)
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


def _balance_rules(rules: RulesInForce) -> Iterator[LineupRule]:
    """What any coach would ask of the positions, for a roster that gives them.

    A position that is blank or not known here can fill any place. A rule that would keep the only
    guard, or the only big player, on court all game is left out.
    """
    roster = rules.roster
    on_court = rules.game.on_court
    has_own_rule = rules.game.positions or rules.game.lineups is not None
    if has_own_rule or roster.positions is None or on_court < FULL_SIDE:
        return
    is_available = ~rules.is_absent
    kinds = [{KINDS.get(role, "any") for role in roles} for roles in roster.roles]
    can_guard = np.array([not own.isdisjoint({"guard", "any"}) for own in kinds])
    is_big = np.array([own != {"guard"} for own in kinds])
    is_centre = np.array([own == {"centre"} for own in kinds])
    for name, group in [("a guard on court", can_guard), ("a forward or centre on court", is_big)]:
        if (group & is_available).sum() > 1 and (~group & is_available).sum() >= on_court:
            yield LineupRule(name, group.astype(int), 1, np.inf)
    if (is_centre & is_available).sum() > MOST_CENTRES:
        yield LineupRule("at most two centres", is_centre.astype(int), 0, MOST_CENTRES)
