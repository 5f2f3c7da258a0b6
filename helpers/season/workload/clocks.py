"""What each of the ten players had been through when a stint began.

Everything here was known at the stint's start. The stint's own length is not, since a coach may
end it because of how it is going.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...playbyplay.events import run_starts
from ...playbyplay.schema import FOUL_COLUMNS, ROUNDING_SECONDS, number_players
from ..situations import is_garbage_time, regulation_seconds

LAST_SECONDS = 180
"""Stints that begin this near the end are left out: teams then foul on purpose, or stall."""


@dataclass(frozen=True, eq=False)
class Clocks:
    """One season's contested stints, in playing order. The home five come first."""

    stints: pd.DataFrame
    game: np.ndarray  # (stints,) numbered from zero
    progress: np.ndarray  # (stints,) the share of regulation time that has gone
    lead: np.ndarray  # (stints,) of the home team
    player: np.ndarray  # (stints, 10) positions in `player_ids`
    player_ids: pd.Index
    in_stint: np.ndarray  # (stints, 10) minutes since he came on, or since halftime
    in_game: np.ndarray  # (stints, 10) minutes played
    in_period: np.ndarray  # (stints, 10) as `in_stint`, if every break began it again
    unbroken: np.ndarray  # (stints, 10) as `in_stint`, if no break did
    rested: np.ndarray  # (stints, 10) minutes on the bench before this shift; NaN in his first
    fouls: np.ndarray  # (stints, 10) committed so far

    @property
    def minutes(self) -> np.ndarray:
        """(stints,) the length of each."""
        return self.stints["seconds"].to_numpy() / 60

    @property
    def quarter(self) -> np.ndarray:
        """(stints,) from 1 to 4. A game of two halves has quarters too."""
        return (4 * self.progress).astype(int) + 1

    @property
    def in_foul_trouble(self) -> np.ndarray:
        """(stints, 10) whether he has more fouls than the number of the quarter."""
        return self.fouls > self.quarter[:, None]


def read_clocks(stints: pd.DataFrame) -> Clocks:
    """Follow every player through every game, and keep the stints that were contested.

    Those that began in garbage time, in the `LAST_SECONDS` or in overtime were not.
    """
    stints = stints.sort_values(["game_id", "start"], kind="stable", ignore_index=True)
    game, _ = pd.factorize(stints["game_id"])
    start = stints["start"].to_numpy()
    length = regulation_seconds(stints, game)[game]
    # The allowance puts a stint that opens a period on the right side of the break.
    progress = (start + ROUNDING_SECONDS) / length
    margin = stints["home_points"] - stints["away_points"]
    lead = (margin.groupby(game).cumsum() - margin).to_numpy()
    player, player_ids = number_players(stints)
    arrays = {"game": game, "progress": progress, "lead": lead, "player": player}
    arrays |= _follow_players(stints, game, player, is_second_half=progress >= 0.5)

    seconds_left = length - start
    is_contested = ~is_garbage_time(lead, seconds_left) & (seconds_left > LAST_SECONDS)
    contested = {name: values[is_contested] for name, values in arrays.items()}
    return Clocks(stints[is_contested], player_ids=player_ids, **contested)


def _follow_players(
    stints: pd.DataFrame, game: np.ndarray, player: np.ndarray, is_second_half: np.ndarray
) -> dict[str, np.ndarray]:
    """The (stints, 10) fields of `Clocks` that depend on a player's earlier stints."""
    player_game = (game[:, None] * (player.max() + 1) + player).ravel()
    order = np.argsort(player_game, kind="stable")  # each player's game in turn, in playing order
    stint = order // player.shape[1]
    start = stints["start"].to_numpy()[stint] / 60
    minutes = stints["seconds"].to_numpy()[stint] / 60
    fouls = stints[FOUL_COLUMNS].to_numpy().ravel()[order]

    opens_game = run_starts(player_game[order])
    on_bench = np.where(opens_game, np.nan, start - np.roll(start + minutes, 1))
    comes_on = opens_game | (on_bench > ROUNDING_SECONDS / 60)
    opens_half = run_starts(is_second_half[stint])
    opens_period = run_starts(stints["period"].to_numpy()[stint])
    histories = {
        "in_stint": _total_since(comes_on | opens_half, minutes),
        "in_game": _total_since(opens_game, minutes),
        "in_period": _total_since(comes_on | opens_period, minutes),
        "unbroken": _total_since(comes_on, minutes),
        "rested": on_bench[_latest(comes_on)],
        "fouls": _total_since(opens_game, fouls),
    }
    in_place = np.argsort(order).reshape(player.shape)
    return {name: values[in_place] for name, values in histories.items()}


def _latest(is_marked: np.ndarray) -> np.ndarray:
    """For each row, the latest marked row up to it. The first row is marked."""
    return np.flatnonzero(is_marked)[is_marked.cumsum() - 1]


def _total_since(restarts: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """The sum of the amounts before each row, from the latest restart on."""
    before = np.r_[0, amounts.cumsum()[:-1]]
    return before - before[_latest(restarts)]
