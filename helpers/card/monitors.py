"""A treadmill roster's card beside plans that use monitors, and under wrong test times."""

from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import require_number, require_whole
from ..fatigue.endurance import DEFENSES, defense_weights
from ..fatigue.game import Game
from ..fatigue.play import expected_total, simulate_games
from ..fatigue.roster import Roster
from ..fatigue.schedule import Schedule
from ..fatigue.solver.discounted import solve_discounted
from ..fatigue.solver.limits import TooLarge
from ..fatigue.solver.optimum import solve_game
from .planner import rotation_card
from .result import Card
from .rivals import Rival

GREEDY_GAMES = 2000
"""Greedy's total is a mean over this many simulated games."""
RANDOM_ERRORS = 20
"""The number of rosters with random errors, of which the stress test reports the worst."""
MAX_TIME_ERROR = 0.9
"""An error of 1 would shorten a test time to nothing."""


class Comparison(NamedTuple):
    """The expected totals of five plans: Rotation, Card, Free card, Greedy and Optimum."""

    totals: pd.Series
    """By plan, lowest first."""
    labels: dict[str, str]
    """How to describe each plan to a reader."""
    monitored_players: int
    """The number of players that the free card, greedy and the optimum were given."""

    @property
    def table(self) -> pd.Series:
        """The totals under their labels."""
        return self.totals.rename(self.labels).rename("expected value").rename_axis("plan")

    @property
    def gain(self) -> float:
        """The card's lead over the rival rotation."""
        return self.totals["Card"] - self.totals["Rotation"]

    @property
    def value_of_monitors(self) -> float:
        """The optimum's lead over a card with the same players and the same freedom."""
        return self.totals["Optimum"] - self.totals["Free card"]


def compare_plans(card: Card, rival: Rival, monitored_players: int, seed: int) -> Comparison:
    """The card beside its rival, and beside three plans that show what monitors are worth.

    Greedy (simulated) and the optimum (exact) see everyone's level, and the free card does not.
    All three keep only the limit on swaps and the positions, and open with any lineup. The work of
    the first two grows about fivefold with each player, so all get at most `monitored_players`.
    """
    require_whole("monitored_players", monitored_players, card.game.on_court)
    team = _treadmill_roster(card)
    roster = _most_used(card, monitored_players)
    game = replace(card.game, starters=None, advice=None).among(card.roster, roster)
    totals = _with_and_without_monitors(roster, game, seed)
    totals["Card"] = card.expected_total
    totals["Rotation"] = expected_total(team, card.game, Schedule(rival.schedule))

    is_whole_team = len(roster) >= (~card.absent).sum()
    among = "" if is_whole_team else f", {len(roster)} players"
    labels = {
        "Rotation": rival.name,
        "Card": "Card",
        "Free card": f"Free card (no monitors{among})",
        "Greedy": f"Greedy (with monitors{among})",
        "Optimum": f"Optimum (with monitors{among})",
    }
    return Comparison(pd.Series(totals).sort_values(), labels, len(roster))


def _treadmill_roster(card: Card) -> Roster:
    if not isinstance(card.roster, Roster):
        raise ValueError("Monitors and test times need a roster with treadmill times.")
    return card.roster


def _most_used(card: Card, count: int) -> Roster:
    """The card's starters and then those whom it plays most, with no limits on their minutes."""
    minutes = card.schedule.sum(axis=1)
    is_starter = card.schedule[:, 0]
    ranked = np.lexsort((-minutes, ~is_starter))  # lexsort sorts by its last key first.
    takes_part = (minutes > 0) | ~card.absent
    chosen = ranked[takes_part[ranked]][:count]
    team = _treadmill_roster(card)
    roster = team.select(team.names[player] for player in sorted(chosen))
    return replace(roster, min_minutes=None, max_minutes=None, usual_minutes=None)


def _with_and_without_monitors(roster: Roster, game: Game, seed: int) -> dict[str, float]:
    try:
        optimum = solve_game(roster, game, keep=()).expected_total
        lineups = game.allowed_lineups(roster)
        # With a discount of 0 only the present minute counts, which is the greedy policy.
        greedy = solve_discounted(
            roster, game.on_court, 0, lineups=lineups, max_swaps=game.max_swaps
        )
    except TooLarge as error:
        raise ValueError(f"{error.size}: set monitored_players lower.") from None
    return {
        "Free card": rotation_card(roster, game).expected_total,
        "Greedy": simulate_games(roster, game, greedy, GREEDY_GAMES, seed).totals.mean(),
        "Optimum": optimum,
    }


def stress_test(card: Card, rival: Rival, time_error: float, seed: int) -> pd.DataFrame:
    """The card's gain over its rival if test times are off by `time_error`, or the press grows.

    Both schedules stay as they are. The first row is the case that the card was planned for.
    """
    require_number("time_error", time_error, 0, MAX_TIME_ERROR)
    roster = _treadmill_roster(card)
    shorter = 1 - time_error
    longer = 1 + time_error

    def score(true_roster: Roster, true_game: Game = card.game) -> dict[str, float]:
        ours = expected_total(true_roster, true_game, Schedule(card.schedule))
        theirs = expected_total(true_roster, true_game, Schedule(rival.schedule))
        return {"Card": ours, rival.name: theirs, "Gain": ours - theirs}

    # Each draw has two factors for a player: one for the exhaustion times, and one for recovery.
    draws = np.random.default_rng(seed).choice([shorter, longer], (RANDOM_ERRORS, len(roster), 2))
    random_scores = [score(_retimed(roster, *factors.T)) for factors in draws]

    # One minute in three becomes a full-court press, and the other two keep the planned mix.
    only_press = defense_weights("full_court")
    more_press = (2 * defense_weights(card.game.defense_mix) + only_press) / 3
    press_share = more_press[DEFENSES.index("full_court")]

    error = f"{time_error:.0%}"
    rows = {
        "As planned": score(roster),
        f"All {error} less fit": score(_retimed(roster, exhaustion=shorter, recovery=longer)),
        f"All {error} fitter": score(_retimed(roster, exhaustion=longer, recovery=shorter)),
        f"Each ±{error}, worst of {RANDOM_ERRORS}": min(random_scores, key=itemgetter("Gain")),
        f"Press {press_share:.0%} of the time": score(
            roster, replace(card.game, defense_mix=more_press)
        ),
    }
    table = pd.DataFrame.from_dict(rows, orient="index")
    planned_gain = rows["As planned"]["Gain"]
    if planned_gain > 0:
        table["Gain kept (%)"] = 100 * table["Gain"] / planned_gain
    return table


def _retimed(roster: Roster, exhaustion: ArrayLike, recovery: ArrayLike) -> Roster:
    """The roster with its test times multiplied by one factor each, or by one for each player."""
    return replace(
        roster,
        exhaustion=roster.exhaustion * np.reshape(exhaustion, (-1, 1)),
        recovery=roster.recovery * np.asarray(recovery),
    )
