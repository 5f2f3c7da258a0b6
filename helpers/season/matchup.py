"""The rotation simulator: both coaches' picks at each tick, then the fouls, then the margin.

The picks are those of `coach`, and `ticks` explains the axes of the arrays.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.special import logit

from ..checks import require_whole
from .coach import Coach, Habits, Pick, fit_coach, learn_habits, list_picks
from .forecast.forecaster import Forecaster, fit_forecaster
from .ticks import NOBODY, SeasonGrid, Timelines, pack_into_slots

__all__ = ["Simulator", "fit_simulator"]

FEWEST_GAMES = 10
"""With fewer games to fit on, the margin's regression explains most of its spread away."""

MOST_GAMES = 100_000
"""The most games that one call simulates. Each takes about 20 kB."""

FOULED_OUT = np.float32(-40)
"""Added to his log-odds. It is finite so that he can stay on if nobody is left to replace him."""

PRIOR_FOULS = 5
"""Added to both the fouls made and those expected, this keeps a thinly seen factor near 1."""

# Trial games bring a coach from his own habits to the forecaster's minutes.
REHEARSALS = 3
REHEARSAL_RUNS = 400
FAVOUR_STEP = 0.7  # gained for each unit by which the log-odds of a player's share fell short
PRIOR_GAMES = 5  # that went to plan, to steady a player who is seldom in the squad
SHARE_LIMITS = (0.01, 0.98)  # keep the log-odds of a share finite

HOME_LESS_AWAY = [1, -1]


@dataclass
class Simulator:
    """A season, and the models of substitutions, fouls and the margin that were fitted to it."""

    record: SeasonGrid
    ratings: pd.DataFrame  # by the date from which they hold, and player id
    foul_limit: int
    coach: Coach
    foul_factors: np.ndarray  # from `fit_foul_factors`
    margin: pd.DataFrame  # from `fit_margin`

    @cached_property
    def forecaster(self) -> Forecaster:
        """It says who will play in the next game, and how much."""
        return fit_forecaster(self.record.stints)

    def matchup(
        self,
        home: str,
        away: str,
        out: Sequence[str] = (),
        runs: int = 1000,
        seed: int = 0,
        *,
        back: Sequence[str] = (),
        playoffs: bool = False,
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Play two teams' next game `runs` times, with the players whom the forecast expects.

        Those `out` will not play and those `back` are sure to be available; give names or ids.
        Anyone else is drawn in each run, with the forecast's chance that he plays. With `playoffs`
        the chances and the minutes are those of a playoff game.

        Returns each player's chance of being on court, with a row for each (team, player) and a
        column for the minute at which each tick starts; and the (ticks + 1, runs) home lead.
        """
        require_whole("runs", runs, 1, MOST_GAMES)
        require_whole("seed", seed, 0)
        record = self.record
        people = self.forecaster.people
        teams = [people.team_named(home), people.team_named(away)]
        if teams[0] == teams[1]:
            raise ValueError(f"A team cannot play itself; got {teams[0]!r} twice.")
        is_on_team = people.team == people.team_numbers(teams)[:, None]
        for number in [*people.find(out, teams), *people.find(back, teams)]:
            if not is_on_team[:, number].any():
                stranger = people.names.iloc[number]
                raise ValueError(f"{stranger} has not played for {' or '.join(teams)} of late.")

        # One who is out keeps his slot, so that with the same seed the others keep their luck.
        has_slot = [record.ids.isin(people.names.index[members]) for members in is_on_team]
        player = pack_into_slots(np.array(has_slot))
        told = self.forecaster.what_if(out, back, teams)
        forecast = pd.concat(told.rotation(team, playoffs) for team in teams)
        forecast = forecast[["availability", "minutes"]].reindex(record.ids, fill_value=0)
        availability, minutes = forecast.to_numpy().T[:, player]
        share = minutes * 60 / record.tick / len(record.period)

        games = self._play_next(player, availability, share, runs, np.random.default_rng(seed))
        may_play = availability > 0
        names = people.unique_names[record.ids[player[may_play]]]
        _, side, _ = may_play.nonzero()
        index = pd.MultiIndex.from_arrays([np.take(teams, side), names], names=["team", "player"])
        starts = pd.Index(np.arange(len(record.period)) * record.tick / 60, name="minute")
        shares = games.on_court.mean(axis=1)[:, may_play]
        return pd.DataFrame(shares.T, index, starts), games.lead[..., 0]

    def replay(self, games: np.ndarray, as_of: np.ndarray, runs: int, seed: int = 0) -> Timelines:
        """Play the games in a (games,) mask again, knowing only the days before dates `as_of`."""
        player = self.record.player[games]
        require_whole("runs", runs, 1, MOST_GAMES // len(player))
        habits = learn_habits(self.record, player, as_of)
        available = np.array([player != NOBODY] * runs)
        ratings = _by_slot(self.ratings, player, as_of)
        return self._play(habits, ratings, available, 0, np.random.default_rng(seed))

    def _play_next(
        self,
        player: np.ndarray,
        availability: np.ndarray,
        share: np.ndarray,
        runs: int,
        rng: np.random.Generator,
    ) -> Timelines:
        """Games between squads drawn by `availability`, in which each gets his expected `share`."""
        next_day = self.record.day[-1:] + np.timedelta64(1, "D")
        habits = learn_habits(self.record, player, next_day)
        ratings = _by_slot(self.ratings, player, next_day)
        chance = np.where(availability > 0, availability, np.nan)
        due = np.nan_to_num(share / chance).clip(*SHARE_LIMITS)  # in the games that he is there for

        def draw_squads(count: int) -> np.ndarray:
            draw = rng.random((count, *player.shape)) / chance  # below 1 if he is available
            # A squad that is left short of five calls on those who came nearest.
            fifth_lowest = np.sort(draw)[..., [4]]
            return draw <= fifth_lowest.clip(1)

        favour = np.zeros_like(due)
        for _ in range(REHEARSALS):
            squads = draw_squads(REHEARSAL_RUNS)
            rehearsal = self._play(habits, ratings, squads, favour, rng)
            played = rehearsal.on_court.mean(axis=0).sum(axis=0)
            given = (played + PRIOR_GAMES * due) / (squads.sum(axis=0) + PRIOR_GAMES)
            favour += FAVOUR_STEP * (logit(due) - logit(given.clip(*SHARE_LIMITS)))
        return self._play(habits, ratings, draw_squads(runs), favour, rng)

    def _play(
        self,
        habits: Habits,
        ratings: np.ndarray,
        squads: np.ndarray,
        favour: np.ndarray | int,
        rng: np.random.Generator,
    ) -> Timelines:
        """Games between the players marked in (runs, games, 2, slots) `squads`.

        `favour` is added to each player's log-odds of being picked.
        Every tick draws as many numbers whatever happens, so two what-ifs can share their luck.
        """
        ticks = len(self.record.period)
        on_court = np.zeros((ticks, *squads.shape), bool)
        fouls = np.zeros((ticks + 1, *squads.shape), np.int8)
        lead = np.zeros((ticks + 1, *squads.shape[:2]), np.float32)
        available = squads.copy()
        games = Timelines(on_court, fouls, lead)
        for pick in list_picks(self.record, habits, games, available, self.foul_limit):
            tick = pick.tick
            is_out = fouls[tick] >= self.foul_limit
            on_court[tick] |= self.coach.draw(pick, favour + FOULED_OUT * is_out, rng)
            if pick.kind == "stay":
                continue  # The five are not complete until the next pick.
            if pick.kind == "open":
                opening_lead = lead[tick]
            five = on_court[tick]
            available &= five | ~is_out  # Once he is off, he stays off.
            factor = self.foul_factors[pick.period].take(fouls[tick], mode="clip")
            commits_foul = rng.random(five.shape) < factor * habits.foul_rate
            fouls[tick + 1] = fouls[tick] + five * commits_foul

            home_court, slope, pull, spread = self.margin.loc[pick.period]
            gap = np.vecdot(five, ratings) @ HOME_LESS_AWAY
            drift = home_court + slope * gap - pull * opening_lead
            lead[tick + 1] = lead[tick] + rng.normal(drift / ticks, spread / ticks**0.5)
        return games._replace(lead=lead.round().astype(int))


def fit_simulator(
    record: SeasonGrid,
    ratings: pd.Series | pd.DataFrame,
    games: np.ndarray | None = None,
    foul_limit: int = 6,
) -> Simulator:
    """Fit the models of substitutions, fouls and the margin to a season from `record_season`.

    `ratings` are in points a game, by player id: a Series, or a DataFrame with a row for each date
    on which they were renewed. An unrated player counts zero. `games` is a (games,) mask of those
    to fit on, by default all. `foul_limit` is the foul that puts a player out.
    """
    require_whole("foul_limit", foul_limit, 2, 100)
    if games is None:
        games = np.ones(len(record.day), bool)
    if sum(games) < FEWEST_GAMES:
        raise ValueError(f"The simulator needs {FEWEST_GAMES} games to fit on; got {sum(games)}.")
    if isinstance(ratings, pd.Series):
        ratings = ratings.to_frame(record.day[0]).T
    if not record.ids.isin(ratings.columns).any():
        raise ValueError("The ratings name none of this season's player ids.")
    ratings = ratings.sort_index().reindex(columns=record.ids)

    played = record.actual.take(games)
    player = record.player[games]
    habits = learn_habits(record, player, record.day[games])
    picks = list_picks(record, habits, played, player != NOBODY, foul_limit)
    coach = fit_coach(picks, played.on_court)
    foul_factors = fit_foul_factors(record, played, habits.foul_rate)
    margin = fit_margin(record, played, _by_slot(ratings, player, record.day[games]))
    return Simulator(record, ratings, foul_limit, coach, foul_factors, margin)


def real_picks(
    record: SeasonGrid, version: Timelines, games: np.ndarray, foul_limit: int
) -> Iterator[Pick]:
    """The picks in a (games,) mask of games, by the record's `actual` or its `known` version."""
    player = record.player[games]
    habits = learn_habits(record, player, record.day[games])
    return list_picks(record, habits, version.take(games), player != NOBODY, foul_limit)


def fit_foul_factors(record: SeasonGrid, played: Timelines, foul_rate: np.ndarray) -> np.ndarray:
    """By period and a player's fouls so far, the fouls made over those that his own rate gives.

    Fouls are scarce early on, and a player in foul trouble takes care. At one rate all game, too
    many would get into trouble, and the coach would make too many changes.
    """
    tick, *who = played.on_court.nonzero()
    so_far = played.fouls[tick, *who]
    cell = record.period[tick], so_far
    made, expected = (
        coo_array((fouls, cell), dtype=float).toarray() + PRIOR_FOULS
        for fouls in (played.fouls[tick + 1, *who] - so_far, foul_rate[*who])
    )
    return made / expected


def fit_margin(record: SeasonGrid, played: Timelines, ratings: np.ndarray) -> pd.DataFrame:
    """By period, how the home lead moves. Over a share τ of the game, its change is normal:

        mean = τ (home_court + slope × gap − pull × lead),    variance = τ spread²

    `gap` is the home five's summed ratings less the away five's, and `lead` is as the period opens.
    Each observation is a whole period. Over shorter spans, the teams' taking turns with the ball
    would pass for a pull towards zero.
    """
    periods = record.period[-1] + 1
    gaps = np.vecdot(played.on_court, ratings) @ HOME_LESS_AWAY
    at_breaks = played.lead[:: len(gaps) // periods]
    rows = []
    for period in range(periods):
        gap = gaps[record.period == period].mean(axis=0)
        lead = at_breaks[period]
        change = at_breaks[period + 1] - lead
        design = np.column_stack([np.ones_like(lead), gap, -lead]) / periods
        effects = np.linalg.lstsq(design, change)[0]
        rows.append([*effects, np.std(change - design @ effects) * periods**0.5])
    return pd.DataFrame(rows, columns=["home_court", "slope", "pull", "spread"])


def _by_slot(ratings: pd.DataFrame, player: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """(games, 2, slots) the listed players' ratings, from the latest row by each game's date."""
    by_game = ratings.reindex(dates, method="ffill").fillna(0).to_numpy(float)
    return np.take_along_axis(by_game[:, None], player, axis=-1)
