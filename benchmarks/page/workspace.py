"""The temporary folder of a run. Its inputs are made when first asked for, and shared by parts."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import NamedTuple

import psutil

import helpers
from helpers import paths

from . import inputs

PROJECT_FOLDERS = ("helpers", "notebooks", "data", "figures", "docs")
POLL_SECONDS = 0.05
GAMES = (123, 1230, 12300)
"""The small, usual and large numbers of games."""


class Run(NamedTuple):
    """What a command cost, with the processes that it started."""

    seconds: float
    gigabytes: float
    output: str


class Failed(Exception):
    """A command failed. The message is the end of its output."""


@dataclass(frozen=True)
class Workspace:
    """Inputs by size."""

    folder: Path

    def season(self, games: int) -> Path:
        """A folder with `logs/` and `games.csv`."""
        folder = self.folder / f"{games}_games"
        if not folder.exists():
            inputs.write_logs(folder, games)
        return folder

    def saved_season(self, games: int) -> Path:
        """Those logs as `save_season` stores them."""
        folder = self.season(games)
        path = folder / "season.zip"
        if not path.exists():
            season = helpers.read_season(folder / "logs", dates=folder / "games.csv")
            helpers.save_season(season, path)
        return path

    def rosters(self, players: int) -> Path:
        """A folder with `treadmill.csv` and `rated.csv`."""
        folder = self.folder / f"{players}_players"
        if not folder.exists():
            inputs.write_rosters(folder, players)
        return folder

    def new_project(self, compiled: bool = True) -> Path:
        """A copy of the project that has read no season, so that ours keeps its results."""
        project = Path(mkdtemp(dir=self.folder))
        left_out = ["downloads", "cache"] if compiled else ["downloads", "cache", "__pycache__"]
        ignore = shutil.ignore_patterns(*left_out)
        for name in PROJECT_FOLDERS:
            shutil.copytree(paths.PROJECT / name, project / name, ignore=ignore)
        return project


def run_python(project: Path, *arguments: object) -> Run:
    """Run Python with these arguments, on a copy of the project."""
    command = [sys.executable, *map(str, arguments)]
    places = {"PYTHONPATH": str(project), "SIXTHMAN_DOWNLOADS": str(paths.downloads())}
    peak_bytes = 0
    with TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = psutil.Popen(
            command, cwd=project, env=os.environ | places, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.Error):  # A process may end while it is being looked at.
                family = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(each.memory_info().rss for each in family))
            time.sleep(POLL_SECONDS)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read().strip()
    if process.returncode:
        raise Failed("\n".join(output.splitlines()[-3:]))
    return Run(seconds, peak_bytes / 1e9, output)
