"""A roster in points, from a season's statistics pasted from a site."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...fatigue.leagues import LEAGUES
from ...season.forecast.from_totals import rate_totals
from ...season.forecast.positions import infer_positions
from ...tables import Sheet
from ..rated import RatedRoster
from .ratings import INFERRED_NOTE, rated_roster
from .season_stats import SeasonStats

ASSUMED_LENGTH = 40
"""The minutes in a game, where a table has no count of games to show it."""
MARGIN_SHRINKAGE_GAMES = 4
"""A team's mean margin starts at zero, with the weight of this many games."""
_NAME_AND_POSITION = r"^(.+) ((?:[PS]?[GF]|C))\*?$"
"""As ESPN writes them in one cell."""


def from_totals(sheet: Sheet, stats: SeasonStats, summaries: Sheet, on_court: int) -> RatedRoster:
    """The roster in a sheet of players' `stats`. `summaries` are its rows that are not players."""
    minutes = stats.minutes
    if minutes is None or not minutes.any():
        raise ValueError(
            f"{sheet.name}: to rate players by their statistics it needs their minutes: MIN for "
            "the season, or MPG and GP. Rough ones will do. Or give each player a rating, or a "
            "grade from 1 to 10 in a table with no column of points."
        )
    length = _game_length(stats, on_court)
    usual = stats.usual_minutes
    if usual is None:
        usual = (on_court * length * minutes / minutes.sum()).clip(upper=length)
    counts = stats.counts()
    rated = rate_totals(counts, minutes, usual, length)

    margin = _team_margin(summaries, stats)
    average = "this team's average player" if margin is None else "its opponents' average player"
    note = (
        f"Ratings are estimated from season totals with weights learnt in the NBA: points of "
        f"margin in a whole game of {length} minutes, against {average}."
    )
    ratings = rated["rating"] + (margin or 0) / on_court
    roster = rated_roster(_with_position_column(sheet), stats, ratings, note, rated["sd"], usual)
    inferred = infer_positions(counts, minutes)
    if roster.positions is None and (inferred != "").all():
        return replace(roster, positions=tuple(inferred), scale_note=f"{note} {INFERRED_NOTE}")
    return roster


def _game_length(stats: SeasonStats, on_court: int) -> int:
    """The league's length of game that best fits the minutes, if someone played in every game."""
    if stats.games is None or stats.minutes is None or stats.usual_minutes is None:
        return ASSUMED_LENGTH
    played = stats.minutes.sum() / on_court / max(stats.games.max(), 1)
    played = max(played, stats.usual_minutes.max())
    return min((league.length for league in LEAGUES.values()), key=lambda each: abs(each - played))


def _team_margin(summaries: Sheet, stats: SeasonStats) -> float | None:
    """The team's points a game less its opponents', if the table has a row for each."""
    labels = summaries.cells["player"]
    points = SeasonStats(summaries).typed_points
    own = points[labels.str.contains("total", case=False) & ~labels.str.contains("opp", case=False)]
    others = points[labels.str.contains("opp", case=False)]
    if stats.games is None or len(own) != 1 or len(others) != 1:
        return None
    # The ratio is the same in totals and by the game. The players' own total checks the rows.
    scored = stats.counts()["points"].sum()
    games = stats.games.max()
    typed = own.item()
    if not (others.item() > 0 and np.isclose(typed, [scored, scored / games], rtol=0.1).any()):
        return None
    return scored * (1 - others.item() / typed) / (games + MARGIN_SHRINKAGE_GAMES)


def _with_position_column(sheet: Sheet) -> Sheet:
    """The sheet with positions in their own column, if they follow every player's name."""
    parts: pd.DataFrame = sheet.cells["player"].str.extract(_NAME_AND_POSITION)
    if "position" in sheet.headings or parts.isna().any(axis=None):
        return sheet
    cells = sheet.cells.assign(player=parts[0], position=parts[1])
    return replace(sheet, cells=cells, headings=sheet.headings | {"position": "position"})
