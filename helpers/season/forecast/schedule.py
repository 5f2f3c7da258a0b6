"""A user's list of coming games, as fixtures."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from ...names import find_team
from ...playbyplay.schema import SIDES
from ...tables import Layout, Sheet, read_sheets
from ..order import SUMMER_DAYS
from .fixtures import OFF_SEASON_DAYS, USUAL_DAYS_APART, Fixtures, at_home
from .projection import Projection

Games: TypeAlias = str | Path | pd.DataFrame | Sequence[Sequence[str]]
"""A file or table with the columns of `LAYOUT`, or a list of (home, away) pairs."""
LAYOUT = Layout(
    "schedule",
    required=SIDES,
    optional=["date", "neutral", "playoffs"],
    aliases={
        **dict.fromkeys(["home_team", "home_neutral", "host"], "home"),
        **dict.fromkeys(["away_team", "road", "road_team"], "away"),
        **dict.fromkeys(["visitor", "visitors", "visitor_team", "visitor_neutral"], "away"),
        **{"game_date": "date", "neutral_site": "neutral", "playoff": "playoffs"},
    },
    by_hand=True,
)
YES = ("yes", "y", "true", "1", "1.0", "x")
NO = ("", "no", "n", "false", "0", "0.0")
MOST_GAMES = 10_000
GAME_KEY = ["date", *SIDES]


def read_schedule(games: Games, teams: pd.Index, skip_unmet: bool = False) -> pd.DataFrame:
    """date (NaT if none is given), home, away, neutral and playoffs, with teams as in `teams`.

    Any other team is refused. With `skip_unmet`, its games are left out with a warning.
    """
    if not isinstance(games, str | Path | pd.DataFrame):
        if np.ndim(np.array(games, object)) != 2 or len(games[0]) != 2:
            raise ValueError('Give games as a table, or as pairs such as [("BOS", "DAL")].')
        games = pd.DataFrame(games, columns=list(SIDES))
    sheets = read_sheets(games, LAYOUT)
    is_dated = any((sheet.cells["date"] != "").any() for sheet in sheets)
    if skip_unmet:
        sheets = [_among(sheet, teams) for sheet in sheets]
    schedule = pd.concat([_parsed(sheet, teams, is_dated) for sheet in sheets], ignore_index=True)
    if len(schedule) > MOST_GAMES:
        raise ValueError(f"A schedule has at most {MOST_GAMES:,} games; got {len(schedule):,}.")
    is_repeat = schedule.duplicated(GAME_KEY)
    if is_dated and is_repeat.any():
        raise ValueError(f"The schedule has {_first_game(schedule[is_repeat])} twice.")
    return schedule


def _among(sheet: Sheet, teams: pd.Index) -> Sheet:
    """The rows in which both teams are known."""
    typed = pd.DataFrame({side: sheet.text(side) for side in SIDES})
    unmet = []
    for name in typed.stack().unique():
        try:
            find_team(name, teams)
        except ValueError:
            unmet.append(name)
    if unmet:
        warnings.warn(
            f"The schedule's games with {', '.join(unmet)} are left out, since the log has no "
            "team of such a name.",
            stacklevel=4,
        )
    return sheet.only(~typed.isin(unmet).any(axis=1))


def _parsed(sheet: Sheet, teams: pd.Index, is_dated: bool) -> pd.DataFrame:
    table = pd.DataFrame(index=sheet.cells.index)
    table["date"] = sheet.dates("date") if is_dated else pd.NaT
    for side in SIDES:
        table[side] = _teams(sheet, side, teams)
    sheet.require(table["home"] != table["away"], "away", "cannot play itself")
    for flag in ("neutral", "playoffs"):
        typed = sheet.text(flag, "").str.casefold()
        sheet.require(typed.isin([*YES, *NO]), flag, "is not yes or no")
        table[flag] = typed.isin(YES)
    return table


def _teams(sheet: Sheet, side: str, teams: pd.Index) -> pd.Series:
    typed = sheet.text(side)
    spelt = {}
    for row, name in typed.drop_duplicates().items():
        try:
            spelt[name] = find_team(name, teams)
        except ValueError as unknown:
            raise sheet.error(row, side, str(unknown)) from None
    return typed.map(spelt)


def _first_game(schedule: pd.DataFrame) -> str:
    game = schedule.iloc[0]
    return f"{game['away']} at {game['home']} on {game['date']:%Y-%m-%d}"


def _is_played(schedule: pd.DataFrame, projection: Projection) -> np.ndarray:
    """(games,) whether the model has learnt from each. Only a date can show it."""
    played = pd.MultiIndex.from_frame(projection.games[GAME_KEY].dropna())
    return pd.MultiIndex.from_frame(schedule[GAME_KEY]).isin(played)


def unplayed(schedule: pd.DataFrame, projection: Projection) -> pd.DataFrame:
    """The games of a schedule that are still to come. Past ones that the log lacks are named."""
    if days_until(schedule, projection) is None and _is_whole_season(schedule, projection):
        played = _meetings(projection.season_games)
        in_order = schedule.sort_values("date", kind="stable")
        return in_order[~_meetings(in_order).isin(played)]
    unseen = schedule[~_is_played(schedule, projection)]
    is_past = unseen["date"] < projection.date_of(projection.model.day)
    if is_past.any():
        warnings.warn(
            f"Past games of the schedule that are not in the log count for nothing: "
            f"{is_past.sum():,}, such as {_first_game(unseen[is_past])}.",
            stacklevel=3,
        )
    return unseen[~is_past]


def _is_whole_season(schedule: pd.DataFrame, projection: Projection) -> bool:
    """Whether the schedule has every game of an NBA season that is under way."""
    games_by_team = schedule.loc[~schedule["playoffs"], list(SIDES)].stack().value_counts()
    season_games = projection.model.depth.records.season_games
    return (games_by_team == season_games).all() and not projection.is_season_over


def _meetings(games: pd.DataFrame) -> pd.MultiIndex:
    """Each game's home team, its visitors, and the number of their earlier games on that court."""
    earlier = games.groupby(list(SIDES)).cumcount()
    return pd.MultiIndex.from_arrays([games["home"], games["away"], earlier])


def days_until(schedule: pd.DataFrame, projection: Projection) -> int | None:
    """The days from the model's last game to the schedule's first, if both have dates."""
    wait = schedule["date"].min() - projection.date_of(projection.model.day)
    return None if pd.isna(wait) else wait.days


def season_fixtures(schedule: pd.DataFrame, projection: Projection) -> tuple[Fixtures, bool]:
    """The sides of a regular season's `unplayed` games, and whether that season is a new one."""
    wait = days_until(schedule, projection)
    if wait is not None:
        return as_fixtures(schedule, projection), wait > OFF_SEASON_DAYS
    is_over = projection.is_season_over
    fixtures = as_fixtures(schedule, projection, SUMMER_DAYS if is_over else 1)
    if fixtures.games_before.max() >= projection.model.depth.records.season_games:
        warnings.warn(
            f"The schedule takes a team to {fixtures.games_before.max() + 1} games. Unless both "
            "it and the season have dates, list only the games that are left.",
            stacklevel=3,
        )
    return fixtures, is_over


def as_fixtures(schedule: pd.DataFrame, projection: Projection, usual_wait: int = 1) -> Fixtures:
    """The sides of a schedule's games. A team's rest follows from its game before.

    Where dates do not say, the first game is `usual_wait` days after the model's last.
    """
    _require_future(schedule, projection)
    known_wait = days_until(schedule, projection)
    wait = usual_wait if known_wait is None else known_wait
    first_day = projection.model.day + wait

    team = projection.people.team_numbers(schedule[list(SIDES)].to_numpy().ravel())
    days_in = (schedule["date"] - schedule["date"].min()).dt.days.to_numpy().repeat(2)
    sides = pd.DataFrame({"team": team, "day": first_day + days_in})
    by_team = sides.sort_values("day", kind="stable").groupby("team")
    games_first = by_team.cumcount().sort_index().to_numpy()

    day_before = by_team["day"].shift().sort_index().to_numpy()
    if known_wait is not None:
        last_day = projection.model.depth.records.last_day[team]
        day_before = np.where(games_first == 0, last_day, day_before)
    days_apart = (sides["day"] - day_before).fillna(USUAL_DAYS_APART)
    day = sides["day"].fillna(pd.Series(first_day + USUAL_DAYS_APART * games_first))

    games_played = 0 if wait > OFF_SEASON_DAYS else projection.games_played[team]
    return Fixtures(
        team=team,
        day=day.to_numpy(),
        days_apart=days_apart.to_numpy(),
        games_before=games_played + games_first,
        is_playoff=schedule["playoffs"].to_numpy().repeat(2),
        is_at_home=at_home(schedule["neutral"]),
    )


def _require_future(schedule: pd.DataFrame, projection: Projection) -> None:
    last_date = projection.date_of(projection.model.day)
    is_past = (schedule["date"] < last_date) | _is_played(schedule, projection)
    if is_past.any():
        raise ValueError(
            f"{_first_game(schedule[is_past])} is in the past: the model has learnt from games up "
            f"to {projection.games['date'].max():%Y-%m-%d}. Correct the date, or use backtest."
        )
