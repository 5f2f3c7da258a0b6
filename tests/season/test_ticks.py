"""The grid of ticks, against the stint table that it was made from."""

import numpy as np
import pandas as pd
import pytest

from helpers.playbyplay.boxscore import box_score
from helpers.playbyplay.schema import FOULS, ID_COLUMNS
from helpers.season.ticks import record_season


@pytest.fixture(scope="module")
def regulation(six_teams):
    return six_teams.stints.query("period <= 4")


@pytest.fixture(scope="module")
def game_ids(regulation):
    return regulation.sort_values(["date", "game_id"])["game_id"].unique()


def test_leads_at_the_breaks_and_fouls_are_those_of_the_stint_table(regulation, game_ids, record):
    totals = regulation.groupby(["period", "game_id"]).sum(numeric_only=True)
    leads = (totals["home_points"] - totals["away_points"]).unstack()[game_ids].cumsum()
    np.testing.assert_array_equal(record.actual.lead[-1], leads.loc[4])
    # A stint of a few seconds just after a break is rounded on to the break itself.
    assert (record.actual.lead[24::24] == leads).to_numpy().mean() > 0.95
    fouls = totals[FOULS["away"]].sum(axis=1).groupby("game_id").sum()[game_ids]
    np.testing.assert_array_equal(record.actual.fouls[-1, :, 1].sum(axis=1), fouls)


def test_time_on_court_is_the_box_scores_to_about_a_tick(regulation, game_ids, record):
    assert (record.actual.on_court.sum(axis=-1) == 5).all()
    played = record.actual.on_court.any(axis=0)
    rows = zip(game_ids[played.nonzero()[0]], record.ids[record.player[played]], strict=True)
    exact = box_score(regulation).set_index(["game_id", "player_id"])["seconds"]
    error = 30 * record.actual.on_court.sum(axis=0)[played] - exact[rows]
    assert abs(error).mean() < 30
    assert abs(error.mean()) < 1


def test_known_fouls_and_leads_come_only_from_finished_stints(regulation, game_ids, record):
    game = 7
    stints = regulation[regulation["game_id"] == game_ids[game]]
    end = ((stints["start"] + stints["seconds"]) / 30).round()
    for tick in range(96):
        over = stints[end < tick]
        assert record.known.lead[tick, game] == (over["home_points"] - over["away_points"]).sum()
        assert record.known.fouls[tick, game, 0].sum() == over[FOULS["home"]].sum().sum()


def test_a_game_lists_an_unused_reserve_but_no_absent_regular(six_teams):
    players = six_teams.players.reset_index().set_index("player")["player_id"]
    regular, reserve = players[["Alder 1", "Alder 10"]]
    stints = six_teams.stints.copy()
    last_game = stints.query("home == 'Alder'")["game_id"].iloc[-1]
    rows = stints["game_id"] == last_game
    stand_ins = {regular: "new 1", reserve: "new 2"}
    stints.loc[rows, ID_COLUMNS] = stints.loc[rows, ID_COLUMNS].replace(stand_ins)
    record = record_season(stints)
    listed = record.ids[record.player[record.team[:, 0] == "Alder"][-1, 0]]
    assert reserve in listed
    assert regular not in listed


def test_undated_games_are_refused(six_teams):
    with pytest.raises(ValueError, match="dates"):
        record_season(six_teams.stints.assign(date=pd.NaT))
