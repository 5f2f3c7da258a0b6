"""The rotation card on paper and in the notebook.

page       the one sheet that a coach takes to the bench
rotation   the chart of who plays when, which the notebook shows too
changes    the table of substitutions
labels     players' names, made short and drawable, and still told apart
lettering  fonts and widths for users' text
canvas     a surface for text and boxes, measured in points
rivals     the card beside other plans
whole_league  every team's card beside a real game
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
