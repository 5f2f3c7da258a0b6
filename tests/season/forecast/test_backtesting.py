"""The backtest sees only the past. Its simpler models agree with a peer and with sums by hand."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from helpers.playbyplay.schema import ID_COLUMNS, NAME_COLUMNS, NAMES, PLAYERS, SIDES
from helpers.season import (
    score,
    simulate_league,
)
from helpers.season.forecast import (
    DEFAULT_MODELS,
    backtest,
    backtesting,
    history_of,
)
from helpers.season.forecast.backtesting import COLUMNS, MODELS
from helpers.season.replay import Ingredients
from helpers.workbook import betting_lines, with_moneyline

LEAGUE = simulate_league(teams=6, rounds=24, seed=1)
STINTS = LEAGUE.stints
DAYS = STINTS["date"].unique()
DAY = DAYS[len(DAYS) // 2]


def calls(stints, models=DEFAULT_MODELS, **options):
    table = backtest(stints, models=models, expected_margin=True, **options)
    return table.set_index(["model", "date", "game_id"])[["p_home", "expected_margin"]].sort_index()


def on_the_day(stints):
    return calls(stints[stints["date"] <= DAY], start=DAY)


def replaced(stints, rows, old, new):
    stints = stints.copy()
    stints.loc[rows, ID_COLUMNS] = stints.loc[rows, ID_COLUMNS].replace(old, new)
    return stints


@pytest.fixture(scope="module")
def game():
    """The rows of the day's first game, and its home side's first starter."""
    rows = STINTS["game_id"] == STINTS.loc[STINTS["date"] == DAY, "game_id"].iloc[0]
    return rows, STINTS.loc[rows, "home_1"].iloc[0]


def test_one_row_for_each_model_and_game_with_the_real_margin():
    table = backtest(STINTS, DAYS[-2].date())
    late = STINTS[STINTS["date"] >= DAYS[-2]]
    margins = (late["home_points"] - late["away_points"]).groupby(late["game_id"]).sum()
    assert list(table) == COLUMNS
    assert table["model"].value_counts().to_dict() == dict.fromkeys(MODELS, len(margins))
    assert (table["margin"] == table["game_id"].map(margins)).all()
    assert table["p_home"].between(0, 1, inclusive="neither").all()


def test_later_games_change_no_earlier_forecast():
    other = simulate_league(teams=8, rounds=24, seed=2).stints
    other = other[other["date"] > DAY].assign(game_id=lambda table: "new" + table["game_id"])
    past = STINTS[STINTS["date"] <= DAY]
    start = DAY - pd.Timedelta(days=20)
    short = calls(past, MODELS, start=start)
    longer = calls(
        pd.concat([other[other["date"] < DAY + pd.Timedelta(days=15)], past]), MODELS, start=start
    )
    pd.testing.assert_frame_equal(longer.loc[short.index], short, rtol=1e-9)


def test_a_days_results_change_only_later_forecasts():
    stints = STINTS[STINTS["date"] < DAY + pd.Timedelta(days=15)]
    routed = stints.assign(away_points=stints["away_points"] + 3 * (stints["date"] == DAY))
    moved = (calls(stints, MODELS, start=DAY) - calls(routed, MODELS, start=DAY)).abs().max(axis=1)
    assert moved.xs(DAY, level="date").max() < 1e-9
    assert (moved.groupby("model").max() > 0.01).all()


def test_only_the_model_with_absences_sees_that_a_regular_is_out(game):
    rows, starter = game
    moved = (on_the_day(replaced(STINTS, rows, starter, "stranger")) - on_the_day(STINTS)).abs()
    assert moved.loc["default"].max().max() < 1e-9
    assert moved.loc["default_with_absences", "expected_margin"].max() > 0.05


def test_a_regular_who_turns_out_for_the_opponents_is_absent_from_his_old_team(game):
    rows, starter = game
    gone = replaced(STINTS, rows, starter, "stranger")
    visitor = STINTS.loc[rows, "away_1"].iloc[0]
    traded = replaced(gone, rows, visitor, starter)
    both_gone = replaced(gone, rows, visitor, "another stranger")
    pd.testing.assert_frame_equal(on_the_day(traded), on_the_day(both_gone), rtol=1e-9)


def test_absences_ignore_how_long_anyone_played(game):
    rows, starter = game
    brief = replaced(STINTS, rows & (STINTS["start"] > 0), starter, "stranger")
    pd.testing.assert_frame_equal(on_the_day(brief), on_the_day(STINTS), rtol=1e-9)


def test_absences_ignore_a_cameo_in_the_second_half(game):
    rows, starter = game
    cameo = replaced(STINTS, rows & (STINTS["period"] < 3), starter, "stranger")
    assert cameo.loc[rows, ID_COLUMNS].eq(starter).any(axis=None)
    absent = replaced(STINTS, rows, starter, "stranger")
    pd.testing.assert_frame_equal(on_the_day(cameo), on_the_day(absent), rtol=1e-9)


def test_absences_ignore_whether_a_reserve_played(game):
    rows, _ = game
    known = STINTS.copy()
    earlier = STINTS.index[
        (STINTS["home"] == STINTS.loc[rows, "home"].iloc[0]) & (STINTS["date"] < DAY)
    ]
    known.loc[earlier[-1], "home_5"] = "reserve"
    used = known.copy()
    used.loc[rows.idxmax() + 1, "home_5"] = "reserve"
    pd.testing.assert_frame_equal(on_the_day(used), on_the_day(known), rtol=1e-9)


@pytest.mark.parametrize("renumbered", [False, True])
def test_previous_games_count_as_the_seasons_own_whatever_their_ids(renumbered):
    previous = STINTS[STINTS["date"] < DAY]
    rest = STINTS[STINTS["date"] >= DAY]
    if renumbered:  # The same ids stand for other people, and names are spelt another way.
        ids = LEAGUE.players.index
        shifted = dict(zip(ids, np.roll(ids, 1), strict=True))
        previous = previous.assign(
            **{slot: previous[slot].map(shifted) for slot in ID_COLUMNS},
            **{name: previous[name].str.upper() + " Jr." for name in NAME_COLUMNS},
        )
    pd.testing.assert_frame_equal(calls(rest, previous=previous), calls(STINTS, start=DAY))


@pytest.mark.parametrize(
    ("stints", "options", "message"),
    [
        (STINTS.assign(date=pd.NaT), {}, "needs each game's date"),
        (STINTS[:0], {}, "no stints"),
        (STINTS, {"start": "01/12/2014"}, "YYYY-MM-DD"),
        (STINTS, {"start": "2030-01-01"}, "No game is on or after"),
        (STINTS, {"models": ["oracle"]}, "models must be"),
        (STINTS, {"previous": STINTS}, "must all be earlier"),
    ],
)
def test_refusals(stints, options, message):
    with pytest.raises(ValueError, match=message):
        backtest(stints, **options)


def test_a_previous_season_of_strangers_is_refused():
    strangers = {c: "x" + STINTS[c] for side in SIDES for c in PLAYERS[side] + NAMES[side]}
    with pytest.raises(ValueError, match="share no player"):
        backtest(STINTS, previous=STINTS.assign(date=pd.NaT, **strangers))


@pytest.fixture(scope="module")
def eventful():
    season = simulate_league(teams=4, rounds=30, seed=3).season
    # Some games are back to back, and Alder loses every game.
    days = season.stints["date"].rank(method="dense") + (season.stints["game_id"].str[-1] > "5")
    dates = DAYS[0] + pd.to_timedelta(days, "D")
    stints = season.stints.assign(date=dates)
    for side, other in [SIDES, SIDES[::-1]]:
        stints[f"{other}_points"] += stints[side] == "Alder"
    season = replace(season, stints=stints)
    return season, calls(season)


@pytest.mark.parametrize("name", [field.name for field in fields(Ingredients)])
def test_each_ingredient_changes_the_forecasts(eventful, name):
    season, whole = eventful
    changed = calls(season, ingredients=Ingredients(**{name: 0}))
    assert (whole - changed).abs().max(axis=None) > 0.01


def test_a_days_counts_change_only_later_forecasts():
    season = LEAGUE.season
    box = season.box.copy()
    box.loc[box.loc[box["date"] == DAY, "seconds"].idxmax(), "steals"] += 30
    moved = (calls(season) - calls(replace(season, box=box))).abs().max(axis=1)
    is_later = moved.index.get_level_values("date") > DAY
    assert moved[~is_later].max() < 1e-9
    assert moved[is_later].max() > 0.1


def test_the_talks_model_with_home_court_adds_the_home_rates_odds():
    models = ["talk", "home_rate", "talk_with_home_court"]
    p_home = calls(STINTS, models, start=DAYS[-2])["p_home"]
    odds = p_home / (1 - p_home)
    np.testing.assert_allclose(odds["talk_with_home_court"], odds["talk"] * odds["home_rate"])


def test_on_2014_15_the_default_beats_the_team_ridge(real_season):
    ours = backtest(real_season, "2014-12-01", models=["team_ridge", "default"])
    table = score(with_moneyline(ours, betting_lines("2014-15")))
    assert (table["games"] == 982).all()
    assert table.loc["default", "gain"] > 0.01


def test_ingredients_are_checked():
    with pytest.raises(ValueError, match="luck must be"):
        Ingredients(luck=2)


def test_team_ridge_is_scikit_learns():
    games = history_of(STINTS).games
    teams = pd.get_dummies(games["home"], dtype=int) - pd.get_dummies(games["away"], dtype=int)
    design = np.column_stack([backtesting.TEAM_SD * teams, np.ones(len(games))])
    past = games["date"] < DAYS[-1]
    peer = Ridge(12**2, fit_intercept=False).fit(design[past], games["margin"][past] - 2.5)
    ours = backtesting.team_ridge(games)["expected_margin"][~past]
    np.testing.assert_allclose(ours, peer.predict(design[~past]) + 2.5)


def test_elo_after_one_game_by_hand():
    games = pd.DataFrame({"home": ["A", "B"], "away": ["B", "A"], "margin": [13, 1], "day": [0, 1]})
    step = 20 * 16**0.8 / 7.92 * (1 - 0.5994)
    expected = [0.5994, 1 / (1 + 10 ** ((2 * step - 70) / 400))]
    np.testing.assert_allclose(
        backtesting.elo(games.assign(neutral=False, season=0))["p_home"], expected, atol=1e-4
    )


def test_the_team_rating_forgets_earlier_seasons():
    """Each year's teams are drawn afresh, so a rating that never forgets knows nothing."""
    years = [simulate_league(teams=8, rounds=40, seed=year).stints for year in range(6)]
    stints = pd.concat(
        each.assign(
            game_id=f"{year} " + each["game_id"], date=each["date"] + pd.Timedelta(days=364 * year)
        )
        for year, each in enumerate(years)
    )
    last = stints["game_id"].str.startswith("5")
    start = stints.loc[last, "date"].min() + pd.Timedelta(days=30)
    losses = [
        score(backtest(table, start, models=["home_rate", "team_ridge"]))["log_loss"]
        for table in (stints, stints[last])
    ]
    assert losses[0]["team_ridge"] < losses[0]["home_rate"]
    assert np.isclose(losses[0]["team_ridge"], losses[1]["team_ridge"], atol=0.03)
