"""What is known of each game as a whole: its site, and the rules that it was played under."""

import numpy as np
import pandas as pd

from .league_ids import LEAGUE_GAME_ID
from .schema import GAMES

FACTS = {
    "date": "datetime64[s]",
    "neutral": "boolean",
    "league": "str",
    **dict.fromkeys(["periods", "period_minutes", "overtime_minutes", "foul_limit"], "float64"),
}
"""What a file may state about a game. `periods` are those of regulation."""
LEAGUES = ("nba", "wnba", "fiba", "ncaa_men", "ncaa_women", "high_school")
SHORTEST_HALF = 14 * 60
"""No league plays quarters this long, and halves last from 14 to 20 minutes."""
_SIX_FOULS = ["nba", "wnba"]
_WNBA = "10"


def stated_facts(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """The `FACTS` by game id, each from the first table that states it."""
    types = {"game_id": "str", **FACTS}
    if not tables:
        nothing = {fact: pd.array([], dtype) for fact, dtype in FACTS.items()}
        return pd.DataFrame(nothing, pd.Index([], "str", name="game_id"))
    typed = [table.reindex(columns=list(types)).astype(types) for table in tables]
    return pd.concat(typed).groupby("game_id").first()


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
