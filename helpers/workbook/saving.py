"""Where a run's files go. They are saved together or not at all, and nothing is ever deleted.

`runs/NOTEBOOK.json` records a run's parameters and files, so that the next run knows which files
would be stale. Whatever it replaces goes to `earlier/`, under the time when it was made.
"""

import datetime as dt
import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from filelock import FileLock

from .. import paths
from ..tables import replacing

RUNS = "runs"
RECORD_FORMAT = 1
REPORT = "sixthman"
"""The key in the last cell's output under which a notebook leaves its `Report`."""


class Report(NamedTuple):
    """What a notebook tells the runner of its save."""

    folder: str
    files: Collection[str] = ()
    notes: Collection[str] = ()
    is_study: bool = False
    parameters: Mapping[str, Any] | None = None


def top(out: str | Path | None = None) -> Path:
    """The folder `out`, or else the one that holds the study's results."""
    return Path(str(out or os.environ.get("SIXTHMAN_OUT") or paths.PROJECT)).expanduser().resolve()


def holds_the_study(folder: Path) -> bool:
    """Whether the study's own results are kept in a folder."""
    return folder in (top(), paths.PROJECT)


def own_folder(project: Path, notebook: str, inputs: Iterable[Path]) -> Path:
    """The folder for a user's run. It is named after its first input file, or else its notebook."""
    for file in inputs:
        for folder in _namesakes(project / "results" / file.stem):
            owner = folder / "source.txt"
            if not owner.exists():
                with replacing(owner) as scratch:
                    scratch.write_text(str(file), "utf-8")
            if owner.read_text("utf-8") == str(file):
                return folder
    return project / "results" / notebook


def _namesakes(path: Path) -> Iterator[Path]:
    """NAME, NAME_2, NAME_3 and so on."""
    yield path
    for number in count(2):
        yield path.with_name(f"{path.name}_{number}")


def shown(path: Path) -> str:
    """A path from the project's folder if it lies there, and otherwise in full."""
    return path.relative_to(top()).as_posix() if path.is_relative_to(top()) else str(path)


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
            in_use = [name for name in listed if is_among(folder / name, inputs)]
            entries = {"format": RECORD_FORMAT, "parameters": parameters}
            entries["files"] = sorted({*files, *in_use})
            new = {**files, record: json.dumps(entries, indent=1, ensure_ascii=False).encode()}
            aside = _differing(folder, new)
            if aside:  # Then the whole earlier run goes, so that it stays in one piece.
                aside += [f"{RUNS}/{notebook}.ipynb"]
                aside += [name for name in listed if name not in in_use]
            return _swap(folder, notebook, new, aside)
    except OSError as error:
        culprit = Path(error.filename).name if error.filename else folder
        message = f"Nothing was saved, and {folder} is as it was. {culprit}: {error.strerror}."
        if isinstance(error, PermissionError):
            message += " If it is open in another program, close it."
        raise OSError(message) from error


def save_executed_copy(folder: Path, notebook: str, content: bytes) -> Path:
    """Store the notebook as it ran under `runs/`, and return its path."""
    name = f"{RUNS}/{notebook}.ipynb"
    try:
        with _lock(folder):
            _swap(folder, notebook, {name: content}, _differing(folder, {name: content}))
    except OSError as error:
        raise OSError(
            f"The results are in {folder}, but not the executed notebook: {error}"
        ) from error
    return folder / name


def is_among(path: Path, files: Iterable[Path]) -> bool:
    """Whether a path is one of `files`, under whatever name or link."""
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def _lock(folder: Path) -> FileLock:
    (folder / RUNS).mkdir(parents=True, exist_ok=True)
    return FileLock(folder / RUNS / ".lock")


def _listed_in(record: Path) -> list[str]:
    try:
        names = [PurePosixPath(name) for name in json.loads(record.read_bytes())["files"]]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return []
    return [str(name) for name in names if not name.is_absolute() and ".." not in name.parts]


def _differing(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Those of `files` that are in the folder with other contents."""
    present = (name for name in files if (folder / name).is_file())
    return [name for name in present if (folder / name).read_bytes() != files[name]]


def _swap(folder: Path, notebook: str, new: Mapping[str, bytes], aside: list[str]) -> Path | None:
    """Write everything out of sight first, which is where a full disk fails; then only rename."""
    aside = [name for name in dict.fromkeys(aside) if (folder / name).is_file()]
    needed = [name for name in new if name in aside or not (folder / name).is_file()]
    staging = folder / RUNS / ".partial"
    earlier = _unused_folder(folder, notebook, aside) if aside else None
    moves = [(folder / name, earlier / name) for name in aside if earlier]
    moves += [(staging / name, folder / name) for name in needed]
    done: list[tuple[Path, Path]] = []
    try:
        for name in needed:
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).write_bytes(new[name])
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        if earlier:
            shutil.rmtree(earlier, ignore_errors=True)  # It is empty again.
        raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return earlier


def _unused_folder(folder: Path, notebook: str, names: list[str]) -> Path:
    made = dt.datetime.fromtimestamp(min((folder / name).stat().st_mtime for name in names))
    choices = _namesakes(folder / "earlier" / f"{made:%Y-%m-%d_%H-%M-%S}_{notebook}")
    return next(choice for choice in choices if not choice.exists())
