"""The rotation card: who plays each minute, as the team usually does and within a coach's rules.

There is one planner: an integer program with a variable for every shift and rest that a player
could have. The coach's rules are its constraints. Its objective is what the minutes are worth, with
a reward for keeping to the team's habits, or for sharing the time out fairly.

The files, in an order for reading:

What is asked
  planner         `rotation_card`, from a coach's arguments to the card
  rules           `Rules`, the one list of what a coach may ask
  situation       where the game stands
  habits          how the team usually plays
  worth           what a minute is worth, in points or by the dissertation's endurance

The planner
  program         the variables, the form of a rule, and the call to HiGHS
  rules_in_force  the coach's rules, as constraints
  advice          what the card does unasked: habits, equal time, fouls and routs
  search          the best schedule, and what gives way when the rules cannot all hold
  treadmill       the same program over whole plans, for the endurance model, which is not linear

What comes out
  result          the `Card`
  suggestions     the departures from habit that gain most
  report          its changes, minutes and main figures, as the page and the notebooks give them
  gains           what each limit costs, and what a rotation gains over another
  page/           the sheet to print, and its chart

What a coach gives
  roster_file/    a roster from a spreadsheet or a table
  rotation_file   a rotation from a spreadsheet
  card_setup      the parameters of the card's notebook
  form/           the same parameters, gathered by a form in JupyterLab
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
