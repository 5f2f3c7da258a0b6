"""Series, brackets and standings. Each averages over the errors in the teams' ratings."""

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermegauss

from ..series import bracket_odds, series_margins, series_matrix
from .history import Fixtures, home_less_away, take
from .minutes import ON_COURT
from .model import Forecast, win_probability
from .projection import Projection

QUADRATURE_POINTS = 31
"""For averaging one series over the normal error in the ratings."""
INTERVAL = (0.05, 0.95)
"""Projected wins are given with these quantiles."""
UNFORESEEN_SD = 1.8
"""The points a game by which injuries and trades will move a team over the rest of a season."""
SUMMER_SD = 2.7
"""What a summer adds to that, if a team's new roster is unknown. Both were fitted to the errors of
projected wins in six NBA seasons. They widen the ranges, and change no chance of winning a game."""


def series(projection: Projection, pair: np.ndarray) -> np.ndarray:
    """(9,) chances of wins minus losses, −4 to 4, for the first team, which has home court."""
    both_venues = projection.next_games(np.append(pair, pair[::-1]), playoffs=True)
    margin = projection.forecast(both_venues).margin
    errors, weights = hermegauss(QUADRATURE_POINTS)
    error = np.sqrt(margin.variance[0]) * errors
    noise = projection.model.calibration.noise.sd
    at_home = win_probability(margin.mean[0] + error, 0, noise)
    away = win_probability(-margin.mean[1] + error, 0, noise)
    return weights @ series_margins(at_home, away) / weights.sum()


def bracket(projection: Projection, field: np.ndarray) -> np.ndarray:
    """(teams, rounds) the chance of winning each round, for teams in bracket order."""
    size = len(field)
    host, visitor = np.indices((size, size)).reshape(2, -1)
    every_game = np.column_stack([field[host], field[visitor]]).ravel()
    margin = projection.forecast(projection.next_games(every_game, playoffs=True)).margin.mean
    errors = projection.rating_errors(projection.next_games(field, playoffs=True))
    true_margin = margin.reshape(size, size) + errors[:, :, None] - errors[:, None, :]
    p_home = win_probability(true_margin, 0, projection.model.calibration.noise.sd)
    record = projection.records.win_share[field]
    return bracket_odds(series_matrix(p_home, record)).mean(axis=0)


def standings(projection: Projection, fixtures: Fixtures, seed: int) -> pd.DataFrame:
    """By team: its record so far, and its wins once `fixtures` have been played."""
    records = projection.records
    teams, side_team = np.unique(fixtures.team, return_inverse=True)
    forecast = projection.forecast(fixtures)
    chance = np.column_stack([forecast.p_home, 1 - forecast.p_home]).ravel()

    home_won = _draw_games(projection, fixtures, forecast, np.random.default_rng(seed))
    won = np.stack([home_won, ~home_won], axis=1).reshape(len(side_team), -1)  # (sides, draws)
    further_wins = pd.DataFrame(won).groupby(side_team).sum().to_numpy()
    low, high = np.quantile(further_wins, INTERVAL, axis=1, method="nearest")

    is_same_season = not projection.is_next_season(fixtures.day.min())
    so_far = pd.DataFrame({"wins": records.wins, "losses": records.losses}) * is_same_season
    to_come = {
        "games_left": np.bincount(side_team),
        "projected_wins": np.bincount(side_team, chance),
        "low": low,
        "high": high,
    }
    # A team with no game left still belongs in this season's table.
    is_listed = np.isin(so_far.index, teams) | (so_far.sum(axis=1) > 0)
    table = so_far.join(pd.DataFrame(to_come, teams).reindex(so_far.index, fill_value=0))
    for column in ("projected_wins", "low", "high"):
        table[column] += table["wins"]
    table = table.set_axis(projection.people.teams.rename("team"))[is_listed.to_numpy()]
    return table.sort_values("projected_wins", ascending=False, kind="stable")


def _draw_games(
    projection: Projection, fixtures: Fixtures, forecast: Forecast, rng: np.random.Generator
) -> np.ndarray:
    """(games, draws) whether the home team wins. In a draw, each team has one error throughout."""
    _, first_side, side_team = np.unique(fixtures.team, return_index=True, return_inverse=True)
    first_games = take(fixtures, first_side)
    shares = forecast.rotations.shares[first_side]
    may_have_left = shares @ ~projection.news.is_fit / ON_COURT
    is_after_summer = projection.records.is_next_season(first_games)
    change_variance = UNFORESEEN_SD**2 + SUMMER_SD**2 * may_have_left * is_after_summer

    errors = projection.rating_errors(first_games)  # (draws, teams)
    errors += rng.normal(0, np.sqrt(change_variance), errors.shape)
    lasting_error = home_less_away(errors.T[side_team])
    # The forecast's variance is the whole of a game's, so the luck of the day is what is left.
    variance = projection.model.calibration.noise.sd**2 + forecast.margin.variance
    luck_sd = np.sqrt((variance - lasting_error.var(axis=1)).clip(min=0))
    luck = rng.normal(0, luck_sd[:, None], lasting_error.shape)
    return forecast.margin.mean[:, None] + lasting_error + luck > 0
