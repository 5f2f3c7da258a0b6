"""Rosters from season totals alone, beside the full model and the positions that leagues list."""

import tarfile
import warnings

import pandas as pd

from helpers import fit_forecaster, read_roster
from helpers.card import RatedRoster
from helpers.playbyplay import Season
from helpers.workbook.cache import load_season

from .official import V3, checks

COLLEGE = "espn-wbb-2025-26.tar.xz"
FEWEST_MINUTES = 500
FEWEST_GAMES = 20
"""College teams with fewer are visitors from lower divisions."""
NBA_HEADINGS = {
    **{"points": "PTS", "threes_made": "3PM", "threes_tried": "3PA", "frees_made": "FTM"},
    **{"frees_tried": "FTA", "offensive_rebounds": "OREB", "defensive_rebounds": "DREB"},
    **{"assists": "AST", "steals": "STL", "blocks": "BLK", "turnovers": "TOV", "fouls": "PF"},
}
COLLEGE_HEADINGS = NBA_HEADINGS | {
    **{"minutes": "MIN", "field_goals_made": "FGM", "field_goals_attempted": "FGA"},
    **{"three_point_field_goals_made": "3PM", "three_point_field_goals_attempted": "3PA"},
    **{"free_throws_made": "FTM", "free_throws_attempted": "FTA"},
}


def totals_of(box: pd.DataFrame) -> pd.DataFrame:
    """By team and player, the totals of a table that has a row for each player and game."""
    counts = list(dict.fromkeys(COLLEGE_HEADINGS.values()))
    return box.assign(GP=1).groupby(["team", "player"])[["GP", *counts]].sum()


def rated(totals: pd.DataFrame) -> pd.DataFrame:
    """By team and player, what `read_roster` makes of each team's table."""
    teams = {}
    for team, table in totals.groupby("team"):
        roster = read_roster(table.droplevel("team").reset_index())
        assert isinstance(roster, RatedRoster)
        columns = {"rating": roster.ratings, "position": roster.positions}
        teams[team] = pd.DataFrame(columns, roster.names).assign(note=roster.scale_note)
    return pd.concat(teams, names=["team", "player"])


def against_the_full_model(season: Season) -> None:
    """Print how well ratings from totals agree with those from the play-by-play, within teams."""
    box = season.box.rename(columns=NBA_HEADINGS).assign(
        player=season.box["player_id"],
        MIN=season.box["seconds"] / 60,
        FGM=season.box["twos_made"] + season.box["threes_made"],
        FGA=season.box["twos_tried"] + season.box["threes_tried"],
    )
    totals = totals_of(box)
    table = pd.DataFrame(
        {
            "totals": rated(totals)["rating"],
            "points alone": rated(totals[["GP", "MIN", "PTS"]].assign(pos="G"))["rating"],
            "minutes a game": totals["MIN"] / totals["GP"],
        }
    )
    full = fit_forecaster(season).players()["rating"]
    table["full"] = full[table.index.get_level_values("player")].to_numpy()
    table = table[totals["MIN"].reindex(table.index) >= FEWEST_MINUTES]
    within_team = table - table.groupby("team").transform("mean")
    error = (within_team["totals"] - within_team["full"]).std()
    best = table.groupby("team").idxmax()
    print(f"{len(table)} players; sd {within_team.std().round(2).to_dict()}; error {error:.2f}")
    print("Correlation within teams:", within_team.corr()["full"].round(2).to_dict())
    print("The same best player:", best.eq(best["full"], axis=0).sum().to_dict())


def college() -> None:
    """Print the inferred positions against the listed ones, and the inferred length of a game."""
    with tarfile.open(checks() / COLLEGE) as archive:
        box = pd.read_parquet(archive.extractfile("player_box_2026_final.parquet"))
    box = box[box["minutes"] > 0].rename(columns=COLLEGE_HEADINGS)
    box = box.assign(team=box["team_id"], player=box["athlete_id"].astype(int).astype(str))
    box = box[box.groupby("team")["game_id"].transform("nunique") >= FEWEST_GAMES]
    totals = totals_of(box)
    table = rated(totals)
    table["listed"] = box.groupby(["team", "player"])["athlete_position_abbreviation"].first()
    regulars = table[totals["MIN"].reindex(table.index) >= FEWEST_MINUTES]
    regulars = regulars[regulars["listed"].isin(["G", "F", "C"])]
    print(pd.crosstab(regulars["listed"], regulars["position"]))
    lengths = table.groupby("team")["note"].first().str.extract(r"(\d+) minutes")[0]
    print("Teams by the length of their games:", lengths.value_counts().to_dict())
    print("Ratings:", table["rating"].quantile([0.01, 0.5, 0.99]).round(1).to_dict())


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    against_the_full_model(load_season(checks() / V3, dates=checks() / "game-dates.csv"))
    college()
