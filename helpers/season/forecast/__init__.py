"""Player ratings, minutes and games; the backtest and its rivals. Start reading at `model`.

history        stints and counts as arrays, day by day; `fixtures` has what is known before a game,
               and `identity` follows players from an earlier season
depth          each player's team, role and absences; `minutes` turns them into who will play
traits         what a player's role and counts suggest
plus_minus     the ratings, as states of the filter in `kalman`
calibration    from ratings to margins and chances
model          joins those; `daily` takes it through a season
any_league     the model beyond a whole NBA season; `coverage` says which teams the games show
weights        what was learnt from six seasons, by `learning`

projection     the model after its last game, with a user's `news` and `schedule`
forecaster     the questions that a user can ask; `rating_tables`, `competitions` and `scenarios`
               serve them
team_roster    a team's present players, for a rotation card; `positions` infers theirs from counts
from_totals    ratings from a season's box-score totals alone

backtesting    every model's forecasts of past games, with the rivals in `baselines` and `odds`
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
