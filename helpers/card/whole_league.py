"""A card for every team of a season, beside the rotations that its coach really used."""

from typing import NamedTuple

import joblib
import pandas as pd

from ..fatigue.game import Game
from ..season.forecast.forecaster import Forecaster
from ..season.rotations import real_rotations
from .planner import rotation_card
from .result import Card
from .rivals import Rival, points_gained, real_game

COUNTS = ["players", "substitutions", "stoppages", "mean_stint"]


class TeamCard(NamedTuple):
    """One team's card, and what its coach did."""

    card: Card
    real: Rival | None
    """Its most typical real game, if it played one with only the players on the card's roster."""
    real_means: pd.Series
    """The `COUNTS` of its real games."""


def plan_league(model: Forecaster, game: Game) -> dict[str, TeamCard]:
    """Each team's card from its roster and the game alone, by the team's name."""
    teams = sorted(model.teams().index)
    plan = joblib.delayed(rotation_card)
    cards = joblib.Parallel(n_jobs=-1)(plan(model.roster(team), game) for team in teams)
    planned = {}
    for team, card in zip(teams, cards, strict=True):
        rotations = real_rotations(model.season, team)
        planned[team] = TeamCard(card, real_game(card, rotations), rotations.games[COUNTS].mean())
    return planned


def league_table(planned: dict[str, TeamCard]) -> pd.DataFrame:
    """A row a team: its card's counts, the means of its real games, and the points gained.

    As in `real_rotations`, a stint here runs on through halftime.
    """
    rows = {}
    for team, (card, real, real_means) in planned.items():
        stints = card.game.on_court + card.substitutions
        players = card.schedule.any(axis=1).sum()
        counts = [players, card.substitutions, card.stoppages, card.schedule.sum() / stints]
        row = dict(zip(COUNTS, counts, strict=True)) | real_means.add_prefix("real_").to_dict()
        if real is not None:
            row["gain_who"], row["gain_when"], _ = points_gained(card, real)["points"]
        rows[team] = row | {"gap": card.gap_points}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("team")
