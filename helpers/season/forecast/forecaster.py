"""The questions that a user can put to the default model, with players and teams by name."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...checks import require_whole
from ...playbyplay import Season, SeasonLike, as_season
from ..order import playing_order
from ..series import bracket_field
from ..spells import Spells, find_spells
from ..units import Units
from . import competitions, news
from .depth import ON_COURT, UNSIGNED
from .fixtures import Fixtures
from .history import history_of
from .plus_minus import NO_TEAM
from .projection import Projection, project
from .rating_tables import (
    league_table,
    lineup_table,
    player_table,
    rate_lineups,
    seconds_played,
    team_table,
)
from .schedule import Games, as_fixtures, read_schedule, season_fixtures, unplayed
from .team_roster import roster_table

DOUBTFUL_AVAILABILITY = 0.75
LEAST_MINUTES = 1e-5
"""Less than this is float error, left over when all of a team's minutes have been set."""


@dataclass(frozen=True)
class Forecaster:
    """The default model after its last game: ratings, minutes, games, competitions and what-ifs.

    A `rating` is points of margin in a game without overtime, and `sd` is its standard deviation.
    `offense` and `defense` add up to it, so more is better for both. They are fitted for the first
    table that shows them, which therefore takes longer than the next.
    """

    projection: Projection
    """The model after the last game, which gives every answer."""
    spells: Spells
    """Those of the current season, which give the minutes played and the lineups used."""
    is_order_unknown: bool
    """Neither the games' dates nor their ids say anything about their order."""
    season: Season
    """The current season."""

    @property
    def people(self) -> Units:
        """Every player, as a unit of one, with his latest team or the one he has been moved to."""
        return replace(self.projection.people, team=self.projection.news.team)

    def players(self, pooled: bool = False) -> pd.DataFrame:
        """By id: player, team, minutes, and his rating against the average player. Best first.

        Where the games follow one team, that is the average of its opponents' players. They are
        listed only with `pooled`, as are those of any team that is hardly seen.
        If the order of the games is unknown, a traded player's team reads "A or B".
        """
        table = player_table(self.projection, self.spells, pooled)
        table.insert(1, "team", self._latest_teams())
        return table

    def teams(self, playoffs: bool = False) -> pd.DataFrame:
        """By team: its record, and its rating against the average team. Best first.

        A team is rated on a neutral court, with the players who are expected in its next game.
        Where the games follow one team, the average is that of its opponents.
        """
        return team_table(self.projection, self.spells, playoffs)

    def league_estimates(self) -> pd.Series:
        """What the games say of their league.

        `minutes` and each side's `possessions` are those of a game without overtime. The rest are
        points of margin: `home_court` with its sd, and the standard deviations of the teams' true
        strengths, `team_spread`, and of one game's luck, `game_noise`.
        """
        return league_table(self.projection, self.spells)

    def lineups(self, team: str, most: int = 10) -> pd.DataFrame:
        """The team's `most` used lineups, with each one's `raw` margin a game beside its rating."""
        require_whole("most", most, 1)
        return lineup_table(self.projection, self.spells, team, most)

    def lineup(self, team: str, five: Sequence[str]) -> pd.Series:
        """The rating of any five players, by name or id, whether or not they ever shared a game."""
        on_court = np.isin(np.arange(len(self.people)), news.find(self.projection, five, [team]))
        if on_court.sum() != ON_COURT:
            raise ValueError(f"A lineup needs five different players; got {list(five)}.")
        rated = rate_lineups(self.projection, self.spells, team, np.atleast_2d(on_court))
        return rated.iloc[0].rename(self.projection.unit)

    def names(self, players: Sequence[str], teams: Collection[str] = ()) -> pd.Series:
        """By id, the season's names for players who are given by id or by any clear name."""
        return self.people.names.iloc[np.unique(news.find(self.projection, players, teams))]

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
    ) -> "Forecaster":
        """The forecaster once something is known of the players, who are given by name or id.

        Parameters
        ----------
        out, back
            Players who are certain not to play, or to play.
        teams
            The teams in question, which settle a name that fits more than one player.
        moves
            Each player's new team, or None if he leaves. He arrives fit.
        rosters
            The whole new roster of each of some teams. All on it are fit.
        minutes
            Each player's minutes a game. His teammates share what is left.
        newcomers
            By team, the minutes a game of players whom the model has never seen.
        """
        return self._with_news(
            news.amended(self.projection, teams, out, back, moves, rosters, minutes, newcomers)
        )

    def minutes(self, team: str, playoffs: bool = False) -> pd.Series:
        """Each player's expected minutes in the team's next game, by id, most first."""
        minutes = self.projection.game_minutes * self._shares(team, playoffs)
        minutes = pd.Series(minutes, self.people.names.index)
        # Rounding keeps float error from ordering players whose minutes are equal.
        return minutes[minutes > LEAST_MINUTES].round(9).sort_values(ascending=False, kind="stable")

    def rotation(self, team: str, playoffs: bool = False) -> pd.DataFrame:
        """By id: player, his availability, which is the chance that he plays, and his `minutes`."""
        minutes = self.minutes(team, playoffs)
        availability = self._availability(team, playoffs)
        table = pd.DataFrame({"player": self.people.names, "availability": availability})
        return table.loc[minutes.index].assign(minutes=minutes).rename_axis("player_id")

    def roster(self, team: str) -> pd.DataFrame:
        """By id, the players who are on a team now, as a table that `rotation_card` takes.

        The columns are player, rating, sd, usual_minutes, foul_rate (a minute) and, if the season
        shows them, number and position. `position_inferred` marks one that comes from counts.
        """
        return roster_table(self.projection, self.spells, self.season, team)

    def doubtful(self, team: str) -> pd.Series:
        """By name, the availability of the team's regulars who may well miss its next game."""
        availability = self._availability(team, playoffs=False)
        depth = self.projection.model.depth
        is_on_team = self.people.team == self.people.team_numbers(team)
        is_regular = depth.is_regular & (seconds_played(self.projection, self.spells) > 0)
        has_been_out = (depth.games_missed > 0) | (availability == 0)
        is_doubtful = has_been_out & (availability < DOUBTFUL_AVAILABILITY)
        by_name = pd.Series(availability, self.people.names.rename("player"), name="availability")
        return by_name[is_on_team & is_regular & is_doubtful]

    def worth(self, player: str, playoffs: bool = False, teams: Collection[str] = ()) -> pd.Series:
        """The points a game that a fit player's team loses without him, their sd, and his minutes.

        His minutes go to his teammates, so this is his worth to that team. It bears his name.
        """
        [number] = news.find(self.projection, [player], teams)
        player_id = self.people.names.index[number]
        if self.people.team[number] == UNSIGNED:
            raise ValueError(f"{self.people.names[player_id]} has been moved off his team.")
        team = self.people.teams[self.people.team[number]]
        fit = self._with_news(news.fully_fit(self.projection, number))
        with_him = fit._shares(team, playoffs)
        without_him = self.what_if(out=[player_id])._shares(team, playoffs)
        change = np.atleast_2d(with_him - without_him)
        design = self.projection.design(change, np.array([NO_TEAM]))
        rated = self.projection.rate(design, playoffs).iloc[0]
        minutes = self.projection.game_minutes * with_him[number]
        worth = {"points": rated["rating"], "sd": rated["sd"], "minutes": minutes}
        return pd.Series(worth, name=self.people.names[player_id])

    def matchup(
        self,
        home: str,
        away: str,
        playoffs: bool = False,
        neutral: bool = False,
        rest: Sequence[int] = (1, 1),
    ) -> pd.Series:
        """p_home and expected_margin of two teams' next game, and the sd of that margin.

        `rest` is each team's days off before it, the home team's first. Only 0, a back-to-back,
        changes the forecast.
        """
        if np.shape(rest) != (2,):
            raise ValueError(f"rest is both teams' days off, such as (0, 2); got {rest!r}.")
        for days_off in rest:
            require_whole("rest", days_off, 0)
        usual = self.projection.next_games(self._pair(home, away), playoffs)
        is_at_home = np.array([not neutral, False])
        fixtures = usual._replace(days_apart=np.add(rest, 1), is_at_home=is_at_home)
        return self._forecasts(fixtures).iloc[0].rename(None)

    def slate(
        self, games: Games, out: Sequence[str] | None = None, back: Sequence[str] = ()
    ) -> pd.DataFrame:
        """Forecast some games: each one's date, teams, p_home, expected_margin and its sd.

        `games` is a list of (home, away) pairs, or a table or file with those columns and any of
        date, neutral and playoffs. Rest follows from the dates. `out` is the whole injury list: if
        it is given, even empty, the regulars who are not on it will play. One who has missed over
        five games must be named as `back`, since he may have left.
        """
        schedule = read_schedule(games, self.people.teams)
        playing = np.union1d(schedule["home"], schedule["away"])
        told = self.what_if([] if out is None else out, back, playing)
        if out is not None:
            told = told._with_news(news.with_others_fit(told.projection))
        forecasts = told._forecasts(as_fixtures(schedule, self.projection))
        return schedule[["date", "home", "away"]].join(forecasts)

    def next_slate(self, schedule: Games) -> pd.DataFrame:
        """The first day of a schedule that is still to be played, as `slate` takes it.

        If the schedule has no dates, that is its games before any team's second.
        """
        games = unplayed(schedule, self.projection)
        if games.empty:
            raise ValueError("The schedule has no game that is still to be played.")
        if games["date"].notna().any():
            return games[games["date"] == games["date"].min()]
        plays_again = games[["home", "away"]].stack().duplicated().groupby(level=0).any()
        return games[~plays_again.cummax()]

    def series(self, team: str, opponent: str) -> np.ndarray:
        """(9,) chances of wins minus losses, −4 to 4, in a series where `team` has home court."""
        return competitions.series(self.projection, self._pair(team, opponent))

    def bracket(self, pairings: Sequence[Sequence[str]] | None = None) -> pd.DataFrame:
        """By team, the chance of winning each round of the playoffs, the last being the `title`.

        `pairings` are the first round's, in bracket order: the winners of neighbouring pairs meet.
        Without them, up to 16 teams are seeded by their records, with no conferences. The better
        record has home court, or the team named earlier if records are level.
        """
        win_share = pd.Series(self.projection.model.depth.records.win_share, self.people.teams)
        if pairings is None:
            win_share = win_share[self.projection.games_played > 0]
        best_first = win_share.sort_values(ascending=False, kind="stable").index
        field = bracket_field(list(best_first), pairings)
        odds = competitions.bracket(self.projection, self.people.team_numbers(field))
        rounds = [f"round {number}" for number in range(1, odds.shape[1])]
        return pd.DataFrame(odds, pd.Index(field, name="team"), [*rounds, "title"])

    def standings(self, schedule: Games, seed: int = 0) -> pd.DataFrame:
        """By team: wins, losses, games_left, and projected_wins with a 90% range, low to high.

        `schedule` is as for `slate`. Games that have been played are passed over. If it opens a
        new season, the records start from nothing.
        """
        require_whole("seed", seed, 0)
        games = unplayed(schedule, self.projection)
        games = games.query("not playoffs")
        if games.empty:
            raise ValueError("The schedule has no regular-season game that is still to be played.")
        fixtures = season_fixtures(games, self.projection)
        return competitions.standings(self.projection, fixtures, seed)

    def _with_news(self, latest: news.News) -> "Forecaster":
        return replace(self, projection=replace(self.projection, news=latest))

    def _pair(self, team: str, opponent: str) -> np.ndarray:
        pair = self.people.team_numbers([team, opponent])
        if pair[0] == pair[1]:
            raise ValueError(f"{team} cannot play itself: name another opponent.")
        return pair

    def _availability(self, team: str, playoffs: bool) -> np.ndarray:
        return self.projection.next_rotation(team, playoffs).availability[0]

    def _shares(self, team: str, playoffs: bool) -> np.ndarray:
        """(players,) shares of the team's next game."""
        return self.projection.next_rotation(team, playoffs).shares[0]

    def _forecasts(self, fixtures: Fixtures) -> pd.DataFrame:
        """p_home, expected_margin and sd of some games."""
        forecast = self.projection.forecast(fixtures)
        margin, variance = forecast.margin
        columns = {"p_home": forecast.p_home, "expected_margin": margin, "sd": np.sqrt(variance)}
        return pd.DataFrame(columns)

    def _latest_teams(self) -> pd.Series:
        """By id, each player's team, or all that may be his latest. One who has left has none."""
        if self.is_order_unknown:
            people = self.spells.units.people
            return pd.Series({person.id: " or ".join(sorted(person.teams)) for person in people})
        team_names = dict(enumerate(self.people.teams))
        return pd.Series(self.people.team, self.people.names.index).map(team_names).fillna("")


def fit_forecaster(stints: SeasonLike, previous: SeasonLike | None = None) -> Forecaster:
    """Rate a season's players, to forecast the games that follow it.

    Parameters
    ----------
    stints
        A Season, a stint table, which has no box-score counts, or a list of either: from one game
        to many seasons. Games with no date are put in order by their ids and players.
        One team's games will do: its opponents are then rated as teams.
    previous
        Earlier games, such as last season's, as the ratings' starting point.

    Returns
    -------
    Forecaster
        The model after the last game. It rates `players`, `teams` and `lineups`, and forecasts a
        `rotation`, `matchup`, `slate`, `series`, `bracket` or `standings`, with any `what_if`.

    Examples
    --------
    >>> from helpers.season import simulate_league
    >>> model = fit_forecaster(simulate_league(teams=4, rounds=6).season)
    >>> list(model.players())
    ['player', 'team', 'minutes', 'rating', 'sd', 'offense', 'defense', 'unit']
    >>> round(model.what_if(out=["Alder 1"]).minutes("Alder").sum())
    240
    """
    season = as_season(stints)
    spells = find_spells(season.stints)
    is_order_unknown = playing_order(season.stints).unknown
    model = Forecaster(project(history_of(season, previous)), spells, is_order_unknown, season)
    if is_order_unknown:
        # In an arbitrary order, missing the "latest" games says nothing of a player's health.
        model.projection.news.is_fit[:] = True
    return model
