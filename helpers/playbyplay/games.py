"""What is known of each game as a whole: its site, and the rules that it was played under."""

import numpy as np
import pandas as pd

from .league_ids import LEAGUE_GAME_ID
from .schema import GAMES

RULES = ["periods", "period_minutes", "overtime_minutes", "foul_limit"]
"""The facts that reading a log needs, which become columns of its events."""
FACTS = {
    "date": "datetime64[s]",
    "neutral": "boolean",
    "league": "str",
    **dict.fromkeys([*RULES, "final_points", "final_time"], "float64"),
}
"""What a file may state about a game. `periods` are those of regulation. `final_points` are both
teams' together after `final_time` seconds of play, which is early in a file saved during the game.
"""
LEAGUES = ("nba", "wnba", "fiba", "ncaa_men", "ncaa_women", "high_school")
SHORTEST_HALF = 14 * 60
"""No league plays quarters this long, and halves last from 14 to 20 minutes."""
_SIX_FOULS = ["nba", "wnba"]
_WNBA = "10"


def stated_facts(tables: list[pd.DataFrame], originals: pd.Series | None = None) -> pd.DataFrame:
    """The `FACTS` by game id, each from the first table that states it.

    `originals` maps the ids of copies to those of their games, and a copy's facts come last.
    """
    types = {"game_id": "str", **FACTS}
    if not tables:
        nothing = {fact: pd.array([], dtype) for fact, dtype in FACTS.items()}
        return pd.DataFrame(nothing, pd.Index([], "str", name="game_id"))
    typed = [table.reindex(columns=list(types)).astype(types) for table in tables]
    stated = pd.concat(typed, ignore_index=True)
    stated[RULES] = stated[RULES].where(stated[RULES] > 0)  # A scorer leaves 0 for "not set".
    facts = stated.groupby("game_id").first()
    if originals is None or originals.empty:
        return facts
    copies = facts.reindex(originals.index).set_axis(originals.array)
    return pd.concat([facts.drop(originals.index), copies]).groupby(level=0).first()


def game_table(stints: pd.DataFrame, facts: pd.DataFrame) -> pd.DataFrame:
    """`Season.games`. What the `facts` do not state follows from the length of the periods."""
    period_seconds = stints.groupby(["game_id", "period"], sort=False)["seconds"].sum()
    longest_period = period_seconds.groupby("game_id", sort=False).max()
    games = facts.reindex(longest_period.index)
    by_length = pd.Series(np.where(longest_period >= SHORTEST_HALF, 2, 4), games.index)
    games["periods"] = games["periods"].fillna(by_length)
    games["period_minutes"] = games["period_minutes"].fillna((longest_period / 60).round())
    games["league"] = games["league"].fillna(_nearest_league(games))
    by_league = 5 + games["league"].isin(_SIX_FOULS)
    games["foul_limit"] = games["foul_limit"].fillna(by_league)
    games["neutral"] = games["neutral"].fillna(False)
    return games.reset_index()[list(GAMES)].astype(GAMES)


def _nearest_league(games: pd.DataFrame) -> pd.Series:
    """The league whose games are timed most like each of these."""
    minutes = games["periods"] * games["period_minutes"]
    game_id = games.index.to_series().astype("str")
    fits = {
        "wnba": game_id.str.fullmatch(LEAGUE_GAME_ID) & game_id.str.startswith(_WNBA),
        "nba": minutes > 44,
        "high_school": minutes <= 36,
        "ncaa_men": games["periods"] == 2,
    }
    return pd.Series(np.select(list(fits.values()), list(fits), "fiba"), games.index, "str")
