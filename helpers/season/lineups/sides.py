"""The stint table seen from each team's side: two rows a stint, with players as numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...names import Person, people_from
from ...playbyplay.league_ids import is_playoff
from ...playbyplay.schema import (
    ID_COLUMNS,
    NAME_COLUMNS,
    POINTS,
    POSSESSIONS,
    SIDES,
    number_players,
)
from ...playbyplay.seasons import SeasonLike, as_season
from ..order import in_order
from ..situations import is_clutch, is_garbage_time, seconds_to_play

NEEDED_COLUMNS = ["game_id", "date", "period", "start", "seconds", *SIDES, *POINTS]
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


@dataclass(frozen=True)
class Sides:
    """A season's stints with a row for each team, and what the numbers in those rows stand for."""

    rows: pd.DataFrame
    """`team` and `game` as numbers, the `SLOTS` in rising order, the `TOTALS`, and the flags
    `garbage_time` and `clutch`."""
    games: pd.DataFrame
    """By number, which is in playing order: game_id, date, season and `playoffs`."""
    teams: pd.Index
    people: list[Person]
    """By number. Whoever played the most is first, so a lineup names its regulars first."""


def sides_of(season: SeasonLike) -> Sides:
    """Turn a season, whose stints may be in any order, into `Sides`."""
    stints = _checked_stints(season)
    game, _ = pd.factorize(stints["game_id"])
    games = stints[["game_id", "date", "season"]].drop_duplicates("game_id", ignore_index=True)
    games["playoffs"] = is_playoff(games["game_id"])
    team, teams = pd.factorize(pd.concat([stints[side] for side in SIDES]), sort=True)
    players, ids = _number_by_playing_time(stints)
    fives = np.vstack([players[:, :5], players[:, 5:]])  # (2 × stints, 5), the home sides first

    points = stints[POINTS].to_numpy()
    possessions, is_estimated = _possessions(stints)
    shared = {"game": game, "seconds": stints["seconds"], **_situations(stints, game)}
    home_and_away = [
        pd.DataFrame(shared).assign(
            points=points[:, us],
            possessions=possessions[:, us],
            opponent_points=points[:, them],
            opponent_possessions=possessions[:, them],
            estimated=possessions[:, us] * is_estimated,
        )
        for us, them in ((0, 1), (1, 0))
    ]
    rows = pd.concat(home_and_away, ignore_index=True).assign(team=team)
    rows[SLOTS] = np.sort(fives, axis=1)
    return Sides(rows, games, teams, _people(stints, players, ids))


def _checked_stints(season: SeasonLike) -> pd.DataFrame:
    if isinstance(season, pd.DataFrame):
        missing = [column for column in NEEDED_COLUMNS if column not in season]
        if missing:
            raise ValueError(
                f"This table has no column {missing[0]!r}. Give a Season or a stint table."
            )
    return in_order(as_season(season).stints)


def _number_by_playing_time(stints: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    """(stints, 10) each slot's player as his rank in time played, and the ids in that order."""
    players, ids = number_players(stints)
    seconds = np.bincount(players.ravel(), stints["seconds"].repeat(players.shape[1]))
    most_first = np.argsort(-seconds, kind="stable")
    rank = np.argsort(most_first)
    return rank[players], ids[most_first]


def _possessions(stints: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """(stints, 2) each side's possessions, and (stints,) whether they had to be estimated."""
    counted = stints[POSSESSIONS].to_numpy(float)
    is_estimated = np.isnan(counted).any(axis=1)
    minutes = stints["seconds"].to_numpy() / 60
    all_points = stints[POINTS].to_numpy().sum(axis=1)
    estimate = POSSESSIONS_A_MINUTE * minutes + POSSESSIONS_A_POINT * all_points
    return np.where(is_estimated[:, None], estimate[:, None], counted), is_estimated


def _situations(stints: pd.DataFrame, game: np.ndarray) -> dict[str, np.ndarray]:
    """(stints,) whether each is in garbage time, and whether it is in the clutch."""
    margin = stints["home_points"] - stints["away_points"]
    lead = (margin.groupby(game).cumsum() - margin).to_numpy()
    seconds_left = seconds_to_play(stints, game)
    return {
        "garbage_time": is_garbage_time(lead, seconds_left),
        "clutch": is_clutch(lead, seconds_left, stints["seconds"].to_numpy()),
    }


def _people(stints: pd.DataFrame, players: np.ndarray, ids: pd.Index) -> list[Person]:
    """Each numbered player with his teams and his spellings, of which the longest is shown."""
    slot_by_slot = pd.concat(
        pd.DataFrame({"player": players[:, slot], "name": stints[name], "team": stints[side]})
        for slot, (name, side) in enumerate(zip(NAME_COLUMNS, np.repeat(SIDES, 5), strict=True))
    )
    seen = slot_by_slot.drop_duplicates()
    seen = seen.assign(brevity=-seen["name"].str.len()).sort_values(["player", "brevity", "name"])
    return people_from(zip(ids[seen["player"]], seen["name"], seen["team"], strict=True))
