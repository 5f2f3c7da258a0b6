"""One id for a player in all his games, where a feed numbers him only within a game or by shirt.

Such a feed has no lasting id for a team either: two schools may share a code, and one school's
code or name may change with whoever keeps the score. So teams are told apart first, by their names
and players. Then a team's players are told apart by name, and a player's id is his team and name.
"""

from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from ..names import parse
from .cells import name_keys
from .events import PLAYER_NUMBERS

_TEAM_GAME = ["file", "game_id", "side"]
SHARED_PLAYERS = 4
"""Teams that have this many players' names in common, and never meet, are one team."""
LEAST_LIKENESS = 0.85
"""How alike, from 0 to 1, two names under one shirt must be to pass for a slip of the pen."""


class _Spelling(NamedTuple):
    """One way of writing a team or a player, and what is seen with it."""

    key: str
    games: set[str]
    marks: set[str]
    """A team's players, or a player's shirts."""


def with_lasting_ids(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines, with a lasting `team`, `player_id` and `player` wherever there is a `local_id`."""
    local = lines.dropna(subset=["local_id", *_TEAM_GAME])
    if local.empty:
        return lines
    shirt = "#" + local["number"].fillna(local["local_id"])
    local = local.assign(player=local["player"].fillna(shirt))
    local["key"] = local["player"].map(_plain_name).mask(local["player"] == shirt, shirt)
    local["team"] = _teams(local)
    local["player"] = pd.concat(_names(squad) for _, squad in local.groupby("team"))
    local["player_id"] = local["team"] + " " + local["player"]
    return pd.concat([lines.drop(local.index), local[lines.columns]])


def replace_local_ids(events: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The events under the lasting teams, ids and names. A number in no line is nobody's."""
    local = lines.dropna(subset="local_id")
    is_local = events["file"].isin(local["file"])
    if not is_local.any():
        return events
    teams = local.groupby(_TEAM_GAME)["team"].first()
    events["team"] = events[_TEAM_GAME].join(teams, on=_TEAM_GAME)["team"].fillna(events["team"])
    players = local.groupby([*_TEAM_GAME, "local_id"])[["player_id", "player"]].first()
    for number in PLAYER_NUMBERS:
        keys = ["file", "game_id", f"side_{number}", f"id_{number}"]
        named = events.loc[is_local & events[f"id_{number}"].notna(), keys]
        found = named.astype({f"side_{number}": float}).join(players, on=keys)
        events.loc[found.index, f"id_{number}"] = found["player_id"]
        events.loc[found.index, f"name_{number}"] = found["player"]
    return events


def _plain_name(name: str) -> str:
    """A name in the order first to last, without accents, case or punctuation."""
    parts = parse(name)
    return " ".join([*parts.words, parts.suffix]).strip()


def _teams(lines: pd.DataFrame) -> pd.Series:
    """Each line's team: its commonest code, or its name if a team seen more often has that code."""
    code = lines["team"].fillna(lines["team_name"]).fillna("?")
    name = lines["team_name"].fillna(code)
    team = _join_spellings(name_keys(name), lines["game_id"], lines["key"], _are_one_team)
    labels: dict[str, str] = {}
    for key in team.value_counts().index:
        choices = [code[team == key].mode()[0], name[team == key].mode()[0], key]
        labels[key] = next((label for label in choices if label not in labels.values()), key)
    return team.map(labels).astype("str")


def _names(squad: pd.DataFrame) -> pd.Series:
    """Each line's player under his commonest name, which no teammate shares."""
    shirt = squad["number"].fillna(squad["local_id"])
    # Namesakes who are in one box score can only be told apart by their shirts.
    namesakes = squad.loc[squad.duplicated([*_TEAM_GAME, "key"]), "key"]
    tag = (" #" + shirt).where(squad["key"].isin(namesakes), "")
    person = _join_spellings(squad["key"] + tag, squad["game_id"], shirt, _are_one_player)
    spellings = pd.DataFrame({"person": person, "name": squad["player"] + tag})
    uses = spellings.groupby(["person", "name"]).size().reset_index(name="games")
    uses["is_whole"] = [not parse(name).abbreviated for name in uses["name"]]
    ranked = uses.sort_values(["is_whole", "games"], ascending=False, kind="stable")
    return person.map(ranked.groupby("person")["name"].first())


def _join_spellings(
    keys: pd.Series,
    games: pd.Series,
    marks: pd.Series,
    are_one: Callable[[_Spelling, _Spelling], bool],
) -> pd.Series:
    """One key for all the spellings that `are_one`. Two that are in the same game never are."""
    spellings = {key: _Spelling(key, set(), set()) for key in sorted(keys.unique())}
    for key, game, mark in zip(keys.tolist(), games.tolist(), marks.tolist(), strict=True):
        spellings[key].games.add(game)
        spellings[key].marks.add(mark)
    pairs = [
        (one, other)
        for one, other in combinations(spellings.values(), 2)
        if one.games.isdisjoint(other.games) and are_one(one, other)
    ]
    # "J. Ash" may fit two sisters, so the pairs with the most marks in common are joined first.
    pairs.sort(key=lambda pair: -len(pair[0].marks & pair[1].marks))
    group = {key: key for key in spellings}
    games_of = {key: spelling.games for key, spelling in spellings.items()}
    for one, other in pairs:
        kept = group[one.key]
        joined = group[other.key]
        if games_of[kept].isdisjoint(games_of[joined]):
            games_of[kept] = games_of[kept] | games_of[joined]
            group = {key: kept if old == joined else old for key, old in group.items()}
    return keys.map(group)


def _are_one_team(one: _Spelling, other: _Spelling) -> bool:
    named = [player for player in one.marks & other.marks if not player.startswith("#")]
    return len(named) >= SHARED_PLAYERS


def _are_one_player(one: _Spelling, other: _Spelling) -> bool:
    """Whether two teammates' names differ only as "Mitch Clarke" and "Mitchell Clarke Jr." do.

    Under one shirt they may differ more: by a slip, by their order, or by a second surname.
    """
    if "#" in one.key + other.key:
        return False
    ours = parse(one.key).words
    theirs = parse(other.key).words
    if not (ours and theirs):
        return False
    shorter, longer = sorted([ours[0], theirs[0]], key=len)
    same_surname = ours[-1] == theirs[-1]
    if "".join(ours) == "".join(theirs) or (same_surname and longer.startswith(shorter)):
        return True
    if one.marks.isdisjoint(other.marks):
        return False
    is_part = set(ours) <= set(theirs) or set(theirs) <= set(ours)
    is_nickname = same_surname and shorter[0] == longer[0]
    likeness = SequenceMatcher(None, one.key, other.key).ratio()
    return is_part or is_nickname or likeness >= LEAST_LIKENESS
