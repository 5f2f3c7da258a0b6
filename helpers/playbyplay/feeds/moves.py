"""Substitutions in the feeds that give a player's going off and coming on a row each."""

import pandas as pd


def pair_substitutions(events: pd.DataFrame, way: pd.Series) -> pd.DataFrame:
    """Join the separate rows into one each: at each moment, a team's first off with its first on.

    Each such row has the kind "substitution", its player as player 1, and a `way` of "out" or
    "in". A pair takes the place of its earlier row. A row without a partner stays one-sided, for
    `repair` to settle.
    """
    is_substitution = events["kind"] == "substitution"
    moment = ["file", "game_id", "period", "clock", "team"]
    moves = events[[*moment, "id_1", "name_1"]].assign(way=way, row=events.index)[is_substitution]
    moves["pair"] = moves.groupby([*moment, "way"], dropna=False).cumcount()
    moves["row"] = moves.groupby([*moment, "pair"], dropna=False)["row"].transform("min")
    off = moves[moves["way"] == "out"].set_index("row")
    on = moves[moves["way"] == "in"].set_index("row")

    others = events.reindex(columns=["id_2", "name_2", "side_2"])
    events = events.assign(
        id_1=events["id_1"].mask(is_substitution, off["id_1"]),
        name_1=events["name_1"].mask(is_substitution, off["name_1"]),
        id_2=others["id_2"].astype("str").mask(is_substitution, on["id_1"]),
        name_2=others["name_2"].astype("str").mask(is_substitution, on["name_1"]),
        side_2=others["side_2"].mask(is_substitution, events["side_1"]),
    )
    pairs = events[is_substitution]
    words = "SUB: " + pairs["name_2"].fillna("?") + " FOR " + pairs["name_1"].fillna("?")
    events["text"] = events["text"].mask(is_substitution, words)
    later_halves = moves.index[moves["row"] != moves.index]
    return events.drop(later_halves)
