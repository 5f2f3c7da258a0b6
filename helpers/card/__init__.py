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

planner        `rotation_card`, from a coach's arguments to the card
optimize       the four steps in order, and the effort given to each
rules          the coach's rules, checked, for the minutes still to be played
lineups        the rules on who may be on court together
constraints    the rules as linear constraints
states         the rules that one player can keep alone, as a state machine
players        step 1: each player's dynamic program
simplex        the grid of probabilities on which that program is solved
prices         step 2
search         step 3
feasibility    an integer program that finds some legal schedule, or the rules that clash
report         a card as tables
rivals         rotations for a card to beat, and the points that it gains
monitors       a treadmill card beside plans that use monitors, and under wrong test times
rotation_file  a rotation from a spreadsheet
roster_file/   a roster from a spreadsheet or a table; `rated` is the kind that is in points

The rules know nothing of what a minute is worth. In the four steps only `players` holds the
endurance model, and the others reach it through `PlayerProblems`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
