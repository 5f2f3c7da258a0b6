"""A team whose players are rated in points."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from ..fatigue.squad import Squad


@dataclass(frozen=True, eq=False)
class RatedRoster(Squad):
    """The roster of a card in points. Every array has an entry for each player."""

    ratings: np.ndarray
    """Points of margin in a whole game on court, against an average player."""
    _: KW_ONLY
    sd: np.ndarray | None = None
    """The standard deviation of each rating's error."""
    fitness: np.ndarray | None = None
    """Multiplies the fade over a game: 1 is the league's, and less is fitter."""
    scale_note: str = ""
    """A sentence on where the ratings came from."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("ratings", "sd", "fitness"):
            if getattr(self, name) is None:
                continue
            column = np.array(getattr(self, name), dtype=float)
            if column.shape != (len(self),) or not np.isfinite(column).all():
                raise ValueError(f"{name} needs a finite number for each player.")
            self._set(name, column)
