"""How many points each play scored, and which lineups they count for."""

import pandas as pd
import pytest

import helpers
from tests.playbyplay.examples import GAME, SWAP, SWAPPED, V2, box_lines, findings, read_variations
from tests.playbyplay.invented_logs import Play, edited, plain_game, v2, v3


def test_final_score_overrules_plays_that_miss_it():
    basket = Play(2, 400, "two", 0)
    free = Play(3, 400, "free", 8)
    lost = edited(GAME, [basket])
    unscored = v2(GAME)
    unscored.loc[GAME.index(Play(3, 20, "miss", 0)) - 0.5] = v2([free]).iloc[0].drop("SCORE")
    logs = [v2(lost, "lost").drop(lost.index(basket)), unscored.sort_index().assign(GAME_ID="more")]
    season = read_variations(pd.concat(logs))
    points = season.stints.groupby(["game_id", "period"])[["home_points", "away_points"]].sum()
    assert points.loc["lost", "home_points"].tolist() == [11, 13, 11, 11]
    assert points.loc["more", "away_points"].tolist() == [10, 10, 10, 10]
    assert findings(season) == {("guessed", "plays miss the final score")}


def test_free_throws_follow_the_rule_of_their_season():
    foul = Play(2, 400, "foul", 0)
    free = Play(2, 400, "free", 8)
    technical = [Play(2, 400, "technical", 1), SWAP, Play(2, 400, "technical free", 8)]
    moments = {
        "0022300001": [foul, free, SWAP, free],
        "0022300002": [foul, SWAP, Play(2, 400, "violation", 1), free],
        "0021600002": [foul, SWAP, Play(2, 400, "violation", 1), free],
        "0021600003": [foul, Play(2, 400, "ejection", 0), SWAP, free],
        "0021600004": technical,
        "0021400004": technical,
    }
    log = pd.concat(v2(edited(SWAPPED, plays, SWAP.__eq__), g) for g, plays in moments.items())

    def against_the_substitute(**options):
        box = helpers.box_score(helpers.read_stints(log, **options)).query("player_id == '105'")
        return (-box.set_index("game_id")["plus_minus"][list(moments)]).tolist()

    assert against_the_substitute() == [0, 0, 1, 1, 0, 1]
    assert against_the_substitute(free_throws="substitution") == [1] * 6


def test_a_log_that_has_lost_its_first_baskets_is_doubted():
    with pytest.warns(UserWarning, match="first plays may be missing"):
        helpers.read_stints(V2[V2.index > V2["SCORE"].first_valid_index()])


@pytest.mark.parametrize("form", ["v2", "v3"])
def test_a_bench_technicals_free_throw_counts_for_those_on_court_at_it(form):
    moment = [Play(1, 300, "foul", 1), Play(1, 300, "sub", 0, 5), Play(1, 300, "technical", 7)]
    moment += [Play(1, 300, "technical free", 8), Play(1, 290, "sub", 5, 0)]
    plays = edited(plain_game(), moment)
    if form == "v2":
        log = v2(plays).replace({"EVENTMSGACTIONTYPE": {11: 33}})
    else:
        log = pd.DataFrame(v3(plays)).replace({"subType": {"technical": "Bench"}})
    found = box_lines(log)
    assert (found["105"], found["100"]) == ((10, -1), (2870, 4))


@pytest.mark.parametrize("says_so", [True, False])
def test_one_free_throw_can_be_worth_two(says_so):
    log = v2(edited(plain_game(), [Play(1, 719, "two", 8)]))
    log.loc[1, ["EVENTMSGTYPE", "VISITORDESCRIPTION"]] = 3, "Ivy Free Throw" + " 2PT" * says_so
    totals = helpers.read_season(log).stints.filter(like="away_").sum(numeric_only=True)
    assert totals[["away_points", "away_frees_made", "away_threes_tried"]].tolist() == [42, 1, 0]
