"""Cells such as 182-410, for shots made and tried, and the dates that Excel mistakes them for.

Excel turns 5-20 into 20 May, and 2-40 into February 1940. No more shots are made than tried, so
the two numbers can be had back whichever of them it took for the month.
"""

import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMBER = r"\d+(?:[.,]\d+)?"
_FIRST_YEAR_FOR_A_DAY = 29
"""From 2-29 up, a second number may be too large for a day, and is then taken for a year."""


def read_pair(cell: str) -> tuple[float, float]:
    """The two numbers in a cell, in order. A ValueError says what is wrong with it."""
    cell = cell.casefold().removesuffix(" 00:00:00")
    if plain := re.fullmatch(rf"({_NUMBER}) ?[-–/] ?({_NUMBER})", cell):
        return float(plain[1].replace(",", ".")), float(plain[2].replace(",", "."))
    if stored := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", cell):
        year, month, day = map(int, stored.groups())
        if day == 1 < month and year % 100 < _FIRST_YEAR_FOR_A_DAY:
            raise ValueError(
                f"may have been 1-{month} or {month}-{year % 100} before it was turned into a "
                "date; format the column as text, and paste it again"
            )
        return _from_date(month, day, year)
    if shown := re.fullmatch(r"(\d\d?)[/.](\d\d?)[/.](\d{4}|\d\d)", cell):
        return _from_date(*map(int, shown.groups()))
    number, _, month_name = "-".join(sorted(re.split(r"[-. ]+", cell))).partition("-")
    if number.isdecimal() and month_name in _MONTHS:
        return _from_date(int(number), _MONTHS.index(month_name) + 1, year=0)
    raise ValueError("is not two numbers, such as 182-410")


def _from_date(one: int, other: int, year: int) -> tuple[float, float]:
    """The pair behind a date whose day and month are `one` and `other`, in either order."""
    smaller, larger = sorted([one, other])
    if smaller == 1 and year % 100 >= _FIRST_YEAR_FOR_A_DAY:
        return larger, year % 100
    return smaller, larger
