"""Stints as arrays in playing order, to be replayed one day at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from ..playbyplay.schema import NAMES, PLAYERS, SIDES
from ..playbyplay.text import name_keys
from .spells import require_games

TEN, TEN_NAMES = PLAYERS["home"] + PLAYERS["away"], NAMES["home"] + NAMES["away"]
AWAY = np.repeat([0, 1], 5)
RESTED_DAYS = 3  # a longer break counts as this
SUMMER_DAYS = 190  # between two seasons, if either has no dates


@dataclass(frozen=True)
class History:
    games: pd.DataFrame  # game_id, date, home, away, day, margin, rest, minutes, current
    teams: pd.Index
    names: pd.Series  # by player id
    sides: np.ndarray  # (games, 2) positions in `teams`
    game: np.ndarray  # (stints,) rows of `games`
    players: np.ndarray  # (stints, 10) positions in `names`, the home five first
    length: np.ndarray  # as a share of a game without overtime
    lead: np.ndarray  # the home side's, as the stint starts
    margin: np.ndarray
    luck: np.ndarray  # the part of `margin` due to threes and free throws falling or not
    garbage: np.ndarray  # the lead is over 5 + 4 √(minutes left)
    early: np.ndarray  # in the first half

    def days(self) -> Iterator[tuple[int, slice, slice]]:
        """For each day with games: the days since the last such, its games, and its stints."""
        days, first = np.unique(self.games["day"], return_index=True)
        bounds = pairwise([*first, len(self.games)])
        for gap, (low, high) in zip(np.diff(days, prepend=days[0]), bounds, strict=True):
            yield gap, slice(low, high), slice(*self.game.searchsorted([low, high]))

    def careers(self) -> np.ndarray:
        """(2, players) the rows of `games` in which each first and last played, or −1 if never."""
        games = pd.Series(self.game.repeat(10)).groupby(self.players.ravel()).agg(["min", "max"])
        return games.reindex(range(len(self.names)), fill_value=-1).to_numpy().T

    def by_player(self, rows: slice, amounts: np.ndarray) -> np.ndarray:
        """(2 × games, players) sums over those stints, with each game's home side first."""
        bench = 2 * (self.game[rows, None] - self.game[rows][0]) + AWAY
        sums = np.zeros((bench.max() + 1, len(self.names)))
        np.add.at(sums, (bench, self.players[rows]), amounts[rows, None])
        return sums


def history_of(stints: pd.DataFrame, previous: pd.DataFrame | None = None) -> History:
    """`previous` stints, such as last season's, are put first and marked as not `current`."""
    table = _in_order(stints).assign(current=True)
    if previous is not None:
        table = pd.concat([_as_earlier(_in_order(previous), table), table], ignore_index=True)
    game = table.groupby(["current", "game_id"], sort=False).ngroup().to_numpy()
    opens, seconds = np.diff(game, prepend=-1) > 0, table["seconds"].to_numpy()
    margin = (table["home_points"] - table["away_points"]).to_numpy()
    lead = pd.Series(margin).groupby(game).cumsum().to_numpy() - margin
    periods = pd.Series(seconds).groupby([game, table["period"].to_numpy()]).sum()
    full = periods >= 0.9 * periods.groupby(level=0).transform("max")
    regulation = (periods * full).groupby(level=0).sum().to_numpy()
    left = (regulation[game] - table["start"].to_numpy()).clip(0) / 60

    games = table.loc[opens, ["game_id", "date", *SIDES, "day", "current"]].reset_index(drop=True)
    sides, teams = pd.factorize(games[list(SIDES)].to_numpy().ravel())
    rested = games["day"].repeat(2).groupby(sides).diff().fillna(RESTED_DAYS).clip(1, RESTED_DAYS)
    games["rest"] = rested.to_numpy().reshape(-1, 2) @ [1, -1] * games["date"].notna()
    games["margin"], games["minutes"] = np.bincount(game, margin).astype(int), regulation / 60
    players, names = _people(table)
    # Points in a stint of no length are free throws, earned by the lineups before it.
    kept = np.flatnonzero(opens | (seconds > 0))
    return History(
        games,
        pd.Index(teams),
        names,
        sides.reshape(-1, 2),
        game[kept],
        players[kept],
        (seconds / regulation[game])[kept],
        lead[kept],
        np.add.reduceat(margin, kept),
        np.add.reduceat(3 * _surplus(table, "threes") + _surplus(table, "frees"), kept),
        (abs(lead) > 5 + 4 * np.sqrt(left))[kept],
        (table["start"].to_numpy() < regulation[game] / 2)[kept],
    )


def _in_order(stints: pd.DataFrame) -> pd.DataFrame:
    """With a `day`. Without dates, games go by id and a day ends when a team comes up again."""
    require_games(stints)
    if stints["date"].notna().all():
        dated = stints.assign(day=stints["date"].to_numpy("datetime64[D]").astype(int))
        return dated.sort_values(["day", "game_id", "start"], kind="stable", ignore_index=True)
    table = stints.sort_values(["game_id", "start"], kind="stable", ignore_index=True)
    day, days = 0, {}
    busy: set[str] = set()
    for game, *pair in table.drop_duplicates("game_id")[["game_id", *SIDES]].to_numpy():
        if not busy.isdisjoint(pair):
            day, busy = day + 1, set()
        busy.update(pair)
        days[game] = day
    return table.assign(day=table["game_id"].map(days), date=table["date"].where(table.index < 0))


def _people(table: pd.DataFrame) -> tuple[np.ndarray, pd.Series]:
    """(stints, 10) numbers, and each one's name by id."""
    numbers, ids = pd.factorize(pd.concat([table[column] for column in TEN]), sort=True)
    names = pd.concat([table[column] for column in TEN_NAMES]).groupby(numbers).last()
    return numbers.reshape(10, -1).T, names.set_axis(ids)


def _as_earlier(previous: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """`previous` on the calendar of `table` and under its ids, matched by name if they differ."""
    if previous["date"].isna().any() or table["date"].isna().any():
        previous["day"] += table["day"].min() - SUMMER_DAYS - previous["day"].max()
    elif previous["day"].max() >= table["day"].min():
        raise ValueError("The previous games must all be earlier than the season's first day.")
    players, names = _people(table)
    keys = (name_keys(_people(previous)[1]), name_keys(names))
    old, new = (key.str.replace(r" (jr|sr|ii|iii|iv)$", "", regex=True) for key in keys)
    if any(key.str.match(r"\S ").mean() > 0.5 for key in (old, new)):  # as in "J. Tatum"
        old, new = (key.str.replace(r"^(\S)\S* ", r"\1 ", regex=True) for key in (old, new))
    ids = old.index.to_series()
    # Two sources number players alike if most of the ids they share have the same surname.
    shared = old.index.intersection(new.index)
    alike = old[shared].str.split().str[-1] == new[shared].str.split().str[-1]
    # A name goes to the first who plays under it, so a later namesake changes no earlier forecast.
    debut = table["day"].repeat(10).groupby(players.ravel()).min().set_axis(new.index)
    first = new[debut == debut.groupby(new).transform("min")].drop_duplicates(keep=False)
    by_name = first.index.to_series().set_axis(first)
    matched = old.drop_duplicates(keep=False).map(by_name).reindex(old.index)
    if 2 * alike.sum() > len(alike):
        matched = ids.where(ids.isin(shared), matched.where(~matched.isin(shared)))
    if matched.isna().all():
        raise ValueError("The previous games share no player with the season, by id or by name.")
    renamed = matched.astype("str").fillna("previous " + ids)
    return previous.assign(current=False, **{slot: previous[slot].map(renamed) for slot in TEN})


def _surplus(table: pd.DataFrame, shots: str) -> np.ndarray:
    """Home less away, of shots made beyond the league's rate to date. Zero if not tallied."""
    tried = table[[f"{side}_{shots}_tried" for side in SIDES]].to_numpy()
    made = np.minimum(table[[f"{side}_{shots}_made" for side in SIDES]].to_numpy(), tried)
    day = pd.factorize(table["day"])[0]
    hits, tries = (np.bincount(day, count.sum(axis=1)).cumsum()[day] for count in (made, tried))
    return (made - (hits / np.maximum(tries, 1))[:, None] * tried) @ [1, -1]
