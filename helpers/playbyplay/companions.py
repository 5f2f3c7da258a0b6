"""What comes with a log, inside its file or beside it: box scores, and facts about its games.

A feed that gives "games" makes a table of `game_id` and any of `games.FACTS`. One that gives
"lines" makes a row for each player and game, with `file`, `game_id` and any of these:

side, team            his side, or else the code that the log has for his team
player_id             the id that the log has for him, if it is his in every game
local_id, team_name   or else the log's number for him in this game and side, and his team's name
player                his name
number, position      his shirt and position, as text
starter               whether he began the game
seconds               his official time on court
rounding              60 where that is given in whole minutes
points                what he scored
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .events import AWAY, HOME, game_openings, standardize
from .games import FACTS, RULES, stated_facts
from .identity import replace_local_ids, with_lasting_ids
from .mishaps import sparing_sound_games
from .schema import Report

_LINES = {
    **dict.fromkeys(["game_id", "team", "team_name", "player_id", "local_id", "player"], "str"),
    **dict.fromkeys(["number", "position"], "str"),
    **dict.fromkeys(["file", "side", "seconds", "rounding", "points"], "float64"),
    "starter": "boolean",
}
MOST_UNEXPLAINED_PLAYERS = 1
"""One player too many for a team's substitutions may be a slip, which `repair` can mend."""


class Companions:
    """All that a source has given so far, apart from the events of its logs."""

    def __init__(self) -> None:
        self.lines = pd.DataFrame({column: pd.array([], dtype) for column, dtype in _LINES.items()})
        self.games: list[pd.DataFrame] = []
        """The facts that the feeds state."""
        self.ready: dict[str, list[pd.DataFrame]] = defaultdict(list)
        """The tables that needed no translating, by the words of `Ready.gives`."""

    def add(self, tables: Iterable[tuple[str, pd.DataFrame]], report: Report) -> None:
        """Take all that the feeds give, each table with the word for what it holds."""
        lines = [self.lines]
        for gives, table in tables:
            if gives == "games":
                self.games.append(table)
            else:
                lines.append(table.reindex(columns=list(_LINES)).astype(_LINES))
        named = sparing_sound_games(
            lambda rows, _: with_lasting_ids(rows), pd.concat(lines), report
        )
        if named is not None:
            self.lines = named

    def join(self, events: pd.DataFrame, report: Report) -> pd.DataFrame:
        """A feed's events with lasting ids, dates and rules, in the games that log substitutions.

        Facts that the events have as columns are noted, and come before those of other files.
        """
        own_facts = [fact for fact in FACTS if fact in events]
        self.games.insert(0, events.groupby("game_id")[own_facts].first().reset_index())
        events = replace_local_ids(events.drop(columns=own_facts), self.lines)
        facts = stated_facts([*self.games, *self.ready["dates"]])
        events = events.join(facts[["date", *RULES]], on="game_id")
        return _with_substitutions(events, report)

    def final_scores(self, official: pd.DataFrame | None) -> pd.DataFrame:
        """By game, the points and length that its header gives, or its box score sums to."""
        lines = pd.concat([official, self.lines]).drop_duplicates(
            ["game_id", "player_id", "player"]
        )
        totals = lines.groupby("game_id", as_index=False)[["points", "seconds"]].sum(min_count=1)
        sums = totals.assign(final_points=totals["points"], final_time=totals["seconds"] / 10)
        return stated_facts([*self.games, sums])[["final_points", "final_time"]]

    def lines_of(self, events: pd.DataFrame) -> pd.DataFrame:
        """The lines of the games of clean events, with the log's own `game`, `side` and `team`."""
        games = game_openings(events, ["game", "game_id", "home", "away"])
        lines = self.lines.dropna(subset="player_id").merge(games, on="game_id")
        plays_for = [lines["team"] == lines["home"], lines["team"] == lines["away"]]
        by_team = pd.Series(np.select(plays_for, [HOME, AWAY], np.nan), lines.index)
        lines["side"] = by_team.fillna(lines["side"])
        lines["team"] = lines["home"].where(lines["side"] == HOME, lines["away"])
        # Of two copies of a box score, one may have been saved before the game was over.
        latest_first = lines.dropna(subset="side").sort_values("seconds", ascending=False)
        return latest_first.drop_duplicates(["game", "player_id"]).sort_index()


def _with_substitutions(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Leave out a game that logs no substitutions, or lacks them for a team or part of the game."""
    copy = ["file", "game_id"]
    team = [*copy, "side"]
    is_substitution = events["kind"] == "substitution"
    highest_clock = events.groupby([*copy, "period"])["clock"].transform("max")
    at_a_break = (events["clock"] == 0) | (events["clock"] == highest_clock)
    plays = events[[*team, "period"]].assign(
        substitutions=is_substitution,
        in_play=is_substitution & ~at_a_break,
        players=events["id_1"].where(events["kind"].isin(["shot", "free throw", "foul", "play"])),
    )
    teams = plays.groupby(team).agg({"substitutions": "any", "players": "nunique"})
    has_none = ~teams["substitutions"]
    is_unlogged = (has_none & (teams["players"] > 5)) | has_none.groupby(copy).transform("all")

    # Each player of a period beyond the fifth must have come on during it.
    periods = plays.groupby([*team, "period"]).agg({"in_play": "sum", "players": "nunique"})
    unexplained = (periods["players"] - 5 - periods["in_play"]).clip(lower=0).groupby(team).sum()
    has_silent_half = (periods["in_play"] == 0).groupby(team).mean() >= 0.5
    is_partial = (unexplained > MOST_UNEXPLAINED_PLAYERS) | (has_silent_half & (unexplained > 0))
    is_unlogged |= is_partial.reindex(teams.index, fill_value=False)
    lost = teams.index[is_unlogged].droplevel("side").unique()
    if lost.empty:
        return events
    reason = "for all or part of the game, the log does not say when players came on and went off"
    report.add(lost.to_frame(index=False), "left out", "no substitutions", reason)
    return events[~pd.MultiIndex.from_frame(events[copy]).isin(lost)]


def settle_lone_moves(events: pd.DataFrame) -> pd.DataFrame:
    """Some scorers bring five on as a period opens, or take five off at its end, for nobody."""
    is_substitution = events["kind"] == "substitution"
    starts = is_substitution & events["id_1"].isna() & (events["clock"] == events["length"])
    finishes = is_substitution & events["id_2"].isna() & (events["clock"] == 0)
    settled = events.copy()
    settled.loc[starts, ["id_1", "name_1"]] = events.loc[starts, ["id_2", "name_2"]].to_numpy()
    settled.loc[starts, ["id_2", "name_2"]] = None
    settled["kind"] = events["kind"].mask(starts, "starter").mask(finishes, "note")
    return settled


def starters_of(lines: pd.DataFrame) -> pd.DataFrame:
    """The starters' lines, in the teams that have exactly five."""
    starters = lines[lines["starter"].fillna(False)]
    return starters[starters.groupby(["game", "side"])["game"].transform("size") == 5]


def insert_starters(events: pd.DataFrame, starters: pd.DataFrame) -> pd.DataFrame:
    """The events, led in each game by one for each of its starters."""
    if starters.empty:
        return events
    shared = ["game", "game_id", "date", "home", "away", "period", "length"]
    openings = game_openings(events, shared)
    rows = starters[["game", "side", "team", "player_id", "player"]].merge(openings, on="game")
    rows = rows.rename(columns={"player_id": "id_1", "player": "name_1"})
    rows = rows.assign(kind="starter", text="starter", side_1=rows["side"], clock=rows["length"])
    rows = rows.assign(time=0, worth=0, points=0, home_points=0, away_points=0)
    events = pd.concat([standardize(rows), events])
    return events.sort_values("game", kind="stable", ignore_index=True)
