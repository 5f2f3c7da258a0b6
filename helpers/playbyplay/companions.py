"""What comes with a log, inside its file or beside it: box scores, and facts about its games.

A feed's "lines" have a row for each player and game, with `file`, `game_id` and any of these:

side, team            his side, or else the code that the log has for his team
player_id             the id that the log has for him, if it is his in every game
local_id              or else the log's number for him in this game and side
player, team_name     his name and his team's
number, position      his shirt and position, as text
starter               whether he began the game
seconds               his official time on court
rounding              60 where that is given in whole minutes
points                what he scored
"""

import numpy as np
import pandas as pd

from .events import AWAY, HOME, game_openings, in_time_order, naming_events
from .players import with_lasting_ids
from .schema import SIDES, Report, joined
from .whole_games import sparing_sound_games

_LINES = {
    **dict.fromkeys(["game_id", "team", "team_name", "player_id", "local_id", "player"], "str"),
    **dict.fromkeys(["number", "position"], "str"),
    **dict.fromkeys(["file", "side", "seconds", "rounding", "points"], "float64"),
    "starter": "boolean",
}


def joined_lines(tables: list[pd.DataFrame], report: Report) -> pd.DataFrame:
    """The lines of all the feeds as one table, with a lasting id for each team and player."""
    return joined(sparing_sound_games(with_lasting_ids, joined(tables, _LINES), report), _LINES)


def final_scores(*box_scores: pd.DataFrame | None) -> pd.DataFrame:
    """The facts that box scores add up to: each game's `final_points` and `final_time`."""
    lines = pd.concat(box_scores).drop_duplicates(["game_id", "player_id", "player"])
    totals = lines.groupby("game_id", as_index=False)[["points", "seconds"]].sum(min_count=1)
    return totals.assign(final_points=totals["points"], final_time=totals["seconds"] / 10)


def with_team_names(stints: pd.DataFrame, *named: pd.DataFrame) -> pd.DataFrame:
    """The stints with `home_name` and `away_name`, from the first events or lines to have them."""
    team = ["game_id", "team"]
    names = (table[[*team, "team_name"]].dropna().drop_duplicates(team) for table in named)
    name_of = pd.concat(names).groupby(team)["team_name"].first()
    for side in SIDES:
        stints[f"{side}_name"] = stints.join(name_of, on=["game_id", side])["team_name"]
    return stints


def lines_of(lines: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """The lines of the games of clean events, with the log's own `game`, `side` and `team`."""
    games = game_openings(events, ["game", "game_id", "home", "away"])
    lines = lines.dropna(subset="player_id").merge(games, on="game_id")
    plays_for = [lines["team"] == lines["home"], lines["team"] == lines["away"]]
    lines["side"] = np.select(plays_for, [HOME, AWAY], lines["side"])
    lines["team"] = lines["home"].where(lines["side"] == HOME, lines["away"])
    # Of two copies of a box score, one may have been saved before the game was over.
    latest_first = lines.dropna(subset="side").sort_values("seconds", ascending=False)
    return latest_first.drop_duplicates(["game", "player_id"]).sort_index()


def with_starters(events: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """Clean events, led in each game by one for each starter of a team whose lines have five."""
    # Some scorers bring five on as a period opens, or take five off at its end, for nobody.
    starts = events["id_1"].isna() & (events["clock"] == events["length"])
    finishes = events["id_2"].isna() & (events["clock"] == 0)
    events.loc[(events["kind"] == "substitution") & (starts | finishes), "kind"] = "note"

    starters = lines[lines["starter"].fillna(False)]
    starters = starters[starters.groupby(["game", "side"])["game"].transform("size") == 5]
    starters = starters[["game", "team"]].assign(
        id_1=starters["player_id"], name_1=starters["player"], side_1=starters["side"], period=1
    )
    return in_time_order(naming_events(starters, events, "starter"), events)
