"""The stint table, declared once.

A stint is a stretch of one period in which the same ten players are on court. Rows are in playing
order within a game. A stint of zero seconds is kept only if points are credited to it.
"""

SIDES = ("home", "away")
PLAYERS = {side: [f"{side}_{slot}" for slot in range(1, 6)] for side in SIDES}
"""Columns of player ids. Each side's five are sorted, so equal lineups have equal rows."""
NAMES = {side: [f"{column}_name" for column in PLAYERS[side]] for side in SIDES}
FOULS = {side: [f"{column}_fouls" for column in PLAYERS[side]] for side in SIDES}
"""Personal fouls that the player in each slot committed during the stint."""
TALLIES = ("points", "events", "threes_made", "threes_tried", "frees_made", "frees_tried")

COLUMNS = {
    "game_id": "str",
    "date": "datetime64[s]",
    "home": "str",
    "away": "str",
    "period": "int64",
    "start": "float64",  # seconds of play since tip-off
    "seconds": "float64",
    **{column: "str" for side in SIDES for column in PLAYERS[side] + NAMES[side]},
    **{f"{side}_{tally}": "int64" for tally in TALLIES for side in SIDES},
    **{column: "int64" for side in SIDES for column in FOULS[side]},
}
