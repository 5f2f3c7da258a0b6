"""Who is on court, where the log is silent or contradicts itself. `test_read` has more faults."""

import copy
import random

import pandas as pd
import pytest

import helpers
from tests.playbyplay.club_game import Game, fiba, lines_of, minutes, write
from tests.playbyplay.examples import (
    AFTER_SWAP,
    FULL,
    GAME,
    SILENT,
    SWAPPED,
    findings,
    seconds_played,
)
from tests.playbyplay.invented_logs import NAMES, Play, edited, plain_game, random_game, v2


def read_each(logs, **options):
    """The season of each game in V2's format, from one reading of them all."""
    ids = [f"002220000{number}" for number in range(len(logs))]
    season = helpers.read_season(pd.concat(map(v2, logs, ids)), **options)
    return [season.take(game) for game in ids]


def test_a_lost_substitution_moves_under_a_minute():
    logs, truths = zip(*map(random_game, range(4)), strict=True)
    rng = random.Random(0)
    lost = [rng.choice([p for p in log if p.kind == "sub" and 120 < p.clock < 600]) for log in logs]
    seasons = read_each([edited(log, drop=sub.__eq__) for log, sub in zip(logs, lost, strict=True)])
    for season, truth in zip(seasons, truths, strict=True):
        found = seconds_played(season)
        assert max(abs(found.get(player, 0) - truth[player][0]) for player in truth) <= 60
        assert findings(season)


def test_a_period_that_names_few_players_and_contradicts_itself_is_mended():
    def naming(few):
        plays = [
            play._replace(player=play.player % few)
            if play.period == 4 and play.player in range(8)
            else play
            for play in GAME
        ]
        return edited(plays, add=[Play(4, 1, "sub", 0, 0)])

    for season in read_each([naming(few) for few in (1, 2, 3)]):
        assert seconds_played(season) == FULL


CLUB_GAME = Game(3)


def read_fiba(document, folder):
    return helpers.read_season(write(folder / "1.json", document))


def without_minutes(document):
    document = copy.deepcopy(document)
    for team in document["tm"].values():
        for player in team["pl"].values():
            del player["sMinutes"]
    return document


def test_a_team_whose_plays_name_nobody_is_followed_with_no_guess(tmp_path):
    document = without_minutes(fiba(CLUB_GAME))
    for play in document["pbp"]:
        if play["tno"] == 1 and play["actionType"] != "substitution":
            play["pno"] = 0
    season = read_fiba(document, tmp_path)
    assert lines_of(season) == CLUB_GAME.truth()
    assert not findings(season)


def test_the_halves_of_a_substitution_may_be_seconds_apart(tmp_path):
    game = copy.deepcopy(CLUB_GAME)
    at = next(at for at, row in enumerate(game.rows) if row[2] == "out")
    period, clock, *rest = game.rows[at]
    game.rows[at] = (period, clock + 3, *rest)
    season = read_fiba(fiba(game), tmp_path)
    assert lines_of(season) == CLUB_GAME.truth()
    assert "guessed" not in set(season.quality["status"])


@pytest.mark.parametrize("period", [2, 4])
def test_changes_between_periods_that_were_not_logged_are_found_from_the_plays(period, tmp_path):
    document = fiba(CLUB_GAME)
    opening = (period, minutes(600))
    document["pbp"] = [play for play in document["pbp"] if (play["period"], play["gt"]) != opening]
    assert lines_of(read_fiba(document, tmp_path)) == CLUB_GAME.truth()


QUARTER = 720


def read_late_substitution(official_seconds):
    """Player 5 replaced player 0 at a foul with 400 s left. The log has it 200 s later."""
    added = [Play(1, 400, "foul", 8), Play(1, 300, "miss", 5), Play(1, 200, "sub", 0, 5)]
    plays = edited(plain_game(), added, drop=lambda play: play[:4] == (1, 20, "miss", 0))
    seconds = {"105": official_seconds, "100": 4 * QUARTER - official_seconds}
    lines = pd.DataFrame({"player_id": list(seconds), "seconds": list(seconds.values())})
    return helpers.read_season(v2(plays), box_scores=lines.assign(game_id="0022200001", team="AAA"))


@pytest.mark.parametrize(
    ("official", "ours", "issue"),
    [
        (400, 400, "substitution logged late"),
        (200, 200, "play by a player on the bench"),
        (600, 200, "play by a player on the bench"),
    ],
)
def test_the_box_score_settles_a_play_from_the_bench(official, ours, issue):
    season = read_late_substitution(official)
    assert season.box.set_index("player_id").at["105", "seconds"] == ours
    assert season.quality.query("status == 'guessed'")["issue"].tolist() == [issue]
    assert "repaired" not in set(season.quality["status"])


def test_a_guess_warns_and_a_box_score_settles_it():
    with pytest.warns(UserWarning, match="game_id 0022200001, period 4, team AAA"):
        helpers.read_stints(v2(SILENT))
    truth = AFTER_SWAP | {1: 2160, 7: 720}
    box = pd.DataFrame(
        {"GAME_ID": 22200001, "TEAM_ABBREVIATION": "AAA" if p < 8 else "BBB", "PLAYER_ID": 100 + p}
        | {"PLAYER_NAME": NAMES[p], "MIN": f"{seconds // 60}:{seconds % 60:02}"}
        for p, seconds in truth.items()
    )
    season = helpers.read_season(v2(SILENT), box_scores=box)
    assert seconds_played(season.stints) == truth
    assert findings(season) == {("inferred", "player with no event in the period")}
    unsettled = helpers.read_season(v2(SWAPPED), box_scores=box)
    assert findings(unsettled) == {("doubtful", "minutes differ from box score")}


def test_a_player_who_has_fouled_out_or_been_ejected_is_not_the_guess():
    logs = [
        edited(SILENT, [Play(3, clock, kind, 1) for clock, kind in enumerate(kinds, 1)])
        for kinds in (["ejection"], 6 * ["foul"], 5 * ["foul"])
    ]
    ejected, fouled_out, still_in = map(seconds_played, read_each(logs))
    assert ejected == fouled_out == AFTER_SWAP | {1: 2160, 5: 1120}
    assert still_in == AFTER_SWAP


def test_a_game_in_which_five_cannot_be_found_is_left_out_with_advice():
    four = [play for play in GAME if play.player != 4]
    season = helpers.read_season(pd.concat([v2(four, "short"), v2(SWAPPED, "whole")]))
    assert season.games["game_id"].tolist() == ["whole"]
    assert ("left out", "five players not found") in findings(season)
    with pytest.raises(ValueError, match="five players not found: name them in an overrides file"):
        helpers.read_season(v2(four))
