"""From the lineups after every event to one row a stint.

The events are first cut into *runs*, at every change of lineup and every new period. Most runs are
stints. But three substitutions at one stoppage make two runs whose lineups never played, and those
are folded into the stint before them.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .events import is_personal_foul, period_starts, run_starts, totals
from .oncourt import Court, durations
from .schema import COLUMNS, FOULS, NAMES, PLAYERS, POINTS, SIDES
from .scoring import credited_rows, possession_ends

NOT_PLAYS = ["starter", "substitution", "override", "stoppage", "end", "note"]
"""The kinds that a side's count of events leaves out."""


def tabulate(court: Court, free_throws: str) -> pd.DataFrame:
    """The stint table. `free_throws` is as for `read_season`."""
    events = court.events
    seconds = durations(events)
    credited = credited_rows(events, free_throws)
    stint, first_rows = _cut(court, seconds, credited)
    credited_stint = stint[credited]

    games = events[["game_id", "date", *SIDES, "period"]].take(first_rows).reset_index(drop=True)
    lengths = pd.Series(totals(stint, seconds, len(games)))
    starts = lengths.groupby(games["game_id"]).cumsum() - lengths
    columns = {**games, "start": starts.round(2), "seconds": lengths.round(2)}
    for column, amounts in _tallies(events):
        columns[column] = totals(credited_stint, amounts, len(games))

    fouls = np.flatnonzero(is_personal_foul(events))
    for side, name in enumerate(SIDES):
        for slot, players in enumerate(court.five(side, first_rows).T):
            is_his = players[credited_stint[fouls]] == court.players[0, fouls]
            columns[PLAYERS[name][slot]] = court.roster["player_id"].array.take(players)
            columns[NAMES[name][slot]] = court.roster["player"].array.take(players)
            columns[FOULS[name][slot]] = totals(credited_stint[fouls], is_his, len(games))
    return pd.DataFrame(columns, columns=list(COLUMNS)).astype(COLUMNS)


def _cut(court: Court, seconds: np.ndarray, credited: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(events,) the number of each event's stint, and (stints,) the row at which each begins."""
    events = court.events
    period = period_starts(events).cumsum()
    opens_run = run_starts(period, *court.lineups)
    run = opens_run.cumsum() - 1
    is_play = (events["worth"] > 0) | is_personal_foul(events) | events[POINTS].any(axis=1)
    played = np.union1d(run[seconds > 0], run[credited[is_play]])

    # The runs on either side of one that never played may have the same ten, and be one stint.
    played_rows = np.flatnonzero(opens_run)[played]
    first_rows = played_rows[run_starts(period[played_rows], *court.lineups[:, played_rows])]
    stint = pd.Series(range(len(first_rows)), first_rows).reindex(events.index)
    # What comes before a game's first stint joins that one.
    return stint.groupby(events["game"]).ffill().bfill().to_numpy(int), first_rows


def _tallies(events: pd.DataFrame) -> Iterator[tuple[str, pd.Series | np.ndarray]]:
    """Each column that is a sum over a stint, and how much each event adds to it."""
    possessions = possession_ends(events)
    is_play = ~events["kind"].isin(NOT_PLAYS)
    for side, name in enumerate(SIDES):
        points = events[f"{name}_points"]
        own = events["side"] == side
        yield f"{name}_points", points
        yield f"{name}_events", own & is_play
        yield f"{name}_possessions", possessions[side]
        for shots, worth in (("threes", 3), ("frees", 1)):
            tried = own & (events["worth"] == worth)
            yield f"{name}_{shots}_tried", tried
            yield f"{name}_{shots}_made", tried & (points > 0)
