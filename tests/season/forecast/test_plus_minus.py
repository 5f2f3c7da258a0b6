"""Ratings against planted effects, and traits against sums by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay import PLAYERS, SIDES
from helpers.playbyplay.schema import NAMES
from helpers.season import (
    simulate_league,
)
from helpers.season.forecast import (
    fit_forecaster,
    history_of,
    plus_minus,
)


def test_offense_and_defense_are_told_apart():
    """One player adds four points to his side, and another takes four from the opponents."""
    stints = simulate_league(teams=4, rounds=60).stints
    plain = fit_forecaster(stints).players()
    scorer, stopper = "p000", "p011"
    four_a_game = 4 * stints["seconds"] / 2880
    for side, other in [SIDES, SIDES[::-1]]:
        five = stints[PLAYERS[side]]
        stints[f"{side}_points"] += four_a_game * five.eq(scorer).any(axis=1)
        stints[f"{other}_points"] -= four_a_game * five.eq(stopper).any(axis=1)
    columns = ["offense", "defense"]
    change = fit_forecaster(stints).players()[columns] - plain[columns]
    assert change["offense"].idxmax() == scorer
    assert change["defense"].idxmax() == stopper
    assert abs(change.loc[scorer, "defense"]) < change.loc[scorer, "offense"] / 3
    assert abs(change.loc[stopper, "offense"]) < change.loc[stopper, "defense"] / 3


def test_rebounds_count_for_a_five_and_not_for_a_player():
    """Two players a team take all its rebounds, and a five with both or neither loses 12 points."""
    season = simulate_league(teams=6, rounds=60).season
    bigs = [f"p{11 * team + role:03}" for team in range(6) for role in (2, 5)]
    stints = season.stints.copy()
    for side, other in [SIDES, SIDES[::-1]]:
        is_unbalanced = stints[PLAYERS[side]].isin(bigs).sum(axis=1) != 1
        stints[f"{other}_points"] += is_unbalanced * 12 * stints["seconds"] / 2880
    rebounds = (
        season.box["player_id"].isin(bigs) * season.box["seconds"] / 60
    )  # many, to outweigh the prior
    box = season.box.assign(defensive_rebounds=rebounds)
    model = fit_forecaster(replace(season, stints=stints, box=box))

    ratings = model.players()["rating"]

    def beyond_its_players(five):
        return model.lineup("Alder", five)["rating"] - ratings[five].sum()

    one_big = beyond_its_players(["p000", "p001", "p002", "p003", "p004"])
    two_bigs = beyond_its_players(["p000", "p001", "p002", "p003", "p005"])
    no_big = beyond_its_players(["p000", "p001", "p003", "p004", "p006"])
    assert one_big - (two_bigs + no_big) / 2 == pytest.approx(12, abs=5)
    assert abs(ratings[bigs].mean() - ratings.drop(bigs).mean()) < 2


def test_a_starter_who_is_replaced_before_any_play_changes_nothing():
    stints = simulate_league(teams=2, rounds=2).stints
    instant = stints.head(1).assign(seconds=0, home_points=0, away_points=0)
    instant = instant.assign(**{PLAYERS["home"][0]: "new", NAMES["home"][0]: "Nobody Else"})
    plain, with_him = (
        fit_forecaster(table).teams()["rating"] for table in (stints, pd.concat([instant, stints]))
    )
    np.testing.assert_allclose(with_him, plain, atol=0.05)


SEASON = simulate_league(teams=4, rounds=10).season


def learnt(season):
    history = history_of(season)
    known = plus_minus.Traits(len(history.names))
    for day in history.days():
        known.update(day.days_since_last, day.played)
    return history, known


def test_a_rate_is_the_discounted_count_beyond_the_leagues_shrunk_towards_it():
    history, known = learnt(SEASON)
    pace = history.games["possessions"]
    box = SEASON.box.merge(
        history.games[["game_id"]].assign(pace=pace / pace.ewm(halflife=200).mean())
    )
    weight = np.exp(-(box["date"].max() - box["date"]).dt.days / plus_minus.COUNT_MEMORY_DAYS)
    missed = (weight * (box["twos_tried"] - box["twos_made"])).groupby(box["player_id"]).sum()
    time = (weight * box["pace"] * box["seconds"] / 2880).groupby(box["player_id"]).sum()
    league = missed.sum() / time.sum()
    rate = (missed + plus_minus.SHRINKAGE_GAMES * league) / (time + plus_minus.SHRINKAGE_GAMES)
    table = known.table(role=np.zeros(len(time)))
    np.testing.assert_allclose(table[:, plus_minus.TRAITS.index("twos_missed")], rate - league)


def test_without_counts_there_are_no_rates_and_no_luck():
    history, known = learnt(SEASON.stints)
    assert not known.table(role=np.zeros(len(history.names)))[:, : len(plus_minus.RATES)].any()
    assert not known.lucky_points(history.stints).any()


def test_luck_is_the_shots_made_beyond_what_the_five_usually_make():
    history, known = learnt(SEASON)
    assert abs(known.lucky_points(history.stints).mean()) < 0.02
    one_more_three = history.stints.made + np.array([[1, 0], [0, 0]])
    luckier = known.lucky_points(history.stints._replace(made=one_more_three))
    change = luckier - known.lucky_points(history.stints)
    assert change.mean(axis=0) == pytest.approx([3, 0])
