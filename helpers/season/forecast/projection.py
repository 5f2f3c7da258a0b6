"""What the model expects after its last game, with whatever a user knows of who will play."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from copy import copy, deepcopy
from difflib import get_close_matches
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from threadpoolctl import threadpool_limits

from ...checks import listed, require_number
from ...names import candidates, parse
from ...playbyplay import Season, SeasonLike
from ...playbyplay.calendar import LONG_BREAK_DAYS, is_off_season
from ...playbyplay.league_ids import PLAYOFFS, REGULAR_SEASON
from ...playbyplay.schema import team_spellings
from ..order import playing_order
from ..spells import Units
from .coverage import followed_team, games_by_team
from .history import ON_COURT, Fixtures, fixtures_of, history_of
from .minutes import NEW_ATTENDANCE, NEWCOMER_ROLE, RETIRED_DAYS, UNSIGNED, News, Rotations
from .model import Forecast, Model
from .plus_minus import Design, on_court

SHARE_TOLERANCE = 1e-4
"""A team's shares that fall further short of five than this show that it lacks players."""
ROOKIE_SHARE = NEWCOMER_ROLE * NEW_ATTENDANCE
"""Of a game, for each player on a roster whom the model has never seen."""
LIKE_NAME = 0.85
LIKE_SURNAME = 0.75
"""An unknown name is a misspelling if it is so like a known one, from 0 to 1, or if it has the same
initial and so like a surname."""


class Projection:
    """The model after its last game, and the `news` that a user has added. It is never changed."""

    # These matrices are too small to gain from threads, which stall badly on a busy machine.
    @threadpool_limits.wrap(1)
    def __init__(self, season: Season, previous: SeasonLike | None = None) -> None:
        self.season = season
        self.history = history = history_of(season, previous)
        self.model = Model(history)
        for day in history.days():
            self.model.learn(day)
        self.depth = self.model.depth
        self.news = self.no_news = News.none(self.depth)
        self.is_order_unknown = playing_order(season.stints).unknown
        # In an arbitrary order, missing the "latest" games says nothing of a player's health.
        self.news.is_fit[:] = self.is_order_unknown

        self.player_names = names = history.names
        self.team_codes = teams = history.teams.rename("team")
        each_alone = np.arange(len(names))[:, None]
        team_names = team_spellings(season.stints)
        self.known = Units(teams, names, self.depth.team, each_alone, history.spellings, team_names)
        """One player to a unit, with the team that he last played for."""

        self.last_game = history.games.iloc[-1]
        self.current_games = history.games.query("is_current")
        """Those of the `season` that was given, without those of `previous`."""
        self.season_games = history.games.query("season == season.max()")
        self.game_minutes = self.current_games["minutes"].median()
        self.followed = followed_team(self.current_games)

        # Only the home side of each of these games is kept.
        games = pd.DataFrame({"date": pd.NaT, "home": teams, "away": teams, "neutral": False})
        self._next = [self.fixtures(games.assign(playoffs=flag))[::2] for flag in (False, True)]
        has_begun = teams.isin(games_by_team(self.season_games).index)
        self.records = pd.DataFrame(self._next[0], teams)[["wins", "losses"]][has_begun]

    @property
    def is_season_over(self) -> bool:
        """Whether the playoffs have begun, or every team has played a whole NBA season."""
        teams = self.records.index
        latest = self.depth.latest[self.known.team_numbers(teams)]
        return latest.is_playoff.any() or self.next_games(teams, False).has_finished.all()

    def fixtures(self, schedule: pd.DataFrame, usual_wait: int = 1) -> Fixtures:
        """The sides of coming games, as `read_schedule` gives them.

        Where dates do not say, the first is `usual_wait` days after the model's last.
        """
        date, day, season = self.last_game[["date", "day", "season"]]
        first_date = schedule["date"].min()
        wait = int(np.nan_to_num((first_date - date).days, nan=usual_wait))
        has_been_summer = wait > LONG_BREAK_DAYS and (
            self.is_season_over or is_off_season(season, day, day + wait)
        )
        coming = schedule.assign(
            day=day + wait + (schedule["date"] - first_date).dt.days.fillna(0),
            season=day + wait if has_been_summer else season,
            stage=np.where(schedule["playoffs"], PLAYOFFS, REGULAR_SEASON),
        )
        return fixtures_of(pd.concat([self.season_games, coming]), self.team_codes)[
            -2 * len(coming) :
        ]

    def next_games(self, teams: ArrayLike, playoffs: bool) -> Fixtures:
        """A home game for each of these teams on the next day, as if rested."""
        return self._next[bool(playoffs)][self.known.team_numbers(teams)]

    def rotations(self, fixtures: Fixtures, with_garbage: bool = False) -> Rotations:
        """Who is expected to play for each side."""
        expected = self.model.rotations(fixtures, self.news, with_garbage)
        filled = np.bincount(expected.side, expected.share, len(fixtures))
        is_short = filled + self.news.newcomers[fixtures.team] < ON_COURT - SHARE_TOLERANCE
        for team in self.team_codes[fixtures.team[is_short]]:
            raise ValueError(
                f"{team} is left with fewer than five players who have played lately. "
                "Name more as back, or give it minutes for newcomers."
            )
        return expected

    def sides(self, teams: ArrayLike, playoffs: bool) -> Design:
        """The design of each of some teams, with the players expected in its next game."""
        fixtures = self.next_games(teams, playoffs)
        return self.model.sides(fixtures, self.rotations(fixtures))

    def forecast(self, fixtures: Fixtures) -> Forecast:
        """The model's forecast of some games."""
        return self.model.forecast(fixtures, self.rotations(fixtures))

    def find(self, players: Sequence[str], teams: Collection[str]) -> np.ndarray:
        """The numbers of players given by name or id, none of whom may have retired."""
        numbers = self.known.find(players, teams)
        for name in self.player_names.iloc[numbers[self.depth.team[numbers] == UNSIGNED]]:
            raise ValueError(f"{name} has not played in the last {RETIRED_DAYS} days.")
        return numbers

    def minutes_played(self, but_for: Collection[str | None] = ()) -> np.ndarray:
        """(players,) each one's time on court in the `season`, or zero if he has since retired.

        His time with the teams in `but_for` is not counted.
        """
        played = self.history.played
        is_counted = played.is_current & ~self.team_codes.isin(but_for)[played.team]
        minutes = np.bincount(played.player, played.minutes * is_counted, len(self.known))
        return minutes * (self.depth.team != UNSIGNED)

    def average(self, size: int) -> Design:
        """The design of so many average players. Each counts by his minutes.

        Where the games follow one team it has no part, since the rest of its league is unseen.
        """
        minutes = self.minutes_played(but_for=[self.followed])
        shares = sparse.csr_array([size * minutes / minutes.sum()])
        return self.model.ratings.design(shares, is_five=False)

    def against_average(self, groups: np.ndarray) -> tuple[Design, Design]:
        """The design of each of some (groups, size) players, and of as many average players."""
        size = groups.shape[1]
        design = self.model.ratings.design(on_court(groups, len(self.known)), size == ON_COURT)
        return design, self.average(size)

    def rate(self, design: Design, baseline: Design) -> pd.DataFrame:
        """The `rating` in points a game, and its `sd`, of each row of a design against one row."""
        ratings = self.model.ratings
        # Subtracting the baseline beforehand would fill the design, with a row of every player.
        mean, variance = ratings.estimate(design)
        base = ratings.estimate(baseline)
        variance += base.variance - 2 * ratings.covariance(design, baseline)[:, 0]
        rated = pd.DataFrame({"rating": mean - base.mean, "sd": np.sqrt(variance.clip(0))})
        return rated * self.model.scale

    def told(self, news: News, fit: np.ndarray | bool = False) -> Self:
        """A copy with other news, by which some more players may be `fit`."""
        told = copy(self)
        told.news = news._replace(is_fit=news.is_fit | fit)
        return told

    def what_if(
        self,
        out: Sequence[str] = (),
        back: Sequence[str] = (),
        teams: Collection[str] = (),
        *,
        moves: Mapping[str, str | None] | None = None,
        rosters: Mapping[str, Sequence[str]] | None = None,
        minutes: Mapping[str, float] | None = None,
        newcomers: Mapping[str, float] | None = None,
    ) -> Self:
        """The forecaster once something is known of the players, who are given by name or id.

        Parameters
        ----------
        out, back
            Players who are certain not to play, or to play.
        teams
            The teams in question, which settle a name that fits more than one player.
        moves
            Each player's new team, or None if he leaves. He is as fit there as he was before.
        rosters
            The whole new roster of each of some teams. All on it are fit. One whom the model has
            never seen is a newcomer, here and in `out`, and a warning names him.
        minutes
            Each player's minutes a game. His teammates share what is left.
        newcomers
            By team, the minutes a game of players whom the model has never seen.
        """
        news = deepcopy(self.news)
        team_number = self.known.team_numbers
        signed: set[int] = set()
        for team, players in _items("rosters", rosters, '{"BOS": ["Jayson Tatum", ...]}'):
            number = team_number(team)
            roster = self._without_rookies(players, [team], f"The roster of {team}")
            for twice in signed.intersection(roster):
                raise ValueError(f"{self.player_names.iloc[twice]} is on two rosters.")
            signed.update(roster)
            news.newcomers[number] = ROOKIE_SHARE * (len(listed(players)) - len(roster))
            news.team[news.team == number] = UNSIGNED
            news.team[roster] = number
            news.is_fit[roster] = True
        for player, team in _items("moves", moves, '{"Damian Lillard": "MIL"}'):
            news.team[self.find([player], teams)] = UNSIGNED if team is None else team_number(team)

        returning = list(self.find(back, teams))
        for player, played in _items("minutes", minutes, '{"Jayson Tatum": 40}'):
            require_number(f"The minutes of {player}", played, 0, self.game_minutes)
            [number] = self.find([player], teams)
            if news.team[number] == UNSIGNED:
                raise ValueError(f"{player} has been moved off his team, and can get no minutes.")
            news.share[number] = played / self.game_minutes
            if played:
                returning.append(number)
        for team, played in _items("newcomers", newcomers, '{"SAS": 30}'):
            require_number(f"The minutes of the newcomers of {team}", played, 0)
            news.newcomers[team_number(team)] = played / self.game_minutes

        injured = [out] if isinstance(out, str) else out  # One name may have a comma in it.
        absent = self._without_rookies(injured, teams, "The injury list")
        for both in set(absent).intersection(returning):
            raise ValueError(f"{self.player_names.iloc[both]} is both out and back.")
        news.availability[returning] = 1
        news.availability[absent] = 0
        news.share[absent] = np.nan

        taken = pd.Series(news.share).groupby(news.team).sum()
        taken = taken.reindex(range(len(self.team_codes)), fill_value=0) + news.newcomers
        for team in self.team_codes[taken > ON_COURT + SHARE_TOLERANCE]:
            most = ON_COURT * self.game_minutes
            raise ValueError(
                f"The minutes set for {team} add up to more than the {most:g} of a game."
            )
        return self.told(news)

    def _without_rookies(
        self, players: Sequence[str], teams: Collection[str], source: str
    ) -> np.ndarray:
        """`find` some players, but for any whom the model has never seen. A warning names them."""
        names = listed(players)
        if rookies := list(filter(self._is_rookie, names)):
            warnings.warn(
                f"{source} has players who are in none of the games, and are taken as newcomers: "
                f"{', '.join(rookies)}.",
                stacklevel=3,
            )
        return self.find([name for name in names if name not in rookies], teams)

    def _is_rookie(self, name: str) -> bool:
        """Whether this is a first name and a surname, which neither fit nor nearly fit a player."""
        words = parse(name).words
        is_id = any(each == name or f"{each})" in name for each in self.player_names.index)
        if len(words) < 2 or is_id or candidates(name, self.known.people):
            return False
        known = [parse(spelling).words for spelling in self.history.spellings]
        # Sorting the words catches a surname that is typed first.
        whole_names = [" ".join(sorted(other)) for other in known]
        # A first name may be a nickname, and a log may have only "J. Tatum" or "Tatum".
        surnames = [
            other[-1]
            for other in known
            if other and (len(other) == 1 or other[0][0] == words[0][0])
        ]
        return not (
            get_close_matches(" ".join(sorted(words)), whole_names, cutoff=LIKE_NAME)
            or get_close_matches(words[-1], surnames, cutoff=LIKE_SURNAME)
        )


def _items(name: str, given: Mapping | None, example: str) -> list[tuple]:
    if not isinstance(given, Mapping | None):
        raise ValueError(f"{name} takes the form {example}; got {given!r}.")
    return list((given or {}).items())
