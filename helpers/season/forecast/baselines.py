"""The simpler models that the default is compared with.

Each takes `History.games`, and gives every game's p_home and expected_margin from earlier days.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from ..spells import find_spells
from ..talk import fit_talk
from .calibration import MARGIN_SD, Noise, win_probability
from .history import number_teams
from .kalman import Estimate

HOME_COURT = 2.5
"""In points, before any game is seen."""
CARRIED_OVER = 2 / 3
"""The share of a team's strength that lasts through a summer."""

IMAGINARY_GAMES = 10
IMAGINARY_HOME_WINS = 6
"""`home_rate` starts from this record, so that its first forecasts are neither 0 nor 1."""

ELO_STEP = 20
"""Elo's K: the rating points at stake in a game, before its margin is allowed for."""
ELO_HOME_COURT = 70
ELO_TENFOLD_ODDS = 400
"""The lead in rating that makes the odds of winning ten to one."""
ELO_PER_POINT = 28
"""The lead in rating that is worth one point of margin."""

TEAM_SD = 5.5
"""The prior spread of teams, in points. The penalty (12 / 5.5)² ≈ 5 games suited 2014-15 best."""
HOME_COURT_SD = 1

TALK_REFIT_DAYS = 7
TALK_MEMORY_WEEKS = 52
TALK_RUNS = 1000
"""The simulated games behind each of the talk's forecasts."""


def home_rate(games: pd.DataFrame) -> pd.DataFrame:
    """The home teams' share of wins and mean margin so far, whoever is playing."""
    margin = games["margin"].to_numpy()
    tallies = pd.DataFrame({"played": 1, "won": margin > 0, "points": margin})
    by_day = tallies.groupby(games["day"].to_numpy()).sum()
    before = by_day.cumsum() - by_day
    imaginary = np.array([IMAGINARY_GAMES, IMAGINARY_HOME_WINS, IMAGINARY_GAMES * HOME_COURT])
    played, won, points = (before.loc[games["day"]].to_numpy() + imaginary).T
    return pd.DataFrame({"p_home": won / played, "expected_margin": points / played})


def elo(games: pd.DataFrame) -> pd.DataFrame:
    """Elo ratings: after each game, the winner takes rating points from the loser."""
    game_teams, teams = number_teams(games)
    margin = games["margin"].to_numpy()
    rating = np.zeros(len(teams))
    home_court = ELO_HOME_COURT * ~games["neutral"].to_numpy()
    edge = np.zeros(len(games))
    for today, is_new_season in _days(games):
        if is_new_season:
            rating *= CARRIED_OVER
        home, away = rating[game_teams[today]].T
        edge[today] = home - away + home_court[today]
        step = _elo_step(edge[today], margin[today])
        np.add.at(rating, game_teams[today], np.column_stack([step, -step]))
    return pd.DataFrame({"p_home": _elo_chance(edge), "expected_margin": edge / ELO_PER_POINT})


def _elo_chance(edge: np.ndarray) -> np.ndarray:
    return 1 / (1 + 10 ** (-edge / ELO_TENFOLD_ODDS))


def _elo_step(edge: np.ndarray, margin: np.ndarray) -> np.ndarray:
    """The rating points that the home side gains, given its `edge` in rating before the game."""
    result = (np.sign(margin) + 1) / 2  # 1 for a win, ½ for a tie and 0 for a loss
    winners_edge = edge * np.sign(margin)
    # A wide margin counts for more, but less so for a favourite, who is expected to win widely.
    margin_weight = (abs(margin) + 3) ** 0.8 / (7.5 + 0.006 * winners_edge).clip(1)
    return ELO_STEP * margin_weight * (result - _elo_chance(edge))


def team_ridge(games: pd.DataFrame) -> pd.DataFrame:
    """Ridge regression of margin = home court + home team − away team.

    A summer moves every rating back towards its prior, and makes it less certain. Margins become
    chances in the same way as the default model's do.
    """
    game_teams, teams = number_teams(games)
    margin = games["margin"].to_numpy()
    home, away = np.eye(len(teams))[game_teams.T]  # each (games, teams)
    design = np.column_stack([~games["neutral"], home - away])

    prior_mean = np.append(HOME_COURT, np.zeros(len(teams)))
    prior_sd = np.append(HOME_COURT_SD, np.full(len(teams), TEAM_SD))
    gram = np.diag(prior_sd**-2.0 * MARGIN_SD**2)  # XᵀX + Λ
    moment = gram @ prior_mean  # Xᵀy + Λβ₀
    prior_covariance = np.linalg.inv(gram)

    expected = np.zeros(len(games))
    p_home = np.zeros(len(games))
    noise = Noise()
    days_since_last = games["day"].diff().fillna(0).to_numpy()
    for today, is_new_season in _days(games):
        if is_new_season:
            gram, moment = _after_summer(gram, moment, prior_mean, prior_covariance)
        expected[today] = design[today] @ np.linalg.solve(gram, moment)
        p_home[today] = win_probability(expected[today], 0, noise.sd)
        taken_as_exact = Estimate(expected[today], variance=np.zeros(len(today)))
        noise.update(days_since_last[today[0]], taken_as_exact, margin[today])
        gram += design[today].T @ design[today]
        moment += margin[today] @ design[today]
    return pd.DataFrame({"p_home": p_home, "expected_margin": expected})


def _after_summer(
    gram: np.ndarray, moment: np.ndarray, prior_mean: np.ndarray, prior_covariance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The ridge's normal equations, once only `CARRIED_OVER` of what it had learnt is left."""
    covariance = np.linalg.inv(gram)
    mean = covariance @ moment
    faded_mean = prior_mean + CARRIED_OVER * (mean - prior_mean)
    faded_covariance = CARRIED_OVER**2 * covariance + (1 - CARRIED_OVER**2) * prior_covariance
    faded_gram = np.linalg.inv(faded_covariance)
    return faded_gram, faded_gram @ faded_mean


def talk(games: pd.DataFrame, stints: pd.DataFrame, is_wanted: pd.Series) -> pd.DataFrame:
    """The talk's model, with its penalty, refitted each week on the season so far.

    A game gets an even chance if a team is still unseen, or if its week has no wanted game.
    """
    stints = stints.sort_values(["date", "game_id"], kind="stable")  # the folds go by this order
    seasons = games.assign(is_wanted=is_wanted).groupby("season")
    return pd.concat(
        _talk_season(season, stints[stints["game_id"].isin(season["game_id"])])
        for _, season in seasons
    )


def with_home_court(forecasts: pd.DataFrame, home_rates: pd.DataFrame) -> pd.DataFrame:
    """Forecasts that ignore the venue, with the home rate's log-odds and mean margin added."""
    home_rates = home_rates.loc[forecasts.index]
    log_odds = special.logit(forecasts["p_home"]) + special.logit(home_rates["p_home"])
    margin = forecasts["expected_margin"] + home_rates["expected_margin"]
    return pd.DataFrame({"p_home": special.expit(log_odds), "expected_margin": margin})


def _talk_season(games: pd.DataFrame, stints: pd.DataFrame) -> pd.DataFrame:
    forecasts = pd.DataFrame({"p_home": 0.5, "expected_margin": 0.0}, games.index)
    spells = find_spells(stints)
    week = (games["day"] - games["day"].min()) // TALK_REFIT_DAYS
    for this_week in week[games["is_wanted"] & (week > 0)].unique():
        past = games[week.between(this_week - TALK_MEMORY_WEEKS, this_week - 1)]
        model = fit_talk(spells.during(spells.games["game_id"].isin(past["game_id"])))

        seen = np.union1d(past["home"], past["away"])
        due = games[(week == this_week) & games["home"].isin(seen) & games["away"].isin(seen)]
        # Simulating every known team keeps the random draws free of the week's later fixtures.
        hosts = np.append(due["home"], seen)
        visitors = np.append(due["away"], seen)
        predicted = model.predict(hosts, visitors, TALK_RUNS)
        # A chance of 0 or 1 could have an infinite log-loss.
        predicted["p_home"] = predicted["p_home"].clip(1 / TALK_RUNS, 1 - 1 / TALK_RUNS)
        forecasts.loc[due.index] = predicted.to_numpy()[: len(due)]
    return forecasts


def _days(games: pd.DataFrame) -> Iterator[tuple[np.ndarray, bool]]:
    """Each day's rows, and whether it is the first of a new season."""
    is_first = (games["season"].diff() > 0).to_numpy()
    for rows in games.groupby("day").indices.values():
        yield rows, is_first[rows[0]]
