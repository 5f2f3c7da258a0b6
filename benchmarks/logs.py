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

import pandas as pd

from helpers.playbyplay.boxscore import box_score
from helpers.playbyplay.read import read_season

from .official import V2, V3, against_names, agreement, checks
from .timing import best_seconds


def unpack(archive: str, folder: Path, limit: int | None) -> list[Path]:
    with tarfile.open(checks() / archive) as packed:
        logs = [m for m in packed if m.name.endswith(".csv") and "boxscore" not in m.name]
        packed.extractall(folder, logs[:limit], filter="data")
    return sorted(folder.rglob("*.csv"))


def as_response(file: Path) -> Path:
    """The game as the JSON that pbpstats reads."""
    log = pd.read_csv(file, dtype={"GAME_ID": "str"}).convert_dtypes()
    rows = {"headers": list(log), "rowSet": json.loads(log.to_json(orient="values"))}
    path = file.with_name(f"{log['GAME_ID'].iat[0].zfill(10)}.json")
    path.write_text(json.dumps({"resultSets": [rows]}))
    file.unlink()
    return path


def peer_box_scores(responses: list[Path]) -> pd.DataFrame:
    """Seconds and plus-minus by pbpstats, for the games that it reads without the network."""
    from unittest.mock import patch

    from pbpstats.data_loader import StatsNbaEnhancedPbpLoader

    class LocalLoader(StatsNbaEnhancedPbpLoader):
        def _add_shot_x_y_coords(self) -> None:
            """Shot locations are a separate download, and minutes do not need them."""

    def source(path: Path) -> Any:
        def load_data(game_id: str) -> Any:
            return json.loads(path.read_text())

        return SimpleNamespace(load_data=load_data, file_directory=None, shots_source_loader=None)

    totals: Counter[tuple[str, str, str]] = Counter()
    names = {
        "SecondsPlayedOff": "seconds",
        "SecondsPlayedDef": "seconds",
        "PlusMinus": "plus_minus",
    }
    # When a log defeats it, pbpstats asks the league's servers. Here that counts as a failure.
    with patch("requests.Session.request", side_effect=ConnectionError):
        for path in responses:
            with suppress(Exception):
                events = LocalLoader(path.stem, source(path)).items
                for stat in [stat for event in events for stat in event.event_stats]:
                    if column := names.get(stat["stat_key"]):
                        totals[path.stem, str(stat["player_id"]), column] += stat["stat_value"]
    return pd.Series(totals).unstack(fill_value=0).rename_axis(["game_id", "player_id"])


def beside_pbpstats(files: list[Path]) -> None:
    responses = [as_response(file) for file in files]
    runs: list[pd.DataFrame] = []
    theirs = best_seconds(lambda: runs.append(peer_box_scores(responses)), repeats=1)
    folder = responses[0].parent
    ours = best_seconds(lambda: box_score(read_season(folder).stints))
    box = box_score(read_season(folder, dates=checks() / "game-dates.csv").stints)
    readable = runs[0].index.unique("game_id")
    lines = against_names(box, checks() / "box-2016-17.csv")
    lines = lines[lines["game_id"].isin(readable)]
    peer = lines.drop(columns=list(runs[0])).join(runs[0], on=["game_id", "player_id"])
    print(f"V2 as JSON: {ours:.1f} s; pbpstats {theirs:.1f} s, {theirs / ours:.0f} times as long")
    print(f"pbpstats reads {len(readable)} of {len(files)} games offline. On those:")
    for name, table in (("sixthman", lines), ("pbpstats", peer)):
        minutes, plus_minus = agreement(table).mean()
        print(f"  {name}: minutes within 2 s {minutes:.2%}, plus-minus exact {plus_minus:.2%}")


def read_each(files: list[Path]) -> list[pd.DataFrame]:
    return [pd.read_csv(file) for file in files]


def main(limit: int | None = None) -> None:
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
