"""Who will play in a coming game, and for how long.

A depth chart follows each player's team, role and absences. From it a logistic model, with weights
learnt from earlier seasons, gives his *availability*, the chance that he plays. If he does, his
share of the game is his role, or in the playoffs what players of that role got in earlier playoffs.
The shares are then rescaled so that each side's add up to five. A side that is short of minutes
calls up its reserves, and asks little more of its stars.

Games are forecast best from the minutes that count, so a role leaves out garbage time. The minutes
that a user is shown have it put back.
"""

from collections.abc import Iterable, Mapping
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ...playbyplay.calendar import LONG_BREAK_DAYS
from ..replay import Ingredients
from .history import ON_COURT, USUAL_DAYS_APART, Day, Fixtures, History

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
NEED_STEPS = 0.5 ** np.arange(-4, 28)
"""Those of the search for a side's need, which each halve the range that is left."""
GREAT_NEED = 3
"""Beyond this need a side spares nobody, and turns to its doubtful regulars. Were it over 27/8,
a share could overtake a larger one."""
CALL_UP = 1
"""How fast a reserve's log-odds of playing rise with his side's need. Fitted, as a round number, to
who took the minutes of absent regulars in eleven NBA seasons."""

LEAST_AVAILABILITY = 0.02
"""A player who is less likely than this to play has most likely left, and gets no minutes."""
STAYERS = 0.72
"""The share of regulars who are on the same team after a summer. Those who leave are replaced, so
each stands in for his successor. Otherwise one who is known to stay would get their minutes."""
TERM_LIMITS = (0.05, 0.9)
"""Shares beyond these say no more about a player, though their log-odds go on growing."""
LONGEST_ABSENCE = 40
"""Nor does missing more games than this, or his weight would be set by those who have retired."""
LONG_ABSENCE = 20
"""A player keeps his place in his team until he has missed so many games in a row. After that,
few come back."""

Weights = Mapping[str, Mapping[str, float]]
"""By model and term, what was learnt from earlier seasons."""


class DepthChart:
    """Each array but `latest` has an entry for each player.

    His `role` is his mean share of the games that he played in, less the part `crowding` of what
    he got only because teammates were missing. His `attendance` is a moving average of whether he
    played in his team's games.
    """

    def __init__(
        self, history: History, use: Ingredients, newcomer_games: float = NEWCOMER_GAMES
    ) -> None:
        players = len(history.names)
        self.use = use
        self.newcomer_games = newcomer_games
        self.latest = history.fixtures[:1].repeat(len(history.teams))  # each team's last game
        self.team = np.full(players, UNSIGNED)
        self.role = np.full(players, NEWCOMER_ROLE)
        self.latest_share = self.role.copy()  # of the last game that he played in
        self.attendance = np.zeros(players)
        self.garbage = np.zeros(players)  # what garbage time adds to his mean share, or takes
        self.recent_games = np.zeros(players)  # the games behind his role, older ones discounted
        self.games_missed = np.zeros(players)  # by his team, since he last played
        self.idle_days = np.zeros(players)

    @property
    def is_regular(self) -> np.ndarray:
        """Whether each player's role is at least `REGULAR_ROLE`."""
        return self.role >= REGULAR_ROLE

    def has_played_lately(self, most_missed: float) -> np.ndarray:
        """Whether each has missed at most so many games in a row, and not his team's whole season.

        Early in a season, last season's players who have not been seen since have most likely left.
        """
        return self.games_missed <= self.latest.games_before[self.team].clip(max=most_missed)

    def update(self, day: Day) -> None:
        """Learn from a day's games."""
        played = day.played
        player = played.player
        self._update_roles(day)

        had_a_game = np.isin(self.team, day.fixtures.team)
        self.attendance[had_a_game] *= 1 - LATEST_GAME_WEIGHT
        self.attendance[player] += LATEST_GAME_WEIGHT
        self.attendance[player[self.team[player] != played.team]] = NEW_ATTENDANCE
        self.games_missed += had_a_game
        self.games_missed[player] = 0
        self.idle_days += day.days_since_last
        self.idle_days[player] = 0
        self.team[player] = played.team
        self.team[self.idle_days > RETIRED_DAYS] = UNSIGNED
        self.latest[day.fixtures.team] = day.fixtures

    def _update_roles(self, day: Day) -> None:
        played = day.played
        player = played.player
        side = played.side - played.side[0]
        whole = share_of_game(played.time, side)
        share = share_of_game(played.contested, side) if self.use.garbage else whole
        role = self.role[player]
        due_to_absences = fill_court(role, side)[1] - role
        earned = share - self.use.crowding * due_to_absences

        self.recent_games *= np.exp(-day.days_since_last / ROLE_MEMORY_DAYS)
        self.recent_games[player] += 1
        step = 1 / (self.recent_games[player] + self.newcomer_games)
        self.role[player] = (role + step * (earned - role)).clip(*SHARE_LIMITS)
        self.garbage[player] += step * (whole - share - self.garbage[player])
        self.latest_share[player] = share


def share_of_game(time: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Players' times on court, scaled so that each side's add up to five."""
    return ON_COURT * time / np.bincount(side, time)[side].clip(1e-9)  # none of it may count


class News(NamedTuple):
    """What is known of coming games beyond the depth chart. Arrays are by player."""

    team: np.ndarray
    availability: np.ndarray  # 0 if he is out, 1 if he will play, and otherwise NaN
    share: np.ndarray  # of a game, where it has been set, and otherwise NaN
    is_fit: np.ndarray  # he is on the roster and healthy, whatever games he has missed
    newcomers: np.ndarray  # by team: the shares that go to players who have never been seen

    @classmethod
    def none(cls, depth: DepthChart) -> "News":
        """Nothing beyond the depth chart."""
        players = len(depth.team)
        availability, share = np.full((2, players), np.nan)
        is_fit = np.zeros(players, bool)
        return cls(depth.team, availability, share, is_fit, np.zeros(len(depth.latest)))


class Rotations(NamedTuple):
    """Arrays with an entry for each player on the roster of each of some fixtures' sides."""

    side: np.ndarray  # positions among those fixtures
    player: np.ndarray
    availability: np.ndarray
    share: np.ndarray
    """His expected share of the game. A side with too few known players has under five in all."""


def rotations(
    depth: DepthChart, fixtures: Fixtures, weights: Weights, news: News, with_garbage: bool = False
) -> Rotations:
    """Who is expected to play for each side."""
    side, player = np.nonzero(news.team == fixtures.team[:, None])
    is_fit = news.is_fit | (news.availability == 1)
    facts = player_facts(depth, fixtures, side, player, is_fit[player])
    availability = _logistic(facts, weights["availability"])
    availability = np.where(facts["summer"], (availability / STAYERS).clip(max=1), availability)
    availability *= availability >= LEAST_AVAILABILITY
    availability = _unless_known(availability, news.availability[player])
    in_playoffs = _logistic(facts, weights["playoff_share"])
    usual = depth.role + with_garbage * depth.garbage
    if_playing = np.where(fixtures.is_playoff[side], in_playoffs, usual[player])

    set_share = news.share[player]
    is_free = np.isnan(set_share)
    places_set = np.bincount(side, np.nan_to_num(set_share), len(fixtures))
    places = ON_COURT - places_set - news.newcomers[fixtures.team]
    plays, share = fill_court(
        if_playing, side, availability * is_free, places[side], ~depth.is_regular[player]
    )
    plays = np.where(is_free, plays, availability)
    return Rotations(side, player, plays, _unless_known(share, set_share))


def fill_court(
    shares: np.ndarray,
    side: np.ndarray,
    availability: np.ndarray | float = 1,
    places: np.ndarray | int = ON_COURT,
    is_reserve: np.ndarray | bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Rescale the shares that players get if they play, so that each `side` fills its `places`.

    A side has one *need*, which is found by bisection. It raises the log-odds of each share by
    the square of the part of the game that the player usually rests, so stars gain little, and no
    share passes one. It also raises the log-odds that a reserve plays at all. The result has an
    entry for each player given: his availability, and his share times that.
    """
    headroom = (1 - shares) ** 2
    share_log_odds = special.logit(shares.clip(*SHARE_LIMITS))
    playing_log_odds = special.logit(availability)
    need = np.zeros(len(side))
    for step in NEED_STEPS:
        usual_need = need.clip(-GREAT_NEED, GREAT_NEED)
        excess = need - usual_need
        plays = special.expit(playing_log_odds + CALL_UP * is_reserve * usual_need + excess)
        expected = plays * special.expit(share_log_odds + headroom * usual_need + excess)
        need += step * np.sign(places - np.bincount(side, expected)[side])
    return plays, expected


def terms_of(facts: Mapping[str, np.ndarray], names: Iterable[str]) -> np.ndarray:
    """(rows, names) the terms of a regression: facts, or products such as "playoffs × role"."""
    return np.transpose([prod(facts[fact] for fact in name.split(" × ")) for name in names])


def _logistic(facts: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    """A logistic model's chances."""
    return special.expit(terms_of(facts, weights) @ list(weights.values()))


def _unless_known(guess: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(known), guess, known)


def player_facts(
    depth: DepthChart, fixtures: Fixtures, side: np.ndarray, player: np.ndarray, is_fit: np.ndarray
) -> dict[str, np.ndarray]:
    """What is known of each `player` before the game of his `side`. Notebook 17 weighs these."""
    game = fixtures[side]
    latest = depth.latest[game.team]
    missed = depth.games_missed[player] * ~is_fit
    log_missed = np.log1p(missed.clip(max=LONGEST_ABSENCE))
    # A playoff rotation has eight or nine places, however many teammates have had a role.
    claim = depth.role[player] * (missed < LONG_ABSENCE)
    rank = pd.Series(claim).groupby(side).rank(ascending=False).to_numpy()

    is_next_season = game.season > latest.season
    playoffs = game.is_playoff | game.has_finished
    # Without dates, the games that come first tell how far off this one is.
    games_ahead = game.games_before - latest.games_before
    days_ahead = np.maximum(game.day - latest.day, USUAL_DAYS_APART * games_ahead)
    wait = np.log(days_ahead.clip(USUAL_DAYS_APART, LONG_BREAK_DAYS) / USUAL_DAYS_APART)

    return {
        "constant": np.ones(len(player)),
        "role": special.logit(depth.role[player].clip(*TERM_LIMITS)),
        "log rank": np.log(rank),
        "latest share": special.logit(depth.latest_share[player].clip(*TERM_LIMITS)),
        "attendance": np.where(is_fit, 1, depth.attendance[player]),
        "missed last game": missed > 0,
        "missed last two": missed > 1,
        "log games missed": log_missed,
        "log games missed²": log_missed**2,
        "not seen this season": (missed > latest.games_before) & ~is_next_season,
        "back to back": game.is_back_to_back,
        "log days ahead": wait * ~(playoffs | is_next_season),
        "late in season": game.lateness,
        "giving up": latest.giving_up * ~is_next_season,
        "playoffs": playoffs,
        # Games missed just before the playoffs are mostly rest, and games missed in them are not.
        "playoffs to come": playoffs & ~latest.is_playoff,
        # Over a summer a player may leave, unless he is known to be on the roster.
        "summer": is_next_season & ~is_fit,
    }
