"""The columns of a roster file, and the other headings that coaches give them."""

from difflib import get_close_matches
from itertools import product

from ...fatigue.endurance import DEFENSES
from ...tables import Layout, Sheet, key

TIMES = (*DEFENSES, "recovery")
"""The columns that hold a player's five test times."""
VALUES = ("value", "value_medium", "value_low")
_OPTIONAL = (*VALUES, "position", "min_minutes", "max_minutes", "usual_minutes")
_COLUMNS = (*TIMES, *_OPTIONAL, "number", "rating", "grade", "sd", "fitness", "foul_rate", "fouls")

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
    "player": ["name", "player name"],
    "full_court": ["full court press", "press"],
    "man_to_man": ["man"],
    "recovery": ["recovery time"],
    "value": ["value high", "values"],
    "number": ["no", "jersey"],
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
        optional=[column for column in _COLUMNS if column not in required],
        aliases=_aliases(),
        blanks=[""],  # "NA" or "None" could be a player's name
        by_hand=True,
        subject="player",
    )


LAYOUTS = [_layout(*TIMES), _layout("rating"), _layout("grade")]
"""A header row has a column of names, and something by which to rate the players."""


def refuse_near_misses(sheet: Sheet) -> None:
    """Ask about an unknown heading that resembles an optional column which the sheet lacks.

    Passing over a misspelt "max_minutes" would silently drop a player's limit.
    """
    absent = [column for column in _OPTIONAL if column not in sheet.headings]
    for column, heading in sheet.headings.items():
        if column in ("player", *_COLUMNS):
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
