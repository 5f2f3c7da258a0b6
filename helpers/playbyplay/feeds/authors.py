"""The talk's sources: the STATS LLC pages, and the stint table and list of players of its authors.

A page's name is its date and the home team's number. A play is a sentence, and there are no ids, so
players' names serve as their ids.

The stint table has no header, and a row for every substitution. It holds running totals where ours
holds each stint's own, counts no shots or possessions, and records an overtime as 12 minutes.
"""

import re
from pathlib import Path, PurePath

import numpy as np
import pandas as pd
import pyarrow as pa
from lxml import etree

from ...tables import XLSX_SUFFIXES, Content, Layout, Place, Sheet, decode, each, file_bytes, tidy
from ...tables.rows import DELIMITERS, split, table_below, top_rows
from ..cells import clock_seconds, numbers, team_codes
from ..events import AWAY, HOME
from ..schema import (
    COLUMNS,
    FOUL_COLUMNS,
    ID_COLUMNS,
    NAMES,
    OPTIONAL_COLUMNS,
    PLAYERS,
    POINTS,
    SIDES,
    Report,
    number_players,
    sort_slots,
    validate,
)
from .feed import PLAYS, Feed, Rows, event_table

_HEADER = ["Qtr", "Time", "Team", "Event"]
"""The header row goes on with the visiting team and the home team, above their scores."""
_CELLS = ["quarter", "time", "team", "text", "away_score", "home_score"]
_FIRST_MONTH_OF_SEASON = 8
_DISTANCE = r" from \d+ f..t out"

# The first pattern that fits gives the play. `own` and `mate` play for the row's team, and `rival`
# for the other. The three players of a jump ball may be on either side.
_JUMP_BALL = (
    r"Jump Ball: (?P<own>.+) vs\. (?P<mate>.+?)"
    r"(?: -- (?P<rival>.+) gains possession)?\.$"
)
_SENTENCES = [
    (play, re.compile(pattern))
    for play, pattern in [
        ("substitution", r"Substitution: (?P<mate>.*) in for (?P<own>.*)\.$"),
        ("starter", r"Starting Lineup - (?P<own>.+)"),
        ("technical free throw", r"(?P<own>.+?) (?:makes|misses) free throw technical"),
        ("free throw", r"(?P<own>.+?) (?:makes|misses) free throw"),
        ("two", r"(?P<own>.+?) (?:makes|misses|dunks)(?:.*?\. (?P<mate>.+) with the assist)?"),
        ("two", r"(?P<rival>.+?) blocks an? (?P<own>.*[A-Z]\S*) [a-z3]"),
        ("turnover", r"(?P<rival>.+?) steals the ball from (?P<own>.+)\.$"),
        ("technical", r"(?:.*Technical|Illegal Defense) foul committed by (?P<own>.+)\.$"),
        ("foul", r".*foul committed by (?P<own>.+)\.$"),
        ("ejection", r"(?P<own>.+?) ejected"),
        ("jump ball", _JUMP_BALL),
        ("turnover", r"(?P<own>.+?) (?:with an? |is charged with a ).*turnover"),
        ("violation", r"(?P<own>.+?) (?:commit a |with a lane|with a defensive goal|kicks the)"),
        ("play", r"(?P<own>.+?) with an? "),
        ("end", r"End of"),
    ]
]
_BY_PLAYERS_ONLY = [
    *["two", "three", "free throw", "technical free throw"],
    *["substitution", "starter", "jump ball"],
]

_ROW = re.compile(r"\d{8}(\.0)?,\w+,\w+(,-?\d+(\.0)?){35},*")
"""A date, two teams and 35 numbers."""
_HEADINGS = [
    "date",
    "home",
    "away",
    *ID_COLUMNS,
    "seconds",
    "off",
    "on",
    "off_fouls",
    "on_fouls",
    "home_events",
    "away_events",
    "events",
    "home_score",
    "away_score",
    "margin",
    *FOUL_COLUMNS,
]
"""Our names for all but the last four columns, which are not needed."""
QUARTERS = 4
QUARTER_SECONDS = 720
OVERTIME_SECONDS = 300


def parse_page(name: PurePath, content: bytes) -> list[Rows]:
    """The six cells of every row of the page's play-by-play table, with its teams."""
    parser = etree.HTMLParser(encoding="utf-8", collect_ids=False)
    # lxml refuses a document with no element.
    page = etree.fromstring(decode(name.stem, content).encode() + b"<p>", parser)
    for header in page.iter("tr"):
        if [cell.text for cell in header[: len(_HEADER)]] == _HEADER:
            break
    else:
        raise ValueError("it has no table headed Qtr, Time, Team, Event")
    away, home = (cell.text or "" for cell in header[len(_HEADER) :])
    table = next(header.iterancestors("table"))
    for title_row in table.xpath("(tr|*/tr)[not(td[6]) or td[1]='Qtr']"):
        title_row.getparent().remove(title_row)
    cells = pa.array([cell.text for cell in table.iter("td")], pa.large_string())
    rows, left_over = divmod(len(cells), len(_CELLS))
    if left_over:
        raise ValueError("its table does not have six cells in every row")
    columns = {column: cells[place :: len(_CELLS)] for place, column in enumerate(_CELLS)}
    teams = {"away": pa.repeat(away, rows), "home": pa.repeat(home, rows)}
    return [Rows(_PAGES, pa.table(columns | teams), name.stem)]


def _events(rows: pd.DataFrame) -> pd.DataFrame:
    text = rows["text"].fillna("")
    # Without their distances far more sentences are alike, and each is read only once.
    plays = each(text.str.replace(_DISTANCE, "", regex=True), _read_sentences)
    teams = [rows["team"] == rows["home"], rows["team"] == rows["away"]]
    side = np.select(teams, [HOME, AWAY], np.nan)
    own_side = np.where(plays["play"] == "jump ball", np.nan, side)
    date = pd.to_datetime(rows["game_id"].str[:8], format="%Y%m%d", errors="coerce")
    return event_table(
        rows,
        plays["play"],
        plays["is_made"],
        date=date,
        season=date.dt.year - (date.dt.month < _FIRST_MONTH_OF_SEASON),
        period=each(rows["quarter"], _periods),
        clock=clock_seconds(rows["time"]),
        side=side,
        team=team_codes(rows["team"]),
        text=text,
        home_score=numbers(rows["home_score"]),
        away_score=numbers(rows["away_score"]),
        id_1=plays["own"],
        id_2=plays["mate"],
        id_3=plays["rival"],
        name_1=plays["own"],
        name_2=plays["mate"],
        name_3=plays["rival"],
        side_1=own_side,
        side_2=own_side,
        side_3=1 - own_side,
    )


def _periods(quarter: pd.Series) -> pd.Series:
    """1, 2, 3, 4, OT, 2OT and so on, as numbers."""
    count = numbers(quarter.replace("OT", "1OT").str.removesuffix("OT"))
    return count.mask(quarter.str.endswith("OT"), count + 4)


def _read_sentences(sentences: pd.Series) -> pd.DataFrame:
    """Each sentence's play, whether it scores, and its three players."""
    parts = pd.DataFrame(
        map(_parts, sentences.tolist()), columns=["play", "own", "mate", "rival"], dtype="str"
    )
    play = parts.pop("play").astype(PLAYS)
    play[(play == "two") & sentences.str.contains("3-point")] = "three"
    play[(play == "play") & sentences.str.contains(" rebound")] = "rebound"

    # Teams take rebounds and coaches commit fouls, in the same words as players do. So a name is
    # a player's only if it is somewhere given a part that nobody else could have.
    by_a_player = parts["own"][play.isin(_BY_PLAYERS_ONLY)]
    players = pd.concat([by_a_player, parts["mate"], parts["rival"][play != "jump ball"]]).unique()
    names = parts.where(parts.isin(set(players) - {""}))
    return names.assign(play=play, is_made=sentences.str.contains(" makes | dunks"))


def _parts(sentence: str) -> dict[str, str]:
    for play, pattern in _SENTENCES:
        if match := pattern.match(sentence):
            return {"play": play, **match.groupdict()}
    return {"play": "stoppage"}


_PAGES = Feed("plays", Layout("page", _CELLS), _events)


def read_players(path: str | Path) -> dict[str, str]:
    """Names by id, from the authors' list: name, id, teams.

    Their list gives one id to two players. A later holder of an id becomes "ID-TEAM".
    """
    lines = decode(Path(path).name, file_bytes(path)).splitlines()
    for delimiter in DELIMITERS:
        names: dict[str, str] = {}
        for row in split(lines, delimiter):
            name, typed_id, *teams = map(tidy, [*row, "", ""])  # A title has too few cells.
            player_id = re.sub(r"\.0+$", "", typed_id)
            if not (name and player_id.isdigit()):
                continue
            first_holder = names.setdefault(player_id, name)
            if name != first_holder:
                codes = pd.Series(" ".join(teams).replace(",", " ").split(), dtype="str")
                names |= dict.fromkeys(player_id + "-" + team_codes(codes), name)
        if names:
            return names
    raise ValueError(f"{Path(path).name} has no rows of a name followed by a numeric id.")


def read_stint_table(
    name: PurePath, content: Content, names: dict[str, str], report: Report
) -> pd.DataFrame | None:
    """The file as our stint table, or None if it does not hold the authors' table."""
    is_binary = name.suffix.lower() in (".parquet", *XLSX_SUFFIXES)
    if is_binary or not isinstance(content, bytes):
        return None
    text = decode(name.name, content)
    for cells, line, delimiter in top_rows(text):
        if _ROW.fullmatch(",".join(map(str.strip, cells))):
            place = Place(name.name, row=line - 1)
            header = _HEADINGS + [""] * (len(cells) - len(_HEADINGS))
            table = table_below(Layout("authors'", _HEADINGS), place, header, text, delimiter)
            return _stints(Sheet.of(table), names, report)
    return None


def _stints(sheet: Sheet, names: dict[str, str], report: Report) -> pd.DataFrame:
    raw = pd.DataFrame({name: sheet.numbers(name) for name in _HEADINGS if name not in SIDES})
    raw = raw.astype(int).astype(dict.fromkeys(["date", *ID_COLUMNS], "str"))
    stints = raw.reindex(columns=list(COLUMNS), fill_value=0).drop(columns=list(OPTIONAL_COLUMNS))
    for side in SIDES:
        stints[side] = team_codes(sheet.text(side))
    stints["game_id"] = game = raw["date"] + stints["home"]
    stints["date"] = sheet.dates("date")
    recorded_end = raw["seconds"].groupby(game).cumsum()
    _add_times(stints, recorded_end, report)
    for side in SIDES:
        score = raw[f"{side}_score"]
        stints[f"{side}_points"] = score - score.groupby(game).shift(fill_value=0)
        stints[f"{side}_events"] = _own_events(stints, side)
        _name_players(stints, side, names)
    stints[FOUL_COLUMNS] = _own_fouls(raw, game)

    recorded_length = recorded_end.groupby(game).transform("max")
    periods, left_over = divmod(recorded_length, QUARTER_SECONDS)
    partial = (periods < QUARTERS) | (left_over > 0)
    lost = stints.loc[partial, ["game_id"]]
    report.add(lost, "left out", "log stops early", "its seconds are not whole periods")
    played = stints[["seconds", *POINTS, *FOUL_COLUMNS]].any(axis=1)
    return validate(sort_slots(stints[played & ~partial]))


def _add_times(stints: pd.DataFrame, recorded_end: pd.Series, report: Report) -> None:
    """Set `period`, `start` and `seconds`. An overtime's extra time is all in its first row."""
    # A row of no length at a period's end has the lineup of the period that it closes.
    stints["period"] = np.ceil(recorded_end / QUARTER_SECONDS).clip(lower=1)
    overtimes = (stints["period"] - QUARTERS).clip(lower=0)
    end = recorded_end - overtimes * (QUARTER_SECONDS - OVERTIME_SECONDS)
    stints["start"] = end.groupby(stints["game_id"]).shift(fill_value=0)
    stints["seconds"] = end - stints["start"]
    shortened = stints.loc[overtimes > 0, ["game_id", "period"]]
    report.add(shortened, "repaired", "overtime recorded as 12 minutes", "shortened to 5")


def _own_events(stints: pd.DataFrame, side: str) -> pd.Series:
    """Each row's events, from a count that runs on until the side substitutes or a period ends."""
    count = stints[f"{side}_events"]
    lineup = stints[["game_id", "period", *PLAYERS[side]]]
    runs_on = (lineup == lineup.shift()).all(axis=1)
    counted_before = count.shift(fill_value=0).where(runs_on, 0)
    return (count - counted_before).clip(lower=0)


def _name_players(stints: pd.DataFrame, side: str, names: dict[str, str]) -> None:
    """Set a side's names, and give the later holder of a shared id his "ID-TEAM"."""
    for slot, name in zip(PLAYERS[side], NAMES[side], strict=True):
        with_team = stints[slot] + "-" + stints[side]
        stints[slot] = with_team.where(with_team.isin(names), stints[slot])
        stints[name] = stints[slot].map(names).fillna(stints[slot])


def _own_fouls(raw: pd.DataFrame, game: pd.Series) -> np.ndarray:
    """(rows, 10) the fouls during each row, from each player's count so far in the game."""
    players, _ = number_players(raw)
    games, _ = pd.factorize(game)
    player_in_game = [np.repeat(games, len(ID_COLUMNS)), players.ravel()]
    so_far = pd.Series(raw[FOUL_COLUMNS].to_numpy().ravel()).groupby(player_in_game).cummax()
    fouls = so_far - so_far.groupby(player_in_game).shift(fill_value=0)
    return fouls.to_numpy().reshape(players.shape)
