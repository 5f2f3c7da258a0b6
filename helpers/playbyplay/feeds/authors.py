"""The stint table and the list of players that the talk's authors made. Neither has a header.

Their table has a row for every substitution. It holds running totals where ours holds each stint's
own, counts no shots or possessions, and records an overtime as 12 minutes.
"""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from ...tables import decode, file_bytes, tidy, xlsx
from ...tables.text import DELIMITERS, split, top_rows
from ..cells import team_codes
from ..schema import (
    COLUMNS,
    FOUL_COLUMNS,
    ID_COLUMNS,
    NAMES,
    PLAYERS,
    POINTS,
    POSSESSIONS,
    SIDES,
    Report,
    number_players,
    sort_slots,
    validate,
)
from .feed import File

_ROW = re.compile(r"\d{8}(\.0)?,\w+,\w+(,-?\d+(\.0)?){35},*")
"""A date, two teams and 35 numbers."""
_HEADINGS = [
    "date",
    "home",
    "away",
    *ID_COLUMNS,
    "seconds",
    "off",
    "on",
    "off_fouls",
    "on_fouls",
    "home_events",
    "away_events",
    "events",
    "home_score",
    "away_score",
    "margin",
    *FOUL_COLUMNS,
]
"""Our names for all but the last four columns, which are not needed."""
QUARTERS = 4
QUARTER_SECONDS = 720
OVERTIME_SECONDS = 300


def read_players(path: str | Path) -> dict[str, str]:
    """Names by id, from the authors' list: name, id, teams.

    Their list gives one id to two players. A later holder of an id becomes "ID-TEAM".
    """
    lines = decode(Path(path).name, file_bytes(path)).splitlines()
    for delimiter in DELIMITERS:
        names: dict[str, str] = {}
        for row in split(lines, delimiter):
            name, typed_id, *teams = map(tidy, [*row, "", ""])  # A title has too few cells.
            player_id = re.sub(r"\.0+$", "", typed_id)
            if not (name and player_id.isdigit()):
                continue
            first_holder = names.setdefault(player_id, name)
            if name != first_holder:
                codes = pd.Series(" ".join(teams).replace(",", " ").split(), dtype="str")
                names |= dict.fromkeys(player_id + "-" + team_codes(codes), name)
        if names:
            return names
    raise ValueError(f"{Path(path).name} has no rows of a name followed by a numeric id.")


def read_stint_table(file: File, names: dict[str, str], report: Report) -> pd.DataFrame | None:
    """The file as our stint table, or None if it does not hold the authors' table."""
    is_binary = file.name.suffix.lower() in (".parquet", *xlsx.SUFFIXES)
    if is_binary or not isinstance(file.content, bytes):
        return None
    text = decode(file.name.name, file.content)
    for cells, line, delimiter in top_rows(text):
        if _ROW.fullmatch(",".join(map(str.strip, cells))):
            return _translate(_raw_rows(text, line, delimiter, report), names, report)
    return None


def _raw_rows(text: str, first_line: int, delimiter: str, report: Report) -> pd.DataFrame:
    """The rows from `first_line` on, under `_HEADINGS`. Those that lack a number are reported."""
    raw = pd.read_csv(
        io.StringIO(text),
        sep=delimiter,
        header=None,
        skiprows=first_line - 1,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
    )
    raw = raw.iloc[:, : len(_HEADINGS)].set_axis(_HEADINGS, axis=1).dropna(how="all")
    numeric = [column for column in _HEADINGS if column not in SIDES]
    raw[numeric] = raw[numeric].apply(pd.to_numeric, errors="coerce").replace([np.inf], np.nan)
    for row in raw.index[raw.isna().any(axis=1)]:
        report.add(None, "left out", "broken row", f"row {first_line + row} lacks a number")
    raw = raw.dropna().astype(dict.fromkeys(numeric, int))
    return raw.astype(dict.fromkeys(["date", *SIDES, *ID_COLUMNS], "str"))


def _translate(raw: pd.DataFrame, names: dict[str, str], report: Report) -> pd.DataFrame:
    stints = raw.reindex(columns=list(COLUMNS), fill_value=0)
    stints[POSSESSIONS] = np.nan
    for side in SIDES:
        stints[side] = team_codes(raw[side].str.strip())
    game = raw["date"] + stints["home"]
    stints["game_id"] = game
    stints["date"] = pd.to_datetime(raw["date"], format="%Y%m%d")
    recorded_end = raw["seconds"].groupby(game).cumsum()
    _add_times(stints, recorded_end, report)
    for side in SIDES:
        score = raw[f"{side}_score"]
        stints[f"{side}_points"] = score - score.groupby(game).shift(fill_value=0)
        stints[f"{side}_events"] = _own_events(stints, side)
        _name_players(stints, side, names)
    stints[FOUL_COLUMNS] = _own_fouls(raw, game)

    recorded_length = recorded_end.groupby(game).transform("max")
    periods, left_over = divmod(recorded_length, QUARTER_SECONDS)
    partial = (periods < QUARTERS) | (left_over > 0)
    last_rows = stints.loc[partial, ["game_id", "period"]].drop_duplicates("game_id", keep="last")
    report.add(last_rows, "left out", "log stops early", "its seconds are not whole periods")
    played = stints[["seconds", *POINTS, *FOUL_COLUMNS]].any(axis=1)
    return validate(sort_slots(stints[played & ~partial]))


def _add_times(stints: pd.DataFrame, recorded_end: pd.Series, report: Report) -> None:
    """Set `period`, `start` and `seconds`. An overtime's extra time is all in its first row."""
    # A row of no length at a period's end has the lineup of the period that it closes.
    stints["period"] = np.ceil(recorded_end / QUARTER_SECONDS).clip(lower=1)
    overtimes = (stints["period"] - QUARTERS).clip(lower=0)
    end = recorded_end - overtimes * (QUARTER_SECONDS - OVERTIME_SECONDS)
    stints["start"] = end.groupby(stints["game_id"]).shift(fill_value=0)
    stints["seconds"] = end - stints["start"]
    shortened = stints.loc[overtimes > 0, ["game_id", "period"]].drop_duplicates()
    report.add(shortened, "repaired", "overtime recorded as 12 minutes", "shortened to 5")


def _own_events(stints: pd.DataFrame, side: str) -> pd.Series:
    """Each row's events, from a count that runs on until the side substitutes or a period ends."""
    count = stints[f"{side}_events"]
    lineup = stints[["game_id", "period", *PLAYERS[side]]]
    runs_on = (lineup == lineup.shift()).all(axis=1)
    counted_before = count.shift(fill_value=0).where(runs_on, 0)
    return (count - counted_before).clip(lower=0)


def _name_players(stints: pd.DataFrame, side: str, names: dict[str, str]) -> None:
    """Set a side's names, and give the later holder of a shared id his "ID-TEAM"."""
    for slot, name in zip(PLAYERS[side], NAMES[side], strict=True):
        with_team = stints[slot] + "-" + stints[side]
        stints[slot] = with_team.where(with_team.isin(names), stints[slot])
        stints[name] = stints[slot].map(names).fillna(stints[slot])


def _own_fouls(raw: pd.DataFrame, game: pd.Series) -> np.ndarray:
    """(rows, 10) the fouls during each row, from each player's count so far in the game."""
    players, _ = number_players(raw)
    games, _ = pd.factorize(game)
    player_in_game = [np.repeat(games, len(ID_COLUMNS)), players.ravel()]
    so_far = pd.Series(raw[FOUL_COLUMNS].to_numpy().ravel()).groupby(player_in_game).cummax()
    fouls = so_far - so_far.groupby(player_in_game).shift(fill_value=0)
    return fouls.to_numpy().reshape(players.shape)
