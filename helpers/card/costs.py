"""What each of a card's limits costs: the gain from easing it, with the others as they are."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .optimize import COARSE_GRID, LIGHT_EFFORT, optimize
from .players import PlayerProblems
from .result import Card
from .rules import Rules

MORE = 2
"""The minutes, substitutions or stoppages by which an upper limit is eased."""


class Easing(NamedTuple):
    """A limit, what it becomes, and the changes to the `Rules` that bring that about."""

    limit: str
    eased_to: str
    changes: dict[str, Any]


def limit_costs(card: Card) -> pd.DataFrame:
    """The gain from easing each limit, in the card's own units, the largest first.

    The gain from a player's minutes is their shadow price. For each other rule, the card is planned
    again with less effort, so a gain of a few hundredths of a point may go unseen.
    """
    rows = list(_gains_from_minutes(card))
    for limit, eased_to, changes in _easings(card.rules):
        rules = replace(card.rules, **changes)
        eased = optimize(rules, card.worth, LIGHT_EFFORT, known=card.solution.schedule)
        assert eased is not None
        rows.append((limit, eased_to, eased.total - card.solution.total))
    table = pd.DataFrame(rows, columns=["limit", "eased to", "gain"]).set_index("limit")
    table["gain"] = table["gain"].astype(float).clip(lower=0)
    return table.sort_values("gain", ascending=False, kind="stable")


def _gains_from_minutes(card: Card) -> Iterator[tuple[str, str, float]]:
    """For each player who is at his limit: his extra profit from more, at the card's own prices."""
    rules = card.rules
    if rules.equal_time:
        return
    unit = card.worth.spread

    def profits(most: np.ndarray) -> np.ndarray:
        eased = replace(rules, most=most)
        problems = PlayerProblems(eased, card.worth.in_units_of(unit), COARSE_GRID, True)
        return problems.profits(card.solution.prices.charges) * unit

    gains = profits(rules.most + MORE) - profits(rules.most)
    to_play = card.solution.schedule.sum(axis=1)
    is_at_limit = (rules.situation.minutes + to_play >= rules.most) & ~rules.is_absent
    for player in np.flatnonzero(is_at_limit & (to_play < rules.minutes_left)):
        most = rules.most[player]
        limit = f"{rules.roster.names[player]}: at most {most:g} minutes"
        yield limit, f"{most + MORE:g} minutes", gains[player]


def _easings(rules: Rules) -> Iterator[Easing]:
    yield from _eased_numbers(rules)
    for limit, changes in _rules_to_lift(rules):
        yield Easing(limit, "lifted", changes)


def _eased_numbers(rules: Rules) -> Iterator[Easing]:
    for field, noun in [("min_stint", "Shortest stint"), ("min_rest", "Shortest rest")]:
        least = getattr(rules, field)
        if least > 1:
            yield Easing(f"{noun}: {least} minutes", f"{least - 1}", {field: least - 1})
    upper_limits = {
        "max_stint": "Longest stint",
        "max_substitutions": "Most substitutions",
        "max_stoppages": "Most stoppages",
        "max_at_once": "Most changed at a time",
    }
    for field, noun in upper_limits.items():
        most = getattr(rules, field)
        if most is not None:
            yield Easing(f"{noun}: {most}", f"{most + MORE}", {field: most + MORE})


def _rules_to_lift(rules: Rules) -> Iterator[tuple[str, dict[str, Any]]]:
    game = rules.game
    if game.max_swaps is not None:
        yield f"max_swaps: {game.max_swaps}", {"game": replace(game, max_swaps=None)}
    if game.positions:
        yield "Your positions", {"game": replace(game, positions=None)}
    if game.starters and not rules.is_replanning:
        yield "Your starters", {"game": replace(game, starters=None)}
    if rules.fewest.any():
        yield "Fewest minutes", {"fewest": np.zeros(rules.players)}
    if rules.windows is not None:
        yield "Changes only at set times", {"windows": None}
    if rules.calls or rules.advised_lineups:
        yield (
            "The advice on who plays when",
            {"calls": (), "advised_lineups": (), "in_each_half": ()},
        )
    lifted = {
        "equal_time": ("Equal time", False),
        "each_half": ("Everyone in each half", False),
        "closers": ("Your closers", ()),
        "out_until_halftime": ("Out until halftime", ()),
        "together": ("Pairs kept together", ()),
        "apart": ("Pairs kept apart", ()),
        "always_one_of": ("Always one of these on", ()),
    }
    for field, (limit, nothing) in lifted.items():
        if getattr(rules, field):
            yield limit, {field: nothing}
