"""A roster and its card as tables and phrases for the bench."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from ..fatigue.endurance import DEFENSES, Roster
from ..game import Squad
from .result import Card
from .worth import RatedRoster

FOUL_OUT_WARNING = 0.2
"""A re-plan mentions a chance of fouling out that is at least this."""


class Change(NamedTuple):
    """The substitutions of one stoppage."""

    minute: int
    """The minutes played by then."""
    replacements: dict[int, int]
    """{who goes off: who comes on for him}, by their places on the roster."""
    lineup: list[int]
    """Who is on court afterwards. Each newcomer stands in the place of the player replaced."""


def roster_table(roster: Roster | RatedRoster) -> pd.DataFrame:
    """What the card knows of each player. A column that the roster does not give is left out."""
    columns: dict[str, object] = {"number": roster.numbers, "position": positions(roster)}
    if isinstance(roster, RatedRoster):
        columns |= {"rating": roster.ratings, "sd": roster.sd, "fitness": roster.fitness}
    else:
        columns |= dict(zip(DEFENSES, roster.exhaustion.T, strict=True))
        columns |= {"recovery": roster.recovery, "value": roster.values[:, 0]}
    columns["usual minutes"] = roster.usual_minutes
    return pd.DataFrame(columns, pd.Index(roster.names, name="player")).dropna(axis=1, how="all")


def positions(roster: Squad) -> list[str] | None:
    """Each player's position. A question mark follows one that was inferred, and not listed."""
    if roster.positions is None:
        return None
    is_guess = roster.position_inferred or [False] * len(roster)
    return [text + "?" * guess for text, guess in zip(roster.positions, is_guess, strict=True)]


def changes(card: Card) -> list[Change]:
    """What is still to come: the first lineup, the start of each period, and each stoppage.

    Players who share a position are paired where possible, and otherwise those nearest in size.
    """
    roles = card.roster.roles
    sizes = card.roster.sizes
    share_none = [[own.isdisjoint(other) for other in roles] for own in roles]
    mismatch = np.subtract.outer(sizes, sizes) ** 2 + share_none

    on_court = card.situation.on_court if card.start else card.schedule[:, 0]
    lineup = sorted(np.flatnonzero(on_court).tolist(), key=sizes.__getitem__)
    found = []
    for minute in range(card.start, card.game.length):
        playing = np.flatnonzero(card.schedule[:, minute]).tolist()
        coming = [player for player in playing if player not in lineup]
        going = [player for player in lineup if player not in playing]
        _, partners = linear_sum_assignment(mismatch[np.ix_(going, coming)])
        replacements = dict(zip(going, np.take(coming, partners).tolist(), strict=True))
        lineup = [replacements.get(player, player) for player in lineup]
        if replacements or minute == card.start or minute in card.game.period_starts:
            found.append(Change(minute, replacements, lineup))
    return found


def minutes_table(card: Card) -> pd.DataFrame:
    """Each player's minutes in the whole game, and the stints still to come.

    A re-plan adds the minutes so far and to come, and the fouls if anyone has one.
    """
    columns = {"minutes": card.minutes, "stints": list(map(len, card.stints))}
    table = pd.DataFrame(columns, card.table.index)
    if card.start:
        if card.situation.fouls.any():
            table["fouls"] = card.situation.fouls
        table["so far"] = card.situation.minutes
        table["to come"] = card.minutes - card.situation.minutes
    return table


def summary(card: Card) -> str:
    """The card's main figures, in one line."""
    count = _counted(card.substitutions, "substitution")
    if card.substitutions:
        count += f" at {_counted(card.stoppages, 'stoppage')}"
    if card.start:
        count = f"Still to come: {count}."
        chances = card.foul_out_chances * ~card.absent
        if chances.max() >= FOUL_OUT_WARNING:
            name = card.roster.names[chances.argmax()]
            count += f" Chance of fouling out: {_percent(chances.max())} for {name}."
        return count
    if card.shows_margin:
        return f"{count}. Expected margin {card.expected_margin:+.1f} points."
    return f"{count}. Stints average {card.mean_stint:.1f} minutes."


def scale(card: Card) -> str:
    """What the card's worth is measured in, and on what assumption."""
    return getattr(card.roster, "scale_note", "Value is the fatigue model's measure, not points.")


def state_of_play(card: Card) -> str:
    """The moment of a re-plan, with the score and the chance of winning if the score is known."""
    game = card.game
    about = "" if card.situation.is_exact else "about "  # `now` is rounded to a whole minute.
    moment = f"Now: {game.period_name(card.start)}, {about}{game.clock(card.start)} left."
    if card.situation.score is None or card.win_probability is None:
        return moment
    ours, theirs = card.situation.score
    standing = {1: "Ahead", 0: "Level at", -1: "Behind"}[np.sign(ours - theirs)]
    moment += f" {standing} {ours}–{theirs}."
    if card.shows_margin:
        moment += f" Chance of winning {_percent(card.win_probability)}."
    return moment


def headline(card: Card) -> str:
    """The `summary`, after the `state_of_play` if the game is under way."""
    return f"{state_of_play(card)} {summary(card)}" if card.start else summary(card)


def _percent(chance: float) -> str:
    """A chance in whole percent, which never reads as a certainty."""
    if chance > 0.99:
        return "over 99%"
    return "under 1%" if chance < 0.01 else f"{chance:.0%}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
