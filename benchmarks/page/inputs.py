"""Seasons and rosters of a chosen size, written as the files that users would have."""

import io
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.fatigue.endurance import DEFENSES, random_roster

from ..official import V2, checks

GAME_IDS_A_YEAR = 100_000
COHORTS = 5
"""Each repeated season replaces one cohort of the players."""
PLAYER_TYPES = ("4", "5")
"""A V2 log's codes for a home player and a visiting one."""
ROSTER_SEED = 7


def write_logs(folder: Path, games: int) -> None:
    """`logs/` with a file a game, and their dates in `games.csv`, from the 2016-17 logs.

    Past one season the logs repeat a year later, with new ids for a fifth of the players.
    """
    logs = real_logs()
    dates = pd.read_csv(checks() / "game-dates.csv", index_col=0, parse_dates=["GAME_DATE"])
    (folder / "logs").mkdir(parents=True)
    calendar = {}
    for place, (game, log) in enumerate(list(logs.items())[:games]):
        years = len(range(place, games, len(logs)))
        marked = _mark_cohorts(log) if years > 1 else log
        for year in range(years):
            new_id = game + GAME_IDS_A_YEAR * year
            text = _with_new_players(marked, year).replace(str(game), str(new_id))
            (folder / "logs" / f"{new_id:010}.csv").write_text(text, "utf-8")
            calendar[new_id] = dates.at[game, "GAME_DATE"] + pd.DateOffset(years=year)
    pd.Series(calendar, name="GAME_DATE").rename_axis("GAME_ID").to_csv(folder / "games.csv")


def real_logs() -> dict[int, str]:
    """The text of each game's file, in order of game id."""
    logs = {}
    with tarfile.open(checks() / V2) as archive:
        for member in archive:
            file = archive.extractfile(member)
            if file:
                logs[int(Path(member.name).stem)] = file.read().decode()
    return dict(sorted(logs.items()))


def _mark_cohorts(log: str) -> str:
    """The log with a mark such as <3> after each player's id.

    Replacing marks in text is much faster than writing a table for each repeat of the game.
    """
    plays = pd.read_csv(io.StringIO(log), dtype=str)
    for slot in "123":
        is_player = plays[f"PERSON{slot}TYPE"].str[0].isin(PLAYER_TYPES)
        ids = plays.loc[is_player, f"PLAYER{slot}_ID"].astype(int)
        plays.loc[is_player, f"PLAYER{slot}_ID"] = [f"{each}<{each % COHORTS}>" for each in ids]
    return plays.to_csv(index=False, lineterminator="\n")


def _with_new_players(marked: str, year: int) -> str:
    """The log with each mark turned into further digits, once that cohort has been replaced."""
    for cohort in range(COHORTS):
        generation = (year + cohort) // COHORTS
        marked = marked.replace(f"<{cohort}>", f"{generation:03}" if generation else "")
    return marked


def write_rosters(folder: Path, players: int) -> None:
    """A simulated team, as `treadmill.csv` with test times and as `rated.csv` in points."""
    folder.mkdir(parents=True)
    roster = random_roster(players, ROSTER_SEED)
    times = pd.DataFrame(roster.exhaustion, columns=list(DEFENSES))
    times = times.assign(player=roster.names, value=roster.values[:, 0], recovery=roster.recovery)
    times.round(2).to_csv(folder / "treadmill.csv", index=False)

    ratings = np.random.default_rng(ROSTER_SEED).normal(scale=3, size=players)
    rated = pd.DataFrame({"player": roster.names, "rating": ratings})
    rated.round(1).to_csv(folder / "rated.csv", index=False)
