"""The files in a folder or archive, one at a time. Nothing is unpacked to disk."""

import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from tarfile import TarError
from typing import Any, NamedTuple, TypeAlias
from zipfile import BadZipFile

import pandas as pd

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
    path: Path, report: Report, only: Sequence[str] = (), known: Container[str] = ()
) -> Iterator[tuple[PurePath, bytes]]:
    """The name and bytes of each file at or under `path`, leaving out hidden ones.

    If there are patterns in `only`, a file's path must end in one of them. Only a plain file's
    name is a `Path`. If that is among the `known`, it is not opened, and is given with no bytes.
    """
    for file in _files_on_disk(path):
        if file.as_posix() in known and (not only or matches(file.as_posix(), only)):
            yield file, b""
            continue
        try:
            expanded = 0
            for member in _members(file):
                if only and not matches(member.name, only):
                    continue
                expanded += member.size
                if member.size > MAX_FILE_BYTES or expanded > MAX_ARCHIVE_BYTES:
                    raise _too_large(file)
                if not holds_files(file) or not _is_hidden(member.name):
                    is_plain = member.name == file.as_posix() and not holds_files(file)
                    yield file if is_plain else PurePosixPath(member.name), _read(member, file)
        except _DAMAGE as error:
            report.add(None, "left out", "unreadable file", f"{file.name} is damaged: {error}")


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether a path ends in any of the patterns, in which * and [] work as in a shell."""
    return any(map(PurePosixPath(name).match, patterns))


def holds_files(path: Path) -> bool:
    """Whether a path is that of a folder or an archive."""
    return path.is_dir() or path.name.lower().endswith((".zip", *_TAR_SUFFIXES))


def _files_on_disk(path: Path) -> list[Path]:
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path.absolute()}.")
    if not path.is_dir():
        return [path]
    found = []
    for folder, inner_folders, names in os.walk(path):
        inner_folders[:] = [name for name in inner_folders if not _is_hidden(name)]
        found += [Path(folder, name) for name in names if not _is_hidden(name)]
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
    elif name.endswith(".gz"):
        yield _Member(
            file.with_suffix("").as_posix(), file.stat().st_size, partial(gzip.open, file)
        )
    else:
        yield _Member(file.as_posix(), file.stat().st_size, partial(file.open, "rb"))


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
