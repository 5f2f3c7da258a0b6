"""The card's time and proven gap."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from helpers import Game, Roster, rotation_card
from helpers.card import Card, RatedRoster
from helpers.fatigue import random_roster

FIRST_SEED = 1000
POSITIONS = ("G", "F", "C", "G", "F", "G/F")
USUAL_MINUTES = (35, 33, 31, 28, 26, 24, 21, 19, 17, 14, 12, 10, 8, 6, 5)
"""Those of an NBA team's 15 players, in the games that each plays."""
CLOCKS = ((2, 20), (4, 10), (4, 12))
"""Periods, and the minutes in each."""
SWAP_LIMITS = (1, 2, 3, None)


def nba_team(seed: int) -> RatedRoster:
    """A simulated team, whose better players mostly play more."""
    rng = np.random.default_rng(seed)
    usual = np.array(USUAL_MINUTES) + rng.uniform(-2, 2, len(USUAL_MINUTES))
    return RatedRoster(
        tuple(f"Player {number}" for number in range(len(usual))),
        ratings=(usual - 24) / 6 + rng.normal(0, 1.3, len(usual)),
        usual_minutes=usual,
        positions=tuple(islice(cycle(POSITIONS), len(usual))),
    )


def moment_of(card: Card, seed: int) -> dict[str, Any]:
    """A `now` at a random minute of the card, with one player on court in foul trouble."""
    minute = int(np.random.default_rng(seed).integers(4, card.game.length - 4))
    on_court = card.roster.named(card.schedule[:, minute - 1])
    periods_played, into_period = divmod(minute, card.game.minutes)
    return {
        "period": periods_played + 1,
        "clock": card.game.minutes - into_period,
        "score": [2 * minute, 2 * minute + 3],
        "on_court": on_court,
        "minutes": card.table.iloc[:, :minute].sum(axis=1).to_dict(),
        "fouls": {on_court[0]: periods_played + 2},
    }


def treadmill_case(players: int, seed: int) -> tuple[Roster, Game, dict[str, Any]]:
    """A simulated team with limits on minutes, positions, starters, closers and pairs."""
    rng = np.random.default_rng([players, seed])
    roster = replace(
        random_roster(players, seed),
        positions=tuple(islice(cycle(POSITIONS), players)),
        min_minutes=rng.choice([0, 4, 6, 8], players),
        max_minutes=rng.choice([26, 30, 34, 48], players),
    )
    periods, minutes = CLOCKS[rng.integers(len(CLOCKS))]
    swaps = SWAP_LIMITS[rng.integers(len(SWAP_LIMITS))]
    positions = {"G": (1, 3), "F": (1, 3), "C": (0, 2)}
    game = Game(periods, minutes, swaps, starters=roster.names[:5], positions=positions)
    rules = {
        "min_stint": int(rng.integers(2, 5)),
        "min_rest": int(rng.integers(1, 4)),
        "windows": range(0, game.length, 2) if rng.random() < 0.2 else None,
        "closers": roster.best(2),
        "together": [("8", "10")] if rng.random() < 0.3 else [],
        "apart": [("5", "7")],
    }
    return roster, game, rules


def _timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    start = perf_counter()
    result = function(*arguments, **options)
    return result, perf_counter() - start


def measure(teams: int = 20, treadmill_teams: int = 10) -> pd.DataFrame:
    """A row for each kind of card."""
    nba = Game.league("nba")
    rows = []
    for seed in range(FIRST_SEED, FIRST_SEED + teams):
        roster = nba_team(seed)
        card, seconds = _timed(rotation_card, roster, nba)
        rows.append(("NBA preset, 15 players (gap in points)", seconds, card.gap_points))
        again, seconds_again = _timed(rotation_card, roster, nba, now=moment_of(card, seed))
        rows.append(("A re-plan of the same (points)", seconds_again, again.gap_points))
        few, seconds_few = _timed(rotation_card, roster, nba, max_stoppages=8)
        rows.append(("The same with eight stoppages (points)", seconds_few, few.gap_points))
    for seed in range(FIRST_SEED, FIRST_SEED + treadmill_teams):
        for players in (12, 16):
            treadmill, game, rules = treadmill_case(players, seed)
            card, seconds = _timed(rotation_card, treadmill, game, **rules)
            rows.append((f"Treadmill times, {players} players (%)", seconds, 100 * card.gap))

    return (
        pd.DataFrame(rows, columns=["Card", "seconds", "gap"])
        .groupby("Card", sort=False)
        .agg(
            **{
                "Teams": ("seconds", "size"),
                "Median seconds": ("seconds", "median"),
                "Most seconds": ("seconds", "max"),
                "Median gap": ("gap", "median"),
                "Largest gap": ("gap", "max"),
            }
        )
        .round(2)
    )
