"""Regulation time cut into equal ticks: who could play, who did, his fouls, and the lead."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..checks import require_number, require_whole
from ..playbyplay.schema import FOULS, PLAYERS, SIDES
from .order import dated_games
from .spells import Spells, find_spells, require_games

REGULAR = 1 / 3  # of a game, on recent form: if such a player does not appear, he was out
FORGOTTEN = 10  # team games without an appearance, after which a player leaves the list
MOST_RECORDED = 5000  # games, or four seasons; a fit takes memory in proportion


@dataclass(frozen=True)
class Play:
    """Games, real or simulated. Sides come in pairs, home first; a slot is a place on its list."""

    on: np.ndarray  # (ticks, sides, slots) True on court
    fouls: np.ndarray  # (ticks, sides, slots) committed during the tick
    lead: np.ndarray  # (ticks + 1, sides) before each tick, then at the buzzer

    def take(self, sides: np.ndarray) -> "Play":
        return Play(self.on[:, sides], self.fouls[:, sides], self.lead[:, sides])


@dataclass(frozen=True)
class Record:
    """A season on the grid. Side 2g is the home team of `spells.games` row g, and 2g + 1 the away.

    A stint table does not say when in a stint a foul or basket came. `play` spreads them through
    it; `known` withholds them until the stint is over, so that a forecast cannot peek.
    """

    spells: Spells  # regulation only
    periods: int
    tick: float  # seconds
    player: np.ndarray  # (sides + teams, slots) or −1; the last rows are each team's next game
    unit: np.ndarray  # (ticks, sides)
    play: Play
    known: Play

    @property
    def day(self) -> np.ndarray:
        return self.spells.games["date"].to_numpy().repeat(2)

    @property
    def team(self) -> np.ndarray:
        return self.spells.units.team_numbers(self.spells.games[list(SIDES)].to_numpy().ravel())

    @property
    def in_play(self) -> np.ndarray:
        """(ticks,) False for the tick that opens each period."""
        return np.arange(len(self.unit)) % (len(self.unit) // self.periods) > 0

    @property
    def changed(self) -> np.ndarray:
        """(ticks in play, sides) True where the five are not those of the tick before."""
        return (self.unit != np.roll(self.unit, 1, axis=0))[self.in_play]

    def sides(self, games: np.ndarray) -> np.ndarray:
        """The sides of the games marked in a (games,) mask."""
        if not np.any(games):
            raise ValueError("No games were chosen: check the dates against the season's.")
        return np.flatnonzero(np.repeat(games, 2))


def record_season(stints: pd.DataFrame, tick: float = 30, seed: int = 0) -> Record:
    """Periods and their length are read from the games. Games that stop early are left out."""
    require_number("tick", tick, 5, 120)
    require_whole("seed", seed, 0)
    require_games(stints)
    if (games := stints["game_id"].nunique()) > MOST_RECORDED:
        raise ValueError(
            f"Rotations are learnt from at most {MOST_RECORDED:,} games; got {games:,}. "
            "Keep the latest season or two: a player's habits fade within weeks."
        )
    stints = dated_games(stints, "Learning rotations")
    periods = int(stints.groupby("game_id")["period"].max().mode().min())
    stints = stints[stints["period"] <= periods]
    played = stints.groupby("game_id")["seconds"].transform("sum").round()
    length = played.mode().max()
    stints = stints[played == length].sort_values(["date", "game_id", "start"], kind="stable")
    spells, ticks = find_spells(stints), periods * max(round(length / periods / tick), 2)
    tick, sides = length / ticks, 2 * len(spells.games)
    player = _lists(spells)
    unit = lineups(spells.path, spells.start, spells.unit, ticks, tick)

    game = pd.factorize(stints["game_id"])[0]
    start, end = stints["start"].to_numpy(), (stints["start"] + stints["seconds"]).to_numpy()
    count = stints[FOULS["home"] + FOULS["away"]].to_numpy()
    row, column = (index.repeat(count[count > 0]) for index in count.nonzero())
    ids = stints[[name for side in SIDES for name in PLAYERS[side]]].to_numpy()[row, column]
    side = 2 * game[row] + column // 5
    foul, slot = np.nonzero(player[side] == spells.units.names.index.get_indexer(ids)[:, None])
    row, side = row[foul], side[foul]
    fouls = np.zeros((2, ticks + 2, sides, player.shape[1]), np.int8)
    first, last = np.round(start / tick), np.round(end / tick)
    spread = first[row] + np.random.default_rng(seed).random(len(row)) * (last - first)[row]
    np.add.at(fouls[0], (np.minimum(spread, ticks - 1).astype(int), side, slot), 1)
    np.add.at(fouls[1], (last[row].astype(int), side, slot), 1)

    total = np.r_[0, (stints["home_points"] - stints["away_points"]).cumsum()]
    clock = np.arange(sides // 2) * ticks + np.arange(ticks + 1)[:, None]
    ends, before = np.r_[0, game * ticks + last], total[game.searchsorted(np.arange(sides // 2))]
    smooth = np.interp(clock, ends, total)
    smooth[0], smooth[-1] = before, np.r_[before[1:], total[-1]]
    stale = np.where(clock > clock[0], total[ends.searchsorted(clock) - 1], before)
    leads = [np.kron(lead - before, [1, -1]) for lead in (smooth, stale)]
    on = on_court(spells.units.players[unit], player[:sides])
    plays = (Play(on, count[:ticks], lead) for count, lead in zip(fouls, leads, strict=True))
    return Record(spells, periods, tick, player, unit, *plays)


def lineups(
    path: np.ndarray, start: np.ndarray, unit: np.ndarray, ticks: int, tick: float
) -> np.ndarray:
    """(ticks, paths) the unit on court in the middle of each tick, from spells in playing order."""
    middles = np.arange(path[-1] + 1) * (ticks + 1) + np.arange(ticks)[:, None] + 0.5
    begins = path * (ticks + 1) + np.minimum(np.round(start / tick), ticks)
    return unit[begins.searchsorted(middles) - 1]


def on_court(five: np.ndarray, player: np.ndarray) -> np.ndarray:
    """(ticks, sides, slots) from (ticks, sides, 5) players and (sides, slots) lists."""
    return np.logical_or.reduce([five[..., [place]] == player for place in range(5)])


def _lists(spells: Spells) -> np.ndarray:
    """Who was available: all who played, and the team's recent reserves whether they did or not.

    So a list tells which regulars are out, but not whether the reserves will be needed.
    """
    units, games = spells.units, spells.games
    share = np.zeros((2 * len(games) + len(units.teams), len(units.names)))
    np.add.at(share, (spells.path[:, None], units.players[spells.unit]), spells.seconds[:, None])
    share /= games["seconds"].max()
    teams = np.r_[units.team_numbers(games[list(SIDES)].to_numpy().ravel()), : len(units.teams)]
    listed, club = share > 0, np.full(len(units.names), -1)
    form, missed = np.zeros((2, len(units.names)))
    for side, team in enumerate(teams):
        played, upcoming = share[side] > 0, side >= 2 * len(games)
        listed[side] |= (club == team) & (missed < FORGOTTEN) & ((form < REGULAR) | upcoming)
        form += listed[side] * np.where(club < 0, 1, 0.25) * (share[side] - form)
        missed = np.where(played, 0, missed + (club == team))
        club[played] = team
    order = np.argsort(~listed, axis=1, kind="stable")[:, : listed.sum(axis=1).max()]
    return np.where(np.take_along_axis(listed, order, axis=1), order, -1)
