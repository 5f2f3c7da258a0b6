"""Which games count in a record, and that a schedule counts each of them once."""

import warnings

import pandas as pd
import pytest

import helpers
from helpers.season import find_spells, real_rotations, simulate_league
from helpers.season.forecast import average_margins, fit_forecaster
from helpers.season.workload.fit import clocks_by_season

LEAGUE = simulate_league(teams=4, rounds=16, seed=3, minutes=40).stints
NUMBER = LEAGUE["game_id"].str[3:].astype(int)
DAY = pd.Timedelta(days=1)
WHOLE = LEAGUE.assign(
    game_id="00224000" + (NUMBER + 61).astype("str"),
    date=pd.Timestamp("2024-10-05") + NUMBER // 2 * 7 * DAY,
)
"""Sixteen weekly rounds of two games, of which the first ten have been `PLAYED`."""
PLAYED = WHOLE[NUMBER < 20]
GAMES = WHOLE.drop_duplicates("game_id").sort_values("game_id", ignore_index=True)
SCHEDULE = GAMES[["date", "home", "away"]]
LAST = 19


@pytest.fixture(scope="module")
def model():
    return fit_forecaster(PLAYED)


@pytest.fixture(scope="module")
def undated():
    return fit_forecaster(PLAYED.assign(date=pd.NaT))


def games_a_team(model, schedule):
    """The distinct numbers of games played and left. Any warning is an error."""
    with warnings.catch_warnings(action="error"):
        table = model.standings(schedule)
    return set(zip(table["wins"] + table["losses"], table["games_left"], strict=True))


def delayed(row, days):
    return SCHEDULE.assign(date=SCHEDULE["date"] + (SCHEDULE.index == row) * days * DAY)


def swapped(row):
    schedule = SCHEDULE.copy()
    schedule.loc[row, ["home", "away"]] = SCHEDULE.loc[row, ["away", "home"]].to_numpy()
    return schedule


def extra_game(game_id, date, **columns):
    """A rout by the visitors."""
    return WHOLE[NUMBER == 0].assign(
        game_id=game_id, date=pd.Timestamp(date), home_points=0, away_points=9, **columns
    )


@pytest.mark.parametrize(
    "schedule",
    [
        SCHEDULE,
        SCHEDULE[9:],
        SCHEDULE[20:],
        SCHEDULE[::-1],
        delayed(LAST, 1),
        delayed(LAST, 7),
        delayed(LAST, -40),
        delayed(3, 2),
        swapped(LAST),
        swapped(LAST)[18:],
        SCHEDULE.assign(date=SCHEDULE["date"] + DAY),
        SCHEDULE[["home", "away"]],
        SCHEDULE[["home", "away"]][20:],
    ],
)
def test_a_schedule_counts_each_game_once(model, schedule):
    assert games_a_team(model, schedule) == {(10, 6)}


@pytest.mark.parametrize(
    "schedule",
    [*(SCHEDULE[first:] for first in (0, 4, 9, 12, 14, 19, 20)), swapped(LAST), delayed(3, 90)],
)
def test_so_it_does_if_the_log_has_no_dates(undated, schedule):
    assert games_a_team(undated, schedule) == {(10, 6)}


def test_an_undated_round_robin_may_be_in_any_order():
    firsts = GAMES.drop_duplicates(["home", "away"])
    model = fit_forecaster(WHOLE[WHOLE["game_id"].isin(firsts["game_id"][:5])])
    table = model.standings(firsts[["home", "away"]][::-1])
    assert table["games_left"].sum() == 2 * (len(firsts) - 5)


@pytest.mark.parametrize("first_row", [0, 18, 20])
def test_teams_may_meet_again_the_next_day(model, first_row):
    again = SCHEDULE[18:20].assign(date=SCHEDULE["date"][LAST] + DAY)
    assert games_a_team(model, pd.concat([SCHEDULE[first_row:20], again])) == {(10, 1)}


def test_a_game_that_may_have_been_played_long_before_its_date_is_refused(model):
    with pytest.raises(ValueError, match="but lacks a game that those teams have played"):
        model.standings(delayed(3, 200).drop(range(20, 32)))


@pytest.mark.parametrize(("row", "days"), [(0, -366), (5, 365), (25, -366), (31, 365)])
def test_a_mistyped_year_in_a_schedule_is_mended(model, row, days):
    with pytest.warns(UserWarning, match=f"is taken to be in {SCHEDULE['date'][row].year}"):
        table = model.standings(delayed(row, days))
    pd.testing.assert_frame_equal(table, model.standings(SCHEDULE))


@pytest.mark.parametrize(("days", "played"), [(70, 10), (140, 10), (300, 0)])
def test_records_outlast_a_break_before_the_schedule_but_not_a_summer(model, days, played):
    later = SCHEDULE[20:].assign(date=SCHEDULE["date"] + days * DAY)
    assert games_a_team(model, later) == {(played, 6)}


def test_a_winter_break_in_the_log_ends_no_season():
    stints = LEAGUE.assign(date=WHOLE["date"] + (NUMBER >= 16) * 80 * DAY)
    teams = fit_forecaster(stints).teams()
    assert set(teams["wins"] + teams["losses"]) == {16}
    assert list(clocks_by_season(stints)) == ["2024"]
    pd.testing.assert_frame_equal(helpers.on_off(stints), helpers.on_off(LEAGUE))


@pytest.mark.parametrize("game_id", ["0012400001", "0032400001", "0062400001", "0052400101"])
@pytest.mark.parametrize("schedule", [SCHEDULE, SCHEDULE[["home", "away"]]])
def test_only_the_regular_season_is_in_a_record(model, game_id, schedule):
    stints = pd.concat([PLAYED, extra_game(game_id, "2024-11-05")], ignore_index=True)
    pd.testing.assert_frame_equal(find_spells(stints).records(), find_spells(PLAYED).records())
    ours, theirs = (
        each.standings(schedule)[["wins", "losses", "games_left"]].sort_index()
        for each in (fit_forecaster(stints), model)
    )
    pd.testing.assert_frame_equal(ours, theirs)


def test_the_cup_final_is_learnt_from_but_is_none_of_the_seasons_games(model):
    final = extra_game("0062400001", "2024-12-09")
    ours = fit_forecaster(pd.concat([PLAYED, final], ignore_index=True))
    assert set(ours.next_games(ours.team_codes, playoffs=False).games_before) == {10}
    assert ours.players()["minutes"].sum() > model.players()["minutes"].sum()
    assert fit_forecaster(final).teams()["wins"].tolist() == [0, 0]


def test_exhibitions_feed_nothing(model):
    preseason = extra_game("0012400001", "2024-09-30", away="Madrid")
    stints = pd.concat([preseason, PLAYED], ignore_index=True)
    team = preseason["home"].iloc[0]
    pd.testing.assert_frame_equal(fit_forecaster(stints).players(), model.players())
    pd.testing.assert_frame_equal(helpers.on_off(stints), helpers.on_off(PLAYED))
    assert len(real_rotations(stints, team).games) == 10
    assert average_margins(stints).equals(average_margins(PLAYED))


def test_a_preseason_alone_is_rated_and_leaves_the_records_empty():
    preseason = PLAYED.assign(game_id="001" + PLAYED["game_id"].str[3:])
    assert games_a_team(fit_forecaster(preseason), SCHEDULE[20:]) == {(0, 6)}


def test_a_schedules_ids_keep_other_games_out_of_the_standings(model):
    others = pd.DataFrame(
        {
            "game_id": ["0032400001", "0062400001"],
            "date": pd.Timestamp("2024-12-17"),
            "home": ["East", "Alder"],
            "away": ["West", "Birch"],
        }
    )
    assert games_a_team(model, pd.concat([GAMES[list(others)], others])) == {(10, 6)}


def test_an_id_that_is_a_day_in_october_is_no_preseason_game():
    stints = PLAYED.assign(game_id="20141028" + PLAYED["game_id"].str[-2:])
    assert fit_forecaster(stints).teams()["wins"].sum() == 20


def test_an_undated_schedule_of_repeated_pairings_may_be_in_any_order(undated):
    assert games_a_team(undated, SCHEDULE.sample(frac=1, random_state=0)) == {(10, 6)}


def test_an_undated_schedule_that_can_be_read_in_two_ways_is_refused():
    pairings = GAMES.drop_duplicates(["home", "away"])
    stints = WHOLE[WHOLE["game_id"].isin(pairings["game_id"])]
    with pytest.raises(ValueError, match="have been played, or only those to come"):
        fit_forecaster(stints).standings(pairings[["home", "away"]])
