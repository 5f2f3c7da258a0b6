"""The charts that several notebooks share, on input whose true answer is known."""

import pytest

import helpers
from helpers.plots import season as plots
from helpers.season import series_margins
from tests.playbyplay.examples import OTHER, PLAYS, TRUTH
from tests.playbyplay.invented_logs import NAMES, page, plain_game


def test_who_plays_when_shows_the_true_minutes(tmp_path):
    (tmp_path / "2015010101.html").write_text(page(PLAYS), "utf-8")
    (tmp_path / "2015010201.html").write_text(page(OTHER), "utf-8")
    (tmp_path / "2015010301.html").write_text(page(plain_game(periods=6)), "utf-8")
    stints = helpers.read_season(tmp_path).stints
    game = stints.query("game_id == '2015010101'")
    shares = plots.minute_shares(game, "AAA")
    assert shares.sum().tolist() == pytest.approx([5] * 48)
    assert (60 * shares.sum(axis=1)).to_dict() == {NAMES[p]: TRUTH[p][0] for p in range(8)}
    assert plots.who_plays_when(game, "AAA", 6).axes[0].images[0].get_array().shape == (6, 48)
    with pytest.raises(ValueError, match="The teams are AAA, BBB"):
        plots.who_plays_when(stints, "CCC")


def test_each_bar_of_a_series_stands_over_its_score():
    [ax] = plots.series_outcomes({"Fit": series_margins(0.6)}, "Ash", "Yew").axes
    scores = [label.get_text() for label in ax.get_xticklabels()]
    heights = dict(zip(scores, ax.containers[0].datavalues, strict=True))
    assert heights["4–0"] == pytest.approx(100 * 0.6**4)
    assert heights["1–4"] == pytest.approx(100 * 4 * 0.6 * 0.4**4)
