"""Series, brackets and standings. Each averages over the errors in the teams' ratings."""

import warnings
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..order import SUMMER_DAYS
from ..playoffs import Round, Series, format_of, given_field, seeded_field, seeds, series_played
from ..series import HOME_GAMES, MARGINS, bracket_odds, series_margins
from .history import ON_COURT, Fixtures, home_less_away
from .model import win_probability
from .projection import Projection

DRAWS = 1024
"""Of the teams' true strengths. They are spread evenly, so a chance is good to about 0.002."""
LEAST_LUCK = 1e-9
YES_NO = (True, False)
INTERVAL = [0.05, 0.95]
"""Projected wins are given with these quantiles."""
UNFORESEEN_SD = 1.8
"""The points a game by which injuries and trades will move a team over the rest of a season, or
over its playoffs."""
SUMMER_SD = 2.7
"""What a summer adds to that, if a team's new roster is unknown. Both were fitted to the errors of
projected wins in six NBA seasons. They widen the ranges, and change no chance of winning a game."""


def _win_chances(projection: Projection, fixtures: Fixtures) -> np.ndarray:
    """(games, `DRAWS`) the home team's chance, in each draw of the teams' true strengths.

    A team's error is the same in all its games, which makes long runs likelier than they seem.
    """
    from scipy.stats import qmc  # slow to import, and a card or a single game does without it

    model = projection.model
    teams, first_side, side_team = np.unique(fixtures.team, return_index=True, return_inverse=True)
    first_games = fixtures[first_side]
    expected = projection.rotations(first_games)
    design = model.sides(first_games, expected)
    may_leave = np.bincount(
        expected.side, expected.share * ~projection.news.is_fit[expected.player]
    )
    is_after_summer = first_games.season > model.depth.latest.season[teams]
    change = UNFORESEEN_SD**2 + SUMMER_SD**2 * is_after_summer * may_leave / ON_COURT
    covariance = model.scale**2 * model.ratings.covariance(design, design) + np.diag(change)
    errors = qmc.MultivariateNormalQMC(0 * change, covariance, rng=0).random(DRAWS)
    lasting = home_less_away(errors.T[side_team])

    # The forecast's variance is the whole of a game's, so the luck of the day is what is left.
    margin, variance = projection.forecast(fixtures).margin
    luck_variance = (model.noise.sd**2 + variance - lasting.var(axis=1)).clip(min=LEAST_LUCK)
    return win_probability(margin[:, None] + lasting, luck_variance[:, None], 0)


def _series_margins(
    projection: Projection, pairs: Sequence[tuple[str, str]], rounds: Sequence[Round]
) -> list[np.ndarray]:
    """For each pair, the (`DRAWS`, 9) chances of the first team's wins minus its losses.

    That team has home court, unless the series has begun at the other's. Games played count.
    """
    played = series_played(projection.season_games)
    fixtures = projection.next_games(np.hstack([pairs, np.fliplr(pairs)]).ravel(), playoffs=True)
    fixtures.is_at_home = np.ravel([[not each.neutral, False] * 2 for each in rounds])
    chances = _win_chances(projection, fixtures).reshape(len(pairs), 2, DRAWS)
    margins = []
    for pair, (best_of, _), p_home in zip(pairs, rounds, chances, strict=True):
        host, _, wins, losses, _ = played.get(frozenset(pair), Series(*pair))
        order = 1 if host == pair[0] else -1
        at_host, at_visitor = p_home[::order]
        margins.append(series_margins(at_host, 1 - at_visitor, best_of, wins, losses)[:, ::order])
    return margins


def series_odds(
    projection: Projection, pair: tuple[str, str], best_of: int | None, neutral: bool
) -> np.ndarray:
    """(9,) chances of wins minus losses for the first team."""
    if best_of is None:
        series = series_played(projection.season_games).get(frozenset(pair), Series(*pair))
        best_of, is_always_neutral = format_of(projection.season).of_round(series.round)
        neutral = neutral or is_always_neutral
    [best_of] = _by_round("best_of", best_of, HOME_GAMES, rounds=1)
    return _series_margins(projection, [pair], [Round(best_of, neutral)])[0].mean(axis=0)


def title_odds(
    projection: Projection, pairings: object, best_of: object, neutral: object
) -> pd.DataFrame:
    """By team in bracket order, the chance of winning each round."""
    games = projection.season_games
    form = format_of(projection.season)
    if pairings is not None:
        field = given_field(pairings, projection.known.team_spellings)
    elif projection.followed is None:
        field = seeded_field(games, form)
    else:
        raise ValueError(
            "One team's games do not show who meets whom in the playoffs: give pairings."
        )
    rounds = len(field).bit_length() - 1
    lengths, sites = zip(*form.last_rounds(rounds), strict=True)
    lengths = _by_round("best_of", lengths if best_of is None else best_of, HOME_GAMES, rounds)
    sites = _by_round("neutral", sites if neutral is None else neutral, YES_NO, rounds)

    best_first = [team for team in dict.fromkeys(seeds(games) + field) if team in field]
    pairs = list(combinations(best_first, 2))
    places = [tuple(map(field.index, pair)) for pair in pairs]
    # Two places can meet in one round only: that of the highest bit in which they differ.
    numbers = [(i ^ j).bit_length() - 1 for i, j in places]
    margins = _series_margins(projection, pairs, [Round(lengths[n], sites[n]) for n in numbers])
    beats = np.zeros((DRAWS, len(field), len(field)))
    for (i, j), chances in zip(places, margins, strict=True):
        beats[:, i, j] = chances @ (MARGINS > 0)
        beats[:, j, i] = chances @ (MARGINS < 0)

    labels = [*(f"round {number}" for number in range(1, rounds)), "title"]
    odds = pd.DataFrame(bracket_odds(beats).mean(axis=0), pd.Index(field, name="team"), labels)
    for host, visitor, wins, losses, number in series_played(games).values():
        loser, winner = (visitor, host) if wins > losses else (host, visitor)
        is_over = max(wins, losses) > form.of_round(number).best_of / 2
        if is_over and odds["title"].get(loser):
            raise ValueError(
                f"That bracket cannot happen, since {winner} has knocked {loser} out. Correct the "
                "pairings or, to ask what might have been, fit the games before the playoffs."
            )
    return odds


def _by_round(name: str, given: object, allowed: Collection, rounds: int) -> Any:
    """A user's setting for each round, from one for all of them or a list."""
    entries = list(given) if isinstance(given, list | tuple) else [given] * rounds
    if len(entries) != rounds or any(entry not in list(allowed) for entry in entries):
        choices = ", ".join(map(str, allowed))
        raise ValueError(
            f"{name} is one of {choices}, or a list of one for each round, {rounds} in all; "
            f"got {given!r}."
        )
    return entries


def standings(projection: Projection, games: pd.DataFrame, seed: int) -> pd.DataFrame:
    """By team: its record so far, and its wins once the regular season's `games` are played."""
    fixtures = projection.fixtures(games, SUMMER_DAYS if projection.is_season_over else 1)
    if fixtures.has_finished.any():
        warnings.warn(
            f"The schedule takes a team to {fixtures.games_before.max() + 1} games. Give dates "
            "to both it and the season, or list only the games that are left.",
            stacklevel=3,
        )
    team = projection.team_codes[fixtures.team]
    p_home = _win_chances(projection, fixtures)
    home_won = np.random.default_rng(seed).random(p_home.shape) < p_home
    expected, drawn = (
        pd.DataFrame(np.hstack([home, 1 - home]).reshape(-1, DRAWS)).groupby(team).sum()
        for home in (p_home, home_won)
    )
    to_come = drawn.quantile(INTERVAL, axis=1, interpolation="nearest").set_axis(["low", "high"]).T
    to_come.insert(0, "projected_wins", expected.mean(axis=1))

    # A team with no game left still belongs in this season's table.
    is_same_season = fixtures.season[0] == projection.last_game["season"]
    so_far = projection.records if is_same_season else projection.records[:0]
    so_far, to_come = so_far.align(to_come, axis=0, fill_value=0)
    table = so_far.assign(games_left=team.value_counts()).fillna(0).astype(int)
    table = table.join(to_come.add(table["wins"], axis=0))
    return table.sort_values("projected_wins", ascending=False, kind="stable")
