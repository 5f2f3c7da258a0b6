"""What a large problem needs: a check on memory first, and a progress bar while it runs."""

from collections.abc import Iterable
from math import comb, log10
from typing import Any

import psutil
from tqdm.auto import tqdm

from .roster import Roster

LARGE_STATES = 10**7
"""From here on a solver uses float32 where its error allows: half the memory, twice the speed."""
PROGRESS_STATES = 5 * 10**7


class TooLarge(MemoryError, ValueError):
    """The problem was refused before anything was allocated."""


def free_bytes() -> int:
    return psutil.virtual_memory().available


def require_memory(roster: Roster, on_court: int, lineups: int, bytes_per_state: float) -> None:
    """Refuse a problem that will not fit in free memory, and say what would."""
    free = free_bytes()
    room, states = free / bytes_per_state, lineups * roster.levels ** len(roster)
    if states <= room:
        return
    players = on_court
    while min(lineups, comb(players + 1, on_court)) * roster.levels ** (players + 1) <= room:
        players += 1
    size = f"over 10^{log10(states):.0f} states"
    if states < 10**15:
        size = f"{states:,} states, which need {states * bytes_per_state / 1e9:,.1f} GB or more"
    raise TooLarge(
        f"{len(roster)} players make {size}; {free / 1e9:.1f} GB is free. About {players} players "
        f"would fit: try roster.select(roster.best({players})), or allow fewer lineups."
    )


def progress(steps: Iterable[int] | None, states: int, unit: str) -> Any:
    return tqdm(steps, unit=unit, disable=states < PROGRESS_STATES, leave=False)
