"""The files in a folder or archive, one at a time. Nothing is unpacked to disk."""

import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath, PurePosixPath
from tarfile import TarError
from typing import IO, Any, TypeAlias
from zipfile import BadZipFile

import pandas as pd

from .. import paths
from .schema import Report

Source: TypeAlias = str | Path | pd.DataFrame
"""What a user may give: the path of a file, folder or archive, or a table."""

# A small archive can expand to more than the memory holds.
MAX_FILE_BYTES = 1_500_000_000
MAX_ARCHIVE_BYTES = 5_000_000_000
_CHUNK_BYTES = 2**20
_TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, TarError, BadZipFile)
"""What the standard library raises for an archive that is cut short, corrupt or encrypted."""


def contents(
    path: Path, report: Report, only: Sequence[str] = ()
) -> Iterator[tuple[PurePath, bytes]]:
    """The name and bytes of each file at or under `path`, or in an archive there.

    If there are patterns in `only`, a file's path must end in one of them.
    """
    for file in files_on_disk(path.expanduser()):
        try:
            room = MAX_ARCHIVE_BYTES
            for name, stream in _members(file):
                if name.lower().endswith(".gz"):
                    name = name[:-3]
                    stream = gzip.GzipFile(fileobj=stream)
                is_hidden = _is_hidden(name) and holds_files(file)
                if not is_hidden and (not only or matches(name, only)):
                    content = _read(stream, min(room, MAX_FILE_BYTES), file)
                    room -= len(content)
                    yield PurePosixPath(name), content
        except _DAMAGE as error:
            report.note("left out", "unreadable file", f"{file.name} is damaged: {error}")


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether a path ends in any of the patterns, in which * and [] work as in a shell."""
    return any(map(PurePosixPath(name).match, patterns))


def holds_files(path: Path) -> bool:
    """Whether a path is that of a folder or an archive."""
    return path.expanduser().is_dir() or path.name.lower().endswith((".zip", *_TAR_SUFFIXES))


def files_on_disk(path: Path) -> list[Path]:
    """The files at or under a path, but for hidden ones and those that the workbook put there."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path.absolute()}.")
    if not path.is_dir():
        return [path]
    found = []
    ours: set[Path] = set()
    for top, folders, names in os.walk(path):
        ours.update(paths.own_contents(Path(top)))
        for listed in (folders, names):  # What is taken out of `folders` is not walked.
            listed[:] = [n for n in listed if not _is_hidden(n) and Path(top, n) not in ours]
        found += [Path(top, name) for name in names]
    return sorted(filter(Path.is_file, found))


def _members(file: Path) -> Iterator[tuple[str, Any]]:
    """The name and open stream of each file in an archive. A plain file is its own only member."""
    name = file.name.lower()
    if name.endswith(".zip"):
        with zipfile.ZipFile(file) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    with zipped.open(entry) as stream:
                        yield entry.filename, stream
    elif name.endswith(_TAR_SUFFIXES):
        with tarfile.open(file) as archive:
            for member in archive:
                if member.isfile():
                    yield member.name, archive.extractfile(member)
    else:
        with file.open("rb") as stream:
            yield file.as_posix(), stream


def _read(stream: IO[bytes], most_bytes: int, file: Path) -> bytes:
    """A member's bytes, which are counted as they expand, since not all declare their size."""
    content = io.BytesIO()
    while content.write(stream.read(_CHUNK_BYTES)):
        if content.tell() > most_bytes:
            raise ValueError(
                f"{file.name} expands past the limit of {MAX_FILE_BYTES / 1e9:g} GB a file or "
                f"{MAX_ARCHIVE_BYTES / 1e9:g} GB an archive. Split it by season."
            )
    return content.getvalue()


def _is_hidden(name: str) -> bool:
    parts = name.split("/")
    return any(part.startswith((".", "__MACOSX")) and part not in (".", "..") for part in parts)
