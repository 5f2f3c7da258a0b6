"""A stint table as arrays in playing order, to be gone through one day at a time.

A *side* is one team in one game. Sides come in pairs, with the home team first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ...names import Fit, Person, candidates, people_from, surname
from ...playbyplay import SeasonLike, as_season
from ...playbyplay.calendar import opening_days
from ...playbyplay.league_ids import CUP_FINAL, PLAY_IN, PLAYOFFS, REGULAR_SEASON
from ...playbyplay.schema import (
    COUNTS,
    ID_COLUMNS,
    POINTS,
    POSSESSIONS,
    SIDES,
    number_players,
)
from ..order import SUMMER_DAYS, in_order, is_garbage_time, sightings, with_situations

ON_COURT = 5
LUCKY_SHOTS = ("threes", "frees")
"""Those whose falling or not is mostly luck."""
NBA_MINUTES = 48
NBA_GAMES = 82
RUN_IN = (-12, 0)
"""Between so many games from the end of a season, teams come to rest their best players."""
GIVING_UP = (10, 35)
"""Between so many more losses than wins, a team comes to have nothing to play for."""
SCORING_HALF_LIFE_DAYS = 30
PACE_HALF_LIFE_GAMES = 200
"""The league's scoring and pace are moving averages."""
USUAL_DAYS_APART = 2
"""The days between a team's games, where dates are unknown."""

Fixtures: TypeAlias = (
    Any  # NumPy's annotations lose the fields of a record array when it is indexed.
)
"""A record array with a row for each side, of what is known before tip-off.

side, team       positions in `History.fixtures` and `History.teams`
day, season      the game's day, and the one on which its season opened
is_playoff, is_at_home, is_back_to_back
games_before     the team's in this season, but for a cup final
wins, losses     its record in the regular season so far
has_finished     whether it has played a whole regular season
lateness         rises from 0 to 1 over the `RUN_IN`
giving_up        rises from 0 to 1 as a losing team comes to have nothing to play for
"""
Appearances: TypeAlias = Any
"""A record array with a row for each player who was on court for a side.

side, team, player, is_current, minutes
time, contested    his share of a game without overtime; the second leaves out garbage time
first_half         his stints before half-time
counted            his `time` at the league's pace, or 0 if the `COUNTS` that follow are unknown
"""


class Stints(NamedTuple):
    """Arrays with a row for each stint. Where there are two sides, the home one is first."""

    game: np.ndarray  # rows of `History.games`
    players: np.ndarray  # (stints, 10) positions in `History.names`
    length: np.ndarray  # as a share of a game without overtime
    lead: np.ndarray  # the home side's, as the stint starts
    is_neutral: np.ndarray  # the court
    points: np.ndarray  # (stints, 2) beyond what the league scores with as many chances
    made: np.ndarray  # (stints, `LUCKY_SHOTS`, 2)
    tried: np.ndarray


class Day(NamedTuple):
    """One day's games."""

    days_since_last: int
    margin: np.ndarray  # (games,) the home team's points less the visitors'
    fixtures: Fixtures
    played: Appearances
    stints: Stints


def home_less_away(by_side: np.ndarray) -> np.ndarray:
    """(games, ...) from (sides, ...)."""
    return np.subtract(by_side[0::2], by_side[1::2], dtype=float)


@dataclass(frozen=True)
class History:
    """Games and their stints in playing order, with teams and players as numbers."""

    games: pd.DataFrame
    """game_id, date, home, away, neutral, day, is_current, stage, and margin; the minutes and each
    side's possessions without overtime; and `season`, the day on which that opened."""
    fixtures: Fixtures
    played: Appearances
    stints: Stints
    teams: pd.Index
    names: pd.Series  # by player id: the name that he last played under
    spellings: pd.Series  # by player id, which repeats: every name that he has had

    def days(self) -> Iterator[Day]:
        """Each day that has games, in order."""
        day, first_game = np.unique(self.games["day"], return_index=True)
        cuts = first_game[1:]
        stint_cuts = self.stints.game.searchsorted(cuts)
        return map(
            Day,
            np.diff(day, prepend=day[0]),
            np.split(self.games["margin"].to_numpy(), cuts),
            np.split(self.fixtures, 2 * cuts),
            np.split(self.played, self.played.side.searchsorted(2 * cuts)),
            map(Stints, *(np.split(column, stint_cuts) for column in self.stints)),
        )


def has_nba_clock(games: pd.DataFrame) -> bool:
    """Whether most games are as long as the NBA's, which is all that tells it from others."""
    return round(games["minutes"].median()) == NBA_MINUTES


def history_of(season: SeasonLike, previous: SeasonLike | None = None) -> History:
    """The games in their likeliest order, after any `previous` ones, such as last season's."""
    table, box = _in_order(season, is_current=True)
    if previous is not None:
        earlier, earlier_box = _in_order(previous, is_current=False)
        current_id = same_players(earlier, table)
        for column in ID_COLUMNS:
            earlier[column] = earlier[column].map(current_id)
        earlier_box["player_id"] = earlier_box["player_id"].map(current_id)
        gap = table["day"].min() - earlier["day"].max()
        if earlier["date"].isna().all() or table["date"].isna().all():
            earlier["day"] += gap - SUMMER_DAYS
        elif gap <= 0:
            raise ValueError("The previous games must all be earlier than the season's first day.")
        box = pd.concat([earlier_box, box])
        table = pd.concat([earlier, table], ignore_index=True)
        table["season"] = opening_days(table, table["day"])
    return _history(table, box)


def _in_order(season: SeasonLike, is_current: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The stints `in_order`, with their situations, `neutral` and `stage`, and the box."""
    season = as_season(season)
    table = with_situations(in_order(season.stints))
    games = season.games.set_index("game_id")
    table["neutral"] = table["game_id"].isin(games.query("neutral == True").index)
    table["stage"] = games["stage"].reindex(table["game_id"]).fillna(REGULAR_SEASON).array
    return table.assign(is_current=is_current), season.box.assign(is_current=is_current)


def _history(table: pd.DataFrame, box: pd.DataFrame) -> History:
    """The arrays of the tables that `_in_order` gives."""
    key = ["is_current", "game_id"]
    table = table.assign(
        game=table.groupby(key, sort=False).ngroup(),
        minutes=table["regulation"] / 60,
        length=table["seconds"] / table["regulation"],
        margin=table["home_points"] - table["away_points"],
        possessions=table[POSSESSIONS].mean(axis=1, skipna=False),  # NaN if they are unknown
    )
    by_game = table.groupby(table["game"].to_numpy())
    games = by_game[[*key, "date", *SIDES, "neutral", "stage", "day", "season", "minutes"]].first()
    totals = by_game[["margin", "possessions", "length"]].sum(min_count=1)
    games["margin"] = totals["margin"].astype(int)
    games["possessions"] = totals.eval("possessions / length")
    teams = pd.Index(np.union1d(games["home"], games["away"]))
    fixtures = fixtures_of(games, teams)

    players, ids = number_players(table)
    spellings = sightings(table, keep="last").set_index("id")["name"]
    played = _appearances(table, players)
    played["team"] = fixtures.team[played["side"]]
    played["player_id"] = ids[played["player"]]
    played = played.join(games[key], on="game")
    counts = box.set_index([*key, "player_id"])[COUNTS].dropna()
    played = played.join(counts, on=counts.index.names)
    # A fast game offers more shots and rebounds, so its minutes count for more.
    pace = games.eval("possessions / minutes")
    pace = (pace / pace.ewm(halflife=PACE_HALF_LIFE_GAMES).mean()).fillna(1)
    played["counted"] = played["time"] * played["game"].map(pace) * played["points"].notna()
    played = played.drop(columns=["game_id", "player_id"]).fillna(0).to_records()

    names = spellings.groupby("id").last()[ids].rename_axis("player_id")
    return History(games, fixtures, played, _stints(table, players), teams, names, spellings)


def fixtures_of(games: pd.DataFrame, teams: pd.Index) -> Fixtures:
    """The sides of games as in `History.games`. A game that is still to come has no margin."""
    sides = games.iloc[np.arange(len(games)).repeat(2)].reset_index(drop=True)
    is_home = sides.index % 2 == 0
    sides["team"] = teams.get_indexer(sides["home"].where(is_home, sides["away"]))
    margin = sides["margin"] * np.where(is_home, 1, -1) * (sides["stage"] == REGULAR_SEASON)
    tally = sides.assign(
        games_before=sides["stage"] != CUP_FINAL, wins=margin > 0, losses=margin < 0
    ).sort_values("day", kind="stable")
    record = ["games_before", "wins", "losses"]
    sides[record] = tally.groupby(["season", "team"])[record].cumsum() - tally[record]

    # Only an NBA season has a known length, so in no other is it ever late.
    from_end = sides["games_before"] - (NBA_GAMES if has_nba_clock(games) else np.inf)
    fixtures = sides[["team", "day", "season", *record]].assign(
        is_playoff=sides["stage"].isin([PLAYOFFS, PLAY_IN]),
        is_at_home=is_home & ~sides["neutral"],
        is_back_to_back=tally.groupby("team")["date"].diff().dt.days <= 1,
        has_finished=from_end >= 0,
    )
    is_running = ~(fixtures["is_playoff"] | fixtures["has_finished"])
    fixtures["lateness"] = is_running * np.interp(from_end, RUN_IN, (0, 1))
    fixtures["giving_up"] = np.interp(sides.eval("losses - wins"), GIVING_UP, (0, 1))
    return fixtures.rename_axis("side").to_records()


def _appearances(table: pd.DataFrame, players: np.ndarray) -> pd.DataFrame:
    """game, side and player, with his times on court, from the (stints, 10) `players`."""
    seconds_left = table["regulation"] - table["start"]
    times = pd.DataFrame(
        {
            "minutes": table["seconds"] / 60,
            "time": table["length"],
            "contested": table["length"] * ~is_garbage_time(table["lead"], seconds_left),
            "first_half": table["start"] < seconds_left,
        }
    )
    stint, slot = np.indices(players.shape).reshape(2, -1)
    side = 2 * table["game"].to_numpy()[stint] + slot // ON_COURT
    played = times.iloc[stint].groupby([side, players.ravel()]).sum()
    played = played.query("time > 0").reset_index(names=["side", "player"])
    return played.assign(game=played["side"] // 2)


def _stints(table: pd.DataFrame, players: np.ndarray) -> Stints:
    tried = _shots(table, "tried")
    made = np.minimum(_shots(table, "made"), tried)  # a source may count makes but no attempts
    # Points in a stint of no length are free throws, which were earned in the stint before it.
    # So such a stint is dropped, and `reduceat` adds its points to that one's.
    kept = np.flatnonzero((table["game"].diff() != 0) | (table["seconds"] > 0))
    columns = [table["game"], players, table["length"], table["lead"], table["neutral"]]
    scoring = [_points_beyond_league(table), made, tried]
    return Stints(
        *(np.asarray(column)[kept] for column in columns),
        *(np.add.reduceat(amount, kept) for amount in scoring),
    )


def _shots(table: pd.DataFrame, outcome: str) -> np.ndarray:
    """(stints, `LUCKY_SHOTS`, 2) the shots "made" or "tried"."""
    columns = [f"{side}_{shots}_{outcome}" for shots in LUCKY_SHOTS for side in SIDES]
    return table[columns].to_numpy().reshape(-1, 2, 2)


def _points_beyond_league(table: pd.DataFrame) -> np.ndarray:
    """(stints, 2) each side's points, less the league's of late in as many possessions.

    Both sides count as having had equally many, which forecasts better than the exact numbers do.
    Where possessions are unknown, seconds take their place.
    """
    points = table[POINTS].to_numpy()
    chances = table["possessions"].fillna(table["seconds"])
    per_side = pd.DataFrame({"points": points.mean(axis=1), "chances": chances})
    by_day = per_side.groupby([table["possessions"].isna(), table["day"]])
    lately = by_day.sum().groupby(level=0).ewm(halflife=SCORING_HALF_LIFE_DAYS).mean()
    rate = (lately["points"] / lately["chances"]).fillna(0).to_numpy()
    expected = rate[by_day.ngroup()] * chances.to_numpy()
    return points - expected[:, None]


def same_players(previous: pd.DataFrame, season: pd.DataFrame) -> dict[str, str]:
    """For each id in `previous`, the id in `season`, or one of his own if he is not there.

    Both tables are in playing order. They number their players alike if most of the ids that they
    share go with the same surname. A league id is then the player, whoever else has his name.
    Otherwise names decide, and between namesakes, teams.
    """
    earlier, later = (
        people_from(sightings(table).itertuples(index=False)) for table in (previous, season)
    )
    surnames = {person.id: _surname(person) for person in later}
    shared = [person for person in earlier if person.id in surnames]
    agreeing = sum(_surname(person) == surnames[person.id] for person in shared)
    numbered_alike = agreeing > len(shared) / 2
    matched = {person.id: person.id for person in shared if numbered_alike}

    # If two fit the same earlier player, one on the same team wins, and then the first to appear.
    moved: dict[str, str] = {}
    left = [(person, _surname(person)) for person in earlier if person.id not in matched]
    for person in [person for person in later if person.id not in matched]:
        namesakes = [other for other, name in left if name == surnames[person.id]]
        if numbered_alike and person.id.isdigit():
            # Two different league ids are two different players.
            namesakes = [other for other in namesakes if not other.id.isdigit()]
        team = person.teams[0]
        if len(found := candidates(person.spellings[0], namesakes, [team], Fit.SPELT_OUT)) == 1:
            (matched if team in found[0].teams else moved).setdefault(found[0].id, person.id)
    if not (matched := moved | matched):
        raise ValueError("The previous games share no player with the season, by id or by name.")
    # A player who has gone keeps his id, unless this season's source may give it to someone else.
    prefix = "" if numbered_alike else "previous "
    return {person.id: matched.get(person.id, prefix + person.id) for person in earlier}


def _surname(person: Person) -> str:
    return surname(person.spellings[0])
