"""What each of the notebooks' parameters may be, where no model would say so soon enough."""

from collections.abc import Callable, Mapping
from functools import partial
from math import inf
from typing import Any

from ..checks import require_number, require_whole


def _require_flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise ValueError(f"{name} must be True or False; got {value!r}.")


def _require_mapping(name: str, value: object, example: str) -> None:
    if not isinstance(value, Mapping):
        raise ValueError(f"{name} takes the form {example}; got {value!r}.")


def _require_penalty(name: str, value: object) -> None:
    if value != inf:  # An infinite λ leaves each unit at its own average.
        require_number(name, value, 0)


CHECKS: dict[str, Callable[[str, Any], None]] = {
    "seed": partial(require_whole, least=0),
    "penalty": _require_penalty,
    "discount": partial(require_number, least=0, most=0.9999),
    "search": _require_flag,
    "most_players": partial(require_whole, least=6, most=13),
    "runs": partial(require_whole, least=2),
    "fit_share": partial(require_number, least=0.1, most=0.95),
    "monitored_players": partial(require_whole, least=5),
    "time_error": partial(require_number, least=0, most=0.9),
    "invented_seasons": partial(require_whole, least=1, most=100),
    "rating_gap": partial(require_number, least=0.1, most=50),
    "weights": partial(_require_mapping, example='{"offense": 2, "defense": 1}'),
    "timeouts": partial(_require_mapping, example="{8: 1}"),
    "positions": partial(_require_mapping, example='{"G": [2, 3]}'),
    "opponents": partial(_require_mapping, example='{"Rovers": 4.5} or {"Rovers": {"zone": 1}}'),
    "now": partial(_require_mapping, example='{"period": 2, "clock": "4:30", ...}'),
    "moves": partial(_require_mapping, example='{"Damian Lillard": "MIL"}'),
    "rosters": partial(_require_mapping, example='{"BOS": ["Jayson Tatum", ...]}'),
    "newcomers": partial(_require_mapping, example='{"SAS": 30}'),
}


def require_in_range(parameters: Mapping[str, Any], released: Mapping[str, Any]) -> None:
    """Check a released notebook's parameters. Those that are released empty may be None."""
    for name, value in parameters.items():
        is_left_empty = value is None and released.get(name) in (None, {})
        if name in CHECKS and not is_left_empty:
            CHECKS[name](name, value)
