"""One player's name, spelt in several ways by one log or by several."""

from itertools import permutations

import numpy as np
import pandas as pd

from ..names import Person, people_from
from ..tables import each
from .events import PLAYER_NUMBERS
from .schema import ID_COLUMNS, NAME_COLUMNS, Report


def fullest(names: pd.Series, players: np.ndarray | pd.Index) -> pd.Series:
    """By player, the longest of his `names`. One that has a dot counts as a letter shorter."""
    has_dot = names.str.contains(".", regex=False)
    letters = (names.str.len() - has_dot).fillna(0).to_numpy()
    longest = pd.Series(letters).groupby(np.asarray(players)).idxmax()
    return names.take(longest).set_axis(longest.index)


def one_name_each(stints: pd.DataFrame) -> pd.DataFrame:
    """The stints with each player under his fullest name, however his seasons spell him."""
    slots = dict(zip(ID_COLUMNS, NAME_COLUMNS, strict=True))
    names = pd.concat(
        stints.drop_duplicates([slot, name]).set_index(slot)[name] for slot, name in slots.items()
    )
    name_of = fullest(names, names.index)
    renamed = {name: name_of.reindex(stints[slot]).array for slot, name in slots.items()}
    return stints.assign(**renamed)


def merge_spellings(events: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Where names serve as ids, join two teammates' if one is part of the other.

    "Devyn Marble" becomes "Roy Devyn Marble", unless the log shows them to be two players.
    """
    named = events.loc[events["id_1"] == events["name_1"], ["game_id", "team", "id_1"]]
    full_names = {}
    for _, team in named.drop_duplicates().groupby("team"):
        for short, full in permutations(team["id_1"].unique(), 2):
            if f" {short} " in f" {full} " and not _are_two_players(events, [short, full]):
                full_names[short] = full
                games = team[team["id_1"] == short]
                report.add(games, "repaired", "name spelled two ways", f"{short} is {full}")
    if full_names:
        for number in PLAYER_NUMBERS:
            for column in (f"id_{number}", f"name_{number}"):
                events[column] = each(events[column], lambda names: names.replace(full_names))
    return events


def _are_two_players(events: pd.DataFrame, pair: list[str]) -> bool:
    """Whether the two names start a game together, or are both in one play."""
    theirs = events[events["id_1"].isin(pair)]
    starts = theirs.loc[theirs["kind"] == "starter", ["game_id", "id_1"]].drop_duplicates()
    return not starts["game_id"].is_unique or theirs["id_2"].isin(pair).any()


def squads(events: pd.DataFrame, *box_lines: pd.DataFrame) -> dict[str, list[Person]]:
    """Each team's players, under every name that its logs and any box scores give them."""
    substitutions = events[events["kind"] == "substitution"]
    parts = [
        events[["id_1", "name_1", "team"]],
        substitutions[["id_1", "called", "team"]],
        substitutions[["id_2", "name_2", "team"]],
        *(lines[["player_id", "player", "team"]] for lines in box_lines),
    ]
    named = pd.concat(part.set_axis(["id", "name", "team"], axis=1) for part in parts)
    teams = named.dropna().drop_duplicates().groupby("team")
    return {str(team): people_from(rows.itertuples(index=False)) for team, rows in teams}
