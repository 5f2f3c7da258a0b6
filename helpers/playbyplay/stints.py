"""From lineups after every event to one row a stint."""

import numpy as np
import pandas as pd

from .events import starts
from .oncourt import Court
from .schema import COLUMNS, FOULS, NAMES, PLAYERS, SIDES, Report
from .scoring import credited_rows


def tabulate(court: Court, free_throws: str, report: Report) -> pd.DataFrame:
    """Games in which a side is ever short of five are reported and left out."""
    events = court.events
    short = np.logical_or.reduceat(np.bitwise_count(court.lineups) != 5, court.bounds[:-1], axis=1)
    sides, periods = np.nonzero(short)
    lost = court.where(court.bounds[periods], sides)
    report.add(lost, "left out", "five players not found", "name them in an overrides file")
    whole = ~events["game"].isin(lost["game"]).to_numpy()
    _report_starters(court, court.bounds[:-1][whole[court.bounds[:-1]]], report)

    opens, kind = starts(events["game"], events["period"]), events["kind"]
    cuts = opens | starts(*court.lineups)
    first, stint = np.flatnonzero(cuts), cuts.cumsum() - 1
    ends = (events["time"] + events["clock"]).to_numpy()
    start = np.where(opens, ends - events["length"], events["time"])[first]
    stop = np.where(np.r_[opens[first][1:], True], ends[first], np.r_[start[1:], 0])
    credited = stint[credited_rows(events, free_throws)]
    played = ~kind.isin(["starter", "substitution", "override", "stoppage", "end"])
    sums = {"seconds": stop - start}
    for code, side in enumerate(SIDES):
        own, made = events["side"] == code, events[f"{side}_points"] > 0
        three, free = own & (events["worth"] == 3), own & (events["worth"] == 1)
        tallies = {
            "points": events[f"{side}_points"],
            "events": own & played,
            "threes_made": three & made,
            "threes_tried": three,
            "frees_made": free & made,
            "frees_tried": free,
        }
        sums |= {f"{side}_{k}": np.bincount(credited, v, len(first)) for k, v in tallies.items()}
    table = pd.DataFrame(sums)
    busy = np.bincount(credited, (events["worth"] > 0) | (kind == "foul"), len(first)) > 0
    scored = table[["home_points", "away_points"]].any(axis=1)
    keep = whole[first] & ((stop > start) | busy | scored)

    # Where a lineup that never played is dropped, the stints on either side of it may be one.
    period = opens.cumsum()[first[keep]]
    fresh = np.zeros(len(first), bool)
    fresh[keep] = starts(period, *court.lineups[:, first[keep]])
    merged = (fresh.cumsum() - 1).clip(0)
    table = table[whole[first]].groupby(merged[whole[first]]).sum()
    heads = events[["game_id", "date", "home", "away", "period"]].take(first[fresh])
    columns = {**heads.reset_index(drop=True), **table, "start": start[fresh]}
    fouls = np.flatnonzero((kind == "foul") & whole)
    at, fouler = merged[credited[fouls]], events["id_1"].take(fouls).to_numpy()
    for code, side in enumerate(SIDES):
        for slot, people in enumerate(court.five(code, first[fresh]).T):
            players = court.roster.take(people).reset_index(drop=True)
            columns[PLAYERS[side][slot]] = players["player_id"]
            columns[NAMES[side][slot]] = players["player"]
            his = players["player_id"].to_numpy()[at] == fouler
            columns[FOULS[side][slot]] = np.bincount(at, his, len(people))
    return pd.DataFrame(columns)[list(COLUMNS)].round({"start": 2, "seconds": 2}).astype(COLUMNS)


def _report_starters(court: Court, rows: np.ndarray, report: Report) -> None:
    for side in range(2):
        names = court.roster["player"].to_numpy()[court.five(side, rows)]
        detail = [", ".join(five) for five in names]
        report.add(court.where(rows, side), "inferred", "starters of the period", detail)
