"""A finished card, and what can be read from it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..fatigue.endurance import Roster
from ..game import Game
from ..season.workload.curve import Estimate, Workload
from .advice import CARRIED, AdvisedRules
from .rules import Rules
from .rules_in_force import spans_of
from .search import Search
from .situation import IN_GAME_SD_PER_MINUTE, Situation, count_changes, from_grid
from .suggestions import Suggestion, best_changes
from .worth import Endurance, Points, RatedRoster, foul_out_chances, with_errors

MARGIN_SD_PER_MINUTE = 1.8
"""The standard deviation of one minute's margin before the game. It is 12.5 for an NBA game."""
FIT_OF_SIZE = 0.1
"""What a backup loses for each step by which his size differs. Playing in turns with the player
gains up to 0.25. In real games, any value from 0.05 to 0.25 finds the true backup about as often.
"""


@dataclass(frozen=True, eq=False)
class Card:
    """A schedule for a whole game, what it is worth, and a limit on what any other is worth.

    It is planned when it is first read, so `dataclasses.replace` gives the card for other rules.
    """

    roster: RatedRoster | Roster
    game: Game
    situation: Situation
    asked: Rules
    curve: Workload
    opponent_margin: float

    # The plan

    @cached_property
    def _tonight(self) -> AdvisedRules:
        return AdvisedRules(self.roster, self.game, self.situation, self.asked)

    @cached_property
    def _search(self) -> Search:
        return Search(self._tonight, self._worth(self.situation, self.curve))

    def _worth(self, situation: Situation, curve: Workload) -> Points | Endurance:
        if isinstance(self.roster, Roster):
            return Endurance(self.roster, self.game, situation)
        return Points(self.roster, self.game, situation, curve, self.absent)

    @cached_property
    def _departures(self) -> dict[str, np.ndarray]:
        return (
            best_changes(self._search) if self.in_points and self._tonight.keeps_to_habits else {}
        )

    @cached_property
    def _to_come(self) -> np.ndarray:
        taken = self._departures.values() if self.asked.take_suggestions else ()
        return reduce(np.logical_xor, taken, self._search.schedule)

    @cached_property
    def schedule(self) -> np.ndarray:
        """(players, minutes) bool: who is on court. A past that `now` sums up is all False."""
        return np.hstack([self.situation.grid, self._to_come])

    def with_rules(self, **changes: Any) -> "Card":
        """The card for the same team and moment, with some of its rules changed."""
        return replace(self, asked=replace(self.asked, **changes))

    @property
    def absent(self) -> np.ndarray:
        """(players,) bool, including whoever has fouled out."""
        return self._tonight.absent

    @property
    def in_points(self) -> bool:
        """Whether the card is valued in points, and not by the dissertation's endurance model."""
        return isinstance(self.roster, RatedRoster)

    @property
    def start(self) -> int:
        """The minutes that had been played when the card was made."""
        return self.situation.minutes_played

    @property
    def table(self) -> pd.DataFrame:
        """Players by minutes, with 1 on court: the layout in which `played` is read."""
        return pd.DataFrame(
            self.schedule.astype(int),
            index=pd.Index(self.roster.names, name="player"),
            columns=range(1, self.game.length + 1),
        )

    # What it tells a coach

    @cached_property
    def _is_kept(self) -> dict[str, bool]:
        """For each named rule, whether the schedule itself passes it."""
        excesses = zip(self._tonight.rules, self._search.excesses(self._to_come), strict=True)
        return {rule.name: not excess for rule, excess in excesses if rule.name}

    @property
    def rules_used(self) -> list[str]:
        """A short phrase for each rule, and each piece of advice, that the card keeps."""
        return [name for name, is_kept in self._is_kept.items() if is_kept]

    @property
    def broken(self) -> list[str]:
        """The same for those that it could not keep. Only a re-plan breaks a coach's own rule."""
        return [name for name, is_kept in self._is_kept.items() if not is_kept]

    @property
    def notes(self) -> list[str]:
        """Sentences on what had to give way, on a rout, and on the price of sitting with fouls."""
        notes = []
        if self.broken:
            notes.append(
                f"With this squad and your rules, the card does without: {'; '.join(self.broken)}."
            )
        if self._tonight.is_rout:
            notes.append("The game is decided, so the bench finishes it.")
        if self.foul_price is not None and self.shows_margin:
            names = " and ".join(self.roster.named(self._tonight.sits_for_fouls.max(axis=1)))
            price = f"{self.foul_price:.1f}" if self.foul_price >= 0.1 else "under 0.1"
            notes.append(f"Sitting {names} for fouls costs {price} points.")
        return notes

    @cached_property
    def foul_price(self) -> float | None:
        """The points that sitting players in foul trouble costs, or None if nobody sits for it.

        It is their edge over a stand-in in the minutes that they would otherwise play.
        """
        sitting = np.flatnonzero(self._tonight.sits_for_fouls.any(axis=1))
        worth = self._search.worth
        if not len(sitting) or not isinstance(worth, Points):
            return None
        cards = (self, self.with_rules(foul_habit=False))
        minutes = [card._to_come.sum(axis=1)[sitting] for card in cards]
        with_habit, without = worth.over_stand_in[sitting, minutes].sum(axis=1)
        return max(float(without - with_habit), 0)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        """The few departures from habit that gain most. `take_suggestions` takes them."""
        usual = self._search.schedule
        return [
            Suggestion(text, *self.gain_of(usual ^ flip, usual).loc["Total"])
            for text, flip in self._departures.items()
        ]

    @property
    def backups(self) -> dict[str, str]:
        """For each player with minutes to come, who comes on if he must come off.

        That is a player of about his size who is on court when he is not.
        """
        names = self.roster.names
        playing = self._to_come * 1.0
        sizes = self.roster.sizes
        alternation = (playing.mean(axis=1, keepdims=True) - playing) @ playing.T / playing.shape[1]
        is_never_free = playing @ (1 - playing.T) == 0
        fit = FIT_OF_SIZE * -abs(sizes - sizes[:, None]) + alternation
        fit[is_never_free | self.absent] = -np.inf
        has_one = playing.any(axis=1) & np.isfinite(fit).any(axis=1)
        return {names[each]: names[fit[each].argmax()] for each in np.flatnonzero(has_one)}

    @property
    def shows_margin(self) -> bool:
        """Whether the margin belongs on the page. It does not where the aim is a fair share."""
        return self.in_points and not (self._tonight.advice.is_youth or self._tonight.equal_time)

    @property
    def carry_over(self) -> dict[str, dict[str, float]]:
        """The `minutes` and `starts` by which each is ahead of a fair share, for the next card."""
        shares = self._tonight.fair_shares
        starts = self.schedule[:, 0] - shares[:, 0] * self.schedule[:, 0].any()
        ahead = self._tonight.carried + np.column_stack([self.minutes - shares.sum(axis=1), starts])
        tonight = pd.DataFrame(ahead, self.table.index, CARRIED).round(2)
        return {**(self.asked.carry_over or {}), **tonight.to_dict("index")}

    # What it is worth

    def value_of(self, schedule: ArrayLike, curve: Workload | None = None) -> float:
        """What a (players, minutes) grid of the whole game is worth, as `expected_total` is.

        On a re-plan the past is the card's own, and only the minutes to come are taken from the
        grid. Another `curve` replaces the card's.
        """

        def worth(situation: Situation, grid: np.ndarray) -> float:
            model = self._worth(situation, curve or self.curve)
            return float(model.by_player(grid).sum() + model.constant * grid.shape[1])

        to_come = np.asarray(schedule, bool)[:, self.start :]
        total = worth(self.situation, to_come)
        minutes_valued = to_come.shape[1]
        if self.in_points and self.situation.lead is not None:
            total += self.situation.lead
        elif self.start and self.situation.is_exact:
            total += worth(from_grid(self.roster, self.game, None), self.situation.grid)
            minutes_valued = self.game.length
        if self.in_points:
            total -= self.opponent_margin * minutes_valued / self.game.rated_minutes
        return total

    def gain_of(self, schedule: np.ndarray, rival: np.ndarray) -> pd.DataFrame:
        """The `points` that one grid of the minutes to come gains over another: `low` to `high`.

        The row "Who plays" is what the ratings make of the two plans' minutes. "When they play" is
        the rest: warming up, fading and fouling out. The 95% intervals take their errors, those of
        the ratings and of the workload curve, to be independent.
        """
        roster = self.roster
        if not isinstance(roster, RatedRoster):
            raise ValueError("Points gained need a roster with ratings.")

        def gain(curve: Workload) -> float:
            worth = self._worth(self.situation, curve)
            return worth.by_player(np.array([schedule, rival])).sum(axis=1) @ [1, -1]

        extra_games = (schedule.sum(axis=1) - rival.sum(axis=1)) / self.game.rated_minutes
        who = roster.ratings @ extra_games
        who_sd = 0 if roster.sd is None else np.linalg.norm(roster.sd * extra_games)
        total = with_errors(gain, self.curve)
        parts = Estimate(np.append(who, total.values - who), np.diag([who_sd, *total.sd]))
        each_and_both = np.array([[1, 0], [0, 1], [1, 1]])
        table = parts.combined(each_and_both).interval().rename(columns={"effect": "points"})
        return table.set_axis(pd.Index(["Who plays", "When they play", "Total"], name="gain"))

    @cached_property
    def expected_total(self) -> float:
        """The expected margin in points or, for a treadmill roster, the expected value."""
        return self.value_of(self.schedule)

    @property
    def expected_margin(self) -> float | None:
        """The expected final margin in points. A treadmill roster has none."""
        return self.expected_total if self.in_points else None

    @property
    def upper_bound(self) -> float:
        """No schedule that keeps the same rules, and is as close to habit, is worth more."""
        return self.expected_total + self._shortfall

    @property
    def gap_points(self) -> float | None:
        """The most points that a better card could add. A treadmill roster has none."""
        return self._shortfall if self.in_points else None

    @property
    def gap(self) -> float:
        """The most that a better card could add, as a share of the upper bound."""
        return self._shortfall / (abs(self.upper_bound) or 1)

    @property
    def win_probability(self) -> float | None:
        """The chance of winning, if the margin still to come is normal.

        For a treadmill roster it needs a score, and takes the two teams to be even.
        """
        margin = self.expected_margin if self.in_points else self.situation.lead
        if margin is None:
            return None
        if self.situation.lead is None:
            return float(ndtr(margin / (MARGIN_SD_PER_MINUTE * math.sqrt(self.game.length))))
        minutes_left = self.game.length - self.start
        return float(ndtr(margin / (IN_GAME_SD_PER_MINUTE * math.sqrt(minutes_left))))

    @property
    def foul_out_chances(self) -> np.ndarray:
        """(players,): the chance that each fouls out, if he plays the card's minutes."""
        to_play = self._to_come.sum(axis=1, keepdims=True)
        return foul_out_chances(self.roster, self.game, self.situation, to_play)[:, 0]

    # How much it asks of the bench

    @property
    def substitutions(self) -> int:
        """The players still to come on. Those who start the game are not counted."""
        return int(self._changes[0])

    @property
    def stoppages(self) -> int:
        """The times still to come at which anyone comes on."""
        return int(self._changes[1])

    @cached_property
    def stints(self) -> list[list[range]]:
        """For each player, the minutes of each stint to come. Of the breaks, halftime ends one."""
        found: list[list[range]] = [[] for _ in self.schedule]
        is_first = self._tonight.clock < (self.game.halftime or 0)
        for half in (is_first, ~is_first):
            for player, start, stop in spans_of(self._to_come & half):
                found[player].append(range(self.start + start, self.start + stop))
        return found

    @property
    def mean_stint(self) -> float:
        """The mean minutes of the stints to come."""
        return int(self._to_come.sum()) / sum(map(len, self.stints))

    @property
    def minutes(self) -> np.ndarray:
        """(players,): the minutes of each in the whole game, played and to come."""
        return self.situation.minutes + self._to_come.sum(axis=1)

    @cached_property
    def _shortfall(self) -> float:
        own = self._search.worth.by_player(self._to_come).sum()
        return max(self._search.upper_bound(self._to_come) - own, 0)

    @property
    def _changes(self) -> np.ndarray:
        before = self.situation.on_court if self.start else self.schedule[:, 0]
        return count_changes(np.column_stack([before, self._to_come]))
