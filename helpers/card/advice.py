"""What a card does unasked: it keeps to the team's habits, or shares the time out equally.

Advice takes two forms. A *preference* is a reward in the program's objective, beside the points. A
piece of advice that can be put in words is a `Rule`, which gives way to the coach's own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import ceil

import numpy as np

from ..checks import require_number
from ..fatigue.endurance import Roster
from ..game import SIZES, Advice, Game
from .habits import Habits, habits_of, places_of, shared_out
from .program import Firmness, Rule
from .rules import Rules
from .rules_in_force import RulesInForce, spans_of
from .situation import IN_GAME_SD_PER_MINUTE, Situation
from .worth import RatedRoster

# What habits are worth, in the points of an NBA team. The first two were fitted to games of 2014 to
# 2019, and notebook 20 scores the cards that they give.
HABIT_POINTS = 1.0
"""For a minute on court in which the player always is."""
MINUTES_POINTS = 0.03
"""Times the square of the minutes by which a player misses his usual total."""
START_POINTS = 4.0
"""For each usual starter who starts."""
CLOSE_POINTS = 2.0
"""For each usual closer who is on court at the end."""
APART_POINTS = 0.15
"""For a minute shared by two who hardly ever share one."""
LARGEST_SWAP = 3
"""The most players who usually come on together within a period. In the NBA and the Euroleague,
more do so about once in four games."""
SWAP_POINTS = 1.0
"""For each player by which a swap is larger than that."""
ADVICE_POINTS = 5.0
"""For each minute or player by which a piece of advice is broken."""
ROTATION = 11
"""Beyond this many players, one who is due no minutes plays only if a rule needs him."""
LEAST_CLAIM = 0.01
"""Anyone has this claim to the minutes that nobody else can take."""
FRINGE = 0.25
"""One who usually plays less than this share of the game is at the end of the bench."""
FEW_STOPPAGES = 1.5
"""With fewer than this many for each longest stint in the game, that advice is only a wish."""
USUAL_SWAP = 2.5
"""The substitutions that count as one such stoppage."""

# What counts when time is shared equally, in the same units.
FAIR_SHARE_POINTS = 0.15
"""Times the square of the minutes by which a child misses her share. It is high, so that a long
wait is preferred to an unfair share."""
WAIT_POINTS = 1.0
"""For each minute by which a wait is longer than a round robin's."""
CARRY_POINTS = 0.25
"""Against each minute or start tonight, for each that a child has already had too many."""
UNEVEN_POINTS = {0.3: 0.5, 1.0: 3.0}
"""{allowance: price a minute} for a lineup's distance from the mean strength. Distance is counted
in gaps between the best player and the worst. A lopsided lineup is worse than a longer wait."""

CARRIED = ("minutes", "starts")
ROUNDING = 0.01

ROUT = 3
"""A lead is safe when it is this many standard deviations of the margin still to come."""
LAST_STRETCH = 1 / 8
"""In this last part of a game, there is nothing left to save a player's fouls for."""

FULL_SIDE = 5
MOST_CENTRES = 2


class AdvisedRules(RulesInForce):
    """The rules in force with the advice added to them, and its `preferences` among the cells."""

    def __init__(
        self, roster: Roster | RatedRoster, game: Game, situation: Situation, asked: Rules
    ) -> None:
        super().__init__(roster, game, situation, asked)
        # Treadmill times get advice only in a league. Without any, the card is the dissertation's.
        self.is_advised = asked.advice and bool(game.advice or isinstance(roster, RatedRoster))
        self.advice = game.advice or Advice()
        self.equal_time = asked.equal_time
        if asked.equal_time is None and self.is_advised:
            self.equal_time = self.advice.is_youth or _are_all_alike(roster)
        safe_lead = ROUT * IN_GAME_SD_PER_MINUTE * np.sqrt(self.minutes_left)
        aims_to_win = self.is_advised and not self.equal_time
        self.is_rout = aims_to_win and abs(situation.lead or 0) >= safe_lead
        self.keeps_to_habits = aims_to_win and not self.is_rout
        self.preferences = np.zeros(self.spells.shape)

        self.sits_for_fouls: np.ndarray = np.zeros_like(self.is_free)
        """(players, minutes) bool: the habit of sitting a player who is in foul trouble."""
        if self.is_advised and asked.foul_habit and game.foul_limit and not self.is_rout:
            self._sit_for_fouls()
        self.set_times = self._set_times()
        if self.is_advised:
            self._advise_on_changes()
        if self.equal_time:
            self._share_equally()
        elif self.is_rout:
            self._empty_the_bench()
        elif self.is_advised:
            self._keep_to_habits()
            self._balance_positions()

    def _advise(
        self, *rules: Rule, firmness: Firmness = Firmness.WISH, price: float = ADVICE_POINTS
    ) -> None:
        self.rules += [rule._replace(firmness=firmness, price=price) for rule in rules]

    def _prefer(self, rewards: np.ndarray) -> None:
        """Reward each of (players, minutes) on court."""
        self.preferences[:, self.spells.is_minute] += rewards

    def _aim_at(self, claims: np.ndarray, counted: np.ndarray | int = 0) -> np.ndarray:
        """Prefer minutes to come in proportion to `claims`, with some already `counted` in them.

        Each player's own limits hold, and the others make up the difference. Returns the minutes.
        """
        played = self.situation.minutes
        most = (self.most - played).clip(0, self.is_free.sum(axis=1))
        fewest = np.maximum(self.fewest - played, self.plays[:, self.played :].sum(axis=1))
        minutes = shared_out(
            self.game.on_court * self.minutes_left,
            lambda scale: (scale * claims - counted).clip(fewest, most),
        )
        misses = self.spells.length - minutes[:, None].round(2)
        price = FAIR_SHARE_POINTS if self.equal_time else MINUTES_POINTS
        self.preferences -= price * self.spells.is_total * misses**2
        return minutes

    # When to substitute

    def _sit_for_fouls(self) -> None:
        game = self.game
        is_early = self.clock < (1 - LAST_STRETCH) * game.regulation
        has_choice = self.is_free & ~self.plays[:, self.played :]
        self.sits_for_fouls = self.situation.in_foul_trouble(game) & is_early & has_choice
        self.is_free = self.is_free & ~self.sits_for_fouls
        for player, start, stop in spans_of(self.sits_for_fouls):
            back = self.played + stop
            name = (
                f"{self.roster.names[player]} off with {self.situation.fouls[player]} fouls"
                f" until {game.period_name(back)} {game.clock(back)}"
            )
            self._advise(*self.at_times(name, player, self.played + start, back, on_court=False))

    def _set_times(self) -> Sequence[int] | None:
        """The coach's windows or else the league's, so that play does not stop every minute."""
        game = self.game
        every = self._fitted(self.advice.min_stint) if self.equal_time else self.advice.window_every
        is_left_open = self.is_advised and self.asked.windows is None
        # A coach who changes few at a time keeps to his habits by changing often. But equal time
        # needs set times whatever the swaps, or it would have to be equal to the minute.
        changes_often = game.max_swaps is not None and not self.equal_time
        if every == 1 or changes_often or not is_left_open:
            return self.asked.windows
        into_period = self.clock % game.minutes
        # The stretches are as long as a period allows. They keep step with the timeouts, or else
        # any odd minutes go to its two ends.
        stretch = game.minutes // max(game.minutes // every, 1)
        first = min(game.timeouts, default=game.minutes % stretch // 2)
        is_window = (into_period - first) % stretch == 0
        is_window &= ~np.isin(into_period, [1, game.minutes - 1])
        # Any time is a window if it is now, or if a player must come on or go off then.
        is_window[0] = True
        is_window[1:] |= np.diff([*self.is_free, *self.plays[:, self.played :]]).any(axis=0)
        return self.clock[is_window].tolist()

    def _fitted(self, minutes: int) -> int:
        """A league's shortest stint or rest, cut to half a period."""
        return min(minutes, max(self.game.minutes // 2, 1))

    def _advise_on_changes(self) -> None:
        advice, asked = self.advice, self.asked
        limits = {
            "min_stint": min(self._fitted(advice.min_stint), self.minutes_left),
            "min_rest": self._fitted(advice.min_rest),
            "windows": self.set_times,
            "each_half": advice.is_youth and self.game.halftime,
        }
        for name, limit in limits.items():
            if limit and getattr(asked, name) is None:
                self._advise(getattr(self, name)(limit), firmness=Firmness.ADVICE)

        is_late = self.played and self.minutes_left <= advice.max_stint
        if asked.max_stint or is_late or self.is_rout:
            return
        longest = self.max_stint(advice.max_stint)
        # With few stoppages, or in the second half, a coach stretches a stint before he goes deep.
        stoppages = min(self.stoppages_left, self.substitutions_left / USUAL_SWAP)
        has_few = stoppages * advice.max_stint < FEW_STOPPAGES * self.minutes_left
        if has_few or self.played > self.game.regulation / 2:
            self._advise(longest, price=HABIT_POINTS / 2)
        else:
            self._advise(longest, firmness=Firmness.STAMINA)

    # Habits

    @cached_property
    def habits(self) -> Habits:
        """Those of regulation time, for tonight's players."""
        return habits_of(self.roster, replace(self.game, overtimes=0), self.absent)

    def _keep_to_habits(self) -> None:
        roster, game, habits = self.roster, self.game, self.habits
        played = self.situation.minutes
        overtime = np.outer(habits.starters, np.ones(game.length - game.regulation))
        usually_on = np.hstack([habits.on_court, overtime])
        usual_share = usually_on.mean(axis=1)

        chances = usually_on[:, self.played :] * self.is_free
        if self.played >= game.regulation / 2:
            # One from the end of the bench who is not on by now has no part in tonight's plans.
            chances[(played == 0) & (usual_share < FRINGE)] = 0
        rewards = HABIT_POINTS * chances
        rewards[:, 0] += START_POINTS * habits.starters * (self.played == 0)
        if any(habit.on_court for habit in roster.habits or ()):
            # Who ends a real game depends on its score, so the closers are those who play most.
            rewards[:, -1] += CLOSE_POINTS * (places_of(habits.usual_minutes) < game.on_court)
        else:  # With no logs to say otherwise, those who start also finish.
            rewards[:, -1] += START_POINTS * habits.starters
        self._prefer(rewards)

        due = chances.sum(axis=1)
        missed = usual_share * game.length - played - due
        # The more he usually plays, and the more time is left, the more of that he makes up.
        catch_up = missed * usual_share * self.is_free.sum(axis=1) / game.length
        minutes = self._aim_at((due + catch_up).clip(min=LEAST_CLAIM))
        # Leaving out the end of a long bench halves the search.
        is_unused = (places_of(minutes) >= ROTATION) & (minutes < 1)
        benched = self.at_times("", is_unused, 0, game.length, on_court=False)
        self._advise(*benched, firmness=Firmness.STAMINA)

        if game.max_swaps is None:
            largest = np.where(np.isin(self.clock, game.period_starts), np.nan, LARGEST_SWAP)
            self._advise(self._swaps("", largest), price=SWAP_POINTS)
        if pairs := np.argwhere(np.triu(habits.apart)).tolist():
            both = np.eye(len(roster))[pairs].sum(axis=1)
            self._advise(self.in_lineup("", both, 1), price=APART_POINTS)
        if not self.played and self.asked.max_minutes is None:
            limit = round(self.advice.max_minutes * game.regulation / self.advice.league_minutes)
            usual = 0 if roster.usual_minutes is None else np.ceil(roster.usual_minutes)
            most = np.fmax(np.fmax(usual, self.fewest), limit)
            most[np.isfinite(self.most)] = game.length  # His own limit stands alone.
            self._advise(Rule("the usual limit on minutes", self.spells.totals, most))

    def _balance_positions(self) -> None:
        """What any coach would ask of the positions, where two or more players can provide it."""
        roster, game = self.roster, self.game
        if not roster.positions or game.positions or game.lineups or game.on_court < FULL_SIDE:
            return
        sizes = np.where(self.absent, np.nan, roster.sizes)
        point_guards = ~self.absent & [SIZES["PG"] in map(SIZES.get, own) for own in roster.roles]
        guards = ("a point guard", point_guards)
        if point_guards.sum() < 2:
            guards = ("a guard", sizes < SIZES["SF"])
        for name, group in [guards, ("a forward or centre", sizes > SIZES["SG"])]:
            if group.sum() >= 2:
                self._advise(self.one_of(f"{name} always on", group))
        centres = sizes == SIZES["C"]
        if centres.sum() > MOST_CENTRES:
            self._advise(self.in_lineup("at most two centres", centres, MOST_CENTRES))

    def _empty_the_bench(self) -> None:
        """The reserves even out their minutes, and a starter plays only if they are too few."""
        starters = self.habits.starters
        self._prefer(-ADVICE_POINTS * starters[:, None])
        self._aim_at(np.where(starters, LEAST_CLAIM, 1), counted=self.situation.minutes)

    # Equal time

    @property
    def fair_shares(self) -> np.ndarray:
        """(players, the game's minutes): each minute, shared among those who are there for it."""
        return self.game.on_court * ~self.sits / (~self.sits).sum(axis=0).clip(min=1)

    @property
    def carried(self) -> np.ndarray:
        """(players, 2): the minutes and starts by which each is ahead of a fair share."""
        ahead = []
        for name in self.roster.names:
            own = (self.asked.carry_over or {}).get(name, {})
            if not isinstance(own, Mapping) or own.keys() - CARRIED:
                raise ValueError(
                    f"carry_over gives {name} minutes and starts by name; got {own!r}."
                )
            for key, amount in own.items():
                require_number(f"The {key} of {name} in carry_over", amount, -1000, 1000)
            ahead.append([own.get(key, 0) for key in CARRIED])
        return np.array(ahead)

    def _share_equally(self) -> None:
        spells = self.spells
        is_window = self.is_window(self.clock if self.set_times is None else self.set_times)
        step = np.diff([0, *np.flatnonzero(is_window), self.minutes_left]).max()
        due = self._aim_at(self.fair_shares.sum(axis=1), self.situation.minutes)
        # A total misses what is due by less than the time between two windows.
        too_far = np.ceil(abs(spells.length - due[:, None]) - step + ROUNDING).clip(min=0)
        firmness = Firmness.STATED if self.asked.equal_time else Firmness.WISH
        self.rules.append(
            Rule("equal time", spells.by_player(spells.is_total * too_far), firmness=firmness)
        )
        if not self.is_advised:
            self.preferences *= 0
            return

        # In a round robin, those on the bench take their turns a lineup at a time.
        everyone = np.eye(spells.players)[~self.absent]
        turns = ceil(len(everyone) / self.game.on_court) - 1
        longest = turns * ceil(self._fitted(self.advice.min_stint) / step) * step
        overdue = spells.is_rest * (spells.overlaps(self.is_free) - longest).clip(min=0)
        # Mixing the fives in mid-game takes a longer wait or two, which is then the lesser harm.
        self.preferences -= (WAIT_POINTS / 4 if self.played else WAIT_POINTS) * overdue

        minutes_ahead, starts_ahead = self.carried.T
        rewards = -CARRY_POINTS * minutes_ahead[:, None] / step * self.is_free
        rewards[:, 0] -= START_POINTS * starts_ahead * (self.played == 0)
        self._prefer(rewards)

        if isinstance(self.roster, RatedRoster) and np.ptp(
            ratings := everyone @ self.roster.ratings
        ):
            strengths = ((ratings - ratings.mean()) / np.ptp(ratings) @ everyone).round(3)
            for allowance, price in UNEVEN_POINTS.items():
                self._advise(self.in_lineup("", [strengths, -strengths], allowance), price=price)


def _are_all_alike(roster: Roster | RatedRoster) -> bool:
    """Whether the roster gives no reason for one player to play more than another."""
    has_no_minutes = roster.usual_minutes is None or np.isnan(roster.usual_minutes).all()
    return isinstance(roster, RatedRoster) and not np.ptp(roster.ratings) and has_no_minutes
