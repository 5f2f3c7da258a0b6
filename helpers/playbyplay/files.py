"""The files in a folder or archive, one at a time. Nothing is unpacked to disk."""

import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from tarfile import TarError
from typing import Any, NamedTuple, TypeAlias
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


class _Member(NamedTuple):
    """A file in an archive, or a plain file, which is its own only member."""

    name: str
    size: int
    open: Callable[[], Any]


def contents(
    path: Path, report: Report, only: Sequence[str] = ()
) -> Iterator[tuple[PurePath, bytes]]:
    """The name and bytes of each file at or under `path`, or in an archive there.

    If there are patterns in `only`, a file's path must end in one of them.
    """
    for file in files_on_disk(path):
        try:
            expanded = 0
            for member in map(_unzipped, _members(file)):
                if only and not matches(member.name, only):
                    continue
                if member.size > MAX_FILE_BYTES or expanded + member.size > MAX_ARCHIVE_BYTES:
                    raise _too_large(file)
                if not holds_files(file) or not _is_hidden(member.name):
                    content = _read(member, file)
                    expanded += len(content)
                    yield PurePosixPath(member.name), content
        except _DAMAGE as error:
            report.add(None, "left out", "unreadable file", f"{file.name} is damaged: {error}")


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether a path ends in any of the patterns, in which * and [] work as in a shell."""
    return any(map(PurePosixPath(name).match, patterns))


def holds_files(path: Path) -> bool:
    """Whether a path is that of a folder or an archive."""
    return path.is_dir() or path.name.lower().endswith((".zip", *_TAR_SUFFIXES))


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


def _members(file: Path) -> Iterator[_Member]:
    name = file.name.lower()
    if name.endswith(".zip"):
        with zipfile.ZipFile(file) as zipped:
            if sum(entry.file_size for entry in zipped.infolist()) > MAX_ARCHIVE_BYTES:
                raise _too_large(file)
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield _Member(entry.filename, entry.file_size, partial(zipped.open, entry))
    elif name.endswith(_TAR_SUFFIXES):
        with tarfile.open(file) as archive:
            for member in archive:
                if member.isfile():
                    yield _Member(member.name, member.size, partial(archive.extractfile, member))
    else:
        yield _Member(file.as_posix(), file.stat().st_size, partial(file.open, "rb"))


def _unzipped(member: _Member) -> _Member:
    """The file that a .gz file holds, or any other file as it is."""
    if not member.name.lower().endswith(".gz"):
        return member
    return _Member(member.name[:-3], member.size, partial(_open_gzip, member))


@contextmanager
def _open_gzip(member: _Member) -> Iterator[gzip.GzipFile]:
    with member.open() as packed, gzip.open(packed) as stream:
        yield stream


def _read(member: _Member, file: Path) -> bytes:
    # A .gz file does not declare its size, so it is counted as it expands.
    content = io.BytesIO()
    with member.open() as stream:
        while content.write(stream.read(_CHUNK_BYTES)):
            if content.tell() > MAX_FILE_BYTES:
                raise _too_large(file)
    return content.getvalue()


def _is_hidden(name: str) -> bool:
    parts = name.split("/")
    return any(part.startswith((".", "__MACOSX")) and part not in (".", "..") for part in parts)


def _too_large(file: Path) -> ValueError:
    return ValueError(
        f"{file.name} expands past the limit of {MAX_FILE_BYTES / 1e9:g} GB a file or "
        f"{MAX_ARCHIVE_BYTES / 1e9:g} GB an archive. Split it by season."
    )
