"""What one reading of a folder hands on to the next, so that only new files are parsed.

Only work that depends on one file alone is kept. For most formats that is the file's raw rows. For
a `piecemeal` feed it is the clean events, unless another file has a copy of the game. Every step
that looks across games is done again, so the result is that of a first reading.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from .cleaning import whole_and_scored
from .events import run_starts
from .feeds.feed import Feed, Log
from .schema import Report

FEW_FILES = 0.03
"""It is quicker to parse this share of a season's files again than to store all that is kept."""


class CleanLog(NamedTuple):
    """Stands for a file's log, whose clean events are among those that were kept."""

    feed: Feed
    length: int
    """Its number of raw rows, which decides where a batch ends."""
    game_ids: list[str]


@dataclass
class Kept:
    """All that is handed on."""

    files: dict[tuple[str, str], list[Log | CleanLog]] = field(default_factory=dict)
    """What each file holds, by its path and the digest of its bytes."""
    batches: list[tuple[pd.DataFrame, pd.DataFrame]] = field(default_factory=list)
    """Clean events, and the quality table of their cleaning."""

    def nearly_is(self, later: "Kept") -> bool:
        """Whether a later one only adds a few files, and so is not worth storing."""
        added = len(later.files) - len(self.files)
        return self.files.keys() <= later.files.keys() and added <= FEW_FILES * len(self.files)


class CopyOfKeptGame(Exception):
    """A new file has a game that was kept. The two must be compared, so read without `Kept`."""


class Memory:
    """Serves one reading. Only the files that have `digests`, by path, are recalled or kept."""

    def __init__(self, digests: Mapping[str, str] | None = None, kept: Kept | None = None) -> None:
        self._digests = digests or {}
        self._earlier = kept or Kept()
        self.known = {
            path: parts
            for (path, digest), parts in self._earlier.files.items()
            if self._digests.get(path) == digest
        }
        """What the unchanged files hold, by path."""
        self._parts: dict[str, list[Log | CleanLog]] = {}
        self._piecemeal: dict[int, tuple[str, Log]] = {}
        self._holders: Counter[str] = Counter()
        self._batches: list[tuple[pd.DataFrame, pd.DataFrame]] = []

    def holds(self, name: PurePath) -> list[Log | CleanLog] | None:
        """What a file holds, if it is known. An archive's member, which is no `Path`, never is."""
        return self.known.get(name.as_posix()) if isinstance(name, Path) else None

    def note(self, name: PurePath, number: int, parts: Sequence[Any]) -> None:
        """Note all that a file holds, and the `number` that its events will have."""
        path = name.as_posix()
        if not isinstance(name, Path) or path not in self._digests:
            return
        self._parts[path] = list(parts)
        if len(parts) == 1 and isinstance(parts[0], Log) and parts[0].feed.piecemeal:
            self._piecemeal[number] = (path, parts[0])

    def clean(self, fresh: pd.DataFrame, recalled: list[CleanLog], report: Report) -> pd.DataFrame:
        """A batch's whole and scored games, from `fresh` events and from `recalled` logs."""
        if not self._digests:
            return whole_and_scored(fresh, report)
        old_games = {game_id for log in recalled for game_id in log.game_ids}
        self._holders.update(old_games)
        findings = Report()
        parts = self._recall(old_games, findings)
        new_games = set()
        if len(fresh):
            new_games = self._note_games(fresh)
            if new_games & old_games:
                raise CopyOfKeptGame
            parts.append(whole_and_scored(fresh, findings))
        events = _joined(parts, old_games | new_games)
        self._batches.append((events.copy(deep=False), findings.table()))
        report.extend(findings)
        return events

    def kept(self) -> Kept:
        """What to hand on, once the reading is over."""
        kept = Kept()
        for path, parts in self._parts.items():
            logs = [part for part in parts if isinstance(part, CleanLog)]
            games = [game_id for log in logs for game_id in log.game_ids]
            if all(self._holders[game_id] == 1 for game_id in games):
                kept.files[path, self._digests[path]] = parts
                if games:
                    kept.batches = self._batches
        return kept

    def _note_games(self, events: pd.DataFrame) -> set[str]:
        """The game ids of events that are not yet clean. Their files are noted as `CleanLog`s."""
        game, _ = pd.factorize(events["game_id"])
        pairs = events.loc[run_starts(events["file"], game), ["file", "game_id"]].drop_duplicates()
        games_of_file: dict[int, list[str]] = {}
        for number, game_id in zip(pairs["file"].tolist(), pairs["game_id"].tolist(), strict=True):
            games_of_file.setdefault(number, []).append(game_id)
        for number, game_ids in games_of_file.items():
            self._holders.update(game_ids)
            # A finding on a row without a game id could not be traced to its file.
            if number in self._piecemeal and pd.notna(game_ids).all():
                path, log = self._piecemeal.pop(number)
                self._parts[path] = [CleanLog(log.feed, len(log.rows), game_ids)]
        return set(pairs["game_id"].dropna().tolist())

    def _recall(self, game_ids: set[str], report: Report) -> list[pd.DataFrame]:
        """The kept events of some games. The findings on them are added to the report."""
        parts = []
        for events, quality in self._earlier.batches if game_ids else []:
            findings = quality[quality["game_id"].isin(game_ids)]
            report.add(findings, findings["status"], findings["issue"], findings["detail"])
            if len(events):
                ids, lengths = _games(events)
                is_wanted = ids.isin(game_ids)
                parts.append(events if is_wanted.all() else events[np.repeat(is_wanted, lengths)])
        return parts


def _games(events: pd.DataFrame) -> tuple[pd.Index, np.ndarray]:
    """The ids of the games of clean events, and (games,) how many events each has."""
    first_rows = np.flatnonzero(run_starts(events["game"]))
    ids = pd.Index(events["game_id"].take(first_rows))
    return ids, np.diff(first_rows, append=len(events))


def _joined(parts: list[pd.DataFrame], game_ids: set[str]) -> pd.DataFrame:
    """Clean events as one table, with their games numbered among all the batch's `game_ids`."""
    in_order = pd.Index(sorted(game_ids), "str")
    numbered = []
    for events in filter(len, parts):
        ids, lengths = _games(events)
        numbered.append(events.assign(game=np.repeat(in_order.get_indexer(ids), lengths)))
    if len(numbered) < 2:
        return numbered[0].reset_index(drop=True) if numbered else pd.DataFrame()
    events = pd.concat(numbered, ignore_index=True)
    if not events["game"].is_monotonic_increasing:
        return events.sort_values("game", kind="stable", ignore_index=True)
    # Arrow leaves joined text in pieces, and would join them anew for every later selection.
    for column in events.select_dtypes("str"):
        events[column] = pd.array(pa.chunked_array(events[column]).combine_chunks(), "str")
    return events
