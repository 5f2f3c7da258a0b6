"""Setting up a what-if: the two teams, who is absent, and where his minutes go."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...checks import listed
from ...names import find_team
from ..spells import competitive_games, find_spells
from .coverage import games_by_team, is_whole_league, pooled_teams
from .forecaster import Forecaster


def average_margins(stints: pd.DataFrame) -> pd.Series:
    """Each team's mean final margin, best first, and in alphabetical order where level."""
    margins = find_spells(stints).records()["margin"]
    return margins.sort_values(ascending=False, kind="stable")


def rank_teams(stints: pd.DataFrame) -> pd.Index:
    """The teams that a report is likeliest to be about, first.

    In a whole league those are the best by margin, unless pooled. Otherwise they are the most seen.
    """
    games = competitive_games(stints).drop_duplicates("game_id")
    teams = average_margins(stints).index
    if is_whole_league(games):
        return teams[np.argsort(teams.isin(pooled_teams(games)), kind="stable")]
    return teams[np.argsort(-games_by_team(games)[teams].to_numpy(), kind="stable")]


def choose_teams(ranked: pd.Index, team: object, opponent: object) -> tuple[str, str]:
    """Two teams as the season spells them. For one that is None, the best left in `ranked`."""
    us = ranked[0] if team is None else find_team(team, ranked)
    them = ranked.drop(us)[0] if opponent is None else find_team(opponent, ranked)
    if them == us:
        raise ValueError(f"{us} cannot play itself: name another opponent.")
    return us, them


def worth_table(model: Forecaster, team: str) -> pd.DataFrame:
    """By id, for the team's next game: player, his availability, and his `worth`. Most first."""
    rotation = model.rotation(team)
    worth = pd.DataFrame([model.worth(player) for player in rotation.index], rotation.index)
    table = rotation[["player", "availability"]].join(worth)
    # Rounding keeps float error from breaking a tie.
    return table.sort_values("points", key=lambda points: -points.round(6), kind="stable")


def most_valuable(model: Forecaster, team: str) -> str:
    """The id of the player whom the team would miss the most, of those who are likely to play."""
    table = worth_table(model, team)
    return (table["availability"] >= table["availability"].median()).idxmax()


def absent_players(model: Forecaster, absent: object, teams: Sequence[str]) -> pd.Series:
    """By id, the names of the `absent` players, or of the first team's most valuable if none.

    Each must play for one of the `teams`.
    """
    names = model.names(listed(absent) or [most_valuable(model, teams[0])], teams)
    people = model.people
    own_teams = people.team[people.names.index.get_indexer(names.index)]
    outsiders = names[~np.isin(own_teams, people.team_numbers(teams))]
    if len(outsiders):
        raise ValueError(f"{outsiders.iloc[0]} plays for neither {' nor '.join(teams)}.")
    return names


def minutes_by_case(cases: dict[str, Forecaster], team: str) -> pd.DataFrame:
    """By name, with a column for each case, the expected minutes of those who get one or more."""
    minutes = pd.DataFrame({case: model.minutes(team) for case, model in cases.items()}).fillna(0)
    minutes = minutes.sort_values(list(cases), ascending=False)
    names = next(iter(cases.values())).people.names
    return minutes[minutes.max(axis=1) >= 1].rename(index=names)
