"""Any supported source in; the stint table, the box, the quality report and the events out."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..tables import as_pandas, each
from .boxscore import box_with_counts
from .calendar import mend_years
from .carried import carry_lineups
from .cleaning import clean
from .companions import Companions, insert_starters, settle_lone_moves, starters_of
from .copies import find_copies, first_copies, join_stint_tables
from .counts import count_plays
from .feeds.authors import read_players
from .feeds.box_scores import read_box_scores
from .feeds.dates import read_dates
from .feeds.saved_season import report_stray_counts
from .files import Source
from .games import game_table, stated_facts
from .identify import fill_ids
from .late_substitutions import move_late_substitutions
from .league_ids import in_playing_order
from .mishaps import CannotApply, sparing_sound_games
from .official import check_minutes, match_lines, with_own_lines
from .oncourt import follow_substitutions
from .overrides import insert_overrides, read_overrides, require_known_games
from .partial_games import drop_partial_games, report_games_without_plays
from .repair import repair
from .schema import EVENT_COLUMNS, PLAYER_GAME, SHIRT, Report, Season, validate, with_declared_types
from .sources import gather
from .spellings import merge_spellings, one_name_each
from .stints import tabulate
from .unmentioned import fill_lineups

MOST_QUOTED = 5
"""A warning or an error quotes this many rows of the quality table."""


def read_season(
    path: Source,
    free_throws: str = "official",
    dates: Source | None = None,
    box_scores: Source | None = None,
    overrides: Source | None = None,
    players: str | Path | None = None,
    only: str | Sequence[str] = (),
) -> Season:
    """Read play-by-play logs, or stint tables, in any of the formats in docs/play-by-play.md.

    Parameters
    ----------
    path
        A file, folder, archive or DataFrame, with one game or many.
    free_throws
        "foul" credits them to the lineups on court at the foul, as the NBA's plus-minus does.
        "substitution" credits those on court as they are shot, as the talk does. "official"
        follows each league's own box scores.
    dates
        A table of game ids and dates, for logs that carry none; or a folder or archive of the
        game_info files of the legacy_pbp collection. Such a table among the logs is used unasked.
    box_scores
        Official minutes, which settle what a log cannot, and against which it is checked. The feeds
        from outside the NBA bring their own.
    overrides
        A table of your own corrections to who was on court.
    players
        The list of names that goes with the stint table of the talk's authors.
    only
        A pattern such as "00223*.csv", or several. Files in `path` that fit none are not read.

    Returns
    -------
    A `Season`: its `stints`, the `box` of each player's counts in each game, the `quality` table
    of all that was inferred, repaired, guessed or left out, its `events`, and its `games` with
    their sites and rules. If no game can be read, or an argument cannot be applied to these
    games, a ValueError gives the cause.

    Examples
    --------
    A stint table of your own, for a game of two halves that was pasted in twice:

    >>> ten = {f"{side}_{n}": f"{side} {n}" for side in ("home", "away") for n in range(1, 6)}
    >>> halves = {"period": [1, 2], "seconds": 1200, "home_points": 30, "away_points": [28, 31]}
    >>> game = pd.DataFrame({"game_id": "final", "home": "Us", "away": "Them", **halves, **ten})
    >>> season = read_season(pd.concat([game, game]))
    >>> season.stints["start"].tolist()
    [0.0, 1200.0]
    >>> season.quality["issue"].tolist()
    ['game present twice']
    """
    return Reading(path, free_throws, dates, box_scores, overrides, players, only).season()


def read_stints(path: Source, **options: Any) -> pd.DataFrame:
    """Read a source's stint table, and warn of whatever was guessed, is doubtful or was left out.

    Parameters
    ----------
    path, **options
        As for `read_season`.

    Returns
    -------
    One row for each stretch of a period with the same ten players on court.

    Examples
    --------
    >>> ten = {f"{side}_{n}": f"{side} {n}" for side in ("home", "away") for n in range(1, 6)}
    >>> halves = {"period": [1, 2], "seconds": 1200, "home_points": 30, "away_points": [28, 31]}
    >>> game = pd.DataFrame({"game_id": "final", "home": "Us", "away": "Them", **halves, **ten})
    >>> read_stints(game)[["period", "start", "home_points", "away_points"]]
       period   start  home_points  away_points
    0       1     0.0           30           28
    1       2  1200.0           30           31
    """
    reading = Reading(path, **options)
    doubts = reading.quality[reading.quality["status"].isin(["guessed", "doubtful", "left out"])]
    if len(doubts):
        counts = doubts.groupby(["status", "issue"]).size()
        tally = "; ".join(f"{status}: {issue} ({n})" for (status, issue), n in counts.items())
        left_out_first = doubts.sort_values("status", ascending=False, kind="stable")
        message = f"{tally}.\n{_quote(left_out_first)}\nread_season(...).quality has all."
        warnings.warn(message, stacklevel=2)
    return reading.stints


class _Logged(NamedTuple):
    """What a batch of logs gives."""

    stints: pd.DataFrame
    counts: pd.DataFrame
    events: pd.DataFrame
    has_official_lines: bool
    """Whether the user's `box_scores` had any of its games."""


class Reading:
    """One reading of a source, with the arguments of `read_season`.

    It has the `stints` and their `quality` table. Only `season` goes on to make the other tables.
    """

    def __init__(
        self,
        path: Source,
        free_throws: str = "official",
        dates: Source | None = None,
        box_scores: Source | None = None,
        overrides: Source | None = None,
        players: str | Path | None = None,
        only: str | Sequence[str] = (),
    ) -> None:
        path, dates, box_scores = map(as_pandas, (path, dates, box_scores))
        _check_arguments(free_throws, only, path=path, dates=dates, box_scores=box_scores)
        self._free_throws = free_throws
        self._report = Report()
        self._given_dates = None if dates is None else read_dates(dates, self._report)
        self._official = None if box_scores is None else read_box_scores(box_scores, self._report)
        self._listed = [table for table in (self._given_dates, self._official) if table is not None]
        self._corrections = read_overrides(overrides)
        self._player_names = {} if players is None else read_players(players)
        self._companions = Companions()
        self._logged: list[_Logged] = []

        patterns = [only] if isinstance(only, str) else only
        for events in gather(path, patterns, self._player_names, self._companions, self._report):
            if logged := sparing_sound_games(self._read_logs, events, self._report):
                self._logged.append(logged)
        self._beside = [*self._companions.games, *self._companions.ready["dates"]]
        self._dated_games = stated_facts([*self._listed, *self._beside])["date"].dropna().index
        self._join_games(path)
        self._require_arguments_applied()
        self._report_on_games()
        self.quality = self._report.table()

    def season(self) -> Season:
        """All five tables."""
        events = pd.DataFrame(columns=EVENT_COLUMNS)
        if self._logged:
            events, _ = first_copies([logged.events for logged in self._logged])
        if len(self._originals):
            events = events[~events["game_id"].isin(self._originals.index)].reset_index(drop=True)
        games = game_table(self.stints, self._facts)
        return Season(self.stints, self.quality, _dated(events, self._facts), self._box, games)

    @cached_property
    def _box(self) -> pd.DataFrame:
        counts = [logged.counts for logged in self._logged]
        return box_with_counts(self.stints, counts + self._saved("counts"))

    def _saved(self, gives: str) -> list[pd.DataFrame]:
        """Some tables of the saved seasons, without the games that were read from another copy."""
        replaced = self._logged_games.union(self._originals.index)
        return [table[~table["game_id"].isin(replaced)] for table in self._companions.ready[gives]]

    def _read_logs(self, events: pd.DataFrame, report: Report) -> _Logged | None:
        """Follow a batch of logs all the way to their stints. None if none of them is whole."""
        events = clean(events, report, self._companions.final_scores(self._official))
        if events.empty:
            return None
        events = _dated(events, stated_facts(self._listed))
        own_lines = self._companions.lines_of(events)
        starters = starters_of(own_lines)
        if len(own_lines):
            events = settle_lone_moves(events)
        events = insert_starters(merge_spellings(events, report), starters)
        official_lines = match_lines(self._official, events)
        box_lines = with_own_lines(official_lines, own_lines)
        events = fill_ids(events, box_lines, report)

        corrected = insert_overrides(events, self._corrections, pd.concat([own_lines, box_lines]))
        court = follow_substitutions(corrected, box_lines)
        carry_lineups(court, starters, box_lines, report)
        move_late_substitutions(court, box_lines, report)
        repair(court, report)
        fill_lineups(court, box_lines, report)

        stints = validate(tabulate(court, self._free_throws, report))
        check_minutes(stints, box_lines, self._official is not None, report)
        counts = count_plays(court).merge(own_lines[[*PLAYER_GAME, *SHIRT]], "left")
        return _Logged(stints, counts, events[EVENT_COLUMNS], not official_lines.empty)

    def _join_games(self, source: Source) -> None:
        """Set the `stints` of every whole game, once, and the facts about the games."""
        ready = self._companions.ready
        logs = [logged.stints for logged in self._logged]
        self._logged_games = _game_ids(logs)
        if not any(map(len, logs + ready["stints"])):
            raise _no_game(source, self._report)
        stints = join_stint_tables(logs + ready["stints"], self._logged_games, self._report)
        self._originals = find_copies(stints, self._logged_games, self._dated_games, self._report)
        if len(self._originals):
            stints = stints[~stints["game_id"].isin(self._originals.index)]
        stints = drop_partial_games(stints, self._report)
        if stints.empty:
            raise _no_game(source, self._report)

        # A copy that was dropped may still know a date or a site that its original does not.
        own = [table.drop_duplicates("game_id") for table in logs + ready["stints"]]
        tables = [*self._listed, *own, *self._beside, *ready["games"]]
        self._facts = stated_facts(tables, self._originals)
        stints = _dated(stints, self._facts)
        if len(logs) > 1:
            stints = one_name_each(stints)
        # Each table was validated as it was made, and joining whole games breaks no rule.
        self.stints = mend_years(in_playing_order(with_declared_types(stints)), self._report)
        self._facts.update(self.stints.drop_duplicates("game_id").set_index("game_id")["date"])

    def _require_arguments_applied(self) -> None:
        """Refuse an argument that changed nothing, or that could reach only some of the games."""
        games = _game_ids([self.stints])
        unlogged = games.difference(self._logged_games)
        if self._free_throws != "official" and len(unlogged):
            raise CannotApply(
                f"free_throws cannot be applied to game {unlogged[0]}, which comes from a stint "
                "table with its points credited already. Read its log, or leave free_throws out.",
                "free_throws",
            )
        if self._official is not None and not any(log.has_official_lines for log in self._logged):
            problem = "box_scores has none of the games whose logs were read, and serves only logs."
            raise CannotApply(problem, "box_scores")
        known = games.union(self._originals.index)
        if self._given_dates is not None and not self._given_dates["game_id"].isin(known).any():
            raise CannotApply(
                f"dates has none of the games, whose ids are like {games[0]}.", "dates"
            )
        if self._player_names and not self.stints["home_1"].isin(self._player_names).any():
            raise CannotApply("players serves only the stint table of the talk's authors.")
        if self._corrections:
            lost = _game_ids([self._report.table().query("status == 'left out'")]).difference(games)
            require_known_games(self._corrections, games.difference(unlogged).union(lost))

    def _report_on_games(self) -> None:
        """Add the findings that were saved with a season, and those that need all of its games."""
        for findings in self._saved("quality"):
            self._report.add(findings, findings["status"], findings["issue"], findings["detail"])
        for counts in self._saved("counts"):
            report_stray_counts(counts, self._box, self._report)
        games = self.stints.drop_duplicates("game_id")
        if len(self._dated_games):
            undated = games.loc[games["date"].isna(), ["game_id"]]
            self._report.add(undated, "doubtful", "no date", "only other games are given one")
        lines = [self._companions.lines, *self._listed]
        report_games_without_plays(games, self._facts, lines, self._report)


def _check_arguments(free_throws: str, only: str | Sequence[str], **sources: object) -> None:
    if free_throws not in ("official", "foul", "substitution"):
        choices = '"official", "foul" or "substitution"'
        raise ValueError(f"free_throws must be {choices}, not {free_throws!r}.")
    for name, source in sources.items():
        if not isinstance(source, str | PathLike | pd.DataFrame | None):
            raise ValueError(f"{name} must be one path or DataFrame. Join tables with pd.concat.")
    if only and isinstance(sources["path"], pd.DataFrame):
        raise CannotApply("only chooses among files, and a DataFrame has none.")


def _game_ids(tables: list[pd.DataFrame]) -> pd.Index:
    """The distinct game ids of some tables."""
    ids = [pd.Index(table["game_id"].unique()) for table in tables]
    return pd.Index([], "str").append(ids).dropna().unique()


def _dated(table: pd.DataFrame, facts: pd.DataFrame) -> pd.DataFrame:
    """Events or stints, with the dates among the `facts` in the place of their own."""
    days = facts["date"].dropna()
    if days.empty or table.empty:
        return table
    return table.assign(date=each(table["game_id"], days.reindex).fillna(table["date"]))


def _no_game(source: Source, report: Report) -> ValueError:
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name
    causes = _quote(report.table().query("status == 'left out'"))
    causes = causes or "It is empty, holds only box scores, or has no file that `only` names."
    return ValueError(f"No game could be read from {name}. {causes}")


def _quote(quality: pd.DataFrame) -> str:
    """The first rows of a quality table, a line each."""
    lines = []
    for row in quality.head(MOST_QUOTED).to_dict("records"):
        known = [column for column in ("game_id", "period", "team") if pd.notna(row[column])]
        place = [f"{column} {row[column]}" for column in known]
        lines.append(f"{', '.join([*place, row['issue']])}: {row['detail']}")
    return "\n".join(lines)
