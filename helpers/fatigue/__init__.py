"""The dissertation's model of a tiring team, and the policies that choose its substitutions.

Read it in this order:

    value.py       what a player is worth, from any measures, such as those of `metrics.py`
    endurance.py   how fast he tires and recovers, and the `Roster` that holds a whole team
    solver.py      the Bellman operator, and the best policy for a `helpers.game.Game`
    play.py        the total of any plan, exactly or by simulation

`asynchronous.py` is the dissertation's own method of solution, and `hughes.py` has its teams. Only
the size of a roster calls for `compiled.py`, which is the operator made fast, and `memory.py`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
