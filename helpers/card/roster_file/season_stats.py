"""A season's statistics as the common sites lay them out, in totals or by the game."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from ...playbyplay.schema import COUNTS
from ...tables import Sheet, key

HEADINGS = {
    "games": "gp g games gamesplayed gpgs",
    "starts": "gs starts gamesstarted gpgs",
    "minutes": "min mins mp minutes mpg",
    "points": "pts points ppg",
    "field_goals": "fgfga fgmfga fgma fg",
    "field_goals_made": "fgm fg",
    "field_goals_tried": "fga",
    "threes": "3pt3pta 3fgfga 3fg3fga 3pm3pa 3p3pa 3pma 3ptma 3pt 3fg",
    "threes_made": "3pm 3ptm 3fgm fg3m 3p 3pt 3fg",
    "threes_tried": "3pa 3pta 3fga fg3a",
    "frees": "ftfta ftmfta ftma ft",
    "frees_made": "ftm ft",
    "frees_tried": "fta",
    "offensive_rebounds": "oreb orb off or offr",
    "defensive_rebounds": "dreb drb def dr defr",
    "rebounds": "reb trb rebounds tot rpg",
    "assists": "ast assists a apg",
    "steals": "stl steals spg",
    "blocks": "blk blocks bpg",
    "turnovers": "tov to turnovers tpg",
    "fouls": "pf fouls fpg",
}
"""In order of preference, with nothing between their words. They are no part of the roster's
layout, since a table may have a statistic twice and since weights name a column by its heading."""
_ENDINGS = ("", "g", "gm", "pg", "pergame")
"""Each heading may also end as in "PTS/G" or "points per game"."""
_PER_GAME = r"(_gm?|pg|game)$|^(off|def)r$"
"""A column whose heading says that it is by the game. The last two are MaxPreps' rebounds."""

LONGEST_GAME = 60
"""In minutes. More than this is a season's total, and not a game's."""
FEW_GAMES = 3
"""Up to this many games, a season's totals can be as small as the figures of one game."""
MOST_A_MINUTE = 2
LUCKY_EXTRA = 10
"""No count is above MOST_A_MINUTE for each minute played, and this many more in a lucky spell."""
NEVER_NONE = 35
"""Whoever would have had this many of a count at his team's rate has had at least one.
That held for all 8,313 women's college players of 2025-26, but for _REGULARS_MAY_LACK."""
_REGULARS_MAY_LACK = ("threes", "frees", "blocks")
_BLANK = "has no figure, but this player has played. Type the figure, or 0 if it is none"
OFFENSIVE_SHARE = 0.3
"""Of rebounds, where a table does not split them."""
SHOTS_A_POINT = {
    **{"twos_made": 0.30, "twos_tried": 0.61, "threes_made": 0.08, "threes_tried": 0.22},
    **{"frees_made": 0.17, "frees_tried": 0.23},
}
"""As in the NBA of 2014-15. They stand in where a table has points and no shots."""
_PLAIN_COUNTS = ("points", "assists", "steals", "blocks", "turnovers", "fouls")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIRST_YEAR_FOR_A_DAY = 29
"""From 2-29 up, a second number may be too large for a day, and Excel then takes it for a year."""


def find_columns(columns: Iterable[str]) -> dict[str, str]:
    """The column that holds each statistic. A total is preferred to a figure by the game."""
    present = {column.replace("_", ""): column for column in columns}
    found: dict[str, str] = {}
    for statistic, headings in HEADINGS.items():
        for ending, heading in product(_ENDINGS, headings.split()):
            if column := present.get(heading + ending):
                found.setdefault(statistic, column)
    return found


def join_grouped_header(upper: list[str], lower: list[str]) -> list[str]:
    """The one header that Sidearm's two rows stand for. Any other `lower` row is left as it is.

        #  Player  GP  GS  Minutes   FG       ...  Rebounds       PF  AST
                           TOT  AVG  FGM FGA  ...  OFF  DEF  TOT

    Pasted as text, the lower row loses its indent, so its place is found from the groups' names.
    """
    groups = [key(heading) for heading in upper]
    columns = [heading for heading in lower if heading.strip()]
    if not {"minutes", "rebounds"}.issubset(groups) or not columns or key(columns[0]) != "tot":
        return lower
    before = upper[: groups.index("minutes")]
    after = filter(str.strip, upper[groups.index("rebounds") + 1 :])
    return [*before, "Minutes", *columns[1:], *after]  # TOT alone would mean rebounds.


def in_plain_digits(sheet: Sheet) -> Sheet:
    """The sheet with a blank for each dash, and without the marks of thousands."""

    def without_thousands(cells: pd.Series) -> pd.Series:
        whole = cells.str.replace(r"^([1-9])[., '’](\d{3})$", r"\1\2", regex=True)
        # 1.125 may be an average of eight games, but then its column has other fractions.
        return cells if whole.str.contains(r"[.,]\d").any() else whole

    cells = sheet.cells.replace(r"^[-–—]+$", "", regex=True)
    return replace(sheet, cells=cells.apply(without_thousands))


class SeasonStats:
    """Games and minutes, which any roster may have, and the counts when they are asked for.

    Each figure is a Series by row. It is NaN throughout if its column is missing or empty.
    """

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = in_plain_digits(sheet)
        # An empty column was not kept, unless it is of something that a whole team may lack.
        self.columns = {
            statistic: column
            for statistic, column in find_columns(sheet.headings).items()
            if statistic.startswith(_REGULARS_MAY_LACK)
        } | find_columns(self._sheet.filled_columns)
        # Away from other statistics, "Min" may as well mean a minimum.
        if self.columns.get("minutes") == "min" and not {"games", "points"} & self.columns.keys():
            del self.columns["minutes"]
        self._headed_per_game = {
            statistic for statistic, column in self.columns.items() if re.search(_PER_GAME, column)
        }

        self.games = self.typed("games")
        minutes = self.typed("minutes")
        points = self.typed("points", bad=0)
        has_played = (points > 0) | (self.games > FEW_GAMES)
        self._require("minutes", minutes.notna() | ~has_played, _BLANK)

        is_early = self.games.max() <= FEW_GAMES
        look_per_game = minutes.max() <= LONGEST_GAME and (not is_early or _has_fractions(points))
        self._are_minutes_per_game = "minutes" in self._headed_per_game or look_per_game
        # A team scores well under a point for each minute that a player is on court.
        are_points_few = points.sum() <= minutes.sum() and "points" not in self._headed_per_game
        self._is_table_per_game = self._are_minutes_per_game and are_points_few and not is_early
        """Whether plain headings are by the game, although their numbers may happen to be whole."""

        self.usual_minutes = minutes
        if self._are_minutes_per_game:
            minutes = minutes * self.games
        else:
            self.usual_minutes = minutes / self.games.clip(lower=1)
        problem = f"is over {LONGEST_GAME} minutes for each game played"
        self._require("minutes", ~(self.usual_minutes > LONGEST_GAME), problem)
        self.minutes = minutes.fillna(0)
        """Each player's minutes in the whole season, or 0 where those are not known."""

    def typed(self, statistic: str, bad: float | None = None) -> pd.Series:
        """A statistic as it stands in the sheet, with NaN for a blank and `bad` for other text."""
        column = self.columns.get(statistic)
        if column is None:
            return pd.Series(np.nan, self._sheet.cells.index)
        if re.fullmatch("gp_?gs", column):
            return self._pairs(column).agg("min" if statistic == "starts" else "max", axis=1)
        read = self._sheet.minutes if statistic == "minutes" else self._sheet.numbers
        numbers = read(column, np.nan, bad)
        self._require(statistic, ~(numbers < 0), "is negative")
        return numbers

    def start_shares(self) -> pd.Series:
        """The share of his games that each started. Without games, some player started all."""
        starts = self.typed("starts")
        self._require("starts", ~(starts > self.games), "is more than the games played")
        return starts / self.games.fillna(starts.max())

    def total(self, statistic: str) -> pd.Series:
        """Each player's total in the season. The sheet must have minutes."""
        typed = self.typed(statistic)
        if statistic not in self.columns:
            return typed
        return self._checked(statistic, typed * self._games_behind(statistic, typed))

    def counts(self) -> pd.DataFrame:
        """Each player's totals of `schema.COUNTS`, with zero for any that the sheet lacks."""
        self._require("games", self.games.notna() | ~(self.typed("minutes") > 0), _BLANK)
        counts = pd.DataFrame({name: self.total(name) for name in _PLAIN_COUNTS})

        offensive = self.total("offensive_rebounds")
        defensive = self.total("defensive_rebounds")
        if "rebounds" in self.columns and (offensive + defensive).isna().all():
            rebounds = self.total("rebounds")
            offensive = offensive.fillna(OFFENSIVE_SHARE * rebounds)
            defensive = rebounds - offensive
        counts = counts.assign(offensive_rebounds=offensive, defensive_rebounds=defensive)

        field_goals = self._made_and_tried("field_goals")
        if field_goals.any():
            threes = self._made_and_tried("threes")
            counts[["twos_made", "twos_tried"]] = field_goals - threes
            counts[["threes_made", "threes_tried"]] = threes
            counts[["frees_made", "frees_tried"]] = self._made_and_tried("frees")
        else:
            for name, share in SHOTS_A_POINT.items():
                counts[name] = share * counts["points"]
        # Figures by the game are rounded, so a difference between two can fall below zero.
        return counts[COUNTS].fillna(0).clip(lower=0)

    def _made_and_tried(self, kind: str) -> np.ndarray:
        """(players, 2) totals, from two columns or from one of cells such as 182-410."""
        halves = [f"{kind}_made", f"{kind}_tried"]
        if set(halves).issubset(self.columns):
            made, tried = map(self.total, halves)
            kind = halves[0]
        elif kind in self.columns:
            pairs = self._pairs(self.columns[kind])
            games = self._games_behind(kind, pairs.stack())
            made, tried = (self._checked(kind, pairs[half] * games) for half in pairs)
        else:
            made = tried = 0 * self.minutes
        self._require(kind, made <= tried, "is more than were tried")
        return np.column_stack([made, tried])

    def _checked(self, statistic: str, total: pd.Series) -> pd.Series:
        """A season's total, with 0 for a blank, if both are believable for the player's minutes."""
        at_teams_rate = self.minutes * total.sum() / self.minutes.sum()
        may_be_none = (at_teams_rate < NEVER_NONE) | statistic.startswith(_REGULARS_MAY_LACK)
        if statistic == "points":  # A rating rests most on these, so they are never assumed.
            may_be_none = ~(self.minutes > 0)
        self._require(statistic, total.notna() | may_be_none, _BLANK)

        total = total.fillna(0)
        problem = (
            f"is too many for the minutes under {self._heading('minutes')}. Correct one of the "
            "two cells, and write thousands as plain digits"
        )
        self._require(statistic, total <= MOST_A_MINUTE * self.minutes + LUCKY_EXTRA, problem)
        return total

    def _games_behind(self, statistic: str, typed: pd.Series) -> pd.Series | int:
        """What turns the `typed` numbers into totals: the games played, or 1."""
        is_headed = statistic in self._headed_per_game
        if not (is_headed or _has_fractions(typed) or self._is_table_per_game):
            return 1
        where = f"{self._sheet.name}, column {self._heading(statistic)}"
        if not is_headed and not self._are_minutes_per_game:
            raise ValueError(
                f"{where}: it has fractions, but the minutes are a season's, so it may be a rate "
                "per 36 or 40 minutes. Paste the table of totals, or the one by the game, and "
                "write thousands as plain digits."
            )
        if "games" not in self.columns:
            raise ValueError(f"{where}: figures by the game need a column GP of games played.")
        return self.games

    def _heading(self, statistic: str) -> str:
        return self._sheet.headings[self.columns[statistic]]

    def _require(self, statistic: str, sound: pd.Series, problem: str) -> None:
        if statistic in self.columns:
            self._sheet.require(sound, self.columns[statistic], problem)

    def _pairs(self, column: str) -> pd.DataFrame:
        pairs = self._sheet.convert(column, read_pair, blank=(np.nan, np.nan))
        return pd.DataFrame(pairs.tolist(), pairs.index, dtype=float)


def _has_fractions(numbers: pd.Series) -> bool:
    return (numbers % 1 > 0).any()


def read_pair(cell: str) -> tuple[float, ...]:
    """The two numbers in a cell such as 182-410. A ValueError says what is wrong with it.

    Excel turns 5-20 into 20 May, and 2-40 into February 1940. No more shots are made than tried, so
    the two numbers can be had back whichever of them it took for the month.
    """
    cell = cell.casefold().removesuffix(" 00:00:00").replace(",", ".")
    if plain := re.fullmatch(r"(\d+(?:\.\d+)?) ?[-–/] ?(\d+(?:\.\d+)?)", cell):
        return tuple(map(float, plain.groups()))
    numbers = list(map(int, re.findall(r"\d+", cell)))
    year = 0
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        year, month, day = numbers
        if day == 1 < month and year % 100 < _FIRST_YEAR_FOR_A_DAY:
            raise ValueError(
                f"may have been 1-{month} or {month}-{year % 100} before it was turned into a "
                "date; format the column as text, and paste it again"
            )
    elif re.fullmatch(r"\d\d?[/.]\d\d?[/.](\d{4}|\d\d)", cell):
        month, day, year = numbers
    elif len(numbers) == 1 and (name := re.sub(r"[-. \d]", "", cell)) in _MONTHS:
        month, day = _MONTHS.index(name) + 1, numbers[0]
    else:
        raise ValueError("is not two numbers, such as 182-410")
    smaller, larger = sorted([month, day])
    if smaller == 1 and year % 100 >= _FIRST_YEAR_FOR_A_DAY:
        return larger, year % 100
    return smaller, larger
