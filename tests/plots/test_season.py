"""The charts that several notebooks share, on input whose true answer is known."""

import pandas as pd
import pytest

import helpers
from helpers.plots import season as plots
from helpers.season import simulate_league


def test_a_player_who_came_late_is_as_dark_as_in_the_games_that_he_played():
    stints = simulate_league(teams=4, rounds=20).stints
    last_game = stints.query("home == 'Alder'")["game_id"].iloc[-1]
    is_last = stints["game_id"] == last_game
    star = helpers.box_score(stints[is_last]).query("player == 'Alder 1'").iloc[0]
    signed = stints[is_last].replace({star["player_id"]: "new", "Alder 1": "Luka"})
    stints = pd.concat([stints[~is_last], signed])

    ax, _ = plots.who_plays_when(stints, "Alder", among=["Luka", "Alder 2"]).axes
    names = [label.get_text() for label in ax.get_yticklabels()]
    rows = dict(zip(names, ax.images[0].get_array(), strict=True))
    assert set(rows) == {"Luka", "Alder 2"}
    assert set(rows["Luka"]) == {0, 100}
    # The chart looks at the middle of each minute.
    assert rows["Luka"].sum() / 100 == pytest.approx(star["seconds"] / 60, abs=2)


def test_a_bracket_puts_each_series_likeliest_winner_between_its_teams():
    odds = pd.DataFrame({1: [0.7, 0.3, 0.4, 0.6], 2: [0.35, 0.1, 0.15, 0.4]}, list("ABCD"))
    [ax] = plots.bracket(odds).axes
    rows = {text.get_text(): text.get_position()[1] for text in ax.texts}
    assert [rows[label] for label in ("B  10.0%", "A  70%", "D  60%", "D  40%")] == [
        1,
        0.5,
        2.5,
        1.5,
    ]
