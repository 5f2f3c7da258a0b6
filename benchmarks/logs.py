"""Whole seasons of V2 and V3 logs beside `pandas.read_csv`, and V2 beside pbpstats."""

import json
import tarfile
import tempfile
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import pandas as pd

from helpers.playbyplay import read_season

from .official import V2, V3, against_names, agreement, checks
from .timing import best_seconds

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


def beside_pbpstats(files: list[Path]) -> None:
    """Print the time and the accuracy of both readers on the same V2 logs."""
    responses = [as_response(file) for file in files]
    runs: list[pd.DataFrame] = []
    theirs = best_seconds(lambda: runs.append(peer_box_scores(responses)), repeats=1)
    folder = responses[0].parent
    ours = best_seconds(lambda: read_season(folder))
    peer_box = runs[0]
    box = read_season(folder, dates=checks() / "game-dates.csv").box
    readable = peer_box.index.unique("game_id")
    lines = against_names(box, checks() / "box-2016-17.csv")
    lines = lines[lines["game_id"].isin(readable)]
    peer_lines = lines.drop(columns=["seconds", "plus_minus"]).join(
        peer_box, on=["game_id", "player_id"]
    )
    print(f"V2 as JSON: {ours:.1f} s; pbpstats {theirs:.1f} s, {theirs / ours:.0f} times as long")
    print(f"pbpstats reads {len(readable)} of {len(files)} games offline. On those:")
    for name, table in (("sixthman", lines), ("pbpstats", peer_lines)):
        minutes, plus_minus = agreement(table).mean()
        print(f"  {name}: minutes within 2 s {minutes:.2%}, plus-minus exact {plus_minus:.2%}")


def read_each(files: list[Path]) -> list[pd.DataFrame]:
    """The least that any reader must do: load the files, and work nothing out."""
    return [pd.read_csv(file) for file in files]


def main(limit: int | None = None) -> None:
    """Print the comparisons, for the first `limit` games of each season or for all."""
    for archive in (V3, V2):
        with tempfile.TemporaryDirectory() as scratch:
            files = unpack(archive, Path(scratch), limit)
            ours = best_seconds(partial(read_season, scratch))
            theirs = best_seconds(partial(read_each, files))
            print(f"{archive}: {ours:.1f} s, {ours / theirs:.1f} times pandas.read_csv's time")
            if archive == V2:
                beside_pbpstats(files)


if __name__ == "__main__":
    main()
