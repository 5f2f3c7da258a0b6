"""What each ingredient adds to the forecast: `python -m benchmarks.forecasts`."""

from dataclasses import asdict, replace

import pandas as pd

from helpers import backtest
from helpers.playbyplay import Season, is_playoff, season_years
from helpers.season import Ingredients
from helpers.season.scores import measure
from helpers.workbook import nba_history

FIRST_SCORED_SEASON = 2015


def log_loss(history: Season, **change: float) -> pd.Series:
    """That of each regular season, in thousandths, for the model that is told of absences."""
    ingredients = replace(Ingredients(), **change)  # type: ignore[arg-type]
    games = measure(backtest(history, models=["default_with_absences"], ingredients=ingredients))
    games = games[~is_playoff(games["game_id"])]
    by_season = games["log_loss"].groupby(season_years(games["game_id"]).astype(int)).mean()
    return 1000 * by_season.loc[FIRST_SCORED_SEASON:]


def main() -> None:
    """Print the thousandths of log-loss that each ingredient saves."""
    history = nba_history()
    whole = log_loss(history)
    gains = {name: log_loss(history, **{name: 0}) - whole for name in asdict(Ingredients())}
    table = pd.DataFrame(gains).T
    print(table.assign(mean=table.mean(axis=1)).round(1).to_string())


if __name__ == "__main__":
    main()
