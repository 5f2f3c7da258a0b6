"""Simulated games against exact expectation, and against the rules."""

from dataclasses import replace

import numpy as np
import pytest

import helpers
from helpers import Game
from helpers.fatigue import (
    Schedule,
    expected_by_minute,
    expected_total,
    play,
    random_roster,
    simulate_games,
)


def test_simulation_agrees_with_exact_expectation():
    roster = random_roster(6, seed=2)
    game = Game(
        periods=4,
        minutes=4,
        max_swaps=2,
        on_court=4,
        timeouts={2: 0.5},
        defense_mix={"full_court": 1, "zone": 2},
    )
    # The lineup moves along the roster by one player every two minutes.
    opening = np.arange(6) < 4
    fixed = Schedule(np.column_stack([np.roll(opening, -(minute // 2)) for minute in range(16)]))
    for plan in (helpers.solve_game(roster, game), helpers.solve_discounted(roster, 4), fixed):
        minutes = simulate_games(roster, game, plan, games=20_000).values.sum(2)
        error = minutes.std(0) / np.sqrt(len(minutes))
        gap = np.abs(minutes.mean(0) - expected_by_minute(roster, game, plan))
        assert (gap <= 4 * error + 1e-9).all()


def test_policies_meet_the_same_defenses_and_keep_the_rules():
    roster = replace(random_roster(6), positions=("G", "G", "G/F", "F", "C", "C"))
    game = Game(periods=2, minutes=5, on_court=3, positions={"G": (1, 1), "C": (1, 1)})
    best = helpers.solve_game(roster, game)
    greedy = helpers.solve_discounted(roster, 3, discount=0, lineups=game.allowed_lineups(roster))
    played = simulate_games(roster, game, best, 300, seed=5)
    assert (played.defenses == simulate_games(roster, game, greedy, 300, seed=5).defenses).all()

    centers = played.on_court[..., 4:].sum(axis=-1)
    pure_guards = played.on_court[..., :2].sum(axis=-1)
    assert (centers == 1).all()
    assert (pure_guards <= 1).all()

    entering = played.on_court[:, 1:] & ~played.on_court[:, :-1]
    most_changes = entering.sum(axis=-1).max(axis=0)
    halftime = 4  # the change after the fifth minute
    assert np.delete(most_changes, halftime).max() == 1
    assert most_changes[halftime] > 1
    with pytest.raises(ValueError, match="forbids"):
        simulate_games(roster, game, helpers.solve_discounted(roster, 3))


def test_listed_lineups_may_name_players_as_a_user_would():
    roster = replace(random_roster(3), names=("Ada Stone", "Bea Field", "Cy Brook"))
    game = Game(periods=1, minutes=4, on_court=2, lineups=[["Stone", "Field"], ["Stone", "Brook"]])
    best = helpers.solve_game(roster, game)
    assert expected_total(roster, game, best) == pytest.approx(best.expected_total)


def test_a_plan_for_another_team_or_game_is_refused():
    roster = random_roster(6)
    policy = helpers.solve_discounted(roster)
    with pytest.raises(ValueError, match="other players"):
        expected_total(random_roster(7), Game(), policy)
    with pytest.raises(ValueError, match="5 on court, and the game 4"):
        expected_total(roster, Game(on_court=4), policy)
    with pytest.raises(ValueError, match="6 players by 40 minutes"):
        expected_total(roster, Game(), Schedule(np.ones((6, 20), bool)))


def test_a_shared_draw_moves_like_players_together_and_leaves_their_chances_alone():
    roster = random_roster(6)
    twins = replace(roster, exhaustion=np.full((6, 4), 5.0), recovery=np.full(6, 30.0))
    game = Game(periods=2, minutes=4)
    first_five = Schedule(np.column_stack([np.arange(6) < 5] * game.length))
    together = simulate_games(twins, game, first_five, games=20_000, shared_draw="same")
    apart = simulate_games(twins, game, first_five, games=20_000)
    assert (together.levels[..., 0] == together.levels[..., 4]).all()
    assert (apart.levels[..., 0] != apart.levels[..., 4]).any()
    error = together.totals.std() / np.sqrt(20_000)
    exact = expected_total(twins, game, first_five)
    assert together.totals.mean() == pytest.approx(exact, abs=4 * error)


def test_a_policy_too_large_to_tabulate_plays_the_same_games(monkeypatch):
    roster = random_roster(6)
    policy = helpers.solve_discounted(roster)
    from_the_table = simulate_games(roster, Game(), policy, games=50)
    monkeypatch.setattr(play, "LARGE_STATES", 0)
    assert (simulate_games(roster, Game(), policy, 50).on_court == from_the_table.on_court).all()
