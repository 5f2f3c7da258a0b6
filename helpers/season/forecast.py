"""The default model after its last game: ratings, matchups, series and what-ifs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..checks import require_whole
from .calibration import chance
from .depth import REGULAR, RETIRED_DAYS
from .history import history_of
from .replay import Replay, replay
from .series import series_margins
from .spells import Spells, Units, find_spells


@dataclass(frozen=True)
class Forecaster:
    """A `rating` is points of margin in a game without overtime, and `sd` is its uncertainty."""

    state: Replay
    people: Units  # one player to a unit, with his latest team, or −1 if he has retired
    spells: Spells  # of the current season
    available: np.ndarray
    game_minutes: float

    def players(self) -> pd.DataFrame:
        """Each player against the season's average one, by minutes played. Best first."""
        seconds = self._seconds()
        own = np.flatnonzero(seconds)
        shares = (own[:, None] == np.arange(len(seconds))) - seconds / seconds.sum()
        names = self.people.names.iloc[own]
        table = {"player": names, "team": self.people.teams[self.people.team[own]]}
        rated = self._rate(shares, np.full(len(own), -1))
        frame = pd.DataFrame(table | {"minutes": seconds[own] / 60} | rated)
        return _best_first(frame.rename_axis("player_id"))

    def lineups(self, team: str, most: int = 10) -> pd.DataFrame:
        """The team's `most` used lineups, with each one's `raw` margin a game beside its rating."""
        require_whole("most", most, 1)
        units, spells = self.spells.units, self.spells
        seconds, own = spells.total(spells.seconds), units.of(team)
        fives = self.people.names.index.get_indexer(units.names.index)[units.players]
        own = own[(self.people.team[fives[own]] >= 0).all(axis=1)]
        own = own[np.argsort(-seconds[own], kind="stable")[:most]]
        shares = (fives[own, :, None] == np.arange(len(self.people))).any(axis=1)
        raw = 60 * self.game_minutes * spells.total(spells.delta)[own] / seconds[own]
        table = {"lineup": units.labels(own), "minutes": seconds[own] / 60, "raw": raw}
        return _best_first(pd.DataFrame(table | self._against_average(shares, team)))

    def lineup(self, team: str, five: Sequence[str]) -> pd.Series:
        """The rating of any five players, by name or id, whether or not they ever shared a game."""
        shares = self._named(five)
        if shares.sum() != 5:
            raise ValueError(f"A lineup needs five different players; got {list(five)}.")
        return pd.DataFrame(self._against_average(shares[None], team)).iloc[0]

    def what_if(self, out: Sequence[str] = (), back: Sequence[str] = ()) -> "Forecaster":
        """With players, by name or id, certain to be `out`, or certain to be `back`."""
        gone, fit = self._named(out), self._named(back)
        if (gone & fit).any():
            raise ValueError(f"{self.people.names[gone & fit].iloc[0]} is both out and back.")
        return replace(self, available=np.select([gone, fit], [0, 1], self.available))

    def minutes(self, team: str) -> pd.Series:
        """Each player's expected minutes in the team's next game, by id, most first."""
        minutes = pd.Series(self.game_minutes * self._shares([team])[0], self.people.names.index)
        return minutes[minutes > 0].round(9).sort_values(ascending=False, kind="stable")

    def doubtful(self, team: str) -> pd.Series:
        """By name, the availability of those regulars whom recent absences put under 0.75."""
        own = self.people.team == self.people.team_numbers(team)
        chosen = own & (self.state.depth.role >= REGULAR) & (self.available < 0.75)
        return pd.Series(self.available, self.people.names)[chosen]

    def matchup(self, home: str, away: str) -> pd.Series:
        """p_home and expected_margin of a game between equally rested teams, and the sd of that."""
        edge, sd = self._edge(home, away)
        margin = edge + self.state.weights["home_court"]
        p_home = float(chance(margin, sd**2, self.state.weights["noise"]))
        return pd.Series({"p_home": p_home, "expected_margin": margin, "sd": sd})

    def series(self, team: str, opponent: str) -> np.ndarray:
        """(9,) chances of `series.MARGINS` in a best of seven in which `team` has home court.

        An error in the ratings is the same in every game, so whole series are averaged over it.
        """
        edge, sd = self._edge(team, opponent)
        errors, weights = np.polynomial.hermite_e.hermegauss(31)
        court, noise = self.state.weights[["home_court", "noise"]]
        at_home, away = chance(edge + sd * errors + [[court], [-court]], 0, noise)
        return weights @ series_margins(at_home, away) / weights.sum()

    def _named(self, players: Sequence[str]) -> np.ndarray:
        named = self.people.holding(players)
        if len(retired := self.people.names[named & (self.people.team < 0)]):
            raise ValueError(f"{retired.iloc[0]} has not played in the last {RETIRED_DAYS} days.")
        return named

    def _edge(self, team: str, opponent: str) -> tuple[float, float]:
        if team == opponent:
            raise ValueError(f"{team} cannot play itself: name another opponent.")
        pair = self.people.team_numbers([team, opponent])
        rated = self._rate(self._shares([team, opponent]), pair, np.array([[1, -1]]))
        return rated["rating"].item(), rated["sd"].item()

    def _shares(self, teams: list[str]) -> np.ndarray:
        shares = self.state.depth.shares(self.people.team_numbers(teams), self.available)
        if (short := shares.sum(axis=1) < 4.99).any():
            team = teams[short.argmax()]
            raise ValueError(f"{team} is left with fewer than five players who have played lately.")
        return shares

    def _seconds(self) -> np.ndarray:
        units = self.spells.units
        seconds = units.by_player(self.spells.total(self.spells.seconds))
        seconds = seconds.set_axis(units.names.index).reindex(self.people.names.index, fill_value=0)
        return seconds.to_numpy() * (self.people.team >= 0)

    def _against_average(self, shares: np.ndarray, team: str) -> dict[str, np.ndarray]:
        seconds, teams = self._seconds(), self.people.team_numbers([team] * len(shares))
        return self._rate(shares - 5 * seconds / seconds.sum(), teams)

    def _rate(
        self, shares: np.ndarray, teams: np.ndarray, contrast: np.ndarray | None = None
    ) -> dict[str, np.ndarray]:
        design = self.state.ratings.design(shares, teams, self.state.depth.role)
        design = design if contrast is None else contrast @ design
        mean, variance = self.state.ratings.estimate(self.state.weights["scale"] * design)
        return {"rating": mean, "sd": np.sqrt(variance)}


def _best_first(table: pd.DataFrame) -> pd.DataFrame:
    # Rounding keeps the order of players who never parted from hanging on the last bit.
    return table.sort_values("rating", key=lambda rating: -rating.round(6), kind="stable")


def fit_forecaster(stints: pd.DataFrame, previous: pd.DataFrame | None = None) -> Forecaster:
    """The frozen model. Without dates it goes by the order of game ids, and ignores rest."""
    history = history_of(stints, previous)
    state, everyone = replay(history), np.arange(len(history.names))
    people = Units(history.teams, history.names, state.depth.team, everyone[:, None])
    minutes = float(history.games.query("current")["minutes"].median())
    return Forecaster(state, people, find_spells(stints), state.depth.available, minutes)
