"""The files in a folder or archive, one at a time. Nothing is unpacked to disk."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from tarfile import TarError
from typing import IO, Any
from zipfile import BadZipFile

from .schema import Report

MAX_FILE_BYTES = 1_500_000_000
MAX_ARCHIVE_BYTES = 5_000_000_000
ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, TarError, BadZipFile)


def contents(path: Path, report: Report) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The name and bytes of each file at or under `path`, leaving out hidden ones."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path.absolute()}.")
    found = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    for file in found:
        if file != path and _hidden(file.relative_to(path).as_posix()):
            continue
        try:
            expanded = 0
            for name, size, opener in _members(file):
                expanded += size
                if size > MAX_FILE_BYTES or expanded > MAX_ARCHIVE_BYTES:
                    raise _too_large(file)
                if name == file.as_posix() or not _hidden(name):
                    yield PurePosixPath(name), _read(opener, file)
        except _DAMAGE as error:
            report.add(None, "left out", "unreadable file", f"{file.name} is damaged: {error}")


def _members(file: Path) -> Iterator[tuple[str, int, Callable[[], Any]]]:
    name = file.name.lower()
    if name.endswith(".zip"):
        with zipfile.ZipFile(file) as zipped:
            if sum(entry.file_size for entry in zipped.infolist()) > MAX_ARCHIVE_BYTES:
                raise _too_large(file)
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, partial(zipped.open, entry)
    elif name.endswith(ARCHIVES):
        with tarfile.open(file) as archive:
            for member in archive:
                if member.isfile():
                    yield member.name, member.size, partial(archive.extractfile, member)
    elif name.endswith(".gz"):
        yield file.stem, file.stat().st_size, partial(gzip.open, file)
    else:
        yield file.as_posix(), file.stat().st_size, partial(file.open, "rb")


def _read(opener: Callable[[], IO[bytes]], file: Path) -> bytes:
    # A .gz file does not declare its size, so it is counted as it expands.
    content = io.BytesIO()
    with opener() as stream:
        while content.write(stream.read(2**20)):
            if content.tell() > MAX_FILE_BYTES:
                raise _too_large(file)
    return content.getvalue()


def _hidden(name: str) -> bool:
    return any(
        part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts
    )


def _too_large(file: Path) -> ValueError:
    return ValueError(
        f"{file.name} expands past the limit of {MAX_FILE_BYTES / 1e9:g} GB a file or "
        f"{MAX_ARCHIVE_BYTES / 1e9:g} GB an archive. Split it by season."
    )
