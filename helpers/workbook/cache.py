"""Seasons that have been read before, and the parts of them that outlast a change of their files.

An entry is a file of two pickles: a stamp of all that its value depends on, and the value. There is
one entry for each question, so a new answer takes the place of the old.
"""

import hashlib
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
from filelock import FileLock

from .. import paths, playbyplay
from ..playbyplay.schema import Season
from ..tables import replacing
from . import downloads

READERS_CODE = ("playbyplay/**/*.py", "tables/*.py", "names.py")
MOST_BYTES = 2_000_000_000
"""Beyond this, the entries that have gone unused for longest are deleted. The newest two stay."""


def load_season(season: str | Path, **options: Any) -> Season:
    """`read_season`, remembered on disk. Of a folder, only new and changed files are parsed."""
    path = Path(season).expanduser()
    beside = [
        Path(value).expanduser()
        for name, value in options.items()
        if name not in ("free_throws", "only") and isinstance(value, str | Path)
    ]
    digests = _digests([path, *beside])
    return _answer(["season", path, options], digests, partial(_read, path, options, digests))


def remembered(read: Callable[..., Season], inputs: list[Path], *arguments: object) -> Season:
    """`read(*arguments)`, from disk unless it is new, or the code or any of its `inputs` changed.

    Processes that ask for the same season at once wait for the first, and do not each read it.
    """
    return _answer([read.__name__, arguments], _digests(inputs), partial(read, *arguments))


def _answer(question: object, digests: dict[str, str], read: Callable[[], Season]) -> Season:
    if not _is_writable(paths.CACHE):
        return read()
    entry = _entry(question)
    stamp = [_code(), digests]
    with FileLock(entry.with_suffix(".lock")):
        season = _load(entry, stamp)
        if season is None:
            season = read()
            _store(entry, stamp, season)
        return season


def _read(path: Path, options: dict[str, Any], digests: dict[str, str]) -> Season:
    if not path.is_dir():
        return playbyplay.read_season(path, **options)
    entry = _entry(["files", path])
    stamp = _code()
    earlier = _load(entry, stamp)
    season, kept = playbyplay.read_again(path, digests, earlier, **options)
    if earlier is None or not earlier.nearly_is(kept):
        _store(entry, stamp, kept)
    return season


def _entry(question: object) -> Path:
    return paths.CACHE / f"{joblib.hash(question)}.pickle"


def _load(entry: Path, stamp: object) -> Any:
    """An entry's value, or None if it is absent, has another stamp, or is damaged in any way."""
    with suppress(Exception), entry.open("rb") as file:
        if pickle.load(file) == stamp:
            entry.touch()
            return pickle.load(file)
    return None


def _store(entry: Path, stamp: object, value: object) -> None:
    with suppress(OSError):  # A full disk only costs time.
        with replacing(entry) as scratch, scratch.open("wb") as file:
            pickle.dump(stamp, file)
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        _make_room()


def _make_room() -> None:
    entries = {entry: entry.stat() for entry in paths.CACHE.glob("[!.]*.pickle")}
    newest_first = sorted(entries, key=lambda entry: -entries[entry].st_mtime_ns)
    total = 0
    for place, entry in enumerate(newest_first):
        total += entries[entry].st_size
        if total > MOST_BYTES and place >= 2:
            entry.unlink(missing_ok=True)
            entry.with_suffix(".lock").unlink(missing_ok=True)


def _code() -> list[str]:
    """The versions of the libraries, and a digest of the readers' code."""
    files = sorted(file for pattern in READERS_CODE for file in paths.PACKAGE.glob(pattern))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files))
    return [pd.__version__, np.__version__, pa.__version__, digest.hexdigest()]


def _digests(inputs: list[Path]) -> dict[str, str]:
    """The digest of each file at or under the `inputs`, by its path. A file's time can mislead."""
    files = [file for top in inputs for file in [top, *top.rglob("*")] if file.is_file()]
    return {file.as_posix(): downloads.file_digest(file) for file in files}


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True
