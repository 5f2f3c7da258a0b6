"""The user's corrections to who was on court."""

import pandas as pd
import pytest

import helpers
from tests.playbyplay.club_game import NAMES, Game, fiba, lines_of, write
from tests.playbyplay.examples import AFTER_SWAP, SILENT, SWAP, SWAPPED, findings, seconds_played
from tests.playbyplay.invented_logs import edited, v2


def test_an_override_settles_a_guess_and_a_bad_one_is_named(tmp_path):
    file = tmp_path / "overrides.csv"
    header = "Game ID;Period;Team;Clock;Player 1;Player 2;Player 3;Player 4;Player 5\n"
    five = "ann ash;Jalen Fir;102;Di Dogan;Ed Elm Jr."
    file.write_text(f"{header}22200001;4;aaa;;{five}\n")
    season = helpers.read_season(v2(SILENT), overrides=file)
    assert seconds_played(season.stints) == AFTER_SWAP | {1: 2160, 5: 1120}
    assert findings(season) == {("repaired", "override")}
    for row, problem in [
        (f"22200001;4;CCC;;{five}", "row 2, column Team"),
        (f"22200001;7;AAA;;{five}", "row 2, column Period"),
        (f"22200009;4;AAA;;{five}", "row 2, column Game ID"),
        (f"22200001;4;AAA;;{five.replace('102', '108')}", "row 2, column Player 3"),
    ]:
        file.write_text(f"{header}{row}\n")
        with pytest.raises(ValueError, match=problem):
            helpers.read_season(v2(SILENT), overrides=file)


def test_an_override_times_a_missing_substitution():
    five = {f"player_{n}": 100 + n for n in range(1, 6)}
    pin = pd.DataFrame(
        [{"game_id": "22200001", "period": 2, "team": "AAA", "clock": "6:40"} | five]
    )
    stints = helpers.read_stints(v2(edited(SWAPPED, drop=SWAP.__eq__)), overrides=pin)
    assert seconds_played(stints) == AFTER_SWAP


def test_an_override_may_name_a_player_whom_only_the_box_score_has(tmp_path):
    game = Game(2)
    document = fiba(game)
    document["tm"]["1"]["pl"]["9"] = {"firstName": "Zoe", "familyName": "Yew", "sMinutes": "0:00"}
    write(tmp_path / "101.json", document)
    five = {f"player_{slot}": name for slot, name in enumerate([*NAMES[:4], "Z. Yew"], 1)}
    row = pd.DataFrame([{"game_id": 101, "period": 4, "team": "AAA", "clock": "0:10"} | five])
    seconds, _ = lines_of(helpers.read_season(tmp_path, overrides=row))["Zoe Yew"]
    assert seconds == 10
