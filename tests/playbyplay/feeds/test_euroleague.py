"""The Euroleague's responses, and euroleague-api's tables, of an invented game."""

import pandas as pd
import pytest

import helpers
from helpers.playbyplay import COUNTS
from tests.playbyplay import club_game
from tests.playbyplay.club_game import Game, counts_of, euroleague, lines_of, true_counts, write
from tests.playbyplay.examples import findings, read_variations

GAME = Game(2, overtimes=2)
CODES = {"Season": 2022, "Gamecode": 100}
PLAYS = pd.DataFrame(club_game.euroleague_plays(GAME)).assign(**CODES)
BOX = pd.DataFrame(club_game.euroleague_lines(GAME)).assign(**CODES)


def read_tables(folder, plays=PLAYS, **others):
    for name, table in {"plays": plays, "box": BOX, **others}.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return helpers.read_season(folder)


def assert_true(season):
    assert lines_of(season) == GAME.truth()
    assert counts_of(season, COUNTS) == true_counts(GAME)
    assert set(season.stints["home"]) == {"AAA"}


def read_games(folder, games):
    """One season from the tables of several games. A game's code is its place among them."""
    for code, tables in enumerate(games, 1):
        for name, table in {"plays": PLAYS, "box": BOX, **tables}.items():
            table.assign(Gamecode=code).to_csv(folder / f"{name} {code}.csv", index=False)
    return read_variations(folder)


def test_the_three_responses_find_each_other(tmp_path):
    for name in ["2022_1_{}.json", "E2022/2/{}.json", "2022/{}/3.json"]:
        for kind, response in euroleague(GAME, "FINAL FOUR").items():
            write(tmp_path / name.format(kind), response)
    season = read_variations(tmp_path)
    games = ["2022_1", "2022_2", "2022_3"]
    assert season.games.to_numpy().tolist() == [
        [game, True, "fiba", 4, 10, 5, "4", "Euroleague"] for game in games
    ]
    for game in games:
        assert_true(season.take(game))
    assert not findings(season)
    assert set(season.stints["date"]) == {pd.Timestamp("2022-12-08")}
    assert season.box["number"].notna().all()


def test_names_stage_and_competition_are_read_and_saved(tmp_path):
    stages = {"TOP 16": "2", "PI": "5", "PLAYOFFS": "4", "SEMIFINALS": "4"}
    plays = PLAYS.assign(TEAM=PLAYS["CODETEAM"].str.strip().map({"AAA": "Élan, Ash"}))
    header = pd.DataFrame([{**CODES, "Date": "08/12/2022", "Competition": "7DAYS EUROCUP 2022-23"}])
    games = [{"plays": plays, "header": header.assign(Phase=phase)} for phase in stages]
    helpers.save_season(read_games(tmp_path, games), tmp_path / "a.zip")
    season = helpers.read_season(tmp_path / "a.zip")
    assert season.games["stage"].tolist() == list(stages.values())
    assert season.competition == "EuroCup"
    assert season.teams.to_dict() == {"AAA": "Élan, Ash", "BBB": "BBB"}
    assert season.team("elan") == "AAA"


def test_a_table_of_dates_can_mark_the_playoffs(tmp_path):
    dates = pd.DataFrame({"game_id": ["2022_100"], "date": "2022-12-08", "playoffs": "yes"})
    season = read_tables(tmp_path, dates=dates)
    assert helpers.team_table(season, playoffs=True)["games"].tolist() == [1, 1]


def test_the_list_of_a_seasons_games_gives_their_dates(tmp_path):
    game = {"Phase": "RS", "date": "Dec 8, 2022", "gameCode": 100, "gamecode": "E2022_100"}
    season = read_tables(tmp_path, games=pd.DataFrame([game]).assign(homescore=9))
    assert_true(season)
    assert set(season.stints["date"]) == {pd.Timestamp("2022-12-08")}


CLOCK = PLAYS["MARKERTIME"]
IS_TIMED = CLOCK != ""


def as_logged_up_to_2016():
    """A whole minute belongs to the minute that it ends, and a full clock is a minute short."""
    is_at_break = PLAYS["MINUTE"].isin([11, 21, 31]) & (CLOCK == "10:00")
    is_at_break |= PLAYS["MINUTE"].isin([41, 46]) & (CLOCK == "05:00")
    assert is_at_break.any()
    return PLAYS.assign(
        MINUTE=PLAYS["MINUTE"] - (CLOCK.str.fullmatch("0[1-9]:00") & ~is_at_break),
        MARKERTIME=CLOCK.mask(is_at_break, CLOCK.replace({"10:00": "09:00", "05:00": "04:00"})),
    )


def with_minutes_that_stand_still():
    plays = as_logged_up_to_2016()
    stuck = plays["PERIOD"].map({2: "10", 3: "10", 4: "10", 5: "05"}) + plays["MARKERTIME"].str[2:]
    return plays.assign(MARKERTIME=plays["MARKERTIME"].mask(IS_TIMED & stuck.notna(), stuck))


def with_clock(is_changed, clock):
    return PLAYS.assign(MARKERTIME=CLOCK.mask(is_changed, clock))


def with_stray_overtime(*codes):
    stray = pd.DataFrame({"PLAYTYPE": codes, "MINUTE": [51, 56, 56][: len(codes)], "PERIOD": 5})
    return pd.concat([PLAYS, stray.assign(**CODES)])


OLDER_CODES = {"2FGM": "LAYUPMD", "2FGA": "LAYUPATT", "3FGA": "3FGAB", "CM": "CMU_FL"}
FIRST_BASKET = (PLAYS["PLAYTYPE"].isin(["2FGM", "3FGM"]) & (PLAYS["PERIOD"] == 2)).idxmax()
SHUFFLED = PLAYS.assign(TRUE_NUMBEROFPLAY=PLAYS.index).sample(frac=1, random_state=0)
VARIANTS = {
    "in any order that it records": SHUFFLED.drop(columns="PERIOD"),
    "the codes of other seasons": PLAYS.replace({"PLAYTYPE": OLDER_CODES}),
    "a basket with a mistyped clock": with_clock(PLAYS.index == FIRST_BASKET, "00:01"),
    "changes between periods logged a minute in": as_logged_up_to_2016(),
    "a clock whose minutes stand still": with_minutes_that_stand_still(),
    **{
        f"a clock of {unreadable}": with_clock(PLAYS["PLAYTYPE"].isin(["FV", "ST"]), unreadable)
        for unreadable in ("ND", "-1:00", "?")
    },
    "an overtime opened by mistake": with_stray_overtime("BP"),
    "an overtime opened and closed by mistake": with_stray_overtime("BP", "EP", "EG"),
}


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    games = [{"plays": plays} for plays in VARIANTS.values()]
    season = read_games(tmp_path_factory.mktemp("variants"), games)
    return {name: season.take(f"2022_{code}") for code, name in enumerate(VARIANTS, 1)}


@pytest.mark.parametrize("name", VARIANTS)
def test_each_variant_of_the_tables_gives_the_true_game(variants, name):
    assert_true(variants[name])
    if "overtime" in name:
        assert findings(variants[name]) == {("repaired", "overtime without a shot")}


def test_a_clock_in_whole_minutes_is_doubtful():
    season = helpers.read_season(
        PLAYS.assign(MARKERTIME=CLOCK.str.replace(r"..$", "00", regex=True))
    )
    assert ("doubtful", "clock in whole minutes") in findings(season)
    assert season.box.set_index("player")["plus_minus"].to_dict() == {
        name: plus_minus for name, (_, plus_minus) in GAME.truth().items()
    }


def test_a_log_with_no_end_is_whole_only_if_it_reaches_the_final_score(tmp_path):
    plays = with_clock((PLAYS["MINUTE"] == 50) & IS_TIMED, "00:18").iloc[:-1]
    home, away = GAME.score
    games = []
    for more_points, is_over in [(0, True), (2, True), (0, False)]:
        header = {"Date": "08/12/2022", "ScoreA": home + more_points, "ScoreB": away, **CODES}
        header["GameTime"] = "50:00" if is_over else "49:42"
        box = BOX.assign(Points=[home + more_points, away, *[0] * 14])
        box.loc[0, "Minutes"] = club_game.minutes(GAME.seconds[0] - 180 * (not is_over))
        games += [{"plays": plays, "header": pd.DataFrame([header])}, {"plays": plays, "box": box}]
    season = read_games(tmp_path, games)
    totals = season.stints.groupby("game_id")[["home_points", "away_points", "seconds"]].sum()
    assert totals.T.to_dict("list") == {game: [home, away, 3000] for game in ("2022_1", "2022_2")}
    assert season.quality.query("status == 'left out'")["issue"].tolist() == ["log stops early"] * 4


def test_a_game_with_absurd_minutes_does_not_spill_into_another(tmp_path):
    absurd = PLAYS.assign(Gamecode=99, MINUTE=PLAYS["MINUTE"].mask(PLAYS["PERIOD"] == 2, 999))
    assert_true(read_tables(tmp_path, pd.concat([absurd, PLAYS])))
