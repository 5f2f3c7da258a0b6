"""The NBA's logs as files, and as pandas and pbpstats read them."""

import json
import tarfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import pandas as pd

from .official import checks

PEER_STATS = {
    "SecondsPlayedOff": "seconds",
    "SecondsPlayedDef": "seconds",
    "PlusMinus": "plus_minus",
    "OffPoss": "possessions",
}
"""The column of a box score that each of pbpstats's statistics adds to."""


def unpack(archive: str, folder: Path, limit: int | None) -> list[Path]:
    """The first `limit` logs of an archive, written to a folder."""
    with tarfile.open(checks() / archive) as packed:
        logs = [
            file for file in packed if file.name.endswith(".csv") and "boxscore" not in file.name
        ]
        packed.extractall(folder, logs[:limit], filter="data")
    return sorted(folder.rglob("*.csv"))


def as_response(file: Path) -> Path:
    """Replace a game's CSV file with the JSON that pbpstats reads."""
    log = pd.read_csv(file, dtype={"GAME_ID": "str"}).convert_dtypes()
    rows = {"headers": list(log), "rowSet": json.loads(log.to_json(orient="values"))}
    path = file.with_name(f"{log['GAME_ID'].iat[0].zfill(10)}.json")
    path.write_text(json.dumps({"resultSets": [rows]}))
    file.unlink()
    return path


def peer_box_scores(responses: list[Path]) -> pd.DataFrame:
    """Seconds, plus-minus and possessions by pbpstats, for the games that it reads offline."""
    from pbpstats.data_loader import StatsNbaEnhancedPbpLoader  # only the benchmarks need it

    class LocalLoader(StatsNbaEnhancedPbpLoader):
        def _add_shot_x_y_coords(self) -> None:
            """Shot locations are a separate download, and minutes do not need them."""

    def source(path: Path) -> Any:
        def load_data(game_id: str) -> Any:
            return json.loads(path.read_text())

        return SimpleNamespace(load_data=load_data, file_directory=None, shots_source_loader=None)

    totals: Counter[tuple[str, str, str]] = Counter()
    # When a log defeats it, pbpstats asks the league's servers. Here that counts as a failure.
    with patch("requests.Session.request", side_effect=ConnectionError):
        for path in responses:
            with suppress(Exception):
                events = LocalLoader(path.stem, source(path)).items
                for stat in [stat for event in events for stat in event.event_stats]:
                    if column := PEER_STATS.get(stat["stat_key"]):
                        totals[path.stem, str(stat["player_id"]), column] += stat["stat_value"]
    return pd.Series(totals).unstack(fill_value=0).rename_axis(["game_id", "player_id"])


def read_each(files: list[Path]) -> list[pd.DataFrame]:
    """The least that any reader must do: load the files, and work nothing out."""
    return [pd.read_csv(file) for file in files]
