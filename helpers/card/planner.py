"""The rotation card: from a coach's arguments to a schedule for the whole game."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import require_number
from ..fatigue.game import Game
from ..fatigue.roster import Roster
from ..fatigue.squad import Squad
from ..season.workload import Workload, league_curve
from .advice import advice_for
from .compromise import plan_with_advice
from .minutes import stated_limits
from .rated import RatedRoster
from .result import Card
from .roster_file import as_roster
from .rules import Rules
from .situation import Situation, from_grid, from_now
from .worth import worth_of

MAX_MARGIN = 100
"""In points a game: the most by which an opponent may be better or worse than average."""


def rotation_card(
    roster: RatedRoster | Roster | pd.DataFrame,
    game: Game,
    *,
    min_stint: int | None = None,
    min_rest: int | None = None,
    max_stint: int | None = None,
    max_minutes: int | None = None,
    max_substitutions: int | None = None,
    max_stoppages: int | None = None,
    windows: Sequence[int] | None = None,
    equal_time: bool | None = None,
    each_half: bool | None = None,
    closers: Sequence[str] = (),
    closing_minutes: int = 2,
    absent: Sequence[str] = (),
    out_until_halftime: Sequence[str] = (),
    together: Sequence[Sequence[str]] = (),
    apart: Sequence[Sequence[str]] = (),
    always_one_of: Sequence[Sequence[str]] = (),
    played: ArrayLike | None = None,
    now: Mapping[str, Any] | None = None,
    waive_min_minutes: bool = False,
    opponent_margin: float = 0,
    curve: Workload | None = None,
    advice: bool = True,
) -> Card:
    """Plan who plays each minute, for the best expected margin under a coach's rules.

    What you state always holds. A rule that is left at None follows the advice of `Game.league`,
    as far as the squad and your own rules allow.

    Parameters
    ----------
    roster
        From `read_roster`, or the table of a forecaster's `roster`. With ratings the card is in
        points. With treadmill times it is in the dissertation's value.
    game
        The clock, and the rules on swaps, positions and lineups. Its starters play the first
        minute.
    min_stint, max_stint, min_rest
        The minutes in a row that a player spends on court, and on the bench between stints.
        Halftime starts the count towards `max_stint` again.
    max_minutes
        The most minutes for a player who has no limit of his own on the roster.
    max_substitutions, max_stoppages
        The most players who come on after the start, and the most times at which any do.
    windows
        The minutes played after which changes are allowed, besides breaks and timeouts.
    equal_time, each_half
        Whether everyone gets the same minutes, and whether everyone plays in each half.
    closers, closing_minutes
        Who must be on court at the end of the game, and for how long.
    absent, out_until_halftime
        Who does not play, and who plays no more in the first half.
    together, apart
        Pairs of players who are either both on court or both off, and pairs who are never both on.
    always_one_of
        Groups of players, of whom at least one is always on court.
    now
        To re-plan during a game: its `period`, `clock`, `on_court` and each player's `minutes`, and
        if you like the `score` (yours first) and each player's `fouls`.
    played
        Or else, the game so far as (players, minutes) bool.
    waive_min_minutes
        Whether to drop everyone's fewest minutes.
    opponent_margin
        The opponent's strength, in points a game against an average team.
    curve
        The effect of workload, from `fit_workload`. By default it is the NBA's.
    advice
        If False, the card keeps only the rules that you state.

    Returns
    -------
    Card
        The `schedule`, the same with names as `table`, its `expected_margin`, and a proven
        `upper_bound` on any schedule under the same rules. If your rules cannot all hold, a
        ValueError names those that clash.

    Examples
    --------
    >>> import pandas as pd
    >>> roster = pd.DataFrame({"player": list("ABCDEFGH"), "rating": [5, 3, 2, 1, 0, -1, -2, -3]})
    >>> card = rotation_card(roster, Game.league("fiba"), absent=["H"])
    >>> int(card.table.loc["A"].sum()), bool(card.gap_points < 0.1)
    (32, True)
    """
    roster = as_roster(roster)
    require_number("opponent_margin", opponent_margin, -MAX_MARGIN, MAX_MARGIN)
    _require_switches(
        equal_time=equal_time,
        each_half=each_half,
        waive_min_minutes=waive_min_minutes,
        advice=advice,
    )
    game.require_positions(roster)
    situation = _situation(roster, game, played, now)
    is_absent = roster.mask(roster.as_listed(absent))
    is_absent |= situation.fouls >= (game.foul_limit or np.inf)
    available = len(roster) - is_absent.sum()
    if available < game.on_court:
        raise ValueError(f"Only {available} players are available; the game needs {game.on_court}.")

    # The absent take no room in the search, unless they have played or a rule asks for them.
    closers = roster.as_listed(closers)
    is_needed = situation.on_court | (situation.minutes > 0)
    is_needed |= roster.mask(closers) | roster.mask(game.starters or ())
    in_squad = is_needed | ~is_absent
    squad = roster.select(roster.named(in_squad))

    limits: dict[str, Any] = {
        "min_stint": min_stint,
        "min_rest": min_rest,
        "max_stint": max_stint,
        "max_substitutions": max_substitutions,
        "max_stoppages": max_stoppages,
        "windows": windows,
        "equal_time": equal_time or None,
        "each_half": each_half,
        "closers": closers or None,
    }
    stated = {name: limit for name, limit in limits.items() if limit is not None}
    rules = Rules(
        squad,
        game.among(roster, squad),
        situation.select(in_squad),
        *stated_limits(squad, max_minutes, waive_min_minutes),
        closing_minutes=closing_minutes,
        absent=roster.named(is_absent & in_squad),
        out_until_halftime=_within(squad, roster.as_listed(out_until_halftime)),
        together=_groups_within(squad, _checked_groups(roster, together), least=2),
        apart=_groups_within(squad, _checked_groups(roster, apart), least=2),
        always_one_of=_groups_within(squad, _checked_groups(roster, always_one_of), least=1),
        **stated,
    )

    curve = (curve or league_curve()) if isinstance(roster, RatedRoster) else None
    worth = worth_of(roster, game, situation, curve, is_absent).select(in_squad)
    others = {"max_minutes": max_minutes, "waive_min_minutes": waive_min_minutes}
    overruled = {*stated, *(name for name, value in others.items() if value)}
    pieces = advice_for(rules, overruled, worth.by_level[:, 0], curve) if advice else []
    plan = plan_with_advice(rules, pieces, worth)

    schedule = np.zeros((len(roster), game.length), bool)
    schedule[:, : situation.minutes_played] = situation.grid
    schedule[in_squad, situation.minutes_played :] = plan.solution.schedule
    return Card(
        roster=roster,
        game=game,
        schedule=schedule,
        absent=is_absent,
        situation=situation,
        curve=curve,
        opponent_margin=opponent_margin,
        rules=plan.rules,
        notes=plan.notes,
        worth=worth,
        solution=plan.solution,
    )


def _situation(
    roster: Squad, game: Game, played: ArrayLike | None, now: Mapping[str, Any] | None
) -> Situation:
    if now is not None and played is not None:
        raise ValueError("Give the game so far as now or as played, not both.")
    return from_grid(roster, game, played) if now is None else from_now(roster, game, now)


def _require_switches(**switches: object) -> None:
    for name, value in switches.items():
        if value not in (True, False, None):
            raise ValueError(f"{name} must be True or False; got {value!r}.")


def _checked_groups(roster: Squad, groups: object) -> list[list[str]]:
    """Pairs, or larger groups, with their names spelt as the roster spells them."""

    def is_group(names: object) -> bool:
        return isinstance(names, Sized) and not isinstance(names, str) and len(names) >= 2

    if isinstance(groups, Iterable) and not isinstance(groups, str):
        listed = list(groups)
        if all(map(is_group, listed)):
            return [roster.as_listed(names) for names in listed]
    raise ValueError(
        'together, apart and always_one_of are lists of pairs or groups: [["Ana", "Bea"]].'
    )


def _within(squad: Squad, names: Iterable[str]) -> list[str]:
    return [name for name in names if name in squad.names]


def _groups_within(squad: Squad, groups: Iterable[Sequence[str]], least: int) -> list[list[str]]:
    """The groups without those outside the squad. A group lapses if under `least` are left."""
    reduced = (_within(squad, names) for names in groups)
    return [names for names in reduced if len(names) >= least]
