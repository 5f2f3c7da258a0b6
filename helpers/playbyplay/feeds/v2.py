"""PlayByPlayV2, the retired stats.nba.com log. It gives ids for up to three players a play."""

import numpy as np
import pandas as pd

from ...tables import Layout, each
from ..cells import clock_seconds, extract, ids, numbers, says
from ..events import AWAY, HOME, KIND, PLAYER_NUMBERS, details
from ..league_ids import game_ids, season_years
from .feed import TableFeed
from .nba import points_if_made

_REQUIRED = [
    "GAME_ID",
    "EVENTMSGTYPE",
    "EVENTMSGACTIONTYPE",
    "PERIOD",
    "PCTIMESTRING",
    "HOMEDESCRIPTION",
    "VISITORDESCRIPTION",
    "PLAYER1_TEAM_ABBREVIATION",
    *[f"PERSON{number}TYPE" for number in PLAYER_NUMBERS],
    *[f"PLAYER{number}_{part}" for number in PLAYER_NUMBERS for part in ("ID", "NAME")],
]
_HOOPR_HEADINGS = {
    "event_type": "EVENTMSGTYPE",
    "event_action_type": "EVENTMSGACTIONTYPE",
    "time_quarter": "PCTIMESTRING",
}
_NBASTATR_HEADINGS = {
    "idGame": "GAME_ID",
    "numberEvent": "EVENTNUM",
    "numberEventMessageType": "EVENTMSGTYPE",
    "numberEventActionType": "EVENTMSGACTIONTYPE",
    "numberPeriod": "PERIOD",
    "descriptionPlayHome": "HOMEDESCRIPTION",
    "descriptionPlayVisitor": "VISITORDESCRIPTION",
    "slugScore": "SCORE",
    "slugTeamPlayer1": "PLAYER1_TEAM_ABBREVIATION",
    **{f"idPersonType{number}": f"PERSON{number}TYPE" for number in PLAYER_NUMBERS},
    **{f"idPlayerNBA{number}": f"PLAYER{number}_ID" for number in PLAYER_NUMBERS},
    **{f"namePlayer{number}": f"PLAYER{number}_NAME" for number in PLAYER_NUMBERS},
}
LAYOUT = Layout(
    "PlayByPlayV2", _REQUIRED, ["EVENTNUM", "SCORE"], _HOOPR_HEADINGS | _NBASTATR_HEADINGS
)

_MADE_SHOT = 1
_MISSED_SHOT = 2
_FREE_THROW = 3
_REBOUND = 4
_FOUL = 6
_KINDS = {
    _MADE_SHOT: "shot",
    _MISSED_SHOT: "shot",
    _FREE_THROW: "free throw",
    _REBOUND: "play",
    5: "turnover",
    _FOUL: "foul",
    7: "violation",
    8: "substitution",
    10: "play",  # a jump ball
    11: "ejection",
    13: "end",
}
"""By EVENTMSGTYPE. Any other is a stoppage."""
_DOUBLE_FOUL = 10
_TECHNICAL_FOULS = [11, 12, 13, 16, 17, 18, 19, 25, 30, 32, 33]
"""Values of EVENTMSGACTIONTYPE."""
_SIDE_OF_PLAYER = {4: HOME, 5: AWAY}
_SIDE_OF_TEAM = {2: HOME, 3: AWAY}
"""By PERSON1TYPE, and so on. A team itself can take a rebound or call a timeout."""
_SCORE = r"^(?P<away>\d+) ?- ?(?P<home>\d+)$"


def translate(rows: pd.DataFrame) -> pd.DataFrame:
    """The event table."""
    code = numbers(rows["EVENTMSGTYPE"])
    side = _sides(rows["PERSON1TYPE"], _SIDE_OF_PLAYER | _SIDE_OF_TEAM)
    home_text = rows["HOMEDESCRIPTION"]
    text = home_text.mask((side == AWAY) | home_text.isna(), rows["VISITORDESCRIPTION"]).fillna("")

    is_free_throw = code == _FREE_THROW
    foul_type = numbers(rows["EVENTMSGACTIONTYPE"]).where(code == _FOUL)
    kind = each(code, lambda codes: codes.map(_KINDS).fillna("stoppage").astype(KIND))
    kind = kind.mask(foul_type.isin(_TECHNICAL_FOULS), "technical")
    kind = kind.mask(says(text, "Technical", among=is_free_throw), "technical free throw")

    value = points_if_made(code.isin([_MADE_SHOT, _MISSED_SHOT]), is_free_throw, text)
    made = (code == _MADE_SHOT) | (is_free_throw & ~says(text, "MISS", among=is_free_throw))
    score = each(rows["SCORE"], lambda scores: extract(scores, _SCORE).astype(float))
    game_id = game_ids(rows["GAME_ID"])
    events = {
        "file": rows["file"],
        "game_id": game_id,
        "season": season_years(game_id),
        "number": numbers(rows["EVENTNUM"]),
        "period": numbers(rows["PERIOD"]),
        "clock": clock_seconds(rows["PCTIMESTRING"]),
        "side": side,
        "team": rows["PLAYER1_TEAM_ABBREVIATION"],
        "kind": kind,
        "detail": details({"rebound": code == _REBOUND, "double foul": foul_type == _DOUBLE_FOUL}),
        "worth": np.where(is_free_throw, 1, value),
        "points": np.where(made, value, 0),
        "text": text,
        "away_score": score["away"],
        "home_score": score["home"],
    }
    for number in PLAYER_NUMBERS:
        player_side = _sides(rows[f"PERSON{number}TYPE"], _SIDE_OF_PLAYER)
        player_id = ids(rows[f"PLAYER{number}_ID"]).where(player_side.notna())
        events[f"side_{number}"] = player_side
        events[f"id_{number}"] = player_id
        events[f"name_{number}"] = rows[f"PLAYER{number}_NAME"].where(player_id.notna())
    return pd.DataFrame(events, copy=False)


def _sides(person_types: pd.Series, side_of: dict[int, int]) -> pd.Series:
    return each(person_types, lambda types: numbers(types).map(side_of))


FEED = TableFeed(translate, game_column="GAME_ID", layout=LAYOUT, piecemeal=True)
