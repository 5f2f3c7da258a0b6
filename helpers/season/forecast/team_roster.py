"""A team's players as a rotation card wants them: ratings, positions, foul rates and habits.

They come from the fitted model or, where there is no play-by-play, from a season's totals alone.
"""

import numpy as np
import pandas as pd

from ...playbyplay.schema import COUNTS, FOUL_COLUMNS, PLAYERS, SIDES, number_players
from ..rotations import real_rotations, with_ids_if_shared
from .history import NBA_MINUTES
from .model import shipped_table
from .plus_minus import PLAYER_PRIOR, SHRINKAGE_GAMES, TRAITS, Traits
from .projection import Projection

MAX_PLAYERS = 18
"""The most that a card can plan for."""
LONGEST_ABSENCE = 10
"""A player who has missed more games in a row than this has left, or is out for long."""
FEWEST_GAMES = 3
"""Unless the team has played no more, fewer games may be just a stand-in's long nights."""

SIZE_WEIGHTS = {
    "offensive_rebounds": 0.24,
    "defensive_rebounds": 0.61,
    "blocks": 0.17,
    "fouls": 0.09,
    "assists": -0.38,
    "steals": -0.19,
    "threes_tried": -0.19,
}
"""Of the logarithm of each rate. They were fitted by least squares to the position at which the
NBA listed its starters in 2023-24, with a guard as 0, a forward as 1 and a centre as 2."""
LINEUP_WEIGHT = 3
"""The weight of his lineups in a player's size, beside 1 for his counts. It was fitted likewise."""
POSITIONS = {"G": 0.32, "G/F": 0.48, "F": 0.72, "F/C": 0.85, "C": 1}
"""The greatest share of his lineups that is smaller than a player at each position. He is half
smaller than himself, so the smallest of five has 0.1, and the biggest 0.9."""
SHRINKAGE_MINUTES = 100
"""A player's rates start as everyone's, with the weight of this many minutes."""

SPREAD_OF_COUNTS = 1.2
"""In points a game, about the sd of what NBA regulars' counts add to their ratings. That much is
still unknown of a player who has hardly played."""


def roster_table(projection: Projection, team: str, rated: pd.DataFrame) -> pd.DataFrame:
    """The table of `Forecaster.roster`, given everyone's rating and sd."""
    [number] = projection.known.team_numbers(team)
    team = projection.team_codes[number]
    players = _on_the_team(projection, number)
    names = projection.player_names.iloc[players]
    ids = names.index
    # This is the team's own latest season, though others may have begun the next.
    games = projection.history.games
    is_latest = games["season"] == projection.depth.latest.season[number]
    season = projection.season.take(games["game_id"][is_latest])
    own = season.box[season.box["team"] == team]

    habits = pd.DataFrame({"usual_minutes": np.nan}, ids)
    if len(own):
        real = real_rotations(season, team)
        habits = real.habits()
        habits = habits[habits.pop("games") >= min(FEWEST_GAMES, len(real.games))].reindex(ids)
        # With the names that the real rotations have, the two can be laid side by side.
        names = pd.Series(real.names, real.ids).reindex(ids).fillna(names)
    table = with_ids_if_shared(names).to_frame("player")
    numbers = own.reindex(columns=["player_id", "number"]).groupby("player_id")["number"].last()
    if (numbers := numbers.reindex(ids)).notna().any():
        table.insert(0, "number", numbers.fillna(""))

    listed = _listed_positions(season.box).reindex(ids)
    inferred = _inferred_positions(projection, season.stints, ids)
    told, by_role = (
        pd.Series(projection.game_minutes * share[players], ids)
        for share in (projection.news.share, projection.depth.role)
    )
    table = table.assign(
        position=listed.fillna(inferred),
        **rated.round(2),
        usual_minutes=told.fillna(habits.pop("usual_minutes")).fillna(by_role).round(1),
        foul_rate=_foul_rates_in(season.stints, ids).round(4),
        position_inferred=listed.isna() & (inferred != ""),
        **habits,
    )
    if (table["position"] == "").all():
        table = table.drop(columns=["position", "position_inferred"])
    return table.sort_values("usual_minutes", ascending=False, kind="stable")


def _on_the_team(projection: Projection, team: int) -> np.ndarray:
    """The numbers of at most MAX_PLAYERS who can play in the team's next game."""
    news, depth = projection.news, projection.depth
    is_named = news.availability == 1
    is_available = is_named | news.is_fit | depth.has_played_lately(LONGEST_ABSENCE)
    is_out = (news.availability == 0) | (news.share == 0)
    players = np.flatnonzero((news.team == team) & is_available & ~is_out)

    is_newly_signed = news.team != depth.team
    claim = depth.role * depth.attendance + (is_named | is_newly_signed)
    return players[np.argsort(-claim[players], kind="stable")[:MAX_PLAYERS]]


def _foul_rates_in(stints: pd.DataFrame, ids: pd.Index) -> pd.Series:
    slots, everyone = number_players(stints)
    fouls = np.bincount(slots.ravel(), stints[FOUL_COLUMNS].to_numpy().ravel())
    minutes = np.bincount(slots.ravel(), stints["seconds"].repeat(slots.shape[1]) / 60)
    totals = pd.DataFrame({"fouls": fouls, "minutes": minutes}, everyone)
    totals = totals.reindex(everyone.union(ids), fill_value=0)
    return foul_rates(totals["fouls"], totals["minutes"])[ids]


def _listed_positions(box: pd.DataFrame) -> pd.Series:
    """By id, the position at which the feed most often lists each player who has one."""
    listed = box.reindex(columns=["player_id", "position"]).replace("", None).dropna()
    commonest_first = listed.value_counts().reset_index()
    return commonest_first.groupby("player_id")["position"].first().astype(object)


def _inferred_positions(projection: Projection, stints: pd.DataFrame, ids: pd.Index) -> pd.Series:
    """By id, from the counts that the model has seen and the lineups that these players were in."""
    traits = projection.model.ratings.traits
    everyone = projection.player_names.index
    minutes = pd.Series(projection.game_minutes * traits.counted_time, everyone)
    counts = pd.DataFrame(traits.counts, everyone, COUNTS)

    sides = [
        stints.set_index("seconds")[PLAYERS[side]].set_axis(range(5), axis=1) for side in SIDES
    ]
    fives = pd.concat(sides)
    fives = fives[fives.isin(list(ids)).any(axis=1)]
    involved = ids.union(fives.stack().unique())
    is_on = (fives.to_numpy()[:, :, None] == involved.to_numpy()).any(axis=1)
    together = is_on.T * fives.index.to_numpy() / 60 @ is_on
    positions = infer_positions(counts.loc[involved], minutes[involved], together)
    return positions.where(minutes > 0, "")[ids]


def foul_rates(fouls: pd.Series, minutes: pd.Series) -> pd.Series:
    """Fouls a minute from players' totals, shrunk for few minutes. NaN if nobody has a foul."""
    usual_rate = fouls.sum() / minutes.sum() if fouls.any() and minutes.any() else np.nan
    return (fouls + SHRINKAGE_MINUTES * usual_rate) / (minutes + SHRINKAGE_MINUTES)


def infer_positions(
    counts: pd.DataFrame, minutes: pd.Series, together: np.ndarray | float = 0
) -> pd.Series:
    """Each player's position, by how big he plays beside those who are on court with him.

    `counts` has each player's totals under the names of `schema.COUNTS`, and `together` the minutes
    that each pair has shared. Every lineup has much the same size in all, so a player is about as
    big as those who replace him, whatever his counts: that makes a centre of one who passes like a
    guard. All positions are blank if no rebounds were counted, since the rest says too little.
    """
    counts = counts[list(SIZE_WEIGHTS)].fillna(0)
    counts = counts.loc[:, counts.sum() > 0]
    if "defensive_rebounds" not in counts:
        return pd.Series("", counts.index)
    usual_rates = counts.sum() / minutes.sum()
    rates = (counts + SHRINKAGE_MINUTES * usual_rates).div(minutes + SHRINKAGE_MINUTES, axis=0)
    size = np.log(rates) @ pd.Series(SIZE_WEIGHTS)[counts.columns]
    size -= np.average(size, weights=minutes)

    # Least squares: each size is near that of its counts, and each lineup's sum is near zero.
    trust = np.diag(minutes + SHRINKAGE_MINUTES)
    size = np.linalg.solve(trust + LINEUP_WEIGHT * together, trust @ size)
    # Where there are no lineups, a player is taken to be on court with everyone alike.
    company = together + (minutes / minutes.sum()).to_numpy()
    is_smaller = np.heaviside(size[:, None] - size, 0.5)
    share_smaller = (company * is_smaller).sum(axis=1) / company.sum(axis=-1)
    places = np.searchsorted(list(POSITIONS.values())[:-1], share_smaller)
    return pd.Series(np.array(list(POSITIONS))[places], counts.index)


def rate_totals(
    counts: pd.DataFrame, minutes: pd.Series, usual_minutes: pd.Series, game_minutes: float
) -> pd.DataFrame:
    """Each player's rating and sd, in points a game against the mean player of the table.

    `counts` has a season's totals under the names of `schema.COUNTS`, and `minutes` the time in
    which they were made. A count that is zero for everyone moves no rating. Rates start as the
    table's own, so a few good minutes count for little.
    """
    # A rebound is worth as much in any game, so a shorter one scales every rating down alike.
    whole_games = minutes.to_numpy() / NBA_MINUTES
    known = Traits(len(counts))
    known.counts = counts[COUNTS].to_numpy()
    known.counted_time = whole_games
    known.time = whole_games
    table = known.table(role=usual_minutes.to_numpy() / game_minutes)

    weights = shipped_table().iloc[:, -1]
    edge = table @ weights["margin"][TRAITS]
    edge -= np.average(edge, weights=whole_games)
    unseen_share = SHRINKAGE_GAMES / (whole_games + SHRINKAGE_GAMES)
    points_an_edge = weights["calibration", "edge"]
    variance = (points_an_edge * PLAYER_PRIOR.sd) ** 2 + unseen_share * SPREAD_OF_COUNTS**2
    rated = pd.DataFrame({"rating": points_an_edge * edge, "sd": np.sqrt(variance)}, counts.index)
    return rated * game_minutes / NBA_MINUTES
