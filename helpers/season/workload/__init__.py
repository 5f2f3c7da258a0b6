"""Warm-up and fatigue as real games show them: a player's effect by the minutes he has played.

curve     `Workload`, the result, and the NBA's own, which ships as `league.csv`
clocks    each player's minutes into his shift and into the game, at the start of every stint
splines   smooth curves of those minutes, and their posterior
regression  one season's scoring, regressed on those curves
fit       `fit_workload`, which puts these together
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
