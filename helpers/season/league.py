"""An invented league whose true parameters are known: the offline season, and the tests' truth.

Every team substitutes by the same Markov chain, whose states are the sets of five *roles* out of
ten. Role 0 is the player whom the coach favours most, and role 9 the one he favours least.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from ..checks import require_number, require_whole
from ..playbyplay.schema import (
    COUNTS,
    FOULS,
    NAMES,
    PLAYER_GAME,
    PLAYERS,
    SIDES,
    Season,
    with_declared_types,
)
from ..playbyplay.seasons import assemble_season

TOWNS = (
    "Alder Birch Cedar Dogwood Elm Fir Ginkgo Hazel Ironwood Juniper Kapok Larch Maple Nutmeg "
    "Oak Pine Quince Rowan Spruce Teak"
)
OPENING_DAY = np.datetime64("2014-10-28")
SEASON_DAYS = 170

QUARTERS = 4
OVERTIME = 300  # seconds
MOST_OVERTIMES = 6

# A team has ten roles, and an eleventh player who takes the role of whoever is absent.
ROTATION = 10
STAND_IN = ROTATION
TEAM_SIZE = ROTATION + 1
ROLES = np.array(list(combinations(range(ROTATION), 5)))
"""(252, 5) the states of the chain. Row 0 is the starting five."""

LEAST_FAVOUR = 0.15  # the coach's liking for the last role, if that for the first is 1
FAVOURITE_SHIFT_SECONDS = 1600  # the mean time on court of role 0; others' is in proportion

# A player's value is normal, about a mean that falls with his shirt number. All are in points.
TOP_VALUE = 2
VALUE_STEP = 0.4
VALUE_SD = 2

# A possession ends in a three-point attempt, two free throws or a two-point attempt.
POSSESSION_SECONDS = 30
THREE_SHARE = 0.23
FREE_THROW_SHARE = 0.11
TWO_SHARE = 1 - THREE_SHARE - FREE_THROW_SHARE
THREE_ACCURACY = 0.35
FREE_THROW_ACCURACY = 0.75
TWO_ACCURACY = 0.48
SECONDS_PER_FOUL = 720  # for each player on court

COUNTS_A_POSSESSION = {
    "twos_missed": 0.33,
    "offensive_rebounds": 0.11,
    "defensive_rebounds": 0.33,
    "assists": 0.23,
    "steals": 0.08,
    "blocks": 0.05,
    "turnovers": 0.14,
}
"""The counts that no stint fixes. These give a team about the NBA's totals in a game."""

TILT = 0.04
"""A point of value raises a player's share of each good count by 4%, and lowers the bad alike."""
BAD = ["twos_missed", "threes_missed", "frees_missed", "turnovers"]


@dataclass(frozen=True)
class League:
    """A simulated season, with the truth that produced it."""

    stints: pd.DataFrame
    players: pd.DataFrame
    """By player_id: `team`, `player`, and `value`, the margin he adds in a whole game on court."""
    home_court: float
    """The home team's edge, in points a game."""
    rates: np.ndarray
    """(252, 252) substitutions a second between rows of `ROLES`; the same for every team."""
    seed: int = 0
    neutral_games: Collection[str] = ()
    """The ids of the games that had no home court."""

    @cached_property
    def season(self) -> Season:
        """The stints with a box of invented counts, which hint at the players' true values."""
        rng = np.random.default_rng(self.seed).spawn(1)[0]  # independent of the stints' draws
        season = assemble_season(
            self.stints, [_draw_counts(self.stints, self.players["value"], rng)]
        )
        is_neutral = season.games["game_id"].isin(self.neutral_games)
        return replace(season, games=season.games.assign(neutral=is_neutral))


def simulate_league(
    teams: int = 16,
    rounds: int = 72,
    seed: int = 0,
    home_court: float = 2.5,
    absence: float = 0.2,
    *,
    minutes: int = 48,
    spread: float = 0,
    easing: float = 0,
    neutral: float = 0,
    one_team: bool = False,
) -> League:
    """Play a season in which the teams meet in random pairs each round.

    `home_court` is the home team's edge in points a game. In each game, a team is without one of
    its players with probability `absence`. The same arguments always give the same season.

    The others make leagues unlike the NBA. A game lasts `minutes`. Each team's players share a
    level, whose standard deviation is `spread` points a game. A side loses `easing` points a game
    for each point that it leads by, so values are those at a level score. The share `neutral` of
    the games have no home court. With `one_team`, a round is one game of the first team, which
    meets the others in turn.
    """
    towns = np.array(TOWNS.split())
    require_whole("teams", teams, 2, len(towns))
    require_whole("rounds", rounds, 1, 2000)
    require_whole("seed", seed, 0)
    require_number("home_court", home_court, -20, 20)
    require_number("absence", absence, 0, 1)
    require_whole("minutes", minutes, 24, 60)
    require_number("spread", spread, 0, 30)
    require_number("easing", easing, 0, 2)
    require_number("neutral", neutral, 0, 1)
    rng = np.random.default_rng(seed)
    # A stream of their own leaves the other draws the same, whatever the spread and the courts.
    unlike_nba = np.random.default_rng([seed, 1])

    players = _draw_players(towns[:teams], rng)
    players["value"] += unlike_nba.normal(0, spread, teams).repeat(TEAM_SIZE) / 5
    pairs, dates = _draw_schedule(teams, rounds, one_team, rng)
    is_neutral = unlike_nba.random(len(pairs)) < neutral
    regulation = 60 * minutes
    possible_ends = regulation + OVERTIME * np.arange(MOST_OVERTIMES + 1)
    period_bounds = np.append(np.arange(0, regulation, regulation // QUARTERS), possible_ends)
    is_short_handed = rng.random(pairs.shape) < absence
    absent_role = np.where(is_short_handed, rng.integers(ROTATION, size=pairs.shape), -1)
    rates = _substitution_rates()
    game, start, seconds, state = _draw_rotations(rates, len(pairs), period_bounds, rng)
    roles = ROLES[state]  # (stints, 2, 5)
    place_in_team = np.where(roles == absent_role[game, :, None], STAND_IN, roles)
    fives = np.sort(place_in_team) + TEAM_SIZE * pairs[game, :, None]  # rows of `players`

    strength = players["value"].to_numpy()[fives].sum(axis=2)
    home_edge = strength[:, 0] - strength[:, 1] + home_court * ~is_neutral[game]
    # Adding a uniform number before rounding down keeps the mean of even the shortest stints.
    possessions = (seconds / POSSESSION_SECONDS + rng.random(len(game))).astype(int)

    fouls, tallies = _draw_play(game, seconds, possessions, home_edge, easing, regulation, rng)

    table = {
        "game_id": np.char.mod("sim%04d", game),
        "date": dates[game],
        "period": np.searchsorted(period_bounds, start, side="right"),
        "start": start,
        "seconds": seconds,
    }
    for place, side in enumerate(SIDES):
        five = fives[:, place].T  # (5, stints)
        table[side] = towns[pairs[game, place]]
        table.update(zip(PLAYERS[side], players.index.to_numpy()[five], strict=True))
        table.update(zip(NAMES[side], players["player"].to_numpy()[five], strict=True))
        table.update(zip(FOULS[side], fouls[place], strict=True))
        table.update({f"{side}_{name}": counts[place] for name, counts in tallies.items()})
    stints = with_declared_types(pd.DataFrame(table))
    neutral_games = set(stints.loc[is_neutral[game], "game_id"])
    stints = _drop_needless_overtimes(stints, possible_ends)
    return League(stints, players, home_court, rates, seed, neutral_games)


def _draw_players(towns: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """The table `League.players`, team by team in the order of their roles."""
    team = np.repeat(towns, TEAM_SIZE)
    shirt = np.tile(np.arange(1, TEAM_SIZE + 1), len(towns))
    names = [f"{town} {number}" for town, number in zip(team, shirt, strict=True)]
    value = rng.normal(TOP_VALUE - VALUE_STEP * shirt, VALUE_SD)
    ids = pd.Index([f"p{row:03}" for row in range(len(team))], name="player_id")
    return pd.DataFrame({"team": team, "player": names, "value": value}, ids)


def _draw_schedule(
    teams: int, rounds: int, one_team: bool, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """(games, 2) home and away teams, and (games,) dates. An odd team out sits out the round."""
    if one_team:
        draws = [rng.permutation([0, 1 + turn % (teams - 1)]) for turn in range(rounds)]
    else:
        draws = [rng.permutation(teams)[: teams - teams % 2] for _ in range(rounds)]
    pairs = np.reshape(draws, (-1, 2))
    round_number = np.arange(rounds).repeat(len(pairs) // rounds)
    # Games fall in the first half of their round's days, which leaves the teams time to rest.
    rounds_gone = round_number + rng.random(len(pairs)) / 2
    days = (rounds_gone * SEASON_DAYS / rounds).astype(int)
    return pairs, OPENING_DAY + days


def _substitution_rates() -> np.ndarray:
    """(252, 252) rates of swapping one player: the favoured leave later and come back sooner."""
    on_court = (ROLES[:, :, None] == np.arange(ROTATION)).any(axis=1).astype(float)
    on_bench = 1 - on_court
    favour = np.geomspace(1, LEAST_FAVOUR, ROTATION)

    # Entry [j, k] of each product sums over the roles that leave, or enter, on the way from j to k.
    is_one_swap = on_court @ on_court.T == 4
    urge_to_leave = (on_court / favour) @ on_bench.T
    favour_entering = on_bench @ (on_court * favour).T
    favour_of_bench = (on_bench @ favour)[:, None]
    return is_one_swap * urge_to_leave * favour_entering / favour_of_bench / FAVOURITE_SHIFT_SECONDS


def _draw_rotations(
    rates: np.ndarray, games: int, period_bounds: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Each stint's game, start and seconds, and its (stints, 2) rows of `ROLES`, home side first.

    Both sides' chains run to the end of the last possible overtime. Every substitution and every
    period's end then cuts the game.
    """
    end = period_bounds[-1]
    cumulative_rates = rates.cumsum(axis=1)
    clock = np.zeros((games, 2))
    states = [np.zeros((games, 2), int)]
    jumps = []
    while clock.min() < end:
        cumulative = cumulative_rates[states[-1]]  # (games, 2, 252)
        total_rate = cumulative[..., -1]
        clock += rng.exponential(1 / total_rate)
        threshold = total_rate * rng.random((games, 2))
        jumps.append(np.ceil(clock).clip(max=end))
        states.append((cumulative < threshold[..., None]).sum(axis=2))

    cuts = np.sort(np.hstack([*jumps, np.tile(period_bounds, (games, 1))]))
    game, cut = np.nonzero(np.diff(cuts))  # Cuts that coincide make no stint.
    start = cuts[game, cut]
    jumps_made = sum(time[game] <= start[:, None] for time in jumps)  # (stints, 2)
    state = np.array(states)[jumps_made, game[:, None], [0, 1]]
    return game, start, cuts[game, cut + 1] - start, state


def _draw_play(
    game: np.ndarray,
    seconds: np.ndarray,
    possessions: np.ndarray,
    home_edge: np.ndarray,
    easing: float,
    regulation: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """(2, 5, stints) fouls, and by name (2, stints) tallies, with the home side's first."""
    fouls = np.zeros((2, 5, len(game)), int)
    tallies: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, len(game)), int))
    lead = np.zeros(game.max() + 1)
    # Where the lead matters, each game's stints are drawn in turn. Otherwise all are drawn at once.
    turn = np.arange(len(game)) - game.searchsorted(game) if easing else np.zeros(len(game), int)
    for now in turn == np.arange(turn.max() + 1)[:, None]:
        edge = (home_edge[now] - easing * lead[game[now]]) / (regulation / POSSESSION_SECONDS)
        for place, sign in enumerate([1, -1]):
            fouls[place][:, now] = rng.poisson(seconds[now] / SECONDS_PER_FOUL, (5, now.sum()))
            for name, count in _draw_scoring(possessions[now], sign * edge, rng).items():
                tallies[name][place, now] = count
            lead[game[now]] += sign * tallies["points"][place, now]
    return fouls, tallies


def _draw_scoring(
    possessions: np.ndarray, edge: np.ndarray, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """One side's tallies in each stint, given its `edge` in points a possession.

    Half of the edge comes from its own two-point shooting, and half from the other side's.
    """
    shares = [THREE_SHARE, FREE_THROW_SHARE, TWO_SHARE]
    threes_tried, trips_to_line, twos_tried = rng.multinomial(possessions, shares).T
    frees_tried = 2 * trips_to_line
    points_if_all_twos_fall = 2 * TWO_SHARE
    two_accuracy = (TWO_ACCURACY + edge / 2 / points_if_all_twos_fall).clip(0, 1)

    threes_made = rng.binomial(threes_tried, THREE_ACCURACY)
    frees_made = rng.binomial(frees_tried, FREE_THROW_ACCURACY)
    twos_made = rng.binomial(twos_tried, two_accuracy)
    return {
        "points": 2 * twos_made + 3 * threes_made + frees_made,
        "possessions": possessions,
        "events": 2 * possessions + trips_to_line,
        "threes_made": threes_made,
        "threes_tried": threes_tried,
        "frees_made": frees_made,
        "frees_tried": frees_tried,
    }


def _drop_needless_overtimes(stints: pd.DataFrame, possible_ends: np.ndarray) -> pd.DataFrame:
    """End each game at the first possible end at which a team leads, and sort the games by date."""
    game = stints["game_id"]
    lead = (stints["home_points"] - stints["away_points"]).groupby(game).cumsum()
    end = stints["start"] + stints["seconds"]
    is_decisive = end.isin(possible_ends) & (lead != 0)
    final_buzzer = end.where(is_decisive).groupby(game).transform("min")
    is_needless = end > final_buzzer  # never true in a game that stays level, whose buzzer is NaN
    return stints[~is_needless].sort_values(["date", "game_id", "start"]).reset_index(drop=True)


def _draw_counts(stints: pd.DataFrame, value: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    """Box-score `COUNTS` that add up to what the stints say, given each player's true `value`.

    Each of a side's totals in a stint is shared among the five on court.
    """
    lines = []
    for side in SIDES:
        tally = stints.filter(like=side).rename(columns=lambda name: name.partition("_")[2])
        totals = {
            count: rng.poisson(rate * tally["possessions"])
            for count, rate in COUNTS_A_POSSESSION.items()
        }
        totals["twos_made"] = (
            tally["points"] - 3 * tally["threes_made"] - tally["frees_made"]
        ) // 2
        for shots in ("threes", "frees"):
            totals[f"{shots}_made"] = tally[f"{shots}_made"]
            totals[f"{shots}_missed"] = tally[f"{shots}_tried"] - tally[f"{shots}_made"]

        players = stints[PLAYERS[side]].to_numpy().ravel()
        values = value[players].to_numpy().reshape(-1, 5)
        line = {
            "game_id": stints["game_id"].to_numpy().repeat(5),
            "player_id": players,
            "fouls": stints[FOULS[side]].to_numpy().ravel(),
        }
        for count, total in totals.items():
            shares = special.softmax((-TILT if count in BAD else TILT) * values, axis=1)
            line[count] = rng.multinomial(total, shares).ravel()
        lines.append(pd.DataFrame(line))

    box = pd.concat(lines).groupby(PLAYER_GAME).sum()
    for shots in ("twos", "threes", "frees"):
        box[f"{shots}_tried"] = box[f"{shots}_made"] + box[f"{shots}_missed"]
    box["points"] = 2 * box["twos_made"] + 3 * box["threes_made"] + box["frees_made"]
    return box[COUNTS].astype(float).reset_index()
