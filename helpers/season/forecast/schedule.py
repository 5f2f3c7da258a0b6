"""A user's list of coming games, as fixtures."""

import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from ...names import find_team
from ...playbyplay.calendar import mistyped_years
from ...playbyplay.cells import flags
from ...playbyplay.league_ids import EXHIBITIONS, REGULAR_SEASON, stages
from ...playbyplay.schema import SIDES
from ...tables import Layout, Sheet, read_sheets
from .coverage import games_by_team
from .projection import Projection

Games: TypeAlias = str | Path | pd.DataFrame | Sequence[Sequence[str]]
"""A file or table with the columns of `LAYOUT`, or a list of (home, away) pairs."""
LAYOUT = Layout(
    "schedule",
    required=SIDES,
    optional=["date", "neutral", "playoffs", "game_id"],
    aliases={
        **dict.fromkeys(["home_team", "home_neutral", "host"], "home"),
        **dict.fromkeys(["away_team", "road", "road_team"], "away"),
        **dict.fromkeys(["visitor", "visitors", "visitor_team", "visitor_neutral"], "away"),
        **{"game_date": "date", "neutral_site": "neutral", "playoff": "playoffs"},
    },
    by_hand=True,
)
MOST_GAMES = 10_000
SAME_DAY = ["date", "pair"]
"""What makes two games one. A `pair` is the two teams, whichever is at home."""
ONE_DAY = pd.Timedelta(days=1)
MOST_EARLY = 7 * ONE_DAY
"""A played game that the schedule has still to come, within this time, is that same game."""
LEAST_LISTED = 0.75
"""Without dates, a schedule with a smaller share of the games played is not a whole season's."""
LEAST_OVERLAP = 0.9
"""It begins with the log's last games if this share of the two are the same."""
CHANCE_OVERLAP = 2
IN_ORDER_WEIGHT = 1e-6
"""More such games than chance would give outweigh anything but a perfectly even season."""


def read_schedule(games: Games, teams: Collection[str], skip_unmet: bool = False) -> pd.DataFrame:
    """date (NaT if none is given), home, away, neutral and playoffs, with teams as in `teams`.

    Any other team is refused. With `skip_unmet`, its games are left out with a warning.
    """
    if not isinstance(games, str | Path | pd.DataFrame):
        if np.array(games, object).shape[1:] != (2,):
            raise ValueError('Give games as a table, or as pairs such as [("BOS", "DAL")].')
        games = pd.DataFrame(games, columns=list(SIDES))
    sheets = read_sheets(games, LAYOUT)
    sheets = [sheet.only(~stages(sheet.cells["game_id"]).isin(EXHIBITIONS)) for sheet in sheets]
    is_dated = any((sheet.cells["date"] != "").any() for sheet in sheets)
    tables = [_parsed(sheet, teams, is_dated, skip_unmet) for sheet in sheets]
    schedule = pd.concat(tables, ignore_index=True)
    if len(schedule) > MOST_GAMES:
        raise ValueError(f"A schedule has at most {MOST_GAMES:,} games; got {len(schedule):,}.")
    for row, date in mistyped_years(schedule["date"]).items():
        game = _first_game(schedule.loc[[row]])
        warnings.warn(f"The schedule's {game} is taken to be in {date.year}.", stacklevel=3)
        schedule.loc[row, "date"] = date
    is_repeat = schedule.duplicated(["date", *SIDES])
    if is_dated and is_repeat.any():
        raise ValueError(f"The schedule has {_first_game(schedule[is_repeat])} twice.")
    return schedule


def _parsed(sheet: Sheet, teams: Collection[str], is_dated: bool, skip_unmet: bool) -> pd.DataFrame:
    table = _teams(sheet, teams, skip_unmet)
    sheet.require(table["home"] != table["away"], "away", "cannot play itself")
    table.insert(0, "date", sheet.dates("date") if is_dated else pd.NaT)
    for flag in ("neutral", "playoffs"):
        answers = flags(sheet.text(flag, "no").replace(["x", "X"], "yes"))
        sheet.require(answers.notna(), flag, "is not yes or no")
        table[flag] = answers.astype(bool)
    table["playoffs"] |= stages(sheet.cells["game_id"]) != REGULAR_SEASON
    return table.dropna(subset=SIDES)


def _teams(sheet: Sheet, teams: Collection[str], skip_unmet: bool) -> pd.DataFrame:
    """home and away as the season spells them. A team that is skipped is missing."""
    typed = pd.DataFrame({side: sheet.text(side) for side in SIDES}).stack()
    spelt = {}
    unmet = []
    for (row, side), name in typed.drop_duplicates().items():
        try:
            spelt[name] = find_team(name, teams)
        except ValueError as unknown:
            if not skip_unmet:
                raise sheet.error(row, side, str(unknown)) from None
            unmet.append(name)
    if unmet:
        warnings.warn(
            f"The schedule's games with {', '.join(unmet)} are left out, since the log has no "
            "team of such a name.",
            stacklevel=5,
        )
    return typed.map(spelt).unstack().reindex(columns=SIDES)


def _first_game(schedule: pd.DataFrame) -> str:
    game = schedule.iloc[0]
    return f"{game['away']} at {game['home']} on {game['date']:%Y-%m-%d}"


def coming(games: Games, projection: Projection) -> pd.DataFrame:
    """Games as `read_schedule` gives them, none of which may have been played."""
    schedule = read_schedule(games, projection.known.team_spellings)
    played = _matched(schedule.dropna(), projection.season_games, SAME_DAY)
    last_date = projection.last_game["date"]
    is_past = (schedule["date"] < last_date) | schedule.index.isin(played["index"])
    if is_past.any():
        raise ValueError(
            f"{_first_game(schedule[is_past])} is in the past: the model has learnt from games up "
            f"to {last_date:%Y-%m-%d}. Correct the date, or use backtest."
        )
    return schedule


def unplayed(games: Games, projection: Projection) -> pd.DataFrame:
    """The games of a schedule that are still to come, as `read_schedule` gives them."""
    schedule = read_schedule(games, projection.known.team_spellings)
    schedule = schedule.sort_values("date", kind="stable", ignore_index=True)
    played = projection.season_games
    if pd.notna(schedule["date"].min() - projection.last_game["date"]):
        return _unplayed_by_date(schedule, played)
    return schedule if projection.is_season_over else _unplayed_by_pairing(schedule, played)


def _unplayed_by_date(schedule: pd.DataFrame, played: pd.DataFrame) -> pd.DataFrame:
    """A game may be listed under another date. Past games that the log lacks are named."""
    first_date = schedule["date"].min()
    last_date = played["date"].max()
    # A time zone may have moved the schedule's first games to the next day.
    is_earlier = played["date"] < first_date - ONE_DAY
    listed, moved = _find(played[~is_earlier], schedule, SAME_DAY)
    unseen = schedule.drop(listed["index"])
    is_past = unseen["date"] < last_date

    missing = unseen[is_past].drop(moved["index"], errors="ignore")
    if len(missing):
        warnings.warn(
            f"Past games of the schedule that are not in the log count for nothing: "
            f"{len(missing):,}, such as {_first_game(missing)}.",
            stacklevel=4,
        )

    early = moved[(moved["date"] >= last_date) & (moved["date_played"] > first_date)]
    if len(early) >= len(listed) + is_past.sum():
        # The schedule hardly has the games played, so these are teams that meet again.
        return unseen[~is_past]
    unsure = early[early["date"] - early["date_played"] > MOST_EARLY]
    if len(unsure):
        raise ValueError(
            f"The schedule has {_first_game(unsure)}, but lacks a game that those teams have "
            "played. If the two are one game, correct its date. If not, list both."
        )
    return unseen[~is_past].drop(early["index"])


def _unplayed_by_pairing(schedule: pd.DataFrame, played: pd.DataFrame) -> pd.DataFrame:
    """Without dates, a schedule may have none of the games played, the last few, or all of them.

    Where pairings come round again, more than one of those readings may fit. The right one is then
    that which makes the most even season.
    """
    played = played[played["stage"] == REGULAR_SEASON][::-1].reset_index(drop=True)
    listed, swapped = _find(played, schedule, [*SIDES])
    overlap = _overlap(listed, games_by_team(pd.concat([played, schedule])))
    if len(overlap) <= CHANCE_OVERLAP and schedule["date"].isna().all():
        overlap = frozenset()  # A mere list of pairs may well begin with a rematch.
    readings = {frozenset(), overlap}
    if len(listed) >= LEAST_LISTED * len(played):
        readings.add(frozenset([*listed["index"], *swapped["index"]]))

    left, unevenness = [], []
    for rows in readings:
        left.append(schedule.drop(rows))
        season = pd.concat([played, left[-1]])
        by_team, by_pairing = (
            round(games.var(ddof=0), 9)
            for games in (games_by_team(season), season.value_counts([*SIDES]))
        )
        # Where no reading has the teams meet equally often, the order of the games says more.
        is_in_order = rows == overlap and len(rows) > CHANCE_OVERLAP
        unevenness.append((by_team, by_pairing * (IN_ORDER_WEIGHT if is_in_order else 1)))
    if unevenness.count(min(unevenness)) > 1:
        raise ValueError(
            "The schedule may have games that have been played, or only those to come, since the "
            "same teams meet again. Give dates to both it and the season."
        )
    return left[unevenness.index(min(unevenness))]


def _overlap(listed: pd.DataFrame, total: pd.Series) -> frozenset[int]:
    """The rows with which a schedule begins, and the log ends.

    `listed` has its games that the log has too, which is counted from its end. `total` is each
    team's games in both. The cut that leaves those level is best, and then the one that best agrees
    with the order of the log.
    """
    has_team = (listed[[*SIDES]].to_numpy()[:, :, None] == total.index.to_numpy()).any(axis=1)
    is_level = np.ptp(np.vstack([total, -1 * has_team]).cumsum(axis=0), axis=1) == 0
    cuts = np.r_[0, listed["index"] + 1]
    # A game is among the schedule's first n and the log's last n once n passes both its places.
    in_both = np.sort(listed[["index", "index_played"]].max(axis=1)).searchsorted(cuts)
    is_level &= cuts <= 2 * in_both + CHANCE_OVERLAP  # In a small league, many cuts are level.
    best = np.lexsort([in_both - LEAST_OVERLAP * cuts, is_level])[-1]
    return frozenset(listed["index"][:best])


def _find(
    played: pd.DataFrame, schedule: pd.DataFrame, key: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The games that a schedule lists under the same `key`, and others between the same teams."""
    listed = _matched(schedule, played, key)
    # A game outside the regular season, such as a cup final, takes the place of no other.
    others = played[played["stage"] == REGULAR_SEASON].drop(listed["index_played"], errors="ignore")
    return listed, _matched(schedule.drop(listed["index"]), others, ["pair"])


def _matched(schedule: pd.DataFrame, played: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """A schedule's rows beside the played games with the same `key`, each in its turn.

    The columns `index` and `index_played` are their labels.
    """

    def numbered(games: pd.DataFrame) -> pd.DataFrame:
        games = games.reset_index().assign(pair=[*map(frozenset, games[[*SIDES]].to_numpy())])
        return games.assign(turn=games.groupby(key, sort=False).cumcount())

    return numbered(schedule).merge(numbered(played), on=[*key, "turn"], suffixes=("", "_played"))
