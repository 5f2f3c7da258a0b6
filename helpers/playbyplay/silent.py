"""Players who were on court for a whole period without a mention in its log."""

import numpy as np
import pandas as pd

from .boxscore import CLOCK_SLACK
from .oncourt import Court, slots_of
from .schema import Report

FOUL_LIMIT = 6


def fill(court: Court, official: np.ndarray, report: Report) -> None:
    """Complete `court.lineups` in place. `official` is each roster row's seconds, or NaN."""
    events = court.events
    game, opening = events["game"].to_numpy(), court.bounds[:-1]
    # Each lineup lasts until the next event; a period's first also covers the time before it.
    lasts = events["clock"].to_numpy() - np.r_[events["clock"].to_numpy()[1:], 0]
    lasts[court.bounds[1:] - 1] = events["clock"].to_numpy()[court.bounds[1:] - 1]
    short = np.logical_or.reduceat(np.bitwise_count(court.lineups) < 5, opening, axis=1)
    sizes = court.roster.groupby(["game", "side"]).size()
    kind, actor = events["kind"].to_numpy(), events["id_1"].array
    notes = []
    for side, period in np.argwhere(short):
        rows, lineups = court.rows(period), court.lineups[side]
        whole = slice(*np.searchsorted(game, game[rows.start] + np.arange(2)))
        people = court.person[game[rows.start], side, : sizes.get((game[rows.start], side), 0)]
        slots, past = np.arange(len(people)), slice(whole.start, rows.start)
        ids = court.roster["player_id"].array[people]
        fouls = pd.Series(actor[past][kind[past] == "foul"]).value_counts()
        barred = ids.isin(
            [*fouls.index[fouls >= FOUL_LIMIT], *actor[past][kind[past] == "ejection"]]
        )
        while (gap := np.bitwise_count(lineups[rows]) < 5).any():
            on = (lineups[whole, None] >> slots & 1).astype(bool)
            present = np.bitwise_or.reduce(lineups[rows][gap])
            free = ~barred & ~np.isin(slots, slots_of(present))
            if not free.any() or np.bitwise_count(present) < 3:
                break
            misfit = np.abs(official[people] - lasts[whole] @ on - lasts[rows] @ gap)
            owed = official[people] - lasts[whole] @ on > lasts[rows] @ gap - CLOCK_SLACK
            if (free & owed).any():
                slot = int(np.where(free & owed, misfit, np.inf).argmin())
                status = "inferred", "by the box score's minutes"
            else:
                ended_last = on[max(rows.start - whole.start - 1, 0)]
                likely = ended_last + lasts[whole] @ on / lasts[whole].sum()
                slot = int(np.where(free, likely, -1).argmax())
                status = "guessed", "by who ended the last period and who played most"
            lineups[rows] |= gap * (1 << slot)
            name = court.names(rows.start, side, 1 << slot)
            notes.append((rows.start, side, status[0], f"{name}, {status[1]}"))
    if notes:
        at, sides, statuses, details = map(np.array, zip(*notes, strict=True))
        report.add(court.where(at, sides), statuses, "player with no event in the period", details)
