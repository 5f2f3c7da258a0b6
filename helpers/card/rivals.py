"""Rotations for a card to beat, and what it gains over them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..season.rotations import RealRotations, at_full_strength
from ..season.workload.curve import Estimate
from .rated import RatedRoster
from .result import Card

CURVE_DRAWS = 100
"""This many curves give the standard error of a gain to within about 7% of itself."""
SHORT_STINT_SHARE = 0.2
"""In a plain rotation, the starters play at least this share of a half at each end of it."""
INCUMBENCY_MINUTES = 6
"""There a reserve stays on until another is owed this many minutes more."""


class Rival(NamedTuple):
    """A fixed schedule for the card to beat."""

    name: str
    schedule: np.ndarray
    """(players, minutes) bool."""
    description: str = ""
    """What it is, in words that can follow "The rival is"."""


def real_game(card: Card, rotations: RealRotations) -> Rival | None:
    """The team's most typical real game with the card's players, if it has played one."""
    real = rotations.typical(card.roster.named(~card.absent))
    if real is None or real.schedule.shape[1] != card.game.length:
        return None
    if (real.schedule.sum(axis=0) != card.game.on_court).any():
        return None
    schedule = np.zeros_like(card.schedule)
    schedule[~card.absent] = real.schedule
    when = "" if pd.isna(real.about["date"]) else f" on {real.about['date']:%Y-%m-%d}"
    description = (
        f"the team's real rotation against {real.about['opponent']}{when}, to the nearest minute. "
        "Of its games with these players, that one came nearest to their usual minutes"
    )
    return Rival("Real rotation", schedule, description)


def plain_rotation(card: Card) -> Rival:
    """Each starter rests once in each half. Minutes are the usual ones, if they cover the game."""
    minutes = card.schedule.sum(axis=1)
    whose = "about the card's own minutes"
    if card.roster.usual_minutes is not None:
        usual = np.nan_to_num(card.roster.usual_minutes).clip(max=card.game.length) * ~card.absent
        if usual.sum() >= minutes.sum():
            minutes = at_full_strength(usual, minutes.sum())
            whose = "about their usual minutes"

    if card.game.halftime:
        half = card.game.halftime
        first_half = _rest_once(minutes / 2, half, card)
        second_half = _rest_once(minutes - first_half.sum(axis=1), half, card)
        schedule = np.hstack([first_half, second_half])
    else:
        schedule = _rest_once(minutes, card.game.length, card)
    description = (
        f"a plain rotation that was made up for the purpose. The players get {whose}, and those "
        "with the most start, close, and rest once in each half"
    )
    return Rival("Plain rotation", schedule, description)


def _rest_once(minutes: np.ndarray, length: int, card: Card) -> np.ndarray:
    """(players, length) bool, in which each player has about his (players,) `minutes`."""
    most_first = np.lexsort((-minutes, card.absent))  # lexsort sorts by its last key first.
    starters = most_first[: card.game.on_court]
    reserves = [player for player in most_first[card.game.on_court :] if minutes[player] > 0]
    schedule = np.zeros((len(minutes), length), bool)
    for rank, starter in enumerate(starters):
        playing = int(np.clip(round(minutes[starter]), 0, length))
        short_stint = min(round(SHORT_STINT_SHARE * length), playing // 2)
        # The starters take turns to rest late and early, so that a few reserves can cover them.
        opening = short_stint if rank % 2 else playing - short_stint
        schedule[starter, :opening] = True
        schedule[starter, length - (playing - opening) :] = True

    open_places = card.game.on_court - schedule.sum(axis=0)
    for minute in range(length):
        owed = minutes - schedule.sum(axis=1)
        claims = owed + INCUMBENCY_MINUTES * schedule[:, minute - 1]
        queue = sorted(reserves, key=claims.__getitem__, reverse=True)
        # With too few reserves, a starter's rest is cut short.
        queue += [player for player in starters if not schedule[player, minute]]
        schedule[queue[: open_places[minute]], minute] = True
    return schedule


def in_blocks(card: Card) -> Rival:
    """The card's minutes in each period, shared out with no thought for fatigue.

    The players fill the first place on court from the start of the period to its end, then the
    second, and so on. So each plays one block, or two if their minutes span two places.
    """
    players = np.arange(len(card.roster))
    periods = []
    for period in np.hsplit(card.schedule, card.game.periods):
        queue = np.repeat(players, period.sum(axis=1))
        occupants = queue.reshape(card.game.on_court, card.game.minutes)
        blocks = np.zeros_like(period)
        blocks[occupants, np.arange(card.game.minutes)] = True
        periods.append(blocks)
    description = (
        "the card's own minutes in one or two blocks a period, with no thought for fatigue"
    )
    return Rival("Same minutes in blocks", np.hstack(periods), description)


def side_by_side(card: Card, rival: Rival) -> pd.DataFrame:
    """For the card and its rival: how much each asks of the bench, and what it is worth."""
    worth = "expected margin" if card.in_points else "expected value"
    rows = {}
    for name, schedule in {"Card": card.schedule, rival.name: rival.schedule}.items():
        comes_on = schedule[:, 1:] & ~schedule[:, :-1]
        rows[name] = {
            "players": schedule.any(axis=1).sum(),
            "substitutions": comes_on.sum(),
            "stoppages": comes_on.any(axis=0).sum(),
            "most minutes": schedule.sum(axis=1).max(),
            worth: card.value_of(schedule),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("plan")


def points_gained(card: Card, rival: Rival, seed: int = 0) -> pd.DataFrame:
    """The `points` that a card gains before a game, with a 95% interval from `low` to `high`.

    The row "Who plays" is what the ratings make of the two plans' minutes. "When they play" is the
    rest: warming up, fading and fouling out. Their errors, those of the ratings and of the workload
    curve, are taken to be independent.
    """
    if not isinstance(card.roster, RatedRoster) or card.curve is None or card.start:
        raise ValueError("Points gained need a roster with ratings, and a whole game to play.")
    extra_shares = card.schedule.mean(axis=1) - rival.schedule.mean(axis=1)
    who = card.roster.ratings @ extra_shares
    who_sd = 0 if card.roster.sd is None else np.linalg.norm(card.roster.sd * extra_shares)

    when = card.expected_total - card.value_of(rival.schedule) - who
    drawn_gains = [
        card.value_of(card.schedule, curve=curve) - card.value_of(rival.schedule, curve=curve)
        for curve in card.curve.draws(CURVE_DRAWS, seed)
    ]
    parts = Estimate(np.array([who, when]), np.diag([who_sd, np.std(drawn_gains, ddof=1)]))
    each_and_both = np.array([[1, 0], [0, 1], [1, 1]])
    table = parts.combined(each_and_both).interval().rename(columns={"effect": "points"})
    return table.set_axis(pd.Index(["Who plays", "When they play", "Total"], name="gain"))


def against_opponents(card: Card, own_cards: Mapping[str, Card]) -> pd.DataFrame:
    """What each opponent's own card is worth, and how likely a win is or what `card` is worth."""
    rows = {}
    for opponent, own in own_cards.items():
        if own.in_points:
            rows[opponent] = {
                "strength": own.opponent_margin,
                "expected margin": own.expected_margin,
                "chance of winning (%)": 100 * (own.win_probability or 0),
            }
        else:
            usual = own.value_of(card.schedule)
            rows[opponent] = {"its own card": own.expected_total, "the card above": usual}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("opponent")
