"""Each kind of roster from its rows: by ratings, grades, a season's totals or treadmill times."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...checks import require_number
from ...fatigue import metrics
from ...fatigue.endurance import DEFENSES, Roster
from ...fatigue.value import player_values
from ...game import LEAGUES
from ...season import forecast
from ...season.forecast.team_roster import infer_positions, rate_totals
from ...season.rotations import NAME_SEPARATOR, SUREST
from ...tables import Sheet, key, unguarded
from ..habits import Habit
from ..worth import RatedRoster
from .season_stats import LONGEST_GAME, SeasonStats, find_columns, in_plain_digits

MAX_NAME_LENGTH = 40
"""A longer name would not fit on the printed card."""
_SCHOOL_YEAR = r"(?i) ?\((fr|so|jr|sr|\d\d?th)\.?\)$"
"""As MaxPreps writes it after a name."""
_SHIRT_NUMBER = r"\d{1,3}( ?/ ?\d{1,3})?"
"""One number, or those of the home and away shirts."""
_MEANT_AS_A_NUMBER = r"\d|^[OoIl]+$"
"""A digit, or only letters that look like one. Other text, such as n/a, stands for no number."""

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
_NOT_A_GRADE = "must be from 1 to 10, where 10 is the best"
_TRUE = "(?i)true|wahr|vrai|verdadero|vero|waar|1|yes"
"""As spreadsheets save it."""

TIMES = (*DEFENSES, "recovery")
"""The columns that hold a player's five test times."""
MAX_TEST_MINUTES = 120
"""A longer test time is more likely a number of seconds than of minutes."""
SHRINKAGE_MINUTES = 400
"""Ten games: the weight of what a player's minutes suggest, beside his own measures."""
RATINGS = ("efficiency", "game_score", "win_score")
"""The `metrics` that need no column of their own, because they are computed from BOX_SCORE."""
BOX_SCORE = ("pts", "fgm", "fga", "ftm", "fta", "oreb", "dreb", "ast", "stl", "blk", "tov", "pf")


# What any kind of roster may say of its players


def _read_squad(sheet: Sheet, usual_minutes: pd.Series | float = np.nan) -> dict[str, Any]:
    """The fields of a `Squad` that the sheet gives. `usual_minutes` fill in where it has none."""
    names = _read_names(sheet)
    fewest = _read_limit(sheet, "min_minutes", blank=0)
    most = _read_limit(sheet, "max_minutes", blank=np.inf)
    sheet.require(most >= fewest, "max_minutes", "is below the player's fewest minutes")
    usual = sheet.minutes("usual_minutes", np.nan)
    problem = f"must be a game's, from 0 to {LONGEST_GAME}"
    sheet.require(usual.fillna(0).between(0, LONGEST_GAME), "usual_minutes", problem)
    optional = {
        "numbers": _read_shirt_numbers(sheet),
        "positions": sheet.text("position", blank=""),
        "position_inferred": tuple(sheet.text("position_inferred", "").str.fullmatch(_TRUE)),
        "min_minutes": fewest,
        "max_minutes": most,
    }
    headed = {*sheet.headings, *(f"{column}s" for column in sheet.headings)}
    given = {field: cells for field, cells in optional.items() if field in headed}
    return {"names": names, "usual_minutes": _if_any(usual.fillna(usual_minutes)), **given}


def _if_any(numbers: pd.Series) -> pd.Series | None:
    return numbers if numbers.count() else None


def _read_names(sheet: Sheet) -> pd.Series:
    typed = unguarded(sheet.text("player"))
    typed = typed.str.replace("’", "'")  # the apostrophe that a keyboard types
    names = typed.str.replace(_SCHOOL_YEAR, "", regex=True)
    names = names.mask(names.duplicated(keep=False), typed)  # The year tells two J. Smiths apart.
    sheet.require(~names.str.contains(r"[\x00-\x1f]"), "player", "holds a control character")
    sheet.require(names.map(key) != "", "player", "is not a name; delete its row")
    sheet.require(~names.str.casefold().duplicated(), "player", "is named twice")
    fits = names.str.len() <= MAX_NAME_LENGTH
    sheet.require(fits, "player", f"is longer than {MAX_NAME_LENGTH} characters")
    return names


def _read_habits(sheet: Sheet, stats: SeasonStats) -> tuple[Habit, ...]:
    """A blank is a habit that is not known, and a name that is no player's is of a deleted row."""
    starts = _read_within(sheet, "start_share", 0, 1, "must be a share, from 0 to 1")
    starts = starts.fillna(stats.start_shares())
    digits = sheet.text("habit", blank="")
    problem = "is not a digit for each minute, in brackets, as the model wrote it. Empty the cell"
    sheet.require(digits.str.fullmatch(r"(\[[0-9]+\])?"), "habit", problem)
    on_court = [tuple(int(digit) / SUREST for digit in cell[1:-1]) for cell in digits]
    others = unguarded(sheet.text("never_with", blank="")).str.replace("’", "'")
    return tuple(map(Habit, starts, on_court, others.str.split(NAME_SEPARATOR).map(tuple)))


def _read_shirt_numbers(sheet: Sheet) -> pd.Series:
    # pandas stores whole numbers as 7.0 if their column has a blank.
    numbers = sheet.cells["number"].str.lstrip("# ").str.removesuffix(".0")
    is_number = numbers.str.fullmatch(_SHIRT_NUMBER)
    if is_number.any():  # Otherwise the column is of something else, such as telephone numbers.
        sheet.used.add("number")
        is_sound = is_number | ~numbers.str.contains(_MEANT_AS_A_NUMBER)
        problem = "is not a shirt's number. Type digits alone, as 10, or as 10/11 for home and away"
        sheet.require(is_sound, "number", problem)
    return numbers.where(is_number, "")


def _read_limit(sheet: Sheet, column: str, blank: float) -> pd.Series:
    """A limit on each player's minutes. `blank` is the limit that an empty cell stands for."""
    minutes = sheet.minutes(column, blank)
    sheet.require(minutes >= 0, column, "is negative")
    is_share = minutes.between(0, 1, inclusive="neither")
    sheet.require(~is_share, column, "is under a minute; give minutes, not a share of the game")
    return minutes


def _read_within(
    sheet: Sheet, column: str, least: float, most: float, problem: str, blank: Any = np.nan
) -> pd.Series:
    """A column's numbers. A blank is NaN, unless `blank` fills it or, as None, forbids it."""
    numbers = sheet.numbers(column, blank)
    sheet.require(numbers.fillna(least).between(least, most), column, problem)
    return numbers


# In points


def in_points(sheet: Sheet, summaries: Sheet, on_court: int) -> RatedRoster:
    """The roster by its ratings, statistics or grades. `summaries` are the rows of no player."""
    stats = SeasonStats(sheet)
    if "rating" in sheet.headings:
        return _rated_roster(sheet, stats, *_from_ratings(sheet))
    # Statistics come before grades because a school's table has a grade too: the player's year.
    if "points" in find_columns(sheet.headings):
        return _from_totals(sheet, stats, summaries, on_court)
    if "grade" in sheet.headings:
        return _rated_roster(sheet, stats, *_from_grades(sheet))
    if sheet.headings.keys() & {*TIMES, "value"}:
        raise ValueError(
            f"{sheet.name} needs a column headed value, or a row named weights, together with the "
            f"treadmill times {', '.join(TIMES)}. For a card without them, rate the players in one "
            "column: head it grade if it runs from 1 to 10, or rating if it is in points a game."
        )
    note = "The roster rates nobody, so all its players are taken to be equally good."
    return _rated_roster(sheet, stats, np.zeros(len(sheet.cells)), note)


def _from_ratings(sheet: Sheet) -> tuple[pd.Series, str]:
    problem = (
        "is too large to be points a game against an average player. For a scale of your own, "
        "give a grade from 1 to 10 under the heading grade"
    )
    ratings = _read_within(sheet, "rating", -MAX_RATING, MAX_RATING, problem, blank=None)
    if ratings.isin(np.arange(GRADES[1]) + 1).all():
        warnings.warn(
            f"The ratings in {sheet.name} are read as points a game above an average player. "
            "If they are marks out of 10, head the column grade.",
            stacklevel=2,
        )
    sheet.used.add("player_id")  # It needs no note, since `Forecaster.roster` wrote it.
    return ratings, "Ratings are points of margin in a whole game, against an average player."


def _from_grades(sheet: Sheet) -> tuple[pd.Series, str]:
    distinct = set(sheet.numbers("grade"))
    # A coach who wants only equal time gives everyone the same grade.
    if len(distinct) > 1 and any(map(distinct.issubset, SCHOOL_YEARS)):
        raise ValueError(
            f"{sheet.name}, column {sheet.headings['grade']}: the grades look like school years. "
            f"In their place, say how good each player is from 1 to 10, where {AVERAGE_GRADE} is "
            f"average. If you did, subtract {AVERAGE_GRADE} from each and head the column rating."
        )
    note = (
        f"Each step of a grade is assumed to be worth {POINTS_A_GRADE} point of margin in a whole "
        f"game, and {AVERAGE_GRADE} to be an average player."
    )
    grades = _read_within(sheet, "grade", *GRADES, _NOT_A_GRADE)
    return POINTS_A_GRADE * (grades - AVERAGE_GRADE), note


def _from_totals(sheet: Sheet, stats: SeasonStats, summaries: Sheet, on_court: int) -> RatedRoster:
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
        return replace(roster, positions=inferred, position_inferred=(True,) * len(roster))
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
    ratings: pd.Series | np.ndarray,
    scale_note: str,
    sd: pd.Series | float = ASSUMED_SD,
) -> RatedRoster:
    """A roster with these ratings. The sheet's own sd comes before the one given."""
    squad = _read_squad(sheet, stats.usual_minutes)
    errors = _read_within(sheet, "sd", 0, MAX_RATING, f"must be points, from 0 to {MAX_RATING}")
    if "fitness" in sheet.headings:
        grades = _read_within(sheet, "fitness", *GRADES, _NOT_A_GRADE, AVERAGE_GRADE)
        squad["fitness"] = np.interp(grades, GRADES, FADE_BY_FITNESS)
        scale_note += " Fitness 10 is assumed to halve the fade over a game, and 1 to add half."

    # Fouls a minute are as typed, or else from a season's fouls, or else from those of one game.
    problem = "must be fouls a minute, from 0 to 1. A game's go under the heading fouls"
    rates = _read_within(sheet, "foul_rate", 0, 1, problem)
    if stats.minutes.any():
        rates = rates.fillna(forecast.foul_rates(stats.total("fouls"), stats.minutes))
    elif "fouls" in stats.columns and squad["usual_minutes"] is not None:
        problem = f"must be fouls a game, from 0 to {MOST_FOULS}"
        fouls = _read_within(sheet, stats.columns["fouls"], 0, MOST_FOULS, problem)
        rates = rates.fillna((fouls / squad["usual_minutes"].clip(1)).clip(upper=1))
    return RatedRoster(
        **squad,
        habits=_read_habits(sheet, stats),
        ratings=ratings,
        sd=errors.fillna(sd),
        foul_rates=_if_any(rates),
        scale_note=scale_note,
    )


# By treadmill times


def from_test_times(sheet: Sheet, weights: Mapping[str, float] | None) -> Roster:
    """The roster in a sheet with the columns TIMES, and with either values or `weights`."""
    if missing := [column for column in TIMES if column not in sheet.headings]:
        raise ValueError(f"{sheet.name}: found no column headed {', '.join(missing)}.")
    if weights is None:
        squad = _read_squad(sheet)
        high = _read_within(sheet, "value", 0, np.inf, "is negative; values start from 0", None)
    else:
        stats = SeasonStats(sheet)
        squad = _read_squad(sheet, stats.usual_minutes)
        high = _weighted_values(sheet, weights, stats.minutes)
    times = pd.DataFrame({column: sheet.minutes(column) for column in TIMES})
    for column, minutes in times.items():
        in_range = minutes.between(0, MAX_TEST_MINUTES, "right")
        sheet.require(in_range, column, f"must be above 0 and at most {MAX_TEST_MINUTES} minutes")

    # Blanks take the dissertation's two thirds and one third, with Low held at or below Medium.
    medium = sheet.numbers("value_medium", blank=np.nan).fillna(high * 2 / 3)
    low = sheet.numbers("value_low", blank=np.nan).fillna(np.minimum(high / 3, medium))
    sheet.require(medium <= high, "value_medium", "is above the player's value when fresh")
    sheet.require(low <= medium, "value_low", "is above the player's value at Medium")
    values = np.column_stack([high, medium, low])
    return Roster(**squad, values=values, recovery=times.pop("recovery"), exhaustion=times)


def read_weights(row: Sheet, players: Sheet) -> dict[str, float]:
    """The weight of each column, by its heading, from the row named "weights"."""
    row.require(~row.cells["player"].duplicated(), "player", "is the second row of weights")
    # Text over a column of text is a remark. Over numbers it is a mistyped weight, and refused.
    both = replace(row, cells=pd.concat([row.cells, players.cells]))
    return {
        row.headings[column]: row.numbers(column).item()
        for column in row.filled_columns
        if column != "player" and both.numbers(column, blank=np.nan, bad=np.nan).count()
    }


def _weighted_values(sheet: Sheet, weights: Mapping[str, float], minutes: pd.Series) -> pd.Series:
    """Values by the additive model, where a negative weight means that less is better."""
    for name, weight in weights.items():
        require_number(f"The weight of {name}", weight, -np.inf)
    measures = pd.DataFrame({name: _measure(sheet, name) for name in weights})
    if minutes.any():
        measures = _shrunk(measures, minutes)
    signed = pd.Series(weights)
    return player_values(measures * np.sign(signed), signed.abs())


def _shrunk(measures: pd.DataFrame, minutes: pd.Series) -> pd.DataFrame:
    """Each measure moved towards what is usual for the player's minutes in the season.

    What is usual is a straight line in minutes. The team's mean would not do, since it would make
    an average player of everyone who has hardly played.
    """
    line = np.column_stack([np.ones(len(minutes)), minutes - minutes.mean()])
    root_weights = np.sqrt(minutes.to_numpy())[:, None]
    coefficients, *_ = np.linalg.lstsq(line * root_weights, measures * root_weights)
    usual = line @ coefficients
    own_share = minutes / (minutes + SHRINKAGE_MINUTES)
    return usual + (measures - usual).mul(own_share, axis=0)


def _measure(sheet: Sheet, name: str) -> pd.Series:
    """The column of that name, or else the rating of that name."""
    by_heading = {heading: column for column, heading in reversed(sheet.headings.items())}
    column = by_heading.get(name, key(str(name)))
    if f"{column}.2" in sheet.headings:  # how the table reader names a repeated heading
        raise ValueError(f"{sheet.name}: two columns are headed {name}, which has a weight.")
    if column in sheet.headings:
        return sheet.numbers(column)
    if column in RATINGS:
        present = [count for count in BOX_SCORE if count in sheet.headings]
        box = pd.DataFrame({count.upper(): sheet.numbers(count) for count in present})
        try:
            return getattr(metrics, column)(box)
        except ValueError as problem:
            raise ValueError(f"{sheet.name}, for {name}: {problem}") from None
    raise ValueError(f"{sheet.name}: found no column headed {name}, which has a weight.")
