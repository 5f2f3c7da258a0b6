"""From a stint table to three models. Each list is in reading order.

The talk's model (start at `talk.fit_talk`)
    spells → chain, ratings → simulate → talk; series turns any game odds into series odds.

The forecast (start at `forecast.fit_forecaster` or `backtest.backtest`)
    history → depth, kalman, calibration → replay → forecast.
    backtest sets it beside baselines and odds, and scores judges them all.

The substitution simulator (start at `holdout.fit_early`)
    ticks → habits → bench, subsets → coach; flow → matchup → holdout.
    realism sets it beside real games and rivals.

league invents a season whose true parameters are known.
"""
