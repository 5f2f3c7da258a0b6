"""Planning with advice, which gives way wherever it leaves no card that keeps the coach's rules."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .constraints import any_schedule, find_schedule, may_hold
from .rules_in_force import RulesInForce
from .search import LIGHT_EFFORT, Effort, Solution, optimize
from .worth import Worth

FIRST_FOUND = LIGHT_EFFORT._replace(takes_any=True)
FEW_WINDOWS = 8
"""With up to this many chances to substitute, the integer program is quick to find a schedule."""


class Option(NamedTuple):
    """One way to follow a piece of advice."""

    changes: dict[str, Any]
    """To the rules. A tuple is added to what is there, and anything else replaces it."""
    note: str = ""
    """What the coach should be told, if this is not the advice as it stands."""


class Piece(NamedTuple):
    """A piece of advice, with the ways to follow it from best to worst."""

    name: str
    options: list[Option]

    @classmethod
    def of(cls, name: str, **changes: Any) -> "Piece":
        """Advice that can be followed in only one way."""
        return cls(name, [Option(changes)])


class Plan(NamedTuple):
    """The rules with the advice that was kept, their best schedule, and what had to give way."""

    rules: RulesInForce
    solution: Solution
    notes: list[str]


class _Kept(NamedTuple):
    """Some advice, by name, and a schedule that keeps it, once there is one."""

    options: dict[str, Option]
    schedule: np.ndarray | None


def plan_with_advice(rules: RulesInForce, pieces: list[Piece], worth: Worth) -> Plan:
    """Keep all the `pieces` if possible, and otherwise the earlier before the later.

    If the coach's own `rules` cannot all hold, a ValueError names those that clash.
    """
    options = _best_options(pieces)
    advised = _following(rules, options)
    solution = optimize(advised, worth, Effort()) if may_hold(advised) else None
    if solution is None:
        options, known = _extended(rules, worth, _Kept({}, None), pieces)
        advised = _following(rules, options)
        solution = optimize(
            advised, worth, Effort(), any_schedule(rules) if known is None else known
        )
        assert solution is not None

    notes = [option.note for option in options.values() if option.note]
    dropped = [piece.name for piece in pieces if piece.name not in options]
    if dropped:
        notes.append(
            f"With this squad and your rules, the card does without: {'; '.join(dropped)}."
        )
    return Plan(advised, solution, notes)


def _extended(rules: RulesInForce, worth: Worth, kept: _Kept, pieces: list[Piece]) -> _Kept:
    """`kept`, with those of the `pieces` that fit. Halving the list soon finds the others."""
    trials = [_best_options(pieces)]
    if len(pieces) == 1:
        trials = [{pieces[0].name: option} for option in pieces[0].options]
    for trial in trials if pieces else []:
        found = _some_schedule(_following(rules, kept.options | trial), worth)
        if found is not None:
            return _Kept(kept.options | trial, found)
    if len(pieces) > 1:
        middle = len(pieces) // 2
        for half in (pieces[:middle], pieces[middle:]):
            kept = _extended(rules, worth, kept, half)
    return kept


def _some_schedule(rules: RulesInForce, worth: Worth) -> np.ndarray | None:
    """A legal schedule, if one is easily found. Proving that there is none could take minutes."""
    if not may_hold(rules):
        return None
    if rules.is_window.sum() <= FEW_WINDOWS:
        return find_schedule(rules)
    solution = optimize(rules, worth, FIRST_FOUND)
    return solution.schedule if solution else None


def _best_options(pieces: list[Piece]) -> dict[str, Option]:
    return {piece.name: piece.options[0] for piece in pieces}


def _following(rules: RulesInForce, options: dict[str, Option]) -> RulesInForce:
    changes: dict[str, Any] = {}
    for option in options.values():
        for field, value in option.changes.items():
            changes[field] = changes.get(field, ()) + value if isinstance(value, tuple) else value
    return replace(rules, **changes)
