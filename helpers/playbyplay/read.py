"""Any supported source in; the stint table, the box, the quality report and the events out."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ..tables import Sheet, each
from .boxscore import box_with_counts
from .calendar import mend_years
from .carried import carry_lineups
from .companions import Companions, insert_starters, settle_lone_moves, starters_of
from .copies import first_copies, join_stint_tables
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
from .memory import CopyOfKeptGame, Kept, Memory
from .official import check_minutes, match_lines, with_own_lines
from .oncourt import follow_substitutions
from .overrides import insert_overrides, read_overrides, require_known_games
from .partial_games import drop_partial_games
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
    their sites and rules. If no game can be read, a ValueError gives the causes.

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


def read_again(
    folder: Path, digests: Mapping[str, str], kept: Kept | None, **options: Any
) -> tuple[Season, Kept]:
    """`read_season`, helped by what an earlier reading `kept`; and what to keep for the next.

    `digests` has a digest of each file's bytes, by its path.
    """
    memory = Memory(digests, kept)
    try:
        season = Reading(folder, memory=memory, **options).season()
    except CopyOfKeptGame:
        return read_again(folder, digests, None, **options)
    return season, memory.kept()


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
        memory: Memory | None = None,
    ) -> None:
        _check_arguments(free_throws, path=path, dates=dates, box_scores=box_scores)
        self._free_throws = free_throws
        self._report = Report()
        self._listed = [] if dates is None else [read_dates(dates, self._report)]
        self._official = None if box_scores is None else read_box_scores(box_scores, self._report)
        if self._official is not None:
            self._listed.append(self._official[["game_id", "date"]])
        self._days = stated_facts(self._listed)["date"].dropna()
        self._corrections = read_overrides(overrides)
        player_names = {} if players is None else read_players(players)

        self._companions = Companions()
        self._stint_tables: list[pd.DataFrame] = []
        self._event_tables: list[pd.DataFrame] = []
        self._count_tables: list[pd.DataFrame] = []
        self._saved_counts: list[pd.DataFrame] = []
        patterns = [only] if isinstance(only, str) else only
        memory = memory or Memory()
        for table in gather(path, patterns, player_names, self._companions, memory, self._report):
            self._add(table)

        self._facts = stated_facts([*self._listed, *self._companions.games])
        self.stints = self._joined_stints(path)
        self.stints = mend_years(self.stints, self._report)
        self._report_undated(dates is not None)
        for counts in self._saved_counts:
            report_stray_counts(counts, self._box, self._report)
        self.quality = self._report.table()
        if self._corrections:
            known = pd.concat([self.stints["game_id"], self.quality["game_id"]])
            require_known_games(self._corrections, known)

    def season(self) -> Season:
        """All five tables."""
        events = _dated_if_not(_join_events(self._event_tables), self._facts["date"])
        games = game_table(self.stints, self._facts)
        return Season(self.stints, self.quality, events, self._box, games)

    @cached_property
    def _box(self) -> pd.DataFrame:
        return box_with_counts(self.stints, self._count_tables)

    def _add(self, table: pd.DataFrame) -> None:
        """Take one of the tables that `gather` gives, which its columns tell apart."""
        if table.columns.empty:  # a batch with no whole game
            return
        if "player_id" in table:
            self._count_tables.append(table)
            self._saved_counts.append(table)
        elif "neutral" in table:
            self._companions.games.append(table)
        elif "kind" not in table:
            self._stint_tables.append(table)
        else:
            self._add_events(table)

    def _add_events(self, events: pd.DataFrame) -> None:
        if events.empty:
            return
        events = _dated(events, self._days)
        own_lines = self._companions.lines_of(events)
        stints, counts, events = _read_batch(
            events, self._free_throws, self._official, own_lines, self._corrections, self._report
        )
        self._count_tables.append(counts.merge(own_lines[[*PLAYER_GAME, *SHIRT]], "left"))
        self._stint_tables.append(validate(stints))
        self._event_tables.append(events)

    def _joined_stints(self, path: Source) -> pd.DataFrame:
        """Each table was validated as it was made, and joining whole games breaks no rule."""
        stints = _dated(_whole_games(self._stint_tables, path, self._report), self._days)
        stints = _dated_if_not(stints, self._facts["date"])
        if len(self._event_tables) > 1:
            stints = one_name_each(stints)
        return in_playing_order(with_declared_types(stints))

    def _report_undated(self, dates_were_given: bool) -> None:
        if dates_were_given:
            reason = "`dates` does not list the game"
        elif self._companions.games and stated_facts(self._companions.games)["date"].notna().any():
            reason = "the files give dates only for other games"
        else:
            return
        undated = self.stints.loc[self.stints["date"].isna(), ["game_id"]].drop_duplicates()
        self._report.add(undated, "doubtful", "no date", reason)


def _read_batch(
    events: pd.DataFrame,
    free_throws: str,
    official: pd.DataFrame | None,
    own_lines: pd.DataFrame,
    corrections: list[Sheet],
    report: Report,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The stints and counts of a batch of clean events, and the events as a `Season` has them."""
    starters = starters_of(own_lines)
    if len(own_lines):
        events = settle_lone_moves(events)
    events = insert_starters(merge_spellings(events, report), starters)
    box_lines = with_own_lines(match_lines(official, events), own_lines)
    events = fill_ids(events, box_lines, report)
    court = follow_substitutions(insert_overrides(events, corrections), box_lines)
    carry_lineups(court, starters, box_lines, report)
    move_late_substitutions(court, box_lines, report)
    repair(court, report)
    fill_lineups(court, box_lines, report)
    stints = tabulate(court, free_throws, report)
    check_minutes(stints, box_lines, official is not None, report)
    return stints, count_plays(court), events[EVENT_COLUMNS]


def _check_arguments(free_throws: str, **sources: Source | None) -> None:
    if free_throws not in ("official", "foul", "substitution"):
        choices = '"official", "foul" or "substitution"'
        raise ValueError(f"free_throws must be {choices}, not {free_throws!r}.")
    for name, source in sources.items():
        if isinstance(source, list | tuple | dict):
            raise ValueError(f"{name} must be one path or DataFrame. Join tables with pd.concat.")


def _dated(table: pd.DataFrame, days: pd.Series) -> pd.DataFrame:
    """Events or stints, with the dates in `days` in the place of their own."""
    if days.empty:
        return table
    listed = each(table["game_id"], days.reindex)
    return table.assign(date=listed.fillna(table["date"]))


def _dated_if_not(table: pd.DataFrame, days: pd.Series) -> pd.DataFrame:
    """Events or stints, with the dates in `days` for the games that have none."""
    if days.empty:
        return table
    undated = table.loc[table["date"].isna(), "game_id"].unique()
    return _dated(table, days[days.index.isin(undated)].dropna())


def _whole_games(parts: list[pd.DataFrame], source: Source, report: Report) -> pd.DataFrame:
    """The stints of every whole game, once. There must be at least one."""
    if any(len(part) for part in parts):
        stints = drop_partial_games(join_stint_tables(parts, report), report)
        if len(stints):
            return stints
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name
    causes = _quote(report.table().query("status == 'left out'"))
    causes = causes or "It is empty, holds only box scores, or has no file that `only` names."
    raise ValueError(f"No game could be read from {name}. {causes}")


def _join_events(parts: list[pd.DataFrame]) -> pd.DataFrame:
    if not parts:
        return pd.DataFrame(columns=EVENT_COLUMNS)
    events, _ = first_copies(parts)
    return events


def _quote(quality: pd.DataFrame) -> str:
    """The first rows of a quality table, a line each."""
    lines = []
    for row in quality.head(MOST_QUOTED).to_dict("records"):
        known = [column for column in ("game_id", "period", "team") if pd.notna(row[column])]
        place = [f"{column} {row[column]}" for column in known]
        lines.append(f"{', '.join([*place, row['issue']])}: {row['detail']}")
    return "\n".join(lines)
