"""What the NBA's own feeds share: the wording of shots, and the "actions" of V3 and live."""

import numpy as np
import pandas as pd

from ...tables import each
from ..cells import clock_seconds, ids, numbers, says
from ..events import KIND, details
from ..league_ids import game_ids, season_years

ACTION_REQUIRED = [
    "period",
    "clock",
    "personId",
    "teamTricode",
    "actionType",
    "subType",
    "description",
]
ACTION_OPTIONAL = ["gameId", "actionNumber", "playerName", "playerNameI", "scoreHome", "scoreAway"]
_KINDS = {
    **dict.fromkeys(["madeshot", "missedshot", "2pt", "3pt"], "shot"),
    # V3 leaves the type of a steal or a block empty.
    **dict.fromkeys(["rebound", "jumpball", "steal", "block", ""], "play"),
    **{kind: kind for kind in ("substitution", "foul", "turnover", "violation", "ejection")},
    "freethrow": "free throw",
}
"""By `actionType`, in lower case and without spaces. Any other is a stoppage."""
_TECHNICAL = r"(?i)technical|3.second|flopping|taunting|unsports|delay|too many|bench"


def points_if_made(is_shot: pd.Series, is_free_throw: pd.Series, text: pd.Series) -> np.ndarray:
    """(plays,) what each play scores if it is made. A G League free throw can be worth 2 or 3."""
    says_three = says(text, "3PT", among=is_shot | is_free_throw)
    says_two = says(text, "2PT", among=is_free_throw)
    shot = np.where(says_three, 3, 2)
    free_throw = 1 + says_two + 2 * says_three
    return np.select([is_shot, is_free_throw], [shot, free_throw], 0)


def sort_actions(rows: pd.DataFrame, counter: str) -> pd.DataFrame:
    """The rows by file and game, and within a game by the column that counts its actions."""
    game, _ = pd.factorize(rows["gameId"])
    order = np.lexsort((numbers(rows[counter]), game, rows["file"]))
    return rows.take(order).reset_index(drop=True)


def translate_actions(rows: pd.DataFrame, qualifier: pd.Series) -> pd.DataFrame:
    """The event table, but for the sides and the second and third players.

    `qualifier` has the words that tell a technical foul or free throw from an ordinary one.
    """
    text = rows["description"].fillna("")
    kind = each(rows["actionType"], _kinds)
    is_free_throw = kind == "free throw"
    value = points_if_made(kind == "shot", is_free_throw, text)
    missed = text.str.startswith("MISS") | (rows["actionType"] == "Missed Shot")

    is_technical = each(qualifier, lambda words: words.str.contains(_TECHNICAL))
    kind = kind.mask(is_technical & (kind == "foul"), "technical")
    kind = kind.mask(is_technical & is_free_throw, "technical free throw")
    kind = kind.mask((rows["actionType"] == "period") & (rows["subType"] == "end"), "end")

    # Teams, coaches and replay officials have a personId too, but no team or no name.
    name = rows["playerNameI"].fillna(rows["playerName"])
    is_player = rows["teamTricode"].notna() & name.notna()
    game_id = game_ids(rows["gameId"].fillna(rows["file_id"]))
    return pd.DataFrame(
        {
            "file": rows["file"],
            "game_id": game_id,
            "season": season_years(game_id),
            "number": numbers(rows["actionNumber"]),
            "period": numbers(rows["period"]),
            "clock": clock_seconds(rows["clock"]),
            "team": rows["teamTricode"],
            "kind": kind,
            "detail": _details(rows["actionType"], text),
            "worth": np.where(is_free_throw, 1, value),
            "points": np.where(missed, 0, value),
            "text": text,
            "home_score": numbers(rows["scoreHome"]),
            "away_score": numbers(rows["scoreAway"]),
            "id_1": ids(rows["personId"]).where(is_player),
            "name_1": name,
        },
        copy=False,
    )


def _details(action_types: pd.Series, text: pd.Series) -> pd.Categorical:
    return details(
        {
            "rebound": action_types.isin(["Rebound", "rebound"]),
            "steal": text.str.endswith(" STL)"),
            "block": text.str.endswith(" BLK)"),
        }
    )


def _kinds(action_types: pd.Series) -> pd.Series:
    plain = action_types.fillna("").str.lower().str.replace(" ", "")
    return plain.map(_KINDS).fillna("stoppage").astype(KIND)
