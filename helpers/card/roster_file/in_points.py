"""A roster in points: from each player's rating, a coach's grades, or a season's statistics."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd

from ...fatigue.leagues import LEAGUES
from ...season import forecast
from ...season.forecast.from_totals import rate_totals
from ...season.forecast.positions import infer_positions
from ...tables import Sheet
from ..rated import RatedRoster
from .players import read_squad
from .season_stats import SeasonStats, in_plain_digits

MAX_RATING = 20
"""Nobody is worth this many points a game, so a larger number is on some other scale."""
GRADES = (1, 10)
AVERAGE_GRADE = 5.5
POINTS_A_GRADE = 1
"""An assumption, which puts 1 and 10 about as far apart as an NBA star and his last reserve."""
SCHOOL_YEARS = ({7, 8}, {9, 10, 11, 12})
"""Those who share a team in a junior high school, and in a high school."""
ASSUMED_SD = 1.5
"""Of a rating that comes with none: about that of a rating from a season of play-by-play."""
FADE_BY_FITNESS = (1.5, 0.5)
"""The multiple of the league's fade that is assumed at the lowest fitness and at the highest."""
MOST_FOULS = 6
"""In a game of any league."""
ASSUMED_LENGTH = 40
"""The minutes in a game, where a table has no count of games to show it."""
MARGIN_SHRINKAGE_GAMES = 4
"""A team's mean margin starts at zero, with the weight of this many games."""
_NAME_AND_POSITION = r"^(.+) ((?:[PS]?[GF]|C))\*?$"
"""As ESPN writes them in one cell."""
_INFERRED_NOTE = " Positions are inferred from box-score counts."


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
    note = "Ratings are points of margin in a whole game, against an average player."
    if sheet.text("position_inferred", blank="").str.casefold().eq("true").any():
        note += _INFERRED_NOTE
    sheet.used.add("player_id")  # It needs no note, since `Forecaster.roster` wrote it.
    return _rated_roster(sheet, SeasonStats(sheet), ratings, note)


def from_grades(sheet: Sheet) -> RatedRoster:
    """The roster in a sheet with the column grade."""
    distinct = set(sheet.numbers("grade"))
    # A coach who wants only equal time gives everyone the same grade.
    if len(distinct) > 1 and any(map(distinct.issubset, SCHOOL_YEARS)):
        raise ValueError(
            f"{sheet.name}, column {sheet.headings['grade']}: every grade is a school year. In "
            f"their place, say how good each player is from 1 to 10, where {AVERAGE_GRADE} is "
            "average. If you did, spread the grades wider."
        )
    ratings = POINTS_A_GRADE * (_read_grades(sheet, "grade") - AVERAGE_GRADE)
    note = (
        f"Each step of a grade is assumed to be worth {POINTS_A_GRADE} point of margin in a whole "
        f"game, and {AVERAGE_GRADE} to be an average player."
    )
    return _rated_roster(sheet, SeasonStats(sheet), ratings, note)


def from_totals(sheet: Sheet, summaries: Sheet, on_court: int) -> RatedRoster:
    """The roster in a sheet of statistics. `summaries` are the rows that are not players."""
    stats = SeasonStats(sheet)
    minutes = stats.minutes
    if not minutes.any() or "points" not in stats.columns:
        filled = ", ".join(sheet.headings[column] for column in sheet.filled_columns)
        raise ValueError(
            f"{sheet.name} has only {filled} filled in. To rate players by their statistics it "
            "needs their minutes and points. Fill in MIN and GP, or MPG and GP; rough minutes "
            "will do. Or give each player a grade from 1 to 10, in a table with no column of "
            "points."
        )
    counts = stats.counts()
    length = _game_length(stats, on_court)
    by_share = (on_court * length * minutes / minutes.sum()).clip(upper=length)
    stats.usual_minutes = stats.usual_minutes.fillna(by_share)
    rated = rate_totals(counts, minutes, stats.usual_minutes, length)

    margin = _team_margin(summaries, stats, counts["points"].sum())
    average = "this team's average player" if margin is None else "its opponents' average player"
    note = (
        f"Ratings are estimated from season totals with weights learnt in the NBA: points of "
        f"margin in a whole game of {length} minutes, against {average}."
    )
    ratings = rated["rating"] + (margin or 0) / on_court
    roster = _rated_roster(sheet, stats, ratings, note, rated["sd"])
    if roster.positions is not None:
        return roster
    parts = pd.Series(roster.names).str.extract(_NAME_AND_POSITION)
    if parts.notna().all(axis=None):
        return replace(roster, names=parts[0], positions=parts[1])
    inferred = infer_positions(counts, minutes)
    if inferred.all():
        return replace(roster, positions=inferred, scale_note=roster.scale_note + _INFERRED_NOTE)
    return roster


def _game_length(stats: SeasonStats, on_court: int) -> int:
    """The league's length of game that best fits the minutes, if someone played in every game."""
    if not stats.games.any():
        return ASSUMED_LENGTH
    played = max(stats.minutes.sum() / on_court / stats.games.max(), stats.usual_minutes.max())
    return min((league.length for league in LEAGUES.values()), key=lambda each: abs(each - played))


def _team_margin(summaries: Sheet, stats: SeasonStats, scored: float) -> float | None:
    """The team's points a game less its opponents', if the table has a row for each."""
    labels = summaries.cells["player"].str.casefold()
    points = in_plain_digits(summaries).numbers(stats.columns["points"], blank=0, bad=0)
    is_opponents = labels.str.contains("opp")
    own = points[labels.str.contains("total") & ~is_opponents]
    others = points[is_opponents]
    if not (stats.games.any() and len(own) == len(others) == 1 and others.any()):
        return None
    # The ratio is the same in totals and by the game. The players' own total checks the rows.
    games = stats.games.max()
    if not np.isclose(own.item(), [scored, scored / games], rtol=0.1).any():
        return None
    return scored * (1 - others.item() / own.item()) / (games + MARGIN_SHRINKAGE_GAMES)


def _rated_roster(
    sheet: Sheet,
    stats: SeasonStats,
    ratings: pd.Series,
    scale_note: str,
    sd: pd.Series | float = ASSUMED_SD,
) -> RatedRoster:
    """A roster with these ratings. The sheet's own sd comes before the one given."""
    squad = read_squad(sheet, stats.usual_minutes)
    errors = _read_up_to(sheet, "sd", MAX_RATING, "points").fillna(sd)
    fitness = None
    if "fitness" in sheet.headings:
        fitness = np.interp(_read_grades(sheet, "fitness", AVERAGE_GRADE), GRADES, FADE_BY_FITNESS)
        scale_note += " Fitness 10 is assumed to halve the fade over a game, and 1 to add half."

    # Fouls a minute are as typed, or else from a season's fouls, or else from those of one game.
    rates = _read_up_to(
        sheet, "foul_rate", 1, "fouls a minute (a game's go under the heading fouls)"
    )
    if stats.minutes.any():
        rates = rates.fillna(forecast.foul_rates(stats.total("fouls"), stats.minutes))
    elif "fouls" in stats.columns and "usual_minutes" in squad:
        fouls = _read_up_to(sheet, stats.columns["fouls"], MOST_FOULS, "fouls a game")
        rates = rates.fillna((fouls / np.maximum(squad["usual_minutes"], 1)).clip(upper=1))
    return RatedRoster(
        **squad,
        ratings=ratings.to_numpy(),
        sd=errors.to_numpy(),
        fitness=fitness,
        foul_rates=rates.to_numpy() if rates.notna().any() else None,
        scale_note=scale_note,
    )


def _read_grades(sheet: Sheet, column: str, blank: float | None = None) -> pd.Series:
    grades = sheet.numbers(column, blank)
    sheet.require(grades.between(*GRADES), column, "must be from 1 to 10, where 10 is the best")
    return grades


def _read_up_to(sheet: Sheet, column: str, most: float, unit: str) -> pd.Series:
    """An optional column's numbers, with NaN for a blank."""
    numbers = sheet.numbers(column, blank=np.nan)
    is_sound = numbers.isna() | numbers.between(0, most)
    sheet.require(is_sound, column, f"must be {unit}, from 0 to {most}")
    return numbers
