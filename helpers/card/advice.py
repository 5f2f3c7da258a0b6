"""The limits that a card keeps without being asked, as pieces that can each give way.

They come from the league's `Advice`, the players' `roles`, and the range of stints and minutes over
which the workload curve was measured.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from ..fatigue.leagues import Advice, usual_advice
from ..season.workload import Workload
from .compromise import Option, Piece
from .roles import Roles
from .rules import Rules, count_changes


def advice_for(
    rules: Rules, stated: Collection[str], strength: np.ndarray, curve: Workload | None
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
    roles = Roles(at_windows, advice, strength, "max_minutes" in stated, curve)

    pieces = list(roles.start_and_finish()) if advice.first_five else []
    if windows is not None:
        pieces.append(Piece.of("changes only at set times", windows=windows))
    pieces.extend(_on_changes(rules, advice))
    if not rules.equal_time:
        pieces.append(roles.most_minutes())
        if "waive_min_minutes" not in stated:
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


def _usual_windows(rules: Rules, advice: Advice) -> list[int] | None:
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


def _has_few_chances(rules: Rules) -> bool:
    """Whether the coach limits the changes, so that they cannot be spent on staggering players."""
    limits = (rules.windows, rules.max_stoppages, rules.max_substitutions)
    return any(limit is not None for limit in limits)


def _on_changes(rules: Rules, advice: Advice) -> Iterator[Piece]:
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
