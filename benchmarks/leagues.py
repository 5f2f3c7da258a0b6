"""The feeds from outside the NBA against their own box scores, and their time beside a bare parser.

The box scores are read here with plain code that shares nothing with the readers.
"""

import json
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.official import checks, count_agreement
from benchmarks.timing import best_seconds
from helpers.playbyplay import COUNTS, Season, read_season

FIBA_COUNTS = ["sPoints", "sTwoPointersMade", "sTwoPointersAttempted", "sThreePointersMade"]
FIBA_COUNTS += ["sThreePointersAttempted", "sFreeThrowsMade", "sFreeThrowsAttempted"]
FIBA_COUNTS += ["sReboundsOffensive", "sReboundsDefensive", "sAssists", "sSteals", "sBlocks"]
FIBA_COUNTS += ["sTurnovers", "sFoulsPersonal"]
EUROLEAGUE_COUNTS = ["Points", "FieldGoalsMade2", "FieldGoalsAttempted2", "FieldGoalsMade3"]
EUROLEAGUE_COUNTS += ["FieldGoalsAttempted3", "FreeThrowsMade", "FreeThrowsAttempted"]
EUROLEAGUE_COUNTS += ["OffensiveRebounds", "DefensiveRebounds", "Assistances", "Steals"]
EUROLEAGUE_COUNTS += ["BlocksFavour", "Turnovers", "FoulsCommited"]
"""Each format's headings for the `COUNTS`, in their order."""
QUARTERS = ["FirstQuarter", "SecondQuarter", "ThirdQuarter", "ForthQuarter", "ExtraTime"]


class League(NamedTuple):
    """One format's files in the checks folder."""

    name: str
    archive: str
    lines: Callable[[Path], pd.DataFrame]
    """The official lines in the unpacked folder, for everyone who played: `game_id`; `player_id`,
    or `side` ("home" or "away") and `number`; and figures whose names begin with official_."""
    close_seconds: int
    parse: Callable[[Path], object]
    """Parses the files that are read, and does nothing more."""
    prepare: Callable[[Path], Path] = Path
    """Gives the path to read, from the unpacked folder."""


def load_json(folder: Path) -> None:
    """Parse every JSON file in a folder."""
    for file in folder.glob("*.json"):
        json.loads(file.read_bytes())


def load_csv(folder: Path) -> None:
    """Parse every CSV file in a folder."""
    for file in folder.glob("*.csv"):
        pd.read_csv(file)


def _figures(
    player: dict[str, Any], minutes: str, plus_minus: str, counts: list[str]
) -> dict[str, Any]:
    whole, colon, seconds = str(player[minutes]).partition(":")
    figures = {count: player[heading] for count, heading in zip(COUNTS, counts, strict=True)}
    figures["seconds"] = 60 * int(whole) + int(seconds) if colon else 0
    figures["plus_minus"] = player.get(plus_minus)
    return {f"official_{name}": figure for name, figure in figures.items()}


def fiba_lines(folder: Path) -> pd.DataFrame:
    """The box scores inside the data.json files."""
    lines = []
    for file in folder.glob("data-*.json"):
        teams = json.loads(file.read_bytes())["tm"]
        for side, team in (("home", teams["1"]), ("away", teams["2"])):
            game = {"game_id": file.stem.removeprefix("data-"), "side": side}
            for player in team["pl"].values():
                figures = _figures(player, "sMinutes", "sPlusMinusPoints", FIBA_COUNTS)
                lines.append(game | {"number": player["shirtNumber"]} | figures)
    return pd.DataFrame(lines).query("official_seconds > 0")


def euroleague_lines(folder: Path) -> pd.DataFrame:
    """The Boxscore responses."""
    lines = []
    for file in folder.glob("*_Boxscore.json"):
        game = {"game_id": file.stem.removesuffix("_Boxscore")}
        for team in json.loads(file.read_bytes())["Stats"]:
            for player in team["PlayersStats"]:
                figures = _figures(player, "Minutes", "Plusminus", EUROLEAGUE_COUNTS)
                lines.append(game | {"player_id": player["Player_ID"].strip()} | figures)
    return pd.DataFrame(lines).query("official_seconds > 0")


def euroleague_tables(folder: Path) -> Path:
    """A folder with the responses as CSV files, under the headings of euroleague-api's tables."""
    tables: dict[str, list[dict[str, Any]]] = {"PlaybyPlay": [], "Boxscore": [], "Header": []}
    for file in sorted(folder.glob("*.json")):
        season, code, kind = file.stem.split("_")
        response = json.loads(file.read_bytes())
        records = [response]
        if kind == "Boxscore":
            records = [player for team in response["Stats"] for player in team["PlayersStats"]]
        if kind == "PlaybyPlay":
            quarters = enumerate((response[quarter] or [] for quarter in QUARTERS), 1)
            records = [play | {"PERIOD": period} for period, plays in quarters for play in plays]
        tables[kind] += [{"Season": season, "Gamecode": code} | record for record in records]
    target = folder / "tables"
    target.mkdir()
    for kind, records in tables.items():
        pd.DataFrame(records).to_csv(target / f"{kind}.csv", index=False)
    return target


EUROLEAGUE = "euroleague-2022-23.tar.xz"
LEAGUES = [
    League("FIBA LiveStats", "fiba-nbl-2021-22.tar.xz", fiba_lines, 2, load_json),
    League("Euroleague responses", EUROLEAGUE, euroleague_lines, 2, load_json),
    League("Euroleague tables", EUROLEAGUE, euroleague_lines, 2, load_csv, euroleague_tables),
]


def unpack(league: League, folder: Path) -> Path:
    """Put a league's files in an empty folder, and give the path to read."""
    with tarfile.open(checks() / league.archive) as archive:
        archive.extractall(folder, filter="data")
    return league.prepare(folder)


def beside(lines: pd.DataFrame, season: Season) -> pd.DataFrame:
    """The official lines with ours beside them. A player whom we lack has 0 seconds."""
    home = season.stints.groupby("game_id")["home"].first()
    is_home = season.box["team"] == season.box["game_id"].map(home)
    ours = season.box.assign(side=is_home.map({True: "home", False: "away"}))
    player = ["player_id"] if "player_id" in lines else ["side", "number"]
    return lines.merge(ours, "left", ["game_id", *player]).fillna({"seconds": 0, "plus_minus": 0})


def agreement(lines: pd.DataFrame, close_seconds: int) -> dict[str, float]:
    """The shares of close minutes, of exact plus-minus where it is given, and of exact counts."""
    given = lines.dropna(subset="official_plus_minus")
    return {
        "minutes": ((lines["seconds"] - lines["official_seconds"]).abs() <= close_seconds).mean(),
        "plus-minus": (given["plus_minus"] == given["official_plus_minus"]).mean(),
        "counts": count_agreement(lines).to_numpy().mean(),
    }


def _show(league: League, folder: Path) -> None:
    path = unpack(league, folder)
    official = league.lines(folder)
    given = official["official_plus_minus"].count()
    print(f"{league.name}: {len(official):,} lines, {given:,} with plus-minus")
    for rule in ("official", "foul", "substitution"):
        season = read_season(path, rule)
        shares = agreement(beside(official, season), league.close_seconds)
        print(f"  {rule}:", ", ".join(f"{name} {share:.3%}" for name, share in shares.items()))
    reading = best_seconds(lambda: read_season(path))
    parsing = best_seconds(lambda: league.parse(path))
    print(f"  {len(season.games)} games in {reading:.2f} s; the parser alone {parsing:.2f} s")


def main() -> None:
    """Print the table of other leagues in docs/play-by-play.md."""
    for league in LEAGUES:
        with tempfile.TemporaryDirectory() as folder:
            _show(league, Path(folder))


if __name__ == "__main__":
    main()
