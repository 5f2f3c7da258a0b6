"""The stopwatch and the memory gauge that every benchmark uses."""

import sys
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

import psutil

Result = TypeVar("Result")


def best_seconds(call: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of `repeats` calls: noise on a busy machine only ever adds time."""
    return min(timeit.repeat(call, number=1, repeat=repeats))


def peak_gigabytes() -> float:
    """The most memory that this process has held so far."""
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e9
    import resource  # Windows has no such module

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024  # Linux counts in kibibytes
    return peak * bytes_per_unit / 1e9


def in_new_process(function: Callable[..., Result], *arguments: object) -> Result:
    """`function(*arguments)`, in a process that holds no memory or cache from earlier work."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
