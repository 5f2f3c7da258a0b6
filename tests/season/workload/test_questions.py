"""Each question finds an effect that was planted in a simulated season."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay.schema import POINTS
from helpers.season import simulate_league, workload


@pytest.fixture(scope="module")
def clocks():
    return workload.clocks_by_season(simulate_league(teams=10, rounds=120).stints)["2014"]


def with_scoring(clocks, effects):
    """A model of the season, with (stints, 10) points per 48 minutes added to the offenses."""
    points = effects.reshape(-1, 2, 5).sum(axis=2) * clocks.minutes[:, None] / 48
    stints = clocks.stints.assign(
        **dict(zip(POINTS, (clocks.stints[POINTS] + points).T.to_numpy(), strict=True))
    )
    return workload.WorkloadModel({"2014": replace(clocks, stints=stints)})


def at_middle(clocks, minutes):
    return minutes + clocks.minutes[:, None] / 2


def cold(clocks, minutes):
    return np.exp(-at_middle(clocks, minutes) / 2)


def test_a_warm_up_in_scoring_alone_is_put_down_to_the_offense(clocks):
    model = with_scoring(clocks, -15 * cold(clocks, clocks.in_stint))
    offense, defense = workload.offense_and_defense(model).values()
    assert offense.effect(8) == pytest.approx(15, abs=4)
    assert defense.effect(8) == pytest.approx(0, abs=3)
    assert offense.effect(8, 20) + defense.effect(8, 20) == pytest.approx(
        model.curve().effect(8, 20)
    )


@pytest.mark.parametrize(
    ("clock", "question", "sign"),
    [
        ("in_period", "Cold again after a break between quarters", -1),
        ("unbroken", "Still warm after halftime", 1),
    ],
)
def test_a_warm_up_that_restarts_at_other_breaks_is_noticed(clocks, clock, question, sign):
    model = with_scoring(clocks, -60 * cold(clocks, getattr(clocks, clock)))
    effects = sign * workload.other_effects(model).loc[question]
    assert (effects > 5).all()


def test_the_second_night_of_a_back_to_back_is_found(clocks):
    stints = clocks.stints
    played = {*zip(stints["home"], stints["date"], strict=True)}
    played |= {*zip(stints["away"], stints["date"], strict=True)}
    eves = stints["date"] - pd.Timedelta(days=1)
    is_tired = [
        [pair in played for pair in zip(stints[side], eves, strict=True)]
        for side in ("home", "away")
    ]
    model = with_scoring(clocks, -5 * np.transpose(is_tired).repeat(5, axis=1))
    assert workload.other_effects(model).loc["Played the day before", "effect"] == pytest.approx(
        -5, abs=1.5
    )


def test_questions_about_the_day_before_are_left_out_without_dates(clocks):
    undated = replace(clocks, stints=clocks.stints.assign(date=pd.NaT))
    table = workload.other_effects(workload.WorkloadModel({"undated": undated}))
    assert len(table) == 5
    assert not table.index.str.contains("day before").any()


def test_players_are_found_to_differ_only_in_the_trait_in_which_they_do(clocks):
    own_warm_up = np.random.default_rng(0).normal(0, 30, len(clocks.player_ids))
    alike = workload.player_differences(workload.WorkloadModel({"2014": clocks}))
    assert (alike["p"] > 0.01).all()
    assert alike.loc["Warm-up", "at most"] < 15

    model = with_scoring(clocks, own_warm_up[clocks.player] * cold(clocks, clocks.in_stint))
    differing = workload.player_differences(model).loc["Warm-up"]
    assert differing["p"] < 0.01
    assert 25 < differing["at most"] < 50
