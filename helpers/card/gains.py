"""What a rotation gains: by easing a card's limits, over a rival's, and by its timing alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..game import Game
from ..season.workload.curve import Estimate, Workload
from .result import Card
from .rules import LABELS, RULES
from .situation import count_changes, from_grid
from .worth import Points, RatedRoster, with_errors

if TYPE_CHECKING:  # A card from a roster needs none of the readers of play-by-play.
    from ..season.rotations import RealGame, RealRotations

MORE = 2
"""The minutes, substitutions or stoppages by which an upper limit is eased."""
EASINGS = {
    **dict.fromkeys(["min_stint", "min_rest"], -1),
    **dict.fromkeys(["max_stint", "max_minutes", "max_substitutions", "max_stoppages"], MORE),
}
ALL_OR_NOTHING = (
    *("windows", "equal_time", "each_half", "closers", "out_until_halftime"),
    *("must_play", "must_sit", "together", "apart", "always_one_of"),
)
"""The rules that cannot be eased, but only lifted."""
MOST_GAMES = 300
"""So many of a coach's games, evenly spaced, stand for all of them."""


def limit_costs(card: Card) -> pd.DataFrame:
    """The gain from easing each of the coach's limits, in the card's own units, the largest first.

    The card is planned again for each.
    """
    rows = [
        (limit, eased_to, max(eased.expected_total - card.expected_total, 0))
        for limit, eased_to, eased in _easings(card)
    ]
    if card.suggestions and not card.asked.take_suggestions:
        gain = sum(suggestion.points for suggestion in card.suggestions)
        rows.append(("The team's habits", "the suggestions", gain))
    table = pd.DataFrame(rows, columns=["limit", "eased to", "gain"]).set_index("limit")
    return table.astype({"gain": float}).sort_values("gain", ascending=False, kind="stable")


def _easings(card: Card) -> Iterator[tuple[str, str, Card]]:
    """Each limit, what it is eased to, and the card that then results."""
    for name, step in EASINGS.items():
        if (limit := getattr(card.asked, name)) is not None and limit + step > 0:
            eased = card.with_rules(**{name: limit + step})
            yield f"{LABELS[name]}: {limit}", str(limit + step), eased
    for name in ALL_OR_NOTHING:
        if getattr(card.asked, name):
            lifted = False if name in ("equal_time", "each_half") else RULES[name].default
            yield LABELS[name], "lifted", card.with_rules(**{name: lifted})
    for name in ("max_swaps", "positions", "starters"):
        if getattr(card.game, name):
            changes: dict[str, Any] = {name: None}
            yield f"Your {name}", "lifted", replace(card, game=replace(card.game, **changes))
    if (most := card.roster.max_minutes) is not None:
        for player in np.flatnonzero(card.minutes >= np.floor(most)):
            more = replace(card.roster, max_minutes=most + MORE * (np.arange(len(most)) == player))
            limit = f"{card.roster.names[player]}: at most {most[player]:g} minutes"
            yield limit, f"{most[player] + MORE:g} minutes", replace(card, roster=more)


def real_game(card: Card, rotations: "RealRotations") -> "RealGame | None":
    """The team's most typical real game with the card's players, in the card's rows, if any."""
    real = rotations.typical(card.roster.named(~card.absent))
    if real is None or not np.array_equal(real.schedule.sum(axis=0), card.schedule.sum(axis=0)):
        return None
    schedule = np.zeros_like(card.schedule)
    schedule[~card.absent] = real.schedule
    return real._replace(schedule=schedule)


def points_gained(card: Card, rival: np.ndarray) -> pd.DataFrame:
    """What a card gains over a rival schedule of the whole game, as `Card.gain_of` gives it."""
    return card.gain_of(card.schedule[:, card.start :], rival[:, card.start :])


def price_rotations(coaches: Mapping[str, Sequence[np.ndarray]], curve: Workload) -> pd.DataFrame:
    """Each coach's substitutions a game, and what their timing is worth, with a 95% interval.

    A coach is given as his games: (players, minutes) bool grids of one length. The points are of
    margin in a game, against a typical real rotation. Who plays counts for nothing here, and the
    interval allows for the error in the curve alone.
    """
    rows = {}
    for name, games in coaches.items():
        places = np.unique(np.linspace(0, len(games) - 1, MOST_GAMES).astype(int))
        sample = [games[place] for place in places]
        substitutions = [count_changes(grid)[0] for grid in sample]
        points = _mean_points(sample, curve).interval().iloc[0].rename({"effect": "points"})
        rows[name] = {
            "minutes": sample[0].shape[1],
            "substitutions": np.mean(substitutions),
            **points,
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _mean_points(games: Sequence[np.ndarray], curve: Workload) -> Estimate:
    # Points add up over players, so the games can be priced as one with all their players in it.
    everyone = np.concatenate([grid[grid.any(axis=1)] for grid in games]).astype(bool)
    players, length = everyone.shape
    periods = 1 if length % 2 else 2  # Of all the breaks, only halftime matters to the curve.
    game = Game(periods=periods, minutes=length // periods, on_court=int(everyone[:, 0].sum()))
    equals = RatedRoster(tuple(map(str, range(players))), np.zeros(players))
    start = from_grid(equals, game, None)

    def price(each: Workload) -> float:
        worth = Points(equals, game, start, each, absent=np.zeros(players, bool))
        return (worth.by_player(everyone).sum() + worth.constant * length) / len(games)

    return with_errors(price, curve)
