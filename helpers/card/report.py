"""A roster and its card as tables for the bench."""

import numpy as np
import pandas as pd

from ..fatigue.endurance import DEFENSES
from ..fatigue.roster import Roster
from .planner import Card


def roster_table(roster: Roster) -> pd.DataFrame:
    """Each player's minutes to exhaustion by defense, minutes to recover, and value when fresh."""
    table = pd.DataFrame(roster.exhaustion, index=_player_index(roster), columns=DEFENSES)
    return table.assign(recovery=roster.recovery, value=roster.values[:, 0])


def grid(card: Card) -> pd.DataFrame:
    """Players by minutes, 1 on court: the layout that `read_rotation` reads."""
    return pd.DataFrame(
        card.schedule.astype(int),
        index=_player_index(card.roster),
        columns=range(1, card.game.length + 1),
    )


def substitutions(card: Card) -> pd.DataFrame:
    """The start of each period and each change, by the game clock, which counts down."""

    def names(mask: np.ndarray) -> str:
        return ", ".join(card.roster.named(mask))

    rows = []
    for minute, change in enumerate(_changes(card).T):
        periods_played, minutes_into_period = divmod(minute, card.game.minutes)
        if change.any() or minutes_into_period == 0:
            row = {
                "period": periods_played + 1,
                "clock": f"{card.game.minutes - minutes_into_period}:00",
                "in": names(change > 0),
                "out": names(change < 0),
                "on court": names(card.schedule[:, minute]),
            }
            rows.append(row)
    return pd.DataFrame(rows)


def summary(card: Card) -> str:
    """The card's main figures, in one line."""
    return f"Expected value {card.expected_total:.1f}"


def minutes(card: Card) -> pd.DataFrame:
    """Each player's minutes on court, and the number of stints in which they are played."""
    comes_on = _changes(card) > 0
    columns = {"minutes": card.schedule.sum(axis=1), "stints": comes_on.sum(axis=1)}
    return pd.DataFrame(columns, index=_player_index(card.roster))


def _changes(card: Card) -> np.ndarray:
    """(players, minutes): 1 where a player comes on for that minute, and −1 where one goes off."""
    return np.diff(card.schedule.astype(int), prepend=0)


def _player_index(roster: Roster) -> pd.Index:
    return pd.Index(roster.names, name="player")
