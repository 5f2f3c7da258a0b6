"""From the parameters of the rotation card's notebook to a roster, a game, a card and its page."""

import warnings
from collections.abc import Mapping
from copy import copy
from numbers import Real
from typing import Any, NamedTuple

from .. import paths
from ..card import rivals
from ..card.planner import rotation_card
from ..card.rated import RatedRoster
from ..card.result import Card
from ..card.roster_file import read_roster
from ..card.rotation_file import read_rotation
from ..fatigue.game import Game
from ..fatigue.roster import Roster
from ..plots.card import Heading, pdf
from .card_season import TeamSeason
from .parameters import input_files, refuse_unknown, study_parameters
from .ranges import require_in_range

NOTEBOOK = "15_your_team"
DEFAULT_LEAGUE = "ncaa_men"
GAME_RULES = (
    *("periods", "minutes", "on_court", "break_minutes", "quarter_break_minutes", "timeouts"),
    *("defense_mix", "max_swaps", "positions", "starters"),
)
"""The parameters that go to `Game.league`."""
CARD_RULES = (
    *("min_stint", "min_rest", "max_stint", "max_minutes", "max_substitutions", "max_stoppages"),
    *("windows", "equal_time", "each_half", "closers", "closing_minutes", "absent"),
    *("together", "apart", "always_one_of", "out_until_halftime", "advice"),
    *("now", "waive_min_minutes"),
)
"""The parameters that go to `rotation_card` as they are."""


class CardSetup:
    """What a coach's parameters ask for. A rule that is left out, or None, is the league's."""

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        released = study_parameters(NOTEBOOK) or {}
        refuse_unknown(parameters, released)
        self._given = {name: value for name, value in parameters.items() if value is not None}
        require_in_range(self._given, released)
        self._files = input_files(parameters)
        self._season = None
        if self._given.get("season"):
            self._season = TeamSeason(self._given["season"], self._files, self._given.get("team"))
        self.is_invented = "roster" not in self._files and self._season is None
        self.league: str = self._given.get("league") or self._likely_league()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            self.roster = self._read_roster()
        self._passed_over = [str(warning.message) for warning in caught]

    def _likely_league(self) -> str:
        if self._season:
            return self._season.league
        return "3x3" if self._given.get("on_court") == 3 else DEFAULT_LEAGUE

    def _read_roster(self) -> Roster | RatedRoster:
        if self._season and "roster" not in self._files:
            return read_roster(self._season.model.roster(self._season.team))
        file = self._files.get("roster", paths.TEMPLATES / "team.csv")
        on_court = self._given.get("on_court", Game.league(self.league).on_court)
        return read_roster(file, self._given.get("weights"), on_court, self._given.get("sheet"))

    @property
    def game_rules(self) -> dict[str, Any]:
        """The arguments of `Game.league`, besides the league."""
        rules = {name: self._given[name] for name in GAME_RULES if name in self._given}
        if "starters" in rules:
            rules["starters"] = self.roster.as_listed(rules["starters"]) or None
        if "timeouts" in rules:
            # papermill passes keys as text.
            rules["timeouts"] = {
                int(minute) if str(minute).isdecimal() else minute: rest
                for minute, rest in rules["timeouts"].items()
            }
        if "league" not in self._given and rules.keys() & {"periods", "minutes", "on_court"}:
            rules["name"] = ""  # The page must not name a league that the coach did not.
        return rules

    @property
    def game(self) -> Game:
        """The league's game, with the coach's changes."""
        return Game.league(self.league, **self.game_rules)

    @property
    def rules(self) -> dict[str, Any]:
        """The arguments of `rotation_card`, besides the roster and the game."""
        rules = {name: self._given[name] for name in CARD_RULES if name in self._given}
        if self._opponent_margin is not None:
            rules["opponent_margin"] = self._opponent_margin
        if "played" in self._files:
            file = self._files["played"]
            rules["played"] = read_rotation(file, self.roster, self.game, whole=False)
        return rules

    @property
    def _opponent_margin(self) -> float | None:
        """As given, or else as the season rates the opponent."""
        if "opponent_margin" in self._given or self._season is None:
            return self._given.get("opponent_margin")
        return self._season.strength_of(self._given.get("opponent"))

    @property
    def heading(self) -> Heading:
        """What the page says of the game."""
        team = self._season.team if self._season else self._given.get("team", "")
        if self._season and self._season.is_simulated:
            team = f"{team} (simulated league)"
        elif self.is_invented:
            team = f"{team} (invented team)" if team else "An invented team"
        opponent = self._given.get("opponent", "")
        return Heading(str(team), str(opponent), str(self._given.get("date", "")))

    @property
    def notes(self) -> list[str]:
        """Sentences on whatever the coach gave that was passed over, or had to be assumed."""
        notes = list(self._passed_over)
        if isinstance(self.roster, RatedRoster):
            if "opponent" in self._given and self._opponent_margin is None:
                opponent = self._given["opponent"]
                notes.append(f"{opponent} is not rated, so it is taken to be an average team.")
            if "defense_mix" in self._given:
                notes.append("The mix of defenses is not used, since it needs treadmill times.")
        return notes + self._season_notes

    @property
    def _season_notes(self) -> list[str]:
        if self._season is None:
            return []
        absent = self.roster.as_listed(self._given.get("absent", []))
        present = set(self.roster.names).difference(absent)
        doubtful = self._season.model.doubtful(self._season.team)
        missing = [name for name in doubtful.index if name in present]
        if not missing:
            return self._season.notes
        note = f"Out lately, but taken to be fit unless named as absent: {'; '.join(missing)}."
        return [*self._season.notes, note]

    def rival(self, card: Card) -> rivals.Rival | None:
        """The rotation for a card to beat: the coach's own, a real one, or else a plain one.

        A re-plan has none, unless it is a treadmill roster's and every minute so far is known.
        """
        if card.start and (card.in_points or not card.situation.is_exact):
            return None
        if "current_rotation" in self._files:
            schedule = read_rotation(self._files["current_rotation"], card.roster, card.game)
            return rivals.Rival("Current rotation", schedule, "your current rotation, as written")
        real = rivals.real_game(card, self._season.rotations) if self._season else None
        return real or (rivals.plain_rotation(card) if card.in_points else rivals.in_blocks(card))

    @property
    def opponents(self) -> dict[str, "CardSetup"]:
        """The same setup against each of `opponents`, by name."""
        opponents = self._given.get("opponents", {})
        return {str(name): self._against(name, about) for name, about in opponents.items()}

    def _against(self, opponent: object, about: Any) -> "CardSetup":
        """`about` is the opponent's strength, its mix of defenses, or a mix that has a strength."""
        strength = None
        mix = about
        if isinstance(about, Real):
            strength = about
            mix = None
        elif isinstance(about, Mapping):
            mix = dict(about)
            strength = mix.pop("strength", None)

        other = copy(self)
        other._given = self._given | {"opponent": opponent}
        other._given.pop("opponent_margin", None)
        if strength is not None:
            other._given["opponent_margin"] = strength
        if mix and isinstance(self.roster, Roster):
            other._given["defense_mix"] = mix
        return other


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
    page = pdf(card, setup.heading, setup.notes)
    return PrintedCard(card, page, setup.heading, setup.notes + card.notes)
