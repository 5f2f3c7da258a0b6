"""Who a player is: one id for him, whatever a log or a box score calls him.

A name is only ever compared with those of the same team, and two names that are seen together are
never one player. Feeds fall short of a lasting id in three ways:

- FIBA LiveStats and college XML number players only within a game. `with_lasting_ids` joins their
  box scores by name, and `replace_local_ids` passes the result on to the events.
- The talk's pages have names alone, and spell a few in two ways.
- V3 gives an id for a play's first player, and names the others in its text: "Jal. Williams".

`identify_players` settles the last two, and finds the players of a user's box scores.
"""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations, permutations, product

import pandas as pd

from ..names import Fit, Person, candidates, name_key, parse, people_from, surname, team_key
from ..tables import each
from .events import PLAYER_NUMBERS, describe, game_openings
from .schema import ID_COLUMNS, NAME_COLUMNS, SIDES, Report
from .whole_games import without

CLOCK_SLACK = 30
"""Seconds by which a log and its box score may differ before a lineup must be wrong."""
SHARED_PLAYERS = 4
"""Teams that have this many players' names in common, and never meet, are one team."""
LEAST_LIKENESS = 0.85
"""How alike, from 0 to 1, two names under one shirt must be to pass for a slip of the pen."""
_TEAM_GAME = ["file", "game_id", "side"]
_SHARED = "shared surname"
_LONGER_THAN_AN_INITIAL = r"\w{2,4}\. "


def identify_players(
    events: pd.DataFrame, given: pd.DataFrame | None, own: pd.DataFrame, report: Report
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The events with an id for everyone they name, and the official lines under the same ids.

    The lines are the box scores that a user has `given`, and for other teams the logs' `own`. Each
    has a game, game_id, side, team, player_id and player, his `seconds`, the `slack` by which a log
    may differ from those, and whether it `is_given`.
    """
    events = _join_short_names(events, report)
    lines = own.assign(slack=CLOCK_SLACK + own["rounding"].fillna(0), is_given=False)
    lines = lines[lines["seconds"] > 0]
    if given is not None:
        lines = pd.concat([_match_lines(given, events), lines], ignore_index=True)
        team_is_given = lines.groupby(["game", "side"])["is_given"].transform("any")
        lines = lines[lines["is_given"] == team_is_given]
    return _fill_ids(events, lines, report), lines


def sightings(events: pd.DataFrame, *lines: pd.DataFrame) -> pd.DataFrame:
    """The game, team, player_id and `player` of everyone who has an id in logs and box scores.

    There is a row for each of his names, and for what a game's text has `called` him.
    """
    columns = ["game", "team", "player_id", "player"]
    first = events[["game", "team", "id_1", "name_1", "called"]].dropna(subset=["team", "id_1"])
    first = first.drop_duplicates(["game", "id_1", "called"]).set_axis([*columns, "called"], axis=1)
    second = events.loc[events["id_2"].notna(), ["game", "team", "id_2", "name_2", "kind"]]
    second = second[second.pop("kind") == "substitution"].set_axis(columns, axis=1)
    return pd.concat([first, second, *(table[columns] for table in lines)]).dropna(subset="team")


def squads(seen: pd.DataFrame) -> dict[str, list[Person]]:
    """Each team's players, under every name that their `sightings` give them."""
    named = seen.melt(["player_id", "team"], ["player", "called"])[["player_id", "value", "team"]]
    teams = named.dropna().drop_duplicates().groupby("team")
    return {str(team): people_from(rows.itertuples(index=False)) for team, rows in teams}


def fullest_names(named: pd.DataFrame) -> pd.Series:
    """By `player_id`, the longest `player`, or else the id. A dot counts as a letter less."""
    names = named[["player_id", "player"]].drop_duplicates().set_index("player_id")["player"]
    longest_first = names.sort_values(
        key=lambda name: name.str.contains(".", regex=False) - name.str.len(), kind="stable"
    )
    fullest = longest_first.groupby("player_id").first()
    return fullest.fillna(fullest.index.to_series())


def one_name_each(stints: pd.DataFrame) -> pd.DataFrame:
    """The stints with each player under his fullest name, however his seasons spell him."""
    slots = dict(zip(NAME_COLUMNS, ID_COLUMNS, strict=True))
    named = ({"player_id": stints[slot], "player": stints[name]} for name, slot in slots.items())
    name_of = fullest_names(pd.concat(map(pd.DataFrame, named)))
    return stints.assign(**{name: name_of[stints[slot]].array for name, slot in slots.items()})


# Players who are numbered only within a game


def with_lasting_ids(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines, with a lasting `team`, `player_id` and `player` wherever there is a `local_id`.

    Two schools may share a code, and one school's may change with whoever keeps the score. So teams
    are told apart first, and then each team's players. A player's id is his team and name.
    """
    local = lines.dropna(subset=["local_id", *_TEAM_GAME])
    if local.empty:
        return lines
    local["shirt"] = "#" + local["number"].fillna(local["local_id"])
    local["key"] = local["player"].map(_plain_name, "ignore").fillna(local["shirt"])
    local["player"] = local["player"].fillna(local["shirt"])
    local["team"] = _lasting_teams(local)
    local["player"] = pd.concat(_lasting_names(squad) for _, squad in local.groupby("team"))
    local["player_id"] = local["team"] + " " + local["player"]
    return pd.concat([lines.drop(local.index), local[lines.columns]])


def replace_local_ids(events: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The events under the lasting teams, ids and names. A number in no line is nobody's.

    These feeds name only players of the play's own side.
    """
    local = lines.dropna(subset="local_id")
    is_local = events["file"].isin(local["file"])
    if not is_local.any():
        return events
    teams = local.groupby(_TEAM_GAME)["team"].first()
    events["team"] = events[_TEAM_GAME].join(teams, on=_TEAM_GAME)["team"].fillna(events["team"])
    players = local.groupby([*_TEAM_GAME, "local_id"])[["player_id", "player"]].first()
    for number in PLAYER_NUMBERS:
        named = events.loc[is_local, [*_TEAM_GAME, f"id_{number}"]].dropna()
        found = named.join(players, on=list(named))[players.columns]
        events.loc[found.index, [f"id_{number}", f"name_{number}"]] = found.to_numpy()
    return events


def _plain_name(name: str) -> str:
    """A name in the order first to last, without accents, case or punctuation."""
    words, suffix, _ = parse(name)
    return " ".join([*words, suffix]).strip()


def _lasting_teams(lines: pd.DataFrame) -> pd.Series:
    """Each line's team: its commonest code, or its name if a team seen more often has that code."""
    code = lines["team"].fillna(lines["team_name"]).fillna("?")
    name = lines["team_name"].fillna(code)
    team = _join_spellings(name.map(name_key), lines["game_id"], lines["key"], _are_one_team)
    labels: dict[str, str] = {}
    for key in team.value_counts().index:
        choices = [code[team == key].mode()[0], name[team == key].mode()[0]]
        labels[key] = next((label for label in choices if label not in labels.values()), key)
    return team.map(labels).astype("str")


def _lasting_names(squad: pd.DataFrame) -> pd.Series:
    """Each line's player under his commonest whole name, which no teammate shares."""
    # Namesakes who are in one box score can only be told apart by their shirts.
    namesakes = squad.loc[squad.duplicated([*_TEAM_GAME, "key"]), "key"]
    tag = (" " + squad["shirt"]).where(squad["key"].isin(namesakes), "")
    person = _join_spellings(squad["key"] + tag, squad["game_id"], squad["shirt"], _are_one_player)

    def best(names: pd.Series) -> str:
        uses = names.value_counts()
        return min(uses.index, key=lambda name: (parse(name).abbreviated, -uses[name], name))

    return (squad["player"] + tag).groupby(person).transform(best)


def _join_spellings(
    keys: pd.Series,
    games: pd.Series,
    marks: pd.Series,
    are_one: Callable[[str, str, set[str]], bool],
) -> pd.Series:
    """One key for all the spellings that `are_one`. Two that are in the same game never are.

    The `marks` are what is seen with a spelling: a team's players, or a player's shirts. `are_one`
    takes two keys and the marks that they share.
    """
    games_of = games.groupby(keys).agg(set).to_dict()
    marks_of = marks.groupby(keys).agg(set).to_dict()
    shared = {pair: marks_of[pair[0]] & marks_of[pair[1]] for pair in combinations(marks_of, 2)}
    group = {key: key for key in marks_of}
    # "J. Ash" may fit two sisters, so the pairs with the most marks in common are joined first.
    for one, other in sorted(shared, key=lambda pair: -len(shared[pair])):
        kept = group[one]
        joined = group[other]
        if games_of[kept].isdisjoint(games_of[joined]) and are_one(one, other, shared[one, other]):
            games_of[kept] |= games_of[joined]
            group = {key: kept if old == joined else old for key, old in group.items()}
    return keys.map(group)


def _are_one_team(one: str, other: str, players: set[str]) -> bool:
    return sum(not player.startswith("#") for player in players) >= SHARED_PLAYERS


def _are_one_player(one: str, other: str, shirts: set[str]) -> bool:
    """Whether two teammates' names differ only as "Mitch Clarke" and "Mitchell Clarke Jr." do.

    Under one shirt they may differ more: by a slip, by their order, or by a second surname.
    """
    ours = parse(one).words
    theirs = parse(other).words
    if "#" in one + other or not (ours and theirs):
        return False
    shorter, longer = sorted([ours[0], theirs[0]], key=len)
    same_surname = ours[-1] == theirs[-1]
    if "".join(ours) == "".join(theirs) or (same_surname and longer.startswith(shorter)):
        return True
    is_part = set(ours) <= set(theirs) or set(theirs) <= set(ours)
    is_nickname = same_surname and shorter[0] == longer[0]
    return bool(shirts) and (
        is_part or is_nickname or SequenceMatcher(None, one, other).ratio() >= LEAST_LIKENESS
    )


# Players who are only named


def _join_short_names(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Where names serve as ids, "Devyn Marble" becomes his teammate "Roy Devyn Marble"."""
    named = events.loc[events["id_1"] == events["name_1"], ["game_id", "team", "id_1"]]
    for _, team in named.drop_duplicates().groupby("team"):
        for short, full in permutations(team["id_1"].unique(), 2):
            if f" {short} " in f" {full} " and not _are_seen_together(events, [short, full]):
                for column in events.filter(regex=r"^(id|name)_\d$"):
                    events[column] = events[column].replace(short, full)
                games = team[team["id_1"] == short]
                report.add(games, "repaired", "name spelled two ways", f"{short} is {full}")
    return events


def _are_seen_together(events: pd.DataFrame, pair: list[str]) -> bool:
    """Whether two names start a game together, or are both in one play."""
    theirs = events[events["id_1"].isin(pair)]
    starts = theirs[theirs["kind"] == "starter"].groupby("game")["id_1"].nunique()
    return (starts > 1).any() or theirs["id_2"].isin(pair).any()


def _match_lines(given: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """A user's lines for these games. Each finds its game by id, or else by its date and team."""
    games = game_openings(events, ["game", "game_id", "date", *SIDES])
    teams = pd.concat(games.assign(side=side, team=games[name]) for side, name in enumerate(SIDES))
    teams["code"] = teams["team"].map(team_key)
    given = given.assign(code=given["code"].map(team_key), slack=CLOCK_SLACK, is_given=True)
    by_id = given.drop(columns="date").merge(teams)
    by_date = without(given, teams["game_id"]).dropna(subset="date").drop(columns="game_id")
    lines = pd.concat([by_id, by_date.merge(teams)], ignore_index=True)

    # If the log numbers its players alike, a line's own id stands, whoever else has that name.
    ids = lines["player_id"]
    numbered_alike = ids.isin(events["id_1"].dropna().unique()).sum() > ids.count() / 2
    unsettled = lines[ids.isna()] if numbered_alike else lines
    players = squads(sightings(events))

    @cache
    def logged_id(name: str, team: str) -> str | None:
        found = candidates(name, players.get(team, []), loosest=Fit.SPELT_OUT)
        return found[0].id if len(found) == 1 else None

    by_name = list(map(logged_id, unsettled["player"].fillna(""), unsettled["team"]))
    lines["player_id"] = pd.Series(by_name, unsettled.index, "str").reindex(ids.index).fillna(ids)
    return lines.dropna(subset="player_id").drop_duplicates(["game", "player_id"])


def _fill_ids(events: pd.DataFrame, lines: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Fill `id_2` and `id_3` where only a name is given.

    A play's first player always has an id. So the other names are looked up among the first players
    and the `lines` of the same game, and failing that among those of the team's nearest game.
    """
    asked = pd.concat(_names_without_ids(events)).reset_index(names="row")
    if asked.empty:
        return events
    fits = asked.merge(_look_up(asked, sightings(events, lines)))
    mention = ["row", "number"]
    fits = _least(fits, "distance", mention)

    # A tie is settled only in a substitution, where it must be.
    is_substitution = events["kind"] == "substitution"
    is_tied = fits.duplicated(mention, keep=False)
    ties = fits[is_tied & is_substitution.to_numpy()[fits["row"]]]
    found = pd.concat([fits[~is_tied], _likeliest_to_come_on(ties, events)]).set_index("row")
    for number, players in found.groupby("number")["player_id"]:
        events[f"id_{number}"] = events[f"id_{number}"].fillna(players)

    columns = ["game_id", "period", "clock", "team", "text", "id_2", "name_2"]
    entries = events.loc[is_substitution, columns].join(found["doubt"])
    for issue, rows in entries.groupby("doubt"):
        status = "guessed" if issue == _SHARED else "inferred"
        report.add(rows, status, issue, describe(rows) + " → id " + rows["id_2"])

    # A substitute who does nothing in any game never gets an id, so one is made up for him.
    strangers = entries[entries["id_2"].isna() & entries["name_2"].notna()]
    events.loc[strangers.index, "id_2"] = strangers["team"] + " " + strangers["name_2"]
    report.add(strangers, "inferred", "player without an id", describe(strangers))

    # "J. Williams" is shown as "Jal. Williams" if the text ever tells him from a teammate.
    is_longer = each(events["called"], lambda names: names.str.match(_LONGER_THAN_AN_INITIAL))
    return events.assign(name_1=events["called"].where(is_longer, events["name_1"]))


def _names_without_ids(events: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Their game, team, name and `number`. A name of no stated side is asked of both teams."""
    for number, side in product(PLAYER_NUMBERS[1:], range(2)):
        name = f"name_{number}"
        is_asked = events[name].notna() & events[f"id_{number}"].isna()
        is_asked &= events[f"side_{number}"] != 1 - side
        asked = events.loc[is_asked, ["game", SIDES[side], name]]
        yield asked.set_axis(["game", "team", "name"], axis=1).assign(number=number)


def _look_up(asked: pd.DataFrame, seen: pd.DataFrame) -> pd.DataFrame:
    """For each game, team and name, the `player_id` of all who fit it in the nearest game.

    The `distance` is that in games, and further for a loose fit than for any other. A fit from
    another game has a `doubt` to report.
    """
    question = ["team", "name"]
    players = squads(seen)
    could_be = [
        (team, name, person.id, person.has_suffix(parse(name).suffix))
        for team, name in asked[question].drop_duplicates().itertuples(index=False)
        for person in players.get(team, [])
        if surname(name) in map(surname, person.spellings)
        and candidates(name, [person], loosest=Fit.PART)
    ]
    columns = {"team": "str", "name": "str", "player_id": "str", "has_suffix": "bool"}
    fits = pd.DataFrame(could_be, columns=list(columns)).astype(columns).merge(seen)

    # A game's text has one spelling for a player. "Williams" is neither the man whom it calls
    # "Jal. Williams" nor a "Williams Jr.", unless he can be nobody else.
    is_called = fits.groupby(["game", "player_id"])["called"].transform("count") > 0
    is_called_so = fits["called"].map(name_key, "ignore") == fits["name"].map(name_key)
    fits["is_loose"] = ~is_called_so & (is_called | ~fits["has_suffix"])
    fits = _least(fits, "is_loose", question)[["game", *question, "player_id", "is_loose"]]
    fits = fits.drop_duplicates().sort_values("game").rename(columns={"game": "seen_in"})
    fits["is_shared"] = fits.groupby(question)["player_id"].transform("nunique") > 1

    wanted = asked[["game", *question]].drop_duplicates().sort_values("game")
    games = fits[["seen_in", *question]].assign(game=fits["seen_in"])
    found = pd.merge_asof(wanted, games, "game", by=question, direction="nearest").merge(fits)
    games_away = (found["seen_in"] - found["game"]).abs()
    found["distance"] = games_away + found["is_loose"] * len(seen)
    doubts = {True: _SHARED, False: "player known from another game"}
    found["doubt"] = found["is_shared"][games_away > 0].map(doubts)
    # A player who was traded may be today's opponent.
    teams = seen.groupby(["game", "player_id"]).agg(team_today=("team", "first"))
    found = found.join(teams, on=["game", "player_id"])
    return found[found["team_today"].fillna(found["team"]) == found["team"]]


def _least(rows: pd.DataFrame, column: str, by: list[str]) -> pd.DataFrame:
    """The rows that have the least value of a column in their group."""
    return rows[rows[column] == rows.groupby(by)[column].transform("min")]


def _likeliest_to_come_on(namesakes: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """For each substitution, the namesake who is not playing, and is the next to be seen."""
    is_theirs = events["id_1"].isin(namesakes["player_id"].unique())
    acts = events.loc[
        is_theirs & (events["kind"] != "technical"), ["game", "period", "kind", "id_1"]
    ]
    acts = acts.assign(player_id=acts["id_1"], row=acts.index, seen_at=acts.index)
    namesakes = namesakes.sort_values("row")
    player = ["game", "player_id"]
    last_seen = pd.merge_asof(namesakes, acts, "row", by=player, direction="backward")
    next_seen = pd.merge_asof(namesakes, acts, "row", by=player, direction="forward")

    seen_this_period = last_seen["period"] == events["period"].to_numpy()[last_seen["row"]]
    went_off = (last_seen["kind"] == "substitution") & (last_seen["seen_at"] != last_seen["row"])
    ranked = next_seen.assign(playing=seen_this_period & ~went_off, doubt=_SHARED)
    return ranked.sort_values(["row", "playing", "seen_at"]).drop_duplicates("row")
