"""The questions that a user can put to the default model, with players and teams by name."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from ...checks import require_whole
from ...playbyplay import SeasonLike, as_season
from ..order import sightings
from ..scores import SDS_IN_95_PERCENT
from ..spells import Units, find_spells
from . import competitions
from .coverage import pooled_teams
from .history import ON_COURT, Fixtures
from .minutes import LONG_ABSENCE, UNSIGNED
from .plus_minus import HOME, Design, on_court
from .projection import Projection
from .schedule import Games, coming, unplayed
from .team_roster import roster_table

SHORT_ABSENCE = 5
"""A regular who has missed no more games than this, and is on no injury list, will play."""
DOUBTFUL_AVAILABILITY = 0.75


class Forecaster(Projection):
    """The default model after its last game: ratings, minutes, games, competitions and what-ifs.

    A `rating` is points of margin in a game without overtime, and `sd` is its standard deviation.
    `offense` and `defense` add up to it, so more is better for both. They are fitted for the first
    table that shows them, which therefore takes longer than the next.
    """

    @property
    def people(self) -> Units:
        """Every player, as a unit of one, with his latest team or the one he has been moved to."""
        return replace(self.known, team=self.news.team)

    def players(self, pooled: bool = False) -> pd.DataFrame:
        """By id: player, team, minutes, and his rating against the average player. Best first.

        Where the games follow one team, that is the average of its opponents' players. They are
        listed only with `pooled`, as are those of any team that is hardly seen.
        If the order of the games is unknown, a traded player's team reads "A or B".
        """
        left_out = [] if pooled else pooled_teams(self.current_games)
        players = np.flatnonzero(self.minutes_played(but_for=left_out))
        table = self.player_names.to_frame("player")
        table = table.assign(team=self._latest_teams(), minutes=self.minutes_played())
        return self._rated(table.iloc[players], *self.against_average(players[:, None]))

    def player_ratings(self) -> pd.DataFrame:
        """By id, everyone's `rating` and `sd`, without the second fit that `players` needs."""
        return self.rate(*self.against_average(self.known.players)).set_axis(
            self.player_names.index
        )

    def teams(self, playoffs: bool = False) -> pd.DataFrame:
        """By team: its name, its record, and its rating against the average team. Best first.

        A team is rated on a neutral court, with its regulars fit: all but those who are `out`, or
        who have missed over 20 games in a row. Where the games follow one team, the average is that
        of its opponents. A what-if does not move it, and so changes only the teams that it touches.
        """
        return self._rated(
            self.season.teams.to_frame().join(self.records, how="right"), *self._teams(playoffs)
        )

    def changes(self, playoffs: bool = False) -> pd.DataFrame:
        """By team that the what-ifs touch: its rating `before` and `after`, and the `change`.

        This is the change in `teams`, except that whoever has moved or is on a given roster is fit
        both before and after, however long he has been out.
        """
        has_moved = (self.news.team != self.depth.team) & (self.news.team != UNSIGNED)
        is_fit = self.news.is_fit | has_moved
        before, after = (
            self.rate(*self.told(news, is_fit)._teams(playoffs))["rating"]
            for news in (self.no_news, self.news)
        )
        table = pd.DataFrame({"before": before, "after": after, "change": after - before})
        table = table.set_axis(self.records.index)[table["change"].round(6).to_numpy() != 0]
        return table.sort_values("change", ascending=False)

    def league_estimates(self) -> pd.Series:
        """What the games say of their league.

        `minutes` and each side's `possessions` are those of a game without overtime. The rest are
        points of margin: `home_court` with its sd, and the standard deviations of the teams' true
        strengths, `team_spread`, and of one game's luck, `game_noise`.
        """
        teams = self.teams().drop([self.followed], errors="ignore")
        ratings = self.model.ratings
        states = len(ratings.mean)
        home = ratings.estimate(on_court(np.array([[states + HOME]]), states))
        estimates = {
            "minutes": self.game_minutes,
            "possessions": self.current_games["possessions"].mean(),
            "home_court": self.model.margin_weights[1],
            "home_court_sd": ratings.scale * np.sqrt(home.variance[0]),
            # Ratings are shrunk, so the true strengths differ by the ratings' errors as well.
            "team_spread": np.sqrt(teams["rating"].var(ddof=0) + (teams["sd"] ** 2).mean()),
            "game_noise": self.model.noise.sd,
        }
        return pd.Series(estimates)

    def lineups(self, team: str, most: int = 10) -> pd.DataFrame:
        """The team's `most` used lineups, with each one's `raw` margin a game beside its rating."""
        require_whole("most", most, 1)
        spells = find_spells(self.season.stints)
        table = spells.table(team).groupby("unit")[["seconds", "delta"]].sum()
        table = table.sort_values("seconds", ascending=False, kind="stable")
        # The spells number only this season's players, and the model those of earlier ones too.
        fives = self.player_names.index.get_indexer(spells.units.names.index)[spells.units.players]
        has_nobody_retired = (self.depth.team[fives[table.index]] != UNSIGNED).all(axis=1)
        table = table[has_nobody_retired].head(most)

        minutes = table["seconds"] / 60
        raw = self.game_minutes * table["delta"] / minutes
        used = {"lineup": spells.units.labels(table.index), "minutes": minutes, "raw": raw}
        design = self.against_average(fives[table.index])
        return self._rated(pd.DataFrame(used).reset_index(drop=True), *design)

    def lineup(self, team: str, five: Sequence[str]) -> pd.Series:
        """The rating of any five players, by name or id, whether or not they ever shared a game."""
        players = np.unique(self.find(five, [team]))
        if len(players) != ON_COURT:
            raise ValueError(f"A lineup needs five different players; got {list(five)}.")
        rated = self._rated(pd.DataFrame(index=[0]), *self.against_average(players[None]))
        return rated.set_index("unit").iloc[0]

    def names(self, players: Sequence[str], teams: Collection[str] = ()) -> pd.Series:
        """By id, the season's names for players who are given by id or by any clear name."""
        return self.player_names.iloc[np.unique(self.find(players, teams))]

    def minutes(self, team: str, playoffs: bool = False) -> pd.Series:
        """Each player's expected minutes in the team's next game, by id, most first."""
        return self.rotation(team, playoffs)["minutes"]

    def rotation(self, team: str, playoffs: bool = False) -> pd.DataFrame:
        """By id: player, his availability, which is the chance that he plays, and his `minutes`."""
        table = self._next_game(team, playoffs)[["player", "availability", "minutes"]]
        return table[table["minutes"] > 0].sort_values("minutes", ascending=False, kind="stable")

    def roster(self, team: str) -> pd.DataFrame:
        """By id, the players who are on a team now, as a table that `rotation_card` takes.

        The columns are player, rating, sd, usual_minutes, foul_rate (a minute) and, if the season
        shows them, number and position. `position_inferred` marks one that comes from counts.
        """
        return roster_table(self, team, self.player_ratings())

    def doubtful(self, team: str) -> pd.Series:
        """By name, the availability of the team's regulars who may well miss its next game."""
        table = self._next_game(team, playoffs=False)
        is_doubtful = table.eval("has_missed or availability == 0") & table["is_regular"]
        availability = table[is_doubtful].set_index("player")["availability"]
        return availability[availability < DOUBTFUL_AVAILABILITY]

    def worth(self, player: str, playoffs: bool = False, teams: Collection[str] = ()) -> pd.Series:
        """The points a game that a fit player's team loses without him, and his minutes.

        His minutes go to his teammates, so this is his worth to that team. The points have an
        `sd`, and a 95% interval from `low` to `high`. The result bears his name.
        """
        [number] = self.find([player], teams)
        [(player_id, name)] = self.player_names.iloc[[number]].items()
        if self.news.team[number] == UNSIGNED:
            raise ValueError(f"{name} has been moved off his team.")
        team = self.team_codes[self.news.team[number]]
        without_him = self.what_if(out=[player_id])
        is_benched = self.news.share[number] == 0  # That is no baseline for his worth.
        with_him = (without_him if is_benched else self).what_if(back=[player_id])
        designs = with_him.sides(team, playoffs), without_him.sides(team, playoffs)
        points, sd = self.rate(*designs).iloc[0]
        worth = {
            "points": points,
            "sd": sd,
            "low": points - SDS_IN_95_PERCENT * sd,
            "high": points + SDS_IN_95_PERCENT * sd,
            "minutes": with_him.minutes(team, playoffs).get(player_id, 0),
        }
        return pd.Series(worth, name=name)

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
        fixtures = self.next_games(self._pair(home, away), playoffs)
        fixtures.is_at_home = [not neutral, False]
        fixtures.is_back_to_back = np.equal(rest, 0)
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
        schedule = coming(games, self)
        told = self.what_if(
            [] if out is None else out, back, np.union1d(schedule["home"], schedule["away"])
        )
        if out is not None:
            is_expected = self.depth.is_regular & self.depth.has_played_lately(SHORT_ABSENCE)
            told.news.availability[is_expected & np.isnan(told.news.availability)] = 1
        return schedule[["date", "home", "away"]].join(told._forecasts(self.fixtures(schedule)))

    def next_slate(self, schedule: Games) -> pd.DataFrame:
        """The first day of a schedule that is still to be played, as `slate` takes it.

        If the schedule has no dates, that is its games before any team's second.
        """
        games = unplayed(schedule, self)
        if games.empty:
            raise ValueError("The schedule has no game that is still to be played.")
        if games["date"].notna().any():
            return games[games["date"] == games["date"].min()]
        plays_again = games[["home", "away"]].stack().duplicated().groupby(level=0).any()
        return games[~plays_again.cummax()]

    def series(
        self, team: str, opponent: str, best_of: int | None = None, neutral: bool = False
    ) -> np.ndarray:
        """(9,) chances of `team`'s wins minus losses, −4 to 4, in a series where it has home court.

        The length is the league's own by default. Games of the series that have been played count.
        """
        return competitions.series_odds(self, self._pair(team, opponent), best_of, neutral)

    def bracket(
        self,
        pairings: Sequence[Sequence[str]] | None = None,
        best_of: int | Sequence[int] | None = None,
        neutral: bool | Sequence[bool] | None = None,
    ) -> pd.DataFrame:
        """By team, the chance of winning each round of the playoffs, the last being the `title`.

        `pairings` are the first round's, in bracket order: the winners of neighbouring pairs meet.
        By default they come from the playoff games so far, and from the records as they stand.
        `best_of` and `neutral` are for every round or for each, and by default the league's own.
        """
        return competitions.title_odds(self, pairings, best_of, neutral)

    def standings(self, schedule: Games, seed: int = 0) -> pd.DataFrame:
        """By team: wins, losses, games_left, and projected_wins with a 90% range, low to high.

        `schedule` is as for `slate`. Games that have been played are passed over. If it opens a
        new season, the records start from nothing.
        """
        require_whole("seed", seed, 0)
        games = unplayed(schedule, self).query("not playoffs")
        if games.empty:
            raise ValueError("The schedule has no regular-season game that is still to be played.")
        return competitions.standings(self, games, seed).assign(team_name=self.season.teams)

    def _teams(self, playoffs: bool) -> tuple[Design, Design]:
        """The design of each team that has a record, and of the average team."""
        is_fit = self.depth.is_regular & self.depth.has_played_lately(LONG_ABSENCE)
        design, before = (
            self.told(news, is_fit).sides(self.records.index, playoffs)
            for news in (self.news, self.no_news)
        )
        if self.followed is None:
            return design, sparse.csr_array([before.mean(axis=0)])
        return design, self.average(ON_COURT)

    def _next_game(self, team: str, playoffs: bool) -> pd.DataFrame:
        """By id, what is expected of each of a team's players."""
        _, player, availability, share = self.rotations(self.next_games(team, playoffs), True)
        return (
            self.player_names.iloc[player]
            .to_frame("player")
            .assign(
                availability=availability,
                # Rounding keeps float error from ordering players whose minutes are equal.
                minutes=(self.game_minutes * share).round(6),
                is_regular=(self.depth.is_regular & (self.minutes_played() > 0))[player],
                has_missed=self.depth.games_missed[player] > 0,
            )
        )

    def _pair(self, team: str, opponent: str) -> tuple[str, str]:
        pair = self.known.team_named(team), self.known.team_named(opponent)
        if pair[0] == pair[1]:
            raise ValueError(f"{team} cannot play itself: name another opponent.")
        return pair

    def _rated(self, table: pd.DataFrame, design: Design, baseline: Design) -> pd.DataFrame:
        """A table with the rating of each row's design, at both ends of the court. Best first."""
        table = table.join(self.rate(design, baseline).set_axis(table.index))
        totals = self.model.scale * self.model.totals
        table["offense"] = (table["rating"] + design @ totals - baseline @ totals) / 2
        table["defense"] = table["rating"] - table["offense"]
        table["unit"] = f"points per {self.game_minutes:g} minutes"
        # Players who never parted are rated alike. Rounding keeps float error from ordering them.
        return table.sort_values("rating", key=lambda rating: -rating.round(6), kind="stable")

    def _forecasts(self, fixtures: Fixtures) -> pd.DataFrame:
        """p_home, expected_margin and sd of some games."""
        *_, (margin, variance), p_home = self.forecast(fixtures)
        return pd.DataFrame({"p_home": p_home, "expected_margin": margin, "sd": np.sqrt(variance)})

    def _latest_teams(self) -> pd.Series:
        """By id, each player's team, or all that may be his latest. One who has left has none."""
        if self.is_order_unknown:
            return (
                sightings(self.season.stints)
                .groupby("id")["team"]
                .agg(lambda teams: " or ".join(sorted(set(teams))))
            )
        return pd.Series(np.append(self.team_codes, "")[self.news.team], self.player_names.index)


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
    return Forecaster(as_season(stints), previous)
