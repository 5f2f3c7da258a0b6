"""Who may play, by the forecast's model of availability: in past games, and in the next one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ..forecast import news
from ..forecast.daily import new_model
from ..forecast.depth import ON_COURT, SHARE_LIMITS
from ..forecast.history import history_of
from ..forecast.minutes import News
from ..forecast.projection import Projection
from ..ticks import NOBODY, SeasonGrid, pack_into_slots

FAVOUR_STEP = 0.7
"""The favour that a player gains for each unit by which the log-odds of his share fell short."""

PRIOR_GAMES = 5
"""Games that went to plan, added to a rehearsal to steady a player who is seldom in the squad."""


@dataclass(frozen=True)
class Rosters:
    """Two teams' players in their next game. Arrays are (2, slots)."""

    player: np.ndarray  # positions in the names of `Projection.people`
    availability: np.ndarray  # the chance that he is in the squad
    share: np.ndarray  # of the game, if he is
    favour: np.ndarray  # as in `Habits`

    def draw_squads(self, games: int, rng: np.random.Generator) -> np.ndarray:
        """(games, 2, slots) True for those who are available to the coach."""
        # Each player gets evenly spread numbers in an order of his own, so luck hardly moves the
        # number of games that he misses.
        shape = (games, *self.player.shape)
        uniform = (rng.random(shape).argsort(axis=0) + rng.random(shape)) / games
        with np.errstate(divide="ignore"):
            draw = uniform / self.availability  # below 1 if he is available
        # A side that is left short calls on those who came nearest.
        fifth_lowest = np.sort(draw, axis=2)[..., [ON_COURT - 1]]
        return (draw < 1) | (draw <= fifth_lowest)

    def corrected(self, forecast: "Rosters", played: np.ndarray) -> "Rosters":
        """Rosters that should come nearer to the `forecast` than these did in a rehearsal.

        `played` is (games, 2, slots) each player's share of each game in that rehearsal.
        """
        times_in_squad = len(played) * self.availability + PRIOR_GAMES

        # The forecast's chance of playing already allows for sitting on the bench all night. So
        # one whom the coach often leaves unused must be in the squad more often than that.
        chance_of_use = ((played > 0).sum(axis=0) + PRIOR_GAMES) / times_in_squad
        availability = np.minimum(forecast.availability / np.minimum(chance_of_use, 1), 1)

        due = forecast.share * _ratio(forecast.availability, availability)
        given = (played.sum(axis=0) + PRIOR_GAMES * due) / times_in_squad
        favour = self.favour + FAVOUR_STEP * (_log_odds(due) - _log_odds(given))
        return Rosters(self.player, availability, due, favour)


def _log_odds(share: np.ndarray) -> np.ndarray:
    return special.logit(share.clip(*SHARE_LIMITS))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """The quotient, or zero where the whole is."""
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)


def follow_depth_chart(record: SeasonGrid) -> tuple[SeasonGrid, Projection]:
    """The season with its unused reserves listed, and the forecast's depth chart at its end.

    A side lists all who played, and any other reserve whom the forecast gave a chance of playing.
    So a list tells which regulars were out, but not whether the reserves were needed.

    The projection serves only to say who will play: its ratings have learnt nothing.
    """
    history = history_of(record.stints)
    model = new_model(history)
    depth = model.depth
    is_listed = (history.time_by_side() > 0).toarray()  # (sides, players)
    for day in history.days():
        expected = model.rotations(day.fixtures, day.date, News.none(depth))
        is_listed[day.sides] |= (expected.availability > 0) & ~depth.is_regular
        model.learn_depth(day)

    # The grid leaves out overtime and unfinished games, so it numbers games and players afresh.
    by_game = is_listed.reshape(len(history.games), 2, -1)
    games = history.games.set_index("game_id").index.get_indexer(record.spells.games["game_id"])
    players = history.names.index.get_indexer(record.spells.units.names.index)
    lists = pack_into_slots(np.concatenate(by_game[games])[:, players])
    return record.with_lists(lists), Projection.after(history, model)


def next_rosters(
    projection: Projection,
    teams: list[str],
    out: Sequence[str],
    back: Sequence[str],
    playoffs: bool,
) -> Rosters:
    """Who the forecast expects to play, and how much. The arguments are `Simulator.matchup`'s."""
    people = projection.people
    team_numbers = people.team_numbers(teams)
    told = replace(projection, news=news.amended(projection, teams, out, back))
    is_named = np.isfinite(told.news.availability)
    strangers = people.names[is_named & ~np.isin(people.team, team_numbers)]
    if len(strangers):
        raise ValueError(f"{strangers.iloc[0]} has not played for {' or '.join(teams)} of late.")

    expected = told.rotations(projection.next_games(team_numbers, playoffs))
    # One who is out keeps his slot, so that with the same seed the others keep their luck.
    has_slot = (expected.availability > 0) | (is_named & (people.team == team_numbers[:, None]))
    player = pack_into_slots(has_slot)

    def by_slot(by_player: np.ndarray) -> np.ndarray:
        return np.take_along_axis(by_player, player, axis=1) * (player != NOBODY)

    if_playing = _ratio(expected.shares, expected.availability)
    return Rosters(
        player, by_slot(expected.availability), by_slot(if_playing), np.zeros(player.shape)
    )
