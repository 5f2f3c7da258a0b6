"""From the parameters of the card's notebook, or of the form, to a roster, a game and a card."""

import re
import warnings
from bisect import bisect
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from .. import paths
from ..checks import listed
from ..fatigue.endurance import Roster
from ..game import Game
from ..playbyplay.schema import SIDES
from ..season import forecast
from ..season.forecast.forecaster import Forecaster
from ..tables.parameter_file import literal
from . import report
from .page import Heading
from .planner import rotation_card
from .result import Card
from .roster_file import read_roster
from .rotation_file import read_rotation
from .rules import RULES
from .worth import RatedRoster

DEFAULT_LEAGUE = "ncaa_men"
GAME_RULES = {field.name for field in fields(Game)}.difference(RULES)
ARGUMENTS = (*RULES, "now", "opponent_margin")
"""The parameters that go to `rotation_card` as they are."""
PARAMETERS = {*GAME_RULES, *ARGUMENTS, "league", "team", "opponent", "date"}
PARAMETERS |= {"players", "player_positions", "roster", "sheet", "weights"}
"""All that a setup reads, when it has no season."""
MAPPINGS = {
    "weights": '{"offense": 2, "defense": 1}',
    "timeouts": "{8: 1}",
    "positions": '{"G": [2, 3]}',
    "player_positions": '{"Okafor": "G/F"}',
    "opponents": '{"Rovers": 4.5} or {"Rovers": {"zone": 1}}',
}
"""The parameters that give values by name, each with an example."""


class CardSetup:
    """What a coach's parameters ask for. One that is left out, or None, is the league's.

    A season's `model` stands in for any that are missing of the team, its roster, its league and
    the opponent's strength.

    Attributes
    ----------
    roster, game, arguments
        For `rotation_card`.
    notes
        Sentences on whatever the coach gave that was passed over, or had to be assumed.
    """

    def __init__(self, parameters: Mapping[str, Any], model: Forecaster | None = None) -> None:
        given = {name: value for name, value in parameters.items() if value not in (None, "")}
        for name, example in MAPPINGS.items():
            if not isinstance(given.get(name, {}), Mapping):
                raise ValueError(f"{name} takes the form {example}; got {given[name]!r}.")
        self._given = given
        self._model = model
        self.is_invented = not (given.keys() & {"players", "roster"} or model)
        self.team = _team_of_season(model, given.get("team")) if model else given.get("team", "")

        likely = "3x3" if given.get("on_court") == 3 else DEFAULT_LEAGUE
        league = given.get("league", model.season.league if model else likely)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            self.roster = self._read_roster(league)
        if positions := given.get("player_positions"):
            self.roster = _corrected(self.roster, positions)
        self.game = Game.league(league, **self._game_rules())

        self.arguments = {name: given[name] for name in ARGUMENTS if name in given}
        if played := given.get("played"):
            self.arguments["played"] = read_rotation(played, self.roster, self.game, whole=False)
        if model and "opponent" in given:
            with suppress(ValueError):  # An opponent from outside the season has no rating.
                opponent = model.season.team(given["opponent"])
                self.arguments.setdefault("opponent_margin", model.teams().at[opponent, "rating"])
        self.notes = [str(warning.message) for warning in caught] + self._assumptions()

    def plan(self) -> Card:
        """The card that the parameters ask for."""
        return rotation_card(self.roster, self.game, **self.arguments)

    def _read_roster(self, league: str) -> Roster | RatedRoster:
        given = self._given
        if "players" in given and "roster" in given:
            raise ValueError("The team is given both as players and as roster. Take one out.")
        source = given.get("roster", paths.TEMPLATES / "team.csv")
        with TemporaryDirectory() as folder:
            if "players" in given:
                source = Path(folder, "The list of players")
                source.write_text(_as_table(given["players"]), "utf-8")
            elif self._model and "roster" not in given:
                source = self._model.roster(self.team)
            on_court = given.get("on_court", Game.league(league).on_court)
            return read_roster(source, given.get("weights"), on_court, given.get("sheet"))

    def _game_rules(self) -> dict[str, Any]:
        rules = {name: value for name, value in self._given.items() if name in GAME_RULES}
        rules["starters"] = self.roster.as_listed(rules.get("starters")) or None
        if "timeouts" in rules:
            # papermill passes keys as text.
            timeouts = rules["timeouts"].items()
            rules["timeouts"] = {literal(str(minute)): rest for minute, rest in timeouts}
        if "league" not in self._given and rules.keys() & {"periods", "minutes", "on_court"}:
            rules["name"] = ""  # The page must not name a league that the coach did not.
        return rules

    def _assumptions(self) -> list[str]:
        given = self._given
        notes = []
        if isinstance(self.roster, RatedRoster):
            is_youth = self.game.advice and self.game.advice.is_youth
            if "opponent" in given and not ("opponent_margin" in self.arguments or is_youth):
                opponent = given["opponent"]
                notes.append(f"{opponent} is not rated, so it is taken to be an average team.")
            if "defense_mix" in given:
                notes.append("The mix of defenses is not used, since it needs treadmill times.")
        if self._model:
            games = self._model.season.stints.drop_duplicates("game_id")
            if "team" not in given and self.team != forecast.followed_team(games):
                notes.append(f"This card is for {self.team}. Set team to choose another.")
            present = set(self.roster.names).difference(self.roster.as_listed(given.get("absent")))
            doubtful = self._model.doubtful(self.team).index
            if names := "; ".join(doubtful[doubtful.isin(present)]):
                notes.append(f"Out lately, but taken to be fit unless named as absent: {names}.")
        return notes

    @property
    def heading(self) -> Heading:
        """What the page says of the game."""
        team = str(self.team)
        if self._given.get("season") == "simulated":
            team += " (simulated league)"
        elif self.is_invented:
            team = f"{team} (invented team)" if team else "An invented team"
        return Heading(team, str(self._given.get("opponent", "")), str(self._given.get("date", "")))

    def against(self, opponent: object, about: Any, before: Card | None = None) -> "CardSetup":
        """The same setup against one of the parameter `opponents`, after the card `before`.

        `about` is the opponent's strength, its mix of defenses, or a mix that has a strength.
        """
        if isinstance(about, str):
            about = {about: 1}
        mix = dict(about) if isinstance(about, Mapping) else {"strength": about}
        changes = {"opponent": opponent, "opponent_margin": mix.pop("strength", None)}
        if mix and isinstance(self.roster, Roster):
            changes["defense_mix"] = mix
        if before:
            changes["carry_over"] = before.carry_over
        return CardSetup(self._given | changes, self._model)


def substitutions(card: Card) -> pd.DataFrame:
    """The changes by the game clock."""
    names = np.array(card.roster.names)
    join = ("; " if "," in "".join(names) else ", ").join
    rows = [
        {
            "period": bisect(card.game.period_starts, minute),
            "clock": card.game.clock(minute),
            "in": join(names[list(replacements.values()) if minute else lineup]),
            "out": join(names[list(replacements)]),
            "on court": join(names[lineup]),
        }
        for minute, replacements, lineup in report.changes(card)
    ]
    return pd.DataFrame(rows)


def _corrected(roster: Roster | RatedRoster, positions: Mapping[str, str]) -> Roster | RatedRoster:
    """The roster with the coach's word for some players' positions."""
    known = np.array(roster.positions or [""] * len(roster), object)
    known[roster.indices(positions)] = list(positions.values())
    is_guess = np.logical_and(roster.position_inferred or False, ~roster.mask(positions))
    return replace(roster, positions=tuple(known), position_inferred=tuple(is_guess.tolist()))


def _as_table(players: Any) -> str:
    """The parameter `players` as a roster's text. It is a table's lines, or else just names."""
    lines = list(map(str, players)) if isinstance(players, list) else str(players).splitlines()
    if len(lines) == 1:
        lines = listed(lines[0])
    text = "\n".join(lines)
    has_heading = re.search(r"[,;\t|]|\A\W*(players?|names?)\W*\n", text, re.IGNORECASE)
    return text if has_heading else f"player\n{text}"


def _team_of_season(model: Forecaster, typed: object) -> str:
    """The team that was named, or else the one with the most games, and then the best."""
    stints = model.season.stints
    if typed is not None:
        return model.season.team(typed)
    best_first = forecast.average_margins(stints).index
    games_played = stints.drop_duplicates("game_id")[list(SIDES)].stack().value_counts()
    return str(games_played[best_first].idxmax())
