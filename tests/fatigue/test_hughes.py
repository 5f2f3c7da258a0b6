"""The dissertation's printed tables, and what is built from them."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from helpers import Game, solve_discounted
from helpers.fatigue import expected_by_minute, expected_total, hughes, settle_ties, simulate_games
from helpers.tables import printed_table


def test_the_roster_rounds_to_table_7():
    np.testing.assert_allclose(hughes.division_one_roster().values, hughes.table(7), atol=5e-4)


@pytest.mark.parametrize("number", [9, 11, 13, 19])
def test_printed_recovery_is_the_mean_of_four_tests(number):
    times = hughes.table(number)
    mean = times.filter(like="recovery_").mean(axis=1)
    np.testing.assert_allclose(mean, times["recovery"], atol=0.0051)


def test_variant_2_deals_variant_1s_fitness_to_other_players():
    first = hughes.toy_roster(1)
    second = hughes.toy_roster(2)
    np.testing.assert_array_equal(first.select("312").exhaustion, second.exhaustion)
    np.testing.assert_array_equal(first.select("231").recovery, second.recovery)
    assert second.values[:, 2].tolist() == [5, 4, 1]


def test_the_rotation_gives_the_minutes_of_table_5():
    on_court = hughes.rotation(Game()).on_court
    assert on_court.sum(1).tolist() == hughes.table(5)["minutes"].sort_index().tolist()
    assert (on_court.sum(0) == 5).all()


@pytest.mark.parametrize("game", [Game(), Game(periods=4, minutes=10)])
def test_the_rotation_starts_again_at_halftime_only(game):
    half = hughes.rotation(Game(periods=1)).on_court
    np.testing.assert_array_equal(hughes.rotation(game).on_court, np.tile(half, 2))


def test_a_game_with_no_halftime_never_starts_the_rotation_again():
    on_court = hughes.rotation(Game(periods=3, minutes=10)).on_court
    np.testing.assert_array_equal(on_court[:, 8:], on_court[:, :-8])


def test_a_half_of_the_rotation_has_its_reference_value():
    game = Game(periods=1)
    minutes = expected_by_minute(hughes.division_one_roster(), game, hughes.rotation(game))
    assert minutes.sum() == pytest.approx(35.2971, abs=5e-5)


def test_the_rotation_refuses_other_team_sizes():
    with pytest.raises(ValueError, match="five on court"):
        hughes.rotation(Game(on_court=2))


@pytest.mark.parametrize(("variant", "number"), [(1, 17), (2, 20)])
def test_toy_policies_are_the_printed_ones(variant, number):
    roster = hughes.toy_roster(variant)
    printed = hughes.printed_policies(number)
    adp = solve_discounted(roster, 2, shared_defense=False)
    greedy = settle_ties(solve_discounted(roster, 2, discount=0), printed)
    assert hughes.actions(adp, printed).tolist() == printed["ADP"].tolist()
    assert hughes.actions(greedy, printed).tolist() == printed["Greedy"].tolist()


def test_settling_ties_cannot_make_greedy_play_a_worse_lineup():
    greedy = solve_discounted(hughes.toy_roster(1), 2, discount=0)
    wrong = pd.DataFrame([{"on_court": "2 3", "levels": "HHL", "Greedy": "Do nothing"}])
    assert hughes.actions(settle_ties(greedy, wrong), wrong).tolist() == ["Swap 1 and 3"]


def test_an_action_names_its_players_in_either_direction():
    assert hughes.lineup_after("2 3", "Swap 1 and 3") == ["1", "2"]
    assert hughes.lineup_after("1 3", "Swap 2 and 3") == ["1", "2"]
    assert hughes.lineup_after("2 3", "Do nothing") == ["2", "3"]


def test_the_best_stored_set_gives_table_22_and_its_stored_totals():
    roster = hughes.division_one_roster()
    printed = hughes.printed_policies(22)
    best = hughes.inferred_sets().iloc[0]
    for name, discount in {"ADP": 0.9, "Greedy": 0}.items():
        policy = solve_discounted(
            roster, discount=discount, lineups=best["lineups"].split(), shared_defense=False
        )
        assert hughes.actions(policy, printed).tolist() == printed[name].tolist()
        total = expected_total(roster, Game(break_swaps=1), policy)
        assert total == pytest.approx(best[name], abs=0.005)


def test_greedy_plays_the_minutes_that_the_text_gives_whichever_stored_lineups_it_may_use():
    roster = hughes.division_one_roster()
    in_any_set = set(hughes.inferred_sets()["lineups"].str.split().explode())
    greedy = solve_discounted(roster, discount=0, lineups=in_any_set)
    minutes = simulate_games(roster, Game(break_swaps=1), greedy, games=50).on_court.sum(axis=1)
    printed = printed_table("hughes_figures41_44", dtype={"player": str}).query("figure == 42")
    assert (minutes[:, roster.indices(printed["player"])] == printed["minutes"].to_numpy()).all()


def test_gains_are_percents_of_the_rival_and_are_taken_study_by_study():
    rows = pd.MultiIndex.from_product([range(2), range(11)], names=["study", "game"])
    totals = pd.DataFrame({"ADP": np.arange(100, 122), "Greedy": 100, "Rotation": 50}, rows)
    statistics = hughes.gain_statistics(totals)
    assert list(statistics) == list(hughes.GAIN_FIGURES)
    assert statistics["Greedy"].round(9).to_numpy().tolist() == [[0, 2, 10], [11, 13, 21]]
    assert statistics["Rotation", hughes.LEAST].tolist() == pytest.approx([100, 122])


@pytest.mark.parametrize("discount", [0, 0.9])
def test_toy_games_with_one_draw_for_all_average_to_the_exact_total_of_that_rule(discount):
    roster = hughes.toy_roster(2)
    policy = solve_discounted(roster, 2, discount, shared_defense=False)
    game = Game(periods=1, minutes=40, on_court=2)
    games = simulate_games(roster, game, policy, 8000, shared_draw="opposite")
    totals = pd.Series(games.values[:, 1:].sum(axis=(1, 2)))
    assert abs(totals.mean() - one_draw_total(roster, policy)) < 4 * totals.sem()


def one_draw_total(roster, policy):
    """The expected total of minutes 2 to 40, from a matrix built on a fine grid of draws."""
    draws = (np.arange(2000) + 0.5) / 2000
    model = policy.model
    moves = np.zeros((3, 27, 3, 27))
    for lineup, pattern, defense in product(range(3), range(27), range(4)):
        chosen = policy.table[lineup, pattern]
        after = []
        for player, level in enumerate(np.unravel_index(pattern, (3, 3, 3))):
            if model.lineups[chosen, player]:
                row = roster.decay_matrices[defense, player, level]
                after.append(np.searchsorted(row.cumsum(), draws))
            else:
                row = roster.recovery_matrices[player, level]
                after.append(2 - np.searchsorted(row[::-1].cumsum(), draws))
        patterns = np.ravel_multi_index(after, (3, 3, 3))
        moves[lineup, pattern, chosen] += np.bincount(patterns, minlength=27) / len(draws) / 4
    rewards = model.reward()[policy.table, np.arange(27)].ravel()
    chances = np.eye(81)[0]
    total = 0
    for _minute in range(2, 41):
        chances = chances @ moves.reshape(81, 81)
        total += chances @ rewards
    return total
