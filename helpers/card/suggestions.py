"""The departures from habit that gain most. Each gives one player part of another's shift."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from .rules_in_force import spans_of
from .search import Search
from .situation import half_start

MOST_SUGGESTIONS = 3
LONGEST = 7
"""The most minutes that one suggestion moves."""
LEAST_GAIN = 0.05
"""In points."""
ALIKE = 2.25
"""The most by which the two players may differ in size. A guard may replace a forward."""


class Suggestion(NamedTuple):
    """A change to the card, and the `points` that it gains, with a 95% interval."""

    text: str
    points: float
    low: float
    high: float

    def __str__(self) -> str:
        return (
            f"Play {self.text}: {self.points:+z.1f} points ({self.low:+z.1f} to {self.high:+z.1f})."
        )


def best_changes(search: Search) -> dict[str, np.ndarray]:
    """The best changes that break no further rule: their words, and the minutes that they flip.

    No player has a part in two, so their points add up.
    """
    schedule = search.schedule
    swaps = dict(_swaps(search))
    changed = schedule ^ np.array([np.zeros_like(schedule), *swaps.values()])
    before, *after = search.worth.by_player(changed).sum(axis=1).round(6)
    worth_with = dict(zip(swaps, after, strict=True))
    allowed = search.excesses(schedule)
    found: dict[str, np.ndarray] = {}
    for text in sorted(swaps, key=worth_with.__getitem__, reverse=True):
        if worth_with[text] < before + LEAST_GAIN or len(found) == MOST_SUGGESTIONS:
            break
        flip = swaps[text]
        is_taken = (schedule != search.schedule)[flip.any(axis=1)].any()
        if not is_taken and (search.excesses(schedule ^ flip) <= allowed).all():
            found[text] = flip
            schedule = schedule ^ flip
    return found


def _swaps(search: Search) -> Iterator[tuple[str, np.ndarray]]:
    """Who could come on for whom: at either end of a shift, for one of about his size."""
    tonight, schedule, times = search.tonight, search.schedule, search.program.times
    names, sizes, game = tonight.roster.names, tonight.roster.sizes, tonight.game
    # Who opens each half and who closes the game are not the card's to question.
    into_half = tonight.clock - [half_start(game, played) for played in tonight.clock]
    to_go = game.length - 1 - tonight.clock
    is_open = (
        tonight.is_free & ~schedule & (np.minimum(into_half, to_go) >= tonight.advice.min_stint)
    )
    for going, first, last in spans_of(schedule):
        is_alike = abs(sizes - sizes[going]) <= ALIKE
        cuts = times[(first < times) & (times < last)]
        for start, stop in [*product([first], cuts), *product([first, *cuts], [last])]:
            if stop - start <= LONGEST:
                when = game.span(tonight.played + start, tonight.played + stop)
                for coming in np.flatnonzero(is_alike & is_open[:, start:stop].all(axis=1)):
                    flip = np.zeros_like(schedule)
                    flip[[int(coming), going], start:stop] = True
                    yield f"{names[coming]} for {names[going]}, {when}", flip
