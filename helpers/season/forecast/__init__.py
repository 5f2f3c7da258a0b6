"""Player ratings, minutes and games; the backtest and its rivals. Start reading at `model`.

history       stints and counts as arrays, day by day, with players followed from an earlier season
minutes       each player's team, role and absences, and from them who will play
coverage      whether the games are a league's or one team's, and which teams are hardly seen
kalman        the filter whose states are the ratings
plus_minus    those ratings, and what a player's role and counts suggest of them
model         joins those, and turns ratings into margins and chances

projection    the model after its last game, with a user's news
schedule      a user's list of coming games
competitions  series, brackets and standings
team_roster   a team's players for a rotation card, from the model or from box-score totals
forecaster    the projection with the questions that a user can ask

backtesting   every model's forecasts of past games, with the simpler rivals
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
