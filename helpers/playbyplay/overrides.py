"""The user's corrections. Each row says which five were on court for a team from a clock time on.

A row becomes five events of the kind "override", which `repair` then has to obey.
"""

import numpy as np
import pandas as pd

from ..names import Person, find_player, team_key
from ..tables import Layout, Sheet, read_sheets
from .events import AWAY, HOME, standardize
from .files import Source
from .league_ids import game_ids
from .mishaps import CannotApply
from .spellings import squads

_FIVE = [f"player_{slot}" for slot in range(1, 6)]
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
    players = squads(events, box_lines)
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
    rows = pd.DataFrame(
        {"game_id": game_ids(sheet.text("game_id")), "period": sheet.numbers("period")}
    )
    # Games are read in batches, so a row may be about a game of another batch.
    elsewhere = ~rows["game_id"].isin(events["game_id"].unique())
    openings = events.drop_duplicates(["game", "period"]).set_index(["game_id", "period"])
    rows = rows.join(openings, on=["game_id", "period"])
    sheet.require(elsewhere | rows["game"].notna(), "period", "is not a period of that game")

    typed_team = sheet.text("team").map(team_key)
    is_home = typed_team == rows["home"].map(team_key, na_action="ignore")
    is_away = typed_team == rows["away"].map(team_key, na_action="ignore")
    sheet.require(elsewhere | is_home | is_away, "team", "is not in that game")

    clock = (60 * sheet.minutes("clock", np.nan)).round(2).fillna(rows["length"])
    sheet.require(elsewhere | clock.between(0, rows["length"]), "clock", "is outside the period")
    period_end = rows["time"] + rows["clock"]

    moments = rows[["game", "game_id", "date", "home", "away", "period", "length"]].assign(
        clock=clock,
        time=period_end - clock,
        side_1=np.where(is_home, HOME, AWAY),
        team=rows["home"].where(is_home, rows["away"]),
    )
    moments = moments[~elsewhere]
    five = _player_ids(sheet, moments["team"], players)
    overrides = pd.concat(moments.assign(id_1=five[column]) for column in _FIVE)
    name_of = {player.id: player.spellings[0] for team in players.values() for player in team}
    overrides["name_1"] = overrides["id_1"].map(name_of)
    return overrides.assign(
        kind="override", text="override", worth=0, points=0, home_points=0, away_points=0
    )


def _player_ids(sheet: Sheet, teams: pd.Series, players: dict[str, list[Person]]) -> pd.DataFrame:
    """The ids of the five whom the sheet names, in each of the rows that `teams` has."""
    typed = {column: sheet.text(column) for column in _FIVE}
    five = pd.DataFrame(index=teams.index, columns=_FIVE, dtype="str")
    for row, team in teams.items():
        for column in _FIVE:
            name = typed[column][row]
            try:
                player = find_player(name, players[team])
            except ValueError as error:
                raise sheet.error(row, column, str(error)) from None
            if player.id in five.loc[row].array:
                raise sheet.error(row, column, f"{name!r} is named twice")
            five.at[row, column] = player.id
    return five
