"""Who is on a team, whichever way their worth is measured."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..checks import listed
from ..names import Fit, Person, candidates, find_player

_POSITION_SEPARATOR = re.compile(r"\s*[-/,;]\s*")
_AMOUNTS = ("min_minutes", "max_minutes", "usual_minutes", "foul_rates")


@dataclass(frozen=True, eq=False)
class Squad:
    """Players in a fixed order, which every array follows. Only the names are required."""

    names: tuple[str, ...]
    _: KW_ONLY
    positions: tuple[str, ...] | None = None
    """Such as "G", or "G/F" for a player who can fill either. "g-f" and "G, F" become "G/F"."""
    numbers: tuple[str, ...] | None = None
    """On their shirts."""
    min_minutes: np.ndarray | None = None
    max_minutes: np.ndarray | None = None
    """The fewest and most minutes that a rotation card may give each player."""
    usual_minutes: np.ndarray | None = None
    """In the games that each has played, or NaN if that is not known."""
    foul_rates: np.ndarray | None = None
    """Fouls a minute, or NaN if that is not known."""

    def __post_init__(self) -> None:
        self._set("names", tuple(map(str, self.names)))
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(f"The roster names {name!r} more than once.")
        if self.positions is not None:
            self._set("positions", tuple(map(_standard_position, self.positions)))
        if self.numbers is not None:
            self._set("numbers", tuple(map(str, self.numbers)))
        for name in _AMOUNTS:
            if getattr(self, name) is not None:
                self._set(name, np.array(getattr(self, name), dtype=float))
        self._check_optional_fields()

    def __len__(self) -> int:
        return len(self.names)

    @property
    def roles(self) -> list[set[str]]:
        """The set of positions that each player can fill, or [] if the roster gives none."""
        return [set(map(role_key, text.split("/"))) for text in self.positions or ()]

    def indices(self, names: Iterable[str]) -> list[int]:
        """The rows of the named players, in the order given.

        A name may be typed loosely, as `names.find_player` allows, or be a shirt's number. If every
        player's name is one character, a string such as "237" serves as a list.
        """
        if isinstance(names, str) and max(map(len, self.names)) > 1:
            raise ValueError(f"Give the players as a list of names, such as [{names!r}].")
        found = [self._spelling(name) for name in names]
        if len(set(found)) < len(found):
            raise ValueError(f"A player is named twice in {', '.join(found)}.")
        return [self.names.index(name) for name in found]

    def as_listed(self, typed: object) -> list[str]:
        """The players in a parameter (a list, or text with commas), as the roster spells them."""
        # A comma usually separates two players, but "Smith, Jo" may be one player's whole name.
        is_one_name = isinstance(typed, str) and candidates(typed, self._people, loosest=Fit.WHOLE)
        names = [str(typed)] if is_one_name else listed(typed)
        return [self.names[player] for player in self.indices(names)]

    def mask(self, names: Iterable[str]) -> np.ndarray:
        """(players,): True for the named players, and False for the rest."""
        is_named = np.zeros(len(self), dtype=bool)
        is_named[self.indices(names)] = True
        return is_named

    def named(self, mask: np.ndarray) -> list[str]:
        """The names of the players for whom `mask` is True, in roster order."""
        return [self.names[player] for player in np.flatnonzero(mask)]

    def select(self, names: Iterable[str]) -> Self:
        """A roster of the named players alone, in the order given."""
        rows = self.indices(names)
        selected: dict[str, Any] = {}
        for field in fields(self):
            column = getattr(self, field.name)
            if isinstance(column, tuple):
                selected[field.name] = tuple(column[row] for row in rows)
            elif isinstance(column, np.ndarray):
                selected[field.name] = column[rows]
        return replace(self, **selected)

    @cached_property
    def _people(self) -> list[Person]:
        return [Person(name, [name]) for name in self.names]

    def _spelling(self, typed: str) -> str:
        """The roster's own spelling of a player's name."""
        if typed in self.names:
            return typed
        wearers = self._wearers(str(typed))
        if len(wearers) == 1 and not candidates(str(typed), self._people):
            return wearers[0]
        return find_player(typed, self._people).id

    def _wearers(self, typed: str) -> list[str]:
        """Whoever has this shirt. 0 and 00 count as one, since YAML reads both as the number 0."""
        if not typed.isdecimal() or self.numbers is None:
            return []
        shirts = zip(self.names, self.numbers, strict=True)
        return [name for name, shirt in shirts if shirt.isdecimal() and int(shirt) == int(typed)]

    def _set(self, field: str, value: object) -> None:
        """Give a field its declared type, so that callers may pass lists."""
        object.__setattr__(self, field, value)  # the only way to set a frozen field

    def _check_optional_fields(self) -> None:
        for name in ("positions", "numbers", *_AMOUNTS):
            column = getattr(self, name)
            if column is None:
                continue
            has_negative = name in _AMOUNTS and (column < 0).any()
            if len(column) != len(self) or has_negative:
                raise ValueError(f"{name} needs an entry for each player, none negative.")


def role_key(position: object) -> str:
    """One position as it is compared: in capitals, and without spaces."""
    return "".join(str(position).upper().split())


def _standard_position(typed: str | None) -> str:
    """A player's position in capitals, with "/" between alternatives. None becomes a blank."""
    return _POSITION_SEPARATOR.sub("/", str(typed or "").upper())
