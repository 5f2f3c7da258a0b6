"""What a rotation gains: by easing a card's limits, over a rival's, and by its timing alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..game import Game
from ..season.rotations import RealGame, RealRotations
from ..season.workload.curve import Estimate, Workload
from .players import PlayerProblems
from .result import Card
from .rules import LABELS, RULES
from .rules_in_force import RulesInForce
from .search import COARSE_GRID, LIGHT_EFFORT, optimize
from .situation import count_changes, from_grid
from .worth import RatedRoster, worth_of

MORE = 2
"""The minutes, substitutions or stoppages by which an upper limit is eased."""
LOWER_LIMITS = ("min_stint", "min_rest")
UPPER_LIMITS = ("max_stint", "max_substitutions", "max_stoppages", "max_at_once")
ALL_OR_NOTHING = (
    *("equal_time", "each_half", "closers", "out_until_halftime"),
    *("together", "apart", "always_one_of"),
)
"""The rules that cannot be eased, but only lifted."""
CURVE_DRAWS = 100
"""This many curves give the standard error of a gain to within about 7% of itself."""
MOST_GAMES = 300
"""So many of a coach's games, evenly spaced, stand for all of them."""


def limit_costs(card: Card) -> pd.DataFrame:
    """The gain from easing each limit, in the card's own units, the largest first.

    The gain from a player's minutes is their shadow price. For each other rule, the card is planned
    again with less effort, so a gain of a few hundredths of a point may go unseen.
    """
    rows = list(_gains_from_minutes(card))
    for limit, eased_to, changes in _easings(card.rules):
        rules = replace(card.rules, **changes)
        eased = optimize(rules, card.worth, LIGHT_EFFORT, known=card.solution.schedule)
        assert eased is not None
        rows.append((limit, eased_to, eased.total - card.solution.total))
    table = pd.DataFrame(rows, columns=["limit", "eased to", "gain"]).set_index("limit")
    table["gain"] = table["gain"].astype(float).clip(lower=0)
    return table.sort_values("gain", ascending=False, kind="stable")


def _gains_from_minutes(card: Card) -> Iterator[tuple[str, str, float]]:
    """For each player who is at his limit: his extra profit from more, at the card's own prices."""
    rules = card.rules
    if rules.equal_time:
        return
    unit = card.worth.spread

    def profits(most: np.ndarray) -> np.ndarray:
        eased = replace(rules, most=most)
        problems = PlayerProblems(eased, card.worth.in_units_of(unit), COARSE_GRID, True)
        return problems.profits(card.solution.prices.charges) * unit

    gains = profits(rules.most + MORE) - profits(rules.most)
    to_play = card.solution.schedule.sum(axis=1)
    is_at_limit = (rules.situation.minutes + to_play >= rules.most) & ~rules.is_absent
    for player in np.flatnonzero(is_at_limit & (to_play < rules.minutes_left)):
        most = rules.most[player]
        limit = f"{rules.roster.names[player]}: at most {most:g} minutes"
        yield limit, f"{most + MORE:g} minutes", gains[player]


def _easings(rules: RulesInForce) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each other limit, what it is eased to, and the changes to the rules that bring that about."""
    labels = LABELS | {"max_at_once": "Most changed at a time"}
    for name in LOWER_LIMITS:
        if (least := getattr(rules, name)) > 1:
            yield f"{labels[name]}: {least} minutes", str(least - 1), {name: least - 1}
    for name in UPPER_LIMITS:
        if (most := getattr(rules, name)) is not None:
            yield f"{labels[name]}: {most}", str(most + MORE), {name: most + MORE}
    for limit, changes in _rules_to_lift(rules):
        yield limit, "lifted", changes


def _rules_to_lift(rules: RulesInForce) -> Iterator[tuple[str, dict[str, Any]]]:
    game = rules.game
    if game.max_swaps is not None:
        yield f"max_swaps: {game.max_swaps}", {"game": replace(game, max_swaps=None)}
    if game.positions:
        yield "Your positions", {"game": replace(game, positions=None)}
    if game.starters and not rules.is_replanning:
        yield "Your starters", {"game": replace(game, starters=None)}
    if rules.fewest.any():
        yield "Fewest minutes", {"fewest": np.zeros(rules.players)}
    if rules.windows is not None:
        yield LABELS["windows"], {"windows": None}
    if rules.calls or rules.advised_lineups:
        no_advice = dict.fromkeys(["calls", "advised_lineups", "in_each_half"], ())
        yield "The advice on who plays when", no_advice
    for name in ALL_OR_NOTHING:
        if getattr(rules, name):
            yield LABELS[name], {name: RULES[name].default}


def real_game(card: Card, rotations: RealRotations) -> RealGame | None:
    """The team's most typical real game with the card's players, in the card's rows, if any."""
    real = rotations.typical(card.roster.named(~card.absent))
    if real is None or not np.array_equal(real.schedule.sum(axis=0), card.schedule.sum(axis=0)):
        return None
    schedule = np.zeros_like(card.schedule)
    schedule[~card.absent] = real.schedule
    return real._replace(schedule=schedule)


def points_gained(card: Card, rival: np.ndarray, seed: int = 0) -> pd.DataFrame:
    """The `points` that a card gains over a rival schedule, with a 95% interval: `low`, `high`.

    The row "Who plays" is what the ratings make of the two plans' minutes. "When they play" is the
    rest: warming up, fading and fouling out. Their errors, those of the ratings and of the workload
    curve, are taken to be independent.
    """
    if not isinstance(card.roster, RatedRoster) or card.curve is None or card.start:
        raise ValueError("Points gained need a roster with ratings, and a whole game to play.")
    extra_shares = card.schedule.mean(axis=1) - rival.mean(axis=1)
    who = card.roster.ratings @ extra_shares
    who_sd = 0 if card.roster.sd is None else np.linalg.norm(card.roster.sd * extra_shares)

    def gain(curve: Workload) -> float:
        return card.value_of(card.schedule, curve) - card.value_of(rival, curve)

    when = gain(card.curve) - who
    when_sd = np.std([gain(curve) for curve in card.curve.draws(CURVE_DRAWS, seed)], ddof=1)
    parts = Estimate(np.array([who, when]), np.diag([who_sd, when_sd]))
    each_and_both = np.array([[1, 0], [0, 1], [1, 1]])
    table = parts.combined(each_and_both).interval().rename(columns={"effect": "points"})
    return table.set_axis(pd.Index(["Who plays", "When they play", "Total"], name="gain"))


def price_rotations(coaches: Mapping[str, Sequence[np.ndarray]], curve: Workload) -> pd.DataFrame:
    """Each coach's substitutions a game, and what their timing is worth, with a 95% interval.

    A coach is given as his games: (players, minutes) bool grids of one length. The points are of
    margin in a game, against a typical real rotation. Who plays counts for nothing here, and the
    interval allows for the error in the curve alone.
    """
    rows = {}
    for name, games in coaches.items():
        places = np.unique(np.linspace(0, len(games) - 1, MOST_GAMES).astype(int))
        sample = [games[place] for place in places]
        substitutions = [count_changes(grid)[0] for grid in sample]
        points = _mean_points(sample, curve).interval().iloc[0].rename({"effect": "points"})
        rows[name] = {
            "minutes": sample[0].shape[1],
            "substitutions": np.mean(substitutions),
            **points,
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _mean_points(games: Sequence[np.ndarray], curve: Workload) -> Estimate:
    # Points add up over players, so the games can be priced as one with all their players in it.
    everyone = np.concatenate([grid[grid.any(axis=1)] for grid in games]).astype(bool)
    players, length = everyone.shape
    periods = 1 if length % 2 else 2  # Of all the breaks, only halftime matters to the curve.
    game = Game(periods=periods, minutes=length // periods, on_court=int(everyone[:, 0].sum()))
    equals = RatedRoster(tuple(map(str, range(players))), np.zeros(players))
    start = from_grid(equals, game, None)

    def price(each: Workload) -> float:
        worth = worth_of(equals, game, start, each, absent=np.zeros(players, bool))
        return worth.total(everyone) / len(games)

    points = price(curve)
    errors = [price(curve.drawn(source)) - points for source in np.eye(curve.sources)]
    return Estimate(np.array([points]), np.array([errors]))
