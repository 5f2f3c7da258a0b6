"""Players, lineups and teams rated against the season's average, beside their time on court.

The average is over all the season's players, weighted by their minutes, or over its teams. Where
the games follow one team it is over that team's opponents, since the rest of its league is unseen.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..spells import Spells
from .coverage import followed_team, pooled_teams
from .depth import ON_COURT, UNSIGNED
from .plus_minus import NO_TEAM
from .projection import Projection


def player_table(projection: Projection, spells: Spells, pooled: bool = False) -> pd.DataFrame:
    """By id, for those who played in `spells`: player, minutes and his rating. Best first.

    Those who played only for pooled teams are left out, unless `pooled`.
    """
    seconds = seconds_played(projection, spells)
    left_out = [] if pooled else pooled_teams(projection.current_games)
    players = np.flatnonzero(seconds_played(projection, spells, but_for=left_out))
    design = projection.model.player_design(players, average_player(projection, spells))
    rating = projection.rate_both_ends(design)
    table = pd.DataFrame(
        {
            "player": projection.people.names.iloc[players],
            "minutes": seconds[players] / 60,
        }
    )
    table = table.join(rating.set_axis(table.index))
    return _best_first(table.rename_axis("player_id"), projection)


def lineup_table(projection: Projection, spells: Spells, team: str, most: int) -> pd.DataFrame:
    """The team's `most` used lineups: lineup, minutes, raw and its rating. Best first."""
    people = projection.people
    # `spells` numbers only this season's players, and the projection those of earlier ones too.
    renumbered = people.names.index.get_indexer(spells.units.names.index)
    fives = renumbered[spells.units.players]  # (units, 5)
    seconds = spells.total(spells.seconds)

    units = spells.units.of(team)
    has_nobody_retired = (people.team[fives[units]] != UNSIGNED).all(axis=1)
    units = units[has_nobody_retired]
    most_used_first = np.argsort(-seconds[units], kind="stable")
    units = units[most_used_first[:most]]

    on_court = np.zeros((len(units), len(people)), bool)
    np.put_along_axis(on_court, fives[units], True, axis=1)
    margin = spells.total(spells.delta)[units]
    table = pd.DataFrame(
        {
            "lineup": spells.units.labels(units),
            "minutes": seconds[units] / 60,
            "raw": 60 * projection.game_minutes * margin / seconds[units],
        }
    )
    return _best_first(table.join(rate_lineups(projection, spells, team, on_court)), projection)


def rate_lineups(
    projection: Projection, spells: Spells, team: str, on_court: np.ndarray
) -> pd.DataFrame:
    """The rating of each row of a (lineups, players) mask, with the form of `team`."""
    average_lineup = ON_COURT * average_player(projection, spells)
    teams = projection.people.team_numbers([team] * len(on_court))
    return projection.rate_both_ends(projection.design(on_court - average_lineup, teams))


def team_table(projection: Projection, spells: Spells, playoffs: bool) -> pd.DataFrame:
    """By team of the latest season: wins, losses and its rating in its next game. Best first."""
    teams = np.flatnonzero(projection.games_played)
    names = projection.people.teams[teams].rename("team")
    shares = projection.rotations(projection.next_games(teams, playoffs)).shares
    sides = projection.model.side_design(shares, teams)
    if followed_team(projection.current_games) is None:
        average = sides.mean(axis=0)
    else:
        average_lineup = ON_COURT * np.atleast_2d(average_player(projection, spells))
        average = projection.model.side_design(average_lineup, np.array([NO_TEAM]))
    rating = projection.rate_both_ends(sides - average, playoffs)
    records = projection.model.depth.records
    table = pd.DataFrame({"wins": records.wins[teams], "losses": records.losses[teams]})
    return _best_first(table.join(rating).set_axis(names), projection)


def league_table(projection: Projection, spells: Spells) -> pd.Series:
    """What the games say of their league. `Forecaster.league_estimates` explains each figure."""
    teams = team_table(projection, spells, playoffs=False)
    teams = teams[teams.index != followed_team(projection.current_games)]
    # Ratings are shrunk, so the true strengths differ by the ratings' errors as well.
    spread = np.sqrt(teams["rating"].var(ddof=0) + (teams["sd"] ** 2).mean())
    home_court = projection.model.home_court()
    estimates = {
        "minutes": projection.game_minutes,
        "possessions": projection.current_games["possessions"].mean(),
        "home_court": home_court.mean[0],
        "home_court_sd": np.sqrt(home_court.variance[0]),
        "team_spread": spread,
        "game_noise": projection.model.calibration.noise.sd,
    }
    return pd.Series(estimates)


def average_player(projection: Projection, spells: Spells) -> np.ndarray:
    """(players,) each one's weight in the average player."""
    followed = followed_team(projection.current_games)
    seconds = seconds_played(projection, spells, but_for=[] if followed is None else [followed])
    return seconds / seconds.sum()


def seconds_played(
    projection: Projection, spells: Spells, but_for: Collection[str] = ()
) -> np.ndarray:
    """(players,) each one's time on court in `spells`, or zero if he has since retired.

    His time with the teams in `but_for` is not counted.
    """
    people = projection.people
    is_counted = ~spells.units.teams.isin(but_for)[spells.units.team]
    seconds = spells.units.by_player(spells.total(spells.seconds) * is_counted)
    by_id = seconds.set_axis(spells.units.names.index)
    return np.where(people.team == UNSIGNED, 0, by_id.reindex(people.names.index, fill_value=0))


def _best_first(table: pd.DataFrame, projection: Projection) -> pd.DataFrame:
    """The table in order of its ratings, with their unit."""
    table = table.assign(unit=projection.unit)
    # Players who never parted have equal ratings. Rounding keeps float error from ordering them.
    return table.sort_values("rating", key=lambda rating: -rating.round(6), kind="stable")
