"""The user's corrections. Each row says which five were on court for a team from a clock time on.

A row becomes five events of the kind "override", which `oncourt` then has to obey.
"""

from typing import Any

import numpy as np
import pandas as pd

from ..names import Person, find_player, team_key
from ..tables import Layout, Sheet, read_sheets
from .events import AWAY, HOME, period_starts, standardize
from .files import Source
from .league_ids import game_ids
from .mishaps import CannotApply
from .players import sightings, squads
from .schema import POINTS, SIDES

_FIVE = [f"player_{slot}" for slot in range(1, 6)]
_OF_THE_PERIOD = ["game", "date", *SIDES, "length", "time", "clock"]
LAYOUT = Layout("overrides", ["game_id", "period", "team", *_FIVE], ["clock"], by_hand=True)


def read_overrides(source: Source | None) -> list[Sheet]:
    """The tables of overrides in a source, one for each worksheet."""
    return [] if source is None else read_sheets(source, LAYOUT)


def insert_overrides(
    events: pd.DataFrame, sheets: list[Sheet], box_lines: pd.DataFrame
) -> pd.DataFrame:
    """The events with the overrides of their games, each after the logged events of its moment.

    They may name anyone in the log or in the `box_lines`.
    """
    if not sheets:
        return events
    players = squads(sightings(events, box_lines))
    try:
        overrides = [standardize(_as_events(sheet, events, players)) for sheet in sheets]
    except ValueError as error:
        raise CannotApply(str(error)) from None
    events = pd.concat([events, *overrides]).astype({"game": int, "period": int})
    return events.sort_values(["game", "period", "time"], kind="stable", ignore_index=True)


def require_known_games(sheets: list[Sheet], known: pd.Index) -> None:
    """Refuse an override whose game is not among the `known` ids."""
    for sheet in sheets:
        is_known = game_ids(sheet.text("game_id")).isin(known)
        sheet.require(is_known, "game_id", "is in no log, and only a log can be corrected")


def _as_events(
    sheet: Sheet, events: pd.DataFrame, players: dict[str, list[Person]]
) -> pd.DataFrame:
    """Five events for each of the sheet's rows that is about one of these games."""
    ids = game_ids(sheet.text("game_id"))
    # Games are read in batches, so a row may be about a game of another batch.
    sheet = sheet.only(ids.isin(events["game_id"].unique()))
    openings = events[period_starts(events)].set_index(["game_id", "period"])
    rows = sheet.numbers("period").to_frame("period").join(ids.rename("game_id"))
    rows = rows.join(openings[_OF_THE_PERIOD], on=["game_id", "period"])
    sheet.require(rows["game"].notna(), "period", "is not a period of that game")

    typed_team = sheet.text("team").map(team_key)
    is_home, is_away = (typed_team == rows[side].map(team_key) for side in SIDES)
    sheet.require(is_home | is_away, "team", "is not in that game")
    rows["side_1"] = np.where(is_home, HOME, AWAY)
    rows["team"] = rows["home"].where(is_home, rows["away"])

    clock = (60 * sheet.minutes("clock", np.nan)).round(2).fillna(rows["length"])
    sheet.require(clock.between(0, rows["length"]), "clock", "is outside the period")
    rows = rows.assign(time=rows["time"] + rows["clock"] - clock, clock=clock)
    rows = rows.assign(kind="override", text="override", worth=0, points=0)
    rows[POINTS] = 0

    named = [
        (row, player.id, player.spellings[0])
        for row, team in rows["team"].items()
        for player in _five(sheet, row, players[team])
    ]
    return pd.DataFrame(named, columns=["row", "id_1", "name_1"]).join(rows, on="row")


def _five(sheet: Sheet, row: Any, squad: list[Person]) -> list[Person]:
    """The players whom a row names."""
    five: list[Person] = []
    for column in _FIVE:
        name = sheet.text(column)[row]
        try:
            five.append(find_player(name, squad))
        except ValueError as error:
            raise sheet.error(row, column, str(error)) from None
        if five[-1] in five[:-1]:
            raise sheet.error(row, column, f"{name!r} is named twice")
    return five
