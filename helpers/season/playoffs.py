"""A league's playoffs: their format, who meets whom, and the series that have been played.

`games` is always one season's, in playing order, with home, away, margin and stage.
A *field* is the teams in bracket order: neighbours meet first, then the winners of neighbours.
"""

import json
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..names import find_team, team_key
from ..playbyplay.league_ids import PLAY_IN, PLAYOFFS, REGULAR_SEASON
from ..playbyplay.schema import Season


class Round(NamedTuple):
    """How the series of one round are played."""

    best_of: int
    neutral: bool = False


class Format(NamedTuple):
    """How a league's playoffs are played."""

    rounds: tuple[Round, ...]
    """The last is the final. In a longer bracket, the first repeats."""
    teams: int = 0
    """How many qualify, or 0 if that differs between such leagues."""
    is_by_record: bool = True
    """If not, a committee or a draw decides, and no record can tell who meets whom."""

    def of_round(self, earlier_rounds: int) -> Round:
        """The round that comes after so many."""
        return self.rounds[min(earlier_rounds, len(self.rounds) - 1)]

    def last_rounds(self, count: int) -> tuple[Round, ...]:
        """Those of a bracket that is so many rounds from its end."""
        return (self.rounds[:1] * count + self.rounds)[-count:]


_ONE_NEUTRAL_GAME = Round(1, neutral=True)
_TOURNAMENT = Format((_ONE_NEUTRAL_GAME,), is_by_record=False)
FORMATS = {
    "nba": Format((Round(7),), teams=16),
    "wnba": Format((Round(3), Round(5), Round(7)), teams=8),
    "Euroleague": Format((Round(5), _ONE_NEUTRAL_GAME, _ONE_NEUTRAL_GAME), teams=8),
    "EuroCup": Format((Round(1), Round(1), Round(3), Round(3)), is_by_record=False),
    "fiba": Format((Round(3), Round(5))),
    "ncaa_men": _TOURNAMENT,
    "ncaa_women": _TOURNAMENT,
    "high_school": _TOURNAMENT,
}
"""By competition or, failing that, by the rules of the game."""
WNBA_FINALS_OF_SEVEN = pd.Timestamp("2025-01-01")
"""Before this, they were the best of five."""
NBA_CONFERENCES = (
    "ATL BKN BOS CHA CHI CLE DET IND MIA MIL NYK ORL PHI TOR WAS",
    "DAL DEN GSW HOU LAC LAL MEM MIN NOP OKC PHX POR SAC SAS UTA",
)


def format_of(season: Season) -> Format:
    """That of the season's league."""
    usual = FORMATS.get(season.competition, FORMATS[season.league])
    if season.league == "wnba" and season.stints["date"].max() < WNBA_FINALS_OF_SEVEN:
        return usual._replace(rounds=(Round(3), Round(5), Round(5)))
    if season.competition:
        return usual
    # Only its clock is known, so it may be a smaller league than the one that it resembles.
    return usual._replace(teams=min(usual.teams, largest_field(season.stints)))


def largest_field(games: pd.DataFrame) -> int:
    """The largest bracket that the teams of some games can fill."""
    return 2 ** (len(np.union1d(games["home"].unique(), games["away"].unique())).bit_length() - 1)


def results(games: pd.DataFrame, stage: str) -> pd.DataFrame:
    """The `winner` and `loser` of each decided game of a stage, its `home` team and `margin`."""
    games = games[(games["stage"] == stage) & (games["margin"] != 0)]
    home_won = games["margin"] > 0
    winner = games["home"].where(home_won, games["away"])
    loser = games["away"].where(home_won, games["home"])
    return games[["home", "margin"]].assign(winner=winner, loser=loser)


class Series(NamedTuple):
    """The `host` has the first game at home, and the first `round` is 0."""

    host: str
    visitor: str
    wins: int = 0
    losses: int = 0
    round: int = 0


def series_played(games: pd.DataFrame) -> dict[frozenset[str], Series]:
    """By its two teams, each playoff series so far, in the order in which they began."""
    played = results(games, PLAYOFFS)
    pairs = pd.Series(map(frozenset, played[["winner", "loser"]].to_numpy()), played.index, object)
    found: dict[frozenset[str], Series] = {}
    for pair, own in played.groupby(pairs, sort=False):
        host = own["home"].iloc[0]
        [visitor] = pair - {host}
        wins = int((own["winner"] == host).sum())
        earlier_rounds = max(sum(team in other for other in found) for team in pair)
        found[pair] = Series(host, visitor, wins, len(own) - wins, earlier_rounds)
    return found


def seeds(games: pd.DataFrame) -> list[str]:
    """The teams, best first: by record, then by the games between level teams, then the play-in."""
    teams = np.union1d(games["home"], games["away"])

    def standing(played: pd.DataFrame) -> pd.DataFrame:
        """By team, its share of wins and its summed margin."""
        lead = played["margin"].abs()
        margins = pd.concat([lead.set_axis(played["winner"]), -lead.set_axis(played["loser"])])
        record = (margins > 0).groupby(level=0).mean().reindex(teams, fill_value=0.5)
        return pd.DataFrame({"record": record, "margin": margins.groupby(level=0).sum()}).fillna(0)

    regular = results(games, REGULAR_SEASON)
    record = standing(regular)["record"]
    is_between_equals = regular["winner"].map(record) == regular["loser"].map(record)
    table = standing(regular[is_between_equals]).assign(overall=record)
    order = list(table.sort_values(["overall", "record", "margin"], ascending=False).index)
    for winner, loser in results(games, PLAY_IN)[["winner", "loser"]].to_numpy():
        better, worse = sorted([order.index(winner), order.index(loser)])
        order[better], order[worse] = winner, loser
    return order


def seeded_field(games: pd.DataFrame, form: Format) -> list[str]:
    """The field if the regular season ended with these games, or as their playoffs show it."""
    best_first = seeds(games)
    played = series_played(games)
    in_playoffs = set().union(*played)
    worst_seed = max(map(best_first.index, in_playoffs), default=0)
    most = form.teams or 2 ** worst_seed.bit_length()
    groups = _conferences(best_first)
    places = most // len(groups)
    if not form.is_by_record or most < 2 or min(map(len, groups)) < places:
        raise ValueError(
            "The games do not show who meets whom in this league's playoffs. Give the first round "
            f"as pairings, such as {_example(best_first)}."
        )

    field = [group[seed] for group in groups for seed in _bracket_order(places)]
    # Leagues break ties in more ways than `seeds` does, so each real series corrects the order.
    order = np.array(field + [team for team in best_first if team not in field], object)
    for series in played.values():
        # The teams from which each side of a series can come are a block of neighbours.
        block = np.arange(len(order)) // 2**series.round
        hosts_block = block[order == series.host]
        is_rival = (block // 2 == hosts_block // 2) & (block != hosts_block)
        is_visitors = block == block[order == series.visitor]
        # The visitor's block changes places with the one that would have met the host's.
        if is_rival.sum() == is_visitors.sum():
            order[is_rival], order[is_visitors] = order[is_visitors], order[is_rival]
    return list(order[: len(field)])


def _conferences(teams: list[str]) -> list[list[str]]:
    """The NBA's two, or one for any other league."""
    east, west = ([t for t in teams if team_key(t) in codes.split()] for codes in NBA_CONFERENCES)
    return [east, west] if len(east) + len(west) == len(teams) else [teams]


def _bracket_order(places: int) -> list[int]:
    """The seeds in the order of a field. The best is 0."""
    order = [0]
    while len(order) < places:
        # Double the bracket: the best seed meets the worst, the second the next worst, and so on.
        worst = 2 * len(order) - 1
        order = [each for seed in order for each in (seed, worst - seed)]
    return order


def given_field(pairings: object, teams: Collection[str]) -> list[str]:
    """The field of a user's first round."""
    pairs = np.asarray(pairings, object)
    if pairs.shape[1:] != (2,) or len(pairs).bit_count() != 1:
        raise ValueError(
            f"pairings is a list of 1, 2, 4, 8, ... pairs of teams, such as {_example(teams)}."
        )
    field = [find_team(team, teams) for team in pairs.ravel()]
    for team in field:
        if field.count(team) > 1:
            raise ValueError(f"pairings names {team} twice. Give the first round only.")
    return field


def _example(teams: Collection[str]) -> str:
    return json.dumps([list(teams)[:2]], ensure_ascii=False)
