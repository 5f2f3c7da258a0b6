"""The rules of a card in a coach's words."""

from collections.abc import Iterator, Sequence

import numpy as np

from .rules import Rules


def rules_in_words(rules: Rules) -> list[str]:
    """A short phrase for each rule that limits anything."""
    return [*_on_changes(rules), *_on_minutes(rules), *_on_players(rules)]


def _on_changes(rules: Rules) -> Iterator[str]:
    if rules.min_stint > 1 and rules.max_stint:
        yield f"stints of {rules.min_stint} to {rules.max_stint} minutes"
    elif rules.min_stint > 1:
        yield f"stints of at least {rules.min_stint} minutes"
    elif rules.max_stint:
        yield f"stints of at most {rules.max_stint} minutes"
    if rules.min_rest > 1:
        yield f"rests of at least {rules.min_rest} minutes"

    substitutions, stoppages = rules.budgets
    more = " more" if rules.is_replanning else ""
    if rules.max_substitutions is not None:
        yield f"at most {substitutions}{more} substitutions"
    if rules.max_stoppages is not None:
        yield f"at most {stoppages}{more} stoppages"
    if rules.game.max_swaps is not None:
        yield f"at most {rules.game.max_swaps} changed at a time, except in breaks"
    elif rules.max_at_once is not None:
        yield f"at most {rules.max_at_once} changed at a time"
    if not rules.is_window.all():
        yield "changes only at set times"


def _on_minutes(rules: Rules) -> Iterator[str]:
    is_available = ~rules.is_absent
    limits = np.unique(rules.most[is_available].clip(max=rules.game.length))
    fewest = rules.fewest[is_available]
    if rules.equal_time:
        yield "equal time"
    elif len(limits) > 1:
        yield "each player's limit on minutes"
    elif limits[0] < rules.game.length:
        yield f"at most {limits[0]:g} minutes each"
    if fewest.any():
        least = fewest[fewest > 0].min()
        yield f"at least {least:g} minutes for {np.count_nonzero(fewest)} players"
    if rules.each_half:
        yield "everyone in each half"
    elif rules.in_each_half:
        yield "the regulars in each half"


def _on_players(rules: Rules) -> Iterator[str]:
    for position, (fewest, most) in (rules.game.positions or {}).items():
        yield f"{fewest} to {most} at {position}"
    yield from (call.name for call in rules.calls)
    yield from (rule.name for rule in rules.advised_lineups)
    yield from (f"{_joined(names)} together" for names in rules.together)
    yield from (f"{_joined(names)} apart" for names in rules.apart)
    yield from (f"always {' or '.join(names)} on" for names in rules.always_one_of)
    if rules.out_until_halftime and rules.halftime:
        yield f"{_joined(rules.out_until_halftime)} out until halftime"
    if rules.game.lineups is not None:
        yield "listed lineups only"
    if rules.closers:
        yield f"{_joined(rules.closers)} on for the last {rules.closing_minutes} minutes"


def _joined(names: Sequence[str]) -> str:
    return " and ".join(names)
