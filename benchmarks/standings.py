"""Projected standings against real final records: `python -m benchmarks.standings`."""

from collections.abc import Iterator

import pandas as pd

from helpers.playbyplay import Season
from helpers.playbyplay.league_ids import is_playoff, season_years
from helpers.season.forecast import Forecaster, fit_forecaster
from helpers.workbook import nba_history

GAMES_PLAYED = (250, 600, 950)
ROSTER_GAMES = 150
"""Opening rosters are taken to be the players of so many first games."""


def forecasters(
    season: Season, games: pd.DataFrame, previous: Season
) -> Iterator[tuple[str, Forecaster]]:
    """The model at several points of a season, whose `games` are in playing order."""
    in_summer = fit_forecaster(previous)
    yield "Before the season", in_summer
    box = season.take(games["game_id"][:ROSTER_GAMES]).box
    is_known = box["player_id"].isin(in_summer.people.names.index) & (box["seconds"] > 0)
    rosters = box[is_known].drop_duplicates("player_id").groupby("team")["player_id"].agg(list)
    yield "The same, with rosters", in_summer.what_if(rosters=rosters.to_dict())
    for played in GAMES_PLAYED:
        so_far = season.before(games["date"].iloc[played])
        yield f"After about {played} games", fit_forecaster(so_far, previous)


def main() -> None:
    """Print the error of projected wins, and the share of records inside their range."""
    history = nba_history()
    games = history.stints.groupby(["date", "game_id", "home", "away"], as_index=False)
    games = games[["home_points", "away_points"]].sum()
    games["winner"] = games["home"].where(games.eval("home_points > away_points"), games["away"])
    games["is_playoff"] = is_playoff(games["game_id"])
    years = season_years(games["game_id"])

    results = []
    for year in years.unique()[1:]:
        previous = history.take(games.loc[years == year - 1, "game_id"])
        regular = games[(years == year) & ~games["is_playoff"]]
        for when, model in forecasters(history.take(regular["game_id"]), regular, previous):
            table = model.standings(regular)
            final_wins = regular["winner"].value_counts()[table.index]
            error = (final_wins - table["projected_wins"]).abs()
            is_inside = final_wins.between(table["low"], table["high"])
            results.append(pd.DataFrame({"when": when, "error": error, "inside": is_inside}))
    print(pd.concat(results).groupby("when", sort=False).mean().round(3))


if __name__ == "__main__":
    main()
