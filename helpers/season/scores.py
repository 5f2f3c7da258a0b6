"""How good forecasts were, and how sure one can be of the difference between two."""

import numpy as np
import pandas as pd

from ..checks import require_whole

LOSSES = ["log_loss", "brier", "accuracy", "margin_error"]
RESAMPLES = 2000


def losses(forecasts: pd.DataFrame) -> pd.DataFrame:
    """Each forecast's losses, on the games that every model called and that had a winner."""
    calls = forecasts.groupby("game_id")["model"].transform("nunique")
    kept = forecasts[(calls == forecasts["model"].nunique()) & (forecasts["margin"] != 0)]
    if kept.empty:
        raise ValueError("No game with a winner was forecast by every model.")
    given = kept["p_home"].where(kept["margin"] > 0, 1 - kept["p_home"])
    return kept.assign(
        log_loss=-np.log(given),
        brier=(1 - given) ** 2,
        accuracy=(np.sign(given - 0.5) + 1) / 2,
        margin_error=(kept.get("expected_margin", np.nan) - kept["margin"]).abs(),
    )


def score(forecasts: pd.DataFrame, against: str = "team_ridge", seed: int = 0) -> pd.DataFrame:
    """Mean losses by model, and its `gain` in log-loss on another, with a 95% interval."""
    by_model = losses(forecasts).groupby("model", sort=False)
    table = by_model[LOSSES].mean()
    table.insert(0, "games", by_model.size())
    return table.join(gain(forecasts, against, seed=seed))


def gain(
    forecasts: pd.DataFrame, against: str, loss: str = "log_loss", seed: int = 0
) -> pd.DataFrame:
    """The loss of `against` less each model's: gain, low, high. Resamples are paired by game."""
    require_whole("seed", seed, 0)
    if loss not in LOSSES:
        raise ValueError(f"loss must be one of {', '.join(LOSSES)}; got {loss!r}.")
    wide = losses(forecasts).pivot(index="game_id", columns="model", values=loss)
    if against not in wide:
        raise ValueError(f"against must be one of {', '.join(wide)}; got {against!r}.")
    saved, games = wide.rsub(wide[against], axis=0), len(wide)
    draws = np.random.default_rng(seed).integers(games, size=(RESAMPLES, games))
    values = saved.to_numpy() / games
    means = [np.bincount(draw, minlength=games) @ values for draw in draws]
    low, high = np.quantile(means, [0.025, 0.975], axis=0)
    return pd.DataFrame({"gain": saved.mean(), "low": low, "high": high})


def reliability(forecasts: pd.DataFrame, bins: int = 8) -> pd.DataFrame:
    """By model, in equal groups of games from the least chance up: forecast, won, error."""
    require_whole("bins", bins, 1)
    table = losses(forecasts)
    group = np.ceil(bins * table.groupby("model")["p_home"].rank(method="first", pct=True))
    groups = table.assign(won=table["margin"] > 0).groupby(["model", group.rename("group")])
    rates = groups.agg(forecast=("p_home", "mean"), won=("won", "mean"))
    return rates.assign(error=np.sqrt(rates["forecast"] * (1 - rates["forecast"]) / groups.size()))
