"""Refuse a problem that will not fit in free memory, before anything is allocated."""

from collections.abc import Iterator
from contextlib import suppress
from math import comb, log10
from pathlib import Path

import psutil

from .endurance import Roster

NEGLIGIBLE_BYTES = 10**7
"""Asking the system about its memory takes longer than solving a problem this small."""
MOST_STATES_IN_FULL = 10**15
"""A message gives a larger number of states as a power of ten."""

# Linux limits a container's memory through control groups, which it shows as folders.
CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
"""A line "number:controller:folder" for each control group that this process is in."""
_GROUP_FILES = {
    # Version 2 of control groups leaves the controller's name empty. Version 1 calls it "memory".
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}
"""The files of a group's limit and usage, and the line of memory.stat that counts cached files."""


class TooLarge(MemoryError, ValueError):
    """The problem was refused before anything was allocated."""

    def __init__(self, size: str) -> None:
        super().__init__(f"{size}: solve for no more than that, or allow fewer lineups.")
        self.size = size
        """The message without its advice."""


def require_memory(roster: Roster, on_court: int, lineups: int, bytes_per_state: float = 4) -> None:
    """Refuse a problem with this many lineups if it will not fit, and say what would.

    The default is the least that any solve needs, which is a float32 for each state.
    """
    states = lineups * roster.levels ** len(roster)
    if states <= NEGLIGIBLE_BYTES / bytes_per_state:
        return
    free = free_bytes()
    states_that_fit = free / bytes_per_state
    if states <= states_that_fit:
        return

    players = on_court
    while comb(players + 1, on_court) * roster.levels ** (players + 1) <= states_that_fit:
        players += 1
    size = f"10^{int(log10(states))} states"
    if states < MOST_STATES_IN_FULL:
        size = f"{states:,} states, which need {states * bytes_per_state / 1e9:,.1f} GB"
    raise TooLarge(
        f"{len(roster)} players make at least {size}; {free / 1e9:.1f} GB is free. "
        f"About {players} players would fit"
    )


def free_bytes() -> int:
    """The least that is left to the machine, to this process's container, and to the process."""
    on_machine = psutil.virtual_memory().available
    least = min([on_machine, *_free_in_containers(), *_free_under_ulimit()])
    return max(least, 0)


def _free_in_containers() -> Iterator[int]:
    """What each Linux control group above this process still allows."""
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
        _, controller, group = line.split(":", 2)
        own_group = Path(controller, group.lstrip("/"))
        for folder in (own_group, *own_group.parents):
            # A group may not be about memory, be outside the container's view, or have no limit.
            with suppress(KeyError, OSError, ValueError):
                yield _free_in_group(CGROUPS / folder, *_GROUP_FILES[controller])


def _free_in_group(folder: Path, limit_file: str, usage_file: str, cached_entry: str) -> int:
    limit = int((folder / limit_file).read_text())
    used = int((folder / usage_file).read_text())
    statistics = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
    # Cached files count as used, but the system drops them when memory is needed.
    return limit - used + int(statistics.get(cached_entry, 0))


def _free_under_ulimit() -> Iterator[int]:
    """What `ulimit -v` and `ulimit -d` still allow, where the system enforces them."""
    process = psutil.Process()
    if hasattr(process, "rlimit"):
        memory = process.memory_info()
        for kind, used in {psutil.RLIMIT_AS: memory.vms, psutil.RLIMIT_DATA: memory.data}.items():
            soft_limit, _ = process.rlimit(kind)
            if soft_limit != psutil.RLIM_INFINITY:
                yield soft_limit - used
