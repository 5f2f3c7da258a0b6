"""The study's pinned downloads: fetched once, and checked against their SHA-256."""

import hashlib
import os
import shutil
import sys
import tarfile
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from .. import paths
from ..tables import replacing

_AUTHORS = (
    "https://raw.githubusercontent.com/hbhat4000/nbaproj/"
    "d59977095872c2b4b193f9ce7b00bb76dfc67ed2/processpbp"
)
_ODDS = (
    "https://raw.githubusercontent.com/kyleskom/NBA-Machine-Learning-Sports-Betting/"
    "0b9db1d95bd5259e32a56dc4914af1e1f7d140fe/Odds-Data"
)
_NO_LICENCE = "Its source states no licence: use it for your own research, and do not pass it on."
_STATS_TERMS = (
    "The pages are © STATS LLC, which forbids commercial use and distribution without its consent."
)


@dataclass(frozen=True)
class Download:
    """Where a file is, what it must hash to, and the terms on which it may be used."""

    url: str
    sha256: str
    members: tuple[str, ...] = ()
    """For an archive whose compressed bytes may change: patterns for the files that count."""
    terms: str = _NO_LICENCE


SIMULATED = "simulated"
"""The season that needs no download, and the folder that keeps its results apart."""
PAGES = "nbaproj-2014-15.tar.gz"
HISTORY = "nba-history.tar.gz"
ODDS_SHA256 = {
    "2013-14": "1184c692167b73e777a8a0a93773df1d3137fe7dbaedf2aef63f492b648516b5",
    "2014-15": "5cea67afc2867e0ca60ec8079e99ac5222d78f53764e1b982a094185e33ea62b",
    "2015-16": "817f8538b4ac5a13cd5f1fe9c6cd64467b05b581a6865bfbdce17a0db089b425",
    "2016-17": "05c02af34ede1b2d04bd548ee5792ff0b7d6bf2c8d4481971d187084373f4cdd",
    "2017-18": "3aa394a83c87169f17206a0d7179d8fe540c8da2e530585e353daaf9bff73f6c",
    "2018-19": "a1e6c3bc472208b75a1c14a4f1fd12df25809ba3bb794c194dc3f9cc5e249b82",
    "2019-20": "d36ad668139747ba77dffc42b1582cbc04e48c2b81626f42c8b21cdb64aa7f62",
    "2020-21": "3a0762457f980a8a44394d3a63a480205e16f73dd933fd2cf6c5f77c0cc6ec0f",
    "2021-22": "af0107102eb7417fb0c802010b1f91e1f1e6de658c38eeea9d57061c8f68f93e",
}
DOWNLOADS = {
    PAGES: Download(
        "https://github.com/hbhat4000/nbaproj/archive/"
        "67a048cfb83ef83093100bd7e899748d0f5fe70c.tar.gz",
        "99d8e4bdb5b709538850c6eaa5e9b658c83a986878daef67964c7c65d2185c0b",
        members=("fixedpbpfiles/*.html",),
        terms=_STATS_TERMS,
    ),
    "stints-2015-16.csv": Download(
        f"{_AUTHORS}/2015_16/rawdata.csv",
        "f1c94a20dca689e3a1131aa2e0b52ceb566beaeea06e6754f3a2f71a42f7633a",
    ),
    "stints-playoffs-2016.csv": Download(
        f"{_AUTHORS}/playoffs2016/rawdata.csv",
        "67a185f57bb9b1695b852c8c4fdba95e529d7ec32916637cbc48908394c31155",
    ),
    "players-2015-16.csv": Download(
        f"{_AUTHORS}/playoffs2016/pL2016.csv",
        "340f92e4563d44c084b9223289c9e43436d36560860e145b34e30b966c48f4d9",
    ),
    HISTORY: Download(
        "https://github.com/gabriel1200/legacy_pbp/archive/"
        "a4fcd359260ee23241e8e4b1d99b3e663dfbfee2.tar.gz",
        "2692586312f83e7d307b6649293e5419ffb69b20de7cd2f6859c603eaea72c78",
        # The regular seasons (2) and playoffs (4) that began in 2013 to 2023.
        members=tuple(
            f"{folder}/[24]{years}*"
            for folder in ("gameplaybyplay", "game_info")
            for years in ("1[3-9]", "2[0-3]")
        ),
    ),
    **{
        f"odds-{season}.xlsx": Download(f"{_ODDS}/nba%20odds%20{season}.xlsx", sha256)
        for season, sha256 in ODDS_SHA256.items()
    },
}
CONNECT_AND_READ_SECONDS = (4, 20)


class Unavailable(OSError):
    """A pinned file could not be had whole. The message gives the cause and the remedy."""


def fetch(name: str) -> Path:
    """The verified local copy of a pinned file, taken from the mirror or the web if need be."""
    download = DOWNLOADS[name]
    path = paths.downloads() / name
    # The receipt ties the bytes on disk to the pin, so that an archive is unpacked only once.
    receipt = path.with_name(f"{name}.verified")
    if path.is_file() and receipt.is_file() and receipt.read_text() == _receipt(path, download):
        return path
    mirror = os.environ.get("SIXTHMAN_MIRROR")
    source = str(Path(mirror) / name) if mirror else download.url
    copy = shutil.copyfile if mirror else _download
    try:
        with replacing(path) as scratch:
            print(f"Fetching {name}. {download.terms}", file=sys.stderr)
            copy(source, scratch)
            if _content_digest(scratch, download.members) != download.sha256:
                raise OSError("its SHA-256 is not the pinned one")
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise Unavailable(
            f"Could not get {name} from {source} ({str(error)[:120]}). Check the connection and "
            f"run again, or save {download.url} as {name} in a folder that SIXTHMAN_MIRROR names."
        ) from error
    receipt.write_text(_receipt(path, download))  # A torn one only has the file fetched again.
    return path


def needs_a_season(names: Collection[str]) -> bool:
    """Whether a notebook with these parameters runs on `PAGES` if it is given no season.

    One that takes a roster can do without.
    """
    return "season" in names and "roster" not in names


def is_simulated(parameters: Mapping[str, Any]) -> bool:
    """Whether a run is on invented games: it asks for them, or `PAGES` cannot be had."""
    if parameters.get("season") or not needs_a_season(parameters):
        return parameters.get("season") == SIMULATED
    try:
        fetch(PAGES)
    except Unavailable as error:
        fallback = "The NBA notebooks will run on a simulated league, saved under simulated/."
        print(error, fallback, sep="\n", file=sys.stderr)
        return True
    return False


def _download(url: str, target: Path) -> None:
    import pooch  # slow to import, and needed on the first run only

    downloader = pooch.HTTPDownloader(progressbar=True, timeout=CONNECT_AND_READ_SECONDS)
    downloader(url, str(target), None)


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _receipt(path: Path, download: Download) -> str:
    return f"{download.sha256} {file_digest(path)}"


def _content_digest(path: Path, members: tuple[str, ...]) -> str:
    """The SHA-256 of an archive's `members`, joined in the order of their paths."""
    if not members:
        return file_digest(path)
    with tarfile.open(path) as archive:
        files = {
            member.name: file.read()
            for member in archive
            if any(map(PurePosixPath(member.name).match, members))
            and (file := archive.extractfile(member))
        }
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(files[name])
    return digest.hexdigest()
