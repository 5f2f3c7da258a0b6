"""Each kind of fault in a log, on an invented game whose true minutes are known."""

import random

import pandas as pd
import pytest

import helpers
from helpers.playbyplay.schema import Season
from tests.playbyplay.examples import (
    AFTER_SWAP,
    FULL,
    GAME,
    SILENT,
    SWAP,
    SWAPPED,
    V2,
    findings,
    read_variations,
    seconds_played,
)
from tests.playbyplay.invented_logs import Play, edited, random_game, v2, v3


def scores(change):
    log = v2(GAME)
    away, home = (log["SCORE"].str.split(" - ").str[i].astype(float) for i in (0, 1))
    text = away.astype("Int64").astype("str") + " - " + change(home).astype("Int64").astype("str")
    return log.assign(SCORE=text)


def late(log, row):
    return pd.concat([log.drop(row), log.loc[[row]]])


CASES = {
    "clean": (v2(SWAPPED), AFTER_SWAP, set()),
    "unlogged change between periods": (
        v2([p._replace(player=7) if (p.period, p.player) == (3, 0) else p for p in GAME]),
        FULL | {0: 2160, 7: 720},
        set(),
    ),
    "in and out at one time": (
        v2(edited(GAME, [SWAP, Play(2, 400, "sub", 5, 0)])),
        FULL,
        set(),
    ),
    "out before in at one time": (
        v2(edited(SWAPPED, [Play(2, 400, "sub", 6, 5), SWAP._replace(enters=6)], SWAP.__eq__)),
        AFTER_SWAP,
        {("repaired", "substitutions out of order")},
    ),
    "added late": (
        late(v2(SWAPPED), SWAPPED.index(SWAP)),
        AFTER_SWAP,
        {("repaired", "events out of order")},
    ),
    "numbered out of order": (v2(SWAPPED).assign(EVENTNUM=lambda t: -t.index), AFTER_SWAP, set()),
    "shuffled": (
        v2(SWAPPED).sample(frac=1, random_state=0),
        AFTER_SWAP,
        {("repaired", "events out of order")},
    ),
    "last to first": (v2(SWAPPED)[::-1], AFTER_SWAP, {("repaired", "events listed last to first")}),
    "missing substitution": (
        v2(edited(SWAPPED, [Play(2, 400, "foul", 0)], SWAP.__eq__)),
        None,
        {("guessed", "substitution missing")},
    ),
    "phantom substitution": (
        v2(edited(GAME, [SWAP, Play(2, 300, "miss", 0)])),
        FULL,
        {("repaired", "phantom substitution")},
    ),
    "substitution logged twice": (
        v2(edited(SWAPPED, [SWAP._replace(clock=390)])),
        AFTER_SWAP,
        {("repaired", "phantom substitution")},
    ),
    "wrong player named as leaving": (
        v2(edited(SWAPPED, [SWAP._replace(player=7)], SWAP.__eq__)),
        AFTER_SWAP,
        {("guessed", "wrong name in a substitution")},
    ),
    "stray name": (
        v2(edited(GAME, [Play(2, 400, "miss", 7)])),
        FULL,
        {("guessed", "play by a player on the bench")},
    ),
    "technical on the bench": (
        v2(edited(GAME, [Play(2, 400, "technical", 7), Play(2, 400, "ejection", 7)])),
        FULL,
        set(),
    ),
    "silent period": (v2(SILENT), AFTER_SWAP, {("guessed", "player with no event in the period")}),
    "blank scores": (v2(GAME).assign(SCORE=None), FULL, set()),
    "score goes down": (
        scores(lambda home: home.mask(home.index == 26, 0)),
        FULL,
        {("repaired", "score column is off")},
    ),
    "score starts above zero": (
        scores(lambda home: home + 7),
        FULL,
        {("repaired", "score column is off")},
    ),
    "present twice, unnumbered": (
        pd.concat([v2(GAME)] * 2).drop(columns="EVENTNUM"),
        FULL,
        {("repaired", "events present twice")},
    ),
    "present twice": (pd.concat([v2(GAME)] * 2), FULL, {("repaired", "events present twice")}),
}


@pytest.fixture(scope="module")
def all_cases():
    logs = [log.assign(GAME_ID=name) for name, (log, _, _) in CASES.items()]
    return read_variations(pd.concat(logs))


@pytest.mark.parametrize("name", CASES)
def test_fault_is_mended_and_reported(all_cases, name):
    _, seconds, expected = CASES[name]
    stints = all_cases.stints[all_cases.stints["game_id"] == name]
    quality = all_cases.quality[all_cases.quality["game_id"] == name]
    assert findings(Season(stints, quality, None, None)) == expected
    if seconds:
        assert seconds_played(stints) == seconds
    else:
        assert 300 <= seconds_played(stints)[5] <= 400
        assert seconds_played(stints)[0] + seconds_played(stints)[5] == 2880
    assert stints["away_points"].sum() == 40
    assert stints["home_points"].sum() == 44


@pytest.mark.parametrize("as_v3", [False, True])
def test_a_damaged_game_is_either_whole_or_reported(as_v3):
    def log_of(plays, game):
        return pd.DataFrame(v3(plays)).assign(gameId=game) if as_v3 else v2(plays, game)

    rng = random.Random(as_v3)
    logs = {"sound": log_of(GAME, "sound")}
    for seed, faults in enumerate([1, 4, 30] * 4):
        log = log_of(random_game(seed)[0], f"game {seed}").astype(object)
        for _ in range(faults):
            row = rng.randrange(len(log))
            other = rng.randrange(len(log))
            column = rng.choice([i for i, c in enumerate(log) if c not in ("gameId", "GAME_ID")])
            log.iat[row, column] = rng.choice([None, "?", log.iat[other, column]])
            log = log.drop(log.index[other])
        logs[f"game {seed}"] = log

    season = read_variations(pd.concat(logs.values()))
    seconds = season.stints.groupby("game_id")["seconds"].sum()
    lost = season.quality.loc[season.quality["status"] == "left out", "game_id"]
    assert {*seconds.index, *lost.dropna()} == set(logs)
    assert (seconds.round(2) == 2880).all()
    assert seconds_played(season.take("sound")) == FULL


def test_a_list_of_tables_is_refused():
    with pytest.raises(ValueError, match="one path or DataFrame"):
        helpers.read_season([V2])


def test_events_name_their_players_even_where_the_log_gave_only_text():
    events = helpers.read_season(pd.DataFrame(v3(SWAPPED))).events
    swaps = events[events["kind"] == "substitution"]
    assert swaps[["id_1", "id_2"]].to_numpy().tolist() == [["100", "105"]]
