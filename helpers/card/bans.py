"""The rules that forbid a player a move in some minute, such as an absence or a closed window."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .rules import Rules
from .situation import streaks

# What a player can be banned from in a minute. The first two also index a player's two moves.
SIT = 0
PLAY = 1
LEAVE = 2
ENTER = 3
KINDS_OF_BAN = 4


def bans_by_rule(rules: Rules) -> dict[str, np.ndarray]:
    """{rule's name: (4, players, minutes) bool}: who may not SIT, PLAY, LEAVE or ENTER."""
    return dict([*_bans_on_named_players(rules), _window_bans(rules), *_streak_bans(rules)])


def no_bans(rules: Rules) -> np.ndarray:
    """A new (4, players, minutes) array that bans nothing."""
    return np.zeros((KINDS_OF_BAN, rules.players, rules.minutes_left), bool)


def _ban(
    rules: Rules, kind: int, players: ArrayLike = True, minutes: ArrayLike = True
) -> np.ndarray:
    """One kind of ban on a mask of players, in a mask of minutes (or of players × minutes)."""
    bans = no_bans(rules)
    bans[kind] = np.reshape(players, (-1, 1)) & minutes
    return bans


def _bans_on_named_players(rules: Rules) -> Iterator[tuple[str, np.ndarray]]:
    roster = rules.roster
    minute = np.arange(rules.minutes_left)
    for name in rules.absent:
        yield f"{name} absent", _ban(rules, PLAY, roster.mask([name]))
    for name in rules.out_until_halftime:
        first_half = minute < rules.halftime
        yield f"{name} out until halftime", _ban(rules, PLAY, roster.mask([name]), first_half)
    for name, players, minutes in rules.calls:
        yield name, _ban(rules, SIT, players, np.isin(minute + rules.minutes_played, minutes))

    starters = roster.mask(rules.game.starters or ())
    closers = roster.mask(rules.closers)
    if rules.is_replanning:
        # The start is over, and a closer who has since left the game is excused.
        starters[:] = False
        closers &= ~rules.is_absent
    for name in roster.named(starters):
        yield f"{name} among the starters", _ban(rules, SIT, roster.mask([name]), minute == 0)
    is_closing = minute >= rules.minutes_left - rules.closing_minutes
    for name in roster.named(closers):
        yield f"{name} among the closers", _ban(rules, SIT, roster.mask([name]), is_closing)


def _window_bans(rules: Rules) -> tuple[str, np.ndarray]:
    is_closed = ~rules.is_window
    if rules.vacancies:
        is_closed[0] = False
    bans = _ban(rules, LEAVE, minutes=is_closed) | _ban(rules, ENTER, minutes=is_closed)
    return "the substitution windows", bans


def _streak_bans(rules: Rules) -> Iterator[tuple[str, np.ndarray]]:
    """What `min_stint` and `min_rest` mean at the two ends of the plan."""
    minute = np.arange(rules.minutes_left)
    too_late_for_a_stint = minute > rules.minutes_left - rules.min_stint
    if rules.is_replanning and rules.vacancies:  # A vacancy is filled however late it is.
        too_late_for_a_stint[0] = False
    late_entries = _ban(rules, ENTER, minutes=too_late_for_a_stint)

    # A stint or rest that is under way must reach its full length.
    grid = rules.situation.grid  # Without a record, none is taken to be under way.
    streak = streaks(grid)[:, None] + minute
    is_in_stint = rules.last_lineup & ~rules.must_sit_now & grid.any(axis=1)
    is_resting = ~rules.last_lineup & grid.any(axis=1)
    yield rules.stint_rule, late_entries | _ban(rules, SIT, is_in_stint, streak < rules.min_stint)
    yield rules.rest_rule, _ban(rules, PLAY, is_resting, streak < rules.min_rest)
