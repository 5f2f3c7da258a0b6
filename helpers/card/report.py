"""A roster and its card as tables and phrases for the bench."""

from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from ..fatigue.endurance import DEFENSES
from ..fatigue.game import Game
from ..fatigue.roster import Roster
from ..fatigue.squad import Squad
from .rated import RatedRoster
from .result import Card

SIZES = {"PG": 1, "G": 1.5, "SG": 2, "SF": 3, "F": 3.5, "PF": 4, "C": 5}
"""Positions on the usual scale from point guard to center."""
MIDDLE_SIZE = 3
"""For a position that is not on that scale."""
FOUL_OUT_WARNING = 0.2
"""A re-plan mentions a chance of fouling out that is at least this."""


class Pair(NamedTuple):
    """One substitution, by the two players' places on the roster."""

    coming: int
    going: int


class Change(NamedTuple):
    """The substitutions of one stoppage."""

    minute: int
    """The minutes played by then."""
    pairs: list[Pair]
    lineup: list[int]
    """Who is on court afterwards. Each newcomer stands in the place of the player replaced."""


def roster_table(roster: Roster | RatedRoster) -> pd.DataFrame:
    """What the card knows of each player. A column that the roster does not give is left out."""
    columns: dict[str, object] = {"number": roster.numbers, "position": roster.positions}
    if isinstance(roster, RatedRoster):
        columns |= {"rating": roster.ratings, "sd": roster.sd, "fitness": roster.fitness}
    else:
        columns |= dict(zip(DEFENSES, roster.exhaustion.T, strict=True))
        columns |= {"recovery": roster.recovery, "value": roster.values[:, 0]}
    columns["usual minutes"] = roster.usual_minutes
    return pd.DataFrame(columns, index=_player_index(roster)).dropna(axis=1, how="all")


def changes(card: Card) -> list[Change]:
    """What is still to come: the first lineup, the start of each period, and each stoppage."""
    sizes = _sizes(card.roster)
    on_court = card.schedule[:, card.start]
    if card.start:
        on_court = card.situation.on_court
    lineup = sorted(np.flatnonzero(on_court).tolist(), key=sizes.__getitem__)

    found = []
    for minute in range(card.start, card.game.length):
        playing = np.flatnonzero(card.schedule[:, minute]).tolist()
        coming = [player for player in playing if player not in lineup]
        going = [player for player in lineup if player not in playing]
        pairs = _like_for_like(coming, going, card.roster, sizes)
        replacements = {pair.going: pair.coming for pair in pairs}
        lineup = [replacements.get(player, player) for player in lineup]
        if pairs or minute == card.start or minute % card.game.minutes == 0:
            found.append(Change(minute, pairs, lineup))
    return found


def _sizes(roster: Squad) -> list[float]:
    """Each player's mean place on the scale of `SIZES`."""
    roles = roster.roles or [{""}] * len(roster)
    return [float(np.mean([SIZES.get(role, MIDDLE_SIZE) for role in own])) for own in roles]


def _like_for_like(
    coming: list[int], going: list[int], roster: Squad, sizes: list[float]
) -> list[Pair]:
    """Pair players who share a position where possible, and otherwise those nearest in size."""
    roles = roster.roles
    mismatch = np.zeros((len(going), len(coming)))
    for row, leaver in enumerate(going):
        for column, newcomer in enumerate(coming):
            shares_none = bool(roles) and roles[leaver].isdisjoint(roles[newcomer])
            mismatch[row, column] = shares_none + (sizes[leaver] - sizes[newcomer]) ** 2
    rows, columns = linear_sum_assignment(mismatch)
    return [Pair(coming[column], going[row]) for row, column in zip(rows, columns, strict=True)]


def substitutions(card: Card) -> pd.DataFrame:
    """The `changes` by the game clock. The first name under `in` replaces the first under `out`."""
    names = card.roster.names
    separator = "; " if any("," in name for name in names) else ", "

    def named(players: list[int]) -> str:
        return separator.join(names[player] for player in players)

    rows = []
    for change in changes(card):
        coming = [pair.coming for pair in change.pairs] if change.minute else change.lineup
        row = {
            "period": change.minute // card.game.minutes + 1,
            "clock": clock(card.game, change.minute),
            "in": named(coming),
            "out": named([pair.going for pair in change.pairs]),
            "on court": named(change.lineup),
        }
        rows.append(row)
    return pd.DataFrame(rows)


def stints(card: Card, player: int) -> list[range]:
    """The minutes of each stint that a player still has to play. Halftime ends a stint."""
    found: list[range] = []
    for minute in range(card.start, card.game.length):
        if not card.schedule[player, minute]:
            continue
        goes_on = found and found[-1].stop == minute != card.game.halftime
        first = found.pop().start if goes_on else minute
        found.append(range(first, minute + 1))
    return found


def minutes_table(card: Card) -> pd.DataFrame:
    """Each player's minutes in the whole game, and the stints still to come.

    A re-plan adds the minutes so far and to come, and the fouls if anyone has one.
    """
    to_come = card.schedule[:, card.start :]
    counts = [len(stints(card, player)) for player in range(len(card.roster))]
    columns = {"minutes": to_come.sum(axis=1), "stints": counts}
    table = pd.DataFrame(columns, index=_player_index(card.roster))
    if card.start:
        if np.any(card.situation.fouls):
            table["fouls"] = card.situation.fouls
        table["so far"] = card.situation.minutes
        table["to come"] = table["minutes"]
        table["minutes"] = table["so far"] + table["to come"]
    return table


def takes_part(card: Card) -> np.ndarray:
    """(players,): True for those who have played, or will."""
    return minutes_table(card)["minutes"].to_numpy() > 0


def summary(card: Card) -> str:
    """The card's main figures, in one line."""
    count = _counted(card.substitutions, "substitution")
    if card.substitutions:
        count += f" at {_counted(card.stoppages, 'stoppage')}"
    if card.start:
        return f"Still to come: {count}.{_foul_warning(card)}"
    if card.in_points:
        worth = f"Expected margin {card.expected_margin:+.1f} points."
    else:
        worth = f"Expected value {card.expected_total:.1f}."
    return f"{count}. Stints average {card.mean_stint:.1f} minutes. {worth}"


def _foul_warning(card: Card) -> str:
    """A sentence on the player who is most likely to foul out, if that is worth a warning."""
    chances = card.foul_out_chances * ~card.absent
    if chances.max() < FOUL_OUT_WARNING:
        return ""
    name = card.roster.names[chances.argmax()]
    return f" Chance of fouling out: {_percent(chances.max())} for {name}."


def scale(card: Card) -> str:
    """What the card's worth is measured in, and on what assumption."""
    if isinstance(card.roster, RatedRoster):
        return card.roster.scale_note
    return "Value is the fatigue model's measure, not points."


def proof(card: Card) -> str:
    """A sentence on how close to the best the card is, rounded up so that it is true."""
    gap = f"{card.gap_percent}%"
    if card.gap_points is not None:
        gap = f"{max(ceil(100 * card.gap_points), 1) / 100:.2f} points"
    return f"The card is proven to be within {gap} of the best schedule that keeps these rules."


def state_of_play(card: Card) -> str:
    """The moment of a re-plan, with the score and the chance of winning if the score is known."""
    game = card.game
    about = "" if card.situation.is_exact else "about "  # `now` is rounded to a whole minute.
    moment = f"Now: {period_name(game, card.start)}, {about}{clock(game, card.start)} left."
    if card.situation.score is None or card.win_probability is None:
        return moment
    ours, theirs = card.situation.score
    standing = {1: "Ahead", 0: "Level at", -1: "Behind"}[np.sign(ours - theirs)]
    return (
        f"{moment} {standing} {ours}–{theirs}. Chance of winning {_percent(card.win_probability)}."
    )


def _percent(chance: float) -> str:
    """A chance in whole percent, which never reads as a certainty."""
    if chance > 0.99:
        return "over 99%"
    return "under 1%" if chance < 0.01 else f"{chance:.0%}"


def clock(game: Game, played: int) -> str:
    """The game clock, which counts down in each period, once `played` minutes are over."""
    return f"{game.minutes - played % game.minutes}:00"


def period_name(game: Game, played: int) -> str:
    """Such as "Q3" or "H1", for the period that goes on after `played` minutes."""
    letter = {2: "H", 4: "Q"}.get(game.periods, "P")
    return f"{letter}{played // game.minutes + 1}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _player_index(roster: Squad) -> pd.Index:
    return pd.Index(roster.names, name="player")
