"""A `Season` from a stint table or from several seasons, and what is known of each of its games."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..names import NBA_TEAMS
from .boxscore import box_with_counts
from .league_ids import LEAGUE_GAME_ID, in_playing_order, stages
from .players import one_name_each
from .schema import (
    EVENT_COLUMNS,
    GAMES,
    SIDES,
    SITUATION_COLUMNS,
    Report,
    Season,
    joined,
    typed,
    with_optional_columns,
)

SeasonLike: TypeAlias = Season | pd.DataFrame | Sequence[Season | pd.DataFrame]
"""What `as_season` takes."""
RULES = ["periods", "period_minutes", "overtime_minutes", "foul_limit"]
FACTS = {
    "date": "datetime64[s]",
    "neutral": "boolean",
    **dict.fromkeys(["league", "stage", "competition"], "str"),
    **dict.fromkeys([*RULES, "final_points", "final_time"], "float64"),
}
"""What a file may state about a game. `periods` are those of regulation. `final_points` are both
teams' together after `final_time` seconds of play, which is early in a file saved during the game.
"""
TIMING = ["date", *RULES, "final_points", "final_time"]
"""The facts that are needed to follow a log."""
LEAGUES = ("nba", "wnba", "fiba", "ncaa_men", "ncaa_women", "high_school")
SHORTEST_HALF = 14 * 60
"""No league plays quarters this long, and halves last from 14 to 20 minutes."""
_SIX_FOULS = ["nba", "wnba"]
_NBA_BUBBLE = ("2020-07-30", "2020-10-11")
"""The NBA played all its games between these days at one site, though its logs name a host."""
_WNBA = "10"


def as_season(source: SeasonLike) -> Season:
    """A Season as it is, a stint table as a Season, or a list of either joined in playing order.

    Dates, possessions and counts that a stint table does not give are missing values.
    """
    if isinstance(source, Season):
        return source
    if isinstance(source, pd.DataFrame):
        return assemble_season(with_optional_columns(source), [])
    if not isinstance(source, list | tuple) or not source:
        raise ValueError(
            "A season must be what read_season or read_stints returns, or a list of those, "
            f"not {source!r:.60}."
        )
    return _join([as_season(part) for part in source])


def assemble_season(
    stints: pd.DataFrame,
    count_tables: list[pd.DataFrame],
    fact_tables: Sequence[pd.DataFrame] = (),
    event_tables: Sequence[pd.DataFrame] = (),
    situation_tables: Sequence[pd.DataFrame] = (),
) -> Season:
    """The Season of a stint table and whatever else is known of its games, with no findings."""
    logs = [events for events in event_tables if len(events)]
    events = pd.concat(logs, ignore_index=True) if logs else pd.DataFrame(columns=EVENT_COLUMNS)
    box = box_with_counts(stints, count_tables)
    games = _game_table(stints, stated_facts(fact_tables))
    situations = joined(situation_tables, SITUATION_COLUMNS)
    return Season(stints, Report().table(), events, box, games, situations)


def with_nba_names(season: Season) -> Season:
    """The season with a name for each team of the NBA that its files give only a code."""
    stints = season.stints
    is_nba = stints["game_id"].isin(season.games.query("competition == 'NBA'")["game_id"])
    names = {f"{side}_name": stints[side].map(NBA_TEAMS).where(is_nba) for side in SIDES}
    return replace(season, stints=stints.fillna(names))


def _join(seasons: list[Season]) -> Season:
    if len(seasons) == 1:
        return seasons[0]
    games = pd.concat(season.stints["game_id"].drop_duplicates() for season in seasons)
    if not games.is_unique:
        repeated = games[games.duplicated()].iat[0]
        raise ValueError(f"Game {repeated!r} is in two of the seasons. Give each game once.")
    whole = assemble_season(
        in_playing_order(one_name_each(pd.concat([season.stints for season in seasons]))),
        [season.box for season in seasons],
        [season.games for season in seasons],
        [season.events for season in seasons],
        [season.situations for season in seasons],
    )
    quality = pd.concat([season.quality for season in seasons], ignore_index=True)
    return replace(whole, quality=quality)


def stated_facts(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The `FACTS` by game id, each from the first table that states it."""
    stated = joined(tables, {"game_id": "str", **FACTS})
    stated[RULES] = stated[RULES].where(stated[RULES] > 0)  # A scorer leaves 0 for "not set".
    return stated.groupby("game_id").first()


def periods_in_regulation(period_seconds: pd.Series) -> pd.Series:
    """Two halves or four quarters, for games whose periods are this long."""
    return pd.Series(np.where(period_seconds >= SHORTEST_HALF, 2, 4), period_seconds.index)


def _game_table(stints: pd.DataFrame, facts: pd.DataFrame) -> pd.DataFrame:
    """`Season.games`. What the `facts` do not state follows from the length of the periods."""
    period_seconds = stints.groupby(["game_id", "period"], sort=False)["seconds"].sum()
    longest_period = period_seconds.groupby("game_id", sort=False).max()
    games = facts.reindex(longest_period.index)
    games["periods"] = games["periods"].fillna(periods_in_regulation(longest_period))
    games["period_minutes"] = games["period_minutes"].fillna((longest_period / 60).round())
    games["league"] = games["league"].fillna(_nearest_league(games))
    by_league = 5 + games["league"].isin(_SIX_FOULS)
    games["foul_limit"] = games["foul_limit"].fillna(by_league)
    first = stints.drop_duplicates("game_id").set_index("game_id").loc[games.index]
    is_nba = (games["league"] == "nba") & first[list(SIDES)].isin(list(NBA_TEAMS)).all(axis=1)
    games.loc[is_nba, "competition"] = "NBA"
    games.loc[games["league"] == "wnba", "competition"] = "WNBA"
    games["stage"] = games["stage"].fillna(stages(games.index.to_series()))
    is_in_bubble = (games["league"] == "nba") & first["date"].between(*_NBA_BUBBLE)
    games["neutral"] = games["neutral"].fillna(is_in_bubble)
    return typed(games.reset_index(), GAMES)


def _nearest_league(games: pd.DataFrame) -> pd.Series:
    """The league whose games are timed most like each of these."""
    minutes = games["periods"] * games["period_minutes"]
    game_id = games.index.to_series().astype("str")
    fits = {
        "wnba": game_id.str.fullmatch(LEAGUE_GAME_ID) & game_id.str.startswith(_WNBA),
        "nba": minutes > 44,
        "high_school": minutes <= 36,
        "ncaa_men": games["periods"] == 2,
    }
    return pd.Series(np.select(list(fits.values()), list(fits), "fiba"), games.index, "str")
