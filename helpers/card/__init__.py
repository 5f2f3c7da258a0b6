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
  planner        `rotation_card`, from a coach's arguments to the card
  situation      where the game stands
  rules          the coach's rules, checked; `lineups` and `minutes` hold two kinds of them
  advice         the limits that a card keeps unasked; `roles` has those that depend on the players
  compromise     how advice gives way to the coach's rules
  worth          what a minute is worth, under either value model

The planner
  optimize       the four steps in order, and the effort given to each
  bans           the rules that forbid a player a move
  constraints    the other rules, as linear constraints
  states         the rules that one player can keep alone, as a state machine
  players        step 1: each player's dynamic program, on the grid of `simplex`
  prices         step 2; `totals` tightens its bound for a card in points
  search         steps 3 and 4
  feasibility    an integer program that finds some legal schedule, or the rules that clash

What comes out
  result         the `Card`; `phrases` words its rules, and `report` makes tables of it
  costs          what each limit costs
  rivals         rotations for a card to beat, and the points that it gains
  monitors       a treadmill card beside plans that use monitors, and under wrong test times
  timing         the dissertation's policies and real rotations, priced by the workload curve
  whole_league   every team's card beside its real games

Users' files
  roster_file/   a roster from a spreadsheet or a table; `rated` is the kind that is in points
  rotation_file  a rotation from a spreadsheet
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
