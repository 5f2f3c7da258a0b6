"""From the parameters of the rotation card's notebook to a roster, a game, a card and its page."""

import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from .. import paths
from ..card.planner import Card, rotation_card
from ..card.roster_file import read_roster
from ..card.rotation_file import read_rotation
from ..fatigue.game import Game
from ..fatigue.roster import Roster
from ..plots.card import Heading, pdf
from .parameters import input_files

DEFAULT_LEAGUE = "ncaa_men"
GAME_RULES = (
    *("periods", "minutes", "on_court", "break_minutes", "quarter_break_minutes", "timeouts"),
    *("defense_mix", "max_swaps", "positions", "starters"),
)
"""The parameters that go to `Game.league`."""
CARD_RULES = (
    *("min_stint", "min_rest", "max_stint", "max_minutes", "max_substitutions", "max_stoppages"),
    *("windows", "equal_time", "each_half", "closers", "closing_minutes", "absent"),
    *("together", "apart", "always_one_of", "out_until_halftime"),
    *("now", "waive_min_minutes", "opponent_margin"),
)
"""The parameters that go to `rotation_card`."""


class CardSetup:
    """What a coach's parameters ask for. A rule that is left out, or None, is the league's."""

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        self._given = {name: value for name, value in parameters.items() if value is not None}
        self.files = input_files(parameters)
        self.league: str = self._given.get("league", DEFAULT_LEAGUE)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            self.roster = self._read_roster()
        self.notes = [str(warning.message) for warning in caught]
        """Sentences on whatever in the coach's files was passed over."""

    def _read_roster(self) -> Roster:
        file = self.files.get("roster", paths.TEMPLATES / "roster.csv")
        on_court = self._given.get("on_court", Game.league(self.league).on_court)
        return read_roster(file, self._given.get("weights"), on_court, self._given.get("sheet"))

    @property
    def game_rules(self) -> dict[str, Any]:
        """The arguments of `Game.league`, besides the league."""
        rules = {name: self._given[name] for name in GAME_RULES if name in self._given}
        if "starters" in rules:
            rules["starters"] = self.roster.as_listed(rules["starters"]) or None
        if "timeouts" in rules:
            rules["timeouts"] = with_number_keys(rules["timeouts"])
        return rules

    @cached_property
    def game(self) -> Game:
        """The league's game, with the coach's changes."""
        return Game.league(self.league, **self.game_rules)

    @property
    def rules(self) -> dict[str, Any]:
        """The arguments of `rotation_card`, besides the roster and the game."""
        rules = {name: self._given[name] for name in CARD_RULES if name in self._given}
        if "played" in self.files:
            file = self.files["played"]
            rules["played"] = read_rotation(file, self.roster, self.game, whole=False)
        return rules

    @property
    def heading(self) -> Heading:
        """What the page says of the game."""
        return Heading(*(str(self._given.get(name, "")) for name in ("team", "opponent", "date")))


class PrintedCard(NamedTuple):
    """A card, and the page that shows it."""

    card: Card
    pdf: bytes
    heading: Heading
    notes: list[str]
    """What the coach must not miss. They are on the page too."""


def printed_card(parameters: Mapping[str, Any]) -> PrintedCard:
    """Plan the card that the notebook's parameters ask for, and draw its page."""
    setup = CardSetup(parameters)
    card = rotation_card(setup.roster, setup.game, **setup.rules)
    page = pdf(card, setup.heading.title, setup.notes)
    return PrintedCard(card, page, setup.heading, setup.notes)


def with_number_keys(timeouts: Mapping[Any, float] | None) -> dict[Any, float]:
    """The parameter `timeouts` with its minutes as numbers, since papermill passes keys as text."""
    given = timeouts or {}
    return {int(at) if str(at).isdecimal() else at: rest for at, rest in given.items()}
