"""Any supported source in; the stint table, the box, the quality report and the events out.

`read_season` is the whole way of a log, and each of its stages is visited once.
"""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..tables import as_pandas, each, read_sheets
from .boxscore import check_minutes, count_plays
from .calendar import mend_years
from .cleaning import clean
from .companions import final_scores, joined_lines, lines_of, with_starters, with_team_names
from .feeds.authors import read_players
from .feeds.given import (
    OVERRIDES_LAYOUT,
    read_box_scores,
    read_dates,
    require_known_games,
    with_overrides,
)
from .feeds.registry import Parts, in_batches, read_parts, translated
from .files import Source
from .league_ids import in_playing_order
from .oncourt import find_lineups
from .players import identify_players, one_name_each, replace_local_ids
from .schema import (
    COLUMNS,
    EVENT_COLUMNS,
    PLAYER_GAME,
    SHIRT,
    CannotApply,
    Report,
    Season,
)
from .seasons import FACTS, TIMING, assemble_season, stated_facts, with_nba_names
from .stints import tabulate
from .whole_games import (
    drop_partial_games,
    find_copies,
    first_copies,
    report_gaps,
    report_stray_counts,
    sparing_sound_games,
    without,
)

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
    if free_throws not in ("official", "foul", "substitution"):
        choices = '"official", "foul" or "substitution"'
        raise ValueError(f"free_throws must be {choices}, not {free_throws!r}.")
    path, dates, box_scores = map(_one_source, (path, dates, box_scores))
    report = Report()
    listed = None if dates is None else read_dates(dates, report)
    official = None if box_scores is None else read_box_scores(box_scores, report)
    corrections = [] if overrides is None else read_sheets(overrides, OVERRIDES_LAYOUT)
    names = {} if players is None else read_players(players)
    given = [table for table in (listed, official) if table is not None]

    # Every file is read first, since a log's box score or date may be in the very last one.
    parts = read_parts(path, [only] if isinstance(only, str) else only, names, report)
    feed_lines = joined_lines(translated(parts["lines"], report), report)
    beside = [*translated(parts["facts"], report), *parts["dates"]]
    beside.append(final_scores(official, feed_lines))

    def follow(events: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """The parts of a season that a batch of logs gives. It has none if no log is whole."""
        events = replace_local_ids(events, feed_lines)
        logged = events.filter(["game_id", *FACTS]).groupby("game_id", as_index=False).first()
        facts = stated_facts([*given, *beside, logged])
        events = clean(events.assign(**each(events["game_id"], facts[TIMING].reindex)), report)
        if events.empty:
            return {}
        own_lines = lines_of(feed_lines, events)
        if len(own_lines):
            events = with_starters(events, own_lines)
        events, lines = identify_players(events, official, own_lines, report)
        all_lines = pd.concat([own_lines, lines])
        court = find_lineups(with_overrides(events, corrections, all_lines), lines, report)
        stints, situations = tabulate(court, free_throws)
        shirts = all_lines[[*PLAYER_GAME, *SHIRT]].drop_duplicates(PLAYER_GAME)
        return {
            "stints": with_team_names(stints, events, all_lines),
            "situations": situations,
            "counts": count_plays(court).merge(shirts, "left"),
            "events": events[EVENT_COLUMNS],
            "games": facts.reset_index(),
            "lines": lines,
        }

    # The plays become stints about a season at a time, which bounds the memory.
    logs: Parts = defaultdict(list)
    for batch in in_batches(parts["plays"]):
        events = pd.concat(translated(batch, report) or [pd.DataFrame()])
        for found in sparing_sound_games(follow, events, report):
            for name, table in found.items():
                logs[name].append(table)
    logged = _game_ids(logs["stints"])
    lost = _left_out(report)["game_id"]
    facts = stated_facts([*given, *logs["games"], *parts["stints"], *beside, *parts["games"]])
    season = _join_games(logs, parts, facts, report)
    if season is None:
        name = "the DataFrame" if isinstance(path, pd.DataFrame) else Path(path).name
        nothing = "It is empty, holds only box scores, or has no file that `only` names."
        raise ValueError(
            f"No game could be read from {name}. {_quote(_left_out(report)) or nothing}"
        )

    # An argument is refused if it changed nothing, or could reach only some of the games.
    games = _game_ids([season.games])
    unlogged = games.difference(logged)
    if free_throws != "official" and len(unlogged):
        raise CannotApply(
            f"free_throws cannot be applied to game {unlogged[0]}, which comes from a stint "
            "table with its points credited already. Read its log, or leave free_throws out.",
            "free_throws",
        )
    if official is not None and not any(lines["is_given"].any() for lines in logs["lines"]):
        problem = "box_scores has none of the games whose logs were read, and serves only logs."
        raise CannotApply(problem, "box_scores")
    if listed is not None and not listed["game_id"].isin(games.union(logged)).any():
        raise CannotApply(f"dates has none of the games, whose ids are like {games[0]}.", "dates")
    if names and not season.stints["home_1"].isin(names).any():
        raise CannotApply("players serves only the stint table of the talk's authors.")
    require_known_games(corrections, games.union(lost.dropna()).difference(unlogged))

    if logs["lines"]:
        box = without(season.box, unlogged)
        check_minutes(box, pd.concat(logs["lines"]), official is not None, report)
    if only:  # The user's other games may be in the files that `only` passed over.
        given = [table[table["game_id"].isin(games)] for table in given]
    report_gaps(season.stints, [*given, *beside, feed_lines, *parts["games"]], report)
    return replace(season, quality=report.table())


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
    season = read_season(path, **options)
    doubts = season.quality[season.quality["status"].isin(["guessed", "doubtful", "left out"])]
    if len(doubts):
        counts = doubts.groupby(["status", "issue"]).size()
        tally = "; ".join(f"{status}: {issue} ({n})" for (status, issue), n in counts.items())
        left_out_first = doubts.sort_values("status", ascending=False, kind="stable")
        message = f"{tally}.\n{_quote(left_out_first)}\nread_season(...).quality has all."
        warnings.warn(message, stacklevel=2)
    return season.stints


def _one_source(source: Any) -> Any:
    source = as_pandas(source)
    if not isinstance(source, str | PathLike | pd.DataFrame | None):
        problem = f"must each be one path or DataFrame, not {source!r:.60}"
        raise ValueError(f"path, dates and box_scores {problem}. Join tables with pd.concat.")
    return source


def _join_games(logs: Parts, saved: Parts, facts: pd.DataFrame, report: Report) -> Season | None:
    """Every whole game once, from the logs or else from the saved tables. None if there is none."""
    logged = _game_ids(logs["stints"])
    stints = first_copies([*logs["stints"], *saved["stints"]], logged, report)
    originals = find_copies(stints, logged, facts["date"].dropna().index, report)
    stints = drop_partial_games(without(stints, originals.index), report)
    if stints.empty:
        return None
    # A copy that was dropped may still know a date or a site that its original does not.
    facts = facts.combine_first(facts.reindex(originals.index).groupby(originals).first())
    stints = _dated(stints[list(COLUMNS)], facts["date"])
    if len(logs["stints"]) > 1:
        stints = one_name_each(stints)
    stints = mend_years(in_playing_order(stints), report)
    dates = stints.groupby("game_id")["date"].first()

    # A game's events, counts and findings are those of the copy that was kept.
    events = [
        _dated(table, dates) for table in _first_of_each_game(logs["events"], originals.index)
    ]
    situations = _first_of_each_game(logs["situations"] + saved["situations"], originals.index)
    replaced = logged.union(originals.index)
    saved_counts = [without(counts, replaced) for counts in saved["counts"]]
    report.findings += [without(quality, replaced) for quality in saved["quality"]]
    counts = logs["counts"] + saved_counts
    season = assemble_season(stints, counts, [facts.reset_index()], events, situations)
    for table in saved_counts:
        report_stray_counts(table, season.box, report)
    return with_nba_names(season)


def _first_of_each_game(tables: list[pd.DataFrame], unwanted: pd.Index) -> list[pd.DataFrame]:
    """Each table without the `unwanted` games, and without those that an earlier table has."""
    kept = []
    for table in tables:
        kept.append(without(table, unwanted))
        unwanted = unwanted.union(table["game_id"].unique())
    return kept


def _game_ids(tables: list[pd.DataFrame]) -> pd.Index:
    """The distinct game ids of some tables."""
    return pd.Index(
        [game for table in tables for game in table["game_id"].unique()], "str"
    ).unique()


def _dated(table: pd.DataFrame, dates: pd.Series) -> pd.DataFrame:
    """Events or stints, with the `dates` of their games in the place of their own."""
    return table.assign(date=each(table["game_id"], dates.reindex))


def _left_out(report: Report) -> pd.DataFrame:
    return report.table().query("status == 'left out'")


def _quote(quality: pd.DataFrame) -> str:
    """The first rows of a quality table, a line each."""
    lines = []
    for row in quality.head(MOST_QUOTED).to_dict("records"):
        known = [column for column in ("game_id", "period", "team") if pd.notna(row[column])]
        place = [f"{column} {row[column]}" for column in known]
        lines.append(f"{', '.join([*place, row['issue']])}: {row['detail']}")
    return "\n".join(lines)
