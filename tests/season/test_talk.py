import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import box_score
from helpers.season import count_votes, find_spells, fit_talk, playing_times
from tests.season.invented_games import GAME_SECONDS, TWO_GAMES, league_spells, league_stints


@pytest.fixture(scope="module")
def model():
    return fit_talk(league_spells())


def test_a_subset_of_games_fits_as_if_the_rest_were_never_read():
    stints = league_stints()
    spells = league_spells()
    subset = spells.during(spells.games["date"] < "2015-01-15")
    read_alone = find_spells(stints[stints["date"] < "2015-01-15"])
    games = (["Alder", "Elm"], ["Birch", "Cedar"])
    pd.testing.assert_frame_equal(
        fit_talk(subset).predict(*games), fit_talk(read_alone).predict(*games)
    )


def test_a_team_not_yet_seen_scores_nothing():
    spells = league_spells()
    first_game = spells.during(spells.games.index == 0)
    idle = spells.units.teams.difference(first_game.games.loc[0, ["home", "away"]])
    model = fit_talk(first_game)
    assert not model.scores(idle, 5).any()
    assert not model.without(f"{idle[0]} 1").scores(idle, 5).any()


def test_predict_counts_every_pair_of_runs_and_the_vote_agrees(model):
    alder, birch = model.scores(["Alder", "Birch"], 2000)
    p = (alder[:, None] > birch).mean()
    forecast = model.predict(["Alder", "Birch", "Alder"], ["Birch", "Alder", "Alder"])
    assert list(forecast["p_home"]) == pytest.approx([p, 1 - p, 0.5])
    assert model.vote(["Alder"], ["Birch"], 20_000)["p_home"].item() == pytest.approx(p, abs=0.04)


def test_one_game_needs_no_list(model):
    assert len(model.vote("Alder", "Birch")) == 1
    assert len(model.predict("Alder", "Birch")) == 1


def test_players_who_are_out_never_play_and_other_teams_are_untouched(model):
    units = model.chain.units
    before = model.chain.expected_seconds()
    after = model.without("alder 1", "Alder 2", " BIRCH 3").chain.expected_seconds()
    assert units.by_player(after)[["Alder 1", "Alder 2", "Birch 3"]].sum() == 0
    assert np.bincount(units.team, after) == pytest.approx(GAME_SECONDS)
    assert after[units.of("Elm")] == pytest.approx(before[units.of("Elm")])


def test_the_real_seconds_a_game_give_back_the_real_season():
    spells = league_spells()
    games = spells.records()["games"].to_numpy()
    assert len(set(games)) > 1  # so that using another team's count would show
    tables = playing_times(spells, spells.total(spells.seconds) / games[spells.units.team])
    box = box_score(league_stints()).groupby("player")["seconds"].sum()
    assert tables["players"]["true"].to_dict() == pytest.approx((box / 60).to_dict())
    for table in tables.values():
        assert list(table["simulated"]) == pytest.approx(list(table["true"]))


def test_two_players_of_one_name_need_an_id():
    model = fit_talk(find_spells(TWO_GAMES.replace("Zoë G.", "Zoë E.")))
    with pytest.raises(ValueError, match=r"id e\); .* id g\). Give the id"):
        model.without("Zoë E.")
    assert model.without("g").chain.seconds[2] == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda spells: fit_talk(spells).without("Zoë A."), "No lineup is left for Ash"),
        (lambda spells: fit_talk(spells).without("Zoey A"), "Did you mean Zoë A."),
        (lambda spells: fit_talk(spells).predict(["Ash"], ["Oak"]), "Unknown team 'Oak'"),
        (lambda spells: fit_talk(spells).predict(["Ash"], ["Yew", "Ash", "Yew"]), "as many"),
        (lambda spells: fit_talk(spells).scores("Ash", 0), "runs must be"),
        (lambda spells: fit_talk(spells, -1), "above zero"),
        (lambda spells: fit_talk(spells, np.nan), "above zero"),
        (lambda spells: fit_talk(spells, dead_ends="wrap"), "dead_ends must be"),
        (lambda spells: fit_talk(spells, last_spell="half"), "last_spell must be"),
        (lambda spells: fit_talk(spells.during([False, False])), "no games"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(find_spells(TWO_GAMES))


def test_votes_drawn_from_a_pool_vary_as_fresh_votes_do(model):
    home = ["Elm", "Alder"]
    away = ["Birch", "Elm"]
    pooled = [count_votes(margins) for margins in model.repeated_margins(home, away, 400)]
    fresh = model.vote(home * 400, away * 400, seed=5)
    for game in (0, 1):
        for column in ("p_home", "margin"):
            drawn = [vote.at[game, column] for vote in pooled]
            assert stats.ks_2samp(drawn, fresh[column][game::2], method="asymp").pvalue > 0.001
