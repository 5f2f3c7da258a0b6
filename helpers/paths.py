"""Where the workbook's files live, whichever folder a notebook is run from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from uuid import uuid4

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "shipped").is_dir()
SHIPPED = PACKAGE / "shipped" if INSTALLED else PACKAGE.parent
"""The notebooks, printed tables and templates as released: inside a wheel, or the checkout."""
RECORD = ".sixthman.json"
"""Marks a folder that an installed copy has laid out, and lists what it put there."""


def _project() -> Path:
    if not INSTALLED:
        return SHIPPED
    here = Path.cwd()
    return next((top for top in (here, *here.parents) if (top / RECORD).is_file()), here)


PROJECT = _project()
NOTEBOOKS = PROJECT / "notebooks"
PRINTED = SHIPPED / "data" / "raw"
TEMPLATES = SHIPPED / "data" / "templates"
CACHE = PROJECT / "data" / "processed" / "cache"


def downloads() -> Path:
    return Path(os.environ.get("SIXTHMAN_DOWNLOADS") or PROJECT / "data" / "raw" / "downloads")


def results(out: str | Path | None = None) -> Path:
    """The folder that receives `figures/`, `data/processed/` and `runs/`."""
    return Path(out or os.environ.get("SIXTHMAN_OUT") or PROJECT).expanduser().resolve()


def own_results(file: str | Path) -> Path:
    """`results/NAME` for a user's file; `NAME_2` and so on if a namesake had that folder first."""
    file = Path(file).expanduser().resolve()
    for number in count(1):
        folder = results() / "results" / (file.stem + f"_{number}" * (number > 1))
        owner = folder / "source.txt"
        if file.exists() and not owner.exists():
            with replacing(owner) as scratch:
                scratch.write_text(str(file), "utf-8")
        if not owner.exists() or owner.read_text("utf-8") == str(file):
            break
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes `path`'s place only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}.partial{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
