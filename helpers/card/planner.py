"""The rotation card: from a coach's arguments to a schedule for the whole game."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import require_number
from ..fatigue.endurance import Roster
from ..game import Game, Squad
from ..season.workload import Workload, league_curve
from .advice import advice_for
from .compromise import plan_with_advice
from .result import Card
from .roster_file import read_roster
from .rules import Rules
from .rules_in_force import RulesInForce
from .situation import from_grid, from_now
from .worth import RatedRoster, worth_of

MAX_MARGIN = 100
"""In points a game: the most by which an opponent may be better or worse than average."""


def rotation_card(
    roster: RatedRoster | Roster | pd.DataFrame,
    game: Game,
    *,
    now: Mapping[str, Any] | None = None,
    played: ArrayLike | None = None,
    opponent_margin: float = 0,
    curve: Workload | None = None,
    **rules: Any,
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
    now
        To re-plan during a game: its `period`, `clock`, `on_court` and each player's `minutes`, and
        if you like the `score` (yours first) and each player's `fouls`.
    played
        Or else, the game so far as (players, minutes) bool.
    opponent_margin
        The opponent's strength, in points a game against an average team.
    curve
        The effect of workload, from `fit_workload`. By default it is the NBA's.
    rules
        Any of the keywords below, which are the fields of `Rules`.

    Other Parameters
    ----------------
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
        Who must be on court at the end of the game, and for how long: 2 minutes by default.
    absent, out_until_halftime
        Who does not play, and who plays no more in the first half.
    together, apart
        Pairs of players who are either both on court or both off, and pairs who are never both on.
    always_one_of
        Groups of players, of whom at least one is always on court.
    waive_min_minutes
        Whether to drop everyone's fewest minutes.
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
    asked = Rules.of(rules)
    if not isinstance(roster, Roster | RatedRoster):
        roster = read_roster(roster)
    require_number("opponent_margin", opponent_margin, -MAX_MARGIN, MAX_MARGIN)
    game.require_positions(roster)
    if now is not None and played is not None:
        raise ValueError("Give the game so far as now or as played, not both.")
    situation = from_grid(roster, game, played) if now is None else from_now(roster, game, now)

    is_absent = roster.mask(roster.as_listed(asked.absent))
    is_absent |= situation.fouls >= (game.foul_limit or np.inf)
    available = len(roster) - is_absent.sum()
    if available < game.on_court:
        raise ValueError(f"Only {available} players are available; the game needs {game.on_court}.")

    # The absent take no room in the search, unless they have played or a rule asks for them.
    is_needed = situation.on_court | (situation.minutes > 0)
    is_needed |= roster.mask(roster.as_listed(asked.closers)) | roster.mask(game.starters or ())
    in_squad = is_needed | ~is_absent
    squad = roster.select(roster.named(in_squad))
    on_players = _rules_on_players(asked, roster, squad)
    on_players["absent"] = roster.named(is_absent & in_squad)
    in_force = RulesInForce(
        roster=squad,
        game=game.among(roster, squad),
        situation=situation.select(in_squad),
        **(asked.stated | on_players),
    )

    curve = (curve or league_curve()) if isinstance(roster, RatedRoster) else None
    worth = worth_of(roster, game, situation, curve, is_absent).select(in_squad)
    pieces = advice_for(in_force, asked.stated, worth.by_level[:, 0], curve) if asked.advice else []
    kept, solution, notes = plan_with_advice(in_force, pieces, worth)

    schedule = np.zeros((len(roster), game.length), bool)
    schedule[:, : situation.minutes_played] = situation.grid
    schedule[in_squad, situation.minutes_played :] = solution.schedule
    return Card(
        roster=roster,
        game=game,
        schedule=schedule,
        absent=is_absent,
        situation=situation,
        curve=curve,
        opponent_margin=opponent_margin,
        notes=notes,
        rules=kept,
        worth=worth,
        solution=solution,
    )


def _rules_on_players(asked: Rules, roster: Squad, squad: Squad) -> dict[str, Any]:
    """The rules that name players, for those in the `squad`, and each one's limits on minutes."""

    def in_squad(typed: object) -> list[str]:
        return [name for name in roster.as_listed(typed) if name in squad.names]

    def groups_in_squad(typed: object, least: int) -> list[list[str]]:
        """A group lapses if fewer than `least` of it are left."""
        groups = list(typed) if isinstance(typed, Iterable) else [typed]
        if not all(map(_is_group, groups)):
            raise ValueError(
                'together, apart and always_one_of are lists of pairs or groups: [["Ana", "Bea"]].'
            )
        return [names for names in map(in_squad, groups) if len(names) >= least]

    fewest = np.zeros(len(squad))
    if squad.min_minutes is not None and not asked.waive_min_minutes:
        fewest = np.fmax(fewest, np.ceil(squad.min_minutes))  # fmax ignores a blank limit.
    most = np.full(len(squad), asked.max_minutes or np.inf, float)
    if squad.max_minutes is not None:  # A player's own limit comes before the one for everyone.
        most = np.where(np.isfinite(squad.max_minutes), np.floor(squad.max_minutes), most)
    return {
        "fewest": fewest,
        "most": most,
        "closers": in_squad(asked.closers),
        "out_until_halftime": in_squad(asked.out_until_halftime),
        "together": groups_in_squad(asked.together, least=2),
        "apart": groups_in_squad(asked.apart, least=2),
        "always_one_of": groups_in_squad(asked.always_one_of, least=1),
    }


def _is_group(names: object) -> bool:
    return isinstance(names, Sized) and not isinstance(names, str) and len(names) >= 2
