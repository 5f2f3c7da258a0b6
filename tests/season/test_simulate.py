import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from helpers.season import (
    DEAD_ENDS,
    STARTERS,
    TALKS_READING,
    fit_talk,
    simulate_paths,
    simulate_seconds,
)
from helpers.season.simulate import simulate_scores
from tests.season.invented_games import GAME_SECONDS, A, B, C, D, league_spells, spells_of

UNITS_OF_A_GAME = st.lists(st.sampled_from([A, B, C, D]), min_size=1, max_size=6)


def alarm_clock_game(rates, starts, game_seconds, rng):
    """(units,) seconds in one game, from one team's dense rate matrix, by the talk's own loop."""
    seconds = np.zeros(len(rates))
    clock = 0.0
    unit = rng.choice(len(rates), p=starts)
    while clock < game_seconds:
        successors = np.flatnonzero(rates[unit] > 0).tolist()
        alarms = {other: rng.exponential(1 / rates[unit, other]) for other in successors}
        first_to_ring = min(alarms, key=alarms.__getitem__, default=unit)
        wait = alarms.get(first_to_ring, np.inf)
        seconds[unit] += min(wait, game_seconds - clock)
        clock += wait
        unit = first_to_ring
    return seconds


@pytest.mark.parametrize("dead_ends", ["restart", "absorb", "step back"])
def test_both_simulators_agree_with_each_other_and_the_exact_mean(dead_ends):
    model = fit_talk(league_spells(), 1e6, dead_ends)
    chain = model.chain
    own = chain.units.of("Elm")
    rates = chain.rates[own][:, own].toarray()
    rng = np.random.default_rng(0)
    games = [alarm_clock_game(rates, chain.starts[own], GAME_SECONDS, rng) for _ in range(1000)]
    slow = games @ model.beta[own]
    [fast] = model.scores("Elm", 40_000)
    exact_mean = chain.expected_seconds()[own] @ model.beta[own]
    assert stats.ks_2samp(slow, fast).pvalue > 0.001
    assert abs(fast.mean() - exact_mean) < 4 * stats.sem(fast)


def step_back_game(counts, alpha, unit, rng):
    """Each unit's seconds in a game under the authors' rules, straight from the counts."""
    seconds = np.zeros(len(counts))
    while seconds.sum() < GAME_SECONDS:
        if not counts[unit].any():
            arrivals = counts[:, unit]
            unit = rng.choice(len(counts), p=arrivals / arrivals.sum())
        successors = np.flatnonzero(counts[unit])
        alarms = rng.exponential(alpha[unit] / counts[unit, successors])
        seconds[unit] += alarms.min()
        unit = successors[alarms.argmin()]
    return seconds


@pytest.mark.parametrize("absent", [0, 1])
def test_the_talks_reading_agrees_with_a_plain_loop(absent):
    """A few games leave many dead ends, and removing a player makes more."""
    spells = league_spells()
    model = fit_talk(spells.during(spells.games.index < 12), 1e6, **TALKS_READING)
    own = spells.units.of("Elm")
    starters = own[model.chain.starts[own].argmax()]
    reserves = np.setdiff1d(spells.units.players[own], spells.units.players[starters])
    model = model.without(*spells.units.names.index[reserves[:absent]])
    chain = model.chain
    assert chain.steps_back[own].any()

    counts = chain.counts[own][:, own].toarray()
    rng = np.random.default_rng(0)
    first = starters - own[0]
    slow = np.array([step_back_game(counts, chain.seconds[own], first, rng) for _ in range(1500)])
    [fast] = model.scores("Elm", 40_000)
    assert stats.ks_2samp(slow @ model.beta[own], fast).pvalue > 0.001

    lengths = simulate_paths(chain, "Elm", 5000, rng).groupby("run")["seconds"].sum()
    assert lengths.min() > GAME_SECONDS
    assert stats.ks_2samp(slow.sum(axis=1), lengths).pvalue > 0.001

    exact = chain.expected_seconds()[own]
    common = exact > 10
    assert (abs(slow.mean(axis=0) - exact) < 4.5 * stats.sem(slow))[common].all()
    assert abs(lengths.mean() - exact.sum()) < 4 * stats.sem(lengths)
    assert not simulate_seconds(chain, "Elm", 1000, rng)[:, chain.steps_back].any()


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    st.lists(UNITS_OF_A_GAME, min_size=1, max_size=4),
    st.sampled_from(DEAD_ENDS),
    st.sampled_from(STARTERS),
)
def test_paths_fill_the_game_and_make_only_possible_moves(games, dead_ends, starters):
    one_minute_games = [[(five, 60 / len(game), 1) for five in game] for game in games]
    model = fit_talk(spells_of(*one_minute_games), None, dead_ends, starters)
    chain = model.chain
    teams = ["Ash", "Yew"]
    runs = 30

    paths = simulate_paths(chain, teams, runs, np.random.default_rng(0))
    unit = paths["unit"].to_numpy()
    assert np.bincount(paths["run"], paths["seconds"]) == pytest.approx(60)
    assert (chain.units.team[unit] == paths["run"] // runs).all()
    is_move = (np.diff(paths["run"]) == 0) & (np.diff(unit) != 0)
    rate_to_next = chain.rates.toarray()[unit[:-1], unit[1:]]
    assert (rate_to_next[is_move] > 0).all()

    # With the same seed, the other two simulators play those same paths.
    repeats = simulate_seconds(chain, teams, runs // 3, np.random.default_rng(0), repeats=3)
    assert repeats.sum(axis=1) == pytest.approx(2 * 60)
    by_unit = np.bincount(unit, paths["seconds"], len(chain.units))
    assert runs * repeats.mean(axis=0) == pytest.approx(by_unit)
    scores = simulate_scores(chain, model.beta, teams, runs, np.random.default_rng(0))
    points = paths["seconds"] * model.beta[unit]
    assert np.bincount(paths["run"], points) == pytest.approx(scores.ravel())
