"""Who is meant, where a log gives a name and no id: "Nene", "Jokic", "Jal. Williams".

A play's first player always has an id. So the other names are looked up among the first players of
the same game, and failing that among those of the team's nearest game. Two tables recur here:

asked       a row for each name to look up: its first event's row, game, side and team, and the name
spellings   a row for each way to write each player in each game: game, side, team, id_1 and name

Each also has the name's `key`, on which the two are joined.
"""

from functools import cache

import numpy as np
import pandas as pd

from ..names import Fit, candidates, people_from, surname
from ..tables import each
from .cells import name_keys, spread
from .events import HOME, describe
from .schema import Report

_PLAYER = ["game", "side", "team", "id_1"]
_FIRST_NAME = r"^(\S)(\S?)(\S?)\S* "
_SHORT_FIRST_NAMES = ["", r"\1. ", r"\1\2. ", r"\1\2\3. "]
"""What a log may put in the place of "Jalen ": nothing, "J. ", "Ja. " or "Jal. "."""
_LONGER_THAN_AN_INITIAL = r"\w{2,4}\. "


def fill_ids(events: pd.DataFrame, box_lines: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Fill `id_2` and `id_3` where only `name_2` and `name_3` are given."""
    second_unknown = events["name_2"].notna() & events["id_2"].isna()
    if not second_unknown.any():
        return events
    spellings = _spellings(events, box_lines)
    fits = _second_players(events, second_unknown, spellings)
    found = {"id_2": _choose(fits, events, report), "id_3": _third_players(events, spellings)}
    for column, players in found.items():
        ids = spread(players.set_index("row")["id_1"].astype("str"), len(events))
        events[column] = events[column].fillna(ids)

    # A substitute who does nothing in any game never gets an id, so one is made up for him.
    strangers = events[second_unknown & events["id_2"].isna() & (events["kind"] == "substitution")]
    events.loc[strangers.index, "id_2"] = strangers["team"] + " " + strangers["name_2"]
    report.add(strangers, "inferred", "player without an id", describe(strangers))
    events["name_1"] = _distinct_names(events)
    return events


def _spellings(events: pd.DataFrame, box_lines: pd.DataFrame) -> pd.DataFrame:
    """Each game's players, under every name that may stand for them.

    What a player is `called` in a game is how its text spells him. If that is known, it is his one
    `exact` spelling there; if not, they all are.
    """
    logged = events[[*_PLAYER, "name_1", "surname", "called"]].drop_duplicates()
    listed = box_lines.rename(columns={"player_id": "id_1"})[_PLAYER]
    for letters, short in enumerate(_SHORT_FIRST_NAMES):
        listed[f"with {letters}"] = box_lines["player"].str.replace(_FIRST_NAME, short, regex=True)
    tables = (logged.dropna(subset="id_1"), listed)
    spellings = pd.concat(table.melt(_PLAYER, None, "source", "name") for table in tables).dropna()

    is_called = spellings["source"] == "called"
    ever_called = is_called.groupby([spellings["game"], spellings["id_1"]]).transform("any")
    exact = is_called | ~ever_called
    name = spellings["name"].astype("str")
    spellings = spellings[_PLAYER].assign(name=name, key=name_keys(name), exact=exact)
    return spellings.drop_duplicates().astype({"game": int, "side": float, "id_1": "str"})


def _second_players(
    events: pd.DataFrame, unknown: pd.Series, spellings: pd.DataFrame
) -> pd.DataFrame:
    """Everyone who fits the second player of each event that is marked `unknown`, by `row`."""
    question = ["game", "side_2", "name_2"]
    plays = events.loc[unknown, question].reset_index(names="row")
    # A game names a player many times, and the first time stands for all.
    first_row = plays.groupby(question, sort=False, dropna=False)["row"].transform("first")
    firsts = events[[*question, "home", "away"]].take(first_row.unique())
    asked = firsts[["game"]].assign(
        side=firsts["side_2"],
        team=firsts["home"].where(firsts["side_2"] == HOME, firsts["away"]),
        key=name_keys(firsts["name_2"]),
        name=firsts["name_2"],
    )
    fits = _look_up(asked.reset_index(names="row"), spellings).set_index("row")
    by_row = plays[["row"]].assign(first_row=first_row).join(fits, "first_row", "inner")
    return by_row.drop(columns="first_row").sort_values("row", kind="stable", ignore_index=True)


def _third_players(events: pd.DataFrame, spellings: pd.DataFrame) -> pd.DataFrame:
    """The `row` and `id_1` of the third players whose names fit one player in their game.

    Such a player takes the tip of a jump ball, and may be on either side.
    """
    unknown = events["name_3"].notna() & events["id_3"].isna()
    asked = events.loc[unknown, ["game"]].assign(key=name_keys(events["name_3"][unknown]))
    fits = asked.reset_index(names="row").merge(spellings, on=["game", "key"])
    return fits.drop_duplicates(["row", "id_1"]).drop_duplicates("row", keep=False)


def _look_up(asked: pd.DataFrame, spellings: pd.DataFrame) -> pd.DataFrame:
    """Everyone who fits each name, as `_nearest` gives them, by the first search that finds any.

    If nobody is spelt exactly so, a name may differ in its suffix or in how much of the first name
    it gives. So "Je. Green" can be "J. Green", unless that player is also "Ja. Green".
    """
    sides = spellings[["game", "id_1", "side"]].drop_duplicates(["game", "id_1"])
    same_game = ["game", "side", "key"]
    same_team = ["team", "key"]
    found = []
    for exactly in (True, False):
        if asked.empty:
            break
        if exactly:
            known = spellings[spellings["exact"]]
        else:
            known = spellings[spellings["team"].isin(asked["team"])]
            known = known.assign(key=each(known["name"], _surnames))
            asked = asked.assign(key=_surnames(asked["name"]))
        known = known.assign(seen_in=known["game"])
        for scope in (same_game, same_team):
            fits = asked.merge(known[[*scope, "id_1", "seen_in"]], on=scope)
            if not exactly:
                fits = fits[_could_be(fits, spellings)]
            fits = _nearest(fits, sides)
            found.append(fits)
            asked = asked[~asked["row"].isin(fits["row"])]
    return pd.concat(found).drop_duplicates(["row", "id_1"])


def _surnames(names: pd.Series) -> pd.Series:
    return names.map(surname).astype("str")


def _could_be(fits: pd.DataFrame, spellings: pd.DataFrame) -> np.ndarray:
    """(fits,) whether each `name` agrees with all that the logs show of the player `id_1`."""
    theirs = spellings.loc[spellings["id_1"].isin(fits["id_1"]), ["id_1", "name", "team"]]
    people = people_from(theirs.drop_duplicates().itertuples(index=False))
    by_id = {person.id: person for person in people}

    @cache
    def agrees(name: str, player_id: str) -> bool:
        return bool(candidates(name, [by_id[player_id]], loosest=Fit.SPELT_OUT))

    return np.array(list(map(agrees, fits["name"], fits["id_1"])), bool)


def _nearest(fits: pd.DataFrame, sides: pd.DataFrame) -> pd.DataFrame:
    """For each name, the players who fit it in the nearest game, apart from today's opponents.

    Beside row, game and id_1, it says whether the name `has_namesakes` in any game, and whether the
    player is known only `from_another_game`.
    """
    fits = fits.merge(sides, "left", ["game", "id_1"], suffixes=("", "_today"))
    fits = fits[fits["side_today"] != 1 - fits["side"]]
    fits["has_namesakes"] = fits.groupby("row")["id_1"].transform("nunique") > 1
    fits["from_another_game"] = fits["side_today"].isna()
    games_away = (fits["seen_in"] - fits["game"]).abs()
    is_nearest = games_away == games_away.groupby(fits["row"]).transform("min")
    return fits.loc[is_nearest, ["row", "game", "id_1", "has_namesakes", "from_another_game"]]


def _choose(fits: pd.DataFrame, events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """One player for each name. A tie is settled only in a substitution, where it must be."""
    is_substitution = (events["kind"] == "substitution").to_numpy()[fits["row"]]
    is_tied = fits.duplicated("row", keep=False)
    chosen = _likeliest_to_come_on(fits[is_tied & is_substitution].reset_index(drop=True), events)
    only_fits = fits[~is_tied & is_substitution]
    has_namesakes = only_fits["has_namesakes"]
    borrowed = ~has_namesakes & only_fits["from_another_game"]
    for players, status, issue in (
        (chosen, "guessed", "shared surname"),
        (only_fits[has_namesakes], "guessed", "shared surname"),
        (only_fits[borrowed], "inferred", "player known from another game"),
    ):
        substitutions = events.take(players["row"])
        detail = describe(substitutions) + " → id " + players["id_1"].array
        report.add(substitutions, status, issue, detail)
    return pd.concat([fits[~is_tied], chosen])


def _likeliest_to_come_on(namesakes: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """For each substitution, the namesake who is not playing, and is the next to be seen."""
    is_theirs = events["id_1"].isin(namesakes["id_1"].unique()) & (events["kind"] != "technical")
    sightings = events.loc[is_theirs, ["game", "id_1", "period", "kind"]]
    sightings = sightings.assign(row=sightings.index, seen_at=sightings.index)
    player = ["game", "id_1"]
    last_seen = pd.merge_asof(namesakes, sightings, "row", by=player, direction="backward")
    next_seen = pd.merge_asof(namesakes, sightings, "row", by=player, direction="forward")

    seen_this_period = last_seen["period"] == events["period"].to_numpy()[namesakes["row"]]
    went_off = (last_seen["kind"] == "substitution") & (last_seen["seen_at"] != namesakes["row"])
    ranked = next_seen.assign(playing=seen_this_period & ~went_off)
    return ranked.sort_values(["row", "playing", "seen_at"]).drop_duplicates("row")


def _distinct_names(events: pd.DataFrame) -> pd.Series:
    """`name_1`, but with "Jal. Williams" for "J. Williams" if the text ever tells two apart."""
    is_longer = each(events["called"], lambda names: names.str.match(_LONGER_THAN_AN_INITIAL))
    name_of = events.loc[is_longer, ["id_1", "called"]].groupby("id_1")["called"].first()
    longer_names = each(events["id_1"], lambda ids: ids.map(name_of).astype("str"))
    return longer_names.fillna(events["name_1"])
