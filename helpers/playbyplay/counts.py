"""Each player's shots, rebounds, assists and so on in each game, counted from the events."""

import numpy as np
import pandas as pd

from .events import game_openings, is_personal_foul, totals
from .oncourt import Court
from .schema import COUNTS, POINTS


def count_plays(court: Court) -> pd.DataFrame:
    """game_id, player_id and `schema.COUNTS`, for each row of the court's roster."""
    roster = court.roster
    counts = {count: np.zeros(len(roster)) for count in COUNTS}
    for count, number, amounts in _credits(court.events):
        counts[count] += totals(court.players[number - 1], amounts, len(roster))
    game_ids = game_openings(court.events, ["game", "game_id"]).set_index("game")["game_id"]
    players = {"game_id": roster["game"].map(game_ids), "player_id": roster["player_id"]}
    return pd.DataFrame(players | counts)


def _credits(events: pd.DataFrame) -> list[tuple[str, int, pd.Series]]:
    """A count, which of an event's three players it goes to, and how much each event adds to it."""
    kind = events["kind"]
    detail = events["detail"]
    worth = events["worth"]
    # A free throw that was wiped out may read as made, and then only the score shows otherwise.
    points = events["points"].where(events[POINTS].any(axis=1), 0)
    made = points > 0
    is_shot = kind == "shot"
    is_turnover = kind == "turnover"
    is_rebound = detail == "rebound"
    # Unless the feed says which, a rebound is offensive if the last miss was by the same side.
    is_miss = (is_shot | (kind == "free throw")) & ~made
    own_miss = events["side"].where(is_miss).groupby(events["game"]).ffill() == events["side"]
    return [
        ("points", 1, points),
        ("twos_made", 1, (worth == 2) & made),
        ("twos_tried", 1, worth == 2),
        ("threes_made", 1, (worth == 3) & made),
        ("threes_tried", 1, worth == 3),
        ("frees_made", 1, (worth == 1) & made),
        ("frees_tried", 1, worth == 1),
        ("offensive_rebounds", 1, (is_rebound & own_miss) | (detail == "offensive rebound")),
        ("defensive_rebounds", 1, (is_rebound & ~own_miss) | (detail == "defensive rebound")),
        ("assists", 1, detail == "assist"),
        ("assists", 2, is_shot & made),
        ("steals", 1, detail == "steal"),
        ("steals", 2, is_turnover),
        ("steals", 3, is_turnover),
        ("blocks", 1, detail == "block"),
        ("blocks", 3, is_shot & ~made),
        ("turnovers", 1, is_turnover),
        ("fouls", 1, is_personal_foul(events)),
        ("fouls", 2, detail == "double foul"),
    ]
