"""Where the workbook's files live, whichever folder a notebook is run from."""

import os
from pathlib import Path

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


_SIGNS_OF_A_RUN = (RECORD, "runs/.lock")
_OWN_CONTENTS = (
    *("runs", "earlier", "figures", "source.txt", "notebooks", "docs"),
    *("data/processed", "data/raw/downloads", "data/templates"),
)


def own_contents(folder: Path) -> list[Path]:
    """What the workbook keeps in a folder in which it has run. None of it is a user's game."""
    is_ours = folder.resolve() == PROJECT or any((folder / s).exists() for s in _SIGNS_OF_A_RUN)
    environments = [settings.parent for settings in folder.glob("*/pyvenv.cfg")]
    return environments + [folder / name for name in _OWN_CONTENTS if is_ours]


def downloads() -> Path:
    """The folder that keeps the study's downloads."""
    return Path(os.environ.get("SIXTHMAN_DOWNLOADS") or PROJECT / "data" / "raw" / "downloads")
