"""The depth chart: what the games so far say of each player's team, role and absences.

Playing time is counted in shares of a game, so a team's players add up to five.
"""

import numpy as np

from .fixtures import Records
from .history import Day

ON_COURT = 5
NEWCOMER_ROLE = 0.3
NEWCOMER_GAMES = 2
"""A role starts at `NEWCOMER_ROLE`, which has the weight of this many games."""
ROLE_MEMORY_DAYS = 250
"""The time over which an earlier game's weight in a role falls to 1/e."""
SHARE_LIMITS = (0.01, 0.98)
"""Shares are turned into odds, which must be positive and finite."""
LATEST_GAME_WEIGHT = 0.1
"""The weight of the team's latest game in a player's attendance."""
NEW_ATTENDANCE = 0.7
"""A player's attendance when he joins a team."""
REGULAR_ROLE = 15 / 48
"""A regular gets at least this share of the games that he plays in, however many he misses."""
RETIRED_DAYS = 730
"""After so long without a game, a player belongs to no team."""
UNSIGNED = -1
"""In place of a player's team, before his first game and once he has retired."""
NEWTON_STEPS = 20
"""Enough for `fill_court` to converge, although it limits each step to a factor of e."""
CLOSE_ENOUGH = 1e-10


def fill_court(
    shares: np.ndarray,
    side: np.ndarray,
    availability: np.ndarray | int = 1,
    places: np.ndarray | int = ON_COURT,
) -> np.ndarray:
    """Rescale the shares that players get if they play, so that each `side` fills its `places`.

    The odds s / (1 − s) of all of a side's shares are multiplied by one factor, which is found by
    Newton's method. So spare minutes go mostly to those who play about half the game, and nobody's
    share is above one. The result is each share times the player's `availability`.
    """
    odds = shares / (1 - shares)
    for _ in range(NEWTON_STEPS):
        scaled = odds / (1 + odds)
        expected = availability * scaled
        shortfall = places - np.bincount(side, expected)[side]
        if np.all(abs(shortfall) < CLOSE_ENOUGH):
            break
        # The slope of the total in the factor's logarithm. A side with no player has none.
        slope = np.bincount(side, expected * (1 - scaled))[side] + 1e-12
        odds = odds * np.exp((shortfall / slope).clip(-1, 1))
    return expected


class DepthChart:
    """Each array has an entry for each player.

    His `role` is his mean share of the games that he played in, less the part `crowding` of what
    he got only because teammates were missing. His `attendance` is a moving average of whether he
    played in his team's games.
    """

    def __init__(self, players: int, teams: int, crowding: float, is_nba: bool = True) -> None:
        self.crowding = crowding
        self.newcomer_games: float = NEWCOMER_GAMES
        self.records = Records(teams, is_nba)
        self.team = np.full(players, UNSIGNED)
        self.role = np.full(players, NEWCOMER_ROLE)
        self.recent_games = np.zeros(players)  # the games behind his role, older ones discounted
        self.latest_share = np.full(players, NEWCOMER_ROLE)  # of the last game that he played in
        self.attendance = np.full(players, NEW_ATTENDANCE)
        self.games_missed = np.zeros(players)  # by his team, since he last played
        self.idle_days = np.zeros(players)

    @property
    def is_regular(self) -> np.ndarray:
        """Whether each player's role is at least `REGULAR_ROLE`."""
        return self.role >= REGULAR_ROLE

    def update(self, day: Day) -> None:
        """Learn from a day's games."""
        side, player = np.nonzero(day.time)
        contested = day.sum_by_player(day.stints.length * ~day.stints.is_garbage_time)
        side_time = np.maximum(contested.sum(axis=1), 1e-9)  # none of it may count
        share = ON_COURT * contested[side, player] / side_time[side]
        self._update_roles(day.days_since_last, side, player, share)

        played = day.time.any(axis=0)
        had_a_game = np.isin(self.team, day.fixtures.team)
        self.attendance += had_a_game * LATEST_GAME_WEIGHT * (played - self.attendance)
        self.games_missed = np.where(played, 0, self.games_missed + had_a_game)
        self.idle_days = np.where(played, 0, self.idle_days + day.days_since_last)

        team = day.fixtures.team[side]
        has_just_joined = self.team[player] != team
        self.attendance[player[has_just_joined]] = NEW_ATTENDANCE
        self.team[player] = team
        self.team[self.idle_days > RETIRED_DAYS] = UNSIGNED
        self.records.update(day.season, day.fixtures, day.margin, day.stage)

    def _update_roles(
        self, days: int, side: np.ndarray, player: np.ndarray, share: np.ndarray
    ) -> None:
        """The three arrays have an entry for each appearance."""
        role = self.role[player]
        due_to_absences = fill_court(role, side) - role
        earned = share - self.crowding * due_to_absences

        self.recent_games *= np.exp(-days / ROLE_MEMORY_DAYS)
        np.add.at(self.recent_games, player, 1)
        step = (earned - role) / (self.recent_games[player] + self.newcomer_games)
        np.add.at(self.role, player, step)
        self.role = self.role.clip(*SHARE_LIMITS)
        self.latest_share[player] = share
