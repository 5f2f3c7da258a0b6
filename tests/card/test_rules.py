"""The one list of a coach's rules, and the places that must name every one of them."""

import re
from dataclasses import fields

import nbformat
import pytest

from helpers import Game, paths, rotation_card
from helpers.card import Rules
from helpers.fatigue import random_roster

NAMES = {rule.name for rule in fields(Rules)}


def test_help_and_the_manual_explain_every_rule():
    manual = (paths.PROJECT / "docs/card.md").read_text("utf-8")
    headings = re.findall(r"^ *([a-z_, ]+)$", rotation_card.__doc__, re.MULTILINE)
    assert set(", ".join(headings).split(", ")) >= NAMES
    assert [name for name in NAMES if not re.search(rf"`{name}[`=]", manual)] == []


def test_the_notebook_has_a_parameter_for_every_rule():
    cells = nbformat.read(paths.NOTEBOOKS / "15_your_team.ipynb", 4).cells
    [source] = [cell.source for cell in cells if "parameters" in cell.metadata.get("tags", ())]
    assert set(re.findall(r"^(\w+) =", source, re.MULTILINE)) >= NAMES


def test_a_misspelt_rule_is_refused_with_a_suggestion():
    with pytest.raises(TypeError, match=r"no rule 'absnt'\. Did you mean absent\?"):
        rotation_card(random_roster(8), Game(), absnt=["1"])
