"""The columns of a roster file, and the other headings that coaches give them."""

from difflib import get_close_matches
from itertools import product
from typing import NamedTuple

from ...fatigue.endurance import DEFENSES
from ...tables import Layout, Sheet, key

TIMES = (*DEFENSES, "recovery")
"""The columns that hold a player's five test times."""
VALUES = ("value", "value_medium", "value_low")
SQUAD = ("player", "number", "position", "min_minutes", "max_minutes", "usual_minutes")
"""The columns that any kind of roster may have."""
RATED = ("sd", "fitness", "foul_rate", "position_inferred", "player_id")
"""The optional columns of a roster in points. The last two come with `Forecaster.roster`."""
_COLUMNS = (*SQUAD, *TIMES, *VALUES, "rating", "grade", *RATED)
_OPTIONAL = (*VALUES, "position", "min_minutes", "max_minutes", "usual_minutes", "fitness")
"""The columns that a misspelt heading would drop without an error."""

_MINUTE_WORDS = ("minutes", "minute", "mins", "min")
_TIME_WORDS = (*_MINUTE_WORDS, "time", "mpg")
_CAP_WORDS = ("max", "maximum", "cap", "limit")
_TEST_UNITS = ("min", "minutes", "sec", "seconds")
_NEAR_MISS_SIMILARITY = 0.85
"""On difflib's scale from 0 to 1, this allows a slip of a letter or two in a heading."""


def _with_minutes(*words: str) -> list[str]:
    """Each word before and after each word for minutes, as in "cap mins" and "mins cap"."""
    headings = []
    for word, unit in product(words, _MINUTE_WORDS):
        headings += [f"{word} {unit}", f"{unit} {word}"]
    return headings


_SPELLINGS = {
    "player": ["name", "player name", "athlete", "athlete name"],
    "full_court": ["full court press", "press"],
    "man_to_man": ["man"],
    "recovery": ["recovery time"],
    "value": ["value high", "values"],
    "number": ["#", "##", "no", "jersey", "jersey number"],
    "usual_minutes": ["usual", "usual min", "usual mins"],
    "position": ["pos", "positions"],
    # "Min" alone is not here: on a page of statistics it means the minutes played.
    "min_minutes": [
        "minimum",
        "min minutes",
        "min mins",
        "minutes min",
        *_with_minutes("minimum", "fewest", "least"),
    ],
    "max_minutes": [*_CAP_WORDS, *_with_minutes(*_CAP_WORDS, "most", "restriction")],
}


class Spellings(NamedTuple):
    """A statistic's headings, in lower case and with nothing between their words."""

    totals: list[str]
    """These may hold figures by the game too; the numbers must tell."""
    per_game: list[str]


def _statistic(totals: str, per_game: str = "") -> Spellings:
    """Each of the `totals` is also by the game if it ends as in "PTS/G" or "points per game"."""
    endings = ("g", "gm", "pg", "pergame")
    with_ending = [name + ending for name, ending in product(totals.split(), endings)]
    return Spellings(totals.split(), per_game.split() + with_ending)


STATISTICS = {
    "games": Spellings(["gp", "g", "games", "gamesplayed"], []),
    "games_and_starts": Spellings(["gpgs"], []),
    "minutes": _statistic("min mins mp minutes", "mpg"),
    "points": _statistic("pts points", "ppg"),
    "field_goals": _statistic("fgfga fgmfga fgma fg"),
    "field_goals_made": _statistic("fgm fg"),
    "field_goals_tried": _statistic("fga"),
    "threes": _statistic("3pt3pta 3fgfga 3fg3fga 3pm3pa 3p3pa 3pma 3ptma 3pt 3fg"),
    "threes_made": _statistic("3pm 3ptm 3fgm fg3m 3p 3pt 3fg"),
    "threes_tried": _statistic("3pa 3pta 3fga fg3a"),
    "frees": _statistic("ftfta ftmfta ftma ft"),
    "frees_made": _statistic("ftm ft"),
    "frees_tried": _statistic("fta"),
    "offensive_rebounds": _statistic("oreb orb off or", "offr"),
    "defensive_rebounds": _statistic("dreb drb def dr", "defr"),
    "rebounds": _statistic("reb trb rebounds tot", "rpg"),
    "assists": _statistic("ast assists a", "apg"),
    "steals": _statistic("stl steals", "spg"),
    "blocks": _statistic("blk blocks", "bpg"),
    "turnovers": _statistic("tov to turnovers", "tpg"),
    "fouls": _statistic("pf fouls", "fpg"),
}
"""These are looked up among the sheet's other columns, since a table may have one twice, as a total
and by the game, and since weights name a column by its own heading."""


def _aliases() -> dict[str, str]:
    """Each other heading that is accepted, with the column that it stands for."""
    aliases = {}
    for column, spellings in _SPELLINGS.items():
        for spelling in spellings:
            aliases[spelling] = column
    for column, unit in product(TIMES, _TEST_UNITS):
        aliases[f"{column} {unit}"] = column
    return aliases


def _layout(*required: str) -> Layout:
    return Layout(
        "roster",
        required=["player", *required],
        optional=[column for column in _COLUMNS if column not in ("player", *required)],
        aliases=_aliases(),
        blanks=[""],  # "NA" or "None" could be a player's name
        by_hand=True,
        subject="player",
    )


_RATED_BY = ("rating", "grade", "value", "pts", "points", "ppg", "pts_g", "points_per_game")
LAYOUTS = [_layout(*TIMES), *map(_layout, _RATED_BY)]
"""A header row has a column of names, and something by which to rate the players."""


def refuse_near_misses(sheet: Sheet) -> None:
    """Ask about an unknown heading that resembles an optional column which the sheet lacks.

    Passing over a misspelt "max_minutes" would silently drop a player's limit.
    """
    absent = [column for column in _OPTIONAL if column not in sheet.headings]
    for column, heading in sheet.headings.items():
        if column in _COLUMNS:
            continue
        meant = _probable_meaning(column, sheet, absent)
        if meant in absent:
            raise ValueError(
                f"{sheet.name}, column {heading}: is this {meant}? If so, give it that "
                "heading; if not, give it a clearer one."
            )


def _probable_meaning(column: str, sheet: Sheet, absent: list[str]) -> str | None:
    """The optional column that an unknown one may have been meant for."""
    cap_is_headed_max = key(sheet.headings.get("max_minutes", "")) == "max"
    if column == "min" and cap_is_headed_max:
        return "min_minutes"
    words = set(column.split("_"))
    if words.intersection(_CAP_WORDS) and words.intersection(_TIME_WORDS):
        return "max_minutes"
    similar = get_close_matches(column, absent, n=1, cutoff=_NEAR_MISS_SIMILARITY)
    return similar[0] if similar else None
