"""The stopwatch that every benchmark uses."""

import timeit
from collections.abc import Callable


def best_seconds(call: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of `repeats` calls: noise on a busy machine only ever adds time."""
    return min(timeit.repeat(call, number=1, repeat=repeats))
