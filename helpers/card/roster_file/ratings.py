"""A roster in points, from each player's rating or from a coach's grade."""

import warnings

import numpy as np
import pandas as pd

from ...season import forecast
from ...tables import Sheet
from ..rated import RatedRoster
from .season_stats import SeasonStats
from .squad import read_squad

MAX_RATING = 20
"""Nobody is worth this many points a game, so a larger number is on some other scale."""
GRADES = (1, 10)
AVERAGE_GRADE = 5.5
POINTS_A_GRADE = 1
"""An assumption, which puts 1 and 10 about as far apart as an NBA star and his last reserve."""
ASSUMED_SD = 1.5
"""Of a rating that comes with none: about that of a rating from a season of play-by-play."""
FADE_BY_FITNESS = (1.5, 0.5)
"""The multiple of the league's fade that is assumed at the lowest fitness and at the highest."""
_FITNESS_NOTE = "Fitness 10 is assumed to halve the fade over a game, and 1 to add half."
MOST_FOULS = 6
"""In a game of any league."""
INFERRED_NOTE = "Positions are inferred from box-score counts."


def from_ratings(sheet: Sheet, stats: SeasonStats) -> RatedRoster:
    """The roster in a sheet with the column rating."""
    ratings = sheet.numbers("rating")
    sheet.require(
        ratings.abs() <= MAX_RATING,
        "rating",
        "is too large to be points a game against an average player. For a scale of your own, "
        "give a grade from 1 to 10 under the heading grade",
    )
    if ratings.isin(range(GRADES[0], GRADES[1] + 1)).all():
        warnings.warn(
            f"The ratings in {sheet.name} are read as points a game above an average player. "
            "If they are marks out of 10, head the column grade.",
            stacklevel=2,
        )
    note = "Ratings are points of margin in a whole game, against an average player."
    if sheet.cells["position_inferred"].str.casefold().eq("true").any():
        note += f" {INFERRED_NOTE}"
    return rated_roster(sheet, stats, ratings, note)


def from_grades(sheet: Sheet, stats: SeasonStats) -> RatedRoster:
    """The roster in a sheet with the column grade."""
    ratings = POINTS_A_GRADE * (_read_grades(sheet, "grade") - AVERAGE_GRADE)
    note = (
        f"Each step of a grade is assumed to be worth {POINTS_A_GRADE} point of margin in a whole "
        f"game, and {AVERAGE_GRADE} to be an average player."
    )
    return rated_roster(sheet, stats, ratings, note)


def rated_roster(
    sheet: Sheet,
    stats: SeasonStats,
    ratings: pd.Series,
    scale_note: str,
    sd: pd.Series | float = ASSUMED_SD,
    usual_minutes: pd.Series | None = None,
) -> RatedRoster:
    """A roster with these ratings. The sheet's own sd and usual minutes come before those given."""
    squad = read_squad(sheet, stats.usual_minutes if usual_minutes is None else usual_minutes)
    errors = sheet.numbers("sd", blank=np.nan).fillna(sd)
    sheet.require(errors.between(0, MAX_RATING), "sd", f"must be from 0 to {MAX_RATING} points")
    fitness = None
    if "fitness" in sheet.headings:
        fitness = np.interp(_read_grades(sheet, "fitness", AVERAGE_GRADE), GRADES, FADE_BY_FITNESS)
        scale_note += f" {_FITNESS_NOTE}"
    return RatedRoster(
        **squad,
        ratings=ratings.to_numpy(),
        sd=errors.to_numpy(),
        fitness=fitness,
        foul_rates=_read_foul_rates(sheet, stats, squad.get("usual_minutes")),
        scale_note=scale_note,
    )


def _read_grades(sheet: Sheet, column: str, blank: float | None = None) -> pd.Series:
    grades = sheet.numbers(column, blank)
    sheet.require(grades.between(*GRADES), column, "must be from 1 to 10, where 10 is the best")
    return grades


def _read_foul_rates(
    sheet: Sheet, stats: SeasonStats, usual_minutes: tuple[float, ...] | None
) -> np.ndarray | None:
    """Fouls a minute: as typed, or else from a season's fouls, or else from those of one game."""
    rates = sheet.numbers("foul_rate", blank=np.nan)
    problem = "must be fouls a minute, from 0 to 1. Fouls a game go under the heading fouls"
    sheet.require(rates.isna() | rates.between(0, 1), "foul_rate", problem)
    column = stats.column("fouls")
    if column and stats.minutes is not None:
        rates = rates.fillna(forecast.foul_rates(stats.total("fouls"), stats.minutes))
    elif column and usual_minutes is not None:
        stats.used.add(column)
        fouls = sheet.numbers(column, blank=np.nan)
        problem = f"must be fouls a game, from 0 to {MOST_FOULS}"
        sheet.require(fouls.isna() | fouls.between(0, MOST_FOULS), column, problem)
        rates = rates.fillna((fouls / np.maximum(usual_minutes, 1)).clip(upper=1))
    return rates.to_numpy() if rates.notna().any() else None
