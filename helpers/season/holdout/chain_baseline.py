"""The talk's chain as a baseline: put on the simulator's grid, and told who is available."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..chain import Chain, fit_chain
from ..simulate import simulate_paths
from ..ticks import SeasonGrid, mark_on_court, units_by_tick
from ..units import Units


class ChainCounts(NamedTuple):
    """What earlier days show of the unit j that played the last tick, and k that plays this one.

    Every array is (ticks in play, sides).
    """

    chances_to_change: np.ndarray  # the ticks in play that came after one of j's
    changes: np.ndarray  # those before which j gave way to another unit
    changes_to_available: np.ndarray  # those changes that led to a unit available today
    changes_to_next: np.ndarray  # those that led to k
    ticks_of_next: np.ndarray  # all the ticks that k had played


def simulate_chain(
    record: SeasonGrid, sides: np.ndarray, as_of: np.ndarray, runs: int, seed: int = 0
) -> np.ndarray:
    """(ticks, runs × sides, slots) who is on court in the chain's games for these sides.

    Each side's chain is fitted to the days before its date in (sides,) `as_of`.
    """
    rng = np.random.default_rng(seed)
    spells = record.spells
    day = record.day[sides]
    team = record.team[sides]
    fives = np.zeros((record.ticks, runs, len(sides), 5), np.int32)
    for cutoff in np.unique(as_of):
        chain = fit_chain(spells.during(spells.games["date"] < cutoff))
        for date in np.unique(day[as_of == cutoff]):
            today = np.flatnonzero(day == date)
            todays_chain = _available_part(chain, team[today], record.player[sides[today]])
            paths = simulate_paths(todays_chain, spells.units.teams[team[today]], runs, rng)
            unit = units_by_tick(
                paths["run"].to_numpy(),
                paths["start"].to_numpy(),
                paths["unit"].to_numpy(),
                record.ticks,
                record.tick,
            )
            unit_by_run = unit.reshape(record.ticks, len(today), runs).swapaxes(1, 2)
            fives[:, :, today] = todays_chain.units.players[unit_by_run]
    on_court = mark_on_court(fives, record.player[sides])
    return on_court.reshape(record.ticks, runs * len(sides), -1)


def count_earlier_moves(record: SeasonGrid, sides: np.ndarray) -> ChainCounts:
    """The counts from which the chain would forecast each tick of these sides' games."""
    units = record.spells.units
    day = record.day
    team = record.team
    in_play = np.flatnonzero(record.in_play)
    unit_before = record.unit[in_play - 1]
    unit_after = record.unit[in_play]

    counts = np.zeros((len(ChainCounts._fields), len(in_play), len(sides)))
    moves = sparse.csr_array((len(units), len(units)))
    chances_to_change = np.zeros(len(units))
    ticks_played = np.zeros(len(units))
    counted = 0  # the sides that are in those three totals
    for date in np.unique(day[sides]):
        new = slice(counted, day.searchsorted(date))
        moves += _count_moves(unit_before[:, new], unit_after[:, new], len(units))
        chances_to_change += np.bincount(unit_before[:, new].ravel(), minlength=len(units))
        ticks_played += np.bincount(record.unit[:, new].ravel(), minlength=len(units))
        counted = int(new.stop)

        is_today = day[sides] == date
        today = sides[is_today]
        is_available = ~_has_absent_player(units, team[today], record.player[today])
        j = unit_before[:, today]
        k = unit_after[:, today]
        counts[:, :, is_today] = ChainCounts(
            chances_to_change=chances_to_change[j],
            changes=moves.sum(axis=1)[j],
            changes_to_available=(moves @ is_available)[j],
            changes_to_next=moves[j.ravel(), k.ravel()].reshape(j.shape),
            ticks_of_next=ticks_played[k],
        )
    return ChainCounts(*counts)


def _count_moves(source: np.ndarray, target: np.ndarray, units: int) -> sparse.csr_array:
    """(units, units) how often each unit gave way to each other one."""
    moved = source != target
    ones = np.ones(moved.sum())
    return sparse.csr_array((ones, (source[moved], target[moved])), shape=(units, units))


def _available_part(chain: Chain, teams: np.ndarray, player: np.ndarray) -> Chain:
    """The chain of these teams, without the units that hold a player who is not on their lists.

    A team that this would leave with no unit keeps them all.
    """
    team = chain.units.team
    is_unavailable = _has_absent_player(chain.units, teams, player)
    team_has_a_unit_left = np.bincount(team, chain.seconds * ~is_unavailable) > 0
    removed = is_unavailable & team_has_a_unit_left[team]
    # Leaving out the units that cannot come up today saves most of the work.
    can_come_up = np.isin(team, teams) & (chain.seconds + chain.openings > 0)
    return _keep_units(chain, np.flatnonzero(can_come_up)).without(removed[can_come_up])


def _keep_units(chain: Chain, kept: np.ndarray) -> Chain:
    """A smaller chain of only the `kept` units, with them and their teams numbered afresh."""
    units = chain.units
    kept_teams, team = np.unique(units.team[kept], return_inverse=True)
    return replace(
        chain,
        units=Units(units.teams[kept_teams], units.names, team, units.players[kept]),
        counts=chain.counts[kept][:, kept],
        seconds=chain.seconds[kept],
        openings=chain.openings[kept],
        endings=chain.endings[kept],
    )


def _has_absent_player(units: Units, teams: np.ndarray, player: np.ndarray) -> np.ndarray:
    """(units,) True for a unit of `teams` with a player not on their (teams, slots) lists."""
    columns = len(units.names) + 1  # an empty slot indexes the spare last column
    is_absent = np.zeros((len(units.teams), columns), bool)
    is_absent[teams] = True
    is_absent[teams[:, None], player] = False
    return is_absent[units.team[:, None], units.players].any(axis=1)
