"""Series, brackets and standings against plain simulation, and against real seasons."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import helpers
from helpers.playbyplay.league_ids import is_playoff, season_years
from helpers.season import simulate_league
from helpers.season.forecast import fit_forecaster
from helpers.season.forecast.competitions import UNFORESEEN_SD
from helpers.season.series import MARGINS

SEASON = simulate_league(teams=4, rounds=40, seed=3).season
SCHEDULE = SEASON.stints.drop_duplicates("game_id")[["date", "home", "away"]]
TODAY = SCHEDULE["date"].iloc[24]
PAIRINGS = [["Alder", "Birch"], ["Cedar", "Dogwood"]]
FIELD = ["Alder", "Birch", "Cedar", "Dogwood"]
RUNS = 100_000
HOME_COURT_ORDER = np.array([1, 1, 0, 0, 1, 0, 1], bool)


@pytest.fixture(scope="module")
def model():
    return fit_forecaster(SEASON.before(TODAY))


def luck_sd(game, error):
    """What a lasting `error` leaves of the s for which a matchup's p_home is Φ(μ / s)."""
    total_sd = game["expected_margin"] / stats.norm.ppf(game["p_home"])
    return np.sqrt(total_sd**2 - error.var())


def draw_rating_errors(model, playoffs, rng):
    """(runs, teams) errors that have the sds of the teams' matchups, and what is unforeseen."""
    variance = np.array(
        [
            [
                0 if home == away else model.matchup(home, away, playoffs)["sd"] ** 2
                for away in FIELD
            ]
            for home in FIELD
        ]
    )
    # Only differences matter, so the first team's error can be zero.
    covariance = (variance[0][:, None] + variance[0] - variance) / 2
    covariance += UNFORESEEN_SD**2 * np.eye(4)
    return pd.DataFrame(rng.multivariate_normal(np.zeros(4), covariance, RUNS), columns=FIELD)


def play_seven(model, host, visitor, error, rng):
    """(runs, 7) whether the team with home court wins each game."""
    at_home = model.matchup(host, visitor, playoffs=True)
    away = model.matchup(visitor, host, playoffs=True)
    expected = np.where(HOME_COURT_ORDER, at_home["expected_margin"], -away["expected_margin"])
    return expected + error[:, None] + rng.normal(0, luck_sd(at_home, error), (RUNS, 7)) > 0


def test_series_odds_match_simulated_series(model):
    rng = np.random.default_rng(0)
    game = model.matchup("Alder", "Birch", playoffs=True)
    error = rng.normal(0, np.sqrt(game["sd"] ** 2 + 2 * UNFORESEEN_SD**2), RUNS)
    won = play_seven(model, "Alder", "Birch", error, rng)
    wins = won.cumsum(axis=1)
    losses = (~won).cumsum(axis=1)
    last_game = (np.maximum(wins, losses) == 4).argmax(axis=1)
    margin = (wins - losses)[np.arange(RUNS), last_game]
    simulated = (margin[:, None] == MARGINS).mean(axis=0)
    np.testing.assert_allclose(model.series("Alder", "Birch"), simulated, atol=0.004)
    assert game["p_home"] == pytest.approx(won[:, 0].mean(), abs=0.004)


def by_home_court(model, pair):
    wins = model.teams()["wins"]
    return sorted(pair, key=lambda team: -wins[team])


def test_a_bracket_matches_simulated_playoffs(model):
    rng = np.random.default_rng(0)
    errors = draw_rating_errors(model, True, rng)

    def winner_of(*pair):
        host, visitor = by_home_court(model, pair)
        won = play_seven(model, host, visitor, (errors[host] - errors[visitor]).to_numpy(), rng)
        return np.where(won.sum(axis=1) >= 4, host, visitor)

    top, bottom = (winner_of(*pair) for pair in PAIRINGS)
    titles = []
    for first in PAIRINGS[0]:
        for second in PAIRINGS[1]:
            have_met = (top == first) & (bottom == second)
            titles.extend(winner_of(first, second)[have_met])
    simulated = pd.Series(titles).value_counts(normalize=True)
    assert model.bracket(PAIRINGS)["title"].to_dict() == pytest.approx(dict(simulated), abs=0.006)


def test_a_brackets_first_round_is_its_series_and_its_chances_add_up(model):
    odds = model.bracket(PAIRINGS)
    assert odds.sum().to_dict() == pytest.approx({"round 1": 2, "title": 1})
    for pair in PAIRINGS:
        host, visitor = by_home_court(model, pair)
        series = model.series(host, visitor)
        assert series.sum() == pytest.approx(1)
        assert odds.loc[host, "round 1"] == pytest.approx(series[MARGINS > 0].sum(), abs=0.002)


def test_without_pairings_the_best_record_meets_the_worst(model):
    best, second, third, worst = by_home_court(model, FIELD)
    assert list(model.bracket().index) == [best, worst, second, third]


def test_one_neutral_game_is_the_matchup(model):
    game = model.matchup("Alder", "Birch", playoffs=True, neutral=True)
    chances = model.series("Alder", "Birch", best_of=1, neutral=True)
    assert chances[MARGINS == 1] == pytest.approx(game["p_home"], abs=0.002)
    odds = model.bracket(PAIRINGS, best_of=[1, 5], neutral=[True, False])
    assert odds.loc["Alder", "round 1"] == pytest.approx(game["p_home"], abs=0.002)


@pytest.mark.parametrize("wrong", [{"best_of": 4}, {"best_of": [5, 1, 1]}, {"neutral": "no"}])
def test_a_format_that_does_not_fit_is_refused(model, wrong):
    with pytest.raises(ValueError, match="one for each round, 2 in all"):
        model.bracket(PAIRINGS, **wrong)


def test_the_euroleague_is_played_in_its_own_format_and_its_results_count(checks):
    season = helpers.read_season(checks / "euroleague-2022-23.tar.xz")
    first_round = [["OLY", "ULK"], ["MCO", "TEL"], ["BAR", "ZAL"], ["MAD", "PAR"]]
    before = fit_forecaster(season.before("2023-04-25"))
    odds = before.bracket(first_round)
    spelt_out = before.bracket(first_round, best_of=[5, 1, 1], neutral=[False, True, True])
    pd.testing.assert_frame_equal(odds, spelt_out)
    assert odds.loc["OLY", "title"] < before.bracket(first_round, 7, False).loc["OLY", "title"]

    during = fit_forecaster(season.before("2023-05-04"))  # Barcelona has swept Zalgiris.
    odds = during.bracket()
    pairs = odds.index.to_numpy().reshape(-1, 2).tolist()
    assert [sorted(pairs[:2]), sorted(pairs[2:])] == [sorted(first_round[:2]), first_round[2:]]
    assert odds.loc[["BAR", "ZAL"], "round 1"].tolist() == [1, 0]
    assert during.series("MAD", "PAR")[MARGINS > 1].sum() == 0  # Madrid is 1–2 down.
    with pytest.raises(ValueError, match="BAR has knocked ZAL out"):
        during.bracket([["ZAL", "OLY"]])

    assert fit_forecaster(season).bracket()["title"].nlargest(2).tolist() == [1, 0]


def test_standings_match_simulated_seasons(model):
    rng = np.random.default_rng(0)
    errors = draw_rating_errors(model, False, rng)
    wins = pd.DataFrame(0, range(RUNS), FIELD) + model.teams()["wins"]
    for _, game in model.slate(SCHEDULE[SCHEDULE["date"] >= TODAY]).iterrows():
        error = errors[game["home"]] - errors[game["away"]]
        home_won = game["expected_margin"] + error + rng.normal(0, luck_sd(game, error), RUNS) > 0
        wins[game["home"]] += home_won
        wins[game["away"]] += ~home_won

    table = model.standings(SCHEDULE)
    wins = wins[table.index]
    np.testing.assert_allclose(table["projected_wins"], wins.mean(), atol=0.05)
    np.testing.assert_allclose(table[["low", "high"]].T, wins.quantile([0.05, 0.95]), atol=1)
    assert table["projected_wins"].sum() == pytest.approx(len(SCHEDULE))
    assert (table[["wins", "losses", "games_left"]].sum(axis=1) == 40).all()


def test_a_team_with_no_game_left_keeps_its_record(model):
    alder = model.standings([("Birch", "Cedar")]).loc["Alder"]
    assert alder["games_left"] == 0
    assert set(alder[["projected_wins", "low", "high"]]) == {model.teams().loc["Alder", "wins"]}


def test_a_new_season_starts_from_no_wins_and_known_rosters_narrow_its_ranges(model):
    next_season = SCHEDULE.assign(date=SCHEDULE["date"] + pd.Timedelta(days=365))
    players = model.players()
    same_again = model.what_if(rosters=players.groupby("team").groups)
    unknown, known = (each.standings(next_season) for each in (model, same_again))
    assert (unknown[["wins", "losses"]] == 0).all(axis=None)
    assert (known["high"] - known["low"]).sum() < (unknown["high"] - unknown["low"]).sum()


def test_a_team_that_has_yet_to_play_leaves_the_others_their_records():
    later = SEASON.stints.assign(date=SEASON.stints["date"] + pd.Timedelta(days=365))
    schedule = later.drop_duplicates("game_id")[["date", "home", "away"]]
    model = fit_forecaster(later[later["game_id"] == "sim0000"], previous=SEASON)
    table = model.standings(schedule)
    assert len(model.teams()) == 2
    assert table["wins"].sum() == 1
    assert (table[["wins", "losses", "games_left"]].sum(axis=1) == 40).all()


def test_ranges_hold_most_of_the_real_final_records(history):
    stints = history.stints[~np.asarray(is_playoff(history.stints["game_id"]))]
    is_inside = []
    for _, season in stints.groupby(season_years(stints["game_id"])):
        games = season.groupby(["game_id", "date", "home", "away"], as_index=False)
        games = games[["home_points", "away_points"]].sum()
        winners = games["home"].where(games["home_points"] > games["away_points"], games["away"])
        so_far = history.take(games["game_id"]).before(games["date"].quantile(0.3))
        table = fit_forecaster(so_far).standings(games)
        final_wins = winners.value_counts()[table.index]
        is_inside.extend(final_wins.between(table["low"], table["high"]))
    # Three standard errors either side of 90%, for 180 records.
    assert 0.83 < np.mean(is_inside) < 0.97
