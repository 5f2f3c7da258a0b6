"""Each player's shots, rebounds, assists and so on in each game, counted from the events."""

import numpy as np
import pandas as pd

from .events import PLAYER_NUMBERS, is_personal_foul
from .schema import COUNTS, POINTS


def count_plays(events: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    """game_id, player_id and `schema.COUNTS`, for each `game` and `player_id` of the roster."""
    roster_rows = {number: _roster_rows(events, number, roster) for number in PLAYER_NUMBERS}
    counts = {count: np.zeros(len(roster)) for count in COUNTS}
    for count, number, amounts in _credits(events):
        rows = roster_rows[number]
        is_player = rows >= 0  # A team's own rebounds and turnovers are nobody's.
        counts[count] += np.bincount(rows[is_player], amounts[is_player], len(roster))
    game_ids = events[["game", "game_id"]].drop_duplicates("game").set_index("game")["game_id"]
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
    own_miss = events["side"].where(is_miss).ffill() == events["side"]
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


def _roster_rows(events: pd.DataFrame, number: int, roster: pd.DataFrame) -> np.ndarray:
    """(events,) the roster's row for each event's first, second or third player, or else -1."""
    roster_player, ids = pd.factorize(roster["player_id"])
    event_player, event_ids = pd.factorize(events[f"id_{number}"], use_na_sentinel=False)
    player = ids.get_indexer(event_ids)[event_player]
    # One integer for each pair of a game and a player is far faster to look up than the pair.
    roster_pairs = pd.Index(roster["game"].to_numpy() * len(ids) + roster_player)
    rows = roster_pairs.get_indexer(events["game"].to_numpy() * len(ids) + player)
    return np.where(player >= 0, rows, -1)
