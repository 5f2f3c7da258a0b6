"""Where the workbook's files live, whichever folder a notebook is run from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

PROJECT = Path(__file__).resolve().parents[1]
NOTEBOOKS = PROJECT / "notebooks"
PRINTED = PROJECT / "data" / "raw"
CACHE = PROJECT / "data" / "processed" / "cache"


def downloads() -> Path:
    return Path(os.environ.get("SIXTHMAN_DOWNLOADS") or PRINTED / "downloads")


def results(out: str | Path | None = None) -> Path:
    """The folder that receives `figures/`, `data/processed/` and `runs/`."""
    return Path(out or os.environ.get("SIXTHMAN_OUT") or PROJECT).expanduser().resolve()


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
