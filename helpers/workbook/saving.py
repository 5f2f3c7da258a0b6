"""Where a run's files go. They are saved together or not at all, and nothing is ever deleted.

`runs/NOTEBOOK.json` records a run's parameters and files, so that the next run knows which files
would be stale. Whatever it replaces goes to `earlier/`, under the time when it was made.
"""

import datetime as dt
import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from .. import paths
from ..tables import replacing

RUNS = "runs"
RECORD_FORMAT = 1
REPORT = "sixthman"
"""The key in the last cell's output under which a notebook tells the runner what it saved."""


def write_whole(path: Path, content: bytes) -> None:
    """Write a file whole, or leave it as it was."""
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def top(out: str | Path | None = None) -> Path:
    """The folder `out`, or else the one that holds the study's results."""
    return Path(str(out or os.environ.get("SIXTHMAN_OUT") or paths.PROJECT)).expanduser().resolve()


def own_folder(project: Path, notebook: str, inputs: Iterable[Path]) -> Path:
    """The folder for a user's run. It is named after its first input file, or else its notebook."""
    for file in inputs:
        for folder in _namesakes(project / "results" / file.stem):
            owner = folder / "source.txt"
            if not owner.exists():
                write_whole(owner, bytes(file))
            if owner.read_bytes() == bytes(file):
                return folder
    return project / "results" / notebook


def _namesakes(path: Path) -> Iterator[Path]:
    """NAME, NAME_2, NAME_3 and so on."""
    yield path
    for number in count(2):
        yield path.with_name(f"{path.name}_{number}")


def save_run(
    folder: Path,
    notebook: str,
    files: Mapping[str, bytes],
    parameters: Mapping[str, Any],
    inputs: Collection[Path] = (),
) -> Path | None:
    """Make `files` the notebook's only results in `folder`. Returns where any earlier ones went."""
    record = f"{RUNS}/{notebook}.json"
    try:
        with _lock(folder):
            listed = _listed_in(folder / record)
            # An earlier result that is now an input stays, and is left for a later run to clear.
            in_use = {name for name in listed if is_among(folder / name, inputs)}
            names = sorted({*files, *in_use})
            entries = {"format": RECORD_FORMAT, "parameters": parameters, "files": names}
            new = {**files, record: json.dumps(entries, indent=1, ensure_ascii=False).encode()}
            return _swap(folder, notebook, new, {f"{RUNS}/{notebook}.ipynb", *listed} - in_use)
    except OSError as error:
        culprit = Path(error.filename or folder).name
        message = f"Nothing was saved, and {folder} is as it was. {culprit}: {error.strerror}."
        if isinstance(error, PermissionError):
            message += " If it is open in another program, close it."
        raise OSError(message) from error


def save_executed_copy(folder: Path, notebook: str, content: bytes) -> Path:
    """Store the notebook as it ran under `runs/`, and return its path."""
    name = f"{RUNS}/{notebook}.ipynb"
    try:
        with _lock(folder):
            _swap(folder, notebook, {name: content})
    except OSError as error:
        raise OSError(
            f"The results are in {folder}, but not the executed notebook: {error}"
        ) from error
    return folder / name


def is_among(path: Path, files: Iterable[Path]) -> bool:
    """Whether a path is one of `files`, under whatever name or link."""
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / RUNS / ".lock")  # It makes its own folder.


def _listed_in(record: Path) -> list[str]:
    """The files that a run's record names, if they lie within its folder."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        names = json.loads(record.read_bytes())["files"]
        return [name for name in names if not (Path(name).anchor or ".." in Path(name).parts)]
    return []


def _swap(
    folder: Path, notebook: str, new: Mapping[str, bytes], earlier_run: Iterable[str] = ()
) -> Path | None:
    """Write everything out of sight first, which is where a full disk fails; then only rename.

    If any file would be lost, the whole `earlier_run` goes aside with it, to stay in one piece.
    """
    present = {name for name in [*new, *earlier_run] if (folder / name).is_file()}
    same = {name for name in present if (folder / name).read_bytes() == new.get(name)}
    moves = []
    earlier = None
    if present.intersection(new) - same:
        made = dt.datetime.fromtimestamp(min((folder / name).stat().st_mtime for name in present))
        choices = _namesakes(folder / "earlier" / f"{made:%Y-%m-%d_%H-%M-%S}_{notebook}")
        earlier = next(choice for choice in choices if not choice.exists())
        moves = [(folder / name, earlier / name) for name in present]
    with TemporaryDirectory(prefix=".", dir=folder / RUNS) as staging, ExitStack() as undoing:
        for name, content in new.items():
            if earlier or name not in same:
                write_whole(Path(staging, name), content)
                moves.append((Path(staging, name), folder / name))
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undoing.callback(target.replace, source)
        undoing.pop_all()
    return earlier
