"""Who will play in a coming game, and for how long.

A logistic model, with weights learnt from earlier seasons, gives each player's *availability*, the
chance that he plays. If he does, his share of the game is his role, or in the playoffs what players
of that role got in earlier playoffs. The shares are then rescaled so that his side fills the court.

A regular-season share is not learnt from recent minutes and absences: such a share foresees the
minutes better than the role does, but the games worse.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...playbyplay.calendar import LONG_BREAK_DAYS
from .depth import ON_COURT, SHARE_LIMITS, DepthChart, fill_court
from .fixtures import USUAL_DAYS_APART, Fixtures
from .weights import Terms, Weights, weighted_sum

LEAST_AVAILABILITY = 0.02
"""A player who is less likely than this to play has most likely left, and gets no minutes."""
STAYERS = 0.72
"""The share of regulars who are on the same team after a summer. Those who leave are replaced, so
each stands in for his successor. Otherwise one who is known to stay would get their minutes."""
TERM_LIMITS = (0.05, 0.9)
"""Shares beyond these say no more about a player, though their log-odds go on growing."""
LONGEST_ABSENCE = 40
"""Nor does missing more games than this, or his weight would be set by those who have retired."""
PLAYOFF_SHARE_TERMS = ["constant", "role", "log games missed"]
"""Those of the terms of availability that also bear on a share of a playoff game."""


class News(NamedTuple):
    """What is known of coming games beyond the depth chart. Arrays are by player."""

    team: np.ndarray
    availability: np.ndarray  # 0 if he is out, 1 if he will play, and otherwise NaN
    is_fit: np.ndarray  # he is on the roster and healthy, whatever games he has missed
    share: np.ndarray  # of a game, where it has been set, and otherwise NaN
    newcomers: np.ndarray  # by team: the shares that go to players who have never been seen

    @classmethod
    def none(cls, depth: DepthChart) -> "News":
        """Nothing beyond the depth chart."""
        unknown = np.full(len(depth.team), np.nan)
        nobody = np.zeros(len(unknown), bool)
        return cls(depth.team, unknown, nobody, unknown, np.zeros(len(depth.records.games)))

    def copy(self) -> "News":
        """The same news, in arrays that may be changed."""
        return News(*(column.copy() for column in self))


class Rotations(NamedTuple):
    """Each side's players. Arrays are (sides, players), and zero off a side's roster."""

    availability: np.ndarray
    shares: np.ndarray
    """Expected shares of the game. A side with too few known players has less than five in all."""


def rotations(depth: DepthChart, fixtures: Fixtures, weights: Weights, news: News) -> Rotations:
    """Who is expected to play for each side."""
    side, player = np.nonzero(news.team == fixtures.team[:, None])
    is_fit = news.is_fit | (news.availability == 1)
    terms = availability_terms(depth, fixtures.take(side), player, is_fit[player])
    availability = special.expit(weighted_sum(terms, weights.availability))
    availability = np.where(terms["summer"], (availability / STAYERS).clip(max=1), availability)
    availability *= availability >= LEAST_AVAILABILITY
    availability = _unless_known(availability, news.availability[player])
    playoff_terms = {name: terms[name] for name in PLAYOFF_SHARE_TERMS}
    in_playoffs = special.expit(weighted_sum(playoff_terms, weights.playoff_share))
    if_playing = np.where(fixtures.is_playoff[side], in_playoffs, depth.role[player])
    if_playing = if_playing.clip(*SHARE_LIMITS)

    set_share = news.share[player]
    is_free = np.isnan(set_share)
    places_set = np.bincount(side, np.nan_to_num(set_share), len(fixtures.team))
    places_left = ON_COURT - places_set - news.newcomers[fixtures.team]
    shares = fill_court(if_playing, side, availability * is_free, places_left[side])

    result = Rotations(*np.zeros((2, len(fixtures.team), len(news.team))))
    result.availability[side, player] = availability
    result.shares[side, player] = _unless_known(shares, set_share)
    return result


def _unless_known(guess: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(known), guess, known)


def availability_terms(
    depth: DepthChart, fixture: Fixtures, player: np.ndarray, is_fit: np.ndarray
) -> Terms:
    """The terms, with an entry for each player and his fixture."""
    role = special.logit(depth.role[player].clip(*TERM_LIMITS))
    games_missed = np.minimum(depth.games_missed[player], LONGEST_ABSENCE) * ~is_fit
    missed = np.log1p(games_missed)
    is_out = games_missed > 0
    late = depth.records.lateness(fixture)

    # Over a summer a player may leave, unless he is known to be on the roster.
    is_next_season = depth.records.is_next_season(fixture)
    summer = is_next_season & ~is_fit
    has_missed_season = depth.games_missed[player] >= depth.records.games[fixture.team]
    has_missed_season &= ~(is_next_season | is_fit)
    # Games missed just before the playoffs are mostly rest, and games missed in them are not.
    playoffs = depth.records.is_after_season(fixture)
    playoffs_to_come = playoffs & ~depth.records.is_in_playoffs[fixture.team]
    last_day = depth.records.last_day[fixture.team]
    days_ahead = (fixture.day - last_day).clip(USUAL_DAYS_APART, LONG_BREAK_DAYS)
    wait = np.log(days_ahead / USUAL_DAYS_APART) * ~(playoffs | is_next_season)

    return {
        "constant": np.ones(len(player)),
        "role": role,
        "log games missed": missed,
        "log games missed × role": missed * role,
        "late in season × role": late * role,
        "giving up × role": depth.records.giving_up(fixture) * role,
        "playoffs": playoffs,
        "playoffs × role": playoffs * role,
        "missed last game": is_out,
        "missed last game × role": is_out * role,
        "missed last two": games_missed > 1,
        "missed last two × role": (games_missed > 1) * role,
        "log games missed²": missed**2,
        "not seen this season": has_missed_season,
        "attendance": np.where(is_fit, 1, depth.attendance[player]),
        "latest share": special.logit(depth.latest_share[player].clip(*TERM_LIMITS)),
        "late in season": late,
        "late in season × missed last game": late * is_out,
        "back to back": fixture.is_back_to_back,
        "back to back × role": fixture.is_back_to_back * role,
        "log days ahead": wait,
        "log days ahead × role": wait * role,
        "log days ahead × missed last game": wait * is_out,
        "log days ahead × missed last game × role": wait * is_out * role,
        "log days ahead × log games missed": wait * missed,
        "log days ahead × log games missed²": wait * missed**2,
        "log days ahead × not seen this season": wait * has_missed_season,
        "summer": summer,
        "summer × role": summer * role,
        "summer × missed last game": summer * is_out,
        "summer × log games missed": summer * missed,
        "playoffs to come": playoffs_to_come,
        "playoffs to come × missed last game": playoffs_to_come * is_out,
        "playoffs to come × missed last game × role": playoffs_to_come * is_out * role,
        "playoffs to come × log games missed": playoffs_to_come * missed,
        "playoffs to come × log games missed²": playoffs_to_come * missed**2,
        "playoffs to come × log games missed² × role": playoffs_to_come * missed**2 * role,
    }
