"""A roster in points, from each player's rating or from a coach's grade."""

import warnings

import numpy as np
import pandas as pd

from ...tables import Sheet
from ..rated import RatedRoster
from .squad import read_squad

RATED_COLUMNS = ("sd", "fitness", "foul_rate", "fouls", "position_inferred")
"""The optional columns of a roster in points."""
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
MAX_FOUL_RATE = 1


def from_ratings(sheet: Sheet) -> RatedRoster:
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
    note = "Ratings are as given: points of margin in a whole game, against an average player."
    return rated_roster(sheet, ratings, note)


def from_grades(sheet: Sheet) -> RatedRoster:
    """The roster in a sheet with the column grade."""
    ratings = POINTS_A_GRADE * (_read_grades(sheet, "grade") - AVERAGE_GRADE)
    note = (
        f"Each step of a grade is assumed to be worth {POINTS_A_GRADE} point of margin in a whole "
        f"game, and {AVERAGE_GRADE} to be an average player."
    )
    return rated_roster(sheet, ratings, note)


def rated_roster(sheet: Sheet, ratings: pd.Series, scale_note: str) -> RatedRoster:
    """A roster with these ratings, and with whatever else the sheet says of the players."""
    sd = sheet.numbers("sd", blank=ASSUMED_SD)
    sheet.require(sd.between(0, MAX_RATING), "sd", f"must be from 0 to {MAX_RATING} points")
    fitness = np.interp(_read_grades(sheet, "fitness", AVERAGE_GRADE), GRADES, FADE_BY_FITNESS)
    return RatedRoster(
        **read_squad(sheet),
        ratings=ratings.to_numpy(),
        sd=sd.to_numpy(),
        fitness=fitness if "fitness" in sheet.headings else None,
        foul_rates=_read_foul_rates(sheet),
        scale_note=scale_note,
    )


def _read_grades(sheet: Sheet, column: str, blank: float | None = None) -> pd.Series:
    grades = sheet.numbers(column, blank)
    sheet.require(grades.between(*GRADES), column, "must be from 1 to 10, where 10 is the best")
    return grades


def _read_foul_rates(sheet: Sheet) -> np.ndarray | None:
    rates = sheet.numbers("foul_rate", blank=np.nan)
    per_game = sheet.numbers("fouls", blank=np.nan)
    rates = rates.fillna(per_game / sheet.minutes("usual_minutes", blank=np.nan))
    return rates.to_numpy() if rates.notna().any() else None
