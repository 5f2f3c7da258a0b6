"""A season's statistics under the headings of the common sites, as totals or by the game."""

from dataclasses import replace
from functools import cached_property

import pandas as pd

from ...playbyplay.schema import COUNTS
from ...tables import Sheet
from .headings import STATISTICS
from .pairs import read_pair
from .squad import LONGEST_GAME

FEW_GAMES = 3
"""Up to this many games, a season's totals can be as small as the figures of one game."""
OFFENSIVE_SHARE = 0.3
"""Of rebounds, where a table does not split them."""
SHOTS_A_POINT = {
    **{"twos_made": 0.30, "twos_tried": 0.61, "threes_made": 0.08, "threes_tried": 0.22},
    **{"frees_made": 0.17, "frees_tried": 0.23},
}
"""As in the NBA of 2014-15. They stand in where a table has points and no shots."""
_PLAIN_COUNTS = ("points", "assists", "steals", "blocks", "turnovers", "fouls")


class SeasonStats:
    """Reads only the columns that it is asked for, and keeps their names in `used`.

    Each figure is a Series by row, or None if the sheet does not give it.
    """

    def __init__(self, sheet: Sheet) -> None:
        # A dash stands for none, and 1,024 is never a number with three decimals here.
        cells = sheet.cells.replace(r"^[-–—]+$", "", regex=True)
        cells = cells.replace(r"^([1-9]),(\d{3})$", r"\1\2", regex=True)
        self._sheet = replace(sheet, cells=cells)
        self.used: set[str] = set()

    def column(self, statistic: str) -> str | None:
        """The column that holds one of STATISTICS. A total is preferred to a figure by the game."""
        present = {column.replace("_", ""): column for column in self._sheet.headings}
        spellings = STATISTICS[statistic]
        found = (present[name] for name in spellings.totals + spellings.per_game if name in present)
        return next(found, None)

    @cached_property
    def games(self) -> pd.Series | None:
        """The games that each player has played."""
        if column := self.column("games"):
            return self._numbers(column)
        if column := self.column("games_and_starts"):
            return self._pairs(column).max(axis=1)
        return None

    @cached_property
    def minutes(self) -> pd.Series | None:
        """Each player's minutes in the whole season."""
        if self._typed_minutes is None or not self._are_minutes_per_game:
            return self._typed_minutes
        return None if self.games is None else self._typed_minutes * self.games

    @cached_property
    def usual_minutes(self) -> pd.Series | None:
        """Each player's minutes in the games that he has played."""
        if self._typed_minutes is None or self._are_minutes_per_game:
            return self._typed_minutes
        if self.games is None:
            return None
        usual = self._typed_minutes / self.games.clip(lower=1)
        problem = f"is over {LONGEST_GAME} minutes for each game played"
        self._sheet.require(usual <= LONGEST_GAME, str(self.column("minutes")), problem)
        return usual

    def total(self, statistic: str) -> pd.Series | None:
        """Each player's total in the season."""
        column = self.column(statistic)
        if column is None:
            return None
        typed = self._numbers(column)
        return typed * self._games_behind(statistic, typed)

    def counts(self) -> pd.DataFrame:
        """Each player's totals of `schema.COUNTS`, with zero for any that the sheet lacks."""
        found = {name: self.total(name) for name in _PLAIN_COUNTS}
        found |= self._rebounds() | self._shots()
        counts = pd.DataFrame({name: count for name, count in found.items() if count is not None})
        return counts.reindex(columns=COUNTS, fill_value=0.0)

    def _rebounds(self) -> dict[str, pd.Series]:
        split = {name: self.total(name) for name in ("offensive_rebounds", "defensive_rebounds")}
        if all(count is not None for count in split.values()) or not self.column("rebounds"):
            return split
        rebounds = self.total("rebounds")
        assert rebounds is not None
        offensive = split["offensive_rebounds"]
        if offensive is None:
            offensive = OFFENSIVE_SHARE * rebounds
        defensive = (rebounds - offensive).clip(lower=0)
        return {"offensive_rebounds": offensive, "defensive_rebounds": defensive}

    def _shots(self) -> dict[str, pd.Series]:
        field_goals = self._made_and_tried("field_goals")
        if field_goals is None:
            points = self.total("points")
            assert points is not None
            return {name: share * points for name, share in SHOTS_A_POINT.items()}
        kinds = {kind: self._made_and_tried(kind) for kind in ("threes", "frees")}
        twos = field_goals if kinds["threes"] is None else field_goals - kinds["threes"]
        kinds["twos"] = twos.clip(lower=0)  # Figures by the game are rounded.
        return {
            f"{kind}_{outcome}": shots[outcome]
            for kind, shots in kinds.items()
            if shots is not None
            for outcome in shots
        }

    def _made_and_tried(self, kind: str) -> pd.DataFrame | None:
        """The totals `made` and `tried`, from two columns or from one of cells such as 182-410."""
        column = self.column(f"{kind}_made")
        if column and self.column(f"{kind}_tried"):
            shots = pd.DataFrame({each: self.total(f"{kind}_{each}") for each in ("made", "tried")})
        elif column := self.column(kind):
            shots = self._pairs(column).set_axis(["made", "tried"], axis=1)
            shots = shots.mul(self._games_behind(kind, shots["tried"]), axis=0)
        else:
            return None
        self._sheet.require(shots["made"] <= shots["tried"], column, "is more than were tried")
        return shots

    @cached_property
    def _typed_minutes(self) -> pd.Series | None:
        column = self.column("minutes")
        # Away from other statistics, "Min" may as well mean a minimum.
        is_unclear = column == "min" and self.games is None and not self.column("points")
        if column is None or is_unclear:
            return None
        self.used.add(column)
        minutes = self._sheet.minutes(column, blank=0)
        self._sheet.require(minutes >= 0, column, "is negative")
        return minutes

    @property
    def _is_early(self) -> bool:
        return self.games is not None and self.games.max() <= FEW_GAMES

    @cached_property
    def _are_minutes_per_game(self) -> bool:
        assert self._typed_minutes is not None
        if self._is_headed_per_game("minutes"):
            return True
        if self._typed_minutes.max() > LONGEST_GAME:
            return False
        return not self._is_early or _has_fractions(self.typed_points)

    @cached_property
    def typed_points(self) -> pd.Series:
        """The numbers in the column of points, with 0 for text. Empty if there is none."""
        column = self.column("points")
        return self._sheet.numbers(column, blank=0, bad=0) if column else pd.Series(dtype=float)

    @cached_property
    def _is_table_per_game(self) -> bool:
        """Whether plain headings are by the game, although their numbers may happen to be whole."""
        if self._typed_minutes is None or not self._are_minutes_per_game:
            return False
        # A team scores well under a point for each minute that a player is on court.
        are_few = self.typed_points.sum() <= self._typed_minutes.sum()
        return are_few and not self._is_early and not self._is_headed_per_game("points")

    def _games_behind(self, statistic: str, typed: pd.Series) -> pd.Series | int:
        """What turns the `typed` numbers into totals: the games played, or 1."""
        is_headed = self._is_headed_per_game(statistic)
        if not (is_headed or _has_fractions(typed) or self._is_table_per_game):
            return 1
        where = f"{self._sheet.name}, column {self._sheet.headings[str(self.column(statistic))]}"
        if not is_headed and not self._are_minutes_per_game:
            raise ValueError(
                f"{where}: it has fractions, but the minutes are a season's, so it may be a rate "
                "per 36 or 40 minutes. Paste the table of totals, or the one by the game."
            )
        if self.games is None:
            raise ValueError(f"{where}: figures by the game need a column GP of games played.")
        return self.games

    def _is_headed_per_game(self, statistic: str) -> bool:
        return str(self.column(statistic)).replace("_", "") in STATISTICS[statistic].per_game

    def _numbers(self, column: str) -> pd.Series:
        self.used.add(column)
        numbers = self._sheet.numbers(column, blank=0)
        self._sheet.require(numbers >= 0, column, "is negative")
        return numbers

    def _pairs(self, column: str) -> pd.DataFrame:
        self.used.add(column)
        pairs = {}
        for row, cell in self._sheet.cells[column].items():
            try:
                pairs[row] = read_pair(cell or "0-0")
            except ValueError as problem:
                raise self._sheet.error(row, column, f"{cell!r} {problem}") from None
        return pd.DataFrame.from_dict(pairs, orient="index", dtype=float)


def _has_fractions(numbers: pd.Series) -> bool:
    return bool((numbers % 1 != 0).any())
