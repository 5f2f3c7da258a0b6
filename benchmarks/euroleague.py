"""The backtest and the workload curve on the Euroleague: `python -m benchmarks.euroleague`."""

import pandas as pd

from helpers import backtest, fit_forecaster, fit_workload
from helpers.playbyplay import Season
from helpers.season import score
from helpers.workbook.cache import load_season

from .official import checks

SEASON = "euroleague-2022-23.tar.xz"
MODELS = ["home_rate", "elo", "team_ridge", "default", "default_with_absences"]
STINT_MINUTES = [2, 4, 6, 8, 10, 12]
GAME_MINUTES = [5, 10, 15, 20, 25, 30]


def one_team_forecasts(season: Season) -> pd.DataFrame:
    """Every game forecast twice: from the earlier games of each of its two teams alone."""
    games = season.stints.drop_duplicates("game_id")
    tables = []
    for team in games["home"].unique():
        own_games = games.loc[(games["home"] == team) | (games["away"] == team), "game_id"]
        made = backtest(season.take(own_games), models=MODELS, expected_margin=True)
        tables.append(made.assign(game_id=made["game_id"] + f" by {team}"))
    return pd.concat(tables, ignore_index=True)


def main() -> None:
    """Print every model's scores from opening night, the league's estimates, and the two curves."""
    season = load_season(checks() / SEASON)
    print("From the whole league's earlier games")
    print(score(backtest(season, models=MODELS, expected_margin=True)).round(4).to_string())
    print("From one team's. Each game counts twice, so the intervals are too narrow")
    print(score(one_team_forecasts(season)).round(4).to_string())
    print(fit_forecaster(season).league_estimates().round(1).to_string())

    curve = fit_workload(season)
    print("Points per 48 minutes, by minutes since coming on, and by minutes played in the game")
    print(curve.in_stint.interval().reindex(STINT_MINUTES).round(1).to_string())
    print(curve.in_game.interval().reindex(GAME_MINUTES).round(1).to_string())


if __name__ == "__main__":
    main()
