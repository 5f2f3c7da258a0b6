"""Which season a notebook works on: the talk's, the simulated league, or the user's own."""

from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from . import datasets, paths
from .playbyplay.schema import Report, Season


def load_season(season: str | Path, **options: Any) -> Season:
    """`read_season`, remembered on disk for as long as the files and the code are unchanged."""
    if season == datasets.SIMULATED:
        from .season.league import simulate_league

        return Season(simulate_league().stints, Report().table(), pd.DataFrame())
    path = Path(season).expanduser()
    if not path.exists():
        raise FileNotFoundError(f"The season {season} does not exist.")
    package = Path(__file__).parent
    code = [*sorted(package.glob("playbyplay/*.py")), package / "spreadsheet.py"]
    named = [value for name, value in options.items() if name != "free_throws"]
    inputs = [path, *(Path(value).expanduser() for value in named if isinstance(value, str | Path))]
    files = [file for top in inputs for file in [top, *sorted(top.rglob("*"))] if file.is_file()]
    fingerprint = [(file.name, datasets.file_digest(file)) for file in code + files]
    remembered = joblib.Memory(paths.CACHE, verbose=0).cache(_read)
    return remembered(path, options, [pd.__version__, fingerprint])


def _read(path: Path, options: dict[str, Any], fingerprint: object) -> Season:
    from .playbyplay.read import read_season

    return read_season(path, **options)
