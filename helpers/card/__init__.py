"""The rotation card: the best schedule, fixed before it is played, that keeps a coach's rules.

A schedule says who is on court in each minute. It never reacts to the game, so its expected worth
is a sum over players, and each player's term depends on that player's minutes alone. That holds
for both value models: points from ratings and the workload curve, and the dissertation's endurance.
Only some of the rules, such as five on court, couple the players. The planner exploits this.

1. Lagrangian relaxation. Each coupling rule is replaced by a dual price, which a player pays to
   play or to come on. Every player then has a small dynamic program of their own. Whatever the
   prices, the players' profits plus the prices' income are an upper bound on every legal schedule.
2. L-BFGS finds prices that make a smoothed form of this bound low.
3. Beam search extends partial schedules one minute at a time, and keeps those whose own upper
   bound is highest. The best complete schedule is the card. The highest bound that the beam had
   to drop limits how much better any other schedule could be.
4. Large neighbourhood search. While that gap is wide, most of the card is held fixed and the rest
   is searched again.

The files, in an order for reading:

What is asked
  rules           `Rules`, the one list of what a coach may ask
  planner         `rotation_card`, from a coach's arguments to the card
  situation       where the game stands
  rules_in_force  the rules as they bind this squad in the minutes left
  advice          the limits that a card keeps unasked
  compromise      how advice gives way to the coach's rules
  worth           what a minute is worth, under either value model

The planner
  constraints     the rules as an integer program, which finds some legal schedule or the clash
  players         step 1: each player's dynamic program
  prices          step 2
  search          steps 3 and 4, and the effort given to each step

What comes out
  result          the `Card`, with its rules in words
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
