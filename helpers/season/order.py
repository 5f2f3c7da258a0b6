"""Stints in playing order, and what follows from it: the lead, the time left and who came first.

Some or all of the games may have no date. Ids usually count the games as they were scheduled.
Where they cannot be trusted, a game goes among those in which its two teams used the most similar
players.
"""

import datetime as dt
import warnings
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..playbyplay.boxscore import box_score
from ..playbyplay.calendar import day_numbers, opening_days
from ..playbyplay.league_ids import (
    CUP_FINAL,
    LEAGUE_GAME_ID,
    REGULAR_SEASON,
    id_order,
    season_years,
)
from ..playbyplay.schema import NAMES, PLAYERS, SIDES
from ..playbyplay.stints import garbage_seconds
from .spells import competitive_games

SUMMER_DAYS = 190
"""The break that is assumed between two seasons, if either has no dates."""
NBA = "00"
"""How a league game id writes the NBA."""
FIRST_CUP_SEASON = 2023
IDS_IN_TURN = (61, 1200)
"""The NBA gives a season's first ids to its cup's group games, which are played in November, and
its last to the games that are scheduled after those, for December."""
LONGEST_STRAY_RUN = 2
"""So few games with one team, apart from a player's longer time with it, are out of place."""
MOST_STRAYS = 0.2
"""The share of games out of place beyond which ids say nothing about the order."""
LEAST_AGREEMENT = 0.8
"""The rank correlation with the known dates that ids need before they stand in for the others."""
FEWEST_DAYS_TO_COMPARE = 3
"""With fewer known days than this, that correlation says nothing."""
MOST_UNDATED = 0.1
"""The largest share of games that `dated_games` will leave out."""
FULL_PERIOD = 0.9
"""A period under this share of its game's longest is taken for overtime."""


class Order(NamedTuple):
    """The order of some games."""

    days: pd.Series
    """A day's number for each game id."""
    unknown: bool = False
    """Every game's place is a guess."""


def in_order(stints: pd.DataFrame) -> pd.DataFrame:
    """The `competitive_games` in playing order, with a `day` and the day that `season` opened.

    A day's games go by their ids.
    """
    stints = competitive_games(stints)
    day = stints["game_id"].map(playing_order(stints).days)
    place = id_order(stints["game_id"])
    table = stints.assign(day=day, season=opening_days(stints, day), place=place)
    # A stint of no length comes before the one that starts at the same moment.
    return table.sort_values(["day", "place", "start", "seconds"], ignore_index=True)


def with_situations(stints: pd.DataFrame) -> pd.DataFrame:
    """Stints that are in playing order, with three more columns.

    `game` numbers the games from zero, `lead` is the home team's as the stint starts, and
    `regulation` is the game's length in seconds without its overtime.
    """
    game, _ = pd.factorize(stints["game_id"])
    margin = stints["home_points"] - stints["away_points"]
    lead = margin.groupby(game).cumsum() - margin
    return stints.assign(game=game, lead=lead, regulation=regulation_seconds(stints, game)[game])


def regulation_seconds(stints: pd.DataFrame, game: np.ndarray) -> np.ndarray:
    """(games,) the length of each game without its overtime. `game` numbers them from zero."""
    periods = stints["seconds"].groupby([game, stints["period"].to_numpy()]).sum()
    longest = periods.groupby(level=0).transform("max")
    is_regulation = periods >= FULL_PERIOD * longest
    return periods.where(is_regulation, 0).groupby(level=0).sum().to_numpy()


def is_garbage_time(lead: pd.Series, seconds_left: pd.Series) -> pd.Series:
    """Whether the lead is safe, with so many seconds left."""
    return seconds_left.clip(0) < garbage_seconds(lead)


def sightings(stints: pd.DataFrame, keep: Literal["first", "last"] = "first") -> pd.DataFrame:
    """Each `id`, `name` and `team` that go together, in the order of their first or last stints."""
    slot_by_slot = pd.concat(
        stints[[player, name, side]]
        .drop_duplicates(keep=keep)
        .set_axis(["id", "name", "team"], axis=1)
        for side in SIDES
        for player, name in zip(PLAYERS[side], NAMES[side], strict=True)
    )
    return slot_by_slot.sort_index(kind="stable").drop_duplicates(keep=keep)


def playing_order(stints: pd.DataFrame) -> Order:
    """Put the games in order: by date where known, then by id, and by their players if need be."""
    games = stints.drop_duplicates("game_id").sort_values("game_id", key=id_order)
    games = games.assign(day=day_numbers(games["date"])).set_index("game_id", drop=False)
    is_undated = games["day"].isna()
    if not is_undated.any():
        return Order(games["day"])
    games["season"] = season_years(games["game_id"])
    played = box_score(stints)

    is_cup_game = _is_cup_game(games["game_id"])
    if is_cup_game.all():  # They are in order among themselves.
        is_cup_game[:] = False
    day_by_id = _days_by_id(games[~is_cup_game])
    is_stray = games.index.isin(_stray_games(played, day_by_id))
    if is_stray.mean() <= MOST_STRAYS and _ids_count_games(games[~is_cup_game]):
        is_guessed = is_undated & (is_cup_game | is_stray)
    else:
        is_guessed = is_undated

    if is_guessed.all():
        return Order(_days_by_id(games), unknown=True)
    settled = games["day"].fillna(day_by_id)[~is_guessed]
    guessed = _most_alike_days(games[is_guessed], settled, played)
    return Order(pd.concat([settled, guessed]).astype(int))


def dated_games(stints: pd.DataFrame, purpose: str) -> pd.DataFrame:
    """The stints of games with a date, for work that must never learn from a later game.

    A few undated games bring a warning, and many an error. Both begin with the `purpose`.
    """
    undated = stints.loc[stints["date"].isna(), "game_id"].unique()
    if not len(undated):
        return stints
    games = stints["game_id"].nunique()
    how_many = f"{len(undated):,} of {games:,} lack one, such as {undated[0]}"
    if len(undated) > MOST_UNDATED * games:
        raise ValueError(
            f"{purpose} needs each game's date, and {how_many}. Read the season with the parameter "
            "dates: a file of game ids and dates."
        )
    warnings.warn(f"{purpose} leaves out games with no date: {how_many}.", stacklevel=3)
    return stints[stints["date"].notna()]


def typed_day(name: str, typed: object) -> pd.Timestamp:
    """The day that a user gave for the argument `name`."""
    # pandas would read "2015-03" as the first of March, and so cut a month off the end.
    try:
        return pd.Timestamp(dt.datetime.fromisoformat(str(typed).strip()).date())
    except ValueError:
        raise ValueError(f"{name} must be a date written YYYY-MM-DD; got {typed!r}.") from None


def _is_cup_game(game_id: pd.Series) -> pd.Series:
    """Whether the NBA's cup has given each game an id that is out of turn."""
    parts = game_id.str.extract(f"^{LEAGUE_GAME_ID}$")
    has_cup = (parts["league"] == NBA) & (season_years(game_id) >= FIRST_CUP_SEASON)
    is_first_or_last = ~parts["number"].astype(float).between(*IDS_IN_TURN)
    return has_cup & is_first_or_last & parts["stage"].isin([REGULAR_SEASON, CUP_FINAL])


def _ids_count_games(games: pd.DataFrame) -> bool:
    """Whether the ids are numbers behind one prefix, and agree with any dates that are known."""
    prefix = games["game_id"].str.extract(r"^(\D*)\d", expand=False)  # missing if it has no digit
    if prefix.isna().any() or prefix.nunique() > 1:
        return False
    known_days = games["day"].dropna()
    if known_days.nunique() < FEWEST_DAYS_TO_COMPARE:
        return True
    rank_by_id = np.arange(len(known_days))
    return np.corrcoef(known_days.rank(), rank_by_id)[0, 1] >= LEAST_AGREEMENT


def _days_by_id(games: pd.DataFrame) -> pd.Series:
    """A day for each game, if they were played in the order of their rows.

    An undated game is on the day of the one before it, or the next day if a team has just played.
    """
    opens_season = games["season"].diff() > 0
    days = []
    today = 0.0
    playing_today: set[str] = set()
    for game, is_new_season in zip(games.itertuples(), opens_season, strict=True):
        teams = {game.home, game.away}
        if not np.isnan(game.day):
            day = game.day
        elif is_new_season:
            day = today + SUMMER_DAYS
        elif teams & playing_today:
            day = today + 1
        else:
            day = today
        playing_today = playing_today | teams if day == today else teams
        today = day
        days.append(day)
    by_id = pd.Series(days, games.index)

    # Games before the first dated one were counted from zero, and must end just before it.
    is_leading = games["day"].ffill().isna()
    if is_leading.any() and not is_leading.all():
        first_dated = games["day"].first_valid_index()
        gap = SUMMER_DAYS if opens_season[first_dated] else 1
        by_id[is_leading] += by_id[first_dated] - gap - by_id[is_leading].max()
    return by_id.astype(int)


def _stray_games(played: pd.DataFrame, day: pd.Series) -> pd.Series:
    """The ids of games that, on these days, would have a traded player on the wrong team.

    A *run* is a player's consecutive games for one team. A very short one is out of place if he has
    a longer one for the same team, elsewhere in the order.
    """
    was_traded = played.groupby("player_id")["team"].transform("nunique") > 1
    rows = played[was_traded]
    rows = rows.assign(day=rows["game_id"].map(day)).dropna(subset="day")
    rows = rows.sort_values(["player_id", "day"])
    player_and_team = rows[["player_id", "team"]]
    starts_run = (player_and_team != player_and_team.shift()).any(axis=1)

    run_length = rows.groupby(starts_run.cumsum())["day"].transform("size")
    longest_run = run_length.groupby([rows["player_id"], rows["team"]]).transform("max")
    is_stray = (run_length <= LONGEST_STRAY_RUN) & (run_length < longest_run)
    return rows.loc[is_stray, "game_id"]


def _most_alike_days(games: pd.DataFrame, settled: pd.Series, played: pd.DataFrame) -> pd.Series:
    """For each game, the day on which its teams' games before and after are the most like it."""
    days = np.arange(settled.min() - 1, settled.max() + 2)
    misfit = pd.DataFrame(0.0, games.index, days)
    for _, rows in played.groupby("team"):
        seconds = rows.pivot(index="game_id", columns="player_id", values="seconds").fillna(0)
        known_days = settled[settled.index.isin(seconds.index)].sort_values()
        sought = seconds.index.intersection(games.index)
        if known_days.empty or sought.empty:
            continue
        # The square root makes playing at all count for more than a few minutes either way.
        usage = np.sqrt(seconds.div(seconds.sum(axis=1), axis=0))
        likeness = usage.loc[sought].to_numpy() @ usage.loc[known_days.index].to_numpy().T
        distance = 1 - likeness  # (sought games, known games)
        game_before = (known_days.searchsorted(days, "right") - 1).clip(min=0)
        game_after = known_days.searchsorted(days, "left").clip(max=len(known_days) - 1)
        misfit.loc[sought] += distance[:, game_before] + distance[:, game_after]
    return misfit.idxmin(axis=1)
