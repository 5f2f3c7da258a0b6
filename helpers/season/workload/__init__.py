"""Warm-up and fatigue as real games show them: a player's effect by the minutes he has played.

curve        `Workload`, the result, and the NBA's own, which ships as `league.csv`
clocks       each player's minutes into his shift and into the game, at the start of every stint
splines      smooth curves of those minutes, and their posterior
regression   one season's scoring, regressed on those curves
fit          `fit_workload`, which puts these together

Only notebook 18 needs the rest:

questions    offense and defense apart, breaks, rest, and differences between players
free_throws  the same curves for free throws
coached      an invented league with a known curve, whose coaches react to the game
bias         the fit against that truth, and on seasons that it has not seen
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
