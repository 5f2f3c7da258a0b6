"""An invented league whose true parameters are known: the offline season, and the tests' truth."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ..checks import require_number, require_whole
from ..playbyplay.schema import COLUMNS, FOULS, NAMES, PLAYERS, SIDES

TOWNS = (
    "Alder Birch Cedar Dogwood Elm Fir Ginkgo Hazel Ironwood Juniper Kapok Larch Maple Nutmeg "
    "Oak Pine Quince Rowan Spruce Teak"
)
ROTATION = 10  # players a team uses in a game; an eleventh stands in for whoever is absent
ROLES = np.array(list(combinations(range(ROTATION), 5)))  # row 0 is the starting five
PERIOD_STARTS = np.r_[0:2880:720, 2880:4681:300]  # four quarters, then six overtimes and their end
POSSESSION_SECONDS, THREE_SHARE, FREE_SHARE = 30, 0.23, 0.11


@dataclass(frozen=True)
class League:
    stints: pd.DataFrame
    players: pd.DataFrame
    """By player_id: `team`, `player`, and `value`, the margin he adds in 48 minutes on court."""
    home_court: float
    """The home team's edge, in points a game."""
    rates: np.ndarray
    """(252, 252) substitutions a second between rows of `ROLES`; the same for every team."""


def simulate_league(
    teams: int = 16, rounds: int = 72, seed: int = 0, home_court: float = 2.5, absence: float = 0.2
) -> League:
    """Teams meet in random pairs each round, missing one player with probability `absence`."""
    towns = np.array(TOWNS.split())
    require_whole("teams", teams, 2, len(towns))
    require_whole("rounds", rounds, 1, 2000)
    require_whole("seed", seed, 0)
    require_number("home_court", home_court, -20, 20)
    require_number("absence", absence, 0, 1)
    rng, size = np.random.default_rng(seed), ROTATION + 1
    team, number = np.repeat(towns[:teams], size), np.tile(np.arange(1, size + 1), teams)
    players = pd.DataFrame(
        {
            "team": team,
            "player": [f"{town} {shirt}" for town, shirt in zip(team, number, strict=True)],
            "value": rng.normal(2 - 0.4 * number, 2),
        },
        index=pd.Index([f"p{i:03}" for i in range(len(team))], name="player_id"),
    )
    draws = [rng.permutation(teams)[: teams // 2 * 2] for _ in range(rounds)]
    pairs = np.reshape(draws, (-1, 2))
    games = len(pairs)
    day = ((np.arange(games) // (teams // 2) + rng.random(games) / 2) * 170 / rounds).astype(int)
    absent = np.where(rng.random((games, 2)) < absence, rng.integers(ROTATION, size=(games, 2)), -1)

    rates = _true_rates()
    game, start, seconds, state = _rotations(rates, games, rng)
    roles = np.where(ROLES[state] == absent[game, :, None], ROTATION, ROLES[state])
    five = np.sort(roles, axis=2) + size * pairs[game, :, None]  # (stints, side, slot)
    edge = players["value"].to_numpy()[five].sum(axis=2) @ [1, -1] + home_court
    table = {
        "game_id": np.char.mod("sim%04d", game),
        "date": np.datetime64("2014-10-28") + day[game],
        "period": np.searchsorted(PERIOD_STARTS, start, side="right"),
        "start": start,
        "seconds": seconds,
    }
    possessions = (seconds / POSSESSION_SECONDS + rng.random(len(game))).astype(int)
    for s, side in enumerate(SIDES):
        table[side] = towns[pairs[game, s]]
        table.update(zip(PLAYERS[side], players.index.to_numpy()[five[:, s].T], strict=True))
        table.update(zip(NAMES[side], players["player"].to_numpy()[five[:, s].T], strict=True))
        table.update(zip(FOULS[side], rng.poisson(seconds / 720, (5, len(game))), strict=True))
        tallies = _scoring(possessions, (1 - 2 * s) * edge, rng)
        table.update({f"{side}_{name}": count for name, count in tallies.items()})
    stints = pd.DataFrame(table)[list(COLUMNS)].astype(COLUMNS)
    return League(_until_decided(stints), players, home_court, rates)


def _true_rates() -> np.ndarray:
    """One swap at a time: better players leave later and come back sooner."""
    on = (ROLES[:, :, None] == np.arange(ROTATION)).any(axis=1).astype(float)
    favour = np.geomspace(1, 0.15, ROTATION)
    leaving, entering = (on / favour) @ (1 - on).T, (1 - on) @ (on * favour).T
    rates = (on @ on.T == 4) * leaving * entering / ((1 - on) @ favour)[:, None]
    return rates / 1600


def _rotations(rates: np.ndarray, games: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Game, start, seconds and both sides' states, cut at every substitution and period."""
    cumulative = rates.cumsum(axis=1)
    states, times = [np.zeros((games, 2), int)], [np.zeros((games, 2))]
    while times[-1].min() < PERIOD_STARTS[-1]:
        row = cumulative[states[-1]]
        times.append(times[-1] + rng.exponential(1 / row[..., -1]))
        states.append((row < row[..., -1:] * rng.random((games, 2, 1))).sum(axis=2))
    jumps = np.minimum(np.ceil(np.stack(times[1:], axis=2)), PERIOD_STARTS[-1])
    cuts = np.sort(np.hstack([jumps.reshape(games, -1), np.tile(PERIOD_STARTS, (games, 1))]))
    game, cut = np.nonzero(np.diff(cuts))
    start = cuts[game, cut]
    made = (jumps[game] <= start[:, None, None]).sum(axis=2)
    return game, start, cuts[game, cut + 1] - start, np.stack(states)[made, game[:, None], [0, 1]]


def _scoring(possessions: np.ndarray, edge: np.ndarray, rng: np.random.Generator) -> dict:
    """One side's tallies. Its two-point shooting carries half of `edge`, in points a game."""
    shares = [THREE_SHARE, FREE_SHARE, 1 - THREE_SHARE - FREE_SHARE]
    threes, trips, twos = rng.multinomial(possessions, shares).T
    accuracy = 0.48 + edge / 2 / (2 * shares[2] * 2880 / POSSESSION_SECONDS)
    threes_made, frees_made = rng.binomial(threes, 0.35), rng.binomial(2 * trips, 0.75)
    return {
        "points": 2 * rng.binomial(twos, accuracy) + 3 * threes_made + frees_made,
        "events": 2 * possessions + trips,
        "threes_made": threes_made,
        "threes_tried": threes,
        "frees_made": frees_made,
        "frees_tried": 2 * trips,
    }


def _until_decided(stints: pd.DataFrame) -> pd.DataFrame:
    """Drop the overtimes that were not needed."""
    game = stints["game_id"]
    lead = (stints["home_points"] - stints["away_points"]).groupby(game).cumsum()
    ends = stints["start"] + stints["seconds"]
    over = ends.where(ends.isin(PERIOD_STARTS[4:]) & (lead != 0)).groupby(game).transform("min")
    played = stints[~(ends > over)]
    return played.sort_values(["date", "game_id", "start"]).reset_index(drop=True)
