"""Where seasons begin, and dates whose year is mistyped."""

import pandas as pd
import pytest

import helpers
from helpers.playbyplay.calendar import day_numbers, opening_days
from helpers.playbyplay.schema import ID_COLUMNS
from helpers.season import simulate_league
from tests.playbyplay.invented_logs import plain_game, v2

LEAGUE = simulate_league(teams=4, rounds=8, seed=1).stints
NUMBER = LEAGUE["game_id"].str[3:].astype(int)


def weekly(first_day, ids="g", new_players=()):
    """Eight rounds of two games, a week apart. The players with some ids are replaced."""
    dates = pd.Timestamp(first_day) + pd.to_timedelta(NUMBER // 2 * 7, "D")
    players = LEAGUE[ID_COLUMNS].replace({player: f"new {player}" for player in new_players})
    game_id = ids + NUMBER.astype("str").str.zfill(2)
    return LEAGUE.assign(game_id=game_id, date=dates.astype("datetime64[s]"), **players)


def count_seasons(*parts):
    stints = pd.concat(parts, ignore_index=True)
    return opening_days(stints, day_numbers(stints["date"])).nunique()


def mistyped(stints, years_by_game):
    dates = stints["date"].copy()
    for game, years in years_by_game.items():
        dates[stints["game_id"] == game] += pd.DateOffset(years=years)
    return stints.assign(date=dates)


def dates_of(stints):
    return stints.groupby("game_id")["date"].first().to_dict()


@pytest.mark.parametrize(
    ("first_days", "seasons"),
    [
        (["2024-10-05", "2025-01-25"], 1),  # a winter break of nine weeks
        (["2024-09-14", "2025-03-01"], 1),  # and of seventeen
        (["2024-03-02", "2024-07-06"], 1),  # in the south
        (["2024-05-14", "2025-05-16"], 2),  # a summer league
        (["2024-02-03", "2024-10-05"], 2),  # the end of one season, and the start of the next
        (["2019-10-22", "2020-01-22", "2020-07-30"], 1),  # the pause of 2020
        (["2019-10-22", "2020-01-22", "2020-07-30", "2020-08-23", "2020-12-22"], 2),
    ],
)
def test_a_season_outlasts_its_breaks_but_not_its_year(first_days, seasons):
    assert count_seasons(*map(weekly, first_days)) == seasons


def test_new_squads_show_a_short_summer_but_one_signing_does_not():
    spring = weekly("2024-05-01")
    everyone = sorted(set(LEAGUE[ID_COLUMNS].stack()))
    assert count_seasons(spring, weekly("2024-09-20", new_players=everyone[::2])) == 2
    assert count_seasons(spring, weekly("2024-09-20", new_players=everyone[::11])) == 1


def test_the_leagues_ids_settle_a_break():
    spring = weekly("2024-05-01", "00423000")
    assert count_seasons(spring, weekly("2024-10-22", "00224000")) == 2
    assert count_seasons(weekly("2023-10-24", "00223000"), weekly("2024-06-01", "00423000")) == 1


@pytest.mark.parametrize(
    ("ids", "slips"),
    [
        *[("g", slips) for slips in [{0: -1}, {6: -10}, {15: 1}, {14: 1, 15: 1}, {3: -1, 9: 1}]],
        *[("00224000", slips) for slips in [{0: 1}, {6: 1}, {15: -1}]],
    ],
    ids=str,
)
def test_a_mistyped_year_is_mended_and_doubtful(slips, ids):
    truth = weekly("2024-10-05", ids)
    slips = {f"{ids}{game:02}": years for game, years in slips.items()}
    season = helpers.read_season(mistyped(truth, slips))
    assert dates_of(season.stints) == dates_of(truth)
    assert season.stints["date"].is_monotonic_increasing
    assert season.quality["game_id"].tolist() == list(slips)
    assert set(season.quality["status"] + ": " + season.quality["issue"]) == {
        "doubtful: year mistyped"
    }


def test_so_it_is_under_ids_that_are_in_no_order():
    stints = simulate_league(teams=4, rounds=16).stints
    truth = stints.assign(game_id=stints["game_id"].str[::-1])
    by_date = truth["game_id"].unique()
    season = helpers.read_season(mistyped(truth, {by_date[1]: 1, by_date[-2]: -1}))
    assert dates_of(season.stints) == dates_of(truth)


def test_so_is_one_in_a_table_of_dates_that_falls_in_another_season():
    truth = pd.concat([weekly("2023-10-07", "a"), weekly("2024-10-05", "b")], ignore_index=True)
    dates = mistyped(truth, {"a06": 1})[["game_id", "date"]]
    season = helpers.read_season(truth.assign(date=pd.NaT), dates=dates)
    assert dates_of(season.stints) == dates_of(truth)
    assert season.quality["detail"].tolist() == ["2024-10-28 is taken to be 2023-10-28"]


def test_a_mistyped_year_changes_no_forecast():
    truth = weekly("2024-10-05")
    ours, theirs = (helpers.read_season(each) for each in (mistyped(truth, {"g06": 1}), truth))
    for result in (helpers.backtest, lambda season: helpers.fit_forecaster(season).teams()):
        pd.testing.assert_frame_equal(result(ours), result(theirs))


@pytest.mark.parametrize("games", [1, 4, 5])
def test_the_next_seasons_first_games_are_not_mistyped(games):
    both = pd.concat([weekly("2023-10-07", "a"), weekly("2024-10-05", "b")[games > NUMBER]])
    season = helpers.read_season(both)
    assert dates_of(season.stints) == dates_of(both)
    assert season.quality.empty


def test_nor_is_another_years_game_with_other_players_whatever_its_id():
    everyone = set(LEAGUE[ID_COLUMNS].stack())
    old_game = weekly("2021-10-02", new_players=everyone)[NUMBER == 6].assign(game_id="g06 old")
    both = pd.concat([weekly("2024-10-05"), old_game])
    assert dates_of(helpers.read_season(both).stints) == dates_of(both)


@pytest.mark.parametrize("years", [-1, 1])
def test_a_year_is_mended_in_a_game_whose_id_is_its_date(years):
    sound = weekly("2024-11-05")
    typed = mistyped(sound, {"g10": years})
    game_id = typed["date"].dt.strftime("%F ") + typed["home"]
    season = helpers.read_season(typed.assign(game_id=game_id))
    assert sorted(dates_of(season.stints).values()) == sorted(dates_of(sound).values())


def test_the_next_seasons_first_game_keeps_its_year_even_with_the_same_players():
    opener = weekly("2025-11-12", "h")
    stints = pd.concat([weekly("2024-11-05"), opener[opener["game_id"] == "h00"]])
    assert dates_of(helpers.read_season(stints).stints) == dates_of(stints)


def test_the_events_take_the_mended_year():
    logs = pd.concat(v2(plain_game(), f"00224000{game:02}") for game in range(8))
    dates = pd.DataFrame({"game_id": logs["GAME_ID"].unique(), "date": "2024-11-05"})
    dates.loc[3, "date"] = "2025-11-05"
    assert set(helpers.read_season(logs, dates=dates).events["date"].dt.year) == {2024}
