"""Seasons that have been read before.

An entry is a zip of the season's five tables in parquet, so it holds no code and each table has a
checksum. The zip's comment is a stamp of all that the season depends on. There is one entry for
each question, so a new answer takes the place of the old.
"""

import hashlib
import io
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pandas as pd
from filelock import FileLock

from .. import paths, playbyplay
from ..playbyplay.files import files_on_disk
from ..playbyplay.schema import Season
from ..tables import replacing
from . import downloads

READERS_CODE = ("playbyplay/**/*.py", "tables/*.py", "names.py")
MOST_BYTES = 2_000_000_000
"""Beyond this, the entries that have gone unused for longest are deleted. The newest two stay."""


def load_season(season: str | Path, **options: Any) -> Season:
    """`read_season`, remembered on disk."""
    path = Path(season).expanduser()
    beside = [
        Path(value).expanduser()
        for name, value in options.items()
        if name not in ("free_throws", "only") and isinstance(value, str | Path)
    ]
    read = partial(playbyplay.read_season, path, **options)
    return remembered(read, [path, *beside], [path, options])


def remembered(read: Callable[[], Season], inputs: list[Path], question: object) -> Season:
    """`read()`, from disk unless the `question` is new, or the code or its `inputs` have changed.

    Processes that ask for the same season at once wait for the first, and do not each read it.
    """
    try:
        paths.CACHE.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=paths.CACHE).close()
    except OSError:  # A folder that cannot be written only costs time.
        return read()
    entry = paths.CACHE / f"{_digest(question)}.zip"
    code = sorted(file for pattern in READERS_CODE for file in paths.PACKAGE.glob(pattern))
    files = [file for top in code + inputs for file in files_on_disk(top)]
    # A file's time can mislead, so its bytes are compared.
    stamp = _digest([pd.__version__, files, *map(downloads.file_digest, files)]).encode()
    with FileLock(entry.with_suffix(".lock")):
        return _load(entry, stamp) or _stored(entry, stamp, read())


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _load(entry: Path, stamp: bytes) -> Season | None:
    """An entry's season, or None if it is absent, has another stamp, or is damaged in any way."""
    with suppress(Exception), ZipFile(entry) as archive:
        if archive.comment == stamp:
            entry.touch()
            return Season(
                *(_table(archive.read(f"{part.name}.parquet")) for part in fields(Season))
            )
    return None


def _table(content: bytes) -> pd.DataFrame:
    table = pd.read_parquet(io.BytesIO(content))
    # Parquet has no unit as coarse as a second.
    return table.astype(dict.fromkeys(table.select_dtypes("datetime"), "datetime64[s]"))


def _stored(entry: Path, stamp: bytes, season: Season) -> Season:
    """Store a season, and make room for it. A full disk only costs time."""
    with suppress(OSError):
        with replacing(entry) as scratch, ZipFile(scratch, "w") as archive:
            archive.comment = stamp
            for name, table in vars(season).items():
                archive.writestr(f"{name}.parquet", table.to_parquet())
        by_last_use = sorted(paths.CACHE.glob("[!.]*.zip"), key=os.path.getmtime)
        while len(by_last_use) > 2 and sum(map(os.path.getsize, by_last_use)) > MOST_BYTES:
            by_last_use.pop(0).unlink()
    return season
