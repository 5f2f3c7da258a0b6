"""Games as they are known before tip-off: who, when, on how much rest, and how late in the season.

A *side* is one team in one game. Sides come in pairs, with the home team first.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...playbyplay.league_ids import CUP_FINAL, REGULAR_SEASON, is_playoff

USUAL_DAYS_APART = 2
"""The days between a team's games, where dates are unknown."""
SEASON_GAMES = 82
RUN_IN = (70, SEASON_GAMES)
"""Between so many games into an NBA season, teams come to rest their best players."""
GIVING_UP = (50, 80)
LOSING_RECORD = 0.425
"""Between so many games into a season, a team that wins less than this share stops trying."""


class Fixtures(NamedTuple):
    """Arrays with an entry for each side."""

    team: np.ndarray  # positions in `History.teams`
    day: np.ndarray
    days_apart: np.ndarray  # from the team's game before; 1 is a back-to-back
    games_before: np.ndarray  # the team's, in this season, but for a cup final
    is_playoff: np.ndarray
    is_at_home: np.ndarray  # on a neutral court, neither side is

    def take(self, sides: slice | np.ndarray) -> "Fixtures":
        """Some of the sides."""
        return Fixtures(*(column[sides] for column in self))

    @property
    def is_back_to_back(self) -> np.ndarray:
        """Whether the team played the day before."""
        return self.days_apart <= 1


def fixtures_of(games: pd.DataFrame, teams: np.ndarray) -> Fixtures:
    """The sides of games in playing order, as in `History.games`. `teams` is (games, 2)."""
    team = teams.ravel()
    season = games["season"].repeat(2).to_numpy()
    is_counted = games["stage"].repeat(2) != CUP_FINAL
    days_apart = games["date"].repeat(2).groupby(team).diff().dt.days
    return Fixtures(
        team=team,
        day=games["day"].to_numpy().repeat(2),
        days_apart=days_apart.fillna(USUAL_DAYS_APART).to_numpy(),
        games_before=(is_counted.groupby([season, team]).cumsum() - is_counted).to_numpy(),
        is_playoff=is_playoff(games["game_id"]).to_numpy().repeat(2),
        is_at_home=at_home(games["neutral"]),
    )


def at_home(is_neutral: pd.Series) -> np.ndarray:
    """(sides,) whether each is on its own court, given whether each game's court is neutral."""
    return np.column_stack([~is_neutral, np.zeros(len(is_neutral), bool)]).ravel()


def home_less_away(by_side: np.ndarray) -> np.ndarray:
    """(games, ...) from (sides, ...)."""
    return np.subtract(by_side[0::2], by_side[1::2], dtype=float)


class Records:
    """Each team's season so far. Arrays have an entry for each team.

    Only an NBA season has a known length, so in no other is it ever late, or over by count.
    """

    def __init__(self, teams: int, is_nba: bool = True) -> None:
        self.is_nba = is_nba
        self.season_games = SEASON_GAMES if is_nba else np.inf
        self.last_day = np.full(teams, -np.inf)
        self.games = np.zeros(teams, int)
        self.wins = np.zeros(teams, int)  # in the regular season
        self.losses = np.zeros(teams, int)
        self.is_in_playoffs = np.zeros(teams, bool)

    @property
    def win_share(self) -> np.ndarray:
        """The share of its regular-season games that each team has won, or a half before any."""
        decided = self.wins + self.losses
        return np.where(decided > 0, self.wins / np.maximum(decided, 1), 0.5)

    def is_next_season(self, fixtures: Fixtures) -> np.ndarray:
        """(sides,) whether a summer lies between that game and the fixture."""
        return fixtures.games_before < self.games[fixtures.team]

    def is_after_season(self, fixtures: Fixtures) -> np.ndarray:
        """(sides,) whether the team's regular season is over."""
        return fixtures.is_playoff | (fixtures.games_before >= self.season_games)

    def lateness(self, fixtures: Fixtures, between: tuple[int, int] = RUN_IN) -> np.ndarray:
        """(sides,) rises from 0 to 1 between so many games into a regular season. 0 after it."""
        is_counted = self.is_nba & ~self.is_after_season(fixtures)
        return np.interp(fixtures.games_before, between, (0, 1)) * is_counted

    def giving_up(self, fixtures: Fixtures) -> np.ndarray:
        """(sides,) from 0 to 1, how far a losing team is from having anything to play for."""
        is_losing = self.win_share[fixtures.team] < LOSING_RECORD
        return is_losing * ~self.is_next_season(fixtures) * self.lateness(fixtures, GIVING_UP)

    def update(
        self, season: int, fixtures: Fixtures, margin: np.ndarray, stage: np.ndarray
    ) -> None:
        """Add a day's games, with the day their `season` opened and the home teams' `margin`."""
        if fixtures.day[0] == season:
            self.wins[:] = 0
            self.losses[:] = 0
        margin = margin * (stage == REGULAR_SEASON)
        own_margin = np.column_stack([margin, -margin]).ravel()
        np.add.at(self.wins, fixtures.team, own_margin > 0)
        np.add.at(self.losses, fixtures.team, own_margin < 0)
        # A cup final is none of the 82, but a team that is seen only there has begun its season.
        is_counted = stage.repeat(2) != CUP_FINAL
        self.games[fixtures.team] = np.maximum(fixtures.games_before + is_counted, 1)
        self.last_day[fixtures.team] = fixtures.day
        self.is_in_playoffs[fixtures.team] = fixtures.is_playoff
