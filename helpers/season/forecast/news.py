"""What a user says about coming games, checked and put in the model's terms."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...checks import listed, require_number
from .depth import ON_COURT, RETIRED_DAYS, UNSIGNED
from .minutes import News
from .projection import Projection

SHORT_ABSENCE = 5
"""A regular who has missed no more games than this, and is on no injury list, will play."""


def find(projection: Projection, players: Sequence[str], teams: Collection[str]) -> np.ndarray:
    """The numbers of players given by name or id, none of whom may have retired."""
    people = projection.people
    numbers = people.find(players, teams)
    retired = people.names.iloc[numbers[people.team[numbers] == UNSIGNED]]
    if len(retired):
        raise ValueError(f"{retired.iloc[0]} has not played in the last {RETIRED_DAYS} days.")
    return numbers


def amended(
    projection: Projection,
    teams: Collection[str] = (),
    out: Sequence[str] = (),
    back: Sequence[str] = (),
    moves: Mapping[str, str | None] | None = None,
    rosters: Mapping[str, Sequence[str]] | None = None,
    minutes: Mapping[str, float] | None = None,
    newcomers: Mapping[str, float] | None = None,
) -> News:
    """The projection's news with more added. The arguments are those of `Forecaster.what_if`."""
    news = projection.news.copy()
    people = projection.people
    game_minutes = projection.game_minutes

    signed: set[int] = set()
    for team, players in _as_mapping("rosters", rosters, '{"BOS": ["Jayson Tatum", ...]}'):
        [number] = people.team_numbers(team)
        roster = _find_roster(projection, players, team)
        if twice := signed.intersection(roster):
            raise ValueError(f"{people.names.iloc[min(twice)]} is on two rosters.")
        signed.update(roster)
        news.team[news.team == number] = UNSIGNED
        _sign(news, roster, number)
    for player, team in _as_mapping("moves", moves, '{"Damian Lillard": "MIL"}'):
        number = UNSIGNED if team is None else people.team_numbers(team)[0]
        _sign(news, find(projection, [player], teams), number)

    returning = list(find(projection, back, teams))
    for player, played in _as_mapping("minutes", minutes, '{"Jayson Tatum": 40}'):
        require_number(f"The minutes of {player}", played, 0, game_minutes)
        [number] = find(projection, [player], teams)
        if news.team[number] == UNSIGNED:
            raise ValueError(f"{player} has been moved off his team, and can get no minutes.")
        news.share[number] = played / game_minutes
        if played:
            returning.append(number)
    for team, played in _as_mapping("newcomers", newcomers, '{"SAS": 30}'):
        require_number(f"The minutes of the newcomers of {team}", played, 0)
        news.newcomers[people.team_numbers(team)] = played / game_minutes

    absent = find(projection, out, teams)
    if both := set(absent) & set(returning):
        raise ValueError(f"{people.names.iloc[min(both)]} is both out and back.")
    news.availability[returning] = 1
    news.availability[absent] = 0
    news.share[absent] = np.nan
    _require_room(news, projection)
    return news


def with_others_fit(projection: Projection) -> News:
    """The news, taken as a whole injury list: a regular who is not out will play.

    An injury list does not name those who have left, so longer absences stay as the model has them.
    """
    depth = projection.model.depth
    known = projection.news.availability
    is_expected = depth.is_regular & (depth.games_missed <= SHORT_ABSENCE) & np.isnan(known)
    return projection.news._replace(availability=np.where(is_expected, 1, known))


def fully_fit(projection: Projection, player: int) -> News:
    """The news, with one player sure to play, and for as long as if he had missed no game."""
    news = projection.news.copy()
    news.availability[player] = 1
    if news.share[player] == 0:  # He was benched, which is no baseline for his worth.
        news.share[player] = np.nan
    return news


def _as_mapping(name: str, given: Mapping | None, example: str) -> list[tuple]:
    if not isinstance(given, Mapping | None):
        raise ValueError(f"{name} takes the form {example}; got {given!r}.")
    return list((given or {}).items())


def _find_roster(projection: Projection, players: object, team: str) -> np.ndarray:
    try:
        return find(projection, listed(players), [team])
    except ValueError as problem:
        raise ValueError(
            f"The roster of {team}: {problem} Leave out anyone whom the model has not seen, and "
            "give his minutes as newcomers."
        ) from None


def _sign(news: News, players: np.ndarray, team: int) -> None:
    news.team[players] = team
    news.is_fit[players] = True


def _require_room(news: News, projection: Projection) -> None:
    is_set = np.isfinite(news.share) & (news.team != UNSIGNED)
    taken = news.newcomers + np.bincount(news.team[is_set], news.share[is_set], len(news.newcomers))
    if taken.max() > ON_COURT + 1e-9:
        team = projection.people.teams[taken.argmax()]
        most = ON_COURT * projection.game_minutes
        raise ValueError(f"The minutes set for {team} add up to more than the {most:g} of a game.")
