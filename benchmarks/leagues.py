"""The feeds from outside the NBA against their own box scores.

The box scores are read here with plain code that shares nothing with the readers.
"""

import json
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from lxml import etree

from benchmarks.official import checks, count_agreement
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
ESPN_COUNTS = ["points", "field_goals_made", "field_goals_attempted"]
ESPN_COUNTS += ["three_point_field_goals_made", "three_point_field_goals_attempted"]
ESPN_COUNTS += ["free_throws_made", "free_throws_attempted", *COUNTS[7:]]
SUMMARY_COUNTS = ["PTS", "FG", "3PT", "FT", "OREB", "DREB", "AST", "STL", "BLK", "TO", "PF"]
XML_COUNTS = ["tp", "fgm", "fga", "fgm3", "fga3", "ftm", "fta", "oreb", "dreb", "ast", "stl"]
XML_COUNTS += ["blk", "to", "pf"]
"""The same, but these formats count all field goals in the place of twos."""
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


def _in_whole_minutes(minutes: Any, plus_minus: Any, counts: list[Any]) -> dict[str, float]:
    figures = dict(zip(COUNTS, map(float, counts), strict=True))
    figures["twos_made"] -= figures["threes_made"]
    figures["twos_tried"] -= figures["threes_tried"]
    figures["seconds"] = 60 * float(minutes)
    figures["plus_minus"] = float(plus_minus or "nan")
    return {f"official_{name}": figure for name, figure in figures.items()}


def espn_tables(folder: Path) -> Path:
    """The folder with wehoop's plays and box scores alone."""
    (folder / ESPN_SUMMARY).unlink()
    return folder


def load_espn_tables(folder: Path) -> None:
    """Parse the plays and the box scores."""
    pd.read_csv(folder / ESPN_PLAYS, low_memory=False)
    pd.read_parquet(folder / ESPN_BOX)


def espn_table_lines(folder: Path) -> pd.DataFrame:
    """wehoop's box scores of the games whose plays are there."""
    games = pd.read_csv(folder / ESPN_PLAYS, usecols=["game_id"])["game_id"]
    box = pd.read_parquet(folder / ESPN_BOX)
    lines = []
    for player in box[box["game_id"].isin(games) & (box["minutes"] > 0)].to_dict("records"):
        figures = _in_whole_minutes(player["minutes"], None, [player[c] for c in ESPN_COUNTS])
        who = {"game_id": str(player["game_id"]), "player_id": f"{player['athlete_id']:.0f}"}
        lines.append(who | figures)
    return pd.DataFrame(lines)


def espn_summary_lines(folder: Path) -> pd.DataFrame:
    """The box score inside the summary, in which shots are written as 5-8."""
    summary = json.loads((folder / ESPN_SUMMARY).read_bytes())
    lines = []
    for team in summary["boxscore"]["players"]:
        table = team["statistics"][0]
        for player in (player for player in table["athletes"] if player["stats"]):
            stats = dict(zip(table["labels"], player["stats"], strict=True))
            counts = "-".join(stats[heading] for heading in SUMMARY_COUNTS).split("-")
            who = {"game_id": summary["header"]["id"], "player_id": player["athlete"]["id"]}
            lines.append(who | _in_whole_minutes(stats["MIN"], stats["+/-"], counts))
    return pd.DataFrame(lines)


def load_xml(folder: Path) -> list[etree._Element]:
    """Parse every XML file in a folder."""
    return [etree.fromstring(file.read_bytes()) for file in folder.glob("*.[xX][mM][lL]")]


def xml_lines(folder: Path) -> pd.DataFrame:
    """The box scores inside the XML files."""
    lines = []
    for root in load_xml(folder):
        venue = root.find("venue").attrib
        game_id = f"{pd.Timestamp(venue['date']):%Y-%m-%d} {venue['visid']} at {venue['homeid']}"
        for player in root.xpath("team/player[@uni != 'TM'][stats/@min > 0]"):
            stats = player.find("stats").attrib
            counts = [stats[heading] for heading in XML_COUNTS]
            side = "home" if player.getparent().get("vh") == "H" else "away"
            number = player.get("uni").lstrip("0") or player.get("uni")
            figures = _in_whole_minutes(stats["min"], stats.get("plusminus"), counts)
            lines.append({"game_id": game_id, "side": side, "number": number} | figures)
    return pd.DataFrame(lines)


ESPN = "espn-wbb-2025-26.tar.xz"
ESPN_PLAYS = "arkansas_wbb_pbp_2026.csv.gz"
ESPN_BOX = "player_box_2026_final.parquet"
ESPN_SUMMARY = "summary_nba.json"
EUROLEAGUE = "euroleague-2022-23.tar.xz"
LEAGUES = [
    League("FIBA LiveStats", "fiba-nbl-2021-22.tar.xz", fiba_lines, 2, load_json),
    League("Euroleague responses", EUROLEAGUE, euroleague_lines, 2, load_json),
    League("Euroleague tables", EUROLEAGUE, euroleague_lines, 2, load_csv, euroleague_tables),
    League("ESPN tables", ESPN, espn_table_lines, 60, load_espn_tables, espn_tables),
    League(
        "ESPN summary",
        ESPN,
        espn_summary_lines,
        60,
        lambda file: json.loads(file.read_bytes()),
        lambda folder: folder / ESPN_SUMMARY,
    ),
    League("College XML", "college-xml.tar.xz", xml_lines, 60, load_xml),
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


def main() -> None:
    """Print the table of other leagues in docs/play-by-play.md."""
    for league in LEAGUES:
        with tempfile.TemporaryDirectory() as folder:
            _show(league, Path(folder))


if __name__ == "__main__":
    main()
