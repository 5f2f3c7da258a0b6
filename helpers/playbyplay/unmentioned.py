"""Fill in the players who were on court for a whole period without a mention in its log."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .events import is_personal_foul, rows_of_game, stated
from .oncourt import Court, slots_of
from .schema import Report

FOUL_LIMIT = 6
"""The NBA's, for the feeds that state none."""
_GROUNDS = {
    "inferred": "by the box score's minutes",
    "guessed": "by who ended the last period and who played most",
}


def fill_lineups(court: Court, box_lines: pd.DataFrame, report: Report) -> None:
    """Complete `court.lineups` in place, using the official seconds in `box_lines`, if any."""
    roster = court.roster.merge(box_lines, "left", ["game", "player_id"])
    official = roster[["seconds", "slack"]].to_numpy(float)

    notes = []
    for side, period in np.argwhere(court.in_any_event(np.bitwise_count(court.lineups) < 5)):
        rows = court.rows(period)
        for slot, status in _fill_period(court, side, rows, official):
            name = court.names(rows.start, side, 1 << slot)
            notes.append((rows.start, side, status, f"{name}, {_GROUNDS[status]}"))
    if notes:
        found = pd.DataFrame(notes, columns=["row", "side", "status", "detail"])
        where = court.where(found["row"].to_numpy(), found["side"].to_numpy())
        report.add(where, found["status"], "player with no event in the period", found["detail"])


def _fill_period(
    court: Court, side: int, rows: slice, official: np.ndarray
) -> Iterator[tuple[int, str]]:
    """Add players to one side's period until it has five. Yields each one's slot and status.

    `official` is (roster rows, 2): each player's official seconds, and how far off they may be.
    """
    durations = court.durations
    games = court.events["game"].to_numpy()
    game = games[rows.start]
    whole_game = rows_of_game(games, game)
    team = court.roster[(court.roster["game"] == game) & (court.roster["side"] == side)]
    slots = team["slot"].to_numpy()
    earlier_events = court.events.iloc[whole_game.start : rows.start]
    eligible = ~team["player_id"].isin(_disqualified(earlier_events)).to_numpy()
    lineups = court.lineups[side]

    while True:
        short = np.bitwise_count(lineups[rows]) < 5
        known = np.bitwise_or.reduce(lineups[rows][short])
        available = eligible & ~np.isin(slots, slots_of(known))
        # With nobody known, the log is too thin to guess from, and the game is left out.
        if not (short.any() and available.any() and known):
            return
        on_court = lineups[whole_game, None] & (1 << slots) != 0  # (events, players)
        played = durations[whole_game] @ on_court
        to_fill = durations[rows] @ short
        seconds, slack = official[team.index].T
        unaccounted = seconds - played
        has_the_time = available & (unaccounted > to_fill - slack)
        if has_the_time.any():
            misfit = np.abs(unaccounted - to_fill)
            slot = int(np.where(has_the_time, misfit, np.inf).argmin())
            status = "inferred"
        else:
            ended_last_period = on_court[max(len(earlier_events) - 1, 0)]
            # The share of the game is at most 1, so it only breaks ties.
            preference = ended_last_period + played / durations[whole_game].sum()
            slot = int(np.where(available, preference, -1).argmax())
            status = "guessed"
        lineups[rows] |= np.where(short, 1 << slot, 0)
        yield slot, status


def _disqualified(events: pd.DataFrame) -> list[str]:
    """The ids of the players who foul out or are ejected in these events."""
    fouls = events["id_1"][is_personal_foul(events)].value_counts()
    limit = stated(events, "foul_limit").max()
    ejected = events["id_1"][events["kind"] == "ejection"]
    return [*fouls.index[fouls >= np.nan_to_num(limit, nan=FOUL_LIMIT)], *ejected]
