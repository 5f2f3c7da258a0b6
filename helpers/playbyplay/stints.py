"""From the lineups after every event to one row a stint.

The events are first cut into *runs*, at every change of lineup and every new period. Most runs are
stints. But three substitutions at one stoppage make two runs whose lineups never played, and those
are folded into the stint before them.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .events import AWAY, HOME, is_personal_foul, period_starts, run_starts, totals
from .oncourt import Court
from .possessions import find_possessions
from .schema import COLUMNS, FOULS, NAMES, PLAYERS, POINTS, SIDES, Report
from .scoring import credited_rows

NOT_PLAYS = ["starter", "substitution", "override", "stoppage", "end", "note"]
"""The kinds that a side's count of events leaves out."""


def tabulate(court: Court, free_throws: str, report: Report) -> pd.DataFrame:
    """The stint table. A game in which a side is ever short of five is reported and left out."""
    events = court.events
    in_kept_game = _in_games_with_full_lineups(court, report)
    _report_starters(court, court.first_rows[in_kept_game[court.first_rows]], report)

    opens_period = period_starts(events)
    opens_run = opens_period | run_starts(*court.lineups)
    first_rows = np.flatnonzero(opens_run)
    run_of_event = opens_run.cumsum() - 1
    credited_run = run_of_event[credited_rows(events, free_throws)]
    start, seconds = _run_times(events, first_rows, opens_period)
    runs = pd.DataFrame({"seconds": seconds, **_tallies(events, credited_run, len(first_rows))})

    is_foul = is_personal_foul(events)
    shots_and_fouls = totals(credited_run, (events["worth"] > 0) | is_foul, len(runs))
    played = (seconds > 0) | (shots_and_fouls > 0) | runs[POINTS].any(axis=1).to_numpy()
    kept = in_kept_game[first_rows]

    # The runs on either side of one that never played may have the same ten, and be one stint.
    played_rows = first_rows[kept & played]
    period = opens_period.cumsum()[played_rows]
    opens_stint = np.zeros(len(runs), bool)
    opens_stint[kept & played] = run_starts(period, *court.lineups[:, played_rows])
    # A run that never played joins the stint before it, or its game's first if there is none.
    game_of_run = events["game"].to_numpy()[first_rows]
    is_before_first = pd.Series(opens_stint).groupby(game_of_run).cumsum().to_numpy() == 0
    stint_of_run = opens_stint.cumsum() - 1 + is_before_first
    stint_rows = first_rows[opens_stint]

    fouls = np.flatnonzero(is_foul & in_kept_game)
    foulers = pd.Series(court.players[0, fouls], stint_of_run[credited_run[fouls]])
    games = events[["game_id", "date", "home", "away", "period"]].take(stint_rows)
    columns = {
        **games.reset_index(drop=True),
        "start": start[opens_stint],
        **runs[kept].groupby(stint_of_run[kept]).sum(),
        **_player_columns(court, stint_rows, foulers),
    }
    for column in ("start", "seconds"):
        columns[column] = columns[column].round(2)
    typed = {name: pd.Series(columns[name], dtype=dtype) for name, dtype in COLUMNS.items()}
    return pd.DataFrame(typed, copy=False)


def _in_games_with_full_lineups(court: Court, report: Report) -> np.ndarray:
    """(events,) whether both sides have five on court all through the event's game."""
    sides, periods = np.nonzero(court.in_any_event(np.bitwise_count(court.lineups) != 5))
    lost = court.where(court.first_rows[periods], sides)
    report.add(lost, "left out", "five players not found", "name them in an overrides file")
    return ~court.events["game"].isin(lost["game"]).to_numpy()


def _report_starters(court: Court, first_rows: np.ndarray, report: Report) -> None:
    names = court.roster["player"].to_numpy()
    for side in (HOME, AWAY):
        detail = [", ".join(five) for five in names[court.five(side, first_rows)].tolist()]
        report.add(court.where(first_rows, side), "inferred", "starters of the period", detail)


def _run_times(
    events: pd.DataFrame, first_rows: np.ndarray, opens_period: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(runs,) the seconds from tip-off to each run's start, and (runs,) its length."""
    time, clock, length = events[["time", "clock", "length"]].take(first_rows).to_numpy().T
    period_end = time + clock
    is_first = opens_period[first_rows]
    is_last = np.append(is_first[1:], True)
    start = np.where(is_first, period_end - length, time)
    next_start = np.append(start[1:], 0)
    return start, np.where(is_last, period_end, next_start) - start


def _tallies(events: pd.DataFrame, credited_run: np.ndarray, runs: int) -> dict[str, np.ndarray]:
    """(runs,) each of `schema.TALLIES` and the possessions of each side, by column name.

    A possession counts for the same lineups as the points of the event that ends it.
    """
    ending_rows, possessors = find_possessions(events)
    is_play = ~events["kind"].isin(NOT_PLAYS)
    columns = {}
    for side, name in enumerate(SIDES):
        points = events[f"{name}_points"]
        own = events["side"] == side
        three = own & (events["worth"] == 3)
        free_throw = own & (events["worth"] == 1)
        made = points > 0
        by_event = {
            "points": points,
            "events": own & is_play,
            "threes_made": three & made,
            "threes_tried": three,
            "frees_made": free_throw & made,
            "frees_tried": free_throw,
        }
        for tally, amounts in by_event.items():
            columns[f"{name}_{tally}"] = totals(credited_run, amounts, runs)
        ending_runs = credited_run[ending_rows[possessors == side]]
        columns[f"{name}_possessions"] = np.bincount(ending_runs, minlength=runs)
    return columns


def _player_columns(
    court: Court, stint_rows: np.ndarray, foulers: pd.Series
) -> dict[str, ArrayLike]:
    """Each slot's id, name and fouls. `foulers` has each foul's row of the roster, by its stint."""
    stint_of_foul = foulers.index.to_numpy()
    columns = {}
    for side, name in enumerate(SIDES):
        for slot, players in enumerate(court.five(side, stint_rows).T):
            is_his = players[stint_of_foul] == foulers.to_numpy()
            columns[PLAYERS[name][slot]] = court.roster["player_id"].array.take(players)
            columns[NAMES[name][slot]] = court.roster["player"].array.take(players)
            columns[FOULS[name][slot]] = totals(stint_of_foul, is_his, len(stint_rows))
    return columns
