"""Seasons with dates missing."""

import numpy as np
import pandas as pd
import pytest

import helpers
from benchmarks.official import V3
from helpers.playbyplay.league_ids import id_order
from helpers.playbyplay.schema import ID_COLUMNS, NAME_COLUMNS
from helpers.season import simulate_league
from helpers.season.order import is_garbage_time, regulation_seconds

LEAGUE = simulate_league(teams=4, rounds=30, seed=2).stints
NUMBER = pd.Series(pd.factorize(LEAGUE["game_id"])[0] + 1)
TRADE = {"p000": "p020", "p020": "p000"}


def traded():
    """Two players change teams for the season's last third."""
    late = NUMBER > 40
    slots = {slot: LEAGUE[slot].mask(late, LEAGUE[slot].replace(TRADE)) for slot in ID_COLUMNS}
    return LEAGUE.assign(
        **slots,
        **{name: slots[slot] for slot, name in zip(ID_COLUMNS, NAME_COLUMNS, strict=True)},
    )


def undated(stints, games=True):
    return stints.assign(date=stints["date"].mask(pd.Series(games, stints.index)))


def teams(stints):
    return helpers.fit_forecaster(stints).players()["team"].sort_index()


def p_home(stints):
    return helpers.fit_forecaster(stints).matchup("Alder", "Birch")["p_home"]


def test_ids_go_by_their_numbers_and_league_ids_by_season_and_stage():
    for ids in (
        ["g1", "g2", "g10", "g100"],
        ["0029900001", "0022200900", "0052200101", "0042200101", "0012300001", "0022300001"],
    ):
        assert id_order(pd.Series(ids[::-1])).tolist() == [*range(len(ids))][::-1]
    plain = undated(LEAGUE.assign(game_id=NUMBER.astype("str")))
    assert p_home(plain) == pytest.approx(p_home(undated(LEAGUE)))


def test_one_missing_date_leaves_the_others_in_force():
    backwards = traded().assign(game_id=(100 - NUMBER).astype("str"))
    one_missing = undated(backwards, NUMBER == 20)
    assert teams(one_missing).equals(teams(backwards))
    assert p_home(one_missing) == pytest.approx(p_home(backwards), abs=0.01)
    with pytest.warns(UserWarning, match="1 of 60 lack one, such as 80"):
        assert len(helpers.backtest(one_missing, models=["elo"])) == 59


def test_a_game_numbered_out_of_turn_is_given_away_by_its_players():
    stints = traded()
    early = NUMBER[(stints[ID_COLUMNS] == "p000").any(axis=1)].iloc[0]
    renumbered = undated(stints.assign(game_id=NUMBER.replace(early, 99).astype("str")))
    assert teams(renumbered).equals(teams(stints))


def test_ids_that_give_no_order_leave_a_traded_players_team_open():
    stints = traded()
    nameless = undated(stints.assign(game_id=stints["home"] + " " + NUMBER.astype("str")))
    model = helpers.fit_forecaster(nameless)
    assert model.players().loc["p000", "team"] == " or ".join(sorted(teams(stints)[list(TRADE)]))


def test_with_no_order_a_missed_game_is_not_read_as_an_injury():
    stints = simulate_league(teams=4, rounds=20).stints
    model = helpers.fit_forecaster(
        undated(stints.assign(game_id=stints["home"] + stints["game_id"]))
    )
    for team in model.teams().index:
        assert model.rotation(team)["availability"].head(5).min() > 0.9


def test_an_undated_nba_season_has_everyone_on_his_last_team(checks):
    stints = helpers.read_season(checks / V3, dates=checks / "game-dates.csv").stints
    truth, guess = (helpers.fit_forecaster(table) for table in (stints, undated(stints)))
    assert guess.players()["team"].to_dict() == truth.players()["team"].to_dict()
    for home in truth.people.teams.drop("BOS"):
        ours, theirs = (model.matchup(home, "BOS")["p_home"] for model in (guess, truth))
        assert ours == pytest.approx(theirs, abs=0.03)


def test_regulation_leaves_out_overtime_in_games_of_quarters_and_of_halves():
    stints = pd.DataFrame(
        {
            "period": [1, 1, 2, 3, 4, 5, 1, 2, 3],
            "seconds": [700, 20, 720, 720, 720, 300, 1200, 1200, 300],
        }
    )
    game = np.repeat([0, 1], [6, 3])
    assert regulation_seconds(stints, game).tolist() == [2880, 2400]


def test_a_safe_lead_shrinks_with_the_time_left_whoever_holds_it():
    lead = pd.Series([21, 22, -22, 9, 10, 5, 6])
    minutes_left = pd.Series([16, 16, 16, 1, 1, 0, 0])
    is_safe = is_garbage_time(lead, 60 * minutes_left)
    assert is_safe.tolist() == [False, True, True, False, True, False, True]
