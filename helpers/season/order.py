"""The order in which games were played, where some or all of them have no date.

Ids usually count the games as they were scheduled. Where they cannot be trusted, a game goes
among those in which its two teams used the most similar players. That is a guess, so other
orders are given too, and a forecast is made only if they all agree on it.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..playbyplay.boxscore import appearances
from ..playbyplay.schema import SIDES
from ..playbyplay.text import LEAGUE_GAME_ID, id_order, seasons

SUMMER_DAYS = 190
"""Between two seasons, if either has no dates."""
FIRST_CUP_SEASON, CUP_GAMES, FIRST_LATE_ID = 2023, 60, 1201
"""The NBA gives its cup's group games of November a season's first ids, and the games that are
scheduled after them, in December, its last."""
LONGEST_STRAY_RUN = 2
"""Games with another team, in the midst of a player's time with one, that are out of place."""
MOST_STRAYS = 0.2
"""The share of games out of place beyond which ids say nothing about the order."""
LEAST_AGREEMENT = 0.8
"""The rank correlation with the known dates that ids need before they stand in for the others."""
SHUFFLES = 5
"""Orders to try when nothing at all is known of the true one."""
MOST_UNDATED = 0.1


class Order(NamedTuple):
    """A day's number for each game id."""

    likeliest: pd.Series
    others: Sequence[pd.Series] = ()
    """With the guessed games elsewhere. There are none if no game's place was guessed."""
    unknown: bool = False
    """Every game's place is a guess."""


def playing_order(stints: pd.DataFrame) -> Order:
    games = stints.drop_duplicates("game_id").set_index("game_id", drop=False)
    games = games.iloc[np.argsort(id_order(games["game_id"]))]
    dated = games["date"].notna()
    day = (games["date"] - pd.Timestamp(0)).dt.days
    if dated.all():
        return Order(day)
    games = games[["game_id", *SIDES]].assign(day=day, season=seasons(games["game_id"]))
    played = appearances(stints).groupby(["game_id", "team", "player_id"], as_index=False)
    played = played["seconds"].sum()

    out_of_turn = _cup_games(games["game_id"])
    if out_of_turn.all():  # They are in order among themselves.
        out_of_turn[:] = False
    in_turn = _days_by_id(games[~out_of_turn])
    strays = games.index.isin(_stray_games(played, in_turn))
    guessed = ~dated & (out_of_turn | strays)
    if strays.mean() > MOST_STRAYS or not _ids_count_games(games[~out_of_turn]):
        guessed = ~dated
    if guessed.all():
        shuffled = (games.sample(frac=1, random_state=seed) for seed in range(SHUFFLES))
        others = [_days_by_id(each.assign(season=0)) for each in shuffled]
        return Order(_days_by_id(games), others, unknown=True)
    settled = day.fillna(in_turn)[~guessed]
    if not guessed.any():
        return Order(settled.astype(int))
    likeliest = pd.concat([settled, _most_alike_days(games[guessed], settled, played)])
    # Ratings and minutes lean on the latest games, so the other order has the guessed ones first.
    early = _days_by_id(games[guessed])
    other = pd.concat([settled, early - early.max() + settled.min() - 1])
    return Order(likeliest.astype(int), [other.astype(int)])


def last_team(stints: pd.DataFrame, player_id: str) -> str:
    """The team of a player's latest game, unless that would depend on a guess."""
    rows = appearances(stints).query("player_id == @player_id").reset_index(drop=True)
    order = playing_order(stints)
    latest = (rows["game_id"].map(days).idxmax() for days in (order.likeliest, *order.others))
    if len(teams := sorted(set(rows.loc[list(latest), "team"]))) > 1:
        raise ValueError(
            f"{rows['player'].iloc[0]} played for {' and '.join(teams)}, in games with no date. "
            "Name the team, or give the parameter dates."
        )
    return teams[0]


def dated_games(stints: pd.DataFrame, purpose: str) -> pd.DataFrame:
    """For work that must never learn from a later game: the games whose dates are known."""
    undated = stints.loc[stints["date"].isna(), "game_id"].unique()
    if not len(undated):
        return stints
    lack = f"{len(undated):,} of {stints['game_id'].nunique():,} lack one, such as {undated[0]}"
    if len(undated) > MOST_UNDATED * stints["game_id"].nunique():
        raise ValueError(
            f"{purpose} needs each game's date, and {lack}. Read the season with the parameter "
            "dates: a file of game ids and dates."
        )
    warnings.warn(f"{purpose} leaves out games with no date: {lack}.", stacklevel=3)
    return stints[stints["date"].notna()]


def _cup_games(game_id: pd.Series) -> pd.Series:
    parts = game_id.str.extract(f"^{LEAGUE_GAME_ID}$")
    number = parts["number"].astype(float)
    has_cup = (parts["league"] == "00") & (seasons(game_id) >= FIRST_CUP_SEASON)
    is_group_or_later = (parts["stage"] == "2") & (
        (number <= CUP_GAMES) | (number >= FIRST_LATE_ID)
    )
    return has_cup & (is_group_or_later | (parts["stage"] == "6"))


def _ids_count_games(games: pd.DataFrame) -> bool:
    """Whether the ids are numbers behind one prefix, and agree with any dates that are known."""
    if games["game_id"].str.extract(r"^(\D*)\d")[0].nunique(dropna=False) > 1:
        return False
    if not games["game_id"].str.contains(r"\d").all():
        return False
    known = games["day"].dropna()
    if known.nunique() < 3:
        return True
    return np.corrcoef(known.rank(), np.arange(len(known)))[0, 1] >= LEAST_AGREEMENT


def _days_by_id(games: pd.DataFrame) -> pd.Series:
    """An undated game follows the one before it: on the same day, unless a team has just played."""
    days, today, busy = [], 0.0, set[str]()
    new_season = games["season"].diff() > 0
    for game, after_summer in zip(games.itertuples(), new_season, strict=True):
        pair, day = {game.home, game.away}, game.day
        if np.isnan(day):
            day = today + (SUMMER_DAYS if after_summer else not busy.isdisjoint(pair))
        busy = busy | pair if day == today else pair
        days.append(today := day)
    by_id = pd.Series(days, games.index)
    # Games before the first dated one were counted from zero, and must end just before it.
    leading = games["day"].ffill().isna()
    if leading.any() and not leading.all():
        first = games[~leading].index[0]
        gap = SUMMER_DAYS if new_season[first] else 1
        by_id[leading] += by_id[first] - gap - by_id[leading].max()
    return by_id.astype(int)


def _stray_games(played: pd.DataFrame, day: pd.Series) -> pd.Series:
    """Games that have a player with one team for a moment, and before and after with another."""
    moved = played[played.groupby("player_id")["team"].transform("nunique") > 1]
    rows = moved.assign(day=moved["game_id"].map(day)).dropna().sort_values(["player_id", "day"])
    who = rows[["player_id", "team"]]
    rows["run"] = (who != who.shift()).any(axis=1).cumsum()
    runs = rows.groupby("run").agg(
        player=("player_id", "first"), team=("team", "first"), games=("day", "size")
    )
    # A run is out of place if the player has a longer one with that team, elsewhere in the order.
    longest = runs.groupby(["player", "team"])["games"].transform("max")
    repeated = runs.duplicated(["player", "team"], keep=False)
    stray = repeated & (runs["games"] <= LONGEST_STRAY_RUN) & (runs["games"] < longest)
    return rows.loc[rows["run"].isin(runs.index[stray]), "game_id"]


def _most_alike_days(games: pd.DataFrame, settled: pd.Series, played: pd.DataFrame) -> pd.Series:
    """For each game, the day between whose neighbouring games its teams' players fit best."""
    days = np.arange(settled.min() - 1, settled.max() + 2)
    misfit = pd.DataFrame(0.0, games.index, days)
    for _, rows in played.groupby("team"):
        used = rows.pivot(index="game_id", columns="player_id", values="seconds").fillna(0)
        # The square root makes playing at all count for more than a few minutes either way.
        used = np.sqrt(used.div(used.sum(axis=1), axis=0))
        known = settled[settled.index.isin(used.index)].sort_values()
        sought = used.index.intersection(games.index)
        if len(known) and len(sought):
            distance = 1 - used.loc[sought].to_numpy() @ used.loc[known.index].to_numpy().T
            before = (known.searchsorted(days, "right") - 1).clip(0)
            after = known.searchsorted(days, "left").clip(max=len(known) - 1)
            misfit.loc[sought] += distance[:, before] + distance[:, after]
    return misfit.idxmin(axis=1)
