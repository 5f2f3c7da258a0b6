"""The chart and the printed page."""

import re
import warnings
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from helpers import Game, rotation_card
from helpers.card import RatedRoster, chart, draw_page, report
from helpers.card.page import Heading
from helpers.card.page.lettering import Labels, drawable

NO_FONT_HAS = "\U000dfff0\U000dfff1"
"""Unicode has assigned no letters to these."""
LONG_NAMES = [f"Maximiliana Featherstonehaugh-{letter}" for letter in "ABCDEFGHIJKLMNOPQR"]


def rated(names, **columns):
    return RatedRoster(names, np.linspace(3, -3, len(names)), **columns)


def busy_card(names, game, substitutions):
    """A card in which a random reserve replaces a random player at random minutes."""
    rng = np.random.default_rng(0)
    order = list(range(len(names)))
    schedule = np.zeros((len(names), game.length), bool)
    times = rng.integers(1, game.length, substitutions)
    for minute in range(game.length):
        for _ in range(np.sum(times == minute)):
            order.append(order.pop(rng.integers(game.on_court)))
        schedule[order[: game.on_court], minute] = True
    must_play = {
        name: [[minute, minute + 1] for minute in np.flatnonzero(row).tolist()]
        for name, row in zip(names, schedule, strict=True)
        if row.any()
    }
    return rotation_card(rated(names), game, must_play=must_play, advice=False)


def words(canvas):
    return [text.get_text().strip() for text in canvas.figure.texts]


@pytest.fixture(scope="module")
def card():
    names = ["Carter, Maya", "Kim, Hana", "Kim, Eliza", r"$\nosuchcommand$", "Zoë", "Жук", "Ivy"]
    roster = rated(names, numbers=["3", "11", "0", "00", "42", "5", "7"])
    return rotation_card(roster, Game(2, 5, timeouts={2: 1}), absent=["Ivy"], max_minutes=9)


def test_the_page_is_single_and_undated(card):
    page = draw_page(card, Heading("$\\nosuchcommand$")).pdf()
    assert len(re.findall(rb"/Type /Page\b", page)) == 1
    assert b"CreationDate" not in page


def test_the_page_says_which_game_and_who_is_missing(card):
    shown = words(draw_page(card, Heading("Rovers", "Harbour", "14 February"), ["Mind the gap."]))
    assert {"Rovers vs Harbour", "14 February", "3 Carter", "7 Ivy"} <= set(shown)
    assert shown.count("7 Ivy") == 1
    assert "at most 9 minutes each" in " ".join(shown)
    assert "Mind the gap." in " ".join(shown)


def test_each_available_player_has_a_backup_and_a_box_for_each_foul(card):
    now = {"period": 2, "clock": "3:00", "on_court": card.roster.names[:5], "fouls": {"Zoë": 2}}
    now["minutes"] = dict.fromkeys(card.roster.names[:5], 7)
    replanned = rotation_card(card.roster, card.game, absent=["Ivy"], now=now)
    shown = words(draw_page(replanned, Heading()))
    assert shown.count("☐☐☐☐☐") == 5
    row = shown.index("☒☒☐☐☐")
    assert (shown[row - 5], shown[row - 1]) == ("42 Zoë", "5 Жук")  # Nobody else is on the bench.


def test_the_page_says_who_replaces_whom_and_the_chart_alone_has_whole_names(card):
    shown = words(draw_page(card, Heading()))
    short = [label.strip() for label in Labels(card.roster).short]
    going = [f"for {short[off]}" for change in report.changes(card) for off in change.replacements]
    assert going and [word for word in shown if word.startswith("for ")] == going
    assert "3 Carter, Maya" in [text.get_text().strip() for text in chart(card, "").texts]


def test_a_youth_page_shows_no_margin_and_a_guessed_position_is_marked():
    roster = rated(
        list("ABCDEFG"), positions=list("GGFFCGF"), position_inferred=[True] + [False] * 6
    )
    shown = words(draw_page(rotation_card(roster, Game.league("youth")), Heading()))
    assert "margin" not in " ".join(shown)
    assert [word for word in shown if word.endswith("?")] == ["G?"]


def test_a_replan_marks_now_and_leaves_out_the_past(card):
    now = {
        "period": 2,
        "clock": "3:00",
        "score": [12, 10],
        "on_court": card.roster.names[:5],
        "minutes": dict.fromkeys(card.roster.names[:5], 7),
    }
    shown = words(draw_page(rotation_card(card.roster, card.game, now=now), Heading()))
    assert shown.count("NOW") == 2
    assert "5:00" not in shown
    assert any("Ahead 12–10. Chance of winning" in line for line in shown)


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Ana Li", "Bea"], ["Ana Li", "Bea"]),
        (
            ["Kim, Hana", "Eliza Kim", "Larry Nance Jr.", "Maximiliana B."],
            ["H. Kim", "E. Kim", "Nance Jr.", "Maximiliana B."],
        ),
        (
            ["Jo Williams-Goss", "Al Montgomery-Featherstone"],
            ["Williams-Goss", "Montgomery-F…"],
        ),
        ([NO_FONT_HAS, NO_FONT_HAS[::-1], "Жук"], ["(1) ??", "(2) ??", "(3) Жук"]),
    ],
)
def test_short_names_tell_the_players_apart(names, short):
    assert [drawable(label) for label in Labels(rated(names)).short] == short


def test_letters_that_our_font_lacks_raise_no_warning(card, caplog):
    names = ["姚明", "易建", "🏀", NO_FONT_HAS, "E", "F", "G"]
    card = rotation_card(rated(names), card.game)
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each letter that it lacks
        FigureCanvasAgg(chart(card, "队")).draw()
        page = draw_page(card, Heading("队")).pdf()
    assert page.startswith(b"%PDF")
    assert not caplog.records


@pytest.mark.parametrize(
    ("names", "game", "substitutions"),
    [
        (list("ABCD"), Game(1, 10, on_court=3, max_swaps=None), 8),
        (LONG_NAMES, Game(4, 12, max_swaps=None), 60),
    ],
)
def test_all_text_is_legible_on_the_page_and_clear_of_the_rest(names, game, substitutions):
    heading = Heading("The University of Somewhere " * 3, "Rovers", "Saturday " * 20)
    figure = draw_page(busy_card(names, game, substitutions), heading, ["Note. " * 400]).figure
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = [text for text in figure.texts if text.get_text()]
    assert min(text.get_fontsize() for text in texts) >= 6.5
    # A text's box includes some blank space above and below its letters.
    boxes = np.array([text.get_window_extent(renderer).expanded(1, 0.7).extents for text in texts])
    assert (boxes[:, :2] > 0).all() and (boxes[:, 2:] < figure.bbox.max).all()
    pairs = np.array(list(combinations(range(len(boxes)), 2)))
    lower_left = boxes[pairs, :2].max(axis=1)
    upper_right = boxes[pairs, 2:].min(axis=1)
    assert not (lower_left < upper_right).all(axis=1).any()
