"""The parts of the default forecast that can be left out when it replays a season."""

from dataclasses import dataclass

from ..checks import require_number


@dataclass(frozen=True)
class Ingredients:
    """The default model's shares and switches. Set one to zero to see what it adds."""

    luck: float = 0.3
    """The share of the luck on threes and free throws that is taken out of a stint's points."""
    lead: bool = True
    """Allow for teams easing off when they are ahead."""
    role: bool = True
    """Let a player's prior rating rise with his minutes."""
    garbage: bool = True
    """Leave garbage time out of players' roles."""
    crowding: float = 0.5
    """The share of a player's extra minutes in teammates' absence that is left out of his role."""
    rest: bool = True
    """Allow for a team having played the day before."""
    counts: bool = True
    """Start a player's rating from his own box-score counts."""
    learnt: bool = True
    """Start from the weights that earlier seasons gave, and not from plain guesses."""
    arenas: bool = True
    """Let the worth of home court differ from team to team."""
    stakes: bool = True
    """Allow for losing teams giving up late in a season."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            amount = int(value) if isinstance(value, bool) else value
            require_number(name, amount, 0, 1)


ALL_INGREDIENTS = Ingredients()
