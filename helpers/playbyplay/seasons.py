"""A `Season` from whatever stands for one: a stint table alone, or several seasons."""

from collections.abc import Sequence
from typing import TypeAlias

import pandas as pd

from .boxscore import box_with_counts
from .games import game_table, stated_facts
from .league_ids import in_playing_order
from .schema import EVENT_COLUMNS, Report, Season, with_possessions
from .spellings import one_name_each

SeasonLike: TypeAlias = Season | pd.DataFrame | Sequence[Season | pd.DataFrame]
"""What `as_season` takes."""


def as_season(source: SeasonLike) -> Season:
    """A Season as it is, a stint table as a Season, or a list of either joined in playing order.

    Possessions and counts that a stint table does not give are NaN.
    """
    if isinstance(source, Season):
        return source
    if isinstance(source, pd.DataFrame):
        return season_of(with_possessions(source), [])
    if not isinstance(source, list | tuple) or not source:
        raise ValueError(
            "A season must be what read_season or read_stints returns, or a list of those, "
            f"not {source!r:.60}."
        )
    return _join([as_season(part) for part in source])


def season_of(stints: pd.DataFrame, count_tables: list[pd.DataFrame]) -> Season:
    """The Season of stints and counts that came from no log, and so has no events or findings."""
    no_events = pd.DataFrame(columns=EVENT_COLUMNS)
    box = box_with_counts(stints, count_tables)
    return Season(stints, Report().table(), no_events, box, game_table(stints, stated_facts([])))


def _join(seasons: list[Season]) -> Season:
    if len(seasons) == 1:
        return seasons[0]
    games = pd.concat(season.stints["game_id"].drop_duplicates() for season in seasons)
    if not games.is_unique:
        repeated = games[games.duplicated()].iat[0]
        raise ValueError(f"Game {repeated!r} is in two of the seasons. Give each game once.")
    stints = pd.concat([season.stints for season in seasons], ignore_index=True)
    stints = in_playing_order(one_name_each(stints))
    quality = pd.concat([season.quality for season in seasons], ignore_index=True)
    logs = [season.events for season in seasons if len(season.events)]
    events = pd.concat(logs, ignore_index=True) if logs else seasons[0].events
    box = box_with_counts(stints, [season.box for season in seasons])
    facts = stated_facts([season.games for season in seasons])
    return Season(stints, quality, events, box, game_table(stints, facts))
