"""What a season of play-by-play gives a rotation card: a team, its rotations and its opponents."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import pandas as pd

from .. import season as models
from ..names import find_team
from ..playbyplay.schema import SIDES
from ..season import forecast
from . import seasons


class TeamSeason:
    """The parameter `season`, read with those of the user's `files` that correct it, and fitted."""

    def __init__(self, season: object, files: Mapping[str, Path], team: object) -> None:
        path = seasons.locate(season, files)
        read = seasons.read(path, files)
        self.is_simulated = path is None
        self.league = read.league
        self.notes = seasons.left_out_notes(read)
        self.team = self._choose_team(read.stints, team)
        self.model = forecast.fit_forecaster(read)
        self.rotations = models.real_rotations(read, self.team)

    def _choose_team(self, stints: pd.DataFrame, typed: object) -> str:
        """The team that was named, or else the one with the most games, and then the best."""
        best_first = forecast.average_margins(stints).index
        if typed is not None:
            return find_team(typed, best_first)
        games = stints.drop_duplicates("game_id")
        games_played = games[list(SIDES)].stack().value_counts()
        team = str(games_played[best_first].idxmax())
        if team != forecast.followed_team(games):
            self.notes.append(f"This card is for {team}. Set team to choose another.")
        return team

    def strength_of(self, opponent: object) -> float | None:
        """An opponent's rating in points a game, or None if it is not a team of the season."""
        if opponent is None:
            return None
        ratings = self.model.teams()["rating"]
        with suppress(ValueError):
            return float(ratings[find_team(opponent, ratings.index)])
        return None
