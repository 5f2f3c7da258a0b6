"""The event table, which every feed makes and every later step reads. It has one row a play.

A feed gives these columns:

file                    the number of the file that the row came from
game_id, period, clock  the clock is in seconds left
side, team              whose play it is: `HOME` or `AWAY`, and that team's code
kind                    one of `KINDS`
detail                  one of `DETAILS`, or blank
worth                   2 or 3 for a shot, 1 for a free throw, and otherwise 0
points                  what the play scored
text                    the play in words
home_score, away_score  the score as logged, which may be blank or wrong
id_N, name_N, side_N    up to three players; in a substitution, 1 goes off and 2 comes on

Player 1 makes the play. On a made shot, 2 gives the assist; on a missed one, 3 blocks it; and on a
turnover, 2 or 3 steals the ball. A feed may instead give any of these a row of its own.

It may also give:

season                  the year in which it began
number                  the feed's own number for the event
team_name               the name of the play's team
called                  what the text calls player 1
credit_at_shot          True if the league credits a free throw to those on court as it is shot
may_lack_substitutions  True if the feed also has games whose substitutions were not logged
any of `seasons.FACTS`  such as the date, which another file may overrule

Its ids may hold only within a file, if that has a box score from which to make lasting ones.

`cleaning.clean` adds `game` (0, 1, ...), `home`, `away`, the number of `periods` in regulation,
the period's `length`, the `time` since tip-off, `home_points` and `away_points`.
"""

import numpy as np
import pandas as pd

from .cells import clock_text
from .schema import POINTS

HOME, AWAY = range(2)
"""A side is its place in `schema.SIDES`, so that the opponent of `side` is `1 - side`."""
PLAYER_NUMBERS = (1, 2, 3)
"""The N of `id_N`, `name_N` and `side_N`."""
ON_COURT = [
    "starter",
    "shot",
    "free throw",
    "technical free throw",
    "foul",
    "turnover",
    "violation",
    "play",  # any other, such as a rebound or a jump ball
]
"""Kinds that show their players to be on court. A technical or an ejection can reach the bench."""
KINDS = [*ON_COURT, "substitution", "override", "technical", "ejection", "stoppage", "end", "note"]
"""A note adds to another play, as an assist does, and may be logged after its player has left."""
REBOUNDS = ["rebound", "offensive rebound", "defensive rebound"]
DETAILS = [*REBOUNDS, "assist", "steal", "block", "double foul", "personal"]
"""What the counts need to know beyond the kind. Players 1 and 2 both commit a double foul. A
technical is "personal" where it counts towards the player's limit of fouls. A plain "rebound" is
of an end that the feed does not say, and after `cleaning` one that no box score counts."""
KIND = pd.CategoricalDtype(KINDS)
_TYPES = {
    "detail": pd.CategoricalDtype(DETAILS),
    "kind": KIND,
    **dict.fromkeys(["number", "season", "side_1", "side_2", "side_3"], "float32"),
    **dict.fromkeys(["credit_at_shot", "may_lack_substitutions"], "float32"),
    **dict.fromkeys(["worth", "points"], "int8"),
    **dict.fromkeys(["called", "team", "team_name", "text"], "str"),
    **dict.fromkeys(["id_1", "id_2", "id_3", "name_1", "name_2", "name_3"], "str"),
}


def standardize(events: pd.DataFrame) -> pd.DataFrame:
    """A feed's events in the one set of types, with empty columns for those that it lacks."""
    for column, dtype in _TYPES.items():
        if column in events:
            events[column] = events[column].astype(dtype)
        else:
            events[column] = pd.array([None], dtype).repeat(len(events))
    return events


def naming_events(players: pd.DataFrame, events: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Events of a `kind` that only name players, to go among the clean `events`.

    The `players` have a game, period, side_1, team, id_1 and name_1, and any `clock` but the
    period's start.
    """
    shared = ["game", "game_id", "date", "home", "away", "period", "periods", "length"]
    openings = events.loc[period_starts(events), shared].assign(
        end=events["time"] + events["clock"]
    )
    rows = players.astype({"period": int}).merge(openings, on=["game", "period"])
    rows["clock"] = rows.get("clock", rows["length"])
    rows[["worth", "points", *POINTS]] = 0
    return standardize(rows.assign(kind=kind, text=kind, time=rows.pop("end") - rows["clock"]))


def in_time_order(*tables: pd.DataFrame) -> pd.DataFrame:
    """Tables of clean events as one. At one clock time, those of the first come first."""
    events = pd.concat(tables)
    return events.sort_values(["game", "period", "time"], kind="stable", ignore_index=True)


def is_personal_foul(events: pd.DataFrame) -> pd.Series:
    """Whether each event counts towards its first player's limit of fouls."""
    return (events["kind"] == "foul") | (events["detail"] == "personal")


def tallies(events: pd.DataFrame) -> dict[str, pd.Series]:
    """By count, whether each clean event adds one to it for its first player and his side."""
    counts = {
        "turnovers": events["kind"] == "turnover",
        "offensive_rebounds": events["detail"] == "offensive rebound",
        "defensive_rebounds": events["detail"] == "defensive rebound",
    }
    for worth, shots in enumerate(["frees", "twos", "threes"], 1):
        counts[f"{shots}_tried"] = tried = events["worth"] == worth
        counts[f"{shots}_made"] = tried & (events["points"] > 0)
    return counts


def run_starts(*keys: np.ndarray | pd.Series) -> np.ndarray:
    """(rows,) True at the first row, and wherever any key differs from the row before."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in map(np.asarray, keys):
        starts[1:] |= key[1:] != key[:-1]
    return starts


def period_starts(events: pd.DataFrame) -> np.ndarray:
    """(events,) True at the first event of each period."""
    return run_starts(events["game"], events["period"])


def moment_starts(events: pd.DataFrame) -> np.ndarray:
    """(events,) True at the first event of each moment: the events that share a clock time."""
    return run_starts(events["game"], events["period"], events["clock"])


def game_openings(events: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Some columns of each game's first event, given events that are sorted by `game`."""
    return events[columns].take(np.flatnonzero(run_starts(events["game"])))


def rows_of_game(games: np.ndarray | pd.Series, game: int) -> slice:
    """Where one game lies in the sorted column `game` of the events."""
    return slice(*np.searchsorted(games, [game, game + 1]))


def totals(groups: np.ndarray, amounts: np.ndarray | pd.Series, size: int) -> np.ndarray:
    """(size,) the sum of the amounts in each group. A group of -1 is none."""
    amounts = np.asarray(amounts)
    rows = np.flatnonzero(amounts != 0)  # Most events add nothing.
    return np.bincount(groups[rows] + 1, amounts[rows], size + 1)[1:]


def describe(events: pd.DataFrame) -> pd.Series:
    """Each event's clock and text, for the quality table."""
    return clock_text(events["clock"]) + " " + events["text"].fillna("")
