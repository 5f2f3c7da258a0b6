"""The intervals hold the truth about 95% of the time, in simulations where it is known."""

import numpy as np
import pandas as pd
import pytest

from helpers import lineup_table, on_off
from helpers.playbyplay.schema import PLAYERS, POINTS, POSSESSIONS, SIDES
from helpers.season import league, simulate_league

RATINGS = ["offense", "defense", "net"]
ON_OFF = [f"{rating}_{state}" for rating in RATINGS for state in ("on", "off", "diff")]


def with_expected_points(simulated):
    """The league's stints with the points that each side would score on average."""
    stints = simulated.stints
    value = simulated.players["value"]
    strength = {side: sum(stints[slot].map(value) for slot in PLAYERS[side]) for side in SIDES}
    home_edge = strength["home"] - strength["away"] + simulated.home_court
    usual = (
        3 * league.THREE_SHARE * league.THREE_ACCURACY
        + 2 * league.FREE_THROW_SHARE * league.FREE_THROW_ACCURACY
        + 2 * league.TWO_SHARE * league.TWO_ACCURACY
    )
    edge = home_edge / 2 / (48 * 60 / league.POSSESSION_SECONDS)
    return stints.assign(
        home_points=stints["home_possessions"] * (usual + edge),
        away_points=stints["away_possessions"] * (usual - edge),
    )


def holds(table, truth, figures):
    """For each row and figure, 1 if its interval holds the truth, 0 if not, and NaN if none."""
    is_held = {
        name: truth[name].between(table[f"{name}_low"], table[f"{name}_high"]) for name in figures
    }
    return pd.DataFrame(is_held).astype(float).where(table[figures].notna())


@pytest.fixture(scope="module")
def leagues():
    simulated = [simulate_league(teams=20, rounds=30, seed=seed) for seed in range(4)]
    return [(each.stints, with_expected_points(each)) for each in simulated]


def coverage(leagues, tabulate, figures, **arguments):
    """`holds` for all the leagues, with each row's possessions."""
    parts = []
    for stints, expected in leagues:
        table = tabulate(stints, min_possessions=0, **arguments)
        truth = tabulate(expected, min_possessions=0, **arguments)
        possessions = table.filter(regex="^possessions").iloc[:, 0]
        parts.append(holds(table, truth, figures).set_axis(possessions))
    return pd.concat(parts)


def test_lineups_intervals_cover_the_truth_at_every_sample_size(leagues):
    held = coverage(leagues, lineup_table, RATINGS)
    by_size = held.groupby(pd.cut(held.index, [0, 3, 10, 30, np.inf])).mean()
    assert (by_size > 0.94).all(axis=None), by_size
    # So few points can be scored in three possessions that no interval can cover exactly 95%.
    assert (by_size.iloc[1:] < 0.97).all(axis=None), by_size


def test_on_off_intervals_cover_the_truth(leagues):
    # A team's eleven players share their games, so these 880 rows are far from independent.
    covered = coverage(leagues, on_off, ON_OFF).mean()
    assert covered.between(0.92, 0.98).all(), covered
    assert covered.mean() == pytest.approx(0.95, abs=0.015)


def test_three_empty_possessions_do_not_rule_out_an_ordinary_offense(leagues):
    stints, _ = leagues[0]
    table = lineup_table(stints, min_possessions=0)
    scoreless = table.query("possessions == 3 and points == 0")
    assert len(scoreless) > 5
    assert (scoreless["offense_low"] == 0).all()
    assert (scoreless["offense_high"] > 115).all()


def test_one_stint_alone_still_has_a_wide_interval(leagues):
    stints, _ = leagues[0]
    lone = stints.head(1).assign(
        home_points=0, away_points=0, home_possessions=3.0, away_possessions=3.0
    )
    assert (lineup_table(lone)["offense_high"] > 115).all()


def test_the_intervals_follow_the_noise_of_the_league(leagues):
    def tripled(stints):
        return stints.assign(**{column: 3 * stints[column] for column in POINTS})

    noisy = [(tripled(stints), tripled(expected)) for stints, expected in leagues[:1]]
    assert coverage(noisy, lineup_table, RATINGS, size=4).mean().between(0.94, 0.98).all()


def test_intervals_on_estimated_possessions_cover_the_truth(leagues):
    stints, expected = leagues[0]
    table = lineup_table(stints.drop(columns=POSSESSIONS), 3, min_possessions=0)
    truth = lineup_table(expected, 3, min_possessions=0)
    covered = holds(table, truth, RATINGS)[table["possessions"] >= 10].mean()
    assert covered.between(0.93, 0.98).all(), covered
