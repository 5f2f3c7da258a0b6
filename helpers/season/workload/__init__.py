"""Warm-up and fatigue as real games show them: a player's effect by the minutes he has played.

curve  `Workload`, the result, and the NBA's own, which ships as `league.csv`
fit    `fit_workload`, and the parts with which notebook 18 puts other questions to the same fit
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
