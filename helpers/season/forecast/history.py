"""A stint table as arrays in playing order, to be gone through one day at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ...playbyplay import Season, SeasonLike, as_season
from ...playbyplay.calendar import opening_days
from ...playbyplay.league_ids import stages
from ...playbyplay.schema import COUNTS, ID_COLUMNS, NAME_COLUMNS, POINTS, SIDES, number_players
from ..order import SUMMER_DAYS, in_order
from ..replay import Ingredients
from ..situations import is_garbage_time, regulation_seconds
from .fixtures import Fixtures, fixtures_of
from .identity import same_players

SLOT_SIDES = np.repeat([0, 1], 5)
"""For each of a stint's ten players, 0 if he is at home and 1 if he is away."""
LUCKY_SHOTS = ("threes", "frees")
"""Those whose falling or not is mostly luck."""
NBA_MINUTES = 48
SCORING_HALF_LIFE_DAYS = 30
PACE_HALF_LIFE_GAMES = 200
"""The league's scoring and pace are moving averages."""
DEBUT_BATCH_DAYS = 10
"""Careers begin in batches, since making room for new players copies the ratings' covariance."""


class Stints(NamedTuple):
    """Arrays with a row for each stint. Where there are two sides, the home one is first."""

    game: np.ndarray  # rows of `History.games`
    teams: np.ndarray  # (stints, 2) positions in `History.teams`
    players: np.ndarray  # (stints, 10) positions in `History.names`
    length: np.ndarray  # as a share of a game without overtime
    lead: np.ndarray  # the home side's, as the stint starts
    points: np.ndarray  # (stints, 2) beyond what the league scores with as many chances
    made: np.ndarray  # (stints, `LUCKY_SHOTS`, 2)
    tried: np.ndarray
    is_garbage_time: np.ndarray
    is_first_half: np.ndarray
    is_neutral: np.ndarray  # the court

    def take(self, rows: slice) -> "Stints":
        """Some of the stints, as views of these arrays."""
        return Stints(*(column[rows] for column in self))


class Box(NamedTuple):
    """Arrays with a row for each player and game whose counts are known."""

    game: np.ndarray
    player: np.ndarray
    time: np.ndarray  # in games without overtime, at the league's pace
    counts: np.ndarray  # (rows, `COUNTS`)

    def take(self, rows: slice) -> "Box":
        """Some of the rows, as views of these arrays."""
        return Box(*(column[rows] for column in self))


@dataclass(frozen=True)
class Day:
    """One day's games."""

    date: pd.Timestamp
    days_since_last: int
    season: int  # the day on which it opened
    sides: slice  # of `History.fixtures`
    fixtures: Fixtures
    margin: np.ndarray  # (games,) the home team's points less the visitors'
    stage: np.ndarray  # (games,) as the league's ids write it
    stints: Stints
    box: Box
    time: np.ndarray  # (sides, players) on court, as a share of a game without overtime
    is_in_career: np.ndarray  # (players,) from shortly before his first game to his last

    def sum_by_player(self, amounts: np.ndarray) -> np.ndarray:
        """(sides, players) the sum of an amount for each stint, over the stints that he played."""
        game_of_day = self.stints.game - self.stints.game[0]
        side = 2 * game_of_day[:, None] + SLOT_SIDES  # (stints, 10)
        cell = np.ravel_multi_index((side, self.stints.players), self.time.shape)
        sums = np.bincount(cell.ravel(), amounts.repeat(len(SLOT_SIDES)), self.time.size)
        return sums.reshape(self.time.shape)


@dataclass(frozen=True)
class History:
    """Games and their stints in playing order, with teams and players as numbers."""

    games: pd.DataFrame
    """game_id, date, home, away, neutral, day, is_current, stage, margin and pace, the minutes and
    each side's possessions without overtime, and `season`, the day on which that opened."""
    fixtures: Fixtures
    stints: Stints
    box: Box
    teams: pd.Index
    names: pd.Series  # by player id: the name that he last played under
    spellings: pd.Series  # by player id, which repeats: every name that he has had

    @property
    def has_nba_clock(self) -> bool:
        """Whether most games are as long as the NBA's, which is all that tells it from others."""
        return round(self.games["minutes"].median()) == NBA_MINUTES

    def first_teams(self) -> np.ndarray:
        """(players,) the team for which each one first played."""
        team = pd.Series(self.stints.teams[:, SLOT_SIDES].ravel())
        first = team.groupby(self.stints.players.ravel()).first()
        # A player who is only in stints of no length never counts, so any team will do.
        return first.reindex(range(len(self.names)), fill_value=0).to_numpy()

    def days(self) -> Iterator[Day]:
        """Each day that has games, in order."""
        debut, last_game = self._careers()
        time = self.time_by_side()
        margin = self.games["margin"].to_numpy()
        stage = self.games["stage"].to_numpy()
        days, first_games = np.unique(self.games["day"], return_index=True)
        batch = self.games["day"].to_numpy() // DEBUT_BATCH_DAYS  # (games,)
        gaps = np.diff(days, prepend=days[0])
        game_ranges = pairwise([*first_games, len(self.games)])
        for gap, (start, stop) in zip(gaps, game_ranges, strict=True):
            sides = slice(2 * start, 2 * stop)
            yield Day(
                date=self.games.at[start, "date"],
                days_since_last=gap,
                season=self.games.at[start, "season"],
                sides=sides,
                fixtures=self.fixtures.take(sides),
                margin=margin[start:stop],
                stage=stage[start:stop],
                stints=self.stints.take(slice(*self.stints.game.searchsorted([start, stop]))),
                box=self.box.take(slice(*self.box.game.searchsorted([start, stop]))),
                time=time[sides].toarray(),
                is_in_career=(batch[debut] <= batch[start]) & (last_game >= start),
            )

    def time_by_side(self) -> sparse.csr_array:
        """(sides, players) time on court, as a share of a game without overtime."""
        side = 2 * self.stints.game[:, None] + SLOT_SIDES
        time = self.stints.length.repeat(len(SLOT_SIDES))
        shape = (len(self.fixtures.team), len(self.names))
        return sparse.csr_array((time, (side.ravel(), self.stints.players.ravel())), shape)

    def adjusted(self, ingredients: Ingredients) -> "History":
        """The games as a model sees them: blind to what it does not use."""
        stints = self.stints._replace(
            lead=self.stints.lead * ingredients.lead,
            is_garbage_time=self.stints.is_garbage_time & bool(ingredients.garbage),
        )
        box = self.box if ingredients.counts else self.box.take(slice(0))
        return replace(self, stints=stints, box=box)

    def _careers(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows of `games` in which each player first and last played, or −1 if he never did."""
        game = pd.Series(self.stints.game.repeat(len(SLOT_SIDES)))
        careers = game.groupby(self.stints.players.ravel()).agg(["min", "max"])
        careers = careers.reindex(range(len(self.names)), fill_value=-1)
        return careers["min"].to_numpy(), careers["max"].to_numpy()


def history_of(season: SeasonLike, previous: SeasonLike | None = None) -> History:
    """The games in their likeliest order, after any `previous` ones, such as last season's."""
    season = as_season(season)
    table = _in_order(season).assign(is_current=True)
    box = season.box.assign(is_current=True)
    if previous is not None:
        previous = as_season(previous)
        earlier = _in_order(previous).assign(is_current=False)
        current_id = same_players(earlier, table)
        for column in ID_COLUMNS:
            earlier[column] = earlier[column].map(current_id)
        earlier_ids = previous.box["player_id"].map(current_id)
        box = pd.concat([previous.box.assign(is_current=False, player_id=earlier_ids), box])
        table = pd.concat([_dated_before(earlier, table), table], ignore_index=True)
        table["season"] = opening_days(table, table["day"])
    return _history(table, box)


def _in_order(season: Season) -> pd.DataFrame:
    """The stints `in_order`, with `neutral`."""
    table = in_order(season.stints)
    return table.assign(
        neutral=table["game_id"].isin(season.games.query("neutral == True")["game_id"])
    )


def _dated_before(earlier: pd.DataFrame, current: pd.DataFrame) -> pd.DataFrame:
    """`earlier` on the calendar of `current`: a summer before it, if either has no dates."""
    gap = current["day"].min() - earlier["day"].max()
    if earlier["date"].isna().all() or current["date"].isna().all():
        return earlier.assign(day=earlier["day"] + gap - SUMMER_DAYS)
    if gap <= 0:
        raise ValueError("The previous games must all be earlier than the season's first day.")
    return earlier


def _history(table: pd.DataFrame, box: pd.DataFrame) -> History:
    """The arrays of a stint table `in_order`, with `neutral` and `is_current`."""
    game = table.groupby(["is_current", "game_id"], sort=False).ngroup().to_numpy()
    opens_game = np.diff(game, prepend=-1) > 0
    margin = (table["home_points"] - table["away_points"]).to_numpy()
    regulation = regulation_seconds(table, game)

    known = ["game_id", "date", *SIDES, "neutral", "day", "season", "is_current"]
    games = table.loc[opens_game, known].reset_index(drop=True)
    games["stage"] = stages(games["game_id"])
    games["margin"] = np.bincount(game, margin).astype(int)
    games["minutes"] = regulation / 60
    possession_rate = np.bincount(game, _possessions(table)) / np.bincount(game, table["seconds"])
    games["possessions"] = possession_rate * regulation
    games["pace"] = _relative_pace(pd.Series(possession_rate))
    game_teams, teams = number_teams(games)

    players, ids = number_players(table)
    spellings = _spellings(table, players, ids)
    latest_names = spellings.groupby(level=0).last()[ids]

    seconds = table["seconds"].to_numpy()
    start = table["start"].to_numpy()
    game_seconds = regulation[game]
    lead = pd.Series(margin).groupby(game).cumsum().to_numpy() - margin
    tried = _shots(table, "tried")
    made = np.minimum(_shots(table, "made"), tried)  # a source may count makes but no attempts
    # Points in a stint of no length are free throws, which were earned in the stint before it.
    # So such a stint is dropped, and `reduceat` adds its points to that one's.
    kept = np.flatnonzero(opens_game | (seconds > 0))
    stints = Stints(
        game=game[kept],
        teams=game_teams[game[kept]],
        players=players[kept],
        length=(seconds / game_seconds)[kept],
        lead=lead[kept],
        points=np.add.reduceat(_points_beyond_league(table), kept),
        made=np.add.reduceat(made, kept),
        tried=np.add.reduceat(tried, kept),
        is_garbage_time=is_garbage_time(lead, game_seconds - start)[kept],
        is_first_half=(start < game_seconds / 2)[kept],
        is_neutral=games["neutral"].to_numpy()[game[kept]],
    )
    fixtures = fixtures_of(games, game_teams)
    return History(games, fixtures, stints, _box(box, games, ids), teams, latest_names, spellings)


def _shots(table: pd.DataFrame, outcome: str) -> np.ndarray:
    """(stints, `LUCKY_SHOTS`, 2) the shots "made" or "tried"."""
    columns = [f"{side}_{shots}_{outcome}" for shots in LUCKY_SHOTS for side in SIDES]
    return table[columns].to_numpy().reshape(len(table), len(LUCKY_SHOTS), len(SIDES))


def _possessions(table: pd.DataFrame) -> pd.Series:
    """By stint, the mean of both sides' possessions, or NaN if they are unknown."""
    return table[[f"{side}_possessions" for side in SIDES]].mean(axis=1, skipna=False)


def _relative_pace(pace: pd.Series) -> pd.Series:
    """By game, its possessions a second against the league's of late, or 1 if they are unknown."""
    return (pace / pace.ewm(halflife=PACE_HALF_LIFE_GAMES).mean()).fillna(1)


def _points_beyond_league(table: pd.DataFrame) -> np.ndarray:
    """(stints, 2) each side's points, less the league's of late in as many possessions.

    Both sides count as having had equally many, which forecasts better than the exact numbers do.
    Where possessions are unknown, seconds take their place.
    """
    points = table[POINTS].to_numpy()
    possessions = _possessions(table)
    chances = possessions.fillna(table["seconds"])
    per_side = pd.DataFrame({"points": points.mean(axis=1), "chances": chances})
    by_day = per_side.groupby([possessions.isna(), table["day"]])
    lately = by_day.sum().groupby(level=0).ewm(halflife=SCORING_HALF_LIFE_DAYS).mean()
    rate = (lately["points"] / lately["chances"]).fillna(0).to_numpy()
    expected = rate[by_day.ngroup()] * chances.to_numpy()
    return points - expected[:, None]


def _box(box: pd.DataFrame, games: pd.DataFrame, ids: pd.Index) -> Box:
    """The rows of a box that have all their counts, and are about these games and players."""
    key = ["is_current", "game_id"]
    numbered_games = games[[*key, "minutes", "pace"]].reset_index(names="game")
    rows = box.dropna(subset=COUNTS).merge(numbered_games, on=key)
    rows["player"] = ids.get_indexer(rows["player_id"])
    rows = rows[rows["player"] >= 0].sort_values("game", kind="stable")
    # A fast game offers more shots and rebounds, so its minutes count for more.
    time = rows["pace"] * rows["seconds"] / 60 / rows["minutes"]
    columns = (rows["game"], rows["player"], time, rows[COUNTS])
    return Box(*(column.to_numpy() for column in columns))


def number_teams(games: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    """(games, 2) each game's home and away team as numbers, and the teams that they index."""
    # Sorting gives a team the same number in every order of the games.
    numbers, teams = pd.factorize(games[list(SIDES)].to_numpy().ravel(), sort=True)
    return numbers.reshape(-1, 2), pd.Index(teams)


def _spellings(table: pd.DataFrame, players: np.ndarray, ids: pd.Index) -> pd.Series:
    """By player id, every name that he has had, with the latest last."""
    slot_by_slot = pd.concat([table[column] for column in NAME_COLUMNS])
    named = slot_by_slot.to_frame("name").assign(player=players.T.ravel())
    named = named.sort_index(kind="stable").drop_duplicates(keep="last")
    return named["name"].set_axis(ids[named["player"]])
