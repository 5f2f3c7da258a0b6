"""The games in which a player belonged to a team. Logs list no rosters, so this is inferred.

A *tenure* is a player's run of games for one team in one season, with none for another between.
"""

import numpy as np
import pandas as pd

from .sides import SLOTS, Sides

LEAGUE_WIDE_SHARE = 0.5
"""If one team is in over this share of a season's games, the logs follow it and not its league."""


def roster_games(sides: Sides) -> pd.DataFrame:
    """team, player and game: a row for each of the team's games during each player's tenures."""
    schedule = _schedule(sides)
    tenures = _tenures(sides, schedule)
    lengths = tenures["last"] - tenures["first"] + 1
    repeated = tenures.loc[tenures.index.repeat(lengths)]
    places = repeated["first"] + repeated.groupby(level=0).cumcount()
    games = schedule.loc[places, ["team", "game"]]
    return games.assign(player=repeated["player"].to_numpy())


def _schedule(sides: Sides) -> pd.DataFrame:
    """Each team's games in order, one team after another. `place` numbers the rows.

    `opener` and `closer` are the places of the team's first and last games of that season.
    """
    season = sides.games["season"]
    schedule = sides.rows[["team", "game"]].drop_duplicates()
    schedule = schedule.sort_values(["team", "game"], ignore_index=True)
    schedule = schedule.assign(place=schedule.index, season=schedule["game"].map(season))

    places = schedule.groupby(["team", "season"])["place"]
    share_of_games = places.transform("size") / schedule["season"].map(season.value_counts())
    largest_share = share_of_games.groupby(schedule["season"]).transform("max")
    return schedule.assign(
        opener=places.transform("min"),
        closer=places.transform("max"),
        is_league_wide=largest_share <= LEAGUE_WIDE_SHARE,
    )


def _tenures(sides: Sides, schedule: pd.DataFrame) -> pd.DataFrame:
    """player, and the `first` and `last` places in the `schedule` of each of his tenures."""
    played = sides.rows.melt(["team", "game"], SLOTS, value_name="player")
    played = played[["team", "game", "player"]].drop_duplicates().merge(schedule)
    played = played.sort_values(["player", "game"], ignore_index=True)

    tenure = played[["player", "season", "team"]]
    first_games = played[(tenure != tenure.shift()).any(axis=1)]
    last_games = played[(tenure != tenure.shift(-1)).any(axis=1)]

    # Someone who is not seen with another team was most likely hurt or unused, so his first tenure
    # goes back to the opener and his last runs to the end. Only a whole league's logs can tell.
    from_opener = ~first_games.duplicated(["player", "season"], keep="first")
    to_closer = ~last_games.duplicated(["player", "season"], keep="last")
    from_opener &= first_games["is_league_wide"]
    to_closer &= last_games["is_league_wide"]
    return pd.DataFrame(
        {
            "player": first_games["player"].to_numpy(),
            "first": np.where(from_opener, first_games["opener"], first_games["place"]),
            "last": np.where(to_closer, last_games["closer"], last_games["place"]),
        }
    )
