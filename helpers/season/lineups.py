"""What happened with given players on court, per 100 possessions. No model is fitted.

Every figure has a 95% interval. A small sample cannot measure its own spread: three empty
possessions have none. So the variance of one possession is measured on all the stints of all the
teams, and a rating over n possessions has that variance divided by n.
"""

import datetime as dt
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple, TypedDict, Unpack

import numpy as np
import pandas as pd

from ..checks import listed, require_number, require_whole
from ..names import Person, find_player, find_team, people_from
from ..playbyplay.league_ids import is_playoff
from ..playbyplay.schema import ID_COLUMNS, NAME_COLUMNS, POINTS, POSSESSIONS, SIDES, number_players
from ..playbyplay.seasons import SeasonLike, as_season
from .order import dated_games, in_order, is_garbage_time, sightings, typed_day, with_situations

NEEDED_COLUMNS = ["game_id", "period", "start", "seconds", *SIDES, *POINTS]
NEEDED_COLUMNS += ID_COLUMNS + NAME_COLUMNS
SLOTS = [f"player_{slot}" for slot in range(1, 6)]
TOTALS = [
    "seconds",
    "points",
    "possessions",
    "opponent_points",
    "opponent_possessions",
    "estimated",
]
"""The columns that add up over stints. `estimated` is the part of `possessions` not counted."""
POSSESSIONS_A_MINUTE = 1.49
POSSESSIONS_A_POINT = 0.115
"""A side's possessions, where they were not counted, from the time and both sides' points.
The two weights are a least-squares fit to the NBA's games of 2014-15, 2016-17 and 2023-24."""

CLUTCH_SECONDS = 300
CLUTCH_LEAD = 5
"""The clutch is the last five minutes of regulation, and overtime, with at most this lead."""
LEAST_SHARE = 0.01
ENOUGH_POSSESSIONS = 100
"""By default a row needs the smaller of that share of its team's possessions and this many. So a
season's table leaves out the scraps, and the table of one game or of the clutch is not empty."""
LEAGUE_WIDE_SHARE = 0.5
"""If one team is in over this share of a season's games, the logs follow it and not its league."""

ERRORS_IN_95_PERCENT = 1.96
USUAL_VARIANCE = 1.35
USUAL_VARIANCE_ROWS = 50
"""The variance of the points from an NBA possession, and the number of rows that it counts for.
It matters only to a source of a game or two."""
PACE_ERROR = 0.02
"""The standard deviation of the relative error in a regular's estimated possessions."""


class Filters(TypedDict, total=False):
    """The filters that `lineup_table` describes. One that is None or left out lets all through."""

    garbage_time: bool | None
    clutch: bool | None
    playoffs: bool | None
    start: str | dt.date | None
    end: str | dt.date | None
    with_players: str | Iterable[str] | None
    without_players: str | Iterable[str] | None


class Rating(NamedTuple):
    """A figure for each row of a table, which is NaN where there is no possession."""

    value: pd.Series
    variance: pd.Series
    least: float | None = None

    def __sub__(self, other: "Rating") -> "Rating":
        """The difference from a rating of other possessions."""
        return Rating(self.value - other.value, self.variance + other.variance)

    def columns(self, name: str, totals: pd.DataFrame) -> dict[str, pd.Series]:
        """The value and the two ends of its interval, which estimated `totals` widen."""
        estimated_share = (totals["estimated"] / totals["possessions"]).fillna(0)
        pace_variance = (PACE_ERROR * estimated_share * self.value) ** 2
        reach = ERRORS_IN_95_PERCENT * (self.variance + pace_variance) ** 0.5
        return {
            name: self.value,
            f"{name}_low": (self.value - reach).clip(lower=self.least),
            f"{name}_high": self.value + reach,
        }


def lineup_table(
    season: SeasonLike,
    size: int = 5,
    team: str | None = None,
    *,
    min_possessions: float | None = None,
    **filters: Unpack[Filters],
) -> pd.DataFrame:
    """How each group of teammates did while on court together, per 100 possessions.

    Parameters
    ----------
    season
        A `Season` or a stint table, or a list of them.
    size
        The players in a group, from 1 to 5.
    team
        One team, or None for all.
    min_possessions
        The fewest offensive possessions that earn a row. By default it is 100, or 1% of those of
        the team that pass the filters if that is less.
    garbage_time, clutch, playoffs
        True counts only such play, False leaves it out, and None counts everything. The clutch is
        the last five minutes, and overtime, with the score within five. A stint counts whole, by
        the score at its start and the clock at its middle.
    start, end
        The first and last dates to count, written YYYY-MM-DD.
    with_players, without_players
        Names or ids, as a list or with commas. A stint counts only if all of the first and none
        of the second are on court for the team.

    Returns
    -------
    A row a group, with the most minutes first: team, lineup, games, minutes and possessions; then
    `offense` (points scored per 100 possessions), `defense` (points allowed per 100 of the
    opponents') and `net`, each with a 95% interval from `_low` to `_high`; then the counts behind
    them, and `player_ids`. `estimated` is true where the source did not count some possessions,
    which then come from time and scoring.

    Examples
    --------
    >>> from helpers.season import simulate_league
    >>> stints = simulate_league(teams=4, rounds=20).stints
    >>> pairs = lineup_table(stints, size=2, team="Alder", without_players="Alder 3")
    >>> pairs.loc[0, "lineup"]
    'Alder 1, Alder 2'
    >>> bool(pairs["net"].between(pairs["net_low"], pairs["net_high"]).all())
    True
    """
    require_whole("size", size, 1, len(SLOTS))
    sides, people = _sides(season)
    rows, _ = _select(sides, people, team, filters)
    totals = _group_totals(rows, size, min_possessions)

    groups = [[people[player] for player in group] for group in totals[SLOTS[:size]].to_numpy()]
    table = {
        "team": totals["team"],
        "lineup": [", ".join(person.spellings[0] for person in group) for group in groups],
        "games": totals["games"],
        "minutes": totals["seconds"] / 60,
        "possessions": totals["possessions"],
    }
    for name, rating in _ratings(totals, sides).items():
        table |= rating.columns(name, totals)
    table |= {name: totals[name] for name in ("points", "opponent_points", "opponent_possessions")}
    table["player_ids"] = [tuple(person.id for person in group) for group in groups]
    table["estimated"] = totals["estimated"] > 0
    return pd.DataFrame(table)


def on_off(
    season: SeasonLike,
    team: str | None = None,
    *,
    min_possessions: float | None = None,
    **filters: Unpack[Filters],
) -> pd.DataFrame:
    """How each player's team did with him on court and off it, per 100 possessions.

    "Off" is the rest of the team's games while he was on its roster, with those that he missed.
    A traded player is with his old team until his last game for it, and with the new one from his
    first. Otherwise he is there all season, unless the logs follow one team and so cannot show a
    trade: then he is there from his first game to his last.

    Parameters
    ----------
    season, team, min_possessions, filters
        As for `lineup_table`. The filters apply to on and off alike, and `min_possessions` to on.
        Players in `with_players` are never off, so they have no row.

    Returns
    -------
    A row a player and team, with the most minutes first: team, player, games played, and minutes
    and possessions `_on` and `_off`. Then come `offense`, `defense` and `net`, each `_on`, `_off`
    and `_diff` (on less off, so a good defender's `defense_diff` is negative). Each of the nine has
    a 95% interval, such as `net_diff_low` to `net_diff_high`. Last are `player_id` and `estimated`.

    Examples
    --------
    >>> from helpers.season import simulate_league
    >>> stints = simulate_league(teams=4, rounds=20).stints
    >>> top = on_off(stints, team="Alder", garbage_time=False).iloc[0]
    >>> top["player"], bool(top["net_diff"] == top["net_on"] - top["net_off"])
    ('Alder 1', True)
    """
    sides, people = _sides(season)
    rows, always_on = _select(sides, people, team, filters)
    on = _group_totals(rows, 1, min_possessions).rename(columns={SLOTS[0]: "player"})
    on = on[~on["player"].isin(always_on)].reset_index(drop=True)

    team_games = rows.groupby(["team", "season", "game"], as_index=False)[TOTALS].sum()
    roster_games = _tenures(sides).merge(team_games).query("first <= game <= last")
    by_player = roster_games.groupby(["team", "player"], as_index=False)[TOTALS].sum()
    on_roster = on[["team", "player"]].merge(by_player, how="left")
    # Rounding keeps a player who never sat from being off for a trillionth of a possession.
    off = (on_roster[TOTALS] - on[TOTALS]).round(6).abs()

    table = {
        "team": on["team"],
        "player": [people[player].spellings[0] for player in on["player"]],
        "games": on["games"],
        "minutes_on": on["seconds"] / 60,
        "minutes_off": off["seconds"] / 60,
        "possessions_on": on["possessions"],
        "possessions_off": off["possessions"],
    }
    ratings_off = _ratings(off, sides)
    for name, rating in _ratings(on, sides).items():
        table |= rating.columns(f"{name}_on", on_roster)
        table |= ratings_off[name].columns(f"{name}_off", on_roster)
        table |= (rating - ratings_off[name]).columns(f"{name}_diff", on_roster)
    table["player_id"] = [people[player].id for player in on["player"]]
    table["estimated"] = on_roster["estimated"] > 0
    return pd.DataFrame(table)


def _sides(season: SeasonLike) -> tuple[pd.DataFrame, list[Person]]:
    """Each stint twice, once for each `team`, and the people whom its `SLOTS` number.

    A row has the `TOTALS`, and whatever the filters ask of it. Whoever played the most has the
    lowest number, and the slots are in rising order, so a lineup names its regulars first.
    """
    if isinstance(season, pd.DataFrame):
        for column in NEEDED_COLUMNS:
            if column not in season:
                raise ValueError(
                    f"This table has no column {column!r}. Give a Season or a stint table."
                )
    stints = with_situations(in_order(as_season(season).stints))
    end = stints["start"] + stints["seconds"]
    period_end = end.groupby([stints["game"], stints["period"]]).transform("max")
    seconds_left = period_end.clip(lower=stints["regulation"]) - stints["start"]
    # The lead is the one at a stint's start, since a later one would choose stints by results.
    is_close = stints["lead"].abs() <= CLUTCH_LEAD
    shared = stints[["game", "game_id", "date", "season", "seconds"]].assign(
        playoffs=is_playoff(stints["game_id"]),
        garbage_time=is_garbage_time(stints["lead"], seconds_left),
        clutch=is_close & (seconds_left - stints["seconds"] / 2 <= CLUTCH_SECONDS),
    )

    is_estimated = stints[POSSESSIONS].isna().any(axis=1)
    all_points = stints[POINTS].sum(axis=1)
    estimate = POSSESSIONS_A_MINUTE * stints["seconds"] / 60 + POSSESSIONS_A_POINT * all_points
    possessions = stints[POSSESSIONS].astype(float).mask(is_estimated, estimate, axis=0)
    sides = pd.concat(
        [
            shared.assign(
                team=stints[us],
                points=stints[f"{us}_points"],
                possessions=possessions[f"{us}_possessions"],
                opponent_points=stints[f"{them}_points"],
                opponent_possessions=possessions[f"{them}_possessions"],
                estimated=estimate * is_estimated,
            )
            for us, them in (SIDES, SIDES[::-1])
        ],
        ignore_index=True,
    )

    players, ids = number_players(stints)
    seconds = np.bincount(players.ravel(), stints["seconds"].repeat(10))
    rank = np.argsort(-seconds, kind="stable").argsort()
    sides[SLOTS] = np.sort(np.vstack(np.hsplit(rank[players], 2)))
    # A player is shown under the longest of his spellings.
    seen = sightings(stints)
    seen = seen.assign(rank=rank[ids.get_indexer(seen["id"])], brevity=-seen["name"].str.len())
    seen = seen.sort_values(["rank", "brevity", "name"])
    return sides, people_from(seen[["id", "name", "team"]].itertuples(index=False))


def _select(
    sides: pd.DataFrame, people: list[Person], team: str | None, filters: Filters
) -> tuple[pd.DataFrame, list[int]]:
    """The rows of one team, or of all, that pass every filter; and the `with_players`."""
    known = list(Filters.__annotations__)
    for name in filters:
        if name not in known:
            raise TypeError(f"There is no filter {name!r}. The filters are {', '.join(known)}.")

    is_kept = _is_between(sides, filters.get("start"), filters.get("end"))
    for flag in ("playoffs", "garbage_time", "clutch"):
        wanted = filters.get(flag)
        if wanted is None:
            continue
        if not isinstance(wanted, bool | np.bool_):
            raise ValueError(
                f"{flag} must be True (only that), False (all but that) or None; got {wanted!r}."
            )
        if flag == "playoffs" and (sides[flag] != wanted).all():
            raise ValueError(
                f"By their ids, {'none' if wanted else 'all'} of these games are playoff games. "
                "Leave out playoffs, or choose the games with start and end."
            )
        is_kept &= sides[flag] == wanted
    if team is not None:
        team = find_team(team, sorted(sides["team"].unique()))
        is_kept &= sides["team"] == team

    present = _player_numbers(people, team, filters.get("with_players"))
    absent = _player_numbers(people, team, filters.get("without_players"))
    if in_both := set(present) & set(absent):
        raise ValueError(f"{people[min(in_both)]} is in both with_players and without_players.")
    if len(present) > len(SLOTS):
        raise ValueError(f"with_players names {len(present)} players, but only five play at once.")
    is_kept &= np.isin(sides[SLOTS], present).sum(axis=1) == len(present)
    is_kept &= ~np.isin(sides[SLOTS], absent).any(axis=1)
    return sides[is_kept], present


def _is_between(sides: pd.DataFrame, start: object, end: object) -> pd.Series:
    """Whether each row's game is from `start` to `end`, with both days included."""
    if start is None and end is None:
        return pd.Series(True, sides.index)
    first = pd.Timestamp.min if start is None else typed_day("start", start)
    last = pd.Timestamp.max if end is None else typed_day("end", end)
    if first > last:
        raise ValueError(f"start, {first:%Y-%m-%d}, is after end, {last:%Y-%m-%d}.")

    dates = dated_games(sides, "Choosing games by start or end")["date"].dt.normalize()
    is_between = dates.reindex(sides.index).between(first, last)
    if not is_between.any():
        raise ValueError(
            f"No game is between start and end: the games run from {dates.min():%Y-%m-%d} to "
            f"{dates.max():%Y-%m-%d}."
        )
    return is_between


def _player_numbers(people: list[Person], team: str | None, typed: object) -> list[int]:
    """The different players whom some names or ids stand for. Each must have played for `team`."""
    found = [find_player(name, people, [] if team is None else [team]) for name in listed(typed)]
    for person in found:
        if team is not None and team not in person.teams:
            raise ValueError(f"{person} did not play for {team}.")
    return sorted({people.index(person) for person in found})


def _group_totals(rows: pd.DataFrame, size: int, least: float | None) -> pd.DataFrame:
    """The `TOTALS` and `games` of each team's groups of `size` players, with the most time first.

    A group needs the `least` possessions, or else the default number.
    """
    members = SLOTS[:size]
    fives = rows.groupby(["team", "game", *SLOTS])[TOTALS].sum().reset_index(SLOTS)
    groups = pd.concat(
        fives[[*slots, *TOTALS]].set_axis([*members, *TOTALS], axis=1)
        for slots in combinations(SLOTS, size)
    )
    by_group = groups.reset_index().groupby(["team", *members])
    totals = by_group[TOTALS].sum().assign(games=by_group["game"].nunique()).reset_index()

    if least is None:
        of_team = totals["team"].map(rows.groupby("team")["possessions"].sum()).astype(float)
        has_enough = totals["possessions"] >= (LEAST_SHARE * of_team).clip(1, ENOUGH_POSSESSIONS)
    else:
        require_number("min_possessions", least, 0)
        has_enough = totals["possessions"] >= least
    return totals[has_enough].sort_values(
        "seconds", ascending=False, kind="stable", ignore_index=True
    )


def _tenures(sides: pd.DataFrame) -> pd.DataFrame:
    """player, season, team, and the `first` and `last` games for which he belonged to it.

    Logs list no rosters. A *tenure* is a player's run of games for one team in one season, with
    none for another between.
    """
    played = sides.melt(["season", "game", "team"], SLOTS, value_name="player")
    played = played.drop(columns="variable").drop_duplicates().sort_values(["player", "game"])
    who = played[["player", "season", "team"]]
    runs = played.groupby([(who != who.shift()).any(axis=1).cumsum().rename("run"), *who])
    tenures = runs["game"].agg(["first", "last"]).reset_index()

    # Someone who is not seen with another team was most likely hurt or unused, so his first tenure
    # goes back to the opener and his last runs to the end. Only a whole league's logs can tell.
    most_games = played.groupby(["season", "team"])["game"].nunique().groupby("season").max()
    share_of_games = most_games / played.groupby("season")["game"].nunique()
    is_league_wide = tenures["season"].map(share_of_games) <= LEAGUE_WIDE_SHARE
    is_his_first = ~tenures.duplicated(["player", "season"], keep="first")
    is_his_last = ~tenures.duplicated(["player", "season"], keep="last")
    tenures.loc[is_league_wide & is_his_first, "first"] = 0
    tenures.loc[is_league_wide & is_his_last, "last"] = played["game"].max()
    return tenures


def _ratings(totals: pd.DataFrame, sides: pd.DataFrame) -> dict[str, Rating]:
    """The offense, defense and net of each row of `totals`, with the noise of all the `sides`."""
    points_noise, margin_noise = _noise(sides)
    ours = totals["possessions"].replace(0, np.nan)
    theirs = totals["opponent_possessions"].replace(0, np.nan)
    offense = 100 * totals["points"] / ours
    defense = 100 * totals["opponent_points"] / theirs
    return {
        "offense": Rating(offense, 100**2 * points_noise / ours, least=0),
        "defense": Rating(defense, 100**2 * points_noise / theirs, least=0),
        "net": Rating(offense - defense, 100**2 * margin_noise * (1 / ours + 1 / theirs)),
    }


def _noise(sides: pd.DataFrame) -> tuple[float, float]:
    """The variance that one possession adds to its side's points, and to the margin.

    They differ where possessions are estimated. An extra one for either side then goes unseen, and
    moves the two sides' ratings in opposite directions.
    """
    possessions = sides["possessions"].sum()
    if possessions == 0:
        return USUAL_VARIANCE, USUAL_VARIANCE
    usual_points = sides["points"].sum() / possessions
    extra_scored = sides["points"] - usual_points * sides["possessions"]
    extra_allowed = sides["opponent_points"] - usual_points * sides["opponent_possessions"]

    def variance(extra: pd.Series) -> float:
        measured = (extra**2).sum() / possessions
        return np.average([measured, USUAL_VARIANCE], weights=[len(sides), USUAL_VARIANCE_ROWS])

    # Each stint's margin is there twice, once from each side.
    return variance(extra_scored), variance((extra_scored - extra_allowed) / np.sqrt(2))
