"""How well some games cover their teams: a whole league, a conference, or one team's season."""

import numpy as np
import pandas as pd

from ..spells import find_spells

FEW_GAMES = 3
FEW_GAMES_SHARE = 0.25
"""A team is hardly seen if it has at most so many games, and this share of the most seen team's."""


def followed_team(games: pd.DataFrame) -> str | None:
    """The team whose season this is, or None if the games are a league's.

    It is the only team in every game. So that a few games of its rivals may be among them, it may
    also be in over half of the games, and in twice as many as any other team.
    """
    seen = games_by_team(games)
    most, next_most = seen.iloc[:2]
    is_alone_in_all = most == len(games) > next_most
    is_far_ahead = most > len(games) / 2 and most >= 2 * next_most
    return seen.index[0] if is_alone_in_all or is_far_ahead else None


def pooled_teams(games: pd.DataFrame) -> pd.Index:
    """The teams that are rated only as teams: a followed team's opponents, or those hardly seen."""
    seen = games_by_team(games)
    if followed_team(games) is not None:
        return seen.index[1:]
    return seen.index[seen <= min(FEW_GAMES, FEW_GAMES_SHARE * seen.max())]


def team_levels(games: pd.DataFrame) -> np.ndarray:
    """(teams, levels) whether each team has a part in each level, of which the last is the pool's.

    Every team has a level of its own. A pooled team also shares one with the other pooled teams
    that its first opponent meets, since each team picks guests of its own class. So a rout of a
    tiny college says that those guests are weak, and little about anyone else.
    """
    sides = games[["home", "away"]].to_numpy()
    first_opponent = pd.Series(sides[:, ::-1].ravel()).groupby(sides.ravel()).first()
    is_pooled = first_opponent.index.isin(pooled_teams(games))
    guests = pd.get_dummies(first_opponent.where(is_pooled))
    return np.column_stack([np.eye(len(guests)), guests, is_pooled])


def is_whole_league(games: pd.DataFrame) -> bool:
    """Whether most of the teams are seen often enough not to be pooled."""
    return len(pooled_teams(games)) < len(games_by_team(games)) / 2


def games_by_team(games: pd.DataFrame) -> pd.Series:
    """Each team's number of games, most first. `games` has a row for each, with home and away."""
    return pd.concat([games["home"], games["away"]]).value_counts()


def average_margins(stints: pd.DataFrame) -> pd.Series:
    """Each team's mean final margin, best first, and in alphabetical order where level."""
    margins = find_spells(stints).records()["margin"]
    return margins.sort_values(ascending=False, kind="stable")
